/*
 * A simulated model server. Users come and go, and each one's prompt interrupts the others' decode. Every time is made
 * up, and goes through the real probe.
 *
 * Usage: demo-server BLOCK_WIDTH SECONDS_AGO STEPS [FAULT SECONDS]...
 *
 * With SECONDS_AGO above 0 it records a run of the past, without waiting. Each FAULT happens that many seconds after
 * the start. With 0 STEPS it goes on until its parent ends, stalls now and then, and reads faults' names from its
 * terminal.
 */
#include "chips.h"
#include "clock.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    MAX_USERS = 16,
    FIRST_REQUESTS = 3,
    /* The batch is padded to a multiple of this, and so is a prompt. */
    USERS_PER_SIZE = 4,
    PROMPT_TOKENS_PER_SIZE = 1024,
    MIN_REPLY_TOKENS = 80,
    MAX_REPLY_TOKENS = 400,
    STEPS_PER_WAVE = 1200,
    /* The probe judges no step until it knows the usual one. */
    STEPS_BEFORE_FAULTS = 20,
};

static const char *const FAULT_NAMES[FAULTS] = {"stall", "hang", "slow-chip"};
static const double ARRIVALS_PER_STEP = 0.025;
static const double SAMPLING_SECONDS = 0.5e-3;
/* The agent's recent window always has one of these stalls. */
enum { FIRST_STALL_SECONDS = 10, STALL_PERIOD_SECONDS = 240 };

static int tokens_left[MAX_USERS];
static int users;
static int queued = FIRST_REQUESTS;
static unsigned short seed[3] = {1, 2, 3};

static int random_from(int least, int most) {
    return least + (int)(erand48(seed) * (most - least + 1));
}

static void enter_workload(const char *name) {
    ttc_set_workload(name, "realtime");
    ttc_set_fact("times", "simulated");
}

/* The load rises and falls. It follows steps and not time, so that every build meets the same load. */
static void take_requests(long step) {
    double wave = 1 + 0.8 * sin(2 * M_PI * (double)step / STEPS_PER_WAVE);
    if (erand48(seed) < ARRIVALS_PER_STEP * wave || users + queued == 0) {
        ttc_set_requests(users, ++queued);
    }
}

static void prefill(void) {
    int size = random_from(1, MAX_SIZE);
    ttc_span step;
    enter_workload("demo-prefill");
    ttc_step_begin(&step);
    ttc_step_end(&step, size * PROMPT_TOKENS_PER_SIZE, -1, chips_run(prefill_layer, size));
    enter_workload("demo");
    tokens_left[users++] = random_from(MIN_REPLY_TOKENS, MAX_REPLY_TOKENS);
    ttc_set_requests(users, --queued);
}

static void decode(void) {
    ttc_span step;
    ttc_step_begin(&step);
    double waited_seconds = chips_run(decode_layer, (users + USERS_PER_SIZE - 1) / USERS_PER_SIZE);
    if (waited_seconds < 0) {
        ttc_fail(&step);
        users = 0;
    } else {
        ttc_step_end(&step, users, -1, waited_seconds);
    }
    for (int user = users - 1; user >= 0; user--) {
        if (--tokens_left[user] == 0) {
            tokens_left[user] = tokens_left[--users];
        }
    }
    ttc_set_requests(users, queued);
    clock_pass(SAMPLING_SECONDS);
}

static void inject(const char *name) {
    for (enum fault fault = 0; fault < FAULTS; fault++) {
        if (strcmp(name, FAULT_NAMES[fault]) == 0) {
            chips_inject(fault);
            return;
        }
    }
    fprintf(stderr, "ttcensus: type stall, hang or slow-chip, and press Enter\n");
}

/* `schedule` has pairs of a name and a time, up to NULL. Injects those that have come due since the last call. */
static void inject_due(char **schedule) {
    static double until = -1;
    double since = until;
    until = clock_seconds();
    for (; schedule[0] != NULL; schedule += 2) {
        double due = strtod(schedule[1], NULL);
        if (since < due && due <= until) {
            inject(schedule[0]);
        }
    }
}

static void inject_regular_stall(void) {
    static double due = FIRST_STALL_SECONDS;
    if (due <= clock_seconds()) {
        chips_inject(STALL);
        due = clock_seconds() + STALL_PERIOD_SECONDS;
    }
}

static void inject_typed(void) {
    char line[256] = "";
    if (isatty(STDIN_FILENO) && poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0 &&
        read(STDIN_FILENO, line, sizeof line - 1) > 0) {
        const char *word = strtok(line, " \t\n");
        inject(word == NULL ? "" : word);
    }
}

int main(int argc, char **argv) {
    if (argc < 4 || argc % 2 != 0) {
        fprintf(stderr, "usage: demo-server BLOCK_WIDTH SECONDS_AGO STEPS [FAULT SECONDS]...\n");
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* In a shell's background job, reading the terminal then fails, and does not stop the job. */
    signal(SIGTTIN, SIG_IGN);
    model_load((int)strtol(argv[1], NULL, 10));
    clock_start(strtod(argv[2], NULL));
    long steps = strtol(argv[3], NULL, 10);
    enter_workload("demo");
    ttc_set_requests(users, queued);
    for (long step = 0; steps == 0 || step < steps; step++) {
        if (step >= STEPS_BEFORE_FAULTS) {
            inject_due(argv + 4);
        }
        if (step >= STEPS_BEFORE_FAULTS && steps == 0) {
            inject_regular_stall();
            inject_typed();
        }
        take_requests(step);
        while (queued > 0 && users < MAX_USERS) {
            prefill();
        }
        decode();
    }
    ttc_set_requests(0, 0);
    return 0;
}
