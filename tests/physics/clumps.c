/* Rigid clumps: their reference tables, what they conserve, and what is measured of them. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"

#include "kernels/physics/matrix.h"

#define DIMER "shapes.dimer={spheres: [[-0.0008, 0, 0, 0.001], [0.0008, 0, 0, 0.001]]}"
#define TOP "shapes.top={spheres: [[-0.004, 0, 0, 0.003], [0.004, 0, 0, 0.003], [0, 0.002, 0, 0.0035]]}"

static const char *clump_at(const char *shape, const double at[3]) {
    return text("particles.probe={material: grain, shape: %s, positions: [%s]}", shape, yaml_vector(at));
}

static const pt_shape_info *shape_of(trial run) {
    return pt_scene_describe(run.scene)->shapes;
}

static pt_matrix axes_of(trial run, size_t index) {
    double turn[4];
    orientation_of(run, index, turn);
    return pt_matrix_of(turn);
}

TEST(a_tilted_dimer_rebounds_as_the_table_says) {
    const table rows = read_table("m3_dimer_impact");
    for (const table_row *row = rows.rows; row < rows.rows + rows.count; row++) {
        const double half = number(row, "spacing_m") / 2;
        const double radius = number(row, "R_m");
        const double tilt = number(row, "tilt_deg") * M_PI / 180;
        const trial run = start_lab(
            SET(text("materials.grain={density: %g, young: %g, poisson: %g, restitution: %g, friction: %g}",
                     number(row, "rho_kg_m3"), number(row, "E_Pa"), number(row, "nu"), number(row, "e"),
                     number(row, "mu")),
                text("materials.plate={young: rigid, restitution: %g, friction: %g}", number(row, "e"),
                     number(row, "mu")),
                FLOOR, "walls.floor.material=plate", text("dt=%g", number(row, "dt_s")),
                text("shapes.dimer={spheres: [[%g, 0, 0, %g], [%g, 0, 0, %g]]}", -half, radius, half, radius),
                clump_at("dimer", XYZ(0, 0, radius + half * sin(tilt))),
                text("particles.probe.orientation=[%.17g, 0, %.17g, 0]", cos(tilt / 2), -sin(tilt / 2)),
                text("particles.probe.velocity=[%g, 0, %g]", number(row, "vx"), number(row, "vz"))));
        assert_relative(stats_of(run).mass, number(row, "mass_kg"), 1e-3);
        advance(run, (uint64_t)number(row, "steps"));
        const pt_particle clump = particle_of(run, 0);
        assert_near(clump.velocity[0], number(row, "vx_out"), 0.002);
        assert_near(clump.velocity[2], number(row, "vz_out"), 0.002);
        assert_near(radius * clump.spin[1], radius * number(row, "wy_out"), 0.002);
        stop(run);
    }
}

static trial start_top(const double spin[3], double dt) {
    return start_lab(SET(TOP, clump_at("top", XYZ(0, 0, 0)), text("dt=%g", dt), "materials.grain.young=1e4",
                         text("particles.probe.spin=%s", yaml_vector(spin))));
}

static double spin_about_own_y(trial run) {
    const pt_matrix axes = axes_of(run, 0);
    const pt_particle clump = particle_of(run, 0);
    return axes.row[0][1] * clump.spin[0] + axes.row[1][1] * clump.spin[1] + axes.row[2][1] * clump.spin[2];
}

static double next_flip(trial run) {
    for (const double before = spin_about_own_y(run); before * spin_about_own_y(run) > 0;)
        advance(run, 25);
    return pt_sim_describe(run.sim).time;
}

TEST(a_free_clump_tumbles_as_the_table_says) {
    const table rows = read_table("m3_tumbling");
    for (const table_row *row = rows.rows; row < rows.rows + rows.count; row++) {
        const double *spin = XYZ(number(row, "wx"), number(row, "wy"), number(row, "wz"));
        trial run = start_top(spin, 1e-4);
        advance_to(run, number(row, "t_s"));
        const pt_particle clump = particle_of(run, 0);
        const double *spin_out = XYZ(number(row, "wx_out"), number(row, "wy_out"), number(row, "wz_out"));
        assert_near(distance_between(XYZ(clump.spin[0], clump.spin[1], clump.spin[2]), spin_out), 0,
                    0.01 * sqrt(pt_dot3(spin_out, spin_out)));
        const pt_matrix axes = axes_of(run, 0);
        double arm[3];
        pt_sub3(shape_of(run)->spheres[0], shape_of(run)->center, arm);
        pt_apply(&axes, arm, arm);
        assert_near(distance_between(
                        arm, XYZ(number(row, "dx1_out"), number(row, "dy1_out"), number(row, "dz1_out"))),
                    0, 0.01 * sqrt(pt_dot3(arm, arm)));
        stop(run);

        run = start_top(spin, 1e-5); /* rounding in so many steps must not move a flip */
        const double first = next_flip(run);
        assert_relative(first, number(row, "first_flip_s"), 0.001);
        assert_relative(next_flip(run) - first, number(row, "flip_interval_s"), 0.001);
        stop(run);
    }
}

/* Of all clumps of the first shape about the origin, for a density of 1. */
static void angular_momentum(trial run, double total[3]) {
    const pt_shape_info *shape = shape_of(run);
    pt_matrix inertia;
    memcpy(&inertia, shape->inertia, sizeof inertia);
    total[0] = total[1] = total[2] = 0;
    for (size_t i = 0; i < frame_of(run).count; i++) {
        const pt_matrix axes = axes_of(run, i);
        const pt_matrix in_world = pt_rotated_tensor(&axes, &inertia);
        const pt_particle clump = particle_of(run, i);
        double own[3];
        double orbital[3];
        pt_apply(&in_world, XYZ(clump.spin[0], clump.spin[1], clump.spin[2]), own);
        pt_cross3(clump.position, XYZ(clump.velocity[0], clump.velocity[1], clump.velocity[2]), orbital);
        pt_scale_add3(orbital, shape->volume, own, own);
        pt_scale_add3(own, 1, total, total);
    }
}

/* At 0.001 and 0.03 radians a step. */
TEST(a_free_clump_keeps_its_momentum_and_energy_for_a_million_steps) {
    for (int fast = 0; fast < 2; fast++) {
        const trial run = start_top(fast ? XYZ(200, 160, 120) : XYZ(1, 10, 0.5), 1e-4);
        const double energy = stats_of(run).rotational_energy;
        double before[3];
        double after[3];
        angular_momentum(run, before);
        advance(run, 1000000);
        angular_momentum(run, after);
        assert_near(distance_between(before, after), 0, 1e-5 * sqrt(pt_dot3(before, before)));
        assert_relative(stats_of(run).rotational_energy, energy, 1e-3);
        stop(run);
    }
}

TEST(a_very_slow_spin_is_not_lost) {
    const trial run = start_lab(SET(TOP, clump_at("top", XYZ(0, 0, 0)), "particles.probe.spin=[0, 0, 0.01]",
                                    "particles.probe.orientation=[0.8, 0, 0, 0.6]"));
    advance(run, 100000);
    double turn[4];
    orientation_of(run, 0, turn);
    assert_relative(2 * (atan2(turn[3], turn[0]) - atan2(0.6, 0.8)), 1e-4, 0.01);
    stop(run);
}

TEST(colliding_clumps_keep_their_angular_momentum_and_without_friction_their_energy) {
    for (int rough = 0; rough < 2; rough++) {
        const trial run = start_lab(
            SET(TOP, clump_at("top", XYZ(0, 0, 0)), "particles.probe.spin=[30, -20, 50]",
                "particles.other={material: grain, shape: top, positions: [[0.004, 0.002, 0.012]]}",
                "particles.other.orientation=[0.5, 0.7, 0.1, -0.5]", "particles.other.velocity=[0, 0, -1]",
                text("materials.grain.friction=%g", 0.5 * rough), "dt=1e-6"));
        const double energy = stats_of(run).kinetic_energy + stats_of(run).rotational_energy;
        double before[3];
        double after[3];
        angular_momentum(run, before);
        advance_to(run, 0.02);
        angular_momentum(run, after);
        assert_true(particle_of(run, 0).velocity[2] < -0.1);
        assert_near(distance_between(before, after), 0, 1e-5 * sqrt(pt_dot3(before, before)));
        const double kept = (stats_of(run).kinetic_energy + stats_of(run).rotational_energy) / energy;
        assert_true(rough ? kept < 1 : fabs(kept - 1) < 1e-3);
        stop(run);
    }
}

/* With both spheres of the pair off centre, each clump's turning counts in the damping mass. */
TEST(two_clumps_part_at_the_restitution) {
    const trial run =
        start_lab(SET(DIMER, clump_at("dimer", XYZ(-0.0008, 0, 0)),
                      "particles.other={material: grain, shape: dimer, positions: [[0.0008, 0, 0.002]]}",
                      "particles.other.velocity=[0, 0, -0.01]", "materials.grain.restitution=0.5",
                      "materials.grain.friction=0"));
    advance(run, 4000);
    const pt_particle lower = particle_of(run, 0);
    const pt_particle upper = particle_of(run, 1);
    assert_near((upper.velocity[2] + 0.0008 * upper.spin[1] - lower.velocity[2] + 0.0008 * lower.spin[1]) /
                    0.01,
                0.5, 0.002);
    stop(run);
}

/* Of spheres of 1 mm in a level grid, `pitch` apart. */
static const char *slab_of(int columns, int rows, double pitch) {
    static char yaml[8192];
    size_t used = (size_t)snprintf(yaml, sizeof yaml, "shapes.slab={spheres: [");
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            used += (size_t)snprintf(yaml + used, sizeof yaml - used, "[%g, %g, 0, 0.001],", column * pitch,
                                     row * pitch);
    snprintf(yaml + used - 1, sizeof yaml - used, "]}");
    return yaml;
}

TEST(faces_of_many_spheres_that_meet_gain_no_energy_at_the_automatic_step) {
    static const struct {
        int columns, rows;
        double pitch;
    } slabs[] = {{60, 1, 0.0001}, {20, 1, 0.0002}, {12, 12, 0.001}};
    for (size_t k = 0; k < PT_COUNT_OF(slabs); k++) {
        const trial run = start_lab(SET(
            slab_of(slabs[k].columns, slabs[k].rows, slabs[k].pitch), clump_at("slab", XYZ(0, 0, 0)),
            "dt=auto", "particles.other={material: grain, shape: slab, positions: [[0, 0, 0.00201]]}",
            "particles.other.velocity=[0, 0, -6]",
            "materials.grain={density: 2500, young: 1e7, poisson: 0.3, restitution: 0.1, friction: 0.5}"));
        advance_to(run, 5e-4);
        const double parting = particle_of(run, 1).velocity[2] - particle_of(run, 0).velocity[2];
        assert_near(parting, 0, 0.1 * 6);
        stop(run);
    }
}

TEST(the_automatic_step_allows_for_the_swing_of_a_spinning_rod) {
    const double spin = 2400;
    const trial run =
        start_lab(SET(slab_of(30, 1, 0.002), clump_at("slab", XYZ(0, 0, 0)), "dt=auto",
                      text("particles.probe.spin=[0, %g, 0]", spin), "materials.grain.young=1e6"));
    advance(run, 100);
    assert_true(spin * 0.029 * pt_sim_describe(run.sim).time / 100 <= 0.1 * 0.001);
    stop(run);
}

TEST(a_stack_is_counted_and_weighed_as_whole_particles) {
    const trial run = start_lab(
        SET(DIMER, FLOOR, GRAVITY, DAMPED, "dt=auto",
            "particles.probe={material: grain, shape: dimer, positions: [[0, 0, 0.001], [0, 0, 0.003]]}",
            "probes.all={region: {box: {min: [-0.005, -0.005, -0.005], max: [0.005, 0.005, 0.005]}}}",
            "probes.all.stress=true"));
    advance_to(run, 0.02);
    const double volume = shape_of(run)->volume;
    const double weight = 9.81 * GRAIN_DENSITY * volume;
    const pt_stats stats = stats_of(run);
    assert_int_equal(stats.count, 2);
    assert_int_equal(stats.contacts, 1);
    assert_int_equal(stats.probes->count, 2);
    assert_near(stats.probes->coordination, 1, 0);
    assert_relative(stats.probes->packing, 2 * volume / 1e-6, 1e-5);
    assert_relative(stats.probes->stress[ZZ], weight * (0.001 + 0.003) / 1e-6, 0.01);
    assert_relative(stats.wall_loads->force[2], -2 * weight, 1e-3);
    const pt_contact_forces forces = contacts_of(run);
    assert_int_equal(forces.count, 4);
    for (const pt_contact_force *contact = forces.contacts; contact < forces.contacts + 4; contact++) {
        assert_int_equal(contact->id, 1);
        assert_near(contact->ends[0][0], 0, 1e-6);
        assert_near(fabs(contact->point[0]), 0.0008, 1e-6);
        assert_relative(contact->force, contact->wall < 0 ? weight / 2 : weight, 1e-3);
    }
    stop(run);
}

/* More partners than are counted at once, of which those in the waist touch both spheres. */
TEST(a_clump_among_fine_grains_counts_each_once) {
    const double radius = sqrt(0.00105 * 0.00105 - 0.0008 * 0.0008) - 1e-7;
    const char *ring = "";
    for (int k = 0; k < 40; k++)
        ring = text("%s%s[0, %.17g, %.17g]", ring, k > 0 ? ", " : "", radius * cos(k * M_PI / 20),
                    radius * sin(k * M_PI / 20));
    const trial run = start_lab(
        SET(DIMER, clump_at("dimer", XYZ(0, 0, 0)),
            text("particles.fines={material: grain, radius: 5e-5, positions: [%s]}", ring),
            "probes.all={region: {box: {min: [-0.005, -0.005, -0.005], max: [0.005, 0.005, 0.005]}}}"));
    assert_int_equal(contacts_of(run).count, 80);
    assert_int_equal(stats_of(run).contacts, 40);
    assert_relative(stats_of(run).probes->coordination, 80.0 / 41, 1e-12);
    stop(run);
}

TEST(a_sink_takes_a_clump_whole_once_its_centre_is_in) {
    const trial run =
        start_lab(SET(DIMER, clump_at("dimer", XYZ(0, 0, 0)), "particles.probe.velocity=[1, 0, 0]", "dt=1e-6",
                      "sinks.out={region: {box: {min: [0.0100005, -0.1, -0.1], max: [0.1, 0.1, 0.1]}}}"));
    const double mass = stats_of(run).mass;
    advance(run, 10000);
    assert_int_equal(stats_of(run).count, 1);
    advance(run, 1);
    assert_int_equal(stats_of(run).count, 0);
    assert_int_equal(stats_of(run).removed, 1);
    assert_relative(stats_of(run).sink_masses[0], mass, 1e-6);
    advance(run, 1000);
    stop(run);
}

TEST(the_force_and_torque_of_a_group_act_once_on_a_clump) {
    const trial run =
        start_lab(SET(DIMER, clump_at("dimer", XYZ(0, 0, 0)), "particles.probe.force=[0, 1e-3, 0]",
                      "particles.probe.torque=[[0, [0, 0, 0]], [1e-3, [0, 0, 2e-6]]]"));
    advance_to(run, 1e-3);
    assert_relative(particle_of(run, 0).velocity[1], 1e-6 / stats_of(run).mass, 1e-5);
    assert_relative(particle_of(run, 0).spin[2], 1e-9 / (GRAIN_DENSITY * shape_of(run)->inertia[2][2]), 1e-5);
    stop(run);
}

int test_clumps(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_dimer_rebounds_as_the_table_says),
        cmocka_unit_test(a_free_clump_tumbles_as_the_table_says),
        cmocka_unit_test(a_free_clump_keeps_its_momentum_and_energy_for_a_million_steps),
        cmocka_unit_test(a_very_slow_spin_is_not_lost),
        cmocka_unit_test(colliding_clumps_keep_their_angular_momentum_and_without_friction_their_energy),
        cmocka_unit_test(two_clumps_part_at_the_restitution),
        cmocka_unit_test(faces_of_many_spheres_that_meet_gain_no_energy_at_the_automatic_step),
        cmocka_unit_test(the_automatic_step_allows_for_the_swing_of_a_spinning_rod),
        cmocka_unit_test(a_stack_is_counted_and_weighed_as_whole_particles),
        cmocka_unit_test(a_clump_among_fine_grains_counts_each_once),
        cmocka_unit_test(a_sink_takes_a_clump_whole_once_its_centre_is_in),
        cmocka_unit_test(the_force_and_torque_of_a_group_act_once_on_a_clump)};
    return cmocka_run_group_tests_name("clumps", tests, NULL, NULL);
}
