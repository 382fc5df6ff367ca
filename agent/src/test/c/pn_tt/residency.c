#include "runtime.h"

#include <errno.h>
#include <unistd.h>

int pn_tt_residency_start(struct program *program) {
    return ++program->starts;
}

int pn_tt_residency_enqueue(struct program *program, uint32_t opcode, const uint32_t *words, uint32_t repeat) {
    if (program->refusals_left > 0) {
        program->refusals_left--;
        return -1;
    }
    program->copies_run += repeat * (opcode + words[0]);
    return 0;
}

/* Each argument has its own weight, so that the result shows one that is lost or out of place. */
int pn_tt_residency_enqueue_cached(struct program *program, uint32_t opcode, uint32_t address, uint32_t a1, uint32_t a2,
                                   uint32_t a3, uint32_t a4, uint32_t a5) {
    uint32_t word = address + 10 * a1 + 100 * a2 + 1000 * a3 + 10000 * a4 + 100000 * a5;
    return pn_tt_residency_enqueue(program, opcode, &word, 1);
}

int pn_tt_residency_enqueue_words(struct program *program, uint32_t opcode, const uint32_t *words, uint32_t a1,
                                  uint32_t a2, uint32_t a3, uint32_t a4, uint32_t a5) {
    return pn_tt_residency_enqueue_cached(program, opcode, words[0], a1, a2, a3, a4, a5);
}

int pn_tt_residency_submit_repeat(struct program *program, uint32_t opcode, const uint32_t *words, uint32_t repeat,
                                  uint32_t timeout_ms) {
    return timeout_ms == 0 ? -2 : pn_tt_residency_enqueue(program, opcode, words, repeat);
}

/* As in the real one, this call stays within the file, where --wrap cannot see it. */
int pn_tt_residency_submit(struct program *program, uint32_t opcode, const uint32_t *words, uint32_t timeout_ms) {
    return pn_tt_residency_submit_repeat(program, opcode, words, 1, timeout_ms);
}

int pn_tt_residency_await(struct program *program, uint32_t timeout_ms) {
    if (program->stalls) {
        usleep(500000);
    }
    if (program->hangs) {
        pause();
    }
    errno = program->failed_waits_left > 0 ? ETIMEDOUT : errno;
    return program->failed_waits_left-- > 0 ? -(int)timeout_ms : 0;
}

int pn_tt_residency_await_group(struct program *const *set, const uint32_t *tokens, uint32_t members, uint32_t sequence,
                                uint32_t timeout_ms) {
    return tokens == NULL && sequence == 0 ? pn_tt_residency_await(set[members - 1], timeout_ms) : -1;
}
