/* New particles: a scene's first state from its groups, and then its emitters' batches. Each emitter gives a
 * fixed sequence of particles, at steps that the scene alone decides. */
#ifndef PT_INSERT_H
#define PT_INSERT_H

#include "kernels/engine/engine.h"
#include "sim/io/candidates.h"
#include "sim/scene/posed_shapes.h"

static inline pt_posed_shape pt_pose_candidate(const pt_scene *scene, const pt_candidates *candidates,
                                               size_t index) {
    const pt_candidate *candidate = &candidates->at[index];
    return pt_pose_shape(scene, candidate->shape, candidate->position, candidate->radius,
                         pt_candidate_orientation(candidates, index));
}

/* append.c: a pellet's spheres take ids from the particle's on. The state has its `last_dt`, and `capacity`
 * particles. False if there is no memory. */
bool pt_append_particle(const pt_scene *scene, pt_state *state, size_t capacity, pt_particle_record particle,
                        uint32_t shape, pt_orientation orientation);

/* populate.c: adds the groups to the state. `count` is as in pt_scene_def. */
bool pt_populate(pt_scene *scene, uint64_t count, pt_error *error);

/* populate.c: the number of particles in a fill, in one tile. */
double pt_expected_count(const pt_scene *scene, const pt_group *group);

/* In one tile, the particles that a count resizes: those of fills, and of emitters that stop. */
double pt_resizable_count(const pt_scene *scene);

/* from_frame.c: reads the particles from a .vtp frame, and sets the clock to the step and time of `when`. */
bool pt_populate_from_frame(pt_scene *scene, const pt_frame *when, const char *path, pt_error *error);

/* from_frame.c: resolves the equipment, with the driven walls where that frame has them. */
bool pt_pose_frame(pt_scene *scene, pt_error *error);

/* join.c: appends the state's spheres that the new ones could meet, all in the first tile and with no
 * entry. The candidates before `fixed` have their places. */
bool pt_add_obstacles(const pt_scene *scene, pt_candidates *candidates, size_t fixed, pt_error *error);

/* join.c: their ids must differ. The caller still frees `added`. False if there is no memory. */
bool pt_join_particles(pt_state *state, pt_state *added);

/* moved.c: a centre that is given between steps, which it brings into the period. `what` names it. */
bool pt_place_given(const pt_scene *scene, const double centre[3], const char *what, size_t row,
                    pt_particle_record *particle, pt_error *error);

/* moved.c: likewise a quaternion, of any length but 0. */
bool pt_orient_given(const double turn[4], const char *what, size_t row, pt_orientation *orientation,
                     pt_error *error);

/* moved.c: refuses the state if the next step could not take the particles that are marked. */
bool pt_admit_moved(pt_scene *scene, const bool *is_moved, const char *what, pt_error *error);

typedef struct pt_insertion_grid pt_insertion_grid;

#define PT_MOST_FOR_ONE_THREAD ((size_t)16384) /* candidates */

/* admit.c: checks the first candidates, which have their places, and adds them to the grid. */
bool pt_admit_placed(pt_insertion_grid *grid, size_t count, pt_error *error);

/* fill.c: finds places for the candidates from `first` on, which are in the order of their groups. */
bool pt_place_fills(pt_scene *scene, pt_insertion_grid *grid, const pt_candidates *candidates, size_t first,
                    pt_error *error);

/* lattice.c: how many of the group's particles its tightest lattice holds by itself, up to `wanted`. */
double pt_lattice_capacity(const pt_scene *scene, const pt_group *group, double wanted);

/* emit.c: one emitter's batch at the engine's step. False once the engine has failed or has a fault. */
bool pt_emit(const pt_scene *scene, uint32_t index, pt_engine *engine, pt_ledger *ledger);

#endif
