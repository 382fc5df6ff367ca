/* Ends a descriptor's bracket, whether the runtime or the adapter timed it, and tells the open pass. */
#pragma once

#include "calls.h"

/* Records a bracket that the runtime timed. `stated_rearms` is NULL unless the runtime reported it as a recovery. */
void ttcp_report(const char *family, const char *function, uint32_t tiles, double seconds,
                 const uint64_t *stated_rearms);

/* Records a call that the adapter timed. Returns `result`, which is 0 for success. */
int ttcp_record_call(struct call *call, int result);
