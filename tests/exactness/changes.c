/* Changes of a simulation's particles and scene between steps are as exact as its steps. */
#include "tests/exactness/outcome.h"
#include "tests/exactness/subjects.h"

#include <malloc.h>

static const char *const settable[] = {"position", "radius", "velocity",       "spin",           "material",
                                       "frozen",   "group",  "external_force", "external_torque"};

static float *floats_of(trial run, const char *name) {
    return (float *)copy_of_column(run, name).data;
}

static size_t count_of(trial run) {
    return pt_sim_describe(run.sim).particles;
}

static void scale_column(trial run, const char *name, float factor) {
    float *rows = floats_of(run, name);
    for (size_t k = 0; k < 3 * count_of(run); k++)
        rows[k] *= factor;
    set_rows(run, name, rows);
}

static void slow_down(trial run) {
    scale_column(run, "velocity", 0.5F);
}

static void reverse_spins(trial run) {
    scale_column(run, "spin", -1);
}

/* Only every other particle feels it. */
static void oppose(trial run, const char *load, const char *motion, float factor) {
    float *rows = floats_of(run, motion);
    for (size_t k = 0; k < 3 * count_of(run); k++)
        rows[k] *= k / 3 % 2 == 0 ? -factor : 0;
    set_rows(run, load, rows);
}

static void drag(trial run) {
    oppose(run, "external_force", "velocity", 1e-3F);
}

static void brake(trial run) {
    oppose(run, "external_torque", "spin", 1e-10F);
}

static void let_go(trial run) {
    scale_column(run, "external_force", 0);
}

static void lift(trial run) {
    double *rows = (double *)copy_of_column(run, "position").data;
    for (size_t k = 0; k < count_of(run); k++)
        rows[3 * k + 2] += 2e-6;
    set_rows(run, "position", rows);
}

static void remove_some(trial run) {
    const int32_t *ids = copy_of_column(run, "id").data;
    const size_t count = count_of(run);
    MUST(pt_sim_remove_particles, run.sim, (int64_t[]){ids[count - 1], ids[count / 2], ids[count / 3]}, 3);
}

/* In place of a sphere that is taken out for it. */
static void add_one(trial run) {
    const pt_particle old = particle_of(run, count_of(run) * 2 / 3);
    pt_particles_def def = pt_default_particles_def();
    def.count = 1;
    def.positions = &old.position;
    def.radii = &(double){0.9 * old.radius};
    def.velocities = (const double[][3]){{0.1, 0, -0.1}};
    MUST(pt_sim_remove_particles, run.sim, &(int64_t){old.id}, 1);
    def.material = pt_scene_describe(pt_sim_scene(run.sim))->materials[old.material].name;
    MUST(pt_sim_add_particles, run.sim, &def, NULL);
}

/* In a scene with bonds, that is the one that add_one has brought. */
static size_t loose_row(trial run) {
    const uint32_t *groups = copy_of_column(run, "group").data;
    size_t row = count_of(run) - 1;
    while (strcmp(pt_scene_describe(pt_sim_scene(run.sim))->group_names[groups[row]], "added") != 0)
        row--;
    return row;
}

static void flip_frozen(trial run) {
    uint8_t *rows = (uint8_t *)copy_of_column(run, "frozen").data;
    rows[loose_row(run)] ^= 1;
    set_rows(run, "frozen", rows);
}

static void swell(trial run) {
    float *rows = floats_of(run, "radius");
    rows[loose_row(run)] *= 1.11F;
    set_rows(run, "radius", rows);
}

static void regroup(trial run) {
    set_rows(run, "group", take(count_of(run), sizeof(uint32_t)));
    set_rows(run, "material", take(count_of(run), sizeof(int32_t)));
}

static void tilt(trial run) {
    set_values(run, SET("gravity=[2, 0, -20]"));
}

static void turn(trial run) {
    pt_column column;
    if (pt_sim_describe_column(run.sim, "orientation", &column, &(pt_error){0}) != PT_OK)
        return;
    float *rows = floats_of(run, "orientation");
    for (size_t k = 0; k < count_of(run); k++)
        rows[4 * k + 1] += 1e-3F;
    set_rows(run, "orientation", rows);
}

static void (*const script[])(trial run) = {slow_down,   drag, reverse_spins, brake,       lift,
                                            remove_some, drag, add_one,       flip_frozen, swell,
                                            flip_frozen, tilt, turn,          let_go,      regroup};

static outcome run_script(const char *name, pt_sim_def def, bool restarts) {
    trial run = start_with(load_file(scene_path(name), NULL), def);
    advance(run, 320);
    for (size_t k = 0; k < PT_COUNT_OF(script); k++) {
        script[k](run);
        run = restarts ? restart(run, def) : run;
        advance(run, k % 3 * 11);
    }
    return end_after(run, 60);
}

TEST(no_setting_or_restart_changes_a_changed_run) {
    const char *const names[] = {"shapes", "funnel", "mixer", "driven", "damp-press"};
    for (size_t k = 0; k < PT_COUNT_OF(names); k++) {
        const outcome plain = run_script(names[k], plain_def(), false);
        pt_sim_def def = tested_def();
        def.skin = 0;
        assert_same_outcome(run_script(names[k], def, true), plain, text("%s with restarts", names[k]));
        def.skin = 0.8;
        def.threads = 2;
        def.block_size = 32;
        assert_same_outcome(run_script(names[k], def, false), plain, text("%s with a wide skin", names[k]));
    }
}

static pt_bytes mean_loads_of(trial run) {
    const size_t bytes = pt_scene_describe(pt_sim_scene(run.sim))->wall_count * sizeof(pt_mean_load);
    return (pt_bytes){memcpy(take(bytes + 1, 1), stats_of(run).mean_loads, bytes), bytes};
}

TEST(setting_what_was_read_changes_no_bit) {
    for (size_t sample = 0; sample < SAMPLE_COUNT; sample++) {
        const trial plain = start(load_sample(sample));
        const trial run = start(load_sample(sample));
        advance(plain, 260);
        advance(run, 200);
        for (size_t k = 0; k < PT_COUNT_OF(settable); k++)
            set_rows(run, settable[k], copy_of_column(run, settable[k]).data);
        advance(run, 60);
        assert_true(same_bytes(mean_loads_of(run), mean_loads_of(plain)));
        assert_same_outcome(end_after(run, 0), end_after(plain, 0), sample_name(sample));
    }
}

TEST(a_set_is_a_restart_with_overrides) {
    const struct {
        const char *name;
        const char *const *overrides;
    } cases[] = {
        {"shapes",
         SET("materials.ore.friction=0.1", "bonds.binder.tensile_strength=100", "emitters.hail=null")},
        {"shapes", SET("walls.paddle=null", "walls.back=null", "sinks=null", "materials.ore.young=3e8")},
        {"shapes",
         SET("materials.ore.surface_energy=0", "materials.clay.surface_energy=0",
             "materials.steel.surface_energy=0", "group_loads=null", "walls.floor.map={cell: 0.004}")},
        {"hertz-mixture", SET("dt=3e-6", "probes.all={}", "bonds.glue={young: 1e5, gap: 0.1}")},
        {"hertz-mixture",
         SET("walls=null", "pairs=null", "sinks.low={region: {sphere: {center: [0, 0, 0], radius: 0.01}}}")},
        {"funnel", SET("walls.side.cylinder.radius=0.012", "gravity=[0, 1, -5]")},
        {"driven", SET("gravity=[0, 0, -3]")},
        {"mixer", SET("dt=auto")},
        {"shapes", SET("walls.paddle.body=null", "walls.paddle.mesh.translate=[0.003, 0, 0.011]")},
        {"lab",
         SET("particles.a={radius: 4e-3, count: 20, fill: {sphere: {center: [0, 0, 0], radius: 0.05}}}",
             FLOOR, "walls.floor.plane.point=[0, 0, -0.06]", "walls.floor.body={mass: 1, free: [z]}")},
    };
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++) {
        const trial run = start(load_file(scene_path(cases[k].name), NULL));
        const outcome first = outcome_of(run);
        advance(run, 300);
        const trial loaded = start(load_file(save(run, "before.snap"), cases[k].overrides));
        set_values(run, cases[k].overrides);
        set_rows(run, "group", copy_of_column(run, "group").data); /* frees that scene for another */
        assert_same_outcome(outcome_of(run), outcome_of(loaded), text("case %zu at once", k));
        advance(run, 200);
        assert_same_outcome(outcome_of(run), end_after(loaded, 200), text("case %zu", k));
        MUST(pt_sim_rewind, run.sim);
        assert_same_outcome(end_after(run, 0), first, text("case %zu, rewound", k));
    }
}

static void refuse_row(trial run, const char *part, const char *name, size_t row, const void *value) {
    const pt_column column = copy_of_column(run, name);
    memcpy((char *)column.data + row * pt_row_size(&column), value, pt_row_size(&column));
    MUST_REFUSE(part, pt_sim_set_column, run.sim, &column);
}

/* The first two rows are frozen clumps, and the last is a sphere of a pellet. */
static void refuse_columns(trial run) {
    const size_t last = 2 + 14 + 6 + 23;
    const pt_particle rice = particle_of(run, 5);
    const double *bonded = particle_of(run, last).position;
    refuse_row(run, "velocity: particle 4 is given a value that is not finite", "velocity", 3,
               (float[]){0, NAN, 0});
    refuse_row(run, "external_force: particle 4 is given", "external_force", 3, (float[]){INFINITY, 0, 0});
    refuse_row(run, "spin: particle 2 is frozen", "spin", 1, (float[]){0, 1, 0});
    refuse_row(run, "further than its radius", "velocity", 3, (float[]){0, 1e3F, 0});
    refuse_row(run, "position: row 3 has z = 1, outside the domain", "position", 3, XYZ(0, 0, 1));
    refuse_row(run, "row 3 has x = nan", "position", 3, XYZ(NAN, 0, 0));
    refuse_row(run, "behind wall 'back'", "position", 17, XYZ(0.001, 0.007, 0.01));
    refuse_row(run, "particle 6 by more than a radius", "position", 17, rice.position);
    refuse_row(run, "are bonded", "position", last, XYZ(bonded[0], bonded[1], 0.0135));
    refuse_row(run, "has a bond", "frozen", last, &(uint8_t){1});
    refuse_row(run, "has a bond", "radius", last, &(float){5e-4F});
    refuse_row(run, "radius: row 3 is -1", "radius", 3, &(float){-1});
    refuse_row(run, "material: row 3 is 7; expected 0 to 2", "material", 3, &(int32_t){7});
    refuse_row(run, "only walls can be rigid", "material", 3, &(int32_t){2});
    refuse_row(run, "group: row 3 is 90", "group", 3, &(uint32_t){90});
    refuse_row(run, "quaternion of length 0", "orientation", 3, (float[4]){0});
    refuse_row(run, "'id' can only be read", "id", 3, &(int32_t){7});
    pt_column column = copy_of_column(run, "velocity");
    column.type = PT_FLOAT64;
    MUST_REFUSE("of the type float32", pt_sim_set_column, run.sim, &column);
    column.count = 2;
    MUST_REFUSE("but found 2 of 3", pt_sim_set_column, run.sim, &column);
}

static void refuse_additions(trial run) {
    const pt_particle rice = particle_of(run, 5);
    pt_particles_def def = {.count = 1, .positions = &rice.position, .group = "new"};
    MUST_REFUSE("new particles: 'material' is missing", pt_sim_add_particles, run.sim, &def, NULL);
    def.material = "oar";
    MUST_REFUSE("'ore'", pt_sim_add_particles, run.sim, &def, NULL);
    def.material = "ore";
    MUST_REFUSE("they need radii", pt_sim_add_particles, run.sim, &def, NULL);
    def.shape = "stone";
    MUST_REFUSE("overlap particle 6 by more than a radius", pt_sim_add_particles, run.sim, &def, NULL);
    def.radii = &(double){0.02};
    MUST_REFUSE("too long for the period", pt_sim_add_particles, run.sim, &def, NULL);
    MUST_REFUSE("no particle 999 to remove", pt_sim_remove_particles, run.sim, (int64_t[]){3, 999}, 2);
    MUST_REFUSE("no particle -1 to remove", pt_sim_remove_particles, run.sim, (int64_t[]){-1}, 1);
}

TEST(a_refused_change_changes_nothing) {
    const trial plain = start(load_file(scene_path("shapes"), NULL));
    const trial run = start(load_file(scene_path("shapes"), NULL));
    advance(run, 20);
    refuse_columns(run);
    refuse_additions(run);
    MUST_REFUSE("--set dt=1: ", pt_sim_set, run.sim, SET("gravity=[0, 0, 0]", "dt=1"), 2);
    MUST_REFUSE("the period along x cannot change", pt_sim_set, run.sim, SET("domain.periodic=[]"), 1);
    MUST_REFUSE("frction", pt_sim_set, run.sim, SET("materials.ore.frction=1"), 1);
    assert_null(pt_sim_column_name(run.sim, 14));
    assert_same_outcome(end_after(run, 80), end_after(plain, 100), "after refusals");
}

TEST(sets_do_not_gather_memory) {
    const trial run = start(load_file(scene_path("shapes"), NULL));
    size_t used[2];
    for (int half = 0; half < 2; half++) {
        for (int k = 0; k < 40; k++) {
            const char *json = NULL;
            MUST(pt_sim_set, run.sim, SET(k % 2 == 0 ? "materials.ore.friction=0.3" : "gravity=[0, 0, -1]"),
                 1);
            MUST(pt_sim_set_gravity, run.sim, XYZ(0, 0, -2));
            MUST(pt_sim_get, run.sim, "", &json);
            MUST_REFUSE("no particle", pt_sim_remove_particles, run.sim, &(int64_t){999}, 1);
        }
        used[half] = mallinfo2().uordblks;
    }
    assert_true(used[1] <= used[0] + 16384);
    stop(run);
}

int test_changes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_setting_or_restart_changes_a_changed_run),
        cmocka_unit_test(setting_what_was_read_changes_no_bit),
        cmocka_unit_test(a_set_is_a_restart_with_overrides),
        cmocka_unit_test(a_refused_change_changes_nothing),
        cmocka_unit_test(sets_do_not_gather_memory),
    };
    return cmocka_run_group_tests_name("changes", tests, NULL, NULL);
}
