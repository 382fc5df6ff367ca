#include "card.h"

#include <stddef.h>
#include <time.h>

static void work(uint32_t tiles) {
    struct timespec cost = {0, 200000 + 100000L * tiles};
    while (nanosleep(&cost, &cost) != 0) {
    }
}

int card_submit(const char *function, uint32_t tiles, bool refuse, uint64_t *sum) {
    work(tiles);
    *sum = *sum * 31 + tiles + (function == NULL ? 0 : (unsigned char)function[0]);
    return refuse ? -1 : 0;
}

void card_rearm(void) {
    work(0);
}

bool card_replaying(uint32_t opcode, int rearms, uint32_t copies, uint32_t chip, uint64_t *sum, int unused,
                    uint32_t tiles) {
    for (int i = 0; i < rearms; i++) {
        card_rearm();
    }
    work(tiles);
    *sum = *sum * 31 + opcode + copies + chip + (uint32_t)unused;
    return true;
}

int card_poke(int value) {
    return value;
}
