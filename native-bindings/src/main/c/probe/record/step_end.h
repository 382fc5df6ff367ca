/* The one way in which a step ends: it is counted, delivers its tokens, and is checked against the usual step. */
#pragma once

#include "record/seconds.h"
#include "record/step.h"
#include "record/threads.h"

/* A position is valid where a time is: finite, and from 0 to ten million. */
static inline void set_context(struct step *step, double context) {
    step->has_context = ttci_femtos_of(context, &(femtos){0}) == LOSSES;
    if (step->has_context) {
        step->context = context;
    }
}

INTERNAL void ttci_end_step(struct thread_rows *rows, struct step *step);
INTERNAL void ttci_fail_step(struct thread_rows *rows, uint64_t nanos);
