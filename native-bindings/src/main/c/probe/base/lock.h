/* The probe's only lock, taken for one-time work such as adding a record. It is recursive, and unlocking restores
 * errno. */
#pragma once

#include "base/compiler.h"

INTERNAL void ttci_lock(void);
INTERNAL void ttci_unlock(void);
