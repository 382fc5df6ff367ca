/* In a time namespace, CLOCK_MONOTONIC differs from the host's by a constant. */
#pragma once

#include "base/compiler.h"

/* How far this process's clock is ahead of the host's. It is 0 where the kernel does not say. */
INTERNAL int64_t ttci_monotonic_offset_nanos(void);
