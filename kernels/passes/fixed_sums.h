/* The sums of maps and fields. Each is a whole number of quanta, and so the same in any order. Its 128 bits
 * are two signed words, of which most terms touch only the lower. */
#ifndef PT_FIXED_SUMS_H
#define PT_FIXED_SUMS_H

#include "kernels/passes/forces.h"

#define PT_MOST_CELL_SUMS 12
#define PT_HIGHEST_WORD ((int64_t)1 << 62)

typedef struct pt_fixed_sums {
    uint64_t *low, *high;
    double per_quantum;
    uint32_t measure; /* the number of the map or field */
} pt_fixed_sums;

PT_SHARED double pt_quanta_in(uint64_t low, uint64_t high) {
    return (double)(int64_t)high * 0x1p64 + (double)(int64_t)low;
}

PT_SHARED bool pt_is_sound_word(uint64_t high) {
    return (int64_t)high < PT_HIGHEST_WORD && (int64_t)high > -PT_HIGHEST_WORD;
}

/* What passes to the upper word when `term` is added to a lower word that held `before`. */
PT_SHARED int64_t pt_carry_of(uint64_t before, uint64_t term) {
    const uint64_t after = before + term;
    return (int64_t)((before ^ after) & (term ^ after)) >= 0 ? 0 : (int64_t)term < 0 ? -1 : 1;
}

/* `quanta` is what the lower word has not taken, and `carry` what it has passed on. */
PT_SELDOM void pt_add_to_both_words(const pt_force_args *forces, pt_fixed_sums sums, size_t at, double quanta,
                                    int64_t carry) {
    if (fabs(quanta) < 0x1p120) {
        const double high = rint(quanta * 0x1p-64);
        const uint64_t low = (uint64_t)(int64_t)(0.5 * (quanta - high * 0x1p64)) * 2;
        const bool has_wrapped = quanta - high * 0x1p64 >= 0x1p63;
        carry += (int64_t)high + (has_wrapped ? 1 : 0) + pt_carry_of(pt_atomic_add(&sums.low[at], low), low);
        if (pt_is_sound_word(pt_atomic_add(&sums.high[at], (uint64_t)carry) + (uint64_t)carry))
            return;
    }
    pt_atomic_min(&forces->control->overflow, sums.measure);
    pt_atomic_min(&forces->control->stop_age, forces->age + 1);
}

/* Adds `count` terms, each times `weight`, to the sums from `first` on. The opposite weight takes them back
 * exactly. No result is looked at until all are sent, so that a GPU waits only once. */
PT_SHARED void pt_add_to_sums(const pt_force_args *forces, pt_fixed_sums sums, size_t first,
                              const double *terms, int count, double weight) {
    const double scale = weight * sums.per_quantum;
    uint64_t low[PT_MOST_CELL_SUMS];
    uint64_t before[PT_MOST_CELL_SUMS];
    bool is_plain = true;
    PT_UNROLLED for (int k = 0; k < count; k++) {
        const bool fits = fabs(terms[k] * scale) < 0x1p62;
        low[k] = fits ? (uint64_t)(int64_t)rint(terms[k] * scale) : 0;
        before[k] = low[k] != 0 ? pt_atomic_add(&sums.low[first + (size_t)k], low[k]) : 0;
        is_plain = is_plain && fits;
    }
    PT_UNROLLED for (int k = 0; k < count; k++) {
        const int64_t carry = pt_carry_of(before[k], low[k]);
        const double rest = is_plain || fabs(terms[k] * scale) < 0x1p62 ? 0.0 : terms[k] * scale;
        if (carry != 0 || rest != 0.0)
            pt_add_to_both_words(forces, sums, first + (size_t)k, rest, carry);
    }
}

#endif
