/* Sums of floats with no rounding, and so the same in any order: each term's significand is added, as an
 * integer, to the bin for its exponent. A bin holds 2^32 terms. */
#ifndef PT_EXACT_SUM_H
#define PT_EXACT_SUM_H

#include "kernels/physics/portable.h"

#define PT_SUM_BINS 32
#define PT_EXPONENTS_PER_BIN 8

typedef struct pt_exact_sum {
    uint64_t bin[PT_SUM_BINS]; /* two's complement */
} pt_exact_sum;

PT_SHARED void pt_accumulate(pt_exact_sum *sum, float term) {
    if (term == 0.0F)
        return;
    const uint32_t bits = pt_float_bits(term);
    const uint32_t exponent = bits >> 23 & 0xFFU;
    const uint64_t fraction = bits & 0x7FFFFFU;
    const uint64_t significand = exponent == 0 ? fraction * 2 : fraction | 0x800000U;
    const uint64_t size = significand << (exponent % PT_EXPONENTS_PER_BIN);
    pt_atomic_add(&sum->bin[exponent / PT_EXPONENTS_PER_BIN], term < 0.0F ? 0 - size : size);
}

PT_SHARED double pt_sum_value(const pt_exact_sum *sum) {
    double value = 0.0;
    double weight = 0x1p-150;
    for (int bin = 0; bin < PT_SUM_BINS; bin++) {
        value += (double)(int64_t)sum->bin[bin] * weight;
        weight *= 1 << PT_EXPONENTS_PER_BIN;
    }
    return value;
}

#endif
