/* The per-particle columns, and the groups and ages among them. */
#include "sim/base/numbers.h"
#include "sim/io/cells.h"
#include "tests/exactness/outcome.h"
#include "tests/exactness/subjects.h"

#define DT 1e-5
#define MASS_AT(radius) (float)(2500 * 4.0 / 3 * M_PI * pow(radius, 3))
#define PAIR "dt=1e-5", "materials.grain.young=1e7", left, right

static const char left[] =
    "particles.left={radius: 1e-3, positions: [[-0.05, 0, 0]], velocity: [0, 0.25, 0], spin: [1, 2, 3]}";
static const char right[] = "particles.right={radius: 2e-3, positions: [[0.05, 0, 0]], frozen: true}";

/* Each particle falls at 1 m/s from a box that leaves it 0.1 mm either way, so its depth tells its age. */
static const char tap[] = "emitters.tap={radius: 1e-3, count_rate: 100, velocity: [0, 0, -1], "
                          "region: {box: {min: [-0.01, -0.01, -0.0011], max: [0.01, 0.01, 0.0011]}}}";

static pt_column column_of(trial run, const char *name) {
    pt_column column;
    MUST(pt_sim_column, run.sim, name, &column);
    assert_string_equal(column.name, name);
    assert_int_equal(column.count, pt_sim_describe(run.sim).particles);
    return column;
}

static const char *group_of(trial run, size_t index) {
    const uint32_t *groups = column_of(run, "group").data;
    return pt_scene_describe(pt_sim_scene(run.sim))->group_names[groups[index]];
}

static double age_of(trial run, size_t index) {
    return ((const double *)column_of(run, "age").data)[index];
}

TEST(columns_have_their_names_units_and_values_all_at_once) {
    const trial run = start_lab(SET(PAIR));
    advance(run, 100);
    const struct {
        pt_column column;
        size_t bytes;
    } expected[] = {
        {{"id", "", PT_INT32, 1, 2, (int32_t[]){1, 2}}, 8},
        {{"position", "m", PT_FLOAT64, 3, 2, frame_of(run).particles[0].position}, 24},
        {{"radius", "m", PT_FLOAT32, 1, 2, (float[]){1e-3F, 2e-3F}}, 8},
        {{"velocity", "m/s", PT_FLOAT32, 3, 2, (float[]){0, 0.25F, 0, 0, 0, 0}}, 24},
        {{"spin", "rad/s", PT_FLOAT32, 3, 2, (float[]){1, 2, 3, 0, 0, 0}}, 24},
        {{"material", "", PT_INT32, 1, 2, (int32_t[]){0, 0}}, 8},
        {{"frozen", "", PT_UINT8, 1, 2, (uint8_t[]){0, 1}}, 2},
        {{"group", "", PT_UINT32, 1, 2, (uint32_t[]){0, 1}}, 8},
        {{"age", "s", PT_FLOAT64, 1, 2, (double[]){100 * DT, 100 * DT}}, 16},
        {{"mass", "kg", PT_FLOAT32, 1, 2, (float[]){MASS_AT(1e-3F), MASS_AT(2e-3F)}}, 8},
    };
    pt_column found[PT_COUNT_OF(expected)];
    for (size_t k = 0; k < PT_COUNT_OF(expected); k++)
        found[k] = column_of(run, pt_sim_column_name(run.sim, k));
    stats_of(run);
    contacts_of(run);
    export_as(run, "between.csv");
    for (size_t k = 0; k < PT_COUNT_OF(expected); k++) {
        const pt_column *column = &expected[k].column;
        assert_string_equal(found[k].name, column->name);
        assert_string_equal(found[k].unit, column->unit);
        assert_true(found[k].type == column->type && found[k].width == column->width);
        assert_memory_equal(found[k].data, column->data, expected[k].bytes);
        assert_ptr_equal(column_of(run, column->name).data, found[k].data);
    }
    assert_near(((const double *)found[1].data)[1], 0.25 * 100 * DT, 1e-9);
    assert_near(((const double *)found[1].data)[3], 0.05, 1e-9);
    assert_null(pt_sim_column_name(run.sim, 1000));
    advance(run, 1);
    assert_near(age_of(run, 0), 101 * DT, 1e-18);
    stop(run);
}

static void check_against_frame(trial run, const char *name) {
    const pt_column_def *def = pt_find_column(name);
    const pt_column copy = copy_of_column(run, name);
    const size_t bytes = copy.count * pt_row_size(&copy);
    void *expected = take(bytes + 1, 1);
    frame_of(run);
    def->get(def, &run.sim->table, 0, copy.count, expected);
    assert_memory_equal(copy.data, expected, bytes);
    assert_memory_equal(column_of(run, name).data, expected, bytes);
}

/* Some have lost particles that are still in the arrays. */
TEST(every_column_has_the_bits_of_the_frame) {
    const char *const names[] = {"shapes", "spill", "funnel", "short-periods"};
    for (size_t k = 0; k < PT_COUNT_OF(names); k++) {
        const trial run = start(load_file(scene_path(names[k]), NULL));
        for (int round = 0; round < 4; round++, advance(run, 150))
            for (size_t c = 0; c < pt_columns_of(run.scene).count; c++)
                check_against_frame(run, pt_sim_column_name(run.sim, c));
        stop(run);
    }
}

TEST(the_masses_of_spheres_clumps_and_pellets_add_up_to_the_total) {
    const trial run = start(load_file(scene_path("shapes"), NULL));
    for (int round = 0; round < 2; round++, advance(run, 300)) {
        const pt_column masses = copy_of_column(run, "mass");
        double total = 0;
        for (size_t k = 0; k < masses.count; k++)
            total += ((const float *)masses.data)[k];
        assert_relative(total, stats_of(run).mass, 1e-6);
        MUST_REFUSE("'mass' can only be read", pt_sim_set_column, run.sim, &masses);
    }
    stop(run);
}

TEST(a_device_column_outlives_its_simulation_and_can_set_another) {
    const trial from = start_lab(SET(PAIR));
    pt_device_column *kept[2];
    advance(from, 100);
    const pt_column positions = copy_of_column(from, "position");
    MUST(pt_sim_device_column, from.sim, "position", &kept[0]);
    MUST(pt_sim_device_column, from.sim, "spin", &kept[1]);
    assert_int_equal(kept[0]->backend, tested_backend());
    MUST_REFUSE("'position' takes 48 bytes, not 24", pt_sim_copy_column, from.sim, "position", take(1, 48),
                24);
    advance(from, 100);
    stop(from);

    const trial to = start_lab(SET(PAIR));
    MUST(pt_sim_set_device_column, to.sim, &kept[0]->column);
    kept[1]->column.name = "external_torque";
    MUST(pt_sim_set_device_column, to.sim, &kept[1]->column);
    pt_device_column_free(kept[0]);
    pt_device_column_free(kept[1]);
    assert_memory_equal(column_of(to, "position").data, positions.data, 48);
    assert_memory_equal(column_of(to, "external_torque").data, ((float[]){1, 2, 3, 0, 0, 0}), 24);
    stop(to);
}

TEST(an_unknown_column_is_refused_with_the_list) {
    const trial run = start_lab(SET(tap));
    pt_column column;
    MUST_REFUSE("no column 'speed'; the columns are id, position, radius, velocity, spin, material, frozen, "
                "group, age, mass, external_force, external_torque",
                pt_sim_column, run.sim, "speed", &column);
    MUST_REFUSE("no column ''", pt_sim_column, run.sim, NULL, &column);
    assert_int_equal(column_of(run, "age").count, 0);
    stop(run);
}

/* Dense ids and sparse ones are ranked in different ways. */
TEST(columns_are_ordered_by_id_whatever_the_gaps) {
    enum { COUNT = 500 };
    const uint32_t gaps[] = {1, 7, 33, 5000, 4000000};
    for (size_t g = 0; g < PT_COUNT_OF(gaps); g++) {
        uint32_t ranks[COUNT];
        for (uint32_t k = 0; k < COUNT; k++)
            ranks[k] = k;
        shuffle(ranks, COUNT, sizeof *ranks, g);
        const char *rows = "id,x,y,z,radius,wx\n";
        for (uint32_t k = 0; k < COUNT; k++)
            rows = text("%s%u,%ue-3,%ue-3,0,1e-3,%u\n", rows, ranks[k] * gaps[g], k % 25 * 3, k / 25 * 3,
                        ranks[k]);
        write_text(scratch_path("gaps.csv"), rows);
        const trial run = start_lab(SET(text("particles.a={file: '%s'}", scratch_path("gaps.csv"))));
        const int32_t *ids = column_of(run, "id").data;
        const float *spins = column_of(run, "spin").data;
        check_against_frame(run, "position");
        for (size_t k = 0; k < COUNT; k++) {
            assert_int_equal(ids[k], k * gaps[g]);
            assert_near(spins[3 * k], (double)k, 0);
        }
        stop(run);
    }
}

TEST(an_age_is_the_time_of_flight_through_sinks_and_restarts) {
    trial run =
        start_lab(SET(PAIR, tap, "sinks.drain={region: {box: {min: [-1, -1, -1], max: [1, 1, -0.04]}}}",
                      "probes.fed={group: tap}", "probes.pegs={group: right}"));
    advance(run, 5000);
    run = restart(run, tested_def());
    advance(run, 5000);
    const pt_stats stats = stats_of(run);
    assert_int_equal(stats.emitted, 10);
    assert_in_range(stats.removed, 5, 7);
    assert_int_equal(stats.probes[0].count, stats.emitted - stats.removed);
    assert_int_equal(stats.probes[1].count, 1);
    assert_near(stats.probes[1].position[0], 0.05, 1e-9);
    for (size_t k = 0; k < stats.count; k++) {
        assert_string_equal(group_of(run, k), k == 0 ? "left" : k == 1 ? "right" : "tap");
        assert_near(age_of(run, k), k < 2 ? 0.1 : -particle_of(run, k).position[2], k < 2 ? 1e-15 : 1.01e-4);
    }
    stop(run);
}

TEST(groups_and_ages_are_the_same_whatever_the_settings_and_restarts) {
    const char *const names[] = {"funnel", "belts", "mixer", "hertz-mixture", "shapes"};
    for (size_t k = 0; k < PT_COUNT_OF(names); k++) {
        const trial plain = start_with(load_file(scene_path(names[k]), NULL), plain_def());
        advance(plain, SAMPLE_STEPS);
        pt_sim_def def = tested_def();
        def.skin = 0;
        trial run = start_with(load_file(scene_path(names[k]), NULL), def);
        advance(run, 377);
        def.skin = 0.8;
        def.threads = 3;
        def.block_size = 32;
        run = restart(run, def);
        advance(run, SAMPLE_STEPS - 377);
        assert_true(
            same_bytes(read_bytes(export_as(run, "run.csv")), read_bytes(export_as(plain, "plain.csv"))));
        stop(run);
        stop(plain);
    }
}

static void check_added(trial run, size_t first, size_t count, double age) {
    for (size_t k = first; k < first + count; k++) {
        assert_string_equal(group_of(run, k), "added");
        assert_near(age_of(run, k), age, 1e-15);
    }
}

TEST(added_particles_have_their_own_group_and_are_born_then) {
    trial run = start_lab(SET(PAIR, "particles.far={radius: 1e-3, positions: [[0, 0.05, 0.05]]}"));
    for (int round = 0; round < 2; round++) {
        MUST(pt_sim_rewind, run.sim);
        assert_int_equal(pt_scene_describe(pt_sim_scene(run.sim))->group_count, 3);
        advance(run, 100);
        MUST(pt_sim_add_clump, run.sim, XYZ(0, 0.02, 0.02), 7);
        advance(run, 30);
        MUST(pt_sim_set_gravity, run.sim, XYZ(0, 0, -1));
        MUST(pt_sim_add_clump, run.sim, XYZ(0.02, 0.02, 0.02), 5);
        check_added(run, 10, 5, 0);
    }
    run = restart(run, tested_def());
    advance(run, 10);
    MUST(pt_sim_add_clump, run.sim, XYZ(-0.02, 0.02, 0.02), 2);
    assert_int_equal(pt_scene_describe(pt_sim_scene(run.sim))->group_count, 4);
    check_added(run, 15, 2, 0);
    MUST(pt_sim_rewind, run.sim);
    assert_string_equal(group_of(run, 2), "far");
    assert_near(age_of(run, 2), 130 * DT, 1e-15);
    check_added(run, 3, 7, 30 * DT);
    check_added(run, 10, 5, 0);
    stop(run);
}

TEST(a_scene_saved_from_a_snapshot_keeps_groups_ages_and_probes) {
    trial run = start_lab(SET(PAIR, tap, "probes.fed={group: tap}", "probes.pegs={group: right}"));
    advance(run, 4000);
    run = restart(run, tested_def());
    const pt_view view = pt_scene_view(run.scene);
    MUST(pt_sim_save_scene, run.sim, &view, scratch_path("saved.yaml"));
    const trial saved = start(load_file(scratch_path("saved.yaml"), NULL));
    assert_null(pt_scene_warning(saved.scene, 0));
    assert_int_equal(stats_of(saved).probes[0].count, 4);
    assert_int_equal(stats_of(saved).probes[1].count, 1);
    for (size_t k = 0; k < 6; k++) {
        assert_string_equal(group_of(saved, k), group_of(run, k));
        assert_near(age_of(saved, k), age_of(run, k), 0);
    }
    assert_near(age_of(saved, 0), 0.04, 1e-15);
    stop(restart(saved, tested_def()));
    stop(run);
}

TEST(a_float_is_written_as_printf_writes_it) {
    const float edges[] = {0,   -0.0F,       1,    -0.5F,       1e-4F,        1.00000005e-4F, 0.001F,
                           100, 99999992.0F, 1e8F, 1000.03125F, 1000.046875F, 1e-45F};
    pt_last_cells *last = take(1, sizeof *last);
    for (uint64_t k = 0; k < 200000; k++) {
        const double drawn = (pt_uniform(1, k) - 0.5) * pow(10, (double)(k % 16) - 5);
        pt_particle particle = {.radius = k < PT_COUNT_OF(edges) ? edges[k] : (float)drawn};
        char found[32] = "";
        char expected[32];
        FILE *stream = fmemopen(found, sizeof found, "w");
        pt_write_number_cells(&(pt_particle_table){.count = 1, .particles = &particle}, PT_RADIUS_COLUMN, 0,
                              ',', last, stream);
        fclose(stream);
        snprintf(expected, sizeof expected, ",%.9g", particle.radius);
        assert_string_equal(found, expected);
    }
}

int test_columns(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_have_their_names_units_and_values_all_at_once),
        cmocka_unit_test(a_float_is_written_as_printf_writes_it),
        cmocka_unit_test(every_column_has_the_bits_of_the_frame),
        cmocka_unit_test(the_masses_of_spheres_clumps_and_pellets_add_up_to_the_total),
        cmocka_unit_test(a_device_column_outlives_its_simulation_and_can_set_another),
        cmocka_unit_test(an_unknown_column_is_refused_with_the_list),
        cmocka_unit_test(columns_are_ordered_by_id_whatever_the_gaps),
        cmocka_unit_test(an_age_is_the_time_of_flight_through_sinks_and_restarts),
        cmocka_unit_test(groups_and_ages_are_the_same_whatever_the_settings_and_restarts),
        cmocka_unit_test(added_particles_have_their_own_group_and_are_born_then),
        cmocka_unit_test(a_scene_saved_from_a_snapshot_keeps_groups_ages_and_probes),
    };
    return cmocka_run_group_tests_name("columns", tests, NULL, NULL);
}
