/* What a thread looks up for each sample: the records and the state of one key. */
#pragma once

#include "record/workloads.h"

/* Where one key's samples go. If `rows` is NULL they are not recorded, and `loss` is the reason or LOSSES. */
struct entry {
    struct thread_rows *rows;
    struct thread_state *thread;
    struct counter_block *clean;
    struct chip_row *chip_row;
    struct chip_activity *chip;
    uint64_t ids;
    word *bucket; /* of the latest time, which is at least bucket_low and less than bucket_width above it */
    uint64_t bucket_low;
    uint64_t bucket_width;
    word *durations; /* NULL for a batch, which counts in no_bucket */
    word no_bucket;
    struct entry *plain; /* the entry of the key without a spec, which counts all variants' replays and failures */
    struct counter_block *unclean;
    struct untimed_record *untimed;
    uint32_t clean_offset;

    struct entry *next_of_workload;
    uint64_t measured_nanos;             /* its total when growth last read it */
    struct first_samples *first_samples; /* NULL unless its times are the host's */
    uint64_t first_nanos;
    uint32_t id;

    enum loss loss;
};
