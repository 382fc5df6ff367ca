#include "record/busy_time.h"

#include "record/threads.h"

enum { MAX_BUSY_THREADS = 64, MAX_DEVICES = 256 };

word ttci_last_overlap_nanos;

/* A place in one thread's ring buffer, moving back in time. */
struct cursor {
    const struct thread_state *thread;
    uint64_t index;
    uint64_t first;
    uint64_t mask;
    uint64_t start_nanos;
    uint64_t end_nanos; /* 0 once it has passed the oldest op */
};

/* Returns false when the thread has already overwritten that op. */
static bool move_back(struct cursor *cursor) {
    cursor->end_nanos = 0;
    if (cursor->index <= cursor->first) {
        return true;
    }
    const struct ring_op *op = &load_relaxed(&cursor->thread->ring)[--cursor->index & cursor->mask];
    cursor->end_nanos = load_acquire(&op->end_nanos);
    cursor->start_nanos = cursor->end_nanos - min_of(load_acquire(&op->nanos), cursor->end_nanos);
    return load_relaxed(&cursor->thread->ring_head) - cursor->index <= cursor->mask;
}

/* The union of intervals, which must be added latest end first. All time after `frontier` is accounted for. */
struct interval_union {
    uint64_t since;
    uint64_t frontier;
    uint64_t nanos;
};

static void extend(struct interval_union *covered, uint64_t start_nanos, uint64_t end_nanos) {
    start_nanos = start_nanos < covered->since ? covered->since : start_nanos;
    end_nanos = min_of(end_nanos, covered->frontier);
    if (start_nanos < end_nanos) {
        covered->nanos += end_nanos - start_nanos;
        covered->frontier = start_nanos;
    }
}

/* Adds the brackets since covered->since to the union. Returns false when they are not all known. */
static bool add_brackets(struct interval_union *covered, const struct thread_rows *stream) {
    struct cursor cursors[MAX_BUSY_THREADS];
    int busy = 0;
    for (const struct thread_state *thread = load_acquire(&ttci_threads); thread != NULL; thread = thread->next) {
        if (stream != NULL && stream->thread != thread) {
            continue;
        }
        for (int i = 0; thread->brackets != NULL && i < OPEN_BRACKETS; i++) {
            uint64_t open_since = load_relaxed(&thread->brackets[i].start_nanos);
            open_since = open_since >= ORPHANED ? 0 : open_since;
            if (open_since != 0 && open_since < covered->since) {
                return false; /* hung or forgotten, and either way not this step's work */
            }
            if (open_since != 0) {
                extend(covered, open_since, UINT64_MAX);
            }
        }
        struct cursor cursor = {.thread = thread,
                                .index = load_acquire(&thread->ring_head),
                                .first = load_relaxed(&thread->ring_start),
                                .mask = load_acquire(&thread->ring_mask)};
        if (!move_back(&cursor) || (cursor.end_nanos > covered->since && busy == MAX_BUSY_THREADS)) {
            return false;
        }
        if (cursor.end_nanos > covered->since) {
            cursors[busy++] = cursor;
        }
    }
    while (busy > 0) {
        struct cursor *latest = cursors;
        for (struct cursor *other = cursors + 1; other < cursors + busy; other++) {
            latest = other->end_nanos > latest->end_nanos ? other : latest;
        }
        extend(covered, latest->start_nanos, latest->end_nanos);
        if (!move_back(latest)) {
            return false;
        }
        if (latest->end_nanos <= covered->since) {
            *latest = cursors[--busy];
        }
    }
    return true;
}

bool ttci_is_all_recorded(uint64_t since_nanos) {
    return load_relaxed(&ttci_last_loss_nanos) < since_nanos && load_relaxed(&ttci_chips) != NULL;
}

struct busy_time ttci_busiest_chip(const struct workload *workload, const struct thread_rows *stream,
                                   uint64_t since_nanos) {
    struct {
        uint32_t device;
        uint64_t nanos;
    } sums[MAX_DEVICES];
    int count = 0;
    struct busy_time busy = {.is_known = ttci_is_all_recorded(since_nanos)};
    for (struct chip_activity *chip = load_acquire(&ttci_chips); chip != NULL; chip = chip->next) {
        if (chip->rows->workload != workload) {
            continue;
        }
        if (stream != NULL && chip->rows != stream) {
            busy.has_helpers |= chip->rows->steps == NULL && load_relaxed(&chip->last_end_nanos) > since_nanos;
            continue;
        }
        uint64_t total = load_relaxed(&chip->busy_nanos);
        uint64_t before = atomic_exchange(&chip->busy_nanos_at_step, total);
        int index = 0;
        while (index < count && sums[index].device != chip->device) {
            index++;
        }
        if (index == MAX_DEVICES || before > total) {
            busy.is_known = false;
            continue;
        }
        sums[index].nanos = (index == count ? 0 : sums[index].nanos) + total - before;
        sums[index].device = chip->device;
        count += index == count;
        busy.nanos = max_of(busy.nanos, sums[index].nanos);
    }
    busy.is_known &= !busy.has_helpers;
    return busy;
}

struct busy_time ttci_busy_time(const struct workload *workload, const struct thread_rows *stream, uint64_t since_nanos,
                                uint64_t until_nanos) {
    struct busy_time busiest = ttci_busiest_chip(workload, stream, since_nanos);
    if (!has_start_times(since_nanos)) {
        return busiest;
    }
    struct interval_union brackets = {.since = since_nanos, .frontier = until_nanos};
    bool is_known = add_brackets(&brackets, stream) && ttci_is_all_recorded(since_nanos);
    return (struct busy_time){brackets.nanos, is_known && brackets.nanos > 0 ? brackets.frontier : 0,
                              is_known && !busiest.has_helpers, busiest.has_helpers};
}
