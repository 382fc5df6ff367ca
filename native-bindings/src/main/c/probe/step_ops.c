#include "step_ops.h"

#include "counters.h"
#include "lanes.h"
#include "segment.h"
#include "usages.h"

enum {
    OPS_IN_PAGE = STEP_PAGE_BYTES / sizeof(struct step_op),
    /* A thread may go on writing while its journal is read. */
    JOURNAL_MARGIN = 256,
    USUAL_ROUNDS = 4,
};

static const uint64_t MOST_NANOS = UINT64_MAX >> OP_TIME_SHIFT;

/* NULL for another workload's op. */
static inline const struct entry *entry_at(const struct lane_rows *rows, const struct interval *interval) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const struct entry *entry = (const struct entry *)(load_relaxed(&interval->entry) & ~(uintptr_t)HAS_NOTES);
    return entry != NULL && entry->rows == rows ? entry : NULL;
}

/* NULL for an op that has none. */
static inline const struct notes *notes_at(const struct lane *lane, uint64_t place) {
    return likely((load_relaxed(&lane->journal[place].entry) & HAS_NOTES) == 0) ? NULL : &lane->notes[place];
}


/* A row that skips rounds usually takes less of one. */
static inline struct usage *touch(struct step_ops *ops, struct usage *usage) {
    if (!likely(usage->round == ops->round)) {
        usage->usual_nanos >>= least(ops->round - usage->round - 1, 62);
        usage->round = ops->round;
        usage->nanos = usage->ops = 0;
        usage->replayed_nanos = 0;
        usage->next_in_step = ops->usages;
        ops->usages = usage;
    }
    return usage;
}

/* Marks off each journal's new part. False when one has lost the start of that. */
static bool mark_journals(const struct workload *workload) {
    bool whole = true;
    for (struct lane_rows *rows = load_acquire(&workload->holds.lanes); rows != NULL; rows = rows->next_of_workload) {
        uint64_t head = load_acquire(&rows->lane->journal_head);
        uint64_t held = least(head - least(load_relaxed(&rows->lane->journal_start), head),
                              load_relaxed(&rows->lane->journal_mask) - JOURNAL_MARGIN);
        whole &= head - rows->step_until <= held;
        rows->step_from = head - least(head - rows->step_until, held);
        rows->step_until = head;
    }
    return whole;
}

static void add_journal(struct step_ops *ops, const struct lane_rows *rows, uint64_t start_nanos) {
    const struct lane *lane = rows->lane;
    uint64_t mask = load_relaxed(&lane->journal_mask);
    for (uint64_t index = rows->step_from, until = rows->step_until; index < until; index++) {
        const struct interval *interval = &lane->journal[index & mask];
        const struct entry *entry = entry_at(rows, interval);
        int64_t nanos = (int64_t)load_relaxed(&interval->nanos);
        if (entry != NULL && likely(load_relaxed(&interval->end_nanos) > start_nanos)) {
            struct usage *usage = touch(ops, entry->usage);
            usage->nanos += nanos;
            usage->ops++;
            const struct notes *notes = notes_at(lane, index & mask);
            if (notes != NULL && notes->rearms > 0) {
                usage->replayed_nanos += (uint64_t)nanos;
            }
        } else if (entry != NULL) {
            entry->usage->earlier_nanos += nanos;
            entry->usage->earlier_ops++;
        }
    }
}

static void add_cell(struct usage *usage, struct cell_record *cell, int count, int time) {
    word *copy = cell->copies[load_acquire(&cell->sequence) & 1];
    usage->ops += (int64_t)load_relaxed(&copy[count]);
    usage->nanos += (int64_t)ceil_nanos(time_in(copy, time));
}

/* Without the journals, a row's part of the step is what its cells hold beyond all earlier rounds. */
static void add_cells(struct step_ops *ops, const struct workload *workload) {
    const struct entry *first = load_acquire(&workload->holds.entries);
    for (const struct entry *entry = first; entry != NULL; entry = entry->next_of_workload) {
        struct usage *usage = touch(ops, entry->usage);
        usage->nanos = -usage->earlier_nanos;
        usage->ops = -usage->earlier_ops;
    }
    for (const struct entry *entry = first; entry != NULL; entry = entry->next_of_workload) {
        add_cell(entry->usage, entry->clean, CLEAN_OPS, CLEAN_TIME_LOW);
        if (entry->trouble != NULL) {
            add_cell(entry->usage, entry->trouble, TROUBLE_RECOVERED, TROUBLE_TIME_LOW);
        }
    }
    for (struct usage *usage = ops->usages; usage != NULL; usage = usage->next_in_step) {
        if (usage->nanos < 0 || usage->ops <= 0) {
            usage->earlier_nanos += usage->nanos;
            usage->earlier_ops += usage->ops;
            usage->nanos = usage->ops = 0;
        }
    }
}

struct step_ops ttci_gather_ops(struct workload *workload, const struct ended_step *step, uint64_t round) {
    struct step_ops ops = {.round = round};
    bool whole = mark_journals(workload);
    for (struct lane_rows *rows = load_acquire(&workload->holds.lanes); rows != NULL; rows = rows->next_of_workload) {
        add_journal(&ops, rows, step->start_nanos);
    }
    if (!whole) {
        add_cells(&ops, workload);
    }
    for (const struct usage *usage = ops.usages; usage != NULL; usage = usage->next_in_step) {
        ops.count += (uint64_t)usage->ops;
        ops.nanos += (uint64_t)usage->nanos;
    }
    return ops;
}

/* What packing an op needs of its step and its thread. `unknown_start` is 0 where the journal's times tell it. */
struct packing {
    const char *segment;
    uint64_t start_nanos;
    uint64_t unknown_start;
    uint64_t thread;
};

static inline void pack(struct step_op *op, struct packing how, const struct interval *interval,
                        const struct entry *entry, const struct notes *notes) {
    uint64_t nanos = least(load_relaxed(&interval->nanos), MOST_NANOS);
    uint64_t since_start = load_relaxed(&interval->end_nanos) - how.start_nanos;
    uint64_t start = (since_start - least(nanos, since_start)) | how.unknown_start;
    uint64_t rest = how.thread;
    if (notes != NULL) {
        start = notes->start_nanos == NO_START ? start : notes->start_nanos;
        rest |= least(notes->rearms, (1 << (OP_THREAD_SHIFT - OP_REARMS_SHIFT)) - 1) << OP_REARMS_SHIFT | notes->failed;
    }
    uint64_t cell = (uint64_t)((const char *)entry->clean - how.segment) / RECORD_ALIGNMENT;
    store_relaxed(&op->place, least(start, MOST_NANOS) << OP_TIME_SHIFT | cell);
    store_relaxed(&op->length, nanos << OP_TIME_SHIFT | rest);
}

/* Packs a journal's ops from *next on, until they end or `room` are written. Returns how many were. */
static __attribute__((noinline)) uint64_t fill(struct step_op *ops, uint64_t room, struct packing how,
                                               const struct lane_rows *rows, uint64_t *next) {
    const struct lane *lane = rows->lane;
    uint64_t mask = load_relaxed(&lane->journal_mask);
    uint64_t index = *next;
    struct step_op *op = ops;
    for (uint64_t until = least(rows->step_until, index + room); index < until; index++) {
        const struct interval *interval = &lane->journal[index & mask];
        const struct entry *entry = entry_at(rows, interval);
        if (likely(entry != NULL && load_relaxed(&interval->end_nanos) > how.start_nanos)) {
            pack(op++, how, interval, entry, notes_at(lane, index & mask));
        }
    }
    *next = index;
    return (uint64_t)(op - ops);
}

uint64_t ttci_write_ops(const struct workload *workload, const struct ended_step *step, const struct slot *slot,
                        uint32_t pages) {
    struct packing how = {.segment = (const char *)ttci_step_page(0), .start_nanos = step->start_nanos,
                          .unknown_start = step->has_starts ? 0 : NO_START};
    uint64_t kept = 0;
    for (struct lane_rows *rows = load_acquire(&workload->holds.lanes); rows != NULL; rows = rows->next_of_workload) {
        how.thread = least(rows->lane->number, (1 << (OP_TIME_SHIFT - OP_THREAD_SHIFT)) - 1) << OP_THREAD_SHIFT;
        for (uint64_t index = rows->step_from; index < rows->step_until && kept / OPS_IN_PAGE < pages;) {
            struct step_op *page = ttci_step_page(slot->pages[kept / OPS_IN_PAGE]);
            kept += fill(page + kept % OPS_IN_PAGE, OPS_IN_PAGE - kept % OPS_IN_PAGE, how, rows, &index);
        }
    }
    return kept;
}

void ttci_close_ops(const struct workload *workload, const struct step_ops *ops, bool is_usual, bool forget) {
    for (struct usage *usage = ops->usages; usage != NULL; usage = usage->next_in_step) {
        usage->earlier_nanos += usage->nanos;
        usage->earlier_ops += usage->ops;
        if (is_usual) {
            usage->usual_nanos += forget ? extra_of(usage) : extra_of(usage) / USUAL_ROUNDS;
        }
    }
    for (struct lane_rows *rows = load_acquire(&workload->holds.lanes); rows != NULL; rows = rows->next_of_workload) {
        struct lane *lane = rows->lane;
        if (rows->step_until - rows->step_from > SHORT_JOURNAL / 4 * 3 &&
            load_relaxed(&lane->journal_mask) < LONG_JOURNAL - 1) {
            store_relaxed(&lane->journal_start, load_relaxed(&lane->journal_head));
            store_relaxed(&lane->journal_mask, LONG_JOURNAL - 1);
        }
    }
}
