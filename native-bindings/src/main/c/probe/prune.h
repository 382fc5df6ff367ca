/* Keeps dead segments from filling the directory on a host where no agent collects them. */
#pragma once

#include "compiler.h"

INTERNAL uint32_t ttci_prune(int directory); /* how many it removed */
