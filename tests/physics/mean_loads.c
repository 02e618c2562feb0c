/* The mean load on a wall, and the power that it gives. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

TEST(a_bounce_between_two_looks_gives_its_whole_impulse) {
    const trial run = start_lab(
        SET(FLOOR, "walls.floor.torque_about=[0.01, 0, 0]", grain_flying(XYZ(0, 0, 1.1e-3), XYZ(0, 0, -1))));
    advance_to(run, 1e-3);
    const pt_stats stats = stats_of(run);
    assert_near(stats.wall_loads[0].force[2], 0, 0);
    assert_relative(stats.mean_loads[0].force[2], -2 * GRAIN_MASS / 1e-3, 1e-4);
    assert_relative(stats.mean_loads[0].torque[1], -0.01 * 2 * GRAIN_MASS / 1e-3, 1e-4);
    assert_near(stats.mean_loads[0].power, 0, 0);

    pt_sim_restart_means(run.sim);
    assert_relative(stats_of(run).mean_loads[0].force[2], -2 * GRAIN_MASS / 1e-3, 1e-4);
    advance(run, 1);
    assert_near(stats_of(run).mean_loads[0].force[2], 0, 0);
    stop(run);
}

TEST(before_any_step_the_mean_is_the_load_of_the_instant) {
    const trial run = start_lab(SET(FLOOR, grain_at(XYZ(0, 0, PRESSED))));
    assert_relative(stats_of(run).mean_loads[0].force[2], -PRESSING_FORCE, 1e-3);
    stop(run);
}

/* Coincident walls take their terms back, so this also checks that they do so exactly. */
TEST(the_mean_is_that_of_every_step) {
    static const char *const scenes[] = {"seams", "mixer", "belts"};
    enum { STEPS = 600, MOST_WALLS = 16 };
    for (size_t s = 0; s < PT_COUNT_OF(scenes); s++) {
        const trial run = start(load_file(scene_path(scenes[s]), NULL));
        const size_t walls = pt_scene_describe(run.scene)->wall_count;
        double sums[MOST_WALLS][6] = {{0}};
        double sizes[MOST_WALLS][6] = {{0}};
        assert_in_range(walls, 2, MOST_WALLS);
        for (int step = 0; step < STEPS; step++) {
            const pt_wall_load *loads = stats_of(run).wall_loads;
            for (size_t k = 0; k < 6 * walls; k++) {
                const double value = (k % 6 < 3 ? loads[k / 6].force : loads[k / 6].torque)[k % 3];
                sums[k / 6][k % 6] += value / STEPS;
                sizes[k / 6][k % 6 / 3] += fabs(value) / STEPS;
            }
            advance(run, 1);
        }
        const pt_mean_load *means = stats_of(run).mean_loads;
        for (size_t k = 0; k < 3 * walls; k++) {
            assert_near(means[k / 3].force[k % 3], sums[k / 3][k % 3], 1e-6 * sizes[k / 3][0]);
            assert_near(means[k / 3].torque[k % 3], sums[k / 3][3 + k % 3], 1e-6 * sizes[k / 3][1]);
        }
        stop(run);
    }
}

TEST(a_bat_gives_the_energy_that_the_grain_gains) {
    const trial run = start_lab(
        SET(FLOOR, "walls.floor.motion={translate: {velocity: [0, 0, 1]}}", grain_at(XYZ(0, 0, 1.1e-3))));
    advance_to(run, 1e-3);
    assert_relative(stats_of(run).mean_loads[0].power * 1e-3, GRAIN_MASS * 2 * 2 / 2, 1e-4);
    stop(run);
}

TEST(a_belt_gives_its_speed_times_the_momentum_that_the_grain_gains) {
    const trial run =
        start_lab(SET(FLOOR, GRAVITY, "dt=2e-6", "walls.floor.motion={conveyor: {velocity: [0.1, 0, 0]}}",
                      grain_at(XYZ(0, 0, resting_height(GRAIN_WEIGHT)))));
    advance_to(run, 0.02);
    assert_relative(stats_of(run).mean_loads[0].power * 0.02, 0.1 * GRAIN_MASS * 0.1 * 2 / 7, 2e-3);
    stop(run);
}

TEST(a_drums_power_is_its_torque_times_its_speed) {
    const trial run = start(load_file("drum", SET("particles.grains.count=300")));
    advance_to(run, 0.25);
    const pt_mean_load mean = stats_of(run).mean_loads[0];
    assert_true(mean.power > 0);
    assert_relative(mean.power, -mean.torque[1] * 25 * M_PI / 30, 1e-5);
    stop(run);
}

int test_mean_loads(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bounce_between_two_looks_gives_its_whole_impulse),
        cmocka_unit_test(before_any_step_the_mean_is_the_load_of_the_instant),
        cmocka_unit_test(the_mean_is_that_of_every_step),
        cmocka_unit_test(a_bat_gives_the_energy_that_the_grain_gains),
        cmocka_unit_test(a_belt_gives_its_speed_times_the_momentum_that_the_grain_gains),
        cmocka_unit_test(a_drums_power_is_its_torque_times_its_speed),
    };
    return cmocka_run_group_tests_name("mean_loads", tests, NULL, NULL);
}
