/*
 * The segment, version 2: the one place in C that knows its bytes. SegmentLayout.java is its twin.
 *
 *   0          128                         high_water                                file_bytes
 *   +----------+--------+--------+-- ... --+---------------------------+------------------+
 *   |  header  | record | record |         |  holes: never touch them  |  timeline pages  |
 *   +----------+--------+--------+-- ... --+---------------------------+------------------+
 *
 * A record starts with its kind and size, is a multiple of 64 bytes so that no two threads share a cache line, and
 * refers to earlier records by their offset in the file. It is complete before high_water passes it, and never moves.
 * A reader skips kinds that it does not know, so adding one needs no new version. A timeline page may be read only
 * while a step's slot refers to it.
 */
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define SEGMENT_MAGIC 0x5355534E45435454ULL /* "TTCENSUS" */
#define SEGMENT_SUFFIX ".seg"
#define SEGMENT_TEMPORARY_PREFIX ".new-"
/* Before the name of a segment, it marks one that an agent has saved and could not remove. */
#define SAVED_PREFIX ".saved-"
/* Before an id, these name a user's tallies. Each lists the ids, in hex, of the unsaved segments that lost that much.
 */
#define SEGMENTS_TALLY_PREFIX ".pruned-segments-"
#define TIMELINES_TALLY_PREFIX ".pruned-timelines-"

enum {
    SEGMENT_VERSION = 2,
    HEADER_BYTES = 128,
    RECORD_ALIGNMENT = 64,
    ID_BYTES = 16,
    OPEN_BRACKETS = 31,
    EVENTS = 256,
    SUCCESSIONS = 1024,
    DURATION_BUCKETS = 23,
    STEP_BUCKETS = 1026,
    OPEN_STEPS = 62,
    PERIODS = 256,
    MAX_WORKLOADS = 256,
    MAX_SPECS = 8192,
    MAX_SPEC_BYTES = 4095,
    MAX_VARIANT_RECORDS = 65536,
    LATEST_SLOTS = 3,
    SLOW_SLOTS = 8,
    STEP_SLOTS = LATEST_SLOTS + 1 + 2 * SLOW_SLOTS, /* a typical step for now, and one for each slow step */
    STEP_PAGE_BYTES = 4096,
    MAX_SLOT_PAGES = 256,
    STEP_RECORDS = 128,
    GROWTH_SAMPLES = 42,
    LONGEST_GAPS = 8,
    GAP_SLOTS = LONGEST_GAPS + 64,
};

typedef _Atomic uint64_t word;

struct header {
    uint64_t magic;
    uint32_t version;
    uint32_t pid;
    uint64_t file_bytes;
    word high_water;
    uint8_t id[ID_BYTES]; /* random; in hex it is the file's name */
    uint64_t pid_namespace;
    uint64_t started_unix_nanos;
    uint32_t pruned; /* only in version 1, which had no tallies */
    uint32_t name_bytes;
    uint32_t batch_depth;
    uint32_t batch_families;          /* a text, or 0 */
    uint32_t recorded_families;       /* a text, or 0 */
    uint32_t optional_bytes;          /* of all records that rows can do without */
    _Atomic uint32_t step_page_bytes; /* 0 once they have been pruned */
    uint32_t invalid_batch_depth;     /* a text: what was asked for, if it is no valid depth; or 0 */
    int64_t monotonic_offset_nanos;   /* of the writer's time namespace */
    uint32_t build;                   /* a text, or 0 */
};

enum record_kind {
    KIND_TEXT = 1,
    KIND_WORKLOAD,
    KIND_KEY,
    KIND_CLEAN,           /* a counter block */
    KIND_UNCLEAN,         /* a counter block */
    KIND_STEPS,           /* a counter block */
    KIND_DURATIONS,       /* counts by bucket, of a family */
    KIND_STEP_DURATIONS,  /* counts by bucket */
    KIND_V1_PREDECESSOR,  /* only in version 1 */
    KIND_FILTERED_FAMILY, /* laid out as counts, with no buckets */
    KIND_BRACKETS,
    KIND_EVENTS,
    KIND_SPEC, /* laid out as a text */
    KIND_VARIANT,
    KIND_UNTIMED,
    KIND_V1_MARKED_STEPS, /* only in version 1 */
    KIND_OPEN_STEPS,      /* counts: when each step in flight began, on CLOCK_MONOTONIC, or 0 */
    KIND_PERIODS,
    KIND_FACT,
    KIND_V1_LOG, /* only in version 1 */
    KIND_GROWTH,
    KIND_LOG,
    KIND_CHIP_STEPS,
    KIND_STREAMS, /* laid out as counts, with no buckets. It says that the workload has independent streams. */
    KIND_SUCCESSIONS,
    KIND_REQUESTS,
    KIND_LOAD,
};

struct record {
    uint32_t kind;
    uint32_t bytes;
};

struct text_record {
    struct record record;
    uint32_t length;
    char bytes[];
};

enum clock_kind { CLOCK_KIND_HOST, CLOCK_KIND_KERNEL, CLOCK_KIND_REALTIME, CLOCK_KINDS };

enum loss {
    LOSS_ZERO_TILES,
    LOSS_NOT_FINITE,
    LOSS_NEGATIVE,
    LOSS_NO_REARM,
    LOSS_TOO_LONG,
    LOSS_TOO_WIDE,
    LOSS_NO_DURATION,
    LOSS_STALE_CLOCK,
    LOSS_TABLE_FULL,
    LOSS_SOURCE_LOST,
    LOSS_UNJOINED,
    LOSS_FILTERED,
    LOSSES,
};

/* Shared by all threads, so that a loss can be counted when the segment is otherwise full. */
struct workload_record {
    struct record record;
    uint32_t name;
    uint32_t clock;
    word dropped_nanos;
    word lost[LOSSES];
};

struct key_record {
    struct record record;
    uint32_t family;
    uint32_t function;
    uint32_t tiles; /* 0 when the source cannot know them */
    uint32_t device;
    uint32_t depth;
    uint32_t is_cut; /* 1 if the family or the function was longer than the header's name_bytes */
};

/*
 * Counters that change together, written by one thread. The rest of the record is two copies of them, of equal size, so
 * a counter can be added at the end of a list without a new version. The writer fills the idle copy and commits by
 * adding 1 to the sequence, whose low bit picks the copy. A writer stopped at any instruction leaves that copy whole.
 */
struct counter_block {
    struct record record;
    uint32_t workload;
    uint32_t key; /* 0 for steps */
    word sequence;
    word copies[];
};

static inline size_t block_bytes(int counters) {
    size_t bytes = sizeof(struct counter_block) + 2 * sizeof(word) * counters;
    return (bytes + RECORD_ALIGNMENT - 1) / RECORD_ALIGNMENT * RECORD_ALIGNMENT;
}

static inline size_t copy_words(int counters) {
    return (block_bytes(counters) - sizeof(struct counter_block)) / (2 * sizeof(word));
}

/*
 * Says that the ops in one clean, unbatched counter block are those of a spec. A key's blocks add up to its row, so a
 * reader that skips this record still has every sample.
 */
struct variant_record {
    struct record record;
    uint32_t block;
    uint32_t spec;
};

/* Ops that ran without being timed. They have the workload, key and variant of a clean block, but are not in it. */
struct untimed_record {
    struct record record;
    uint32_t block;
    word count;
};

/*
 * Descriptor times are femtoseconds in 128 bits, low word first. Squares are a double, in ns². A block has at most one
 * warm-up sample. The time of that sample and of stalls is part of the block's time.
 */
enum {
    CLEAN_OPS,
    CLEAN_TIME_LOW,
    CLEAN_TIME_HIGH,
    CLEAN_SQUARES,
    CLEAN_WARM_UP_FEMTOS,
    CLEAN_STALL_NANOS,
    CLEAN_COUNTERS
};
enum {
    UNCLEAN_RECOVERED,
    UNCLEAN_TIME_LOW,
    UNCLEAN_TIME_HIGH,
    UNCLEAN_REARMS,
    UNCLEAN_FAILED,
    UNCLEAN_FAILED_NANOS,
    UNCLEAN_COUNTERS
};

/* StepCounter.java explains these. Times are nanoseconds, and the sum of contexts is a double. Add at the end. */
enum step_counter {
    STEP_STEPS,
    STEP_TOKENS,
    STEP_TIMED_TOKENS,
    STEP_TIME,
    STEP_OUTSIDE_TIME,
    STEP_EXAMINED_TIME,
    STEP_CONTEXT_STEPS,
    STEP_CONTEXT_SUM,
    STEP_WAITED_STEPS,
    STEP_WAITED_TIME,
    STEP_CPU_WATCHED_TIME,
    STEP_CPU_WAIT_TIME,
    STEP_ACTIVE_TIME,
    STEP_ACTIVE_TOKENS,
    STEP_ASSUMED_IDLE_TIME,
    STEP_FIRST_TOKENS,
    STEP_FAILED_STEPS,
    STEP_FAILED_TIME,
    STEP_COUNTERS,
};

struct counts_record {
    struct record record;
    uint32_t workload;
    uint32_t family; /* a text; 0 for steps */
    word counts[];
};

static inline size_t counts_bytes(int buckets) {
    return sizeof(struct counts_record) + buckets * sizeof(word);
}

/* How many steps had ops on one chip. A chip has one such record for each thread that uses it. */
struct chip_steps_record {
    struct record record;
    uint32_t workload;
    uint32_t device;
    word count;
};

/*
 * How often a row was replayed directly after a key on the same chip. `ids` has the row's clean block in its upper
 * half, and that key. It is 0 in a free slot, and never changes afterwards.
 */
struct succession {
    word ids;
    word count;
};

struct successions_record {
    struct record record;
    struct succession slots[SUCCESSIONS];
};

/* Set in the start of a bracket or step whose thread has exited. It then shows no hang, but its slot stays taken. */
static const uint64_t ORPHANED = 1ULL << 63;

/* Open while start_nanos, on CLOCK_MONOTONIC, is not 0. `ids` has the workload in its upper half, and the key. */
struct bracket {
    word start_nanos;
    word ids;
};

struct brackets_record {
    struct record record;
    struct bracket open[OPEN_BRACKETS];
};

/*
 * A replay or a failure. It is valid while its sequence is not 0 and stays the same. `outcome` has 1 in its upper half
 * for a failure, and in its lower half the preceding key or 0.
 */
struct event {
    word sequence;
    word unix_nanos;
    word ids;
    word outcome;
    word nanos;
    word rearms;
};

struct events_record {
    struct record record;
    word count;
    struct event ring[EVENTS];
};

/* Steps with no idle time between them. start_unix_nanos is 0 while it is being overwritten. */
struct period {
    word start_unix_nanos;
    word nanos;
    word tokens;
};

/* One thread's latest decode periods, from which the agent tells when any process was decoding. */
struct periods_record {
    struct record record;
    uint32_t workload;
    word last_step_nanos; /* on CLOCK_MONOTONIC */
    word begun;
    struct period ring[PERIODS];
};

enum phase { PHASE_DECODE, PHASE_PREFILL, PHASE_UNSCHEDULED, PHASE_HOST, PHASES };

/* The sums over the time in which a workload had this many users. Above 32, `users` is rounded up to four bits. */
struct load_record {
    struct record record;
    uint32_t workload;
    uint32_t users;
    word nanos;
    word tokens;
    word phase_nanos[PHASES];  /* summed over all users' waits for a token */
    word counts[STEP_BUCKETS]; /* those waits, by their length */
};

/* A wait that several users shared. end_unix_nanos is 0 while it is being written. */
struct gap {
    word end_unix_nanos;
    word nanos;
    word users;
    word phase;         /* the one that took most of it */
    word prompt_tokens; /* of the prefills that ran during it */
};

/* A workload's requests at this moment, its longest gaps ever, and then the longest of each of the last 64 minutes. */
struct requests_record {
    struct record record;
    uint32_t workload;
    word is_stated; /* 1 once the next two are known */
    word running;
    word queued;
    word progress_nanos; /* on CLOCK_MONOTONIC: when a step last began or ended, or the first request came */
    struct gap gaps[GAP_SLOTS];
};

/* Replaces any earlier fact of the workload with that name. */
struct fact_record {
    struct record record;
    uint32_t workload;
    uint32_t name;  /* a text */
    uint32_t value; /* a text, or 0 to withdraw it */
};

/*
 * One op of a step, in a page. Times are nanoseconds, and the start is counted from the step's.
 *
 *   place:  | start: 42 bits, all ones if unknown | its clean block's offset / 64: 22  |
 *   length: | time: 42 bits                       | thread: 12 | re-arms: 9 | failed: 1 |
 */
struct step_op {
    word place;
    word length;
};

enum { OP_TIME_SHIFT = 22, OP_THREAD_SHIFT = 10, OP_REARMS_SHIFT = 1 };
enum { OPS_IN_PAGE = STEP_PAGE_BYTES / sizeof(struct step_op) };

/* One step's timeline. It is valid, with its pages, while its number is not 0 and stays the same. */
struct slot {
    word number; /* of the step, from 1 */
    word end_unix_nanos;
    word nanos;
    word ops;
    word kept_ops;
    word median_nanos;   /* of earlier steps under a like load */
    word slow_number;    /* its place among the slow steps, from 1, or 0 if it was not slow */
    word typical_number; /* of the step that was typical when it ended, or 0 */
    word lacks_ops;      /* 1 if some of its ops were lost or not timed */
    word cpu_wait_nanos;
    uint16_t pages[MAX_SLOT_PAGES]; /* offsets in the file, divided by STEP_PAGE_BYTES */
};

/* One timed step. end_unix_nanos is 0 while it is being written. */
struct step_record {
    word end_unix_nanos;
    word nanos;
    word flags; /* the lower half is not used, since earlier probes kept the tokens there */
};

#define SLOW_STEP_FLAG (UINT64_C(1) << 32)

/* A step at which each row's time was sampled. `step` is 0 during the sampling. `context` is plus 1, or 0 if unknown.
 */
struct sample_point {
    word step;
    word context;
};

/* A workload's single steps. */
struct log_record {
    struct record record;
    uint32_t workload;
    word steps;
    word slow_steps;
    word typical_number;
    struct sample_point samples[GROWTH_SAMPLES];
    struct step_record ring[STEP_RECORDS];
    struct slot slots[STEP_SLOTS];
};

/* One row's time on its busiest chip at each of the log's samples. */
struct growth_record {
    struct record record;
    uint32_t workload;
    uint32_t key; /* any of the row's keys */
    word unused;
    _Atomic uint32_t nanos[GROWTH_SAMPLES];
};
