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

/* Negative if a lower word that held `before` has wrapped on taking `term`. */
PT_SHARED int64_t pt_wrap_sign(uint64_t before, uint64_t term) {
    const uint64_t after = before + term;
    return (int64_t)((before ^ after) & (term ^ after));
}

PT_SHARED void pt_report_overflow(const pt_force_args *forces, const pt_fixed_sums *sums) {
    pt_atomic_min(&forces->control->overflow, sums->measure);
    pt_atomic_min(&forces->control->stop_age, forces->age + 1);
}

/* Adds `high` to an upper word, with what the lower has passed on. */
PT_SELDOM void pt_carry(const pt_force_args *forces, const pt_fixed_sums *sums, size_t at, uint64_t before,
                        uint64_t low, int64_t high) {
    const uint64_t amount = (uint64_t)(high + (pt_wrap_sign(before, low) >= 0 ? 0
                                               : (int64_t)low < 0             ? -1
                                                                              : 1));
    if (amount != 0 && !pt_is_sound_word(pt_atomic_add(&sums->high[at], amount) + amount))
        pt_report_overflow(forces, sums);
}

PT_SELDOM void pt_add_large_term(const pt_force_args *forces, const pt_fixed_sums *sums, size_t at,
                                 double quanta) {
    if (!(fabs(quanta) < 0x1p120)) {
        pt_report_overflow(forces, sums);
        return;
    }
    const double high = rint(quanta * 0x1p-64);
    const double rest = rint(quanta) - high * 0x1p64;
    const bool fits = rest < 0x1p63;
    const uint64_t low = (uint64_t)(int64_t)(fits ? rest : -rest);
    pt_carry(forces, sums, at, pt_atomic_add(&sums->low[at], low), low, (int64_t)high + (fits ? 0 : 1));
}

/* Adds `count` terms, each times `weight`, to the sums from `first` on. The opposite weight takes them back
 * exactly. No result is looked at until all are sent, so that a GPU waits only once. */
PT_SHARED void pt_add_to_sums(const pt_force_args *forces, const pt_fixed_sums *sums, size_t first,
                              const double *terms, int count, double weight) {
    const double scale = weight * sums->per_quantum;
    double size = 0.0;
    PT_FOR_UNROLLED (k, count)
        size += fabs(terms[k]);
    if (!(size * fabs(scale) < 0x1p62)) {
        PT_FOR_UNROLLED (k, count)
            pt_add_large_term(forces, sums, first + (size_t)k, terms[k] * scale);
        return;
    }
    uint64_t *words = sums->low + first;
    uint64_t low[PT_MOST_CELL_SUMS];
    uint64_t before[PT_MOST_CELL_SUMS];
    PT_FOR_UNROLLED (k, count) {
        low[k] = (uint64_t)llrint(terms[k] * scale);
        before[k] = low[k] != 0 ? pt_atomic_add(&words[k], low[k]) : 0;
    }
    int64_t wrap_sign = 0;
    PT_FOR_UNROLLED (k, count)
        wrap_sign |= pt_wrap_sign(before[k], low[k]);
    if (wrap_sign < 0) {
        PT_FOR_UNROLLED (k, count)
            pt_carry(forces, sums, first + (size_t)k, before[k], low[k], 0);
    }
}

#endif
