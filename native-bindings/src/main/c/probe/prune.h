/* Keeps dead segments from filling the directory on a host where no agent collects them. */
#pragma once

#include "compiler.h"

/* Of rows, in all dead segments together: half of a Docker container's /dev/shm. */
enum { MOST_DEAD_BYTES = 32 << 20 };

INTERNAL uint32_t ttci_prune(int directory); /* how many it removed */
