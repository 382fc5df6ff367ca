/* The families that the runtime's census leaves out. */
#include "brackets.h"
#include "calls.h"
#include "matmuls.h"
#include "wrap.h"

WRAP(int, pn_tt_matvec_enqueue, void *device, const void *weight, const void *input, const void *output) {
    ttcp_matmul_queueing();
    return ttcp_matmul_queued(__real_pn_tt_matvec_enqueue(device, weight, input, output));
}

WRAP(int, pn_tt_matvec_resident, void *device, const void *weight, const void *input, const void *output) {
    ttcp_matmul_queueing();
    ttcp_matmul_queued(0);
    ttc_span wait;
    ttcp_flushing(&wait);
    return ttcp_flushed(&wait, __real_pn_tt_matvec_resident(device, weight, input, output), true);
}

WRAP(int, pn_tt_matvec_flush, void *device) {
    ttc_span wait;
    ttcp_flushing(&wait);
    return ttcp_flushed(&wait, __real_pn_tt_matvec_flush(device), true);
}

WRAP(int, pn_tt_matmul_group_flush, void *device) {
    ttc_span wait;
    ttcp_flushing(&wait);
    return ttcp_flushed(&wait, __real_pn_tt_matmul_group_flush(device), false);
}

WRAP(int, pn_tt_rope, void *device, const void *input, const void *output, uint32_t heads, uint32_t position) {
    struct call call;
    ttcp_call_begin(&call, "rope", "rotate");
    return ttcp_record_call(&call, __real_pn_tt_rope(device, input, output, heads, position));
}

WRAP(int, pn_tt_kv_append, void *device, uint32_t layer, bool values, const void *source, uint32_t position) {
    struct call call;
    ttcp_call_begin(&call, "kv", "append");
    return ttcp_record_call(&call, __real_pn_tt_kv_append(device, layer, values, source, position));
}

WRAP(int, pn_tt_attention, void *device, uint32_t layer, const void *query, const void *output, uint32_t positions) {
    struct call call;
    ttcp_call_begin(&call, "attention", "decode");
    return ttcp_record_call(&call, __real_pn_tt_attention(device, layer, query, output, positions));
}

WRAP(int, pn_tt_gdn_conv_oncard, void *device, uint32_t layer) {
    struct call call;
    ttcp_call_begin(&call, "gdn", "conv");
    return ttcp_record_call(&call, __real_pn_tt_gdn_conv_oncard(device, layer));
}

WRAP(int, pn_tt_gdn_delta_oncard, void *device, uint32_t layer, const float *decay, const float *beta) {
    struct call call;
    ttcp_call_begin(&call, "gdn", "delta");
    return ttcp_record_call(&call, __real_pn_tt_gdn_delta_oncard(device, layer, decay, beta));
}
