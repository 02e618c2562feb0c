#include "tests/random/subjects.h"
#include "tests/support/harness.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {
        {.name = "exactness", .run = test_exactness},
        {.name = "momentum", .run = test_momentum},
        {.name = "energy", .run = test_energy},
    };
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
