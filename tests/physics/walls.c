/* Box walls, and the loads on walls. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define BOX "walls.box={box: {min: [0, 0, 0], max: [0.02, 0.02, 0.02]}}"
#define PERIODIC_IN_X "domain={min: [0, -0.1, -0.1], max: [0.05, 0.1, 0.1], periodic: [x]}"

/* Calls `check` with the outward signs of each of the box's 6 faces, 12 edges and 8 corners. */
static void for_each_feature(void (*check)(const double sign[3])) {
    for (int x = -1; x <= 1; x++)
        for (int y = -1; y <= 1; y++)
            for (int z = -1; z <= 1; z++)
                if (x != 0 || y != 0 || z != 0)
                    check((const double[]){x, y, z});
}

static void check_inside(const double sign[3]) {
    double at[3];
    double push[3];
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = 0.01 + sign[axis] * (0.01 - PRESSED);
        push[axis] = -sign[axis];
    }
    check_push(start_lab(SET(BOX, grain_at(at))), PRESSING_FORCE, push);
}

TEST(inside_a_box_every_face_is_a_contact) {
    for_each_feature(check_inside);
}

static void check_outside(const double sign[3]) {
    const double length = hypot(hypot(sign[0], sign[1]), sign[2]);
    double at[3];
    double push[3];
    for (int axis = 0; axis < 3; axis++) {
        push[axis] = sign[axis] / length;
        at[axis] = 0.01 + sign[axis] * 0.01 + push[axis] * PRESSED;
    }
    check_push(start_lab(SET(BOX, grain_at(at))), PRESSING_FORCE, push);
}

TEST(outside_a_box_an_edge_or_corner_is_one_contact) {
    for_each_feature(check_outside);
}

TEST(a_box_is_felt_across_a_periodic_face) {
    const double beyond_the_face[3] = {0.05 - PRESSED, 0.01, 0.01};
    check_push(start_lab(SET(PERIODIC_IN_X, BOX, grain_at(beyond_the_face))), PRESSING_FORCE,
               (const double[]){-1, 0, 0});

    const char *straddling = "walls.box.box={min: [0.04, 0, 0], max: [0.06, 0.02, 0.02]}";
    const double inside_its_wrapped_end[3] = {0.01 - PRESSED, 0.01, 0.01};
    check_push(start_lab(SET(PERIODIC_IN_X, BOX, straddling, grain_at(inside_its_wrapped_end))),
               PRESSING_FORCE, (const double[]){-1, 0, 0});
}

TEST(a_tilted_plane_pushes_along_its_normal) {
    const double normal[3] = {2.0 / 7, -3.0 / 7, 6.0 / 7};
    const double at[3] = {0.01 + normal[0] * PRESSED, normal[1] * PRESSED, normal[2] * PRESSED};
    check_push(start_lab(SET("walls.slope={plane: {point: [0.01, 0, 0], normal: [2, -3, 6]}}", grain_at(at))),
               PRESSING_FORCE, normal);
}

/* A sliding grain drags the floor along, at the point where they touch. The strong dashpot brings friction to
 * its limit at once. */
static void check_torque(const char *pivot_override, const double pivot[3]) {
    const double at[3] = {0.03, -0.02, PRESSED};
    const trial run =
        start_lab(SET(FLOOR, pivot_override, grain_at(at), "particles.probe.velocity=[1, 0, 0]",
                      "materials.grain.tangential_damping=100", "materials.grain.restitution=0.99"));
    const double force[3] = {0.5 * PRESSING_FORCE, 0, -PRESSING_FORCE};
    const double arm[3] = {at[0] - pivot[0], at[1] - pivot[1], -DEPTH - pivot[2]};
    const pt_wall_load load = stats_of(run).wall_loads[0];
    for (int axis = 0; axis < 3; axis++) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        assert_relative(load.force[axis], force[axis], 0.001);
        assert_relative(load.torque[axis], arm[next] * force[last] - arm[last] * force[next], 0.001);
    }
    stop(run);
}

TEST(torque_is_about_the_origin_or_a_chosen_point) {
    check_torque(FLOOR, (const double[]){0, 0, 0});
    check_torque("walls.floor.torque_about=[0.01, 0.02, -0.05]", (const double[]){0.01, 0.02, -0.05});
}

TEST(a_box_bears_the_weight_of_a_bed_at_rest) {
    skip_if_sanitized();
    const double weight = 0.10273;
    const double pivot[2] = {-0.01, 0.05};
    const trial run = start(load_file(scene_path("resting-bed"),
                                      SET(text("walls.box.torque_about=[%g, %g, 0.1]", pivot[0], pivot[1]))));
    advance(run, 50000);
    const pt_frame frame = frame_of(run);
    assert_int_equal(frame.count, 1000);
    double arm[2] = {-pivot[0], -pivot[1]};
    for (size_t k = 0; k < frame.count; k++)
        for (int axis = 0; axis < 2; axis++)
            arm[axis] += frame.particles[k].position[axis] / (double)frame.count;

    const pt_wall_load load = stats_of(run).wall_loads[0];
    print_message("the box bears %.5f N\n", -load.force[2]);
    assert_relative(load.force[2], -weight, 0.005);
    assert_near(hypot(load.force[0], load.force[1]), 0, 0.005 * weight);
    assert_relative(load.torque[0], -weight * arm[1], 0.005);
    assert_relative(load.torque[1], weight * arm[0], 0.005);
    assert_near(load.torque[2], 0, 0.005 * weight * hypot(arm[0], arm[1]));
    stop(run);
}

TEST(a_box_just_longer_than_the_period_is_a_channel) {
    const trial run =
        start_lab(SET("domain.periodic=[x]", "dt=1e-6",
                      "walls.channel={box: {min: [-0.1001, -0.05, -0.05], max: [0.1001, 0.05, 0.05]}}",
                      "particles.a={radius: 1e-3, positions: [[0.097, 0, 0]], velocity: [1, 0, 0]}"));
    advance(run, 6000);
    assert_relative(particle_of(run, 0).position[0], -0.097, 1e-6);
    assert_true(particle_of(run, 0).velocity[0] == 1);
    stop(run);
}

TEST(a_slot_between_copies_of_a_box_is_refused_if_a_grain_could_span_it) {
    const char *rib = "walls.rib={box: {min: [-0.0995, -0.05, -0.05], max: [0.0995, 0.05, 0]}}";
    const char *above = "particles.a={radius: 1e-3, positions: [[0, 0, 0.01]]}";
    const char *inside = "particles.a={radius: 1e-3, positions: [[0, 0, -0.01]]}";
    assert_contains(refusal_of(scene_path("lab"), SET("domain.periodic=[x]", rib, above)),
                    "a slot of 0.001 m");
    pt_scene_free(load_file(scene_path("lab"), SET("domain.periodic=[x]", rib, inside)));
}

int test_walls(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inside_a_box_every_face_is_a_contact),
        cmocka_unit_test(outside_a_box_an_edge_or_corner_is_one_contact),
        cmocka_unit_test(a_box_is_felt_across_a_periodic_face),
        cmocka_unit_test(a_tilted_plane_pushes_along_its_normal),
        cmocka_unit_test(torque_is_about_the_origin_or_a_chosen_point),
        cmocka_unit_test(a_box_bears_the_weight_of_a_bed_at_rest),
        cmocka_unit_test(a_box_just_longer_than_the_period_is_a_channel),
        cmocka_unit_test(a_slot_between_copies_of_a_box_is_refused_if_a_grain_could_span_it),
    };
    return cmocka_run_group_tests_name("walls", tests, NULL, NULL);
}
