#include "roles.h"

#include "outcomes.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORKLOADS = 256 };

static const char *const SUFFIXES[] = {[ROLE_DECODE] = "", [ROLE_PREFILL] = "-prefill", [ROLE_OTHER] = "-other"};

int __real_ttc_set_workload(const char *name, const char *clock);

/* Never freed, since another thread may be reading one. */
static char *_Atomic known_names[MAX_WORKLOADS];
static const char *_Atomic chosen_name;

void ttcp_workload_named(const char *name) {
    /* If this table is full then so is the probe's, and any new name has its samples dropped. */
    const char *chosen = "(too many workloads)";
    for (int i = 0; i < MAX_WORKLOADS; i++) {
        if (known_names[i] == NULL) {
            known_names[i] = strdup(name);
        }
        const char *known = known_names[i];
        if (known != NULL && strcmp(known, name) == 0) {
            chosen = known;
            break;
        }
    }
    chosen_name = chosen;
    ttcp_workload_changes++;
}

void ttcp_select_role(enum role role) {
    const char *given = getenv("TTCENSUS_WORKLOAD");
    const char *usual = given == NULL || given[0] == '\0' ? program_invocation_short_name : given;
    const char *start = chosen_name == NULL ? usual : chosen_name;
    char *name;
    if (asprintf(&name, "%s%s", start, SUFFIXES[role]) >= 0) {
        __real_ttc_set_workload(name, NULL);
        free(name);
    }
    ttcp_workload_changes++;
}
