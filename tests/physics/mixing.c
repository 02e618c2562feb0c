/* Lacey's index. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define SALT "materials.salt={density: 2000, young: 1e8, poisson: 0.3, restitution: 1, friction: 0.5}"
#define FOUR_CELLS 0.69473684 /* (0.25 - 0.085) / (0.25 - 0.25 / 20) */

/* Cubes of 0.01 m in a row along x from `start`, each with 20 grains, of which 2, 8, 12 and 18 are white. */
static const char *four_cells(double start) {
    const int white[] = {2, 8, 12, 18};
    const char *positions[2] = {"", ""};
    for (int cell = 0; cell < 4; cell++) {
        for (int k = 0; k < 20; k++) {
            const int at[3] = {k % 3, k / 3 % 3, k / 9};
            const char **list = &positions[k < white[cell]];
            *list = text("%s[%g, %g, %g], ", *list, start + 0.01 * cell + 0.002 + 0.003 * at[0],
                         0.002 + 0.003 * at[1], 0.002 + 0.003 * at[2]);
        }
    }
    return text("particles=[{name: dark, material: grain, radius: 1e-3, positions: [%s]}, {name: white, "
                "material: salt, radius: 5e-4, positions: [%s]}]",
                positions[0], positions[1]);
}

static double lacey_of(const char *const *overrides) {
    const trial run = start_lab(overrides);
    const double index = stats_of(run).probes[0].lacey;
    stop(run);
    return index;
}

TEST(equal_cells_follow_laceys_formula) {
    const char *const probes[] = {"of: salt, cell: 0.01", "of: white, cell: 0.01",
                                  "of: grain, cell: [0.01, 1, 0.05]"};
    for (size_t k = 0; k < PT_COUNT_OF(probes); k++)
        assert_near(lacey_of(SET(SALT, four_cells(0), text("probes.a={mixing: {%s}}", probes[k]))),
                    FOUR_CELLS, 1e-8);
}

TEST(the_grid_starts_at_the_regions_corner_even_outside_the_domain) {
    const char *const regions[] = {"{box: {min: [0.005, 0, 0], max: [0.045, 0.01, 0.01]}}",
                                   "{box: {min: [-0.995, -1, -1], max: [1, 1, 1]}}",
                                   "{sphere: {center: [0.025, 0, 0], radius: 0.03}}"};
    for (size_t k = 0; k < PT_COUNT_OF(regions); k++)
        assert_near(lacey_of(SET(SALT, four_cells(0.005),
                                 text("probes.a={region: %s, mixing: {of: salt, cell: 0.01}}", regions[k]))),
                    FOUR_CELLS, 1e-8);
}

TEST(a_cell_reaches_across_a_periodic_face_and_each_tile_has_its_own) {
    assert_near(
        lacey_of(SET(SALT, "domain={min: [0, 0, 0], max: [0.06, 0.01, 0.01], periodic: [x]}",
                     "replicate=[3, 1, 1]", four_cells(-0.014),
                     ("probes.a={region: {box: {min: [-0.014, 0, 0], max: [0.026, 1, 1]}}, mixing: {of: "
                      "salt, cell: 0.01}}"))),
        FOUR_CELLS, 1e-8);
}

TEST(strays_and_a_vast_empty_grid_change_nothing) {
    assert_near(
        lacey_of(SET(SALT, "domain={min: [-100, -100, -100], max: [100, 100, 100]}", four_cells(0),
                     "particles.strays={material: salt, radius: 1e-3, positions: [[90, 0, 0], [0, -90, 9]]}",
                     "probes.a={mixing: {of: salt, cell: 0.01}}")),
        FOUR_CELLS, 1e-8);
}

static const char *cloud(const char *name, int count, double low, double high) {
    return text("particles.%s={radius: 1e-5, count: %d, fill: {box: {min: [0, 0, %g], max: [0.1, 0.1, %g]}}}",
                name, count, low, high);
}

/* The finest cells hold 2.5 grains on average. */
TEST(a_random_mix_gives_1_and_layers_0_however_the_cells_are_filled) {
    const double cells[] = {0.005, 0.01, 0.03};
    for (size_t k = 0; k < PT_COUNT_OF(cells); k++) {
        const char *probe = text("probes.a={mixing: {of: one, cell: [%g, %g, 0.005]}}", cells[k], cells[k]);
        assert_near(lacey_of(SET(cloud("one", 6000, 0, 0.1), cloud("two", 14000, 0, 0.1), probe)), 1, 0.015);
        assert_near(lacey_of(SET(cloud("one", 600, 0, 0.03), cloud("two", 1400, 0.03, 0.1), probe)), 0, 0);
    }
}

TEST(one_kind_alone_has_no_index) {
    const char *const limits[] = {"group: dark", "material: salt",
                                  "region: {sphere: {center: [0, 0, 0.09], radius: 0.01}}"};
    for (size_t k = 0; k < PT_COUNT_OF(limits); k++)
        assert_true(isnan(lacey_of(
            SET(SALT, four_cells(0), text("probes.a={%s, mixing: {of: salt, cell: 0.01}}", limits[k])))));
}

int test_mixing(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_cells_follow_laceys_formula),
        cmocka_unit_test(the_grid_starts_at_the_regions_corner_even_outside_the_domain),
        cmocka_unit_test(a_cell_reaches_across_a_periodic_face_and_each_tile_has_its_own),
        cmocka_unit_test(strays_and_a_vast_empty_grid_change_nothing),
        cmocka_unit_test(a_random_mix_gives_1_and_layers_0_however_the_cells_are_filled),
        cmocka_unit_test(one_kind_alone_has_no_index),
    };
    return cmocka_run_group_tests_name("mixing", tests, NULL, NULL);
}
