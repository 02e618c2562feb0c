/* The fused step kernel. A warp takes one slice, and its lanes change roles so that none stands idle:
 *   1. a lane for each listed pair tests whether it touches, and queues it if so;
 *   2. a lane for each queued pair evaluates the contact law;
 *   3. a lane for each particle adds up its own contacts in list order, then walls, and moves it.
 * Lists and histories are thereby read and written with no gaps. */
#include "kernels/cuda/launch.cuh"

#define WORDS_AT_ONCE 4U /* of 32 pairs each: enough loads in flight to hide their latency */
#define QUEUE_CAPACITY 192U
#define SLICES_AHEAD 256        /* for prefetching; at 1,024 the cache no longer keeps it */
#define MEMBER_SLICES_AHEAD 640 /* members have less to fetch */
#define CACHED_SLICES 4096U     /* a scene of no more stays in the cache from step to step */

struct warp_memory {
    float4 force[QUEUE_CAPACITY]; /* with the torque's x */
    /* An entry, and which of the old histories is its own or PT_NONE. The torque's y and z then replace them.
     */
    uint2 queue[QUEUE_CAPACITY];
    uint32_t queue_end[PT_SLICE]; /* for each particle, or 0 if it has none queued */
};

/* In a scene with heat, a block has one of these for each warp, after the others. */
typedef float queued_heat[QUEUE_CAPACITY];

/* How far a warp has come through its slice's list. */
struct list_walk {
    const uint32_t *entries;
    uint32_t *bits;
    int32_t left;
    uint32_t old_history, queued;
};

static __device__ __forceinline__ uint32_t lower_lanes() {
    uint32_t mask = 0;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(mask));
    return mask;
}

/* Tests up to WORDS_AT_ONCE words of the list, as long as the queue cannot overflow. */
static __device__ __forceinline__ void queue_touching(const pt_force_args *args, pt_features features,
                                                      uint32_t first, uint32_t lane, list_walk *walk,
                                                      uint2 *queue) {
    const pt_place *places = args->now.states.place;
    const pt_place *owners = places + first;
    const int32_t left = walk->left - (int32_t)lane;
    const uint32_t old_word = lane < WORDS_AT_ONCE && 32 * (int32_t)lane < walk->left ? walk->bits[lane] : 0;

    uint32_t entries[WORDS_AT_ONCE];
#pragma unroll
    for (int k = 0; k < (int)WORDS_AT_ONCE; k++)
        entries[k] = 32 * k < left ? __ldg(walk->entries + lane + (size_t)32 * k) : first;
    pt_place partners[WORDS_AT_ONCE];
#pragma unroll
    for (int k = 0; k < (int)WORDS_AT_ONCE; k++)
        partners[k] = places[pt_entry_partner(entries[k])];
    uint32_t touches[WORDS_AT_ONCE];
#pragma unroll
    for (int k = 0; k < (int)WORDS_AT_ONCE; k++) {
        const bool has_history =
            pt_acts_across_gaps(features) && pt_has_bit(__shfl_sync(ALL_LANES, old_word, k), (int)lane);
        touches[k] =
            __ballot_sync(ALL_LANES, pt_may_touch(features, owners[pt_entry_lane(entries[k])], partners[k],
                                                  args->unit, args->reach, has_history) &
                                         (32 * k < left));
    }

    uint32_t new_word = old_word;
    uint32_t words = 0;
#pragma unroll
    for (int k = 0; k < (int)WORDS_AT_ONCE; k++) {
        const uint32_t queued = walk->queued + pt_count_bits(touches[k]);
        if (queued > QUEUE_CAPACITY || 32 * k >= walk->left)
            break;
        const uint32_t touched = __shfl_sync(ALL_LANES, old_word, k);
        const uint32_t history = walk->old_history + pt_count_bits(touched & lower_lanes());
        const uint32_t at = walk->queued + pt_count_bits(touches[k] & lower_lanes());
        const uint2 pair = make_uint2(entries[k], (touched & 1U << lane) != 0 ? history : PT_NONE);
        if ((touches[k] & 1U << lane) != 0)
            queue[at] = pair;
        new_word = lane == (uint32_t)k ? touches[k] : new_word;
        walk->queued = queued;
        walk->old_history += pt_count_bits(touched);
        words++;
    }
    if (new_word != old_word)
        walk->bits[lane] = new_word;
    walk->entries += (size_t)32 * words;
    walk->bits += words;
    walk->left -= 32 * (int32_t)words;
}

/* Spare lanes repeat the last pair. */
static __device__ __forceinline__ void evaluate_queued(const pt_force_args *args, pt_features features,
                                                       uint32_t first, uint32_t lane, pt_slice slice,
                                                       pt_slice cursor, warp_memory *memory, float *heat,
                                                       uint32_t queued) {
    pt_history_arrays histories = args->now.pairs.history;
    histories.used = pt_history_used(features); /* as a constant */
    for (uint32_t done = 0; done < queued; done += PT_SLICE) {
        const uint32_t k = done + lane;
        const uint2 pair = memory->queue[pt_least(k, queued - 1)];
        const uint32_t owner = pt_entry_lane(pair.x);
        const bool is_owners_last = k + 1 >= queued || pt_entry_lane(memory->queue[k + 1].x) != owner;
        pt_history history = pt_no_history();
        if (pair.y != PT_NONE)
            history = pt_load_history(histories, pt_history_at(slice, pair.y));
        const pt_exchange exchange =
            pt_pair_exchange(args, features, first + owner, pt_entry_partner(pair.x), &history);
        const pt_wrench wrench = exchange.wrench;
        __syncwarp();
        if (k < queued) {
            pt_store_history(histories, pt_history_at(cursor, cursor.histories + k), history);
            memory->force[k] = make_float4(wrench.force.x, wrench.force.y, wrench.force.z, wrench.torque.x);
            memory->queue[k] = make_uint2(pt_float_bits(wrench.torque.y), pt_float_bits(wrench.torque.z));
            if (pt_uses(features, PT_HEAT))
                heat[k] = exchange.heat;
            if (is_owners_last)
                memory->queue_end[owner] = k + 1;
        }
    }
}

static __device__ __forceinline__ pt_exchange add_own(pt_features features, const warp_memory *memory,
                                                      const float *heat, uint32_t lane, pt_exchange total) {
    const uint32_t end = memory->queue_end[lane];
    const uint32_t before = __ballot_sync(ALL_LANES, end != 0) & lower_lanes();
    const uint32_t end_before = __shfl_sync(ALL_LANES, end, 31 - __clz((int)before));
#pragma unroll 1
    for (uint32_t k = before != 0 ? end_before : 0; k < end; k++) {
        const float4 force = memory->force[k];
        const uint2 torque = memory->queue[k];
        const pt_wrench wrench = {pt_vec(force.x, force.y, force.z),
                                  pt_vec(force.w, pt_bits_float(torque.x), pt_bits_float(torque.y))};
        total.wrench = pt_add_wrench(total.wrench, wrench);
        if (pt_uses(features, PT_HEAT))
            total.heat += heat[k];
    }
    return total;
}

static __device__ __forceinline__ pt_exchange sum_pairs(const pt_force_args *args, pt_features features,
                                                        uint32_t index, uint32_t lane, pt_slice slice,
                                                        warp_memory *memory, float *heat) {
    const pt_pair_list list = args->now.pairs;
    const uint32_t first = index * PT_SLICE;
    list_walk walk = {list.entry + slice.first_entry, pt_history_bits(list, index, slice),
                      (int32_t)slice.entries, 0, 0};
    pt_slice cursor = pt_write_cursor(slice);
    pt_exchange total = {pt_no_wrench(), 0.0F};
    while (walk.left > 0) {
        while (walk.left > 0 && walk.queued + 32 <= QUEUE_CAPACITY)
            queue_touching(args, features, first, lane, &walk, memory->queue);
        memory->queue_end[lane] = 0;
        __syncwarp();
        /* Pairs that would not fill a warp stay queued for the next round. */
        const uint32_t taken = walk.left > 0 ? walk.queued - walk.queued % PT_SLICE : walk.queued;
        evaluate_queued(args, features, first, lane, slice, cursor, memory, heat, taken);
        __syncwarp();
        total = add_own(features, memory, heat, lane, total);
        __syncwarp();
        cursor.histories += taken;
        walk.queued -= taken;
        if (lane < walk.queued)
            memory->queue[lane] = memory->queue[taken + lane];
        __syncwarp();
    }
    if (lane == 0)
        *(uint2 *)&list.slices[index].head = make_uint2(cursor.head, cursor.histories);
    return total;
}

/* Each lane asks for one piece of 64 bytes, of each array. */
static __device__ __forceinline__ void prefetch_slice(const pt_step_args *args, pt_features features,
                                                      uint32_t index, pt_slice slice, uint32_t lane) {
    const pt_arrays *now = &args->forces.now;
    const pt_pair_list list = now->pairs;
    const uint32_t i = pt_least(index * PT_SLICE + lane, now->spheres - 1);
    const uint32_t entries_each = 64 / sizeof *list.entry;
    const uint32_t histories_each = 64 / sizeof(pt_vec3);
    prefetch(&now->states.place[i]);
    prefetch(&now->states.rotation[i]);
    if (!pt_uses(features, PT_CLUMPS) || args->members < now->spheres / 2) {
        prefetch(&now->states.motion[i]);
        prefetch(&args->reference[i]);
    }
    if (pt_uses(features, PT_CLUMPS)) { /* centres lie in about the same order as their members */
        const uint32_t passed =
            (uint32_t)__fdividef((float)i * (float)(now->count - now->spheres), (float)now->spheres);
        prefetch_motion(now, pt_least(now->spheres + passed, now->count - 1));
    }
    if (pt_uses(features, PT_HEAT))
        prefetch((const double *)now->fields.at[PT_TEMPERATURE] + i);
    if (entries_each * lane < slice.entries)
        prefetch(&list.entry[slice.first_entry + entries_each * lane]);
    if (lane == 0)
        prefetch(pt_history_bits(list, index, slice));
    for (uint32_t k = histories_each * lane; k < pt_least(slice.histories, 256);
         k += histories_each * PT_SLICE) {
        PT_FOR_USED_COLUMNS (c, pt_history_used(features))
            prefetch(pt_history_cell(list.history, c, pt_history_at(slice, k)));
    }
}

/* The most that a multiprocessor can hold with hardly a register spilled, which costs more than the warps
 * gain: these allow 80, 72 and 64 registers. */
static constexpr int resident_threads(uint32_t flags) {
    const uint32_t costly = PT_ROLLING | PT_MANY_LAWS;
    return (flags & costly) == costly                                                        ? 768
           : (flags & ~(PT_MANY_LAWS | PT_EQUIPMENT | PT_CLUMPS | PT_LOADS | PT_FLUID)) != 0 ? 896
                                                                                             : 1024;
}

/* Returns false, and does nothing, unless the warp has only those. A spare lane's `own` is the last sphere.
 */
static __device__ __forceinline__ bool leave_interior_members(const pt_step_args *args, uint32_t i,
                                                              uint32_t own, pt_wrench total) {
    const uint32_t tag = args->forces.now.states.rotation[own].tag;
    if (!__all_sync(ALL_LANES, pt_is_interior_member(args, tag)))
        return false;
    if (i < args->forces.now.spheres)
        pt_leave_for_clump(&args->added[i], total, tag, 0.0F);
    return true;
}

#define ANY_FLAGS 0xFFFFFFFFU /* the general step, which reads its model and flags at run time */

/* The order in which blocks take the slices. */
struct sweep {
    uint32_t blocks;
    bool backwards;
    int32_t ahead; /* the slice to prefetch, from a warp's own */
};

template <pt_contact_model MODEL, uint32_t FLAGS> struct step_kernel : bounded<resident_threads(FLAGS), 1> {
    static __device__ __forceinline__ pt_features features_of(const pt_step_args &args) {
        return FLAGS == ANY_FLAGS ? args.forces.features
                                  : pt_features{MODEL, FLAGS, args.forces.features.loading};
    }

    /* One for each variant, since the registers that a callee needs for other laws cost its caller too. */
    static __device__ __attribute__((noinline)) void finish_contested(const pt_step_args &args, uint32_t i,
                                                                      pt_wrench total) {
        pt_finish_any_step(&args, features_of(args), i, total);
    }

    static __device__ __forceinline__ void run(const pt_step_args &args, const sweep &order) {
        const int32_t ahead = order.ahead;
        extern __shared__ warp_memory block_memory[];
        const pt_features features = features_of(args);
        const pt_arrays *now = &args.forces.now;
        const uint32_t lane = threadIdx.x % PT_SLICE;
        const uint32_t warp =
            __shfl_sync(ALL_LANES, threadIdx.x / PT_SLICE, 0); /* tells the compiler that it is uniform */
        const uint32_t index =
            (order.backwards ? order.blocks - 1 - blockIdx.x : blockIdx.x) * (blockDim.x / PT_SLICE) + warp;
        const uint32_t slices = pt_slice_count(now->spheres);
        if (index >= slices)
            return;
        if (!(pt_uses(features, PT_EQUIPMENT) && args.follows_walls))
            wait_for_last_kernel();
        let_next_kernel_start();

        const uint64_t stop_age = args.forces.control->stop_age;
        const pt_slice slice = now->pairs.slices[index];
        const uint32_t later = index + (uint32_t)ahead;
        const pt_slice later_slice = now->pairs.slices[later < slices ? later : index];
        if (args.forces.age >= stop_age)
            return;
        if (ahead != 0 && later < slices) {
            prefetch_slice(&args, features, later, later_slice, lane);
            if (lane == 0 && later + (uint32_t)ahead < slices)
                prefetch(&now->pairs.slices[later + (uint32_t)ahead]);
        }

        queued_heat *heat = (queued_heat *)&block_memory[blockDim.x / PT_SLICE];
        const pt_exchange from_pairs =
            sum_pairs(&args.forces, features, index, lane, slice, &block_memory[warp], heat[warp]);
        pt_wrench total = from_pairs.wrench;
        const uint32_t i = index * PT_SLICE + lane;
        if (pt_uses(features, PT_HEAT) && i < now->spheres)
            args.heat[i] = from_pairs.heat;
        const uint32_t own = pt_least(i, now->spheres - 1);
        if (pt_uses(features, PT_CLUMPS) && leave_interior_members(&args, i, own, total))
            return;
        const uint32_t reference = args.reference[own];
        pt_particle_state state = pt_load_state(now->states, own);
        float deepest = 0.0F;
        if (pt_uses(features, PT_EQUIPMENT) &&
            __any_sync(ALL_LANES, (state.rotation.tag & PT_TAG_NEAR_WALL) != 0)) {
            wait_for_last_kernel();
            const pt_near_walls near = pt_walls_near(&args.forces, own, state);
            if (__any_sync(ALL_LANES, pt_is_any_contested(near))) {
                /* A call with anything left to do after it would spill registers in every warp. */
                if (i < now->spheres)
                    finish_contested(args, i, total);
                return;
            }
            total = pt_add_walls(&args, own, near, false, total, &deepest);
            state = pt_load_state(now->states, own); /* again, which frees its registers for the walls */
        }
        if (i < now->spheres)
            pt_finish_step(&args, features, i, state, reference, total, deepest);
    }
};

#define LAUNCHER_OF(name, model, flags) launch<step_kernel<model, flags>, pt_step_args, sweep>,
static cudaError_t (*const launchers[])(const cuda_device *, launch_shape, const pt_step_args &, sweep) = {
    PT_STEP_VARIANTS(LAUNCHER_OF) launch<step_kernel<PT_MODEL_COUNT, ANY_FLAGS>, pt_step_args, sweep>};

cudaError_t pt_launch_step(const cuda_device *cuda, const pt_step_args *args) {
    /* Every other step starts with what the last one left in the cache, unless a pass runs between them. */
    const bool backwards = args->is_even && args->members + args->bond_ends == 0 && args->forces.age % 2 == 0;
    const int32_t reach = args->members > args->forces.now.spheres / 2 ? MEMBER_SLICES_AHEAD : SLICES_AHEAD;
    const int32_t ahead = pt_slice_count(args->forces.now.spheres) <= CACHED_SLICES ? 0
                          : backwards                                               ? -reach
                                                                                    : reach;
    const uint32_t blocks = (args->forces.now.spheres + cuda->block_size - 1) / cuda->block_size;
    const uint32_t each_warp =
        sizeof(warp_memory) + (pt_uses(args->forces.features, PT_HEAT) ? sizeof(queued_heat) : 0);
    const uint32_t shared_bytes = cuda->block_size / PT_SLICE * each_warp;
    return launchers[args->variant](cuda, {blocks, cuda->block_size, shared_bytes, true}, *args,
                                    {blocks, backwards, ahead});
}
