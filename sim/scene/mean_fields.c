/* The entries of `fields`, as given and as the engine takes them. */
#include "sim/scene/clumps.h"
#include "sim/scene/measures.h"

#include <xxhash.h>

/* A sample costs as much as ten or twenty steps. The fewer the particles, the less that matters, and the more
 * samples a mean needs. */
#define LONGEST_DEFAULT_STRETCH 256
#define PARTICLES_PER_STEP_OF_STRETCH 4

bool pt_read_field(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_zone *field = &scene->fields[scene->field_count];
    return pt_check_keys(entry, "name cell", "region material group from until every", error) &&
           pt_read_zone(scene, entry, false, field, error) &&
           (field->region.shape == PT_REGION_BOX ||
            PT_REFUSE(error, pt_child(entry, "region"), "must be a box, since a field is a grid")) &&
           pt_read_cell_size(pt_child(entry, "cell"), field->cell, error) &&
           pt_read_number(pt_child(entry, "every"), (pt_range){1, 1e6, .is_whole = true}, &field->every,
                          error);
}

void pt_put_field(FILE *stream, const char *before, const pt_scene *scene, const pt_zone *field) {
    (void)scene;
    fputs(before, stream);
    pt_put_numbers(stream, "cell: ", field->cell, 3);
    fputs(before, stream);
    pt_put_number(stream, "every: ", field->every);
}

/* One side of the grid. */
typedef struct side {
    double min, length, cells;
    bool wraps;
} side;

/* No longer than a period, and in a whole number of cells. */
static side side_of(const pt_scene *scene, const pt_zone *field, int axis) {
    const double period = pt_tile_length(scene, axis);
    side found = {.min = field->has_region ? field->region.from[axis] : scene->domain_min[axis]};
    found.length = field->has_region ? field->region.to[axis] - found.min : period;
    found.wraps = scene->periodic[axis] && found.length >= period * (1 - PT_ROUNDING);
    if (found.wraps && found.length > period * (1 + PT_ROUNDING))
        found.min = scene->domain_min[axis];
    found.length = found.wraps ? period : found.length;
    found.cells = fmax(1, rint(found.length / field->cell[axis]));
    return found;
}

pt_measure_size pt_size_of_field(const pt_scene *scene, const pt_zone *field) {
    double cells = 1;
    for (int axis = 0; axis < 3; axis++)
        cells *= side_of(scene, field, axis).cells;
    return (pt_measure_size){cells, cells * sizeof(pt_mean_field_cell)};
}

static double default_stretch(const pt_scene *scene) {
    double particles = (double)scene->state.particle_count;
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        particles += pt_emitter_total(scene, &scene->emitters[k]) * pt_tile_count(scene);
    double steps = 1;
    while (steps < LONGEST_DEFAULT_STRETCH && 2 * steps * PARTICLES_PER_STEP_OF_STRETCH <= particles)
        steps *= 2;
    return steps;
}

static double largest_frozen(const pt_scene *scene) {
    float radius = 0;
    for (size_t i = 0; i < scene->state.particle_count; i++)
        if (scene->state.particles[i].frozen)
            radius = fmaxf(radius, scene->state.particles[i].radius);
    return radius;
}

static uint64_t with_name(uint64_t key, const char *name) {
    return XXH3_64bits_withSeed(name, strlen(name), key);
}

pt_mean_field_info pt_resolve_field(const pt_scene *scene, pt_zone *field, pt_measure *measure,
                                    uint64_t *key) {
    pt_mean_field_info info = {0};
    pt_field_grid grid = {.material = field->material,
                          .group = field->group,
                          .longest_branch = pt_longest_branch(scene, largest_frozen(scene))};
    for (int axis = 0; axis < 3; axis++) {
        const side along = side_of(scene, field, axis);
        info.min[axis] = along.min;
        info.cells[axis] = (size_t)along.cells;
        info.cell_size[axis] = grid.cell_size[axis] = along.length / along.cells;
        grid.middle[axis] = along.min + along.length / 2;
        grid.repeat[axis] = scene->periodic[axis] ? pt_tile_length(scene, axis) : 0;
        grid.cells[axis] = (int32_t)along.cells;
        grid.wraps |= along.wraps ? 1U << axis : 0;
    }
    *key = XXH3_64bits(&info, sizeof info);
    *key = with_name(*key, field->material != PT_ANY_MATERIAL ? scene->materials[field->material].name : "");
    *key = with_name(*key, field->group != PT_ANY_GROUP ? scene->group_names[field->group] : "");
    field->every = field->every > 0 ? field->every : default_stretch(scene);
    *measure = (pt_measure){field->from, field->until, (uint32_t)field->every,
                            .sum_count = info.cells[0] * info.cells[1] * info.cells[2] * PT_FIELD_SUMS,
                            .grid = grid};
    info.name = field->name;
    return info;
}
