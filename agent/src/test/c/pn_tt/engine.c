/* The runtime's public call for one request. Its user's callback is slow once. */
#include "runtime.h"

#include <stddef.h>
#include <unistd.h>

int pn_stream(struct device *device, void *state, const char *prompt, int most, void *sampling, void *callback,
              void *context) {
    pn_qwen35moe_prefill_tt(device, NULL, 40, state);
    for (int token = 1; token < most; token++) {
        usleep(token == 3 && prompt != NULL ? 1100000 : 0);
        forward(device, 1);
    }
    return sampling == callback && callback == context ? most : -1;
}
