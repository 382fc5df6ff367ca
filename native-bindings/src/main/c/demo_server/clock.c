#include "clock.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum {
    NANOS_PER_SECOND = 1000000000,
    /* It sleeps this much too long, so that it wakes seldom and the agent never reads a time in the future. */
    LAG_NANOS = 20000000,
    /* A longer lag means that the process was stopped, which the simulation then sees too. */
    MAX_LAG_NANOS = NANOS_PER_SECOND,
};

static int64_t start_nanos;
static int64_t now_nanos;
static int64_t wall_offset_nanos;
static bool keeps_pace;

int __real_clock_gettime(clockid_t clock, struct timespec *time);

static int64_t real_nanos(clockid_t clock) {
    struct timespec time;
    __real_clock_gettime(clock, &time);
    return time.tv_sec * NANOS_PER_SECOND + time.tv_nsec;
}

static struct timespec timespec_of(int64_t nanos) {
    return (struct timespec){nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *time) {
    *time = timespec_of(clock == CLOCK_REALTIME ? now_nanos + wall_offset_nanos : now_nanos);
    return 0;
}

void clock_start(double seconds_ago) {
    keeps_pace = seconds_ago == 0;
    start_nanos = now_nanos = real_nanos(CLOCK_MONOTONIC);
    wall_offset_nanos = real_nanos(CLOCK_REALTIME) - now_nanos - (int64_t)(seconds_ago * NANOS_PER_SECOND);
}

void clock_pass(double seconds) {
    now_nanos += (int64_t)(seconds * NANOS_PER_SECOND);
    if (!keeps_pace) {
        return;
    }
    int64_t real = real_nanos(CLOCK_MONOTONIC);
    if (real < now_nanos) {
        struct timespec until = timespec_of(now_nanos + LAG_NANOS);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
        /* The wall clock jumps when a laptop wakes. */
        wall_offset_nanos = real_nanos(CLOCK_REALTIME) - real_nanos(CLOCK_MONOTONIC);
    } else if (real - now_nanos > MAX_LAG_NANOS) {
        now_nanos = real;
    }
}

double clock_seconds(void) {
    return (double)(now_nanos - start_nanos) / NANOS_PER_SECOND;
}
