/* Walls that the engine could not take, or that are probably not as meant. */
#include "sim/scene/scene.h"

static bool is_on_side(const pt_scene *scene, uint32_t index, const double point[3], bool outside) {
    const pt_wall *wall = &scene->model.walls[index];
    const pt_pose *pose = pt_pose_of(scene->first_walls.poses, wall);
    return (pt_faces_within(wall, pose, point, INFINITY) == 1U << PT_OUTSIDE_FACE) == outside;
}

/* The largest diameter among the mobile grains, emitted ones too, on one side of a box or sphere. */
static double largest_on_side(const pt_scene *scene, uint32_t wall, bool outside) {
    double diameter = 0;
    double centre[3];
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        const pt_particle_record *particle = &scene->state.particles[i];
        pt_to_metres(&scene->model.space, particle->position, centre);
        if (!particle->frozen && is_on_side(scene, wall, centre, outside))
            diameter = fmax(diameter, 2.0 * particle->radius);
    }
    for (const pt_emitter *emitter = scene->emitters;
         outside && emitter < scene->emitters + scene->emitter_count; emitter++) {
        for (int axis = 0; axis < 3; axis++)
            centre[axis] = (emitter->region.from[axis] + emitter->region.to[axis]) / 2;
        if (is_on_side(scene, wall, centre, true))
            diameter = fmax(diameter, 2 * emitter->sizes.largest);
    }
    return diameter;
}

static bool check_sphere(const pt_scene *scene, uint32_t index, pt_error *error) {
    const pt_wall_def *given = &scene->walls[index];
    for (int axis = 0; axis < 3; axis++) {
        const double period = scene->model.walls[index].repeat[axis];
        if (period > 0 && 2 * given->radius > period)
            return PT_REFUSE(error, given->node, "is wider than the period along %c, %g m", "xyz"[axis],
                             period);
    }
    return given->from > scene->first_walls.time || pt_mobile_sizes(scene).largest < given->radius ||
           largest_on_side(scene, index, false) < 2 * given->radius ||
           PT_REFUSE(error, given->node, "is no larger than a particle whose centre is inside it");
}

/* A grain meets only the nearest copy of a box or sphere, so none may be able to touch two. */
static bool check_slots(const pt_scene *scene, uint32_t index, pt_error *error) {
    const pt_wall *wall = &scene->model.walls[index];
    const char *advice = wall->shape == PT_BOX
                             ? "make it as long as the period, or make the period hold two such boxes"
                             : "make it smaller, or the period longer";
    for (int axis = 0; axis < 3; axis++) {
        const double gap = wall->repeat[axis] - 2 * wall->half_size[axis];
        const bool is_joined = wall->shape == PT_BOX && gap <= PT_ROUNDING * wall->repeat[axis];
        const bool has_slot = !is_joined && wall->repeat[axis] > 0 && gap < wall->repeat[axis] / 2;
        if (has_slot && gap < largest_on_side(scene, index, true) * (1 - 1e-6))
            return PT_REFUSE(error, scene->walls[index].node,
                             "leaves a slot of %g m to its next copy along %c, narrower than a particle; %s",
                             gap, "xyz"[axis], advice);
    }
    return true;
}

static bool is_along(const double vector[3], const double direction[3]) {
    double product[3];
    pt_cross3(vector, direction, product);
    return pt_dot3(product, product) <= PT_ROUNDING * PT_ROUNDING * pt_dot3(vector, vector);
}

/* A simple shape that reaches its next copy must stay joined to it. */
static bool check_turns(const pt_scene *scene, uint32_t index, pt_error *error) {
    const pt_wall_def *given = &scene->walls[index];
    const pt_wall *wall = &scene->model.walls[index];
    const double *radius = wall->cone.radius;
    const double reach = wall->shape == PT_PLANE  ? INFINITY
                         : wall->shape == PT_CONE ? hypot(wall->cone.half_length, fmax(radius[0], radius[1]))
                                                  : sqrt(pt_dot3(wall->half_size, wall->half_size));
    const double *symmetry = wall->shape == PT_PLANE  ? wall->normal
                             : wall->shape == PT_CONE ? wall->cone.axis
                                                      : NULL;
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++) {
        if (move->kind != PT_ROTATE || (symmetry != NULL && is_along(move->vector, symmetry)))
            continue;
        for (int axis = 0; axis < 3; axis++) {
            const double direction[3] = {axis == 0, axis == 1, axis == 2};
            if (scene->periodic[axis] && 2 * reach > pt_tile_length(scene, axis) &&
                !is_along(move->vector, direction))
                return PT_REFUSE(
                    error, pt_child(given->node, "motion"),
                    "this wall reaches across the period along %c, so it can turn only about that axis",
                    "xyz"[axis]);
        }
    }
    return true;
}

static bool is_outside_domain(const pt_scene *scene, const pt_wall *wall, const pt_pose *pose,
                              double margin) {
    bool is_outside = false;
    for (int axis = 0; axis < 3; axis++) {
        double min = INFINITY;
        double max = -INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            double at[3];
            pt_wall_corner(&scene->model.space, wall, pose, corner, at);
            min = fmin(min, at[axis]);
            max = fmax(max, at[axis]);
        }
        is_outside |= !scene->periodic[axis] &&
                      (min > scene->domain_max[axis] + margin || max < scene->domain_min[axis] - margin);
    }
    return is_outside;
}

/* Looks at one whole turn or swing. A wall that travels, or has several moves, may come in at any time. */
static bool stays_outside_domain(const pt_scene *scene, const pt_wall *wall, double margin) {
    if (wall->pose == PT_STILL)
        return is_outside_domain(scene, wall, NULL, margin);
    const pt_track *track = &scene->model.tracks[wall->pose];
    const pt_move *move = track->moves;
    const double cycle = move->rate == 0 ? 0 : (move->kind == PT_ROTATE ? 60 : 1) / fabs(move->rate);
    bool stays = track->move_count == 1 && move->kind != PT_TRANSLATE;
    for (int degrees = 0; stays && degrees < 360; degrees++) {
        const double time = fmax(move->from, move->origin_time) + cycle * degrees / 360;
        const pt_pose pose = pt_pose_at(track, wall, time, time);
        stays = is_outside_domain(scene, wall, &pose, margin);
    }
    return stays;
}

static void warn_of_mesh(pt_scene *scene, uint32_t index) {
    const pt_wall_def *wall = &scene->walls[index];
    const double radius = pt_mobile_sizes(scene).smallest;
    double size = 0;
    for (int axis = 0; axis < 3; axis++)
        size = fmax(size, wall->max[axis] - wall->min[axis]);
    const pt_node *mesh = pt_child(wall->node, "mesh");
    if (isfinite(radius) && size < radius)
        pt_warn(scene, mesh, "is only %g m across, smaller than any particle; check its 'scale'", size);
    else if (stays_outside_domain(scene, &scene->model.walls[index], radius))
        pt_warn(
            scene, mesh,
            "lies outside the domain, from (%g, %g, %g) to (%g, %g, %g); check its 'scale' and 'translate'",
            wall->min[0], wall->min[1], wall->min[2], wall->max[0], wall->max[1], wall->max[2]);
}

/* From the wall's middle along an axis, while a mesh turns too. */
static double greatest_reach(const pt_wall_def *given, const pt_wall *wall, int axis) {
    double reach = wall->half_size[axis];
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++) {
        const double length = sqrt(pt_dot3(move->vector, move->vector));
        for (uint32_t k = 0; move->kind == PT_ROTATE && k < 3 * wall->mesh.triangle_count; k++) {
            const double *corner = wall->mesh.triangles[k / 3].corner[k % 3];
            const double cosine = move->vector[axis] / length;
            const double along = pt_dot3(corner, move->vector) / length;
            const double swept_squared = (pt_dot3(corner, corner) - along * along) * (1 - cosine * cosine);
            reach = fmax(reach, fabs(along * cosine) + sqrt(fmax(0, swept_squared)));
        }
    }
    return reach;
}

/* A grain meets the nearest copy of a sheet. That loses nothing of a ring whose two halves are mirror images.
 */
static void warn_of_overhang(pt_scene *scene, uint32_t index) {
    const pt_wall *wall = &scene->model.walls[index];
    const pt_cone *cone = &wall->cone;
    for (int axis = 0; axis < 3; axis++) {
        const double period = wall->repeat[axis];
        const double along = fabs(cone->axis[axis]);
        const bool is_mirrored =
            wall->shape == PT_CONE &&
            (along <= PT_ROUNDING || (along >= 1 - PT_ROUNDING && cone->radius[0] == cone->radius[1]));
        const double length =
            period > 0 && !is_mirrored ? 2 * greatest_reach(&scene->walls[index], wall, axis) : 0;
        if (length > 1.001 * period)
            pt_warn(scene, scene->walls[index].node,
                    "spans %g m along %c, but the period is %g m, so particles will miss its ends", length,
                    "xyz"[axis], period);
    }
}

bool pt_check_walls(pt_scene *scene, pt_error *error) {
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall_shape shape = scene->walls[k].shape;
        if (scene->walls[k].until <= scene->first_walls.time)
            continue;
        if (pt_is_sheet(&scene->model.walls[k]))
            warn_of_overhang(scene, k);
        if (shape == PT_MESH)
            warn_of_mesh(scene, k);
        else if (shape == PT_SPHERE ? !check_sphere(scene, k, error) : !check_turns(scene, k, error))
            return false;
        if ((shape == PT_BOX || shape == PT_SPHERE) && !check_slots(scene, k, error))
            return false;
    }
    return true;
}
