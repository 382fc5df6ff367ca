#include "record/step_ops.h"

#include "base/lock.h"
#include "base/memory.h"
#include "record/busy_time.h"
#include "record/threads.h"

/* A thread may go on writing while its ring buffer is read, so the oldest ops in it are not trusted. */
enum { RING_MARGIN = 256 };

static const uint64_t MAX_NANOS = UINT64_MAX >> OP_TIME_SHIFT;

static bool may_have_ops(const struct thread_rows *rows, const struct step *step) {
    return !step->is_task && (step->stream == NULL || step->stream == rows);
}

/* How many of a thread's ops were overwritten in its ring buffer before any step claimed them. */
static uint64_t overwritten_ops(const struct thread_rows *rows) {
    uint64_t ops = 0;
    for (const struct entry *entry = load_acquire(&rows->workload->state.entries); entry != NULL;
         entry = entry->next_of_workload) {
        ops += entry->rows == rows ? ttci_total_of(entry).ops : 0;
    }
    return ops - min_of(rows->claimed_ops, ops);
}

static uint64_t claim(struct thread_rows *rows, uint64_t since_nanos) {
    const struct thread_state *thread = rows->thread;
    uint64_t head = load_acquire(&thread->ring_head);
    uint64_t mask = load_acquire(&thread->ring_mask);
    const struct ring_op *ring = load_relaxed(&thread->ring);
    uint64_t held = min_of(head - min_of(load_relaxed(&thread->ring_start), head), mask - RING_MARGIN);
    bool has_overflowed = head - rows->step_until > held;
    rows->step_from = has_overflowed ? head - held : rows->step_until;
    rows->step_until = head;
    uint64_t own = 0;
    uint64_t earlier = 0;
    for (uint64_t index = rows->step_from; index < head; index++) {
        const struct ring_op *op = &ring[index & mask];
        bool is_own = own_entry(op, rows) != NULL;
        own += is_own;
        earlier += is_own && load_relaxed(&op->end_nanos) <= since_nanos;
    }
    rows->claimed_ops += own;
    uint64_t overwritten = has_overflowed ? overwritten_ops(rows) : 0;
    rows->claimed_ops += overwritten;
    bool reaches_start = load_relaxed(&ring[rows->step_from & mask].end_nanos) <= since_nanos;
    return own - earlier + (reaches_start ? 0 : overwritten);
}

uint64_t ttci_claim_ops(const struct workload *workload, const struct step *step) {
    uint64_t count = 0;
    for (struct thread_rows *rows = load_acquire(&workload->state.threads); rows != NULL;
         rows = rows->next_of_workload) {
        count += may_have_ops(rows, step) ? claim(rows, step->ops_since_nanos) : 0;
    }
    return count;
}

/* The state of one call of ttci_copy_ops. */
struct copy {
    const uint16_t *pages;
    uint64_t capacity;
    uint64_t count;
    struct step_op *page;
    uint64_t since_nanos;
    uint64_t start_nanos;
    uint64_t unknown_start; /* NO_START where the ring buffers' times do not say when ops ran, and otherwise 0 */
};

static struct copy copy_thread(struct copy copy, const struct thread_rows *rows) {
    const struct thread_state *thread = rows->thread;

    uint64_t mask = load_acquire(&thread->ring_mask);
    const struct ring_op *ring = load_relaxed(&thread->ring);
    uint64_t thread_bits = min_of(thread->number, (1 << (OP_TIME_SHIFT - OP_THREAD_SHIFT)) - 1) << OP_THREAD_SHIFT;
    for (uint64_t index = rows->step_from, until = rows->step_until; index < until; index++) {
        const struct ring_op *op = &ring[index & mask];
        const struct entry *entry = own_entry(op, rows);
        uint64_t end_nanos = load_relaxed(&op->end_nanos);
        if (!likely(entry != NULL && end_nanos > copy.since_nanos)) {
            continue;
        }
        uint64_t nanos = load_relaxed(&op->nanos);
        uint64_t start =
            (end_nanos - copy.start_nanos - min_of(nanos, end_nanos - copy.start_nanos)) | copy.unknown_start;
        uint64_t length = min_of(nanos, MAX_NANOS) << OP_TIME_SHIFT | thread_bits;
        if (!likely((load_relaxed(&op->entry) & HAS_DETAILS) == 0)) {
            const struct op_details *details = &load_relaxed(&thread->details)[index & mask];
            start = details->start_nanos == NO_START ? start : details->start_nanos;
            length |= min_of(details->rearms, (1 << (OP_THREAD_SHIFT - OP_REARMS_SHIFT)) - 1) << OP_REARMS_SHIFT;
            length |= details->failed;
        }
        bool fits = copy.count < copy.capacity;
        if (!likely(copy.count % OPS_IN_PAGE != 0) && fits) {
            copy.page = ttci_at((size_t)copy.pages[copy.count / OPS_IN_PAGE] * STEP_PAGE_BYTES);
        }
        struct step_op *into = &copy.page[copy.count++ % OPS_IN_PAGE];
        if (likely(fits) || length > load_relaxed(&into->length)) {
            uint64_t block = entry->clean_offset / RECORD_ALIGNMENT;
            store_relaxed(&into->place, min_of(start, MAX_NANOS) << OP_TIME_SHIFT | block);
            store_relaxed(&into->length, length);
        }
    }
    return copy;
}

uint64_t ttci_copy_ops(const struct workload *workload, const struct step *step, const struct slot *slot,
                       uint32_t pages) {
    if (pages == 0) {
        return 0;
    }
    struct copy copy = {.pages = slot->pages,
                        .capacity = (uint64_t)pages * OPS_IN_PAGE,
                        .page = ttci_at((size_t)slot->pages[0] * STEP_PAGE_BYTES),
                        .since_nanos = step->ops_since_nanos,
                        .start_nanos = step->start_nanos,
                        .unknown_start = has_start_times(step->start_nanos) ? 0 : NO_START};
    for (const struct thread_rows *rows = load_acquire(&workload->state.threads); rows != NULL;
         rows = rows->next_of_workload) {
        copy = may_have_ops(rows, step) ? copy_thread(copy, rows) : copy;
    }
    return min_of(copy.count, copy.capacity);
}

void ttci_lengthen_rings(const struct workload *workload) {
    for (struct thread_rows *rows = load_acquire(&workload->state.threads); rows != NULL;
         rows = rows->next_of_workload) {
        struct thread_state *thread = rows->thread;
        if (rows->step_until - rows->step_from > (uint64_t)SHORT_RING / 4 * 3 &&
            load_relaxed(&thread->ring_mask) < LONG_RING - 1) {
            ttci_lock();
            /* Another workload's step may have lengthened it meanwhile. */
            if (load_relaxed(&thread->ring_mask) < LONG_RING - 1 && ttci_has_spare_address_space(0)) {
                ttci_set_ring(thread, LONG_RING);
            }
            ttci_unlock();
        }
    }
}
