/* Reading a run's output folder back. */
#include "sim/scene/columns.h"
#include "tests/support/picture.h"
#include "tests/viewing/subjects.h"

#define STEPS_BETWEEN 300

static pt_recorder *record(trial run, const char *folder, unsigned formats) {
    pt_recorder_def def = pt_default_recorder_def();
    def.folder = scratch_path(folder);
    def.formats = formats;
    def.replace = true;
    pt_recorder *recorder = NULL;
    MUST(pt_recorder_open, run.sim, &def, &recorder);
    return recorder;
}

/* Returns a copy of the frame that it wrote. */
static pt_frame write_frame(trial run, pt_recorder *recorder) {
    MUST(pt_record_stats, recorder);
    MUST(pt_record_frame, recorder);
    pt_frame frame = frame_of(run);
    frame.particles =
        memcpy(take(frame.count, sizeof(pt_particle)), frame.particles, frame.count * sizeof(pt_particle));
    return frame;
}

static pt_replay *open_replay(const char *folder) {
    pt_replay *replay = NULL;
    MUST(pt_replay_open, scratch_path(folder), &replay);
    return replay;
}

static trial start_frame(const pt_replay *replay, size_t index) {
    pt_scene *scene = NULL;
    MUST(pt_replay_load, replay, index, &scene);
    return start(scene);
}

/* The index has 15 digits of the time. A position may move by a unit, where the largest grain has been lost
 * and the units are chosen anew. */
static void check_frame(const pt_replay *replay, size_t index, pt_frame expected) {
    const trial shown = start_frame(replay, index);
    const pt_frame frame = frame_of(shown);
    assert_int_equal(pt_replay_describe(replay).frames[index].step, expected.step);
    assert_relative(pt_replay_describe(replay).frames[index].time, expected.time, 1e-14);
    assert_int_equal(frame.step, expected.step);
    assert_relative(frame.time, expected.time, 1e-14);
    assert_int_equal(frame.count, expected.count);
    for (size_t k = 0; k < frame.count; k++) {
        const pt_particle *grain = &frame.particles[k];
        const pt_particle *recorded = &expected.particles[k];
        assert_int_equal(grain->id, recorded->id);
        assert_int_equal(grain->material, recorded->material);
        assert_true(grain->radius == recorded->radius && grain->frozen == recorded->frozen);
        assert_near(distance_between(grain->position, recorded->position), 0, 1e-11);
        for (int axis = 0; axis < 3; axis++)
            assert_true(grain->velocity[axis] == recorded->velocity[axis] &&
                        grain->spin[axis] == recorded->spin[axis]);
    }
    stop(shown);
}

/* Ends the run. */
static void check_round_trip(trial run) {
    pt_recorder *recorder = record(run, "round-trip", PT_FORMAT_VTP);
    pt_frame frames[3];
    for (size_t k = 0; k < PT_COUNT_OF(frames); k++) {
        frames[k] = write_frame(run, recorder);
        advance(run, STEPS_BETWEEN);
    }
    MUST(pt_recorder_close, recorder);
    stop(run);
    pt_replay *replay = open_replay("round-trip");
    assert_int_equal(pt_replay_describe(replay).frame_count, PT_COUNT_OF(frames));
    for (size_t k = PT_COUNT_OF(frames); k-- > 0;)
        check_frame(replay, k, frames[k]);
    pt_replay_close(replay);
}

TEST(frames_load_as_they_were_recorded) {
    const char *const names[] = {"hertz-mixture", "spill", "far-apart", "globes"};
    for (size_t k = 0; k < PT_COUNT_OF(names); k++)
        check_round_trip(start(load_file(scene_path(names[k]), NULL)));
    check_round_trip(start(load_file(scene_path("linear-chute"), SET("replicate=[1, 2, 1]"))));
}

TEST(a_frame_may_have_no_grains_left) {
    check_round_trip(start_lab(
        SET("dt=1e-6", "particles.a={radius: 1e-3, positions: [[0, 0, 0.0999]], velocity: [0, 0, 1]}")));
}

TEST(a_run_from_a_snapshot_keeps_its_clock) {
    const trial first = start(load_file(scene_path("spill"), NULL));
    advance(first, 123);
    check_round_trip(start(load_file(save(first, "first.snap"), SET("dt=1.3e-5"))));
    stop(first);
}

static trial start_falling(void) {
    return start_lab(SET("dt=5e-6", "particles.a={radius: 1e-3, positions: [[0, 0, 0], [0.005, 0, 0.004]], "
                                    "velocity: [0, 0, -2]}"));
}

TEST(a_refresh_follows_a_run_as_it_goes) {
    const trial run = start_falling();
    pt_recorder *recorder = record(run, "growing", PT_FORMAT_VTP);
    pt_replay *replay = open_replay("growing");
    assert_null(pt_replay_describe(replay).scene);
    for (size_t k = 0; k < 4; k++) {
        const pt_frame frame = write_frame(run, recorder);
        assert_int_equal(pt_replay_describe(replay).frame_count, k);
        MUST(pt_replay_refresh, replay);
        const pt_replay_info info = pt_replay_describe(replay);
        assert_int_equal(info.frame_count, k + 1);
        assert_int_equal(info.row_count, k + 1);
        assert_relative(info.energies[k][0], frame.time, 1e-8);
        assert_relative(info.energies[k][1], 4 * mass_of(frame.particles, GRAIN_DENSITY), 1e-6);
        assert_int_equal(pt_scene_describe(info.scene)->step, 0);
        assert_false(info.finished);
        check_frame(replay, k, frame);
        advance(run, STEPS_BETWEEN);
    }
    MUST(pt_record_final, recorder);
    MUST(pt_recorder_close, recorder);
    MUST(pt_replay_refresh, replay);
    assert_true(pt_replay_describe(replay).finished);
    pt_replay_close(replay);
    stop(run);
}

static void record_two_frames(const char *folder, unsigned formats) {
    const trial run = start_falling();
    pt_recorder *recorder = record(run, folder, formats);
    write_frame(run, recorder);
    advance(run, STEPS_BETWEEN);
    write_frame(run, recorder);
    MUST(pt_recorder_close, recorder);
    stop(run);
}

TEST(the_layers_are_those_of_the_first_frame) {
    record_two_frames("layers", PT_FORMAT_VTP);
    pt_replay *replay = open_replay("layers");
    const trial shown = start_frame(replay, 1);
    pt_cast_def def = cast_def_of(shown, camera_at(XYZ(0, -0.1, 0), XYZ(0, 0, 0), 300, 50, 50));
    def.view.color = PT_FIELD_LAYER;
    const picture seen = cast_picture(shown, def);
    assert_near(seen.cast.range[0], 0, 1e-9);
    assert_near(seen.cast.range[1], 0.004, 1e-9);
    assert_near(seen.cast.bounds.min[2], -0.004, 1e-8);
    stop(shown);
    pt_replay_close(replay);
}

TEST(a_frame_that_is_cut_off_or_missing_is_refused_by_name) {
    record_two_frames("cut", PT_FORMAT_VTP);
    const char *path = scratch_path("cut/frames/step_0000000300.vtp");
    const pt_bytes whole = read_bytes(path);
    const size_t data_end = whole.size - strlen("\n</AppendedData>\n</VTKFile>\n");
    const size_t sizes[] = {0, 200, data_end - 150, data_end - 1};
    pt_replay *replay = open_replay("cut");
    pt_scene *scene = NULL;
    for (size_t k = 0; k < PT_COUNT_OF(sizes); k++) {
        write_bytes(path, (pt_bytes){whole.data, sizes[k]});
        MUST_REFUSE("step_0000000300.vtp: is cut off", pt_replay_load, replay, 1, &scene);
        assert_null(scene);
    }
    assert_int_equal(remove(path), 0);
    MUST_REFUSE("step_0000000300.vtp: cannot be read", pt_replay_load, replay, 1, &scene);
    MUST_REFUSE("has no frame 2", pt_replay_load, replay, 2, &scene);
    stop(start_frame(replay, 0));
    pt_replay_close(replay);
}

TEST(a_folder_with_no_vtp_frames_is_refused_by_name) {
    pt_replay *replay = NULL;
    record_two_frames("tables", PT_FORMAT_CSV);
    MUST_REFUSE("tables has no .vtp frames", pt_replay_open, scratch_path("tables"), &replay);
    MUST_REFUSE("nowhere is not the output folder", pt_replay_open, scratch_path("nowhere"), &replay);
    assert_null(replay);
}

/* The second scene.yaml has the size of the first. It may also get its inode and, so soon, its time. */
TEST(a_folder_taken_over_by_another_run_is_refused_by_name) {
    const trial run = start_falling();
    for (int attempt = 0; attempt < 20; attempt++) {
        MUST(pt_recorder_close, record(run, "shared", PT_FORMAT_VTP));
        pt_replay *early = open_replay("shared");
        MUST(pt_recorder_close, record(run, "shared", PT_FORMAT_VTP));
        MUST_REFUSE("shared has been removed, or taken over", pt_replay_refresh, early);
        pt_replay_close(early);
    }
    stop(run);

    record_two_frames("shared", PT_FORMAT_VTP);
    pt_replay *replay = open_replay("shared");
    pt_scene *scene = NULL;
    record_two_frames("shared", PT_FORMAT_VTP);
    MUST_REFUSE("shared has been removed, or taken over", pt_replay_load, replay, 1, &scene);
    pt_replay_close(replay);
    pt_replay_close(open_replay("shared"));
}

static pt_column column_of(trial run, const char *name) {
    pt_column column;
    MUST(pt_sim_column, run.sim, name, &column);
    return column;
}

TEST(a_frame_keeps_its_groups_and_ages) {
    const trial run = start(load_file(scene_path("funnel"), NULL));
    pt_recorder *recorder = record(run, "aged", PT_FORMAT_VTP);
    advance(run, 500);
    MUST(pt_sim_add_clump, run.sim, XYZ(0, 0, 1), 2);
    advance(run, 100);
    const size_t count = write_frame(run, recorder).count;
    MUST(pt_recorder_close, recorder);
    pt_replay *replay = open_replay("aged");
    const trial shown = start_frame(replay, 0);
    const pt_scene_info *info = pt_scene_describe(shown.scene);
    assert_string_equal(info->group_names[info->group_count - 1], "added");
    assert_memory_equal(column_of(shown, "group").data, column_of(run, "group").data,
                        count * sizeof(uint32_t));
    const double *ages = column_of(shown, "age").data;
    assert_true(ages[0] > 2 * ages[count - 1]);
    for (size_t k = 0; k < count; k++)
        assert_near(ages[k], ((const double *)column_of(run, "age").data)[k], 1e-16);
    stop(shown);
    stop(run);
    pt_replay_close(replay);
}

/* One particle rises at 1 m/s beside a frozen one, for 2 ms. */
TEST(a_folder_of_release_0_2_plays) {
    pt_replay *replay = NULL;
    MUST(pt_replay_open, data_path("run-0.2"), &replay);
    const pt_replay_info info = pt_replay_describe(replay);
    assert_true(info.frame_count == 2 && info.row_count == 2);
    const trial shown = start_frame(replay, 1);
    const pt_particle rising = particle_of(shown, 0);
    assert_near(info.energies[1][0], 0.002, 0);
    assert_relative(info.energies[1][1], mass_of(&rising, 2500) / 2, 1e-6);
    assert_near(distance_between(rising.position, XYZ(-0.01, 0, 0.002)), 0, 1e-8);
    assert_true(rising.velocity[2] == 1 && rising.spin[1] == 5 && particle_of(shown, 1).frozen);
    for (size_t k = 0; k < 2; k++) {
        const uint32_t group = ((const uint32_t *)column_of(shown, "group").data)[k];
        assert_string_equal(pt_scene_describe(shown.scene)->group_names[group], "ungrouped");
        assert_near(((const double *)column_of(shown, "age").data)[k], 0.002, 0);
    }
    stop(shown);
    pt_replay_close(replay);
}

/* Replaces the first occurrence, in a file that may be binary after it. */
static void replace_in(const char *path, const char *before, const char *after) {
    const pt_bytes old = read_bytes(path);
    const size_t at = (size_t)(strstr(old.data, before) - old.data);
    const char *start = text("%.*s%s", (int)at, old.data, after);
    const size_t rest = old.size - at - strlen(before);
    const pt_bytes changed = {take(strlen(start) + rest + 1, 1), strlen(start) + rest};
    memcpy(stpcpy(changed.data, start), old.data + old.size - rest, rest + 1);
    write_bytes(path, changed);
}

TEST(columns_are_found_by_name_among_others) {
    record_two_frames("wider", PT_FORMAT_VTP);
    const char *path = scratch_path("wider/frames/step_0000000300.vtp");
    replace_in(path, "<DataArray type=\"Int32\" Name=\"id\"",
               "<DataArray type=\"Float32\" Name=\"heat\" format=\"appended\" offset=\"16\"/>\n"
               "<DataArray Name=\"id\" type=\"Int32\"");
    write_text(scratch_path("wider/stats.csv"),
               "heat,kinetic_energy,timer,time\n9,0.5,9,0\n9,0.25,9,2\n9,0.1");
    pt_replay *replay = open_replay("wider");
    assert_int_equal(pt_replay_describe(replay).row_count, 2);
    assert_memory_equal(pt_replay_describe(replay).energies, ((double[]){0, 0.5, 2, 0.25}),
                        sizeof(double[4]));
    const trial shown = start_frame(replay, 1);
    assert_true(particle_of(shown, 1).id == 2 && particle_of(shown, 1).velocity[2] == -2);
    stop(shown);

    pt_scene *scene = NULL;
    replace_in(path, "\"Float64\" Name=\"age\"", "\"Int64\" Name=\"age\"");
    MUST_REFUSE("300.vtp: its array 'age'", pt_replay_load, replay, 1, &scene);
    replace_in(path, "Name=\"spin\"", "Name=\"omega\"");
    MUST_REFUSE("300.vtp: its array 'spin' is missing", pt_replay_load, replay, 1, &scene);
    pt_replay_close(replay);
}

TEST(a_frame_loads_though_the_fines_that_a_mixing_cell_was_meant_for_have_gone) {
    const trial run = start_lab(SET("particles.fine={radius: 1e-3, positions: [[0, 0, 0]]}",
                                    "particles.coarse={radius: 0.01, positions: [[0.05, 0, 0]]}",
                                    "sinks.screen={region: {sphere: {center: [0, 0, 0], radius: 0.01}}}",
                                    "probes.blend={mixing: {of: fine, cell: 0.008}}"));
    pt_recorder *recorder = record(run, "screened", PT_FORMAT_VTP);
    write_frame(run, recorder);
    advance(run, 1);
    const pt_frame screened = write_frame(run, recorder);
    MUST(pt_recorder_close, recorder);
    pt_replay *replay = open_replay("screened");
    assert_int_equal(screened.count, 1);
    check_frame(replay, 1, screened);
    pt_replay_close(replay);
    stop(run);
}

TEST(driven_walls_are_replayed_where_they_were) {
    const trial run = start(load_file(scene_path("driven"), NULL));
    pt_recorder_def def = pt_default_recorder_def();
    pt_recorder *recorder = NULL;
    def.folder = scratch_path("driven");
    def.formats = PT_FORMAT_VTP;
    def.background = true;
    MUST(pt_recorder_open, run.sim, &def, &recorder);
    const char *states[3];
    for (size_t k = 0; k < PT_COUNT_OF(states); k++) {
        states[k] = save(run, text("state%zu.snap", k));
        MUST(pt_record_frame, recorder);
        advance(run, STEPS_BETWEEN);
    }
    MUST(pt_recorder_close, recorder);
    stop(run);
    pt_replay *replay = open_replay("driven");
    for (size_t k = 0; k < PT_COUNT_OF(states); k++) {
        const trial shown = start_frame(replay, k);
        pt_scene *expected = load_file(states[k], NULL);
        assert_same_walls(pt_sim_scene(shown.sim), k * STEPS_BETWEEN, expected, k * STEPS_BETWEEN, 1e-12);
        assert_true(isfinite(stats_of(shown).wall_loads[4].force[2]));
        pt_scene_free(expected);
        stop(shown);
    }
    pt_replay_close(replay);
}

static double number_in(pt_column column, size_t k) {
    return column.type == PT_FLOAT64   ? ((const double *)column.data)[k]
           : column.type == PT_FLOAT32 ? ((const float *)column.data)[k]
           : column.type == PT_UINT8   ? (double)((const uint8_t *)column.data)[k]
                                       : (double)((const uint32_t *)column.data)[k];
}

/* Ends the run. A clump comes back from its spheres, and so to within rounding. */
static void check_columns_replay(trial run, const char *last) {
    advance(run, STEPS_BETWEEN);
    pt_recorder *recorder = record(run, "pieces", PT_FORMAT_VTP);
    write_frame(run, recorder);
    MUST(pt_recorder_close, recorder);
    pt_replay *replay = open_replay("pieces");
    const trial shown = start_frame(replay, 0);
    pt_column live = {0};
    for (size_t k = 0; k < pt_columns_of(run.scene).count; k++) {
        pt_column found;
        MUST(pt_sim_column, run.sim, pt_sim_column_name(run.sim, k), &live);
        MUST(pt_sim_column, shown.sim, live.name, &found);
        assert_int_equal(found.count, live.count);
        for (size_t i = 0; i < live.count * live.width; i++) {
            const double expected = number_in(live, i);
            assert_near(number_in(found, i), expected,
                        live.type == PT_FLOAT64 ? 1e-9 : 1e-6 * fabs(expected));
        }
    }
    assert_string_equal(live.name, last);
    stop(shown);
    pt_replay_close(replay);
    stop(run);
}

TEST(clumps_come_back_whole) {
    const char *peg = "shapes.peg={spheres: [[0, 0, 0, 1e-3], [1e-3, 1e-3, 0, 6e-4], [0, 0, 1e-3, 8e-4]]}";
    const char *pegs = "particles.a={shape: peg, radius: 2e-3, orientation: random, velocity: [1, 2, 3], "
                       "spin: [100, -200, 300], positions: [[0, 0, 0], [0.01, 0, 0]]}";
    const char *sphere = "particles.b={radius: 1e-3, positions: [[0, 0.02, 0]]}";
    check_columns_replay(start_lab(SET("dt=1e-6", peg, pegs, sphere)), "orientation");
}

TEST(fragments_come_back_as_they_were) {
    check_columns_replay(
        start_lab(SET("dt=1e-6", "bonds=[{name: glue, young: 1e8, poisson: 0.3, between: [a, a]}]",
                      "particles.a={radius: 1e-3, positions: [[0, 0, 0], [2e-3, 0, 0], [0.01, 0, 0]]}",
                      "particles.b={radius: 1e-3, positions: [[4e-3, 0, 0]]}")),
        "fragment_mass");
}

TEST(temperatures_come_back_as_they_were) {
    check_columns_replay(
        start_lab(SET("dt=1e-6", "materials.grain.conductivity=100", "materials.grain.heat_capacity=800",
                      "particles.a={radius: 1e-3, temperature: 400, positions: [[0, 0, 0]]}",
                      "particles.b={radius: 1e-3, frozen: true, positions: [[4e-3, 0, 0]]}")),
        "temperature");
}

TEST(a_column_that_the_scene_lacks_is_refused_with_the_cause) {
    const trial run = start_falling();
    pt_column column;
    MUST_REFUSE("no column 'shape' in a scene with no rigid shapes", pt_sim_column, run.sim, "shape",
                &column);
    MUST_REFUSE("no column 'fragment' in a scene with no bonds", pt_sim_column, run.sim, "fragment", &column);
    stop(run);
}

int test_replay(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_load_as_they_were_recorded),
        cmocka_unit_test(a_frame_may_have_no_grains_left),
        cmocka_unit_test(a_run_from_a_snapshot_keeps_its_clock),
        cmocka_unit_test(a_refresh_follows_a_run_as_it_goes),
        cmocka_unit_test(the_layers_are_those_of_the_first_frame),
        cmocka_unit_test(a_frame_that_is_cut_off_or_missing_is_refused_by_name),
        cmocka_unit_test(a_folder_with_no_vtp_frames_is_refused_by_name),
        cmocka_unit_test(a_folder_taken_over_by_another_run_is_refused_by_name),
        cmocka_unit_test(a_frame_keeps_its_groups_and_ages),
        cmocka_unit_test(a_folder_of_release_0_2_plays),
        cmocka_unit_test(columns_are_found_by_name_among_others),
        cmocka_unit_test(a_frame_loads_though_the_fines_that_a_mixing_cell_was_meant_for_have_gone),
        cmocka_unit_test(driven_walls_are_replayed_where_they_were),
        cmocka_unit_test(clumps_come_back_whole),
        cmocka_unit_test(fragments_come_back_as_they_were),
        cmocka_unit_test(temperatures_come_back_as_they_were),
        cmocka_unit_test(a_column_that_the_scene_lacks_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests_name("replay", tests, NULL, NULL);
}
