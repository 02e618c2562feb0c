#include "sim/io/members.h"

#include "sim/scene/particle_shapes.h"

#include <stdlib.h>

#define TOLERANCE 1e-3 /* of a quaternion's length, and in radii of a clump; far above any rounding */

/* A plain sphere is a shape with one member, at its centre. */
static const pt_clump_shape *shape_of(const pt_scene *scene, const pt_particle_table *table, size_t row) {
    return &scene->model.clumps.shapes[pt_shape_at(&table->fields, row)];
}

/* The same body at another of its points. */
static pt_particle moved_by(pt_particle body, pt_vec3 arm) {
    const pt_vec3 faster = pt_cross(pt_vec(body.spin[0], body.spin[1], body.spin[2]), arm);
    for (int axis = 0; axis < 3; axis++) {
        body.position[axis] += (const float[]){arm.x, arm.y, arm.z}[axis];
        body.velocity[axis] += (const float[]){faster.x, faster.y, faster.z}[axis];
    }
    return body;
}

static pt_particle sphere_of(pt_particle clump, pt_orientation orientation, const pt_member *member) {
    pt_particle sphere = moved_by(clump, pt_arm_of(member, orientation, clump.radius));
    sphere.radius *= member->radius;
    return sphere;
}

static pt_particle clump_of(pt_particle sphere, pt_orientation orientation, const pt_member *member) {
    sphere.radius /= member->radius;
    return moved_by(sphere, pt_scale(pt_arm_of(member, orientation, sphere.radius), -1));
}

static bool reserve(pt_particle_table *table, size_t count, const pt_fields *like) {
    table->particles = malloc((count + 1) * sizeof *table->particles);
    bool done = table->particles != NULL;
    for (pt_particle_field field = 0; done && field < PT_PARTICLE_FIELD_COUNT; field++) {
        if (like->at[field] == NULL)
            continue;
        table->fields.at[field] = malloc((count + 1) * pt_field_size(field));
        done = table->fields.at[field] != NULL;
    }
    return done;
}

bool pt_split_clumps(const pt_scene *scene, const pt_particle_table *whole, pt_particle_table *spheres) {
    size_t count = 0;
    for (size_t i = 0; i < whole->count; i++)
        count += shape_of(scene, whole, i)->count;
    *spheres = (pt_particle_table){.step = whole->step, .time = whole->time};
    if (!reserve(spheres, count, &whole->fields))
        return false;
    for (size_t i = 0; i < whole->count; i++) {
        const pt_clump_shape *shape = shape_of(scene, whole, i);
        for (uint32_t k = 0; k < shape->count; k++, spheres->count++) {
            spheres->particles[spheres->count] =
                sphere_of(whole->particles[i], pt_orientation_of(&whole->fields, i),
                          &scene->model.clumps.members[shape->first + k]);
            pt_copy_fields(&whole->fields, i, &spheres->fields, spheres->count);
        }
    }
    return true;
}

static bool is_like(const pt_particle *found, pt_particle expected, double tolerance) {
    double apart[3];
    pt_scale_add3(found->position, -1, expected.position, apart);
    return found->id == expected.id &&
           sqrt(pt_dot3(apart, apart)) + fabsf(found->radius - expected.radius) <= tolerance;
}

/* From the rows that start at `row`. */
static bool find_clump(const pt_scene *scene, const pt_particle_table *table, size_t row,
                       pt_particle *clump) {
    const uint32_t number = pt_shape_at(&table->fields, row);
    const pt_orientation turn = pt_orientation_of(&table->fields, row);
    if (number >= scene->shape_count || (number != PT_SPHERE && !pt_is_clump(scene, number)) ||
        !(fabsf(turn.w * turn.w + pt_dot(turn.v, turn.v) - 1) < TOLERANCE))
        return false;
    const pt_clump_shape *shape = shape_of(scene, table, row);
    const pt_member *members = &scene->model.clumps.members[shape->first];
    *clump = clump_of(table->particles[row], turn, members);
    for (uint32_t k = 1; k < shape->count; k++)
        if (row + k == table->count ||
            !is_like(&table->particles[row + k], sphere_of(*clump, turn, &members[k]),
                     TOLERANCE * clump->radius))
            return false;
    return true;
}

bool pt_gather_clumps(const pt_scene *scene, pt_particle_table *table, uint32_t *damaged) {
    size_t count = 0;
    for (size_t row = 0; row < table->count; count++) {
        pt_particle clump;
        *damaged = table->particles[row].id;
        if (!find_clump(scene, table, row, &clump))
            return false;
        table->particles[count] = clump;
        pt_copy_fields(&table->fields, row, &table->fields, count);
        row += shape_of(scene, table, count)->count;
    }
    table->count = count;
    return true;
}
