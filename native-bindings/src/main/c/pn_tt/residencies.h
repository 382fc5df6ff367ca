/* What this thread has queued on each resident program, and the re-arms and failures there since its last bracket. */
#pragma once

#include "outcomes.h"

#include <stddef.h>

/* The descriptor of a bracket that has just ended. It may have been split over several residencies. */
struct bracketed {
    bool was_queued;
    uint32_t copies;
    struct since since;
    struct outcome outcome;
};

/* `waits` is for a call that also waits. Such a descriptor is never split. */
void ttcp_queueing(const void *residency, uint32_t opcode, uint32_t copies, bool waits);
void ttcp_starting(const void *residency);

/* Keeps `wait` open, so that a hang shows. */
void ttcp_waiting(ttc_span *wait, const void *residency);

/* Both return `result`. */
int ttcp_queued(const void *residency, int result);
int ttcp_waited(ttc_span *wait, void *const *set, uint32_t members, int result);

/* Ends a bracket that the runtime timed, which ended with the latest wait. Later waits there are in flight as `key`. */
struct bracketed ttcp_take_bracket(double seconds, ttc_key key);

/* Ends a bracket that the adapter timed, and returns the re-arms on any residency since its start. */
uint64_t ttcp_take_since(uint64_t start_nanos);

/* Counts a descriptor that the runtime gave up on without telling its census, if there is one. */
void ttcp_take_abandoned(void);
