/*
 * Steps of 1,500 empty brackets over 150 rows. For each line "NAME COUNT" on its input it makes that many steps and
 * prints seconds:
 *
 *   stepped   for their brackets                   clocks    for two clock reads in the place of each bracket
 *   usual     for ending the steps            slow      for ending steps that a stall has made slow
 *   marked    as usual, with ttc_step_end     mesh      not timed: each step has its 1,500 ops on each of 32 chips
 *   paced     as usual, but each step lasts 12 ms, so that its end reads the wait for a CPU
 */
#include "ttcensus.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { OPS = 1500, ROWS = 150, CHIPS = 32, STEPS_BETWEEN_STALLS = 4 };

static const double STALL_SECONDS = 0.012;
static ttc_key keys[ROWS];

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void run_ops(void) {
    for (int op = 0; op < OPS; op++) {
        ttc_span span;
        ttc_begin(&span, keys[op % ROWS]);
        ttc_end(&span);
    }
}

static double stepped(void) {
    double start = seconds();
    run_ops();
    double took = seconds() - start;
    ttc_step(1);
    return took;
}

static double clocks(void) {
    double start = seconds();
    struct timespec now;
    for (int read = 0; read < 2 * OPS; read++) {
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
    return seconds() - start;
}

static double usual(void) {
    run_ops();
    double start = seconds();
    ttc_step(1);
    return seconds() - start;
}

static double marked(void) {
    ttc_span step;
    ttc_step_begin(&step);
    run_ops();
    double start = seconds();
    ttc_step_end(&step, 1, 100, -1);
    return seconds() - start;
}

static double slow(void) {
    for (int step = 0; step < STEPS_BETWEEN_STALLS; step++) {
        usual();
    }
    ttc_span span;
    ttc_begin(&span, ttc_key_of(0, "stalled", "add", 1));
    for (double until = seconds() + STALL_SECONDS; seconds() < until;) {
    }
    ttc_end(&span);
    return usual();
}

static double paced(void) {
    for (double until = seconds() + STALL_SECONDS; seconds() < until;) {
    }
    return usual();
}

static double mesh(void) {
    for (uint32_t op = 0; op < OPS * CHIPS; op++) {
        ttc_record(ttc_key_of(op % CHIPS, "eltwise", "add", 1 + op / CHIPS % ROWS), 20e-6);
    }
    ttc_record_step(1, 0.03);
    return 0;
}

static const struct {
    const char *name;
    double (*step)(void);
} KINDS[] = {{"stepped ", stepped}, {"clocks ", clocks}, {"usual ", usual}, {"marked ", marked},
             {"slow ", slow},       {"mesh ", mesh},     {"paced ", paced}};

int main(void) {
    for (uint32_t row = 0; row < ROWS; row++) {
        keys[row] = ttc_key_of(0, "eltwise", "add", 1 + row);
    }
    for (char line[64]; fgets(line, sizeof line, stdin) != NULL; fflush(stdout)) {
        double total = 0;
        for (size_t kind = 0; kind < sizeof KINDS / sizeof *KINDS; kind++) {
            size_t length = strlen(KINDS[kind].name);
            long left = strncmp(line, KINDS[kind].name, length) == 0 ? strtol(line + length, NULL, 10) : 0;
            for (; left > 0; left--) {
                total += KINDS[kind].step();
            }
        }
        printf("%.9f\n", total);
    }
    return 0;
}
