/* The bond pass and the clump pass. A warp takes a few owners, spheres or clumps, whose items lie in a row:
 * the ends of bonds, or members. As in the step, a lane works for an item and then for an owner, which adds
 * up its own in order. So loads coalesce, and a large clump has a whole warp. */
#include "kernels/cuda/launch.cuh"

#include <algorithm>

#define THREADS 128U
#define WARPS_WANTED 4096U /* a small scene is spread thinner, since it waits on each round */
#define WARPS_AHEAD 800U   /* for prefetching */

/* Rounds of 32 items between two sums, and the threads that a multiprocessor holds without spilling. */
#define BOND_ROUNDS 6
#define BOND_THREADS 640U
#define MEMBER_ROUNDS 3
#define MEMBER_THREADS 768U

/* The owner of a lane, and its items. A spare lane has the warp's last owner, and no items. */
struct share {
    bool is_spare;
    uint32_t first_owner, owner, begin, end;
};

template <typename VALUE> static __device__ __forceinline__ VALUE from_lane(VALUE value, uint32_t lane) {
    uint32_t words[(sizeof value + 3) / 4];
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (uint32_t &word : words)
        word = __shfl_sync(ALL_LANES, word, (int)lane);
    memcpy(&value, words, sizeof value);
    return value;
}

static __device__ __forceinline__ share share_of(const uint32_t *start, uint32_t first, uint32_t end) {
    const uint32_t own = first + threadIdx.x % PT_SLICE;
    return {own >= end, first, pt_least(own, end - 1), start[pt_least(own, end)],
            start[pt_least(own + 1, end)]};
}

static __device__ __forceinline__ uint32_t lane_that_owns(share own, uint32_t item) {
    uint32_t lane = 0;
#pragma unroll
    for (uint32_t half = PT_SLICE / 2; half > 0; half /= 2)
        lane += from_lane(own.end, lane + half - 1) <= item ? half : 0;
    return lane;
}

/* With an odd number of words, which spreads them over the banks. */
struct term {
    pt_wrench wrench;
    uint32_t flag;
};

/* Rounds that are unrolled, `AT_ONCE`, have their loads in flight together. Every lane calls `term_of(item,
 * its owner's lane, whether it counts)`; spare ones repeat the last item. */
template <int ROUNDS, int AT_ONCE, typename TERM_OF>
static __device__ __forceinline__ term add_in_order(share own, term total, TERM_OF term_of) {
    __shared__ term block_terms[THREADS * ROUNDS];
    term *terms = block_terms + threadIdx.x / PT_SLICE * PT_SLICE * ROUNDS;
    const uint32_t lane = threadIdx.x % PT_SLICE;
    const uint32_t end = from_lane(own.end, PT_SLICE - 1);
    for (uint32_t done = from_lane(own.begin, 0); done < end; done += ROUNDS * PT_SLICE) {
#pragma unroll AT_ONCE
        for (uint32_t k = lane; k < lane + ROUNDS * PT_SLICE; k += PT_SLICE) {
            if (AT_ONCE == 1 && done + k - lane >= end)
                break;
            const uint32_t item = pt_least(done + k, end - 1);
            terms[k] = term_of(item, lane_that_owns(own, item), done + k < end);
        }
        __syncwarp();
        for (uint32_t k = max(own.begin, done); k < pt_least(own.end, done + ROUNDS * PT_SLICE); k++)
            total = {pt_add_wrench(total.wrench, terms[k - done].wrench), total.flag | terms[k - done].flag};
        __syncwarp();
    }
    return total;
}

/* Of the owners among the warps. */
struct division {
    uint32_t owners, each, blocks;
};

/* The blocks go backwards. */
static __device__ __forceinline__ uint32_t first_owner_of_warp(const division &part) {
    return ((part.blocks - 1 - blockIdx.x) * THREADS + threadIdx.x) / PT_SLICE * part.each;
}

template <uint32_t FLAGS> struct bond_kernel : bounded<THREADS, BOND_THREADS / THREADS> {
    static __device__ __forceinline__ void run(const pt_step_args &args, const division &part) {
        const pt_arrays *now = &args.forces.now;
        const uint32_t first = first_owner_of_warp(part);
        if (first >= part.owners)
            return;
        const share own = share_of(now->bonds.start, first, pt_least(first + part.each, part.owners));
        const uint32_t ends_each = 128 / sizeof(pt_bond_end);
        const uint32_t end = from_lane(own.end, PT_SLICE - 1);
        for (uint32_t k = from_lane(own.begin, 0) + threadIdx.x % PT_SLICE * ends_each; k < end;
             k += PT_SLICE * ends_each)
            prefetch(&now->bonds.ends[k]);
        wait_for_last_kernel();
        prefetch(&now->states.place[own.owner]);
        if (args.bond_ends > 0)
            prefetch_motion(now, own.owner);
        if (args.forces.age >= args.forces.control->stop_age)
            return;
        const term total = add_in_order<BOND_ROUNDS, 1>(
            own, {pt_own_given_wrench(&args.forces, own.owner), 0},
            [&](uint32_t item, uint32_t lane, bool counts) {
                const pt_added_load load =
                    counts ? pt_advance_end(&args, {PT_HERTZ, FLAGS, PT_HERTZ_LOADING}, first + lane, item)
                           : pt_added_load{};
                return term{load.wrench, load.is_held};
            });
        if (!own.is_spare && (now->states.rotation[own.owner].tag & PT_TAG_LOADED) != 0)
            args.added[own.owner] = {total.wrench, {total.flag}, 0.0F};
    }
};

/* Returns whether a member of the lane's clump has passed its displacement limit. */
static __device__ __forceinline__ bool place_members(const pt_step_args *args, share own,
                                                     const pt_clump &clump, bool has_moved) {
    const uint32_t *members = args->forces.now.clumps.members;
    const uint32_t end = from_lane(own.end, PT_SLICE - 1);
    const uint32_t moved = __ballot_sync(ALL_LANES, has_moved);
    bool is_past_limit = false;
    for (uint32_t done = from_lane(own.begin, 0); done < end; done += PT_SLICE) {
        const uint32_t item = done + threadIdx.x % PT_SLICE;
        const uint32_t lane = lane_that_owns(own, pt_least(item, end - 1));
        const pt_particle_state centre = from_lane(clump.centre, lane);
        const pt_orientation orientation = from_lane(clump.orientation, lane);
        is_past_limit |= item < end && pt_has_bit(moved, (int)lane) &&
                         pt_place_member(args, members[item], centre, orientation);
    }
    return __any_sync(ALL_LANES, is_past_limit);
}

static __device__ __forceinline__ void prefetch_clump(const pt_step_args *args, uint32_t index) {
    const pt_arrays *now = &args->forces.now;
    const uint32_t i = now->spheres + index;
    const float members_each = __fdividef((float)args->members, (float)(now->count - now->spheres));
    prefetch(&now->clumps.start[index]);
    prefetch(&now->clumps.members[pt_least((uint32_t)((float)index * members_each), args->members - 1)]);
    prefetch(&now->states.place[i]);
    prefetch_motion(now, i);
    prefetch((const uint32_t *)now->fields.at[PT_SHAPE] + i);
    prefetch((const pt_vec3 *)now->fields.at[PT_MOMENTUM] + i);
    prefetch(pt_remainder_of(now, i));
}

/* It starts with the clumps whose members the step has left in the cache, and ends where the next step
 * starts. */
struct clump_kernel : bounded<THREADS, MEMBER_THREADS / THREADS> {
    static __device__ __forceinline__ void run(const pt_step_args &args, const division &part) {
        const uint32_t each = part.each;
        const pt_force_args *forces = &args.forces;
        const uint32_t first = first_owner_of_warp(part);
        if (first >= part.owners)
            return;
        if (first >= WARPS_AHEAD * each)
            prefetch_clump(&args, first - WARPS_AHEAD * each + pt_least(threadIdx.x % PT_SLICE, each - 1));
        const share own = share_of(forces->now.clumps.start, first, pt_least(first + each, part.owners));
        const uint32_t i = forces->now.spheres + own.owner;
        wait_for_last_kernel();
        if (forces->age >= forces->control->stop_age)
            return;
        pt_clump clump = pt_load_clump(&forces->now, i);
        const pt_clump_shape *shape = pt_shape_of_clump(forces, i);
        const term total = add_in_order<MEMBER_ROUNDS, MEMBER_ROUNDS>(
            own, {pt_given_wrench(forces, i), 0}, [&](uint32_t item, uint32_t lane, bool) {
                const uint32_t j = forces->now.clumps.members[item];
                prefetch(&args.reference[j]);
                const pt_added_load left = args.added[j];
                return term{pt_wrench_on_clump(pt_member_for(forces->clumps, left.tag), left.wrench,
                                               from_lane(clump.orientation, lane),
                                               from_lane(clump.centre.place.radius, lane)),
                            0};
            });
        const bool has_moved = !own.is_spare && pt_move_centre(&args, i, &clump, shape, total.wrench);
        const bool is_past_limit = place_members(&args, own, clump, has_moved);
        __syncwarp();
        if (has_moved)
            pt_check_clump_exits(&args, i, clump.centre, is_past_limit);
    }
};

/* So many owners to a warp that it has about `most_rounds` of items. */
template <typename KERNEL>
static cudaError_t launch_divided(const cuda_device *cuda, const pt_step_args *args, uint32_t owners,
                                  uint32_t items, uint32_t most_rounds) {
    const uint64_t rounds = pt_least(items / (WARPS_WANTED * PT_SLICE) + 1, most_rounds);
    const uint32_t each =
        (uint32_t)std::clamp<uint64_t>(rounds * PT_SLICE * owners / std::max(items, 1U), 1, PT_SLICE);
    const uint32_t blocks = (owners - 1) / (each * (THREADS / PT_SLICE)) + 1;
    return launch<KERNEL>(cuda, {blocks, THREADS, 0, true}, *args, division{owners, each, blocks});
}

cudaError_t pt_launch_bonds(const cuda_device *cuda, uint32_t spheres, const pt_step_args *args) {
    return (args->members > 0
                ? launch_divided<bond_kernel<PT_CLUMPS>>
                : launch_divided<bond_kernel<0>>)(cuda, args, spheres, args->bond_ends, PT_SLICE);
}

cudaError_t pt_launch_clumps(const cuda_device *cuda, uint32_t clumps, const pt_step_args *args) {
    return launch_divided<clump_kernel>(cuda, args, clumps, args->members, MEMBER_ROUNDS);
}
