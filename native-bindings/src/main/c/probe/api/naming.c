/* The public calls that say what samples count under: keys and workloads. */
#include "api/startup.h"
#include "base/lock.h"
#include "base/settings.h"
#include "base/text.h"
#include "record/keys.h"
#include "record/variants.h"
#include "record/workloads.h"
#include "ttcensus.h"

static struct text name_of(const char *name) {
    if (name == NULL || name[0] == '\0') {
        return (struct text){"-", 1};
    }
    return (struct text){name, ttci_truncated_length(name, ttci_settings.name_bytes)};
}

static bool is_cut(const char *name, struct text kept) {
    return kept.bytes == name && name[kept.length] != '\0';
}

uint32_t ttc_batch_depth(const char *family) {
    ttci_start();
    return ttci_settings.batch_depth > 1 && ttci_list_allows(ttci_settings.batch_families, family)
               ? ttci_settings.batch_depth
               : 1;
}

static ttc_key key_of(uint32_t device, const char *family, const char *function, uint32_t tiles, bool has_tiles) {
    ttci_start();
    ttc_key flags = ttci_settings.batch_depth > 1 && ttc_batch_depth(family) > 1 ? KEY_BATCHABLE : 0;
    if (ttci_settings.disabled) {
        return flags | KEY_OFF;
    }
    if (ttci_settings.recorded_families != NULL && !ttci_list_allows(ttci_settings.recorded_families, family)) {
        return flags | ttci_id_of(&(struct value){.role = ROLE_FILTERED, .family = name_of(family)});
    }
    if (has_tiles && tiles == 0) {
        return flags | KEY_ZERO_TILES;
    }
    struct value key = {ROLE_KEY, device, tiles, false, name_of(family), name_of(function)};
    key.is_cut = is_cut(family, key.family) || is_cut(function, key.function);
    return flags | ttci_id_of(&key);
}

ttc_key ttc_key_of(uint32_t device, const char *family, const char *function, uint32_t tiles) {
    return key_of(device, family, function, tiles, true);
}

ttc_key ttc_key_without_tiles(uint32_t device, const char *family, const char *function) {
    return key_of(device, family, function, 0, false);
}

ttc_key ttc_key_batched(ttc_key key, uint32_t copies) {
    uint32_t id = key & KEY_ID_MASK;
    if (id < FIRST_KEY || !ttci_is_key(id)) {
        return key;
    }
    if (copies <= 1 && (key & KEY_BATCHED) == 0) {
        return key;
    }
    /* A batch belongs to the key without a spec, so that all variants share its records. */
    struct description description = ttci_description_of(id);
    struct value batch = {.role = ROLE_BATCH, .device = description.plain, .tiles = copies > 1 ? copies : 1};
    description.plain = ttci_id_of(&batch);
    return (key & KEY_BATCHABLE) | KEY_BATCHED | ttci_described_id(description);
}

ttc_key ttc_key_described(ttc_key key, const char *spec) {
    uint32_t plain = ttci_description_of(key & KEY_ID_MASK).plain;
    if (!ttci_has_row(plain)) {
        return key;
    }
    return (key & ~(ttc_key)KEY_ID_MASK) | ttci_described_id((struct description){plain, ttci_spec_id(spec)});
}

static struct workload *workload_of(const char *name, const char *clock) {
    enum clock_kind kind = ttci_clock_named(clock);
    if (name == NULL || name[0] == '\0' || kind == CLOCK_KINDS) {
        return NULL;
    }
    ttci_start();
    return ttci_workload_named(name, kind);
}

int ttc_set_workload(const char *name, const char *clock) {
    struct workload *workload = workload_of(name, clock);
    if (workload == NULL) {
        return -1;
    }
    store_release(&ttci_workload, workload);
    ttci_restart_step_clock();
    return ttci_is_beyond_limit(workload) ? -1 : 0;
}

int ttc_record_into(const char *name, const char *clock) {
    struct workload *workload = workload_of(name, clock);
    if (workload == NULL && name != NULL) {
        return -1;
    }
    ttci_thread_workload = workload;
    return ttci_is_beyond_limit(workload) ? -1 : 0;
}
