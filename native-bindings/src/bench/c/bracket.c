/*
 * The cost of one bracket beside two bare clock reads. Rounds are interleaved, and each takes the slope between two
 * loop lengths, so that what is paid once cancels. The last line gives the number of brackets, for the caller to check.
 */
#include "ttcensus.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 21, SHORT_LOOP = 100000, LONG_LOOP = 600000 };

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void clock_pairs(int count) {
    struct timespec begin;
    struct timespec end;
    for (int i = 0; i < count; i++) {
        clock_gettime(CLOCK_MONOTONIC, &begin);
        clock_gettime(CLOCK_MONOTONIC, &end);
    }
}

static void brackets(int count) {
    ttc_key key = ttc_key_of(0, "eltwise", "add", 128);
    ttc_span span;
    for (int i = 0; i < count; i++) {
        ttc_begin(&span, key);
        ttc_end(&span);
    }
}

static double nanos_each(void (*loop)(int)) {
    double start = seconds();
    loop(SHORT_LOOP);
    double middle = seconds();
    loop(LONG_LOOP);
    return (seconds() - middle - (middle - start)) * 1e9 / (LONG_LOOP - SHORT_LOOP);
}

static int ascending(const void *one, const void *other) {
    return (*(const double *)one > *(const double *)other) - (*(const double *)one < *(const double *)other);
}

static void print(const char *name, double *values, const char *unit) {
    qsort(values, ROUNDS, sizeof *values, ascending);
    printf("%-16s %7.2f%-4s (quartiles %.2f to %.2f)\n", name, values[ROUNDS / 2], unit, values[ROUNDS / 4],
           values[3 * ROUNDS / 4]);
}

int main(void) {
    double pair[ROUNDS];
    double bracket[ROUNDS];
    double ratio[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        pair[round] = nanos_each(clock_pairs);
        bracket[round] = nanos_each(brackets);
        ratio[round] = bracket[round] / pair[round];
    }
    print("two clock reads", pair, " ns");
    print("one bracket", bracket, " ns");
    print("ratio", ratio, "x");
    printf("%d\n", ROUNDS * (SHORT_LOOP + LONG_LOOP));
    return 0;
}
