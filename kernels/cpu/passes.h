/* The passes over a range of particles. passes.c is compiled once for each instruction set. */
#ifndef PT_CPU_PASSES_H
#define PT_CPU_PASSES_H

#include "kernels/device.h"

/* `begin` is a multiple of PT_SLICE. */
typedef struct pt_cpu_passes {
    void (*step)(const pt_step_args *args, uint32_t begin, uint32_t end);
    void (*observe)(const pt_observe_args *args, uint32_t begin, uint32_t end);
    void (*rebuild)(pt_rebuild_pass pass, const pt_rebuild_args *args, uint32_t begin, uint32_t end);
    void (*cast)(pt_cast_pass pass, const pt_cast_args *args, uint32_t begin, uint32_t end);
} pt_cpu_passes;

extern const pt_cpu_passes pt_baseline_passes;
extern const pt_cpu_passes pt_avx2_passes; /* x86-64 only */

#endif
