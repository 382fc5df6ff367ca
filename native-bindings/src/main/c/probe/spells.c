#include "spells.h"

#include "lock.h"
#include "segment.h"
#include "times.h"
#include "workloads.h"

static struct spells_record *spells_of(struct lane_rows *rows) {
    if (rows->spells == NULL && !ttci_is_full(NULL)) {
        ttci_lock();
        rows->spells = ttci_append(NULL, KIND_SPELLS, sizeof *rows->spells);
        if (rows->spells != NULL) {
            rows->spells->workload = ttci_workload_offset(rows->workload);
            ttci_publish();
        }
        ttci_unlock();
    }
    return rows->spells;
}

void ttci_add_to_spell(struct lane_rows *rows, uint64_t start_nanos, uint64_t end_nanos, uint32_t tokens) {
    struct spells_record *spells = spells_of(rows);
    if (spells == NULL) {
        return;
    }
    uint64_t begun = load_relaxed(&spells->begun);
    if (begun > 0 && start_nanos >= rows->spell_start_nanos &&
        start_nanos < load_relaxed(&spells->last_step_nanos) + IDLE_NANOS) {
        struct spell *spell = &spells->ring[(begun - 1) % SPELLS];
        store_relaxed(&spell->nanos, end_nanos - rows->spell_start_nanos);
        store_relaxed(&spell->tokens, load_relaxed(&spell->tokens) + tokens);
    } else {
        struct spell *spell = &spells->ring[begun % SPELLS];
        store_relaxed(&spell->start_unix_nanos, 0);
        atomic_thread_fence(memory_order_release);
        store_relaxed(&spell->nanos, end_nanos - start_nanos);
        store_relaxed(&spell->tokens, tokens);
        store_release(&spell->start_unix_nanos, nanos_on(CLOCK_REALTIME) - (now_nanos() - start_nanos));
        store_release(&spells->begun, begun + 1);
        rows->spell_start_nanos = start_nanos;
    }
    store_relaxed(&spells->last_step_nanos, end_nanos);
}
