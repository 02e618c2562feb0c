/* However a random scene is run, it ends in the bytes of a plain run on the CPU, or in the same fault. */
#include "tests/exactness/outcome.h"
#include "tests/random/scenes.h"
#include "tests/random/subjects.h"

#define SEEDS 30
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
    const char *yaml = draw_scene(luck, PLANT);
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

int test_exactness(void) {
    const struct CMUnitTest tests[] = {RANDOM_TEST(settings_and_restarts_change_nothing)};
    return cmocka_run_group_tests_name("exactness", tests, NULL, NULL);
}
