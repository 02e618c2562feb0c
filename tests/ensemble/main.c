#include "tests/ensemble/subjects.h"
#include "tests/support/harness.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {
        {.name = "members", .run = test_members},
        {.name = "turns", .run = test_turns},
        {.name = "launches", .run = test_launches},
    };
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
