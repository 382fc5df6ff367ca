/* The runtime's own census. */
#include "brackets.h"
#include "wrap.h"

#include <stddef.h>

WRAP(int, pn_tt_descriptor_census_record, void *census, const char *family, const char *function, uint32_t tiles,
     double seconds) {
    ttcp_report(family, function, tiles, seconds, NULL);
    return __real_pn_tt_descriptor_census_record(census, family, function, tiles, seconds);
}

WRAP(int, pn_tt_descriptor_census_record_recovered, void *census, const char *family, const char *function,
     uint32_t tiles, double seconds, uint64_t rearms) {
    ttcp_report(family, function, tiles, seconds, &rearms);
    return __real_pn_tt_descriptor_census_record_recovered(census, family, function, tiles, seconds, rearms);
}
