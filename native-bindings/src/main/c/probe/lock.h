/* The probe's one lock, for all that is done once. Its holder may lock again, and unlocking restores errno. */
#pragma once

#include "compiler.h"

INTERNAL void ttci_lock(void);
INTERNAL void ttci_unlock(void);
