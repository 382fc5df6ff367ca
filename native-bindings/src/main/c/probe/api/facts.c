/* The public call that states facts about a workload. */
#include "api/startup.h"
#include "base/lock.h"
#include "base/text.h"
#include "record/workloads.h"
#include "segment/segment.h"
#include "ttcensus.h"

#include <string.h>

enum { MAX_CHANGES = 1024, MAX_VALUE_BYTES = 511 };

static const char *const NAMES[] = {"times", "times_reason", "times_remedy", "tokens", "steps", "pci_addresses"};

/* The facts that were written to this segment, oldest first. */
static const struct fact_record *changes[MAX_CHANGES];
static int change_count;
static uint32_t generation;

static bool is_name(const char *name) {
    for (size_t i = 0; name != NULL && i < sizeof NAMES / sizeof *NAMES; i++) {
        if (strcmp(name, NAMES[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_text(uint32_t offset, const char *text, uint32_t length) {
    const struct text_record *record = ttci_at(offset);
    return offset == 0 ? length == 0 : record->length == length && memcmp(record->bytes, text, length) == 0;
}

static bool is_stated(uint32_t workload, const char *name, const char *value, uint32_t length) {
    for (int i = change_count - 1; i >= 0; i--) {
        const struct fact_record *fact = changes[i];
        if (fact->workload == workload && has_text(fact->name, name, (uint32_t)strlen(name))) {
            return has_text(fact->value, value, length);
        }
    }
    return length == 0;
}

static bool append(uint32_t workload, const char *name, const char *value, uint32_t length) {
    uint32_t name_text = change_count == MAX_CHANGES ? 0 : ttci_append_text(NULL, name, (uint32_t)strlen(name));
    uint32_t value_text = name_text == 0 || length == 0 ? 0 : ttci_append_text(NULL, value, length);
    bool has_texts = name_text != 0 && (length == 0 || value_text != 0);
    struct references fields = {workload, name_text, value_text};
    struct fact_record *fact = has_texts ? ttci_add_record(NULL, KIND_FACT, sizeof *fact, fields) : NULL;
    if (fact != NULL) {
        changes[change_count++] = fact;
    }
    return fact != NULL;
}

int ttc_set_fact(const char *name, const char *value) {
    ttci_start();
    struct workload *workload = recording_workload();
    if (!is_name(name) || ttci_workload_record(workload) == NULL) {
        return -1;
    }
    value = value == NULL ? "" : value;
    uint32_t length = ttci_truncated_length(value, MAX_VALUE_BYTES);
    uint32_t offset = ttci_workload_offset(workload);
    ttci_lock();
    change_count = generation == ttci_generation ? change_count : 0;
    generation = ttci_generation;
    bool stated = is_stated(offset, name, value, length) || append(offset, name, value, length);
    ttci_unlock();
    return stated ? 0 : -1;
}
