/* Every pass that a back end runs. */
#ifndef PT_DEVICE_PASSES_H
#define PT_DEVICE_PASSES_H

#include "kernels/passes/bonds.h"
#include "kernels/passes/columns.h"
#include "kernels/passes/drive.h"
#include "kernels/passes/edits.h"
#include "kernels/passes/fragments.h"
#include "kernels/passes/gather.h"
#include "kernels/passes/guard.h"
#include "kernels/passes/heat.h"
#include "kernels/passes/impacts.h"
#include "kernels/passes/mean_fields.h"
#include "kernels/passes/neighbour_lists.h"
#include "kernels/passes/observe_clumps.h"
#include "kernels/passes/probing.h"
#include "kernels/passes/sorting.h"
#include "kernels/passes/ties.h"
#include "kernels/passes/wall_forces.h"
#include "kernels/passes/wall_lists.h"
#include "kernels/raycast/cast.h"

/* EACH(value, arguments, function) calls the function for each item, alike on every back end.
 * OWN(value, arguments, name) is one that each back end writes in its own way: the CPU as run_NAME, and CUDA
 * as a case of pt_launch_pass. */
#define PT_PASSES(EACH, OWN)                                                                                 \
    OWN(PT_PASS_BONDS, pt_step_args, sum_bonds)                                                              \
    OWN(PT_PASS_WALL_FORCES, pt_wall_args, wall_forces)                                                      \
    OWN(PT_PASS_STEP, pt_step_args, step)                                                                    \
    OWN(PT_PASS_CLUMPS, pt_step_args, move_clumps)                                                           \
    EACH(PT_PASS_HEAT, pt_heat_args, pt_warm_particle)                                                       \
    EACH(PT_PASS_IMPACTS, pt_impact_args, pt_correct_impacts)                                                \
    OWN(PT_PASS_DRIVE, pt_drive_args, drive)                                                                 \
    EACH(PT_PASS_GUARD, pt_step_args, pt_guard_particle)                                                     \
    /* A rebuild, in order */                                                                                \
    EACH(PT_PASS_UPDATE_MEMBERS, pt_force_args, pt_update_member)                                            \
    EACH(PT_PASS_HASH, pt_rebuild_args, pt_hash_particle)                                                    \
    EACH(PT_PASS_MOVE, pt_rebuild_args, pt_move_particle)                                                    \
    EACH(PT_PASS_COUNT_MEMBERS, pt_rebuild_args, pt_count_members)                                           \
    EACH(PT_PASS_LIST_MEMBERS, pt_rebuild_args, pt_list_member)                                              \
    EACH(PT_PASS_COUNT_BONDS, pt_rebuild_args, pt_count_bond_ends)                                           \
    EACH(PT_PASS_LIST_BONDS, pt_rebuild_args, pt_list_bond_ends)                                             \
    OWN(PT_PASS_SAVE, pt_rebuild_args, save_histories)                                                       \
    EACH(PT_PASS_REFERENCE, pt_rebuild_args, pt_set_reference)                                               \
    OWN(PT_PASS_FIND, pt_rebuild_args, find_neighbours)                                                      \
    OWN(PT_PASS_COUNT_LONG, pt_rebuild_args, count_long_lists)                                               \
    EACH(PT_PASS_FIND_WALLS, pt_rebuild_args, pt_find_walls)                                                 \
    EACH(PT_PASS_REPORT, pt_rebuild_args, pt_report_totals)                                                  \
    OWN(PT_PASS_LIST, pt_rebuild_args, list_neighbours)                                                      \
    OWN(PT_PASS_LIST_LONG, pt_rebuild_args, make_long_lists)                                                 \
    OWN(PT_PASS_CARRY, pt_rebuild_args, carry_histories)                                                     \
    EACH(PT_PASS_LIST_WALLS, pt_rebuild_args, pt_list_walls)                                                 \
    /* Measurements */                                                                                       \
    EACH(PT_PASS_OBSERVE, pt_observe_args, pt_observe_sphere)                                                \
    EACH(PT_PASS_OBSERVE_CLUMPS, pt_observe_args, pt_observe_clump)                                          \
    EACH(PT_PASS_SAMPLE_PARTICLES, pt_sample_args, pt_sample_particle)                                       \
    EACH(PT_PASS_SAMPLE_CONTACTS, pt_sample_args, pt_sample_contacts)                                        \
    EACH(PT_PASS_EXITS, pt_exit_args, pt_fetch_exit)                                                         \
    EACH(PT_PASS_NEARBY, pt_gather_args, pt_gather_nearby)                                                   \
    EACH(PT_PASS_CONTACTS, pt_gather_args, pt_gather_contacts)                                               \
    /* Fragments, in order */                                                                                \
    EACH(PT_PASS_START_FRAGMENTS, pt_fragment_args, pt_start_fragment)                                       \
    EACH(PT_PASS_JOIN_FRAGMENTS, pt_fragment_args, pt_join_fragments)                                        \
    EACH(PT_PASS_WEIGH_FRAGMENTS, pt_fragment_args, pt_weigh_fragment)                                       \
    EACH(PT_PASS_LABEL_FRAGMENTS, pt_fragment_args, pt_label_fragment)                                       \
    /* Columns, and their edits */                                                                           \
    EACH(PT_PASS_MARK_IDS, pt_rank_args, pt_mark_id)                                                         \
    EACH(PT_PASS_COUNT_IDS, pt_rank_args, pt_count_ids)                                                      \
    EACH(PT_PASS_RANK_IDS, pt_rank_args, pt_rank_id)                                                         \
    EACH(PT_PASS_COLUMN, pt_column_args, pt_write_row)                                                       \
    EACH(PT_PASS_CHECK_VECTORS, pt_vector_args, pt_check_given_vector)                                       \
    EACH(PT_PASS_SET_LOADS, pt_vector_args, pt_set_external_load)                                            \
    EACH(PT_PASS_SET_TEMPERATURES, pt_temperature_args, pt_set_temperature)                                  \
    EACH(PT_PASS_SET_MOTION, pt_motion_args, pt_approach_motion)                                             \
    /* Probes */                                                                                             \
    EACH(PT_PASS_STRESS, pt_stress_args, pt_add_stress)                                                      \
    EACH(PT_PASS_COUNT_KINDS, pt_mixing_args, pt_count_kind)                                                 \
    EACH(PT_PASS_SURVEY_BED, pt_bed_survey_args, pt_survey_bed)                                              \
    EACH(PT_PASS_SPREAD_VOLUMES, pt_bed_args, pt_spread_volume)                                              \
    EACH(PT_PASS_LIST_CELLS, pt_listing_args, pt_list_cell)                                                  \
    /* Pictures */                                                                                           \
    OWN(PT_PASS_PROJECT, pt_cast_args, project)                                                              \
    EACH(PT_PASS_SLAB, pt_cast_args, pt_take_if_in_slab)                                                     \
    EACH(PT_PASS_CREWS, pt_cast_args, pt_work_in_crews)                                                      \
    EACH(PT_PASS_TILES, pt_cast_args, pt_measure_tile)                                                       \
    EACH(PT_PASS_PICK, pt_cast_args, pt_pick_particle)                                                       \
    EACH(PT_PASS_LOOK_UP, pt_cast_args, pt_match_id)

typedef enum pt_pass { PT_PASSES(PT_ENUMERATOR, PT_ENUMERATOR) PT_PASS_COUNT } pt_pass;

#endif
