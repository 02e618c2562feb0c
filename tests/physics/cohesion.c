/* JKR cohesion. impacts.c has the table of its impacts. */
#include "sim/scene/scene.h"
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"

#define ENERGY 0.025
#define STICKY "materials.grain.surface_energy=0.025", "materials.grain.restitution=0.3"
#define FROZEN_TWIN "particles.twin={radius: 1e-3, positions: [[0, 0, -1e-3]], frozen: true}"

#define STEPS_PER_GAP 1000

typedef struct pull {
    double strongest, gap, force_at[2];
} pull;

/* Forces at two overlaps are interpolated between steps. */
static pull follow_pull(trial run, const double overlaps[2]) {
    pull seen = {0, 0, {NAN, NAN}};
    pt_contact_force last = {0};
    for (int step = 0; step < 5 * STEPS_PER_GAP; step++) {
        const pt_contact_forces found = contacts_of(run);
        if (found.count == 0)
            return seen;
        const pt_contact_force now = found.contacts[0];
        for (int k = 0; k < 2; k++)
            if (last.overlap > overlaps[k] && now.overlap <= overlaps[k])
                seen.force_at[k] = now.force + (last.force - now.force) * (overlaps[k] - now.overlap) /
                                                   (last.overlap - now.overlap);
        seen.strongest = fmax(seen.strongest, -now.force);
        seen.gap = -now.overlap;
        last = now;
        advance(run, 1);
    }
    give_up("the neck never breaks");
}

/* The grain is so heavy that it keeps its speed. */
static void check_pull(const table_row *row, const char *partner) {
    const double radius = (float)number(row, "R_m");
    const double gap = number(row, "break_gap_m");
    pt_sim_def def = tested_def();
    def.skin = 0; /* the lists must then keep a neck by themselves */
    const trial run = start_with(
        load_file(
            scene_path("lab"),
            SET(text("materials.grain={density: 1e12, young: %g, poisson: %g, restitution: 1, friction: "
                     "0, surface_energy: %g}",
                     number(row, "E_Pa"), number(row, "nu"), number(row, "gamma_J_m2")),
                text("particles.a={radius: %.17g, positions: [[0, 0, %.17g]], velocity: [0, 0, %.17g]}",
                     radius, radius - 3 * gap, gap / STEPS_PER_GAP / 1e-7),
                partner)),
        def);
    const pull seen = follow_pull(run, (const double[]){0, number(row, "probe_overlap_m")});
    print_message("pull-off %.7g N at a gap of %.5g m; %.7g N at no overlap, %.7g N at the probe\n",
                  seen.strongest, seen.gap, seen.force_at[0], seen.force_at[1]);
    assert_relative(seen.strongest, number(row, "pull_off_N"), 0.001);
    assert_relative(seen.gap, gap, 0.005);
    assert_relative(seen.force_at[0], number(row, "force_at_zero_overlap_N"), 0.001);
    assert_relative(seen.force_at[1], number(row, "force_at_probe_N"), 0.001);
    stop(run);
}

TEST(x4_jkr_pull) {
    const table reference = read_table("x4_jkr_pull");
    assert_int_equal(reference.count, 2);
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        const double radius = (float)number(row, "R_m");
        if (cell_is(row, "body2", "sphere")) {
            check_pull(row, text("particles.b={radius: %.17g, positions: [[0, 0, %.17g]]}", radius, -radius));
        } else {
            check_pull(row, FLOOR);
            check_pull(row, mesh_wall(flat_grid(2, 2)));
        }
    }
}

/* Any value that is not finite would stop the run. Returns the speed at which they part. */
static double meet_at(double speed, uint64_t contacts) {
    const trial run =
        start_lab(SET(STICKY, grain_flying(XYZ(0, 0, GRAIN_RADIUS + 1e-8), XYZ(0, 0, -speed)), TWIN));
    advance(run, 100000);
    const double parting = particle_of(run, 0).velocity[2] - particle_of(run, 1).velocity[2];
    print_message("meeting at %g m/s, they part at %.4g m/s\n", speed, parting);
    assert_int_equal(stats_of(run).contacts, contacts);
    assert_relative(particle_of(run, 0).velocity[2] + particle_of(run, 1).velocity[2], -speed, 0.001);
    stop(run);
    return parting;
}

/* The law as docs/physics.md states it, integrated with the contact radius as the unknown. */
static double parting_by_the_law(double speed) {
    const double young = 1e8 / (2 * (1 - 0.3 * 0.3));
    const double radius = GRAIN_RADIUS / 2;
    const double mass = GRAIN_MASS / 2;
    const double alpha = -sqrt(5) * log(0.3) / hypot(M_PI, log(0.3));
    const double neck = sqrt(M_PI * ENERGY / young);
    const double dt = 1e-9;
    double contact = pow(2 * neck * radius, 2.0 / 3);
    while (contact > pow(1.5 * neck * radius, 2.0 / 3)) {
        const double elastic = 4 * young * (pow(contact, 3) / (3 * radius) - neck * pow(contact, 1.5));
        speed -= (elastic + alpha * sqrt(4.0 / 3 * mass * young * contact) * speed) / mass * dt;
        contact += speed * dt / (2 * contact / radius - neck / sqrt(contact));
    }
    return -speed;
}

TEST(with_damping_slow_grains_stick_and_fast_ones_part) {
    assert_near(meet_at(1e-4, 1), 0, 1e-6);
    assert_near(meet_at(1e-2, 1), 0, 1e-6);
    assert_relative(meet_at(1, 0), parting_by_the_law(1), 0.005);
}

/* Gravity lifts the grain off its partner, by a little more each time that it has settled. */
static void check_pull_off(const char *partner, double effective_radius) {
    const double expected = 3 * M_PI * ENERGY * effective_radius;
    const trial run = start_lab(SET(STICKY, "dt=1e-6", grain_at(XYZ(0, 0, GRAIN_RADIUS - 1e-7)), partner));
    double share = 0;
    while (contacts_of(run).count == 1 && share < 2) {
        share += share < 0.89 ? 0.1 : 0.004;
        MUST(pt_sim_set_gravity, run.sim, XYZ(0, 0, share * expected / GRAIN_MASS));
        advance(run, 3000);
    }
    print_message("it lets go at %.4g N\n", share * expected);
    assert_near(share, 1, 0.02);
    stop(run);
}

TEST(a_damped_neck_bears_the_pull_off_force) {
    check_pull_off(FROZEN_TWIN, GRAIN_RADIUS / 2);
    check_pull_off(FLOOR, GRAIN_RADIUS);
    check_pull_off(mesh_wall(flat_grid(2, 2)), GRAIN_RADIUS);
    check_pull_off("walls.bowl={sphere: {center: [0, 0, 0.002], radius: 0.002}}", 2 * GRAIN_RADIUS);
    check_pull_off("walls.rod={cylinder: {from: [-0.01, 0, -0.002], to: [0.01, 0, -0.002], radius: 0.002}}",
                   0.8 * GRAIN_RADIUS);
}

/* The gap is a fifth of that at which a neck would break. */
TEST(no_neck_forms_before_they_touch) {
    const char *const partners[] = {TWIN, FLOOR, mesh_wall(flat_grid(2, 2))};
    for (size_t k = 0; k < PT_COUNT_OF(partners); k++)
        check_untouched(start_lab(SET(STICKY, grain_at(XYZ(0, 0, GRAIN_RADIUS + 1.2e-8)), partners[k])));
}

/* It hangs by 0.95 of the pull-off force, so the neck spans a gap. */
TEST(a_neck_follows_a_grain_over_the_edges_of_a_mesh) {
    const double weight = 0.95 * 3 * M_PI * ENERGY * GRAIN_RADIUS;
    const trial run = start_lab(SET(STICKY, "dt=2e-6", mesh_wall(flat_grid(10, 0.5)),
                                    grain_flying(XYZ(0, 0, GRAIN_RADIUS - 1e-7), XYZ(0.03, 0.04, 0)),
                                    "particles.probe.spin=[-40, 30, 0]"));
    for (int stage = 1; stage <= 20; stage++) {
        MUST(pt_sim_set_gravity, run.sim, XYZ(0, 0, fmin(1, stage / 10.0) * weight / GRAIN_MASS));
        advance(run, 2000);
    }
    const pt_contact_forces found = contacts_of(run);
    assert_int_equal(found.count, 1);
    assert_true(found.contacts[0].overlap < 0);
    assert_relative(found.contacts[0].force, -weight, 0.001);
    assert_relative(stats_of(run).max_speed, 0.05, 0.001);
    stop(run);
}

/* The normal force is zero, and the load on friction is twice the pull-off force. */
TEST(an_unloaded_neck_has_friction) {
    const trial run =
        start_lab(SET(STICKY, FLOOR, "dt=1e-6", grain_flying(XYZ(0, 0, GRAIN_RADIUS - 1e-7), XYZ(1, 0, 0))));
    advance_to(run, 0.005);
    const pt_wall_load load = stats_of(run).wall_loads[0];
    assert_relative(load.force[0], 0.5 * 2 * 3 * M_PI * ENERGY * GRAIN_RADIUS, 0.001);
    assert_near(load.force[2], 0, 0.001 * load.force[0]);
    stop(run);
}

TEST(only_the_pairs_that_have_cohesion_stick) {
    const char *dry = "materials.dry={young: 1e8, poisson: 0.3, restitution: 0.3, friction: 0.5}";
    const char *grain = grain_flying(XYZ(0, 0, GRAIN_RADIUS + 1e-8), XYZ(0, 0, -1e-3));
    const trial parts = start_lab(SET(STICKY, dry, grain, FLOOR, "walls.floor.material=dry"));
    advance(parts, 20000);
    assert_near(particle_of(parts, 0).velocity[2], 0.3e-3, 0.005e-3);
    stop(parts);

    const trial sticks =
        start_lab(SET("materials.grain.restitution=0.3", dry, grain, FLOOR, "walls.floor.material=dry",
                      "pairs=[{between: [grain, dry], surface_energy: 0.025}]"));
    advance(sticks, 20000);
    assert_int_equal(contacts_of(sticks).count, 1);
    stop(sticks);
}

/* 0.001 rounds up in single precision. */
TEST(an_emitted_grain_leaves_the_reach_as_it_was) {
    const trial run = start_lab(SET(STICKY, "emitters=[{radius: 0.001, count: 1, count_rate: 1e6, region: "
                                            "{sphere: {center: [0, 0, 0], radius: 0.01}}}]"));
    advance(run, 2000);
    assert_true(particle_of(run, 0).radius > 0.001);
    pt_scene *saved = load_file(save(run, "emitted.snap"), NULL);
    assert_near(saved->largest_ever, 0.001, 0);
    pt_scene_free(saved);
    stop(run);
}

int test_cohesion(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(x4_jkr_pull),
        cmocka_unit_test(with_damping_slow_grains_stick_and_fast_ones_part),
        cmocka_unit_test(a_damped_neck_bears_the_pull_off_force),
        cmocka_unit_test(no_neck_forms_before_they_touch),
        cmocka_unit_test(a_neck_follows_a_grain_over_the_edges_of_a_mesh),
        cmocka_unit_test(an_unloaded_neck_has_friction),
        cmocka_unit_test(only_the_pairs_that_have_cohesion_stick),
        cmocka_unit_test(an_emitted_grain_leaves_the_reach_as_it_was),
    };
    return cmocka_run_group_tests_name("cohesion", tests, NULL, NULL);
}
