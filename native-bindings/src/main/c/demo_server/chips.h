/* The simulated chips, which run the model side by side and report each op's time to the probe. */
#pragma once

#include "model.h"

enum fault { STALL, HANG, SLOW_CHIP, FAULTS };

/* A stall or a hang happens once, in the next decode step. SLOW_CHIP slows a chip down, or restores it. */
void chips_inject(enum fault fault);

/* Runs all layers, and returns how long that took, or a negative time if an op hung and was given up on. */
double chips_run(struct op *layer, int size);
