/* This process's file in the segment folder. All but ttci_is_file_missing need the lock, and set errno on failure. */
#pragma once

#include "base/compiler.h"

/* `fill` maps the new file and writes its header. Readers see the file only after that. */
INTERNAL bool ttci_create_file(size_t bytes, bool (*fill)(int file, const uint8_t *id));

/* Whether it has been deleted, as systemd does at its user's logout. There must be one. */
INTERNAL bool ttci_is_file_missing(void);

/* Moves the segment to a new file of the same name, at the same addresses. No thread may write to it meanwhile. */
INTERNAL bool ttci_restore_file(void);

/* For the program's exit: notes the time, and prunes. */
INTERNAL void ttci_end_file(void);
