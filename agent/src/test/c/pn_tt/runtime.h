/* A stand-in for the pn_tt runtime: its functions' names and parameters, split over source files as its own are. */
#include <stdint.h>

struct program {
    int refusals_left;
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
