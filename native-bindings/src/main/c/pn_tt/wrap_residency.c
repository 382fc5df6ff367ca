/* The calls that start a resident program, queue its descriptors and wait for them. */
#include "depth.h"
#include "residencies.h"
#include "wrap.h"

WRAP(int, pn_tt_residency_start, void *residency) {
    ttcp_starting(residency);
    return __real_pn_tt_residency_start(residency);
}

WRAP(int, pn_tt_residency_submit, void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t timeout_ms) {
    ttcp_queueing(residency, opcode, COPIES_FROM_ENVIRONMENT, true);
    ttc_span wait;
    ttcp_waiting(&wait, residency);
    return ttcp_waited(&wait, &residency, 1, __real_pn_tt_residency_submit(residency, opcode, parameters, timeout_ms));
}

WRAP(int, pn_tt_residency_submit_repeat, void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat,
     uint32_t timeout_ms) {
    ttcp_queueing(residency, opcode, repeat, true);
    ttc_span wait;
    ttcp_waiting(&wait, residency);
    return ttcp_waited(&wait, &residency, 1,
                       __real_pn_tt_residency_submit_repeat(residency, opcode, parameters, repeat, timeout_ms));
}

WRAP(int, pn_tt_residency_enqueue, void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat) {
    ttcp_queueing(residency, opcode, repeat, false);
    return ttcp_queued(residency, __real_pn_tt_residency_enqueue(residency, opcode, parameters, repeat));
}

WRAP(int, pn_tt_residency_enqueue_group, void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat,
     uint32_t sequence, uint32_t *token) {
    ttcp_queueing(residency, opcode, repeat, false);
    return ttcp_queued(residency,
                       __real_pn_tt_residency_enqueue_group(residency, opcode, parameters, repeat, sequence, token));
}

WRAP(int, pn_tt_residency_enqueue_pull, void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t members,
     uint32_t awaited, uint32_t sequence) {
    ttcp_queueing(residency, opcode, 1, false);
    return ttcp_queued(residency,
                       __real_pn_tt_residency_enqueue_pull(residency, opcode, parameters, members, awaited, sequence));
}

WRAP(int, pn_tt_residency_enqueue_cached, void *residency, uint32_t opcode, uint32_t address, uint32_t a1, uint32_t a2,
     uint32_t a3, uint32_t a4, uint32_t a5) {
    ttcp_queueing(residency, opcode, 1, false);
    return ttcp_queued(residency,
                       __real_pn_tt_residency_enqueue_cached(residency, opcode, address, a1, a2, a3, a4, a5));
}

WRAP(int, pn_tt_residency_enqueue_words, void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t a1,
     uint32_t a2, uint32_t a3, uint32_t a4, uint32_t a5) {
    ttcp_queueing(residency, opcode, 1, false);
    return ttcp_queued(residency,
                       __real_pn_tt_residency_enqueue_words(residency, opcode, parameters, a1, a2, a3, a4, a5));
}

WRAP(int, pn_tt_residency_await, void *residency, uint32_t timeout_ms) {
    ttc_span wait;
    ttcp_waiting(&wait, residency);
    return ttcp_waited(&wait, &residency, 1, __real_pn_tt_residency_await(residency, timeout_ms));
}

WRAP(int, pn_tt_residency_await_now, void *residency, uint32_t timeout_ms) {
    ttc_span wait;
    ttcp_waiting(&wait, residency);
    return ttcp_waited(&wait, &residency, 1, __real_pn_tt_residency_await_now(residency, timeout_ms));
}

WRAP(int, pn_tt_residency_settle, void *residency, uint32_t timeout_ms) {
    ttc_span wait;
    ttcp_waiting(&wait, residency);
    return ttcp_waited(&wait, &residency, 1, __real_pn_tt_residency_settle(residency, timeout_ms));
}

WRAP(int, pn_tt_residency_await_group, void *const *set, const uint32_t *tokens, uint32_t members, uint32_t sequence,
     uint32_t timeout_ms) {
    uint32_t known = set == NULL ? 0 : members;
    ttc_span wait;
    ttcp_waiting(&wait, known == 0 ? NULL : set[0]);
    return ttcp_waited(&wait, set, known,
                       __real_pn_tt_residency_await_group(set, tokens, members, sequence, timeout_ms));
}
