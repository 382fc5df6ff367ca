/* Keeps a workload's latest, typical and slow steps with their ops. */
#pragma once

#include "compiler.h"
#include "step_ops.h"

/* It never waits: a step that ends while another of the workload is being logged is passed over. */
INTERNAL void ttci_log_step(struct workload *workload, struct ended_step step);
