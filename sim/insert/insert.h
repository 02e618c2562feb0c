/* New particles: a scene's first state from its groups, and then its emitters' batches. Each emitter gives a
 * fixed sequence of particles, at steps that the scene alone decides. */
#ifndef PT_INSERT_H
#define PT_INSERT_H

#include "kernels/engine/engine.h"
#include "sim/io/candidates.h"

/* populate.c: adds the groups to the state. `count` is as in pt_scene_def. */
bool pt_populate(pt_scene *scene, uint64_t count, pt_error *error);

/* populate.c: the number of particles in a fill, in one tile. */
double pt_expected_count(const pt_scene *scene, const pt_group *group);

/* from_frame.c: reads the particles from a .vtp frame, and sets the clock to the step and time of `when`. */
bool pt_populate_from_frame(pt_scene *scene, const pt_frame *when, const char *path, pt_error *error);

/* from_frame.c: resolves the equipment, with the driven walls where that frame has them. */
bool pt_pose_frame(pt_scene *scene, pt_error *error);

/* join.c: appends the state's particles that the new ones could meet, all in the first tile and with no
 * group. The candidates before `fixed` have their places. */
bool pt_add_obstacles(const pt_scene *scene, pt_candidates *candidates, size_t fixed, pt_error *error);

/* join.c: their ids must differ. The caller still frees `added`. False if there is no memory. */
bool pt_join_particles(pt_state *state, pt_state *added);

typedef struct pt_insertion_grid pt_insertion_grid;

/* fill.c: finds places for the candidates from `first` on, which are in the order of their groups. */
bool pt_place_fills(pt_scene *scene, pt_insertion_grid *grid, const pt_candidates *candidates, size_t first,
                    pt_error *error);

/* fill.c: how many of the group's particles its tightest lattice holds by itself, up to `wanted`. */
double pt_lattice_capacity(const pt_scene *scene, const pt_group *group, double wanted);

/* fill.c: tries a candidate's own sequence of random places. Returns the first that is free, or `end`. */
uint64_t pt_first_free_try(const pt_insertion_grid *grid, const pt_extent *extent, pt_candidate *candidate,
                           uint64_t key, uint64_t try, uint64_t end);

/* emit.c: one emitter's batch at the engine's step. False once the engine has failed or has a fault. */
bool pt_emit(const pt_scene *scene, uint32_t index, pt_engine *engine, pt_ledger *ledger);

#endif
