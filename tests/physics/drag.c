/* Drag and buoyancy. */
#include "kernels/physics/drag.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"

#define WATER "fluid={density: 1000, viscosity: 0.001}"
#define SYRUP "fluid={density: 0, viscosity: 10}" /* in which a grain soon goes with the flow */
#define ENDLESS "domain.periodic=[x, y, z]"

TEST(m8_terminal_speed) {
    const table reference = read_table("m8_terminal_speed");
    assert_int_equal(reference.count, 4);
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        const double speed = number(row, "v_schiller_naumann");
        const trial run = start_lab(
            SET(ENDLESS, GRAVITY, "dt=auto", "materials.grain.young=1e4",
                text("fluid={density: %g, viscosity: %g}", number(row, "rho_fluid"),
                     number(row, "viscosity_Pa_s")),
                text("particles.probe={diameter: %g, positions: [[0, 0, 0]]}", number(row, "d_m"))));
        advance_to(run, 15 * speed / 9.81);
        assert_relative(particle_of(run, 0).velocity[2], -speed, 0.002);
        stop(run);
    }
}

TEST(the_drag_is_that_of_the_formula_at_every_reynolds_number) {
    const pt_fluid water = {.density = 1000, .viscosity = 0.001F, .per_kinematic_viscosity = 1e6F};
    assert_relative(pt_drag_damping(&water, 1e-3F, 0), 6 * M_PI * 1e-6, 1e-6);
    for (int k = -80; k < 60; k++) {
        const double reynolds = pow(10, (k + 0.5) / 10);
        const double speed = reynolds / 2000;
        const double coefficient = reynolds < 1000 ? 24 * (1 + 0.15 * pow(reynolds, 0.687)) / reynolds : 0.44;
        assert_relative(pt_drag_damping(&water, 1e-3F, (float)speed),
                        M_PI / 8 * coefficient * 1000 * 4e-6 * speed, 3e-6);
    }
}

TEST(a_light_grain_rises_as_a_heavy_one_sinks) {
    const trial run =
        start_lab(SET(ENDLESS, GRAVITY, "dt=auto", "materials.grain.young=1e5", WATER, grain_at(XYZ(0, 0, 0)),
                      "materials.grain.density=1", "gravity=[0, 0, -14.72973]"));
    advance_to(run, 0.01);
    assert_relative(particle_of(run, 0).velocity[2], 0.267392, 0.002);
    stop(run);
}

TEST(a_floor_bears_the_submerged_weight) {
    const trial run =
        start_lab(SET(GRAVITY, DAMPED, "dt=2e-6", WATER, FLOOR, grain_at(XYZ(0, 0, GRAIN_RADIUS))));
    advance(run, 10000);
    assert_relative(stats_of(run).wall_loads[0].force[2], -0.6 * GRAIN_WEIGHT, 0.001);
    stop(run);
}

TEST(a_clump_falls_as_the_sphere_of_its_volume) {
    const trial run = start_lab(SET(ENDLESS, GRAVITY, "dt=auto", "materials.grain.young=1e5", WATER,
                                    "shapes.dimer={spheres: [[0, 0, 0, 1], [1, 0, 0, 0.9]]}",
                                    "particles.probe={shape: dimer, radius: 1e-3, positions: [[0, 0, 0]]}"));
    advance_to(run, 0.5);
    assert_relative(particle_of(run, 0).velocity[2], -0.267392, 0.002);
    stop(run);
}

TEST(a_stream_carries_a_grain_along) {
    const trial run = start_lab(SET(SYRUP, "fluid.velocity=[0.3, -0.2, 0.1]", grain_at(XYZ(0, 0, 0))));
    const double relaxation = GRAIN_MASS / (6 * M_PI * 10 * GRAIN_RADIUS);
    advance(run, 500);
    assert_relative(particle_of(run, 0).velocity[0], 0.3 * (1 - exp(-5e-5 / relaxation)), 0.002);
    advance(run, 10000);
    assert_relative(particle_of(run, 0).velocity[1], -0.2, 1e-5);
    stop(run);
}

/* Interpolation along each axis gives this exactly. */
static void flow_at(const double at[3], double velocity[3]) {
    velocity[0] = 1e-3 * (1 + 20 * at[0] + 3e4 * at[0] * at[1] * at[2]);
    velocity[1] = 1e-3 * (2 - 30 * at[1] + 500 * at[0] * at[2]);
    velocity[2] = 1e-3 * (3 + 40 * at[2]);
}

/* From -0.04 to 0.04, with 3, 5 and 9 points along the axes. */
static const char *grid_file(void) {
    const char *rows = "x,y,z,vx,vy,vz\n";
    for (int k = 0; k < 3 * 5 * 9; k++) {
        const int index[3] = {k / 45, k / 9 % 5, k % 9};
        const double at[3] = {0.04 * index[0] - 0.04, 0.02 * index[1] - 0.04, 0.01 * index[2] - 0.04};
        double velocity[3];
        flow_at(at, velocity);
        rows = text("%s%g,%g,%g,%.9g,%.9g,%.9g\n", rows, at[0], at[1], at[2], velocity[0], velocity[1],
                    velocity[2]);
    }
    write_text(scratch_path("grid.csv"), rows);
    return text("fluid.file=%s", scratch_path("grid.csv"));
}

static void check_carried(trial run, double period) {
    size_t inside = 0;
    advance(run, 2000);
    const pt_frame frame = frame_of(run);
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++) {
        const double at[3] = {remainder(grain->position[0], period), grain->position[1], grain->position[2]};
        const double furthest = fmax(fabs(at[0]), fmax(fabs(at[1]), fabs(at[2])));
        double expected[3] = {0, 0, 0};
        if (furthest < 0.04)
            flow_at(at, expected);
        inside += furthest < 0.04;
        for (int axis = 0; axis < 3 && fabs(furthest - 0.04) > 1e-5; axis++)
            assert_near(grain->velocity[axis], expected[axis], 1e-7);
    }
    assert_true(inside > frame.count / 4 && inside < 3 * frame.count / 4);
    stop(run);
}

static const char scattered[] = "particles.probe={radius: 1e-3, count: 100, fill: {box: {min: [-0.05, -0.05, "
                                "-0.05], max: [0.05, 0.05, 0.05]}}}";

TEST(grains_go_with_a_flow_inside_its_grid_and_rest_outside) {
    check_carried(start_lab(SET(SYRUP, grid_file(), "dt=1e-6", scattered)), 1);
}

TEST(each_tile_has_the_flow) {
    check_carried(start_lab(SET(SYRUP, grid_file(), "dt=1e-6", scattered, "domain.periodic=[x]",
                                "replicate=[3, 1, 1]")),
                  0.2);
}

/* The grains' own springs would allow a step that is a hundred times its relaxation time. */
TEST(the_automatic_step_allows_for_drag) {
    const trial run = start_lab(
        SET("fluid={density: 0, viscosity: 1e4, velocity: [0.1, 0, 0]}", "dt=auto", grain_at(XYZ(0, 0, 0))));
    advance(run, 200);
    assert_relative(particle_of(run, 0).velocity[0], 0.1, 1e-5);
    stop(run);
}

TEST(a_wind_that_a_restart_brings_shortens_the_step) {
    const trial run =
        start_lab(SET("dt=auto", "materials.grain.young=1e6", "domain.periodic=[x]", grain_at(XYZ(0, 0, 0))));
    advance(run, 10);
    pt_scene *blown = load_file(save(run, "calm.snap"),
                                SET("fluid={density: 1.2, viscosity: 1.8e-5, velocity: [25, 0, 0]}"));
    assert_relative(pt_scene_describe(blown)->dt, 0.1 * GRAIN_RADIUS / 25, 0.03);
    pt_scene_free(blown);
    stop(run);
}

/* Stokes's speed is a bound on that of a grain that sinks. */
TEST(the_expected_speed_is_no_more_than_the_terminal_one) {
    pt_scene *scene = load_file(
        scene_path("lab"), SET(GRAVITY, WATER, "particles.silt={diameter: 1e-4, positions: [[0, 0, 0.09]]}"));
    assert_relative(pt_scene_describe(scene)->expected_speed, 1500 * 9.81 * 1e-8 / (18 * 0.001), 1e-6);
    pt_scene_free(scene);
}

int test_drag(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(m8_terminal_speed),
        cmocka_unit_test(the_drag_is_that_of_the_formula_at_every_reynolds_number),
        cmocka_unit_test(a_light_grain_rises_as_a_heavy_one_sinks),
        cmocka_unit_test(a_floor_bears_the_submerged_weight),
        cmocka_unit_test(a_clump_falls_as_the_sphere_of_its_volume),
        cmocka_unit_test(a_stream_carries_a_grain_along),
        cmocka_unit_test(grains_go_with_a_flow_inside_its_grid_and_rest_outside),
        cmocka_unit_test(each_tile_has_the_flow),
        cmocka_unit_test(the_automatic_step_allows_for_drag),
        cmocka_unit_test(a_wind_that_a_restart_brings_shortens_the_step),
        cmocka_unit_test(the_expected_speed_is_no_more_than_the_terminal_one),
    };
    return cmocka_run_group_tests_name("drag", tests, NULL, NULL);
}
