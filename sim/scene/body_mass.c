/* A body's mass, centre and inertia: as given, or from its closed shapes. */
#include "sim/scene/bodies.h"
#include "sim/scene/mass.h"

/* Of the sum of the moments. A flat plate is just on the limit, and its moments may be rounded. */
#define ROUNDING_OF_MOMENTS 0.005

static bool is_positive_definite(double matrix[3][3]) {
    double cofactors[3];
    pt_cross3(matrix[0], matrix[1], cofactors);
    return matrix[0][0] > 0 && cofactors[2] > 0 && pt_dot3(cofactors, matrix[2]) > 0;
}

/* The second moments of the mass are half the trace less the inertia, and cannot be negative. */
static bool take_inertia(const pt_node *node, const double given[6], double inertia[3][3], pt_error *error) {
    const double trace = given[0] + given[1] + given[2];
    double moments[3][3];
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            inertia[row][column] = given[row == column ? row : 2 + row + column];
            moments[row][column] =
                (row == column ? (0.5 + ROUNDING_OF_MOMENTS) * trace : 0) - inertia[row][column];
        }
    return (is_positive_definite(inertia) && is_positive_definite(moments)) ||
           PT_REFUSE(error, node,
                     "no body can have this inertia: each principal moment must be above 0, and at most the "
                     "sum of the other two");
}

static bool find_mass(const pt_scene *scene, const pt_wall_def *wall, double volume, pt_error *error) {
    pt_body_def *body = wall->body;
    const pt_node *map = pt_child(wall->node, "body");
    const double density = isnan(body->density) ? pt_density_of(scene, wall->material) : body->density;
    if (!isnan(body->density) && volume == 0)
        return PT_REFUSE(
            error, pt_child(map, "density"),
            "needs a closed shape, but this one is open and has no volume; give 'mass' and 'inertia'%s",
            wall->shape == PT_CONE ? ", or close the cylinder with disks that are 'with' it" : "");
    body->found.mass = isnan(body->mass) ? density * volume : body->mass;
    return body->found.mass > 0 ||
           PT_REFUSE(error, map, "needs a 'mass', or a 'density' if its shape is closed");
}

/* Closed ribs on an open flap say nothing of the whole. Disks count with the cylinder that they close. */
static bool weigh_shape(pt_scene *scene, const pt_driver *driver, pt_mass_properties *shape) {
    const uint32_t *parts = scene->model.driven_walls + driver->first_part;
    bool *is_closed = pt_arena_take(&scene->arena, driver->part_count, sizeof *is_closed);
    if (is_closed == NULL || !pt_mass_of_walls(scene, parts, driver->part_count, shape, is_closed))
        return false;
    bool has_closed_cylinder = false;
    for (uint32_t k = 0; k < driver->part_count; k++)
        has_closed_cylinder |= is_closed[k] && scene->walls[parts[k]].shape == PT_CONE;
    const pt_node *open_part = NULL;
    for (uint32_t k = 0; k < driver->part_count; k++) {
        const pt_wall_def *part = &scene->walls[parts[k]];
        if (is_closed[k] || (has_closed_cylinder && strcmp(part->key->name, "disk") == 0))
            continue;
        open_part = part->node;
        if (parts[k] == driver->wall)
            *shape = (pt_mass_properties){0};
    }
    if (open_part != NULL && shape->volume > 0 && !pt_is_all_from(open_part, scene->snapshot))
        pt_warn(scene, open_part, "is open, so it adds nothing to the mass or inertia of '%s'",
                scene->walls[driver->wall].name);
    return true;
}

bool pt_weigh_body(pt_scene *scene, const pt_driver *driver, pt_error *error) {
    const pt_wall_def *wall = &scene->walls[driver->wall];
    const pt_node *map = pt_child(wall->node, "body");
    pt_body_def *body = wall->body;
    pt_body_info *found = &body->found;
    if (scene->first != NULL && driver->wall < scene->first->wall_count &&
        scene->first->walls[driver->wall].body != NULL)
        *found = scene->first->walls[driver->wall].body->found;
    if (found->mass > 0)
        return true;
    pt_mass_properties shape = {0};
    const bool is_all_given = !isnan(body->mass) && !isnan(body->inertia[0]) && !isnan(body->center[0]);
    if (!is_all_given && !weigh_shape(scene, driver, &shape))
        return PT_NO_MEMORY(error);
    if (!find_mass(scene, wall, shape.volume, error))
        return false;
    found->name = wall->name;
    memcpy(found->center,
           !isnan(body->center[0]) ? body->center
           : shape.volume > 0      ? shape.center
                                   : scene->model.walls[driver->wall].point,
           sizeof found->center);
    memcpy(found->pivot, isnan(body->pivot[0]) ? found->center : body->pivot, sizeof found->pivot);
    if (!isnan(body->inertia[0]))
        return take_inertia(pt_child(map, "inertia"), body->inertia, found->inertia, error);
    for (int k = 0; k < 9 && shape.volume > 0; k++)
        found->inertia[k / 3][k % 3] = shape.inertia[k / 3][k % 3] * (found->mass / shape.volume);
    return shape.volume > 0 || (body->free & PT_ANGLE_BITS) == 0 ||
           PT_REFUSE(
               error, map,
               "is free to turn, and its shape is open, so it needs an 'inertia'; or list only x, y or z "
               "in 'free'");
}
