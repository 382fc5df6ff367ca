/* Calls with the names of the pn_tt runtime's, which do nothing. They are in a file of their own, for --wrap to see. */
#include "pn_tt_runtime.h"

int pn_tt_residency_enqueue(void *residency, uint32_t opcode, const uint32_t *words, uint32_t repeat) {
    return residency == words && opcode == repeat;
}

int pn_tt_residency_await(void *residency, uint32_t timeout_ms) {
    return residency == 0 && timeout_ms == 0;
}

int pn_tt_descriptor_census_record(void *census, const char *family, const char *function, uint32_t tiles,
                                   double seconds) {
    return census == family && census == function && tiles == seconds;
}

bool pn_tt_dispatch_quiet(void) {
    return true;
}
