/* Tile arithmetic on the host, standing in for a card's resident programs. */
#pragma once

#include <stdint.h>

enum { TILE_SIDE = 32, TILE_SIZE = TILE_SIDE * TILE_SIDE };

/* One output tile from two input tiles. The inputs are not changed, so doing it twice gives the same answer. */
typedef void kernel(float *restrict out, const float *restrict a, const float *restrict b);

kernel add, mul, sigmoid, silu_mul, widen, narrow, row_sum, rms_norm, top_value, delta_rule, conv;
