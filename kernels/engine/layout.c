#include "kernels/engine/layout.h"

pt_layout pt_plan_layout(const pt_engine *engine, const pt_state *state) {
    pt_layout layout = {state, engine->count, .spheres = (uint32_t)state->particle_count};
    if (state->fields.at[PT_SHAPE] == NULL)
        return layout;
    layout.starts = pt_host_memory(engine->device, state->particle_count + 1, sizeof *layout.starts);
    uint64_t spheres = 0;
    for (size_t i = 0; layout.starts != NULL && i < state->particle_count; i++) {
        const uint32_t shape = pt_shape_at(&state->fields, i);
        spheres += engine->model->clumps.shapes[shape].count;
        layout.clumps += shape != PT_SPHERE;
        layout.starts[i + 1] = (uint32_t)spheres;
    }
    layout.spheres = (uint32_t)spheres;
    layout.members = layout.spheres - ((uint32_t)state->particle_count - layout.clumps);
    if (engine->count + spheres + layout.clumps > PT_MAX_PARTICLES)
        pt_device_fail(engine->device, "the clumps and their spheres would pass the limit of %u",
                       PT_MAX_PARTICLES);
    if (engine->members_ever + spheres >= PT_MEMBER_ID)
        pt_device_fail(engine->device, "clumps have brought %u spheres in this run; go on from a snapshot",
                       engine->members_ever);
    return layout;
}

static pt_identity identity_at(const int64_t position[3], uint32_t id) {
    pt_identity identity = {.id = id};
    for (int axis = 0; axis < 3; axis++)
        identity.coarse[axis] = (int32_t)(position[axis] >> PT_COARSE_SHIFT);
    return identity;
}

/* As the clump pass would have left them, so that a restart changes nothing. */
static void unpack_members(const pt_engine *engine, const pt_layout *layout, size_t i, uint32_t centre,
                           const pt_arrays *host) {
    const pt_model *model = engine->model;
    const pt_state *state = layout->state;
    const pt_clump_shape *shape = &model->clumps.shapes[pt_shape_at(&state->fields, i)];
    const pt_particle_state whole = pt_load_state(host->states, centre);
    const pt_vec3 per_metre = pt_units_per_metre(&model->space);
    for (uint32_t k = 0, j = layout->starts[i]; k < shape->count; k++, j++) {
        const pt_member *member = &model->clumps.members[shape->first + k];
        const pt_vec3 arm = pt_arm_of(member, pt_orientation_of(&state->fields, i), whole.place.radius);
        pt_particle_state sphere = pt_member_state(whole, arm, member->radius, per_metre, 0);
        sphere.rotation = pt_link_to(layout->first + centre, whole.place.radius,
                                     state->particles[i].material | (shape->first + k) << PT_MEMBER_SHIFT);
        pt_store_state(host->states, j, sphere);
        const int64_t *from = state->particles[i].position;
        const int64_t position[3] = {from[0] + pt_whole_units(arm.x, per_metre.x),
                                     from[1] + pt_whole_units(arm.y, per_metre.y),
                                     from[2] + pt_whole_units(arm.z, per_metre.z)};
        host->identity[j] = identity_at(position, PT_MEMBER_ID | (engine->members_ever + j));
        pt_copy_fields(&state->fields, i, &host->fields, j);
    }
}

void pt_unpack_state(const pt_engine *engine, const pt_layout *layout, const pt_arrays *host) {
    const pt_state *state = layout->state;
    uint32_t next_centre = layout->spheres;
    for (size_t i = 0; i < state->particle_count; i++) {
        const pt_particle_record *record = &state->particles[i];
        const bool is_clump = pt_shape_at(&state->fields, i) != PT_SPHERE;
        const uint32_t to = is_clump ? next_centre++ : pt_first_sphere(layout, i);
        pt_particle_state particle = pt_unpack_particle(engine->model, record);
        particle.rotation.tag |= is_clump ? PT_TAG_CLUMP : 0;
        pt_store_state(host->states, to, particle);
        host->identity[to] = identity_at(record->position, record->id);
        if (layout->clumps > 0)
            pt_copy_fields(&state->fields, i, &host->fields, to);
        if (is_clump)
            unpack_members(engine, layout, i, to, host);
    }
}
