/* Scenes that must be refused, and runs that must be stopped. */
#include "tests/physics/subjects.h"
#include "tests/support/trial.h"

/* The number that follows `lead` in a message. */
static double number_after(const char *message, const char *lead) {
    const char *found = strstr(message, lead);
    if (found == NULL)
        give_up("expected \"%s\" in: %s", lead, message);
    return strtod(found + strlen(lead), NULL);
}

#define STEEL_BALL                                                                                           \
    "materials.grain={density: 7800, young: 2e11, poisson: 0.3, restitution: 0.5, friction: 0.5}",           \
        "particles.ball={radius: 1e-3, positions: [[0, 0, 0]]}"

TEST(too_long_a_step_is_refused_with_a_safe_one) {
    const char *message = refusal_of(scene_path("lab"), SET(STEEL_BALL, "dt=1e-5"));
    assert_relative(number_after(message, "limit of "), 1.081e-6, 0.01);
    pt_scene *safe =
        load_file(scene_path("lab"), SET(STEEL_BALL, text("dt=%g", number_after(message, "; use "))));
    assert_null(pt_scene_warning(safe, 0));
    pt_scene_free(safe);
}

TEST(a_step_near_the_limit_is_warned_of) {
    pt_scene *scene = load_file(scene_path("lab"), SET(STEEL_BALL, "dt=5e-7"));
    assert_non_null(pt_scene_warning(scene, 0));
    assert_contains(pt_scene_warning(scene, 0), "Rayleigh time");
    pt_scene_free(scene);
}

TEST(the_step_follows_the_smallest_grain) {
    pt_scene *scene =
        load_file(scene_path("lab"), SET("dt=auto", "particles.large={radius: 5e-3, positions: [[0, 0, 0]]}",
                                         "particles.small={radius: 1e-4, positions: [[0.05, 0, 0]]}"));
    const pt_scene_info *info = pt_scene_describe(scene);
    assert_relative(info->dt_limit, 2.737e-6, 0.01);
    assert_true(info->dt > 0.1 * info->dt_limit && info->dt <= 0.2 * info->dt_limit);
    pt_scene_free(scene);
}

TEST(nonsense_is_refused_by_name_and_line) {
    static const char *const sound[] = {
        "domain: {min: [-1, -1, -1], max: [1, 1, 1]}",
        "materials:",
        "  sand:",
        "    density: 2500",
        "    young: 1e8",
        "    poisson: 0.3",
        "    restitution: 0.5",
        "    friction: 0.5",
        "particles:",
        "  - name: couple",
        "    radius: 0.001",
        "    positions:",
        "      - [0, 0, 0]",
        "      - [0.5, 0, 0]",
    };
    static const struct {
        size_t line;
        const char *replacement, *named;
    } faults[] = {
        {7, "    restitution: 1.5", "restitution"},
        {7, "    restitution: 0", "restitution"},
        {6, "    poisson: 0.9", "poisson"},
        {11, "    radius: 0", "radius"},
        {5, "    young: .nan", "young"},
        {4, "    density: NaN", "density"},
        {14, "      - [nan, 0, 0]", "positions"},
        {14, "      - [0, 0, 0]", "couple"},
    };
    const char *path = scratch_path("nonsense.yaml");
    for (size_t k = 0; k < PT_COUNT_OF(faults); k++) {
        const char *yaml = "";
        for (size_t line = 1; line <= PT_COUNT_OF(sound); line++)
            yaml = text("%s%s\n", yaml, line == faults[k].line ? faults[k].replacement : sound[line - 1]);
        write_text(path, yaml);
        const char *message = refusal_of(path, NULL);
        assert_contains(message, text("nonsense.yaml:%zu: ", faults[k].line));
        assert_contains(message, faults[k].named);
    }
}

TEST(a_fill_that_cannot_fit_says_how_many_do) {
    const char *message = refusal_of(
        scene_path("lab"), SET("domain={min: [0, 0, 0], max: [0.02, 0.02, 0.02], periodic: [x, y, z]}",
                               "particles.crowd={radius: 1e-3, count: 2000, fill: {box: {min: [0, 0, 0], "
                               "max: [0.02, 0.02, 0.02]}}}"));
    assert_contains(message, "of 2000 particles fit");
    /* Random placing jams at 38.4 % solid, which is 733 grains. */
    assert_in_range(number_after(message, "only "), 600, 750);
}

/* So soft that grains fly on as if they touched nothing, which makes the step of each fault a closed form. */
static const char ghosts[] =
    "domain: {min: [-1, -1, -1], max: [1, 1, 1]}\n"
    "gravity: [0, 0, 0]\n"
    "dt: 1e-5\n"
    "contact: {model: linear}\n"
    "materials: {grain: {density: 2500, stiffness: 1e-6, restitution: 1, friction: 0}}\n"
    "particles: [{radius: 0.01, positions: [[0.5, 0.5, 0.5]]}]\n";

static void check_instability(const char *const *overrides, uint64_t step, const char *what) {
    const double skins[] = {0, 0.15, 2};
    for (size_t k = 0; k < PT_COUNT_OF(skins); k++) {
        pt_sim_def def = tested_def();
        def.skin = skins[k];
        const trial run = start_with(load_text(ghosts, overrides), def);
        if (k > 0) {
            advance(run, step - 1);
            assert_int_equal(stats_of(run).step, step - 1);
        }
        pt_error error;
        assert_int_equal(pt_sim_advance(run.sim, 1000, &error), PT_UNSTABLE);
        assert_contains(error.message, text("unstable at step %llu ", (unsigned long long)step));
        assert_contains(error.message, what);
        assert_contains(error.message, "Likely cause");
        stop(run);
    }
}

/* They are 100.5 strides from an overlap of one radius. */
TEST(too_deep_an_overlap_stops_the_run) {
    check_instability(SET("particles.a={radius: 1e-3, positions: [[0, 0, 0]], velocity: [1, 0, 0]}",
                          "particles.b={radius: 2e-3, positions: [[4.01e-3, 0, 0]], velocity: [-1, 0, 0]}"),
                      101, "particle 2 overlaps particle 3");
}

/* The centre is 200.5 strides from the wall. The last wall is a hundredth of a stride thick. */
TEST(passing_through_a_wall_stops_the_run) {
    const char *grain = "particles.a={radius: 1e-3, positions: [[0, 0, 2.005e-3]], velocity: [0, 0, -1]}";
    const char *roof = "walls.roof={plane: {point: [0, 0, 0.9], normal: [0, 0, -1]}}";
    const char *const floors[] = {FLOOR, "walls.floor={box: {min: [-0.1, -0.1, 0], max: [0.1, 0.1, 0.1]}}",
                                  "walls.floor={box: {min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0]}}",
                                  "walls.floor={box: {min: [-0.1, -0.1, -1e-7], max: [0.1, 0.1, 0]}}"};
    for (size_t k = 0; k < PT_COUNT_OF(floors); k++)
        check_instability(SET(grain, roof, floors[k]), 201, "particle 2 has passed through wall 'floor'");
}

/* The stride from step n is (n + 1/2) hundredths of the radius. */
TEST(too_long_a_stride_stops_the_run) {
    check_instability(SET("particles.a={radius: 1e-3, positions: [[0, 0, 0]]}", "gravity=[0, 0, -1e5]"), 100,
                      "particle 2 would move further than its radius");
}

/* They first touch at step 3, where mass times stiffness overflows single precision. */
TEST(a_value_that_is_not_finite_stops_the_run) {
    check_instability(SET("domain={min: [-1e6, -1e6, -1e6], max: [1e6, 1e6, 1e6]}", "dt=1e-7",
                          "materials.grain={density: 1e12, stiffness: 1, damping_rate: 1e6, friction: 0}",
                          "particles.a={radius: 1e5, positions: [[-5e5, 0, 0]], velocity: [1e6, 0, 0]}",
                          "particles.b={radius: 1e5, positions: [[-299999.5, 0, 0]], velocity: [-1e6, 0, 0]}",
                          "particles.group1=null"),
                      3, "particle 1 has a velocity or spin that is not finite");
}

TEST(a_step_too_long_for_the_dashpot_is_refused) {
    const char *message =
        refusal_of(scene_path("lab"),
                   SET("contact={model: linear}", "dt=4e-6",
                       "materials.grain={density: 2500, stiffness: 1e4, damping_rate: 1e6, friction: 0.5}",
                       "particles.a={radius: 1e-3, positions: [[0, 0, 0]]}"));
    assert_contains(message, "damping rate");
    assert_relative(number_after(message, "limit of "), 2e-6, 1e-3);
}

/* Many dashpots at once all but stop it. At the step that suits one contact, they throw it back faster than
 * it came. */
TEST(the_automatic_step_suits_a_ball_on_a_fine_rough_floor) {
    const char *rough = "particles.floor={radius: 2.5e-4, count: 576, pattern: lattice, frozen: true, fill: "
                        "{box: {min: [-0.006, -0.006, -5e-4], max: [0.006, 0.006, 0]}}}";
    const trial run = start_lab(
        SET("contact={model: linear}", "dt=auto",
            "materials.grain={density: 2500, stiffness: 2e4, restitution: 0.1, friction: 0.5}",
            "particles.ball={radius: 0.01, positions: [[0, 0, 0.0101]], velocity: [0, 0, -2]}", rough));
    advance(run, (uint64_t)(0.003 / pt_scene_describe(run.scene)->dt));
    assert_true(stats_of(run).max_speed < 0.2);
    stop(run);
}

int test_guards(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_long_a_step_is_refused_with_a_safe_one),
        cmocka_unit_test(a_step_near_the_limit_is_warned_of),
        cmocka_unit_test(the_step_follows_the_smallest_grain),
        cmocka_unit_test(nonsense_is_refused_by_name_and_line),
        cmocka_unit_test(a_fill_that_cannot_fit_says_how_many_do),
        cmocka_unit_test(too_deep_an_overlap_stops_the_run),
        cmocka_unit_test(passing_through_a_wall_stops_the_run),
        cmocka_unit_test(too_long_a_stride_stops_the_run),
        cmocka_unit_test(a_value_that_is_not_finite_stops_the_run),
        cmocka_unit_test(a_step_too_long_for_the_dashpot_is_refused),
        cmocka_unit_test(the_automatic_step_suits_a_ball_on_a_fine_rough_floor),
    };
    return cmocka_run_group_tests_name("guards", tests, NULL, NULL);
}
