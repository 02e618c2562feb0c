/* The kernel of each pass. Most have a thread for each item. */
#include "kernels/cuda/lists.cuh"

#include <type_traits>

#define PROJECTING_THREADS (1U << 18)
#define MOST_TEAMS (1U << 15)

/* The kernel gets `threads` as its part. */
template <typename KERNEL, typename ARGS>
static cudaError_t launch_threads(const cuda_device *cuda, uint32_t threads, const ARGS *args,
                                  uint32_t shared_words_a_warp = 0) {
    const uint32_t shared_bytes = sizeof(uint32_t) * shared_words_a_warp * (cuda->block_size / PT_SLICE);
    return launch<KERNEL>(cuda, {(threads - 1) / cuda->block_size + 1, cuda->block_size, shared_bytes, false},
                          *args, threads);
}

/* It is launched in plain stream order, so the last step is complete and visible before it starts. The next
 * step may then read that step's output at once, and waits only for the walls' forces. */
template <bool MESHES, bool MAPS, bool DRIVES, bool PLAIN = true> struct wall_kernel : bounded<256, 2> {
    static __device__ __forceinline__ void run(const pt_wall_args &args, uint32_t lanes) {
        let_next_kernel_start();
        const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
        const uint32_t team = MESHES ? PT_MESH_TEAM : 1;
        if (i < lanes)
            pt_wall_forces(&args, PLAIN ? pt_as_plain(args.forces.features) : args.forces.features, MESHES,
                           MAPS, DRIVES, i / team, i % team);
    }
};

template <bool MESHES, bool MAPS>
static cudaError_t launch_walls_with(const cuda_device *cuda, uint32_t count, const pt_wall_args *args) {
    const uint32_t lanes = count * (MESHES ? PT_MESH_TEAM : 1);
    return args->has_drives ? launch_threads<wall_kernel<MESHES, MAPS, true>>(cuda, lanes, args)
                            : launch_threads<wall_kernel<MESHES, MAPS, false>>(cuda, lanes, args);
}

static cudaError_t launch_walls(const cuda_device *cuda, uint32_t count, const pt_wall_args *args) {
    const bool meshes = args->triangles != NULL;
    if (!pt_are_plain(args->forces.features))
        return meshes ? launch_threads<wall_kernel<true, true, true, false>>(cuda, count * PT_MESH_TEAM, args)
                      : launch_threads<wall_kernel<false, true, true, false>>(cuda, count, args);
    if (args->sums.maps != NULL)
        return (meshes ? launch_walls_with<true, true> : launch_walls_with<false, true>)(cuda, count, args);
    return (meshes ? launch_walls_with<true, false> : launch_walls_with<false, false>)(cuda, count, args);
}

struct project_kernel : bounded<1024> {
    static __device__ __forceinline__ void run(const pt_cast_args &args, uint32_t threads) {
        const uint32_t first = blockIdx.x * blockDim.x + threadIdx.x;
        if (first < threads)
            pt_project_particles(&args, first, args.forces.now.spheres, threads);
    }
};

/* A rebuild and the heat pass wait on memory, so their kernels gain from more warps though some registers
 * spill. */
template <typename ARGS, typename... AMONG> constexpr bool is_one_of = (std::is_same_v<ARGS, AMONG> || ...);
template <typename ARGS>
constexpr int blocks_for = is_one_of<ARGS, pt_rebuild_args, pt_heat_args>     ? 4
                           : is_one_of<ARGS, pt_sample_args, pt_observe_args> ? 2
                                                                              : 0;

#define DEFINE_KERNEL(value, arguments, function)                                                            \
    struct function##_kernel : bounded<256, blocks_for<arguments>> {                                         \
        static __device__ __forceinline__ void run(const arguments &args, uint32_t count) {                  \
            const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;                                        \
            if (i < count)                                                                                   \
                function(&args, i);                                                                          \
        }                                                                                                    \
    };
PT_PASSES(DEFINE_KERNEL, PT_NOTHING)

cudaError_t pt_launch_pass(const cuda_device *cuda, pt_pass pass, uint32_t count, const void *args) {
    const uint32_t team_threads = pt_least(count, MOST_TEAMS) * PT_SLICE;
    const auto *rebuild = (const pt_rebuild_args *)args;
#define CASE_OF(value, arguments, function)                                                                  \
    case value:                                                                                              \
        return launch_threads<function##_kernel>(cuda, count, (const arguments *)args);
    switch (pass) {
        PT_PASSES(CASE_OF, PT_NOTHING)
    case PT_PASS_WALL_FORCES:
        return launch_walls(cuda, count, (const pt_wall_args *)args);
    case PT_PASS_STEP:
        return pt_launch_step(cuda, (const pt_step_args *)args);
    case PT_PASS_BONDS:
        return pt_launch_bonds(cuda, count, (const pt_step_args *)args);
    case PT_PASS_CLUMPS:
        return pt_launch_clumps(cuda, count, (const pt_step_args *)args);
    case PT_PASS_DRIVE:
        return pt_launch_drive(cuda, count, (const pt_drive_args *)args);
    case PT_PASS_SAVE:
        return launch_threads<save_kernel>(cuda, count, rebuild);
    case PT_PASS_FIND:
        return rebuild->has_ties
                   ? launch_threads<find_kernel<true>>(cuda, count, rebuild, CANDIDATES_A_WARP)
                   : launch_threads<find_kernel<false>>(cuda, count, rebuild, CANDIDATES_A_WARP);
    case PT_PASS_COUNT_LONG:
        return launch_threads<long_list_kernel<PT_PASS_COUNT_LONG>>(cuda, team_threads, rebuild, 1);
    case PT_PASS_LIST:
        return launch_threads<list_kernel>(cuda, count, rebuild, CANDIDATES_A_WARP);
    case PT_PASS_LIST_LONG:
        return launch_threads<long_list_kernel<PT_PASS_LIST_LONG>>(cuda, team_threads, rebuild, 1);
    case PT_PASS_CARRY:
        return launch_threads<carry_kernel>(cuda, count, rebuild);
    case PT_PASS_PROJECT: /* each thread ends in atomics, so fewer threads take many particles each */
        return launch_threads<project_kernel>(cuda, pt_least(count, PROJECTING_THREADS),
                                              (const pt_cast_args *)args);
    case PT_PASS_COUNT:
        break;
    }
    __builtin_unreachable();
}
