/* When the members of an ensemble run, and with how many threads. */
#include "kernels/sharing/chunks.h"
#include "sim/run/sim.h"
#include "tests/ensemble/subjects.h"
#include "tests/support/trial.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#define MEMBERS 12
#define CORES 4

typedef struct tally {
    pthread_mutex_t lock;
    int running, most_running, threads;
    int company; /* that each of the first members waits for */
    atomic_int loads[MEMBERS], attempts[MEMBERS];
    int beside_second_loads; /* the members that ran then */
    pt_status (*trouble)(struct tally *all, size_t member, pt_sim *sim, pt_error *error);
    atomic_bool was_watched;
    int ended, failed;
} tally;

static pt_status load_drum(void *context, size_t member, pt_scene **scene, pt_error *error) {
    (void)context;
    (void)member;
    return pt_scene_load(&(pt_scene_def){.source = "drum", .count = 100}, scene, error);
}

/* Returns the most that have run at once. */
static int count_running(tally *all, int change) {
    pthread_mutex_lock(&all->lock);
    all->running += change;
    const int most = all->most_running = all->running > all->most_running ? all->running : all->most_running;
    pthread_mutex_unlock(&all->lock);
    return most;
}

static pt_status run_counted(void *context, size_t member, pt_sim *sim, pt_error *error) {
    tally *all = context;
    all->attempts[member]++;
    if (member == 0)
        all->threads = pt_sim_describe(sim).threads;
    for (int most = count_running(all, 1); most < all->company; most = count_running(all, 0))
        usleep(1000);
    pt_status status = pt_sim_advance(sim, 20, error);
    if (status == PT_OK && all->trouble != NULL)
        status = all->trouble(all, member, sim, error);
    count_running(all, -1);
    return status;
}

static void count_end(void *context, size_t member, const pt_error *error) {
    (void)member;
    tally *all = context;
    all->ended++;
    all->failed += error != NULL;
}

static pt_ensemble_def drums(tally *all, size_t count) {
    pthread_mutex_init(&all->lock, NULL);
    pt_ensemble_def def = {count, tested_def(), .context = all, load_drum, run_counted, count_end};
    def.sim.threads = CORES;
    return def;
}

static bool on_cpu(void) {
    return tested_backend() == PT_BACKEND_CPU;
}

static double bytes_of_one(void) {
    pt_scene *scene = NULL;
    MUST(load_drum, NULL, 0, &scene);
    const double bytes = pt_scene_describe(scene)->memory_bytes;
    pt_scene_free(scene);
    return on_cpu() ? pt_main_memory_of_run(bytes, false) : 2 * bytes + PT_CHUNK_BYTES;
}

TEST(a_core_takes_one_member_and_a_gpu_all_of_them) {
    tally all = {.company = on_cpu() ? CORES : MEMBERS};
    const pt_ensemble_def def = drums(&all, MEMBERS);
    MUST(pt_run_ensemble, &def);
    assert_int_equal(all.most_running, all.company);
    assert_int_equal(all.ended, MEMBERS);
    assert_int_equal(all.failed, 0);
    assert_true(!on_cpu() || all.threads == 1);
}

TEST(more_than_fit_in_memory_wait_and_leave_their_cores_to_the_rest) {
    for (int fit = 0; fit <= 2; fit++) {
        tally all = {.company = fit > 0 ? fit : 1};
        pt_ensemble_def def = drums(&all, MEMBERS);
        def.memory_bytes = (fit + 0.5) * bytes_of_one();
        MUST(pt_run_ensemble, &def);
        assert_int_equal(all.most_running, all.company);
        assert_int_equal(all.ended - all.failed, MEMBERS);
        assert_true(!on_cpu() || all.threads == CORES / all.company);
    }
}

/* Member 0 at its first attempt, and member 1 always. */
static pt_status run_out(tally *all, size_t member, pt_sim *sim, pt_error *error) {
    pt_buffer huge = {0};
    while (member == 0 && all->attempts[1] == 0) /* or the rest might overtake that one, and leave it alone */
        usleep(1000);
    if (member == 1 || (member == 0 && all->attempts[0] == 1))
        pt_reserve(sim->engine.device, &huge, (size_t)1 << 50);
    return pt_sim_advance(sim, 1, error);
}

TEST(a_member_that_runs_out_of_memory_begins_again_and_fails_only_when_alone) {
    tally all = {.company = 3, .trouble = run_out};
    const pt_ensemble_def def = drums(&all, MEMBERS);
    MUST(pt_run_ensemble, &def);
    assert_int_equal(all.attempts[0], 2);
    assert_true(all.attempts[1] >= 2);
    assert_int_equal(all.ended, MEMBERS);
    assert_int_equal(all.failed, 1);
}

/* Members 4 and 5 at their first attempt, and member 6 always. */
static pt_status load_in_want(void *context, size_t member, pt_scene **scene, pt_error *error) {
    tally *all = context;
    const int loads = ++all->loads[member];
    if (loads > 1) {
        pthread_mutex_lock(&all->lock);
        all->beside_second_loads += all->running;
        pthread_mutex_unlock(&all->lock);
    }
    if (member == 6 || ((member == 4 || member == 5) && loads == 1))
        return pt_status_of(PT_NO_MEMORY(error), error);
    return load_drum(context, member, scene, error);
}

TEST(a_member_with_no_memory_to_load_tries_once_more_alone) {
    tally all = {0};
    pt_ensemble_def def = drums(&all, MEMBERS);
    def.load = load_in_want;
    MUST(pt_run_ensemble, &def);
    for (int k = 0; k < MEMBERS; k++) {
        assert_int_equal(all.loads[k], k >= 4 && k <= 6 ? 2 : 1);
        assert_int_equal(all.attempts[k], k != 6);
    }
    assert_int_equal(all.beside_second_loads, 0);
    assert_int_equal(all.failed, 1);
}

/* As a recorder does, with no word to the device. */
static pt_status run_out_on_host(tally *all, size_t member, pt_sim *sim, pt_error *error) {
    (void)sim;
    return pt_status_of(member != 0 || all->attempts[0] > 1 || PT_NO_MEMORY(error), error);
}

TEST(a_member_with_no_memory_to_record_begins_again) {
    tally all = {.company = 3, .trouble = run_out_on_host};
    const pt_ensemble_def def = drums(&all, MEMBERS);
    MUST(pt_run_ensemble, &def);
    assert_int_equal(all.attempts[0], 2);
    assert_int_equal(all.failed, 0);
}

static bool refuse_more(void *context) {
    ((tally *)context)->was_watched = true;
    return false;
}

static pt_status await_watch(tally *all, size_t member, pt_sim *sim, pt_error *error) {
    (void)member;
    while (!all->was_watched)
        usleep(1000);
    return pt_sim_advance(sim, 1, error);
}

TEST(none_start_once_the_watch_has_said_so) {
    tally all = {.trouble = await_watch};
    pt_ensemble_def def = drums(&all, MEMBERS);
    def.sim.backend = PT_BACKEND_CPU;
    def.watch = refuse_more;
    MUST(pt_run_ensemble, &def);
    assert_in_range(all.ended, 1, CORES);
    assert_int_equal(all.attempts[CORES], 0);
}

TEST(a_bad_definition_is_refused_and_an_empty_ensemble_is_done) {
    tally all = {0};
    pt_ensemble_def def = drums(&all, 0);
    MUST(pt_run_ensemble, &def);
    def.count = 1;
    def.sim.block_size = 33;
    MUST_REFUSE("block size", pt_run_ensemble, &def);
    def.sim = (pt_sim_def){.backend = PT_BACKEND_CUDA, .device = 1000};
    MUST_REFUSE("needs a GPU", pt_run_ensemble, &def);
    def = pt_default_ensemble_def();
    MUST_REFUSE("needs both", pt_run_ensemble, &def);
    assert_int_equal(all.ended, 0);
}

int test_turns(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_core_takes_one_member_and_a_gpu_all_of_them),
        cmocka_unit_test(more_than_fit_in_memory_wait_and_leave_their_cores_to_the_rest),
        cmocka_unit_test(a_member_that_runs_out_of_memory_begins_again_and_fails_only_when_alone),
        cmocka_unit_test(a_member_with_no_memory_to_load_tries_once_more_alone),
        cmocka_unit_test(a_member_with_no_memory_to_record_begins_again),
        cmocka_unit_test(none_start_once_the_watch_has_said_so),
        cmocka_unit_test(a_bad_definition_is_refused_and_an_empty_ensemble_is_done),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
