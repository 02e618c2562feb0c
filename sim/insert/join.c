/* Adding a scene's groups to the particles that a snapshot holds. */
#include "kernels/engine/clumps.h"
#include "sim/insert/insert.h"

#include <stdlib.h>

/* Around all the room that the new particles may take. */
static pt_bounds bounds_of_groups(const pt_scene *scene, const pt_candidates *candidates, size_t fixed) {
    pt_bounds bounds = PT_NO_BOUNDS;
    for (size_t i = 0; i < fixed; i++)
        pt_include(&bounds, candidates->at[i].position,
                   candidates->at[i].radius * scene->shapes[candidates->at[i].shape].reach);
    for (const pt_group *group = scene->groups; group < scene->groups + scene->group_count; group++) {
        if (group->source != PT_FROM_FILL)
            continue;
        const pt_extent extent = pt_extent_of(scene, &group->region);
        pt_include(&bounds, extent.min, 0);
        pt_include(&bounds, extent.max, 0);
    }
    return bounds;
}

static bool is_near(const pt_scene *scene, const pt_bounds *bounds, const pt_candidate *obstacle) {
    bool near = true;
    for (int axis = 0; axis < 3; axis++)
        near &=
            scene->periodic[axis] || (obstacle->position[axis] > bounds->min[axis] - 2 * obstacle->radius &&
                                      obstacle->position[axis] < bounds->max[axis] + 2 * obstacle->radius);
    return near;
}

bool pt_add_obstacles(const pt_scene *scene, pt_candidates *candidates, size_t fixed, pt_error *error) {
    const pt_state *stored = &scene->state;
    if (stored->particle_count == 0)
        return true;
    const pt_bounds bounds = bounds_of_groups(scene, candidates, fixed);
    for (size_t i = 0; i < stored->particle_count; i++) {
        const pt_particle_record *particle = &stored->particles[i];
        const pt_posed_shape posed = pt_pose_particle(scene, stored, i);
        if (!pt_reserve_candidates(candidates, posed.count + (stored->particle_count - i - 1), error))
            return false;
        for (uint32_t k = 0; k < posed.count; k++) {
            const pt_shape_sphere sphere = pt_posed_sphere(&posed, k);
            pt_candidate obstacle = {.radius = (float)sphere.radius,
                                     .id = particle->id,
                                     .group = PT_NO_ENTRY,
                                     .frozen = particle->frozen};
            memcpy(obstacle.position, sphere.centre, sizeof obstacle.position);
            pt_wrap_position(scene, false, obstacle.position);
            if (is_near(scene, &bounds, &obstacle))
                candidates->at[candidates->count++] = obstacle;
        }
    }
    return true;
}

static bool append(pt_state *joined, size_t count, const pt_state *from, size_t i) {
    bool done = true;
    for (pt_particle_field field = 0; done && field < PT_PARTICLE_FIELD_COUNT; field++)
        done = from->fields.at[field] == NULL ||
               pt_set_field(&joined->fields, count, field, joined->particle_count,
                            (const char *)from->fields.at[field] + i * pt_field_size(field));
    joined->particles[joined->particle_count++] = from->particles[i];
    return done;
}

/* Leaves the result in `added`. */
static bool merge_by_id(const pt_state *stored, pt_state *added) {
    const size_t count = stored->particle_count + added->particle_count;
    pt_state joined = {.particles = calloc(count + 1, sizeof *joined.particles)};
    bool done = joined.particles != NULL;
    for (size_t i = 0, k = 0; done && i + k < count;) {
        const bool is_stored =
            k == added->particle_count ||
            (i < stored->particle_count && stored->particles[i].id < added->particles[k].id);
        done = is_stored ? append(&joined, count, stored, i++) : append(&joined, count, added, k++);
    }
    pt_free_state(added);
    *added = joined;
    return done;
}

bool pt_join_particles(pt_state *state, pt_state *added) {
    if (added->bond_count > 0 && !pt_add_bonds(state, added->bonds, added->bond_count))
        return false;
    if (state->particle_count > 0 && !merge_by_id(state, added))
        return false;
    const pt_state before = *state;
    state->particle_count = added->particle_count;
    state->particles = added->particles;
    state->fields = added->fields;
    added->particles = before.particles;
    added->fields = before.fields;
    return true;
}
