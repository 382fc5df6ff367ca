#include "api/startup.h"

#include "base/lock.h"
#include "base/settings.h"
#include "base/stopwatch.h"
#include "base/warning.h"
#include "record/replay_records.h"
#include "record/threads.h"
#include "record/variants.h"
#include "record/workloads.h"
#include "segment/segment.h"

#include <errno.h>
#include <pthread.h>

static atomic_bool started;
static pthread_once_t once = PTHREAD_ONCE_INIT;

/* The parent's segment is not mapped here. Keys and the workload's name carry over; the next sample makes a segment. */
static void enter_child(void) {
    ttci_forget_segment();
    ttci_forget_workloads();
    ttci_forget_variants();
    ttci_forget_threads();
    ttci_forget_replays();
    ttci_restart_step_clock();
    ttci_unlock();
}

static void start(void) {
    int error = errno;
    bool survives_fork = pthread_atfork(ttci_lock, ttci_unlock, enter_child) == 0;
    errno = error;
    ttci_lock();
    ttci_read_settings();
    if (!survives_fork) {
        ttci_warn("not recording: out of memory");
        ttci_settings.disabled = true;
    }
    ttci_start_workloads(ttci_settings.workload);
    ttci_start_threads();
    ttci_start_stopwatches();
    ttci_restart_step_clock();
    ttci_unlock();
    store_release(&started, true);
}

void ttci_start(void) {
    if (!likely(load_acquire(&started))) {
        pthread_once(&once, start);
    }
}
