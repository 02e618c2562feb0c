/* A probe's stress: Love and Weber's sum over the parts of the branches in its region, and the kinetic part.
 */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define PITCH 0.00198
#define LATTICE_STRESS 3737.4
#define ROOM_VOLUME 0.008

static const char *stress_probe(const char *name, const char *region) {
    return text("probes.%s={stress: true, region: %s}", name, region);
}

/* Simple cubic, in two tiles of 4 x 4 x 4. */
static trial start_lattice(const char *probe) {
    const char *positions = "";
    for (int k = 0; k < 64; k++) {
        const int at[3] = {k % 4, k / 4 % 4, k / 16};
        positions = text("%s%s, ", positions, yaml_vector(XYZ(at[0] * PITCH, at[1] * PITCH, at[2] * PITCH)));
    }
    return start_lab(SET("domain={min: [0, 0, 0], max: [0.00792, 0.00792, 0.00792], periodic: [x, y, z]}",
                         "replicate=[2, 1, 1]", "materials.grain.young=1e7",
                         text("particles.rows={radius: 1e-3, positions: [%s]}", positions), probe));
}

TEST(a_cubic_lattice_has_its_force_over_a_cells_face) {
    const char *const probes[] = {
        "probes.a={stress: true}",
        stress_probe("a", "{box: {min: [-0.0013, 0.007, 0.0004], max: [0.00266, 0.00898, 0.00238]}}"),
        stress_probe("a",
                     "{box: {min: [0, 0.00198, 0.00198], max: [0.00396, 0.00396, 0.00495]}}"), /* on rows */
        stress_probe("a", "{box: {min: [-1, -1, -1], max: [1, 1, 1]}}")};
    for (size_t k = 0; k < PT_COUNT_OF(probes); k++) {
        const trial run = start_lattice(probes[k]);
        const double *stress = stats_of(run).probes[0].stress;
        for (int part = XX; part <= YZ; part++)
            assert_near(stress[part], part <= ZZ ? LATTICE_STRESS : 0, 0.1);
        stop(run);
    }
}

/* The force between two standard grains whose centres are 2 PRESSED apart. */
static double pair_force(void) {
    return pressing_force(GRAIN_RADIUS / 2) * 2 * M_SQRT2;
}

/* The grains lie along (0.6, 0, 0.8), and touch at the origin. */
static trial start_pair(const char *more_of_second, const char *probe) {
    return start_lab(SET(text("particles.a={radius: 1e-3, positions: [%s]}",
                              yaml_vector(XYZ(-0.6 * PRESSED, 0, -0.8 * PRESSED))),
                         text("particles.b={radius: 1e-3, positions: [%s], %s}",
                              yaml_vector(XYZ(0.6 * PRESSED, 0, 0.8 * PRESSED)), more_of_second),
                         probe));
}

/* Ends the run. */
static void check_branch(trial run, double length, double volume) {
    const double pattern[] = {0.36, 0, 0.64, 0, 0.48, 0};
    const double stress = pair_force() * length / volume;
    for (int part = XX; part <= YZ; part++)
        assert_near(stats_of(run).probes[0].stress[part], stress * pattern[part], 2e-4 * stress);
    stop(run);
}

TEST(a_region_has_the_part_of_a_branch_that_lies_in_it) {
    const struct {
        const char *region;
        double length, volume;
    } cases[] = {{"{box: {min: [-1e-4, -1e-4, -1e-3], max: [2e-4, 1e-4, 1e-3]}}", 5e-4, 1.2e-10},
                 {"{sphere: {center: [0, 3e-4, 0], radius: 5e-4}}", 8e-4, M_PI / 6 * 1e-9},
                 {"{sphere: {center: [0, 6e-4, 0], radius: 5e-4}}", 0, 1},
                 {"{cylinder: {from: [0, 0, -2e-3], to: [0, 0, 2e-3], radius: 3e-4}}", 1e-3, M_PI * 3.6e-10},
                 {"{cylinder: {from: [0, 0, 0], to: [3e-4, 0, 4e-4], radius: 1e-4}}", 5e-4, M_PI * 5e-12},
                 /* Through the flank of a cone twice, and through a flatter one's flank and base. */
                 {"{cylinder: {from: [0, 0, -1e-3], to: [0, 0, 1e-3], radius: [5e-4, 1e-12]}}",
                  2.5e-4 / 0.8 + 2.5e-4 / 0.4, M_PI / 3 * 5e-10},
                 {"{cylinder: {from: [0, 0, -2e-4], to: [0, 0, 2e-4], radius: [8e-4, 1e-12]}}",
                  2.5e-4 + 4e-4 / 2.2, M_PI / 3 * 2.56e-10}};
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++)
        check_branch(start_pair("", stress_probe("p", cases[k].region)), cases[k].length, cases[k].volume);
}

TEST(each_grain_has_its_own_branch_even_if_it_is_frozen) {
    const char *const kinds[] = {"frozen: false", "frozen: true"};
    for (size_t k = 0; k < PT_COUNT_OF(kinds); k++) {
        check_branch(start_pair(kinds[k], "probes.p={stress: true}"), 2 * PRESSED, ROOM_VOLUME);
        check_branch(start_pair(kinds[k], "probes.p={stress: true, group: a}"), PRESSED, ROOM_VOLUME);
        check_branch(start_pair(kinds[k], "probes.p={stress: true, group: b}"), PRESSED, ROOM_VOLUME);
        check_branch(
            start_pair(kinds[k], stress_probe("p", "{sphere: {center: [5.4e-4, 0, 7.2e-4], radius: 5e-5}}")),
            1e-4, M_PI / 6 * 1e-12);
    }
}

TEST(motion_counts_about_the_mean_velocity) {
    const trial run =
        start_lab(SET("particles.a={radius: 1e-3, positions: [[0, 0, 0]], velocity: [101, 2, -3]}",
                      "particles.b={radius: 1e-3, positions: [[0.01, 0, 0]], velocity: [99, -2, 3]}",
                      "probes.p={stress: true}", "probes.plain={}",
                      stress_probe("empty", "{sphere: {center: [0, 0.05, 0], radius: 0.01}}")));
    const double products[] = {1, 4, 9, 2, -3, -6};
    const pt_probe_reading *probes = stats_of(run).probes;
    for (int part = XX; part <= YZ; part++) {
        assert_relative(probes[0].stress[part], 2 * GRAIN_MASS * products[part] / ROOM_VOLUME, 1e-5);
        assert_true(isnan(probes[1].stress[part]));
        assert_near(probes[2].stress[part], 0, 0);
    }
    stop(run);
}

TEST(a_thin_slab_of_a_resting_bed_bears_the_weight_above) {
    const double heights[] = {0, 0.0015, 0.004, 0.007};
    const char *slabs = "probes=[";
    for (size_t k = 0; k < PT_COUNT_OF(heights); k++)
        slabs = text("%s{stress: true, region: {box: {min: [-1, -1, %g], max: [1, 1, %g]}}}, ", slabs,
                     heights[k], heights[k] + 1e-6);
    const trial run = start_lab(SET(
        "domain={min: [0, 0, 0], max: [0.009, 0.009, 0.03], periodic: [x, y]}", GRAVITY, FLOOR, DAMPED,
        "dt=2e-5", "materials.grain.young=1e6", "materials.grain.rolling_friction=0.2", text("%s]", slabs),
        ("particles.a={radius: {uniform: [8e-4, 1.2e-3]}, count: 120, fill: {box: {min: [0, 0, 0], max: "
         "[0.009, 0.009, 0.024]}}}")));
    advance_to(run, 0.5);
    for (size_t k = 0; k < PT_COUNT_OF(heights); k++)
        assert_relative(stats_of(run).probes[k].stress[ZZ],
                        weight_above(run, heights[k] + 5e-7) / (0.009 * 0.009), 0.01);
    stop(run);
}

int test_stress(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cubic_lattice_has_its_force_over_a_cells_face),
        cmocka_unit_test(a_region_has_the_part_of_a_branch_that_lies_in_it),
        cmocka_unit_test(each_grain_has_its_own_branch_even_if_it_is_frozen),
        cmocka_unit_test(motion_counts_about_the_mean_velocity),
        cmocka_unit_test(a_thin_slab_of_a_resting_bed_bears_the_weight_above),
    };
    return cmocka_run_group_tests_name("stress", tests, NULL, NULL);
}
