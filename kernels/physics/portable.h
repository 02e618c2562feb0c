/* What lets one header be both C17 and CUDA, with the same bits from each.
 *
 * Code that reaches the state uses only + - * /, sqrt, explicit fma, exact rounding and integers. IEEE 754
 * fixes each of those, and the build forbids the compilers to fuse or reorder them. */
#ifndef PT_PORTABLE_H
#define PT_PORTABLE_H

#include <math.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define PT_SHARED static __host__ __device__ __forceinline__
#define PT_SELDOM static __host__ __device__ __attribute__((noinline, unused))
#else
/* Always inlined, so that it takes on the instruction set of its caller. */
#define PT_SHARED static inline __attribute__((always_inline))
/* Never inlined, so that its caller's common path stays short and keeps its registers. */
#define PT_SELDOM static __attribute__((noinline, unused))
#endif

#define PT_PI 3.14159265358979323846

/* For the rows of a table that is a macro. */
#define PT_ENUMERATOR(value, ...) value,
#define PT_NOTHING(...)

#if defined(__CUDA_ARCH__)
#define PT_UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define PT_UNROLLED
#else
#define PT_UNROLLED _Pragma("GCC unroll 16")
#endif
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `index` is declared here */
#define PT_FOR_UNROLLED(index, count) PT_UNROLLED for (int index = 0; index < (count); index++)

PT_SHARED uint32_t pt_float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

PT_SHARED float pt_bits_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* GCC makes one instruction of -fma(a, b, c), which gives a zero the other sign. No force depends on that
 * sign, but for that of pt_mark_formed, and this drops it from a value that is written out. */
PT_SHARED float pt_unsigned_zero(float value) {
    return value + 0.0F;
}

/* 1 / sqrt(value), at most 5e-6 too low, and finite at 0. It halves the exponent and takes two rounds of
 * Newton's method, which costs half as much as an exact root and division. */
PT_SHARED float pt_inverse_root(float value) {
    const float half = -0.5F * value;
    float root = pt_bits_float(0x5F375A86U - (pt_float_bits(value) >> 1));
    root *= fmaf(half * root, root, 1.5F);
    return root * fmaf(half * root, root, 1.5F);
}

/* value^power within 2e-6, for a result from 1e-30 to 1e30: series for the logarithm of the significand, and
 * for 2 to a fraction. */
PT_SHARED float pt_power(float value, float power) {
    const int32_t exponent =
        (int32_t)(pt_float_bits(value) - 0x3F3504F3U) >> 23; /* leaves sqrt(1/2) to sqrt(2) */
    const float significand = pt_bits_float(pt_float_bits(value) - ((uint32_t)exponent << 23));
    const float t = (significand - 1.0F) / (significand + 1.0F);
    const float series = fmaf(fmaf(fmaf(1.0F / 7, t * t, 0.2F), t * t, 1.0F / 3), t * t, 1.0F);
    const float doublings = power * fmaf(2.88539008F * t, series, (float)exponent);
    const float whole = rintf(doublings);
    const float rest = 0.69314718F * (doublings - whole);
    float growth = 1.0F;
    PT_FOR_UNROLLED (k, 6)
        growth = fmaf(growth * rest, 1.0F / (float)(6 - k), 1.0F);
    return pt_bits_float(pt_float_bits(growth) + ((uint32_t)(int32_t)whole << 23));
}

/* The angle from the x axis to (x, y), from -pi to pi, within 3e-7. It is 0 at the origin. */
PT_SHARED float pt_angle_of(float x, float y) {
    const float small = fminf(fabsf(x), fabsf(y));
    const float large = fmaxf(fabsf(x), fabsf(y));
    const bool is_near_diagonal = small > 0.41421356F * large;
    const float t =
        large > 0.0F ? (is_near_diagonal ? small - large : small) / (is_near_diagonal ? small + large : large)
                     : 0.0F;
    float series = 0.0F; /* of the arc tangent, for an angle within pi / 8 */
    for (int power = 15; power >= 1; power -= 2)
        series = fmaf(series, -(t * t), 1.0F / (float)power);
    const float in_octant = fmaf(series, t, is_near_diagonal ? (float)(PT_PI / 4) : 0.0F);
    const float in_quadrant = fabsf(y) > fabsf(x) ? (float)(PT_PI / 2) - in_octant : in_octant;
    const float in_half = x < 0.0F ? (float)PT_PI - in_quadrant : in_quadrant;
    return y < 0.0F ? -in_half : in_half;
}

PT_SHARED int32_t pt_round(float value) {
    return (int32_t)rintf(value);
}

PT_SHARED bool pt_has_bit(uint32_t bits, int bit) {
    return (bits >> bit & 1U) != 0;
}

PT_SHARED uint32_t pt_count_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return (uint32_t)__popc(bits);
#else
    return (uint32_t)__builtin_popcount(bits);
#endif
}

/* Of a word that is not 0. */
PT_SHARED uint32_t pt_lowest_bit(uint32_t bits) {
#ifdef __CUDA_ARCH__
    return (uint32_t)__ffs((int)bits) - 1;
#else
    return (uint32_t)__builtin_ctz(bits);
#endif
}

PT_SHARED uint32_t pt_least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* Atomics are on integers only, where the order of arrival cannot change the result. */
/* NOLINTBEGIN(readability-non-const-parameter): it does not see the builtins write */

/* May be out of date by the time it returns. */
PT_SHARED uint64_t pt_atomic_load(const uint64_t *value) {
#ifdef __CUDA_ARCH__
    return __ldcg(value);
#else
    return __atomic_load_n(value, __ATOMIC_RELAXED);
#endif
}

PT_SHARED uint32_t pt_atomic_increment(uint32_t *counter) {
#ifdef __CUDA_ARCH__
    return atomicAdd(counter, 1U);
#else
    return __atomic_fetch_add(counter, 1U, __ATOMIC_RELAXED);
#endif
}

PT_SHARED void pt_atomic_or(uint32_t *word, uint32_t bits) {
#ifdef __CUDA_ARCH__
    atomicOr(word, bits);
#else
    __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
#endif
}

/* Returns what the total was. */
PT_SHARED uint64_t pt_atomic_add(uint64_t *total, uint64_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd((unsigned long long *)total, (unsigned long long)amount);
#else
    return __atomic_fetch_add(total, amount, __ATOMIC_RELAXED);
#endif
}

/* Stores `value` if the word is as expected. Returns what the word was. */
PT_SHARED uint64_t pt_atomic_replace(uint64_t *word, uint64_t expected, uint64_t value) {
#ifdef __CUDA_ARCH__
    return atomicCAS((unsigned long long *)word, (unsigned long long)expected, (unsigned long long)value);
#else
    __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return expected;
#endif
}

PT_SHARED void pt_atomic_min(uint64_t *least, uint64_t value) {
#ifdef __CUDA_ARCH__
    atomicMin((unsigned long long *)least, (unsigned long long)value);
#else
    uint64_t seen = __atomic_load_n(least, __ATOMIC_RELAXED);
    while (value < seen &&
           !__atomic_compare_exchange_n(least, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

PT_SHARED void pt_atomic_max(uint64_t *most, uint64_t value) {
#ifdef __CUDA_ARCH__
    atomicMax((unsigned long long *)most, (unsigned long long)value);
#else
    uint64_t seen = __atomic_load_n(most, __ATOMIC_RELAXED);
    while (value > seen &&
           !__atomic_compare_exchange_n(most, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
#endif
}

/* NOLINTEND(readability-non-const-parameter) */

#endif
