/* The public loop that submits a descriptor and, after each refusal, re-arms and submits it again. */
#include "api/startup.h"
#include "base/settings.h"
#include "record/keys.h"
#include "ttcensus.h"

int ttc_submit(ttc_key key, ttc_submit_fn submit, ttc_rearm_fn rearm, void *context, uint32_t max_rearms) {
    uint32_t copies = 1;
    if ((key & KEY_BATCHABLE) != 0) {
        ttci_start();
        copies = ttci_settings.batch_depth;
    }
    /* ttc_fail does nothing to a span that has ended. It also runs when a C++ exception or a cancellation passes. */
    __attribute__((cleanup(ttc_fail))) ttc_span span;
    ttc_begin(&span, ttc_key_batched(key, copies));
    int outcome = submit == NULL ? TTC_FAILED : submit(context, copies);
    for (uint32_t rearms = 0; outcome == TTC_REFUSED && rearm != NULL && rearms < max_rearms; rearms++) {
        ttc_rearm(&span);
        outcome = rearm(context) == 0 ? submit(context, copies) : TTC_FAILED;
    }
    if (outcome == TTC_DONE) {
        ttc_end(&span);
        return TTC_DONE;
    }
    return outcome == TTC_REFUSED ? TTC_REFUSED : TTC_FAILED;
}
