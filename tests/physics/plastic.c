/* Elasto-plastic adhesion. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"

#define PLASTIC "contact.model=plastic"
#define STEPS_TO_THE_PEAK 1000

static const char *material_of(const table_row *row, double density) {
    return text("materials.grain={density: %g, stiffness: %g, exponent: %g, plasticity: %.17g, "
                "adhesive_stiffness: %g, pull_off: %g, restitution: 1, friction: 0.5}",
                density, number(row, "k1"), number(row, "n"), 1 - number(row, "k1") / number(row, "k2"),
                number(row, "kc"), number(row, "f0_N"));
}

/* Takes a grain that is too heavy to be slowed so many steps deeper, or shallower. Returns the force there.
 */
static double press(trial run, double speed, int steps) {
    float velocities[2][3] = {{0, 0, (float)(steps > 0 ? -speed : speed)}};
    set_rows(run, "velocity", velocities);
    advance(run, (uint64_t)abs(steps));
    return contacts_of(run).contacts[0].force;
}

static trial start_touching(const char *material, const char *partner) {
    return start_lab(SET(PLASTIC, material, grain_at(XYZ(0, 0, (float)GRAIN_RADIUS)), partner));
}

static void check_cycle(const table_row *row, const char *partner) {
    const double speed = number(row, "dmax_m") / STEPS_TO_THE_PEAK / 1e-7;
    const double tolerance = 0.001 * number(row, "F_peak_N");
    trial run = start_touching(material_of(row, 1e12), partner);
    assert_near(press(run, speed, 1000), number(row, "F_peak_N"), tolerance);
    assert_near(press(run, speed, -50), number(row, "F_down_95_N"), tolerance);
    double strongest = 0;
    for (int step = 0; step < 649; step++)
        strongest = fmax(strongest, -press(run, speed, -1));
    assert_near(strongest, number(row, "pull_off_N"), tolerance);
    assert_near(press(run, speed, -1), number(row, "F_down_30_N"), tolerance);
    assert_near(press(run, speed, 100), number(row, "F_up_40_N"), tolerance);
    stop(run);
}

TEST(m6_load_cycles) {
    const table reference = read_table("m6_plastic_adhesive");
    assert_int_equal(reference.count, 4);
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        check_cycle(row, TWIN);
        check_cycle(row, FLOOR);
    }
}

/* 0 if they stick. */
static double rebound_ratio(const table_row *row, double speed, const char *dt) {
    const trial run = start_lab(SET(PLASTIC, material_of(row, number(row, "rho_kg_m3")), dt,
                                    grain_flying(XYZ(0, 0, GRAIN_RADIUS + 1e-8), XYZ(0, 0, -speed)), TWIN));
    advance_to(run, 0.01);
    const double parting = particle_of(run, 0).velocity[2] - particle_of(run, 1).velocity[2];
    const bool has_parted = contacts_of(run).count == 0;
    stop(run);
    return has_parted ? parting / speed : 0;
}

TEST(m6_impacts) {
    const table reference = read_table("m6_plastic_adhesive");
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        assert_near(rebound_ratio(row, number(row, "v_in"), "dt=2e-7"), number(row, "e_out"), 0.005);
        assert_near(rebound_ratio(row, number(row, "v_in"), "dt=auto"), number(row, "e_out"), 0.005);
        if (cell_is(row, "stick_speed", "all")) {
            assert_true(rebound_ratio(row, 2, "dt=2e-7") == 0);
        } else if (number(row, "stick_speed") == 0) {
            assert_true(rebound_ratio(row, 0.001, "dt=2e-7") > 0);
        } else {
            assert_true(rebound_ratio(row, 0.99 * number(row, "stick_speed"), "dt=2e-7") == 0);
            assert_true(rebound_ratio(row, 1.01 * number(row, "stick_speed"), "dt=2e-7") > 0);
        }
    }
}

TEST(with_a_modulus_it_loads_as_hertz_does) {
    check_push(start_lab(SET(PLASTIC, "materials.grain.plasticity=0.7", grain_at(XYZ(0, 0, PRESSED)), FLOOR)),
               PRESSING_FORCE, XYZ(0, 0, 1));
}

TEST(with_no_plasticity_it_rebounds_at_the_restitution) {
    const char *const materials[] = {
        "materials.grain.young=1e8", "materials.grain={density: 2500, stiffness: 1e4, friction: 0.5}",
        "materials.grain={density: 2500, stiffness: 2e6, exponent: 1.5, friction: 0.5}"};
    for (size_t k = 0; k < PT_COUNT_OF(materials); k++) {
        const trial run =
            start_lab(SET(PLASTIC, materials[k], "materials.grain.restitution=0.6",
                          grain_flying(XYZ(0, 0, GRAIN_RADIUS + 1e-8), XYZ(0, 0, -0.2)), FLOOR));
        advance_to(run, 0.001);
        assert_near(particle_of(run, 0).velocity[2] / 0.2, 0.6, 0.001);
        stop(run);
    }
}

/* It slides as it is pressed, so the limit is mu (k1 + kc) times the overlap. */
TEST(adhesion_adds_to_the_load_on_friction) {
    const char *material =
        "materials.grain={density: 1e12, stiffness: 1000, plasticity: 0.5, adhesive_stiffness: "
        "500, pull_off: 0.001, restitution: 1, friction: 0.2}";
    const trial run =
        start_lab(SET(PLASTIC, material, grain_flying(XYZ(0, 0, PRESSED), XYZ(1, 0, 0)), FLOOR));
    advance(run, 1000);
    assert_relative(stats_of(run).wall_loads[0].force[0], 0.2 * 1500 * DEPTH, 0.001);
    stop(run);
}

TEST(a_contact_forgets_its_dent_when_it_parts) {
    const trial run = start_touching(
        "materials.grain={density: 1e12, stiffness: 1000, plasticity: 0.75, restitution: 1, friction: 0}",
        FLOOR);
    press(run, 0.1, 1000);
    set_rows(run, "velocity", (float[]){0, 0, 0.1F});
    advance(run, 1100);
    assert_relative(press(run, 0.1, 300), 1000 * 2e-6, 0.001);
    stop(run);
}

/* It hits one floor, sticks, and slides on across a seam. */
TEST(a_dented_grain_is_not_thrown_by_a_flush_wall) {
    const char *const floors[] = {"{box: {min: [-0.05, -0.05, -0.01], max: [0, 0.05, 0]}}",
                                  "{box: {min: [0, -0.05, -0.01], max: [0.05, 0.05, 0]}}"};
    const char *material = "materials.grain={density: 2500, young: 5e6, poisson: 0.3, restitution: 0.3, "
                           "friction: 0, plasticity: 0.7, adhesive_stiffness: 1e5}";
    for (size_t first = 0; first < 2; first++) {
        const trial run = start_lab(SET(PLASTIC, "dt=1e-6", material,
                                        grain_flying(XYZ(-0.001, 0, GRAIN_RADIUS + 1e-8), XYZ(0.05, 0, -1)),
                                        text("walls=[%s, %s]", floors[first], floors[1 - first])));
        advance_to(run, 0.008);
        double fastest = 0;
        while (particle_of(run, 0).position[0] < 0.001) {
            advance(run, 20);
            fastest = fmax(fastest, fabsf(particle_of(run, 0).velocity[2]));
            assert_true(stats_of(run).time < 0.05);
        }
        print_message("it bobs at %.3g m/s\n", fastest);
        assert_true(fastest < 0.001);
        assert_relative(particle_of(run, 0).velocity[0], 0.05, 0.02);
        stop(run);
    }
}

int test_plastic(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(m6_load_cycles),
        cmocka_unit_test(m6_impacts),
        cmocka_unit_test(with_a_modulus_it_loads_as_hertz_does),
        cmocka_unit_test(with_no_plasticity_it_rebounds_at_the_restitution),
        cmocka_unit_test(adhesion_adds_to_the_load_on_friction),
        cmocka_unit_test(a_contact_forgets_its_dent_when_it_parts),
        cmocka_unit_test(a_dented_grain_is_not_thrown_by_a_flush_wall),
    };
    return cmocka_run_group_tests_name("plastic", tests, NULL, NULL);
}
