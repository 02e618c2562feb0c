/* A restart's clumps and bonds: their shapes and laws are matched by name. */
#include "sim/scene/bonds.h"
#include "sim/scene/particle_shapes.h"
#include "sim/snapshot/restart.h"

#include <stdlib.h>

static bool match_shape(const pt_scene *scene, const pt_particle_shape *was, uint32_t *index,
                        pt_error *error) {
    *index = pt_find_shape(scene, was->name);
    return (*index != PT_NONE && pt_is_clump(scene, *index) && scene->shapes[*index].count == was->count &&
            memcmp(scene->shapes[*index].spheres, was->spheres, was->count * sizeof *was->spheres) == 0) ||
           PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                        "shapes.%s: " CONTRADICTS
                        "whose clumps have this shape; give a new shape another name",
                        was->name);
}

bool pt_match_shapes(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    uint32_t *shapes = scene->state.fields.at[PT_SHAPE];
    uint32_t shape_now[PT_MAX_SHAPES + 1] = {0};
    for (size_t i = 0; shapes != NULL && i < scene->state.particle_count; i++) {
        uint32_t *now = &shape_now[shapes[i]];
        if (shapes[i] != PT_SPHERE && *now == PT_SPHERE &&
            !match_shape(scene, &stored->shapes[shapes[i]], now, error))
            return false;
        shapes[i] = *now;
    }
    return true;
}

bool pt_match_bonds(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    pt_state *state = &scene->state;
    uint32_t law_now[PT_MAX_BOND_LAWS];
    uint64_t *broken = calloc(scene->bond_count + 1, sizeof *broken);
    if (broken == NULL)
        return PT_NO_MEMORY(error);
    for (uint32_t was = 0; was < stored->bond_count; was++) {
        law_now[was] = pt_find_bond(scene, stored->bonds[was].name);
        if (law_now[was] != PT_NONE)
            broken[law_now[was]] = state->broken[was];
    }
    free(state->broken);
    state->broken = broken;
    state->bond_law_count = scene->bond_count;
    const char *lacking = state->crack_count > 0 && scene->bond_count == 0 ? stored->bonds[0].name : NULL;
    for (pt_stored_bond *bond = state->bonds; lacking == NULL && bond < state->bonds + state->bond_count;
         bond++) {
        lacking = law_now[bond->law] == PT_NONE ? stored->bonds[bond->law].name : NULL;
        bond->law = law_now[bond->law];
    }
    return lacking == NULL || PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                           "bonds.%s: cannot be removed while particles have its bonds; to "
                                           "break them, lower its strengths",
                                           lacking);
}
