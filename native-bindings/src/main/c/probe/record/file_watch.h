/* Gives the segment a new file when its own has been deleted, so that an agent that starts later still finds it. */
#pragma once

#include "base/compiler.h"

/* For a step's end, outside begin_writing and end_writing. It looks at most once a second. */
INTERNAL void ttci_watch_file(void);
