#include "kernels/cpu/passes.h"

#include "kernels/cpu/lists.h"
#include "kernels/cpu/prefetch.h"
#include "kernels/cpu/step.h"

/* Not inlined, so that the code for walls and faults is compiled once and not for each kind of step. */
static __attribute__((noinline)) void finish_step(const pt_step_args *args, const pt_slice_work *work,
                                                  uint32_t lane) {
    const uint32_t i = work->first + lane;
    pt_wrench total;
    memcpy(&total.force, &work->force[lane], sizeof total.force);
    memcpy(&total.torque, &work->torque[lane], sizeof total.torque);
    pt_finish_step(args, args->forces.features, i, pt_load_state(args->forces.now.states, i),
                   args->reference[i], total);
}

typedef struct spare_slice {
    pt_place place[PT_SLICE];
    pt_motion motion[PT_SLICE];
    pt_rotation rotation[PT_SLICE];
} spare_slice;

/* The last slice may be short, and vectors would read beyond it. */
static __attribute__((noinline)) pt_particle_states fill_up(spare_slice *spare, pt_particle_states states,
                                                            uint32_t count) {
    const pt_particle_states full = {spare->place, spare->motion, spare->rotation};
    for (uint32_t k = 0; k < PT_SLICE; k++)
        pt_store_state(full, k, pt_load_state(states, pt_least(k, count - 1)));
    return full;
}

PT_SHARED void step_with(const pt_step_args *args, pt_features features, uint32_t begin, uint32_t end) {
    const pt_particle_states all = args->forces.now.states;
    spare_slice spare;
    pt_slice_work work;
    for (uint32_t first = begin; first < end; first += PT_SLICE) {
        const uint32_t count = pt_least(PT_SLICE, end - first);
        pt_particle_states states = {all.place + first, all.motion + first, all.rotation + first};
        if (count < PT_SLICE)
            states = fill_up(&spare, states, count);
        work.first = first;
        pt_prefetch_ahead(args, features, first, end);
        for (uint32_t unusual = pt_step_slice(args, features, states, count, &work); unusual != 0;
             unusual &= unusual - 1)
            finish_step(args, &work, pt_lowest_bit(unusual));
    }
}

#ifdef FP_FAST_FMAF

/* A function for each kind of step, since one that held them all would take minutes to compile. */
#define DEFINE_STEP(name, ...)                                                                               \
    static __attribute__((noinline)) void name(const pt_step_args *restrict args, uint32_t begin,            \
                                               uint32_t end) {                                               \
        step_with(args, (pt_features){__VA_ARGS__}, begin, end);                                             \
    }

/* Rolling always takes its law from the table, or GCC makes no vector code. */
DEFINE_STEP(linear, .model = PT_LINEAR)
DEFINE_STEP(linear_mixed, PT_LINEAR, .many_laws = true)
DEFINE_STEP(linear_rolling, PT_LINEAR, .many_laws = true, .rolling = true)
DEFINE_STEP(hertz, .model = PT_HERTZ)
DEFINE_STEP(hertz_mixed, PT_HERTZ, .many_laws = true)
DEFINE_STEP(hertz_rolling, PT_HERTZ, .many_laws = true, .rolling = true)
DEFINE_STEP(cohesive, PT_HERTZ, .many_laws = true, .cohesion = true)
DEFINE_STEP(cohesive_rolling, PT_HERTZ, .many_laws = true, .rolling = true, .cohesion = true)

static void step(int pass, const void *restrict args, uint32_t begin, uint32_t end) {
    (void)pass;
    const pt_features used = ((const pt_step_args *)args)->forces.features;
    if (used.cohesion)
        (used.rolling ? cohesive_rolling : cohesive)(args, begin, end);
    else if (used.model == PT_HERTZ)
        (used.rolling ? hertz_rolling : used.many_laws ? hertz_mixed : hertz)(args, begin, end);
    else
        (used.rolling ? linear_rolling : used.many_laws ? linear_mixed : linear)(args, begin, end);
}

#else

/* Where each fused multiply-add is a call, a step compiled for its features would be no faster. */
static void step(int pass, const void *restrict args, uint32_t begin, uint32_t end) {
    (void)pass;
    step_with(args, ((const pt_step_args *)args)->forces.features, begin, end);
}

#endif

static void wall_forces(int pass, const void *restrict args, uint32_t begin, uint32_t end) {
    (void)pass;
    for (uint32_t candidate = begin; candidate < end; candidate++)
        pt_wall_forces(args, true, candidate, 0);
}

static void guard(int pass, const void *restrict args, uint32_t begin, uint32_t end) {
    (void)pass;
    for (uint32_t i = begin; i < end; i++)
        pt_guard_particle(args, i);
}

static void gather(int pass, const void *restrict args, uint32_t begin, uint32_t end) {
    for (uint32_t i = begin; i < end; i++)
        pt_run_gather_pass((pt_gather_pass)pass, args, i);
}

static void observe(int pass, const void *restrict args, uint32_t begin, uint32_t end) {
    (void)pass;
    for (uint32_t i = begin; i < end; i++)
        pt_observe_particle(args, i);
}

static void rebuild(int pass, const void *restrict args, uint32_t begin, uint32_t end) {
    pt_rebuild_range((pt_rebuild_pass)pass, args, begin, end);
}

static void cast(int pass, const void *restrict args, uint32_t begin, uint32_t end) {
    pt_run_cast_pass((pt_cast_pass)pass, args, begin, end, 1);
}

const pt_cpu_passes PT_CPU_PASSES = {wall_forces, step, guard, gather, observe, rebuild, cast};
