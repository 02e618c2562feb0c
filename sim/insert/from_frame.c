/* A recorded frame as a scene's first state. It has no contact histories, so it is for looking at. */
#include "sim/insert/insert.h"

#include <stdlib.h>

/* Not yet placed. */
static pt_particle_record particle_of(const pt_particle *particle) {
    const float *velocity = particle->velocity;
    const float *spin = particle->spin;
    return (pt_particle_record){.velocity = pt_vec(velocity[0], velocity[1], velocity[2]),
                                .spin = pt_vec(spin[0], spin[1], spin[2]),
                                .radius = particle->radius,
                                .id = particle->id,
                                .material = particle->material,
                                .frozen = particle->frozen};
}

static bool is_valid(const pt_scene *scene, const pt_particle *particle, bool is_first) {
    const pt_particle_record record = particle_of(particle);
    bool valid = pt_is_valid_particle(scene, &record) && (is_first || particle->id > particle[-1].id);
    for (int axis = 0; axis < 3; axis++)
        valid = valid && particle->position[axis] >= scene->domain_min[axis] - particle->radius &&
                particle->position[axis] <= pt_domain_end(scene, axis) + particle->radius;
    return valid;
}

bool pt_populate_from_frame(pt_scene *scene, const pt_frame *frame, const char *path, pt_error *error) {
    if (!isfinite(frame->time) || frame->time < 0)
        return PT_REFUSE_AT(error, ((pt_where){path, 0}), "its time in the index of frames is damaged");
    double largest = 0;
    for (size_t i = 0; i < frame->count; i++) {
        if (!is_valid(scene, &frame->particles[i], i == 0))
            return PT_REFUSE_AT(error, ((pt_where){path, 0}),
                                "particle %u is damaged, or not of this run's scene", frame->particles[i].id);
        largest = fmax(largest, 2.0 * frame->particles[i].radius);
        scene->ledger.highest_id = frame->particles[i].id;
    }
    if (!pt_choose_units(scene, largest, error) || !pt_resolve_space(scene, error))
        return false;
    scene->model.clock = (pt_clock){frame->step, frame->time};
    scene->state =
        (pt_state){.step = frame->step, .particles = calloc(frame->count + 1, sizeof(pt_particle_record))};
    if (scene->state.particles == NULL)
        return PT_NO_MEMORY(error);
    for (size_t i = 0; i < frame->count; i++) {
        pt_particle_record *record = &scene->state.particles[scene->state.particle_count++];
        *record = particle_of(&frame->particles[i]);
        pt_place_particle(&scene->model.space, frame->particles[i].position, record);
    }
    return true;
}
