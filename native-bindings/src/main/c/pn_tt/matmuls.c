#include "matmuls.h"

#include "calls.h"

static __thread struct {
    uint32_t count;
    uint32_t depth; /* of calls that queue or flush, which call each other */
    uint64_t refusals;
    uint64_t start_nanos;
    struct since since;
    ttc_key key;
} chain;

static void end_chain(bool failed) {
    double seconds = (double)(ttcp_now_nanos() - chain.start_nanos) / 1e9;
    ttcp_record(chain.key, chain.count, chain.since, (struct outcome){seconds, failed ? 0 : chain.refusals, failed});
    chain.count = 0;
    ttcp_call_restart();
}

void ttcp_matmul_queueing(void) {
    if (chain.count++ == 0) {
        chain.key = ttc_key_without_tiles(0, "matmul", "matvec");
        chain.refusals = 0;
        chain.since = ttcp_since_now();
        chain.start_nanos = ttcp_now_nanos();
    }
    chain.depth++;
}

int ttcp_matmul_queued(int result) {
    if (--chain.depth == 0 && chain.count > 0 && result != 0) {
        end_chain(true);
    }
    return result;
}

void ttcp_flushing(ttc_span *wait) {
    *wait = (ttc_span){0};
    if (chain.count > 0) {
        ttc_begin(wait, chain.key);
    }
    chain.depth++;
}

int ttcp_flushed(ttc_span *wait, int result, bool replays) {
    ttc_cancel(wait);
    chain.depth--;
    if (result != 0 && !replays) {
        chain.refusals++;
    } else if (chain.depth == 0 && chain.count > 0) {
        end_chain(result != 0);
    }
    return result;
}

void ttcp_take_unflushed(void) {
    if (chain.count > 0 && chain.refusals > 0) {
        end_chain(true);
    } else if (chain.count > 0) {
        ttc_record_untimed(chain.key, chain.count);
        chain.count = 0;
    }
}
