/* Replays tests/data/fuzz: what the fuzzers start from, and what they have found. */
#include "tests/fuzz/readers.h"
#include "tests/regression/subjects.h"
#include "tests/support/trial.h"

#include <dirent.h>

static int is_input(const struct dirent *file) {
    return file->d_name[0] != '.';
}

TEST(each_input_is_taken_or_refused_as_its_name_says) {
    for (const reader *each = readers; each < readers + READER_COUNT; each++) {
        const char *folder = data_path(text("fuzz/%s", each->name));
        struct dirent **files = NULL;
        const int count = scandir(folder, &files, is_input, alphasort);
        assert_true(count > 0);
        for (int k = 0; k < count; k++) {
            const char *name = files[k]->d_name;
            print_message("%s/%s\n", each->name, name);
            assert_int_equal(try_reader(each, read_bytes(text("%s/%s", folder, name))),
                             strstr(name, "refused-") != name);
            free(files[k]);
        }
        free(files);
    }
}

static bool takes_scene_with_mesh(const char *path) {
    const char *yaml =
        text("%s\nwalls: [{mesh: {file: \"%s\", scale: 0.001}}]", read_bytes(scene_path("lab")).data, path);
    return try_reader(&readers[0], (pt_bytes){(char *)yaml, strlen(yaml)});
}

TEST(a_fuzzed_scene_reads_only_from_its_own_folder) {
    const char *outside = data_path("scenes/ridge.obj");
    write_bytes(scratch_path("ridge.obj"), read_bytes(outside));
    assert_true(takes_scene_with_mesh("ridge.obj"));
    assert_false(takes_scene_with_mesh(outside));
}

int test_findings(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_input_is_taken_or_refused_as_its_name_says),
        cmocka_unit_test(a_fuzzed_scene_reads_only_from_its_own_folder),
    };
    work_in(scratch_path("."));
    return cmocka_run_group_tests_name("findings", tests, NULL, NULL);
}
