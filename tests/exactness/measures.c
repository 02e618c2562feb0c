/* Sums over time are the same however a scene is run, and taking them changes no trajectory. */
#include "sim/run/sim.h"
#include "tests/exactness/outcome.h"
#include "tests/exactness/subjects.h"

#define STEPS 700
#define CELLS_ACROSS 9

/* With a map on every wall, a field over the domain, and a log in every sink. */
static pt_scene *load_measured(size_t sample) {
    pt_scene *plain = load_sample(sample);
    const pt_scene_info *info = pt_scene_describe(plain);
    const double cell = pt_longest_side(plain->domain_min, plain->domain_max) / CELLS_ACROSS;
    const char **overrides = take(info->wall_count + info->sink_count + 2, sizeof *overrides);
    size_t count = 0;
    overrides[count++] = text("fields.all={cell: %g, from: %g, every: 8}", cell, 20 * info->dt);
    for (size_t k = 0; k < info->wall_count; k++)
        overrides[count++] = text("walls.%s.map={cell: %g}", info->wall_names[k], cell);
    for (size_t k = 0; k < info->sink_count; k++)
        overrides[count++] = text("sinks.%s.log=true", info->sink_names[k]);
    pt_scene_free(plain);
    return load_sample_with(sample, overrides);
}

typedef struct sums {
    outcome end; /* its snapshot has those of the maps and the field */
    pt_bytes means, exits;
} sums;

static sums run_in_strides(size_t sample, pt_sim_def def, uint64_t stride) {
    const trial run = start_with(load_measured(sample), def);
    run.sim->engine.logs_exits = true;
    for (uint64_t step = 0; step < STEPS; step += stride) {
        stats_of(run);
        advance(run, stride);
    }
    const size_t size = run.scene->wall_count * sizeof(pt_mean_load);
    sums found = {.means = {memcpy(take(size + 1, 1), stats_of(run).mean_loads, size), size},
                  .exits = exits_of(run)};
    found.end = end_after(run, 0);
    return found;
}

static sums plain[SAMPLE_COUNT];

static int run_plainly(void **fixture) {
    (void)fixture;
    for (size_t sample = 0; sample < SAMPLE_COUNT; sample++)
        plain[sample] = run_in_strides(sample, plain_def(), STEPS);
    return 0;
}

TEST(threads_skins_and_looks_change_no_sum) {
    pt_sim_def defs[2] = {tested_def(), tested_def()};
    defs[0].threads = 3;
    defs[0].block_size = 32;
    defs[0].skin = 0.02;
    defs[1].skin = 1;
    for (size_t k = 0; k < (size_t)2 * SAMPLE_COUNT; k++) {
        const sums found = run_in_strides(k / 2, defs[k % 2], k % 2 == 0 ? STEPS : 7);
        assert_same_outcome(found.end, plain[k / 2].end, sample_name(k / 2));
        assert_true(same_bytes(found.means, plain[k / 2].means));
        assert_true(same_bytes(found.exits, plain[k / 2].exits));
    }
}

TEST(maps_and_fields_go_on_through_snapshots) {
    for (size_t sample = 0; sample < SAMPLE_COUNT; sample++) {
        trial run = restart(start(load_measured(sample)), tested_def());
        advance(run, 377);
        run = restart(run, tested_def());
        assert_same_outcome(end_after(run, STEPS - 377), plain[sample].end, sample_name(sample));
    }
}

TEST(measuring_changes_no_trajectory) {
    for (size_t sample = 0; sample < SAMPLE_COUNT; sample++) {
        write_bytes(scratch_path("bare.snap"), end_after(start(load_sample(sample)), STEPS).snapshot);
        write_bytes(scratch_path("measured.snap"), plain[sample].end.snapshot);
        pt_scene *scenes[2] = {load_file(scratch_path("bare.snap"), NULL),
                               load_file(scratch_path("measured.snap"), NULL)};
        pt_comparison comparison;
        MUST(pt_compare, scenes[0], scenes[1], -1, &comparison);
        assert_true(comparison.same);
        pt_scene_free(scenes[0]);
        pt_scene_free(scenes[1]);
    }
}

/* A grain rests on a mapped floor, in a field. Each of their quanta is a power of two smaller than usual. */
static trial start_with_quanta(int map_halvings, int field_halvings) {
    pt_scene *scene =
        load_file(scene_path("lab"),
                  SET(FLOOR, "walls.floor.map={cell: 1}", "fields.room={cell: 1}",
                      "particles.one={radius: 1e-3, positions: [[0, 0, 0.99e-3]], velocity: [-0.1, 0, 0]}"));
    pt_measure_state *measured = scene->state.measured.at;
    measured[0].quantum = ldexp(measured[0].quantum, -map_halvings);
    measured[1].quantum = ldexp(measured[1].quantum, -field_halvings);
    return start(scene);
}

TEST(a_sum_carries_into_its_upper_word) {
    double usual[3] = {0};
    for (int halvings = 0; halvings <= 60; halvings += 2) {
        const trial run = start_with_quanta(halvings, halvings);
        pt_wall_map map;
        pt_mean_field field;
        advance(run, 300);
        MUST(pt_sim_wall_map, run.sim, 0, &map);
        double values[3] = {map.cells[0].value[PT_MAP_PRESSURE], map.cells[0].traction[2]};
        MUST(pt_sim_mean_field, run.sim, 0, &field);
        values[2] = field.cells[0].velocity[0];
        for (int k = 0; k < 3; k++) {
            usual[k] = halvings == 0 ? values[k] : usual[k];
            assert_true(values[k] != 0);
            assert_relative(values[k], usual[k], 1e-9);
        }
        stop(run);
    }
}

TEST(a_sum_that_would_overflow_stops_the_run) {
    static const struct {
        int halvings[2];
        const char *what;
    } cases[] = {{{0, 75}, "field 'room' would overflow"}, {{100, 0}, "map of wall 'floor' would overflow"}};
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++) {
        const trial run = start_with_quanta(cases[k].halvings[0], cases[k].halvings[1]);
        pt_error error;
        pt_wall_map map;
        assert_int_equal(pt_sim_advance(run.sim, 1000, &error), PT_UNSTABLE);
        assert_contains(error.message, cases[k].what);
        assert_int_equal(pt_sim_wall_map(run.sim, 0, &map, &error), PT_UNSTABLE);
        stop(run);
    }
}

int test_measures(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_skins_and_looks_change_no_sum),
        cmocka_unit_test(maps_and_fields_go_on_through_snapshots),
        cmocka_unit_test(measuring_changes_no_trajectory),
        cmocka_unit_test(a_sum_carries_into_its_upper_word),
        cmocka_unit_test(a_sum_that_would_overflow_stops_the_run),
    };
    return cmocka_run_group_tests_name("measures", tests, run_plainly, NULL);
}
