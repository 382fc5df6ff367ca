#include "record/keys.h"

#include "base/lock.h"
#include "base/settings.h"
#include "base/warning.h"
#include "record/rows.h"
#include "segment/segment.h"

/* Up to this key limit, the segment keeps its default size. */
enum { HARMLESS_MAX_KEYS = 8192 };

/* How many keys may still be made while their workload is full. Another workload may use them later. */
static _Atomic int32_t spare_keys = 65536;

static struct value row_of(struct value key) {
    key.role = ROLE_ROW;
    key.device = 0;
    key.is_cut = false;
    return key;
}

static bool may_make(const struct value *key) {
    struct value row = row_of(*key);
    return !load_relaxed(&recording_workload()->state.has_overflowed) || ttci_find(&row) != NULL ||
           (load_relaxed(&spare_keys) > 0 && add_shared(&spare_keys, -1) > 0);
}

uint32_t ttci_id_of(const struct value *value) {
    const struct interned *found = ttci_find(value);
    if (likely(found != NULL)) {
        return found->id;
    }
    /* Refused without a lock or a byte of memory, however many such keys the program makes up. */
    if (!ttci_can_intern(value->role) || (value->role == ROLE_KEY && !may_make(value))) {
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

static uint32_t place_name(struct quota *quota, struct text text) {
    struct interned *name = ttci_intern(&(struct value){.role = ROLE_NAME, .family = text});
    if (name != NULL && !is_placed(name)) {
        set_placed(name, ttci_append_text(quota, text.bytes, text.length));
    }
    return name == NULL ? 0 : name->offset;
}

static void refuse(struct workload *workload, bool for_space) {
    if (!atomic_exchange(&workload->state.has_overflowed, true)) {
        ttci_warn("new rows of \"%s\" are dropped from now on: its %u keys %s. Other workloads go on. Round its widths "
                  "to fewer values, or choose families with TTCENSUS_FAMILY%s",
                  workload->name, workload->state.row_count,
                  for_space ? "fill its quota of the segment, on all chips and threads" : "are the key limit",
                  for_space || ttci_settings.max_keys >= HARMLESS_MAX_KEYS ? ""
                                                                           : ", or raise TTCENSUS_MAX_KEYS up to 8192");
    }
}

/* The id of the key's row, or 0 when the workload has no space for it. */
static uint32_t admit(struct workload *workload, const struct value *key) {
    struct value value = row_of(*key);
    const struct interned *row = ttci_find(&value);
    bool is_new = row == NULL || !ttci_has_seen(workload, row->id);
    bool is_at_limit = is_new && workload->state.row_count >= ttci_settings.max_keys;
    if (is_at_limit || !ttci_has_space_for_rows(&workload->state.quota)) {
        refuse(workload, !is_at_limit);
        return 0;
    }
    row = ttci_intern(&value);
    return row == NULL ? 0 : row->id;
}

enum loss ttci_place_key(struct workload *workload, uint32_t id, struct placed_key *placed) {
    struct quota *quota = &workload->state.quota;
    struct interned *key = ttci_interned(id);
    const struct interned *base = base_of(key);
    if (base == NULL) {
        return id == KEY_ZERO_TILES ? LOSS_ZERO_TILES : LOSS_TABLE_FULL;
    }
    if (base->value.role == ROLE_FILTERED) {
        placed->family = place_name(quota, base->value.family);
        return LOSS_FILTERED;
    }
    uint32_t row = base->value.role == ROLE_KEY ? admit(workload, &base->value) : 0;
    if (row == 0) {
        return LOSS_TABLE_FULL;
    }
    placed->family = place_name(quota, base->value.family);
    placed->device = base->value.device;
    placed->depth = key == base ? 1 : key->value.tiles;
    if (!is_placed(key)) {
        uint32_t function = place_name(quota, base->value.function);
        struct key_record *record =
            placed->family == 0 || function == 0 ? NULL : ttci_append(quota, KIND_KEY, sizeof *record);
        if (record == NULL) {
            return LOSS_TABLE_FULL;
        }
        *record = (struct key_record){record->record, placed->family, function,          base->value.tiles,
                                      placed->device, placed->depth,  base->value.is_cut};
        set_placed(key, ttci_offset(record));
    }
    placed->offset = key->offset;
    placed->chip_row = ttci_chip_row_of(workload, row, base->id, key->offset);
    return placed->chip_row == NULL ? LOSS_TABLE_FULL : LOSSES;
}
