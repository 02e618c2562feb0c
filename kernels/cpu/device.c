/* The CPU back end: main memory, and OpenMP threads that take blocks of particles. */
#include "kernels/cpu/passes.h"

#include <omp.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define SMALLEST_BLOCK 256U
#define BLOCKS_IN_A_SHARE 32U
#define HUGE_PAGE_BYTES ((size_t)2 << 20)
#define MOST_SHARES 256U
#define WORDS_WORTH_SHARING (1U << 16)
#define PARTICLES_WORTH_A_THREAD 20000U
#define REMEMBERED_SECONDS 0.02
#define ALONE_PER_SECOND_LOST 20
#define LONGEST_ALONE_SECONDS 0.5

typedef struct cpu_device {
    pt_device base;
    const pt_cpu_passes *passes;
    uint32_t block_size; /* 0 if it follows the count */
    uint32_t team;       /* the threads that have been started */
    bool threads_are_automatic;
    double seconds_saved, alone_until;
} cpu_device;

static void *allocate(pt_device *device, size_t bytes) {
    const bool is_huge = bytes >= 2 * HUGE_PAGE_BYTES;
    const size_t padded =
        bytes + PT_SLICE * sizeof(pt_place); /* the step loads a short last slice as a whole one */
    void *data = NULL;
    if (!pt_can_fill(device, bytes) || posix_memalign(&data, is_huge ? HUGE_PAGE_BYTES : 64, padded) != 0)
        return NULL;
    if (is_huge) /* only a hint, so a refusal does not matter */
        (void)madvise(data, bytes, MADV_HUGEPAGE);
    return data;
}

static void release(pt_device *device, void *data) {
    (void)device;
    free(data);
}

static void copy(pt_device *device, void *to, const void *from, size_t bytes) {
    if (!pt_device_failed(device) && bytes > 0)
        memcpy(to, from, bytes);
}

static void set_threads(cpu_device *cpu, uint32_t threads) {
    cpu->base.threads = threads;
    snprintf(cpu->base.name, sizeof cpu->base.name, "%u CPU thread%s", threads, threads == 1 ? "" : "s");
}

/* The team never shrinks: OpenMP would end the threads that one pass leaves out, and start others for the
 * next. */
static uint32_t team_for(cpu_device *cpu, uint32_t wanted) {
    if (wanted > cpu->team) {
        cpu->team += pt_startable_threads(wanted - cpu->team);
        if (cpu->team < wanted)
            set_threads(cpu, cpu->team);
    }
    return cpu->team;
}

/* Where other programs want the same cores, threads wait for each other so long that one alone is ten times
 * faster. Once they have lost more time than they lately saved, one thread does the work for a while. */
static void weigh_threads(cpu_device *cpu, double started, double seconds_worked) {
    const double now = omp_get_wtime();
    cpu->seconds_saved = fmin(cpu->seconds_saved + seconds_worked - (now - started), REMEMBERED_SECONDS);
    if (cpu->seconds_saved < 0) {
        cpu->alone_until = now + fmin(-ALONE_PER_SECOND_LOST * cpu->seconds_saved, LONGEST_ALONE_SECONDS);
        cpu->seconds_saved = 0;
    }
}

/* A thread's own blocks, which are the same in each step and so stay in its cache. */
typedef struct share {
    alignas(64) uint32_t next;
    uint32_t end;
} share;

/* Having finished its own share, a thread helps with the others. */
static void work_on_shares(pt_cpu_pass work, const void *args, uint32_t count, uint32_t block_size,
                           share *shares, uint32_t share_count, uint32_t own) {
    for (uint32_t k = 0; k < share_count; k++) {
        share *from = &shares[(own + k) % share_count];
        while (__atomic_load_n(&from->next, __ATOMIC_RELAXED) < from->end) {
            const uint32_t block = pt_atomic_increment(&from->next);
            if (block < from->end)
                work(args, block * block_size, pt_least((block + 1) * block_size, count));
        }
    }
}

/* Long enough for the step to fetch ahead within one, and short enough for threads to end together. */
static uint32_t block_size_for(const cpu_device *cpu, uint32_t count) {
    if (cpu->block_size > 0)
        return cpu->block_size;
    return (count / cpu->base.threads / BLOCKS_IN_A_SHARE / SMALLEST_BLOCK + 1) * SMALLEST_BLOCK;
}

/* An earlier step of the batch has called for a stop. These passes' arguments start with the forces. */
static bool is_cancelled(pt_pass pass, const pt_force_args *forces) {
    return (pass == PT_PASS_STEP || pass == PT_PASS_WALL_FORCES || pass == PT_PASS_DRIVE ||
            pass == PT_PASS_BONDS || pass == PT_PASS_CLUMPS) &&
           forces->age >= forces->control->stop_age;
}

static void run(pt_device *device, pt_pass pass, uint32_t count, const void *args) {
    cpu_device *cpu = (cpu_device *)device;
    if (pt_device_failed(device) || is_cancelled(pass, args))
        return;
    const pt_cpu_pass work = cpu->passes->run[pass];
    const uint32_t block_size = block_size_for(cpu, count);
    const uint64_t blocks = (count + block_size - 1) / block_size;
    const uint32_t threads = pt_least(cpu->base.threads, (uint32_t)blocks);
    const double started = threads > 1 ? omp_get_wtime() : 0;
    if (threads <= 1 || started < cpu->alone_until) {
        work(args, 0, count);
        return;
    }
    share shares[MOST_SHARES];
    const uint32_t share_count = pt_least(threads, MOST_SHARES);
    for (uint32_t k = 0; k < share_count; k++)
        shares[k] = (share){(uint32_t)(blocks * k / share_count), (uint32_t)(blocks * (k + 1) / share_count)};
    double seconds_worked = 0;
#pragma omp parallel num_threads((int)team_for(cpu, threads)) reduction(+ : seconds_worked)
    {
        const double began = omp_get_wtime();
        const uint32_t own = (uint32_t)omp_get_thread_num();
        if (own < threads) {
            work_on_shares(work, args, count, block_size, shares, share_count, own);
            seconds_worked += omp_get_wtime() - began;
        }
    }
    if (cpu->threads_are_automatic)
        weigh_threads(cpu, started, seconds_worked);
}

/* How many threads a plain sweep over so many words is worth. */
static uint32_t threads_to_sweep(pt_device *device, size_t words) {
    cpu_device *cpu = (cpu_device *)device;
    return words < WORDS_WORTH_SHARING || omp_get_wtime() < cpu->alone_until
               ? 1
               : team_for(cpu, pt_least(device->threads, MOST_SHARES));
}

static void fill(pt_device *device, void *data, int byte, size_t bytes) {
    if (pt_device_failed(device))
        return;
    const size_t parts = threads_to_sweep(device, bytes / sizeof(uint32_t));
#pragma omp parallel for num_threads((int)parts)
    for (size_t k = 0; k < parts; k++)
        memset((char *)data + bytes * k / parts, byte, bytes * (k + 1) / parts - bytes * k / parts);
}

static void scan(pt_device *device, uint32_t *values, uint32_t count) {
    if (pt_device_failed(device))
        return;
    const size_t words = (size_t)count + 1;
    const uint32_t team = threads_to_sweep(device, words);
    const size_t parts = pt_least(team, MOST_SHARES);
    uint64_t sums[MOST_SHARES] = {0};
#pragma omp parallel num_threads((int)team)
    {
#pragma omp for
        for (size_t k = 0; k < parts - 1; k++) {
            uint64_t sum = 0;
            for (size_t i = words * k / parts; i < words * (k + 1) / parts; i++)
                sum += values[i];
            sums[k] = sum;
        }
#pragma omp for
        for (size_t k = 0; k < parts; k++) {
            uint64_t total = 0;
            for (size_t before = 0; before < k; before++)
                total += sums[before];
            for (size_t i = words * k / parts; i < words * (k + 1) / parts; i++) {
                const uint32_t value = values[i];
                values[i] = total < PT_NONE ? (uint32_t)total : PT_NONE;
                total += value;
            }
        }
    }
}

static void wait(pt_device *device) {
    (void)device;
}

static void close_device(pt_device *device) {
    free(device);
}

static const pt_cpu_passes *fastest_passes(void) {
#ifdef __x86_64__
    if (pt_has_avx512())
        return &pt_avx512_passes;
    if (pt_has_avx2())
        return &pt_avx2_passes;
#endif
    return &pt_baseline_passes;
}

pt_device *pt_open_cpu(uint32_t threads, uint32_t block_size) {
    static const pt_device_calls calls = {allocate, release,      copy,     copy, copy,     fill, scan,
                                          run,      close_device, allocate, free, allocate, free, wait};
    cpu_device *cpu = calloc(1, sizeof *cpu);
    if (cpu == NULL)
        return NULL;
    cpu->base.calls = &calls;
    cpu->passes = fastest_passes();
    cpu->threads_are_automatic = threads == 0;
    cpu->team = 1;
    cpu->block_size = block_size;
    set_threads(cpu, threads > 0 ? threads : (uint32_t)omp_get_max_threads());
    return &cpu->base;
}

pt_device *pt_open_cpu_for(size_t particles, size_t main_memory) {
    const uint32_t helpers =
        pt_least((uint32_t)omp_get_max_threads() - 1, (uint32_t)particles / PARTICLES_WORTH_A_THREAD);
    pt_device *device = pt_open_cpu(1 + pt_startable_threads(helpers), 0);
    if (device != NULL)
        device->main_memory = main_memory;
    return device;
}
