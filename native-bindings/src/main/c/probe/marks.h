/* Marked steps: those whose beginning and end the program states. */
#pragma once

#include "compiler.h"
#include "ttcensus.h"

INTERNAL void ttci_cancel_step(ttc_span *storage); /* does nothing to a descriptor's span */
