/* Fields: means over time on a grid. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define GRAIN_VOLUME (GRAIN_MASS / GRAIN_DENSITY)
#define PITCH 1.98e-3

static pt_mean_field field_of(trial run, size_t index) {
    pt_mean_field field;
    MUST(pt_sim_mean_field, run.sim, index, &field);
    return field;
}

static double solid_volume(trial run, size_t index) {
    const double *size = pt_scene_describe(run.scene)->mean_fields[index].cell_size;
    const pt_mean_field field = field_of(run, index);
    double volume = 0;
    for (size_t k = 0; k < field.count; k++)
        volume += field.cells[k].packing * size[0] * size[1] * size[2];
    return volume;
}

TEST(a_cell_has_the_volume_that_a_probe_finds_in_it) {
    enum { SIDE = 4, CELLS = SIDE * SIDE * SIDE };
    const char *overrides[CELLS + 3] = {
        grain_at(XYZ(1.13e-3, 1.31e-3, 1.07e-3)),
        "fields.all={region: {box: {min: [0, 0, 0], max: [0.0024, 0.0024, 0.0024]}}, cell: 0.0006}"};
    for (int k = 0; k < CELLS; k++) {
        const int index[3] = {k % SIDE, k / SIDE % SIDE, k / SIDE / SIDE};
        overrides[2 + k] =
            text("probes.p%d={region: {box: {min: %s, max: %s}}}", k,
                 yaml_vector(XYZ(6e-4 * index[0], 6e-4 * index[1], 6e-4 * index[2])),
                 yaml_vector(XYZ(6e-4 * (index[0] + 1), 6e-4 * (index[1] + 1), 6e-4 * (index[2] + 1))));
    }
    const trial run = start_lab(overrides);
    advance(run, 1);
    const pt_mean_field field = field_of(run, 0);
    for (int k = 0; k < CELLS; k++)
        assert_near(field.cells[k].packing, stats_of(run).probes[k].packing, 1e-3);
    assert_relative(solid_volume(run, 0), GRAIN_VOLUME, 1e-6);
    stop(run);
}

/* Its centres lie on periodic faces, and its branches along them. */
static trial start_lattice(const char *field, const char *replicate) {
    const char *sites = "";
    for (int k = 0; k < 27; k++)
        sites = text("%s%s,", sites,
                     yaml_vector(XYZ(PITCH * (k % 3), PITCH * (k / 3 % 3), PITCH * (int)(k / 9))));
    return start_lab(SET("domain={min: [0, 0, 0], max: [5.94e-3, 5.94e-3, 5.94e-3], periodic: [x, y, z]}",
                         "materials.grain.young=1e7",
                         text("particles.sites={radius: 1e-3, positions: [%s]}", sites), field, replicate));
}

TEST(a_pressed_lattice_has_love_and_webers_stress_in_every_cell) {
    static const char *const fields[] = {"fields.f={cell: 1}", "fields.f={cell: 1.98e-3}",
                                         "fields.f={cell: 1.98e-3, region: {box: {min: [-5e-4, -5e-4, "
                                         "-5e-4], max: [5.44e-3, 5.44e-3, 5.44e-3]}}}",
                                         "fields.f={cell: 1.98e-3, region: {box: {min: [-1.5e-3, 4.5e-3, "
                                         "3e-4], max: [2.46e-3, 6.48e-3, 2.28e-3]}}}"};
    for (size_t f = 0; f < 2 * PT_COUNT_OF(fields); f++) {
        const trial run =
            start_lattice(fields[f / 2], f % 2 == 0 ? "replicate=[1, 1, 1]" : "replicate=[2, 1, 3]");
        advance(run, 3);
        const pt_mean_field field = field_of(run, 0);
        for (const pt_mean_field_cell *cell = field.cells; cell < field.cells + field.count; cell++) {
            assert_relative(cell->packing, GRAIN_VOLUME / (PITCH * PITCH * PITCH), 1e-5);
            for (int k = XX; k <= YZ; k++)
                assert_near(cell->stress[k], k <= ZZ ? 3737.4 : 0, 0.5);
        }
        stop(run);
    }
}

TEST(grains_that_pass_each_other_have_a_temperature_and_a_stress) {
    const trial run = start_lab(
        SET("domain={min: [0, 0, 0], max: [0.01, 0.01, 0.01], periodic: [x, y]}", "dt=1e-6",
            "particles.a={radius: 1e-3, positions: [[0.005, 0.005, 0.002]], velocity: [3, 2, 0]}",
            "particles.b={radius: 1e-3, positions: [[0.005, 0.005, 0.008]], velocity: [1, -2, 0]}",
            "fields.both={cell: 0.01}", "fields.one={cell: [0.0025, 0.01, 0.005], group: a, every: 64}"));
    advance(run, 10000);
    const pt_mean_field_cell cell = field_of(run, 0).cells[0];
    const double density = 2 * GRAIN_MASS / 1e-6;
    assert_relative(cell.velocity[0], 2, 1e-6);
    assert_relative(cell.granular_temperature, (1.0 + 4.0) / 3, 1e-6);
    assert_relative(cell.stress[XX], density, 1e-6);
    assert_relative(cell.stress[XY], 2 * density, 1e-6);
    assert_relative(solid_volume(run, 1), GRAIN_VOLUME, 1e-6);
    const pt_mean_field one = field_of(run, 1);
    for (size_t k = 0; k < 4; k++) {
        assert_relative(one.cells[k].packing, 2 * GRAIN_VOLUME / 1e-6, 0.05);
        assert_near(one.cells[k].granular_temperature, 0, 1e-9);
        assert_near(one.cells[4 + k].packing, 0, 0);
    }
    stop(run);
}

/* The layers are a quarter of a diameter thick, and the first lie on the floor or in frozen grains. */
TEST(in_a_resting_bed_the_vertical_stress_is_the_weight_above) {
    static const char *const bases[] = {
        "seed=1",
        "particles.base={radius: 1e-3, frozen: true, positions: [[0.003, 0.003, 0], [0.009, 0, 0]]}"};
    for (size_t b = 0; b < PT_COUNT_OF(bases); b++) {
        const trial run =
            start(load_file(scene_path("resting-bed"),
                            SET("domain={min: [0, 0, -0.01], max: [0.012, 0.012, 0.05], periodic: [x, y]}",
                                "walls=[]", FLOOR, "particles=[]", bases[b],
                                "particles.bed={count: 200, radius: 0.001, fill: {box: {min: [0, 0, 0], max: "
                                "[0.012, 0.012, 0.02]}}}",
                                "fields.layers={region: {box: {min: [0, 0, 0], max: [0.012, 0.012, 0.006]}}, "
                                "cell: [1, 1, 5e-4], from: 0.12}")));
        advance_to(run, 0.15);
        const pt_mean_field field = field_of(run, 0);
        assert_int_equal(field.count, 12);
        for (size_t k = 0; k < field.count; k++) {
            double weight = 0;
            for (int part = 0; part < 10; part++)
                weight += weight_above(run, 5e-4 * ((double)k + 0.05 + 0.1 * part)) / 10;
            assert_relative(field.cells[k].stress[ZZ], weight / (0.012 * 0.012), 0.01);
        }
        stop(run);
    }
}

TEST(a_field_that_is_too_fine_or_not_a_box_is_refused) {
    const char *message = refusal_of(scene_path("lab"), SET("fields.f={cell: 1e-5}"));
    assert_contains(message, "8e+12 cells");
    assert_contains(message, " GB of memory");
    assert_contains(
        refusal_of(scene_path("lab"),
                   SET("fields.f={cell: 0.01, region: {sphere: {center: [0, 0, 0], radius: 0.1}}}")),
        "must be a box");
}

int test_mean_fields(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_has_the_volume_that_a_probe_finds_in_it),
        cmocka_unit_test(a_pressed_lattice_has_love_and_webers_stress_in_every_cell),
        cmocka_unit_test(grains_that_pass_each_other_have_a_temperature_and_a_stress),
        cmocka_unit_test(in_a_resting_bed_the_vertical_stress_is_the_weight_above),
        cmocka_unit_test(a_field_that_is_too_fine_or_not_a_box_is_refused),
    };
    return cmocka_run_group_tests_name("mean_fields", tests, NULL, NULL);
}
