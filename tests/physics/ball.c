/* The ball that is steered through the grains. */
#include "tests/physics/subjects.h"
#include "tests/support/trial.h"

#define TANK "walls.tank={box: {min: [-0.05, -0.05, -0.05], max: [0.05, 0.05, 0.05]}}"
#define LONE_GRAIN "particles.a={radius: 1e-3, positions: [[0, 0, 0]]}"
#define BALL_RADIUS 3e-3

static void check_ball(trial run, const double expected[3], double tolerance) {
    double centre[3];
    double radius = 0;
    assert_true(pt_sim_ball(run.sim, centre, &radius));
    assert_near(distance_between(centre, expected), 0, tolerance);
}

/* In the ball's frame, this is a rebound from a wall at rest. */
TEST(a_moving_ball_throws_a_grain_at_one_plus_e_times_its_speed) {
    const double restitutions[] = {0.3, 0.7, 1};
    const double speed = 0.5;
    const double from = -(BALL_RADIUS + 1.01 * GRAIN_RADIUS);
    for (size_t k = 0; k < PT_COUNT_OF(restitutions); k++) {
        const trial run =
            start_lab(SET(TANK, LONE_GRAIN, text("materials.grain.restitution=%g", restitutions[k])));
        MUST(pt_sim_add_ball, run.sim, XYZ(0.6 * from, 0.8 * from, 0), BALL_RADIUS);
        MUST(pt_sim_steer_ball, run.sim, XYZ(0, 0, 0), -from / speed);
        advance(run, 2000);
        const pt_particle grain = particle_of(run, 0);
        assert_relative(grain.velocity[0], 0.6 * (1 + restitutions[k]) * speed, 0.002);
        assert_relative(grain.velocity[1], 0.8 * (1 + restitutions[k]) * speed, 0.002);
        stop(run);
    }
}

TEST(the_ball_arrives_on_time_and_stays) {
    const trial run = start_lab(SET(TANK, LONE_GRAIN, "dt=2e-6"));
    MUST(pt_sim_add_ball, run.sim, XYZ(0.02, 0, 0), BALL_RADIUS);
    MUST(pt_sim_steer_ball, run.sim, XYZ(0.02, 4e-4, -2e-4), 400 * 2e-6);
    advance(run, 100);
    check_ball(run, XYZ(0.02, 1e-4, -5e-5), 1e-12);
    advance(run, 300);
    check_ball(run, XYZ(0.02, 4e-4, -2e-4), 1e-12);
    advance(run, 100);
    check_ball(run, XYZ(0.02, 4e-4, -2e-4), 1e-12);
    stop(run);
}

/* It keeps two diameters away, and a stride is under a hundredth of one. */
TEST(the_ball_slides_along_a_wall_that_is_in_its_way) {
    const double lowest = -0.05 + BALL_RADIUS + 4 * GRAIN_RADIUS;
    const trial run = start_lab(SET(TANK, LONE_GRAIN, "dt=5e-6"));
    MUST(pt_sim_add_ball, run.sim, XYZ(0, 0, lowest + 1e-3), BALL_RADIUS);
    MUST(pt_sim_steer_ball, run.sim, XYZ(0.002, 0, lowest - 1e-3), 0);
    advance(run, 3000);
    check_ball(run, XYZ(0.002, 0, lowest), 2e-5);
    stop(run);
}

static trial settled_dam_break(const char *tank, double seconds) {
    pt_scene_def def = pt_default_scene_def();
    def.source = "dam-break";
    def.count = 1000;
    def.overrides = &tank;
    def.override_count = tank != NULL;
    pt_scene *scene = NULL;
    MUST(pt_scene_load, &def, &scene);
    const trial run = start(scene);
    advance(run, (uint64_t)(seconds / pt_scene_describe(scene)->dt));
    return run;
}

/* Steers at full speed until the ball stops. Returns the largest force that it was seen to bear. */
static double ram(trial run, const double target[3]) {
    double before[3];
    double centre[3] = {0};
    double radius = 0;
    double hardest = 0;
    MUST(pt_sim_steer_ball, run.sim, target, 0);
    do {
        memcpy(before, centre, sizeof before);
        advance(run, 100);
        hardest = fmax(hardest, distance_between(stats_of(run).wall_loads[1].force, XYZ(0, 0, 0)));
        assert_true(pt_sim_ball(run.sim, centre, &radius));
    } while (distance_between(before, centre) > 0);
    return hardest;
}

/* The ball must get to within a stride of the two diameters that it keeps from a wall. Ends the run. */
static void ram_floor_and_corners(trial run, double length) {
    const double corners[][3] = {{0, 0, 0}, {0, 0.08, 0}, {length, 0.08, 0}, {length, 0, 0}};
    const pt_scene_info *info = pt_scene_describe(run.scene);
    double centre[3];
    double radius = 0;
    MUST(pt_sim_add_ball, run.sim, XYZ(0.05, 0.04, 0.1), 0.03);
    assert_true(pt_sim_ball(run.sim, centre, &radius));
    const double kept = radius + 4 * info->max_radius;
    const double grain_weight = 9.81 * info->mass / (double)info->particles;
    assert_true(ram(run, XYZ(0.05, 0.04, -1)) > 100 * grain_weight);
    check_ball(run, XYZ(0.05, 0.04, kept), 2e-4);
    for (size_t k = 0; k < PT_COUNT_OF(corners); k++) {
        const double *corner = corners[k];
        ram(run, corner);
        check_ball(run, XYZ(fabs(corner[0] - kept), fabs(corner[1] - kept), kept), 2e-4);
    }
    assert_int_equal(stats_of(run).count, info->particles);
    stop(run);
}

TEST(ramming_the_floor_and_corners_of_the_dam_break_is_stable) {
    ram_floor_and_corners(settled_dam_break(NULL, 0.6), 0.4);
}

/* In a short tank the bed is deep, so that the grains under the ball have nowhere to go. */
TEST(ramming_a_deep_bed_is_stable) {
    ram_floor_and_corners(settled_dam_break("walls.tank.box.max=[0.1, 0.08, 0.3]", 0.3), 0.1);
}

/* Two grains in line, so that the mobile one cannot slip aside. Unchecked, the ball would pass through both.
 */
TEST(the_ball_stops_short_of_crushing_a_grain_on_a_frozen_one) {
    const trial run = start_lab(SET(TANK, LONE_GRAIN, "dt=5e-6",
                                    "particles.b={radius: 1e-3, positions: [[0, 0, -2e-3]], frozen: true}"));
    MUST(pt_sim_add_ball, run.sim, XYZ(0, 0, 4.1e-3), BALL_RADIUS);
    MUST(pt_sim_steer_ball, run.sim, XYZ(0, 0, -0.01), 0);
    advance(run, 3000);
    assert_near(stats_of(run).max_overlap, 0.22, 0.025);
    MUST(pt_sim_steer_ball, run.sim, XYZ(0, 0, 0.006), 0);
    advance(run, 1000);
    check_ball(run, XYZ(0, 0, 0.006), 1e-12);
    stop(run);
}

int test_ball(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moving_ball_throws_a_grain_at_one_plus_e_times_its_speed),
        cmocka_unit_test(the_ball_arrives_on_time_and_stays),
        cmocka_unit_test(the_ball_slides_along_a_wall_that_is_in_its_way),
        cmocka_unit_test(ramming_the_floor_and_corners_of_the_dam_break_is_stable),
        cmocka_unit_test(ramming_a_deep_bed_is_stable),
        cmocka_unit_test(the_ball_stops_short_of_crushing_a_grain_on_a_frozen_one),
    };
    return cmocka_run_group_tests_name("ball", tests, NULL, NULL);
}
