/* A shape's `mesh`: read and weighed as a wall's is, and then fitted with spheres. */
#include "sim/scene/particle_shapes.h"
#include "sim/scene/paths.h"
#include "sim/scene/shapes.h"

#define CELLS 30000 /* in the solid, and further ones for each sphere */
#define CELLS_FOR_A_SPHERE 30
#define MOST_POINTS 150000
#define POOR_FIT 0.1 /* an error in inertia */
#define POOR_PACKING 0.25

typedef struct fitting {
    pt_arena scratch;
    const pt_node *node;
    pt_wall_def given;
    pt_wall wall;
    double area;
    pt_mass_properties mass;
    double moments[3]; /* principal, from the least */
    pt_fit_target target;
} fitting;

/* Turns two rows, by the angle that has this tangent. */
static void turn_rows(double a[3], double b[3], double tangent) {
    const double cosine = 1 / sqrt(1 + tangent * tangent);
    for (int k = 0; k < 3; k++) {
        const double first = a[k];
        a[k] = cosine * (first - tangent * b[k]);
        b[k] = cosine * (b[k] + tangent * first);
    }
}

static double entry_of(const double tensor[3][3], const double a[3], const double b[3]) {
    return a[0] * pt_dot3(tensor[0], b) + a[1] * pt_dot3(tensor[1], b) + a[2] * pt_dot3(tensor[2], b);
}

/* Of a symmetric tensor, by Jacobi's method, with the least value first. */
static void find_principal_axes(const double tensor[3][3], double axes[3][3], double values[3]) {
    for (int k = 0; k < 9; k++)
        axes[k / 3][k % 3] = k % 4 == 0;
    for (int k = 0; k < 24; k++) {
        double *a = axes[k % 3 / 2];
        double *b = axes[k % 3 == 0 ? 1 : 2];
        const double diagonal[2] = {entry_of(tensor, a, a), entry_of(tensor, b, b)};
        const double across = entry_of(tensor, a, b);
        const double half_gap = (diagonal[1] - diagonal[0]) / 2;
        const double root = sqrt(half_gap * half_gap + across * across);
        if (root > 1e-6 * fabs(diagonal[0])) /* rounding must not turn the axes of a cube */
            turn_rows(a, b, half_gap + root > 1e-9 * root ? across / (half_gap + root) : 1e9);
    }
    for (int k = 0; k < 3; k++)
        values[k] = entry_of(tensor, axes[k], axes[k]);
}

static bool weigh_mesh(fitting *work, pt_error *error) {
    pt_scene alone = {.wall_count = 1, .walls = &work->given, .model.walls = &work->wall};
    pt_mesh_traits.resolve(&work->given, &work->wall);
    bool is_closed = false;
    if (!pt_find_solid_of(&work->scratch, &work->given) ||
        !pt_mass_of_walls(&alone, &(uint32_t){0}, 1, &work->mass, &is_closed))
        return PT_NO_MEMORY(error);
    if (!(work->mass.volume > 0))
        return PT_REFUSE(error, work->node, "is not closed, so it has no inside to fill; mend its holes");
    const pt_parts *parts = pt_parts_of(work->given.closed_parts);
    const uint32_t open = work->wall.mesh.triangle_count - parts->starts[parts->count];
    work->area = pt_area_of_wall(&alone, 0);
    return open == 0 ||
           PT_REFUSE(error, work->node,
                     "is not closed: %u of its %u triangles enclose nothing; mend or remove them", open,
                     work->wall.mesh.triangle_count);
}

/* One at random in each cell, or in a share of them. */
static bool spread_points(fitting *work) {
    pt_fit_target *target = &work->target;
    target->points = pt_arena_take(&work->scratch, target->grid.node_count, sizeof *target->points);
    for (size_t node = 0; target->points != NULL && node < target->grid.node_count; node++) {
        double *point = target->points[target->point_count];
        pt_node_of_grid(&target->grid, node, point);
        for (uint64_t axis = 0; axis < 3; axis++)
            point[axis] += pt_uniform(node, axis) - 0.5;
        target->point_count += pt_uniform(node, 3) * target->volume < MOST_POINTS &&
                               pt_signed_distance(&target->grid, point) < 0;
    }
    return target->points != NULL;
}

static bool make_target(fitting *work, uint32_t count, pt_error *error) {
    pt_fit_target *target = &work->target;
    pt_distance_grid *grid = &target->grid;
    const pt_mass_properties *mass = &work->mass;
    find_principal_axes(mass->inertia, grid->axes, work->moments);
    /* A plate gets four cells across. */
    grid->cell = fmin(pt_cube_root(mass->volume / (CELLS + CELLS_FOR_A_SPHERE * count)),
                      mass->volume / work->area / 2);
    uint32_t pieces = 1;
    if (!pt_fill_distance_grid(&work->scratch, &work->wall.mesh, work->given.closed_parts, grid) ||
        (pt_parts_of(work->given.closed_parts)->count > 1 && !pt_count_pieces(&work->scratch, grid, &pieces)))
        return PT_NO_MEMORY(error);
    if (pieces > 1)
        return PT_REFUSE(error, work->node,
                         "is in %u separate pieces; give each a file and a shape of its own", pieces);
    target->volume = mass->volume / (grid->cell * grid->cell * grid->cell);
    if (!spread_points(work))
        return PT_NO_MEMORY(error);
    return (target->point_count > 2 * (size_t)count &&
            (double)target->point_count > fmin(target->volume, MOST_POINTS) / 2) ||
           PT_REFUSE(error, work->node,
                     "is too thin for its size to be fitted; list the shape's 'spheres' instead");
}

/* Into metres. A clump is moved and scaled, by a little, to the mesh's very centre and volume. */
static bool place(const fitting *work, pt_cluster *cluster, bool is_rigid) {
    const pt_distance_grid *grid = &work->target.grid;
    pt_moments sum = {0};
    double centre[3] = {0};
    if (!pt_weigh_union(cluster->spheres, cluster->count, centre, &sum))
        return false;
    const double scale = pt_cube_root(work->target.volume / sum.of[3][3]);
    pt_scale_add3(sum.of[3], 1 / sum.of[3][3], centre, centre);
    pt_leave_grid(grid, centre, centre);
    for (pt_shape_sphere *sphere = cluster->spheres; sphere < cluster->spheres + cluster->count; sphere++) {
        double *at = sphere->centre;
        pt_leave_grid(grid, at, at);
        for (int axis = 0; axis < 3; axis++)
            at[axis] = is_rigid ? work->mass.center[axis] + scale * (at[axis] - centre[axis])
                                : work->wall.point[axis] + at[axis];
        sphere->radius *= grid->cell * (is_rigid ? scale : 1);
    }
    return true;
}

static bool fit(fitting *work, uint32_t count, bool is_rigid, pt_given_spheres *given, pt_error *error) {
    pt_cluster *cluster = &given->cluster;
    if (!is_rigid)
        pt_fit_packing(&work->target, count, cluster);
    if ((is_rigid && !pt_fit_clump(&work->scratch, &work->target, count, cluster)) ||
        !place(work, cluster, is_rigid))
        return PT_NO_MEMORY(error);
    for (uint32_t k = 0; k < cluster->count; k++) {
        given->places[k] = work->node->where;
        if (!pt_in_range(PT_RADII, cluster->spheres[k].radius))
            return PT_REFUSE(error, work->node,
                             "gives a sphere of radius %g m, which must be %s; check its 'scale'",
                             cluster->spheres[k].radius, pt_format_range(PT_RADII).text);
    }
    return true;
}

/* With the shape's density multiplied by `factor`. */
static double inertia_error(const fitting *work, const pt_particle_shape *shape, double factor) {
    double difference[3][3];
    double axes[3][3];
    double values[3];
    for (int row = 0; row < 3; row++)
        for (int k = 0; k < 3; k++)
            difference[row][k] = factor * shape->mass.inertia[row][k] - work->mass.inertia[row][k];
    find_principal_axes((const double(*)[3])difference, axes, values);
    return fmax(fabs(values[0]), fabs(values[2])) / work->moments[2];
}

static void compare(pt_scene *scene, const fitting *work, pt_particle_shape *shape) {
    shape->volume_error = shape->mass.volume / work->mass.volume - 1;
    shape->inertia_error = inertia_error(work, shape, 1);
    /* A packing's pores are no fault of the fit, so it is judged at the mesh's mass. */
    const bool is_rigid = shape->bonds == PT_NONE;
    const double off = inertia_error(work, shape, is_rigid ? 1 : work->mass.volume / shape->mass.volume);
    if (off > (is_rigid ? POOR_FIT : POOR_PACKING))
        pt_warn(scene, pt_child(shape->node, "count"), "is too few spheres for this mesh: %s is %.0f %% off",
                is_rigid ? "the clump's inertia" : "the packing's inertia, for its mass,", 100 * off);
}

bool pt_fit_shape(pt_scene *scene, pt_particle_shape *shape, pt_given_spheres *given, pt_error *error) {
    fitting work = {.node = pt_child(shape->node, "mesh"),
                    .given = {.shape = PT_MESH, .traits = &pt_mesh_traits}};
    const pt_range counts = {1, PT_MAX_SHAPE_SPHERES, .is_whole = true};
    double count = 0;
    const bool done = pt_read_number(pt_child(shape->node, "count"), counts, &count, error) &&
                      pt_read_key(shape->node, pt_mesh_traits.keys, &work.given, error) &&
                      pt_read_mesh(scene, work.node, &work.given, error) && weigh_mesh(&work, error) &&
                      make_target(&work, (uint32_t)count, error) &&
                      fit(&work, (uint32_t)count, shape->bonds == PT_NONE, given, error) &&
                      pt_resolve_shape(scene, shape, given, error);
    if (done) {
        const pt_node *file = pt_child(work.node, "file");
        const bool is_built_in = strncmp(file->text, PT_BUILTIN_MESH, strlen(PT_BUILTIN_MESH)) == 0;
        shape->path = is_built_in ? file->text : pt_path_of(scene, file);
        compare(scene, &work, shape);
        shape->mesh = work.given.mesh;
        memcpy(shape->mesh_bounds.min, work.given.min, sizeof work.given.min);
        memcpy(shape->mesh_bounds.max, work.given.max, sizeof work.given.max);
    }
    pt_arena_free(&work.scratch);
    return done && (shape->path != NULL || PT_NO_MEMORY(error));
}
