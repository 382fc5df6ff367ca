/*
 * The segment, version 1: the one place in C that knows its bytes. SegmentLayout.java is its twin.
 *
 *   0          128                         high_water                                file_bytes
 *   +----------+--------+--------+-- ... --+---------------------------+------------------+
 *   |  header  | record | record |         |  holes: never touch them  |  pages of steps  |
 *   +----------+--------+--------+-- ... --+---------------------------+------------------+
 *
 * A record starts with its kind and size, is a multiple of 64 bytes so that no two threads share a cache line, and
 * refers to earlier records by their offset in the file. It is complete before high_water passes it, and never moves.
 * A reader skips kinds that it does not know, so adding one needs no new version. A page of steps may be read only
 * where a step's slot refers to it.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define SEGMENT_MAGIC 0x5355534E45435454ULL /* "TTCENSUS" */
#define SEGMENT_SUFFIX ".seg"
#define SEGMENT_UNREADY_PREFIX ".new-"

enum {
    SEGMENT_VERSION = 1,
    HEADER_BYTES = 128,
    RECORD_ALIGNMENT = 64,
    ID_BYTES = 16,
    CELL_WORDS = 6,
    OPEN_BRACKETS = 31,
    INCIDENTS = 256,
    DURATION_BUCKETS = 23,
    STEP_BUCKETS = 1026,
    OPEN_STEPS = 62,
    SPELLS = 256,
    MAX_WORKLOADS = 256,
    MOST_SPECS = 8192,
    MOST_SPEC_BYTES = 4095,
    MOST_VARIANT_RECORDS = 65536,
    LATEST_SLOTS = 3,
    TYPICAL_SLOTS = 2,
    SLOW_SLOTS = 8,
    STEP_SLOTS = LATEST_SLOTS + TYPICAL_SLOTS + SLOW_SLOTS,
    STEP_PAGE_BYTES = 4096,
    MOST_SLOT_PAGES = 256,
    STEP_TIMES = 128,
    TREND_POINTS = 42,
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
    uint32_t pruned; /* dead segments that this writer removed before anyone had read them */
    uint32_t name_bytes;
    uint32_t batch_depth;
    uint32_t batch_families;    /* a text, or 0 */
    uint32_t recorded_families; /* a text, or 0 */
    uint32_t optional_bytes; /* of the records that rows could do without: specs, variants, their cells, logs, trends */
    uint32_t step_page_bytes;
};

enum record_kind {
    KIND_TEXT = 1,
    KIND_WORKLOAD,
    KIND_KEY,
    KIND_CLEAN,          /* a cell */
    KIND_TROUBLE,        /* a cell */
    KIND_STEPS,          /* a cell */
    KIND_DURATIONS,      /* counts by bucket, of a family */
    KIND_STEP_DURATIONS, /* counts by bucket */
    KIND_SUCCESSION,
    KIND_FILTERED_FAMILY, /* counts, of which there are none */
    KIND_BRACKETS,
    KIND_INCIDENTS,
    KIND_SPEC, /* laid out as a text */
    KIND_VARIANT,
    KIND_UNTIMED,
    KIND_MARKED_STEPS, /* a cell */
    KIND_OPEN_STEPS,   /* counts: when each step in flight began, on CLOCK_MONOTONIC, or 0 */
    KIND_SPELLS,
    KIND_FACT,
    KIND_LOG,
    KIND_TREND,
};

/* Added to the kind of a key without tiles and of each record that needs it, so that a reader skips them together. */
enum { WITHOUT_TILES = 0x100 };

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

/* Shared by all threads, so that a loss can be counted when there is room for nothing else. */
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
    uint32_t tiles;
    uint32_t device;
    uint32_t depth;
};

/*
 * Words that change together, written by one thread. The writer fills the idle copy and commits by adding 1 to the
 * sequence, whose low bit picks the copy. A writer stopped at any instruction leaves the committed copy whole.
 */
struct cell_record {
    struct record record;
    uint32_t workload;
    uint32_t key; /* 0 for steps */
    word sequence;
    word copies[2][CELL_WORDS];
};

/*
 * Says that the ops in one clean, unbatched cell are those of a spec. A key's cells add up to its row, so a reader that
 * skips this record still has every sample.
 */
struct variant_record {
    struct record record;
    uint32_t cell;
    uint32_t spec;
};

/* Ops that ran without being timed. They have the workload, key and variant of a clean cell, but are not in it. */
struct untimed_record {
    struct record record;
    uint32_t cell;
    word count;
};

/* Descriptor times are femtoseconds in 128 bits, low word first. Squares are a double, in ns². */
enum { CLEAN_OPS, CLEAN_TIME_LOW, CLEAN_TIME_HIGH, CLEAN_SQUARES };
enum { TROUBLE_RECOVERED, TROUBLE_TIME_LOW, TROUBLE_TIME_HIGH, TROUBLE_REARMS, TROUBLE_FAILED };
enum { STEPS_COUNT, STEPS_TOKENS, STEPS_TIMED_TOKENS, STEPS_NANOS, STEPS_OUTSIDE_NANOS, STEPS_EXAMINED_NANOS };
/* More about those of the steps that ttc_step_end ended. The sum of their contexts is a double. */
enum { MARKED_CONTEXT_STEPS, MARKED_CONTEXT_SUM, MARKED_WAITED_STEPS, MARKED_WAITED_NANOS };

struct counts_record {
    struct record record;
    uint32_t workload;
    uint32_t family; /* a text; 0 for steps */
    word counts[];
};

struct succession_record {
    struct record record;
    uint32_t workload;
    uint32_t key;
    uint32_t after;
    word count;
};

/* Open while start_nanos, on CLOCK_MONOTONIC, is not 0. subject has the workload above the key. */
struct bracket {
    word start_nanos;
    word subject;
};

struct brackets_record {
    struct record record;
    struct bracket open[OPEN_BRACKETS];
};

/* Whole while its ticket is not 0 and stays the same. outcome has 1 for a failure above the preceding key, or 0. */
struct incident {
    word ticket;
    word unix_nanos;
    word subject;
    word outcome;
    word nanos;
    word rearms;
};

struct incidents_record {
    struct record record;
    word tickets;
    struct incident ring[INCIDENTS];
};

/* Steps with no idle time between them. start_unix_nanos is 0 while the slot is being taken over. */
struct spell {
    word start_unix_nanos;
    word nanos;
    word tokens;
};

/* One thread's latest spells, from which the agent tells when any process was decoding. */
struct spells_record {
    struct record record;
    uint32_t workload;
    word last_step_nanos; /* on CLOCK_MONOTONIC */
    word begun;
    struct spell ring[SPELLS];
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
 *   place:  | start: 42 bits, all ones if unknown | its clean cell's offset / 64: 22   |
 *   length: | time: 42 bits                       | thread: 12 | re-arms: 9 | failed: 1 |
 */
struct step_op {
    word place;
    word length;
};

enum { OP_TIME_SHIFT = 22, OP_THREAD_SHIFT = 10, OP_REARMS_SHIFT = 1 };

/* Where most of a slow step's extra time went. */
enum blame { BLAME_OP, BLAME_REPLAY, BLAME_LATE_CHIP, BLAME_OUTSIDE, BLAME_UNTIMED };

/* One step. Whole, with its pages, while its ticket is not 0 and stays the same. The ticket is its number, from 1. */
struct slot {
    word ticket;
    word end_unix_nanos;
    word nanos;
    word ops;
    word kept_ops;
    word typical_nanos; /* this and the next four are for a slow step */
    word blame;
    word extra_nanos;
    word key;
    word device;
    uint16_t pages[MOST_SLOT_PAGES]; /* offsets in the file, over STEP_PAGE_BYTES */
};

/* end_unix_nanos is 0 while it is being written. */
struct timing {
    word end_unix_nanos;
    word nanos;
};

/* A step at which each row's time was noted. step is 0 while that goes on. context is 1 too high, or 0 if unknown. */
struct point {
    word step;
    word context;
};

/* A workload's latest, typical and slow steps, in that order. */
struct log_record {
    struct record record;
    uint32_t workload;
    word steps;
    word slow_outside; /* slow steps that are counted under no row */
    word slow_unknown;
    struct point points[TREND_POINTS];
    struct timing timings[STEP_TIMES];
    struct slot slots[STEP_SLOTS];
};

/* One row of a workload: the slow steps that it caused, and at each of the log's points its time on the busiest chip.
 */
struct trend_record {
    struct record record;
    uint32_t workload;
    uint32_t key; /* any of the row's */
    word slow_steps;
    _Atomic uint32_t nanos[TREND_POINTS];
};
