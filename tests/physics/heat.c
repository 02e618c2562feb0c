/* Conduction between grains, and with walls. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"

#define CONDUCTS "materials.grain.conductivity=200", "materials.grain.heat_capacity=400"
#define CAPACITY (400 * GRAIN_MASS)
#define HOT_FLOOR FLOOR, "walls.floor.temperature=400"
#define WALL_CONDUCTANCE (2 * 200 * sqrt(GRAIN_RADIUS * DEPTH))

static double temperature_of(trial run, size_t index) {
    return ((const double *)copy_of_column(run, "temperature").data)[index];
}

static const char *material_of(const table_row *row, const char *conductivity) {
    return text("{density: %g, young: %g, poisson: %g, real_young: %g, restitution: 0.3, friction: 0.5, "
                "heat_capacity: %g, conductivity: %g}",
                number(row, "rho_kg_m3"), number(row, "E_Pa"), number(row, "nu"), number(row, "E_real_Pa"),
                number(row, "c_J_kgK"), number(row, conductivity));
}

static const char *wall_of(const table_row *row, double x, int facing, const char *temperature) {
    return text("{material: wall, plane: {point: [%.12g, 0, 0], normal: [%d, 0, 0]}%s}", x, facing,
                !cell_is(row, temperature, "") ? text(", temperature: %g", number(row, temperature)) : "");
}

static trial start_row(const table_row *row) {
    const double radius = number(row, "R_m");
    const double first = radius - number(row, "wall_overlap_m");
    const double pitch = 2 * radius - number(row, "overlap_m");
    const int count = (int)number(row, "N");
    const char *grains = "";
    for (int k = 0; k < count; k++)
        grains = text("%s{material: %s, radius: %g, positions: [[%.12g, 0, 0]], temperature: %g}, ", grains,
                      k % 2 == 0 ? "odd" : "even", radius, first + k * pitch,
                      number(row, k == 0 ? "T_first0" : "T_rest0"));
    return start_lab(SET("dt=auto",
                         text("materials={odd: %s, even: %s, wall: %s}", material_of(row, "k_odd"),
                              material_of(row, "k_even"), material_of(row, "k_wall")),
                         text("walls=[%s, %s]", wall_of(row, 0, 1, "T_wall_first"),
                              wall_of(row, 2 * first + (count - 1) * pitch, -1, "T_wall_last")),
                         text("particles=[%s]", grains)));
}

TEST(m7_heat) {
    const table reference = read_table("m7_heat");
    assert_int_equal(reference.count, 3);
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        const trial run = start_row(row);
        const double step = number(row, "T_first0") - number(row, "T_rest0");
        advance(run, 1);
        if (step > 0)
            assert_relative((temperature_of(run, 1) - number(row, "T_rest0")) * CAPACITY /
                                stats_of(run).time / step,
                            number(row, "H_W_K"), 0.002);
        advance_to(run, number(row, "t_s"));
        assert_near(temperature_of(run, 0), number(row, "T_first"), 0.002 * 100);
        assert_near(temperature_of(run, (size_t)number(row, "N") - 1), number(row, "T_last"), 0.002 * 100);
        if (!cell_is(row, "steady_W", "")) {
            advance_to(run, 4);
            pt_sim_restart_means(run.sim);
            advance(run, 100);
            assert_relative(stats_of(run).mean_loads[0].heat, number(row, "steady_W"), 0.002);
            assert_relative(stats_of(run).mean_loads[1].heat, -number(row, "steady_W"), 0.002);
        }
        stop(run);
    }
}

static trial start_pressed(const char *wall, const char *second) {
    return start_lab(
        SET(CONDUCTS, grain_at(XYZ(0, 0, PRESSED)), "particles.probe.temperature=300", wall, second));
}

TEST(before_the_first_step_a_wall_gives_the_heat_of_the_instant) {
    const trial run = start_pressed(HOT_FLOOR);
    assert_relative(stats_of(run).mean_loads[0].heat, 100 * WALL_CONDUCTANCE, 1e-4);
    stop(run);
}

TEST(of_walls_that_coincide_one_conducts) {
    const trial run =
        start_lab(SET(CONDUCTS, "materials.grain.density=1e9", grain_at(XYZ(0, 0, PRESSED)),
                      "particles.probe.temperature=300", HOT_FLOOR,
                      "walls.liner={plane: {point: [0, 0, 0], normal: [0, 0, 1]}, temperature: 350}"));
    advance(run, 10);
    assert_near(stats_of(run).mean_loads[0].heat, 0, 0);
    assert_relative(stats_of(run).mean_loads[1].heat, 50 * WALL_CONDUCTANCE, 1e-4);
    stop(run);
}

TEST(a_wall_or_a_frozen_grain_with_no_temperature_insulates) {
    const char *const partners[] = {
        FLOOR, "particles.under={radius: 1e-3, positions: [[0, 0, -1e-3]], frozen: true}"};
    for (size_t k = 0; k < PT_COUNT_OF(partners); k++) {
        const trial run = start_pressed(partners[k], NULL);
        advance(run, 100);
        assert_near(temperature_of(run, 0), 300, 0);
        stop(run);
    }
}

TEST(a_frozen_grain_keeps_its_temperature_and_gives_heat) {
    const trial run = start_pressed(
        "particles.under={radius: 1e-3, positions: [[0, 0, -1e-3]], frozen: true, temperature: 400}", NULL);
    advance(run, 1);
    assert_relative(temperature_of(run, 0) - 300, 100 * WALL_CONDUCTANCE / sqrt(2) * 1e-7 / CAPACITY, 1e-4);
    assert_near(temperature_of(run, 1), 400, 0);
    stop(run);
}

/* Two spheres that only touch each other have twice the mass of one, and each lies on the floor. */
TEST(a_clump_has_one_temperature_and_the_heat_of_all_its_contacts) {
    const trial run =
        start_lab(SET(CONDUCTS, HOT_FLOOR, "shapes.pair={spheres: [[-1e-3, 0, 0, 1e-3], [1e-3, 0, 0, 1e-3]]}",
                      text("particles.probe={shape: pair, orientation: [1, 0, 0, 0], positions: [[0, 0, "
                           "%.9g]], temperature: 300}",
                           PRESSED)));
    advance(run, 1);
    assert_relative(temperature_of(run, 0) - 300, 100 * 2 * WALL_CONDUCTANCE * 1e-7 / (2 * CAPACITY), 0.001);
    stop(run);
}

TEST(grains_with_no_temperature_start_at_that_of_a_room) {
    const char *emitters = "emitters=[{radius: 1e-3, count: 1, count_rate: 1e6, region: {sphere: "
                           "{center: [0, 0, 0], radius: 0.01}}}, "
                           "{radius: 1e-3, count: 1, count_rate: 1e6, temperature: 500, region: "
                           "{sphere: {center: [0.05, 0, 0], radius: 0.01}}}]";
    const trial run = start_lab(SET(CONDUCTS, grain_at(XYZ(0, 0, 0.05)), emitters));
    advance(run, 2000);
    assert_int_equal(frame_of(run).count, 3);
    assert_near(temperature_of(run, 0), 293.15, 0);
    assert_near(temperature_of(run, 1), 293.15, 0);
    assert_near(temperature_of(run, 2), 500, 0);
    stop(run);
}

/* In J, from the columns. */
static double heat_in(trial run) {
    const double *temperatures = copy_of_column(run, "temperature").data;
    const pt_frame frame = frame_of(run);
    double heat = 0;
    for (size_t i = 0; i < frame.count; i++) {
        const char *material = pt_scene_describe(run.scene)->materials[frame.particles[i].material].name;
        heat += mass_of(&frame.particles[i], pt_scene_coefficient(run.scene, material, "density")) *
                pt_scene_coefficient(run.scene, material, "heat_capacity") * temperatures[i];
    }
    return heat;
}

static double spread_of_temperatures(trial run) {
    const pt_column column = copy_of_column(run, "temperature");
    double low = INFINITY;
    double high = 0;
    for (size_t i = 0; i < column.count; i++) {
        low = fmin(low, ((const double *)column.data)[i]);
        high = fmax(high, ((const double *)column.data)[i]);
    }
    return high - low;
}

TEST(an_insulated_stirred_bed_keeps_its_heat_for_a_million_steps) {
    skip_if_sanitized();
    const trial run = start(load_file(scene_path("stirred-bed"), NULL));
    const double heat = heat_in(run);
    const double mean = stats_of(run).probes[0].temperature;
    advance(run, 1000000);
    print_message("the heat has changed by %.3g of itself, and temperatures span %.3g K\n",
                  heat_in(run) / heat - 1, spread_of_temperatures(run));
    assert_relative(heat_in(run), heat, 1e-6);
    assert_relative(stats_of(run).probes[0].temperature, mean, 1e-6);
    assert_true(spread_of_temperatures(run) < 1);
    assert_true(stats_of(run).max_speed > 0.01);
    stop(run);
}

TEST(what_the_walls_give_is_what_the_bed_gains) {
    const trial run = start(load_file(scene_path("stirred-bed"), SET("walls.drum.temperature=900")));
    const double heat = heat_in(run);
    advance(run, 20000);
    assert_true(heat_in(run) > 1.05 * heat);
    assert_relative(stats_of(run).mean_loads[0].heat * stats_of(run).time, heat_in(run) - heat, 1e-6);
    stop(run);
}

/* The grains would take a step a hundred times as long. */
TEST(the_automatic_step_allows_for_a_small_heat_capacity) {
    const trial run = start_lab(SET(CONDUCTS, "materials.grain.heat_capacity=1e-4", "dt=auto",
                                    grain_at(XYZ(0, 0, PRESSED)), HOT_FLOOR));
    for (int step = 0; step < 50; step++) {
        const double before = temperature_of(run, 0);
        advance(run, 1);
        assert_true(temperature_of(run, 0) > before && temperature_of(run, 0) < 400);
    }
    stop(run);
}

int test_heat(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(m7_heat),
        cmocka_unit_test(before_the_first_step_a_wall_gives_the_heat_of_the_instant),
        cmocka_unit_test(of_walls_that_coincide_one_conducts),
        cmocka_unit_test(a_wall_or_a_frozen_grain_with_no_temperature_insulates),
        cmocka_unit_test(a_frozen_grain_keeps_its_temperature_and_gives_heat),
        cmocka_unit_test(a_clump_has_one_temperature_and_the_heat_of_all_its_contacts),
        cmocka_unit_test(grains_with_no_temperature_start_at_that_of_a_room),
        cmocka_unit_test(an_insulated_stirred_bed_keeps_its_heat_for_a_million_steps),
        cmocka_unit_test(what_the_walls_give_is_what_the_bed_gains),
        cmocka_unit_test(the_automatic_step_allows_for_a_small_heat_capacity),
    };
    return cmocka_run_group_tests_name("heat", tests, NULL, NULL);
}
