/* What the engine is given and gives back, on the host: the model, which no step changes, and the state. */
#ifndef PT_STATE_H
#define PT_STATE_H

#include "kernels/passes/forces.h"

typedef struct pt_model {
    pt_space space;
    pt_contact_model contact_model;
    uint32_t material_count, wall_count;
    pt_law *laws;      /* [material_count][material_count] */
    double *densities; /* [material_count] */
    pt_wall *walls;
    double gravity[3];
    double dt;
} pt_model;

/* Snapshots hold this struct and the next as they lie in memory, so neither has padding. */
typedef struct pt_grain {
    int64_t position[3];
    pt_vec3 velocity, spin;
    float radius;
    uint32_t id, material, frozen;
} pt_grain;

#define PT_WALL_PARTNER 0x80000000U

/* Only contacts that still touch and are not blank have one: others would differ with the skin. */
typedef struct pt_history {
    uint32_t owner;   /* id of a mobile particle */
    uint32_t partner; /* an id, or PT_WALL_PARTNER plus a pt_wall_contact's face */
    pt_vec3 shear;
} pt_history;

typedef struct pt_state {
    uint64_t step;
    uint64_t lost;
    double last_dt; /* of the step that led here, or 0. Velocities lag the positions by half of it */
    size_t grain_count, history_count;
    pt_grain *grains;      /* by id */
    pt_history *histories; /* by owner, then partner */
} pt_state;

void pt_free_state(pt_state *state);

/* The index of the grain with this id, or PT_NONE. */
uint32_t pt_find_grain(const pt_state *state, uint32_t id);

/* A stable sort on the high 32 bits. False if there is no memory for it. */
bool pt_sort_by_high_word(uint64_t *keys, size_t count);

#endif
