#include "record/file_watch.h"

#include "base/clocks.h"
#include "base/lock.h"
#include "base/warning.h"
#include "record/threads.h"
#include "segment/file.h"
#include "segment/gate.h"
#include "segment/segment.h"

/* A file that is deleted again and again, or cannot be made, costs the program at most a hundredth of its time. */
enum { PERIOD_NANOS = 1000000000, PAUSE_NANOS = 1000000, MAX_PAUSES = 20, REST_PER_MOVE = 100 };

static word next_look_nanos;

static bool is_anyone_writing(void) {
    const struct thread_state *thread = load_acquire(&ttci_threads);
    while (thread != NULL && !load_acquire(&thread->is_writing)) {
        thread = thread->next;
    }
    return thread != NULL;
}

/* A writer may itself be waiting for the lock, so the wait is limited. */
static bool await_writers(void) {
    for (int pauses = 0; pauses < MAX_PAUSES; pauses++) {
        if (nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOS}, NULL) == 0 && !is_anyone_writing()) {
            return true;
        }
    }
    return false;
}

/* It needs the lock, and returns the time that the copy took. */
static uint64_t move(bool may_warn) {
    static bool has_warned;
    atomic_store(&ttci_is_moving, true);
    bool is_quiet = await_writers();
    uint64_t start_nanos = now_nanos();
    if (is_quiet && !ttci_restore_file() && may_warn && !has_warned) {
        has_warned = true;
        ttci_warn("the segment was deleted, and cannot be made again: %m. Only an agent that has it open counts this "
                  "process");
    }
    store_release(&ttci_is_moving, false);
    return now_nanos() - start_nanos;
}

void ttci_watch_file(void) {
    uint64_t now = nanos_on(CLOCK_MONOTONIC_COARSE);
    uint64_t due = load_relaxed(&next_look_nanos);
    if (likely(now < due) || !atomic_compare_exchange_strong(&next_look_nanos, &due, now + PERIOD_NANOS) ||
        !ttci_is_file_missing()) {
        return;
    }
    ttci_lock();
    if (ttci_has_segment()) {
        store_relaxed(&next_look_nanos, now + max_of(PERIOD_NANOS, REST_PER_MOVE * move(true)));
    }
    ttci_unlock();
}

static __attribute__((destructor)) void end_file(void) {
    ttci_lock();
    if (ttci_has_segment()) {
        if (ttci_is_file_missing()) {
            move(false);
        }
        ttci_end_file();
    }
    ttci_unlock();
}
