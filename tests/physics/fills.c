/* Where fills put their grains, and how `replicate` tiles them. */
#include "tests/physics/subjects.h"
#include "tests/support/trial.h"

#define SIZES "radius: {uniform: [7e-4, 1e-3]}"
#define CUBE "{box: {min: [0, 0, 0], max: [0.02, 0.02, 0.02]}}"
#define PERIODIC_CUBE "domain={min: [0, 0, 0], max: [0.02, 0.02, 0.02], periodic: [x, y, z]}"

/* Positions are rounded to a few picometres. */
#define ROUNDING 1e-11

/* `period` is infinite where there is none. */
static void assert_no_overlap(trial run, double period) {
    const pt_frame frame = frame_of(run);
    for (const pt_particle *a = frame.particles; a < frame.particles + frame.count; a++) {
        for (const pt_particle *b = frame.particles; b < a; b++) {
            double squared = 0;
            for (int axis = 0; axis < 3; axis++)
                squared += pow(remainder(a->position[axis] - b->position[axis], period), 2);
            if (sqrt(squared) < (double)a->radius + b->radius)
                give_up("particles %u and %u overlap", a->id, b->id);
        }
    }
    assert_int_equal(stats_of(run).contacts, 0);
}

/* Each gives a point's depth below the surface of its region. */

static double depth_in_box(const double at[3]) {
    return fmin(0.015 - fabs(at[0] + 0.015), fmin(0.01 - fabs(at[1]), 0.008 - fabs(at[2] - 0.018)));
}

static double depth_in_sphere(const double at[3]) {
    return 0.013 - hypot(hypot(at[0] - 0.01, at[1] + 0.02), at[2]);
}

static double depth_in_upright_cylinder(const double at[3]) {
    return fmin(0.01 - hypot(at[0], at[1]), 0.015 - fabs(at[2] - 0.015));
}

static double depth_in_tilted_cylinder(const double at[3]) {
    const double along = 0.6 * at[0] + 0.8 * at[2];
    return fmin(0.01 - hypot(0.8 * at[0] - 0.6 * at[2], at[1]), 0.015 - fabs(along - 0.015));
}

static const struct {
    const char *yaml;
    double (*depth)(const double at[3]);
    double centre[3];
} regions[] = {
    {"{box: {min: [-0.03, -0.01, 0.01], max: [0, 0.01, 0.026]}}", depth_in_box, {-0.015, 0, 0.018}},
    {"{sphere: {center: [0.01, -0.02, 0], radius: 0.013}}", depth_in_sphere, {0.01, -0.02, 0}},
    {"{cylinder: {from: [0, 0, 0], to: [0, 0, 0.03], radius: 0.01}}",
     depth_in_upright_cylinder,
     {0, 0, 0.015}},
    {"{cylinder: {from: [0, 0, 0], to: [0.018, 0, 0.024], radius: 0.01}}",
     depth_in_tilted_cylinder,
     {0.009, 0, 0.012}},
};

static void check_regions(const char *pattern) {
    const size_t count = 600;
    for (size_t r = 0; r < PT_COUNT_OF(regions); r++) {
        const trial run = start_lab(SET(text("particles.fill={" SIZES ", count: %zu, pattern: %s, fill: %s}",
                                             count, pattern, regions[r].yaml)));
        const pt_frame frame = frame_of(run);
        assert_int_equal(frame.count, count);
        double mean[3] = {0, 0, 0};
        double mean_radius = 0;
        for (const pt_particle *grain = frame.particles; grain < frame.particles + count; grain++) {
            assert_true(regions[r].depth(grain->position) >= grain->radius - ROUNDING);
            assert_true(grain->radius >= 7e-4F && grain->radius <= 1e-3F);
            mean_radius += grain->radius / (double)count;
            for (int axis = 0; axis < 3; axis++)
                mean[axis] += grain->position[axis] / (double)count;
        }
        assert_relative(mean_radius, 8.5e-4, 0.02);
        /* A lattice fills from the bottom, and may leave its top layers empty. */
        for (int axis = 0; axis < 3; axis++)
            assert_near(mean[axis], regions[r].centre[axis], 4 * GRAIN_RADIUS);
        assert_no_overlap(run, INFINITY);
        stop(run);
    }
}

TEST(random_fills_stay_inside_and_apart) {
    check_regions("random");
}

TEST(lattice_fills_stay_inside_and_apart) {
    check_regions("lattice");
}

TEST(a_lattice_can_fill_its_box_exactly) {
    const trial run = start_lab(
        SET("particles.fill={radius: 1e-3, count: 1000, pattern: lattice, jitter: 0, fill: " CUBE "}"));
    assert_int_equal(stats_of(run).count, 1000);
    for (size_t k = 0; k < 1000; k++)
        for (int axis = 0; axis < 3; axis++)
            assert_near(remainder(particle_of(run, k).position[axis] - GRAIN_RADIUS, 2 * GRAIN_RADIUS), 0,
                        ROUNDING);
    assert_no_overlap(run, INFINITY);
    stop(run);
}

TEST(a_fill_by_mass_is_within_half_a_grain) {
    const pt_particle largest = {.radius = (float)GRAIN_RADIUS};
    for (int seed = 1; seed <= 4; seed++) {
        const trial run =
            start_lab(SET(text("seed=%d", seed),
                          text("particles.fill={" SIZES ", mass: 0.003, pattern: %s, fill: " CUBE "}",
                               seed % 2 ? "random" : "lattice")));
        assert_near(stats_of(run).mass, 0.003, mass_of(&largest, GRAIN_DENSITY) / 2);
        stop(run);
    }
}

TEST(a_periodic_fill_crosses_faces_without_overlap) {
    const trial run =
        start_lab(SET(PERIODIC_CUBE, "particles.fill={radius: 1e-3, count: 500, fill: " CUBE "}"));
    assert_int_equal(stats_of(run).count, 500);
    for (int axis = 0; axis < 3; axis++) {
        size_t crossing = 0;
        for (size_t k = 0; k < 500; k++)
            crossing += fabs(remainder(particle_of(run, k).position[axis], 0.02)) < GRAIN_RADIUS;
        assert_in_range(crossing, 25, 75);
    }
    assert_no_overlap(run, 0.02);
    stop(run);
}

/* Enough for several rounds of scouts, on threads, and for several classes of size. */
TEST(a_large_fill_of_many_sizes_has_no_overlap) {
    const trial run =
        start_lab(SET(PERIODIC_CUBE, "particles.sand={radius: 3e-4, count: 14000, fill: " CUBE "}",
                      "particles.dust={radius: 1e-4, count: 14000, fill: " CUBE "}",
                      "particles.stones={radius: 2e-3, count: 20, fill: " CUBE "}"));
    assert_int_equal(stats_of(run).count, 28020);
    assert_int_equal(stats_of(run).contacts, 0);
    stop(run);
}

TEST(fills_avoid_walls_and_other_groups) {
    const trial run =
        start_lab(SET("walls.slope={plane: {point: [0, 0, 0], normal: [-0.6, 0, 0.8]}}",
                      "particles.stone={radius: 4e-3, positions: [[0.008, 0.01, 0.013]]}",
                      "particles.grid={radius: 1e-3, count: 60, pattern: lattice, fill: " CUBE "}",
                      "particles.dust={radius: 5e-4, count: 600, fill: " CUBE "}"));
    assert_int_equal(stats_of(run).count, 661);
    for (size_t k = 0; k < 661; k++) {
        const pt_particle grain = particle_of(run, k);
        assert_true(0.8 * grain.position[2] - 0.6 * grain.position[0] >= grain.radius);
    }
    assert_no_overlap(run, INFINITY);
    stop(run);
}

static pt_bytes fill_from_seed(const char *seed) {
    const trial run =
        start_lab(SET(seed, "particles.fill={" SIZES ", count: 50, random_velocity: 1, fill: " CUBE "}"));
    const pt_bytes table = read_bytes(export_as(run, "fill.csv"));
    stop(run);
    return table;
}

TEST(the_seed_alone_decides_a_fill) {
    assert_true(same_bytes(fill_from_seed("seed=7"), fill_from_seed("seed=7")));
    assert_false(same_bytes(fill_from_seed("seed=7"), fill_from_seed("seed=8")));
}

/* Each grain of the 3 x 2 tiling is its original, moved by whole tiles. */
static void assert_tiled(pt_frame one, pt_frame tiled, double position_tolerance, double speed_tolerance) {
    const double periods[3] = {0.06, 0.04, 0.02};
    assert_int_equal(tiled.count, 6 * one.count);
    for (size_t k = 0; k < tiled.count; k++) {
        const pt_particle *original = &one.particles[k % one.count];
        const pt_particle *copy = &tiled.particles[k];
        assert_int_equal(copy->id, k + 1);
        assert_true(copy->radius == original->radius);
        for (int axis = 0; axis < 3; axis++) {
            assert_true(copy->position[axis] >= 0 && copy->position[axis] < periods[axis]);
            assert_near(remainder(copy->position[axis] - original->position[axis], 0.02), 0,
                        position_tolerance);
            assert_near(copy->velocity[axis], original->velocity[axis], speed_tolerance);
        }
    }
}

TEST(every_tile_behaves_like_the_original) {
    const char *gas = "particles.gas={" SIZES ", count: 400, random_velocity: 0.5, fill: " CUBE "}";
    const char *soft = "materials.grain.young=1e6";
    const trial one = start_lab(SET(PERIODIC_CUBE, gas, soft, "dt=2e-6"));
    const trial tiled = start_lab(SET(PERIODIC_CUBE, gas, soft, "dt=2e-6", "replicate=[3, 2, 1]"));
    assert_tiled(frame_of(one), frame_of(tiled), ROUNDING, 0);
    assert_no_overlap(tiled, INFINITY);

    /* The two have different units of position, so they round differently. */
    advance(one, 300);
    advance(tiled, 300);
    assert_true(stats_of(one).contacts > 10);
    assert_int_equal(stats_of(tiled).contacts, 6 * stats_of(one).contacts);
    assert_tiled(frame_of(one), frame_of(tiled), 1e-4 * GRAIN_RADIUS, 1e-3);
    stop(one);
    stop(tiled);
}

TEST(a_single_layer_fits_at_any_size) {
    for (int millimetres = 1; millimetres <= 6; millimetres++) {
        const trial run = start_lab(SET(text("particles.layer={diameter: %de-3, count: 30, fill: {box: {min: "
                                             "[0, 0, 0], max: [0.1, %de-3, 0.1]}}}",
                                             millimetres, millimetres)));
        assert_int_equal(stats_of(run).count, 30);
        assert_relative(particle_of(run, 29).position[1], millimetres * 0.5e-3, 1e-6);
        stop(run);
    }
}

int test_fills(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_fills_stay_inside_and_apart),
        cmocka_unit_test(lattice_fills_stay_inside_and_apart),
        cmocka_unit_test(a_lattice_can_fill_its_box_exactly),
        cmocka_unit_test(a_fill_by_mass_is_within_half_a_grain),
        cmocka_unit_test(a_periodic_fill_crosses_faces_without_overlap),
        cmocka_unit_test(a_large_fill_of_many_sizes_has_no_overlap),
        cmocka_unit_test(fills_avoid_walls_and_other_groups),
        cmocka_unit_test(the_seed_alone_decides_a_fill),
        cmocka_unit_test(every_tile_behaves_like_the_original),
        cmocka_unit_test(a_single_layer_fits_at_any_size),
    };
    return cmocka_run_group_tests_name("fills", tests, NULL, NULL);
}
