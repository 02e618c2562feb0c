/* What is said of an unstable run, and the state that is kept of it. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define SIDE "walls.side={plane: {point: [0, 0, 0], normal: [1, 0, 0]}}"
#define CHAIN                                                                                                \
    ("particles.a={radius: 1e-3, positions: [[0.01, 0.02, 0.003], [0.01, 0.02, 0.005], [0.01, 0.02, "        \
     "0.001], [0.01, 0.02, 0.007]]}")
#define ANVIL "particles.b={radius: 3e-3, positions: [[0.01, 0.02, -0.003]], frozen: true}"

static const char *press_at(double height) {
    return text("walls.press={plane: {point: [0, 0, %g], normal: [0, 0, -1]}, motion: {translate: {velocity: "
                "[0, 0, -1]}}}",
                height);
}

static const char *message_of(const char *const *overrides) {
    return fault_of(start_lab(overrides), 100000);
}

static void check_crushed(const char *const *overrides, const char *jaws) {
    const char *message = message_of(overrides);
    assert_contains(message, text("crushed between %s.", jaws));
    assert_contains(message, ", at (0.01, 0.02, ");
    assert_null(strstr(message, "young"));
}

TEST(crushing_is_named_with_its_place_and_both_sides) {
    const char *grain = grain_at(XYZ(0.01, 0.02, 0.001));
    check_crushed(SET("dt=auto", SIDE, FLOOR, press_at(0.002), grain), "wall 'floor' and wall 'press'");
    check_crushed(SET("dt=auto", SIDE, FLOOR, press_at(0.008), CHAIN), "wall 'floor' and wall 'press'");
    check_crushed(SET("dt=auto", press_at(0.002), grain, ANVIL), "wall 'press' and frozen particles");
    check_crushed(SET("dt=auto", press_at(0.008), CHAIN, ANVIL), "wall 'press' and frozen particles");
}

TEST(a_bed_under_a_press_is_crushed_against_its_floor) {
    assert_contains(
        message_of(SET("dt=auto", DAMPED, "walls.cup={box: {min: [0, 0, 0], max: [0.007, 0.007, 0.05]}}",
                       press_at(0.014),
                       ("particles.a={radius: 1e-3, count: 40, fill: {box: {min: [0, 0, 0], max: [0.007, "
                        "0.007, 0.014]}}}"))),
        "crushed between wall 'cup' and wall 'press'");
}

TEST(a_wall_that_only_hits_a_soft_grain_does_not_crush_it) {
    const char *message = message_of(
        SET("dt=1e-6", "materials.grain.young=100", FLOOR, press_at(0.02), grain_at(XYZ(0, 0, 0.019))));
    assert_contains(message, "raise 'young'");
    assert_null(strstr(message, "crushed"));
}

/* Runs into the fault, with a checkpoint at that step unless it is 0. Returns the fault's step. */
static uint64_t record_failure(const char *const *overrides, pt_sim_def def, uint64_t checkpoint,
                               const char *folder) {
    const trial run = start_with(load_file(scene_path("hertz-mixture"), overrides), def);
    pt_recorder_def output = pt_default_recorder_def();
    output.folder = folder;
    output.replace = true;
    pt_recorder *recorder = NULL;
    MUST(pt_recorder_open, run.sim, &output, &recorder);
    advance(run, checkpoint);
    if (checkpoint > 0)
        MUST(pt_record_checkpoint, recorder);
    pt_error error;
    assert_int_equal(pt_sim_advance(run.sim, 100000, &error), PT_UNSTABLE);
    const uint64_t step = pt_sim_describe(run.sim).unstable_step;
    MUST(pt_recorder_step_back, recorder);
    assert_int_equal(pt_sim_describe(run.sim).step, checkpoint);
    advance(run, step - 1 - checkpoint);
    MUST(pt_record_failed, recorder);
    MUST(pt_recorder_close, recorder);
    stop(run);
    return step;
}

TEST(the_failed_state_is_that_of_a_run_which_ends_a_step_sooner) {
    const char *const *heavy = SET("gravity=[0, 0, -3e4]");
    const char *folder = scratch_path("failure");
    const char *failed = text("%s/failed.snap", folder);
    pt_sim_def def = tested_def();
    const uint64_t step = record_failure(heavy, def, 0, folder);
    const pt_bytes first = read_bytes(failed);
    def.skin = 0.02;
    def.threads = 2;
    assert_int_equal(record_failure(heavy, def, step / 2, folder), step);
    assert_true(same_bytes(read_bytes(failed), first));

    def.backend = PT_BACKEND_CPU;
    const trial plain = start_with(load_file(scene_path("hertz-mixture"), heavy), def);
    advance(plain, step - 1);
    assert_true(same_bytes(read_bytes(save(plain, "sooner.snap")), first));
    stop(plain);
}

int test_failures(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crushing_is_named_with_its_place_and_both_sides),
        cmocka_unit_test(a_bed_under_a_press_is_crushed_against_its_floor),
        cmocka_unit_test(a_wall_that_only_hits_a_soft_grain_does_not_crush_it),
        cmocka_unit_test(the_failed_state_is_that_of_a_run_which_ends_a_step_sooner),
    };
    return cmocka_run_group_tests_name("failures", tests, NULL, NULL);
}
