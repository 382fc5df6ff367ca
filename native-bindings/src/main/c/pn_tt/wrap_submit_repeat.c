#include "bracket.h"

int __real_pn_tt_residency_submit_repeat(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat,
                                         uint32_t timeout_ms);

int __wrap_pn_tt_residency_submit_repeat(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat,
                                         uint32_t timeout_ms) {
    ttcp_queueing(repeat);
    return ttcp_waited(__real_pn_tt_residency_submit_repeat(residency, opcode, parameters, repeat, timeout_ms));
}
