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

typedef struct pt_exact_term {
    uint32_t bin;
    uint64_t amount;
} pt_exact_term;

PT_SHARED pt_exact_term pt_exact_term_of(float value) {
    const uint32_t bits = pt_float_bits(value);
    const uint32_t exponent = bits >> 23 & 0xFFU;
    const uint64_t fraction = bits & 0x7FFFFFU;
    const uint64_t significand = exponent == 0 ? fraction * 2 : fraction | 0x800000U;
    const uint64_t size = significand << (exponent % PT_EXPONENTS_PER_BIN);
    const pt_exact_term term = {exponent / PT_EXPONENTS_PER_BIN, bits >> 31 != 0 ? 0 - size : size};
    return term;
}

PT_SHARED void pt_accumulate(pt_exact_sum *sum, float value) {
    const pt_exact_term term = pt_exact_term_of(value);
    if (value != 0.0F)
        pt_atomic_add(&sum->bin[term.bin], term.amount);
}

/* Leaves each bin but the last a digit from -128 to 127. Equal sums then have equal bins, which can take 2^32
 * more terms. */
PT_SHARED void pt_carry_bins(pt_exact_sum *sum) {
    const uint64_t base = 1U << PT_EXPONENTS_PER_BIN;
    for (int bin = 0; bin + 1 < PT_SUM_BINS; bin++) {
        const uint64_t digit = (sum->bin[bin] + base / 2) % base - base / 2;
        sum->bin[bin + 1] += (uint64_t)((int64_t)(sum->bin[bin] - digit) / (int64_t)base);
        sum->bin[bin] = digit;
    }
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
