/* Keeps dead segments from filling the directory on a host where no agent collects them. */
#pragma once

#include "base/compiler.h"

/* The limit for the rows of all dead segments together. It is half of a Docker container's /dev/shm. */
enum { MAX_DEAD_BYTES = 32 << 20 };

INTERNAL uint32_t ttci_prune(int directory); /* how many it removed */
