#include "passes.h"

#include "matmuls.h"
#include "residencies.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_NAME_BYTES = 512, MOST_WORKLOADS = 256 };

extern __attribute__((weak)) const bool ttcp_program_marks_steps;
int __real_ttc_set_workload(const char *name, const char *clock);

/* Never freed, since another thread may be reading one. */
static char *_Atomic known_names[MOST_WORKLOADS];
static const char *_Atomic chosen_name;
static bool tokens_are_partial;

static __thread struct {
    enum pass kind;
    bool is_open;
    bool is_marked;
    uint32_t nested;
    uint32_t stated_at;
    uint64_t start_nanos;
    uint64_t failures;
    uint64_t untimed;
    ttc_span step;
} pass;

void ttcp_workload_named(const char *name) {
    for (int i = 0; i < MOST_WORKLOADS; i++) {
        if (known_names[i] == NULL) {
            known_names[i] = strdup(name);
        }
        const char *known = known_names[i];
        if (known != NULL && strcmp(known, name) == 0) {
            chosen_name = known;
            break;
        }
    }
    ttcp_workload_changes++;
}

static void count_under(const char *ending) {
    const char *given = getenv("TTCENSUS_WORKLOAD");
    const char *usual = given == NULL || given[0] == '\0' ? program_invocation_short_name : given;
    const char *start = chosen_name == NULL ? usual : chosen_name;
    char brief[USUAL_NAME_BYTES];
    size_t bytes = strlen(start) + strlen(ending) + 1;
    char *name = bytes <= sizeof brief ? brief : malloc(bytes);
    if (name != NULL) {
        memcpy(stpcpy(name, start), ending, strlen(ending) + 1);
        __real_ttc_set_workload(name, NULL);
    }
    if (name != brief) {
        free(name);
    }
    ttcp_workload_changes++;
}

static bool is_decode(enum pass kind) {
    return kind != PASS_PREFILL && kind != PASS_WARM_UP;
}

static void close_pass(int tokens) {
    ttcp_take_unflushed();
    ttcp_take_abandoned();
    if (tokens > 0 && is_decode(pass.kind) && pass.stated_at != ttcp_workload_changes) {
        pass.stated_at = ttcp_workload_changes;
        ttc_set_fact("tokens", tokens_are_partial ? "partial" : "one_user");
        ttcp_explain_unseen();
    }
    if (tokens <= 0) {
        ttc_cancel(&pass.step);
    } else if (pass.is_marked) {
        ttc_step_end(&pass.step, (uint32_t)tokens, -1, -1);
    } else {
        ttc_record_step((uint32_t)tokens, (double)(ttcp_now_nanos() - pass.start_nanos) / 1e9);
    }
    if (!is_decode(pass.kind)) {
        count_under("");
    }
    pass.is_open = pass.is_marked = false;
    pass.untimed = ttcp_untimed;
}

void ttcp_pass_begin(enum pass kind) {
    if (&ttcp_program_marks_steps != NULL) {
        return;
    }
    if (pass.is_open && pass.kind != PASS_FORWARD) {
        pass.nested += kind != PASS_FORWARD;
        return;
    }
    if (pass.is_open) {
        close_pass(0);
    }
    if (!is_decode(kind)) {
        count_under(kind == PASS_PREFILL ? "-prefill" : "-other");
    }
    pass.kind = kind;
    pass.is_open = true;
    pass.is_marked = kind != PASS_DRAFT && kind != PASS_WARM_UP;
    pass.failures = ttcp_failures;
    pass.start_nanos = ttcp_now_nanos();
    if (pass.is_marked) {
        ttc_step_begin(&pass.step);
    }
}

void ttcp_pass_end(int tokens) {
    if (pass.nested > 0) {
        pass.nested--;
    } else if (pass.is_open) {
        close_pass(tokens);
    }
}

void ttcp_forward_end(void) {
    if (pass.is_open && pass.kind == PASS_FORWARD) {
        close_pass(1);
    }
}

void ttcp_pass_saw_descriptor(void) {
    if (pass.is_marked && pass.kind == PASS_FORWARD && pass.failures != ttcp_failures) {
        /* It may never end now, and would pass for a hang. */
        ttc_cancel(&pass.step);
        pass.is_marked = false;
    }
    /* The card ran by itself outside any pass: that is a speculative cycle whose call is not wrapped. */
    if (!pass.is_open && pass.untimed != ttcp_untimed && !tokens_are_partial && &ttcp_program_marks_steps == NULL) {
        tokens_are_partial = true;
        ttc_set_fact("tokens", "partial");
    }
}
