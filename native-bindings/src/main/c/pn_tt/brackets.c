#include "brackets.h"

#include "depth.h"
#include "passes.h"
#include "residencies.h"

void ttcp_report(const char *family, const char *function, uint32_t tiles, double seconds,
                 const uint64_t *stated_rearms) {
    ttc_key key = ttc_key_of(0, family, function, tiles);
    struct bracketed bracketed = ttcp_take_bracket(seconds, key);
    key = ttc_key_batched(key, bracketed.was_queued ? ttcp_depth(family, bracketed.copies) : 1);
    if (stated_rearms != NULL && *stated_rearms == 0) {
        ttc_record_recovered(key, seconds, 0); /* which counts as invalid */
        return;
    }
    bracketed.outcome.rearms = stated_rearms == NULL ? bracketed.outcome.rearms : *stated_rearms;
    ttcp_record(key, 1, bracketed.since, bracketed.outcome);
    ttcp_call_saw(family);
    ttcp_pass_saw_descriptor();
}

int ttcp_record_call(struct call *call, int result) {
    if (ttcp_call_end(call, result != 0)) {
        ttcp_pass_saw_descriptor();
    }
    return result;
}
