/* Makes this process's segment, and appends records to it. */
#pragma once

#include "base/compiler.h"
#include "segment/layout.h"
#include "segment/mapping.h"

/* How much of the space for rows one workload has used. It can never use all, so that later workloads find some. */
struct quota {
    size_t bytes;
    atomic_bool is_exhausted;
};

INTERNAL extern uint32_t ttci_generation;  /* changes in a forked child, whose parent's records are not mapped */
INTERNAL bool ttci_may_open_segment(void); /* false when the probe is off, and for a second after a failure */
INTERNAL bool ttci_is_full(const struct quota *quota); /* NULL for what belongs to no workload */

/* The fields that follow a record's kind and size. Each is the offset of another record, or 0. */
struct references {
    uint32_t first;
    uint32_t second;
    uint32_t third;
};

/* Appends and publishes a record whose other fields are zero. Returns NULL, without locking, when there is no space. */
INTERNAL void *ttci_add_record(struct quota *quota, enum record_kind kind, size_t bytes, struct references references);

/* The rest need the lock. */
INTERNAL bool ttci_open_segment(void);
INTERNAL bool ttci_has_segment(void);
INTERNAL bool ttci_has_space_for_rows(const struct quota *quota); /* false well before the quota is exhausted */
INTERNAL void *ttci_append(struct quota *quota, enum record_kind kind, size_t bytes); /* zeroed, or NULL if full */
INTERNAL void *ttci_append_essential(enum record_kind kind, size_t bytes);            /* may use the reserved space */
INTERNAL void *ttci_append_optional(enum record_kind kind, size_t bytes);  /* never uses the space for rows */
INTERNAL void *ttci_append_for_steps(enum record_kind kind, size_t bytes); /* an optional step log or growth record */
INTERNAL uint32_t ttci_fill_text(struct text_record *record, const char *text, uint32_t length); /* 0 for NULL */
INTERNAL void *ttci_append_for_replays(enum record_kind kind,
                                       size_t bytes); /* an optional record that is not needed yet */
INTERNAL uint32_t ttci_append_text(struct quota *quota, const char *text, uint32_t length);
INTERNAL uint32_t ttci_append_essential_text(const char *text);
INTERNAL bool ttci_take_step_pages(uint32_t count, uint32_t *first); /* never uses the space for rows */
INTERNAL void ttci_publish(void);                                    /* shows readers what was appended */
INTERNAL void ttci_forget_segment(void);
