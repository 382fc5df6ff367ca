/* The public calls for marked steps, whose beginning and end the program states. */
#pragma once

#include "base/compiler.h"
#include "ttcensus.h"

INTERNAL void ttci_cancel_step(ttc_span *storage); /* does nothing to a descriptor's span */
