/* How a rigid body moves under its own loads, springs and limits. */
#include "kernels/physics/placement.h"
#include "tests/physics/brick.h"
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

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
        start_lab(SET("dt=2e-5", flap("start: {ry: 2}"), "walls.body.with=hub",
                      "walls.hub.sphere={center: [0, 0, 0.09], radius: 0.005}",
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

/* The tine is longer than the period, but lies across it only if it turns far. */
TEST(a_wall_may_turn_in_a_period_as_far_as_it_stays_short_of_its_copy) {
    const char *domain = "domain={min: [-0.03, -0.03, -0.1], max: [0.03, 0.03, 0.1], periodic: [x, y]}";
    const char *tine = "box: {min: [-0.003, -0.003, -0.05], max: [0.003, 0.003, 0.05]}";
    for (int degrees = 5; degrees <= 50; degrees += 45) {
        const char *const walls[] = {body(tine, text("mass: 1, free: [ry], limits: {ry: [-5, %d]}", degrees)),
                                     text("walls.tine={%s, motion: {swing: {point: [0, 0, 0], axis: [0, 1, "
                                          "0], degrees: %d, frequency: 1}}}",
                                          tine, degrees)};
        for (size_t k = 0; k < PT_COUNT_OF(walls); k++)
            if (degrees == 5)
                stop(start_lab(SET(domain, walls[k])));
            else
                assert_contains(refusal_of(scene_path("lab"), SET(domain, walls[k])),
                                "may turn until it reaches");
    }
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
        cmocka_unit_test(a_wall_may_turn_in_a_period_as_far_as_it_stays_short_of_its_copy),
        cmocka_unit_test(a_body_that_cannot_be_is_refused),
    };
    return cmocka_run_group_tests_name("bodies", tests, NULL, NULL);
}
