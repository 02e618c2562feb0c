#include "tests/physics/subjects.h"
#include "tests/support/harness.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {
        {.name = "impacts", .run = test_impacts}, {.name = "contacts", .run = test_contacts},
        {.name = "walls", .run = test_walls},     {.name = "spheres", .run = test_spheres},
        {.name = "ball", .run = test_ball},       {.name = "room", .run = test_room},
        {.name = "motion", .run = test_motion},   {.name = "guards", .run = test_guards},
        {.name = "fills", .run = test_fills},     {.name = "bulk", .run = test_bulk, .only_when_named = true},
    };
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
