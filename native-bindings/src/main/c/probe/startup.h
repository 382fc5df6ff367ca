/* Sets up the layers below on first use, and resets them in a forked child. */
#pragma once

#include "compiler.h"

/* The layers below assume that this has run. Any public call can be a program's first, so each must see to it. */
INTERNAL void ttci_start(void);
