#include "bracket.h"

int __real_pn_tt_residency_enqueue_group(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat,
                                         uint32_t sequence, uint32_t *token);

int __wrap_pn_tt_residency_enqueue_group(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat,
                                         uint32_t sequence, uint32_t *token) {
    ttcp_queueing(repeat);
    return __real_pn_tt_residency_enqueue_group(residency, opcode, parameters, repeat, sequence, token);
}
