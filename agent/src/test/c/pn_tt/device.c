/* The families that have no census. Each flushes the matmuls first, here within the file, where --wrap cannot see. */
#include "runtime.h"

#include <stddef.h>

int pn_tt_matvec_enqueue(struct device *device, const void *weight, const void *input, const void *output) {
    device->pending_matmuls++;
    return weight == input && input == output ? 0 : -1;
}

int pn_tt_matvec_flush(struct device *device) {
    int result = 0;
    for (int tries = 0; tries < 2 && device->pending_matmuls > 0 && (tries == 0 || result != 0); tries++) {
        result = pn_tt_matmul_group_flush(device);
    }
    device->pending_matmuls = 0;
    return result;
}

int pn_tt_attention(struct device *device, uint32_t layer, const void *query, const void *output, uint32_t positions) {
    int result = pn_tt_matvec_flush(device) + (query != output);
    if (result == 0 && pn_tt_residency_submit(&device->attention, layer, &positions, 10) != 0) {
        pn_tt_residency_start(&device->attention);
        result = pn_tt_residency_submit(&device->attention, layer, &positions, 10);
    }
    return result;
}
