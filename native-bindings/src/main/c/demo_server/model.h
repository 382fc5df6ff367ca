/* The simulated model: a hybrid of attention and gated delta nets on four chips, and what each of its ops costs. */
#pragma once

#include "ttcensus.h"

#include <stdbool.h>

enum { CHIPS = 4, LAYERS = 24, MAX_SIZE = 4 };

/* The matmuls' in0_block_w in the earlier build, and in the one that regressed. */
enum { WIDE_BLOCK = 8, NARROW_BLOCK = 1 };

enum trait {
    /* Every fourth layer has attention, and the others a delta net. */
    ONLY_WITH_ATTENTION = 1,
    ONLY_WITH_DELTA_NET = 2,
    /* Its rows are multiplied by the size of the pass, which follows the users or the prompt. */
    SCALES = 4,
    WAITS_FOR_ALL_CHIPS = 8,
    /* It may leave the card's program in a state in which the next descriptor is refused. */
    DISARMS = 16,
    /* A stall or a hang happens in it. */
    TAKES_FAULTS = 32,
};

/* It takes `fixed + per_tile × tiles`. */
struct cost {
    double fixed_seconds;
    double per_tile_seconds;
};

struct op {
    const char *family;
    const char *function;
    const struct cost *cost;
    uint32_t rows;
    uint32_t inner; /* of a matmul, and otherwise 0 */
    uint32_t columns;
    uint32_t cores;
    unsigned traits;
    ttc_key keys[MAX_SIZE][CHIPS];
};

/* One layer's ops, up to one without a family. */
extern struct op decode_layer[];
extern struct op prefill_layer[];

void model_load(int block_width);

bool op_is_in_layer(const struct op *op, int layer);

/* `size` is from 1 to MAX_SIZE. */
double op_seconds(const struct op *op, int size);
ttc_key op_key(struct op *op, int size, int chip);
