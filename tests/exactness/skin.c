/* What the skin must cover, and what the automatic one does to the number of rebuilds, which stands in for
 * speed here. */
#include "tests/exactness/outcome.h"
#include "tests/exactness/subjects.h"

#define FIRST_SKIN 0.15

static trial start_with_skin(pt_scene *scene, double skin) {
    pt_sim_def def = tested_def();
    def.skin = skin;
    return start_with(scene, def);
}

static uint64_t rebuilds_in(trial run, uint64_t steps) {
    const uint64_t before = pt_sim_describe(run.sim).rebuilds;
    advance(run, steps);
    return pt_sim_describe(run.sim).rebuilds - before;
}

static void assert_far_fewer_rebuilds(const char *name, const char *const *overrides, uint64_t factor) {
    const trial fixed = start_with_skin(load_file(scene_path(name), overrides), FIRST_SKIN);
    const trial automatic = start(load_file(scene_path(name), overrides));
    advance(fixed, 200);
    advance(automatic, 200);
    const uint64_t with_fixed = rebuilds_in(fixed, 800);
    assert_in_range(rebuilds_in(automatic, 800), 1, with_fixed / factor);
    assert_same_outcome(end_after(automatic, 0), end_after(fixed, 0), name);
}

/* The thickest skin that all particles may share would save only a factor of 3.3. */
TEST(one_fast_grain_does_not_set_the_pace_of_the_rest) {
    assert_far_fewer_rebuilds(
        "hail",
        SET("particles.sleet=null",
            "particles.hail={radius: 0.001, velocity: [15, 5, 0], positions: [[0.003, 0.004, 0.02]]}"),
        6);
}

TEST(the_skin_grows_where_all_are_fast) {
    assert_far_fewer_rebuilds("hail",
                              SET("particles.cloud.random_velocity=4", "materials.grain.restitution=1"), 2);
}

/* A grain that is listed for a place ahead of it goes further than half a skin, and the wall has the other
 * half. At these speeds both use up theirs together. */
TEST(a_grain_and_a_wall_that_close_in_on_each_other_meet_on_time) {
    const char *rain = "particles.rain={count: 40, radius: 0.001, velocity: [0, 0, -1.7], "
                       "fill: {box: {min: [-0.09, -0.09, 0.005], max: [0.09, 0.09, 0.012]}}}";
    const char *const *head_on =
        SET("dt=2e-6", FLOOR, "walls.floor.motion={translate: {velocity: [0, 0, 1]}}", rain);
    const trial thick = start_with_skin(load_file(scene_path("lab"), head_on), 0.5);
    const trial none = start_with_skin(load_file(scene_path("lab"), head_on), 0);
    assert_same_outcome(end_after(thick, 2000), end_after(none, 2000), "head on");
}

int test_skin(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_fast_grain_does_not_set_the_pace_of_the_rest),
        cmocka_unit_test(the_skin_grows_where_all_are_fast),
        cmocka_unit_test(a_grain_and_a_wall_that_close_in_on_each_other_meet_on_time),
    };
    return cmocka_run_group_tests_name("skin", tests, NULL, NULL);
}
