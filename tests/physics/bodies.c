/* Walls as rigid bodies. */
#include "sim/run/sim.h"
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define BRICK "box: {min: [-0.01, -0.02, -0.005], max: [0.01, 0.02, 0.005]}"
#define FLAP_INERTIA (1e-4 + 0.3 * 0.05 * 0.05) /* about its hinge */

static const char *body(const char *shape, const char *keys) {
    return text("walls.body={%s, body: {%s}}", shape, keys);
}

static const char *flap(const char *keys) {
    return body(BRICK,
                text("mass: 0.3, inertia: [1e-4, 1e-4, 2e-4], pivot: [0, 0, 0.05], free: [ry], %s", keys));
}

static double angle_about(pt_wall_state state, int axis) {
    return 2 * atan2(state.turn[1 + axis], state.turn[0]);
}

static void angular_momentum(const pt_body_info *info, pt_wall_state state, double momentum[3]) {
    double own[3];
    pt_turn_back(state.turn, state.spin, own);
    for (int axis = 0; axis < 3; axis++)
        momentum[axis] = pt_dot3(info->inertia[axis], own);
    pt_turn_vector(state.turn, momentum, momentum);
}

TEST(a_body_falls_and_follows_its_loads) {
    const trial run = start_lab(SET(GRAVITY, "dt=1e-4",
                                    body(BRICK, "mass: 2, velocity: [0.1, 0, 0], force: [[0, [0, 0, 0]], "
                                                "[0.1, [0, 6, 0]]], torque: [0, 0, 1e-3]")));
    advance_to(run, 0.1);
    const pt_wall_state state = state_of_wall(run, 0);
    assert_relative(state.shift[0], 0.01, 1e-9);
    assert_relative(state.shift[1], 30 * 1e-3 / 6, 1e-4);
    assert_relative(state.shift[2], -9.81 * 0.01 / 2, 1e-9);
    assert_relative(state.velocity[2], -0.981, 1e-9);
    assert_relative(state.spin[2], 1e-3 * 0.1 / (2 * (0.02 * 0.02 + 0.04 * 0.04) / 12), 1e-9);
    stop(run);
}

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

/* Of the first wall's swing about y, from rest. Ends the run. */
static double period_of(trial run) {
    double last = 0;
    for (advance(run, 1); state_of_wall(run, 0).spin[1] < 0; advance(run, 1))
        last = state_of_wall(run, 0).spin[1];
    const double late = state_of_wall(run, 0).spin[1] / (state_of_wall(run, 0).spin[1] - last);
    const double period = 2 * (pt_sim_describe(run.sim).time - late * pt_scene_describe(run.scene)->dt);
    stop(run);
    return period;
}

/* At 60 degrees a pendulum is 1.0731820 times as slow as in small swings. */
TEST(a_hinged_flap_has_the_period_of_a_pendulum_or_its_spring) {
    const double period = 2 * M_PI * sqrt(FLAP_INERTIA / (0.3 * 9.81 * 0.05));
    assert_relative(period_of(start_lab(SET(GRAVITY, "dt=1e-4", flap("start: {ry: 60}")))),
                    1.0731820 * period, 1e-5);
    assert_relative(period_of(start_lab(SET("dt=1e-4", flap("start: {ry: 200}, spring: {ry: 0.2}")))),
                    2 * M_PI * sqrt(FLAP_INERTIA / 0.2), 1e-5);
}

TEST(springs_and_dampers_settle_where_they_bear_the_load) {
    const trial run = start_lab(SET(
        GRAVITY, "dt=1e-4",
        body(BRICK,
             "mass: 0.1, free: [z, rx, ry], torque: [0.002, 0, 0], "
             "spring: {z: 100, rx: 0.01, ry: 0.01}, damping: {z: 6, rx: 7e-4, ry: 4e-4}, start: {ry: 20}")));
    advance_to(run, 1);
    assert_relative(state_of_wall(run, 0).shift[2], -0.981 / 100, 1e-6);
    assert_relative(angle_about(state_of_wall(run, 0), 0), 0.2, 0.005);
    assert_near(state_of_wall(run, 0).spin[2], 0, 1e-12);
    stop(run);
}

/* Runge-Kutta on Euler's equations, for the spin in the body's axes. */
static void follow_euler(const double moments[3], double spin[3], double seconds, int steps) {
    for (int step = 0; step < steps; step++) {
        double at[3] = {spin[0], spin[1], spin[2]};
        double sum[3] = {0, 0, 0};
        for (int stage = 0; stage < 4; stage++) {
            double rate[3];
            for (int k = 0; k < 3; k++)
                rate[k] = (moments[(k + 1) % 3] - moments[(k + 2) % 3]) * at[(k + 1) % 3] * at[(k + 2) % 3] /
                          moments[k];
            pt_scale_add3(rate, stage == 0 || stage == 3 ? 1 : 2, sum, sum);
            pt_scale_add3(rate, seconds / steps * (stage < 2 ? 0.5 : 1), spin, at);
        }
        pt_scale_add3(sum, seconds / steps / 6, spin, spin);
    }
}

/* Spun about its middle axis, it flips over again and again. */
TEST(a_free_mesh_box_tumbles_as_eulers_equations_say) {
    const double moments[3] = {20 * 20 + 30 * 30, 10 * 10 + 30 * 30, 10 * 10 + 20 * 20};
    const trial run = start_lab(
        SET("dt=1e-4", body(mesh_keys(box_mesh(XYZ(10, 20, 30))), "density: 1000, spin: [0.3, 10, 0.1]")));
    double expected[3] = {0.3, 10, 0.1};
    double least = 10;
    for (int look = 1; look <= 20; look++) {
        advance_to(run, 0.25 * look);
        follow_euler(moments, expected, 0.25, 500);
        double spin[3];
        pt_turn_back(state_of_wall(run, 0).turn, state_of_wall(run, 0).spin, spin);
        assert_near(distance_between(spin, expected), 0, 1e-3);
        least = fmin(least, spin[1]);
    }
    assert_true(least < -9);
    stop(run);
}

TEST(limits_stop_a_body_and_let_it_go_again) {
    const trial slide = start_lab(
        SET(GRAVITY, "dt=1e-4",
            body(BRICK, "mass: 1, limits: {z: [-0.01, 0.02]}, force: [[0.1, 0, 0, 0], [0.1, 0, 0, 20]]")));
    const trial hinge = start_lab(SET(GRAVITY, "dt=1e-4", flap("start: {ry: 80}, limits: {ry: [30, 90]}")));
    for (int look = 1; look <= 2; look++) {
        advance_to(slide, look == 1 ? 0.09 : 0.3);
        assert_near(state_of_wall(slide, 0).shift[2], look == 1 ? -0.01 : 0.02, 1e-12);
        assert_near(state_of_wall(slide, 0).velocity[2], 0, 1e-9);
    }
    advance_to(hinge, 0.5);
    assert_near(angle_about(state_of_wall(hinge, 0), 1), M_PI / 6, 1e-9);
    assert_near(state_of_wall(hinge, 0).spin[1], 0, 1e-9);
    stop(slide);
    stop(hinge);
}

TEST(coordinates_that_are_not_free_follow_the_motion) {
    const char *motion = "walls.body.motion=[{rotate: {point: [0, 0, 0], axis: [0, 1, 0], rpm: 150}}, "
                         "{translate: {velocity: [0.2, 0, 0]}}]";
    const trial run =
        start_lab(SET(GRAVITY, "dt=1e-4", body(BRICK, "mass: 1, center: [0, 0, 0], free: [z]"), motion,
                      "walls.rib={sphere: {center: [0.02, 0, 0], radius: 0.002}, with: body}"));
    advance_to(run, 0.1);
    for (size_t wall = 0; wall < 2; wall++) {
        const pt_wall_state state = state_of_wall(run, wall);
        assert_near(distance_between(state.shift, XYZ(0.02, 0, -0.04905)), 0, 1e-9);
        assert_near(distance_between(state.spin, XYZ(0, 5 * M_PI, 0)), 0, 1e-9);
        assert_near(angle_about(state, 1), M_PI / 2, 1e-9);
    }
    stop(run);
}

/* On a hub that turns steadily, a hammer swings about the radius as if g were the hinge's acceleration. */
TEST(a_hinge_is_carried_by_its_parent) {
    const double hub = 20 * M_PI;
    const trial run =
        start_lab(SET("dt=2e-5", flap(text("start: {ry: 2}, spin: [0, %.17g, 0]", hub)),
                      "walls.body.with=hub", "walls.hub.sphere={center: [0, 0, 0.09], radius: 0.005}",
                      "walls.hub.motion={rotate: {point: [0, 0, 0.09], axis: [0, 1, 0], rpm: 600}}"));
    const double rate = hub * sqrt(0.3 * 0.04 * 0.05 / FLAP_INERTIA);
    advance_to(run, M_PI / 2 / rate);
    assert_relative(state_of_wall(run, 0).spin[1] - hub, -rate * 2 * M_PI / 180, 0.002);
    stop(run);
}

/* The pendulum goes round a cone, so its turns about x and y would add up to one about z. */
TEST(two_free_angles_leave_the_third_at_zero_and_keep_the_energy) {
    const trial run = start_lab(
        SET(GRAVITY, "dt=1e-4",
            body(BRICK, "mass: 1, pivot: [0, 0, 0.03], free: [rx, ry], start: {rx: 50}, spin: [0, 12, 0]")));
    const pt_body_info *info = pt_scene_describe(run.scene)->bodies;
    double first = 0;
    for (int look = 0; look < 20; look++, advance(run, 1000)) {
        const pt_wall_state state = state_of_wall(run, 0);
        double arm[3];
        double velocity[3];
        double momentum[3];
        pt_turn_vector(state.turn, XYZ(0, 0, -0.03), arm);
        pt_cross3(state.spin, arm, velocity);
        angular_momentum(info, state, momentum);
        const double energy =
            (pt_dot3(velocity, velocity) + pt_dot3(state.spin, momentum)) / 2 + 9.81 * (0.03 + arm[2]);
        first = look == 0 ? energy : first;
        assert_relative(energy, first, 0.002);
        assert_near(state.turn[3], 0, 1e-12);
    }
    stop(run);
}

static double kinetic_energy_of(trial run) {
    const pt_wall_state state = state_of_wall(run, 0);
    double momentum[3];
    angular_momentum(pt_scene_describe(run.scene)->bodies, state, momentum);
    return pt_dot3(state.spin, momentum) / 2;
}

TEST(springs_and_limits_on_several_angles_make_no_energy) {
    const trial sprung =
        start_lab(SET("dt=1e-4", body(BRICK, "mass: 1, spring: {rx: 0.05, ry: 0.05}, spin: [3, 2, 9]")));
    const trial limited = start_lab(
        SET("dt=1e-4", body(BRICK, "mass: 1, limits: {rx: [-45, 45], ry: [-45, 45]}, spin: [18, 12, 9]")));
    const double first = kinetic_energy_of(sprung);
    for (int look = 0; look < 40; look++) {
        const double before = kinetic_energy_of(limited);
        double angles[3];
        advance(sprung, 500);
        advance(limited, 500);
        pt_rotation_vector(state_of_wall(sprung, 0).turn, angles);
        assert_relative(kinetic_energy_of(sprung) + 0.025 * (angles[0] * angles[0] + angles[1] * angles[1]),
                        first, 1e-3);
        pt_rotation_vector(state_of_wall(limited, 0).turn, angles);
        assert_true(fmax(fabs(angles[0]), fabs(angles[1])) < M_PI / 4 + 1e-5);
        assert_true(kinetic_energy_of(limited) < before * (1 + 1e-3));
    }
    stop(sprung);
    stop(limited);
}

/* Alone, the torque would lift the pivot against its upper limit. */
TEST(a_limit_never_pulls) {
    const trial run = start_lab(SET(
        GRAVITY, "dt=1e-4", body(BRICK, "mass: 1, pivot: [-0.01, 0, 0], free: [z, ry], torque: [0, 0.5, 0]"),
        "walls.body.body.limits={z: [-0.02, 0], ry: [-60, 0]}"));
    advance_to(run, 0.1);
    assert_near(state_of_wall(run, 0).shift[2], -0.02, 1e-9);
    stop(run);
}

TEST(a_body_that_appears_late_has_the_speed_of_its_motion) {
    const trial run = start_lab(SET("dt=1e-4", body(BRICK, "mass: 1, pivot: [0, 0, 0.05], free: [ry]"),
                                    "walls.body.from=0.05",
                                    "walls.body.motion={translate: {velocity: [0.2, 0, 0]}, from: 0.01}"));
    advance_to(run, 0.1);
    assert_near(state_of_wall(run, 0).spin[1], 0, 1e-9);
    stop(run);
}

TEST(a_body_waits_until_it_appears) {
    const trial run =
        start_lab(SET(GRAVITY, "dt=1e-4", body(BRICK, "velocity: [0.1, 0, 0]"), "walls.body.from=0.2"));
    advance_to(run, 0.3);
    assert_near(distance_between(state_of_wall(run, 0).shift, XYZ(0.01, 0, -0.04905)), 0, 1e-4);
    stop(run);
}

TEST(a_body_that_leaves_the_domain_stops_the_run) {
    const char *const shapes[] = {BRICK, "plane: {point: [0, 0, 0], normal: [0, 0, 1]}"};
    for (size_t k = 0; k < PT_COUNT_OF(shapes); k++) {
        const char *message =
            fault_of(start_lab(SET(GRAVITY, "dt=1e-4", body(shapes[k], "mass: 1, free: [z]"))), 1500);
        assert_contains(message, "the body 'body' has left the domain");
        assert_contains(message, "'limits'");
    }
    const trial run =
        start_lab(SET(GRAVITY, "dt=1e-4", body("sphere: {center: [0, 0, 0.3], radius: 0.01}", "mass: 1")));
    advance_to(run, 0.25); /* it may come in from outside */
    stop(run);
    const trial held = start_lab(SET(GRAVITY, "dt=1e-4", body(BRICK, "mass: 1, limits: {z: [-0.3, 0]}")));
    advance_to(held, 0.3); /* or go out to a limit */
    assert_relative(state_of_wall(held, 0).shift[2], -0.3, 1e-9);
    stop(held);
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

TEST(an_override_on_a_snapshot_never_makes_a_body_jump) {
    const char *const changes[] = {
        "walls.body.body.mass=5",
        "walls.body.body.free=[x, rz]",
        "walls.body.body.pivot=[0.01, 0, 0]",
        text("walls.body={%s}", BRICK),
        "walls.body.body.force=[0, 0, 3]",
        text("walls.body={%s, motion: {servo: {direction: [1, 0, 0], force: 1}}}", BRICK)};
    const trial run =
        start_lab(SET("dt=1e-4", body(BRICK, "mass: 1, velocity: [0.1, 0, 0.2], spin: [3, 4, 5]")));
    advance_to(run, 0.1);
    const char *path = save(run, "flying.snap");
    const pt_pose *was = pt_engine_walls(&run.sim->engine).poses;
    for (size_t k = 0; k < PT_COUNT_OF(changes); k++) {
        const trial changed = start(load_file(path, SET(changes[k])));
        advance(changed, 1);
        const pt_pose *pose = pt_engine_walls(&changed.sim->engine).poses;
        assert_near(distance_between(pose->point, was->point), 0, 3e-5);
        for (int row = 0; row < 3; row++)
            assert_near(distance_between(pose->rotation[row], was->rotation[row]), 0, 1e-3);
        assert_near(pose->velocity.x, k == 3 ? 0 : 0.1, 1e-4);
        stop(changed);
    }
    stop(run);
}

TEST(a_hinge_that_is_moved_leaves_the_body_where_it_is) {
    const trial run = start_lab(SET("dt=1e-4", flap("start: {ry: 40}")));
    advance(run, 10);
    const trial changed = start(load_file(save(run, "flap.snap"), SET("walls.body.body.pivot=[0, 0, 0.01]")));
    advance(changed, 2);
    assert_near(distance_between(pt_engine_walls(&changed.sim->engine).poses->point,
                                 pt_engine_walls(&run.sim->engine).poses->point),
                0, 1e-9);
    stop(changed);
    stop(run);
}

TEST(limits_and_springs_stay_put_when_another_coordinate_is_freed) {
    const trial run = start_lab(SET(GRAVITY, "dt=1e-4",
                                    body(BRICK, "mass: 1, free: [z, rz], limits: {z: [-0.02, 0]}, start: "
                                                "{rz: 60}, spring: {rz: 0.1}, damping: {rz: 0.01}")));
    advance_to(run, 0.04);
    const trial changed =
        start(load_file(save(run, "falling.snap"), SET("walls.body.body.free=[x, z, rx, rz]")));
    advance_to(changed, 1.5);
    assert_near(state_of_wall(changed, 0).shift[2], -0.02, 1e-9);
    assert_near(angle_about(state_of_wall(changed, 0), 2), 0, 1e-5);
    stop(changed);
    stop(run);
}

/* It has turned, so its other points have not sunk as far as its centre. */
TEST(a_body_stays_on_its_limit_when_its_pivot_or_servo_changes) {
    const char *const changes[] = {"walls.body.body.pivot=[-0.01, 0, 0]",
                                   "walls.body.body.center=[0.005, 0, 0]", "walls.body.motion.servo=null"};
    const trial run = start_lab(
        SET(GRAVITY, "dt=1e-4",
            body(BRICK, "mass: 1, free: [z, ry], torque: [0, 0.2, 0], limits: {z: [-0.02, 0], ry: [0, 60]}"),
            "walls.body.motion={servo: {direction: [1, 0, 0], force: 1}, until: 0.1}"));
    advance_to(run, 0.2);
    const char *path = save(run, "resting.snap");
    for (size_t k = 0; k < PT_COUNT_OF(changes); k++) {
        const trial changed = start(load_file(path, SET(changes[k])));
        advance(changed, 1000);
        assert_near(distance_between(pt_engine_walls(&changed.sim->engine).poses->point,
                                     pt_engine_walls(&run.sim->engine).poses->point),
                    0, 1e-7);
        stop(changed);
    }
    stop(run);
}

/* The ball fills most of the region as it passes, as a vessel would. */
TEST(an_emitter_keeps_its_side_of_a_body_over_a_restart) {
    const trial run = start_lab(
        SET("dt=1e-5", body("sphere: {center: [-0.02, 0, 0], radius: 0.01}", "velocity: [0.1, 0, 0]"),
            "emitters.late={radius: 1e-3, count_rate: 100, from: 0.5, region: {sphere: {center: [0, 0, 0], "
            "radius: 0.011}}}"));
    advance_to(run, 0.2);
    const trial later = start(load_file(save(run, "passing.snap"), NULL));
    advance_to(later, 0.6);
    assert_int_equal(stats_of(later).emitted, 10);
    stop(later);
    stop(run);
}

TEST(a_body_that_cannot_be_is_refused) {
    const char *const disk = "disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.01}";
    const char *const cases[][3] = {
        {body(BRICK, "mass: 1, inertia: [1, 1, 3]"), "no body can have this inertia"},
        {body(BRICK, "mass: 1, inertia: [1, 1, 1, 0.9, 0, 0]"), "no body can have this inertia"},
        {body(BRICK, "mass: 1, inertia: [1, 1, 0]"), "no body can have this inertia"},
        {body(disk, "density: 1000"), "needs a closed shape"},
        {body(mesh_keys(faceted_drum(8, 10, 10)), "density: 1000"), "needs a closed shape"},
        {body(disk, "mass: 1"), "needs an 'inertia'"},
        {body(disk, "mass: 1"), "needs an 'inertia'",
         "walls.rib={sphere: {center: [0.005, 0, 0], radius: 0.001}, with: body}"},
        {body(BRICK, "limits: {rz: [0, 20]}"), "differ either way"},
        {body(BRICK, "limits: {rz: [-270, 270]}"), "the only angle in 'free'"},
        {body(BRICK, "torque: [0, 0, 4e-3], spring: {rz: 1e-3}"), "the only angle in 'free'"},
        {body(disk, "free: [z]"), "needs a 'mass'"},
        {body(BRICK, "mass: 1, density: 2"), "not both"},
        {body(BRICK, "free: [z], spring: {x: 1}"), "x is not in 'free'"},
        {body(BRICK, "limits: {z: [0.01, 0.02]}"), "must include 0"},
        {body(BRICK, "mass: 1e-9, spring: {z: 1e6}"), "too light for its springs"},
        {body(BRICK, "mass: 1"), "would not move the body",
         "walls.body.motion={translate: {velocity: [1, 0, 0]}}"},
        {body(BRICK, "mass: 1"), "cannot be a part of 'body'",
         "walls.part={" BRICK ", with: body, body: {mass: 1}}"},
        {"walls.a={" BRICK ", with: b}", "makes a cycle", "walls.b={" BRICK ", with: a}"},
        {"walls.a={" BRICK ", with: a}", "'a' with 'a'"},
        {"walls.lid={" BRICK ", with: lit}", "the nearest is 'lid'"}};
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++)
        assert_contains(refusal_of(scene_path("lab"), SET(cases[k][0], cases[k][2])), cases[k][1]);
}

int test_bodies(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_falls_and_follows_its_loads),
        cmocka_unit_test(a_free_sphere_rebounds_as_a_particle_does),
        cmocka_unit_test(a_free_sphere_sinks_as_deep_as_a_particle),
        cmocka_unit_test(a_grain_rebounds_from_a_light_flap_with_the_restitution),
        cmocka_unit_test(grains_and_a_body_keep_their_momenta),
        cmocka_unit_test(the_work_of_a_body_is_the_energy_that_it_loses),
        cmocka_unit_test(a_hinged_flap_has_the_period_of_a_pendulum_or_its_spring),
        cmocka_unit_test(springs_and_dampers_settle_where_they_bear_the_load),
        cmocka_unit_test(a_free_mesh_box_tumbles_as_eulers_equations_say),
        cmocka_unit_test(limits_stop_a_body_and_let_it_go_again),
        cmocka_unit_test(coordinates_that_are_not_free_follow_the_motion),
        cmocka_unit_test(a_hinge_is_carried_by_its_parent),
        cmocka_unit_test(two_free_angles_leave_the_third_at_zero_and_keep_the_energy),
        cmocka_unit_test(springs_and_limits_on_several_angles_make_no_energy),
        cmocka_unit_test(a_limit_never_pulls),
        cmocka_unit_test(a_body_that_appears_late_has_the_speed_of_its_motion),
        cmocka_unit_test(a_body_waits_until_it_appears),
        cmocka_unit_test(a_body_that_leaves_the_domain_stops_the_run),
        cmocka_unit_test(the_automatic_step_allows_for_a_light_body),
        cmocka_unit_test(an_override_on_a_snapshot_never_makes_a_body_jump),
        cmocka_unit_test(a_hinge_that_is_moved_leaves_the_body_where_it_is),
        cmocka_unit_test(limits_and_springs_stay_put_when_another_coordinate_is_freed),
        cmocka_unit_test(a_body_stays_on_its_limit_when_its_pivot_or_servo_changes),
        cmocka_unit_test(an_emitter_keeps_its_side_of_a_body_over_a_restart),
        cmocka_unit_test(a_body_that_cannot_be_is_refused),
    };
    return cmocka_run_group_tests_name("bodies", tests, NULL, NULL);
}
