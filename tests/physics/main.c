#include "tests/physics/subjects.h"
#include "tests/support/harness.h"

int main(int argc, char **argv) {
    static const subject subjects[] = {
        {.name = "impacts", .run = test_impacts},
        {.name = "contacts", .run = test_contacts},
        {.name = "walls", .run = test_walls},
        {.name = "spheres", .run = test_spheres},
        {.name = "ball", .run = test_ball},
        {.name = "room", .run = test_room},
        {.name = "motion", .run = test_motion},
        {.name = "guards", .run = test_guards},
        {.name = "fills", .run = test_fills},
        {.name = "rings", .run = test_rings},
        {.name = "meshes", .run = test_meshes},
        {.name = "dirty_meshes", .run = test_dirty_meshes},
        {.name = "leaks", .run = test_leaks},
        {.name = "poses", .run = test_poses},
        {.name = "moving_walls", .run = test_moving_walls},
        {.name = "gates", .run = test_gates},
        {.name = "rolling", .run = test_rolling},
        {.name = "friction", .run = test_friction},
        {.name = "seams", .run = test_seams},
        {.name = "mean_loads", .run = test_mean_loads},
        {.name = "maps", .run = test_maps},
        {.name = "mean_fields", .run = test_mean_fields},
        {.name = "cohesion", .run = test_cohesion},
        {.name = "emitters", .run = test_emitters},
        {.name = "births", .run = test_births},
        {.name = "zones", .run = test_zones},
        {.name = "contact_list", .run = test_contact_list},
        {.name = "auto_step", .run = test_auto_step},
        {.name = "packing", .run = test_packing},
        {.name = "stress", .run = test_stress},
        {.name = "mixing", .run = test_mixing},
        {.name = "slopes", .run = test_slopes},
        {.name = "recoil", .run = test_recoil},
        {.name = "failures", .run = test_failures},
        {.name = "bulk", .run = test_bulk, .only_when_named = true},
    };
    return run_subjects(argc, argv, subjects, PT_COUNT_OF(subjects));
}
