/* Functions whose results reach the state. The last bits of libm's differ between systems, so these are built
 * from exact operations alone. */
#ifndef PT_NUMBERS_H
#define PT_NUMBERS_H

#include "kernels/physics/vec3.h"

/* For x above 0. */
double pt_log(double x);
double pt_cube_root(double x);

/* For x from -700 to 700. */
double pt_exp(double x);

/* Random numbers are counter-based: a key names a stream, and any draw of it can be had in any order. */
static inline uint64_t pt_subkey(uint64_t key, uint64_t index) {
    uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15U; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* In [0, 1). */
static inline double pt_uniform(uint64_t key, uint64_t draw) {
    return (double)(pt_subkey(key, draw) >> 11) * 0x1p-53;
}

double pt_gaussian(uint64_t key);

#endif
