#include "base/lock.h"

#include <errno.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* The holder's own state, restored when it unlocks. */
static int saved_errno;
static int saved_cancel_state;
static __thread int depth;

void ttci_lock(void) {
    if (depth == 0) {
        /* A thread cancelled inside open() would keep the lock for ever. */
        int cancel_state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
        pthread_mutex_lock(&mutex);
        saved_cancel_state = cancel_state;
        saved_errno = errno;
    }
    depth++;
}

void ttci_unlock(void) {
    if (--depth == 0) {
        int cancel_state = saved_cancel_state;
        errno = saved_errno;
        pthread_mutex_unlock(&mutex);
        pthread_setcancelstate(cancel_state, NULL);
    }
}
