/* The runtime's passes over the model, which become steps. A nested pass is part of the outer one. */
#pragma once

#include <stdbool.h>

enum pass { PASS_FORWARD, PASS_CYCLE, PASS_DRAFT, PASS_PREFILL, PASS_WARM_UP };

void ttcp_pass_begin(enum pass pass);

/* Returns `result`: the tokens made, except by a draft or a warm-up. A pass that made none is not a step. */
int ttcp_pass_end(int result);

/* A forward pass begins and ends in separate calls. If it fails, the runtime never makes this call. */
void ttcp_forward_end(void);

/* These enclose a request. It becomes a user with its first decode pass. */
void ttcp_request_begin(void);
void ttcp_request_end(void);

/* Call after recording a descriptor. */
void ttcp_pass_saw_descriptor(void);
