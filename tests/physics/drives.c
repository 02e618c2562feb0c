/* Belts, swings, phases, paths and tables in time. */
#include "sim/run/sim.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

static const char *ball_with(const char *motion) {
    return text("walls.ball={sphere: {center: [0.02, 0, 0], radius: 0.005}, motion: %s}", motion);
}

static pt_wall_state state_at(const char *motion, double time) {
    const trial run = start_lab(SET("dt=1e-4", ball_with(motion)));
    advance_to(run, time);
    const pt_wall_state state = state_of_wall(run, 0);
    stop(run);
    return state;
}

static double angle_about_z(pt_wall_state state) {
    return 2 * atan2(state.turn[3], state.turn[0]);
}

static double speed_of(pt_particle grain) {
    return distance_between(XYZ(grain.velocity[0], grain.velocity[1], grain.velocity[2]), XYZ(0, 0, 0));
}

TEST(a_belt_has_one_speed_before_and_after_its_bend) {
    const trial run = start(load_file(scene_path("bent-belt"), NULL));
    advance_to(run, 0.4);
    assert_true(particle_of(run, 0).position[0] < 0.49);
    assert_relative(speed_of(particle_of(run, 0)), 1, 0.002);
    advance_to(run, 1.8);
    assert_true(particle_of(run, 0).position[2] > 0.5);
    assert_relative(speed_of(particle_of(run, 0)), 1, 0.002);
    stop(run);
}

/* A trough's wing leans towards the axis. Gravity holds the grain on each surface. */
TEST(a_belt_runs_along_its_axis_across_its_normal) {
    const double normals[][3] = {{0, 0, 1}, {0, 0, -1}, {0, 0.6, 0.8}, {0.6, 0, 0.8}};
    for (size_t k = 0; k < PT_COUNT_OF(normals); k++) {
        const double *normal = normals[k];
        double centre[3];
        double gravity[3];
        double along[3];
        pt_scale_add3(normal, GRAIN_RADIUS, XYZ(0, 0, 0), centre);
        pt_scale_add3(normal, -9.81, XYZ(0, 0, 0), gravity);
        pt_cross3(XYZ(0, 1, 0), normal, along);
        pt_normalise(along, along);
        const trial run = start_lab(SET("dt=5e-6", DAMPED, "materials.grain.rolling_friction=0.5",
                                        grain_at(centre), text("gravity=%s", yaml_vector(gravity)),
                                        text("walls.belt={plane: {point: [0, 0, 0], normal: %s}, motion: "
                                             "{conveyor: {speed: [[0, 0], [0.1, 0.1]], axis: [0, 2, 0]}}}",
                                             yaml_vector(normal))));
        advance_to(run, 0.15);
        for (int axis = 0; axis < 3; axis++)
            assert_near(particle_of(run, 0).velocity[axis], 0.1 * along[axis], 2e-4);
        stop(run);
    }
}

TEST(a_swing_and_an_oscillation_have_their_phases) {
    const double phase = 2 * M_PI * 3 * 0.1 + M_PI / 3;
    const pt_wall_state swung =
        state_at("{swing: {point: [0, 0, 0], axis: [0, 0, 2], degrees: 30, frequency: 3, phase: 60}}", 0.1);
    const pt_wall_state shaken =
        state_at("{oscillate: {amplitude: [0, 0.01, 0], frequency: 3, phase: 60}}", 0.1);
    assert_near(angle_about_z(swung), M_PI / 6 * sin(phase), 1e-12);
    assert_near(swung.spin[2], M_PI / 6 * 6 * M_PI * cos(phase), 1e-9);
    assert_near(distance_between(swung.shift, XYZ(0, 0, 0)), 0, 1e-15);
    assert_near(shaken.shift[1], 0.01 * sin(phase), 1e-12);
    assert_near(shaken.velocity[1], 0.01 * 6 * M_PI * cos(phase), 1e-9);
}

TEST(a_table_is_linear_between_its_rows_and_level_beyond) {
    const char *motion =
        "{translate: {velocity: [[0.1, [0.1, 0, 0]], [0.3, [0.3, 0, 0]], [0.3, [-0.1, 0, 0]]]}, from: 0.05}";
    const double looks[][3] = {{0.08, 0.003, 0.1}, {0.2, 0.02, 0.2}, {0.4, 0.035, -0.1}};
    for (size_t k = 0; k < PT_COUNT_OF(looks); k++) {
        assert_near(state_at(motion, looks[k][0]).shift[0], looks[k][1], 1e-12);
        assert_near(state_at(motion, looks[k][0]).velocity[0], looks[k][2], 1e-9);
    }
    const pt_wall_state turned =
        state_at("{rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: [[0, 0], [1, 60]]}}", 0.5);
    assert_near(angle_about_z(turned), M_PI / 4, 1e-12);
    assert_near(turned.spin[2], M_PI, 1e-8);
}

TEST(an_emitter_follows_its_tables) {
    const trial run = start_lab(
        SET("dt=1e-5", "emitters.feed={radius: 1e-3, count_rate: [[0, 0], [0.02, 10000], [0.04, 0]], "
                       "velocity: [[0.02, 0, 0, 1], [0.02, 0, 0, -1]], region: {box: {min: [-0.05, -0.05, "
                       "-0.002], max: [0.05, 0.05, 0.002]}}}"));
    advance_to(run, 0.01);
    assert_near((double)stats_of(run).emitted, 25, 1);
    advance_to(run, 0.05);
    assert_int_equal(stats_of(run).emitted, 200);
    assert_true(particle_of(run, 0).velocity[2] == 1 && particle_of(run, 199).velocity[2] == -1);
    stop(run);
}

TEST(a_path_goes_steadily_from_pose_to_pose_and_needs_no_file_in_a_snapshot) {
    const char *file = scratch_path("path.csv");
    write_text(file, "time,x,y,rz\n0.1,0,0,0\n0.2,0.01,0,120\n0.4,0.01,0.04,240\n");
    const trial first = start_lab(SET("dt=1e-4", ball_with(text("{path: {file: '%s'}}", file))));
    advance_to(first, 0.05);
    assert_near(state_of_wall(first, 0).velocity[0], 0, 0);
    advance_to(first, 0.125);
    assert_near(distance_between(state_of_wall(first, 0).shift, XYZ(0.0025, 0, 0)), 0, 1e-12);
    assert_near(angle_about_z(state_of_wall(first, 0)), M_PI / 6, 1e-12);
    assert_near(state_of_wall(first, 0).spin[2], 20 * M_PI / 3, 1e-9);
    assert_int_equal(remove(file), 0);
    const trial run = start(load_file(save(first, "path.snap"), NULL));
    advance_to(run, 0.25);
    assert_near(distance_between(state_of_wall(run, 0).velocity, XYZ(0, 0.2, 0)), 0, 1e-9);
    assert_near(angle_about_z(state_of_wall(run, 0)), 5 * M_PI / 6, 1e-12);
    advance_to(run, 0.5);
    assert_near(distance_between(state_of_wall(run, 0).shift, XYZ(0.01, 0.04, 0)), 0, 1e-12);
    assert_near(state_of_wall(run, 0).spin[2], 0, 0);
    stop(first);
    stop(run);
}

TEST(a_changed_drive_goes_on_from_where_it_was) {
    const char *const motions[] = {
        "{oscillate: {amplitude: [0, 0.01, 0], frequency: 3, phase: 60}}",
        "{swing: {point: [0, 0, 0], axis: [0, 0, 1], degrees: 30, frequency: 3, phase: 45}}",
        "{path: {poses: [[0, 0.01, 0, 0], [1, 0.03, 0, 0, 0.6, 0, 0, 0.8]]}}",
        "{servo: {direction: [0, 1, 0], force: 1}}"};
    for (size_t from = 0; from < PT_COUNT_OF(motions); from++) {
        const trial run = start_lab(SET("dt=1e-4", ball_with(motions[from])));
        advance_to(run, 0.1);
        const char *path = save(run, "moved.snap");
        const pt_pose *was = pt_engine_walls(&run.sim->engine).poses;
        for (size_t to = 0; to < PT_COUNT_OF(motions); to++) {
            pt_scene *scene = load_file(path, SET(ball_with(motions[to])));
            assert_near(distance_between(scene->first_walls.poses->point, was->point), 0, 1e-12);
            assert_near(distance_between(scene->first_walls.poses->rotation[0], was->rotation[0]), 0, 1e-12);
            pt_scene_free(scene);
        }
        stop(run);
    }
}

TEST(a_drive_that_makes_no_sense_is_refused) {
    const char *const cases[][2] = {
        {"{rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: [[0, 0], [2, 5], [1, 9]]}}",
         "times go back, from 2 s to 1 s"},
        {"{rotate: {point: [0, 0, 0], axis: [0, 0, 1], rpm: [0, 5]}}", "[time, value]"},
        {"{translate: {velocity: [[0, 1], [1, 2]]}}", "3 numbers"},
        {"{conveyor: {speed: 1}}", "'axis' is missing"},
        {"{conveyor: {speed: 1, axis: [0, 1, 0], velocity: [1, 0, 0]}}", "not both"},
        {"{path: {poses: [[1, 0, 0, 0], [0, 1, 0, 0]]}}", "must rise"},
        {"{path: {poses: [[0, 0, 0, 0], [1e-6, 1, 0, 0]]}}", "half the smallest radius"},
        {"{path: {file: missing.csv}}", "missing.csv"}};
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++)
        assert_contains(refusal_of(scene_path("lab"), SET(grain_at(XYZ(0, 0, 0)), ball_with(cases[k][0]))),
                        cases[k][1]);
}

int test_drives(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_belt_has_one_speed_before_and_after_its_bend),
        cmocka_unit_test(a_belt_runs_along_its_axis_across_its_normal),
        cmocka_unit_test(a_swing_and_an_oscillation_have_their_phases),
        cmocka_unit_test(a_table_is_linear_between_its_rows_and_level_beyond),
        cmocka_unit_test(an_emitter_follows_its_tables),
        cmocka_unit_test(a_path_goes_steadily_from_pose_to_pose_and_needs_no_file_in_a_snapshot),
        cmocka_unit_test(a_changed_drive_goes_on_from_where_it_was),
        cmocka_unit_test(a_drive_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests_name("drives", tests, NULL, NULL);
}
