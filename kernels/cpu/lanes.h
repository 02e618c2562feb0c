/* Particles side by side, one array for each word. A loop over such lanes that calls the shared physics
 * becomes vector code, with the same bits as the scalar code. All that depends on the instruction set is
 * here. */
#ifndef PT_CPU_LANES_H
#define PT_CPU_LANES_H

#include "kernels/passes/arrays.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#ifdef __AVX512F__
#define PT_LANES 16U
#else
#define PT_LANES 8U
#endif

/* Stops the compiler from unrolling a loop over lanes before it has made it vector code. */
#define PT_EACH_LANE _Pragma("GCC unroll 1")

typedef struct pt_words {
    alignas(4 * PT_LANES) uint32_t at[PT_LANES];
} pt_words;

/* Records of four words, such as places, motions or rotations. */
typedef struct pt_lanes {
    pt_words word[4];
} pt_lanes;

#define PT_RECORD_BYTES 16U

#ifdef __AVX2__

#ifdef __AVX512F__
typedef __m512i pt_register;
#define PT_INTRINSIC(name) _mm512_##name
#else
typedef __m256i pt_register;
#define PT_INTRINSIC(name) _mm256_##name
#endif

PT_SHARED pt_register pt_load_register(const void *from) {
    pt_register value;
    memcpy(&value, from, sizeof value);
    return value;
}

PT_SHARED void pt_store_register(void *to, pt_register value) {
    memcpy(to, &value, sizeof value);
}

/* A 4 x 4 transpose in each 16 bytes of the registers. It is its own inverse. */
PT_SHARED void pt_transpose(pt_register rows[4]) {
    const pt_register low01 = PT_INTRINSIC(unpacklo_epi32)(rows[0], rows[1]);
    const pt_register low23 = PT_INTRINSIC(unpacklo_epi32)(rows[2], rows[3]);
    const pt_register high01 = PT_INTRINSIC(unpackhi_epi32)(rows[0], rows[1]);
    const pt_register high23 = PT_INTRINSIC(unpackhi_epi32)(rows[2], rows[3]);
    rows[0] = PT_INTRINSIC(unpacklo_epi64)(low01, low23);
    rows[1] = PT_INTRINSIC(unpackhi_epi64)(low01, low23);
    rows[2] = PT_INTRINSIC(unpacklo_epi64)(high01, high23);
    rows[3] = PT_INTRINSIC(unpackhi_epi64)(high01, high23);
}

/* Between the order in which pt_transpose leaves records that lay in a row, and their own. */
PT_SHARED pt_register pt_reorder(pt_register words, bool to_own) {
#ifdef __AVX512F__
    (void)to_own;
    return _mm512_permutexvar_epi32(_mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15),
                                    words);
#else
    return _mm256_permutevar8x32_epi32(words, to_own ? _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)
                                                     : _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
#endif
}

#endif

/* Lane k takes the record that is `index[k] & mask` times `size` bytes on. */
PT_SHARED void pt_gather(pt_lanes *lanes, const void *records, size_t size, const uint32_t *index,
                         uint32_t mask) {
    const char *from = records;
#ifdef __AVX2__
    pt_register rows[4];
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) {
        __m128i parts[PT_LANES / 4];
#pragma GCC unroll 4
        for (size_t part = 0; part < PT_LANES / 4; part++)
            parts[part] = _mm_loadu_si128((const __m128i *)(from + size * (index[k + 4 * part] & mask)));
#ifdef __AVX512F__
        rows[k] = _mm512_inserti32x4(_mm512_castsi128_si512(parts[0]), parts[1], 1);
        rows[k] = _mm512_inserti32x4(_mm512_inserti32x4(rows[k], parts[2], 2), parts[3], 3);
#else
        rows[k] = _mm256_set_m128i(parts[1], parts[0]);
#endif
    }
    pt_transpose(rows);
    for (size_t k = 0; k < 4; k++)
        pt_store_register(&lanes->word[k], rows[k]);
#else
    for (size_t k = 0; k < PT_LANES; k++)
        for (size_t word = 0; word < 4; word++)
            memcpy(&lanes->word[word].at[k], from + size * (index[k] & mask) + 4 * word, 4);
#endif
}

/* Records in a row. */
PT_SHARED void pt_load_lanes(pt_lanes *lanes, const void *records) {
    const char *from = records;
#ifdef __AVX2__
    pt_register rows[4];
    for (size_t k = 0; k < 4; k++)
        rows[k] = pt_load_register(from + k * sizeof *rows);
    pt_transpose(rows);
    for (size_t k = 0; k < 4; k++)
        pt_store_register(&lanes->word[k], pt_reorder(rows[k], true));
#else
    for (size_t k = 0; k < PT_LANES; k++)
        for (size_t word = 0; word < 4; word++)
            memcpy(&lanes->word[word].at[k], from + PT_RECORD_BYTES * k + 4 * word, 4);
#endif
}

PT_SHARED void pt_store_lanes(const pt_lanes *lanes, void *records) {
    char *to = records;
#ifdef __AVX2__
    pt_register rows[4];
    for (size_t k = 0; k < 4; k++)
        rows[k] = pt_reorder(pt_load_register(&lanes->word[k]), false);
    pt_transpose(rows);
    for (size_t k = 0; k < 4; k++)
        pt_store_register(to + k * sizeof *rows, rows[k]);
#else
    for (size_t k = 0; k < PT_LANES; k++)
        for (size_t word = 0; word < 4; word++)
            memcpy(to + PT_RECORD_BYTES * k + 4 * word, &lanes->word[word].at[k], 4);
#endif
}

/* A slice's records, both as they lie and in lanes. */
typedef struct pt_slice_records {
    pt_lanes lanes[PT_SLICE / PT_LANES];
    const void *records;
} pt_slice_records;

#ifdef __AVX512F__
/* Lane k takes the record `which[k]` of 32. */
PT_SHARED void pt_permute(pt_lanes *lanes, const pt_lanes from[2], pt_register which) {
    for (size_t k = 0; k < 4; k++)
        pt_store_register(&lanes->word[k],
                          _mm512_permutex2var_epi32(pt_load_register(&from[0].word[k]), which,
                                                    pt_load_register(&from[1].word[k])));
}
#endif

/* Lane k takes the record of the owner of entries[k]. */
PT_SHARED void pt_pick_owners(pt_lanes *lanes, const pt_slice_records *slice, const uint32_t *entries) {
#ifdef __AVX512F__
    pt_permute(lanes, slice->lanes, _mm512_srli_epi32(pt_load_register(entries), PT_PARTNER_BITS));
#else
    uint32_t owners[PT_LANES];
#pragma GCC unroll 8
    for (size_t k = 0; k < PT_LANES; k++)
        owners[k] = pt_entry_lane(entries[k]);
    pt_gather(lanes, slice->records, PT_RECORD_BYTES, owners, PT_NONE);
#endif
}

/* One record of each row of a table. A short one is held in lanes too, where no gather is needed. */
typedef struct pt_table_column {
    pt_lanes lanes[2];
    const char *records;
    bool is_short;
} pt_table_column;

PT_SHARED void pt_open_column(pt_table_column *column, const void *records, size_t size, uint32_t rows) {
    column->records = records;
    column->is_short = PT_LANES == 16 && rows <= 2 * PT_LANES;
    for (uint32_t half = 0; column->is_short && half < 2; half++) {
        pt_words index;
        for (uint32_t k = 0; k < PT_LANES; k++)
            index.at[k] = pt_least(half * PT_LANES + k, rows - 1);
        pt_gather(&column->lanes[half], records, size, index.at, PT_NONE);
    }
}

PT_SHARED void pt_look_up(pt_lanes *lanes, const pt_table_column *column, size_t size, const pt_words *rows) {
#ifdef __AVX512F__
    if (column->is_short) {
        pt_permute(lanes, column->lanes, pt_load_register(rows));
        return;
    }
#endif
    pt_gather(lanes, column->records, size, rows->at, PT_NONE);
}

/* A bit for each lane whose word is all ones. The others must be 0. */
PT_SHARED uint32_t pt_lane_bits(const pt_words *flags) {
#if defined(__AVX512F__)
    return _mm512_movepi32_mask(pt_load_register(flags));
#elif defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(pt_load_register(flags)));
#else
    uint32_t bits = 0;
    for (uint32_t k = 0; k < PT_LANES; k++)
        bits |= flags->at[k] & 1U << k;
    return bits;
#endif
}

/* For each bit set in `chosen`, writes that word of 32, and its rank among the bits of `ranked` counted on
 * from `rank`, or PT_NONE if it is not one of them. It may write over PT_LANES more of each. */
PT_SHARED void pt_pack_chosen(const uint32_t *words, uint32_t chosen, uint32_t ranked, uint32_t rank,
                              uint32_t *to_words, uint32_t *to_ranks) {
#ifdef __AVX512F__
    const pt_register in_order = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (uint32_t k = 0, packed = 0; k < 32; k += PT_LANES) {
        const __mmask16 chosen_here = (__mmask16)(chosen >> k);
        const __mmask16 ranked_here = (__mmask16)(ranked >> k);
        const pt_register ranks = _mm512_mask_expand_epi32(
            _mm512_set1_epi32(-1), ranked_here, _mm512_add_epi32(in_order, _mm512_set1_epi32((int)rank)));
        pt_store_register(to_words + packed,
                          _mm512_maskz_compress_epi32(chosen_here, pt_load_register(words + k)));
        pt_store_register(to_ranks + packed, _mm512_maskz_compress_epi32(chosen_here, ranks));
        packed += pt_count_bits(chosen_here);
        rank += pt_count_bits(ranked_here);
    }
#else
    for (; chosen != 0; chosen &= chosen - 1) {
        const uint32_t bit = chosen & -chosen;
        const uint32_t none_if_unranked = 0U - ((ranked & bit) == 0); /* all ones is PT_NONE; no branch */
        *to_words++ = words[pt_lowest_bit(chosen)];
        *to_ranks++ = (rank + pt_count_bits(ranked & (bit - 1))) | none_if_unranked;
    }
#endif
}

#endif
