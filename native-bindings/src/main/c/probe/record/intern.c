#include "record/intern.h"

#include "base/memory.h"
#include "segment/layout.h"

#include <string.h>

enum { FIRST_SLOTS = 1024 };

/* Specs and described keys have separate supplies of ids, so that they cannot use up those of rows. */
static _Atomic uint32_t row_ids_left = (1 << 20) - FIRST_KEY;
static _Atomic uint32_t spec_ids_left = MAX_SPECS;
static _Atomic uint32_t described_ids_left = 2 * MAX_VARIANT_RECORDS; /* each may have a batched form */

/* Open addressing, at most half full. An outgrown table is kept, because a reader may still be in it. */
struct table {

    struct interned **by_id;
    size_t slot_count;
    struct interned *_Atomic slots[];
};

static struct table *_Atomic current;
static _Atomic uint32_t next_id = FIRST_KEY;

static _Atomic uint32_t *ids_left(enum role role) {
    return role == ROLE_SPEC ? &spec_ids_left : role == ROLE_DESCRIBED ? &described_ids_left : &row_ids_left;
}

static uint64_t mix(uint64_t hash, struct text text) {
    for (uint32_t i = 0; i < text.length; i++) {
        hash = hash * 33 + (unsigned char)text.bytes[i];
    }
    return (hash ^ hash >> 29) * 0x9E3779B97F4A7C15ULL;
}

static uint64_t hash_of(const struct value *value) {
    uint64_t numbers = ((uint64_t)value->device << 32 | value->tiles) * 0xD6E8FEB86659FD93ULL + value->role;
    return mix(mix(numbers, value->family), value->function) >> 32;
}

static bool same_text(struct text one, struct text other) {
    return one.length == other.length && (one.length == 0 || memcmp(one.bytes, other.bytes, one.length) == 0);
}

static bool same(const struct value *one, const struct value *other) {
    return one->role == other->role && one->device == other->device && one->tiles == other->tiles &&
           one->is_cut == other->is_cut && same_text(one->family, other->family) &&
           same_text(one->function, other->function);
}

struct interned *ttci_find(const struct value *value) {
    struct table *table = load_acquire(&current);
    if (table == NULL) {
        return NULL;
    }
    uint64_t hash = hash_of(value);
    for (size_t slot = hash;; slot++) {
        struct interned *found = load_acquire(&table->slots[slot & (table->slot_count - 1)]);
        if (found == NULL || (found->hash == hash && same(&found->value, value))) {
            return found;
        }
    }
}

static void insert(struct table *table, struct interned *item) {
    size_t slot = item->hash;
    while (load_relaxed(&table->slots[slot & (table->slot_count - 1)]) != NULL) {
        slot++;
    }
    store_release(&table->slots[slot & (table->slot_count - 1)], item);
}

static struct table *table_with_capacity_for(uint32_t id) {
    struct table *old = load_relaxed(&current);
    if (old != NULL && id < old->slot_count / 2) {
        return old;
    }
    size_t slot_count = old == NULL ? FIRST_SLOTS : 2 * old->slot_count;
    struct table *table = ttci_allocate(sizeof *table + (slot_count + slot_count / 2) * sizeof(void *));
    if (table == NULL) {
        return NULL;
    }
    struct interned **by_id = table->by_id = (struct interned **)(table->slots + slot_count);
    table->slot_count = slot_count;
    for (uint32_t each = FIRST_KEY; old != NULL && each < id; each++) {
        by_id[each] = old->by_id[each];
        insert(table, by_id[each]);
    }
    store_release(&current, table);
    return table;
}

static char *copy_text(struct text *text, char *place) {
    if (text->length > 0) {
        text->bytes = memcpy(place, text->bytes, text->length);
    }
    return place + text->length;
}

struct interned *ttci_intern(const struct value *value) {
    struct interned *item = ttci_find(value);
    if (item != NULL || !ttci_can_intern(value->role)) {
        return item;
    }
    uint32_t id = load_relaxed(&next_id);
    struct table *table = table_with_capacity_for(id);
    item = table == NULL ? NULL : ttci_allocate(sizeof *item + value->family.length + value->function.length);
    if (item != NULL) {
        item->hash = hash_of(value);
        item->value = *value;
        item->id = id;
        copy_text(&item->value.function, copy_text(&item->value.family, item->bytes));
        store_relaxed(ids_left(value->role), load_relaxed(ids_left(value->role)) - 1);
        table->by_id[id] = item;
        /* The id is valid before another thread can find it. */
        store_release(&next_id, id + 1);
        insert(table, item);
    }
    return item;
}

struct interned *ttci_interned(uint32_t id) {
    return id >= FIRST_KEY && ttci_is_key(id) ? load_acquire(&current)->by_id[id] : NULL;
}

bool ttci_can_intern(enum role role) {
    return load_relaxed(ids_left(role)) > 0;
}

bool ttci_is_half_used(enum role role) {
    return load_relaxed(ids_left(role)) <= (role == ROLE_SPEC ? MAX_SPECS / 2 : MAX_VARIANT_RECORDS);
}

bool ttci_is_key(uint32_t id) {
    return id != KEY_OFF && id < load_acquire(&next_id);
}
