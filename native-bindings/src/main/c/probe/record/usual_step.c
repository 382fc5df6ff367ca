#include "record/usual_step.h"

#include "base/lock.h"
#include "base/memory.h"
#include "record/workloads.h"

#include <float.h>

enum {
    MAX_LOADS = 512,
    REMEMBERED_TIMES = 7,
    MIN_TIMES = 2,
    /* Shorter contexts cost the same. */
    MIN_CONTEXT = 64,
    /* The host's scheduler alone causes delays up to this. */
    HOST_NOISE_NANOS = 10000000,
    /* After so many slow steps in a row, the slow-down is a lasting one. */
    LONGEST_BURST = 32,
    /* Without a context, slow steps that begin with a new load are more likely that load's cost. */
    LONGEST_BURST_AT_NEW_LOAD = 4,
    /* Without a context, a load's cost may have changed since it was last seen. */
    MAX_AGE_WITHOUT_CONTEXT = 64,
};

static const double MIN_FACTOR = 1.5;
/* The factor is raised for noisy steps: by this many times their mean distance from the usual time. */
static const double DEVIATIONS = 5;
static const double MAX_DEVIATION = 0.5;
static const double STEPS_IN_DEVIATION = 64;

struct load {
    uint32_t tokens;
    uint32_t context; /* 0 if it is not known */
    uint64_t seen_at; /* a number of steps */
    uint64_t count;
    float median_nanos;
    float nanos[REMEMBERED_TIMES];
};

struct usual_steps {
    uint64_t steps;
    uint32_t burst_left; /* how many more steps may be slow in a row, or 0 if the last one was not slow */
    double deviation;
    int load_count;
    struct load *latest;
    struct load loads[MAX_LOADS];
};

/* Rounds up to four significant bits, so that like loads share their times. */
static uint32_t rounded(double value) {
    uint32_t whole = value < 1 ? 1 : (uint32_t)min_of((uint64_t)value, 1U << 30);
    int shift = whole <= 16 ? 0 : 28 - __builtin_clz(whole - 1);
    return (((whole - 1) >> shift) + 1) << shift;
}

/* How many times a load has that can be used. */
static uint64_t times_of(const struct usual_steps *usual, const struct load *load) {
    return load->context != 0 || usual->steps - load->seen_at <= MAX_AGE_WITHOUT_CONTEXT ? load->count : 0;
}

/* A new load takes the place of the one that was seen longest ago. */
static struct load *load_of(struct usual_steps *usual, uint32_t tokens, uint32_t context) {
    struct load *load = usual->latest;
    if (load == NULL || load->tokens != tokens || load->context != context) {
        struct load *oldest = load = usual->loads;
        struct load *end = usual->loads + usual->load_count;
        for (; load < end && (load->tokens != tokens || load->context != context); load++) {
            oldest = load->seen_at < oldest->seen_at ? load : oldest;
        }
        if (load == end) {
            load = usual->load_count < MAX_LOADS ? &usual->loads[usual->load_count++] : oldest;
            *load = (struct load){.tokens = tokens, .context = context};
        }
    }
    load->count = times_of(usual, load);
    load->seen_at = usual->steps;
    return usual->latest = load;
}

static double growth(double from, double to) {
    return to > from && from > 0 ? to / from : 1;
}

/*
 * The most that a load can take, going by the others: time never falls as tokens or context rise, and rises at most in
 * proportion to each. A prompt or a batch may be padded to the next power of two. One time alone may be a
 * freak, so the second least counts. It is 0 without two times.
 */
static double bound(const struct usual_steps *usual, const struct load *wanted) {
    uint32_t padded = wanted->tokens > 1 ? 2U << (31 - __builtin_clz(wanted->tokens - 1)) : 1;
    double least = DBL_MAX;
    double second = DBL_MAX;
    for (const struct load *load = usual->loads; load < usual->loads + usual->load_count; load++) {
        uint32_t tokens = load->tokens <= padded / 2 ? padded : wanted->tokens;
        double nanos = load->median_nanos * growth(load->tokens, tokens) * growth(load->context, wanted->context);
        for (uint64_t left = min_of(times_of(usual, load), MIN_TIMES); left > 0 && nanos < second; left--) {
            second = nanos < least ? least : nanos;
            least = nanos < least ? nanos : least;
        }
    }
    return second == DBL_MAX ? 0 : second;
}

static void remember(struct load *load, uint64_t nanos) {
    load->nanos[load->count++ % REMEMBERED_TIMES] = (float)nanos;
    int count = (int)min_of(load->count, REMEMBERED_TIMES);
    float sorted[REMEMBERED_TIMES] = {0};
    for (int i = 0; i < count; i++) {
        int place = i;
        for (; place > 0 && sorted[place - 1] > load->nanos[i]; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = load->nanos[i];
    }
    load->median_nanos = sorted[count / 2];
}

static struct usual_steps *usual_of(struct thread_rows *rows) {
    if (rows->usual == NULL) {
        ttci_lock();
        rows->usual = ttci_has_spare_address_space(sizeof *rows->usual) ? ttci_allocate(sizeof *rows->usual) : NULL;
        ttci_unlock();
    }
    return rows->usual;
}

struct verdict ttci_judge_step(struct thread_rows *rows, const struct step *step, bool is_warm_up) {
    struct usual_steps *usual = usual_of(rows);
    if (usual == NULL) {
        return (struct verdict){0};
    }
    bool is_prefill = rows->workload->is_prefill;
    usual->steps++;
    /* A prompt is its own context. */
    double length = step->has_context ? step->context : step->tokens;
    uint32_t context = step->has_context || is_prefill ? rounded(length < MIN_CONTEXT ? MIN_CONTEXT : length) : 0;
    struct load *load = load_of(usual, rounded(step->tokens), context);
    bool is_known = load->count >= MIN_TIMES;
    double expected = is_known ? load->median_nanos : bound(usual, load);
    double nanos = (double)step->nanos;
    double factor = 1 + DEVIATIONS * usual->deviation;
    bool is_slow = !is_warm_up && expected > 0 && nanos > expected * (factor > MIN_FACTOR ? factor : MIN_FACTOR) &&
                   (!step->is_on_host || nanos - expected >= HOST_NOISE_NANOS);
    if (!is_slow) {
        if (is_known && !is_warm_up && expected > 0) {
            double off = (nanos > expected ? nanos - expected : expected - nanos) / expected;
            usual->deviation += ((off < MAX_DEVIATION ? off : MAX_DEVIATION) - usual->deviation) / STEPS_IN_DEVIATION;
        }
        usual->burst_left = 0;
        remember(load, step->nanos);
    } else if (usual->burst_left == 0) {
        usual->burst_left = (is_known || step->has_context ? LONGEST_BURST : LONGEST_BURST_AT_NEW_LOAD) - 1;
    } else if (--usual->burst_left == 0) {
        usual->load_count = 0;
        usual->latest = NULL;
    }
    return (struct verdict){(uint64_t)expected, is_slow};
}
