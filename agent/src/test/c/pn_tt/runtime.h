/* A stand-in for the pn_tt runtime: its functions' names and parameters, split over source files as its own are. */
#include <stdbool.h>
#include <stdint.h>

struct program {
    int refusals_left;
    int failed_waits_left;
    bool hangs;
    bool stalls;
    int starts;
    uint32_t copies_run;
};

int pn_tt_descriptor_census_record(void *census, const char *family, const char *function, uint32_t tiles,
                                   double seconds);
int pn_tt_descriptor_census_record_recovered(void *census, const char *family, const char *function, uint32_t tiles,
                                             double seconds, uint64_t rearms);
int pn_tt_residency_start(struct program *program);
int pn_tt_residency_submit(struct program *program, uint32_t opcode, const uint32_t *words, uint32_t timeout_ms);
int pn_tt_residency_submit_repeat(struct program *program, uint32_t opcode, const uint32_t *words, uint32_t repeat,
                                  uint32_t timeout_ms);
int pn_tt_residency_enqueue(struct program *program, uint32_t opcode, const uint32_t *words, uint32_t repeat);
int pn_tt_residency_enqueue_cached(struct program *program, uint32_t opcode, uint32_t address, uint32_t a1, uint32_t a2,
                                   uint32_t a3, uint32_t a4, uint32_t a5);
int pn_tt_residency_enqueue_words(struct program *program, uint32_t opcode, const uint32_t *words, uint32_t a1,
                                  uint32_t a2, uint32_t a3, uint32_t a4, uint32_t a5);
int pn_tt_residency_await(struct program *program, uint32_t timeout_ms);
int pn_tt_residency_await_group(struct program *const *set, const uint32_t *tokens, uint32_t members, uint32_t sequence,
                                uint32_t timeout_ms);

struct device {
    struct program eltwise[2];
    struct program attention;
    struct program unseen;
    int census;
    int pending_matmuls;
    int refused_flushes_left;
};

bool pn_tt_dispatch_quiet(void);
void pn_tt_dispatch_token_begin(struct device *device, uint64_t forward);
void pn_tt_dispatch_token_end(struct device *device, uint64_t forward);
void pn_tt_dispatch_stream(bool begins);
bool is_on(const char *variable);

int pn_tt_matmul_group_flush(struct device *device);
int pn_tt_matvec_enqueue(struct device *device, const void *weight, const void *input, const void *output);
int pn_tt_matvec_flush(struct device *device);
int pn_tt_attention(struct device *device, uint32_t layer, const void *query, const void *output, uint32_t positions);

int pn_stream(struct device *device, void *state, const char *prompt, int most, void *sampling, void *callback,
              void *context);
void forward(struct device *device, uint64_t number);
int pn_qwen35moe_tt_spec_step(struct device *device, void *state, uint32_t seed, const uint32_t *drafts, int count,
                              uint32_t *emitted);
int unwrapped_spec_step(struct device *device);
void *pn_qwen35moe_prefill_tt(struct device *device, const uint32_t *tokens, int count, void *state);
