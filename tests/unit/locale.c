/* A host program may set a locale that writes one half as 0,5. Files must not notice. */
#include "tests/support/trial.h"
#include "tests/unit/subjects.h"

#include <spawn.h>
#include <sys/wait.h>

#define COMMA_LOCALE "de_DE"

extern char **environ;

static bool has_decimal_comma(void) {
    return strcmp(text("%.1f", 0.5), "0,5") == 0;
}

static bool use_comma_locale(void) {
    return (setlocale(LC_ALL, COMMA_LOCALE ".UTF-8") != NULL || setlocale(LC_ALL, COMMA_LOCALE) != NULL) &&
           has_decimal_comma();
}

static bool build_comma_locale(void) {
    char *const command[] = {
        "localedef", "-i", COMMA_LOCALE, "-f", "ISO-8859-1", (char *)scratch_path(COMMA_LOCALE), NULL};
    pid_t child = 0;
    return posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0 &&
           waitpid(child, NULL, 0) == child && setenv("LOCPATH", scratch_path(""), 1) == 0;
}

/* Reads YAML, an override, a snapshot, a CSV and a LAMMPS data file, and writes every kind of file. */
static void write_everything(const char *folder) {
    const trial run =
        start(load_file(scene_path("linear-chute"), SET("materials.sand.friction=0.25", "dt=auto")));
    pt_recorder_def def = pt_default_recorder_def();
    def.folder = scratch_path(folder);
    def.formats = PT_FORMAT_VTP | PT_FORMAT_CSV | PT_FORMAT_DUMP;
    pt_recorder *recorder = NULL;
    pt_error error;
    assert_ok(pt_recorder_open(run.sim, &def, &recorder, &error), &error);
    advance(run, 200);
    assert_ok(pt_record_frame(recorder, &error), &error);
    assert_ok(pt_record_stats(recorder, &error), &error);
    assert_ok(pt_record_final(recorder, &error), &error);
    assert_ok(pt_recorder_close(recorder, &error), &error);
    stop(run);

    const trial resumed = start(load_file(text("%s/final.snap", def.folder), NULL));
    export_as(resumed, text("%s/out.vtp", folder));
    export_as(resumed, text("%s/out.dump", folder));
    const char *const readable[] = {"csv", "data"};
    for (size_t k = 0; k < PT_COUNT_OF(readable); k++) {
        const char *path = export_as(resumed, text("%s/out.%s", folder, readable[k]));
        const trial reread =
            start(load_file(scene_path("linear-chute"), SET(text("particles=[{file: '%s'}]", path))));
        save(reread, text("%s/from-%s.snap", folder, readable[k]));
        stop(reread);
    }
    stop(resumed);
}

/* A locale belongs to a thread, and several share a large file. */
TEST(large_files_are_read_under_a_decimal_comma) {
    const trial source = start(load_file(scene_path("resting-bed"),
                                         SET("dt=auto", "particles=[{count: 41000, radius: 1e-4, fill: {box: "
                                                        "{min: [0, 0, 0], max: [0.03, 0.03, 0.03]}}}]")));
    const uint64_t count = pt_sim_describe(source.sim).particles;
    assert_true(count > 40000);
    const char *const paths[] = {export_as(source, "large.csv"), export_as(source, "large.data")};
    stop(source);
    for (size_t k = 0; k < PT_COUNT_OF(paths); k++) {
        const trial reread = start(
            load_file(scene_path("resting-bed"), SET("dt=auto", text("particles=[{file: '%s'}]", paths[k]))));
        assert_int_equal(pt_sim_describe(reread.sim).particles, count);
        stop(reread);
    }
    assert_true(has_decimal_comma());
}

TEST(files_are_the_same_under_a_decimal_comma) {
    write_everything("comma");
    assert_true(has_decimal_comma());
    assert_non_null(setlocale(LC_ALL, "C"));
    write_everything("point");
    const char *const files[] = {"final.snap", "stats.csv", "scene.yaml", "frames.pvd",    "out.vtp",
                                 "out.dump",   "out.csv",   "out.data",   "from-csv.snap", "from-data.snap"};
    for (size_t k = 0; k < PT_COUNT_OF(files); k++)
        if (!same_bytes(read_bytes(scratch_path(text("comma/%s", files[k]))),
                        read_bytes(scratch_path(text("point/%s", files[k])))))
            give_up("%s depends on the locale", files[k]);
}

int test_locale(void) {
    if (!use_comma_locale() && !(build_comma_locale() && use_comma_locale())) {
        print_message("Skipped: the locale " COMMA_LOCALE
                      " is not installed, and localedef cannot build it\n");
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_files_are_read_under_a_decimal_comma),
        cmocka_unit_test(files_are_the_same_under_a_decimal_comma),
    };
    return cmocka_run_group_tests_name("locale", tests, NULL, NULL);
}
