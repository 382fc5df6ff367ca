/* Sets up the layers below on first use, and resets them in a forked child. */
#pragma once

#include "base/compiler.h"

/* The layers below assume that this has run. Any public call can be a program's first, so each must call it. */
INTERNAL void ttci_start(void);
