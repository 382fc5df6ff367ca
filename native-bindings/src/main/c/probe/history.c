#include "history.h"

/* A host's scheduler alone causes delays up to this. */
enum { HOST_NOISE_NANOS = 10000000 };

static uint64_t count_below(const uint64_t *values, uint64_t count, uint64_t limit) {
    uint64_t below = 0;
    for (uint64_t i = 0; i < count; i++) {
        below += values[i] < limit;
    }
    return below;
}

/* The value that `rank` others precede in order. Each try narrows the range that it can be in. */
static uint64_t ranked(const uint64_t *values, uint64_t count, uint64_t rank) {
    uint64_t found = 0;
    uint64_t too_high = UINT64_MAX;
    for (uint64_t i = 0; i < count; i++) {
        if (values[i] > found && values[i] < too_high) {
            *(count_below(values, count, values[i]) <= rank ? &found : &too_high) = values[i];
        }
    }
    return found;
}

struct standing ttci_standing_of(const struct history *history, const struct ended_step *step) {
    uint64_t count = least(history->count, HISTORY_STEPS);
    uint64_t below = count_below(history->nanos, count, step->nanos);
    uint64_t not_above = count_below(history->nanos, count, step->nanos + 1);
    struct standing standing = {.is_typical = count > 0 && 4 * not_above >= count && 4 * below <= 3 * count};
    /* The upper quartile is below two thirds of the step's time. */
    uint64_t quartile = (3 * count - 1) / 4;
    if (count < WARM_UP_STEPS || count_below(history->nanos, count, step->nanos / 3 * 2) <= quartile) {
        return standing;
    }
    standing.typical_nanos = ranked(history->nanos, count, (count - 1) / 2);
    standing.is_slow = !step->is_on_host || step->nanos - standing.typical_nanos >= HOST_NOISE_NANOS;
    /* A step with more tokens than usual, as a long prompt is, may take as much longer. */
    bool has_more = standing.is_slow && count_below(history->tokens, count, step->tokens) > (count - 1) / 2;
    uint64_t tokens = has_more ? ranked(history->tokens, count, (count - 1) / 2) : 0;
    if (tokens > 0) {
        standing.is_slow = count_below(history->nanos, count, step->nanos / 3 * 2 / step->tokens * tokens) > quartile;
    }
    return standing;
}

void ttci_remember(struct history *history, const struct ended_step *step) {
    history->nanos[history->count % HISTORY_STEPS] = step->nanos;
    history->tokens[history->count++ % HISTORY_STEPS] = step->tokens;
}
