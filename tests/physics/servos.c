/* Walls that hold a force. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define CELL "domain={min: [0, 0, -0.002], max: [0.012, 0.012, 0.03], periodic: [x, y]}"
#define BED                                                                                                  \
    "particles.bed={diameter: {uniform: [1.6e-3, 2.4e-3]}, count: 180}",                                     \
        "particles.bed.fill={box: {min: [0, 0, 0], max: [0.012, 0.012, 0.014]}}"

static const char *lid(double height, const char *keys) {
    return text("walls.lid={plane: {point: [0, 0, %g], normal: [0, 0, -1]}, motion: {servo: {direction: [0, "
                "0, -1], %s}}}",
                height, keys);
}

/* The largest force on the first wall, until a time. */
static double peak_until(trial run, double time, uint64_t every) {
    double peak = 0;
    for (; pt_sim_describe(run.sim).time < time; advance(run, every))
        peak = fmax(peak, stats_of(run).wall_loads[0].force[2]);
    return peak;
}

static double mean_until(trial run, double time) {
    pt_sim_restart_means(run.sim);
    advance_to(run, time);
    return stats_of(run).mean_loads[0].force[2];
}

TEST(a_servo_closes_on_one_grain_without_overshoot) {
    const char *const laws[][2] = {
        {"materials.grain.young=1e6", "materials.grain.restitution=0.3"},
        {"materials.grain.young=7e10", "materials.grain.restitution=0.5"},
        {"materials.grain={density: 2500, stiffness: 1e4, restitution: 0.2, friction: 0.5}",
         "contact.model=linear"}};
    for (size_t k = 0; k < PT_COUNT_OF(laws); k++) {
        const trial run = start_lab(SET("dt=auto", lid(2.05e-3, "force: 0.02"), FLOOR,
                                        grain_at(XYZ(0, 0, 1e-3)), laws[k][0], laws[k][1]));
        const double dt = pt_scene_describe(run.scene)->dt;
        assert_true(peak_until(run, 0.012 + 3000 * dt, 3) < 1.1 * 0.02);
        assert_relative(mean_until(run, 0.012 + 20000 * dt), 0.02, 0.005);
        stop(run);
    }
}

TEST(a_servo_presses_soft_powder_and_stiff_beads) {
    skip_if_sanitized();
    const double youngs[] = {1e6, 1e8, 1e10};
    for (size_t k = 0; k < PT_COUNT_OF(youngs); k++) {
        const trial run =
            start_lab(SET("dt=auto", CELL, BED, lid(0.0142, "force: 0.2"), FLOOR,
                          "materials.grain.restitution=0.4", text("materials.grain.young=%g", youngs[k])));
        assert_true(peak_until(run, k == 0 ? 0.2 : 0.1, k < 2 ? 7 : 97) < 1.3 * 0.2);
        assert_relative(mean_until(run, k == 0 ? 0.4 : 0.11), 0.2, 0.01);
        stop(run);
    }
}

TEST(a_lid_holds_its_mean_force_while_it_shears) {
    skip_if_sanitized();
    const double forces[] = {0.15, 1.5};
    for (size_t k = 0; k < PT_COUNT_OF(forces); k++) {
        const trial run =
            start_lab(SET("dt=auto", CELL, BED, lid(0.0142, ""), FLOOR, "materials.grain.restitution=0.4",
                          "materials.grain.rolling_friction=0.3",
                          text("walls.lid.motion=[{servo: {direction: [0, 0, -1], force: %g}}, {translate: "
                               "{velocity: [0.05, 0, 0]}, from: 0.08}]",
                               forces[k])));
        advance_to(run, 0.12);
        assert_relative(mean_until(run, 0.3), forces[k], 0.01);
        assert_true(stats_of(run).mean_loads[0].force[0] < -0.2 * forces[k]);
        assert_relative(state_of_wall(run, 0).shift[0], 0.05 * 0.22, 1e-4);
        stop(run);
    }
}

/* The floor goes at twice the speed at which the lid closes a gap. */
TEST(a_lid_holds_its_mean_force_on_a_shaken_bed) {
    const trial run =
        start_lab(SET("dt=auto", CELL, BED, lid(0.0142, "force: 0.3"), FLOOR, "materials.grain.young=1e7",
                      "walls.floor.motion={oscillate: {amplitude: [0, 0, 0.001], frequency: 30}}"));
    advance_to(run, 0.3);
    assert_relative(mean_until(run, 0.7), 0.3, 0.01);
    stop(run);
}

TEST(a_lid_holds_its_force_on_a_floor_that_sinks_or_rises) {
    const double speeds[] = {-0.2, 0.2};
    for (size_t k = 0; k < PT_COUNT_OF(speeds); k++) {
        const trial run = start_lab(
            SET("dt=auto", DAMPED, lid(2.05e-3, "force: 0.002"), FLOOR, "materials.grain.young=1e7",
                grain_at(XYZ(0, 0, 1e-3)),
                text("walls.floor.motion={translate: {velocity: [0, 0, %g]}, from: 0.05}", speeds[k])));
        advance_to(run, 0.15); /* until the jolt of its start is made up for */
        assert_relative(mean_until(run, 0.2), 0.002, 0.005);
        stop(run);
    }
}

TEST(a_grain_between_two_servos_comes_to_rest) {
    const trial run = start_lab(SET("dt=auto", DAMPED, lid(1e-3, "force: 0.02"),
                                    grain_flying(XYZ(0, 0, 0), XYZ(0, 0, 0.01)),
                                    "walls.base.plane={point: [0, 0, -1e-3], normal: [0, 0, 1]}",
                                    "walls.base.motion={servo: {direction: [0, 0, 1], force: 0.02}}"));
    advance_to(run, 0.1);
    assert_near(particle_of(run, 0).velocity[2], 0, 1e-5);
    stop(run);
}

TEST(a_new_force_on_a_snapshot_gets_its_own_speed) {
    const char *motion = "walls.lid.motion=[{servo: {direction: [0, 0, -1], force: 1e-3}}, {translate: "
                         "{velocity: [1, 0, 0]}}]";
    const trial light = start_lab(SET("dt=1e-6", lid(0.01, ""), FLOOR, grain_at(XYZ(0, 0, 1e-3)), motion));
    advance(light, 10);
    assert_true(state_of_wall(light, 0).velocity[2] > -0.01);
    const trial heavy = start(load_file(save(light, "light.snap"), SET("walls.lid.motion.servo.force=20")));
    advance(heavy, 10);
    assert_relative(state_of_wall(heavy, 0).velocity[2], -0.1, 1e-9);
    stop(light);
    stop(heavy);
}

TEST(a_servo_keeps_to_its_speed_and_follows_a_table) {
    const trial run =
        start_lab(SET("dt=2e-6", DAMPED, lid(3e-3, "max_speed: 0.05, force: [[0.04, 0.05], [0.05, 0.01]]"),
                      FLOOR, grain_at(XYZ(0, 0, 1e-3))));
    advance_to(run, 0.01);
    assert_relative(state_of_wall(run, 0).shift[2], -5e-4, 1e-9);
    assert_relative(state_of_wall(run, 0).velocity[2], -0.05, 1e-9);
    const double looks[][2] = {{0.04, 0.05}, {0.045, 0.03}, {0.07, 0.01}};
    for (size_t k = 0; k < PT_COUNT_OF(looks); k++) {
        advance_to(run, looks[k][0]);
        assert_relative(stats_of(run).wall_loads[0].force[2], looks[k][1], 0.01);
    }
    stop(run);
}

TEST(each_tile_bears_the_force_and_parts_share_it) {
    const trial run = start_lab(SET(
        "dt=2e-6", DAMPED, CELL, "replicate=[2, 1, 1]", lid(2.1e-3, "force: 0.04"), FLOOR,
        "walls.foot={disk: {center: [0.003, 0.003, 0.0011], normal: [0, 0, 1], radius: 0.001}, with: lid}",
        "particles.small={radius: 0.5e-3, positions: [[0.003, 0.003, 0.5e-3]]}",
        grain_at(XYZ(0.008, 0.008, 1e-3))));
    advance_to(run, 0.03);
    const pt_wall_load *loads = stats_of(run).wall_loads;
    assert_true(loads[2].force[2] > 0.02);
    assert_relative(loads[0].force[2] + loads[2].force[2], 2 * 0.04, 0.005);
    stop(run);
}

TEST(a_later_rotation_carries_a_servo_along) {
    const trial run = start_lab(
        SET("dt=1e-4",
            "walls.roller={sphere: {center: [0.01, 0, 0], radius: 0.002}, motion: [{servo: {direction: [1, "
            "0, 0], force: 1, max_speed: 0.1}}, {rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: 150}}]}"));
    advance_to(run, 0.1);
    assert_near(distance_between(state_of_wall(run, 0).shift, XYZ(0, 0.01, 0)), 0, 1e-9);
    assert_near(distance_between(state_of_wall(run, 0).velocity, XYZ(-0.05 * M_PI, 0.1, 0)), 0, 1e-9);
    stop(run);
}

TEST(servos_that_would_fight_are_refused) {
    const char *const cases[][2] = {{"walls.lid.motion=[{servo: {direction: [0, 0, -1], force: 1}}, {servo: "
                                     "{direction: [0, 1, -1], force: 2}}]",
                                     "at right angles"},
                                    {"walls.lid.body={mass: 1, free: [z]}", "cannot move a body along z"},
                                    {"walls.lid.motion.servo.force=-1", "force"}};
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++)
        assert_contains(refusal_of(scene_path("lab"), SET(lid(0, "force: 1"), cases[k][0])), cases[k][1]);
}

int test_servos(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_servo_closes_on_one_grain_without_overshoot),
        cmocka_unit_test(a_servo_presses_soft_powder_and_stiff_beads),
        cmocka_unit_test(a_lid_holds_its_mean_force_while_it_shears),
        cmocka_unit_test(a_lid_holds_its_mean_force_on_a_shaken_bed),
        cmocka_unit_test(a_lid_holds_its_force_on_a_floor_that_sinks_or_rises),
        cmocka_unit_test(a_grain_between_two_servos_comes_to_rest),
        cmocka_unit_test(a_new_force_on_a_snapshot_gets_its_own_speed),
        cmocka_unit_test(a_servo_keeps_to_its_speed_and_follows_a_table),
        cmocka_unit_test(each_tile_bears_the_force_and_parts_share_it),
        cmocka_unit_test(a_later_rotation_carries_a_servo_along),
        cmocka_unit_test(servos_that_would_fight_are_refused),
    };
    return cmocka_run_group_tests_name("servos", tests, NULL, NULL);
}
