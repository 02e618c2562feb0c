/* The passes over a range of particles. passes.c is compiled once for each instruction set. */
#ifndef PT_CPU_PASSES_H
#define PT_CPU_PASSES_H

#include "kernels/device/device.h"

/* `begin` is a multiple of PT_SLICE. */
typedef void (*pt_cpu_pass)(const void *args, uint32_t begin, uint32_t end);

typedef struct pt_cpu_passes {
    pt_cpu_pass run[PT_PASS_COUNT];
} pt_cpu_passes;

void pt_drive_on_cpu(const pt_drive_args *args, uint32_t begin, uint32_t end);

extern const pt_cpu_passes pt_baseline_passes;

#ifdef __x86_64__
extern const pt_cpu_passes pt_avx2_passes, pt_avx512_passes;

static inline bool pt_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}

static inline bool pt_has_avx512(void) {
    return pt_has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}
#endif

#endif
