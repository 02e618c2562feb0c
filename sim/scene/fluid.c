#include "sim/scene/fluid.h"

#include "sim/scene/flow_file.h"
#include "sim/scene/laws.h"

#include <limits.h>

#define STORED_FLOW PT_STORED_MESH "flow"

/* ---- As given ---- */

static bool read_grid(pt_scene *scene, const pt_node *file, pt_error *error) {
    pt_flow_grid *grid = &scene->fluid.grid;
    if (scene->skips_meshes)
        return true;
    if (scene->first != NULL) {
        *grid = scene->first->fluid.grid;
        return true;
    }
    if (!pt_is_word(file, STORED_FLOW))
        return pt_read_flow_file(scene, file, grid, error);
    *grid = scene->stored_flow;
    return grid->at != NULL ||
           PT_REFUSE(error, file,
                     "'" STORED_FLOW "' stands for a flow inside another snapshot or simulation; give the "
                     "flow's own file, or start from that snapshot");
}

static double fastest_in(const pt_flow_grid *grid) {
    float squared = 0;
    for (size_t k = 0; k < pt_flow_point_count(grid); k++)
        squared = fmaxf(squared, pt_dot(grid->at[k].velocity, grid->at[k].velocity));
    return sqrtf(squared);
}

static bool misses_domain(const pt_scene *scene, const pt_flow_grid *grid) {
    bool misses = false;
    for (int axis = 0; axis < 3; axis++)
        misses |= grid->points[axis] > 1 &&
                  (grid->min[axis] >= scene->domain_max[axis] || grid->max[axis] <= scene->domain_min[axis]);
    return misses;
}

static pt_flow lookup_for(const pt_scene *scene, const pt_flow_grid *grid) {
    pt_flow flow = {.at = grid->at};
    for (uint32_t axis = 0, stride = 1; axis < 3; stride *= grid->points[axis++]) {
        if (grid->points[axis] < 2)
            continue;
        flow.first[axis] = grid->min[axis];
        flow.last[axis] = grid->points[axis] - 1;
        flow.per_spacing[axis] = flow.last[axis] / (grid->max[axis] - grid->min[axis]);
        flow.stride[axis] = stride;
        flow.last_cell[axis] = grid->points[axis] - 2;
        flow.tile[axis] = scene->replicate[axis] > 1 ? pt_tile_length(scene, (int)axis) : 0;
        flow.per_tile[axis] = scene->replicate[axis] > 1 ? 1 / flow.tile[axis] : 0;
    }
    return flow;
}

/* An override's velocity takes the place of the scene's file, and the reverse. */
static const pt_node *unless_overridden(const pt_scene *scene, const pt_node *own, const pt_node *rival) {
    const char *source = scene->root->where.source;
    return own != NULL && rival != NULL && own->where.source == source && rival->where.source != source ? NULL
                                                                                                        : own;
}

bool pt_read_fluid(pt_scene *scene, pt_error *error) {
    const pt_node *node = pt_child(scene->root, "fluid");
    const pt_node *file = unless_overridden(scene, pt_child(node, "file"), pt_child(node, "velocity"));
    const pt_node *velocity = unless_overridden(scene, pt_child(node, "velocity"), file);
    pt_fluid_def *fluid = &scene->fluid;
    if (node == NULL)
        return true;
    if (!pt_check_keys(node, "density viscosity", "velocity file", error) ||
        !pt_read_number(pt_child(node, "density"), (pt_range){.low = 0, .high = 1e6}, &fluid->density,
                        error) ||
        !pt_read_number(pt_child(node, "viscosity"), (pt_range){.low = 1e-9, .high = 1e9}, &fluid->viscosity,
                        error) ||
        (velocity != NULL && !pt_read_vector(node, "velocity", fluid->velocity, error)))
        return false;
    if (file != NULL && velocity != NULL)
        return PT_REFUSE(error, node, "give either 'velocity' or 'file', not both");
    if (file != NULL && !read_grid(scene, file, error))
        return false;
    if (misses_domain(scene, &fluid->grid))
        pt_warn(scene, file,
                "the grid lies outside the domain, so all particles are in still fluid; its lengths are read "
                "in m");
    fluid->top_speed = fmax(fastest_in(&fluid->grid), sqrt(pt_dot3(fluid->velocity, fluid->velocity)));
    if (fluid->top_speed == 0) /* a snapshot keeps no column of zeros */
        fluid->grid = (pt_flow_grid){0};
    scene->model.features.flags |= PT_FLUID;
    scene->model.flow_points = pt_flow_point_count(&fluid->grid);
    scene->model.fluid =
        (pt_fluid){(float)fluid->density, (float)fluid->viscosity, (float)(fluid->density / fluid->viscosity),
                   pt_narrow(fluid->velocity), lookup_for(scene, &fluid->grid)};
    return true;
}

pt_fluid_info pt_describe_fluid(const pt_scene *scene) {
    const pt_fluid_def *fluid = &scene->fluid;
    pt_fluid_info info = {
        .density = fluid->density, .viscosity = fluid->viscosity, .top_speed = fluid->top_speed};
    for (int axis = 0; axis < 3; axis++) {
        info.velocity[axis] = fluid->velocity[axis];
        info.points[axis] = fluid->grid.points[axis];
        info.min[axis] = fluid->grid.min[axis];
        info.max[axis] = fluid->grid.max[axis];
    }
    return info;
}

void pt_write_fluid(const pt_scene *scene, const char *file_name, FILE *stream) {
    const pt_fluid_def *fluid = &scene->fluid;
    if (!pt_uses(scene->model.features, PT_FLUID))
        return;
    char file[PATH_MAX] = STORED_FLOW;
    if (file_name != NULL)
        snprintf(file, sizeof file, "%s" PT_FLOW_SUFFIX, file_name);
    pt_put_number(stream, "fluid: {density: ", fluid->density);
    pt_put_number(stream, ", viscosity: ", fluid->viscosity);
    if (fluid->grid.at != NULL)
        pt_put_path(stream, ", file: ", file);
    else
        pt_put_numbers(stream, ", velocity: ", fluid->velocity, 3);
    fputs("}\n", stream);
}

/* ---- What it asks of the time step ---- */

static double drag_rate_at(const pt_scene *scene, double density, double radius, double speed) {
    return pt_drag_damping(&scene->model.fluid, (float)radius, (float)speed) /
           pt_sphere_mass(density, radius);
}

/* The drag is no less than Stokes's, nor than Newton's. */
double pt_terminal_speed(const pt_scene *scene, const pt_material *material) {
    const pt_fluid_def *fluid = &scene->fluid;
    if (!pt_uses(scene->model.features, PT_FLUID))
        return INFINITY;
    const double radius = material->used.largest;
    const double weight = fabs(material->given.value[PT_DENSITY] - fluid->density) *
                          sqrt(pt_dot3(scene->gravity, scene->gravity)); /* of a cubic metre */
    return fmin(2 * weight * radius * radius / (9 * fluid->viscosity),
                fluid->density > 0 ? sqrt(8 * weight * radius / (3 * PT_NEWTON_DRAG * fluid->density))
                                   : INFINITY);
}

static double speed_of_material(const pt_scene *scene, const pt_material *material) {
    const pt_fluid_def *fluid = &scene->fluid;
    const double density = material->given.value[PT_DENSITY];
    double way = 0;
    bool falls_for_ever = false;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_downwind = fluid->grid.at != NULL || fluid->velocity[axis] != 0;
        way += !is_downwind ? 0 : scene->periodic[axis] ? INFINITY : pt_domain_length(scene, axis);
        falls_for_ever |= scene->periodic[axis] && scene->gravity[axis] != 0;
    }
    const double push =
        fluid->top_speed * drag_rate_at(scene, density, material->used.smallest, fluid->top_speed);
    const double blown = push > 0 ? fmin(fluid->top_speed, sqrt(2 * push * way)) : 0;
    return blown + (falls_for_ever || density < fluid->density ? pt_terminal_speed(scene, material) : 0);
}

double pt_speed_from_fluid(const pt_scene *scene) {
    double fastest = 0;
    for (uint32_t k = 0; pt_uses(scene->model.features, PT_FLUID) && k < scene->material_count; k++)
        if (pt_has_mobile(&scene->materials[k].used))
            fastest = fmax(fastest, speed_of_material(scene, &scene->materials[k]));
    return fastest;
}

/* The drag grows at most with the square of the speed, hence the 2. */
double pt_drag_rate(const pt_scene *scene, const pt_material *material) {
    return pt_uses(scene->model.features, PT_FLUID)
               ? 2 * drag_rate_at(scene, material->given.value[PT_DENSITY], material->used.smallest,
                                  scene->fluid.top_speed + scene->info.expected_speed)
               : 0;
}
