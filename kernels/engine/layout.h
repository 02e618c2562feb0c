/* Where the particles of a state lie once they are uploaded: the spheres of each in turn, and then the
 * centres of the clumps. */
#ifndef PT_ENGINE_LAYOUT_H
#define PT_ENGINE_LAYOUT_H

#include "kernels/engine/internal.h"

typedef struct pt_layout {
    const pt_state *state;
    uint32_t first; /* in the engine's arrays */
    uint32_t spheres, members, clumps;
    uint32_t *starts; /* of each particle's spheres, from `first`; NULL without clumps */
} pt_layout;

/* After the engine's present particles. The caller frees `starts`. */
pt_layout pt_plan_layout(const pt_engine *engine, const pt_state *state);

static inline uint32_t pt_first_sphere(const pt_layout *layout, size_t particle) {
    return layout->starts != NULL ? layout->starts[particle] : (uint32_t)particle;
}

/* From `first`. */
static inline uint32_t pt_index_of(const pt_layout *layout, pt_sphere_id sphere) {
    return pt_first_sphere(layout, pt_find_particle(layout->state, sphere.id)) + sphere.member -
           (sphere.member > 0);
}

/* Fills arrays on the host. Without clumps it leaves the fields, which lie as they do in the state. */
void pt_unpack_state(const pt_engine *engine, const pt_layout *layout, const pt_arrays *host);

/* bonds.c */
void pt_append_bonds(pt_engine *engine, const pt_layout *layout);

#endif
