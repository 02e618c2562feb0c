/* Writing in the background changes when files appear, and nothing of what they hold. */
#include "sim/record/queue.h"
#include "tests/exactness/subjects.h"
#include "tests/support/trial.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#define ALL_FILES (PT_FORMAT_VTP | PT_FORMAT_CSV | PT_FORMAT_DUMP | PT_FORMAT_CONTACTS)
#define STEPS_BETWEEN 40U

static pt_recorder *open_recorder(trial run, const char *folder, unsigned formats, bool background) {
    pt_recorder_def def = pt_default_recorder_def();
    def.folder = scratch_path(folder);
    def.formats = formats;
    def.replace = true;
    def.background = background;
    pt_recorder *recorder = NULL;
    MUST(pt_recorder_open, run.sim, &def, &recorder);
    return recorder;
}

static trial start_scene(const char *name) {
    return start(load_file(scene_path(name), NULL));
}

static void record_and_advance(trial run, pt_recorder *recorder) {
    MUST(pt_record_stats, recorder);
    MUST(pt_record_frame, recorder);
    advance(run, STEPS_BETWEEN);
}

static const char *frame_path(const char *folder, unsigned number) {
    return scratch_path(text("%s/frames/step_%010u.vtp", folder, number * STEPS_BETWEEN));
}

static size_t count_in(const char *folder, const char *file, const char *part) {
    const char *path = scratch_path(text("%s/%s", folder, file));
    size_t count = 0;
    for (const char *at = access(path, F_OK) == 0 ? strstr(read_bytes(path).data, part) : NULL; at != NULL;
         at = strstr(at + 1, part))
        count++;
    return count;
}

static size_t frames_listed(const char *folder) {
    return count_in(folder, "frames.pvd", "name=\"particles\"");
}

static size_t rows_written(const char *folder) {
    return count_in(folder, "stats.csv", "\n") - 1;
}

static void check_has_files_of(const char *folder, const char *model) {
    DIR *list = opendir(scratch_path(model));
    if (list == NULL)
        give_up("cannot list %s", model);
    for (const struct dirent *entry = readdir(list); entry != NULL; entry = readdir(list)) {
        const char *name = entry->d_name;
        if (strchr(name, '.') == NULL)
            check_has_files_of(text("%s/%s", folder, name), text("%s/%s", model, name));
        else if (name[0] != '.' && !same_bytes(read_bytes(scratch_path(text("%s/%s", folder, name))),
                                               read_bytes(scratch_path(text("%s/%s", model, name)))))
            give_up("%s/%s differs", folder, name);
    }
    closedir(list);
}

static void check_same_folders(const char *scene, void (*between)(trial run, pt_recorder *recorder)) {
    const char *folders[] = {"at-once", "background"};
    for (int background = 0; background < 2; background++) {
        const trial run = start_scene(scene);
        pt_recorder *recorder = open_recorder(run, folders[background], ALL_FILES, background);
        for (int k = 0; k < 20; k++) {
            record_and_advance(run, recorder);
            if (between != NULL)
                between(run, recorder);
        }
        MUST(pt_record_final, recorder);
        MUST(pt_recorder_close, recorder);
        stop(run);
    }
    check_has_files_of(folders[0], folders[1]);
    check_has_files_of(folders[1], folders[0]);
}

TEST(the_bytes_are_the_same_as_grains_come_and_go_and_walls_move) {
    check_same_folders("spill", NULL);
    check_same_folders("funnel", NULL);
    check_same_folders("mixer", NULL);
    check_same_folders("shapes", NULL);
}

static void record_and_edit(trial run, pt_recorder *recorder) {
    MUST(pt_record_frame, recorder);
    MUST(pt_sim_set_gravity, run.sim, XYZ(0, 1e-3 * (double)pt_sim_describe(run.sim).step, -100));
}

TEST(the_scene_may_be_edited_between_frames) {
    check_same_folders("mixer", record_and_edit);
}

static void record_again(trial run, pt_recorder *recorder) {
    (void)run;
    MUST(pt_record_frame, recorder);
}

TEST(a_step_may_be_recorded_twice) {
    check_same_folders("spill", record_again);
}

/* Goes on from the folder's checkpoint, takes the next at `step`, and leaves a frame beyond it. */
static void record_leg(const char *scene, const char *folder, uint64_t step, uint64_t last) {
    const trial run = start_scene(scene);
    pt_recorder_def def = pt_default_recorder_def();
    def.folder = scratch_path(text("%s-%s", scene, folder));
    def.formats = ALL_FILES;
    def.background = def.resume = true;
    def.frame_every = def.stats_every = STEPS_BETWEEN;
    def.last_step = last;
    pt_recorder *recorder = NULL;
    MUST(pt_recorder_open, run.sim, &def, &recorder);
    for (uint64_t now = pt_sim_describe(run.sim).step; now <= step + STEPS_BETWEEN; now++) {
        if (now % STEPS_BETWEEN == 0) {
            MUST(pt_record_stats, recorder);
            MUST(pt_record_frame, recorder);
        }
        if (now == last) {
            MUST(pt_record_final, recorder);
            break;
        }
        if (now == step)
            MUST(pt_record_checkpoint, recorder);
        advance(run, 1);
    }
    MUST(pt_recorder_close, recorder);
    stop(run);
}

TEST(a_run_in_many_legs_equals_one) {
    static const char *const scenes[] = {"spill", "funnel", "mixer", "shapes"};
    static const uint64_t checkpoints[] = {0, 1, 120, 333, 400};
    for (size_t s = 0; s < PT_COUNT_OF(scenes); s++) {
        record_leg(scenes[s], "whole", 400, 400);
        for (size_t k = 0; k < PT_COUNT_OF(checkpoints); k++)
            record_leg(scenes[s], "legs", checkpoints[k], 400);
        check_has_files_of(text("%s-legs", scenes[s]), text("%s-whole", scenes[s]));
        check_has_files_of(text("%s-whole", scenes[s]), text("%s-legs", scenes[s]));
    }
}

TEST(a_checkpoint_does_not_hold_a_later_edit) {
    const trial run = start_scene("spill");
    pt_recorder *recorder = open_recorder(run, "edited", PT_FORMAT_VTP, true);
    const char *pipe_path = text("%s.partial", frame_path("edited", 0));
    assert_int_equal(mkfifo(pipe_path, 0600), 0);
    MUST(pt_sim_save, run.sim, scratch_path("unedited.snap"));
    MUST(pt_record_frame, recorder);
    MUST(pt_record_checkpoint, recorder);
    MUST(pt_sim_set_gravity, run.sim, XYZ(3, 0, -9));
    read_bytes(pipe_path);
    MUST(pt_recorder_close, recorder);
    assert_true(same_bytes(read_bytes(scratch_path("edited/checkpoint.snap")),
                           read_bytes(scratch_path("unedited.snap"))));
    stop(run);
}

/* A writer that opens a named pipe stands still until the test reads it. */
TEST(steps_go_on_past_a_slow_frame_and_later_ones_are_listed_after_it) {
    const trial run = start_scene("spill");
    pt_recorder *recorder = open_recorder(run, "held", PT_FORMAT_VTP, true);
    const char *pipe_path = text("%s.partial", frame_path("held", 0));
    assert_int_equal(mkfifo(pipe_path, 0600), 0);
    const pt_bytes expected = read_bytes(export_as(run, "first.vtp"));
    for (unsigned k = 0; k < PT_WRITERS; k++)
        record_and_advance(run, recorder);
    while (access(frame_path("held", PT_WRITERS - 1), F_OK) != 0)
        usleep(1000);
    assert_int_equal(frames_listed("held"), 0);
    assert_int_equal(rows_written("held"), 1);

    assert_true(same_bytes(read_bytes(pipe_path), expected));
    MUST(pt_recorder_wait, recorder);
    assert_int_equal(frames_listed("held"), PT_WRITERS);
    assert_int_equal(rows_written("held"), PT_WRITERS);
    MUST(pt_recorder_close, recorder);
    stop(run);
}

TEST(only_a_few_frames_are_ever_on_their_way) {
    const trial run = start_scene("spill");
    pt_recorder *recorder = open_recorder(run, "bounded", ALL_FILES, true);
    for (size_t recorded = 1; recorded <= 30; recorded++) {
        MUST(pt_record_frame, recorder);
        assert_true(frames_listed("bounded") + PT_WRITERS >= recorded);
        advance(run, 1);
    }
    MUST(pt_recorder_close, recorder);
    stop(run);
}

/* Records as a run does, into a folder where the third frame and those after it cannot be written. */
static pt_error first_failure(bool background, unsigned frames, bool with_final) {
    const trial run = start_scene("spill");
    pt_recorder *recorder = open_recorder(run, "blocked", PT_FORMAT_VTP, background);
    for (unsigned k = 2; k < frames; k++)
        mkdir(text("%s.partial", frame_path("blocked", k)), 0700);
    pt_error error = {0};
    bool is_well = true;
    for (unsigned k = 0; is_well && k < frames; k++) {
        is_well = pt_record_stats(recorder, &error) == PT_OK && pt_record_frame(recorder, &error) == PT_OK;
        advance(run, STEPS_BETWEEN);
    }
    is_well = is_well && (!with_final || pt_record_final(recorder, &error) == PT_OK);
    pt_error later;
    pt_recorder_close(recorder, is_well ? &error : &later);
    stop(run);
    assert_int_equal(error.status, PT_FAILED);
    assert_int_equal(frames_listed("blocked"), 2);
    assert_int_equal(rows_written("blocked"), 3);
    assert_int_not_equal(access(scratch_path("blocked/final.snap"), F_OK), 0);
    return error;
}

TEST(a_failed_write_gives_the_same_error_and_ends_the_index_and_the_rows) {
    const pt_error expected = first_failure(false, 3, true);
    assert_contains(expected.message, text("cannot write %s", frame_path("blocked", 2)));
    assert_string_equal(first_failure(true, 3, false).message, expected.message);
    assert_string_equal(first_failure(true, 3, true).message, expected.message);
    assert_string_equal(first_failure(true, 12, true).message, expected.message);
}

TEST(by_default_a_frame_is_written_at_once_and_may_be_tried_again) {
    const trial run = start_scene("spill");
    pt_recorder *recorder = open_recorder(run, "again", PT_FORMAT_VTP, pt_default_recorder_def().background);
    const char *obstacle = text("%s.partial", frame_path("again", 0));
    pt_error error;
    assert_int_equal(mkdir(obstacle, 0700), 0);
    assert_int_equal(pt_record_frame(recorder, &error), PT_FAILED);
    assert_int_equal(rmdir(obstacle), 0);
    MUST(pt_record_frame, recorder);
    assert_int_equal(frames_listed("again"), 1);
    stop(run);
    MUST(pt_recorder_close, recorder);
}

int test_recording(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_are_the_same_as_grains_come_and_go_and_walls_move),
        cmocka_unit_test(the_scene_may_be_edited_between_frames),
        cmocka_unit_test(a_step_may_be_recorded_twice),
        cmocka_unit_test(a_checkpoint_does_not_hold_a_later_edit),
        cmocka_unit_test(a_run_in_many_legs_equals_one),
        cmocka_unit_test(steps_go_on_past_a_slow_frame_and_later_ones_are_listed_after_it),
        cmocka_unit_test(only_a_few_frames_are_ever_on_their_way),
        cmocka_unit_test(a_failed_write_gives_the_same_error_and_ends_the_index_and_the_rows),
        cmocka_unit_test(by_default_a_frame_is_written_at_once_and_may_be_tried_again),
    };
    return cmocka_run_group_tests_name("recording", tests, NULL, NULL);
}
