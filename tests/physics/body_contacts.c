/* Rigid bodies among grains, and the time step that they need. */
#include "kernels/physics/placement.h"
#include "tests/physics/brick.h"
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

/* The second body is a particle, or a wall in its place. */
TEST(a_free_sphere_rebounds_as_a_particle_does) {
    const char *const laws[] = {"materials.grain.restitution=0.3", "materials.grain.restitution=0.9",
                                "materials.grain={density: 2500, young: 1e8, poisson: 0.3, restitution: 0.5, "
                                "friction: 0.5, rolling_friction: 0.2}"};
    const char *grain = grain_flying(XYZ(-1.95e-3, 0.6e-3, 0), XYZ(1, 0, 0));
    for (size_t k = 0; k < PT_COUNT_OF(laws); k++) {
        const trial pair = start_lab(
            SET(laws[k], grain, "particles.other={radius: 1e-3, positions: [[0, 0, 0]], spin: [0, 0, 300]}"));
        const trial run = start_lab(
            SET(laws[k], grain, body("sphere: {center: [0, 0, 0], radius: 1e-3}", "spin: [0, 0, 300]")));
        advance(pair, 3000);
        advance(run, 3000);
        const pt_particle struck = particle_of(pair, 1);
        assert_true(struck.velocity[0] > 0.5);
        for (int axis = 0; axis < 2; axis++) {
            assert_near(state_of_wall(run, 0).velocity[axis], struck.velocity[axis], 0.002);
            assert_near(particle_of(run, 0).velocity[axis], particle_of(pair, 0).velocity[axis], 0.002);
        }
        assert_near(state_of_wall(run, 0).spin[2], struck.spin[2], 5);
        stop(pair);
        stop(run);
    }
}

/* From 26 mm, just above the bed. */
static double depth_reached(const char *bed, const char *ball, bool is_wall) {
    const trial run = start(load_file(bed, SET("materials.steel={density: 7800, young: 1e7, poisson: 0.3, "
                                               "restitution: 0.4, friction: 0.3, rolling_friction: 0.1}",
                                               ball)));
    advance(run, 6000);
    const double height = is_wall ? 0.026 + state_of_wall(run, 1).shift[2]
                                  : particle_of(run, frame_of(run).count - 1).position[2];
    stop(run);
    return 0.026 - height;
}

TEST(a_free_sphere_sinks_as_deep_as_a_particle) {
    skip_if_sanitized();
    const char *grains = "particles.bed={material: grain, radius: {uniform: [0.8e-3, 1.2e-3]}, count: 2400, "
                         "fill: {box: {min: [0, 0, 0], max: [0.03, 0.03, 0.038]}}}";
    const trial bed =
        start_lab(SET(GRAVITY, FLOOR, "dt=1.5e-5", "materials.grain.young=1e7",
                      "materials.grain.restitution=0.4", "materials.grain.rolling_friction=0.1",
                      "domain={min: [0, 0, -0.001], max: [0.03, 0.03, 0.04], periodic: [x, y]}", grains));
    advance(bed, 9000);
    const char *path = save(bed, "bed.snap");
    stop(bed);
    const double particle = depth_reached(path,
                                          "particles.ball={material: steel, radius: 0.004, positions: "
                                          "[[0.015, 0.015, 0.026]], velocity: [0, 0, -1.5]}",
                                          false);
    const double wall =
        depth_reached(path,
                      body("material: steel, sphere: {center: [0.015, 0.015, 0.026], radius: 0.004}",
                           "velocity: [0, 0, -1.5]"),
                      true);
    assert_true(particle > 0.008);
    assert_relative(wall, particle, 0.03);
}

/* The flap gives way most at its far end, and the dashpot must allow for that. */
TEST(a_grain_rebounds_from_a_light_flap_with_the_restitution) {
    const double places[] = {0.002, 0.009};
    for (size_t k = 0; k < PT_COUNT_OF(places); k++) {
        const trial run = start_lab(SET("materials.grain.restitution=0.4", "materials.grain.friction=0",
                                        grain_flying(XYZ(places[k], 0, 1.11e-3), XYZ(0, 0, -1)),
                                        body("box: {min: [0, -0.002, -1e-4], max: [0.01, 0.002, 1e-4]}",
                                             "mass: 1e-5, pivot: [0, 0, 0], free: [ry]")));
        advance(run, 2500);
        assert_relative(particle_of(run, 0).velocity[2] + state_of_wall(run, 0).spin[1] * places[k], 0.4,
                        0.01);
        stop(run);
    }
}

static void add_momenta(trial run, double momenta[2][3]) {
    const pt_body_info *info = pt_scene_describe(run.scene)->bodies;
    const pt_wall_state state = state_of_wall(run, 0);
    double centre[3];
    double moment[3];
    pt_scale_add3(state.shift, 1, info->center, centre);
    pt_scale_add3(state.velocity, info->mass, momenta[0], momenta[0]);
    pt_cross3(centre, momenta[0], moment);
    angular_momentum(info, state, momenta[1]);
    pt_scale_add3(moment, 1, momenta[1], momenta[1]);
    const pt_frame frame = frame_of(run);
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++) {
        const double mass = mass_of(grain, GRAIN_DENSITY);
        const double *velocity = XYZ(grain->velocity[0], grain->velocity[1], grain->velocity[2]);
        pt_cross3(grain->position, velocity, moment);
        pt_scale_add3(velocity, mass, momenta[0], momenta[0]);
        for (int axis = 0; axis < 3; axis++)
            momenta[1][axis] +=
                mass * (moment[axis] + 0.4 * grain->radius * grain->radius * grain->spin[axis]);
    }
}

/* A mesh with a ball of another material on it flies through a cloud. */
TEST(grains_and_a_body_keep_their_momenta) {
    const char *cloud = "particles.cloud={material: grain, radius: 1e-3, count: 600, fill: {box: {min: "
                        "[0.007, -0.012, -0.012], max: [0.027, 0.014, 0.012]}}}";
    const trial run = start_lab(SET(
        "dt=1e-6", "materials.grain.restitution=0.6", "materials.grain.rolling_friction=0.1",
        "materials.rubber={young: 1e7, poisson: 0.4, restitution: 0.5, friction: 0.9, rolling_friction: 0.1}",
        text("walls.body={%s, body: {density: 2000, velocity: [1, 0.2, 0], spin: [20, 50, "
             "-30]}}",
             mesh_keys(box_mesh(XYZ(3, 8, 5)))),
        "walls.knob={sphere: {center: [0.002, 0.007, 0.004], radius: 0.003}, material: rubber, with: body}",
        cloud));
    double before[2][3] = {{0}};
    double after[2][3] = {{0}};
    add_momenta(run, before);
    advance(run, 20000);
    add_momenta(run, after);
    assert_true(state_of_wall(run, 0).velocity[0] < 0.7);
    for (int k = 0; k < 2; k++)
        assert_near(distance_between(before[k], after[k]) / distance_between(before[k], XYZ(0, 0, 0)), 0,
                    1e-5);
    stop(run);
}

TEST(the_work_of_a_body_is_the_energy_that_it_loses) {
    const trial run =
        start_lab(SET("dt=2e-6", grain_at(XYZ(2.05e-3, 0.5e-3, 0)),
                      body("sphere: {center: [0, 0, 0], radius: 1e-3}", "velocity: [1, 0, 0]")));
    advance(run, 200);
    const pt_wall_state state = state_of_wall(run, 0);
    const double left =
        GRAIN_MASS * (pt_dot3(state.velocity, state.velocity) + 0.4e-6 * pt_dot3(state.spin, state.spin)) / 2;
    assert_true(left < 0.3 * GRAIN_MASS / 2);
    assert_relative(stats_of(run).mean_loads[0].power * 200 * 2e-6, GRAIN_MASS / 2 - left, 1e-4);
    stop(run);
}

/* The lid weighs as much as a few grains, and is pressed on a hundred. */
TEST(the_automatic_step_allows_for_a_light_body) {
    const trial run = start_lab(
        SET("dt=auto", DAMPED, "domain={min: [0, 0, -0.001], max: [0.0201, 0.0201, 0.003], periodic: [x, y]}",
            body("plane: {point: [0, 0, 0.00201], normal: [0, 0, -1]}",
                 "mass: 2e-6, free: [z], force: [0, 0, -0.1], limits: {z: [-1e-4, 1e-4]}"),
            FLOOR, "particles.layer={radius: 1e-3, count: 100, pattern: lattice, jitter: 0}",
            "particles.layer.fill={box: {min: [0, 0, 0], max: [0.0201, 0.0201, 0.002005]}}"));
    advance_to(run, 0.004);
    assert_relative(stats_of(run).wall_loads[0].force[2], 0.1, 0.01);
    stop(run);
}

/* A torque and a damper make a motor, whose top speed is their ratio however soon it is reached. */
TEST(the_automatic_step_allows_for_the_top_speed_of_a_motor) {
    const double tip = sqrt(0.01 * 0.01 + 0.02 * 0.02 + 0.005 * 0.005);
    const char *const inertias[] = {"inertia: [1e-6, 1e-6, 1e-6]", "inertia: [1e-2, 1e-2, 1e-2]"};
    for (size_t k = 0; k < PT_COUNT_OF(inertias); k++) {
        const char *keys =
            text("mass: 1, free: [rz], torque: [0, 0, 1], damping: {rz: 0.01}, %s", inertias[k]);
        const trial run = start_lab(SET("dt=auto", grain_at(XYZ(0, 0, 0.02)), body(BRICK, keys)));
        assert_relative(pt_scene_describe(run.scene)->expected_speed, 2 * 100 * tip, 1e-6);
        stop(run);
    }
}

int test_body_contacts(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_sphere_rebounds_as_a_particle_does),
        cmocka_unit_test(a_free_sphere_sinks_as_deep_as_a_particle),
        cmocka_unit_test(a_grain_rebounds_from_a_light_flap_with_the_restitution),
        cmocka_unit_test(grains_and_a_body_keep_their_momenta),
        cmocka_unit_test(the_work_of_a_body_is_the_energy_that_it_loses),
        cmocka_unit_test(the_automatic_step_allows_for_a_light_body),
        cmocka_unit_test(the_automatic_step_allows_for_the_top_speed_of_a_motor),
    };
    return cmocka_run_group_tests_name("body_contacts", tests, NULL, NULL);
}
