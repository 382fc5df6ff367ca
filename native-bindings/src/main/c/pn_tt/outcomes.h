/* Records what became of a descriptor, so that no second counts twice and no bookkeeping passes for the card's time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <ttcensus.h>

/* The moment at which a descriptor was queued. */
struct since {
    double recorded_seconds;
    bool untimed;
};

struct outcome {
    double seconds;
    uint64_t rearms;
    bool failed;
};

/* Changes with the workload, whose facts must then be stated again. */
extern __thread uint32_t ttcp_workload_changes;

/* How many descriptors this thread has recorded as failed, and as untimed because the card ran by itself. */
extern __thread uint64_t ttcp_failures;
extern __thread uint64_t ttcp_untimed;

uint64_t ttcp_now_nanos(void);
struct since ttcp_since_now(void);

/* One bracket of `count` descriptors, which share its time. What was recorded inside it is not its own. */
void ttcp_record(ttc_key key, uint32_t count, struct since since, struct outcome outcome);

/* Says, unless there is worse to say, what the time outside descriptors is. */
void ttcp_explain_unseen(void);
