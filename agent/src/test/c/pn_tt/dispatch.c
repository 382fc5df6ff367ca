/* By default the card replays each token by itself from the sixth on. */
#include "runtime.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool replaying;
static bool streaming;

bool is_on(const char *variable) {
    const char *value = getenv(variable);
    return value == NULL || strcmp(value, "0") != 0;
}

bool pn_tt_dispatch_quiet(void) {
    return !replaying && !streaming;
}

void pn_tt_dispatch_token_begin(struct device *device, uint64_t forward) {
    replaying = device != NULL && forward >= 6 && is_on("PN_TT_DISPATCH");
}

void pn_tt_dispatch_token_end(struct device *device, uint64_t forward) {
    replaying = replaying && (device == NULL || forward == 0);
}

void pn_tt_dispatch_stream(bool begins) {
    streaming = begins;
}

int pn_tt_matmul_group_flush(struct device *device) {
    usleep(pn_tt_dispatch_quiet() ? 2000 : 0);
    return device->refused_flushes_left-- > 0 ? -1 : 0;
}
