/*
 * The depth of a batch. The runtime's plain submit chooses its repeat count within one source file, where --wrap sees
 * no call, so its rule is repeated here. ttc_batch_depth has a different rule: the runtime reads "4x" as 4, and ignores
 * a depth beyond its queue's capacity.
 */
#include "depth.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_CAPACITY = 8 };

/* Only versions whose queue can be resized have it. */
__attribute__((weak)) uint32_t pn_tt_residency_queue_capacity(void);

static uint32_t capacity_or(uint32_t otherwise) {
    return pn_tt_residency_queue_capacity != NULL ? pn_tt_residency_queue_capacity() : otherwise;
}

static uint32_t asked_depth(void) {
    static _Atomic uint32_t known;
    if (known == 0) {
        int error = errno;
        const char *text = getenv("PN_TT_ONCARD_BATCH");
        long asked = text == NULL ? 1 : strtol(text, NULL, 10);
        known = asked < 1 || asked > (long)capacity_or(DEFAULT_CAPACITY) ? 1 : (uint32_t)asked;
        errno = error;
    }
    return known;
}

static bool may_batch(const char *family) {
    const char *list = getenv("PN_TT_ONCARD_BATCH_FAMILY");
    if (list == NULL || list[0] == '\0') {
        return true;
    }
    size_t length = family == NULL ? 0 : strlen(family);
    for (const char *at = list; length > 0 && (at = strstr(at, family)) != NULL; at++) {
        if ((at == list || at[-1] == ',') && (at[length] == '\0' || at[length] == ',')) {
            return true;
        }
    }
    return false;
}

uint32_t ttcp_depth(const char *family, uint32_t copies) {
    if (copies == COPIES_FROM_ENVIRONMENT) {
        return asked_depth() > 1 && may_batch(family) ? asked_depth() : 1;
    }
    return copies == 1 || copies <= capacity_or(copies) ? copies : capacity_or(copies);
}
