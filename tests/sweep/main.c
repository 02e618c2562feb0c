#include "tests/support/harness.h"
#include "tests/sweep/subjects.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {{.name = "calls", .run = test_calls}};
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
