#include "tests/support/harness.h"
#include "tests/viewing/subjects.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {
        {.name = "casts", .run = test_casts},   {.name = "shades", .run = test_shades},
        {.name = "replay", .run = test_replay}, {.name = "saved_scenes", .run = test_saved_scenes},
        {.name = "stages", .run = test_stages}, {.name = "drawings", .run = test_drawings},
    };
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
