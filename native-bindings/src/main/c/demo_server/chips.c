#include "chips.h"

#include "clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SLOWED_CHIP = 1, STALLING_CHIP = 2, HANGING_CHIP = 3, FAULTY_LAYER = LAYERS / 2 };

static const double LAUNCH_SECONDS = 0.7e-6;
static const double JITTER = 0.02;
static const double DISARM_CHANCE = 0.1;
static const double REARM_SECONDS = 0.8e-3;
static const double STALL_SECONDS = 0.3;
static const double HANG_SECONDS = 20;
static const double SLOWDOWN = 0.3;

static bool has_fault[FAULTS];
static unsigned short seed[3];

/* One run of all layers. Times are in seconds after its start. */
struct pass {
    int size;
    double free_at[CHIPS];
    bool needs_rearm;
};

void chips_inject(enum fault fault) {
    has_fault[fault] = fault != SLOW_CHIP || !has_fault[fault];
    if (fault == SLOW_CHIP) {
        fprintf(stderr, "ttcensus: simulating chip %d with ops that take %.0f%% longer\n", SLOWED_CHIP,
                has_fault[fault] ? 100 * SLOWDOWN : 0);
    }
}

static bool take_fault(enum fault fault, const struct op *op, int layer) {
    bool is_due = has_fault[fault] && op->traits & TAKES_FAULTS && layer == FAULTY_LAYER;
    has_fault[fault] &= !is_due;
    return is_due;
}

static double last_free_at(const struct pass *pass) {
    double last = 0;
    for (int chip = 0; chip < CHIPS; chip++) {
        last = fmax(last, pass->free_at[chip]);
    }
    return last;
}

/* The probe takes an op to have just ended, so the clock moves before it is told. */
static void run_op(struct pass *pass, struct op *op, double stall_seconds) {
    double all_free_at = last_free_at(pass);
    double seconds[CHIPS];
    for (int chip = 0; chip < CHIPS; chip++) {
        seconds[chip] = op_seconds(op, pass->size) * (1 + JITTER * (2 * erand48(seed) - 1));
        seconds[chip] *= chip == SLOWED_CHIP && has_fault[SLOW_CHIP] ? 1 + SLOWDOWN : 1;
        seconds[chip] += chip == STALLING_CHIP ? stall_seconds : 0;
        seconds[chip] += op->traits & WAITS_FOR_ALL_CHIPS ? all_free_at - pass->free_at[chip] : 0;
        seconds[chip] += pass->needs_rearm ? REARM_SECONDS : 0;
        pass->free_at[chip] += LAUNCH_SECONDS + seconds[chip];
    }
    clock_pass(last_free_at(pass) - all_free_at);
    for (int chip = 0; chip < CHIPS; chip++) {
        ttc_record_at(op_key(op, pass->size, chip), pass->free_at[chip] - seconds[chip], seconds[chip],
                      pass->needs_rearm);
    }
    pass->needs_rearm = op->traits & DISARMS && erand48(seed) < DISARM_CHANCE;
}

static void hang(struct op *op, int size) {
    fprintf(stderr, "ttcensus: simulating a hang in %s on chip %d. The server gives up after %.0f s\n", op->family,
            HANGING_CHIP, HANG_SECONDS);
    ttc_span span;
    ttc_begin(&span, op_key(op, size, HANGING_CHIP));
    clock_pass(HANG_SECONDS);
    ttc_fail(&span);
}

double chips_run(struct op *layer, int size) {
    struct pass pass = {.size = size};
    for (int number = 0; number < LAYERS; number++) {
        for (struct op *op = layer; op->family != NULL; op++) {
            if (take_fault(HANG, op, number)) {
                hang(op, size);
                return -1;
            }
            bool stalls = take_fault(STALL, op, number);
            if (stalls) {
                fprintf(stderr, "ttcensus: simulating a stall of %.0f ms in %s on chip %d\n", 1000 * STALL_SECONDS,
                        op->family, STALLING_CHIP);
            }
            if (op_is_in_layer(op, number)) {
                run_op(&pass, op, stalls ? STALL_SECONDS : 0);
            }
        }
    }
    return last_free_at(&pass);
}
