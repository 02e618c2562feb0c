/* Rigid bodies that go on from a snapshot, with overrides. */
#include "sim/run/sim.h"
#include "tests/physics/brick.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

static const pt_pose *pose_of(trial run) {
    return pt_engine_walls(&run.sim->engine).poses;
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
    const pt_pose *was = pose_of(run);
    for (size_t k = 0; k < PT_COUNT_OF(changes); k++) {
        const trial changed = start(load_file(path, SET(changes[k])));
        advance(changed, 1);
        const pt_pose *pose = pose_of(changed);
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
    assert_near(distance_between(pose_of(changed)->point, pose_of(run)->point), 0, 1e-9);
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
        assert_near(distance_between(pose_of(changed)->point, pose_of(run)->point), 0, 1e-7);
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

int test_body_restarts(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_override_on_a_snapshot_never_makes_a_body_jump),
        cmocka_unit_test(a_hinge_that_is_moved_leaves_the_body_where_it_is),
        cmocka_unit_test(limits_and_springs_stay_put_when_another_coordinate_is_freed),
        cmocka_unit_test(a_body_stays_on_its_limit_when_its_pivot_or_servo_changes),
        cmocka_unit_test(an_emitter_keeps_its_side_of_a_body_over_a_restart),
    };
    return cmocka_run_group_tests_name("body_restarts", tests, NULL, NULL);
}
