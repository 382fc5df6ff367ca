/* The brackets that the runtime times itself. */
#pragma once

#include <stdint.h>

/* The runtime has stopped its stopwatch. `stated_rearms` is NULL unless it called the bracket a recovery itself. */
void ttcp_report(const char *family, const char *function, uint32_t tiles, double seconds,
                 const uint64_t *stated_rearms);
