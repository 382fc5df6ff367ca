/* Calls that run one descriptor of a family that the runtime's census leaves out. Their width is not known. */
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
int ttcp_call_end(struct call *call, int result); /* returns `result` */

/* The runtime has reported a bracket. A later version may do so for the very call that is open. */
void ttcp_call_saw(const char *family);

/* A call begins by flushing the matmuls, whose time is theirs. */
void ttcp_call_restart(void);
