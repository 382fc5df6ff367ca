/* Makes this process's segment, and appends records to it. */
#pragma once

#include "compiler.h"
#include "layout.h"

/* What one workload has taken of the pool. It can never take it all, so that those which come later find room. */
struct share {
    size_t bytes;
    atomic_bool is_spent;
};

INTERNAL extern uint32_t ttci_generation; /* changes in a forked child, whose parent's records are not mapped */
INTERNAL bool ttci_is_off(void);
INTERNAL bool ttci_is_full(const struct share *share); /* NULL for what belongs to no workload */
INTERNAL uint32_t ttci_offset(const void *record);
INTERNAL struct step_op *ttci_step_page(uint32_t number);

INTERNAL enum record_kind ttci_kind_beside(enum record_kind kind, uint32_t key); /* with that key's WITHOUT_TILES */

/* The rest need the lock. */
INTERNAL bool ttci_open_segment(void);
INTERNAL bool ttci_has_room_for_rows(const struct share *share); /* false a while before the share is spent */
INTERNAL void *ttci_append(struct share *share, enum record_kind kind, size_t bytes); /* zeroed, or NULL without room */
INTERNAL void *ttci_append_essential(enum record_kind kind, size_t bytes);            /* may use the room kept back */
INTERNAL void *ttci_append_optional(enum record_kind kind, size_t bytes);  /* never uses room that rows could need */
INTERNAL void *ttci_append_for_steps(enum record_kind kind, size_t bytes); /* an optional log or trend */
INTERNAL uint32_t ttci_append_text(struct share *share, const char *text, uint32_t length);
INTERNAL uint32_t ttci_append_essential_text(const char *text);
INTERNAL bool ttci_take_step_pages(uint32_t count, uint32_t *first); /* as optional records are taken */
INTERNAL void ttci_publish(void);                                    /* shows readers what was appended */
INTERNAL void ttci_forget_segment(void);
