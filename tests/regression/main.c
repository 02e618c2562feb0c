#include "tests/regression/subjects.h"
#include "tests/support/harness.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {
        {.name = "snapshots", .run = test_snapshots},
        {.name = "format", .run = test_format},
        {.name = "findings", .run = test_findings},
        {.name = "forgeries", .run = test_forgeries},
        {.name = "pose_files", .run = test_pose_files},
        {.name = "renew", .run = renew_snapshots, .only_when_named = true},
    };
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
