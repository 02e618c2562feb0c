/* Casts, picks and single particles. */
#include "kernels/engine/cast.h"
#include "sim/run/sim.h"
#include "sim/scene/colours.h"

pt_cast_def pt_default_cast_def(void) {
    return (pt_cast_def){.chosen_id = PT_NO_PARTICLE, .smallest_marked = INFINITY};
}

static pt_vec3 vector_of(const float v[3]) {
    return pt_vec(v[0], v[1], v[2]);
}

static bool subject_of(const pt_sim *sim, const pt_cast_def *def, pt_subject *subject, pt_error *error) {
    const pt_camera *camera = &def->camera;
    const pt_view *view = &def->view;
    const pt_colour_def colour = pt_colour_def_of(view->color);
    if (camera->width - 1 >= PT_MAX_CAMERA_SIZE || camera->height - 1 >= PT_MAX_CAMERA_SIZE ||
        !(camera->focal > 0) || colour.info.name == NULL)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "a cast needs 1 to %u samples each way, a focal length and a field",
                       PT_MAX_CAMERA_SIZE);
    *subject =
        (pt_subject){.lens = {{camera->eye[0], camera->eye[1], camera->eye[2]},
                              vector_of(camera->right),
                              vector_of(camera->up),
                              vector_of(camera->forward),
                              camera->focal,
                              camera->width,
                              camera->height},
                     .colouring = {colour.shown, (float)view->range[view->color][0],
                                   (float)view->range[view->color][1], pt_is_logarithmic(view),
                                   colour.info.is_categorical, pt_time_at(sim->scene, sim->engine.step)},
                     .full_spin = (float)fabs(view->range[PT_FIELD_SPIN][1]),
                     .smallest_marked = def->smallest_marked,
                     .chosen_id = def->chosen_id};
    for (int axis = 0; view->clipped && axis < 3; axis++) {
        subject->clip_point[axis] = view->clip_point[axis];
        subject->clip_normal[axis] = view->clip_normal[axis];
    }
    return true;
}

pt_status pt_sim_cast(pt_sim *sim, const pt_cast_def *def, pt_cast *cast, pt_error *error) {
    pt_subject subject;
    pt_extremes seen;
    const pt_scene *first = sim->origin->first != NULL ? sim->origin->first : sim->origin;
    if (!subject_of(sim, def, &subject, error))
        return error->status;
    if (!pt_cast_engine(&sim->engine, &subject, (pt_start){&first->state, &first->model.space},
                        (pt_canvas){def->samples, def->samples_on_gpu}, &seen))
        return pt_sim_failure(sim, error);
    const pt_window covered = pt_covered_window(&seen);
    *cast = (pt_cast){.range = {seen.low[PT_SEEN_VALUE], seen.high[PT_SEEN_VALUE]},
                      .covered = {covered.left, covered.bottom, covered.right, covered.top}};
    for (int axis = 0; axis < 3; axis++) {
        cast->bounds.min[axis] = def->camera.eye[axis] + seen.low[PT_SEEN_X + axis];
        cast->bounds.max[axis] = def->camera.eye[axis] + seen.high[PT_SEEN_X + axis];
    }
    return PT_OK;
}

pt_status pt_sim_pick(pt_sim *sim, const pt_cast_def *def, double x, double y, uint32_t *id,
                      pt_error *error) {
    pt_subject subject;
    if (!subject_of(sim, def, &subject, error))
        return error->status;
    return pt_pick_engine(&sim->engine, &subject, (float)x, (float)y, id) ? PT_OK
                                                                          : pt_sim_failure(sim, error);
}

/* An unstable state cannot be observed, so there the velocities are those of half a step earlier. */
pt_status pt_sim_particle(pt_sim *sim, uint32_t id, pt_particle *particle, pt_error *error) {
    pt_particle_record record;
    if (!pt_look_up_particle(&sim->engine, id, pt_observe_sim(sim), &record))
        return pt_sim_failure(sim, error);
    *particle = pt_particle_of(&sim->scene->model.space, &record);
    return PT_OK;
}
