/* What the probe's source files share. Names here start with ttci_, since a static link puts them beside the user's. */
#ifndef TTCENSUS_PROBE_H
#define TTCENSUS_PROBE_H

#include "layout.h"
#include "stopwatch.h"
#include "ttcensus.h"

#include <stdbool.h>
#include <stddef.h>
#include <time.h>

#pragma GCC visibility push(hidden)

#define likely(condition) __builtin_expect(!!(condition), 1)
#define load_relaxed(atomic) atomic_load_explicit(atomic, memory_order_relaxed)
#define store_relaxed(atomic, value) atomic_store_explicit(atomic, value, memory_order_relaxed)
#define load_acquire(atomic) atomic_load_explicit(atomic, memory_order_acquire)
#define store_release(atomic, value) atomic_store_explicit(atomic, value, memory_order_release)
#define add_shared(atomic, amount) atomic_fetch_add_explicit(atomic, amount, memory_order_relaxed)

__extension__ typedef unsigned __int128 femtos;
enum { FEMTOS_PER_NANO = 1000000 };

static inline uint64_t nanos_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static inline uint64_t now_nanos(void) {
    return nanos_on(CLOCK_MONOTONIC);
}

/* settings.c: the environment, read once. */

enum { MAX_WORKLOAD_NAME_BYTES = 255 };

struct settings {
    bool disabled;
    const char *directory;
    const char *runs; /* folders, one to a line, that are to get a link to the segment; or NULL */
    const char *workload;
    const char *recorded_families; /* NULL takes every name */
    const char *batch_families;
    uint32_t batch_depth;
    uint32_t max_keys;
    uint32_t name_bytes;
};

void ttci_read_settings(struct settings *settings);
bool ttci_list_allows(const char *list, const char *name);
uint32_t ttci_truncated_length(const char *name, uint32_t max_bytes);
__attribute__((format(printf, 1, 2))) void ttci_warn(const char *format, ...);

/* process.c: start-up, the one lock, and fork. The lock guards everything that is done once. */

extern uint32_t ttci_generation; /* changes in a forked child, whose parent's records are not mapped */
const struct settings *ttci_settings(void);
void ttci_lock(void);
void ttci_unlock(void);

/* segment.c: the file and its pool. All but the first three need the lock. */

bool ttci_is_off(void);
bool ttci_is_full(void);
uint32_t ttci_offset(const void *record);
bool ttci_open_segment(void);
void *ttci_append(enum record_kind kind, size_t bytes); /* zeroed, or NULL when there is no room */
void *ttci_append_essential(enum record_kind kind, size_t bytes);
uint32_t ttci_append_text(const char *text, uint32_t length, bool essential);
void ttci_publish(void); /* shows readers what was appended */
void ttci_forget_segment(void);

/* prune.c */

uint32_t ttci_prune(int directory);

/* workloads.c */

struct workload {
    struct workload *next;
    enum clock_kind clock;
    struct workload_record *_Atomic record;
    struct counts_record *_Atomic step_durations;
    char name[MAX_WORKLOAD_NAME_BYTES + 1];
};

extern struct workload *_Atomic ttci_workload;
extern word ttci_last_loss_nanos; /* when a descriptor last went unrecorded */
void ttci_start_workloads(const char *name);
struct workload_record *ttci_workload_record(struct workload *workload); /* NULL when the probe is off */
void ttci_lose(struct workload *workload, enum loss reason, uint64_t count, uint64_t nanos);
void ttci_forget_workloads(void);

/* keys.c */

/* A key is an id and flags. KEY_BATCHABLE is set even when the probe is off, so that ttc_submit behaves the same. */
enum { KEY_OFF, KEY_DROPPED, KEY_ZERO_TILES, FIRST_KEY };
enum { KEY_ID_MASK = 0xFFFFFF, KEY_BATCHABLE = 1 << 24, KEY_BATCHED = 1 << 25 };

/* A key as the segment has it. */
struct placed_key {
    uint32_t offset;
    uint32_t family;
    uint32_t device;
    uint32_t depth;
};

bool ttci_is_key(uint32_t id);
enum loss ttci_place_key(uint32_t id, struct placed_key *placed); /* LOSSES when it has a row. Needs the lock. */

/* lanes.c: what each thread writes to. Nothing here is freed: a lane passes to a later thread. */

enum { JOURNAL_LENGTH = 8192 };

struct interval {
    word nanos;
    word end_nanos;
};

struct lane {
    struct lane *next;
    struct lane *next_idle;
    uint32_t generation;
    struct lane_rows *first_rows;
    struct bracket *brackets;
    struct stopwatch stopwatch;
    uint64_t last_step_nanos;
    word journal_head;
    struct interval journal[JOURNAL_LENGTH]; /* the latest brackets, for the time that a step spent in none */
};

/* One lane's use of one chip under one workload. */
struct track {
    struct track *next;
    struct lane_rows *rows;
    uint32_t device;
    _Atomic uint32_t last_key;
    word last_end_nanos;
    word busy_nanos;
    word busy_nanos_at_step;
};

/* One lane's rows under one workload, by key id. */
struct lane_rows {
    struct workload *workload;
    struct entry **entries;
    uint32_t capacity;
    struct lane *lane;
    struct lane_rows *next;
    struct cell_record *steps;
    struct entry *first_of_families;
};

/* Where one key's samples go. Without `rows` it stands for a reason to lose them, or for the probe being off. */
struct entry {
    struct lane_rows *rows;
    struct lane *lane;
    struct cell_record *clean;
    struct track *track;
    uint64_t subject;
    word *bucket; /* of the latest time, which is at least bucket_low and less than bucket_width above it */
    uint64_t bucket_low;
    uint64_t bucket_width;
    word *durations; /* NULL for a batch, which counts in no_bucket */
    word no_bucket;
    struct cell_record *trouble;
    struct cause *causes;
    struct entry *next_family;
    uint32_t id;
    uint32_t family;
    enum loss loss;
};

extern __thread struct lane_rows *ttci_last_rows; /* the one that this thread last used */
extern struct lane *_Atomic ttci_lanes;
extern struct track *_Atomic ttci_tracks;
void ttci_start_lanes(void);
struct lane_rows *ttci_rows_of(struct workload *workload); /* NULL when the probe is off */
struct entry *ttci_entry_of(struct workload *workload, uint32_t id);
/* These two need the lock, and publish. */
struct cell_record *ttci_append_cell(enum record_kind kind, uint64_t subject);
struct counts_record *ttci_append_counts(enum record_kind kind, struct workload *workload, uint32_t family,
                                         int buckets);
void ttci_forget_lanes(void);

/* replays.c */

uint32_t ttci_last_key_on(uint32_t device); /* 0 when it is not known */
bool ttci_add_trouble(struct entry *entry, femtos time, uint64_t rearms, bool failed, uint32_t after);
void ttci_forget_incidents(void);

/* steps.c */

extern word ttci_last_overlap_nanos; /* when a recorded time last could not have just ended */
void ttci_restart_step_clock(void);

/* samples.c */

enum loss ttci_femtos_of(double seconds, femtos *time); /* LOSSES when it is a valid time */

/* A caller's count, capped so that a stray -1 cannot wrap a counter and have the reader refuse the whole segment. */
static inline uint64_t capped_count(uint64_t count) {
    return count < UINT32_MAX ? count : UINT32_MAX;
}

static inline uint64_t subject_of(uint32_t workload, uint32_t key) {
    return (uint64_t)workload << 32 | key;
}

static inline uint64_t ceil_nanos(femtos time) {
    return (uint64_t)((time + FEMTOS_PER_NANO - 1) / FEMTOS_PER_NANO);
}

/* One change to a cell: fill `to` from `from`, then commit. */
struct update {
    word *sequence;
    uint64_t next;
    word *from;
    word *to;
};

static inline struct update begin_update(struct cell_record *cell) {
    uint64_t sequence = load_relaxed(&cell->sequence);
    /* The last commit must show before the copy that it retired is overwritten. */
    atomic_thread_fence(memory_order_release);
    return (struct update){&cell->sequence, sequence + 1, cell->copies[sequence & 1], cell->copies[~sequence & 1]};
}

static inline void add_word(struct update update, int index, uint64_t amount) {
    store_relaxed(&update.to[index], load_relaxed(&update.from[index]) + amount);
}

static inline femtos time_in(word *copy, int low) {
    return (femtos)load_relaxed(&copy[low + 1]) << 64 | load_relaxed(&copy[low]);
}

static inline void set_time(word *copy, int low, femtos time) {
    store_relaxed(&copy[low], (uint64_t)time);
    store_relaxed(&copy[low + 1], (uint64_t)(time >> 64));
}

static inline void commit(struct update update) {
    store_release(update.sequence, update.next);
}

#pragma GCC visibility pop

#endif
