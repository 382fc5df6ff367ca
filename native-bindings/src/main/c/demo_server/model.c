#include "model.h"

#include <stdio.h>

enum { TILE = 32, PART_BYTES = 256 };

/* A matmul's costs are close to what the report's own model predicts for its config. */
static const struct cost WIDE_MATMUL = {3e-6, 3.15e-9};
static const struct cost NARROW_MATMUL = {3e-6, 10.5e-9};
static const struct cost PREFILL_MATMUL = {10e-6, 0.72e-9};
static const struct cost ELTWISE = {4e-6, 25e-9};
static const struct cost GDN = {12e-6, 200e-9};
static const struct cost ATTENTION = {10e-6, 25e-9};
static const struct cost GATHER = {15e-6, 40e-9};
/* A tile costs far more on one core, so no single line fits LayerNorm. */
static const struct cost NORM = {4e-6, 1.5e-6 / 32};
static const struct cost NORM_ON_ONE_CORE = {4e-6, 1.5e-6};

static struct cost matmul;
static int matmul_block_width;

/* clang-format off */
struct op decode_layer[] = {
    /* family      function    cost               rows inner columns cores traits */
    {"LayerNorm",  "rms",      &NORM,               32,    0,  4096, 32, .traits = 0},
    {"Matmul",     "-",        &matmul,             32, 4096,  4096, 64, .traits = 0},
    {"LayerNorm",  "rms",      &NORM_ON_ONE_CORE,   32,    0,  1024,  1, .traits = 0},
    {"LayerNorm",  "rms",      &NORM_ON_ONE_CORE,   32,    0,   256,  1, .traits = 0},
    {"SdpaDecode", "causal",   &ATTENTION,        4096,    0,  1024, 64, .traits = ONLY_WITH_ATTENTION | SCALES},
    {"gdn",        "conv",     &GDN,                32,    0,  2048, 64, .traits = ONLY_WITH_DELTA_NET},
    {"gdn",        "delta",    &GDN,               256,    0,  1024, 64, .traits = ONLY_WITH_DELTA_NET | SCALES | DISARMS},
    {"gdn",        "conv",     &GDN,                32,    0,  2048, 64, .traits = ONLY_WITH_DELTA_NET},
    {"eltwise",    "mul",      &ELTWISE,            32,    0,  1024, 32, .traits = 0},
    {"Matmul",     "-",        &matmul,             32, 1024,  4096, 64, .traits = 0},
    {"AllGather",  "ring",     &GATHER,             32,    0,  4096,  4, .traits = WAITS_FOR_ALL_CHIPS},
    {"eltwise",    "add",      &ELTWISE,            32,    0,  4096, 64, .traits = 0},
    {"LayerNorm",  "rms",      &NORM,               32,    0,  4096, 32, .traits = 0},
    {"Matmul",     "-",        &matmul,             32, 4096,  3584, 56, .traits = 0},
    {"Matmul",     "-",        &matmul,             32, 4096,  3584, 56, .traits = 0},
    {"eltwise",    "silu_mul", &ELTWISE,            32,    0,  3584, 56, .traits = 0},
    {"Matmul",     "-",        &matmul,             32, 3584,  4096, 64, .traits = TAKES_FAULTS},
    {"AllGather",  "ring",     &GATHER,             32,    0,  4096,  4, .traits = WAITS_FOR_ALL_CHIPS},
    {"eltwise",    "add",      &ELTWISE,            32,    0,  4096, 64, .traits = 0},
    {0},
};

struct op prefill_layer[] = {
    {"Matmul",     "-",        &PREFILL_MATMUL,   1024, 4096,  4096, 64, .traits = SCALES},
    {"Matmul",     "-",        &PREFILL_MATMUL,   1024, 4096,  4096, 64, .traits = SCALES},
    {"Matmul",     "-",        &PREFILL_MATMUL,   1024, 4096,  4096, 64, .traits = SCALES},
    {"AllGather",  "ring",     &GATHER,           1024,    0,  4096,  4, .traits = SCALES | WAITS_FOR_ALL_CHIPS},
    {"eltwise",    "add",      &ELTWISE,          1024,    0,  4096, 64, .traits = SCALES},
    {0},
};
/* clang-format on */

void model_load(int block_width) {
    matmul_block_width = block_width;
    matmul = block_width == WIDE_BLOCK ? WIDE_MATMUL : NARROW_MATMUL;
}

bool op_is_in_layer(const struct op *op, int layer) {
    return (op->traits & (layer % 4 == 3 ? ONLY_WITH_DELTA_NET : ONLY_WITH_ATTENTION)) == 0;
}

static uint32_t rows_of(const struct op *op, int size) {
    return op->traits & SCALES ? op->rows * size : op->rows;
}

static uint32_t tiles_of(const struct op *op, int size) {
    return rows_of(op, size) / TILE * (op->inner == 0 ? 1 : op->inner / TILE) * (op->columns / TILE);
}

double op_seconds(const struct op *op, int size) {
    return op->cost->fixed_seconds + op->cost->per_tile_seconds * tiles_of(op, size);
}

static ttc_key described_key(const struct op *op, int size, int chip) {
    uint32_t rows = rows_of(op, size);
    const char *activations = rows == TILE ? "BFLOAT16:TILE:L1_INTERLEAVED" : "BFLOAT16:TILE:DRAM_INTERLEAVED";
    char weights[PART_BYTES] = "";
    char config[PART_BYTES] = "";
    char spec[3 * PART_BYTES];
    if (op->inner != 0) {
        snprintf(weights, sizeof weights, "in=%ux%u:BFLOAT4_B:TILE:DRAM_INTERLEAVED fidelity=%s ", op->inner,
                 op->columns, op->cost == &matmul ? "LoFi" : "HiFi2");
    }
    if (op->cost == &matmul) {
        snprintf(config, sizeof config,
                 " config.program_config=MatmulMultiCoreReuseMultiCast1DProgramConfig config.mcast_in0=1"
                 " config.compute_with_storage_grid_size=8x8 config.in0_block_w=%d config.per_core_M=1"
                 " config.per_core_N=%u",
                 matmul_block_width, op->columns / TILE / op->cores);
    }
    snprintf(spec, sizeof spec, "in=%ux%u:%s %sout=%ux%u:%s cores=%u chip=n150%s", rows,
             op->inner == 0 ? op->columns : op->inner, activations, weights, rows, op->columns, activations, op->cores,
             config);
    return ttc_key_described(ttc_key_of(chip, op->family, op->function, tiles_of(op, size)), spec);
}

ttc_key op_key(struct op *op, int size, int chip) {
    ttc_key *key = &op->keys[size - 1][chip];
    if (*key == 0) {
        *key = described_key(op, size, chip);
    }
    return *key;
}
