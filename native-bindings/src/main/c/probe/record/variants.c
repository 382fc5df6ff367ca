#include "record/variants.h"

#include "base/lock.h"
#include "base/warning.h"
#include "record/keys.h"
#include "segment/segment.h"

#include <string.h>

enum refusal { REFUSED_EMPTY, REFUSED_LONG, REFUSED_SPECS, REFUSED_VARIANTS, REFUSED_SPACE, REFUSALS };

_Static_assert(MAX_SPEC_BYTES == 4095 && MAX_SPECS == 8192, "the warnings and ttcensus.h give these figures");

static const char *const WARNINGS[REFUSALS] = {
    [REFUSED_EMPTY] = "a spec is null or empty",
    [REFUSED_LONG] = "a spec is longer than 4095 bytes",
    [REFUSED_SPECS] = "there are more than 8192 specs, or a prefill adds one beyond the first 4096",
    [REFUSED_VARIANTS] = "there are too many variants on all chips and threads together",
    [REFUSED_SPACE] = "TTCENSUS_DIR has no space to spare for variants",
};

static atomic_bool warned[REFUSALS];
static uint32_t variant_records;

static void refuse(enum refusal refusal) {
    if (!load_relaxed(&warned[refusal]) && !atomic_exchange(&warned[refusal], true)) {
        ttci_lock(); /* keeps errno, and defers a cancellation */
        ttci_warn("%s: such ops count in their rows, but get no limit or cause", WARNINGS[refusal]);
        ttci_unlock();
    }
}

/* A secondary workload, or one that has hit its limit, may use only half of the specs and variants. */
static bool must_leave_half(const struct workload *workload) {
    return workload->is_secondary || load_relaxed(&workload->state.has_overflowed);
}

static uint32_t id_of(const struct value *value) {
    if (must_leave_half(recording_workload()) && ttci_is_half_used(value->role) && ttci_find(value) == NULL) {
        return KEY_DROPPED;
    }
    return ttci_id_of(value);
}

struct description ttci_description_of(uint32_t id) {
    const struct interned *key = ttci_interned(id);
    if (key == NULL || key->value.role != ROLE_DESCRIBED) {
        return (struct description){id, 0};
    }
    return (struct description){key->value.device, key->value.tiles};
}

uint32_t ttci_spec_id(const char *spec) {
    uint32_t length = spec == NULL ? 0 : (uint32_t)strnlen(spec, MAX_SPEC_BYTES + 1);
    if (length == 0 || length > MAX_SPEC_BYTES) {
        refuse(length == 0 ? REFUSED_EMPTY : REFUSED_LONG);
        return 0;
    }
    uint32_t id = id_of(&(struct value){.role = ROLE_SPEC, .family = {spec, length}});
    if (id == KEY_DROPPED) {
        refuse(REFUSED_SPECS);
        return 0;
    }
    return id;
}

uint32_t ttci_described_id(struct description description) {
    if (description.spec == 0 || description.plain < FIRST_KEY) {
        return description.plain;
    }
    uint32_t id =
        id_of(&(struct value){.role = ROLE_DESCRIBED, .device = description.plain, .tiles = description.spec});
    if (id == KEY_DROPPED) {
        refuse(REFUSED_VARIANTS);
        return description.plain;
    }
    return id;
}

static bool place_spec(struct interned *spec) {
    if (!is_placed(spec)) {
        struct text text = spec->value.family;
        struct text_record *record = ttci_append_optional(KIND_SPEC, sizeof *record + text.length);
        set_placed(spec, ttci_fill_text(record, text.bytes, text.length));
    }
    return is_placed(spec);
}

struct counter_block *ttci_append_variant(const struct workload *workload, const struct counter_block *plain,
                                          uint32_t spec) {
    if (variant_records >= MAX_VARIANT_RECORDS / (must_leave_half(workload) ? 2 : 1)) {
        refuse(REFUSED_VARIANTS);
        return NULL;
    }
    struct interned *text = ttci_interned(spec);
    struct counter_block *block = place_spec(text) ? ttci_append_optional(KIND_CLEAN, plain->record.bytes) : NULL;
    struct variant_record *variant = NULL;
    if (block != NULL) {
        block->workload = plain->workload;
        block->key = plain->key;
        variant = ttci_append_optional(KIND_VARIANT, sizeof *variant);
    }
    if (variant == NULL) {
        refuse(REFUSED_SPACE);
        return NULL;
    }
    variant->block = ttci_offset(block);
    variant->spec = text->offset;
    variant_records++;
    ttci_publish();
    return block;
}

void ttci_forget_variants(void) {
    variant_records = 0;
}
