/* The runtime's requests and its passes over the model, and the program's own marks. */
#include "passes.h"
#include "roles.h"
#include "wrap.h"

#include <stddef.h>

WRAP(void, pn_tt_dispatch_token_begin, void *device, uint64_t forward) {
    ttcp_pass_begin(PASS_FORWARD);
    __real_pn_tt_dispatch_token_begin(device, forward);
}

WRAP(void, pn_tt_dispatch_token_end, void *device, uint64_t forward) {
    __real_pn_tt_dispatch_token_end(device, forward);
    ttcp_forward_end();
}

WRAP(int, pn_qwen35moe_tt_spec_step, void *model, void *state, uint32_t seed, const uint32_t *drafts, int count,
     uint32_t *emitted) {
    ttcp_pass_begin(PASS_CYCLE);
    return ttcp_pass_end(__real_pn_qwen35moe_tt_spec_step(model, state, seed, drafts, count, emitted));
}

WRAP(int, pn_qwen35moe_tt_spec_step_ex, void *model, void *state, uint32_t seed, const uint32_t *drafts, int count,
     uint32_t *emitted, void *choose, void *context) {
    ttcp_pass_begin(PASS_CYCLE);
    return ttcp_pass_end(
        __real_pn_qwen35moe_tt_spec_step_ex(model, state, seed, drafts, count, emitted, choose, context));
}

WRAP(int, pn_qwen35moe_tt_mtp_draft, void *model, void *state, uint32_t seed, int most, uint32_t *drafts) {
    ttcp_pass_begin(PASS_DRAFT);
    return ttcp_pass_end(__real_pn_qwen35moe_tt_mtp_draft(model, state, seed, most, drafts));
}

WRAP(int, pn_qwen35moe_tt_mtp_draft_ex, void *model, void *state, uint32_t seed, int most, uint32_t *drafts, void *draw,
     void *context) {
    ttcp_pass_begin(PASS_DRAFT);
    return ttcp_pass_end(__real_pn_qwen35moe_tt_mtp_draft_ex(model, state, seed, most, drafts, draw, context));
}

WRAP(void *, pn_qwen35moe_prefill_tt, void *model, const uint32_t *tokens, int count, void *state) {
    ttcp_pass_begin(PASS_PREFILL);
    void *result = __real_pn_qwen35moe_prefill_tt(model, tokens, count, state);
    ttcp_pass_end(result == NULL ? 0 : count);
    return result;
}

WRAP(void *, pn_llama_prefill_tt, void *model, const uint32_t *tokens, const void *other, int count, void *state) {
    ttcp_pass_begin(PASS_PREFILL);
    void *result = __real_pn_llama_prefill_tt(model, tokens, other, count, state);
    ttcp_pass_end(result == NULL ? 0 : count);
    return result;
}

WRAP(int, pn_qwen35moe_warm_tt, void *model) {
    ttcp_pass_begin(PASS_WARM_UP);
    return ttcp_pass_end(__real_pn_qwen35moe_warm_tt(model));
}

WRAP(char *, pn_generate, void *model, void *state, const char *prompt, int most, void *sampling) {
    ttcp_request_begin();
    char *text = __real_pn_generate(model, state, prompt, most, sampling);
    ttcp_request_end();
    return text;
}

WRAP(int, pn_stream, void *model, void *state, const char *prompt, int most, void *sampling, void *callback,
     void *context) {
    ttcp_request_begin();
    int count = __real_pn_stream(model, state, prompt, most, sampling, callback, context);
    ttcp_request_end();
    return count;
}

WRAP(int, pn_stream_tokens, void *model, void *state, const uint32_t *prompt, int length, int most, void *sampling,
     void *callback, void *context) {
    ttcp_request_begin();
    int count = __real_pn_stream_tokens(model, state, prompt, length, most, sampling, callback, context);
    ttcp_request_end();
    return count;
}

/* This adds nothing to the call. That it was linked tells passes.c that the program marks its own steps. */
WRAP(void, ttc_step, uint32_t tokens) {
    __real_ttc_step(tokens);
}

WRAP(int, ttc_set_workload, const char *name, const char *clock) {
    int result = __real_ttc_set_workload(name, clock);
    /* A name beyond the probe's limit is chosen too, though it is refused. */
    if (result == 0 || (clock == NULL && name != NULL && name[0] != '\0')) {
        ttcp_workload_named(name);
    }
    return result;
}
