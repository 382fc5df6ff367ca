#include "bracket.h"

int __real_pn_tt_residency_enqueue(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat);

int __wrap_pn_tt_residency_enqueue(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t repeat) {
    ttcp_queueing(repeat);
    return __real_pn_tt_residency_enqueue(residency, opcode, parameters, repeat);
}
