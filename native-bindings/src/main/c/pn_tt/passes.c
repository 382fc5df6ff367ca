#include "passes.h"

#include "matmuls.h"
#include "residencies.h"
#include "roles.h"

/* It is linked only into a program that calls ttc_step itself, whose passes then do not become steps. */
__attribute__((weak, visibility("hidden"))) void __wrap_ttc_step(uint32_t tokens);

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

static __thread enum { NO_REQUEST, QUEUED, RUNNING, STATES } request;
static __thread uint32_t nested_requests;
static _Atomic uint32_t requests[STATES];

static bool program_marks_steps(void) {
    return __wrap_ttc_step != NULL;
}

static bool is_decode(enum pass kind) {
    return kind != PASS_PREFILL && kind != PASS_WARM_UP;
}

static bool makes_tokens(enum pass kind) {
    return kind != PASS_DRAFT && kind != PASS_WARM_UP;
}

static void move_request(int state) {
    requests[request]--;
    requests[state]++;
    request = state;
    ttc_set_requests(requests[RUNNING], requests[QUEUED]);
}

void ttcp_request_begin(void) {
    if (nested_requests++ == 0 && !program_marks_steps()) {
        move_request(QUEUED);
    }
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
        ttcp_select_role(ROLE_DECODE);
    }
    pass.is_open = pass.is_marked = false;
    pass.untimed = ttcp_untimed;
}

void ttcp_request_end(void) {
    if (--nested_requests == 0 && request != NO_REQUEST) {
        move_request(NO_REQUEST);
    }
}

void ttcp_pass_begin(enum pass kind) {
    if (program_marks_steps()) {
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
        ttcp_select_role(kind == PASS_PREFILL ? ROLE_PREFILL : ROLE_OTHER);
    } else if (request == QUEUED) {
        move_request(RUNNING);
    }
    pass.kind = kind;
    pass.is_open = true;
    pass.is_marked = makes_tokens(kind);
    pass.failures = ttcp_failures;
    pass.start_nanos = ttcp_now_nanos();
    if (pass.is_marked) {
        ttc_step_begin(&pass.step);
    }
}

int ttcp_pass_end(int result) {
    if (pass.nested > 0) {
        pass.nested--;
    } else if (pass.is_open) {
        close_pass(makes_tokens(pass.kind) ? result : 0);
    }
    return result;
}

void ttcp_forward_end(void) {
    if (pass.is_open && pass.kind == PASS_FORWARD) {
        close_pass(1);
    }
}

void ttcp_pass_saw_descriptor(void) {
    if (pass.is_marked && pass.kind == PASS_FORWARD && pass.failures != ttcp_failures) {
        /* After a failure the pass may never end, and would look like a hang. */
        ttc_cancel(&pass.step);
        pass.is_marked = false;
    }
    /* The card ran by itself outside any pass: that is a speculative cycle whose call is not wrapped. */
    if (!pass.is_open && pass.untimed != ttcp_untimed && !tokens_are_partial && !program_marks_steps()) {
        tokens_are_partial = true;
        ttc_set_fact("tokens", "partial");
    }
}
