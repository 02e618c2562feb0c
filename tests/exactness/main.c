#include "tests/exactness/subjects.h"
#include "tests/support/harness.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {
        {.name = "settings", .run = test_settings},
        {.name = "skin", .run = test_skin},
        {.name = "all_pairs", .run = test_all_pairs},
        {.name = "edits", .run = test_edits},
        {.name = "changes", .run = test_changes},
        {.name = "looks", .run = test_looks},
        {.name = "columns", .run = test_columns},
        {.name = "measures", .run = test_measures},
        {.name = "recording", .run = test_recording},
        {.name = "instruction_sets", .run = test_instruction_sets},
        {.name = "long_runs", .run = test_long_runs},
    };
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
