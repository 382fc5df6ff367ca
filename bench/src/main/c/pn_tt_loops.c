/* For each line "CORES COUNT", runs that many descriptors, each split over that many cores, and prints the seconds. */
#include "pn_tt_runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(void) {
    static char residencies[2][4096];
    char line[64];
    while (fgets(line, sizeof line, stdin) != NULL) {
        char *rest = line;
        long cores = strtol(rest, &rest, 10) > 1 ? 2 : 1;
        double start = now();
        for (long left = strtol(rest, NULL, 10); left > 0; left--) {
            for (long core = 0; core < cores; core++) {
                pn_tt_residency_enqueue(residencies[core], 2, NULL, 1);
            }
            for (long core = 0; core < cores; core++) {
                pn_tt_residency_await(residencies[core], 10);
            }
            pn_tt_descriptor_census_record(NULL, "eltwise", "add", 128, 1e-8);
        }
        printf("%.9f\n", now() - start);
        (void)fflush(stdout);
    }
}
