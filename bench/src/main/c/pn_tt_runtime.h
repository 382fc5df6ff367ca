#pragma once

#include <stdbool.h>
#include <stdint.h>

int pn_tt_residency_enqueue(void *residency, uint32_t opcode, const uint32_t *words, uint32_t repeat);
int pn_tt_residency_await(void *residency, uint32_t timeout_ms);
int pn_tt_descriptor_census_record(void *census, const char *family, const char *function, uint32_t tiles,
                                   double seconds);
bool pn_tt_dispatch_quiet(void);
