/* Nodes near the surface find their nearest points in the mesh's tree, and hand them on to the rest. */
#include "sim/mesh/distance_grid.h"

#include "sim/mesh/edges.h"
#include "sim/mesh/power_cell.h"

#define MOST_NODES 2e6
#define MARGIN 2.5
#define BAND 1.25 /* over 1, so that the surface passes only between nodes within it */
#define HALF_DIAGONAL 0.87

void pt_node_of_grid(const pt_distance_grid *grid, size_t node, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = (double)(node % grid->size[axis]);
        node /= grid->size[axis];
    }
}

void pt_leave_grid(const pt_distance_grid *grid, const double point[3], double in_mesh[3]) {
    double sum[3];
    pt_copy3(grid->origin, sum);
    for (int axis = 0; axis < 3; axis++)
        pt_scale_add3(grid->axes[axis], grid->cell * point[axis], sum, sum);
    pt_copy3(sum, in_mesh);
}

static void lay_out(const pt_mesh *mesh, pt_distance_grid *grid) {
    pt_bounds bounds = PT_NO_BOUNDS;
    for (uint32_t k = 0; k < 3 * mesh->triangle_count; k++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = pt_dot3(grid->axes[axis], mesh->triangles[k / 3].corner[k % 3]);
        pt_include(&bounds, point, 0);
    }
    double size[3];
    for (;;) {
        for (int axis = 0; axis < 3; axis++)
            size[axis] = 2 * ceil((bounds.max[axis] - bounds.min[axis]) / grid->cell / 2 + MARGIN) + 1;
        if (size[0] * size[1] * size[2] <= MOST_NODES)
            break;
        grid->cell *= 1.05;
    }
    grid->node_count = (size_t)(size[0] * size[1] * size[2]);
    for (int axis = 0; axis < 3; axis++) {
        grid->size[axis] = (size_t)size[axis];
        const double first = (bounds.min[axis] + bounds.max[axis] - (size[axis] - 1) * grid->cell) / 2;
        pt_scale_add3(grid->axes[axis], first, grid->origin, grid->origin);
    }
}

/* From the surface to a node, along the grid's axes. Infinite outside the band. */
static pt_vec3 way_from_surface(const pt_mesh *mesh, const pt_distance_grid *grid, const double point[3]) {
    double reach = BAND * grid->cell;
    double least = INFINITY;
    double found[3] = {INFINITY, INFINITY, INFINITY};
    uint32_t nearest = 0;
    pt_mesh_walk walk = {0};
    for (uint32_t triangle = 0; pt_next_triangle(mesh, &walk, point, reach, &triangle);) {
        double way[3] = {0};
        const double squared = pt_triangle_distance_squared(&mesh->triangles[triangle], point, INFINITY, way);
        if (squared > least || (squared == least && triangle > nearest))
            continue;
        least = squared;
        nearest = triangle;
        reach = fmin(reach, sqrt(squared) + 1e-3 * grid->cell); /* so that ties are still seen */
        for (int axis = 0; axis < 3; axis++)
            found[axis] = pt_dot3(grid->axes[axis], way) / grid->cell;
    }
    return pt_narrow(found);
}

static void offer(pt_vec3 *way, pt_vec3 other) {
    if (pt_dot(other, other) < pt_dot(*way, *way))
        *way = other;
}

/* Up and down each row along an axis. */
static void hand_on(const pt_distance_grid *grid, int axis, pt_vec3 *ways) {
    const size_t stride = (axis > 0 ? grid->size[0] : 1) * (axis > 1 ? grid->size[1] : 1);
    const size_t block = stride * grid->size[axis];
    const pt_vec3 step = pt_vec((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
    for (pt_vec3 *at = ways; at < ways + grid->node_count; at += block) {
        for (size_t k = stride; k < block; k++)
            offer(&at[k], pt_add(at[k - stride], step));
        for (size_t k = block - stride; k-- > 0;)
            offer(&at[k], pt_sub(at[k + stride], step));
    }
}

bool pt_fill_distance_grid(pt_arena *arena, const pt_mesh *mesh, const pt_solid *solid,
                           pt_distance_grid *grid) {
    lay_out(mesh, grid);
    pt_vec3 *ways = pt_arena_take(arena, grid->node_count, sizeof *ways);
    grid->distances = pt_arena_take(arena, grid->node_count, sizeof *grid->distances);
    if (ways == NULL || grid->distances == NULL)
        return false;
    bool is_inside = false;
    for (size_t node = 0; node < grid->node_count; node++) {
        double point[3];
        pt_node_of_grid(grid, node, point);
        pt_leave_grid(grid, point, point);
        ways[node] = way_from_surface(mesh, grid, point);
        if (isfinite(ways[node].x))
            is_inside = (pt_side_of_solid(solid, point) & PT_IN_MATERIAL) != 0;
        grid->distances[node] = is_inside ? -1 : 1;
    }
    for (int pass = 0; pass < 9; pass++)
        hand_on(grid, pass % 3, ways);
    for (size_t node = 0; node < grid->node_count; node++)
        grid->distances[node] *= pt_length(ways[node]);
    return true;
}

double pt_signed_distance(const pt_distance_grid *grid, const double point[3]) {
    double within[3];
    double share[3];
    size_t node = 0;
    for (int axis = 3; axis-- > 0;) {
        const double last = (double)grid->size[axis] - 1.001;
        within[axis] = point[axis] > last ? last : point[axis] > 0 ? point[axis] : 0;
        share[axis] = within[axis] - (int)within[axis];
        node = node * grid->size[axis] + (size_t)within[axis];
    }
    double rows[4];
    for (size_t k = 0; k < 4; k++) {
        const float *at = grid->distances + node + (k % 2 + k / 2 * grid->size[1]) * grid->size[0];
        rows[k] = at[0] + share[0] * (at[1] - at[0]);
    }
    const double low = rows[0] + share[1] * (rows[1] - rows[0]);
    const double high = rows[2] + share[1] * (rows[3] - rows[2]);
    return low + share[2] * (high - low) + sqrt(pt_distance_squared(point, within));
}

void pt_distance_gradient(const pt_distance_grid *grid, const double point[3], double gradient[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double ends[2][3] = {{point[0], point[1], point[2]}, {point[0], point[1], point[2]}};
        ends[0][axis] -= 0.5;
        ends[1][axis] += 0.5;
        gradient[axis] = pt_signed_distance(grid, ends[1]) - pt_signed_distance(grid, ends[0]);
    }
}

/* The node nearest to any point of the solid counts as part of it, so no neck is too thin. */
bool pt_count_pieces(pt_arena *arena, const pt_distance_grid *grid, uint32_t *count) {
    uint32_t *pieces = pt_arena_take(arena, grid->node_count, sizeof *pieces);
    if (pieces == NULL)
        return false;
    const size_t strides[3] = {1, grid->size[0], grid->size[0] * grid->size[1]};
    for (uint32_t node = 0; node < grid->node_count; node++) {
        pieces[node] = node;
        for (int axis = 0; axis < 3 && grid->distances[node] < HALF_DIAGONAL; axis++)
            if (node >= strides[axis] && grid->distances[node - strides[axis]] < HALF_DIAGONAL)
                pt_join_sets(pieces, node, (uint32_t)(node - strides[axis]));
    }
    *count = 0;
    for (uint32_t node = 0; node < grid->node_count; node++)
        *count += grid->distances[node] < HALF_DIAGONAL && pieces[node] == node;
    return true;
}
