/* The mass properties and areas of walls, against closed forms. */
#include "sim/scene/mass.h"

#include "sim/base/numbers.h"
#include "tests/support/trial.h"
#include "tests/unit/subjects.h"

#include <stdio.h>

#define EXACT 1e-12
#define SAMPLED 3e-3
#define MOST_WALLS 8

#define WALLS(...) scene_of(SET(__VA_ARGS__), NULL)
#define TUBE "cylinder: {from: [0, 0, 0], to: [0, 0.6, 0.8], radius: 0.25}"
#define BASE "disk: {center: [0, 0, 0], normal: [0, 3, 4], radius: 0.25}"
#define LID "disk: {center: [0, 0.6, 0.8], normal: [0, -3, -4], radius: 0.3}"

static const double slant[3] = {0, 0.6, 0.8};

static pt_scene *scene_of(const char *const *walls, const char *const *overrides) {
    const char *yaml =
        "domain: {min: [-4, -4, -4], max: [4, 4, 4]}\n"
        "materials: {grain: {density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}}\n"
        "particles: [{name: one, material: grain, diameter: 0.02, positions: [[3.9, 3.9, 3.9]]}]\n"
        "walls:\n";
    for (int k = 0; walls[k] != NULL; k++)
        yaml = text("%s  - {name: w%d, material: grain, %s}\n", yaml, k, walls[k]);
    return load_text(yaml, overrides);
}

static pt_mass_properties mass_of_first(pt_scene *scene, uint32_t count) {
    const uint32_t walls[MOST_WALLS] = {0, 1, 2, 3, 4, 5, 6, 7};
    pt_mass_properties found;
    bool is_closed[PT_COUNT_OF(walls)];
    assert_true(pt_mass_of_walls(scene, walls, count, &found, is_closed));
    return found;
}

/* Frees the scene. */
static void check(pt_scene *scene, pt_mass_properties expected, double tolerance) {
    const pt_mass_properties found = mass_of_first(scene, scene->wall_count);
    const double largest = fmax(expected.inertia[0][0], fmax(expected.inertia[1][1], expected.inertia[2][2]));
    assert_relative(found.volume, expected.volume, tolerance);
    for (int i = 0; i < 3; i++) {
        assert_near(found.center[i], expected.center[i], tolerance);
        for (int k = 0; k < 3; k++)
            assert_near(found.inertia[i][k], expected.inertia[i][k], tolerance * largest);
    }
    pt_scene_free(scene);
}

/* ---- Closed forms ---- */

/* `about` and `across` are its moments of inertia for a mass of 1. */
static pt_mass_properties round_body(double volume, const double centre[3], const double axis[3],
                                     double about, double across) {
    pt_mass_properties made = {.volume = volume, .center = {centre[0], centre[1], centre[2]}};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            made.inertia[i][k] = volume * ((i == k) * across + (about - across) * axis[i] * axis[k]);
    return made;
}

static pt_mass_properties ball(const double centre[3], double r) {
    return round_body(4 * M_PI * r * r * r / 3, centre, slant, 0.4 * r * r, 0.4 * r * r);
}

static pt_mass_properties rod(const double centre[3], const double axis[3], double r, double length) {
    return round_body(M_PI * r * r * length, centre, axis, r * r / 2, r * r / 4 + length * length / 12);
}

static pt_mass_properties brick(pt_bounds box) {
    double size[3];
    pt_sub3(box.max, box.min, size);
    pt_mass_properties made = {.volume = size[0] * size[1] * size[2]};
    for (int i = 0; i < 3; i++) {
        made.center[i] = box.min[i] + size[i] / 2;
        made.inertia[i][i] = made.volume * (pt_dot3(size, size) - size[i] * size[i]) / 12;
    }
    return made;
}

/* `sign` is -1 to take the second away. */
static pt_mass_properties combined(pt_mass_properties a, double sign, pt_mass_properties b) {
    pt_mass_properties sum = {.volume = a.volume + sign * b.volume};
    double apart[3];
    pt_sub3(b.center, a.center, apart);
    pt_scale_add3(apart, sign * b.volume / sum.volume, a.center, sum.center);
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            sum.inertia[i][k] = a.inertia[i][k] + sign * b.inertia[i][k] +
                                sign * a.volume * b.volume / sum.volume *
                                    ((i == k) * pt_dot3(apart, apart) - apart[i] * apart[k]);
    return sum;
}

/* ---- Meshes ---- */

/* In squares whose winding is random. */
static void put_face(FILE *file, pt_bounds box, int face, int cuts) {
    for (int square = 0; square < cuts * cuts; square++) {
        for (int corner = 0; corner < 4; corner++) {
            const int steps[3] = {face % 2 * cuts, square / cuts + corner / 2,
                                  square % cuts + (corner == 1 || corner == 2)};
            fputs("v", file);
            for (int axis = 0; axis < 3; axis++) {
                const double share = (double)steps[(axis + 3 - face / 2) % 3] / cuts;
                fprintf(file, " %.17g", (1 - share) * box.min[axis] + share * box.max[axis]);
            }
            fputs("\n", file);
        }
        fputs(pt_uniform((uint64_t)face, (uint64_t)square) < 0.5 ? "f -4 -3 -2 -1\n" : "f -1 -2 -3 -4\n",
              file);
    }
}

/* A face gets as many cuts as its digit says, and a seventh digit meshes the first face again. */
static const char *mesh_of(const pt_bounds *boxes, size_t count, const char *cuts, const char *placing) {
    const char *path = scratch_path("boxes.obj");
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    for (size_t k = 0; k < count; k++)
        for (int face = 0; cuts[face] != '\0'; face++)
            put_face(file, boxes[k], face % 6, cuts[face] - '0');
    assert_int_equal(fclose(file), 0);
    return text("mesh: {file: '%s', %s}", path, placing);
}

static pt_scene *boxes_of(const pt_bounds *boxes, size_t count) {
    return WALLS(mesh_of(boxes, count, "111111", "scale: 1"));
}

TEST(a_mesh_is_exact_however_it_is_wound_cut_and_placed) {
    const pt_bounds bar = {{-0.25, -0.25, -1}, {0.25, 0.25, 1}};
    const char *cuts[] = {"111111", "333333", "123451", "1111112"};
    const char *turn = text("rotate: {axis: [-1, 0, 0], degrees: %.17g}", atan2(3, 4) * 180 / M_PI);
    for (size_t k = 0; k < PT_COUNT_OF(cuts); k++)
        check(WALLS(mesh_of(&bar, 1, cuts[k], turn)),
              round_body(0.5, XYZ(0, 0, 0), slant, 0.5 / 12, 4.25 / 12), EXACT);
    check(WALLS(mesh_of(&bar, 1, "123451", text("%s, translate: [1e6, 2e6, 0]", turn))),
          round_body(0.5, XYZ(1e6, 2e6, 0), slant, 0.5 / 12, 4.25 / 12), 1e-8);
}

TEST(a_cavity_is_taken_off_and_what_lies_in_it_is_added) {
    const pt_bounds boxes[] = {
        {{0, 0, 0}, {1, 2, 3}}, {{0.1, 0.1, 0.2}, {0.8, 1.5, 2}}, {{0.2, 0.3, 0.4}, {0.5, 1, 1}}};
    const pt_mass_properties hollow = combined(brick(boxes[0]), -1, brick(boxes[1]));
    check(boxes_of(boxes, 2), hollow, EXACT);
    check(boxes_of(boxes, 3), combined(hollow, 1, brick(boxes[2])), EXACT);
}

TEST(parts_that_only_touch_stay_exact) {
    const pt_bounds pairs[][2] = {{{{0, 0, 0}, {1, 1, 1}}, {{1, 0, 0}, {3, 1, 1}}},
                                  {{{0, 0, 0}, {1, 1, 1}}, {{1, 1, 0}, {3, 2, 1}}},
                                  {{{0, 0, 0}, {1, 1, 1}}, {{0.2, 0.1, 1}, {0.7, 0.8, 2}}}};
    for (size_t k = 0; k < PT_COUNT_OF(pairs); k++)
        check(boxes_of(pairs[k], 2), combined(brick(pairs[k][0]), 1, brick(pairs[k][1])), EXACT);
}

TEST(parts_that_overlap_count_once) {
    const pt_bounds sets[][3] = {
        /* two boxes, and what they share */
        {{{0, 0, 0}, {1, 1, 1}}, {{0.3, 0.2, 0.1}, {2, 1.5, 1.2}}, {{0.3, 0.2, 0.1}, {1, 1, 1}}},
        {{{0, 0, 0}, {2, 0.5, 1}}, {{0, 0, 0}, {0.7, 3, 1}}, {{0, 0, 0}, {0.7, 0.5, 1}}},
        {{{0, 0, 0}, {3, 0.05, 0.05}}, {{0, 0, 0}, {0.05, 3, 0.05}}, {{0, 0, 0}, {0.05, 0.05, 0.05}}},
        {{{-1, -1, 0}, {1, 1, 0.01}}, {{0, 0, 0}, {2, 2, 0.01}}, {{0, 0, 0}, {1, 1, 0.01}}}};
    for (size_t k = 0; k < PT_COUNT_OF(sets); k++)
        check(boxes_of(sets[k], 2),
              combined(combined(brick(sets[k][0]), 1, brick(sets[k][1])), -1, brick(sets[k][2])), SAMPLED);
}

TEST(an_open_mesh_has_only_an_area) {
    pt_scene *scene = WALLS(mesh_of(&(pt_bounds){{0, 0, 0}, {1, 2, 3}}, 1, "11111", "scale: 1"));
    assert_relative(pt_area_of_wall(scene, 0), 20, EXACT);
    check(scene, (pt_mass_properties){0}, 0);
}

TEST(weighing_gives_a_wall_no_sides) {
    pt_scene *scene = WALLS(mesh_of(&(pt_bounds){{2, 2, 2}, {3, 3, 3}}, 1, "111111", "scale: 1"));
    assert_relative(mass_of_first(scene, 1).volume, 1, EXACT);
    assert_null(scene->walls[0].closed_parts);
    pt_scene_free(scene);
}

/* ---- Other shapes ---- */

TEST(spheres_add_up_but_for_their_lens) {
    const char *first = "sphere: {center: [0, 0, 0], radius: 1}";
    check(WALLS(first, "sphere: {center: [1, 1, 1], radius: 0.5}"),
          combined(ball(XYZ(0, 0, 0), 1), 1, ball(XYZ(1, 1, 1), 0.5)), EXACT);
    /* Twice the integrals over a ball's slices from -1 to 1/2. */
    const double volume = 9 * M_PI / 4;
    const double about = 153 * M_PI / 160;
    const double across = about / 2 + 189 * M_PI / 160;
    check(WALLS(first, "sphere: {center: [0, 0.6, 0.8], radius: 1}"),
          round_body(volume, XYZ(0, 0.3, 0.4), slant, about / volume, across / volume), SAMPLED);
}

TEST(a_cylinder_counts_between_its_own_disks) {
    pt_scene *scene = WALLS(TUBE, BASE, LID);
    assert_near(mass_of_first(scene, 2).volume, 0, 0);
    assert_relative(pt_area_of_wall(scene, 0), M_PI / 2, EXACT);
    assert_relative(pt_area_of_wall(scene, 1), M_PI / 16, EXACT);
    check(scene, rod(XYZ(0, 0.3, 0.4), slant, 0.25, 1), EXACT);
    check(WALLS(TUBE, BASE, "disk: {center: [0, 0.3, 0.4], normal: [0, 3, 4], radius: 1}"),
          rod(XYZ(0, 0.15, 0.2), slant, 0.25, 0.5), EXACT);
    check(WALLS(TUBE, BASE, "disk: {center: [0, 0.6, 0.8], normal: [0, 3, 4], radius: 0.25, hole: 0.1}"),
          (pt_mass_properties){0}, 0);
    check(WALLS(TUBE, BASE, "disk: {center: [0, 0.6, 0.8], normal: [0, 3, 4], radius: 0.2}"),
          (pt_mass_properties){0}, 0);
}

TEST(a_tip_needs_no_disk) {
    const char *nose = "cylinder: {from: [0, 1.2, 1.6], to: [0, 0.6, 0.8], radius: [0, 0.25]}";
    const pt_mass_properties cone =
        round_body(M_PI / 48, XYZ(0, 0.75, 1), slant, 0.3 / 16, 0.15 / 16 + 3.0 / 80);
    const pt_mass_properties both = combined(cone, 1, rod(XYZ(0, 0.3, 0.4), slant, 0.25, 1));
    check(WALLS(nose), (pt_mass_properties){0}, 0);
    check(WALLS(nose, LID), cone, EXACT);
    check(WALLS(nose, TUBE, BASE), both, EXACT);
    check(WALLS(nose, TUBE, BASE, nose, TUBE), both, SAMPLED);
}

TEST(walls_of_different_shapes_count_once) {
    const pt_bounds cube = {{-1, -1, -1}, {1, 1, 1}};
    const char *box = "box: {min: [-1, -1, -1], max: [1, 1, 1]}";
    const char *mesh = mesh_of(&cube, 1, "111111", "scale: 1");
    const char *shaft = "cylinder: {from: [0, 0, 0], to: [0, 0, 3], radius: 0.8}";
    const char *foot = "disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.8}";
    const char *head = "disk: {center: [0, 0, 3], normal: [0, 0, 1], radius: 0.8}";
    const pt_mass_properties both = combined(brick(cube), 1, rod(XYZ(0, 0, 2), XYZ(0, 0, 1), 0.8, 2));
    check(WALLS(mesh, shaft, foot, head), both, SAMPLED);
    check(WALLS(shaft, foot, head, mesh), both, SAMPLED);
    check(WALLS(shaft, foot, head, box), both, SAMPLED);
    check(WALLS(box, "sphere: {center: [0.5, 0, 0], radius: 0.5}"), brick(cube), SAMPLED);
}

TEST(endless_walls_count_one_period) {
    pt_scene *scene = scene_of(SET("box: {min: [-9, 0, 0], max: [9, 1, 2]}",
                                   "cylinder: {from: [-9, -2, 0], to: [9, -2, 0], radius: 0.5}",
                                   "plane: {point: [0, 0, -3], normal: [0, 0, 1]}"),
                               SET("domain.periodic=[x]", "replicate=[3, 1, 1]"));
    assert_relative(pt_area_of_wall(scene, 0), 48, EXACT);
    assert_relative(pt_area_of_wall(scene, 1), 8 * M_PI, EXACT);
    assert_relative(pt_area_of_wall(scene, 2), 64, EXACT);
    check(scene,
          combined(brick((pt_bounds){{-4, 0, 0}, {4, 1, 2}}), 1, rod(XYZ(0, -2, 0), XYZ(1, 0, 0), 0.5, 8)),
          EXACT);
}

int test_mass(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_is_exact_however_it_is_wound_cut_and_placed),
        cmocka_unit_test(a_cavity_is_taken_off_and_what_lies_in_it_is_added),
        cmocka_unit_test(parts_that_only_touch_stay_exact),
        cmocka_unit_test(parts_that_overlap_count_once),
        cmocka_unit_test(an_open_mesh_has_only_an_area),
        cmocka_unit_test(weighing_gives_a_wall_no_sides),
        cmocka_unit_test(spheres_add_up_but_for_their_lens),
        cmocka_unit_test(a_cylinder_counts_between_its_own_disks),
        cmocka_unit_test(a_tip_needs_no_disk),
        cmocka_unit_test(walls_of_different_shapes_count_once),
        cmocka_unit_test(endless_walls_count_one_period),
    };
    return cmocka_run_group_tests_name("mass", tests, NULL, NULL);
}
