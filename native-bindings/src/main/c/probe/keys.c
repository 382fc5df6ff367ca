#include "keys.h"

#include "lock.h"
#include "segment.h"
#include "settings.h"

static _Atomic uint32_t row_count;

static struct value row_of(struct value key) {
    key.role = ROLE_ROW;
    key.device = 0;
    return key;
}

static bool has_room_for(const struct value *row) {
    return load_acquire(&row_count) < ttci_settings.max_keys || ttci_find(row) != NULL;
}

uint32_t ttci_id_of(const struct value *value) {
    const struct interned *found = ttci_find(value);
    if (likely(found != NULL)) {
        return found->id;
    }
    /* Refused without a lock or a byte of memory, however many such keys the program makes up. */
    struct value row = row_of(*value);
    if (!ttci_can_intern(value->role) || (value->role == ROLE_KEY && !has_room_for(&row))) {
        return KEY_DROPPED;
    }
    ttci_lock();
    found = ttci_intern(value);
    ttci_unlock();
    return found == NULL ? KEY_DROPPED : found->id;
}

/* The unbatched key behind an id, which may itself be a batch's. */
static struct interned *base_of(struct interned *key) {
    while (key != NULL && key->value.role == ROLE_BATCH) {
        key = ttci_interned(key->value.device);
    }
    return key;
}

bool ttci_has_row(uint32_t id) {
    const struct interned *base = base_of(ttci_interned(id));
    return base != NULL && base->value.role == ROLE_KEY;
}

static uint32_t place_name(struct text text) {
    struct interned *name = ttci_intern(&(struct value){.role = ROLE_NAME, .family = text});
    if (name != NULL && !is_placed(name)) {
        set_placed(name, ttci_append_text(text.bytes, text.length, false));
    }
    return name == NULL ? 0 : name->offset;
}

static bool admit(const struct value *key) {
    struct value row = row_of(*key);
    if (ttci_find(&row) != NULL) {
        return true;
    }
    if (!has_room_for(&row) || ttci_intern(&row) == NULL) {
        return false;
    }
    store_release(&row_count, load_relaxed(&row_count) + 1);
    return true;
}

enum loss ttci_place_key(uint32_t id, struct placed_key *placed) {
    struct interned *key = ttci_interned(id);
    const struct interned *base = base_of(key);
    if (base == NULL) {
        return id == KEY_ZERO_TILES ? LOSS_ZERO_TILES : LOSS_TABLE_FULL;
    }
    if (base->value.role == ROLE_FILTERED) {
        placed->family = place_name(base->value.family);
        return LOSS_FILTERED;
    }
    if (base->value.role != ROLE_KEY || !admit(&base->value)) {
        return LOSS_TABLE_FULL;
    }
    placed->family = place_name(base->value.family);
    placed->device = base->value.device;
    placed->depth = key == base ? 1 : key->value.tiles;
    if (!is_placed(key)) {
        uint32_t function = place_name(base->value.function);
        enum record_kind kind = base->value.tiles == 0 ? KIND_KEY | WITHOUT_TILES : KIND_KEY;
        struct key_record *record = placed->family == 0 || function == 0 ? NULL : ttci_append(kind, sizeof *record);
        if (record == NULL) {
            return LOSS_TABLE_FULL;
        }
        *record = (struct key_record){record->record,    placed->family, function,
                                      base->value.tiles, placed->device, placed->depth};
        set_placed(key, ttci_offset(record));
    }
    placed->offset = key->offset;
    return LOSSES;
}
