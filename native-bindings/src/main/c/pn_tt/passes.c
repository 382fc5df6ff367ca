#include "passes.h"

#include "matmuls.h"
#include "residencies.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum { NAME_BYTES = 256 };

extern __attribute__((weak)) const bool ttcp_program_marks_steps;
int __real_ttc_set_workload(const char *name, const char *clock);

static char chosen_name[NAME_BYTES];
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
    (void)snprintf(chosen_name, sizeof chosen_name, "%s", name);
    ttcp_workload_changes++;
}

static void count_under(const char *ending) {
    const char *given = getenv("TTCENSUS_WORKLOAD");
    const char *usual = given == NULL || given[0] == '\0' ? program_invocation_short_name : given;
    char name[2 * NAME_BYTES];
    (void)snprintf(name, sizeof name, "%s%s", chosen_name[0] == '\0' ? usual : chosen_name, ending);
    __real_ttc_set_workload(name, NULL);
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
