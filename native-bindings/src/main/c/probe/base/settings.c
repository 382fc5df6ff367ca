#include "base/settings.h"

#include "base/warning.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct settings ttci_settings;

/* A copy, because the program may change its environment. */
static const char *text(const char *variable, const char *otherwise) {
    const char *value = secure_getenv(variable);
    value = value != NULL && value[0] != '\0' ? strdup(value) : NULL;
    return value != NULL ? value : otherwise;
}

static const char *name_list(const char *variable) {
    const char *list = secure_getenv(variable);
    return list != NULL && list[strspn(list, ",")] != '\0' ? text(variable, NULL) : NULL;
}

static uint32_t number(const char *variable, uint32_t least, uint32_t most, uint32_t otherwise, bool quiet) {
    const char *value = secure_getenv(variable);
    if (value == NULL || value[0] == '\0') {
        return otherwise;
    }
    unsigned long parsed = value[strspn(value, "0123456789")] == '\0' ? strtoul(value, NULL, 10) : 0;
    if (parsed >= least && parsed <= most) {
        return (uint32_t)parsed;
    }
    if (!quiet) {
        ttci_warn("%s is not a whole number from %u to %u, so %u is used", variable, least, most, otherwise);
    }
    return otherwise;
}

void ttci_read_settings(void) {
    const char *disable = secure_getenv("TTCENSUS_DISABLE");
    bool off = disable != NULL && disable[0] != '\0' && strcmp(disable, "0") != 0 && strcasecmp(disable, "false") != 0;
    ttci_settings = (struct settings){
        .disabled = off,
        .directory = text("TTCENSUS_DIR", "/dev/shm/ttcensus"),
        .runs = text("TTCENSUS_RUNS", NULL),
        .workload = text("TTCENSUS_WORKLOAD", program_invocation_short_name),
        .schedstat = text("TTCENSUS_SCHEDSTAT", "/proc/thread-self/schedstat"),
        .recorded_families = name_list("TTCENSUS_FAMILY"),
        .batch_families = name_list("PN_TT_ONCARD_BATCH_FAMILY"),
        .batch_depth = number("PN_TT_ONCARD_BATCH", 1, 64, 1, true),
        .max_keys = number("TTCENSUS_MAX_KEYS", 1, 65536, 5000, off),
        .name_bytes = number("TTCENSUS_NAME_BYTES", 4, 1024, 63, off),
    };
}
