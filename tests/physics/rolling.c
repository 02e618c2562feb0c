/* Resistance to rolling and twisting. impacts.c has further reference tables. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"

#define ROLLING_FRICTION 0.1
#define ROLLING "materials.grain.rolling_friction=0.1"
#define LINEAR "contact.model=linear", "materials.grain.stiffness=1000"

/* By the law's default spring, by a given one with a dashpot, in the linear model, and over edges. */
static trial start_variant(int variant, const char *gravity, const char *launch, const char *spin) {
    const char *grain = grain_at(XYZ(0, 0, resting_height(GRAIN_WEIGHT)));
#define COMMON DAMPED, ROLLING, "dt=auto", gravity, grain, launch, spin
    if (variant == 0)
        return start_lab(SET(COMMON, FLOOR));
    if (variant == 1)
        return start_lab(SET(COMMON, FLOOR, "materials.grain.rolling_stiffness=100",
                             "materials.grain.rolling_damping=0.01"));
    return variant == 2 ? start_lab(SET(COMMON, FLOOR, LINEAR))
                        : start_lab(SET(COMMON, mesh_wall(flat_grid(10, 1))));
#undef COMMON
}

TEST(a_rolling_grain_slows_steadily_and_stops) {
    const double stopping_time = 1.4 * 0.1 / (ROLLING_FRICTION * 9.81);
    for (int variant = 0; variant < 4; variant++) {
        const trial run = start_variant(variant, GRAVITY, "particles.probe.velocity=[0.06, 0.08, 0]",
                                        "particles.probe.spin=[-80, 60, 0]");
        advance_to(run, stopping_time / 2);
        assert_relative(stats_of(run).max_speed, 0.05, 0.005);
        advance_to(run, 1.3 * stopping_time);
        assert_relative(particle_of(run, 0).position[0], 0.06 * stopping_time / 2, 0.005);
        assert_relative(particle_of(run, 0).position[1], 0.08 * stopping_time / 2, 0.005);
        stop(run);
    }
}

/* From rest, in 0.1 s. */
static double rolled_down(int variant, double slope) {
    const trial run = start_variant(variant, text("gravity=[%.17g, 0, -9.81]", 9.81 * slope),
                                    "particles.probe.velocity=[0, 0, 0]", "particles.probe.spin=[0, 0, 0]");
    advance_to(run, 0.1);
    const double distance = particle_of(run, 0).position[0];
    stop(run);
    return distance;
}

TEST(a_grain_stays_on_a_gentle_slope_and_rolls_down_a_steep_one) {
    for (int variant = 0; variant < 4; variant++) {
        assert_near(rolled_down(variant, 0.8 * ROLLING_FRICTION), 0, 1e-6);
        assert_relative(rolled_down(variant, 0.25), 5.0 / 7 * 9.81 * (0.25 - ROLLING_FRICTION) * 0.01 / 2,
                        0.01);
    }
}

TEST(a_spin_about_the_normal_stops_unless_twisting_is_off) {
    for (int twists = 0; twists < 2; twists++) {
        const trial run =
            start(load_file(scene_path("spin"), twists ? NULL : SET("materials.ore.twisting_friction=0")));
        advance_to(run, 1.5);
        assert_near(particle_of(run, 0).spin[2], twists ? 0 : 50, 5e-5);
        stop(run);
    }
}

static double coefficient_at_wall(const char *const *overrides, const char *key) {
    pt_scene *scene = load_file(scene_path("one-sided"), overrides);
    const pt_pair_info pair = pt_scene_describe(scene)->pairs[1];
    double value = NAN;
    for (size_t k = 0; k < pair.count; k++)
        value = strcmp(pair.keys[k], key) == 0 ? pair.values[k] : value;
    pt_scene_free(scene);
    return value;
}

TEST(a_coefficient_that_one_material_gives_is_used_as_it_is) {
    assert_near(coefficient_at_wall(NULL, "rolling_damping"), 0.01, 0);
    assert_near(coefficient_at_wall(NULL, "tangential_damping"), 1, 0);
    assert_near(coefficient_at_wall(NULL, "twisting_friction"), 0.5, 0);
    assert_near(coefficient_at_wall(SET("materials.w.rolling_friction=null"), "rolling_friction"), 0.3, 0);
    assert_near(coefficient_at_wall(SET("materials.w.twisting_friction=0.2"), "twisting_friction"), 0.2, 0);
    assert_near(coefficient_at_wall(SET("materials.w.rolling_damping=auto"), "rolling_damping"), 0.01, 0);
    assert_near(
        coefficient_at_wall(SET("pairs=[{between: [a, w], rolling_damping: auto}]"), "rolling_damping_ratio"),
        0.3, 0);
    assert_near(coefficient_at_wall(SET("materials.w.tangential_damping=0"), "tangential_damping"), 0, 0);
    assert_near(coefficient_at_wall(SET("materials.w.rolling_friction=0"), "twisting_friction"), 0, 0);
    assert_near(
        coefficient_at_wall(SET("materials.w.rolling_friction=0", "materials.w.twisting_friction=0.2"),
                            "rolling_damping"),
        0.01, 0);
}

/* A sphere on a plane of its own material, as a row of `m2_rolling` or `m2_twist` has it. */
static trial start_row(const table_row *row, const char *keys, const char *launch, double gravity) {
    const double radius = (float)number(row, "R_m");
    return start_lab(
        SET(FLOOR, "dt=5e-7", text("gravity=[0, 0, %g]", -gravity),
            text("materials.grain={density: %g, young: %g, poisson: %g, restitution: %g, friction: %g, %s}",
                 number(row, "rho_kg_m3"), number(row, "E_Pa"), number(row, "nu"), number(row, "e"),
                 number(row, "mu"), keys),
            text("particles=[{radius: %.17g, positions: [[0, 0, %.17g]], %s}]", radius,
                 radius - number(row, "overlap0_m"), launch)));
}

TEST(m2_twist) {
    const table reference = read_table("m2_twist");
    assert_int_equal(reference.count, 4);
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        const double spin = number(row, "wz1");
        const trial run = start_row(row, text("twisting_friction: %g", number(row, "mu")),
                                    text("velocity: [0, 0, %g], spin: [0, 0, %g]", number(row, "vz1"), spin),
                                    number(row, "g"));
        if (number(row, "g") > 0) {
            advance_to(run, 0.995 * number(row, "stop_time_s"));
            assert_true(particle_of(run, 0).spin[2] > 0);
            advance_to(run, 1.005 * number(row, "stop_time_s"));
            assert_true(particle_of(run, 0).spin[2] < 0);
        } else {
            advance_to(run, 0.003);
            assert_relative(spin - particle_of(run, 0).spin[2], spin - number(row, "wz1_out"), 0.005);
        }
        stop(run);
    }
}

/* Where the table's dashpot is 0.3 of critical, it is left to the default. */
TEST(m2_rolling) {
    const table reference = read_table("m2_rolling");
    assert_int_equal(reference.count, 3);
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        const char *damping =
            cell_is(row, "eta", "0.3") ? "" : text("rolling_damping: %g", number(row, "c_r_Ns_m"));
        const trial run = start_row(
            row,
            text("rolling_friction: %g, rolling_stiffness: %g, %s", number(row, "mu_r"),
                 number(row, "k_r_N_m"), damping),
            text("velocity: [%g, 0, 0], spin: [0, %g, 0]", number(row, "vx1"), number(row, "wy1")), 9.81);
        while (particle_of(run, 0).velocity[0] > 0)
            advance(run, 200);
        assert_relative(particle_of(run, 0).position[0], number(row, "x_max_m"), 0.01);
        stop(run);
    }
}

/* Without friction, only the rolling torque acts: mu_r R* times the normal impulse. */
static double spin_lost_against(const char *partner) {
    const trial run = start_lab(SET(ROLLING, "materials.grain.friction=0",
                                    grain_flying(XYZ(0, 0, GRAIN_RADIUS), XYZ(0, 0, -1)),
                                    "particles.probe.spin=[0, 5000, 0]", partner));
    advance(run, 1500);
    const double lost = 5000 - particle_of(run, 0).spin[1];
    assert_near(particle_of(run, 0).velocity[0], 0, 0);
    stop(run);
    return lost;
}

TEST(the_torque_on_a_twin_is_half_that_on_a_plane) {
    const double on_plane = 2.5 * ROLLING_FRICTION * 2 / GRAIN_RADIUS;
    assert_relative(spin_lost_against(FLOOR), on_plane, 0.002);
    assert_relative(
        spin_lost_against("particles.twin={radius: 1e-3, positions: [[0, 0, -1e-3]], frozen: true}"),
        on_plane / 2, 0.002);
}

TEST(a_wall_takes_the_rolling_torque) {
    const trial run =
        start_variant(0, GRAVITY, "particles.probe.velocity=[0.1, 0, 0]", "particles.probe.spin=[0, 100, 0]");
    advance_to(run, 0.02);
    const pt_wall_load load = stats_of(run).wall_loads[0];
    assert_relative(load.force[0], 5.0 / 7 * ROLLING_FRICTION * GRAIN_WEIGHT, 0.005);
    assert_relative(load.torque[1] - GRAIN_WEIGHT * particle_of(run, 0).position[0],
                    ROLLING_FRICTION * GRAIN_WEIGHT * GRAIN_RADIUS, 0.005);
    stop(run);
}

int test_rolling(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rolling_grain_slows_steadily_and_stops),
        cmocka_unit_test(a_grain_stays_on_a_gentle_slope_and_rolls_down_a_steep_one),
        cmocka_unit_test(a_spin_about_the_normal_stops_unless_twisting_is_off),
        cmocka_unit_test(a_coefficient_that_one_material_gives_is_used_as_it_is),
        cmocka_unit_test(m2_twist),
        cmocka_unit_test(m2_rolling),
        cmocka_unit_test(the_torque_on_a_twin_is_half_that_on_a_plane),
        cmocka_unit_test(a_wall_takes_the_rolling_torque),
    };
    return cmocka_run_group_tests_name("rolling", tests, NULL, NULL);
}
