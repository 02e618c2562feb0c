/* Running the members of an ensemble, each on a thread of its own, as memory and the device allow. */
#include "kernels/sharing/chunks.h"
#include "kernels/sharing/monotonic.h"
#include "sim/base/clock.h"
#include "sim/ensemble/supply.h"
#include "sim/run/sim.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PARTICLES_A_SEAT 8000.0
#define MOST_TO_SHARE_LAUNCHES 100000.0 /* particles; more keep a GPU busy with launches of their own */
#define SHARING_GROWTH 2                /* of such a member's memory, by the buffers that it outgrows */
#define USABLE_SHARE 0.8                /* of free memory, since what a member needs is an estimate */

/* What a member takes while it runs, or what there is. A seat is a core, or a part of the GPU. */
typedef struct resources {
    double main_bytes, gpu_bytes;
    int seats;
} resources;

typedef struct ensemble ensemble;

typedef struct member {
    ensemble *owner;
    size_t index;
    pthread_t thread;
    uint64_t turn;
    double particles;
    double least_bytes; /* on its device, as known from an attempt that ran out */
    pt_status status;
    pt_error error;
    struct member *next_ended;
} member;

struct ensemble {
    const pt_ensemble_def *def;
    pt_shared_gpu *gpu;      /* or NULL */
    int cores, most_members; /* at once */
    resources all;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t for_caller, for_members;
    resources taken;
    int threads, loading, running; /* a member is loading until it is admitted */
    uint64_t arrived, admitted;    /* which is in the order of arrival */
    double largest_bytes;          /* that any scene so far needs */
    bool is_stopping;
    member *ended;
};

pt_ensemble_def pt_default_ensemble_def(void) {
    return (pt_ensemble_def){.sim = pt_default_sim_def()};
}

/* ---- A member's thread ---- */

static int even_share_of_cores(const ensemble *all) {
    return all->def->count < (size_t)all->cores ? all->cores / (int)all->def->count : 1;
}

static bool shares_launches(const ensemble *all, double particles) {
    return all->gpu != NULL && particles <= MOST_TO_SHARE_LAUNCHES && all->def->count > 1;
}

/* Where memory or files let few run, they get the cores of those that wait. */
static resources need_of(const member *own, const pt_scene *scene) {
    const ensemble *all = own->owner;
    const double particles = own->particles;
    const double bytes = fmax(scene->info.memory_bytes, own->least_bytes);
    const double main_bytes = pt_main_memory_of_run(bytes, all->gpu != NULL);
    if (all->gpu != NULL)
        return (resources){main_bytes,
                           shares_launches(all, particles) ? SHARING_GROWTH * bytes + PT_CHUNK_BYTES : bytes,
                           (int)fmin(1 + particles / PARTICLES_A_SEAT, all->all.seats / 2.0)};
    const double that_fit = fmax(1, fmin(floor(all->all.main_bytes / main_bytes), all->most_members));
    return (resources){main_bytes, 0, (int)fmax(all->cores / that_fit, even_share_of_cores(all))};
}

static resources plus(resources a, resources b, int times) {
    return (resources){a.main_bytes + times * b.main_bytes, a.gpu_bytes + times * b.gpu_bytes,
                       a.seats + times * b.seats};
}

/* One that is alone is always tried. */
static bool has_room(const ensemble *all, resources need) {
    const resources sum = plus(all->taken, need, 1);
    return all->running == 0 || (sum.main_bytes <= all->all.main_bytes &&
                                 sum.gpu_bytes <= all->all.gpu_bytes && sum.seats <= all->all.seats);
}

static void note_change(ensemble *all) {
    pthread_cond_signal(&all->for_caller);
    pthread_cond_broadcast(&all->for_members);
}

/* Loading and recording take main memory too, and only their message tells that they found none. */
static bool lacks_main_memory(const member *own) {
    return own->status == PT_FAILED && strstr(own->error.message, "out of main memory") != NULL;
}

/* With the lock, as are the next two. */
static void load(member *own, pt_scene **scene) {
    ensemble *all = own->owner;
    pthread_mutex_unlock(&all->lock);
    omp_set_num_threads(even_share_of_cores(all));
    own->status = all->def->load(all->def->context, own->index, scene, &own->error);
    if (own->status == PT_OK)
        own->particles = pt_expected_spheres(*scene);
    pthread_mutex_lock(&all->lock);
}

/* Gives the member a place in line if it has a scene. One that found no memory for that tries once more, when
 * no other loads or runs. */
static bool load_and_line_up(member *own, pt_scene **scene) {
    ensemble *all = own->owner;
    load(own, scene);
    const bool tries_alone = lacks_main_memory(own) && all->def->count > 1;
    if (own->status == PT_OK || tries_alone) {
        own->turn = all->arrived++;
        note_change(all);
    }
    if (tries_alone) {
        while (own->turn != all->admitted || all->running > 0 ||
               (uint64_t)all->loading > all->arrived - all->admitted)
            pthread_cond_wait(&all->for_members, &all->lock);
        load(own, scene);
        all->admitted += own->status != PT_OK ? 1 : 0;
    }
    all->loading -= own->status != PT_OK ? 1 : 0;
    return own->status == PT_OK;
}

/* Returns whether the member ran out of memory that others may have held. */
static bool run_in_turn(member *own, const pt_scene *scene) {
    ensemble *all = own->owner;
    const resources need = need_of(own, scene);
    all->largest_bytes = fmax(all->largest_bytes, fmax(scene->info.memory_bytes, 1));
    while (own->turn != all->admitted || !has_room(all, need))
        pthread_cond_wait(&all->for_members, &all->lock);
    const uint64_t admitted = ++all->admitted;
    const bool began_alone = all->running++ == 0;
    all->loading--;
    all->taken = plus(all->taken, need, 1);
    note_change(all);
    pthread_mutex_unlock(&all->lock);

    pt_sim_def def = all->def->sim;
    omp_set_num_threads(all->gpu != NULL ? even_share_of_cores(all) : need.seats);
    if (def.threads > 0) /* otherwise it takes as many, but gives way on a busy machine */
        def.threads = omp_get_max_threads();
    pt_sim *sim = NULL;
    own->status =
        pt_start_sim(scene, &def, shares_launches(all, own->particles) ? all->gpu : NULL, &sim, &own->error);
    if (own->status == PT_OK)
        own->status = all->def->run(all->def->context, own->index, sim, &own->error);
    const pt_device *device = sim != NULL ? sim->engine.device : NULL;
    const bool ran_out =
        lacks_main_memory(own) || (own->status == PT_FAILED && device != NULL && device->shortage.happened);
    if (ran_out)
        own->least_bytes = 4 * fmax(fmax(own->least_bytes, scene->info.memory_bytes),
                                    device != NULL ? (double)device->bytes : 0);
    pt_sim_free(sim);

    pthread_mutex_lock(&all->lock);
    all->running--;
    all->taken = plus(all->taken, need, -1);
    note_change(all);
    return ran_out && !(began_alone && all->admitted == admitted);
}

static void *live(void *context) {
    member *own = context;
    ensemble *all = own->owner;
    pthread_mutex_lock(&all->lock);
    for (bool begins = true; begins;) {
        pt_scene *scene = NULL;
        begins = load_and_line_up(own, &scene) && run_in_turn(own, scene);
        all->loading += begins ? 1 : 0;
        pthread_mutex_unlock(&all->lock);
        pt_scene_free(scene);
        pthread_mutex_lock(&all->lock);
    }
    own->next_ended = all->ended;
    all->ended = own;
    note_change(all);
    pthread_mutex_unlock(&all->lock);
    return NULL;
}

/* ---- The caller's thread ---- */

/* What a scene needs is known only once it is loaded, so the first loads alone, and tells of the rest. */
static bool may_start_another(const ensemble *all) {
    const int may_load =
        all->largest_bytes > 0 ? pt_loads_at_once(all->all.main_bytes, all->largest_bytes, all->cores) : 1;
    const bool is_full = all->running > 0 && all->taken.main_bytes >= all->all.main_bytes;
    return !all->is_stopping && !is_full && all->threads < all->most_members &&
           all->arrived == all->admitted && all->loading < may_load;
}

static bool start_member(ensemble *all, size_t index) {
    member *own = malloc(sizeof *own);
    if (own != NULL)
        *own = (member){.owner = all, .index = index};
    if (own == NULL || pthread_create(&own->thread, NULL, live, own) != 0) {
        free(own);
        return false;
    }
    all->threads++;
    all->loading++;
    return true;
}

static void end_member(ensemble *all) {
    member *own = all->ended;
    all->ended = own->next_ended;
    all->threads--;
    pthread_mutex_unlock(&all->lock);
    pthread_join(own->thread, NULL);
    if (all->def->end != NULL)
        all->def->end(all->def->context, own->index, own->status != PT_OK ? &own->error : NULL);
    free(own);
    pthread_mutex_lock(&all->lock);
}

static void watch(ensemble *all) {
    pthread_mutex_unlock(&all->lock);
    const bool goes_on = all->def->watch == NULL || all->def->watch(all->def->context);
    pthread_mutex_lock(&all->lock);
    all->is_stopping |= !goes_on;
}

static bool run_members(ensemble *all, pt_error *error) {
    double due = pt_wall_seconds() + PT_SECONDS_BETWEEN_WATCHES;
    for (size_t next = 0; all->threads > 0 || (next < all->def->count && !all->is_stopping);) {
        if (pt_wall_seconds() >= due) {
            watch(all);
            due = pt_wall_seconds() + PT_SECONDS_BETWEEN_WATCHES;
        } else if (all->ended != NULL) {
            end_member(all);
        } else if (next < all->def->count && may_start_another(all) && start_member(all, next)) {
            next++;
        } else if (all->threads > 0) {
            const struct timespec until = {(time_t)due, (long)(fmod(due, 1) * 1e9)};
            pthread_cond_timedwait(&all->for_caller, &all->lock, &until);
        } else {
            return PT_FAIL(error, PT_FAILED, "no thread could be started; raise ulimit -u or -v");
        }
    }
    return true;
}

static bool open_gpu(ensemble *all, size_t *free_bytes, pt_error *error) {
    const pt_sim_def *def = &all->def->sim;
    pt_no_gpu refusal = {0};
    if (def->backend != PT_BACKEND_CPU)
        all->gpu = pt_open_shared_gpu(def->device, (uint32_t)def->block_size, free_bytes, &refusal);
    return all->gpu != NULL || def->backend != PT_BACKEND_CUDA ||
           PT_FAIL(error, refusal.has_failed ? PT_FAILED : PT_BAD_INPUT,
                   "the CUDA back end needs a GPU, but %s", refusal.why);
}

static void take_supply(ensemble *all, size_t free_on_gpu) {
    const int cores = all->def->sim.threads > 0 ? all->def->sim.threads : omp_get_max_threads();
    const pt_supply supply = pt_supply_for(all->gpu != NULL ? (int)PT_MOST_SHARERS : cores);
    const double main_bytes = USABLE_SHARE * supply.main_bytes;
    const double given = all->def->memory_bytes;
    all->cores = cores < supply.threads ? cores : supply.threads;
    all->most_members = supply.runs;
    all->all =
        all->gpu != NULL
            ? (resources){main_bytes, given > 0 ? given : USABLE_SHARE * (double)free_on_gpu, PT_MOST_SHARERS}
            : (resources){given > 0 ? given : main_bytes, 0, all->cores};
}

pt_status pt_run_ensemble(const pt_ensemble_def *def, pt_error *error) {
    ensemble all = {.def = def, .lock = PTHREAD_MUTEX_INITIALIZER, .for_members = PTHREAD_COND_INITIALIZER};
    size_t free_on_gpu = 0;
    if (def->load == NULL || def->run == NULL)
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "an ensemble needs both `load` and `run`"), error);
    if (!pt_check_sim_def(&def->sim, error) || !open_gpu(&all, &free_on_gpu, error))
        return error->status;
    take_supply(&all, free_on_gpu);
    pt_init_monotonic_condition(&all.for_caller);

    pthread_mutex_lock(&all.lock);
    const bool done = run_members(&all, error);
    pthread_mutex_unlock(&all.lock);
    pthread_cond_destroy(&all.for_caller);
    if (all.gpu != NULL)
        pt_close_shared_gpu(all.gpu);
    return pt_status_of(done, error);
}
