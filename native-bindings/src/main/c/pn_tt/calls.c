#include "calls.h"

#include "residencies.h"

#include <string.h>

static __thread struct call *innermost;

void ttcp_call_begin(struct call *call, const char *family, const char *function) {
    *call = (struct call){.outer = innermost, .family = family, .key = ttc_key_without_tiles(0, family, function)};
    innermost = call;
    ttc_begin(&call->in_flight, call->key);
    ttcp_call_restart();
}

bool ttcp_call_end(struct call *call, bool failed) {
    double seconds = (double)(ttcp_now_nanos() - call->start_nanos) / 1e9;
    ttc_cancel(&call->in_flight);
    innermost = call->outer;
    if (call->is_in_census) {
        return false;
    }
    ttcp_record(call->key, 1, call->since, (struct outcome){seconds, ttcp_take_since(call->start_nanos), failed});
    return true;
}

void ttcp_call_saw(const char *family) {
    if (innermost != NULL && family != NULL && strcmp(family, innermost->family) == 0) {
        innermost->is_in_census = true;
    }
}

void ttcp_call_restart(void) {
    if (innermost != NULL) {
        innermost->since = ttcp_since_now();
        innermost->start_nanos = ttcp_now_nanos();
    }
}
