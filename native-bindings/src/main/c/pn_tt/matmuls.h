/* Matmuls, which are queued several at a time and then flushed together. They split the time equally. */
#pragma once

#include "outcomes.h"

void ttcp_matmul_queueing(void);
void ttcp_flushing(ttc_span *wait);

/* Both return `result`. With `replays`, the flush retries refusals itself, so a nonzero result is a final failure. */
int ttcp_matmul_queued(int result);
int ttcp_flushed(ttc_span *wait, int result, bool replays);

/* Counts the queued matmuls whose flush the adapter did not see. */
void ttcp_take_unflushed(void);
