#include "record/timelines.h"

#include "base/lock.h"
#include "record/step_ops.h"

enum {
    /* A first step may hold all of a program's start-up, so its size says little about later ones. */
    MAX_FIRST_OPS = 2048,
    MAX_SECONDARY_PAGES = 16,
    MAX_SPARE_OPS = 1024,
    NEWEST_KEPT = 3,
};

/* When choosing which slow step to replace, its extra time is halved for each of these that has passed. */
static const uint64_t HALF_LIFE_NANOS = 6ULL * 3600 * 1000000000;

/* Taking pages needs system calls, so it is done only during warm-up and just after a key's first use. */
static void ensure_pages(struct timelines *timelines, struct log_record *log, const struct workload *workload,
                         uint64_t op_count) {
    uint64_t steps = timelines->steps_with_ops;
    const struct entry *newest = load_relaxed(&workload->state.entries);
    if (newest != timelines->newest_entry) {
        timelines->newest_entry = newest;
        timelines->may_grow_until = steps + 1;
    }
    uint64_t wanted = newest == NULL ? 0 : min_of(op_count, steps == 0 ? MAX_FIRST_OPS : timelines->last_op_count);
    uint64_t max_pages = workload->is_secondary ? MAX_SECONDARY_PAGES : MAX_SLOT_PAGES;
    uint32_t held = timelines->pages_per_slot;
    if (min_of(wanted, max_pages * OPS_IN_PAGE) <= (uint64_t)held * OPS_IN_PAGE ||
        (steps > timelines->may_grow_until && steps >= WARM_UP_STEPS)) {
        return;
    }
    uint32_t pages = (uint32_t)min_of((wanted + min_of(wanted / 4, MAX_SPARE_OPS)) / OPS_IN_PAGE + 1, max_pages);
    uint32_t page = 0;
    ttci_lock();
    while (pages > held && !ttci_take_step_pages((pages - held) * STEP_SLOTS, &page)) {
        pages--;
    }
    ttci_unlock();
    for (int slot = 0; slot < STEP_SLOTS; slot++) {
        for (uint32_t i = held; i < pages; i++) {
            log->slots[slot].pages[i] = (uint16_t)page++;
        }
    }
    timelines->pages_per_slot = pages;
}

/* Makes `*pointer`, which is a field of `timelines`, point to `slot`. Either may be NULL. */
static void point(struct timelines *timelines, struct log_record *log, struct slot **pointer, struct slot *slot) {
    if (*pointer != NULL) {
        timelines->references[*pointer - log->slots]--;
    }
    if (slot != NULL) {
        timelines->references[slot - log->slots]++;
    }
    *pointer = slot;
}

static uint64_t weight_of(const struct slot *slot, uint64_t unix_nanos) {
    uint64_t age = unix_nanos - min_of(load_relaxed(&slot->end_unix_nanos), unix_nanos);
    return (load_relaxed(&slot->nanos) - load_relaxed(&slot->median_nanos)) >> min_of(age / HALF_LIFE_NANOS, 63);
}

/* An empty place among the slow steps, or else that of the least slow one that is not among the newest. */
static int slow_place(struct slot *const *slow, uint64_t unix_nanos) {
    for (int place = 0; place < SLOW_SLOTS; place++) {
        if (slow[place] == NULL) {
            return place;
        }
    }
    int chosen = -1;
    for (int place = 0; place < SLOW_SLOTS; place++) {
        int newer = 1;
        for (int other = 0; other < SLOW_SLOTS; other++) {
            newer += load_relaxed(&slow[other]->number) > load_relaxed(&slow[place]->number);
        }
        if (newer >= NEWEST_KEPT &&
            (chosen < 0 || weight_of(slow[place], unix_nanos) < weight_of(slow[chosen], unix_nanos))) {
            chosen = place;
        }
    }
    return chosen;
}

/* Frees the slot of the step that this one replaces, and returns a slot that nothing else points to. */
static struct slot *take_slot(struct timelines *timelines, struct log_record *log, const struct logged_step *logged) {
    struct slot **pointer = NULL;
    if (logged->is_slow) {
        int place = slow_place(timelines->slow, logged->end_unix_nanos);
        point(timelines, log, &timelines->typical_of_slow[place], timelines->typical);
        pointer = &timelines->slow[place];
        if (*pointer != NULL) {
            store_relaxed(&(*pointer)->number, 0);
        }
    } else {
        pointer = &timelines->latest[timelines->latest_count++ % LATEST_SLOTS];
    }
    point(timelines, log, pointer, NULL);
    int index = 0;
    while (timelines->references[index] != 0) {
        index++;
    }
    point(timelines, log, pointer, &log->slots[index]);
    return &log->slots[index];
}

/* Whether a step is to replace the typical one. SlowRule.java is the same rule for a profile. */
static bool is_more_typical(uint64_t nanos, uint64_t ops, uint64_t median_nanos, const struct slot *typical) {
    /* Stalls during warm-up are taken for usual, until a step does the same work much faster. */
    if (typical != NULL && ops >= load_relaxed(&typical->ops) && 3 * nanos < 2 * load_relaxed(&typical->nanos)) {
        return true;
    }
    uint64_t off = distance(nanos, median_nanos);
    return 2 * off < median_nanos && (off <= median_nanos / 20 || typical == NULL ||
                                      off <= distance(load_relaxed(&typical->nanos), median_nanos));
}

static void write_slot(struct timelines *timelines, struct log_record *log, const struct workload *workload,
                       const struct step *step, const struct logged_step *logged, uint64_t op_count) {
    struct slot *slot = take_slot(timelines, log, logged);
    store_relaxed(&slot->number, 0);
    atomic_thread_fence(memory_order_release);
    store_relaxed(&slot->end_unix_nanos, logged->end_unix_nanos);
    store_relaxed(&slot->nanos, step->nanos);
    store_relaxed(&slot->median_nanos, logged->median_nanos);
    store_relaxed(&slot->slow_number, logged->is_slow ? load_relaxed(&log->slow_steps) + 1 : 0);
    store_relaxed(&slot->typical_number, load_relaxed(&log->typical_number));
    store_relaxed(&slot->lacks_ops, step->lacks_ops);
    store_relaxed(&slot->cpu_wait_nanos, step->cpu_wait_nanos);
    store_relaxed(&slot->ops, op_count);
    store_relaxed(&slot->kept_ops, ttci_copy_ops(workload, step, slot, timelines->pages_per_slot));
    store_release(&slot->number, logged->number);
    if (op_count > 0 && is_more_typical(step->nanos, op_count, logged->median_nanos, timelines->typical)) {
        point(timelines, log, &timelines->typical, slot);
        store_release(&log->typical_number, logged->number);
    }
}

bool ttci_keep_timeline(struct timelines *timelines, struct log_record *log, const struct workload *workload,
                        const struct step *step, const struct logged_step *logged) {
    uint64_t op_count = ttci_claim_ops(workload, step);
    ensure_pages(timelines, log, workload, op_count);
    /* Where only some steps have timed ops, the others would push out every timeline. */
    if (logged->number != 0 && (logged->is_slow || op_count > 0 || timelines->steps_with_ops == 0)) {
        write_slot(timelines, log, workload, step, logged, op_count);
    }
    ttci_lengthen_rings(workload);
    if (op_count > 0) {
        timelines->steps_with_ops++;
        timelines->last_op_count = op_count;
    }
    return op_count > 0;
}
