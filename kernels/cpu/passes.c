#include "kernels/cpu/passes.h"

#include "kernels/cpu/bond_lanes.h"
#include "kernels/cpu/clumps.h"
#include "kernels/cpu/lists.h"
#include "kernels/cpu/prefetch.h"
#include "kernels/cpu/step.h"

#include <omp.h>

PT_SELDOM void finish_deferred(const pt_step_args *args, uint32_t i, pt_wrench total) {
    pt_finish_any_step(args, args->forces.features, i, total);
}

PT_SHARED void step_with(const pt_step_args *args, pt_features features, uint32_t begin, uint32_t end) {
    pt_slice_work work;
    if (pt_uses(features, PT_CLUMPS))
        pt_open_members(&work.members, &args->forces);
    for (uint32_t first = begin; first < end; first += PT_SLICE) {
        work.first = first;
        pt_prefetch_ahead(args, features, first, end);
        for (uint32_t deferred = pt_step_slice(args, features, pt_least(PT_SLICE, end - first), &work);
             deferred != 0; deferred &= deferred - 1)
            finish_deferred(args, first + pt_lowest_bit(deferred), pt_sum_in(&work, pt_lowest_bit(deferred)));
    }
}

static void general_step(const pt_step_args *restrict args, uint32_t begin, uint32_t end) {
    step_with(args, args->forces.features, begin, end);
}

/* Where each fused multiply-add is a call, a step compiled for its features would be no faster. */
#ifdef FP_FAST_FMAF
#define IS_COMPILED PT_IS_CPU_VARIANT
#else
#define IS_COMPILED(flags) false
#endif

/* A function for each variant, since one that held them all would take minutes to compile. */
#define DEFINE_STEP(name, model, flags)                                                                      \
    static inline void name##_step(const pt_step_args *restrict args, uint32_t begin, uint32_t end) {        \
        step_with(args, (pt_features){model, flags, args->forces.features.loading}, begin, end);             \
    }
PT_STEP_VARIANTS(DEFINE_STEP)

PT_SHARED void run_step(const pt_step_args *args, uint32_t begin, uint32_t end) {
#define STEP_OF(name, model, flags) IS_COMPILED(flags) ? name##_step : general_step,
    static void (*const steps[])(const pt_step_args *, uint32_t,
                                 uint32_t) = {PT_STEP_VARIANTS(STEP_OF) general_step};
    steps[args->variant](args, begin, end);
}

/* The calling thread's own, if there is one for each. */
PT_SHARED pt_load_stripes own_stripe(pt_load_stripes stripes) {
    if ((uint32_t)omp_get_num_threads() > stripes.count)
        return stripes;
    stripes.bins += pt_striped_bin(&stripes, (uint32_t)omp_get_thread_num(), 0);
    stripes.count = 1;
    stripes.is_private = true;
    return stripes;
}

PT_SHARED void run_wall_forces(const pt_wall_args *shared, uint32_t begin, uint32_t end) {
    pt_wall_args own = *shared;
    own.sums.loads = own_stripe(own.sums.loads);
    const pt_wall_args *args = &own;
    for (uint32_t candidate = begin; candidate < end; candidate++) {
        pt_prefetch_candidates(args, candidate, end);
        pt_wall_forces(args, args->forces.features, true, true, args->has_drives, candidate, 0);
    }
}

PT_SHARED void run_drive(const pt_drive_args *args, uint32_t begin, uint32_t end) {
    pt_drive_on_cpu(args, begin, end);
}

PT_SHARED void run_project(const pt_cast_args *args, uint32_t begin, uint32_t end) {
    pt_project_particles(args, begin, end, 1);
}

#define DEFINE_EACH(value, arguments, function)                                                              \
    static void function##_range(const void *restrict args, uint32_t begin, uint32_t end) {                  \
        for (uint32_t i = begin; i < end; i++)                                                               \
            function((const arguments *)args, i);                                                            \
    }
#define DEFINE_OWN(value, arguments, name)                                                                   \
    static void name##_range(const void *restrict args, uint32_t begin, uint32_t end) {                      \
        run_##name((const arguments *)args, begin, end);                                                     \
    }
PT_PASSES(DEFINE_EACH, DEFINE_OWN)

#define RANGE_OF(value, arguments, name) name##_range,
const pt_cpu_passes PT_CPU_PASSES = {{PT_PASSES(RANGE_OF, RANGE_OF)}};
