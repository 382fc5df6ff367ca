#include "bracket.h"

#include <stddef.h>

int __real_pn_tt_descriptor_census_record(void *census, const char *family, const char *function, uint32_t tiles,
                                          double seconds);

int __wrap_pn_tt_descriptor_census_record(void *census, const char *family, const char *function, uint32_t tiles,
                                          double seconds) {
    ttcp_report(family, function, tiles, seconds, NULL);
    return __real_pn_tt_descriptor_census_record(census, family, function, tiles, seconds);
}
