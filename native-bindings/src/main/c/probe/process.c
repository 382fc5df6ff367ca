/* Start-up, the one lock, and fork. */
#include "probe.h"

#include <errno.h>
#include <pthread.h>

uint32_t ttci_generation;

static struct settings settings;
static atomic_bool started;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* The holder's own state, put back when it lets go. */
static int depth;
static int saved_errno;
static int saved_cancel_state;
static __thread bool holding;

/* The holder may lock again. */
void ttci_lock(void) {
    if (!holding) {
        /* A thread cancelled inside open() would keep the lock for ever. */
        int cancel_state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
        pthread_mutex_lock(&mutex);
        holding = true;
        saved_cancel_state = cancel_state;
        saved_errno = errno;
    }
    depth++;
}

void ttci_unlock(void) {
    if (--depth == 0) {
        int cancel_state = saved_cancel_state;
        errno = saved_errno;
        holding = false;
        pthread_mutex_unlock(&mutex);
        pthread_setcancelstate(cancel_state, NULL);
    }
}

/* The parent's segment is not mapped here. Keys and the workload's name carry over; the next sample makes a segment. */
static void enter_child(void) {
    ttci_generation++;
    ttci_forget_segment();
    ttci_forget_workloads();
    ttci_forget_lanes();
    ttci_forget_incidents();
    ttci_restart_step_clock();
    ttci_unlock();
}

static void start(void) {
    int error = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    ttci_read_settings(&settings);
    if (pthread_atfork(ttci_lock, ttci_unlock, enter_child) != 0) {
        ttci_warn("not recording: out of memory");
        settings.disabled = true;
    }
    ttci_start_workloads(settings.workload);
    ttci_start_lanes();
    ttci_start_stopwatches();
    ttci_restart_step_clock();
    pthread_setcancelstate(cancel_state, NULL);
    errno = error;
    store_release(&started, true);
}

const struct settings *ttci_settings(void) {
    if (!likely(load_acquire(&started))) {
        pthread_once(&once, start);
    }
    return &settings;
}
