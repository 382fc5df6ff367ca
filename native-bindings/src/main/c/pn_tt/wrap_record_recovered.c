#include "bracket.h"

int __real_pn_tt_descriptor_census_record_recovered(void *census, const char *family, const char *function,
                                                    uint32_t tiles, double seconds, uint64_t rearms);

int __wrap_pn_tt_descriptor_census_record_recovered(void *census, const char *family, const char *function,
                                                    uint32_t tiles, double seconds, uint64_t rearms) {
    ttcp_report(family, function, tiles, seconds, &rearms);
    return __real_pn_tt_descriptor_census_record_recovered(census, family, function, tiles, seconds, rearms);
}
