/* A placed particle joins a state: as a sphere, as a clump, or as the bonded spheres of a pellet. */
#include "kernels/engine/clumps.h"
#include "sim/insert/insert.h"

#include <stdlib.h>

/* It moves as the member of a clump would. The sphere is about the pellet's centre. */
static pt_particle_record sphere_of_pellet(const pt_space *space, pt_particle_record particle,
                                           pt_shape_sphere sphere, double last_dt) {
    for (int axis = 0; axis < 3; axis++) {
        const int64_t period = space->period[axis];
        const int64_t at = particle.position[axis] + llrint(sphere.centre[axis] / space->unit[axis]);
        particle.position[axis] = period > 0 ? (at % period + period) % period : at;
    }
    const pt_particle_state whole = {.motion.velocity = particle.velocity, .rotation.spin = particle.spin};
    particle.velocity =
        pt_member_state(whole, pt_narrow(sphere.centre), 1, pt_units_per_metre(space), (float)last_dt)
            .motion.velocity;
    particle.radius = (float)sphere.radius;
    return particle;
}

/* The shape's spheres are the state's last. */
static bool bond_pellet(const pt_model *model, const pt_particle_shape *shape, pt_state *state) {
    const uint32_t first = (uint32_t)state->particle_count - shape->count;
    pt_stored_bond *bonds = calloc(shape->link_count + 1, sizeof *bonds);
    for (size_t k = 0; bonds != NULL && k < shape->link_count; k++)
        bonds[k] = pt_bond_between(model, state, (pt_sphere_at){first + shape->links[k][0], 0},
                                   (pt_sphere_at){first + shape->links[k][1], 0}, shape->bonds);
    const bool done = bonds != NULL && pt_add_bonds(state, bonds, shape->link_count);
    free(bonds);
    return done;
}

bool pt_append_particle(const pt_scene *scene, pt_state *state, size_t capacity, pt_particle_record particle,
                        uint32_t shape, pt_orientation orientation) {
    if (scene->shapes[shape].bonds == PT_NONE) {
        const size_t i = state->particle_count++;
        state->particles[i] = particle;
        return shape == PT_SPHERE || pt_make_clump(&scene->model, state, capacity, i, shape, orientation);
    }
    const pt_posed_shape pellet =
        pt_pose_shape(scene, shape, (const double[3]){0}, particle.radius, orientation);
    for (uint32_t k = 0; k < pellet.count; k++, particle.id++)
        state->particles[state->particle_count++] =
            sphere_of_pellet(&scene->model.space, particle, pt_posed_sphere(&pellet, k), state->last_dt);
    return particle.frozen || bond_pellet(&scene->model, pellet.shape, state);
}
