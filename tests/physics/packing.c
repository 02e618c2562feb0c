/* A probe's packing is the solid volume that lies in its region. */
#include "sim/base/numbers.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define SIDE 0.008
#define CELL "domain={min: [0, 0, 0], max: [0.008, 0.008, 0.008], periodic: [x, y]}"
#define SAMPLES 400000

static double packing_of(const char *region) {
    const trial run = start_lab(SET(grain_at(XYZ(0, 0, 0)), text("probes.a={region: %s}", region)));
    const double packing = stats_of(run).probes[0].packing;
    stop(run);
    return packing;
}

/* Of a slab through a grain at the origin, from `low` to `high` radii, in a room 0.2 m wide. */
static double slab_packing(double low, double high) {
    return M_PI * GRAIN_RADIUS * GRAIN_RADIUS * (1 - (low * low + low * high + high * high) / 3) / 0.04;
}

TEST(a_slab_holds_its_slice_of_a_grain) {
    const double faces[][2] = {{-1, 0}, {0.2, 0.7}, {0.5, 0.5001}, {0.9, 1}};
    for (size_t k = 0; k < PT_COUNT_OF(faces); k++) {
        const double low = faces[k][0] * GRAIN_RADIUS;
        const double high = faces[k][1] * GRAIN_RADIUS;
        const char *const regions[] = {
            text("{box: {min: [-1, -1, %g], max: [1, 1, %g]}}", low, high),
            text("{cylinder: {from: [0, %g, 0], to: [0, %g, 0], radius: 5}}", low, high),
            text("{cylinder: {from: [%g, 0, 0], to: [%g, 0, 0], radius: [5, 7]}}", high, low)};
        for (size_t r = 0; r < PT_COUNT_OF(regions); r++)
            assert_relative(packing_of(regions[r]), slab_packing(faces[k][0], faces[k][1]), 5e-4);
    }
}

TEST(a_region_inside_a_grain_is_solid) {
    const char *const regions[] = {
        "{box: {min: [1e-4, 1e-4, 1e-4], max: [3e-4, 1.01e-4, 4e-4]}}",
        "{sphere: {center: [5e-4, 0, 2e-4], radius: 1e-6}}",
        "{cylinder: {from: [-5e-4, 2e-4, 1e-4], to: [4e-4, -3e-4, 5e-4], radius: 1e-6}}",
        "{cylinder: {from: [0, 0, 0], to: [1e-6, 2e-6, 3e-6], radius: [6e-4, 1e-5]}}"};
    for (size_t k = 0; k < PT_COUNT_OF(regions); k++)
        assert_near(packing_of(regions[k]), 1, 1e-3);
}

typedef struct shape {
    double from[3], to[3];
    double radius[2]; /* none for a box; a sphere has its centre twice */
} shape;

static const char *yaml_of(const shape *region) {
    const char *from = yaml_vector(region->from);
    const char *to = yaml_vector(region->to);
    if (region->radius[0] == 0)
        return text("{box: {min: %s, max: %s}}", from, to);
    if (strcmp(from, to) == 0)
        return text("{sphere: {center: %s, radius: %g}}", from, region->radius[0]);
    return text("{cylinder: {from: %s, to: %s, radius: [%g, %g]}}", from, to, region->radius[0],
                region->radius[1]);
}

/* Evenly over the shape. False for a draw that misses it. */
static bool draw_point(const shape *region, uint64_t key, double point[3]) {
    double along[3];
    double across[3];
    pt_sub3(region->to, region->from, along);
    const double widest = fmax(region->radius[0], region->radius[1]);
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = region->from[axis] + along[axis] * pt_uniform(key, widest > 0 ? 3 : (uint64_t)axis);
        across[axis] = widest * (2 * pt_uniform(key, (uint64_t)axis) - 1);
    }
    double radius = widest;
    if (widest > 0 && pt_dot3(along, along) > 0) {
        double u[3];
        double v[3];
        pt_cross3(along, XYZ(0.3, -0.7, 0.2), u);
        pt_cross3(along, u, v);
        const double a = across[0] / sqrt(pt_dot3(u, u));
        const double b = across[1] / sqrt(pt_dot3(v, v));
        for (int axis = 0; axis < 3; axis++)
            across[axis] = a * u[axis] + b * v[axis];
        radius = region->radius[0] + (region->radius[1] - region->radius[0]) * pt_uniform(key, 3);
    }
    pt_scale_add3(across, 1, point, point);
    return pt_dot3(across, across) <= radius * radius;
}

static bool is_solid(pt_frame frame, const double point[3]) {
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++) {
        double apart[3];
        pt_sub3(point, grain->position, apart);
        for (int axis = 0; axis < 2 && fabs(apart[2]) < grain->radius; axis++)
            apart[axis] -= pt_whole_periods(apart[axis], SIDE);
        if (pt_dot3(apart, apart) < grain->radius * grain->radius)
            return true;
    }
    return false;
}

/* Of the points within the domain's height, and within half a period of the region's middle. */
static double sampled_packing(pt_frame frame, const shape *region) {
    double solid = 0;
    uint64_t draw = 0;
    for (int kept = 0; kept < SAMPLES; draw++) {
        double point[3];
        bool counts = draw_point(region, pt_subkey(1, draw), point) && point[2] >= 0 && point[2] <= SIDE;
        for (int axis = 0; axis < 2; axis++)
            counts &= fabs(point[axis] - (region->from[axis] + region->to[axis]) / 2) <= SIDE / 2;
        kept += counts;
        solid += counts && is_solid(frame, point);
    }
    return solid / SAMPLES;
}

static const shape shapes[] = {
    {{0.006, -0.001, 0.002}, {0.0095, 0.002, 0.005}, {0, 0}},   /* across two faces */
    {{-0.003, 0.001, -0.002}, {0.009, 0.00101, 0.005}, {0, 0}}, /* thin, too wide and too low */
    {{0.0002, 0.001, 0.003}, {0.0078, 0.009, 0.0045}, {0, 0}},  /* a grain can reach two copies */
    {{0.007, 0.001, 0.004}, {0.007, 0.001, 0.004}, {0.003, 0.003}},
    {{0.002, 0.003, 0.002}, {0.002, 0.003, 0.002}, {0.005, 0.005}},       /* wider than the period */
    {{0.004, 0.001, -0.001}, {0.004, 0.001, 0.006}, {0.0046, 0.0046}},    /* likewise */
    {{-0.002, 0.002, 0.003}, {0.012, 0.002, 0.003}, {0.0015, 0.0015}},    /* longer than the period */
    {{0.001, 0.002, 0.001}, {0.006, 0.007, 0.007}, {1e-5, 1e-5}},         /* a needle */
    {{0.004, 0.004, 0.004}, {0.00401, 0.00402, 0.00403}, {0.003, 0.003}}, /* a tilted disc */
    {{0.001, 0.007, 0.007}, {0.001, 0.007, 0.001}, {0.0002, 0.003}},
    {{0.002, 0.001, -0.002}, {0.005, 0.008, 0.006}, {0.004, 0.001}}}; /* out of the domain and the period */

static trial start_cell(pt_sim_def def, const char *tiles) {
    const char *probes = "probes=[{}";
    for (size_t k = 0; k < PT_COUNT_OF(shapes); k++)
        probes = text("%s, {region: %s}", probes, yaml_of(&shapes[k]));
    const char *grains = "particles.a={radius: {uniform: [8e-4, 1.4e-3]}, count: 25, fill: {box: {min: [0, "
                         "0, 0], max: [0.008, 0.008, 0.008]}}}";
    return start_with(load_file(scene_path("lab"), SET(CELL, grains, tiles, text("%s]", probes))), def);
}

TEST(every_shape_agrees_with_a_count_of_random_points) {
    const trial run = start_cell(tested_def(), "replicate=[1, 1, 1]");
    for (size_t k = 0; k < PT_COUNT_OF(shapes); k++) {
        const double sampled = sampled_packing(frame_of(run), &shapes[k]);
        const double packing = stats_of(run).probes[k + 1].packing;
        print_message("%.4f, and %.4f by sampling\n", packing, sampled);
        assert_true(sampled > 0.1);
        assert_relative(packing, sampled, 0.01);
    }
    assert_relative(stats_of(run).probes[0].packing,
                    stats_of(run).mass / GRAIN_DENSITY / (SIDE * SIDE * SIDE), 1e-6);
    stop(run);
}

TEST(tiles_and_back_ends_read_the_same) {
    pt_sim_def on_cpu = tested_def();
    on_cpu.backend = PT_BACKEND_CPU;
    on_cpu.threads = 2;
    const trial run = start_cell(tested_def(), "replicate=[3, 2, 1]");
    const trial same = start_cell(on_cpu, "replicate=[3, 2, 1]");
    const trial single = start_cell(on_cpu, "replicate=[1, 1, 1]");
    for (size_t k = 0; k <= PT_COUNT_OF(shapes); k++) {
        assert_near(stats_of(run).probes[k].packing, stats_of(same).probes[k].packing, 0);
        assert_relative(stats_of(run).probes[k].packing, stats_of(single).probes[k].packing, 1e-5);
    }
    stop(run);
    stop(same);
    stop(single);
}

int test_packing(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slab_holds_its_slice_of_a_grain),
        cmocka_unit_test(a_region_inside_a_grain_is_solid),
        cmocka_unit_test(every_shape_agrees_with_a_count_of_random_points),
        cmocka_unit_test(tiles_and_back_ends_read_the_same),
    };
    return cmocka_run_group_tests_name("packing", tests, NULL, NULL);
}
