#include "kernels/cpu/passes.h"

#include "kernels/cpu/step.h"

PT_SHARED void step_with(const pt_step_args *args, pt_contact_model model, bool many_laws, uint32_t begin,
                         uint32_t end) {
    const pt_features features = {model, many_laws, args->forces.features.walls};
    for (uint32_t first = begin; first < end; first += PT_SLICE)
        pt_step_slice(args, features, first, pt_least(first + PT_SLICE, end));
}

static void step(const pt_step_args *restrict args, uint32_t begin, uint32_t end) {
    const pt_features used = args->forces.features;
    if (used.model == PT_HERTZ && used.many_laws)
        step_with(args, PT_HERTZ, true, begin, end);
    else if (used.model == PT_HERTZ)
        step_with(args, PT_HERTZ, false, begin, end);
    else if (used.many_laws)
        step_with(args, PT_LINEAR, true, begin, end);
    else
        step_with(args, PT_LINEAR, false, begin, end);
}

static void observe(const pt_observe_args *restrict args, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++)
        pt_observe_particle(args, i);
}

static void rebuild(pt_rebuild_pass pass, const pt_rebuild_args *restrict args, uint32_t begin,
                    uint32_t end) {
    for (uint32_t i = begin; i < end; i++)
        pt_run_rebuild_pass(pass, args, i);
}

static void cast(pt_cast_pass pass, const pt_cast_args *restrict args, uint32_t begin, uint32_t end) {
    pt_run_cast_pass(pass, args, begin, end, 1);
}

const pt_cpu_passes PT_CPU_PASSES = {step, observe, rebuild, cast};
