/* What setting columns and values, and adding and removing particles, do to a run. */
#include "tests/physics/subjects.h"
#include "tests/support/trial.h"

#define DT 1e-5
#define MASS (GRAIN_DENSITY * 4 / 3 * M_PI * 1e-9)
#define SOFT "dt=1e-5", "materials.grain.young=1e6"

static const char two[] = "particles.a={radius: 1e-3, positions: [[0.05, 0, 0], [-0.05, 0, 0]]}";
static const char dimer[] = "shapes.dimer={spheres: [[-1e-3, 0, 0, 1e-3], [1e-3, 0, 0, 1e-3]]}";
static const char pellet[] =
    "shapes.pellet={spheres: [[-4e-4, 0, 0, 1e-3], [4e-4, 0, 0, 1e-3]], bonds: glue}";
static const char glue[] = "bonds.glue={young: 1e5}";

static const float *floats_of(trial run, const char *name) {
    return copy_of_column(run, name).data;
}

TEST(a_force_and_a_torque_act_on_their_own_sphere_until_they_are_changed) {
    const trial run = start_lab(SET(SOFT, two));
    assert_near(floats_of(run, "external_force")[5], 0, 0);
    set_rows(run, "external_force", (float[]){0, 0, 0, 1e-4F, 0, 0});
    set_rows(run, "external_torque", (float[]){0, 0, 1e-9F, 0, 0, 0});
    assert_string_equal(pt_sim_column_name(run.sim, 10), "external_force");
    set_rows(run, "position", (double[]){0.05, 0.01, 0, -0.05, 0, 0});
    advance(run, 15000); /* one passes the other, and so they are sorted anew */
    const double t = 15000 * DT;
    assert_relative(particle_of(run, 1).velocity[0], 1e-4 / MASS * t, 1e-5);
    assert_relative(particle_of(run, 1).position[0] + 0.05, 1e-4 / MASS * t * t / 2, 1e-5);
    assert_relative(particle_of(run, 0).spin[2], 1e-9 / (0.4 * MASS * 1e-6) * t, 1e-5);
    assert_near(particle_of(run, 0).velocity[0], 0, 0);
    assert_near(particle_of(run, 1).spin[2], 0, 0);
    assert_near(floats_of(run, "external_force")[3], 1e-4F, 0);

    /* Each step gives the whole impulse of the force that it finds. */
    set_rows(run, "external_force", (float[]){0, 2e-4F, 0, 0, 0, 0});
    advance(run, 10);
    set_rows(run, "external_force", (float[6]){0});
    advance(run, 10);
    assert_relative(particle_of(run, 0).velocity[1], 2e-4 / MASS * 10 * DT, 1e-5);
    stop(run);
}

/* There are enough for the vector code. */
TEST(a_clump_answers_with_its_mass_and_inertia) {
    enum { COUNT = 40 };
    const char *lattice =
        "particles.a={shape: dimer, count: 40, orientation: [1, 0, 0, 0], pattern: lattice, "
        "fill: {box: {min: [-0.08, -0.08, -0.08], max: [0.08, 0.08, 0.08]}}}";
    const trial run = start_lab(SET(SOFT, dimer, lattice));
    float rows[COUNT][3] = {{0}};
    for (int k = 0; k < COUNT; k++)
        rows[k][2] = 1e-10F * (float)k;
    set_rows(run, "external_force", rows);
    set_rows(run, "external_torque", rows);
    advance(run, 100);
    for (int k = 0; k < COUNT; k++) {
        assert_relative(particle_of(run, (size_t)k).velocity[2], rows[k][2] / (2 * MASS) * 100 * DT, 1e-4);
        assert_relative(particle_of(run, (size_t)k).spin[2], rows[k][2] / (2 * 1.4 * MASS * 1e-6) * 100 * DT,
                        1e-4);
    }
    stop(run);
}

TEST(a_bond_passes_a_force_on_and_a_pellet_moves_as_one) {
    const trial run =
        start_lab(SET(SOFT, pellet, glue, "particles.a={shape: pellet, positions: [[0, 0, 0]]}"));
    set_rows(run, "external_force", (float[]){0, 0, 0, 1e-4F, 0, 0});
    advance(run, 1000);
    double *rows = (double *)copy_of_column(run, "position").data;
    rows[1] = rows[4] = 0.07;
    set_rows(run, "position", rows);
    advance(run, 1000);
    assert_relative(particle_of(run, 0).velocity[0], 1e-4 / (2 * MASS) * 2000 * DT, 1e-2);
    assert_relative(particle_of(run, 0).velocity[0] + particle_of(run, 1).velocity[0],
                    1e-4 / MASS * 2000 * DT, 1e-5);
    assert_near(particle_of(run, 0).position[1], 0.07, 1e-9);
    assert_int_equal(stats_of(run).bonds[0].intact, 1);
    MUST(pt_sim_remove_particles, run.sim, (int64_t[]){1, 1}, 2);
    const pt_stats stats = stats_of(run);
    assert_true(stats.count == 1 && stats.removed == 1 && stats.bonds[0].intact + stats.bonds[0].broken == 0);
    assert_near(floats_of(run, "external_force")[0], 1e-4F, 0);
    stop(run);
}

static void assert_rows_near(const pt_column *actual, const float *expected, double tolerance) {
    for (size_t k = 0; k < 3 * actual->count; k++)
        assert_near(((const float *)actual->data)[k], expected[k], tolerance);
}

/* Dashpots and friction make the half kick depend on what is set. The tolerances are a few roundings of the
 * largest values, 2 m/s and 2000 rad/s. */
TEST(a_motion_is_read_as_it_was_set_among_contacts) {
    const char *const names[] = {"shapes", "hertz-mixture", "damp-press", "linear-chute"};
    for (size_t n = 0; n < PT_COUNT_OF(names); n++) {
        const trial run = start(load_file(scene_path(names[n]), NULL));
        advance(run, 600);
        const size_t count = pt_sim_describe(run.sim).particles;
        float *velocities = (float *)floats_of(run, "velocity");
        float *spins = (float *)floats_of(run, "spin");
        for (size_t k = 0; k < 3 * count; k++)
            velocities[k] *= (float)(k % 5) * 0.5F - 1;
        set_rows(run, "velocity", velocities);
        for (int round = 0; round < 3; round++) {
            const pt_column seen[] = {copy_of_column(run, "velocity"), copy_of_column(run, "spin")};
            assert_rows_near(&seen[0], velocities, 1e-6);
            assert_rows_near(&seen[1], spins, 1e-3);
            if (round == 0)
                set_rows(run, "spin", memset(spins, 0, count * sizeof(float[3])));
            double *positions = (double *)copy_of_column(run, "position").data;
            for (size_t k = 0; round == 1 && k < count; k++)
                positions[3 * k + 2] += 1e-6 * (double)(k % 3);
            set_rows(run, "position", positions);
        }
        stop(run);
    }
}

TEST(a_set_clump_keeps_the_momentum_of_its_spin_and_orientation) {
    const trial run = start_lab(SET(SOFT, dimer, "particles.a={shape: dimer, positions: [[0, 0, 0]]}"));
    advance(run, 10);
    set_rows(run, "spin", (float[]){0, 100, 0});
    assert_relative(stats_of(run).rotational_energy, 1.4 * MASS * 1e-6 * 1e4, 1e-4);
    set_rows(run, "orientation", (float[]){2, 0, 0, 2}); /* its axis is now along the spin */
    assert_near(floats_of(run, "orientation")[3], sqrt(0.5), 1e-7);
    advance(run, 100);
    assert_relative(particle_of(run, 0).spin[1], 100, 1e-5);
    assert_relative(stats_of(run).rotational_energy, 0.4 * MASS * 1e-6 * 1e4, 1e-4);
    stop(run);
}

static double value_of(trial run, const char *path) {
    const char *json = NULL;
    MUST(pt_sim_get, run.sim, path, &json);
    return strtod(json, NULL);
}

TEST(added_particles_fall_from_where_they_are_put_with_new_ids) {
    const trial run = start_lab(
        SET(SOFT, two, pellet, glue, "gravity=[0, 0, -10]", "domain.periodic=[y]", "replicate=[1, 2, 1]"));
    advance(run, 100);
    MUST(pt_sim_remove_particles, run.sim, (int64_t[]){4, 2}, 2);
    pt_particles_def def = pt_default_particles_def();
    pt_id_range ids;
    def.count = 2;
    def.positions = (const double[][3]){{0, 0.25, 0}, {0.02, 0.35, 0.01}};
    def.radii = (const double[]){1e-3, 8e-3};
    def.velocities = (const double[][3]){{0, 0, 1}, {0, 0, 0}};
    MUST(pt_sim_add_particles, run.sim, &def, &ids);
    assert_true(ids.first == 5 && ids.count == 2 && stats_of(run).count == 4 && stats_of(run).removed == 2);
    assert_int_equal(stats_of(run).emitted, 2);
    advance(run, 1000);
    assert_near(particle_of(run, 2).position[2], 0.01 - 5e-4, 1e-8);
    assert_near(particle_of(run, 2).position[1], 0.25, 1e-9);
    assert_near(particle_of(run, 3).position[1], -0.05, 1e-9);
    assert_near(particle_of(run, 0).position[2], -5 * 0.011 * 0.011, 1e-8);
    assert_near(((const double *)copy_of_column(run, "age").data)[3], 0.01, 1e-15);

    def = (pt_particles_def){.count = 1,
                             .positions = (const double[][3]){{0, 0, 0}},
                             .spins = (const double[][3]){{0, 0, 10}},
                             .shape = "pellet",
                             .group = "pellets"};
    MUST(pt_sim_add_particles, run.sim, &def, &ids);
    assert_true(ids.first == 7 && ids.count == 2 && stats_of(run).bonds[0].intact == 1);
    assert_relative(particle_of(run, 5).velocity[1], 4e-3, 1e-5);
    assert_string_equal(pt_scene_describe(pt_sim_scene(run.sim))->group_names[2], "pellets");
    stop(run);
}

TEST(finer_particles_shorten_the_step_and_overlaps_are_warned_of) {
    const trial run = start_lab(SET(SOFT, two));
    advance(run, 10);
    pt_particles_def def = {
        .count = 1, .positions = (const double[][3]){{0, 0, 0}}, .radii = &(double){2e-5}};
    MUST(pt_sim_add_particles, run.sim, &def, NULL);
    assert_contains(pt_scene_warning(pt_sim_scene(run.sim), 0), "shortened from 1e-05 s");
    assert_true(value_of(run, "dt") < 0.3 * pt_scene_describe(pt_sim_scene(run.sim))->dt_limit);
    assert_near(stats_of(run).time, 10 * DT, 1e-18);
    def = (pt_particles_def){
        .count = 1, .positions = (const double[][3]){{0.0515, 0, 0}}, .radii = &(double){1e-3}};
    MUST(pt_sim_add_particles, run.sim, &def, NULL);
    assert_contains(pt_scene_warning(pt_sim_scene(run.sim), 0), "will throw grains");
    stop(run);
}

TEST(a_gate_that_is_set_to_end_lets_a_grain_fall) {
    const trial run = start_lab(SET(SOFT, FLOOR, "gravity=[0, 0, -10]", "materials.grain.restitution=0.1",
                                    "particles.a={radius: 1e-3, positions: [[0, 0, 1e-3]]}"));
    const char *json = NULL;
    advance(run, 3000);
    MUST_REFUSE("walls.floor.until: the scene gives no 'until'", pt_sim_get, run.sim, "walls.floor.until",
                &json);
    assert_relative(stats_of(run).wall_loads[0].force[2], -10 * MASS, 1e-3);
    set_values(run, SET(text("walls.floor.until=%.17g", stats_of(run).time)));
    assert_near(value_of(run, "walls.floor.until"), 0.03, 1e-15);
    MUST(pt_sim_get, run.sim, "walls.floor.plane", &json);
    assert_string_equal(json, "{\"point\": [0, 0, 0], \"normal\": [0, 0, 1]}");
    advance(run, 1000);
    assert_relative(particle_of(run, 0).velocity[2], -10 * 1000 * DT, 1e-3);
    assert_relative(stats_of(run).mean_loads[0].force[2], -10 * MASS * 3 / 4, 1e-3);
    stop(run);
}

TEST(a_recording_goes_on_through_a_set_unless_its_columns_change) {
    const trial run = start_lab(SET(SOFT, two));
    pt_recorder_def def = pt_default_recorder_def();
    pt_recorder *recorder = NULL;
    def.folder = scratch_path("recorded");
    set_values(run, SET("sinks.pit={log: true, region: {box: {min: [0, -1, -1], max: [1, 1, -1e-4]}}}"));
    MUST(pt_recorder_open, run.sim, &def, &recorder);
    MUST(pt_record_frame, recorder);
    set_values(run, SET("gravity=[0, 0, -10]"));
    advance(run, 500);
    MUST(pt_sim_remove_particles, run.sim, &(int64_t){2}, 1);
    MUST(pt_record_stats, recorder);
    MUST(pt_record_frame, recorder);
    assert_int_equal(stats_of(run).removed, 2);
    set_values(run, SET("probes.all={}"));
    MUST_REFUSE("changed the scene's columns", pt_record_stats, recorder);
    MUST(pt_recorder_close, recorder);
    stop(run);
}

int test_changes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_force_and_a_torque_act_on_their_own_sphere_until_they_are_changed),
        cmocka_unit_test(a_clump_answers_with_its_mass_and_inertia),
        cmocka_unit_test(a_bond_passes_a_force_on_and_a_pellet_moves_as_one),
        cmocka_unit_test(a_motion_is_read_as_it_was_set_among_contacts),
        cmocka_unit_test(a_set_clump_keeps_the_momentum_of_its_spin_and_orientation),
        cmocka_unit_test(added_particles_fall_from_where_they_are_put_with_new_ids),
        cmocka_unit_test(finer_particles_shorten_the_step_and_overlaps_are_warned_of),
        cmocka_unit_test(a_gate_that_is_set_to_end_lets_a_grain_fall),
        cmocka_unit_test(a_recording_goes_on_through_a_set_unless_its_columns_change),
    };
    return cmocka_run_group_tests_name("changes", tests, NULL, NULL);
}
