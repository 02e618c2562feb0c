/* The engine, with its cells, lists and packed histories, against the plain loop. */
#include "sim/base/numbers.h"
#include "sim/run/sim.h"
#include "sim/scene/laws.h"
#include "tests/exactness/outcome.h"
#include "tests/exactness/plain_loop.h"
#include "tests/exactness/subjects.h"

#define RANDOM_SCENE_STEPS 500

typedef struct dice {
    uint64_t seed, throws;
} dice;

static double between(dice *chance, double low, double high) {
    return low + (high - low) * pt_uniform(chance->seed, chance->throws++);
}

static bool one_in(dice *chance, double odds) {
    return between(chance, 0, odds) < 1;
}

static const char *random_material(dice *chance, bool linear) {
    const double density = between(chance, 2000, 4000);
    const double restitution = between(chance, 0.2, 0.8);
    const double friction = between(chance, 0.1, 0.9);
    const double hardness = between(chance, 1, 2);
    const double dashpot = one_in(chance, 2) ? 0 : 0.8;
    return text("{density: %g, restitution: %g, friction: %g, %s}", density, restitution, friction,
                linear ? text("stiffness: %g, tangential_damping_rate: %g", 150 * hardness, 1000 * dashpot)
                       : text("young: %g, poisson: 0.3, tangential_damping: %g", 4e6 * hardness, dashpot));
}

static const char *random_walls(dice *chance, double side) {
    const char *walls = "  - {material: a, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}\n";
    if (one_in(chance, 2))
        walls = text("%s  - {material: a, box: {min: [%g, %g, -1], max: [%g, %g, %g]}}\n", walls,
                     -0.15 * side, 0.3 * side, 0.15 * side, 0.6 * side, 0.3 * side);
    if (one_in(chance, 3))
        walls = text("%s  - {material: a, box: {min: [%g, %g, -1], max: [%g, %g, 1]}}\n", walls, 0.01 * side,
                     0.01 * side, 0.99 * side, 0.99 * side);
    return walls;
}

/* Grains thrown at a floor. The sides are periodic or open, and some scenes have a block or a tank. */
static const char *random_scene(dice *chance, size_t count, bool linear) {
    static const char *const periodic[] = {"", "x", "y", "x, y"};
    const double side = fmax(4.5e-3, cbrt((double)count * 17e-9));
    const char *axes = periodic[count == 1 ? 3 : (size_t)between(chance, 0, 4)];
    const char *contact = text("{model: %s, clamp: %d}", linear ? "linear" : "hertz", one_in(chance, 3));
    const bool mixed = one_in(chance, 2);
    const char *materials = text("a: %s", random_material(chance, linear));
    if (mixed)
        materials = text("%s, b: %s", materials, random_material(chance, linear));
    const char *walls = random_walls(chance, side);
    const size_t frozen = one_in(chance, 2) ? count / 10 : 0;
    const char *fill = text("radius: {uniform: [%g, 1e-3]}, fill: {box: {min: [0, 0, 0], max: [%g, %g, %g]}}",
                            between(chance, 5e-4, 8e-4), side, side, side);
    const char *thrown = "velocity: [0.1, -0.1, -0.4], random_velocity: 0.15, spin: [40, -70, 20]";
    return text("domain: {min: [0, 0, -0.01], max: [%g, %g, 0.1], periodic: [%s]}\n"
                "gravity: [10, 5, -100]\n"
                "dt: 1.5e-5\n"
                "seed: %llu\n"
                "contact: %s\n"
                "materials: {%s}\n"
                "walls:\n%s"
                "particles:\n"
                "  - {material: a, count: %zu, %s, %s}\n"
                "  - {material: a, count: %zu, %s, frozen: true}\n"
                "  - {material: %s, count: %zu, %s, %s}\n",
                side, side, axes, (unsigned long long)chance->seed, contact, materials, walls, count / 2,
                fill, thrown, frozen, fill, mixed ? "b" : "a", count - count / 2 - frozen, fill, thrown);
}

static void check_random_scene(uint64_t seed, size_t count, bool linear) {
    dice chance = {.seed = seed};
    const char *yaml = random_scene(&chance, count, linear);
    pt_sim_def def = tested_def();
    def.skin = between(&chance, 0.02, 0.6);
    def.block_size = 32 * (int)between(&chance, 1, 9);
    const trial run = start_with(load_text(yaml, NULL), def);
    assert_int_equal(pt_scene_describe(run.scene)->particles, count);
    const plain_result plain = check_against_plain_loop(run, RANDOM_SCENE_STEPS, yaml);
    if ((count > 0 && plain.wall_contacts == 0) ||
        (count > 1 && (plain.pair_contacts < 10 * count || plain.state.history_count == 0)))
        give_up("too little touched in %s", yaml);
}

/* On both sides of a warp's and a block's worth of particles. */
TEST(awkward_counts_agree_with_the_plain_loop) {
    const size_t counts[] = {0, 1, 31, 32, 33, 255, 256, 257};
    for (size_t k = 0; k < PT_COUNT_OF(counts); k++) {
        check_random_scene(2 * k, counts[k], false);
        check_random_scene(2 * k + 1, counts[k], true);
    }
}

TEST(random_scenes_agree_with_the_plain_loop) {
    for (uint64_t seed = 100; seed < 124; seed++)
        check_random_scene(seed, 20 + pt_subkey(seed, 1000) % 100, seed % 2 == 1);
}

TEST(the_sample_scenes_agree_with_the_plain_loop) {
    for (size_t sample = 0; sample < SAMPLE_COUNT; sample++) {
        const plain_result plain =
            check_against_plain_loop(start(load_sample(sample)), SAMPLE_STEPS, sample_name(sample));
        assert_true(plain.state.history_count > 0);
        if (strcmp(sample_name(sample), "shapes") == 0)
            assert_all_happened(&plain);
    }
}

static const char *material_with(pt_features features) {
    const char *elastic = features.model == PT_LINEAR ? "stiffness: 150" : "young: 4e6, poisson: 0.3";
    return text(
        "{density: 2500, restitution: 0.6, friction: 0.5, rolling_friction: %g, %s%s%s%s%s}",
        pt_uses(features, PT_ROLLING) ? 0.2 : 0, elastic,
        features.model == PT_PLASTIC ? ", plasticity: 0.5, adhesive_stiffness: 1e4, pull_off: 1e-4" : "",
        pt_uses(features, PT_COHESION) ? ", surface_energy: 0.2" : "",
        pt_uses(features, PT_WET) ? ", surface_tension: 0.07, liquid_content: 0.02, viscosity: 0.01" : "",
        pt_uses(features, PT_HEAT) ? ", conductivity: 50, heat_capacity: 400" : "");
}

static void check_features(pt_features features, bool general_step) {
    const char *material = material_with(features);
    const char *yaml = text(
        "domain: {min: [0, 0, 0], max: [0.009, 0.009, 0.009], periodic: [x, y, z]}\n"
        "dt: 1.5e-5\n"
        "contact: {model: %s}\n%s"
        "materials: {a: %s%s}\n"
        "walls: [%s]\n"
        "shapes: {dimer: {spheres: [[0, 0, 0, 1], [1, 0, 0, 0.9]]}}\n"
        "bonds: [%s]\n"
        "particles:\n"
        "  - {material: a, count: 70, radius: {uniform: [7e-4, 1e-3]}, random_velocity: 0.4, %s"
        "fill: {box: {min: [0, 0, 0], max: [0.009, 0.009, 0.009]}}}\n%s",
        pt_model_name(features.model),
        pt_uses(features, PT_FLUID) ? "fluid: {density: 100, viscosity: 0.001, velocity: [0.1, 0, 0]}\n" : "",
        material, pt_uses(features, PT_MANY_LAWS) ? text(", b: %s", material) : "",
        pt_uses(features, PT_EQUIPMENT)
            ? "{material: a, disk: {center: [0, 0, 0], normal: [1, 0, 2], radius: 0.003}}"
            : "",
        pt_uses(features, PT_LOADS) ? "{name: glue, young: 1e5, tensile_strength: 4e3, gap: 0.1}" : "",
        pt_uses(features, PT_CLUMPS) ? "shape: dimer, " : "",
        pt_uses(features, PT_HEAT) ? "  - {material: a, temperature: 400, count: 10, radius: 7e-4, "
                                     "fill: {box: {min: [0, 0, 0], max: [0.009, 0.009, 0.009]}}}\n"
                                   : "");
    const trial run = start(load_text(yaml, NULL));
    run.sim->engine.general_step_only = general_step;
    const plain_result plain = check_against_plain_loop(run, 300, yaml);
    assert_true(plain.pair_contacts > 1000);
    assert_int_equal(plain.wall_contacts > 0, pt_uses(features, PT_EQUIPMENT));
    assert_int_equal(plain.rolls > 0, pt_uses(features, PT_ROLLING));
    assert_int_equal(plain.necks > 10, pt_acts_across_gaps(features));
    assert_int_equal(plain.yields > 0, features.model == PT_PLASTIC);
    assert_int_equal(plain.heat_from_grains > 0, pt_uses(features, PT_HEAT));
    assert_int_equal(plain.contacts_of_two_clumps > 0, pt_uses(features, PT_CLUMPS));
    assert_int_equal(plain.breaks > 0 && plain.state.bond_count > 0, pt_uses(features, PT_LOADS));
}

TEST(every_set_of_features_agrees_with_the_plain_loop) {
    for (uint32_t set = 0; set < 24; set++) {
        const pt_features features = {set / 8 == 0 ? PT_LINEAR : PT_HERTZ,
                                      set % 8 | (set / 8 == 2 ? PT_COHESION : 0), 0};
        check_features(features, false);
        check_features(features, true);
    }
}

TEST(every_other_variant_agrees_with_the_plain_loop) {
#define FEATURES_OF_VARIANT(name, model, flags) {model, flags, 0},
    const pt_features variants[] = {PT_STEP_VARIANTS(FEATURES_OF_VARIANT)};
    for (size_t k = 0; k < PT_COUNT_OF(variants); k++)
        if (pt_uses(variants[k], PT_CLUMPS | PT_LOADS | PT_WET | PT_HEAT | PT_FLUID) ||
            variants[k].model == PT_PLASTIC)
            check_features(variants[k], false);
}

/* Or one would be compiled and never run. */
TEST(every_variant_of_the_step_is_the_choice_for_its_own_features) {
#define CHECK_VARIANT(name, model, flags)                                                                    \
    assert_int_equal(pt_variant_for((pt_features){model, flags, 0}, true), PT_STEP_##name);                  \
    assert_int_not_equal(pt_variant_for((pt_features){model, flags, 0}, false), PT_GENERAL_STEP);
    PT_STEP_VARIANTS(CHECK_VARIANT)
    assert_int_equal(pt_variant_for((pt_features){PT_LINEAR, PT_COHESION, 0}, true), PT_GENERAL_STEP);
}

/* The worst case for a list, which random scenes seldom meet: two grains just too far apart to be in it, each
 * as fast as any, flying straight at each other. The gaps are so close together that some pair is like that.
 */
static void check_head_on_pairs(const double direction[3], double skin) {
    const int pairs = 64;
    const char *grains = "";
    for (int k = 0; k < 2 * pairs; k++) {
        const int pair = k / 2;
        const double sign = k % 2 == 0 ? 1 : -1;
        const double out = sign * (GRAIN_RADIUS + 2 * skin * GRAIN_RADIUS * (pair + 1) / pairs);
        grains = text("%s{radius: 1e-3, positions: [[%.9f, %.9f, %.9f]], velocity: [%g, %g, %g]},", grains,
                      0.0071 * pair + out * direction[0], out * direction[1], out * direction[2],
                      -sign * direction[0], -sign * direction[1], -sign * direction[2]);
    }
    pt_sim_def def = tested_def();
    def.skin = skin;
    const char *dt = text("dt=%g", skin * GRAIN_RADIUS / 200);
    pt_scene *scene =
        load_file(scene_path("lab"), SET("domain.max=[1, 1, 1]", dt, text("particles=[%s]", grains)));
    const plain_result plain = check_against_plain_loop(start_with(scene, def), 420, "head-on pairs");
    assert_true(plain.pair_contacts > 2 * (uint64_t)pairs);
}

TEST(head_on_pairs_are_listed_in_time) {
    const double directions[][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {2.0 / 3, -2.0 / 3, 1.0 / 3}};
    for (size_t k = 0; k < PT_COUNT_OF(directions); k++) {
        check_head_on_pairs(directions[k], 0.05);
        check_head_on_pairs(directions[k], 0.4);
    }
}

/* Each class has its own grid. The long domain scatters the fine ones, and the boulders reach many cells. */
TEST(three_classes_of_size_agree_with_the_plain_loop) {
    static const char yaml[] =
        "domain: {min: [0, 0, -0.001], max: [0.0131, 0.0173, 0.02], periodic: [x, y]}\n"
        "gravity: [0, 0, -300]\n"
        "dt: 3e-6\n"
        "materials: {a: {density: 2500, young: 2e7, poisson: 0.3, restitution: 0.5, friction: 0.5}}\n"
        "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
        "particles:\n"
        "  - {count: 2, radius: 3e-3, random_velocity: 0.5, fill: &room {box: {min: [0, 0, 0], max: [0.0131, "
        "0.0173, 0.007]}}}\n"
        "  - {count: 40, radius: {uniform: [6e-4, 1.1e-3]}, random_velocity: 0.5, fill: *room}\n"
        "  - {count: 450, radius: {uniform: [2e-4, 2.8e-4]}, random_velocity: 0.5, fill: *room}\n";
    const char *const roofs[] = {"domain.max=[0.0131, 0.0173, 0.008]", "domain.max=[0.0131, 0.0173, 50]"};
    for (size_t k = 0; k < PT_COUNT_OF(roofs); k++) {
        const trial run = start(load_text(yaml, SET(roofs[k])));
        assert_int_equal(stats_of(run).contacts, 0);
        assert_true(check_against_plain_loop(run, 600, roofs[k]).pair_contacts > 1000);
    }
}

/* A span is under 9 diameters here, and a rod is 14 long. Their ends stick out of the open faces. */
TEST(clumps_longer_than_a_span_agree_with_the_plain_loop) {
    const char *spheres = "";
    for (int k = 0; k < 60; k++)
        spheres = text("%s[%g, 0, 0, 1], ", spheres, 1.8 * k);
    const char *yaml = text(
        "domain: {min: [0, 0, -0.0015], max: [0.034, 0.034, 0.0015], periodic: [x, y]}\n"
        "dt: 1.5e-6\n"
        "materials: {a: {density: 2500, young: 1e8, poisson: 0.3, restitution: 0.7, friction: 0.5}}\n"
        "shapes: {rod: {spheres: [%s]}}\n"
        "bonds: [{name: glue, young: 1e6, tensile_strength: 3e4, gap: 1, at: 1.5e-4}]\n"
        "particles:\n"
        "  - {shape: rod, radius: 1e-3, positions: [[0.002, 0.033, 0], [0.03, 0.02, 0]], spin: [0, -250, "
        "30]}\n"
        "  - {shape: rod, radius: 1e-3, positions: [[0.012, 0.028, 7e-4]], orientation: [1, 0, 0, 0.9], "
        "velocity: [0, 0, -0.2]}\n"
        "  - {count: 120, radius: 8e-4, random_velocity: 0.6, "
        "fill: {box: {min: [0, 0, -0.0015], max: [0.034, 0.034, 0.0015]}}}\n",
        spheres);
    const double skins[] = {0.05, 2};
    for (size_t k = 0; k < PT_COUNT_OF(skins); k++) {
        pt_sim_def def = tested_def();
        def.skin = skins[k];
        const trial run = start_with(load_text(yaml, NULL), def);
        assert_true(run.scene->model.space.period[0] > PT_SPAN);
        const plain_result plain = check_against_plain_loop(run, 600, "long rods");
        assert_true(plain.contacts_of_two_clumps > 0 && plain.bonds_of_two_clumps > 0 && plain.breaks > 0 &&
                    plain.members_outside > 0);
    }
}

int test_all_pairs(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_counts_agree_with_the_plain_loop),
        cmocka_unit_test(random_scenes_agree_with_the_plain_loop),
        cmocka_unit_test(every_set_of_features_agrees_with_the_plain_loop),
        cmocka_unit_test(every_other_variant_agrees_with_the_plain_loop),
        cmocka_unit_test(every_variant_of_the_step_is_the_choice_for_its_own_features),
        cmocka_unit_test(head_on_pairs_are_listed_in_time),
        cmocka_unit_test(the_sample_scenes_agree_with_the_plain_loop),
        cmocka_unit_test(three_classes_of_size_agree_with_the_plain_loop),
        cmocka_unit_test(clumps_longer_than_a_span_agree_with_the_plain_loop),
    };
    return cmocka_run_group_tests_name("all_pairs", tests, NULL, NULL);
}
