/* The runtime's passes over the model, which become steps. One inside another is part of the outer. */
#pragma once

#include <stdbool.h>

enum pass { PASS_FORWARD, PASS_CYCLE, PASS_DRAFT, PASS_PREFILL, PASS_WARM_UP };

void ttcp_pass_begin(enum pass pass);

/* Without tokens it is no step. */
void ttcp_pass_end(int tokens);

/* A forward pass is not a call, and one that fails never ends. */
void ttcp_forward_end(void);

void ttcp_pass_saw_descriptor(void);

/* The program has named its workload itself. */
void ttcp_workload_named(const char *name);
