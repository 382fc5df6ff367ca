/*
 * The ttcensus probe: a stopwatch around each descriptor, read from outside by the ttcensus agent.
 *
 * No set-up call is needed. Every call is thread-safe and leaves errno alone; none may be made from a signal handler.
 * After a thread's first use of a key, timing a descriptor takes no lock, allocation or system call. Ending a step
 * reads one file of /proc, at most once in 10 ms. If the probe cannot make its segment it says so once on stderr,
 * tries again each second, and counts the samples that it misses.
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

/* The descriptor was given up on. For a step: it failed, and made no token. */
void ttc_fail(ttc_span *span);

/* Ends a span or a step and counts nothing, as when no descriptor was submitted after all. */
void ttc_cancel(ttc_span *span);

/*
 * One decode step is done. It began when the last one ended; or with its own first descriptor, if it is the first step
 * or the time before that descriptor was idle. Threads that each run their own descriptors and steps at the same time
 * are independent streams, and a stream's step follows that stream's last one.
 */
void ttc_step(uint32_t tokens);

/*
 * A step begins. It counts under the workload of this moment, and shows as in flight until it ends or is cancelled.
 * Several may be in flight, and time that those of one stream share counts once. The pause since the process's last
 * step is part of this one, unless it was idle. So mark a prefill as a step of the workload NAME-prefill: it is then in
 * no decode step's time.
 */
void ttc_step_begin(ttc_span *step);

/*
 * The step's result has been read, on any thread. context is its users' mean position in their sequences, and
 * waited_seconds how long the host waited for the card. Either is negative when it is not known.
 */
void ttc_step_end(ttc_span *step, uint32_t tokens, double context, double waited_seconds);

/*
 * From now on the workload has this many users, which are requests that have had their first token and not their last,
 * and this many requests that wait for their first. The end of a decode step delivers to those users, which gives their
 * inter-token latency. A rise in `running` counts as that many first tokens. Time is idle when there is no request;
 * in a program that never makes this call, a pause of a second or more is taken for idle. This call takes a lock, and
 * after it so does the end of each step.
 */
void ttc_set_requests(uint32_t running, uint32_t queued);

/*
 * The next three are for a scheduler that knows which user got which tokens, and may be in another process than the
 * model. Its decode steps end with 0 tokens, since the deliveries count them.
 */

/* As ttc_step_begin, for a caller that knows how much of the pause before the step was not idle. */
void ttc_step_begin_after(ttc_span *step, double pause_seconds);

/*
 * There have been this many users for these seconds since the last call. They now get `tokens`, and new users get
 * first_tokens. After the first call, ttc_set_requests counts no first tokens and a step's end delivers nothing.
 */
void ttc_record_delivery(uint32_t users, double seconds, uint32_t tokens, uint32_t first_tokens);

/*
 * Of that many users, `count` have waited equally long for this delivery: while a decode step ran for them, while
 * prompts of prompt_tokens ran, while a decode step ran without them, and while no step ran.
 */
void ttc_record_wait(uint32_t users, uint32_t count, double decode_seconds, double prefill_seconds,
                     double unscheduled_seconds, double host_seconds, uint32_t prompt_tokens);

/*
 * How many copies PN_TT_ONCARD_BATCH and PN_TT_ONCARD_BATCH_FAMILY ask for: 1 to 64.
 * An unset or empty list takes every family, and one of only commas or spaces takes none.
 */
uint32_t ttc_batch_depth(const char *family);

/* The key for a bracket that holds this many copies. Such brackets stay out of the row's mean and the fit. */
ttc_key ttc_key_batched(ttc_key key, uint32_t copies);

/* For times taken elsewhere. 0, or -1 when the sample was invalid, dropped or filtered, or the probe is off. */
int ttc_record(ttc_key key, double seconds);
int ttc_record_recovered(ttc_key key, double seconds, uint64_t rearms);

/* Either of those, with the op's start in seconds after its step's, for the timeline. Without re-arms it is clean. */
int ttc_record_at(ttc_key key, double start_seconds, double seconds, uint64_t rearms);

/* The same for a descriptor that was given up on. Its start is negative when it is not known. */
int ttc_record_failed(ttc_key key, double start_seconds, double seconds, uint64_t rearms);

/*
 * Counts ops that ran but were not timed, in the key's row and variant. They reach no mean, fit or histogram, and are
 * not lost samples. To time only some steps, time all ops of those and count all others here. Returns as ttc_record.
 */
int ttc_record_untimed(ttc_key key, uint64_t count);

/* A step timed elsewhere. With seconds that are not a valid time, such as -1, it is counted but not timed. */
void ttc_record_step(uint32_t tokens, double seconds);

/*
 * The same, where descriptors overlap or chips take turns: some descriptor ran for busy_seconds of the step. When that
 * is negative it is taken to be the sum of the busiest chip's times, as ttc_record_step does.
 */
void ttc_record_step_busy(uint32_t tokens, double seconds, double busy_seconds);

/*
 * A step has just ended in a task that moves between threads, such as a coroutine or a virtual thread. The probe cannot
 * follow a task, so the caller times the step, which gets no timeline. Bit N of chips says that it ran ops on chip N.
 * seconds and context are negative when they are not known.
 */
void ttc_record_task_step(uint32_t tokens, double seconds, double context, uint64_t chips);

/* Counts samples that never reached the probe: "source_lost", "unjoined", or a reason for being invalid. */
void ttc_record_lost(const char *reason, uint64_t count);

/*
 * Later samples of the whole process count under this name, and ttc_step's clock starts afresh.
 * clock is "host" (also for NULL), "kernel" or "realtime".
 * 0; or -1 and no change for an empty name or another clock; or -1 for a process's 257th workload, whose samples are
 * then counted as dropped.
 */
int ttc_set_workload(const char *name, const char *clock);

/*
 * For times that arrive late: this thread's later calls of ttc_record*, ttc_step_begin and ttc_set_fact count under
 * this name, whatever the process's workload is. A null name ends that. Otherwise as ttc_set_workload.
 */
int ttc_record_into(const char *name, const char *clock);

/*
 * A step begun after ttc_record_into is counted when it ends, but its ops come later. Call this once they are recorded,
 * for each step in turn, and it gets its step record and is judged slow or not. It ended age_seconds ago.
 */
void ttc_record_late_step(uint32_t tokens, double seconds, double context, double age_seconds);

/*
 * States a fact about the workload, from which reports word their notices. A null or empty value withdraws it.
 *
 *   "times"          where ops' times come from: "realtime_profiler", "device_profiler", "simulated" or "none"
 *   "times_reason"   a sentence that says why there are no better times
 *   "times_remedy"   a sentence that says how to get them
 *   "tokens"         "batch_unknown" when each step counts as one token, "partial" when some tokens are not counted, or
 *                    "one_user" when all of a step's tokens are one user's
 *   "steps"          "unseen" while the source has found no step under any name, and then "seen"
 *   "pci_addresses"  which card each device is, as "0=0000:c1:00.0 1=0000:01:00.0"
 *
 * The value is copied, and cut to 511 bytes. A forked child starts without facts. This call takes a lock.
 * 0, or -1 for another name, after 1,024 changes in a process, or when the probe is off or full.
 */
int ttc_set_fact(const char *name, const char *value);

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
