/* The slopes of beds that are cut to a known angle. Lengths here are in diameters. */
#include "sim/base/numbers.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#include <stdio.h>

#define DIAMETER (2 * GRAIN_RADIUS)
#define REACH 40 /* of the largest bed, from the origin */
#define HEAP "probes.a={slope: heap}"
#define PLANE "probes.a={slope: plane}"

/* Whether a bed whose flank has this tangent holds a point. */
typedef bool bed_shape(double x, double y, double z, double tangent);

static void turn(double point[3], int about, double angle) {
    const double u = point[(about + 1) % 3];
    const double v = point[(about + 2) % 3];
    point[(about + 1) % 3] = u * cos(angle) - v * sin(angle);
    point[(about + 2) % 3] = u * sin(angle) + v * cos(angle);
}

/* A group, from a shaken lattice that lies askew, so that its layers make no terraces. The bed is then turned
 * about y by `tilt`, in radians. */
static const char *tilted_bed(const char *name, bed_shape *holds, double degrees, double tilt) {
    const char *path = scratch_path(text("%s.csv", name));
    const double tangent = tan(degrees * M_PI / 180);
    double axes[3][3] = {{1.1, 0, 0}, {0, 1.1, 0}, {0, 0, 1.1}};
    for (int k = 0; k < 9; k++)
        turn(axes[k / 3], k % 3, 0.4 + 0.3 * (k % 3));
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("x,y,z,radius\n", file);
    const int side = 2 * REACH;
    for (int site = 0; site < side * side * side; site++) {
        const int index[3] = {site % side, site / side % side, site / side / side};
        double at[3] = {0, 0, 0};
        for (int k = 0; k < 3; k++)
            pt_scale_add3(axes[k], index[k] - REACH + 0.08 * pt_uniform((uint64_t)site, (uint64_t)k), at, at);
        if (!holds(at[0], at[1], at[2], tangent))
            continue;
        turn(at, 1, tilt);
        fprintf(file, "%.7f,%.7f,%.7f,0.001\n", at[0] * DIAMETER, at[1] * DIAMETER, at[2] * DIAMETER);
    }
    assert_int_equal(fclose(file), 0);
    return text("particles.%s={file: '%s'}", name, path);
}

static const char *bed(bed_shape *holds, double degrees) {
    return tilted_bed("bed", holds, degrees, 0);
}

static double slope_of(const char *const *overrides) {
    const trial run = start_lab(overrides);
    const pt_probe_reading reading = stats_of(run).probes[0];
    print_message("%.2f degrees, from %d grains\n", reading.slope, (int)reading.count);
    stop(run);
    return reading.slope;
}

/* Of about 3,000 grains. */
static bool cone(double x, double y, double z, double tangent) {
    return z > 0 && z < tangent * (cbrt(3800 / tangent) - hypot(x, y));
}

/* With a rounded top, a solid stream onto that, and an apron and strays on the floor. */
static bool poured_cone(double x, double y, double z, double tangent) {
    const double out = hypot(x, y);
    return cone(fmax(out, 3), 0, z, tangent) || (out < 2.5 && z > 0 && z < 30) ||
           (z > 0 && z < 1 && (out < 22 || (out < 35 && sin(x) * sin(y) > 0.8)));
}

static bool cone_on_a_layer(double x, double y, double z, double tangent) {
    return cone(x - 4, y, z, tangent) || (z > -3 && z <= 0 && fmax(fabs(x), fabs(y)) < 26);
}

static bool cone_at_a_wall(double x, double y, double z, double tangent) {
    return x > 0 && cone(x, y, z, tangent);
}

static bool thin_ridge(double x, double y, double z, double tangent) {
    return fabs(y) < 2 && z > 0 && z < tangent * (25 - fabs(x));
}

static bool long_ridge(double x, double y, double z, double tangent) {
    return fabs(0.8 * y - 0.6 * x) < 20 && z > 0 && z < tangent * (16 - fabs(0.8 * x + 0.6 * y));
}

TEST(a_heap_gives_the_angle_of_its_flank) {
    for (int degrees = 20; degrees <= 50; degrees += 15)
        assert_near(slope_of(SET(GRAVITY, HEAP, bed(cone, degrees))), degrees, 1);
    bed_shape *const shapes[] = {poured_cone, cone_on_a_layer, cone_at_a_wall, thin_ridge, long_ridge};
    for (size_t k = 0; k < PT_COUNT_OF(shapes); k++)
        assert_near(slope_of(SET(GRAVITY, HEAP, bed(shapes[k], 30))), 30, 1);
}

TEST(a_heap_may_stand_across_periodic_faces_and_in_tiles) {
    assert_near(slope_of(SET(GRAVITY, HEAP, bed(cone, 30), "replicate=[2, 1, 1]",
                             "domain={min: [-0.01, 0, 0], max: [0.08, 0.09, 0.1], periodic: [x, y]}")),
                30, 1);
}

static bool cone_around_boulders(double x, double y, double z, double tangent) {
    return cone(x, y, z, tangent) && hypot(hypot(fabs(x) - 3.1, y), z - 3) > 3.6;
}

TEST(large_grains_within_a_heap_do_not_hide_it) {
    assert_near(
        slope_of(
            SET(GRAVITY, HEAP, bed(cone_around_boulders, 30),
                "particles.boulders={radius: 0.006, positions: [[-0.0062, 0, 0.006], [0.0062, 0, 0.006]]}")),
        30, 1);
}

static bool column(double x, double y, double z, double tangent) {
    return z > 0 && z < 18 && hypot(x, y) < 9 + (18 - z) / tangent;
}

static bool square_column(double x, double y, double z, double tangent) {
    return column(fmax(fabs(x), fabs(y)), 0, z, tangent);
}

/* Sticky grains stand so. Their flat top must not pass for the angle of a powder that flows freely. */
TEST(a_column_that_stands_by_itself_is_a_cliff) {
    const char *lifted = "walls.tube.cylinder={from: [0, 0, 0.033], to: [0, 0, 0.08], radius: 0.0192}";
    const char *floor = "walls.floor.plane={point: [0, 0, -0.001], normal: [0, 0, 1]}";
    assert_near(slope_of(SET(GRAVITY, HEAP, bed(column, 90), floor, lifted)), 90, 0);
    for (int degrees = 55; degrees <= 85; degrees += 10)
        assert_true(slope_of(SET(GRAVITY, HEAP, bed(column, degrees), floor)) > fmin(degrees, 65) - 5);
}

TEST(a_deep_bed_that_is_held_or_cut_off_is_level) {
    const char *const holders[] = {
        "walls.bin.box={min: [-0.0192, -0.0192, -0.001], max: [0.0192, 0.0192, 0.08]}",
        "domain={min: [-0.019, -0.019, -0.01], max: [0.019, 0.019, 0.1], periodic: [x, y]}",
        "probes.a.region={box: {min: [-0.013, -0.013, 0], max: [0.013, 0.013, 0.1]}}"};
    for (size_t k = 0; k < PT_COUNT_OF(holders); k++)
        assert_near(slope_of(SET(GRAVITY, HEAP, bed(square_column, 90), holders[k])), 0, 3);
}

/* A third full, with a spray above the bed. */
static bool drum(double x, double y, double z, double tangent) {
    const double above = (z + tangent * x) / hypot(1, tangent) + 5;
    return fabs(y) < 5 && hypot(x, z) < 20 &&
           (above < 0 || (above > 2 && sin(7 * x + 11 * y + 13 * z) > 0.97));
}

/* What a box keeps when one side is opened: a level top, and a slope down to the edge. */
static bool ledge(double x, double y, double z, double tangent) {
    return fabs(y) < 5 && x > -25 && z > 0 && z < fmin(13, tangent * (20 - x));
}

static bool block(double x, double y, double z, double tangent) {
    return fabs(x) < 10 && fabs(y) < 6 && z > -30 && z < -tangent * x;
}

static bool thin_layer(double x, double y, double z, double tangent) {
    return fabs(x) < 25 && y > 0 && y < 3 && z > -8 && z < -tangent * x;
}

TEST(a_plane_gives_the_tilt_of_the_free_surface) {
    for (int degrees = 0; degrees <= 50; degrees += 25)
        assert_near(slope_of(SET(GRAVITY, PLANE, bed(drum, degrees))), degrees, 1);
    assert_near(slope_of(SET(GRAVITY, PLANE, bed(ledge, 30))), 30, 1);
    assert_near(slope_of(SET(GRAVITY, PLANE, bed(thin_layer, 0))), 0, 0.5);
}

TEST(gravity_may_point_any_way) {
    double down[3] = {0, 0, -9.81};
    turn(down, 1, 2);
    const char *gravity = text("gravity=%s", yaml_vector(down));
    assert_near(slope_of(SET(gravity, HEAP, tilted_bed("bed", cone, 30, 2))), 30, 1);
    assert_near(slope_of(SET(gravity, PLANE, tilted_bed("bed", drum, 35, 2))), 35, 1);
}

/* One side of the bed then faces upwards too. */
TEST(the_side_of_a_tilted_box_or_period_is_no_free_surface) {
    const trial run = start_lab(SET(GRAVITY, PLANE, bed(block, 0)));
    assert_near(stats_of(run).probes[0].slope, 0, 1);
    MUST(pt_sim_set_gravity, run.sim, XYZ(sin(M_PI / 9), 0, -cos(M_PI / 9)));
    assert_near(stats_of(run).probes[0].slope, 20, 1);
    stop(run);
    assert_near(
        slope_of(SET("gravity=[5, 0, -8.660254]", PLANE, bed(block, 0),
                     "domain={min: [-0.021, -0.013, -0.1], max: [0.021, 0.013, 0.1], periodic: [x, y]}")),
        30, 1);
}

static bool far_block(double x, double y, double z, double tangent) {
    return z > -15 && block(x / 2, y - 28, z, 2 * tangent);
}

TEST(a_probe_sees_only_its_own_grains) {
    const trial run = start_lab(SET(
        GRAVITY, bed(cone, 35), tilted_bed("other", far_block, 15, 0), "probes.a={slope: heap, group: bed}",
        "probes.b={slope: plane, region: {box: {min: [-1, 0.04, -1], max: [1, 1, 1]}}}"));
    assert_near(stats_of(run).probes[0].slope, 35, 1);
    assert_near(stats_of(run).probes[1].slope, 15, 1);
    stop(run);
}

static bool large_drum(double x, double y, double z, double tangent) {
    return fabs(y) < 25 && hypot(x, z) < 35 && z < -tangent * x;
}

TEST(many_grains_get_a_coarser_grid_and_the_same_angle) {
    assert_near(slope_of(SET(GRAVITY, PLANE, bed(large_drum, 33))), 33, 0.3);
}

TEST(there_is_no_slope_without_gravity_or_a_bed) {
    assert_true(isnan(slope_of(SET(HEAP, bed(cone, 30)))));
    assert_true(isnan(slope_of(SET(GRAVITY, HEAP, "particles=[]"))));
    assert_true(isnan(slope_of(SET(GRAVITY, HEAP, grain_at(XYZ(0, 0, 0))))));
    assert_true(isnan(slope_of(SET(
        GRAVITY, PLANE,
        "particles.gas={radius: 1e-3, count: 2000, fill: {sphere: {center: [0, 0, 0], radius: 0.05}}}"))));
}

int test_slopes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heap_gives_the_angle_of_its_flank),
        cmocka_unit_test(a_heap_may_stand_across_periodic_faces_and_in_tiles),
        cmocka_unit_test(large_grains_within_a_heap_do_not_hide_it),
        cmocka_unit_test(a_column_that_stands_by_itself_is_a_cliff),
        cmocka_unit_test(a_deep_bed_that_is_held_or_cut_off_is_level),
        cmocka_unit_test(a_plane_gives_the_tilt_of_the_free_surface),
        cmocka_unit_test(gravity_may_point_any_way),
        cmocka_unit_test(the_side_of_a_tilted_box_or_period_is_no_free_surface),
        cmocka_unit_test(a_probe_sees_only_its_own_grains),
        cmocka_unit_test(many_grains_get_a_coarser_grid_and_the_same_angle),
        cmocka_unit_test(there_is_no_slope_without_gravity_or_a_bed),
    };
    return cmocka_run_group_tests_name("slopes", tests, NULL, NULL);
}
