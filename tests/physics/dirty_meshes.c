/* A flat mesh is a plane, however badly it was made. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define ACROSS 3 /* grains each way */

/* The mesh lies at a slant, so that rounding opens cracks and creases. Its axes are 7 long and whole, so that
 * a huge triangle still lies exactly in the plane. */
static const double axes[3][3] = {{3, 6, 2}, {-6, 2, 3}, {2, -3, 6}};

static void slant(const double flat[3], double scale, double slanted[3]) {
    for (int k = 0; k < 3; k++)
        slanted[k] = scale * (flat[0] * axes[0][k] + flat[1] * axes[1][k] + flat[2] * axes[2][k]);
}

static const char *slanted_wall(pt_facets flat) {
    pt_facets mesh = {0};
    for (uint32_t t = 0; t < flat.count; t++) {
        double corners[3][3];
        for (int k = 0; k < 3; k++)
            slant(XYZ(flat.corners[t][k][0], flat.corners[t][k][1], 0), 1, corners[k]);
        add_triangle(&mesh, corners[0], corners[1], corners[2]);
    }
    return mesh_wall(mesh);
}

/* Grains 3 mm apart, pressed into one side: the middle one at the origin, and others on the axes. */
static trial start_on(const char *wall, const char *size, int side, double speed) {
    const char *positions = "";
    double vector[3];
    for (int x = -ACROSS / 2; x <= ACROSS / 2; x++) {
        for (int y = -ACROSS / 2; y <= ACROSS / 2; y++) {
            slant(XYZ(0.003 * x, 0.003 * y, side * PRESSED), 1.0 / 7, vector);
            positions = text("%s%s%s", positions, *positions != '\0' ? ", " : "", yaml_vector(vector));
        }
    }
    slant(XYZ(0.8, -0.6, 0), speed / 7, vector);
    return start_lab(SET(
        wall, size, "dt=5e-7", "materials.grain.rolling_friction=0.1",
        text("particles.a={radius: 1e-3, positions: [%s], velocity: %s}", positions, yaml_vector(vector))));
}

/* Slow grains stick, so their histories count. Fast ones slide over a tenth of a millimetre. */
static void check_like_a_plane(pt_facets flat) {
    const char *wall = slanted_wall(flat);
    const double speeds[] = {0.05, 4};
    for (int k = 0; k < 4; k++) {
        const int side = k < 2 ? 1 : -1;
        const trial mesh =
            start_on(wall, text("walls.floor.mesh.scale=%.17g", 0.001 / 7), side, speeds[k % 2]);
        const trial plane =
            start_on(FLOOR, text("walls.floor.plane.normal=[%d, %d, %d]", 2 * side, -3 * side, 6 * side),
                     side, speeds[k % 2]);
        assert_int_equal(contacts_of(mesh).count, ACROSS * ACROSS);
        advance(mesh, 150);
        advance(plane, 150);
        assert_int_equal(contacts_of(mesh).count, 0);
        for (size_t i = 0; i < (size_t)ACROSS * ACROSS; i++) {
            const pt_particle actual = particle_of(mesh, i);
            const pt_particle expected = particle_of(plane, i);
            for (int axis = 0; axis < 3; axis++) { /* a thousandth of the speed at which they leave */
                assert_near(actual.velocity[axis], expected.velocity[axis], 2.4e-4);
                assert_near(actual.spin[axis], expected.spin[axis], 2.4e-4 / GRAIN_RADIUS);
            }
        }
        stop(mesh);
        stop(plane);
    }
}

TEST(triangles_far_larger_than_a_grain) {
    check_like_a_plane(flat_grid(1, 1000));
}

TEST(triangles_far_smaller_than_a_grain) {
    check_like_a_plane(flat_grid(50, 0.07));
}

/* A fan from a far corner. Each is 2 micrometres wide at the origin. */
TEST(slivers) {
    pt_facets mesh = {0};
    for (int k = -100; k < 100; k++)
        add_triangle(&mesh, XYZ(-10, 0, 0), XYZ(10, 0.004 * k, 0), XYZ(10, 0.004 * (k + 1), 0));
    for (int side = -1; side <= 1; side += 2)
        add_quad(&mesh, XYZ(-10, 0, 0), XYZ(10, 0.4 * side, 0), XYZ(10, 10 * side, 0),
                 XYZ(-10, 10 * side, 0));
    check_like_a_plane(mesh);
}

TEST(triangles_with_no_area) {
    pt_facets mesh = flat_grid(2, 3);
    add_triangle(&mesh, XYZ(0, 0, 0), XYZ(0, 0, 0), XYZ(0, 0, 0));
    add_triangle(&mesh, XYZ(-3, 0, 0), XYZ(3, 0, 0), XYZ(3, 0, 0));
    for (int k = -1; k <= 1; k++) { /* rounding gives these a normal, in any direction */
        add_triangle(&mesh, XYZ(3 * k, -5.1, 0), XYZ(3 * k, 0.3, 0), XYZ(3 * k, 4.7, 0));
        add_triangle(&mesh, XYZ(3 * k - 0.4, 0.3, 0), XYZ(3 * k + 0.04, -0.03, 0), XYZ(3 * k + 1.2, -0.9, 0));
    }
    check_like_a_plane(mesh);
}

TEST(doubled_and_overlapping_triangles) {
    pt_facets mesh = flat_grid(2, 3);
    const pt_facets twin = flat_grid(2, 3);
    const pt_facets finer = flat_grid(7, 0.7);
    for (uint32_t t = 0; t < twin.count + finer.count; t++) {
        double(*at)[3] = t < twin.count ? twin.corners[t] : finer.corners[t - twin.count];
        add_triangle(&mesh, XYZ(at[1][0], at[1][1], 0), XYZ(at[0][0], at[0][1], 0),
                     XYZ(at[2][0], at[2][1], 0));
    }
    check_like_a_plane(mesh);
}

/* Strips that are each cut at their own pitch. */
TEST(t_junctions) {
    pt_facets mesh = {0};
    for (int strip = -2; strip < 2; strip++) {
        const double pitch = 0.37 + 0.23 * (strip + 2);
        for (int k = -15; k < 15; k++)
            add_quad(&mesh, XYZ(k * pitch, 3 * strip, 0), XYZ((k + 1) * pitch, 3 * strip, 0),
                     XYZ((k + 1) * pitch, 3 * strip + 3, 0), XYZ(k * pitch, 3 * strip + 3, 0));
    }
    check_like_a_plane(mesh);
}

TEST(mixed_winding) {
    const pt_facets mesh = flat_grid(8, 0.5);
    for (uint32_t t = 0; t < mesh.count; t++)
        shuffle(mesh.corners[t], 3, sizeof mesh.corners[t][0], t);
    shuffle(mesh.corners, mesh.count, sizeof *mesh.corners, 1);
    check_like_a_plane(mesh);
}

int test_dirty_meshes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_far_larger_than_a_grain),
        cmocka_unit_test(triangles_far_smaller_than_a_grain),
        cmocka_unit_test(slivers),
        cmocka_unit_test(triangles_with_no_area),
        cmocka_unit_test(doubled_and_overlapping_triangles),
        cmocka_unit_test(t_junctions),
        cmocka_unit_test(mixed_winding),
    };
    return cmocka_run_group_tests_name("dirty_meshes", tests, NULL, NULL);
}
