/* Makes this process's segment, and appends records to it. */
#pragma once

#include "compiler.h"
#include "layout.h"

INTERNAL extern uint32_t ttci_generation; /* changes in a forked child, whose parent's records are not mapped */
INTERNAL bool ttci_is_off(void);
INTERNAL bool ttci_is_full(void);
INTERNAL uint32_t ttci_offset(const void *record);

INTERNAL enum record_kind ttci_kind_beside(enum record_kind kind, uint32_t key); /* with that key's WITHOUT_TILES */

/* The rest need the lock. */
INTERNAL bool ttci_open_segment(void);
INTERNAL void *ttci_append(enum record_kind kind, size_t bytes);           /* zeroed, or NULL when there is no room */
INTERNAL void *ttci_append_essential(enum record_kind kind, size_t bytes); /* may use the room kept back */
INTERNAL void *ttci_append_optional(enum record_kind kind, size_t bytes);  /* never uses room that rows could need */
INTERNAL uint32_t ttci_append_text(const char *text, uint32_t length, bool essential);
INTERNAL void ttci_publish(void); /* shows readers what was appended */
INTERNAL void ttci_forget_segment(void);
