/* The families that the runtime's census leaves out. */
#include "brackets.h"
#include "calls.h"
#include "matmuls.h"
#include "wrap.h"

#if EVERY_WRAPPER || ONLY_pn_tt_matvec_enqueue
WRAP(int, pn_tt_matvec_enqueue, void *device, const void *weight, const void *input, const void *output) {
    ttcp_matmul_queueing();
    return ttcp_matmul_queued(__real_pn_tt_matvec_enqueue(device, weight, input, output));
}
#endif

#if EVERY_WRAPPER || ONLY_pn_tt_matvec_resident
WRAP(int, pn_tt_matvec_resident, void *device, const void *weight, const void *input, const void *output) {
    ttcp_matmul_queueing();
    ttcp_matmul_queued(0);
    ttc_span wait;
    ttcp_flushing(&wait);
    return ttcp_flushed(&wait, __real_pn_tt_matvec_resident(device, weight, input, output), true);
}
#endif

#if EVERY_WRAPPER || ONLY_pn_tt_matvec_flush
WRAP(int, pn_tt_matvec_flush, void *device) {
    ttc_span wait;
    ttcp_flushing(&wait);
    return ttcp_flushed(&wait, __real_pn_tt_matvec_flush(device), true);
}
#endif

#if EVERY_WRAPPER || ONLY_pn_tt_matmul_group_flush
WRAP(int, pn_tt_matmul_group_flush, void *device) {
    ttc_span wait;
    ttcp_flushing(&wait);
    return ttcp_flushed(&wait, __real_pn_tt_matmul_group_flush(device), false);
}
#endif

#if EVERY_WRAPPER || ONLY_pn_tt_rope
WRAP(int, pn_tt_rope, void *device, const void *input, const void *output, uint32_t heads, uint32_t position) {
    struct call call;
    ttcp_call_begin(&call, "rope", "rotate");
    return ttcp_record_call(&call, __real_pn_tt_rope(device, input, output, heads, position));
}
#endif

#if EVERY_WRAPPER || ONLY_pn_tt_kv_append
WRAP(int, pn_tt_kv_append, void *device, uint32_t layer, bool values, const void *source, uint32_t position) {
    struct call call;
    ttcp_call_begin(&call, "kv", "append");
    return ttcp_record_call(&call, __real_pn_tt_kv_append(device, layer, values, source, position));
}
#endif

#if EVERY_WRAPPER || ONLY_pn_tt_attention
WRAP(int, pn_tt_attention, void *device, uint32_t layer, const void *query, const void *output, uint32_t positions) {
    struct call call;
    ttcp_call_begin(&call, "attention", "decode");
    return ttcp_record_call(&call, __real_pn_tt_attention(device, layer, query, output, positions));
}
#endif

#if EVERY_WRAPPER || ONLY_pn_tt_gdn_conv_oncard
WRAP(int, pn_tt_gdn_conv_oncard, void *device, uint32_t layer) {
    struct call call;
    ttcp_call_begin(&call, "gdn", "conv");
    return ttcp_record_call(&call, __real_pn_tt_gdn_conv_oncard(device, layer));
}
#endif

#if EVERY_WRAPPER || ONLY_pn_tt_gdn_delta_oncard
WRAP(int, pn_tt_gdn_delta_oncard, void *device, uint32_t layer, const float *decay, const float *beta) {
    struct call call;
    ttcp_call_begin(&call, "gdn", "delta");
    return ttcp_record_call(&call, __real_pn_tt_gdn_delta_oncard(device, layer, decay, beta));
}
#endif
