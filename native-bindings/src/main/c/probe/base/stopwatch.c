#include "base/stopwatch.h"

#include "base/clocks.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    WINDOW_NANOS = 1000000,
    RATE_PERIOD_NANOS = 10000000,
    AGREEMENT_ONE_IN = 5000,
    /* A kernel read that takes longer was interrupted, and says little about which cycle it saw. */
    LONGEST_READ_CYCLES = 400,
};

static bool counts_cycles;

void ttci_start_stopwatches(void) {
    char source[8] = "";
    int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        counts_cycles = read(file, source, sizeof source - 1) > 0 && strcmp(source, "tsc\n") == 0;
        close(file);
    }
}

static void measure_rate(struct stopwatch *stopwatch, struct instant now) {
    uint64_t cycles = now.cycles - stopwatch->rate_from.cycles;
    uint64_t rate = cycles == 0 ? 0 : (uint64_t)(((femtos)(now.nanos - stopwatch->rate_from.nanos) << 32) / cycles);
    uint64_t change = distance(rate, stopwatch->rate);
    stopwatch->trusted = change < rate / AGREEMENT_ONE_IN;
    stopwatch->rate = rate;
    stopwatch->rate_from = now;
}

uint64_t ttci_sync_stopwatch(struct stopwatch *stopwatch) {
    if (!counts_cycles) {
        return now_nanos();
    }
    uint64_t before = cycles_now(true);
    uint64_t nanos = now_nanos();
    uint64_t took = cycles_now(true) - before;
    stopwatch->window_cycles = 0;
    if (took < LONGEST_READ_CYCLES) {
        stopwatch->anchor = (struct instant){before + took / 2, nanos};
        if (nanos - stopwatch->rate_from.nanos >= RATE_PERIOD_NANOS) {
            measure_rate(stopwatch, stopwatch->anchor);
        }
        stopwatch->window_cycles = stopwatch->trusted ? ((uint64_t)WINDOW_NANOS << 32) / stopwatch->rate : 0;
    }
    return nanos;
}
