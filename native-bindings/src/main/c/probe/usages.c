#include "usages.h"

#include "segment.h"

#include <stdlib.h>
#include <string.h>

/* As OpKind.java has them, in lower case and without underscores. A caret stands for the name's start. */
static const char *const COLLECTIVES[] = {"allgather",    "allreduce",    "alltoall", "allbroadcast", "reducescatter",
                                          "reducetoroot", "pointtopoint", "neighbor", "barrier",      "fabric",
                                          "^ring",        "^send",        "^recv",    "^broadcast"};

static bool is_collective(struct text family) {
    char name[1024 + 2] = "^";
    size_t length = 1;
    for (uint32_t i = 0; i < family.length && length < sizeof name - 1; i++) {
        char letter = family.bytes[i];
        if (letter != '_') {
            name[length++] = (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
        }
    }
    for (size_t i = 0; i < sizeof COLLECTIVES / sizeof *COLLECTIVES; i++) {
        if (strstr(name, COLLECTIVES[i]) != NULL) {
            return true;
        }
    }
    return false;
}

bool ttci_make_room(void ***table, uint32_t *capacity, uint32_t id) {
    if (id < *capacity) {
        return true;
    }
    void **longer = calloc(2 * id + 64, sizeof *longer);
    if (longer == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < *capacity; i++) {
        if ((*table)[i] != NULL) {
            longer[i] = (*table)[i];
        }
    }
    free(*table);
    *table = longer;
    *capacity = 2 * id + 64;
    return true;
}

bool ttci_has_usage(const struct workload *workload, uint32_t id) {
    return id < workload->holds.capacity && workload->holds.usages[id] != NULL;
}

static struct row_usage *add_row(struct workload *workload, struct text family, uint32_t key_offset) {
    struct row_usage *row = calloc(1, sizeof *row);
    if (row == NULL) {
        return NULL;
    }
    row->is_collective = is_collective(family);
    row->trend = ttci_append_for_steps(KIND_TREND, sizeof *row->trend);
    if (row->trend != NULL) {
        row->trend->workload = ttci_workload_offset(workload);
        row->trend->key = key_offset;
    }
    row->next = load_relaxed(&workload->holds.rows);
    store_release(&workload->holds.rows, row);
    workload->holds.row_count++;
    return row;
}

struct usage *ttci_usage_of(struct workload *workload, uint32_t row, const struct interned *key, uint32_t key_offset) {
    struct holdings *holds = &workload->holds;
    if (!ttci_make_room(&holds->usages, &holds->capacity, row > key->id ? row : key->id)) {
        return NULL;
    }
    if (holds->usages[row] == NULL) {
        holds->usages[row] = add_row(workload, key->value.family, key_offset);
    }
    struct usage *usage = holds->usages[key->id];
    if (usage == NULL && holds->usages[row] != NULL && (usage = malloc(sizeof *usage)) != NULL) {
        *usage = (struct usage){.row = holds->usages[row], .key = key_offset, .device = key->value.device};
        holds->usages[key->id] = usage;
    }
    return usage;
}
