/* The names that samples count under, and the samples that each has lost. */
#pragma once

#include "compiler.h"
#include "layout.h"

enum { MAX_WORKLOAD_NAME_BYTES = 255 };

struct workload {
    struct workload *next;
    enum clock_kind clock;
    struct workload_record *_Atomic record;
    struct counts_record *_Atomic step_durations;
    char name[MAX_WORKLOAD_NAME_BYTES + 1];
};

INTERNAL extern struct workload *_Atomic ttci_workload;
INTERNAL extern word ttci_last_loss_nanos; /* when a descriptor last went unrecorded */
INTERNAL void ttci_start_workloads(const char *name);
INTERNAL struct workload_record *ttci_workload_record(struct workload *workload); /* NULL when the probe is off */
INTERNAL enum clock_kind ttci_clock_named(const char *clock);                     /* CLOCK_KINDS for an unknown name */
INTERNAL bool ttci_select_workload(const char *name, enum clock_kind clock);      /* needs the lock */
INTERNAL uint32_t ttci_workload_offset(struct workload *workload);                /* of a record that exists */
INTERNAL enum loss ttci_loss_named(const char *reason); /* LOSS_SOURCE_LOST for an unknown name */
INTERNAL void ttci_lose(struct workload *workload, enum loss reason, uint64_t count, uint64_t nanos);
INTERNAL void ttci_forget_workloads(void);
