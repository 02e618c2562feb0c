/* The colour of a grain in each field, and the mark that shows its spin. */
#include "kernels/physics/vec3.h"
#include "sim/scene/columns.h"
#include "tests/support/picture.h"
#include "tests/viewing/subjects.h"

#define WEIGHT (GRAIN_DENSITY * 4 / 3 * M_PI * 1e-9 * 9.81)

static picture shaded(trial run, pt_field field, double low, double high) {
    pt_cast_def def = cast_def_of(run, camera_at(XYZ(0, -0.2, 0), XYZ(0, 0, 0), 800, 161, 121));
    def.view.color = field;
    if (field != PT_FIELD_MATERIAL) {
        def.view.range[field][0] = low;
        def.view.range[field][1] = high;
    }
    return cast_picture(run, def);
}

static double shade_at(trial run, picture seen, size_t index) {
    const pt_particle grain = particle_of(run, index);
    const uint64_t sample = sample_at(seen, grain.position);
    assert_true(sample != NO_HIT);
    return shade_of(sample);
}

static trial start_trio(void) {
    return start_lab(
        SET("materials.second={density: 1000, young: 1e8, poisson: 0.3, restitution: 1, friction: 0}",
            "particles.a={material: grain, radius: 1e-3, positions: [[-0.01, 0, 0]]}",
            "particles.b={material: second, radius: 1.4e-3, positions: [[0, 0, 0]], velocity: [0.2, -0.3, "
            "0.6], spin: [10, 40, -80]}",
            "particles.c={material: grain, radius: 3e-3, positions: [[0.01, 0, 0]], velocity: [0, 3, 4], "
            "spin: [0, 0, 700]}"));
}

/* The first grain is at or below the range, and the last above it. */
static void check_trio(pt_field field, double low, double high, const double values[3]) {
    const trial run = start_trio();
    const picture seen = shaded(run, field, low, high);
    assert_near(shade_at(run, seen, 0), 0, 0);
    assert_near(shade_at(run, seen, 1), 255 * (values[1] - low) / (high - low), 0.5);
    assert_near(shade_at(run, seen, 2), 255, 0);
    assert_relative(seen.cast.range[0], values[0], 1e-6);
    assert_relative(seen.cast.range[1], values[2], 1e-6);
    stop(run);
}

TEST(speed_spin_and_radius_are_shaded_in_proportion) {
    check_trio(PT_FIELD_SPEED, 0.1, 2, XYZ(0, 0.7, 5));
    check_trio(PT_FIELD_SPIN, 0, 400, XYZ(0, 90, 700));
    check_trio(PT_FIELD_RADIUS, 1e-3, 2e-3, XYZ(1e-3, 1.4e-3, 3e-3));
}

TEST(the_shade_of_a_material_is_its_index) {
    const trial run = start_trio();
    const picture seen = shaded(run, PT_FIELD_MATERIAL, 0, 0);
    for (size_t k = 0; k < 3; k++)
        assert_near(shade_at(run, seen, k), k == 1, 0);
    stop(run);
}

TEST(the_parts_of_vectors_and_the_id_are_shaded_in_proportion) {
    check_trio(PT_FIELD_ID, 1, 3, XYZ(1, 2, 3));
    check_trio(PT_FIELD_X, -0.004, 0.006, XYZ(-0.01, 0, 0.01));
    check_trio(PT_FIELD_VELOCITY, 0.1, 2, XYZ(0, 0.7, 5));
    check_trio(PT_FIELD_VZ, 0.1, 2, XYZ(0, 0.6, 4));
}

TEST(a_group_is_its_shade_and_an_age_is_in_proportion) {
    const char *names = "group_names=[first";
    for (int k = 1; k < 259; k++)
        names = text("%s, g%d", names, k);
    write_text(scratch_path("aged.csv"), "x,y,z,radius,group,age,frozen\n-0.01,0,0,1e-3,g2,0,0\n"
                                         "0,0,0,1e-3,g258,2e-4,1\n0.01,0,0,1e-3,first,9e-4,0\n");
    const trial run =
        start_lab(SET(text("%s]", names), text("particles.a={file: '%s'}", scratch_path("aged.csv"))));
    advance(run, 1000);
    for (size_t k = 0; k < 3; k++) {
        assert_near(shade_at(run, shaded(run, PT_FIELD_GROUP, 0, 0), k), XYZ(2, 258 - 256, 0)[k], 0);
        assert_near(shade_at(run, shaded(run, PT_FIELD_FROZEN, 0, 0), k), k == 1, 0);
        assert_near(shade_at(run, shaded(run, PT_FIELD_AGE, 0, 1e-3), k), 255 * XYZ(0.1, 0.3, 1)[k], 0.51);
    }
    assert_string_equal(pt_category_name(run.scene, PT_FIELD_GROUP, 258), "g258");
    assert_string_equal(pt_category_name(run.scene, PT_FIELD_GROUP, 259), "a");
    assert_null(pt_category_name(run.scene, PT_FIELD_GROUP, 260));
    assert_null(pt_category_name(run.scene, PT_FIELD_AGE, 0));
    stop(run);
}

TEST(every_column_is_a_field_with_a_range_or_with_names) {
    const trial run = start_trio();
    for (size_t k = 0; k < pt_columns_of(run.scene).count; k++) {
        const char *name = pt_sim_column_name(run.sim, k);
        pt_scene *scene = load_file(scene_path("funnel"), SET(text("view.color=%s", name)));
        const pt_view view = pt_scene_view(scene);
        assert_string_equal(pt_field_name(view.color), name);
        assert_true(pt_field_describe(view.color).is_categorical
                        ? pt_category_name(scene, view.color, 0) != NULL
                        : view.range[view.color][0] < view.range[view.color][1]);
        pt_scene_free(scene);
    }
    assert_contains(refusal_of(scene_path("funnel"), SET("view={color: group, range: [0, 1]}")), "no range");
    stop(run);
}

TEST(ages_range_over_the_time_that_a_heap_is_poured) {
    const trial run =
        start_lab(SET("emitters.tap={radius: 1e-3, count_rate: 100, count: 280, from: 5, "
                      "velocity: [0, 0, -1], region: {box: {min: [0, 0, 0], max: [0.02, 0.02, 0.02]}}}"));
    assert_memory_equal(pt_scene_view(run.scene).range[PT_FIELD_AGE], ((double[]){0, 3}), sizeof(double[2]));
    assert_memory_equal(pt_scene_view(run.scene).range[PT_FIELD_ID], ((double[]){1, 280}), sizeof(double[2]));
    stop(run);
}

/* The lower grain of the stack bears one weight from above, and two from below. */
TEST(the_load_of_a_grain_at_rest_is_the_weight_on_its_contacts) {
    const trial run =
        start_lab(SET(FLOOR, "gravity=[0, 0, -9.81]", "dt=4e-6", "materials.grain.restitution=0.1",
                      "particles.a={radius: 1e-3, positions: [[-0.01, 0, 1e-3], [0, 0, 1e-3], [0, 0, 3e-3]]}",
                      "particles.aloft={radius: 1e-3, positions: [[0.01, 0, 0.012]]}"));
    const double weights[] = {1, 3, 1, 0};
    advance(run, 2500);
    const picture linear = shaded(run, PT_FIELD_LOAD, 0, 5 * WEIGHT);
    const picture logarithmic = shaded(run, PT_FIELD_LOAD, WEIGHT / 20, 50 * WEIGHT);
    for (size_t k = 0; k < PT_COUNT_OF(weights); k++) {
        assert_near(shade_at(run, linear, k), 255 * weights[k] / 5, 0.5);
        assert_near(shade_at(run, logarithmic, k), weights[k] > 0 ? 255 * log10(20 * weights[k]) / 3 : 0, 1);
    }
    assert_relative(linear.cast.range[1], 3 * WEIGHT, 0.002);
    stop(run);
}

/* With no skin, the floor is in no list until that is rebuilt. The grain ends half a stride into it. */
TEST(the_load_includes_a_contact_that_has_just_begun) {
    pt_sim_def def = tested_def();
    def.skin = 0;
    const char *grain = "particles.a={radius: 1e-3, positions: [[0, 0, 1.0025e-3]], velocity: [0, 0, -1]}";
    const trial run = start_with(load_file(scene_path("lab"), SET(FLOOR, "dt=1e-6", grain)), def);
    advance(run, 3);
    const double hertz = 4.0 / 3 * 1e8 / (2 * (1 - 0.3 * 0.3)) * sqrt(GRAIN_RADIUS) * pow(5e-7, 1.5);
    assert_relative(shaded(run, PT_FIELD_LOAD, 0, 1).cast.range[1], hertz, 0.001);
    stop(run);
}

TEST(a_layer_is_the_first_height_whatever_the_ids) {
    const uint32_t ids[] = {0, 1, 5, 6, 7, 40, 41, 9000, 2000000000};
    const char *rows = "id,x,y,z,radius,vz\n";
    double heights[PT_COUNT_OF(ids)];
    for (size_t k = 0; k < PT_COUNT_OF(ids); k++) {
        heights[k] = 0.001 * (double)(k * 4 % 9);
        rows = text("%s%u,%g,0,%g,1e-3,-2\n", rows, ids[k], 0.004 * (double)k - 0.016, heights[k]);
    }
    write_text(scratch_path("gaps.csv"), rows);
    const trial run = start_lab(SET("dt=5e-6", text("particles.a={file: '%s'}", scratch_path("gaps.csv"))));
    advance(run, 1000);
    MUST(pt_sim_add_clump, run.sim, XYZ(0, 0, 0.01), 1);
    const picture seen = shaded(run, PT_FIELD_LAYER, -0.001, 0.016);
    for (size_t k = 0; k < PT_COUNT_OF(ids); k++)
        assert_near(shade_at(run, seen, k), 255 * (heights[k] + 0.001) / 0.017, 0.5);
    assert_near(shade_at(run, seen, PT_COUNT_OF(ids)), 255, 0); /* a newcomer is the top layer */
    stop(run);
}

#define SIDE 121U

/* The grain is 50 samples in radius. */
static picture spinning(const double spin[3], const double eye[3], float smallest_marked) {
    const trial run =
        start_lab(SET(text("particles.a={radius: 1e-3, positions: [[0, 0, 0]], spin: [%g, %g, %g]}", spin[0],
                           spin[1], spin[2])));
    pt_cast_def def =
        cast_def_of(run, camera_at(eye, XYZ(0, 0, 0), 5e4 * distance_between(eye, XYZ(0, 0, 0)), SIDE, SIDE));
    def.view.range[PT_FIELD_SPIN][1] = 100;
    def.smallest_marked = smallest_marked;
    const picture seen = cast_picture(run, def);
    stop(run);
    return seen;
}

static size_t marked_count(picture seen) {
    size_t count = 0;
    for (uint32_t k = 0; k < SIDE * SIDE; k++)
        count += seen.def.samples[k] != NO_HIT && mark_of(seen.def.samples[k]) > 0;
    return count;
}

TEST(only_a_grain_that_spins_and_looks_large_is_marked) {
    const double eye[3] = {0, -0.05, 0};
    const size_t slow = marked_count(spinning(XYZ(0, 0, 10), eye, 10));
    assert_true(slow > 0);
    assert_true(marked_count(spinning(XYZ(0, 0, 100), eye, 10)) > slow);
    assert_int_equal(marked_count(spinning(XYZ(0, 0, 0), eye, 10)), 0);
    assert_int_equal(marked_count(spinning(XYZ(0, 0, 100), eye, 51)), 0);
    assert_int_equal(marked_count(spinning(XYZ(0, 0, 100), eye, pt_default_cast_def().smallest_marked)), 0);
}

/* The points of the surface that the mark covers, from the grain's centre and in radii. */
static size_t inked_points(picture seen, double (*points)[3]) {
    size_t count = 0;
    for (uint32_t y = 0; y < SIDE; y++) {
        for (uint32_t x = 0; x < SIDE; x++) {
            const uint64_t sample = seen.def.samples[y * SIDE + x];
            if (sample == NO_HIT || mark_of(sample) < 4)
                continue;
            double ray[3];
            ray_through(&seen.def.camera, x + 0.5, y + 0.5, ray);
            for (int axis = 0; axis < 3; axis++)
                points[count][axis] =
                    (seen.def.camera.eye[axis] + depth_of(sample) * ray[axis]) / GRAIN_RADIUS;
            count++;
        }
    }
    return count;
}

/* The barbs are the points furthest north and south. The surface's velocity, spin x r, must carry the middle
 * of the mark towards both. */
static void check_arrow(const double spin[3], const double eye[3]) {
    double(*points)[3] = take((size_t)SIDE * SIDE, sizeof *points);
    const size_t count = inked_points(spinning(spin, eye, 10), points);
    assert_true(count > 100);
    double middle[3] = {0};
    const double *barbs[2] = {points[0], points[0]};
    for (size_t k = 0; k < count; k++) {
        for (int axis = 0; axis < 3; axis++)
            middle[axis] += points[k][axis] / (double)count;
        barbs[0] = pt_dot3(points[k], spin) < pt_dot3(barbs[0], spin) ? points[k] : barbs[0];
        barbs[1] = pt_dot3(points[k], spin) > pt_dot3(barbs[1], spin) ? points[k] : barbs[1];
    }
    const double velocity[3] = {spin[1] * middle[2] - spin[2] * middle[1],
                                spin[2] * middle[0] - spin[0] * middle[2],
                                spin[0] * middle[1] - spin[1] * middle[0]};
    for (int k = 0; k < 2; k++)
        if (pt_dot3(barbs[k], velocity) < 0.1 * sqrt(pt_dot3(velocity, velocity)))
            give_up("the arrow for a spin of (%g, %g, %g) does not point ahead", spin[0], spin[1], spin[2]);
}

TEST(the_arrow_points_the_way_the_surface_moves) {
    const double spins[][3] = {{100, 0, 0}, {0, 100, 0}, {0, 0, 100}, {60, -64, 48}};
    const double eyes[][3] = {{0, -0.05, 0}, {0.03, 0.02, 0.04}};
    for (size_t k = 0; k < PT_COUNT_OF(spins); k++) {
        for (size_t e = 0; e < PT_COUNT_OF(eyes); e++) {
            check_arrow(spins[k], eyes[e]);
            check_arrow(XYZ(-spins[k][0], -spins[k][1], -spins[k][2]), eyes[e]);
        }
    }
}

int test_shades(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(speed_spin_and_radius_are_shaded_in_proportion),
        cmocka_unit_test(the_shade_of_a_material_is_its_index),
        cmocka_unit_test(the_parts_of_vectors_and_the_id_are_shaded_in_proportion),
        cmocka_unit_test(a_group_is_its_shade_and_an_age_is_in_proportion),
        cmocka_unit_test(every_column_is_a_field_with_a_range_or_with_names),
        cmocka_unit_test(ages_range_over_the_time_that_a_heap_is_poured),
        cmocka_unit_test(the_load_of_a_grain_at_rest_is_the_weight_on_its_contacts),
        cmocka_unit_test(the_load_includes_a_contact_that_has_just_begun),
        cmocka_unit_test(a_layer_is_the_first_height_whatever_the_ids),
        cmocka_unit_test(only_a_grain_that_spins_and_looks_large_is_marked),
        cmocka_unit_test(the_arrow_points_the_way_the_surface_moves),
    };
    return cmocka_run_group_tests_name("shades", tests, NULL, NULL);
}
