#include "bracket.h"

int __real_pn_tt_residency_submit(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t timeout_ms);

int __wrap_pn_tt_residency_submit(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t timeout_ms) {
    ttcp_queueing(COPIES_FROM_ENVIRONMENT);
    return ttcp_waited(__real_pn_tt_residency_submit(residency, opcode, parameters, timeout_ms));
}
