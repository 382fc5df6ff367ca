/* A program that has the census calls and no residency. */
#include "runtime.h"

int main(void) {
    int census = 0;
    pn_tt_descriptor_census_record(&census, "gdn", "conv", 256, 738.2e-6);
    pn_tt_descriptor_census_record_recovered(&census, "gdn", "conv", 256, 4502e-6, 0);
    return census == 2 ? 0 : 1;
}
