/* `dt: auto` with everything that can make a run unstable. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define CUP "walls.cup={box: {min: [0, 0, 0], max: [0.007, 0.007, 0.05]}}"
#define HEAP                                                                                                 \
    "particles.a={radius: 1e-3, count: 40, fill: {box: {min: [0, 0, 0], max: [0.007, 0.007, 0.014]}}}"

TEST(the_step_follows_the_small_grains_of_a_later_emitter) {
    pt_scene *scene = load_file(
        scene_path("lab"),
        SET("dt=auto", "particles.large={radius: 5e-3, positions: [[0, 0, 0]]}",
            "emitters.small={radius: 1e-4, count_rate: 100, from: 5, velocity: [0, 0, -0.1], region: "
            "{sphere: {center: [0, 0, 0.05], radius: 0.01}}}"));
    const pt_scene_info *info = pt_scene_describe(scene);
    print_message("the limit is %.4g s, and auto takes %g s\n", info->dt_limit, info->dt);
    assert_relative(info->dt_limit, 2.737e-6, 0.01);
    assert_true(info->dt > 0.1 * info->dt_limit && info->dt <= 0.2 * info->dt_limit);
    pt_scene_free(scene);
}

static double energy_of(trial run) {
    const pt_stats stats = stats_of(run);
    return stats.kinetic_energy + stats.rotational_energy;
}

/* A heap falls into a cup under strong gravity. An unstable spring would keep it buzzing. */
static void check_settles(const char *model, const char *coefficients, double time) {
    const trial run = start_lab(
        SET(CUP, HEAP, "gravity=[0, 0, -500]", "dt=auto", model,
            text("materials.grain={density: 2500, restitution: 0.2, friction: 0.5, %s}", coefficients)));
    advance_to(run, 0.004);
    const double falling = energy_of(run);
    advance_to(run, time);
    print_message("dt %g s: %.2g of the energy is left\n", pt_scene_describe(run.scene)->dt,
                  energy_of(run) / falling);
    assert_true(stats_of(run).contacts > 20);
    assert_near(energy_of(run) / falling, 0, 1e-3);
    stop(run);
}

#define HERTZ "young: 1e8, poisson: 0.3, tangential_damping: 1, "

TEST(stiff_rolling_springs_and_dashpots_settle) {
    skip_if_sanitized();
    check_settles("contact.model=hertz", HERTZ "rolling_friction: 0.5", 0.04);
    check_settles("contact.model=hertz", HERTZ "rolling_friction: 0.5, rolling_stiffness: 1e6", 0.04);
    check_settles("contact.model=hertz", HERTZ "rolling_friction: 0.5, rolling_damping: 2", 0.04);
    check_settles("contact.model=linear", "stiffness: 1e4, rolling_friction: 0.5", 0.04);
    check_settles("contact.model=linear", "stiffness: 1e4, rolling_friction: 0.5, rolling_stiffness: 1e6",
                  0.04);
}

/* The stronger is near the most that is allowed, and builds chains that sway for a while at any step. */
TEST(strong_cohesion_settles) {
    check_settles("contact.model=hertz", HERTZ "surface_energy: 1", 0.04);
    check_settles("contact.model=hertz",
                  HERTZ "surface_energy: 230, rolling_friction: 0.5, rolling_damping: 0.3", 0.1);
}

/* The speed that a grain at rest, 10 mm above the origin, has in the end. */
static double thrown_by(const char *wall, const char *motion, double time) {
    const trial run =
        start_lab(SET(wall, text("walls.floor.motion=%s", motion), "dt=auto", grain_at(XYZ(0, 0, 0.01))));
    advance_to(run, time);
    const double speed = stats_of(run).max_speed;
    stop(run);
    return speed;
}

TEST(a_fast_wall_throws_a_grain_at_the_right_speed) {
    const char *const walls[] = {FLOOR, mesh_wall(flat_grid(2, 10))};
    for (size_t k = 0; k < PT_COUNT_OF(walls); k++) {
        assert_relative(thrown_by(walls[k], "{translate: {velocity: [0, 0, 40]}}", 5e-4), 80, 0.01);
        assert_relative(thrown_by(walls[k], "{translate: {velocity: [0, 0, 40]}, from: 0.001}", 15e-4), 80,
                        0.01);
        assert_relative(thrown_by(walls[k], "{rotate: {point: [0, -1, 0], axis: [1, 0, 0], rpm: 300}}", 6e-4),
                        20 * M_PI, 0.01);
        assert_relative(thrown_by(walls[k], "{oscillate: {amplitude: [0, 0, 1], frequency: 5}}", 6e-4),
                        20 * M_PI, 0.01);
    }
}

TEST(a_fast_stream_rebounds_at_the_right_speed) {
    const trial run = start_lab(
        SET(mesh_wall(flat_grid(1, 50)), "dt=auto", "materials.grain.restitution=0.5",
            ("emitters.gun={radius: 1e-3, count_rate: 1e5, count: 10, from: 0.001, velocity: [0, 0, -40], "
             "region: {box: {min: [-0.04, -0.04, 0.005], max: [0.04, 0.04, 0.01]}}}")));
    advance_to(run, 0.002);
    const pt_frame frame = frame_of(run);
    assert_int_equal(frame.count, 10);
    for (size_t k = 0; k < frame.count; k++)
        assert_near(frame.particles[k].velocity[2] / 40, 0.5, 0.02);
    stop(run);
}

int test_auto_step(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_step_follows_the_small_grains_of_a_later_emitter),
        cmocka_unit_test(stiff_rolling_springs_and_dashpots_settle),
        cmocka_unit_test(strong_cohesion_settles),
        cmocka_unit_test(a_fast_wall_throws_a_grain_at_the_right_speed),
        cmocka_unit_test(a_fast_stream_rebounds_at_the_right_speed),
    };
    return cmocka_run_group_tests_name("auto_step", tests, NULL, NULL);
}
