/* The names of the files in the segment folder. */
#pragma once

#include "base/compiler.h"
#include "segment/layout.h"

#include <stdio.h>
#include <string.h>
#include <sys/random.h>

enum { HEX_ID_LENGTH = 2 * ID_BYTES, NAME_SIZE = 64 };

static inline bool choose_id(uint8_t *id) {
    return getrandom(id, ID_BYTES, GRND_NONBLOCK) == ID_BYTES;
}

static inline void write_name(char *name, const char *prefix, const uint8_t *id, const char *suffix) {
    int at = snprintf(name, NAME_SIZE, "%s", prefix);
    for (size_t i = 0; i < ID_BYTES; i++) {
        at += snprintf(name + at, 3, "%02x", id[i]);
    }
    snprintf(name + at, NAME_SIZE - at, "%s", suffix);
}

static inline bool is_name_of(const char *name, const char *prefix, const char *suffix) {
    size_t start = strlen(prefix);
    return strncmp(name, prefix, start) == 0 && strspn(name + start, "0123456789abcdef") == HEX_ID_LENGTH &&
           strcmp(name + start + HEX_ID_LENGTH, suffix) == 0;
}
