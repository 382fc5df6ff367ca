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

/* A row that skips rounds usually takes less of one. */
static inline struct usage *touch(struct step_ops *ops, struct usage *usage) {
    if (!likely(usage->round == ops->round)) {
        usage->usual_nanos >>= (int)least(ops->round - usage->round - 1, 62);
        usage->round = ops->round;
        usage->nanos = usage->ops = 0;
        usage->replayed_nanos = 0;
        usage->next_in_step = ops->usages;
        ops->usages = usage;
    }
    return usage;
}

struct step_ops ttci_open_ops(const struct workload *workload, uint64_t round) {
    struct step_ops ops = {.round = round, .is_whole = true};
    for (struct lane_rows *rows = load_acquire(&workload->holds.lanes); rows != NULL; rows = rows->next_of_workload) {
        uint64_t head = load_acquire(&rows->lane->journal_head);
        uint64_t held = least(head - least(load_relaxed(&rows->lane->journal_start), head),
                              load_relaxed(&rows->lane->journal_mask) - JOURNAL_MARGIN);
        ops.is_whole &= head - rows->step_until <= held;
        ops.most += head - rows->step_until;
        rows->step_from = head - least(head - rows->step_until, held);
        rows->step_until = head;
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

static inline void pack(struct step_op *op, struct packing how, uint64_t nanos, uint64_t end_nanos,
                        const struct entry *entry, const struct notes *notes) {
    uint64_t since_start = end_nanos - how.start_nanos;
    uint64_t start = (since_start - least(nanos, since_start)) | how.unknown_start;
    uint64_t rest = how.thread;
    if (notes != NULL) {
        start = notes->start_nanos == NO_START ? start : notes->start_nanos;
        rest |= least(notes->rearms, (1 << (OP_THREAD_SHIFT - OP_REARMS_SHIFT)) - 1) << OP_REARMS_SHIFT | notes->failed;
    }
    uint64_t cell = (uint64_t)((const char *)entry->clean - how.segment) / RECORD_ALIGNMENT;
    store_relaxed(&op->place, least(start, MOST_NANOS) << OP_TIME_SHIFT | cell);
    store_relaxed(&op->length, least(nanos, MOST_NANOS) << OP_TIME_SHIFT | rest);
}

/* Adds up and packs the step's ops between two places in a journal. Returns how many there were. */
static __attribute__((noinline)) uint64_t add_ops(struct step_ops *ops, const struct lane_rows *rows, uint64_t from,
                                                  uint64_t until, struct packing how, struct step_op *into) {
    const struct lane *lane = rows->lane;
    uint64_t mask = load_relaxed(&lane->journal_mask);
    struct step_op *op = into;
    for (uint64_t index = from; index < until; index++) {
        const struct interval *interval = &lane->journal[index & mask];
        uintptr_t address = load_relaxed(&interval->entry);
        uint64_t nanos = load_relaxed(&interval->nanos);
        uint64_t end_nanos = load_relaxed(&interval->end_nanos);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        const struct entry *entry = (const struct entry *)(address & ~(uintptr_t)HAS_NOTES);
        if (!likely(entry != NULL && entry->rows == rows)) {
            continue; /* another workload's */
        }
        if (!likely(end_nanos > how.start_nanos)) {
            entry->usage->earlier_nanos += (int64_t)nanos;
            entry->usage->earlier_ops++;
            continue;
        }
        const struct notes *notes = likely((address & HAS_NOTES) == 0) ? NULL : &lane->notes[index & mask];
        struct usage *usage = touch(ops, entry->usage);
        usage->nanos += (int64_t)nanos;
        usage->ops++;
        if (notes != NULL && notes->rearms > 0) {
            usage->replayed_nanos += nanos;
        }
        pack(op++, how, nanos, end_nanos, entry, notes);
    }
    return (uint64_t)(op - into);
}

static void add_journal(struct step_ops *ops, const struct lane_rows *rows, const struct ended_step *step,
                        const struct pages *pages) {
    struct packing how = {.segment = (const char *)ttci_step_page(0),
                          .start_nanos = step->start_nanos,
                          .unknown_start = step->has_starts ? 0 : NO_START,
                          .thread = least(rows->lane->number, (1 << (OP_TIME_SHIFT - OP_THREAD_SHIFT)) - 1)
                                    << OP_THREAD_SHIFT};
    for (uint64_t from = rows->step_from, until = 0; from < rows->step_until; from = until) {
        struct step_op unkept[OPS_IN_PAGE];
        bool fits = ops->kept / OPS_IN_PAGE < pages->count;
        struct step_op *page = fits ? ttci_step_page(pages->numbers[ops->kept / OPS_IN_PAGE]) : unkept;
        until = least(rows->step_until, from + OPS_IN_PAGE - ops->kept % OPS_IN_PAGE);
        uint64_t added = add_ops(ops, rows, from, until, how, page + ops->kept % OPS_IN_PAGE);
        ops->kept += fits ? added : 0;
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

void ttci_gather_ops(const struct workload *workload, const struct ended_step *step, const struct pages *pages,
                     struct step_ops *ops) {
    for (struct lane_rows *rows = load_acquire(&workload->holds.lanes); rows != NULL; rows = rows->next_of_workload) {
        add_journal(ops, rows, step, pages);
    }
    if (!ops->is_whole) {
        add_cells(ops, workload);
    }
    for (const struct usage *usage = ops->usages; usage != NULL; usage = usage->next_in_step) {
        ops->count += (uint64_t)usage->ops;
        ops->nanos += (uint64_t)usage->nanos;
    }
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
        if (rows->step_until - rows->step_from > (uint64_t)SHORT_JOURNAL / 4 * 3 &&
            load_relaxed(&lane->journal_mask) < LONG_JOURNAL - 1) {
            store_relaxed(&lane->journal_start, load_relaxed(&lane->journal_head));
            store_relaxed(&lane->journal_mask, LONG_JOURNAL - 1);
        }
    }
}
