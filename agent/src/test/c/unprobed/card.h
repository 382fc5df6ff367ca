/* A stand-in for a card's runtime. It knows nothing of ttcensus. */
#ifndef CARD_H
#define CARD_H

#include <stdbool.h>
#include <stdint.h>

/* Takes at least 200 µs + 100 µs a tile. 0, or -1 when told to refuse. */
int card_submit(const char *function, uint32_t tiles, bool refuse, uint64_t *sum);
void card_rearm(void);

/* Re-arms by itself. The seventh argument is passed on the stack. */
bool card_replaying(uint32_t opcode, int rearms, uint32_t copies, uint32_t chip, uint64_t *sum, int unused,
                    uint32_t tiles);

/* Takes no time, and returns its argument. */
int card_poke(int value);

#endif
