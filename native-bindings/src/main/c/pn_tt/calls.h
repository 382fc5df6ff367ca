/* Calls that run one descriptor and that the runtime's own census does not time. Their width is not known. */
#pragma once

#include "outcomes.h"

struct call {
    struct call *outer;
    const char *family;
    ttc_key key;
    ttc_span in_flight;
    uint64_t start_nanos;
    struct since since;
    bool is_in_census;
};

void ttcp_call_begin(struct call *call, const char *family, const char *function);

/* Records the call and returns true, unless the runtime has already reported it. */
bool ttcp_call_end(struct call *call, bool failed);

/*
 * The runtime has reported a bracket of this family. If that is the open call's family, the call is not recorded too.
 */
void ttcp_call_saw(const char *family);

/* Restarts the open call's clock. A call begins by flushing queued matmuls, and that time belongs to the matmuls. */
void ttcp_call_restart(void);
