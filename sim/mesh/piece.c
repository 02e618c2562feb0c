#include "sim/mesh/piece.h"

#include "kernels/physics/mesh.h"
#include "sim/mesh/polygon.h"

#include <stdlib.h>

#define LONGEST_CHAIN 256

void pt_cut_piece(pt_piece *piece, int axis, double sign, double bound) {
    double kept[2 * PT_MOST_PIECE_CORNERS][3];
    uint32_t count = 0;
    for (uint32_t k = 0; k < piece->count; k++) {
        const double *from = piece->corners[k];
        const double *to = piece->corners[k + 1 < piece->count ? k + 1 : 0];
        const double from_beyond = sign * (from[axis] - bound);
        const double to_beyond = sign * (to[axis] - bound);
        if (from_beyond <= 0)
            memcpy(kept[count++], from, sizeof kept[0]);
        if (from_beyond * to_beyond < 0) {
            for (int a = 0; a < 3; a++)
                kept[count][a] = from[a] + (to[a] - from[a]) * from_beyond / (from_beyond - to_beyond);
            kept[count++][axis] = bound;
        }
    }
    piece->count = pt_least(count, PT_MOST_PIECE_CORNERS);
    memcpy(piece->corners, kept, piece->count * sizeof kept[0]);
}

static double triangle_area(const double a[3], const double b[3], const double c[3], double vector[3]) {
    pt_area_vector(a, b, c, vector);
    for (int axis = 0; axis < 3; axis++)
        vector[axis] /= 2;
    return sqrt(pt_dot3(vector, vector));
}

double pt_piece_area(const pt_piece *piece, double vector[3]) {
    memset(vector, 0, sizeof(double[3]));
    for (uint32_t k = 2; k < piece->count; k++) {
        double part[3];
        triangle_area(piece->corners[0], piece->corners[k - 1], piece->corners[k], part);
        pt_scale_add3(part, 1, vector, vector);
    }
    return sqrt(pt_dot3(vector, vector));
}

void pt_add_moment(const pt_piece *piece, double moment[3]) {
    for (uint32_t k = 2; k < piece->count; k++) {
        double vector[3];
        const double area =
            triangle_area(piece->corners[0], piece->corners[k - 1], piece->corners[k], vector);
        for (int axis = 0; axis < 3; axis++)
            moment[axis] +=
                area * (piece->corners[0][axis] + piece->corners[k - 1][axis] + piece->corners[k][axis]) / 3;
    }
}

void pt_find_nearer(const pt_piece *piece, const double point[3], double nearest[3]) {
    double way[3];
    const double area = pt_piece_area(piece, way);
    for (uint32_t k = 2; k < piece->count; k++) {
        pt_triangle triangle;
        memcpy(triangle.corner[0], piece->corners[0], sizeof(double[3]));
        memcpy(triangle.corner[1], piece->corners[k - 1], sizeof(double[2][3]));
        if (triangle_area(triangle.corner[0], triangle.corner[1], triangle.corner[2], triangle.normal) <=
            1e-6 * area)
            continue;
        pt_normalise(triangle.normal, triangle.normal);
        pt_sub3(point, nearest, way);
        const double so_far = pt_dot3(way, way);
        if (pt_triangle_distance_squared(&triangle, point, INFINITY, way) < so_far)
            pt_sub3(point, way, nearest);
    }
}

static int by_coordinates(const void *first, const void *second) {
    const double *a = first;
    const double *b = second;
    const int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

/* The area of a triangle as seen along z; positive if it turns left. */
static double turn_at(const double before[3], const double at[3], const double after[3]) {
    return ((at[0] - before[0]) * (after[1] - at[1]) - (at[1] - before[1]) * (after[0] - at[0])) / 2;
}

/* Andrew's monotone chain: along the lower side and back along the upper. The last point is the first again.
 * Returns their number, or 0 if they are too many. */
static size_t chain_around(double (*points)[3], size_t count, const double *chain[LONGEST_CHAIN]) {
    size_t length = 0;
    for (size_t step = 0, fixed = 1; step < 2 * count - 1; step++) {
        const double *point = points[step < count ? step : 2 * count - 2 - step];
        fixed = step == count ? length : fixed;
        while (length > fixed && length >= 2 && turn_at(chain[length - 2], chain[length - 1], point) <= 0)
            length--;
        if (length == LONGEST_CHAIN)
            return 0;
        chain[length++] = point;
    }
    return length;
}

bool pt_find_hull(double (*points)[3], size_t count, double least_area, pt_piece *hull) {
    const double *chain[LONGEST_CHAIN];
    qsort(points, count, sizeof *points, by_coordinates);
    const size_t length = chain_around(points, count, chain);
    hull->count = 0;
    for (size_t k = 0; length > 3 && k + 1 < length; k++) {
        const double *before = hull->count > 0 ? hull->corners[hull->count - 1] : chain[length - 2];
        const double *after = k + 2 == length && hull->count > 0 ? hull->corners[0] : chain[k + 1];
        if (turn_at(before, chain[k], after) < least_area)
            continue;
        if (hull->count == PT_MOST_PIECE_CORNERS)
            return false;
        memcpy(hull->corners[hull->count++], chain[k], sizeof hull->corners[0]);
    }
    return hull->count >= 3;
}
