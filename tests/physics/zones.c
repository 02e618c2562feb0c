/* Sinks and probes. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define HEAVY "materials.heavy={density: 7500, young: 1e8, poisson: 0.3, restitution: 1, friction: 0.5}"
#define PERIODIC "domain={min: [0, 0, -0.01], max: [0.02, 0.02, 0.01], periodic: [x, y]}"
#define BOX "{box: {min: [-0.01, -0.01, -0.01], max: [0.01, 0.01, 0]}}"

static void check_taken_at(uint64_t step, const char *const *overrides) {
    const double skins[] = {0, 0.15, 2};
    for (size_t k = 0; k < PT_COUNT_OF(skins); k++) {
        pt_sim_def def = tested_def();
        def.skin = skins[k];
        const trial run = start_with(load_file(scene_path("lab"), overrides), def);
        advance(run, step - 1);
        assert_int_equal(stats_of(run).count, 1);
        assert_near(stats_of(run).sink_masses[0], 0, 0);
        for (int look = 0; look < 2; look++) {
            advance(run, look == 0 ? 1 : 500);
            const pt_stats stats = stats_of(run);
            assert_true(stats.count == 0 && stats.removed == 1 && stats.lost == 0);
            assert_relative(stats.sink_masses[0], GRAIN_MASS, 1e-6);
            assert_near(stats.mass, 0, 0);
            assert_int_equal(frame_of(run).count, 0);
        }
        stop(run);
    }
}

/* The centre is 1000.5 strides from each. */
TEST(a_sink_takes_a_grain_at_the_step_when_its_centre_enters) {
    const char *const regions[] = {
        BOX, "{sphere: {center: [0, 0, -0.003], radius: 0.003}}",
        "{cylinder: {from: [0, 0, -0.01], to: [0, 0, 0], radius: 0.002}}",
        "{cylinder: {from: [-0.01, 0, -0.002], to: [0.01, 0, -0.002], radius: [0.001, 0.003]}}"};
    for (size_t k = 0; k < PT_COUNT_OF(regions); k++)
        check_taken_at(1001, SET("dt=5e-6", text("sinks.drain={region: %s}", regions[k]),
                                 grain_flying(XYZ(0, 0, 0.0050025), XYZ(0, 0, -1))));
}

TEST(a_sink_reaches_across_a_periodic_face_and_into_every_tile) {
    const char *drain = "sinks.drain={region: {sphere: {center: [0.001, 0.01, 0], radius: 0.003}}}";
    const char *grain = grain_flying(XYZ(0.018 - 0.0050025, 0.01, 0), XYZ(1, 0, 0));
    check_taken_at(1001, SET("dt=5e-6", PERIODIC, drain, grain));

    const trial run = start_lab(SET("dt=5e-6", PERIODIC, drain, grain, "replicate=[2, 3, 1]"));
    advance(run, 1001);
    assert_int_equal(stats_of(run).removed, 6);
    assert_relative(stats_of(run).sink_masses[0], 6 * GRAIN_MASS, 1e-6);
    stop(run);
}

TEST(a_sink_works_only_in_its_time) {
    check_taken_at(200,
                   SET("dt=5e-6", "sinks.drain={region: " BOX ", from: 0.001}", grain_at(XYZ(0, 0, -0.005))));

    const char *grain = grain_flying(XYZ(0, 0, 0.0050025), XYZ(0, 0, -1));
    check_taken_at(1001, SET("dt=5e-6", "sinks.drain={region: " BOX ", until: 0.005006}", grain));
    const trial run = start_lab(SET("dt=5e-6", "sinks.drain={region: " BOX ", until: 0.005005}", grain));
    advance(run, 2000);
    assert_int_equal(stats_of(run).count, 1);
    stop(run);
}

TEST(sinks_that_overlap_count_a_grain_once_and_by_its_own_mass) {
    const trial run = start_lab(SET(
        HEAVY, "dt=5e-6", "sinks.left={region: {box: {min: [-0.05, -0.01, -0.01], max: [0.01, 0.01, 0]}}}",
        "sinks.right={region: {box: {min: [-0.01, -0.01, -0.01], max: [0.05, 0.01, 0]}}}",
        ("particles.a={material: grain, radius: 1e-3, positions: [[-0.03, 0, 0.001], [0, 0, 0.001]], "
         "velocity: "
         "[0, 0, -1]}"),
        "particles.b={material: heavy, radius: 2e-3, positions: [[0.03, 0, 0.001]], velocity: [0, 0, -1]}"));
    advance(run, 300);
    const pt_stats stats = stats_of(run);
    assert_int_equal(stats.removed, 3);
    assert_relative(stats.sink_masses[0], 2 * GRAIN_MASS, 1e-6);
    assert_relative(stats.sink_masses[1], 24 * GRAIN_MASS, 1e-6);
    stop(run);
}

/* Its place in the arrays is only cleared at the next rebuild. */
TEST(a_grain_that_is_taken_pushes_nothing_more) {
    const trial run =
        start_lab(SET("materials.grain.density=1e12", "dt=1e-6", FLOOR, "probes.all={}",
                      "particles.a={radius: 1e-3, positions: [[0, 0, 9.9e-4], [0, 0, 2.98e-3]]}",
                      "sinks.drain={region: {sphere: {center: [0, 0, 0.001], radius: 5e-4}}, from: 1e-5}"));
    advance(run, 10);
    const float speed = particle_of(run, 0).velocity[2];
    const pt_stats stats = stats_of(run);
    assert_true(speed > 0 && stats.count == 1 && stats.contacts == 0 && stats.probes[0].count == 1);
    assert_near(stats.probes[0].coordination, 0, 0);
    assert_near(stats.wall_loads[0].force[2], 0, 0);
    assert_int_equal(contacts_of(run).count, 0);
    advance(run, 10);
    assert_near(particle_of(run, 0).velocity[2], speed, 0);
    stop(run);
}

static void check_probe(pt_probe_reading actual, pt_probe_reading expected) {
    assert_int_equal(actual.count, expected.count);
    assert_relative(actual.mass, expected.mass, 1e-6);
    assert_relative(actual.packing, expected.packing, 1e-6);
    assert_relative(actual.coordination, expected.coordination, 1e-6);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(actual.position[axis], expected.position[axis], 1e-8);
        assert_near(actual.velocity[axis], expected.velocity[axis], 1e-6);
    }
}

/* Three in a row touch, and the last of them has its centre outside the ball. The heavy one weighs 3. */
TEST(a_probe_sums_over_the_centres_in_its_region_and_of_its_material) {
    const double volume = GRAIN_MASS / GRAIN_DENSITY;
    const double lens = 0.01 * (3.9 * 11.9 - 12) / (16 * 3.9); /* of that last one, as a share of it */
    const trial run = start_lab(SET(
        HEAVY, "probes.ball={region: {sphere: {center: [0.01, 0, 0], radius: 0.003}}}",
        "probes.light={material: grain, region: {cylinder: {from: [0, 0, 0], to: [0.02, 0, 0], radius: "
        "0.002}}}",
        "probes.all={}", "probes.none={region: " BOX ", material: heavy}",
        "particles.a={material: heavy, radius: 1e-3, positions: [[0.0105, 0, 0.001]], velocity: [1, 2, 0]}",
        "particles.b={material: grain, radius: 1e-3, positions: [[0.012, 0, 0], [0.0139, 0, 0]], velocity: "
        "[-1, 0, 4]}"));
    const pt_probe_reading *probes = stats_of(run).probes;
    check_probe(probes[0], (pt_probe_reading){2, 4 * GRAIN_MASS, (2 + lens) / 27, 1.5,
                                              .position = {0.010875, 0, 0.00075}, .velocity = {0.5, 1.5, 1}});
    check_probe(probes[1], (pt_probe_reading){2, 2 * GRAIN_MASS, 2 * volume / (M_PI * 4e-6 * 0.02), 1.5,
                                              .position = {0.01295, 0, 0}, .velocity = {-1, 0, 4}});
    check_probe(probes[2], (pt_probe_reading){3, 5 * GRAIN_MASS, 3 * volume / 0.008, 4.0 / 3,
                                              .position = {0.01148, 0, 0.0006}, .velocity = {0.2, 1.2, 1.6}});
    assert_true(probes[3].count == 0 && probes[3].mass == 0 && probes[3].packing == 0);
    assert_true(isnan(probes[3].coordination) && isnan(probes[3].position[0]) &&
                isnan(probes[3].velocity[2]));
    stop(run);
}

/* A square layer, each grain pressed into four others. */
TEST(a_probe_spans_the_tiles_of_a_periodic_scene) {
    const trial run = start_lab(SET(
        "domain={min: [0, 0, -0.01], max: [0.00597, 0.00597, 0.01], periodic: [x, y]}", "replicate=[2, 1, 1]",
        ("particles.a={radius: 1e-3, positions: [[1e-3, 1e-3, 0], [2.99e-3, 1e-3, 0], [4.98e-3, 1e-3, 0], "
         "[1e-3, 2.99e-3, 0], [2.99e-3, 2.99e-3, 0], [4.98e-3, 2.99e-3, 0], [1e-3, 4.98e-3, 0], "
         "[2.99e-3, 4.98e-3, 0], [4.98e-3, 4.98e-3, 0]]}"),
        "probes.layer={region: {box: {min: [-1, -1, -0.001], max: [1, 1, 0.001]}}}"));
    check_probe(stats_of(run).probes[0],
                (pt_probe_reading){18, 18 * GRAIN_MASS,
                                   GRAIN_MASS / GRAIN_DENSITY / (0.00199 * 0.00199 * 0.002), 4,
                                   .position = {0.005975, 0.00299, 0}, .velocity = {0, 0, 0}});
    stop(run);
}

/* The mean must lie in the region, and not halfway across the domain. */
TEST(a_probe_across_a_periodic_face_has_its_mean_there) {
    const trial run =
        start_lab(SET(PERIODIC, "probes.seam={region: {sphere: {center: [0.001, 0.01, 0], radius: 0.004}}}",
                      "particles.a={radius: 1e-3, positions: [[0.019, 0.01, 0], [0.004, 0.01, 0]]}"));
    check_probe(stats_of(run).probes[0],
                (pt_probe_reading){2, 2 * GRAIN_MASS, 2.0 / 64, 0, .position = {0.0015, 0.01, 0},
                                   .velocity = {0, 0, 0}});
    stop(run);
}

TEST(a_probes_velocity_belongs_to_the_instant_of_its_position) {
    const trial run = start_lab(SET(GRAVITY, "dt=5e-6", "probes.all={}", grain_at(XYZ(0, 0, 0))));
    advance(run, 100);
    assert_relative(stats_of(run).probes[0].velocity[2], -9.81 * 5e-4, 1e-5);
    assert_relative(stats_of(run).probes[0].position[2], -9.81 / 2 * 25e-8, 1e-4);
    stop(run);
}

int test_zones(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sink_takes_a_grain_at_the_step_when_its_centre_enters),
        cmocka_unit_test(a_sink_reaches_across_a_periodic_face_and_into_every_tile),
        cmocka_unit_test(a_sink_works_only_in_its_time),
        cmocka_unit_test(sinks_that_overlap_count_a_grain_once_and_by_its_own_mass),
        cmocka_unit_test(a_grain_that_is_taken_pushes_nothing_more),
        cmocka_unit_test(a_probe_sums_over_the_centres_in_its_region_and_of_its_material),
        cmocka_unit_test(a_probe_spans_the_tiles_of_a_periodic_scene),
        cmocka_unit_test(a_probe_across_a_periodic_face_has_its_mean_there),
        cmocka_unit_test(a_probes_velocity_belongs_to_the_instant_of_its_position),
    };
    return cmocka_run_group_tests_name("zones", tests, NULL, NULL);
}
