/* How walls are divided into the cells of a map, and how a contact finds its cell. */
#include "sim/scene/map_cells.h"

#include "sim/base/numbers.h"
#include "sim/mesh/polygon.h"
#include "tests/support/trial.h"
#include "tests/unit/subjects.h"

#include <stdio.h>

#define HITS_PER_CELL 100

static const char yaml[] =
    "domain: {min: [-1, -1, -1], max: [1, 1, 1]}\n"
    "materials: {grain: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}}\n"
    "particles: [{name: one, material: grain, diameter: 0.002, positions: [[0.91, 0.93, 0.97]]}]\n";

typedef struct map {
    pt_scene *scene;
    const pt_wall *wall;
    double cell;
    pt_map_cells cells;
} map;

typedef struct contact {
    double point[3]; /* in the world, before any motion */
    uint32_t face;
    pt_contact_geometry geometry;
} contact;

/* Spreads points evenly over a surface as u and v run from 0 to 1. */
typedef contact surface(const map *of, double u, double v);

/* Areas are in square cells, and the distance from a point to its cell's centre is in cells. Only
 * the share `stray` of the surface may be further. */
typedef struct limits {
    double smallest, largest, farthest, stray;
} limits;

static const limits even = {0.75, 1.25, 1.05, 0};
static const limits uneven = {0.35, 2.3, 1.7, 0};
static const limits jagged = {0.35, 2.3, 1.7, 1e-3}; /* a cut may strand the tip of a patch */

static map map_of(const char *wall, double cell, const char *setting, const char *another) {
    map made = {load_text(yaml, SET(text("walls.w={material: grain, %s}", wall), setting, another)),
                .cell = cell};
    made.wall = made.scene->model.walls;
    pt_error error;
    assert_true(pt_divide_wall(made.scene, 0, cell, &made.cells, &error));
    return made;
}

static uint32_t cell_of(const map *of, contact at) {
    pt_sub3(at.point, of->wall->point, at.point);
    const uint32_t cell = pt_cell_at(&of->cells.chart, of->wall, at.face, &at.geometry, at.point);
    assert_in_range(cell, 0, of->cells.info.cell_count - 1);
    return cell;
}

static double distance_to_centre(const map *of, contact at) {
    double centre[3];
    pt_scale_add3(of->cells.centres[cell_of(of, at)], 1, of->cells.info.origin, centre);
    return distance_between(centre, at.point) / of->cell;
}

static double total_area(const map *of) {
    double total = 0;
    for (size_t k = 0; k < of->cells.info.cell_count; k++)
        total += of->cells.areas[k];
    return total;
}

/* Each cell's polygons lie about its centre, and cover its area but for their flatness. */
static void check_polygons(const map *of, limits expected) {
    const pt_map_info *info = &of->cells.info;
    double *drawn = take(info->cell_count, sizeof *drawn);
    double stray = 0;
    for (const pt_map_polygon *polygon = info->polygons; polygon < info->polygons + info->polygon_count;
         polygon++) {
        assert_in_range(polygon->first_corner + polygon->corner_count, 3, info->corner_count);
        const double(*corners)[3] = info->corners + polygon->first_corner;
        for (uint32_t k = 2; k < polygon->corner_count; k++) {
            double twice[3];
            pt_area_vector(corners[0], corners[k - 1], corners[k], twice);
            const double area = sqrt(pt_dot3(twice, twice)) / 2;
            drawn[polygon->cell] += area;
            if (distance_between(corners[k], of->cells.centres[polygon->cell]) >
                1.2 * expected.farthest * of->cell)
                stray += area;
        }
    }
    assert_near(stray / total_area(of), 0, expected.stray);
    for (size_t k = 0; k < info->cell_count; k++)
        assert_relative(drawn[k], of->cells.areas[k], 0.01);
}

/* Random points fall near the centres of their cells, and in proportion to the areas. */
static void check_hits(const map *of, surface *point_at, limits expected) {
    const size_t count = of->cells.info.cell_count;
    double *hits = take(count, sizeof *hits);
    double stray = 0;
    for (uint64_t key = 0; key < HITS_PER_CELL * count; key++) {
        const contact at = point_at(of, pt_uniform(key, 0), pt_uniform(key, 1));
        hits[cell_of(of, at)]++;
        stray += distance_to_centre(of, at) > expected.farthest;
    }
    assert_near(stray / HITS_PER_CELL / (double)count, 0, expected.stray);
    const double hits_per_area = HITS_PER_CELL * (double)count / total_area(of);
    double chi_squared = 0;
    for (size_t k = 0; k < count; k++) {
        const double due = hits_per_area * of->cells.areas[k];
        assert_near(hits[k], due, 5.5 * sqrt(due));
        chi_squared += (hits[k] - due) * (hits[k] - due) / due;
    }
    assert_near(chi_squared, (double)count, 5 * sqrt(2 * (double)count));
}

/* Frees the scene. */
static void check_map(map of, surface *point_at, double area, limits expected) {
    assert_relative(total_area(&of), area, 1e-6);
    for (size_t k = 0; k < of.cells.info.cell_count; k++)
        assert_near(of.cells.areas[k] / (of.cell * of.cell), (expected.smallest + expected.largest) / 2,
                    (expected.largest - expected.smallest) / 2);
    assert_relative(pt_estimate_cells(of.scene, 0, of.cell), (double)of.cells.info.cell_count, 0.3);
    check_polygons(&of, expected);
    check_hits(&of, point_at, expected);
    const double wild[] = {NAN, INFINITY, -1e300, 1e30, 0};
    for (uint32_t k = 0; k < 125; k++)
        cell_of(&of, (contact){{wild[k % 5], wild[k / 5 % 5], wild[k / 25]}, .face = k % 7});
    pt_scene_free(of.scene);
}

/* ---- Planes ---- */

#define LEVEL "plane: {point: [7000, -3, 0], normal: [0, 0, 1]}"

static contact on_floor(__attribute__((unused)) const map *of, double u, double v) {
    return (contact){.point = {2 * u - 1, 2 * v - 1, 0}};
}

static contact on_ramp(__attribute__((unused)) const map *of, double u, double v) {
    return (contact){.point = {2 * u - 1, 2 * v - 1, 0.75 - 1.5 * u}};
}

/* Where x + y + z = 0, as three rhombi. */
static contact on_hexagon(__attribute__((unused)) const map *of, double u, double v) {
    const int first = (int)(3 * u);
    contact at = {0};
    at.point[first] = 3 * u - first;
    at.point[(first + 1) % 3] = v - at.point[first];
    at.point[(first + 2) % 3] = -v;
    return at;
}

TEST(a_plane_is_divided_within_the_domain) {
    const limits exact = {1 - 1e-9, 1 + 1e-9, M_SQRT1_2, 0};
    const map floor = map_of(LEVEL, 0.1, NULL, NULL);
    assert_int_equal(floor.cells.info.polygon_count, 400);
    check_map(floor, on_floor, 4, exact);
    check_map(map_of("plane: {point: [0, 0, 0], normal: [3, 0, 4]}", 0.1, NULL, NULL), on_ramp, 5, exact);
    check_map(map_of("plane: {point: [0, 0, 0], normal: [1, 1, 1]}", 0.07, NULL, NULL), on_hexagon,
              3 * sqrt(3), uneven);
}

static contact on_floor_far_along(const map *of, double u, double v) {
    contact at = on_floor(of, u, v);
    at.point[0] -= 246;
    return at;
}

TEST(a_sliding_plane_wraps) {
    const map of = map_of(LEVEL ", motion: {translate: {velocity: [1, 0, 0]}}", 0.1, NULL, NULL);
    for (uint64_t key = 0; key < 1000; key++)
        assert_int_equal(cell_of(&of, on_floor_far_along(&of, pt_uniform(key, 0), pt_uniform(key, 1))),
                         cell_of(&of, on_floor(&of, pt_uniform(key, 0), pt_uniform(key, 1))));
    check_map(of, on_floor, 4, even);
}

static contact on_wide_floor(const map *of, double u, double v) {
    contact at = on_floor(of, u, v);
    at.point[0] *= 1.5;
    return at;
}

static contact on_turntable(__attribute__((unused)) const map *of, double u, double v) {
    return (contact){.point = {M_SQRT2 * (2 * u - 1), M_SQRT2 * (2 * v - 1), 0}};
}

TEST(a_plane_covers_what_the_domain_sweeps) {
    check_map(
        map_of(LEVEL ", motion: {oscillate: {amplitude: [0.5, 0, 0.1], frequency: 1}}", 0.1, NULL, NULL),
        on_wide_floor, 6, even);
    check_map(map_of("plane: {point: [0.3, 0, 0], normal: [0, 0, 1]}, motion: {rotate: {point: [0, 0, 0], "
                     "axis: [0, 0, 1], rpm: 9}}",
                     0.1, NULL, NULL),
              on_turntable, 8, even);
}

/* ---- Boxes ---- */

/* From inside and outside in turn. */
static contact on_cube(const map *of, double u, double v) {
    const uint32_t face = (uint32_t)(6 * u);
    const double outward = face % 2 == 0 ? -1 : 1;
    const double half = of->wall->half_size[0];
    contact at = {.face = fmod(1e4 * v, 1) < 0.5 ? face : PT_OUTSIDE_FACE};
    double normal[3] = {0.3, -0.3, 0.3};
    normal[face / 2] = at.face == face ? -outward : outward;
    at.geometry.normal = pt_narrow(normal);
    at.point[face / 2] = outward * half;
    at.point[(face / 2 + 1) % 3] = (2 * (6 * u - face) - 1) * half;
    at.point[(face / 2 + 2) % 3] = (2 * v - 1) * half;
    return at;
}

static contact on_slab(const map *of, double u, double v) {
    contact at = on_floor(of, u, v);
    pt_scale_add3(at.point, 1, at.point, at.point);
    at.face = PT_OUTSIDE_FACE;
    at.geometry.normal.z = 1;
    return at;
}

TEST(a_box_has_a_grid_on_each_face_in_reach) {
    check_map(map_of("box: {min: [-1, -1, -1], max: [1, 1, 1]}", 0.19, NULL, NULL), on_cube, 24, even);
    check_map(map_of("box: {min: [-90, -80, -50], max: [70, 90, 0]}", 0.2, NULL, NULL), on_slab, 16, even);
    const map out_of_reach = map_of("box: {min: [-90, -90, -90], max: [90, 90, 90]}", 0.001, NULL, NULL);
    assert_int_equal(out_of_reach.cells.info.cell_count, 6);
    pt_scene_free(out_of_reach.scene);
}

/* ---- Surfaces of revolution ---- */

static contact on_cone(const map *of, double u, double v) {
    const pt_cone_shape *cone = &of->wall->cone;
    const double *ends = cone->radius;
    const double radius = sqrt(ends[0] * ends[0] + u * (ends[1] * ends[1] - ends[0] * ends[0]));
    const double share = ends[0] == ends[1] ? u : (radius - ends[0]) / (ends[1] - ends[0]);
    double aside[3];
    pt_cross3(cone->across, cone->axis, aside);
    contact at = {0};
    pt_scale_add3(cone->axis, (2 * share - 1) * cone->half_length, of->wall->point, at.point);
    pt_scale_add3(cone->across, radius * cos(2 * M_PI * v), at.point, at.point);
    pt_scale_add3(aside, radius * sin(2 * M_PI * v), at.point, at.point);
    return at;
}

static contact on_ball(__attribute__((unused)) const map *of, double u, double v) {
    const double radius = sqrt(u * (1 - u));
    return (contact){.point = {u - 0.4, radius * cos(2 * M_PI * v), radius * sin(2 * M_PI * v)}};
}

TEST(round_walls_have_rings_of_even_cells) {
    check_map(map_of("cylinder: {from: [0, 0, 0], to: [0.4, -0.8, 0.8], radius: 0.3}", 0.03, NULL, NULL),
              on_cone, 2 * M_PI * 0.3 * 1.2, even);
    check_map(map_of("cylinder: {from: [0, 0, 0], to: [0, 0, 0.4], radius: [0.5, 0.2]}", 0.04, NULL, NULL),
              on_cone, M_PI * 0.7 * 0.5, even);
    check_map(map_of("disk: {center: [0, 0.1, 0], normal: [1, 2, 3], radius: 0.5}", 0.03, NULL, NULL),
              on_cone, M_PI * 0.25, even);
    check_map(map_of("disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.5, hole: 0.2}", 0.1, NULL, NULL),
              on_cone, M_PI * 0.21, even);
    check_map(map_of("sphere: {center: [0.1, 0, 0], radius: 0.5}", 0.05, NULL, NULL), on_ball, M_PI, even);
    check_map(map_of("sphere: {center: [0.1, 0, 0], radius: 0.5}", 0.4, NULL, NULL), on_ball, M_PI, even);
}

/* ---- Periodic domains ---- */

static contact in_drum(__attribute__((unused)) const map *of, double u, double v) {
    return (contact){.point = {0.5 * cos(2 * M_PI * v), 2 * u - 1, 0.5 * sin(2 * M_PI * v)}};
}

TEST(a_wall_that_overhangs_counts_one_period) {
    const char *drum = "cylinder: {from: [0, -2, 0], to: [0, 9, 0], radius: 0.5}, "
                       "motion: {rotate: {point: [0, 0, 0], axis: [0, 1, 0], rpm: 9}}";
    check_map(map_of(drum, 0.1, "domain.periodic=[y]", NULL), in_drum, 2 * M_PI, even);
    check_map(map_of("disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 3}", 0.1, "domain.periodic=[x, y]",
                     NULL),
              on_floor, 4, even);
    const struct {
        const char *wall;
        double area;
    } cases[] = {{drum, 3 * 2 * M_PI},
                 {LEVEL, 3 * 4},
                 {"box: {min: [0, -5, 0], max: [0.3, 2, 0.2]}", 3 * 2},
                 {"disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 3, hole: 0.5}", 3 * (8 - M_PI / 4)}};
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++) {
        const map of = map_of(cases[k].wall, 0.1, "domain.periodic=[y]", "replicate=[1, 3, 1]");
        assert_relative(total_area(&of), cases[k].area, 1e-9);
        pt_scene_free(of.scene);
    }
}

/* ---- Meshes ---- */

typedef void sheet(double u, double v, double point[3]);

static double *area_up_to; /* each triangle of the last mesh */

/* A grid of quadrilaterals, each as two triangles that are wound either way. */
static void put_sheet(FILE *file, sheet *point_at, int columns, int rows) {
    for (int k = 0; k < columns * rows; k++) {
        for (int corner = 0; corner < 4; corner++) {
            const int column = k % columns + corner % 2;
            const int row = k / columns + corner / 2;
            double point[3];
            point_at((double)column / columns, (double)row / rows, point);
            fprintf(file, "v %.12f %.12f %.12f\n", point[0], point[1], point[2]);
        }
        fputs(k % 3 == 0 ? "f -4 -3 -1\nf -4 -1 -2\n" : "f -4 -1 -3\nf -4 -1 -2\n", file);
    }
}

static map mesh_map(sheet *point_at, int columns, int rows, double cell, const char *setting) {
    const char *path = scratch_path("sheet.obj");
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    put_sheet(file, point_at, columns, rows);
    assert_int_equal(fclose(file), 0);
    const map made = map_of(text("mesh: {file: '%s'}", path), cell, setting, NULL);
    const pt_mesh *mesh = &made.wall->mesh;
    area_up_to = take(mesh->triangle_count + 1, sizeof *area_up_to);
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const double(*corner)[3] = mesh->triangles[t].corner;
        double twice[3];
        pt_area_vector(corner[0], corner[1], corner[2], twice);
        area_up_to[t + 1] = area_up_to[t] + sqrt(pt_dot3(twice, twice)) / 2;
    }
    return made;
}

static double mesh_area(const map *of) {
    return area_up_to[of->wall->mesh.triangle_count];
}

static contact on_mesh(const map *of, double u, double v) {
    const double area = u * mesh_area(of);
    uint32_t t = 0;
    for (uint32_t step = 1U << 24; step > 0; step /= 2)
        t += t + step < of->wall->mesh.triangle_count && area_up_to[t + step] <= area ? step : 0;
    const double out = sqrt((area - area_up_to[t]) / (area_up_to[t + 1] - area_up_to[t]));
    const double weights[3] = {1 - out, out * (1 - v), out * v};
    contact at = {.geometry.triangle = t & (PT_MAX_TRIANGLES - 1)};
    memcpy(at.point, of->wall->point, sizeof at.point);
    for (int k = 0; k < 3; k++)
        pt_scale_add3(of->wall->mesh.triangles[t].corner[k], weights[k], at.point, at.point);
    return at;
}

static void check_mesh(map of, limits expected) {
    check_map(of, on_mesh, mesh_area(&of), expected);
}

/* 1.2 m by 0.6 m. */
static void skew_plate(double u, double v, double point[3]) {
    point[0] = 0.8 * u + 0.4 * v - 0.6;
    point[1] = -0.4 * u + 0.4 * v;
    point[2] = 0.8 * u - 0.2 * v - 0.5;
}

static void tube(double u, double v, double point[3]) {
    memcpy(point, in_drum(NULL, v, u).point, sizeof(double[3]));
}

static void long_tube(double u, double v, double point[3]) {
    tube(u, v, point);
    point[1] *= 1.3;
}

static void dome(double u, double v, double point[3]) {
    memcpy(point, on_ball(NULL, (1 - cos(M_PI * v)) / 2, u).point, sizeof(double[3]));
}

static void helicoid(double u, double v, double point[3]) {
    point[0] = (0.15 + 0.35 * v) * cos(8 * M_PI * u);
    point[1] = (0.15 + 0.35 * v) * sin(8 * M_PI * u);
    point[2] = 1.6 * u - 0.8;
}

/* Round the upper face, a rim, the lower face and a knife edge, for three columns. */
static void blade(double u, double v, double point[3]) {
    const long corner = lround(3 * u) % 3;
    point[0] = corner == 0 ? 0 : 0.6;
    point[1] = 0.5 * v;
    point[2] = corner == 0 ? 0 : corner == 1 ? 0.001 : -0.001;
}

TEST(a_flat_mesh_has_the_same_grid_whatever_its_triangles) {
    const int grids[][2] = {{1, 1}, {500, 1}, {97, 61}};
    for (size_t k = 0; k < PT_COUNT_OF(grids); k++) {
        const map of = mesh_map(skew_plate, grids[k][0], grids[k][1], 0.06, NULL);
        assert_int_equal(of.cells.info.polygon_count, 200);
        check_map(of, on_mesh, 0.72, (limits){1 - 1e-6, 1 + 1e-6, M_SQRT1_2, 0});
    }
}

TEST(curved_meshes_have_cells_of_about_the_size) {
    const map slivers = mesh_map(tube, 1000, 1, 0.08, NULL);
    assert_int_equal(slivers.cells.info.polygon_count, slivers.cells.info.cell_count);
    check_mesh(slivers, uneven);
    check_mesh(mesh_map(tube, 7, 1, 0.08, NULL), uneven);
    check_mesh(mesh_map(dome, 120, 60, 0.1, NULL), uneven);
    check_mesh(mesh_map(dome, 12, 6, 0.05, NULL), jagged);
    check_mesh(mesh_map(helicoid, 240, 3, 0.06, NULL), uneven);
}

TEST(the_faces_of_a_thin_blade_share_no_cell) {
    const map of = mesh_map(blade, 3, 4, 0.05, NULL);
    int *sides = take(of.cells.info.cell_count, sizeof *sides);
    for (uint64_t key = 0; key < 20000; key++) {
        const contact at = on_mesh(&of, pt_uniform(key, 0), pt_uniform(key, 1));
        if (at.point[0] < 0.599)
            sides[cell_of(&of, at)] |= at.point[2] > 0 ? 1 : 2;
    }
    assert_int_equal(of.cells.info.cell_count, 2 * 120);
    for (size_t k = 0; k < of.cells.info.cell_count; k++)
        assert_in_range(sides[k], 1, 2);
    check_mesh(of, even);
}

TEST(a_mesh_that_runs_through_a_seam_counts_one_period) {
    const map of = mesh_map(long_tube, 60, 3, 0.1, "domain.periodic=[y]");
    assert_relative(total_area(&of), mesh_area(&of) / 1.3, 1e-9);
    for (uint64_t key = 0; key < 1000; key++) {
        contact at = on_mesh(&of, pt_uniform(key, 0), pt_uniform(key, 1));
        const uint32_t cell = cell_of(&of, at);
        at.point[1] = remainder(at.point[1], 2);
        assert_int_equal(cell_of(&of, at), cell);
        assert_near(distance_to_centre(&of, at), 0, 1);
    }
    pt_scene_free(of.scene);
}

TEST(a_contact_carries_its_triangle) {
    const map of = mesh_map(skew_plate, 5, 4, 0.1, NULL);
    uint32_t listed[40];
    for (uint32_t t = 0; t < PT_COUNT_OF(listed); t++)
        listed[t] = t;
    for (uint64_t key = 0; key < 200; key++) {
        const contact at = on_mesh(&of, pt_uniform(key, 0), pt_uniform(key, 1));
        pt_sheet_search search = {of.wall->repeat,
                                  .radius = 0.01,
                                  .reach = 0.011,
                                  .listed = listed,
                                  .end = PT_COUNT_OF(listed),
                                  .in_reach = UINT32_MAX};
        pt_sheet_contact contacts[PT_MOST_SHEET_CONTACTS];
        search.found = (pt_sharing){contacts, .radius = 0.01F, .reach_squared = PT_LEAST_REACH_SQUARED};
        pt_wall_arm(of.wall, NULL, at.point, search.arm);
        pt_scale_add3(of.wall->mesh.triangles[0].normal, 0.009, search.arm, search.arm);
        pt_mesh_find_contacts(&of.wall->mesh, &search);
        assert_int_equal(search.found.count, 1);
        assert_int_equal(search.found.contacts[0].geometry.triangle, at.geometry.triangle);
    }
    pt_scene_free(of.scene);
}

TEST(any_cell_size_is_safe) {
    const map walls[] = {map_of(LEVEL, 1e6, NULL, NULL),
                         map_of("sphere: {center: [0, 0, 0], radius: 0.5}", 1e6, NULL, NULL),
                         mesh_map(skew_plate, 1, 1, 1e6, NULL)};
    const double areas[] = {4, M_PI, 0.72};
    for (size_t k = 0; k < PT_COUNT_OF(walls); k++) {
        assert_int_equal(walls[k].cells.info.cell_count, 1);
        assert_relative(total_area(&walls[k]), areas[k], 1e-9);
        assert_relative(pt_estimate_cells(walls[k].scene, 0, 1e-12), 1e24 * areas[k], 1e-9);
        assert_true(pt_estimate_map_bytes(walls[k].scene, 0, 1e-300) > 1e300);
        pt_scene_free(walls[k].scene);
    }
}

int test_map_cells(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_is_divided_within_the_domain),
        cmocka_unit_test(a_sliding_plane_wraps),
        cmocka_unit_test(a_plane_covers_what_the_domain_sweeps),
        cmocka_unit_test(a_box_has_a_grid_on_each_face_in_reach),
        cmocka_unit_test(round_walls_have_rings_of_even_cells),
        cmocka_unit_test(a_wall_that_overhangs_counts_one_period),
        cmocka_unit_test(a_flat_mesh_has_the_same_grid_whatever_its_triangles),
        cmocka_unit_test(curved_meshes_have_cells_of_about_the_size),
        cmocka_unit_test(the_faces_of_a_thin_blade_share_no_cell),
        cmocka_unit_test(a_mesh_that_runs_through_a_seam_counts_one_period),
        cmocka_unit_test(a_contact_carries_its_triangle),
        cmocka_unit_test(any_cell_size_is_safe),
    };
    return cmocka_run_group_tests_name("map_cells", tests, NULL, NULL);
}
