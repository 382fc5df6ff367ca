#include "lanes.h"

#include "counters.h"
#include "keys.h"
#include "lock.h"
#include "segment.h"
#include "usages.h"
#include "variants.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

__thread struct lane_rows *ttci_last_rows;
struct lane *_Atomic ttci_lanes;
struct track *_Atomic ttci_tracks;

static struct lane *idle_lanes;
static pthread_key_t exit_hook;
static atomic_bool has_exit_hook;

struct entry ttci_entry_when_off = {.loss = LOSSES};
static struct entry dropped = {.loss = LOSS_TABLE_FULL};
static struct entry zero_tiles = {.loss = LOSS_ZERO_TILES};
static struct entry filtered = {.loss = LOSS_FILTERED};

/* Runs when a thread exits, so that a later thread reuses its records. */
static void release_lane(void *exiting) {
    struct lane *lane = exiting;
    ttci_last_rows = NULL;
    ttci_lock();
    if (lane->generation == ttci_generation) {
        lane->next_idle = idle_lanes;
        idle_lanes = lane;
    }
    ttci_unlock();
}

void ttci_start_lanes(void) {
    has_exit_hook = pthread_key_create(&exit_hook, release_lane) == 0;
}

/* A plug-in that holds the static library can be unloaded, and a thread that exits later must not call into it. */
static __attribute__((destructor)) void stop_lanes(void) {
    if (atomic_exchange(&has_exit_hook, false)) {
        pthread_key_delete(exit_hook);
    }
}

/* On cache lines of its own, so that two threads never contend. */
static void *private_zeroed(size_t bytes) {
    bytes = (bytes + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
    void *memory = aligned_alloc(RECORD_ALIGNMENT, bytes);
    return memory == NULL ? NULL : memset(memory, 0, bytes);
}

static struct lane *take_lane(void) {
    struct lane *lane = idle_lanes;
    if (lane != NULL) {
        idle_lanes = lane->next_idle;
    } else if ((lane = calloc(1, sizeof *lane)) != NULL) {
        struct brackets_record *brackets = ttci_append(NULL, KIND_BRACKETS, sizeof *brackets);
        lane->brackets = brackets == NULL ? NULL : brackets->open;
        lane->generation = ttci_generation;
        lane->next = load_relaxed(&ttci_lanes);
        lane->number = lane->next == NULL ? 1 : lane->next->number + 1;
        store_relaxed(&lane->journal_mask, SHORT_JOURNAL - 1);
        store_release(&ttci_lanes, lane);
    }
    if (has_exit_hook) {
        pthread_setspecific(exit_hook, lane);
    }
    return lane;
}

static struct lane_rows *find_rows(const struct lane *lane, const struct workload *workload) {
    struct lane_rows *rows = lane == NULL ? NULL : lane->first_rows;
    while (rows != NULL && rows->workload != workload) {
        rows = rows->next;
    }
    return rows;
}

struct lane_rows *ttci_rows_of(struct workload *workload) {
    struct lane *lane = ttci_last_rows == NULL ? NULL : ttci_last_rows->lane;
    struct lane_rows *rows = find_rows(lane, workload);
    if (rows == NULL && ttci_workload_record(workload) != NULL) {
        ttci_lock();
        lane = lane == NULL ? take_lane() : lane;
        rows = find_rows(lane, workload);
        if (lane != NULL && rows == NULL && (rows = private_zeroed(sizeof *rows)) != NULL) {
            *rows = (struct lane_rows){.workload = workload, .lane = lane, .next = lane->first_rows};
            lane->first_rows = rows;
            rows->step_until = load_relaxed(&lane->journal_head);
            rows->next_of_workload = load_relaxed(&workload->holds.lanes);
            store_release(&workload->holds.lanes, rows);
        }
        ttci_unlock();
    }
    if (rows != NULL) {
        ttci_last_rows = rows;
    }
    return rows;
}

static word *durations_of(struct lane_rows *rows, uint32_t family) {
    for (const struct entry *entry = rows->first_of_families; entry != NULL; entry = entry->next_family) {
        if (entry->family == family) {
            return entry->durations;
        }
    }
    return NULL;
}

static bool attach_durations(struct lane_rows *rows, struct entry *entry) {
    entry->durations = durations_of(rows, entry->family);
    if (entry->durations == NULL) {
        struct counts_record *record =
            ttci_append_counts(&rows->workload->holds.share, KIND_DURATIONS, ttci_workload_offset(rows->workload),
                               entry->family, DURATION_BUCKETS);
        if (record == NULL) {
            return false;
        }
        entry->durations = record->counts;
        entry->next_family = rows->first_of_families;
        rows->first_of_families = entry;
    }
    return true;
}

static struct track *track_of(struct lane_rows *rows, uint32_t device) {
    struct track *track = load_relaxed(&ttci_tracks);
    while (track != NULL && (track->rows != rows || track->device != device)) {
        track = track->next;
    }
    if (track == NULL && (track = private_zeroed(sizeof *track)) != NULL) {
        track->rows = rows;
        track->device = device;
        track->next = load_relaxed(&ttci_tracks);
        store_release(&ttci_tracks, track);
    }
    return track;
}

static struct entry *enlist(struct entry *entry) {
    struct holdings *holds = &entry->rows->workload->holds;
    entry->next_of_workload = load_relaxed(&holds->entries);
    store_release(&holds->entries, entry);
    return entry;
}

static struct entry *make_entry(struct lane_rows *rows, uint32_t id) {
    struct placed_key key = {0};
    enum loss loss = ttci_place_key(rows->workload, id, &key);
    if (loss == LOSS_FILTERED) {
        /* So that a misspelt name in the filter can be told from a family that has not run. */
        if (key.family != 0) {
            ttci_append_counts(&rows->workload->holds.share, KIND_FILTERED_FAMILY, ttci_workload_offset(rows->workload),
                               key.family, 0);
        }
        return &filtered;
    }
    struct entry *entry = loss == LOSSES ? private_zeroed(sizeof *entry) : NULL;
    if (entry == NULL) {
        return loss == LOSS_ZERO_TILES ? &zero_tiles : &dropped;
    }
    uint64_t subject = subject_of(ttci_workload_offset(rows->workload), key.offset);
    *entry = (struct entry){.rows = rows, .lane = rows->lane, .subject = subject, .id = id, .family = key.family};
    entry->plain = entry;
    entry->usage = key.usage;
    entry->clean = ttci_append_cell(&rows->workload->holds.share, KIND_CLEAN, subject);
    entry->track = entry->clean == NULL ? NULL : track_of(rows, key.device);
    if (entry->track == NULL || rows->lane->brackets == NULL || (key.depth == 1 && !attach_durations(rows, entry))) {
        free(entry);
        return &dropped;
    }
    return enlist(entry);
}

/* The plain entry itself for a loss or a batch, and when there is no room for the variant. */
static struct entry *make_variant_entry(struct entry *plain, uint32_t id, uint32_t spec) {
    struct entry *entry = plain->durations == NULL ? NULL : private_zeroed(sizeof *entry);
    struct cell_record *clean = entry == NULL ? NULL : ttci_append_variant(plain->rows->workload, plain->clean, spec);
    if (clean == NULL) {
        free(entry);
        return plain;
    }
    *entry = (struct entry){.rows = plain->rows,
                            .lane = plain->lane,
                            .clean = clean,
                            .track = plain->track,
                            .subject = plain->subject,
                            .durations = plain->durations,
                            .plain = plain,
                            .usage = plain->usage,
                            .id = id};
    return enlist(entry);
}

static bool make_room(struct lane_rows *rows, uint32_t id) {
    return ttci_make_room(&rows->entries, &rows->capacity, id);
}

struct entry *ttci_entry_of(struct lane_rows *rows, uint32_t id) {
    if (rows == NULL) {
        return &ttci_entry_when_off;
    }
    if (id < rows->capacity && rows->entries[id] != NULL) {
        return rows->entries[id];
    }
    struct description key = ttci_description_of(id);
    struct entry *entry = &dropped;
    ttci_lock();
    if (make_room(rows, key.plain)) {
        if (rows->entries[key.plain] == NULL) {
            rows->entries[key.plain] = make_entry(rows, key.plain);
        }
        entry = rows->entries[key.plain];
    }
    if (key.spec != 0 && make_room(rows, id)) {
        entry = rows->entries[id] = make_variant_entry(entry, id, key.spec);
    }
    ttci_unlock();
    return entry;
}

/* The parent's lanes stay allocated: a span begun before the fork still points into one. */
void ttci_forget_lanes(void) {
    ttci_last_rows = NULL;
    idle_lanes = NULL;
    store_relaxed(&ttci_lanes, NULL);
    store_relaxed(&ttci_tracks, NULL);
}
