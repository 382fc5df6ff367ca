/* Gives each value an id, and never removes one. Finding a value takes no lock; adding one needs the lock. */
#pragma once

#include "base/compiler.h"

/* The ids below FIRST_KEY have no value. */
enum { KEY_OFF, KEY_DROPPED, KEY_ZERO_TILES, FIRST_KEY };

enum role {
    ROLE_NAME,      /* family */
    ROLE_ROW,       /* family, function, tiles: what the key limit counts */
    ROLE_KEY,       /* family, function, tiles, device */
    ROLE_BATCH,     /* the id of a key in `device`, and a depth in `tiles` */
    ROLE_FILTERED,  /* family */
    ROLE_SPEC,      /* its text in `family` */
    ROLE_DESCRIBED, /* the id of a key or a batch in `device`, and that of a spec in `tiles` */
};

struct text {
    const char *bytes;
    uint32_t length;
};

struct value {
    enum role role;
    uint32_t device;
    uint32_t tiles;
    bool is_cut; /* for ROLE_KEY: whether one of its names was longer */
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

INTERNAL struct interned *ttci_find(const struct value *value);
INTERNAL struct interned *ttci_intern(const struct value *value); /* NULL when no id or no memory is left */
INTERNAL struct interned *ttci_interned(uint32_t id);             /* NULL for an id without a value */
INTERNAL bool ttci_can_intern(enum role role);
INTERNAL bool ttci_is_half_used(enum role role); /* for ROLE_SPEC and ROLE_DESCRIBED */
INTERNAL bool ttci_is_key(uint32_t id);
