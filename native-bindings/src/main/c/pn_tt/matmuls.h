/* Matmuls, which are queued several at a time and then flushed together. Each gets an equal share of that time. */
#pragma once

#include "outcomes.h"

void ttcp_matmul_queueing(void);
void ttcp_flushing(ttc_span *wait);

/* Both return `result`. A flush that `replays` does so after a refusal, and so fails only for good. */
int ttcp_matmul_queued(int result);
int ttcp_flushed(ttc_span *wait, int result, bool replays);

/* Counts those that no flush was seen to end. */
void ttcp_take_unflushed(void);
