/* Scenes as users run them, for long enough that a drift would show. */
#include "sim/scene/scene.h"
#include "tests/exactness/outcome.h"
#include "tests/exactness/subjects.h"

#define BUILTIN_COUNT 2000
#define BUILTIN_LEG 1111
#define MOST_LEGS 60

TEST(a_restart_of_a_turning_drum_does_not_drift) {
    const outcome whole = end_after(start_with(load_file(scene_path("long-drum"), NULL), plain_def()), 20000);
    assert_true(whole.stats.emitted > 300 && whole.stats.contacts > 5000);
    assert_int_equal(whole.stats.count, 5000 + whole.stats.emitted);
    const trial run = start(load_file(scene_path("long-drum"), NULL));
    advance(run, 7777);
    assert_same_outcome(end_after(restart(run, tested_def()), 12223), whole, "the drum");
}

/* The CPU takes longer blocks here, and fetches partners ahead. */
TEST(a_bed_too_large_for_the_cache_gives_the_bits_of_one_thread) {
    const char *const overrides[] = {"replicate=[2, 2, 1]", NULL};
    const outcome alone = end_after(start_with(load_file("bed", overrides), plain_def()), 300);
    assert_true(alone.stats.count == 128000 && alone.stats.contacts > 10000);
    pt_sim_def def = tested_def();
    def.threads = 3;
    assert_same_outcome(end_after(start_with(load_file("bed", overrides), def), 300), alone, "the bed");
}

static pt_scene *load_small(const char *name) {
    pt_scene_def def = pt_default_scene_def();
    pt_scene *scene = NULL;
    def.source = name;
    def.count = BUILTIN_COUNT;
    def.count_is_optional = true;
    MUST(pt_scene_load, &def, &scene);
    return scene;
}

/* The last time at which a wall, motion or emitter starts, or a wall goes. */
static double last_event(const pt_scene *scene) {
    double last = 0;
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        last = fmax(last, isfinite(wall->until) ? wall->until : wall->from);
        for (uint32_t k = 0; k < wall->move_count; k++)
            last = fmax(last, wall->moves[k].from);
    }
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        last = fmax(last, scene->emitters[k].from);
    return last;
}

static void check_builtin(const char *name) {
    const trial plain = start_with(load_small(name), plain_def());
    const double events_end = last_event(plain.scene);
    pt_sim_def def = tested_def();
    def.skin = 0.3;
    trial run = start_with(load_small(name), def);
    int busy_legs = 0;
    for (int leg = 0; busy_legs < 3; leg++) {
        if (leg == MOST_LEGS)
            give_up("%s does not get under way", name);
        const uint64_t steps = BUILTIN_LEG + (uint64_t)(events_end / pt_scene_describe(plain.scene)->dt / 8);
        advance(plain, steps);
        advance(run, steps);
        const outcome expected = outcome_of(plain);
        assert_same_outcome(outcome_of(run), expected, text("%s, leg %d", name, leg));
        run = restart(run, def);
        busy_legs += expected.stats.time > events_end && expected.stats.contacts > 0 &&
                     (expected.stats.emitted > 0 || plain.scene->emitter_count == 0);
    }
    stop(run);
    stop(plain);
}

TEST(built_in_scenes_give_the_bits_of_the_cpu_across_restarts) {
    for (size_t k = 0; pt_builtin_at(k) != NULL; k++)
        check_builtin(pt_builtin_at(k)->name);
}

int test_long_runs(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_scenes_give_the_bits_of_the_cpu_across_restarts),
        cmocka_unit_test(a_restart_of_a_turning_drum_does_not_drift),
        cmocka_unit_test(a_bed_too_large_for_the_cache_gives_the_bits_of_one_thread),
    };
    return cmocka_run_group_tests_name("long_runs", tests, NULL, NULL);
}
