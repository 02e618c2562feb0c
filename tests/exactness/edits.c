/* A run with edits is as exact as one without: only the scene and the edits decide it. */
#include "tests/exactness/outcome.h"
#include "tests/exactness/subjects.h"

/* Two materials among walls; periodic with damping rates; no wall but the ball; and then meshes, moving walls
 * and emitters, the funnel from no grains; and clumps with bonds. */
static const struct {
    const char *name, *override;
    double above[3], through[3];
} stages[] = {
    {"hertz-mixture", "walls.tank.box.max=[0.02, 0.02, 0.03]", {0.01, 0.01, 0.02}, {0.01, 0.011, 0}},
    {"linear-chute", "domain.max=[0.03, 0.014, 0.03]", {0.01, 0.005, 0.012}, {0.004, 0.004, 0}},
    {"boulder",
     "particles=[{count: 200, radius: 1e-3, random_velocity: 0.02, fill: {sphere: {center: [0, 0, 0], "
     "radius: 0.009}}}]",
     {0, 0, 0.012},
     {0, 0.001, -0.01}},
    {"belts",
     "emitters.rain.region.box={min: [0, 0, 0.008], max: [0.016, 0.008, 0.019]}",
     {0.012, 0.008, 0.014},
     {0.02, 0.008, 0.009}},
    {"damp-press",
     "walls.lid={mesh: {file: ridge.obj, scale: 0.001, translate: [0.006, 0, -0.002]}, motion: {translate: "
     "{velocity: [0, 0, 0.2]}}}",
     {0.006, 0.0045, 0.012},
     {0.006, 0.0045, 0}},
    {"funnel", "walls.side.cylinder.radius=0.012", {0, 0, 0.012}, {0, 0, 0}},
    {"shapes", "walls.paddle=null", {0.006, 0, 0.01}, {0.006, 0, 0}},
};

#define STAGE_COUNT PT_COUNT_OF(stages)

static pt_scene *load_stage(size_t stage) {
    return load_file(scene_path(stages[stage].name), SET(stages[stage].override, "dt=2e-5"));
}

/* Leaves the ball among the grains, on its way. It steps in pieces of `piece`, and looks after each. */
static void plough(trial run, size_t stage, uint64_t piece) {
    advance(run, 60);
    MUST(pt_sim_set_gravity, run.sim, XYZ(-10, 4, -20));
    advance(run, 31);
    MUST(pt_sim_set_coefficient, run.sim, NULL, "friction", 0.8);
    advance(run, 20);
    MUST(pt_sim_set_coefficient, run.sim, NULL, "restitution", 0.6);
    advance(run, 9);
    MUST(pt_sim_add_ball, run.sim, stages[stage].above, 0.003);
    MUST(pt_sim_steer_ball, run.sim, stages[stage].through, 0);
    double load = 0;
    for (uint64_t done = 0; done < 600; done += piece) {
        advance(run, piece);
        const size_t ball = pt_scene_describe(run.scene)->wall_count;
        load += distance_between(stats_of(run).wall_loads[ball].force, XYZ(0, 0, 0));
    }
    if (load == 0)
        give_up("the ball touches nothing in %s", stages[stage].name);
    MUST(pt_sim_add_clump, run.sim, stages[stage].above, 20);
    advance(run, 50);
}

static outcome run_script(size_t stage, pt_sim_def def, uint64_t piece) {
    const trial run = start_with(load_stage(stage), def);
    plough(run, stage, piece);
    MUST(pt_sim_remove_ball, run.sim);
    return end_after(run, 80);
}

TEST(no_setting_changes_an_edited_run) {
    static const struct {
        double skin;
        int threads, block_size;
        uint64_t piece;
    } ways[] = {{-1, 1, 0, 1}, {0, 1, 0, 20}, {0.04, 3, 32, 20}, {0.5, 2, 96, 3}, {2, 1, 256, 20}};
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        const outcome plain = run_script(stage, plain_def(), 20);
        for (size_t k = 0; k < PT_COUNT_OF(ways); k++) {
            pt_sim_def def = tested_def();
            def.skin = ways[k].skin;
            def.threads = ways[k].threads;
            def.block_size = ways[k].block_size;
            assert_same_outcome(run_script(stage, def, ways[k].piece), plain,
                                text("%s, skin %g", stages[stage].name, def.skin));
        }
    }
}

/* The ball does half a metre a second. */
static outcome meet_head_on(double gap, double grain_speed, pt_sim_def def) {
    const char *grain =
        text("particles.a={radius: 1e-3, positions: [[0, 0, 0]], velocity: [%g, 0, 0]}", -grain_speed);
    const trial run = start_with(load_file(scene_path("lab"), SET("dt=4e-6", grain)), def);
    MUST(pt_sim_add_ball, run.sim, XYZ(-0.003 - gap, 0, 0), 0.002);
    MUST(pt_sim_steer_ball, run.sim, XYZ(0.007 - gap, 0, 0), 0.02);
    return end_after(run, 250);
}

/* The worst cases for a list: the ball is just too far away to be in it, and the grain is at rest, so that it
 * asks for no rebuild, or is as fast as the ball. */
TEST(a_ball_that_comes_head_on_is_listed_in_time) {
    pt_sim_def always = plain_def();
    pt_sim_def def = tested_def();
    always.skin = 0;
    def.skin = 0.1;
    for (int k = 0; k < 12; k++) {
        const double gap = 2 * GRAIN_RADIUS * def.skin * (1.01 + k / 24.0);
        const double grain_speed = 0.5 * (k % 2);
        const outcome expected = meet_head_on(gap, grain_speed, always);
        assert_relative(expected.stats.max_speed, 1 + grain_speed, 0.01);
        assert_same_outcome(meet_head_on(gap, grain_speed, def), expected, text("a gap of %g", gap));
    }
}

TEST(a_snapshot_after_edits_goes_on_as_the_live_run_does) {
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        const trial run = start(load_stage(stage));
        double centre[3];
        double radius = 0;
        plough(run, stage, 20);
        assert_true(pt_sim_ball(run.sim, centre, &radius));
        MUST(pt_sim_steer_ball, run.sim, centre, 0);
        const trial resumed = start_with(load_file(save(run, "edited.snap"), NULL), plain_def());
        advance(run, 100);
        advance(resumed, 100);
        assert_same_outcome(outcome_of(resumed), outcome_of(run), stages[stage].name);
        MUST(pt_sim_remove_ball, run.sim);
        MUST(pt_sim_remove_ball, resumed.sim);
        assert_same_outcome(end_after(resumed, 50), end_after(run, 50), stages[stage].name);
    }
}

static trial start_mixture(void) {
    const trial run = start(load_file(scene_path("hertz-mixture"), NULL));
    advance(run, 600);
    return run;
}

/* `run` is the mixture, just edited. Ends the run. */
static void check_equals_override(trial run, const char *const *overrides) {
    const trial unedited = start_mixture();
    const trial resumed = start_with(load_file(save(unedited, "unedited.snap"), overrides), plain_def());
    assert_same_outcome(outcome_of(run), outcome_of(resumed), overrides[0]);
    const outcome end = end_after(run, 100);
    assert_same_outcome(end, end_after(resumed, 100), overrides[0]);
    assert_true(end.stats.kinetic_energy != end_after(unedited, 100).stats.kinetic_energy);
}

TEST(setting_gravity_equals_overriding_it_in_a_snapshot) {
    const trial run = start_mixture();
    stats_of(run); /* what was observed under the old gravity must be forgotten */
    MUST(pt_sim_set_gravity, run.sim, XYZ(30, 0, -9.81));
    check_equals_override(run, SET("gravity=[30, 0, -9.81]"));
}

TEST(setting_a_coefficient_equals_overriding_it_in_a_snapshot) {
    const char *const keys[] = {"friction", "restitution"};
    for (size_t k = 0; k < PT_COUNT_OF(keys); k++) {
        const trial one = start_mixture();
        MUST(pt_sim_set_coefficient, one.sim, "bead", keys[k], 0.9);
        check_equals_override(one, SET(text("materials.bead.%s=0.9", keys[k])));
    }
    const trial all = start_mixture();
    MUST(pt_sim_set_coefficient, all.sim, NULL, "friction", 0.1);
    check_equals_override(
        all, SET("materials.sand.friction=0.1", "materials.bead.friction=0.1", "materials.steel.friction=0.1",
                 "pairs=[{between: [sand, steel], friction: 0.1, tangential_damping: 0.5}]"));
}

TEST(gravity_and_coefficients_cost_no_rebuild) {
    const trial run = start_lab(SET(FLOOR, "particles.a={radius: 1e-3, positions: [[0, 0, 1e-3]]}"));
    const uint64_t rebuilds = pt_sim_describe(run.sim).rebuilds;
    MUST(pt_sim_set_gravity, run.sim, XYZ(0, 0, -9.81));
    advance(run, 5);
    MUST(pt_sim_set_coefficient, run.sim, "grain", "friction", 0.1);
    advance(run, 5);
    MUST(pt_sim_set_coefficient, run.sim, NULL, "restitution", 0.1);
    advance(run, 5);
    assert_int_equal(pt_sim_describe(run.sim).rebuilds, rebuilds);
    stop(run);
}

TEST(a_refused_edit_changes_nothing) {
    const trial run = start_mixture();
    MUST_REFUSE("gravity has y", pt_sim_set_gravity, run.sim, XYZ(1, NAN, 1));
    MUST_REFUSE("friction is -1", pt_sim_set_coefficient, run.sim, NULL, "friction", -1);
    MUST_REFUSE("restitution is 0", pt_sim_set_coefficient, run.sim, "sand", "restitution", 0);
    MUST_REFUSE("not 'young'", pt_sim_set_coefficient, run.sim, "sand", "young", 1e6);
    MUST_REFUSE("no material 'clay'", pt_sim_set_coefficient, run.sim, "clay", "friction", 0.1);
    MUST_REFUSE("radius is 0", pt_sim_add_ball, run.sim, XYZ(0, 0, 0), 0);
    MUST_REFUSE("the point has x", pt_sim_add_ball, run.sim, XYZ(INFINITY, 0, 0), 0.003);
    MUST_REFUSE("no free room", pt_sim_add_ball, run.sim, XYZ(0.007, 0.007, 0.02), 0.003);
    MUST_REFUSE("no ball", pt_sim_steer_ball, run.sim, XYZ(0, 0, 0), 1);
    MUST_REFUSE("no ball", pt_sim_remove_ball, run.sim);
    MUST_REFUSE("the point has z", pt_sim_add_clump, run.sim, XYZ(0, 0, NAN), 10);
    MUST_REFUSE("limit", pt_sim_add_clump, run.sim, XYZ(0, 0, 0), UINT32_MAX);
    assert_same_outcome(finish(run), plain_outcome(0), "after refusals");
}

/* This one is found only while the laws are mixed, when some of them have been worked out. */
TEST(a_coefficient_that_cannot_be_mixed_changes_nothing) {
    const char *const *plated = SET("materials.plate={stiffness: 100, damping_rate: 900, friction: 0.2}",
                                    "walls.floor.material=plate", "walls.step.material=sand",
                                    "particles.group1.material=sand", "particles.group2.material=sand");
    const trial run = start(load_file(scene_path("linear-chute"), plated));
    advance(run, 100);
    MUST_REFUSE("damping_rate", pt_sim_set_coefficient, run.sim, "sand", "restitution", 0.5);
    assert_same_outcome(finish(run),
                        finish(start_with(load_file(scene_path("linear-chute"), plated), plain_def())),
                        "after a refusal");
}

TEST(a_refusal_leaves_the_ball_on_its_way) {
    const trial run = start(load_stage(0));
    plough(run, 0, 20);
    MUST_REFUSE("already", pt_sim_add_ball, run.sim, stages[0].above, 0.003);
    MUST_REFUSE("the point has x", pt_sim_steer_ball, run.sim, XYZ(NAN, 0, 0), 1);
    const trial plain = start_with(load_stage(0), plain_def());
    plough(plain, 0, 20);
    assert_same_outcome(end_after(run, 50), end_after(plain, 50), "after refusals");
}

TEST(a_rewind_gives_the_first_run_again) {
    for (size_t sample = 0; sample < SAMPLE_COUNT; sample++) {
        const trial run = start(load_sample(sample));
        const outcome first = outcome_of(run);
        advance(run, 301);
        const outcome later = outcome_of(run);
        const pt_sim_info info = pt_sim_describe(run.sim);
        MUST(pt_sim_rewind, run.sim);
        assert_int_equal(pt_sim_describe(run.sim).first_lost_step, 0);
        assert_same_outcome(outcome_of(run), first, sample_name(sample));
        advance(run, 301);
        assert_int_equal(pt_sim_describe(run.sim).first_lost_step, info.first_lost_step);
        assert_same_outcome(end_after(run, 0), later, sample_name(sample));
    }
}

TEST(a_rewind_drops_the_ball_and_clumps_but_keeps_the_parameters) {
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        const trial run = start(load_stage(stage));
        plough(run, stage, 20);
        MUST(pt_sim_rewind, run.sim);
        const trial fresh = start_with(load_stage(stage), plain_def());
        MUST(pt_sim_set_gravity, fresh.sim, XYZ(-10, 4, -20));
        MUST(pt_sim_set_coefficient, fresh.sim, NULL, "friction", 0.8);
        MUST(pt_sim_set_coefficient, fresh.sim, NULL, "restitution", 0.6);
        assert_same_outcome(end_after(run, 300), end_after(fresh, 300), stages[stage].name);
    }
}

TEST(a_saved_scene_gives_the_rewound_run) {
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        const trial run = start(load_stage(stage));
        const pt_view view = pt_scene_view(run.scene);
        const char *path = scratch_path("saved.yaml");
        plough(run, stage, 20);
        MUST(pt_sim_save_scene, run.sim, &view, path);
        MUST(pt_sim_rewind, run.sim);
        const outcome saved = end_after(start_with(load_file(path, SET("view=null")), plain_def()), 500);
        assert_same_outcome(end_after(run, 500), saved, stages[stage].name);
    }
}

/* Its clock starts anew, and a particle file has no histories, so the two runs are only alike. */
TEST(a_scene_saved_from_a_snapshot_has_its_equipment_as_that_left_it) {
    const char *const names[] = {"funnel", "mixer", "damp-press"};
    for (size_t k = 0; k < PT_COUNT_OF(names); k++) {
        trial run = start(load_file(scene_path(names[k]), NULL));
        advance(run, 700);
        run = restart(run, tested_def());
        const pt_view view = pt_scene_view(run.scene);
        const char *path = scratch_path("saved.yaml");
        MUST(pt_sim_save_scene, run.sim, &view, path);
        const trial saved = start(load_file(path, NULL));
        const pt_contact_forces expected = contacts_of(run);
        const pt_contact_forces actual = contacts_of(saved);
        size_t next = 0;
        for (size_t c = 0; c < expected.count; c++) {
            if (expected.contacts[c].overlap <=
                0) /* a contact under tension exists only through its history */
                continue;
            assert_true(next < actual.count);
            assert_int_equal(actual.contacts[next].wall, expected.contacts[c].wall);
            assert_near(actual.contacts[next++].overlap, expected.contacts[c].overlap, 1e-9);
        }
        assert_true(next > 50 && next == actual.count);
        stop(run);
        stop(saved);
    }
}

TEST(a_scene_saved_from_a_snapshot_emits_only_what_was_still_to_come) {
    trial run = start(load_file(scene_path("lab"),
                                SET("emitters.timed={radius: 1e-3, count_rate: 1e5, until: 1e-3, region: "
                                    "{box: {min: [-0.04, -0.04, 0.01], max: [0.04, 0.04, 0.04]}}}",
                                    "emitters.counted={radius: 1e-3, count_rate: 1e5, count: 70, region: "
                                    "{box: {min: [-0.04, -0.04, -0.04], max: [0.04, 0.04, 0]}}}",
                                    "dt=1e-6")));
    advance(run, 500);
    run = restart(run, tested_def());
    const pt_view view = pt_scene_view(run.scene);
    const char *path = scratch_path("saved.yaml");
    MUST(pt_sim_save_scene, run.sim, &view, path);
    stop(run);
    const trial saved = start(load_file(path, NULL));
    advance(saved, 2000);
    assert_int_equal(stats_of(saved).emitters[0].count, 50);
    assert_int_equal(stats_of(saved).emitters[1].count, 20);
    stop(saved);
}

TEST(a_rewind_recovers_from_an_instability) {
    const trial run = start_mixture();
    pt_error error;
    MUST(pt_sim_set_gravity, run.sim, XYZ(0, 0, -1e5));
    assert_int_equal(pt_sim_advance(run.sim, 1000, &error), PT_UNSTABLE);
    assert_int_equal(pt_sim_add_clump(run.sim, XYZ(0.007, 0.007, 0.025), 5, &error), PT_UNSTABLE);
    MUST(pt_sim_set_gravity, run.sim, pt_scene_describe(run.scene)->gravity);
    MUST(pt_sim_rewind, run.sim);
    assert_same_outcome(finish(run), plain_outcome(0), "rewound");
}

/* The second scene has a ball from the start, which the edited simulation must move in a copy of its own. */
TEST(simulations_of_one_scene_do_not_see_each_others_edits) {
    const trial edited = start(load_stage(0));
    trial bystander = {0};
    const pt_sim_def def = tested_def();
    MUST(pt_sim_create, edited.scene, &def, &bystander.sim);
    plough(edited, 0, 20);
    assert_same_outcome(end_after(bystander, 300), end_after(start_with(load_stage(0), plain_def()), 300),
                        "beside an edited run");

    const char *path = save(edited, "with-ball.snap");
    stop(edited);
    const trial steered = start(load_file(path, NULL));
    MUST(pt_sim_create, steered.scene, &def, &bystander.sim);
    MUST(pt_sim_steer_ball, steered.sim, stages[0].above, 0);
    advance(steered, 50);
    assert_same_outcome(end_after(bystander, 50),
                        end_after(start_with(load_file(path, NULL), plain_def()), 50),
                        "beside a steered ball");
    stop(steered);
}

int test_edits(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_setting_changes_an_edited_run),
        cmocka_unit_test(a_ball_that_comes_head_on_is_listed_in_time),
        cmocka_unit_test(a_snapshot_after_edits_goes_on_as_the_live_run_does),
        cmocka_unit_test(setting_gravity_equals_overriding_it_in_a_snapshot),
        cmocka_unit_test(setting_a_coefficient_equals_overriding_it_in_a_snapshot),
        cmocka_unit_test(gravity_and_coefficients_cost_no_rebuild),
        cmocka_unit_test(a_refused_edit_changes_nothing),
        cmocka_unit_test(a_coefficient_that_cannot_be_mixed_changes_nothing),
        cmocka_unit_test(a_refusal_leaves_the_ball_on_its_way),
        cmocka_unit_test(a_rewind_gives_the_first_run_again),
        cmocka_unit_test(a_rewind_drops_the_ball_and_clumps_but_keeps_the_parameters),
        cmocka_unit_test(a_saved_scene_gives_the_rewound_run),
        cmocka_unit_test(a_scene_saved_from_a_snapshot_has_its_equipment_as_that_left_it),
        cmocka_unit_test(a_scene_saved_from_a_snapshot_emits_only_what_was_still_to_come),
        cmocka_unit_test(a_rewind_recovers_from_an_instability),
        cmocka_unit_test(simulations_of_one_scene_do_not_see_each_others_edits),
    };
    return cmocka_run_group_tests_name("edits", tests, NULL, NULL);
}
