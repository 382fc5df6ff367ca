/* The public calls that say who waits for tokens, and what they got. */
#include "api/startup.h"
#include "record/file_watch.h"
#include "record/seconds.h"
#include "record/users.h"
#include "ttcensus.h"

static uint32_t capped(uint32_t users) {
    return (uint32_t)min_of(users, MAX_USERS);
}

void ttc_set_requests(uint32_t running, uint32_t queued) {
    ttci_start();
    ttci_set_requests(recording_workload(), capped(running), capped(queued));
}

void ttc_record_delivery(uint32_t users, double seconds, uint32_t tokens, uint32_t first_tokens) {
    ttci_start();
    ttci_record_delivery(recording_workload(), capped(users), ttci_nanos_or(seconds, 0), tokens, first_tokens);
    ttci_watch_file(); /* an engine's process may make no steps of its own */
}

void ttc_record_wait(uint32_t users, uint32_t count, double decode_seconds, double prefill_seconds,
                     double unscheduled_seconds, double host_seconds, uint32_t prompt_tokens) {
    ttci_start();
    struct wait wait = {capped(users),
                        capped(count),
                        {[PHASE_DECODE] = ttci_nanos_or(decode_seconds, 0),
                         [PHASE_PREFILL] = ttci_nanos_or(prefill_seconds, 0),
                         [PHASE_UNSCHEDULED] = ttci_nanos_or(unscheduled_seconds, 0),
                         [PHASE_HOST] = ttci_nanos_or(host_seconds, 0)},
                        prompt_tokens};
    ttci_record_wait(recording_workload(), &wait);
}
