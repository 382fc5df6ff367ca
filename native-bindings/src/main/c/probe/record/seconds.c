#include "record/seconds.h"

#include <string.h>

/* It is checked by its bits, read through a volatile, because under -ffast-math the compiler assumes that no double is
 * NaN or infinite. */
enum loss ttci_femtos_of(double seconds, femtos *time) {
    static const uint64_t SIGN = 1ULL << 63;
    static const uint64_t EXPONENT = 0x7FFULL << 52;
    static const double MAX_SECONDS = 1e7;
    uint64_t copy;
    memcpy(&copy, &seconds, sizeof copy);
    volatile uint64_t bits = copy;
    if ((bits & EXPONENT) == EXPONENT) {
        return LOSS_NOT_FINITE;
    }
    if (bits > SIGN) {
        return LOSS_NEGATIVE;
    }
    if (seconds > MAX_SECONDS) {
        return LOSS_TOO_LONG;
    }
    uint64_t whole = (uint64_t)seconds;
    volatile double fraction = seconds - (double)whole;
    *time = (femtos)whole * 1000000000000000ULL + ((uint64_t)(fraction * 2e15) + 1) / 2;
    return LOSSES;
}

uint64_t ttci_nanos_or(double seconds, uint64_t invalid) {
    femtos time = 0;
    return ttci_femtos_of(seconds, &time) == LOSSES ? (uint64_t)((time + FEMTOS_PER_NANO / 2) / FEMTOS_PER_NANO)
                                                    : invalid;
}
