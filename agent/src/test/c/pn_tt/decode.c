/* A decode that knows nothing of ttcensus. Its times are made up, so that every figure is exact. */
#include "runtime.h"

#include <stdio.h>

/* Longer than any wait for a processor, so the bracket surely holds its re-arms; and too short to hold any. */
static const double LONG_SECONDS = 100;
static const double NO_SECONDS = 0;

static const uint32_t WORDS[] = {2};
static struct program program;
static int census;

static void account(const char *family, const char *function, uint32_t tiles, double seconds) {
    printf("%d\n", pn_tt_descriptor_census_record(&census, family, function, tiles, seconds));
}

static void submit(int refusals, int most_rearms) {
    program.refusals_left = refusals;
    while (pn_tt_residency_submit(&program, 1, WORDS, 10) != 0 && most_rearms-- > 0) {
        printf("%d\n", pn_tt_residency_start(&program));
    }
}

static int enqueue_expert(bool is_cached) {
    return is_cached ? pn_tt_residency_enqueue_cached(&program, 1, 2, 3, 4, 5, 6, 7)
                     : pn_tt_residency_enqueue_words(&program, 1, WORDS, 3, 4, 5, 6, 7);
}

/* A clean, a recovered and a failed one. */
static void experts(const char *family, bool is_cached) {
    for (int refusals = 0; refusals < 3; refusals++) {
        program.refusals_left = refusals;
        if (enqueue_expert(is_cached) != 0) {
            pn_tt_residency_start(&program);
            printf("%d\n", enqueue_expert(is_cached));
        }
        pn_tt_residency_await(&program, 10);
        account(family, "expert", 8, LONG_SECONDS);
    }
}

int main(void) {
    pn_tt_residency_start(&program);
    submit(0, 0);
    account("first", "armed", 1, LONG_SECONDS);

    for (uint32_t tiles = 100; tiles <= 300; tiles += 100) {
        submit(0, 0);
        account("eltwise", "add", tiles, 60e-6 + 2e-6 * tiles);
    }
    submit(2, 2);
    account("eltwise", "add", 100, LONG_SECONDS);
    submit(2, 1);
    account("render", "add", 8, LONG_SECONDS);

    submit(1, 1);
    printf("%d\n", pn_tt_descriptor_census_record_recovered(&census, "gdn", "conv", 256, LONG_SECONDS, 1));

    submit(1, 1); /* of a family that has no census */
    submit(0, 0);
    account("topk", "select", 4, NO_SECONDS);

    printf("%d\n", pn_tt_residency_submit_repeat(&program, 1, WORDS, 3, 10));
    account("eltwise", "add", 100, 900e-6);

    printf("%d\n", pn_tt_residency_enqueue(&program, 1, WORDS, 1));
    account("eltwise", "split", 200, 460e-6);

    experts("cached", true);
    experts("words", false);

    printf("%u\n", program.copies_run);
    return 0;
}
