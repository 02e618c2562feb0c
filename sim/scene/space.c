/* The fixed-point space, as the engine takes it. */
#include "sim/scene/posed_shapes.h"

#define DIAMETERS_PER_SPAN 8
#define MOST_UNITS 0x1p59

static double largest_emitted(const pt_scene *scene) {
    double diameter = 0;
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        diameter = fmax(diameter,
                        2 * pt_largest_in(scene, scene->emitters[k].shape, scene->emitters[k].sizes.largest));
    return diameter;
}

static bool units_suffice(const pt_scene *scene, double largest_diameter) {
    const double diameter = fmax(largest_diameter, largest_emitted(scene)) * (1 - 1e-7);
    bool suffice = true;
    for (int axis = 0; axis < 3; axis++) {
        const double period = scene->periodic[axis] ? pt_domain_length(scene, axis) * (1 - 1e-7) : INFINITY;
        suffice &=
            scene->model.space.unit[axis] * (double)PT_SPAN >= fmin(DIAMETERS_PER_SPAN * diameter, period) &&
            (!scene->periodic[axis] || pt_tile_length(scene, axis) >= 2 * diameter);
    }
    return suffice;
}

bool pt_choose_units(pt_scene *scene, double largest_diameter, pt_error *error) {
    largest_diameter = fmax(largest_diameter, largest_emitted(scene));
    if (largest_diameter == 0) /* with no particles, any units will do */
        largest_diameter =
            fmin(pt_tile_length(scene, 0), fmin(pt_tile_length(scene, 1), pt_tile_length(scene, 2))) / 2;
    const double span = DIAMETERS_PER_SPAN * largest_diameter;
    for (int axis = 0; axis < 3; axis++) {
        const double tile = pt_tile_length(scene, axis);
        const double period = pt_domain_length(scene, axis);
        /* The allowance is for radii rounded to single precision. */
        if (scene->periodic[axis] && tile < 2 * largest_diameter * (1 - 1e-7))
            return PT_REFUSE(
                error, pt_child(scene->root, "domain"),
                "the period along %c is %g m; it must be at least two of the largest diameters, %g m",
                "xyz"[axis], tile, 2 * largest_diameter);
        /* Where the period leaves the choice free, a power of two converts to and from metres exactly. */
        int exponent = 0;
        frexp(span, &exponent);
        scene->model.space.unit[axis] =
            (scene->periodic[axis] ? period / fmax(1, floor(period / span)) : ldexp(1, exponent)) /
            (double)PT_SPAN;
    }
    return true;
}

bool pt_resolve_space(pt_scene *scene, pt_error *error) {
    pt_space *space = &scene->model.space;
    for (int axis = 0; axis < 3; axis++) {
        space->origin[axis] = scene->periodic[axis] ? scene->domain_min[axis] : 0;
        const double low = (scene->domain_min[axis] - space->origin[axis]) / space->unit[axis];
        const double high = (pt_domain_end(scene, axis) - space->origin[axis]) / space->unit[axis];
        if (fmax(fabs(low), fabs(high)) > MOST_UNITS)
            return PT_REFUSE(
                error, pt_child(scene->root, "domain"),
                "is too large for these particles: along %c it must stay within %.3g m of the origin",
                "xyz"[axis], MOST_UNITS * space -> unit[axis]);
        space->period[axis] = scene->periodic[axis] ? llrint(high / (double)PT_SPAN) * PT_SPAN : 0;
        space->lowest[axis] = llrint(low);
        space->highest[axis] = scene->periodic[axis] ? space->period[axis] - 1 : llrint(high);
    }
    return true;
}

void pt_place_particle(const pt_space *space, const double centre[3], pt_particle_record *particle) {
    for (int axis = 0; axis < 3; axis++) {
        const int64_t at = llrint((centre[axis] - space->origin[axis]) / space->unit[axis]);
        particle->position[axis] = at < space->lowest[axis]    ? space->lowest[axis]
                                   : at > space->highest[axis] ? space->highest[axis]
                                                               : at;
    }
}

void pt_wrap_position(const pt_scene *scene, bool all_tiles, double centre[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double min = scene->domain_min[axis];
        const double max = all_tiles ? pt_domain_end(scene, axis) : scene->domain_max[axis];
        if (!scene->periodic[axis] || (centre[axis] >= min && centre[axis] <= max))
            continue;
        const double within = fmod(centre[axis] - min, max - min);
        centre[axis] = min + (within < 0 ? within + (max - min) : within);
    }
}

bool pt_check_shape_size(const pt_scene *scene, uint32_t shape, double radius, pt_where where,
                         pt_error *error) {
    if (shape == PT_SPHERE)
        return true;
    const pt_particle_shape *given = &scene->shapes[shape];
    const double length = 2 * radius * given->reach;
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis] && length * (1 - 1e-7) > pt_tile_length(scene, axis))
            return PT_REFUSE_AT(
                error, where,
                "the shape '%s' is too long for the period along %c, %g m: at this size it needs "
                "%g m to turn in, or it could meet itself",
                given->name, "xyz"[axis], pt_tile_length(scene, axis), length);
    return radius * given->smallest >= PT_RADII.low ||
           PT_REFUSE_AT(error, where, "at this size the shape '%s' has a sphere of radius %g m; expected %s",
                        given->name, radius * given->smallest, pt_format_range(PT_RADII).text);
}

bool pt_fit_units(pt_scene *scene, double diameter, bool anew, pt_error *error) {
    const pt_space before = scene->model.space;
    const pt_state *state = &scene->state;
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++)
        if (!pt_check_shape_size(scene, emitter->shape, emitter->sizes.largest, emitter->node->where,
                                 error) ||
            !pt_check_shape_size(scene, emitter->shape, emitter->sizes.smallest, emitter->node->where, error))
            return false;
    if (!anew && units_suffice(scene, diameter))
        return true;
    for (size_t i = 0; i < state->particle_count; i++)
        diameter = fmax(diameter, 2.0 * state->particles[i].radius);
    if (!pt_choose_units(scene, diameter, error) || !pt_resolve_space(scene, error))
        return false;
    for (size_t i = 0; i < state->particle_count; i++) {
        double centre[3];
        pt_to_metres(&before, state->particles[i].position, centre);
        pt_place_particle(&scene->model.space, centre, &state->particles[i]);
    }
    return true;
}
