/* One request: a prompt of 40 tokens, ten forward passes with replays and failures, and by default two speculative
 * cycles. */
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef OWN_STEPS
#include <ttcensus.h>
#endif

int main(void) {
    static struct device device;
    if (getenv("REQUESTS") != NULL) {
        printf("%d\n", pn_stream(&device, &device, "slow", 5, NULL, NULL, NULL));
        usleep(500000);
        return pn_stream(&device, &device, NULL, 5, NULL, NULL, NULL) != 5;
    }
    printf("%d\n", pn_qwen35moe_prefill_tt(&device, NULL, 40, &device) == &device);
    for (uint64_t number = 1; number <= 10; number++) {
        device.eltwise[0].failed_waits_left = number == 2 || number == 3;
        device.eltwise[1].hangs = number == 2 && getenv("HANG") != NULL;
        device.eltwise[1].stalls = number == 10 && getenv("STALL") != NULL;
        device.attention.refusals_left = number == 4;
        device.refused_flushes_left = number == 5;
        forward(&device, number);
#ifdef OWN_STEPS
        ttc_step(1);
#endif
    }
    for (int cycle = 0; cycle < 2 && is_on("PN_TT_SPEC"); cycle++) {
        bool is_wrapped = getenv("UNKNOWN_CYCLE") == NULL;
        printf("%d\n",
               is_wrapped ? pn_qwen35moe_tt_spec_step(&device, NULL, 0, NULL, 0, NULL) : unwrapped_spec_step(&device));
    }
    if (getenv("GIVE_UP") != NULL) {
        const uint32_t words[] = {1};
        device.unseen.refusals_left = 1;
        printf("%d\n", pn_tt_residency_submit(&device.unseen, 9, words, 7));
        forward(&device, 11);
    }
}
