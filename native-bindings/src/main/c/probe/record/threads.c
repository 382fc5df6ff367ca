#include "record/threads.h"

#include "base/lock.h"
#include "base/memory.h"
#include "base/settings.h"
#include "base/warning.h"
#include "record/counters.h"
#include "record/keys.h"
#include "record/outliers.h"
#include "record/replay_records.h"
#include "record/rows.h"
#include "record/variants.h"
#include "segment/segment.h"

#include <pthread.h>

__thread struct thread_rows *ttci_last_rows;
struct thread_state *_Atomic ttci_threads;
struct chip_activity *_Atomic ttci_chips;

static struct thread_state *idle_threads;
static pthread_key_t exit_hook;
static atomic_bool has_exit_hook;

struct entry ttci_entry_when_off = {.loss = LOSSES};
static struct entry dropped = {.loss = LOSS_TABLE_FULL};
static struct entry missed = {.loss = LOSS_SOURCE_LOST};
static struct entry zero_tiles = {.loss = LOSS_ZERO_TILES};
static struct entry filtered = {.loss = LOSS_FILTERED};

/* An orphan that an earlier thread left has had a thread's lifetime in which to be ended, so its slot is freed. */
static void orphan(word *start_nanos, bool is_own) {
    uint64_t start = load_relaxed(start_nanos);
    if (start >= ORPHANED || (start != 0 && is_own)) {
        atomic_compare_exchange_strong(start_nanos, &start, start >= ORPHANED ? 0 : start | ORPHANED);
    }
}

/* What an exiting thread left open is no hang: it may have been cancelled. Another thread may still end it. */
static void orphan_open_work(const struct thread_state *thread) {
    for (int i = 0; thread->brackets != NULL && i < OPEN_BRACKETS; i++) {
        orphan(&thread->brackets[i].start_nanos, true);
    }
    for (const struct thread_rows *rows = thread->first_rows; rows != NULL; rows = rows->next) {
        struct counts_record *open = load_acquire(&rows->workload->open_steps);
        for (int i = 0; open != NULL && i < OPEN_STEPS; i++) {
            orphan(&open->counts[i], load_relaxed(&rows->workload->state.step_owners[i]) == thread);
        }
    }
}

/* Runs when a thread exits, so that a later thread reuses its records. */
static void release_thread(void *exiting) {
    struct thread_state *thread = exiting;
    ttci_last_rows = NULL;
    ttci_lock();
    if (thread->generation == ttci_generation) {
        orphan_open_work(thread);
        thread->next_idle = idle_threads;
        idle_threads = thread;
    }
    ttci_unlock();
}

void ttci_start_threads(void) {
    has_exit_hook = pthread_key_create(&exit_hook, release_thread) == 0;
}

/* A plug-in that holds the static library can be unloaded, and a thread that exits later must not call into it. */
static __attribute__((destructor)) void stop_threads(void) {
    if (atomic_exchange(&has_exit_hook, false)) {
        pthread_key_delete(exit_hook);
    }
}

/* A short ring is not freed, since its thread may still be writing to it. */
bool ttci_set_ring(struct thread_state *thread, size_t length) {
    struct ring_op *ring = ttci_allocate(length * (sizeof(struct ring_op) + sizeof(struct op_details)));
    if (ring != NULL) {
        store_relaxed(&thread->ring_start, load_relaxed(&thread->ring_head));
        store_relaxed(&thread->details, (struct op_details *)(ring + length));
        store_relaxed(&thread->ring, ring);
        store_release(&thread->ring_mask, length - 1);
    }
    return ring != NULL;
}

static struct thread_state *make_thread_state(void) {
    static struct thread_state *unfinished;
    unfinished = unfinished == NULL ? allocate_private(sizeof *unfinished) : unfinished;
    struct thread_state *thread = unfinished;
    if (thread == NULL || !ttci_set_ring(thread, SHORT_RING)) {
        return NULL;
    }
    unfinished = NULL;
    struct brackets_record *brackets = ttci_append(NULL, KIND_BRACKETS, sizeof *brackets);
    thread->brackets = brackets == NULL ? NULL : brackets->open;
    thread->generation = ttci_generation;
    thread->next = load_relaxed(&ttci_threads);
    thread->number = thread->next == NULL ? 1 : thread->next->number + 1;
    store_release(&ttci_threads, thread);
    return thread;
}

static struct thread_state *take_thread_state(void) {
    struct thread_state *thread = idle_threads == NULL ? make_thread_state() : idle_threads;
    if (thread == NULL) {
        return NULL;
    }
    idle_threads = idle_threads == NULL ? NULL : thread->next_idle;
    for (struct thread_rows *rows = thread->first_rows; rows != NULL; rows = rows->next) {
        rows->cpu = (struct cpu_reading){0};
    }
    thread->taken_nanos = now_nanos();
    if (has_exit_hook) {
        pthread_setspecific(exit_hook, thread);
    }
    return thread;
}

static struct thread_rows *find_rows(const struct thread_state *thread, const struct workload *workload) {
    struct thread_rows *rows = thread == NULL ? NULL : thread->first_rows;
    while (rows != NULL && rows->workload != workload) {
        rows = rows->next;
    }
    return rows;
}

struct thread_rows *ttci_rows_of(struct workload *workload) {
    struct thread_state *thread = ttci_last_rows == NULL ? NULL : ttci_last_rows->thread;
    struct thread_rows *rows = find_rows(thread, workload);
    if (rows == NULL && ttci_workload_record(workload) != NULL) {
        ttci_lock();
        thread = thread == NULL ? take_thread_state() : thread;
        rows = find_rows(thread, workload);
        if (thread != NULL && rows == NULL && (rows = allocate_private(sizeof *rows)) != NULL) {
            *rows = (struct thread_rows){.workload = workload, .thread = thread, .next = thread->first_rows};
            thread->first_rows = rows;
            rows->step_until = load_relaxed(&thread->ring_head);
            rows->next_of_workload = load_relaxed(&workload->state.threads);
            store_release(&workload->state.threads, rows);
        }
        static bool has_warned;
        if (rows == NULL && !has_warned) {
            has_warned = true;
            ttci_warn("a thread's samples are dropped: " OUT_OF_MEMORY);
        }
        ttci_unlock();
    }
    if (rows != NULL) {
        ttci_last_rows = rows;
    }
    return rows;
}

/* Adds a record that belongs to the workload and to one key or family. */
static void *add_to(struct thread_rows *rows, enum record_kind kind, size_t bytes, uint32_t owner) {
    return ttci_add_record(&rows->workload->state.quota, kind, bytes,
                           (struct references){ttci_workload_offset(rows->workload), owner, 0});
}

/* A thread's entries share one histogram for each family. */
static word *durations_of(struct thread_rows *rows, uint32_t family) {
    struct family_histogram *known = rows->histograms;
    while (known != NULL && known->family != family) {
        known = known->next;
    }
    if (known == NULL) {
        struct counts_record *record = add_to(rows, KIND_DURATIONS, counts_bytes(DURATION_BUCKETS), family);
        known = record == NULL ? NULL : ttci_allocate(sizeof *known);
        if (known == NULL) {
            return NULL;
        }
        *known = (struct family_histogram){rows->histograms, family, record->counts};
        rows->histograms = known;
    }
    return known->counts;
}

static struct chip_activity *chip_of(struct thread_rows *rows, uint32_t device) {
    struct chip_activity *chip = rows->chips;
    while (chip != NULL && chip->device != device) {
        chip = chip->next_of_thread;
    }
    if (chip == NULL && (chip = allocate_private(sizeof *chip)) != NULL) {
        chip->rows = rows;
        chip->device = device;
        chip->steps = ttci_add_record(NULL, KIND_CHIP_STEPS, sizeof *chip->steps,
                                      (struct references){ttci_workload_offset(rows->workload), device, 0});
        chip->next_of_thread = rows->chips;
        rows->chips = chip;
        chip->next = load_relaxed(&ttci_chips);
        store_release(&ttci_chips, chip);
    }
    return chip;
}

/* Returns `otherwise` without memory. */
static struct entry *add_to_workload(const struct entry *fields, struct entry *otherwise) {
    struct entry *entry = allocate_private(sizeof *entry);
    if (entry == NULL) {
        return otherwise;
    }
    *entry = *fields;
    entry->clean_offset = ttci_offset(entry->clean);
    if (entry->plain == NULL) {
        entry->plain = entry;
        /* Times on the card's clocks arrive later, off the decode's path, so their rows save this space. */
        if (entry->rows->workload->clock == CLOCK_KIND_HOST) {
            ttci_make_replay_records(entry, NULL);
        }
    }
    struct workload_state *state = &entry->rows->workload->state;
    entry->first_samples = ttci_first_samples_of(entry->rows->workload, entry->id);
    entry->next_of_workload = load_relaxed(&state->entries);
    store_release(&state->entries, entry);
    return entry;
}

static struct entry *make_entry(struct thread_rows *rows, uint32_t id) {
    struct placed_key key = {0};
    enum loss loss = ttci_place_key(rows->workload, id, &key);
    if (loss == LOSS_FILTERED) {
        /* So that a misspelt name in the filter can be told from a family that has not run. */
        if (key.family != 0) {
            add_to(rows, KIND_FILTERED_FAMILY, counts_bytes(0), key.family);
        }
        return &filtered;
    }
    if (loss != LOSSES) {
        return loss == LOSS_ZERO_TILES ? &zero_tiles : &dropped;
    }
    struct entry entry = {.rows = rows,
                          .thread = rows->thread,
                          .ids = (uint64_t)ttci_workload_offset(rows->workload) << 32 | key.offset,
                          .id = id,
                          .chip_row = key.chip_row,
                          .clean = add_to(rows, KIND_CLEAN, block_bytes(CLEAN_COUNTERS), key.offset)};
    entry.chip = entry.clean == NULL ? NULL : chip_of(rows, key.device);
    entry.durations = entry.chip == NULL || key.depth > 1 ? NULL : durations_of(rows, key.family);
    if (entry.chip == NULL || rows->thread->brackets == NULL || (key.depth == 1 && entry.durations == NULL)) {
        return &dropped;
    }
    return add_to_workload(&entry, &dropped);
}

/* Returns the plain entry for a loss or a batch, and when there is no space for the variant. */
static struct entry *make_variant_entry(struct entry *plain, uint32_t id, uint32_t spec) {
    struct counter_block *clean =
        plain->durations == NULL ? NULL : ttci_append_variant(plain->rows->workload, plain->clean, spec);
    if (clean == NULL) {
        return plain;
    }
    struct entry entry = {.rows = plain->rows,
                          .thread = plain->thread,
                          .clean = clean,
                          .chip = plain->chip,
                          .ids = plain->ids,
                          .durations = plain->durations,
                          .plain = plain,
                          .chip_row = plain->chip_row,
                          .id = id};
    return add_to_workload(&entry, plain);
}

static bool ensure_capacity(struct thread_rows *rows, uint32_t id) {
    return ttci_ensure_capacity(&rows->entries, &rows->capacity, id);
}

struct entry *ttci_entry_of(struct thread_rows *rows, uint32_t id) {
    if (rows == NULL) {
        return ttci_settings.disabled ? &ttci_entry_when_off : &missed;
    }
    if (id < rows->capacity && rows->entries[id] != NULL) {
        return rows->entries[id];
    }
    struct description key = ttci_description_of(id);
    struct entry *entry = &dropped;
    ttci_lock();
    if (ensure_capacity(rows, key.plain)) {
        if (rows->entries[key.plain] == NULL) {
            rows->entries[key.plain] = make_entry(rows, key.plain);
        }
        entry = rows->entries[key.plain];
    }
    if (key.spec != 0 && ensure_capacity(rows, id)) {
        entry = rows->entries[id] = make_variant_entry(entry, id, key.spec);
    }
    ttci_unlock();
    return entry;
}

struct total ttci_total_of(const struct entry *entry) {
    word *clean = copy_of(entry->clean, CLEAN_COUNTERS, load_acquire(&entry->clean->sequence));
    struct total total = {load_relaxed(&clean[CLEAN_OPS]), ceil_nanos(time_in(clean, CLEAN_TIME_LOW))};
    if (entry->unclean != NULL) {
        word *unclean = copy_of(entry->unclean, UNCLEAN_COUNTERS, load_acquire(&entry->unclean->sequence));
        total.ops += load_relaxed(&unclean[UNCLEAN_RECOVERED]) + load_relaxed(&unclean[UNCLEAN_FAILED]);
        total.nanos += ceil_nanos(time_in(unclean, UNCLEAN_TIME_LOW)) + load_relaxed(&unclean[UNCLEAN_FAILED_NANOS]);
    }
    return total;
}

/* The parent's thread states stay allocated, because a span begun before the fork still points into one. */
void ttci_forget_threads(void) {
    ttci_last_rows = NULL;
    idle_threads = NULL;
    store_relaxed(&ttci_threads, NULL);
    store_relaxed(&ttci_chips, NULL);
}
