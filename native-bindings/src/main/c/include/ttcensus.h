/*
 * The ttcensus probe: a stopwatch around each descriptor, read from outside by the ttcensus agent.
 *
 * No set-up call is needed. Every call is thread-safe and leaves errno alone; none may be made from a signal handler.
 * After a thread's first use of a key, recording takes no lock, allocation or system call. If the probe cannot work
 * it says so once on stderr and records nothing.
 *
 * SPDX-License-Identifier: Apache-2.0
 */
#ifndef TTCENSUS_H
#define TTCENSUS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Names a row on one chip. It survives fork and is always safe to use, even when its samples will be dropped. */
typedef uint32_t ttc_key;

/* One running stopwatch. It may be moved, and may end on another thread. Ending it twice does nothing more. */
typedef struct {
    uint64_t opaque[4];
} ttc_span;

/* The names are copied. A null or empty one is recorded as "-". */
ttc_key ttc_key_of(uint32_t device, const char *family, const char *function, uint32_t tiles);

/* For a source that cannot know the width. The row has no tiles, and is in no fit. */
ttc_key ttc_key_without_tiles(uint32_t device, const char *family, const char *function);

/*
 * A key for the same row and chip, whose clean, unbatched samples also count in the variant that spec describes, such
 * as "in=32x4096:BFLOAT16:TILE:DRAM_INTERLEAVED cores=64". The spec is copied, and replaces any that the key had.
 * For a null or empty spec, one of over 4,095 bytes, or a process's 8,193rd, it is the key without a spec.
 */
ttc_key ttc_key_described(ttc_key key, const char *spec);

/* Starts the stopwatch. */
void ttc_begin(ttc_span *span, ttc_key key);

/* The card refused the descriptor and the program is being re-armed: the whole bracket is now a recovery. */
void ttc_rearm(ttc_span *span);

/* The descriptor completed. */
void ttc_end(ttc_span *span);

/* The descriptor was given up on. */
void ttc_fail(ttc_span *span);

/* Ends a span and counts nothing, as when no descriptor was submitted after all. */
void ttc_cancel(ttc_span *span);

/* One decode step is done. It began when the last one ended, or else with its own first descriptor. */
void ttc_step(uint32_t tokens);

/* How many copies PN_TT_ONCARD_BATCH and PN_TT_ONCARD_BATCH_FAMILY ask for: 1 to 64. */
uint32_t ttc_batch_depth(const char *family);

/* The key for a bracket that holds this many copies. Such brackets stay out of the row's mean and the fit. */
ttc_key ttc_key_batched(ttc_key key, uint32_t copies);

/* For times taken elsewhere. 0, or -1 when the sample was invalid, dropped or filtered, or the probe is off. */
int ttc_record(ttc_key key, double seconds);
int ttc_record_recovered(ttc_key key, double seconds, uint64_t rearms);

/* A step timed elsewhere. With seconds that are not a valid time, such as -1, it is counted but not timed. */
void ttc_record_step(uint32_t tokens, double seconds);

/* Counts samples that never reached the probe: "source_lost", "unjoined", or a reason for being invalid. */
void ttc_record_lost(const char *reason, uint64_t count);

/*
 * Later samples of the whole process count under this name, and the step clock starts afresh.
 * clock is "host" (also for NULL), "kernel" or "realtime".
 * 0, or -1 and no change for an empty name, another clock, or a process's 257th workload.
 */
int ttc_set_workload(const char *name, const char *clock);

/* What a submit function returns, and what ttc_submit does. */
enum { TTC_DONE = 0, TTC_REFUSED = 1, TTC_FAILED = -1 };

/* Queues this many copies of the descriptor and waits for them. Any result but the first two is TTC_FAILED. */
typedef int (*ttc_submit_fn)(void *context, uint32_t copies);

/* Re-arms the resident program. 0 when that worked. */
typedef int (*ttc_rearm_fn)(void *context);

/*
 * Submits, and after each refusal re-arms and submits again, all in one bracket at the family's batch depth.
 * TTC_DONE; TTC_REFUSED when it was still refused after max_rearms re-arms (or rearm is NULL); TTC_FAILED when either
 * function failed. The loop is the same whether or not the probe records.
 */
int ttc_submit(ttc_key key, ttc_submit_fn submit, ttc_rearm_fn rearm, void *context, uint32_t max_rearms);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
