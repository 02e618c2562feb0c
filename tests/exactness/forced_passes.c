#include "tests/exactness/forced_passes.h"

#include "kernels/cpu/passes.h"

#ifdef __x86_64__

/* The linker's --wrap hands the library these tables in place of the true ones. */
pt_cpu_passes offered_as_avx2 __asm__("__wrap_pt_avx2_passes");
pt_cpu_passes offered_as_avx512 __asm__("__wrap_pt_avx512_passes");
extern const pt_cpu_passes true_avx2_passes __asm__("__real_pt_avx2_passes");
extern const pt_cpu_passes true_avx512_passes __asm__("__real_pt_avx512_passes");

__attribute__((constructor)) static void offer_true_passes(void) {
    offered_as_avx2 = true_avx2_passes;
    offered_as_avx512 = true_avx512_passes;
}

static const pt_cpu_passes *forced;
static uint64_t forced_steps;

static void counted_step(const void *args, uint32_t begin, uint32_t end) {
    forced_steps++;
    forced->run[PT_PASS_STEP](args, begin, end);
}

bool can_force_passes(void) {
    return pt_has_avx2();
}

uint64_t force_passes(pass_set set) {
    const uint64_t steps = forced_steps;
    forced_steps = 0;
    offer_true_passes();
    if (set != WIDEST_PASSES) {
        forced = set == AVX2_PASSES ? &true_avx2_passes : &pt_baseline_passes;
        offered_as_avx2 = *forced;
        offered_as_avx2.run[PT_PASS_STEP] = counted_step;
        offered_as_avx512 = offered_as_avx2;
    }
    return steps;
}

#else

bool can_force_passes(void) {
    return false;
}

uint64_t force_passes(pass_set set) {
    (void)set;
    return 0;
}

#endif
