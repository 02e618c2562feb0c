/* What only a caller of the library can ask of a sweep or a run. tests/cli has the rest. */
#include "tests/support/trial.h"
#include "tests/sweep/subjects.h"

#include <pthread.h>
#include <unistd.h>

#define GRAINS                                                                                               \
    "domain: {min: [-0.02, -0.02, -0.01], max: [0.02, 0.02, 0.03]}\n"                                        \
    "dt: 5e-6\n"                                                                                             \
    "materials: {sand: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.5, friction: 0.5}}\n"        \
    "particles: [{material: sand, count: 20, radius: 0.001, random_velocity: 0.5,\n"                         \
    "             fill: {box: {min: [-0.005, -0.005, 0], max: [0.005, 0.005, 0.006]}}}]\n"
#define ON_A_FLOOR                                                                                           \
    GRAINS "walls: [{name: '=a, b', material: sand, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"        \
           "results: [{name: grains, last: count, unit: pieces}]\n"

static pt_duration steps(double count) {
    return (pt_duration){.given = true, .amount = count};
}

static pt_sweep_def sweep_into(const char *name) {
    pt_sweep_def def = pt_default_sweep_def();
    def.scene.yaml = GRAINS;
    def.sim = tested_def();
    def.sim.threads = 2;
    def.run.length = steps(40);
    def.run.output.folder = scratch_path(name);
    return def;
}

static void assert_same_file(const char *folder, const char *other, const char *name) {
    assert_true(same_bytes(read_bytes(text("%s/%s", folder, name)), read_bytes(text("%s/%s", other, name))));
}

static void assert_as_alone(pt_case_info found, const char *yaml, const char *const *overrides,
                            double length) {
    trial alone = start(load_text(yaml, overrides));
    pt_run_def def = pt_default_run_def();
    def.output.folder = text("%s-alone", found.folder);
    def.output.formats = 0;
    def.length = steps(length);
    pt_run_info info;
    MUST(pt_run, alone.sim, &def, &info);
    assert_near(info.particle_steps, 20 * length, 0);
    assert_string_equal(found.status, "ok");
    assert_same_file(found.folder, def.output.folder, "final.snap");
    assert_same_file(found.folder, def.output.folder, "stats.csv");

    pt_stats_row *row = NULL;
    MUST(pt_sim_stats_row, alone.sim, &row);
    assert_int_equal(found.stats.count, row->count);
    for (size_t k = 0; k < row->count; k++)
        assert_string_equal(found.stats.names[k], row->names[k]);
    assert_memory_equal(found.stats.values, row->values, 12 * sizeof(double)); /* the means have restarted */
    pt_stats_row_free(row);
    MUST_REFUSE("has stepped", pt_run, alone.sim, &def, &info);
    stop(alone);
}

TEST(cases_may_have_their_own_scene_length_and_seed) {
    const pt_case_def cases[] = {
        {.scene = {.overrides = SET("materials.sand.friction=0.1", "seed=8"), .override_count = 2}},
        {.scene = {.yaml = ON_A_FLOOR}, .length = steps(70)}};
    pt_sweep_def def = sweep_into("own");
    def.cases = cases;
    def.case_count = PT_COUNT_OF(cases);
    pt_sweep *sweep = NULL;
    MUST(pt_run_sweep, &def, &sweep);
    assert_near(pt_sweep_describe(sweep).particle_steps, 20 * (40 + 70), 0);
    assert_string_equal(pt_sweep_path(sweep, 0), "materials.sand.friction");
    assert_null(pt_sweep_path(sweep, 1));
    assert_string_equal(pt_sweep_value(sweep, 0, 0), "0.1");
    assert_null(pt_sweep_value(sweep, 1, 0));
    assert_int_equal(pt_sweep_case(sweep, 0).seed, 8);
    assert_as_alone(pt_sweep_case(sweep, 0), GRAINS, cases[0].scene.overrides, 40);

    const pt_case_info second = pt_sweep_case(sweep, 1);
    assert_as_alone(second, ON_A_FLOOR, NULL, 70);
    assert_string_equal(second.stats.names[12], "=a, b_fx");
    assert_true(second.stats.are_counts[0] && !second.stats.are_counts[1] && !second.stats.are_counts[12]);
    assert_int_equal(second.result_count, 1);
    assert_string_equal(second.results[0].unit, "pieces");
    assert_near(second.results[0].value, 20, 0);
    pt_sweep_free(sweep);
}

static bool stop_once_stepping(void *context, const pt_sweep_info *info) {
    assert_true(pthread_equal(*(pthread_t *)context, pthread_self()));
    return info->particle_steps == 0;
}

TEST(the_caller_stops_a_sweep_from_its_own_thread) {
    pthread_t caller = pthread_self();
    pt_sweep_def def = sweep_into("stopped");
    def.seeds = 3;
    def.run.length = steps(1e12);
    def.context = &caller;
    def.watch = stop_once_stepping;
    pt_sweep *sweep = NULL;
    MUST(pt_run_sweep, &def, &sweep);
    assert_int_equal(pt_sweep_describe(sweep).ended, 0);
    const pt_case_info first = pt_sweep_case(sweep, 0);
    assert_string_equal(first.status, "unfinished");
    assert_int_equal(first.stats.count, 0);
    assert_int_equal(access(text("%s/checkpoint.snap", first.folder), F_OK), 0);
    pt_sweep_free(sweep);
}

static bool change_scene(void *context, const pt_sweep_info *info) {
    const char **path = context;
    if (info->has_begun && *path != NULL) {
        write_text(*path, ON_A_FLOOR);
        *path = NULL;
    }
    return true;
}

/* The first cases run the scenes that were checked, and later ones are loaded again. */
TEST(a_scene_that_changes_meanwhile_is_not_run) {
    const char *path = scratch_path("grains.yaml");
    write_text(path, GRAINS);
    pt_sweep_def def = sweep_into("changed");
    def.scene = (pt_scene_def){.source = path};
    def.seeds = 257;
    def.run.length = steps(0);
    def.context = &path;
    def.watch = change_scene;
    pt_sweep *sweep = NULL;
    MUST(pt_run_sweep, &def, &sweep);
    assert_int_equal(pt_sweep_case(sweep, 0).stats.count, 12);
    assert_string_equal(pt_sweep_case(sweep, 256).status, "failed");
    assert_contains(pt_sweep_case(sweep, 256).message, "has changed since the sweep began");
    pt_sweep_free(sweep);
}

TEST(a_sweep_needs_a_folder_and_sound_lengths) {
    pt_sweep *sweep = NULL;
    pt_sweep_def def = sweep_into("refused");
    def.run.length = steps(NAN);
    MUST_REFUSE("the length of the run", pt_run_sweep, &def, &sweep);
    def.run.length.given = false;
    MUST_REFUSE("needs a length", pt_run_sweep, &def, &sweep);
    def.run.length = steps(1);
    def.run.stats_every = steps(0);
    MUST_REFUSE("the interval of rows", pt_run_sweep, &def, &sweep);
    def.run.output.folder = NULL;
    MUST_REFUSE("folder", pt_run_sweep, &def, &sweep);
    assert_null(sweep);
}

int test_calls(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cases_may_have_their_own_scene_length_and_seed),
                                       cmocka_unit_test(the_caller_stops_a_sweep_from_its_own_thread),
                                       cmocka_unit_test(a_scene_that_changes_meanwhile_is_not_run),
                                       cmocka_unit_test(a_sweep_needs_a_folder_and_sound_lengths)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
