/* Spells of decoding: when, on the wall clock, a thread's steps followed each other without idle time. */
#pragma once

#include "compiler.h"
#include "lanes.h"

/* A pause between steps is idle from this length on. */
enum { IDLE_NANOS = 1000000000 };

/* Adds a step that has just ended. Its times are on CLOCK_MONOTONIC. */
INTERNAL void ttci_add_to_spell(struct lane_rows *rows, uint64_t start_nanos, uint64_t end_nanos, uint32_t tokens);
