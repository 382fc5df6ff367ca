#include "record/rows.h"

#include "base/memory.h"
#include "segment/segment.h"

bool ttci_ensure_capacity(void ***table, uint32_t *capacity, uint32_t id) {
    if (id < *capacity) {
        return true;
    }
    void **longer = ttci_allocate((2 * id + 64) * sizeof *longer);
    if (longer == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < *capacity; i++) {
        if ((*table)[i] != NULL) {
            longer[i] = (*table)[i];
        }
    }
    ttci_free(*table, *capacity * sizeof *longer);
    *table = longer;
    *capacity = 2 * id + 64;
    return true;
}

bool ttci_has_seen(const struct workload *workload, uint32_t id) {
    return id < workload->state.capacity && workload->state.rows_by_id[id] != NULL;
}

static struct row *add_row(struct workload *workload, uint32_t key_offset) {
    struct row *row = ttci_allocate(sizeof *row);
    if (row == NULL) {
        return NULL;
    }
    row->growth = ttci_append_for_steps(KIND_GROWTH, sizeof *row->growth);
    if (row->growth != NULL) {
        row->growth->workload = ttci_workload_offset(workload);
        row->growth->key = key_offset;
    }
    row->next = load_relaxed(&workload->state.rows);
    store_release(&workload->state.rows, row);
    workload->state.row_count++;
    return row;
}

struct chip_row *ttci_chip_row_of(struct workload *workload, uint32_t row_id, uint32_t key_id, uint32_t key_offset) {
    struct workload_state *state = &workload->state;
    if (!ttci_ensure_capacity(&state->rows_by_id, &state->capacity, (uint32_t)max_of(row_id, key_id))) {
        return NULL;
    }
    if (state->rows_by_id[row_id] == NULL) {
        state->rows_by_id[row_id] = add_row(workload, key_offset);
    }
    struct chip_row *chip_row = state->rows_by_id[key_id];
    if (chip_row == NULL && state->rows_by_id[row_id] != NULL && (chip_row = ttci_allocate(sizeof *chip_row)) != NULL) {
        *chip_row = (struct chip_row){.row = state->rows_by_id[row_id]};
        state->rows_by_id[key_id] = chip_row;
    }
    return chip_row;
}
