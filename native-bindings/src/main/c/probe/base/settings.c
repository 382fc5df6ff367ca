#include "base/settings.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/warning.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct settings ttci_settings;

/* A copy, because the program may change its environment. */
static const char *text(const char *variable, const char *otherwise) {
    const char *value = secure_getenv(variable);
    size_t length = value == NULL ? 0 : strlen(value);
    char *copy = length == 0 ? NULL : ttci_allocate(length + 1);
    return copy == NULL ? otherwise : memcpy(copy, value, length + 1);
}

/* It becomes a label's value, so its length is limited. */
static const char *build_name(void) {
    static char name[256];
    const char *value = secure_getenv("TTCENSUS_BUILD");
    ttci_shorten(value == NULL ? "" : value, name, sizeof name);
    return name[0] == '\0' ? NULL : name;
}

/* It is 0 unless the text is a whole number in that range. */
static uint32_t parse(const char *value, uint32_t least, uint32_t most) {
    unsigned long parsed = value[strspn(value, "0123456789")] == '\0' ? strtoul(value, NULL, 10) : 0;
    return parsed >= least && parsed <= most ? (uint32_t)parsed : 0;
}

static uint32_t number(const char *variable, uint32_t least, uint32_t most, uint32_t otherwise, bool quiet) {
    const char *value = secure_getenv(variable);
    if (value == NULL || value[0] == '\0') {
        return otherwise;
    }
    uint32_t parsed = parse(value, least, most);
    if (parsed != 0) {
        return parsed;
    }
    if (!quiet) {
        ttci_warn("%s is not a whole number from %u to %u, so %u is used", variable, least, most, otherwise);
    }
    return otherwise;
}

void ttci_read_settings(void) {
    /* A privileged program must not trust the other variables, but anyone may turn its probe off. */
    const char *disable = getenv("TTCENSUS_DISABLE");
    bool off = disable != NULL && disable[0] != '\0' && strcmp(disable, "0") != 0 && strcasecmp(disable, "false") != 0;
    const char *depth_text = text("PN_TT_ONCARD_BATCH", "1");
    uint32_t depth = parse(depth_text, 1, 64);
    ttci_settings = (struct settings){
        .disabled = off,
        .directory = text("TTCENSUS_DIR", "/dev/shm/ttcensus"),
        .runs = text("TTCENSUS_RUNS", NULL),
        .workload = text("TTCENSUS_WORKLOAD", program_invocation_short_name),
        .build = build_name(),
        .schedstat = text("TTCENSUS_SCHEDSTAT", "/proc/thread-self/schedstat"),
        .recorded_families = text("TTCENSUS_FAMILY", NULL),
        .batch_families = text("PN_TT_ONCARD_BATCH_FAMILY", NULL),
        .batch_depth_text = depth_text,
        .batch_depth = depth == 0 ? 1 : depth,
        .is_batch_depth_invalid = depth == 0,
        .max_keys = number("TTCENSUS_MAX_KEYS", 1, 65536, 5000, off),
        .name_bytes = number("TTCENSUS_NAME_BYTES", 4, 1024, 255, off),
    };
}
