/* A table of values that are never removed. Finding one takes no lock; adding one needs the probe's. */
#ifndef TTCENSUS_INTERN_H
#define TTCENSUS_INTERN_H

#include "probe.h"

#pragma GCC visibility push(hidden)

enum role {
    ROLE_NAME,     /* family */
    ROLE_ROW,      /* family, function, tiles: what the key limit counts */
    ROLE_KEY,      /* family, function, tiles, device */
    ROLE_BATCH,    /* the id of a key in `device`, and a depth in `tiles` */
    ROLE_FILTERED, /* family */
};

struct text {
    const char *bytes;
    uint32_t length;
};

struct value {
    enum role role;
    uint32_t device;
    uint32_t tiles;
    struct text family;
    struct text function;
};

struct interned {
    uint64_t hash;
    struct value value;
    uint32_t id;
    uint32_t offset; /* of its record, in the segment of `generation` */
    uint32_t generation;
    char bytes[];
};

struct interned *ttci_find(const struct value *value);
struct interned *ttci_intern(const struct value *value); /* NULL when there is no room */
struct interned *ttci_interned(uint32_t id);             /* needs the lock */
bool ttci_can_intern(void);

#pragma GCC visibility pop

#endif
