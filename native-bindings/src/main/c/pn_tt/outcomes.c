#include "outcomes.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

#define WHY_UNTIMED                                                                                                    \
    "While the card replays a token or runs a speculative cycle by itself, the runtime's stopwatch does not time it."
#define HOW_TO_TIME "For real times, at a lower speed, set PN_TT_DISPATCH=0 PN_TT_SPEC=0 PN_TT_PREFILL=0."

/* Older versions lack it, and always wait for the card. */
__attribute__((weak)) bool pn_tt_dispatch_quiet(void);

__thread uint32_t ttcp_workload_changes = 1;
__thread uint64_t ttcp_failures;
__thread uint64_t ttcp_untimed;

static __thread double recorded_seconds;
static __thread uint32_t explained_untimed_at;
static __thread uint32_t explained_unseen_at;

uint64_t ttcp_now_nanos(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static bool card_runs_by_itself(void) {
    return pn_tt_dispatch_quiet != NULL && !pn_tt_dispatch_quiet();
}

struct since ttcp_since_now(void) {
    return (struct since){recorded_seconds, card_runs_by_itself()};
}

static void explain_untimed(void) {
    static atomic_flag said = ATOMIC_FLAG_INIT;
    explained_untimed_at = ttcp_workload_changes;
    ttc_set_fact("times_remedy", HOW_TO_TIME);
    if (ttc_set_fact("times_reason", WHY_UNTIMED) == 0 && !atomic_flag_test_and_set(&said)) {
        int error = errno;
        (void)fputs("ttcensus: some descriptors are counted but not timed. " WHY_UNTIMED " " HOW_TO_TIME "\n", stderr);
        errno = error;
    }
}

void ttcp_explain_unseen(void) {
    if (explained_untimed_at == 0 && explained_unseen_at != ttcp_workload_changes) {
        explained_unseen_at = ttcp_workload_changes;
        ttc_set_fact("times_reason",
                     "The time outside descriptors is the part of a step that the adapter cannot see: the "
                     "host's own work, transfers, and the card's work in calls that cannot be wrapped.");
    }
}

void ttcp_record(ttc_key key, uint32_t count, struct since since, struct outcome outcome) {
    double inside = recorded_seconds - since.recorded_seconds;
    double seconds = outcome.seconds - inside;
    uint32_t recorded = 1;
    int result = -1;
    if (outcome.failed) {
        seconds = seconds > 0 ? seconds : 0;
        result = ttc_record_failed(key, -1, seconds, outcome.rearms);
        ttcp_failures++;
    } else if (inside > 0 && seconds < 0) {
        recorded = 0;
    } else if (outcome.rearms > 0) {
        result = ttc_record_recovered(key, seconds, outcome.rearms);
    } else if (since.untimed || card_runs_by_itself()) {
        recorded = 0;
        ttcp_untimed++;
        if (explained_untimed_at != ttcp_workload_changes) {
            explain_untimed();
        }
    } else {
        for (recorded = 0; recorded < count; recorded++) {
            result = ttc_record(key, seconds / count);
        }
    }
    if (recorded < count) {
        ttc_record_untimed(key, count - recorded);
    }
    recorded_seconds += result == 0 ? seconds : 0;
}
