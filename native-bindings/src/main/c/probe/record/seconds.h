/* Checks times that a program passes in as seconds, and converts them. */
#pragma once

#include "base/clocks.h"
#include "segment/layout.h"

/* Returns why the time is invalid, or LOSSES when it is valid. */
INTERNAL enum loss ttci_femtos_of(double seconds, femtos *time);

/* Rounds to the nearest nanosecond, or returns `invalid`. */
INTERNAL uint64_t ttci_nanos_or(double seconds, uint64_t invalid);
