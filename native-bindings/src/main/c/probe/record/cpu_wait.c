#include "record/cpu_wait.h"

#include "base/clocks.h"
#include "base/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { READ_PERIOD_NANOS = 10000000 };

/*
 * The file holds the thread's time on a CPU, and then its time on the run queue. Returns false where the kernel does
 * not keep them. The file is opened each time, so the program never finds a file descriptor of ours. Raw system calls
 * are used because they are not cancellation points.
 */
static bool read_total(uint64_t *wait_nanos) {
    int error = errno;
    char text[64] = "";
    long file = syscall(SYS_openat, AT_FDCWD, ttci_settings.schedstat, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file >= 0) {
        syscall(SYS_read, file, text, sizeof text - 1);
        syscall(SYS_close, file);
    }
    char *rest = NULL;
    bool is_known = strtoull(text, &rest, 10) > 0 && *rest == ' ';
    *wait_nanos = strtoull(rest, NULL, 10);
    errno = error;
    return is_known;
}

static void read_wait(struct cpu_reading *last, struct step *step, uint64_t now) {
    last->step_nanos += step->is_timed ? step->nanos : 0;
    if (now - last->at_nanos < READ_PERIOD_NANOS) {
        return;
    }
    struct cpu_reading reading = {.at_nanos = now};
    reading.is_known = read_total(&reading.wait_nanos);
    if (reading.is_known && last->is_known && reading.wait_nanos >= last->wait_nanos) {
        /* If the thread also did other things since the last reading, its steps get their part of the wait. */
        uint64_t elapsed = max_of(now - last->at_nanos, last->step_nanos);
        step->cpu_watched_nanos = last->step_nanos;
        step->cpu_wait_nanos =
            (uint64_t)((femtos)min_of(reading.wait_nanos - last->wait_nanos, elapsed) * last->step_nanos / elapsed);
    }
    *last = reading;
}

/* A late step's wait was read when it really ended, and is found again by that moment. */
static uint64_t recall_wait(struct workload_state *state, uint64_t end_nanos, uint64_t nanos) {
    for (int i = 0; i < REMEMBERED_WAITS; i++) {
        if (distance(load_relaxed(&state->waits[i].end_nanos), end_nanos) < nanos / 4) {
            return load_relaxed(&state->waits[i].nanos);
        }
    }
    return 0;
}

void ttci_measure_cpu_wait(struct thread_rows *rows, struct step *step) {
    struct workload_state *state = &rows->workload->state;
    uint64_t now = now_nanos();
    if (step->is_late) {
        step->cpu_wait_nanos = step->is_timed ? recall_wait(state, now - step->age_nanos, step->nanos) : 0;
        return;
    }
    read_wait(&rows->cpu, step, now);
    if (step->cpu_wait_nanos >= READ_PERIOD_NANOS / 2) {
        uint64_t place = add_shared(&state->wait_count, 1) % REMEMBERED_WAITS;
        store_relaxed(&state->waits[place].end_nanos, now);
        store_relaxed(&state->waits[place].nanos, step->cpu_wait_nanos);
    }
}
