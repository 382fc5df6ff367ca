/*
 * Makes every call of version 1 of the header, and checks what each returns. EarlierReleaseTest checks the counts.
 * Run it with PN_TT_ONCARD_BATCH=4 and PN_TT_ONCARD_BATCH_FAMILY=batched.
 */
#include <ttcensus.h>

#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) check(condition, #condition)

static void check(int holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "not true: %s\n", condition);
        exit(1);
    }
}

struct card {
    int refusals;
    int outcome;
    uint32_t copies;
};

static int submit(void *context, uint32_t copies) {
    struct card *card = context;
    card->copies = copies;
    return card->refusals > 0 ? TTC_REFUSED : card->outcome;
}

static int rearm(void *context) {
    ((struct card *)context)->refusals--;
    return 0;
}

static void spans(void) {
    /* A program reserves a span at the size that its header gave, so the library may write no further. */
    struct {
        ttc_span span;
        uint64_t beyond;
    } room = {.beyond = UINT64_MAX};
    ttc_key key = ttc_key_of(0, "spans", "add", 128);
    for (int i = 0; i < 5; i++) {
        ttc_begin(&room.span, key);
        ttc_end(&room.span);
    }
    ttc_end(&room.span);

    ttc_begin(&room.span, key);
    ttc_rearm(&room.span);
    ttc_rearm(&room.span);
    ttc_span moved = room.span;
    ttc_end(&moved);

    for (int i = 0; i < 3; i++) {
        ttc_begin(&room.span, key);
        ttc_fail(&room.span);
    }
    ttc_begin(&room.span, key);
    ttc_cancel(&room.span);
    ttc_step(2);
    CHECK(room.beyond == UINT64_MAX);
}

static void submissions(void) {
    ttc_key key = ttc_key_of(0, "submitted", NULL, 16);
    struct card card = {.outcome = TTC_DONE};
    CHECK(ttc_submit(key, submit, rearm, &card, 2) == TTC_DONE && card.copies == 1);
    card.refusals = 2;
    CHECK(ttc_submit(key, submit, rearm, &card, 2) == TTC_DONE);

    CHECK(ttc_batch_depth("submitted") == 1 && ttc_batch_depth("batched") == 4);
    CHECK(ttc_submit(ttc_key_of(0, "batched", "mul", 8), submit, rearm, &card, 2) == TTC_DONE && card.copies == 4);

    card.refusals = 1;
    CHECK(ttc_submit(key, submit, NULL, &card, 2) == TTC_REFUSED);
    card = (struct card){.outcome = TTC_FAILED};
    CHECK(ttc_submit(key, submit, rearm, &card, 2) == TTC_FAILED);
}

static void times_taken_elsewhere(void) {
    ttc_key key = ttc_key_of(3, "recorded", "sum", 64);
    CHECK(ttc_record(key, 0.25) == 0 && ttc_record(key, 0.5) == 0);
    CHECK(ttc_record_recovered(key, 2, 7) == 0);
    CHECK(ttc_record(ttc_key_batched(key, 8), 1.5) == 0);
    ttc_record_step(32, 5);
    ttc_record_step(32, -1);
    CHECK(ttc_record(key, -1) == -1);
    ttc_record_lost("source_lost", 11);
    ttc_record_lost("unjoined", 13);
}

int main(void) {
    CHECK(ttc_set_workload("timed", NULL) == 0);
    spans();
    submissions();
    CHECK(ttc_set_workload("told", "sundial") == -1 && ttc_set_workload("told", "kernel") == 0);
    times_taken_elsewhere();
    return 0;
}
