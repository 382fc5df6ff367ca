#include "bracket.h"

int __real_pn_tt_residency_start(void *residency);

int __wrap_pn_tt_residency_start(void *residency) {
    ttcp_starting();
    return __real_pn_tt_residency_start(residency);
}
