/* Records a descriptor's outcome. No time counts twice, and the host's bookkeeping is never recorded as card time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ttcensus.h>

/* The thread's state when a descriptor was queued. */
struct since {
    double recorded_seconds;
    bool untimed;
};

struct outcome {
    double seconds;
    uint64_t rearms;
    bool failed;
};

/* Incremented whenever the workload changes, since its facts must then be stated again. */
extern __thread uint32_t ttcp_workload_changes;

/* How many descriptors this thread has recorded as failed, and as untimed because the card ran by itself. */
extern __thread uint64_t ttcp_failures;
extern __thread uint64_t ttcp_untimed;

uint64_t ttcp_now_nanos(void);
struct since ttcp_since_now(void);

/* Records one bracket of `count` descriptors, which split its time, less the time of brackets recorded inside it. */
void ttcp_record(ttc_key key, uint32_t count, struct since since, struct outcome outcome);

/* States what the time outside descriptors is, unless the reason for untimed descriptors has been stated instead. */
void ttcp_explain_unseen(void);
