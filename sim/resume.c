/* Going on from a snapshot whose scene may have been overridden. Materials and walls are matched by name. */
#include "sim/snapshot.h"

#define CONTRADICTS "cannot change when going on from a snapshot, "

static bool check_space(const pt_scene *scene, const pt_scene *stored, pt_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        if (scene->replicate[axis] != stored->replicate[axis])
            return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                "replicate: " CONTRADICTS "which is tiled already");
        const bool same_ends = scene->domain_min[axis] == stored->domain_min[axis] &&
                               scene->domain_max[axis] == stored->domain_max[axis];
        if (scene->periodic[axis] != stored->periodic[axis] || (scene->periodic[axis] && !same_ends))
            return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                "domain: the period along %c " CONTRADICTS "whose positions depend on it",
                                "xyz"[axis]);
    }
    return true;
}

static bool match_material(const pt_scene *scene, const pt_material *was, uint32_t *index, pt_error *error) {
    *index = pt_find_material(scene, was->name);
    if (*index == PT_NONE)
        return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                            "materials.%s: cannot be removed, as particles are made of it", was->name);
    const pt_coefficients *now = &scene->materials[*index].given;
    return pt_check_grain_material(scene, *index, error) &&
           (now->value[PT_DENSITY] == was->given.value[PT_DENSITY] ||
            PT_REFUSE(error, pt_child(now->node, "density"),
                      CONTRADICTS "whose particles have their masses"));
}

static bool check_position(const pt_scene *scene, const pt_grain *grain, pt_error *error) {
    const pt_space *space = &scene->model.space;
    for (int axis = 0; axis < 3; axis++)
        if (grain->position[axis] < space->lowest[axis] || grain->position[axis] > space->highest[axis])
            return PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                "domain: particle %u would be outside it", grain->id);
    double centre[3];
    pt_to_metres(space, grain->position, centre);
    const uint32_t wall = grain->frozen ? PT_NONE : pt_wall_behind(scene, centre);
    return wall == PT_NONE ||
           PT_REFUSE(error, scene->walls[wall].node,
                     "the centre of particle %u would be on or behind this wall", grain->id);
}

static bool match_grains(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    uint32_t material_now[PT_MAX_MATERIALS];
    memset(material_now, 0xFF, sizeof material_now);
    for (size_t i = 0; i < scene->state.grain_count; i++) {
        pt_grain *grain = &scene->state.grains[i];
        uint32_t *now = &material_now[grain->material];
        if (!check_position(scene, grain, error) ||
            (*now == PT_NONE && !match_material(scene, &stored->materials[grain->material], now, error)))
            return false;
        grain->material = *now;
    }
    return true;
}

/* Contacts with a wall that is gone, or has another shape, start afresh. */
void pt_match_wall_histories(const pt_scene *scene, const pt_scene *before, pt_state *state) {
    size_t kept = 0;
    for (size_t k = 0; k < state->history_count; k++) {
        pt_history history = state->histories[k];
        if (history.partner & PT_WALL_PARTNER) {
            const uint32_t face = history.partner & ~PT_WALL_PARTNER;
            const pt_wall_def *was = &before->walls[face / PT_FACES_PER_WALL];
            const uint32_t wall = pt_find_wall(scene, was->name);
            if (wall == PT_NONE || scene->walls[wall].shape != was->shape)
                continue;
            history.partner = PT_WALL_PARTNER | (wall * PT_FACES_PER_WALL + face % PT_FACES_PER_WALL);
        }
        state->histories[kept++] = history;
    }
    state->history_count = kept;
}

bool pt_resume(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    if (!pt_check_snapshot(stored, &scene->state, error) || !check_space(scene, stored, error) ||
        !pt_resolve_space(scene, error) || !match_grains(scene, stored, error))
        return false;
    pt_match_wall_histories(scene, stored, &scene->state);
    return true;
}
