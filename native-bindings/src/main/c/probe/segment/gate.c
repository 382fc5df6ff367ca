#include "segment/gate.h"

#include "base/lock.h"

atomic_bool ttci_is_moving;

void ttci_await_move(atomic_bool *is_writing) {
    if (is_writing != NULL) {
        end_writing(is_writing);
    }
    ttci_lock();
    if (is_writing != NULL) {
        store_relaxed(is_writing, true);
    }
    ttci_unlock();
}
