/* Bonds: their reference tables, what they conserve, and how they form and break. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"

#include "kernels/physics/vec3.h"

#define RAMP_IN_PERIODS 10

/* `count` spheres that touch along x, of which the first is frozen and the last is the group `tip`. */
static pt_scene *load_beam(const table_row *row, int count, const char *const *more) {
    const double length = number(row, "L_m");
    const char *between = "";
    for (int k = 1; k < count - 1; k++)
        between = text("%s%s[%.17g, 0, 0]", between, k > 1 ? ", " : "", k * length);
    return load_text(
        text("domain: {min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0.1]}\ngravity: [0, 0, 0]\n"
             "materials: {grain: {density: %g, young: 1e5, poisson: 0.3, restitution: 1, friction: 0.5}}\n"
             "bonds: [{name: glue, young: %g, poisson: %g, radius: %g}]\nparticles:\n"
             "- {name: root, radius: %g, positions: [[0, 0, 0]], frozen: true}\n"
             "- {name: between, radius: %g, positions: [%s]}\n"
             "- {name: tip, radius: %g, positions: [[%.17g, 0, 0]]}\n",
             has_column(row, "rho_kg_m3") ? number(row, "rho_kg_m3") : GRAIN_DENSITY, number(row, "E_Pa"),
             number(row, "nu"), 2 * number(row, "rb_m") / length, length / 2, length / 2, between, length / 2,
             (count - 1) * length),
        more);
}

static const char *ramp(const char *key, const double value[3], double seconds) {
    return text("particles.tip.%s=[[0, [0, 0, 0]], [%.17g, %s]]", key, seconds, yaml_vector(value));
}

static pt_particle tip_of(trial run) {
    return particle_of(run, frame_of(run).count - 1);
}

static double tip_angle(trial run, int axis) {
    double turn[4];
    orientation_of(run, frame_of(run).count - 1, turn);
    return 2 * atan2(turn[1 + axis], turn[0]);
}

/* A ramp of whole periods leaves the lowest mode still. */
static trial load_slowly(const table_row *row, const char *key, const double load[3]) {
    const double seconds = RAMP_IN_PERIODS / number(row, "f1_Hz");
    const trial run = start(load_beam(row, (int)number(row, "N"), SET(ramp(key, load, seconds))));
    advance_to(run, 1.5 * seconds);
    return run;
}

TEST(a_cantilever_stretches_bends_and_twists_as_the_table_says) {
    const table rows = read_table("m4_cantilever");
    for (const table_row *row = rows.rows; row < rows.rows + rows.count; row++) {
        const double length = (number(row, "N") - 1) * number(row, "L_m");
        trial run = load_slowly(row, "force", XYZ(number(row, "F_N"), 0, 0));
        assert_relative(tip_of(run).position[0] - length, number(row, "stretch_m"), 0.005);
        stop(run);
        run = load_slowly(row, "force", XYZ(0, number(row, "F_N"), 0));
        assert_relative(tip_of(run).position[1], number(row, "deflection_m"), 0.005);
        stop(run);
        run = load_slowly(row, "torque", XYZ(number(row, "T_Nm"), 0, 0));
        assert_relative(tip_angle(run, 0), number(row, "twist_rad"), 0.005);
        stop(run);
    }
}

TEST(a_cantilever_bends_far_as_the_table_says) {
    const table rows = read_table("m4_cantilever");
    for (const table_row *row = rows.rows; row < rows.rows + rows.count; row++) {
        const double period = 1 / number(row, "f1_Hz");
        const trial run = start(
            load_beam(row, (int)number(row, "N"),
                      SET(ramp("force", XYZ(0, 0, number(row, "F_large_N")), 4 * RAMP_IN_PERIODS * period))));
        advance_to(run, 4.1 * RAMP_IN_PERIODS * period);
        assert_relative(tip_of(run).position[0] - (number(row, "N") - 1) * number(row, "L_m"),
                        number(row, "large_along_m"), 0.01);
        assert_relative(tip_of(run).position[2], number(row, "large_across_m"), 0.01);
        stop(run);
    }
}

/* When the tip next rises through a height. */
static double next_crossing(trial run, double height, uint64_t steps) {
    while (tip_of(run).position[1] > height)
        advance(run, steps);
    while (tip_of(run).position[1] < height)
        advance(run, steps);
    return pt_sim_describe(run.sim).time;
}

TEST(a_cantilever_has_the_frequency_and_the_step_limit_of_the_table) {
    const table rows = read_table("m4_cantilever");
    for (const table_row *row = rows.rows; row < rows.rows + rows.count; row++) {
        const int count = (int)number(row, "N");
        const double limit = number(row, "dt_limit_s");
        const char *force = text("particles.tip.force=[0, %g, 0]", number(row, "F_N"));
        const trial undamped = start(load_beam(row, count, SET("bonds.glue.damping=0")));
        assert_relative(pt_scene_describe(undamped.scene)->dt_limit, limit, 0.01);
        stop(undamped);
        trial run = start(load_beam(row, count, SET(force, "bonds.glue.damping=0.01")));
        const uint64_t steps = 1 + (uint64_t)(0.01 / number(row, "f1_Hz") / pt_scene_describe(run.scene)->dt);
        const double first = next_crossing(run, number(row, "deflection_m"), steps);
        double last = first;
        for (int k = 0; k < 8; k++)
            last = next_crossing(run, number(row, "deflection_m"), steps);
        assert_relative(8 / (last - first), number(row, "f1_Hz"), 0.01);
        stop(run);

        run = start(load_beam(row, count, SET(force, "bonds.glue.damping=0", text("dt=%g", 0.99 * limit))));
        advance(run, 20000);
        assert_near(tip_of(run).position[1], number(row, "deflection_m"), 1.1 * number(row, "deflection_m"));
        stop(run);
    }
}

/* Takes the loads to just short of those that should break a bond. */
static trial load_to_strength(const table_row *row, int count, const double force[3], const double torque[3],
                              double seconds) {
    const trial run =
        start(load_beam(row, count,
                        SET(text("bonds.glue.tensile_strength=%g", number(row, "sigma_c_Pa")),
                            text("bonds.glue.shear_strength=%g", number(row, "tau_c_Pa")),
                            ramp("force", XYZ(2 * force[0], 2 * force[1], 0), 2 * seconds),
                            ramp("torque", XYZ(2 * torque[0], 0, 2 * torque[2]), 2 * seconds))));
    advance_to(run, 0.995 * seconds);
    assert_int_equal(stats_of(run).bonds->intact, count - 1);
    assert_int_equal(stats_of(run).fragments, 1);
    return run;
}

static void check_breaks(trial run) {
    const double end = pt_sim_describe(run.sim).time * 1.005 / 0.995;
    while (stats_of(run).bonds->broken == 0 && stats_of(run).time < end)
        advance(run, 20);
    assert_int_equal(stats_of(run).bonds->broken, 1);
    assert_int_equal(stats_of(run).fragments, 2);
    stop(run);
}

TEST(each_load_breaks_a_bond_as_the_table_says) {
    const table rows = read_table("m4_breakage");
    const double *none = XYZ(0, 0, 0);
    for (const table_row *row = rows.rows; row < rows.rows + rows.count; row++) {
        const double length = number(row, "L_m");
        const double shear = number(row, "shear_N");
        trial run = load_to_strength(row, 2, XYZ(number(row, "pull_N"), 0, 0), none, 0.02);
        assert_relative(tip_of(run).position[0] - length, 0.995 * number(row, "pull_m"), 0.005);
        check_breaks(run);
        run = load_to_strength(row, 2, XYZ(0, shear, 0), XYZ(0, 0, -shear * length / 2), 0.02);
        assert_relative(tip_of(run).position[1], 0.995 * number(row, "shear_m"), 0.005);
        check_breaks(run);
        run = load_to_strength(row, 2, none, XYZ(0, 0, number(row, "bend_Nm")), 0.05);
        assert_relative(tip_angle(run, 2), 0.995 * number(row, "bend_rad"), 0.005);
        check_breaks(run);
        run = load_to_strength(row, 2, none, XYZ(number(row, "twist_Nm"), 0, 0), 0.02);
        assert_relative(tip_angle(run, 0), 0.995 * number(row, "twist_rad"), 0.005);
        check_breaks(run);
        const int count = (int)number(row, "N");
        check_breaks(
            load_to_strength(row, count, XYZ(0, number(row, "tip_break_N"), 0), none, 0.003 * count * count));
    }
}

static double largest_bond_force(trial run) {
    const pt_contact_forces forces = contacts_of(run);
    double largest = 0;
    for (const pt_contact_force *bond = forces.contacts; bond < forces.contacts + forces.count; bond++) {
        assert_int_equal(bond->bond, 0);
        largest = fmax(largest, -bond->force);
    }
    return largest;
}

TEST(a_spinning_body_neither_slows_nor_strains_more) {
    const trial run = start_lab(SET("bonds.glue={young: 1e8}", "dt=auto",
                                    "shapes.ell={bonds: glue, spheres: [[0, 0, 0, 0.001], [0.002, 0, 0, "
                                    "0.001], [0, 0.002, 0, 0.001], [0.004, 0, 0, 0.001]]}",
                                    "particles.probe={material: grain, shape: ell, positions: [[0, 0, 0]], "
                                    "orientation: [0.8, 0.6, 0, 0], spin: [0, -960, 280]}"));
    advance(run, 20000);
    const double energy = stats_of(run).kinetic_energy + stats_of(run).rotational_energy;
    const double force = largest_bond_force(run);
    assert_true(force > 0.01);
    advance(run, 300000);
    assert_relative(stats_of(run).kinetic_energy + stats_of(run).rotational_energy, energy, 1e-4);
    assert_relative(largest_bond_force(run), force, 1e-3);
    stop(run);
}

#define DEEP_PAIR                                                                                            \
    "dt=auto", "bonds.glue={young: 1e8, shear_strength: 1e3}",                                               \
        "particles.probe={material: grain, radius: 1e-3, positions: [[0, 0, 0]], spin: [50, 0, 0]}",         \
        "particles.other={material: grain, radius: 1e-3, positions: [[0.0014, 0, 0]], spin: [-50, 0, 0]}"

TEST(a_bond_that_breaks_in_overlap_releases_no_energy) {
    const trial run = start_lab(SET(DEEP_PAIR));
    assert_null(pt_scene_warning(run.scene, 0));
    const double energy = stats_of(run).rotational_energy;
    advance(run, 5000);
    assert_int_equal(stats_of(run).bonds->broken, 1);
    assert_near(stats_of(run).kinetic_energy, 0, 1e-6 * energy);
    stop(run);
}

/* Pushed in, they bear the load where they are. Pulled apart and pushed back, they meet at their surfaces. */
TEST(spheres_whose_bond_has_broken_still_collide) {
    for (int pull = 0; pull < 3; pull++) {
        const char *away = text("[%g, 0, 0]", pull == 2 ? 4e-4 : 1.2e-4 * pull);
        const trial run =
            start_lab(SET(DEEP_PAIR, DAMPED, "particles.probe.spin=[0, 0, 0]", "particles.probe.frozen=true",
                          text("particles.other.force=[[0.001, [0, 0, 0]], [0.001, %s], [0.011, %s], [0.011, "
                               "[-4e-4, 0, 0]]]",
                               away, away)));
        advance_to(run, 0.12);
        assert_relative(particle_of(run, 1).position[0], pull == 0 ? 0.0014 : 0.002, 0.001);
        assert_int_equal(stats_of(run).contacts, 1);
        assert_relative(contacts_of(run).contacts->force, 4e-4, 0.01);
        stop(run);
    }
}

TEST(bonds_form_at_their_time_between_their_kinds_and_across_their_gap) {
    const trial run = start_lab(SET("bonds.glue={young: 1e8, between: [left, right], gap: 0.05, at: 1e-4}",
                                    "particles.left={material: grain, radius: 1e-3, positions: [[0, 0, 0], "
                                    "[0, 0.002, 0], [0, 0.006, 0]]}",
                                    "particles.right={material: grain, radius: 5e-4, positions: [[0.00154, "
                                    "0, 0], [0.00156, 0.006, 0]]}"));
    advance(run, 999);
    assert_int_equal(stats_of(run).bonds->intact, 0);
    assert_int_equal(stats_of(run).fragments, 5);
    advance(run, 1);
    assert_int_equal(stats_of(run).bonds->intact, 1);
    assert_int_equal(stats_of(run).fragments, 4);
    assert_relative(stats_of(run).largest_fragment, 1.125 * GRAIN_MASS, 1e-6);
    stop(run);
}

TEST(a_bond_holds_one_clump_under_another) {
    const trial run = start_lab(
        SET(GRAVITY, "dt=auto", "bonds.glue={young: 1e8, damping: 1}",
            "shapes.dimer={spheres: [[-0.0008, 0, 0, 0.001], [0.0008, 0, 0, 0.001]]}",
            "particles.lower={material: grain, shape: dimer, positions: [[0.0008, 0, -0.002]]}",
            "particles.upper={material: grain, shape: dimer, positions: [[-0.0008, 0, 0]], frozen: true}"));
    advance(run, 50000);
    assert_int_equal(stats_of(run).bonds->intact, 1);
    assert_int_equal(stats_of(run).fragments, 1);
    assert_relative(largest_bond_force(run), 9.81 * stats_of(run).mass / 2, 0.01);
    assert_near(particle_of(run, 0).position[2], -0.002, 1e-7);
    stop(run);
}

int test_bonds(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cantilever_stretches_bends_and_twists_as_the_table_says),
        cmocka_unit_test(a_cantilever_bends_far_as_the_table_says),
        cmocka_unit_test(a_cantilever_has_the_frequency_and_the_step_limit_of_the_table),
        cmocka_unit_test(each_load_breaks_a_bond_as_the_table_says),
        cmocka_unit_test(a_spinning_body_neither_slows_nor_strains_more),
        cmocka_unit_test(a_bond_that_breaks_in_overlap_releases_no_energy),
        cmocka_unit_test(spheres_whose_bond_has_broken_still_collide),
        cmocka_unit_test(bonds_form_at_their_time_between_their_kinds_and_across_their_gap),
        cmocka_unit_test(a_bond_holds_one_clump_under_another)};
    return cmocka_run_group_tests_name("bonds", tests, NULL, NULL);
}
