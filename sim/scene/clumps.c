/* The model's tables of clumps, in units of each one's radius and mass. */
#include "sim/scene/clumps.h"

#define LONGEST_BOND_GAP 3.0 /* in radii: the widest `gap`, and stretched */

static pt_symmetric narrow(const pt_matrix *matrix) {
    const double(*at)[3] = matrix->row;
    return (pt_symmetric){{(float)at[0][0], (float)at[1][1], (float)at[2][2]},
                          (float)at[0][1],
                          (float)at[0][2],
                          (float)at[1][2]};
}

static pt_member member_of(const pt_particle_shape *shape, uint32_t k, const pt_matrix *inverse_inertia,
                           double solid_share) {
    double arm[3];
    for (int axis = 0; axis < 3; axis++)
        arm[axis] = (shape->spheres[k].centre[axis] - shape->mass.center[axis]) / shape->radius;
    const pt_matrix crossing = {{{0, -arm[2], arm[1]}, {arm[2], 0, -arm[0]}, {-arm[1], arm[0], 0}}};
    const pt_matrix give = pt_rotated_tensor(&crossing, inverse_inertia);
    return (pt_member){pt_narrow(arm), (float)(shape->spheres[k].radius / shape->radius), narrow(&give),
                       (float)solid_share, k + 1};
}

static pt_clump_shape tabulate(const pt_particle_shape *shape, uint32_t first, pt_member *members) {
    pt_matrix inertia;
    for (int k = 0; k < 9; k++)
        inertia.row[k / 3][k % 3] =
            shape->mass.inertia[k / 3][k % 3] / (shape->mass.volume * shape->radius * shape->radius);
    const pt_matrix inverse = pt_inverse_of_part(&inertia, 7);
    double summed = 0;
    for (uint32_t k = 0; k < shape->count; k++)
        summed += pt_sphere_mass(1, shape->spheres[k].radius);
    for (uint32_t k = 0; k < shape->count; k++)
        members[first + k] = member_of(shape, k, &inverse, shape->mass.volume / summed);
    return (pt_clump_shape){narrow(&inverse), first, shape->count, narrow(&inertia), (float)shape->largest};
}

bool pt_resolve_clumps(pt_scene *scene, pt_error *error) {
    pt_model *model = &scene->model;
    size_t rows = 0;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        rows += scene->shapes[k].count;
    pt_clump_shape *shapes = pt_arena_take(&scene->arena, scene->shape_count, sizeof *shapes);
    pt_member *members = pt_arena_take(&scene->arena, rows, sizeof *members);
    if (shapes == NULL || members == NULL)
        return PT_NO_MEMORY(error);
    model->clumps = (pt_clump_tables){shapes, members};
    for (; model->shape_count < scene->shape_count; model->shape_count++) {
        shapes[model->shape_count] =
            tabulate(&scene->shapes[model->shape_count], model->member_count, members);
        model->member_count += shapes[model->shape_count].count;
    }
    members[0].number = 0;
    return true;
}

double pt_stepping_radius(const pt_scene *scene, uint32_t shape) {
    const pt_particle_shape *given = &scene->shapes[shape];
    return pt_is_clump(scene, shape) ? fmin(given->smallest, 1 / sqrt(given->count * given->largest))
                                     : given->smallest;
}

double pt_longest_branch(const pt_scene *scene, double largest_frozen) {
    double reach = 0;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        reach = pt_is_clump(scene, k) ? fmax(reach, scene->shapes[k].reach) : reach;
    const double largest = pt_mobile_sizes(scene).largest;
    const double gap = scene->bond_count > 0 ? LONGEST_BOND_GAP * largest : 0;
    return largest * reach + largest_frozen * fmax(1, 2 * reach) + gap + scene->model.pull_off_distance;
}
