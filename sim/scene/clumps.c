/* The model's tables of clumps, in units of each one's radius and mass. */
#include "sim/scene/clumps.h"

#include <stdlib.h>

#define LONGEST_BOND_GAP 3.0 /* in radii: the widest `gap`, and stretched */
#define PRESSED 0.02         /* the overlap of a hard impact, in radii */
#define CROWDED 0.3 /* in radii: a sphere that is pressed on another touches those as near to it, too */
#define DIRECTIONS_ALONG_EDGE 32 /* of a cube */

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

/* How many spheres a plane touches, which may be tilted by half of the step between two directions. */
static uint32_t count_on_face(const pt_particle_shape *shape, const double direction[3]) {
    const double length = sqrt(pt_dot3(direction, direction));
    const pt_shape_sphere *end = shape->spheres + shape->count;
    const pt_shape_sphere *top = shape->spheres;
    double height = -INFINITY;
    for (const pt_shape_sphere *sphere = shape->spheres; sphere < end; sphere++) {
        const double own = pt_dot3(sphere->centre, direction) / length + sphere->radius;
        top = own > height ? sphere : top;
        height = own > height ? own : height;
    }
    uint32_t count = 0;
    for (const pt_shape_sphere *sphere = shape->spheres; sphere < end; sphere++) {
        const double gap =
            height - pt_dot3(sphere->centre, direction) / length - (1 + PRESSED) * sphere->radius;
        count += gap <= 0 || gap * gap * DIRECTIONS_ALONG_EDGE * DIRECTIONS_ALONG_EDGE <=
                                 2 * pt_distance_squared(sphere->centre, top->centre);
    }
    return count;
}

static double face_contacts(const pt_particle_shape *shape) {
    const int side = DIRECTIONS_ALONG_EDGE + 1;
    uint32_t on_face = 1;
    for (int k = 0; k < 6 * side * side && on_face < shape->count; k++) {
        const div_t cell = div(k / 6, side);
        double direction[3];
        direction[k % 3] = k % 2 == 0 ? 1 : -1;
        direction[(k + 1) % 3] = 2.0 * cell.quot / DIRECTIONS_ALONG_EDGE - 1;
        direction[(k + 2) % 3] = 2.0 * cell.rem / DIRECTIONS_ALONG_EDGE - 1;
        const uint32_t count = count_on_face(shape, direction);
        on_face = count > on_face ? count : on_face;
    }
    double crowded = 0;
    for (const pt_shape_sphere *a = shape->spheres; a < shape->spheres + shape->count; a++)
        for (const pt_shape_sphere *b = shape->spheres; b < shape->spheres + shape->count; b++)
            crowded += fabs(a->radius - b->radius) <= PRESSED * a->radius &&
                       pt_distance_squared(a->centre, b->centre) <= CROWDED * CROWDED * a->radius * a->radius;
    return on_face * crowded / shape->count;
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
        pt_particle_shape *shape = &scene->shapes[model->shape_count];
        shape->face_contacts = pt_is_clump(scene, model->shape_count) ? face_contacts(shape) : 1;
        shapes[model->shape_count] = tabulate(shape, model->member_count, members);
        model->member_count += shapes[model->shape_count].count;
    }
    members[0].number = 0;
    return true;
}

double pt_stepping_radius(const pt_scene *scene, uint32_t shape) {
    const pt_particle_shape *given = &scene->shapes[shape];
    const double contacts = fmax(given->count, given->face_contacts);
    return pt_is_clump(scene, shape) ? fmin(given->smallest, 1 / sqrt(contacts * given->largest))
                                     : given->smallest;
}

/* Each dashpot is set for the whole mass, so their rates add up, where springs add only their squares. */
void pt_note_faces(const pt_scene *scene, uint32_t shape, pt_usage *used) {
    const pt_particle_shape *given = &scene->shapes[shape];
    used->face_contacts = fmax(used->face_contacts, given->face_contacts);
    used->face_braking = fmax(used->face_braking,
                              given->face_contacts * sqrt(given->largest) * pt_stepping_radius(scene, shape));
}

double pt_longest_branch(const pt_scene *scene, double largest_frozen) {
    double reach = 0;
    for (uint32_t k = 0; k < scene->shape_count; k++)
        reach = pt_is_clump(scene, k) ? fmax(reach, scene->shapes[k].reach) : reach;
    const double largest = pt_mobile_sizes(scene).largest;
    const double gap = scene->bond_count > 0 ? LONGEST_BOND_GAP * largest : 0;
    return largest * reach + largest_frozen * fmax(1, 2 * reach) + gap +
           pt_reach_for(scene->model.reach, (float)largest);
}
