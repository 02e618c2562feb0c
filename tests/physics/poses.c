/* Where a moving wall is, and how fast its surface goes, against closed forms. */
#include "kernels/physics/vec3.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define GLOBE_RADIUS 0.004
#define DT 1e-5
#define STIFFNESS 10.0
#define DASHPOT_RATE 1000.0

/* Takes a point of the wall from where the scene puts it to where it is at a time. */
typedef void (*closed_form)(double time, double point[3]);

static const double middle[3] = {0.02, -0.01, 0.005};
static const double outward[3] = {2.0 / 7, -3.0 / 7, 6.0 / 7};

static void moved_point(closed_form move, double time, double from_middle, double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = middle[axis] + from_middle * outward[axis];
    move(time, point);
}

/* Of the point of the wall that is then at `place`. */
static void velocity_at(closed_form move, double time, const double place[3], double velocity[3]) {
    const double instant = 1e-8;
    double origin[3] = {0, 0, 0};
    double arm[3];
    double point[3];
    move(time, origin);
    pt_sub3(place, origin, arm);
    for (int axis = 0; axis < 3; axis++) {
        double along[3] = {axis == 0, axis == 1, axis == 2};
        move(time, along);
        pt_sub3(along, origin, along);
        point[axis] = pt_dot3(arm, along);
    }
    move(time + instant, point);
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = (point[axis] - place[axis]) / instant;
}

/* A globe moves unseen, and appears just where it should press on a grain. With equal dashpots along and
 * across the contact, and no spring along it, the force gives away the whole velocity of its surface, half a
 * step earlier. */
static void check_pose(const char *motion, closed_form move, double time) {
    double grain[3];
    double touched[3];
    moved_point(move, time, GLOBE_RADIUS + PRESSED, grain);
    moved_point(move, time, GLOBE_RADIUS, touched);
    const trial run = start_lab(
        SET("contact.model=linear", text("dt=%g", DT), grain_at(grain),
            text("materials.grain={density: 2500, stiffness: %g, tangential_stiffness: 1e-12, friction: 1e6, "
                 "damping_rate: %g, tangential_damping_rate: %g}",
                 STIFFNESS, DASHPOT_RATE, DASHPOT_RATE),
            text("walls.globe={sphere: {center: %s, radius: %g}, from: %g, motion: %s}", yaml_vector(middle),
                 GLOBE_RADIUS, time, motion)));
    advance_to(run, time);
    const pt_contact_forces found = contacts_of(run);
    assert_int_equal(found.count, 1);
    const pt_contact_force *contact = &found.contacts[0];
    assert_near(distance_between(contact->point, touched), 0, 1e-9);

    double centre[3];
    double midway[3];
    double velocity[3];
    double surface[3];
    const double earlier = fmax(0, time - DT / 2);
    moved_point(move, earlier, 0, centre);
    for (int axis = 0; axis < 3; axis++) {
        midway[axis] = (grain[axis] - centre[axis]) / distance_between(grain, centre);
        surface[axis] = grain[axis] - GRAIN_RADIUS * midway[axis];
    }
    velocity_at(move, earlier, surface, velocity);
    for (int axis = 0; axis < 3; axis++) {
        const double normal = (grain[axis] - touched[axis]) / PRESSED;
        const double drag = (double)contact->normal_force[axis] + contact->tangential_force[axis] -
                            STIFFNESS * DEPTH * normal;
        assert_near(drag / (GRAIN_MASS * DASHPOT_RATE),
                    velocity[axis] + pt_dot3(velocity, midway) * (normal - midway[axis]), 1e-5);
    }
    stop(run);
}

static double within(double time, double from, double until) {
    return fmax(0, fmin(time, until) - from);
}

/* Right-handed, about a line along one of the world's axes. */
static void turn(int axis, const double through[3], double turns, double point[3]) {
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    const double arm[2] = {point[next] - through[next], point[last] - through[last]};
    point[next] = through[next] + arm[0] * cos(2 * M_PI * turns) - arm[1] * sin(2 * M_PI * turns);
    point[last] = through[last] + arm[0] * sin(2 * M_PI * turns) + arm[1] * cos(2 * M_PI * turns);
}

#define SPIN "{rotate: {point: [0.01, 0.005, 0], axis: [0, 0, 3], rpm: 300}}"
static void spin(double time, double point[3]) {
    turn(2, XYZ(0.01, 0.005, 0), 5 * time, point);
}

#define TUMBLE "{rotate: {point: [0, 0.002, -0.01], axis: [1, 0, 0], rpm: -90}}"
static void tumble(double time, double point[3]) {
    turn(0, XYZ(0, 0.002, -0.01), -1.5 * time, point);
}

#define SLIDE "{translate: {velocity: [0.1, -0.2, 0.3]}}"
static void slide(double time, double point[3]) {
    point[0] += 0.1 * time;
    point[1] -= 0.2 * time;
    point[2] += 0.3 * time;
}

#define SHAKE "{oscillate: {amplitude: [0.002, 0, -0.001], frequency: 13}}"
static void shake(double time, double point[3]) {
    point[0] += 0.002 * sin(2 * M_PI * 13 * time);
    point[2] -= 0.001 * sin(2 * M_PI * 13 * time);
}

TEST(a_rotation_is_right_handed) {
    for (int k = 0; k < 5; k++) {
        check_pose(SPIN, spin, 0.043 * k);
        check_pose(TUMBLE, tumble, 0.043 * k);
    }
}

TEST(a_translation_is_steady) {
    check_pose(SLIDE, slide, 0);
    check_pose(SLIDE, slide, 0.07);
}

TEST(an_oscillation_is_a_sine) {
    for (int k = 0; k < 6; k++)
        check_pose(SHAKE, shake, 0.017 * k);
}

static void spin_slide_tumble(double time, double point[3]) {
    spin(time, point);
    slide(time, point);
    tumble(time, point);
}

static void shake_tumble_spin(double time, double point[3]) {
    shake(time, point);
    tumble(time, point);
    spin(time, point);
}

TEST(a_list_of_motions_is_applied_in_order) {
    check_pose("[" SPIN ", " SLIDE ", " TUMBLE "]", spin_slide_tumble, 0.07);
    check_pose("[" SHAKE ", " TUMBLE ", " SPIN "]", shake_tumble_spin, 0.07);
}

static void in_stages(double time, double point[3]) {
    slide(within(time, 0.01, 0.03), point);
    spin(within(time, 0.02, 0.05), point);
    shake(within(time, 0.04, 0.07), point);
}

TEST(a_wall_rests_before_a_motion_and_keeps_its_pose_after_it) {
    const char *stages =
        "[{translate: {velocity: [0.1, -0.2, 0.3]}, from: 0.01, until: 0.03}, "
        "{rotate: {point: [0.01, 0.005, 0], axis: [0, 0, 1], rpm: 300}, from: 0.02, until: 0.05}, "
        "{oscillate: {amplitude: [0.002, 0, -0.001], frequency: 13}, from: 0.04, until: 0.07}]";
    for (int k = 1; k <= 16; k++)
        check_pose(stages, in_stages, 0.005 * k);
}

TEST(a_pose_does_not_drift) {
    check_pose("[" SHAKE ", " TUMBLE ", " SPIN "]", shake_tumble_spin, 4.03);
}

int test_poses(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rotation_is_right_handed),
        cmocka_unit_test(a_translation_is_steady),
        cmocka_unit_test(an_oscillation_is_a_sine),
        cmocka_unit_test(a_list_of_motions_is_applied_in_order),
        cmocka_unit_test(a_wall_rests_before_a_motion_and_keeps_its_pose_after_it),
        cmocka_unit_test(a_pose_does_not_drift),
    };
    return cmocka_run_group_tests_name("poses", tests, NULL, NULL);
}
