/* A recorded frame as a scene's first state. It has no contact history, so it is for looking at. */
#include "kernels/engine/clumps.h"
#include "kernels/engine/drivers.h"
#include "sim/insert/insert.h"
#include "sim/io/formats.h"
#include "sim/io/members.h"

#include <stdlib.h>

static bool is_in_domain(const pt_scene *scene, const pt_particle *particle) {
    bool is_in = true;
    for (int axis = 0; axis < 3; axis++)
        is_in = is_in && particle->position[axis] >= scene->domain_min[axis] - particle->radius &&
                particle->position[axis] <= pt_domain_end(scene, axis) + particle->radius;
    return is_in;
}

/* A frame of release 0.2 has no groups. A later one may have one more than its scene: the added particles. */
static bool name_groups(pt_scene *scene, pt_state *state) {
    if (state->fields.at[PT_GROUP] == NULL) {
        const uint32_t group = pt_add_group_name(scene, &scene->arena, "ungrouped");
        bool done = group != PT_NONE;
        for (size_t i = 0; done && i < state->particle_count; i++)
            done = pt_set_field(&state->fields, state->particle_count, PT_GROUP, i, &group);
        return done;
    }
    for (size_t i = 0; i < state->particle_count; i++)
        if (pt_group_at(&state->fields, i) == scene->group_name_count)
            return pt_add_group_name(scene, &scene->arena, PT_ADDED_GROUP) != PT_NONE;
    return true;
}

static bool refuse_particle(const char *path, uint32_t id, pt_error *error) {
    return PT_REFUSE_AT(error, ((pt_where){path, 0}), "particle %u is damaged, or not of this run's scene",
                        id);
}

static bool gather_clumps(const pt_scene *scene, pt_particle_table *frame, const char *path,
                          pt_error *error) {
    uint32_t damaged = 0;
    const bool has_none = frame->fields.at[PT_SHAPE] == NULL && frame->fields.at[PT_ORIENTATION] == NULL;
    return has_none || pt_gather_clumps(scene, frame, &damaged) || refuse_particle(path, damaged, error);
}

/* Takes the frame's fields and drives. */
static bool populate(pt_scene *scene, pt_particle_table *frame, const char *path, pt_error *error) {
    pt_state *state = &scene->state;
    *state = (pt_state){.step = frame->step,
                        .particle_count = frame->count,
                        .particles = calloc(frame->count + 1, sizeof *state->particles),
                        .fields = frame->fields,
                        .drive_count = frame->drive_count,
                        .drives = frame->drives};
    frame->drives = NULL;
    frame->fields = (pt_fields){0};
    if (state->particles == NULL || !name_groups(scene, state))
        return PT_NO_MEMORY(error);
    double largest = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const pt_particle *particle = &frame->particles[i];
        const float *velocity = particle->velocity;
        const float *spin = particle->spin;
        state->particles[i] = (pt_particle_record){.velocity = pt_vec(velocity[0], velocity[1], velocity[2]),
                                                   .spin = pt_vec(spin[0], spin[1], spin[2]),
                                                   .radius = particle->radius,
                                                   .id = particle->id,
                                                   .material = particle->material,
                                                   .frozen = particle->frozen};
        if (!pt_is_valid_particle(scene, &state->particles[i]) || !is_in_domain(scene, particle) ||
            (i > 0 && particle->id <= particle[-1].id) ||
            pt_group_at(&state->fields, i) >= scene->group_name_count ||
            !isfinite(pt_birth_time_at(&state->fields, i)) ||
            !isfinite((float)pt_temperature_at(&state->fields, i)) ||
            !isfinite(pt_fragment_mass_at(&state->fields, i)))
            return refuse_particle(path, particle->id, error);
        const uint32_t shape = pt_shape_at(&state->fields, i);
        if (shape != PT_SPHERE && !pt_make_clump(&scene->model, state, frame->count, i, shape,
                                                 pt_orientation_of(&state->fields, i)))
            return PT_NO_MEMORY(error);
        largest = fmax(largest, 2.0 * particle->radius);
        scene->ledger.highest_id = particle->id;
    }
    if (!pt_choose_units(scene, largest, error) || !pt_resolve_space(scene, error))
        return false;
    scene->model.clock = (pt_clock){frame->step, frame->time};
    for (size_t i = 0; i < frame->count; i++)
        pt_place_particle(&scene->model.space, frame->particles[i].position, &state->particles[i]);
    return true;
}

bool pt_populate_from_frame(pt_scene *scene, const pt_frame *when, const char *path, pt_error *error) {
    if (!isfinite(when->time) || when->time < 0)
        return PT_REFUSE_AT(error, ((pt_where){path, 0}), "its time in the index of frames is damaged");
    pt_particle_table frame = {.step = when->step, .time = when->time};
    const bool done = pt_read_vtp(path, &frame, error) && gather_clumps(scene, &frame, path, error) &&
                      populate(scene, &frame, path, error);
    pt_free_particle_table(&frame);
    return done;
}

/* A frame has only the departures of bodies. */
static void complete_drives(pt_scene *scene) {
    const pt_model *model = &scene->model;
    for (pt_drive_state *state = scene->state.drives; state < scene->state.drives + scene->state.drive_count;
         state++) {
        const uint32_t index =
            state->wall < scene->wall_count ? model->walls[state->wall].driver : PT_NO_DRIVER;
        if (index == PT_NO_DRIVER)
            continue;
        const pt_driver *driver = &model->drivers[index];
        const pt_carriage carriage = pt_command_at(model, driver, scene->state.step, false).carriage;
        pt_body_state *body = &state->body;
        body->turn[0] = state->departure.turn[0];
        pt_turn_back(carriage.turn, state->departure.turn + 1, body->turn + 1);
        pt_turn_vector(carriage.turn, driver->body.arm, body->centre);
        pt_scale_add3(body->centre, 1, carriage.point, body->centre);
        pt_place_point(&state->departure, body->centre, body->centre);
    }
}

/* The second round has the driven walls in their places. */
bool pt_pose_frame(pt_scene *scene, pt_error *error) {
    if (!pt_resolve_equipment(scene, error))
        return false;
    complete_drives(scene);
    return scene->state.drive_count == 0 || pt_resolve_equipment(scene, error);
}
