/* The two LTTng-UST events of a bracket. LTTng includes this file several times, with other meanings for its macros. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER ttbench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "tracepoints.h"

#if !defined(TTBENCH_TRACEPOINTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TTBENCH_TRACEPOINTS_H

#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(ttbench, begin, LTTNG_UST_TP_ARGS(uint32_t, key),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint32_t, key, key)))
LTTNG_UST_TRACEPOINT_EVENT(ttbench, end, LTTNG_UST_TP_ARGS(uint32_t, key),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(uint32_t, key, key)))

#endif

#include <lttng/tracepoint-event.h>
