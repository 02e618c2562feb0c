/* Eight particles side by side, one array for each word. A loop over such lanes that calls the shared physics
 * becomes vector code, with the same bits as the scalar code. */
#ifndef PT_CPU_LANES_H
#define PT_CPU_LANES_H

#include "kernels/passes/arrays.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define PT_LANES 8U

/* Eight records of four words: places, motions or rotations. */
typedef struct pt_lanes {
    alignas(32) uint32_t word[4][PT_LANES];
} pt_lanes;

#ifdef __AVX2__
/* A 4 x 4 transpose in each half of the registers. It is its own inverse. */
PT_SHARED void pt_transpose(__m256i rows[4]) {
    const __m256i low01 = _mm256_unpacklo_epi32(rows[0], rows[1]);
    const __m256i low23 = _mm256_unpacklo_epi32(rows[2], rows[3]);
    const __m256i high01 = _mm256_unpackhi_epi32(rows[0], rows[1]);
    const __m256i high23 = _mm256_unpackhi_epi32(rows[2], rows[3]);
    rows[0] = _mm256_unpacklo_epi64(low01, low23);
    rows[1] = _mm256_unpackhi_epi64(low01, low23);
    rows[2] = _mm256_unpacklo_epi64(high01, high23);
    rows[3] = _mm256_unpackhi_epi64(high01, high23);
}
#endif

PT_SHARED void pt_gather(pt_lanes *lanes, const void *records, const uint32_t index[PT_LANES]) {
#ifdef __AVX2__
    const __m128i *from = records;
    __m256i rows[4];
    for (int k = 0; k < 4; k++)
        rows[k] = _mm256_set_m128i(from[index[k + 4]], from[index[k]]);
    pt_transpose(rows);
    for (int k = 0; k < 4; k++)
        _mm256_store_si256((__m256i *)lanes->word[k], rows[k]);
#else
    for (size_t k = 0; k < PT_LANES; k++)
        for (size_t word = 0; word < 4; word++)
            memcpy(&lanes->word[word][k], (const uint32_t *)records + (size_t)4 * index[k] + word,
                   sizeof(uint32_t));
#endif
}

PT_SHARED void pt_scatter(const pt_lanes *lanes, void *records, const uint32_t index[PT_LANES]) {
#ifdef __AVX2__
    __m128i *to = records;
    __m256i rows[4];
    for (int k = 0; k < 4; k++)
        rows[k] = _mm256_load_si256((const __m256i *)lanes->word[k]);
    pt_transpose(rows);
    for (int k = 0; k < 4; k++) {
        to[index[k]] = _mm256_castsi256_si128(rows[k]);
        to[index[k + 4]] = _mm256_extracti128_si256(rows[k], 1);
    }
#else
    for (size_t k = 0; k < PT_LANES; k++)
        for (size_t word = 0; word < 4; word++)
            memcpy((uint32_t *)records + (size_t)4 * index[k] + word, &lanes->word[word][k],
                   sizeof(uint32_t));
#endif
}

PT_SHARED pt_vec3 pt_vector_in(const pt_lanes *lanes, uint32_t k) {
    return pt_vec(pt_bits_float(lanes->word[0][k]), pt_bits_float(lanes->word[1][k]),
                  pt_bits_float(lanes->word[2][k]));
}

PT_SHARED void pt_set_vector(pt_lanes *lanes, uint32_t k, pt_vec3 value) {
    lanes->word[0][k] = pt_float_bits(value.x);
    lanes->word[1][k] = pt_float_bits(value.y);
    lanes->word[2][k] = pt_float_bits(value.z);
}

PT_SHARED pt_place pt_place_in(const pt_lanes *lanes, uint32_t k) {
    return (pt_place){{lanes->word[0][k], lanes->word[1][k], lanes->word[2][k]},
                      pt_bits_float(lanes->word[3][k])};
}

typedef struct pt_body_lanes {
    pt_lanes place, motion, rotation;
} pt_body_lanes;

PT_SHARED void pt_gather_bodies(pt_body_lanes *lanes, pt_bodies bodies, const uint32_t index[PT_LANES]) {
    pt_gather(&lanes->place, bodies.place, index);
    pt_gather(&lanes->motion, bodies.motion, index);
    pt_gather(&lanes->rotation, bodies.rotation, index);
}

PT_SHARED void pt_scatter_bodies(const pt_body_lanes *lanes, pt_bodies bodies,
                                 const uint32_t index[PT_LANES]) {
    pt_scatter(&lanes->place, bodies.place, index);
    pt_scatter(&lanes->motion, bodies.motion, index);
    pt_scatter(&lanes->rotation, bodies.rotation, index);
}

PT_SHARED pt_body pt_body_in(const pt_body_lanes *lanes, uint32_t k) {
    return (pt_body){pt_place_in(&lanes->place, k),
                     {pt_vector_in(&lanes->motion, k), pt_bits_float(lanes->motion.word[3][k])},
                     {pt_vector_in(&lanes->rotation, k), lanes->rotation.word[3][k]}};
}

/* Its radius, mass and tag stay as they are. */
PT_SHARED void pt_set_moved(pt_body_lanes *lanes, uint32_t k, pt_body body) {
    for (int axis = 0; axis < 3; axis++)
        lanes->place.word[axis][k] = body.place.low[axis];
    pt_set_vector(&lanes->motion, k, body.motion.velocity);
    pt_set_vector(&lanes->rotation, k, body.rotation.spin);
}

#endif
