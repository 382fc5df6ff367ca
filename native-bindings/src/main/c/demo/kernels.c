#include "kernels.h"

#include <math.h>
#include <string.h>

static inline float squash(float x) {
    return 0.5F + 0.5F * x / (1.0F + fabsf(x));
}

/* Defines a kernel whose output element `i` has this value. */
#define ELEMENTWISE(name, value)                                                                                       \
    void name(float *restrict out, const float *restrict a, const float *restrict b) {                                 \
        for (int i = 0; i < TILE_SIZE; i++) {                                                                          \
            out[i] = (value);                                                                                          \
        }                                                                                                              \
    }

ELEMENTWISE(add, a[i] + b[i])
ELEMENTWISE(mul, a[i] * b[i])
ELEMENTWISE(sigmoid, squash(a[i] - b[i]))
ELEMENTWISE(silu_mul, a[i] * squash(a[i]) * b[i] * squash(b[i]))
ELEMENTWISE(widen, (float)(int32_t)(a[i] * 127.0F) * b[i] / 127.0F)
ELEMENTWISE(delta_rule, squash(b[i]) * a[i] + (1.0F - squash(b[i])) * (b[i] - a[i] * b[i % TILE_SIDE]))

/* Rounds to bfloat16. */
void narrow(float *restrict out, const float *restrict a, const float *restrict b) {
    for (int i = 0; i < TILE_SIZE; i++) {
        float value = a[i] + b[i];
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        bits = (bits + 0x8000U) & 0xFFFF0000U;
        memcpy(&out[i], &bits, sizeof bits);
    }
}

void row_sum(float *restrict out, const float *restrict a, const float *restrict b) {
    float sum = 0;
    for (int i = 0; i < TILE_SIZE; i++) {
        sum = (i % TILE_SIDE == 0 ? 0 : sum) + a[i] * b[i];
        out[i] = sum;
    }
}

void rms_norm(float *restrict out, const float *restrict a, const float *restrict b) {
    float squares = 1e-6F;
    for (int i = 0; i < TILE_SIZE; i++) {
        squares += a[i] * a[i];
    }
    float scale = 1.0F / sqrtf(squares / TILE_SIZE);
    for (int i = 0; i < TILE_SIZE; i++) {
        out[i] = a[i] * scale * b[i];
    }
}

void top_value(float *restrict out, const float *restrict a, const float *restrict b) {
    float best = a[0];
    for (int i = 0; i < TILE_SIZE; i++) {
        best = a[i] + b[i] > best ? a[i] + b[i] : best;
        out[i] = best;
    }
}

void conv(float *restrict out, const float *restrict a, const float *restrict b) {
    for (int i = 0; i < TILE_SIZE; i++) {
        out[i] = 0;
        for (int tap = 0; tap < 2; tap++) {
            out[i] += a[(i + TILE_SIZE - tap * TILE_SIDE) % TILE_SIZE] * b[tap];
        }
    }
}
