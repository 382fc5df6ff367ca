/* Switches between the decode, prefill and other workloads of the program's workload name. */
#pragma once

enum role { ROLE_DECODE, ROLE_PREFILL, ROLE_OTHER };

/* The program has named its workload itself. */
void ttcp_workload_named(const char *name);

/* Later samples count under the workload's name with this role's suffix. */
void ttcp_select_role(enum role role);
