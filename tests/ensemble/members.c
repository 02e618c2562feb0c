/* Each member of an ensemble ends in the bytes of its own solo run, whatever the others do. */
#include "tests/ensemble/subjects.h"
#include "tests/exactness/outcome.h"

#define ROWS 4U

/* The harness is for one thread, so all that a member needs is made beforehand. */
typedef struct job {
    pt_scene *scene;
    uint64_t steps;
    const char *snapshot;
    double energy, load; /* summed over the rows */
    int ends;
    pt_error error;
} job;

static pt_status hand_over(void *context, size_t member, pt_scene **scene, pt_error *error) {
    *scene = ((job *)context)[member].scene;
    return pt_status_of(*scene != NULL || PT_FAIL(error, PT_BAD_INPUT, "no such scene"), error);
}

static pt_status run_job(void *context, size_t member, pt_sim *sim, pt_error *error) {
    job *own = (job *)context + member;
    for (uint32_t row = 0; row < ROWS; row++) {
        pt_stats stats;
        if (pt_sim_advance(sim, own->steps / ROWS, error) != PT_OK ||
            pt_sim_stats(sim, &stats, error) != PT_OK)
            return error->status;
        own->energy += stats.kinetic_energy;
        for (size_t k = 0; k < pt_scene_describe(own->scene)->wall_count; k++)
            own->load += stats.mean_loads[k].force[2];
    }
    return pt_sim_save(sim, own->snapshot, error);
}

static void note_end(void *context, size_t member, const pt_error *error) {
    job *own = (job *)context + member;
    own->ends++;
    own->error = error != NULL ? *error : (pt_error){0};
}

static job alone(job own) {
    const trial run = start_with(own.scene, plain_def());
    own.snapshot = scratch_path("alone.snap");
    pt_error error;
    note_end(&own, 0, run_job(&own, 0, run.sim, &error) == PT_OK ? NULL : &error);
    stop(run);
    return own;
}

static void check_against_solo_runs(job (*make)(size_t member), size_t count) {
    job *jobs = take(count, sizeof *jobs);
    for (size_t k = 0; k < count; k++) {
        jobs[k] = make(k);
        jobs[k].snapshot = scratch_path(text("member-%zu.snap", k));
    }
    pt_ensemble_def def = {count, tested_def(), .context = jobs, hand_over, run_job, note_end};
    def.sim.threads = 3;
    MUST(pt_run_ensemble, &def);
    for (size_t k = 0; k < count; k++) {
        assert_int_equal(jobs[k].ends, 1);
        const job again = make(k);
        const job expected =
            again.scene != NULL ? alone(again) : (job){.error = {PT_BAD_INPUT, "no such scene"}};
        assert_string_equal(jobs[k].error.message, expected.error.message);
        assert_int_equal(jobs[k].error.status, expected.error.status);
        assert_true(jobs[k].energy == expected.energy && jobs[k].load == expected.load);
        if (expected.error.status == PT_OK &&
            !same_bytes(read_bytes(jobs[k].snapshot), read_bytes(expected.snapshot)))
            give_up("member %zu differs from its solo run", k);
    }
}

/* On a GPU, there are enough of each kind to share their launches. */
static size_t copies(void) {
    return tested_backend() == PT_BACKEND_CUDA ? 4 : 1;
}

static job sample_job(size_t member) {
    const size_t copy = member / SAMPLE_COUNT;
    const char *gravity = copy > 0 ? text("gravity=[0, 0.0%zu, -9.81]", copy) : NULL;
    const uint64_t steps = tested_backend() == PT_BACKEND_CUDA ? SAMPLE_STEPS - 40 * copy : SAMPLE_STEPS / 5;
    return (job){.scene = load_changed_sample(member % SAMPLE_COUNT, gravity), .steps = steps};
}

TEST(members_with_every_feature_end_as_they_do_alone) {
    check_against_solo_runs(sample_job, copies() * SAMPLE_COUNT);
}

static job builtin_job(size_t member) {
    pt_scene_def def = pt_default_scene_def();
    def.source = pt_builtin_at(member / 2)->name;
    def.overrides = SET(text("seed=%zu", member + 1));
    def.override_count = 1;
    job own = {.steps = 400};
    MUST(pt_scene_load, &def, &own.scene);
    return own;
}

/* The largest has launches of its own, and the next is copied in several pieces. */
static job sized_job(size_t member) {
    static const uint64_t counts[] = {150000, 90000, 200, 3000, 20000};
    pt_scene_def def = pt_default_scene_def();
    def.source = "drum";
    def.count = counts[member];
    job own = {.steps = 100};
    MUST(pt_scene_load, &def, &own.scene);
    return own;
}

TEST(built_in_scenes_and_members_of_any_size_share_a_gpu) {
    if (tested_backend() != PT_BACKEND_CUDA)
        skip();
    size_t builtins = 0;
    while (pt_builtin_at(builtins) != NULL)
        builtins++;
    check_against_solo_runs(builtin_job, 2 * builtins);
    check_against_solo_runs(sized_job, 5);
}

static job failing_job(size_t member) {
    const char *grains = text("particles.grains={material: grain, radius: 1e-3, positions: [[0, 0, 1.1e-3]], "
                              "velocity: [0, 0, %g]}",
                              member % 3 == 1 ? -0.01 : -0.1);
    const char *press = "walls.press={material: grain, plane: {point: [0, 0, 2.2e-3], normal: [0, 0, -1]}, "
                        "motion: {translate: {velocity: [0, 0, -20]}}}";
    return (job){.scene = member % 3 == 2 ? NULL
                                          : load_file(scene_path("lab"),
                                                      SET(FLOOR, grains, member % 3 == 1 ? press : NULL)),
                 .steps = 4000};
}

TEST(a_member_that_fails_is_reported_as_it_is_alone_and_the_rest_go_on) {
    assert_int_equal(alone(failing_job(0)).error.status, PT_OK);
    assert_int_equal(alone(failing_job(1)).error.status, PT_UNSTABLE);
    check_against_solo_runs(failing_job, 10);
}

int test_members(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_with_every_feature_end_as_they_do_alone),
        cmocka_unit_test(built_in_scenes_and_members_of_any_size_share_a_gpu),
        cmocka_unit_test(a_member_that_fails_is_reported_as_it_is_alone_and_the_rest_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
