/* The free surface of a bed, from its packing at the nodes of a grid: in each column, the height at which the
 * packing falls to half. Particles in flight and strays on the floor are too sparse to have one. */
#include "sim/run/slope.h"

#include <stdlib.h>

#define DENSEST 0.8   /* packing that counts, so that a large particle does not outweigh the bed */
#define GAP 0.2       /* of the bed's packing: less parts the bed from what is above it */
#define UPPER_NODES 4 /* of a stack, which give its packing alike whatever its depth */
#define CLIFF 2.5     /* a steeper rise between two columns parts the bed from a stream or another bed */

static int by_node(const void *a, const void *b) {
    const uint64_t first = ((const pt_cell_sum *)a)->cell;
    const uint64_t second = ((const pt_cell_sum *)b)->cell;
    return (first > second) - (first < second);
}

static double packing_at(const pt_cell_sum *node) {
    return fmin((double)node->sum / PT_FULL_NODE, DENSEST);
}

/* A mean in which the nodes at the edges, and those in a spray, count for little. */
static double bulk_packing(const pt_cell_sum *nodes, size_t count) {
    double squares = 0;
    double cubes = 0;
    for (size_t k = 0; k < count; k++) {
        const double packing = packing_at(&nodes[k]);
        squares += packing * packing;
        cubes += packing * packing * packing;
    }
    return count > 0 ? cubes / squares : 0;
}

/* How many nodes stand on one another from the first on, with no gap. */
static size_t stack_height(const pt_cell_sum *nodes, size_t count, double bulk) {
    size_t height = 0;
    while (height < count && nodes[height].cell == nodes[0].cell + height &&
           packing_at(&nodes[height]) >= GAP * bulk)
        height++;
    return height;
}

/* `above` is the packing over the stack. A stack that is shallow, or that a wall cuts, has less weight. */
static pt_surface_point top_of_stack(const pt_cell_sum *nodes, size_t count, double above, double bulk) {
    const size_t upper = count < UPPER_NODES ? count : UPPER_NODES;
    const double own = fmin(bulk_packing(nodes + count - upper, upper), bulk);
    size_t top = count - 1;
    for (; packing_at(&nodes[top]) < own / 2; top--)
        above = packing_at(&nodes[top]);
    double depth = 0;
    for (size_t k = 0; k < count; k++)
        depth += packing_at(&nodes[k]) / own;
    const double below = packing_at(&nodes[top]);
    const uint64_t node = nodes[top].cell;
    const uint64_t column = node >> PT_NODE_BITS;
    const double middle = (double)PT_NODES_ACROSS / 2;
    return (pt_surface_point){.column = column,
                              .x = PT_COLUMN_WIDTH * ((double)(column >> PT_NODE_BITS) - middle),
                              .y = PT_COLUMN_WIDTH * ((double)(column % PT_NODES_ACROSS) - middle),
                              .height =
                                  (double)(node % PT_NODES_ACROSS) - middle + pt_ramp(own / 2, below, above),
                              .weight = pt_ramp(own / bulk, 0.5, 0.9) * pt_ramp(depth, 1.5, 3),
                              .depth = depth};
}

/* Of the lowest stack in each column that has any weight. */
static void find_tops(pt_cell_sums nodes, double bulk, pt_surface *surface) {
    for (size_t k = 0; k < nodes.count;) {
        const pt_cell_sum *stack = &nodes.at[k];
        const size_t height = stack_height(stack, nodes.count - k, bulk);
        k += height > 0 ? height : 1;
        if (height == 0 ||
            (surface->count > 0 && surface->points[surface->count - 1].column == stack->cell >> PT_NODE_BITS))
            continue;
        const bool is_covered = k < nodes.count && stack[height].cell == stack->cell + height;
        const pt_surface_point top =
            top_of_stack(stack, height, is_covered ? packing_at(&stack[height]) : 0, bulk);
        if (top.weight > 0)
            surface->points[surface->count++] = top;
    }
}

static int by_column(const void *column, const void *point) {
    const uint64_t first = *(const uint64_t *)column;
    const uint64_t second = ((const pt_surface_point *)point)->column;
    return (first > second) - (first < second);
}

/* The next point along x or y, before or after; or the point itself. */
static const pt_surface_point *neighbour(pt_surface surface, const pt_surface_point *point, int axis,
                                         bool after) {
    const uint64_t stride = axis == 0 ? PT_NODES_ACROSS : 1;
    const uint64_t column = after ? point->column + stride : point->column - stride;
    const pt_surface_point *found = bsearch(&column, surface.points, surface.count, sizeof *point, by_column);
    return found != NULL ? found : point;
}

/* Where a wall hangs over the bed, the top of a stack is no free surface. It is steep, and so has less
 * weight. */
static void find_gradients(pt_surface surface) {
    for (pt_surface_point *point = surface.points; point < surface.points + surface.count; point++) {
        double steepness = 1;
        for (int axis = 0; axis < 2; axis++) {
            const pt_surface_point *before = neighbour(surface, point, axis, false);
            const pt_surface_point *after = neighbour(surface, point, axis, true);
            const double run = axis == 0 ? after->x - before->x : after->y - before->y;
            point->gradient[axis] = run > 0 ? (after->height - before->height) / run : 0;
            point->is_on_rim |= before == point || after == point;
            steepness += point->gradient[axis] * point->gradient[axis];
        }
        point->weight /= steepness * steepness;
    }
}

/* Joins points into patches. Each leads through `parents` to the first of its patch. */
static size_t patch_of(size_t *parents, size_t point) {
    for (; parents[point] != point; point = parents[point])
        parents[point] = parents[parents[point]];
    return point;
}

static void join_patches(pt_surface surface, size_t *parents) {
    for (size_t k = 0; k < surface.count; k++) {
        parents[k] = k;
        for (int axis = 0; axis < 2; axis++) {
            const pt_surface_point *other = neighbour(surface, &surface.points[k], axis, false);
            if (fabs(other->height - surface.points[k].height) < CLIFF * PT_COLUMN_WIDTH)
                parents[patch_of(parents, k)] = patch_of(parents, (size_t)(other - surface.points));
        }
    }
}

static bool keep_largest_patch(pt_device *device, pt_surface *surface) {
    size_t *parents = pt_host_memory(device, 2 * surface->count + 1, sizeof *parents);
    if (parents == NULL)
        return false;
    join_patches(*surface, parents);
    size_t *sizes = parents + surface->count;
    size_t largest = 0;
    for (size_t k = 0; k < surface->count; k++) {
        const size_t patch = patch_of(parents, k);
        sizes[patch]++;
        largest = sizes[patch] > sizes[largest] ? patch : largest;
    }
    size_t kept = 0;
    for (size_t k = 0; k < surface->count; k++)
        if (patch_of(parents, k) == largest)
            surface->points[kept++] = surface->points[k];
    surface->count = kept;
    free(parents);
    return true;
}

bool pt_find_free_surface(pt_device *device, pt_cell_sums nodes, double least_packing, pt_surface *surface) {
    qsort(nodes.at, nodes.count, sizeof *nodes.at, by_node);
    const double bulk = bulk_packing(nodes.at, nodes.count);
    if (bulk < least_packing)
        return true;
    surface->points = pt_host_memory(device, nodes.count, sizeof *surface->points);
    if (surface->points == NULL)
        return false;
    find_tops(nodes, bulk, surface);
    if (!keep_largest_patch(device, surface))
        return false;
    find_gradients(*surface);
    return true;
}
