/* Decode steps: how many, how long, and how much of each was spent in no descriptor. */
#pragma once

#include "compiler.h"
#include "lanes.h"

/* When a time taken elsewhere last exceeded the wait since its chip's previous one, as times reported in bulk do. */
INTERNAL extern word ttci_last_overlap_nanos;

INTERNAL void ttci_restart_step_clock(void);
INTERNAL void ttci_end_step(struct lane_rows *rows, uint32_t tokens);
INTERNAL void ttci_record_step(struct lane_rows *rows, uint32_t tokens, double seconds);
INTERNAL void ttci_add_marked_step(struct lane_rows *rows, uint32_t tokens, double context, uint64_t nanos,
                                   uint64_t end_nanos);
INTERNAL void ttci_log_late_step(struct lane_rows *rows, uint32_t tokens, double seconds, double context,
                                 double age_seconds);
