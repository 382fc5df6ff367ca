/*
 * A sample decode, in which the host does the card's work. The arithmetic and its times are real. The round
 * trip to the card, its refusals and the layers that no descriptor covers are simulated.
 *
 * Usage: decode TOKENS, where 0 goes on until the parent process ends. It prints a checksum of all results.
 */
#include "kernels.h"
#include "ttcensus.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    LAYERS = 24,
    /* Few enough to stay in the cache, so that a tile costs the same at any width. */
    RESIDENT_TILES = 8,
    ROUND_TRIP_NANOS = 40000,
    REARM_NANOS = 1500000,
    UNTIMED_NANOS_PER_TOKEN = 8000000,
    REFUSAL_EVERY_TOKENS = 3,
    MAX_REARMS = 2,
};

struct descriptor {
    const char *family;
    const char *function;
    kernel *run;
    uint32_t tiles;
    int every_layers;
};

/* Per token, eltwise has 48 + 24 + 48 + 8 + 8 = 136 descriptors. */
static const struct descriptor LAYER[] = {
    {"head-norm", "rms", rms_norm, 32, 2},     {"render-widen", "q8", widen, 64, 3},
    {"eltwise", "add", add, 128, 1},           {"gdn", "conv", conv, 256, 6},
    {"gdn", "delta", delta_rule, 128, 6},      {"gdn", "conv", conv, 256, 6},
    {"eltwise", "sigmoid", sigmoid, 128, 3},   {"eltwise", "mul", mul, 128, 3},
    {"eltwise", "add", add, 384, 1},           {"reduce", "sum", row_sum, 16, 2},
    {"head-norm", "rms", rms_norm, 96, 4},     {"render-widen", "q8", widen, 256, 4},
    {"eltwise", "silu_mul", silu_mul, 384, 1}, {"eltwise", "add", add, 384, 1},
    {"reduce", "sum", row_sum, 64, 4},         {"render-widen", "q8", widen, 512, 8},
    {"eltwise", "add", add, 128, 1},           {"reduce", "sum", row_sum, 192, 8},
    {"render-narrow", "bf16", narrow, 128, 2}, {"topk", "top8", top_value, 160, LAYERS},
};

struct card {
    float inputs[RESIDENT_TILES][TILE_SIZE];
    float outputs[RESIDENT_TILES][TILE_SIZE];
    const struct descriptor *next;
    bool refuses_after_delta;
    bool needs_rearm;
};

static int64_t now_nanos(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void pause_for(long nanos) {
    nanosleep(&(struct timespec){0, nanos}, NULL);
}

static int submit(void *context, uint32_t copies) {
    struct card *card = context;
    const struct descriptor *descriptor = card->next;
    for (int64_t until = now_nanos() + ROUND_TRIP_NANOS; now_nanos() < until;) {
    }
    if (card->needs_rearm) {
        return TTC_REFUSED;
    }
    for (uint32_t copy = 0; copy < copies; copy++) {
        for (uint32_t tile = 0; tile < descriptor->tiles; tile++) {
            descriptor->run(card->outputs[tile % RESIDENT_TILES], card->inputs[tile % RESIDENT_TILES],
                            card->inputs[(tile + 1) % RESIDENT_TILES]);
        }
    }
    card->needs_rearm = card->refuses_after_delta && descriptor->run == delta_rule;
    return TTC_DONE;
}

static int rearm(void *context) {
    pause_for(REARM_NANOS);
    ((struct card *)context)->needs_rearm = false;
    return 0;
}

/* Mixes one result into the checksum and into the inputs, so that every later answer depends on it. */
static uint64_t add_to_checksum(struct card *card, uint64_t checksum) {
    size_t tile = checksum % RESIDENT_TILES;
    size_t place = checksum / RESIDENT_TILES % TILE_SIZE;
    float result = card->outputs[tile][place];
    uint32_t bits;
    memcpy(&bits, &result, sizeof bits);
    checksum = (checksum ^ bits) * 0x100000001B3ULL + 1;
    card->inputs[tile][place] = (float)(checksum >> 48) / 32768.0F - 1.0F;
    return checksum;
}

int main(int argc, char **argv) {
    static struct card card;
    uint64_t tokens = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    uint64_t checksum = 1;
    pid_t parent = getppid();
    for (int i = 0; i < RESIDENT_TILES * TILE_SIZE; i++) {
        card.inputs[i / TILE_SIZE][i % TILE_SIZE] = (float)(i * 37 % 201 - 100) / 101.0F;
    }

    uint64_t token = 0;
    for (; (tokens == 0 || token < tokens) && getppid() == parent; token++) {
        for (int layer = 1; layer <= LAYERS; layer++) {
            card.refuses_after_delta = token % REFUSAL_EVERY_TOKENS == 1 && layer == LAYERS / 2;
            for (card.next = LAYER; card.next < LAYER + sizeof LAYER / sizeof *LAYER; card.next++) {
                if (layer % card.next->every_layers != 0) {
                    continue;
                }
                ttc_key key = ttc_key_of(0, card.next->family, card.next->function, card.next->tiles);
                if (ttc_submit(key, submit, rearm, &card, MAX_REARMS) != TTC_DONE) {
                    fprintf(stderr, "%s/%s was given up on\n", card.next->family, card.next->function);
                    return 1;
                }
                /* The delta rule overwrites the result of the convolution before it. */
                if (card.next->run != conv || card.next[1].run != delta_rule) {
                    checksum = add_to_checksum(&card, checksum);
                }
            }
        }
        pause_for(UNTIMED_NANOS_PER_TOKEN);
        ttc_step(1);
    }
    printf("%" PRIu64 " tokens, checksum %016" PRIx64 "\n", token, checksum);
    return 0;
}
