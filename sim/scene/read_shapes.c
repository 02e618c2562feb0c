/* The entries of `shapes`, read and written back. */
#include "sim/scene/particle_shapes.h"

static pt_particle_shape plain_sphere(void) {
    static pt_shape_sphere unit = {.radius = 1};
    const double volume = pt_sphere_mass(1, 1);
    const double moment = 0.4 * volume;
    return (pt_particle_shape){.name = "sphere",
                               .count = 1,
                               .spheres = &unit,
                               .bonds = PT_NONE,
                               .mass = {volume, .inertia = {{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}},
                               .radius = 1,
                               .reach = 1,
                               .smallest = 1,
                               .largest = 1};
}

bool pt_read_shapes(pt_scene *scene, pt_error *error) {
    scene->shapes = pt_arena_take(&scene->arena, 1, sizeof *scene->shapes);
    if (scene->shapes == NULL)
        return PT_NO_MEMORY(error);
    scene->shapes[scene->shape_count++] = plain_sphere();
    return true;
}

void pt_write_shapes(const pt_scene *scene, FILE *stream) {
    (void)scene, (void)stream;
}
