#include "residencies.h"

enum { SLOTS = 256, MAX_EVENTS = 64 };

struct residency {
    const void *address;
    struct since since;
    uint32_t opcode;
    uint32_t copies;
    /* A split descriptor's parts are queued in one run of calls, and waited for in another. 0 means no run yet. */
    uint32_t queue_run;
    uint32_t wait_run;
    ttc_key key;
    bool has_key;
    bool refused;     /* the queue refused it, so a later wait's success means nothing */
    bool was_refused; /* refused before, so perhaps not waited for with the other parts */
    bool failed;
};

/* A re-arm (`is_start`), or a call that failed. */
struct event {
    struct residency *residency;
    uint64_t nanos;
    bool is_start;
};

static __thread struct {
    struct residency slots[SLOTS];
    struct residency *latest;
    uint32_t queue_run;
    uint32_t wait_run;
    uint32_t event_count;
    uint64_t waited_nanos; /* 0 unless there are events, which saves a clock read */
    struct event events[MAX_EVENTS];
} seen = {.queue_run = 1, .wait_run = 1};

/* Finds or adds the residency's slot. In a full table it replaces another residency. */
static struct residency *find(const void *address) {
    uint64_t first = (uintptr_t)address * 0x9E3779B97F4A7C15ULL >> 32;
    struct residency *slot = &seen.slots[first % SLOTS];
    for (uint32_t i = 1; slot->address != address && slot->address != NULL && i <= SLOTS; i++) {
        slot = &seen.slots[(first + i) % SLOTS];
    }
    if (slot->address != address) {
        *slot = (struct residency){.address = address};
    }
    return slot;
}

static void add_event(struct residency *residency, bool is_start) {
    seen.events[seen.event_count++ % MAX_EVENTS] = (struct event){residency, ttcp_now_nanos(), is_start};
}

void ttcp_queueing(const void *address, uint32_t opcode, uint32_t copies, bool waits) {
    struct residency *residency = seen.latest = find(address);
    seen.wait_run++;
    seen.queue_run += waits;
    bool is_replay = residency->failed;
    if (!is_replay) {
        residency->since = ttcp_since_now();
        residency->queue_run = seen.queue_run;
        residency->wait_run = 0;
        residency->was_refused = false;
    }
    residency->opcode = opcode;
    residency->copies = is_replay ? residency->copies : copies;
    residency->refused = residency->failed = false;
    seen.waited_nanos = 0;
}

void ttcp_starting(const void *address) {
    struct residency *residency = find(address);
    seen.wait_run++;
    /* With nothing queued there was nothing to refuse: the program is being armed for the first time. */
    if (residency->queue_run != 0) {
        add_event(residency, true);
    }
}

int ttcp_queued(const void *address, int result) {
    if (result != 0) {
        struct residency *residency = find(address);
        residency->refused = residency->was_refused = residency->failed = true;
        add_event(residency, false);
    }
    return result;
}

void ttcp_waiting(ttc_span *wait, const void *address) {
    struct residency *residency = find(address);
    if (!residency->has_key) {
        residency->key = ttc_key_without_tiles(0, "residency", NULL);
        residency->has_key = true;
    }
    ttc_begin(wait, residency->key);
}

int ttcp_waited(ttc_span *wait, void *const *set, uint32_t members, int result) {
    ttc_cancel(wait);
    seen.queue_run++;
    for (uint32_t i = 0; i < members; i++) {
        struct residency *residency = seen.latest = find(set[i]);
        residency->wait_run = residency->wait_run == 0 ? seen.wait_run : residency->wait_run;
        residency->failed = residency->refused || result != 0;
        if (result != 0) {
            add_event(residency, false);
        }
    }
    seen.waited_nanos = seen.event_count == 0 ? 0 : ttcp_now_nanos();
    return result;
}

static bool share_a_descriptor(const struct residency *one, const struct residency *other) {
    bool waited_together = one->wait_run == other->wait_run || one->was_refused || other->was_refused;
    return one == other || (one->opcode == other->opcode && one->queue_run == other->queue_run && waited_together);
}

/* Sums the events since a time, on the residencies of `own`'s descriptor or on all for NULL. Clears all events. */
static struct outcome take(const struct residency *own, double start_nanos) {
    struct outcome outcome = {0};
    struct residency *abandoned = NULL;
    uint32_t count = seen.event_count < MAX_EVENTS ? seen.event_count : MAX_EVENTS;
    for (const struct event *event = seen.events; event < seen.events + count; event++) {
        struct residency *residency = event->residency;
        bool is_inside = (double)event->nanos >= start_nanos;
        if (own == NULL ? is_inside : share_a_descriptor(own, residency)) {
            outcome.rearms += event->is_start && is_inside;
            outcome.failed |= residency->failed;
        } else if (residency->failed) {
            abandoned = residency;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        seen.events[i].residency->failed = false;
    }
    if (abandoned != NULL) {
        ttcp_record(ttc_key_without_tiles(0, "residency", NULL), 1, ttcp_since_now(), (struct outcome){.failed = true});
    }
    seen.event_count = 0;
    seen.latest = NULL;
    return outcome;
}

struct bracketed ttcp_take_bracket(double seconds, ttc_key key) {
    struct residency *own = seen.latest;
    if (own == NULL || own->queue_run == 0) {
        return (struct bracketed){.since = ttcp_since_now(), .outcome.seconds = seconds};
    }
    /* The thread may have been preempted since its wait returned. */
    uint64_t end_nanos = seen.waited_nanos == 0 && seen.event_count > 0 ? ttcp_now_nanos() : seen.waited_nanos;
    struct outcome outcome = take(own, (double)end_nanos - seconds * 1e9);
    outcome.seconds = seconds;
    own->key = key;
    own->has_key = true;
    return (struct bracketed){true, own->copies, own->since, outcome};
}

uint64_t ttcp_take_since(uint64_t start_nanos) {
    return take(NULL, (double)start_nanos).rearms;
}

void ttcp_take_abandoned(void) {
    take(NULL, (double)UINT64_MAX);
}
