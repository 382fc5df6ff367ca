#include "kernels.h"

#include <math.h>
#include <string.h>

#define KERNEL(name) void name(float *restrict out, const float *restrict a, const float *restrict b)
#define EACH(i) for (int i = 0; i < TILE_SIZE; i++)

static inline float squash(float x) {
    return 0.5F + 0.5F * x / (1.0F + fabsf(x));
}

KERNEL(add) {
    EACH(i) {
        out[i] = a[i] + b[i];
    }
}

KERNEL(mul) {
    EACH(i) {
        out[i] = a[i] * b[i];
    }
}

KERNEL(sigmoid) {
    EACH(i) {
        out[i] = squash(a[i] - b[i]);
    }
}

KERNEL(silu_mul) {
    EACH(i) {
        out[i] = a[i] * squash(a[i]) * b[i] * squash(b[i]);
    }
}

KERNEL(widen) {
    EACH(i) {
        out[i] = (float)(int32_t)(a[i] * 127.0F) * b[i] / 127.0F;
    }
}

/* Rounds to bfloat16. */
KERNEL(narrow) {
    EACH(i) {
        float value = a[i] + b[i];
        uint32_t bits;
        memcpy(&bits, &value, sizeof bits);
        bits = (bits + 0x8000U) & 0xFFFF0000U;
        memcpy(&out[i], &bits, sizeof bits);
    }
}

KERNEL(row_sum) {
    float sum = 0;
    EACH(i) {
        sum = (i % TILE_SIDE == 0 ? 0 : sum) + a[i] * b[i];
        out[i] = sum;
    }
}

KERNEL(rms_norm) {
    float squares = 1e-6F;
    EACH(i) {
        squares += a[i] * a[i];
    }
    float scale = 1.0F / sqrtf(squares / TILE_SIZE);
    EACH(i) {
        out[i] = a[i] * scale * b[i];
    }
}

KERNEL(top_value) {
    float best = a[0];
    EACH(i) {
        best = a[i] + b[i] > best ? a[i] + b[i] : best;
        out[i] = best;
    }
}

KERNEL(delta_rule) {
    EACH(i) {
        float gate = squash(b[i]);
        out[i] = gate * a[i] + (1.0F - gate) * (b[i] - a[i] * b[i % TILE_SIDE]);
    }
}

KERNEL(conv) {
    EACH(i) {
        out[i] = 0;
        for (int tap = 0; tap < 2; tap++) {
            out[i] += a[(i + TILE_SIZE - tap * TILE_SIDE) % TILE_SIZE] * b[tap];
        }
    }
}
