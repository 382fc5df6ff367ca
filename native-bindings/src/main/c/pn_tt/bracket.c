/* What this thread has done since its last census call. */
#include "bracket.h"

#include <stdbool.h>
#include <stddef.h>
#include <time.h>
#include <ttcensus.h>

enum { REMEMBERED_STARTS = 64 };

static __thread struct {
    bool queued;
    bool refused;
    uint32_t copies;
    uint64_t starts;
    uint64_t waited_nanos; /* 0 unless the latest submit followed a start and was waited for */
    uint64_t start_nanos[REMEMBERED_STARTS];
} since_census;

static uint64_t monotonic_nanos(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

void ttcp_queueing(uint32_t copies) {
    since_census.queued = true;
    since_census.refused = false;
    since_census.copies = copies;
    since_census.waited_nanos = 0;
}

int ttcp_waited(int result) {
    since_census.refused = result != 0;
    if (since_census.starts > 0) {
        since_census.waited_nanos = monotonic_nanos();
    }
    return result;
}

void ttcp_starting(void) {
    /* With nothing submitted there was nothing to refuse: the program is being armed for the first time. */
    if (since_census.queued) {
        since_census.start_nanos[since_census.starts++ % REMEMBERED_STARTS] = monotonic_nanos();
    }
}

/*
 * The runtime also re-arms for families that it does not time, so only the starts inside this bracket count. The
 * bracket is taken to end when the replay returned, if that is known: the thread may have been preempted since.
 */
static uint64_t rearms_within(double seconds) {
    if (since_census.starts == 0) {
        return 0;
    }
    uint64_t end_nanos = since_census.waited_nanos != 0 ? since_census.waited_nanos : monotonic_nanos();
    uint64_t rearms = 0;
    for (uint64_t i = 0; i < since_census.starts && i < REMEMBERED_STARTS; i++) {
        rearms += (double)(int64_t)(end_nanos - since_census.start_nanos[i]) <= seconds * 1e9;
    }
    return rearms;
}

static void record_failure(ttc_key key, uint64_t rearms) {
    ttc_span span;
    ttc_begin(&span, key);
    for (uint64_t i = 0; i < rearms; i++) {
        ttc_rearm(&span);
    }
    ttc_fail(&span);
}

void ttcp_report(const char *family, const char *function, uint32_t tiles, double seconds,
                 const uint64_t *stated_rearms) {
    uint32_t depth = since_census.queued ? ttcp_depth(family, since_census.copies) : 1;
    ttc_key key = ttc_key_batched(ttc_key_of(0, family, function, tiles), depth);
    uint64_t rearms = rearms_within(seconds);
    if (stated_rearms != NULL) {
        ttc_record_recovered(key, seconds, *stated_rearms);
    } else if (since_census.refused) {
        record_failure(key, rearms);
    } else if (rearms > 0) {
        ttc_record_recovered(key, seconds, rearms);
    } else {
        ttc_record(key, seconds);
    }
    since_census.queued = false;
    since_census.refused = false;
    since_census.starts = 0;
}
