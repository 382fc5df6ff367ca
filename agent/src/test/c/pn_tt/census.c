/* Its results are made of its arguments, so that the program's output shows any that the adapter changed. */
#include "runtime.h"

#include <string.h>

static int digest(void *census, const char *family, const char *function, uint32_t tiles, double seconds) {
    return ++*(int *)census + (int)(strlen(family) * 7 + strlen(function) * 11 + tiles) + (int)(seconds * 1e6);
}

int pn_tt_descriptor_census_record(void *census, const char *family, const char *function, uint32_t tiles,
                                   double seconds) {
    return digest(census, family, function, tiles, seconds);
}

int pn_tt_descriptor_census_record_recovered(void *census, const char *family, const char *function, uint32_t tiles,
                                             double seconds, uint64_t rearms) {
    return -digest(census, family, function, tiles, seconds) - (int)rearms;
}
