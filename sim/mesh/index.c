/* A tree of oriented bounding boxes over a mesh's triangles. It only speeds up the search, so rounding here
 * changes no result as long as each box encloses its triangles. */
#include "sim/mesh/mesh.h"

#include <stdlib.h>
#include <string.h>

#define LEAF_SIZE 5
#define SAMPLES 32    /* triangles enough to choose a node's axes and its split */
#define FREE_DEPTH 48 /* below this, nodes are halved by count, so no input makes the tree much deeper */

/* As a share of the farthest corner's distance. Rounding, here and in a search, is under half of it. */
#define PADDING 2e-6F

typedef struct item {
    pt_vec3 corner[3]; /* the longest edge comes first */
    uint32_t triangle;
} item;

typedef struct builder {
    item *items;
    pt_mesh_node *nodes;
    uint32_t node_count;
    float padding;
} builder;

static float squared_distance(pt_vec3 a, pt_vec3 b) {
    return pt_dot(pt_sub(a, b), pt_sub(a, b));
}

static item item_of(const pt_triangle *triangles, uint32_t t) {
    item best = {.triangle = t};
    for (int k = 0; k < 3; k++) {
        const pt_vec3 from = pt_narrow(triangles[t].corner[k]);
        const pt_vec3 to = pt_narrow(triangles[t].corner[(k + 1) % 3]);
        if (squared_distance(from, to) >= squared_distance(best.corner[0], best.corner[1]))
            best = (item){{from, to, pt_narrow(triangles[t].corner[(k + 2) % 3])}, t};
    }
    return best;
}

/* Not pt_dot, whose fmaf is a slow call in the host's baseline code. */
static float projection(pt_vec3 point, pt_vec3 axis) {
    return point.x * axis.x + point.y * axis.y + point.z * axis.z;
}

/* The middle of the longest edge, which the two halves of a strip share, unlike their centroids. */
static float place_along(const item *triangle, pt_vec3 axis) {
    return projection(pt_add(triangle->corner[0], triangle->corner[1]), axis) / 2;
}

static void turn_pair(double *a, double *b, double cosine, double sine) {
    const double before = *a;
    *a = cosine * before - sine * *b;
    *b = sine * before + cosine * *b;
}

/* Jacobi's method: turns the axes, two at a time, until the symmetric matrix is diagonal in them. */
static void diagonalise(double matrix[3][3], double axes[3][3]) {
    for (int round = 0; round < 12; round++) {
        const int p = round % 3;
        const int q = (round + 1) % 3;
        if (matrix[p][q] * matrix[p][q] <= 1e-6 * fabs(matrix[p][p] * matrix[q][q]))
            continue;
        const double slope = (matrix[q][q] - matrix[p][p]) / (2 * matrix[p][q]);
        const double tangent = copysign(1, slope) / (fabs(slope) + sqrt(slope * slope + 1));
        const double cosine = 1 / sqrt(tangent * tangent + 1);
        for (int k = 0; k < 3; k++)
            turn_pair(&matrix[k][p], &matrix[k][q], cosine, tangent * cosine);
        for (int k = 0; k < 3; k++) {
            turn_pair(&matrix[p][k], &matrix[q][k], cosine, tangent * cosine);
            turn_pair(&axes[p][k], &axes[q][k], cosine, tangent * cosine);
        }
    }
}

/* The principal axes of the corners. */
static void choose_axes(const item *items, uint32_t count, pt_vec3 axes[3]) {
    double sum[3] = {0};
    double spread[3][3] = {0};
    double points = 0;
    for (uint32_t k = 0; k < count; k += 1 + count / SAMPLES)
        for (int corner = 0; corner < 3; corner++) {
            const pt_vec3 offset = pt_sub(items[k].corner[corner], items[0].corner[0]);
            const double point[3] = {offset.x, offset.y, offset.z};
            points++;
            for (int row = 0; row < 3; row++) {
                sum[row] += point[row];
                for (int column = 0; column < 3; column++)
                    spread[row][column] += point[row] * point[column];
            }
        }
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            spread[row][column] = points * spread[row][column] - sum[row] * sum[column];
    double turned[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    diagonalise(spread, turned);
    axes[0] = pt_narrow(turned[0]);
    axes[1] = pt_narrow(turned[1]);
    axes[2] = pt_cross(axes[0], axes[1]);
}

static pt_mesh_node box_around(const item *items, uint32_t count, const pt_vec3 axes[3], float padding) {
    float low[3] = {INFINITY, INFINITY, INFINITY};
    float high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t k = 0; k < count; k++)
        for (int corner = 0; corner < 3; corner++)
            for (int axis = 0; axis < 3; axis++) {
                const float place = projection(items[k].corner[corner], axes[axis]);
                low[axis] = low[axis] < place ? low[axis] : place;
                high[axis] = high[axis] > place ? high[axis] : place;
            }
    pt_vec3 centre = pt_zero();
    float half[3];
    for (int axis = 0; axis < 3; axis++) {
        centre = pt_add(centre, pt_scale(axes[axis], (low[axis] + high[axis]) / 2));
        half[axis] = (high[axis] - low[axis]) / 2 + padding;
    }
    return (pt_mesh_node){
        .centre = centre, .half_size = {half[0], half[1], half[2]}, .along = axes[0], .across = axes[1]};
}

/* Splits the triangles at their mean position, on the axis where they spread most. That is not the box's
 * longest axis where they are slivers side by side. Returns the size of the first part, or 0. */
static uint32_t split(item *items, uint32_t count, const pt_vec3 axes[3]) {
    pt_vec3 axis = axes[0];
    double widest = -1;
    double middle = 0;
    for (int a = 0; a < 3; a++) {
        double samples = 0;
        double sum = 0;
        double squares = 0;
        for (uint32_t k = 0; k < count; k += 1 + count / SAMPLES) {
            const double place = place_along(&items[k], axes[a]);
            samples++;
            sum += place;
            squares += place * place;
        }
        if (samples * squares - sum * sum > widest) {
            widest = samples * squares - sum * sum;
            axis = axes[a];
            middle = sum / samples;
        }
    }
    uint32_t below = 0;
    for (uint32_t k = 0; k < count; k++)
        if (place_along(&items[k], axis) < middle) {
            const item moved = items[k];
            items[k] = items[below];
            items[below++] = moved;
        }
    return below < count ? below : 0;
}

static void add_nodes(builder *tree, uint32_t first, uint32_t count, int depth) {
    item *items = tree->items + first;
    pt_mesh_node *node = &tree->nodes[tree->node_count++];
    pt_vec3 axes[3];
    choose_axes(items, count, axes);
    *node = box_around(items, count, axes, tree->padding);
    node->first = first;
    if (count > LEAF_SIZE) {
        uint32_t part = depth < FREE_DEPTH ? split(items, count, axes) : 0;
        part = part > 0 ? part : count / 2;
        add_nodes(tree, first, part, depth + 1);
        add_nodes(tree, first + part, count - part, depth + 1);
    }
    node->after = tree->node_count;
}

static bool build(pt_arena *arena, builder *tree, pt_mesh *mesh) {
    const uint32_t count = mesh->triangle_count;
    double farthest = 0;
    for (uint32_t t = 0; t < count; t++) {
        tree->items[t] = item_of(mesh->triangles, t);
        for (int k = 0; k < 3; k++)
            farthest = fmax(farthest, pt_dot3(mesh->triangles[t].corner[k], mesh->triangles[t].corner[k]));
    }
    tree->padding = PADDING * (float)sqrt(farthest);
    if (count > 0)
        add_nodes(tree, 0, count, 0);

    pt_mesh_node *nodes = pt_arena_take(arena, tree->node_count + 1, sizeof *nodes);
    uint32_t *order = pt_arena_take(arena, count, sizeof *order);
    if (nodes == NULL || order == NULL)
        return false;
    memcpy(nodes, tree->nodes, tree->node_count * sizeof *nodes);
    nodes[tree->node_count].first = count;
    for (uint32_t k = 0; k < count; k++)
        order[k] = tree->items[k].triangle;
    mesh->nodes = nodes;
    mesh->node_count = tree->node_count;
    mesh->order = order;
    return true;
}

bool pt_index_mesh(pt_arena *arena, pt_mesh *mesh, pt_error *error) {
    pt_arena scratch = {0};
    builder tree = {.items = pt_arena_take(&scratch, mesh->triangle_count, sizeof(item)),
                    .nodes = pt_arena_take(&scratch, mesh->triangle_count, 2 * sizeof(pt_mesh_node))};
    const bool done = tree.items != NULL && tree.nodes != NULL && build(arena, &tree, mesh);
    pt_arena_free(&scratch);
    return done || PT_NO_MEMORY(error);
}
