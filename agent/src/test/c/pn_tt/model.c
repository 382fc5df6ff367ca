/* The passes over the model. Each has one layer: an eltwise split over two cores, five matmuls and an attention. */
#include "runtime.h"

#include <errno.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const uint32_t WORDS[] = {2};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double issue(struct device *device) {
    double start = now();
    for (int i = 0; i < 2; i++) {
        pn_tt_residency_enqueue(&device->eltwise[i], 1, WORDS, 1);
    }
    return start;
}

/* The census is told whatever the waits returned. */
static void complete(struct device *device, double start, bool replays) {
    int results[2];
    errno = 0;
    for (int i = 0; i < 2; i++) {
        results[i] = pn_tt_residency_await(&device->eltwise[i], 7);
    }
    for (int i = 0; i < 2; i++) {
        if (results[i] != 0 && replays) {
            pn_tt_residency_start(&device->eltwise[i]);
            results[i] = pn_tt_residency_submit(&device->eltwise[i], 1, WORDS, 7);
        }
    }
    pn_tt_descriptor_census_record(&device->census, "eltwise", "add", 128, now() - start);
    int error = errno;
    printf("%d %d %d %d\n", results[0], results[1], error, device->census);
}

static void matmuls_and_attention(struct device *device) {
    for (int i = 0; i < 5; i++) {
        printf("%d\n", pn_tt_matvec_enqueue(device, NULL, NULL, NULL));
        if (i == 2) {
            printf("%d\n", pn_tt_matvec_flush(device));
        }
    }
    printf("%d\n", pn_tt_attention(device, 2, NULL, NULL, 9));
}

static void layer(struct device *device, bool replays) {
    complete(device, issue(device), replays);
    matmuls_and_attention(device);
    usleep(1000);
}

void forward(struct device *device, uint64_t number) {
    pn_tt_dispatch_token_begin(device, number);
    layer(device, number != 3);
    pn_tt_dispatch_token_end(device, number);
}

int unwrapped_spec_step(struct device *device) {
    pn_tt_dispatch_stream(true);
    layer(device, true);
    pn_tt_dispatch_stream(false);
    return 3;
}

int pn_qwen35moe_tt_spec_step(struct device *device, void *state, uint32_t seed, const uint32_t *drafts, int count,
                              uint32_t *emitted) {
    return state == drafts && drafts == emitted && (int)seed == count ? unwrapped_spec_step(device) : -1;
}

/* The eltwise's stopwatch runs across the other families, one of which has no call to wrap and is re-armed. */
void *pn_qwen35moe_prefill_tt(struct device *device, const uint32_t *tokens, int count, void *state) {
    double start = issue(device);
    struct program *unseen = &device->unseen;
    unseen->failed_waits_left = 1;
    pn_tt_residency_enqueue(unseen, 1, WORDS, 1);
    if (pn_tt_residency_await_group(&unseen, tokens, 1, 0, 7) != 0) {
        pn_tt_residency_start(unseen);
        pn_tt_residency_submit(unseen, 1, WORDS, 7);
    }
    complete(device, start, true);
    start = issue(device);
    matmuls_and_attention(device);
    complete(device, start, true);
    forward(device, 1);
    return count > 0 ? state : NULL;
}
