/* Keeps one user's ended segments from filling the file system on a host where no agent collects them. */
#pragma once

#include "base/compiler.h"

/* It needs the lock. `exiting` names this process's own segment if that is about to end, and is otherwise NULL. */
INTERNAL void ttci_prune(int directory, const char *exiting);
