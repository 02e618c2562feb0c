#include "tests/support/harness.h"
#include "tests/unit/subjects.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {
        {.name = "numbers", .run = test_numbers},       {.name = "locale", .run = test_locale},
        {.name = "sizes", .run = test_sizes},           {.name = "mesh_files", .run = test_mesh_files},
        {.name = "flow_files", .run = test_flow_files}, {.name = "mesh_index", .run = test_mesh_index},
        {.name = "map_cells", .run = test_map_cells},   {.name = "mass", .run = test_mass},
        {.name = "queue", .run = test_queue},
    };
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
