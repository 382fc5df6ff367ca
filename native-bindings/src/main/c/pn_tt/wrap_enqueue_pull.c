#include "bracket.h"

int __real_pn_tt_residency_enqueue_pull(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t members,
                                        uint32_t awaited, uint32_t sequence);

int __wrap_pn_tt_residency_enqueue_pull(void *residency, uint32_t opcode, const uint32_t *parameters, uint32_t members,
                                        uint32_t awaited, uint32_t sequence) {
    ttcp_queueing(1);
    return __real_pn_tt_residency_enqueue_pull(residency, opcode, parameters, members, awaited, sequence);
}
