/*
 * A load for the agent: writer KEYS CHIPS PER_SECOND.
 *
 * It records every key on every chip in turn, and a step after each round. It prints "ready" after the first round, and
 * the number of descriptors when its input ends.
 */
#include "ttcensus.h"

#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FAMILIES = 8, FUNCTIONS = 2, TICK_MILLIS = 10 };

static const char *const FAMILY[FAMILIES] = {"matmul", "eltwise", "reduce", "head-norm",
                                             "gdn",    "topk",    "widen",  "narrow"};
static const char *const FUNCTION[FUNCTIONS] = {"forward", "fused"};

static long keys;
static long chips;
static long made;

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* 40 µs and 50 ns a tile, and up to 1% more, so that no two sums are alike. */
static void record_next(void) {
    long key = made / chips % keys;
    uint32_t tiles = 8 * (uint32_t)(1 + key / FAMILIES);
    ttc_record(
        ttc_key_of((uint32_t)(made % chips), FAMILY[key % FAMILIES], FUNCTION[key / FAMILIES % FUNCTIONS], tiles),
        (40e-6 + 50e-9 * tiles) * (1 + (double)(made % 997) / 99700));
    if (++made % (keys * chips) == 0) {
        ttc_record_step(1, 0.02 + (double)(made % 991) / 1e6);
    }
}

int main(int argc, char **argv) {
    if (argc != 4) {
        return 2;
    }
    keys = strtol(argv[1], NULL, 10);
    chips = strtol(argv[2], NULL, 10);
    double per_second = strtod(argv[3], NULL);
    while (made < keys * chips) {
        record_next();
    }
    puts("ready");
    fflush(stdout);

    struct pollfd input = {.fd = 0, .events = POLLIN};
    for (double start = seconds(); poll(&input, 1, TICK_MILLIS) == 0;) {
        for (long due = keys * chips + (long)((seconds() - start) * per_second); made < due;) {
            record_next();
        }
    }
    printf("%ld\n", made);
    return 0;
}
