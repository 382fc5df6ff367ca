/* The public calls for marked steps, whose beginning and end the program states. */
#pragma once

#include "base/compiler.h"
#include "ttcensus.h"

/* These do nothing to a descriptor's span. */
INTERNAL void ttci_cancel_step(ttc_span *storage);
INTERNAL void ttci_fail_marked_step(ttc_span *storage);
