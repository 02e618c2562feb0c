/* However a random scene is run, it ends in the bytes of a plain run on the CPU, or in the same fault. */
#include "sim/run/sim.h"
#include "tests/exactness/forced_passes.h"
#include "tests/exactness/outcome.h"
#include "tests/exactness/plain_loop.h"
#include "tests/random/scenes.h"
#include "tests/random/subjects.h"

#define SEEDS 30
#define SEEDS_WITH_SHAPES 16
#define SEEDS_WITH_LAWS 24
#define DT_SHARE 0.25 /* so that pieces have time to part and meet again */
#define STEPS 1000

typedef struct ending {
    uint64_t step;
    const char *fault; /* a moving wall may crush a grain */
    outcome seen;
} ending;

static ending run_out(trial run) {
    pt_stats stats;
    pt_error error;
    pt_status status = pt_sim_advance(run.sim, STEPS - pt_sim_describe(run.sim).step, &error);
    status = status == PT_OK ? pt_sim_stats(run.sim, &stats, &error) : status;
    ending end = {.step = pt_sim_describe(run.sim).step, .fault = ""};
    if (status == PT_UNSTABLE) {
        /* The advice that follows depends on the grains that the run started with. */
        const char *advice = strstr(error.message, ". Likely cause");
        end.fault = text("%.*s", advice != NULL ? (int)(advice - error.message) : INT_MAX, error.message);
    } else {
        assert_ok(status, &error);
        end.seen = outcome_of(run);
    }
    stop(run);
    return end;
}

static pt_sim_def draw_def(dice *luck) {
    pt_sim_def def = tested_def();
    def.threads = 1 + one_of(luck, 3);
    def.block_size = 32 * (1 + one_of(luck, def.threads > 1 ? 2 : 8)); /* so that threads have a share */
    def.skin = happens(luck, 0.15) ? 0 : happens(luck, 0.2) ? -1 : spread_between(luck, 0.02, 2);
    return def;
}

static const char *in_words(pt_sim_def def) {
    return text("%d threads, blocks of %d, skin %.17g", def.threads, def.block_size, def.skin);
}

static void check_ending(trial run, ending expected, const char *how) {
    const ending end = run_out(run);
    if (strcmp(end.fault, expected.fault) != 0)
        give_up("%s: the fault is \"%s\"; expected \"%s\"", how, end.fault, expected.fault);
    if (expected.fault[0] == '\0')
        assert_same_outcome(end.seen, expected.seen, how);
}

static bool check_scene(dice *luck) {
    const char *yaml = draw_scene(luck, PLANT, SPHERES);
    const ending plain = run_out(start_with(load_drawn(yaml), plain_def()));

    const pt_sim_def def = draw_def(luck);
    check_ending(start_with(load_drawn(yaml), def), plain, in_words(def));

    const int step = one_of(luck, (int)plain.step);
    const pt_sim_def before = draw_def(luck);
    const pt_sim_def after = draw_def(luck);
    const trial run = start_with(load_drawn(yaml), before);
    advance(run, (uint64_t)step);
    const bool has_contacts = contacts_of(run).count > 0;
    check_ending(restart(run, after), plain,
                 text("%s up to a restart at step %d, then %s", in_words(before), step, in_words(after)));
    return has_contacts || plain.seen.contacts.size > 0;
}

TEST(settings_and_restarts_change_nothing) {
    for_each_seed(SEEDS, check_scene);
}

static plain_result events; /* of all seeds */

/* With its own settings and a look now and then. Returns what its sinks have taken. */
static pt_bytes check_watched(const char *yaml, pt_sim_def def, uint64_t stride, ending plain) {
    const trial run = start_with(load_drawn(yaml), def);
    run.sim->engine.logs_exits = true;
    run.sim->engine.general_step_only = stride % 2 == 0;
    for (uint64_t step = 0; step + stride < plain.step; step += stride) {
        if (step / stride % 2 == 0)
            frame_of(run);
        else
            contacts_of(run);
        advance(run, stride);
    }
    advance(run, plain.step - 1 - pt_sim_describe(run.sim).step);
    const pt_bytes exits = exits_of(run);
    check_ending(run, plain, text("%s, seen every %llu steps", in_words(def), (unsigned long long)stride));
    return exits;
}

static int ascending(const void *a, const void *b) {
    return (int)*(const uint64_t *)a - (int)*(const uint64_t *)b;
}

/* At any step, and on both sides of those at which bonds form, break and part. */
static void check_restarts(dice *luck, const char *yaml, const plain_result *seen, ending plain) {
    uint64_t steps[] = {(uint64_t)one_of(luck, (int)plain.step),
                        seen->last_cementing - (seen->last_cementing > 0),
                        seen->last_cementing,
                        seen->last_break,
                        seen->last_break + 1,
                        seen->last_parting,
                        seen->last_parting + 1};
    qsort(steps, PT_COUNT_OF(steps), sizeof *steps, ascending);
    pt_sim_def def = draw_def(luck);
    const char *how = in_words(def);
    trial run = start_with(load_drawn(yaml), def);
    for (size_t k = 0; k < PT_COUNT_OF(steps); k++) {
        advance(run, steps[k] - pt_sim_describe(run.sim).step);
        def = draw_def(luck);
        how = text("%s; from step %llu, %s", how, (unsigned long long)steps[k], in_words(def));
        run = restart(run, def);
    }
    check_ending(run, plain, how);
}

static bool check_in_every_way(dice *luck, const char *yaml) {
    const ending plain = run_out(start_with(load_drawn(yaml), plain_def()));
    if (plain.step < 2)
        return false;
    pt_sim_def def = draw_def(luck);
    const plain_result seen =
        check_against_plain_loop(start_with(load_drawn(yaml), def), plain.step - 1, in_words(def));
    add_events(&events, &seen);

    def = draw_def(luck);
    const pt_bytes exits = check_watched(yaml, def, 5 + (uint64_t)one_of(luck, 50), plain);
    force_passes(happens(luck, 0.5) ? BASELINE_PASSES : AVX2_PASSES);
    assert_true(same_bytes(check_watched(yaml, plain_def(), STEPS + 1, plain), exits));
    force_passes(WIDEST_PASSES);
    check_restarts(luck, yaml, &seen, plain);
    return seen.pair_contacts > 0;
}

static bool check_shaped_scene(dice *luck) {
    return check_in_every_way(
        luck, with_dt(draw_scene(luck, PLANT, happens(luck, 0.25) ? CLUMPS : BONDED), DT_SHARE));
}

TEST(clumps_and_bonds_agree_with_the_plain_loop_however_they_are_run) {
    for_each_seed(SEEDS_WITH_SHAPES, check_shaped_scene);
    if (!are_seeds_given())
        assert_all_happened(&events);
}

/* Most have one law, as the steps that are compiled for it do. */
static bool check_scene_with_laws(dice *luck) {
    const laws added = (laws)(happens(luck, 0.6) ? 1 << one_of(luck, 4) : 1 + one_of(luck, 15));
    const makeup grains = happens(luck, 0.65)                                    ? SPHERES
                          : (added & (PLASTIC | HOT)) != 0 || happens(luck, 0.5) ? CLUMPS
                                                                                 : BONDED;
    return check_in_every_way(luck, with_dt(draw_scene_with(luck, PLANT, grains, added), DT_SHARE));
}

TEST(wet_plastic_and_hot_grains_and_a_fluid_agree_with_the_plain_loop_however_they_are_run) {
    for_each_seed(SEEDS_WITH_LAWS, check_scene_with_laws);
    if (!are_seeds_given())
        assert_all_laws_acted(&events);
}

int test_exactness(void) {
    const struct CMUnitTest tests[] = {
        RANDOM_TEST(settings_and_restarts_change_nothing),
        RANDOM_TEST(clumps_and_bonds_agree_with_the_plain_loop_however_they_are_run),
        RANDOM_TEST(wet_plastic_and_hot_grains_and_a_fluid_agree_with_the_plain_loop_however_they_are_run),
    };
    return cmocka_run_group_tests_name("exactness", tests, NULL, NULL);
}
