/* Walls that coincide or abut are one surface, and the force is continuous across a crease. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define PLANE "plane: {point: [0, 0, 0], normal: [0, 0, 1]}"
#define SLAB "box: {min: [-0.01, -0.01, -0.01], max: [0.01, 0.01, 0]}"
#define DISK "disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.01}"
#define BELT ", motion: {conveyor: {velocity: [0, 0, 0]}}"

static void check_taken_by(const char *walls, int taker) {
    const trial run = start_lab(SET(walls, grain_at(XYZ(0.001, 0, PRESSED))));
    const pt_contact_forces found = contacts_of(run);
    assert_int_equal(found.count, 1);
    assert_int_equal(found.contacts[0].wall, taker);
    for (int k = 0; k < (int)pt_scene_describe(run.scene)->wall_count; k++)
        assert_near(stats_of(run).wall_loads[k].force[2], k == taker ? -PRESSING_FORCE : 0, 1e-4);
    stop(run);
}

TEST(a_moving_wall_takes_a_shared_contact_and_otherwise_the_later) {
    check_taken_by("walls=[{" PLANE "}, {" SLAB "}]", 1);
    check_taken_by("walls=[{" SLAB "}, {" DISK "}, {" PLANE "}]", 2);
    check_taken_by("walls=[{" DISK BELT "}, {" SLAB "}, {" PLANE "}]", 0);
    check_taken_by("walls=[{" PLANE BELT "}, {" SLAB BELT "}, {" DISK "}]", 1);
    check_taken_by("walls=[{" PLANE "}, {plane: {point: [0, 0, -2e-5], normal: [0, 0, 1]}" BELT "}]", 0);
}

/* The floor is 10 micrometres proud of the belt, of which 2.5 are allowed for rounding. */
TEST(a_floor_that_stands_proud_bears_the_rest_of_one_force) {
    const trial run =
        start_lab(SET("walls=[{" PLANE "}, {plane: {point: [0, 0, -1e-5], normal: [0, 0, 1]}" BELT "}]",
                      grain_at(XYZ(0, 0, GRAIN_RADIUS - 2 * DEPTH))));
    const pt_wall_load *loads = stats_of(run).wall_loads;
    assert_relative(loads[1].force[2], -PRESSING_FORCE, 0.001);
    assert_relative(loads[0].force[2], -PRESSING_FORCE * (pow(2, 1.5) - pow(1.25, 1.5)), 0.001);
    stop(run);
}

/* Over 2 s, since the side walls make the bed's speed wander by 3 % from moment to moment. */
static double mean_speed_on_belt(const char *const *overrides, int belt) {
    const trial run = start(load_file(scene_path("flush-belt"), overrides));
    double speed = 0;
    for (int sample = 0; sample < 36; sample++) {
        advance_to(run, 0.25 + 0.05 * sample);
        speed += stats_of(run).probes[0].velocity[0] / 36;
    }
    const pt_stats stats = stats_of(run);
    assert_near(stats.wall_loads[1 - belt].force[2] / stats.wall_loads[belt].force[2], 0, 0.05);
    stop(run);
    return speed;
}

TEST(a_belt_flush_with_a_floor_carries_the_bed) {
    skip_if_sanitized();
    const char *const *belt_first = SET("walls.trough=null", "walls.later={material: rubber, box: "
                                                             "{min: [-1, 0, 0], max: [1, 0.05, 0.09]}}");
    assert_relative(mean_speed_on_belt(NULL, 1), 0.19, 0.05);
    assert_relative(mean_speed_on_belt(belt_first, 0), 0.19, 0.05);
}

/* The grain is too stiff to reach the belt through the floor. */
TEST(a_belt_that_rounding_has_put_under_the_floor_still_carries) {
    const char *const belts[] = {"plane: {point: [0, 0, -2e-6], normal: [0, 0, 1]}",
                                 "disk: {center: [0, 0, -2e-6], normal: [0, 0, 1], radius: 0.05}"};
    for (size_t k = 0; k < PT_COUNT_OF(belts); k++) {
        const trial run = start_lab(SET(
            text("walls.belt={%s, motion: {conveyor: {velocity: [0.02, 0, 0]}}}", belts[k]), FLOOR, GRAVITY,
            DAMPED, "dt=auto", "materials.grain.rolling_friction=0.3", grain_at(XYZ(0, 0, GRAIN_RADIUS))));
        advance_to(run, 0.05);
        assert_relative(particle_of(run, 0).velocity[0], 0.02, 0.001);
        stop(run);
    }
}

/* Where the belt stops, the floor takes over at the depth to which it has given way. */
TEST(a_belt_under_the_floor_throws_no_stiff_grain_up) {
    const double steps[] = {1e-7, 1e-6, 4e-6};
    for (size_t k = 0; k < PT_COUNT_OF(steps); k++) {
        const trial run = start_lab(
            SET(text("walls.belt={plane: {point: [0, 0, %g], normal: [0, 0, 1]}, until: 0.01" BELT "}",
                     -steps[k]),
                FLOOR, GRAVITY, DAMPED, "materials.grain.young=7e10", "dt=auto",
                grain_at(XYZ(0, 0, GRAIN_RADIUS))));
        advance_to(run, 0.009);
        assert_relative(stats_of(run).wall_loads[k == 0 ? 0 : 1].force[2], -GRAIN_WEIGHT, 0.01);
        advance_to(run, 0.0101);
        assert_near(stats_of(run).max_speed, 0, 0.05);
        stop(run);
    }
}

static pt_wall_load load_of_both(const char *wall, const char *later, double x, double z) {
    const trial run = start_lab(SET(wall, grain_at(XYZ(x, 0, z)), later));
    pt_wall_load total = {0};
    for (size_t k = 0; k < pt_scene_describe(run.scene)->wall_count; k++)
        for (int axis = 0; axis < 3; axis++)
            total.force[axis] += stats_of(run).wall_loads[k].force[axis];
    stop(run);
    return total;
}

static pt_wall_load total_load(const char *wall, double x, double z) {
    return load_of_both(wall, NULL, x, z);
}

/* The edge of each is within reach for 140 micrometres past the seam. */
TEST(a_seam_between_flush_walls_is_not_felt) {
    const char *const seams[] = {
        "walls=[{box: {min: [-0.01, -0.01, -0.01], max: [0, 0.01, 0]}}, "
        "{box: {min: [0, -0.01, -0.01], max: [0.01, 0.01, 0]}" BELT "}]",
        "walls=[{" PLANE "}, {cylinder: {from: [0, -0.01, -1], to: [0, 0.01, -1], radius: 1}}]",
        "walls=[{disk: {center: [0.01, 0, 0], normal: [0, 0, 1], radius: 0.01}}, "
        "{disk: {center: [0.01, 0, 0], normal: [0, 0, 1], radius: 0.02, hole: 0.01}}]"};
    for (size_t k = 0; k < PT_COUNT_OF(seams); k++)
        for (int microns = -160; microns <= 160; microns += 20) {
            const pt_wall_load load = total_load(seams[k], 1e-6 * microns, PRESSED);
            assert_near(load.force[0], 0, 0.001 * PRESSING_FORCE);
            assert_relative(load.force[2], -PRESSING_FORCE, 0.003);
        }
}

/* At its very top the pulley takes the contact, and its curvature makes that 1.2 % softer. */
TEST(a_floor_a_belt_and_its_pulley_give_one_force) {
    const char *walls = "walls=[{" PLANE "}, {" PLANE BELT "}, "
                        "{cylinder: {from: [0, -0.01, -0.02], to: [0, 0.01, -0.02], radius: 0.02}" BELT "}]";
    for (int microns = 0; microns <= 700; microns += 10) {
        const double force = -total_load(walls, 1e-6 * microns, PRESSED).force[2];
        assert_relative(force, microns <= 20 ? pressing_force(GRAIN_RADIUS / 1.025) : PRESSING_FORCE, 0.003);
    }
}

static pt_facets valley_facets(double slope, double z) {
    pt_facets mesh = {0};
    for (int side = -10; side <= 10; side += 20)
        add_quad(&mesh, XYZ(0, -10, z), XYZ(side, -10, z + 10 * slope), XYZ(side, 10, z + 10 * slope),
                 XYZ(0, 10, z));
    return mesh;
}

static const char *sloping_plane(double slope, double z) {
    return text("{plane: {point: [0, 0, %g], normal: [%.17g, 0, 1]}}", z, slope);
}

/* Its faces are so many degrees apart. */
static const char *valley(double degrees, bool as_planes) {
    const double slope = tan(degrees * M_PI / 360);
    return as_planes ? text("walls=[%s, %s]", sloping_plane(slope, 0), sloping_plane(-slope, 0))
                     : mesh_wall(valley_facets(slope, 0));
}

/* A step from one facet to the other would be eight times what this allows. */
TEST(the_force_is_continuous_across_a_crease) {
    const double angles[] = {2, 7, 14, 30};
    for (size_t k = 0; k < 2 * PT_COUNT_OF(angles); k++) {
        const double half = angles[k / 2] * M_PI / 360;
        const char *wall = valley(angles[k / 2], k % 2 == 0);
        pt_wall_load last = total_load(wall, 0, PRESSED / cos(half));
        assert_near(last.force[0], 0, 1e-4 * PRESSING_FORCE);
        for (int step = 1; step <= 30; step++) {
            const double x = 5e-7 * step;
            const pt_wall_load load = total_load(wall, x, PRESSED / cos(half) + x * tan(half));
            assert_near(load.force[0], last.force[0], 0.25 * sin(half) * PRESSING_FORCE);
            assert_near(load.force[2], last.force[2], 0.08 * PRESSING_FORCE);
            last = load;
        }
    }
}

/* The grain is 30 micrometres deep in the nearer side. */
static void check_crease(const char *alone, const char *const walls[2], int most_microns,
                         double force_ratio) {
    for (int step = -12; step <= 12; step++) {
        const double x = 1e-6 * most_microns * step / 12;
        const double z = (GRAIN_RADIUS - 3 * DEPTH) / cos(7 * M_PI / 180) + fabs(x) * tan(7 * M_PI / 180);
        const pt_wall_load one = total_load(alone, x, z);
        const pt_wall_load both = load_of_both(walls[0], walls[1], x, z);
        assert_relative(both.force[2], force_ratio * one.force[2], 0.005);
        assert_near(both.force[0], force_ratio * one.force[0], 0.005 * fabs(one.force[2]));
    }
}

TEST(a_crease_is_the_same_where_another_wall_coincides_with_a_side) {
    const double slope = tan(7 * M_PI / 180);
    const char *mesh = valley(14, false);
    for (int nanometres = -10; nanometres <= 10; nanometres += 10) {
        pt_facets side = valley_facets(slope, 1e-6 * nanometres);
        side.count /= 2;
        const char *const others[] = {
            text("walls.other=%s", sloping_plane(slope, 1e-9 * nanometres)),
            text("walls.other={%s}", mesh_keys(side)),
            text("walls.other={%s}", mesh_keys(valley_facets(slope, 1e-6 * nanometres)))};
        for (size_t k = 0; k < PT_COUNT_OF(others); k++) {
            check_crease(mesh, SET(mesh, others[k]), 132, 1);
            check_crease(mesh, SET(others[k], mesh), 132, 1);
        }
    }
}

/* The copy is 10 micrometres lower, and the grain is spared the 2.5 that are allowed for rounding. */
TEST(a_crease_is_the_same_above_a_later_copy) {
    const double slope = tan(7 * M_PI / 180);
    const double spared = 1 - (pow(22.575, 1.5) - pow(20.075, 1.5)) / pow(30, 1.5);
    const char *mesh = valley(14, false);
    const char *planes = text("walls=[%s, %s, %s, %s]", sloping_plane(slope, 0), sloping_plane(-slope, 0),
                              sloping_plane(slope, -1e-5), sloping_plane(-slope, -1e-5));
    check_crease(mesh, SET(mesh, text("walls.copy={%s}", mesh_keys(valley_facets(slope, -0.01)))), 4, spared);
    check_crease(valley(14, true), SET(planes), 4, spared);
}

/* Grains lie all across a facet, whose middle is 0.8 micrometres proud of the tube. */
TEST(a_moving_drum_takes_the_load_from_a_still_one_if_either_is_faceted) {
    const char *facets = mesh_keys(faceted_drum(360, 20, 10));
    const char *const pairs[][2] = {
        {"cylinder: {from: [0, -0.005, 0], to: [0, 0.005, 0], radius: 0.02}", facets},
        {facets, "cylinder: {from: [0, -0.005, 0], to: [0, 0.005, 0], radius: 0.019999}"}};
    for (size_t k = 0; k < PT_COUNT_OF(pairs); k++)
        for (int microns = 0; microns <= 340; microns += 10) {
            const char *moving = text("walls.moving={%s" BELT "}", pairs[k][0]);
            const double x = 1e-6 * microns;
            const double z = -sqrt(pow(0.02 - PRESSED, 2) - x * x);
            const trial run =
                start_lab(SET(moving, text("walls.still={%s}", pairs[k][1]), grain_at(XYZ(x, 0, z))));
            assert_relative(stats_of(run).wall_loads[0].force[2], total_load(moving, x, z).force[2], 0.01);
            assert_near(stats_of(run).wall_loads[1].force[2], 0, 0);
            stop(run);
        }
}

static void check_rests(const char *wall, double height, double time) {
    const trial run =
        start_lab(SET(wall, GRAVITY, "dt=auto", "materials.grain.young=1e6",
                      "materials.grain.restitution=0.5", grain_at(XYZ(2e-5, 1e-5, height + 3e-5))));
    advance_to(run, time);
    assert_near(stats_of(run).max_speed, 0, 1e-6);
    assert_near(stats_of(run).wall_loads[0].force[0], 0, 1e-3 * GRAIN_WEIGHT);
    stop(run);
}

TEST(a_grain_comes_to_rest_in_a_shallow_valley_or_a_fine_cone) {
    const double height = GRAIN_RADIUS * hypot(1, 0.5);
    check_rests(valley(14, false), GRAIN_RADIUS / cos(7 * M_PI / 180), 4);
    check_rests(valley(4, false), GRAIN_RADIUS / cos(2 * M_PI / 180), 8);
    check_rests(faceted_cone(64, 2.5), height, 0.5);
    check_rests("walls.cone={cylinder: {from: [0, 0, 0], to: [0, 0, 0.0025], radius: [0, 0.005]}}", height,
                2);
}

/* The fastest goes a fifth of its radius deep. */
static void check_energy_kept(const char *wall, const char *override) {
    const double speeds[] = {0.7, 10};
    for (size_t k = 0; k < PT_COUNT_OF(speeds); k++)
        for (int microns = -120; microns <= 20; microns += 20) {
            const double speed = speeds[k];
            const trial run = start_lab(
                SET(wall, "materials.grain.friction=0",
                    grain_flying(XYZ(1e-6 * microns, 0, 1.03e-3), XYZ(0.7 * speed, 0, -speed)), override));
            const double before = stats_of(run).kinetic_energy;
            advance(run, 2000);
            assert_int_equal(contacts_of(run).count, 0);
            assert_relative(stats_of(run).kinetic_energy, before, 1e-4);
            stop(run);
        }
}

TEST(an_elastic_impact_in_a_crease_or_on_a_seam_keeps_its_energy) {
    check_energy_kept(valley(14, false), NULL);
    check_energy_kept(valley(14, true), NULL);
    check_energy_kept(valley(14, false), text("walls.side=%s", sloping_plane(tan(7 * M_PI / 180), 0)));
    check_energy_kept("walls=[{material: grain, box: {min: [-0.01, -0.01, -0.01], max: [0, 0.01, 0]}}, "
                      "{material: hard, box: {min: [0, -0.01, -0.01], max: [0.01, 0.01, 0]}}]",
                      "materials.hard={young: rigid, restitution: 1, friction: 0}");
}

/* The grains come down all across a facet of 1.3 mm, whose middle is 10 micrometres proud of the tube. */
TEST(an_elastic_impact_on_facets_inside_a_tube_keeps_its_energy) {
    const char *facets = mesh_wall(faceted_drum(96, 20, 10));
    const char *tube = "walls.tube={cylinder: {from: [0, -0.005, 0], to: [0, 0.005, 0], radius: 0.02}}";
    for (int microns = -700; microns <= 700; microns += 25) {
        const trial run = start_lab(SET(facets, tube, "materials.grain.friction=0",
                                        grain_flying(XYZ(1e-6 * microns, 0, -0.01897), XYZ(0.7, 0, -0.7))));
        const double before = stats_of(run).kinetic_energy;
        advance(run, 2000);
        assert_int_equal(contacts_of(run).count, 0);
        assert_relative(stats_of(run).kinetic_energy, before, 1e-3);
        stop(run);
    }
}

int test_seams(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moving_wall_takes_a_shared_contact_and_otherwise_the_later),
        cmocka_unit_test(a_floor_that_stands_proud_bears_the_rest_of_one_force),
        cmocka_unit_test(a_belt_flush_with_a_floor_carries_the_bed),
        cmocka_unit_test(a_belt_that_rounding_has_put_under_the_floor_still_carries),
        cmocka_unit_test(a_belt_under_the_floor_throws_no_stiff_grain_up),
        cmocka_unit_test(a_seam_between_flush_walls_is_not_felt),
        cmocka_unit_test(a_floor_a_belt_and_its_pulley_give_one_force),
        cmocka_unit_test(the_force_is_continuous_across_a_crease),
        cmocka_unit_test(a_crease_is_the_same_where_another_wall_coincides_with_a_side),
        cmocka_unit_test(a_crease_is_the_same_above_a_later_copy),
        cmocka_unit_test(a_moving_drum_takes_the_load_from_a_still_one_if_either_is_faceted),
        cmocka_unit_test(a_grain_comes_to_rest_in_a_shallow_valley_or_a_fine_cone),
        cmocka_unit_test(an_elastic_impact_in_a_crease_or_on_a_seam_keeps_its_energy),
        cmocka_unit_test(an_elastic_impact_on_facets_inside_a_tube_keeps_its_energy),
    };
    return cmocka_run_group_tests_name("seams", tests, NULL, NULL);
}
