#include "kernels/cpu/passes.h"

typedef struct touching_pair {
    uint32_t entry;
    uint32_t history; /* where its old history is, or PT_NONE */
} touching_pair;

#define QUEUE_ROOM 256U

/* Whether a pair touches cannot be predicted, so the test has no branch: it queues those that do. */
PT_SHARED void sum_slice(const pt_step_args *args, pt_features features, uint32_t first, uint32_t last,
                         pt_wrench totals[PT_SLICE]) {
    const pt_pair_list list = args->forces.now.pairs;
    const pt_place *places = args->forces.now.bodies.place;
    const pt_vec3 unit = args->forces.unit;
    const uint32_t end = list.start[last];
    uint32_t next = list.start[first];
    uint32_t *bits = list.has_history + pt_first_history_word(first / PT_SLICE, next);
    uint32_t old_history = next;
    pt_vec3 *new_history = args->next_shear + next;

    while (next < end) {
        touching_pair queue[QUEUE_ROOM];
        uint32_t queued = 0;
        for (; next < end && queued + 32 <= QUEUE_ROOM; next += 32, bits++) {
            const uint32_t *entries = list.entry + next;
            uint32_t touches = 0;
            for (uint32_t k = pt_least(32, end - next); k-- > 0;) {
                const pt_place own = places[first + pt_entry_lane(entries[k])];
                touches = 2 * touches + pt_touching(own, places[pt_entry_partner(entries[k])], unit);
            }
            const uint32_t touched = *bits;
            for (uint32_t left = touches; left != 0; left &= left - 1) {
                const uint32_t bit = left & -left;
                const uint32_t history = old_history + pt_count_bits(touched & (bit - 1));
                queue[queued++] =
                    (touching_pair){entries[__builtin_ctz(left)], touched & bit ? history : PT_NONE};
            }
            old_history += pt_count_bits(touched);
            *bits = touches;
        }
        for (uint32_t k = 0; k < queued; k++) {
            const uint32_t lane = pt_entry_lane(queue[k].entry);
            pt_vec3 shear = queue[k].history == PT_NONE ? pt_zero() : list.shear[queue[k].history];
            const pt_wrench wrench = pt_pair_wrench(&args->forces, features, first + lane,
                                                    pt_entry_partner(queue[k].entry), &shear);
            totals[lane] = pt_add_wrench(totals[lane], wrench);
            *new_history++ = shear;
        }
    }
}

PT_SHARED void step_with(const pt_step_args *args, pt_features features, uint32_t begin, uint32_t end) {
    for (uint32_t first = begin; first < end; first += PT_SLICE) {
        const uint32_t last = pt_least(first + PT_SLICE, end);
        pt_wrench totals[PT_SLICE] = {0};
        sum_slice(args, features, first, last, totals);
        for (uint32_t i = first; i < last; i++)
            pt_finish_step(args, features, i, pt_load_body(args->forces.now.bodies, i), args->anchor[i],
                           totals[i - first]);
    }
}

/* A branch that always goes one way is free here, so only the contact model is specialised. */
static void step(const pt_step_args *restrict args, uint32_t begin, uint32_t end) {
    const pt_features used = args->forces.features;
    if (used.model == PT_HERTZ)
        step_with(args, (pt_features){PT_HERTZ, used.many_laws, used.walls}, begin, end);
    else
        step_with(args, (pt_features){PT_LINEAR, used.many_laws, used.walls}, begin, end);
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

const pt_cpu_passes PT_CPU_PASSES = {step, observe, rebuild};
