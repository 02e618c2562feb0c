/* Triangles that all face one way, and whose edges add up to a polygon's outline, cover it exactly once.
 * Every corner is used, even one in a straight edge, so that a closed mesh stays closed. */
#include "sim/mesh/polygon.h"

#include "kernels/physics/vec3.h"

#include <stdlib.h>

#define ROUNDING 1e-14 /* of an area, as a share of the square of the polygon's size */

void pt_area_vector(const double a[3], const double b[3], const double c[3], double area[3]) {
    double edges[2][3];
    pt_sub3(b, a, edges[0]);
    pt_sub3(c, a, edges[1]);
    pt_cross3(edges[0], edges[1], area);
}

static void find_normal(double (*corners)[3], uint32_t count, double normal[3]) {
    normal[0] = normal[1] = normal[2] = 0;
    for (uint32_t k = 2; k < count; k++) {
        double area[3];
        pt_area_vector(corners[0], corners[k - 1], corners[k], area);
        pt_scale_add3(area, 1, normal, normal);
    }
}

static bool is_hub(double (*corners)[3], uint32_t count, uint32_t hub) {
    double normal[3];
    find_normal(corners, count, normal);
    for (uint32_t k = 2; k < count; k++) {
        double area[3];
        pt_area_vector(corners[hub], corners[(hub + k - 1) % count], corners[(hub + k) % count], area);
        if (pt_dot3(area, normal) <= ROUNDING * pt_dot3(normal, normal))
            return false;
    }
    return true;
}

/* A quadrilateral that is twisted or has no area still has its two triangles. */
uint32_t pt_hub_of_fan(double (*corners)[3], uint32_t count) {
    if (count <= 3 || is_hub(corners, count, 0))
        return 0;
    return count == 4 ? is_hub(corners, count, 1) : count;
}

/* ---- Ear clipping ---- */

/* A corner as seen along the axis that is nearest the normal, so that the outline runs anticlockwise. */
typedef struct corner {
    double x, y;
    struct corner *before, *after; /* NULL once it is clipped */
    bool is_blocked;               /* it is no ear, unless a neighbour goes */
} corner;

typedef struct outline {
    corner *corners;
    corner **by_x;
    uint32_t count;
    double tolerance;
} outline;

static int compare_x(const void *a, const void *b) {
    const double left = (*(corner *const *)a)->x;
    const double right = (*(corner *const *)b)->x;
    return (left > right) - (left < right);
}

static void flatten(double (*corners)[3], outline *flat) {
    double normal[3];
    find_normal(corners, flat->count, normal);
    int up = fabs(normal[1]) > fabs(normal[0]);
    up = fabs(normal[2]) > fabs(normal[up]) ? 2 : up;
    const int x = (up + (normal[up] < 0 ? 2 : 1)) % 3;
    const int y = 3 - up - x;
    for (uint32_t k = 0; k < flat->count; k++) {
        corner *at = flat->by_x[k] = &flat->corners[k];
        *at = (corner){corners[k][x] - corners[0][x], corners[k][y] - corners[0][y],
                       &flat->corners[(k + flat->count - 1) % flat->count],
                       &flat->corners[(k + 1) % flat->count], false};
        flat->tolerance = fmax(flat->tolerance, ROUNDING * (at->x * at->x + at->y * at->y));
    }
    qsort((void *)flat->by_x, flat->count, sizeof(corner *), compare_x);
}

/* Twice the area, which is positive for a turn to the left. */
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool coincide(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

static uint32_t first_from(const outline *flat, double x) {
    uint32_t low = 0;
    for (uint32_t high = flat->count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (flat->by_x[middle]->x < x)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A convex corner whose triangle holds no other; or a repeat, or the tip of a seam. */
static bool is_ear(const outline *flat, const corner *tip) {
    const corner *a = tip->before;
    const corner *b = tip->after;
    if (coincide(a, tip) || coincide(tip, b) || coincide(a, b))
        return true;
    if (turn(a, tip, b) <= flat->tolerance)
        return false;
    const double last_x = fmax(tip->x, fmax(a->x, b->x));
    for (uint32_t k = first_from(flat, fmin(tip->x, fmin(a->x, b->x)));
         k < flat->count && flat->by_x[k]->x <= last_x; k++) {
        const corner *other = flat->by_x[k];
        if (other->after != NULL && turn(b, a, other) >= -flat->tolerance &&
            turn(a, tip, other) >= -flat->tolerance && turn(tip, b, other) >= -flat->tolerance &&
            !coincide(other, a) && !coincide(other, tip) && !coincide(other, b))
            return false;
    }
    return true;
}

/* Goes round once from `start`. Where there is no ear, a corner with no area will do. */
static corner *next_to_clip(const outline *flat, corner *start) {
    for (int lap = 0; lap < 3; lap++) {
        corner *tip = start;
        do {
            if (lap == 2 ? fabs(turn(tip->before, tip, tip->after)) <= flat->tolerance
                         : (lap == 1 || !tip->is_blocked) && is_ear(flat, tip))
                return tip;
            tip->is_blocked = true;
            tip = tip->after;
        } while (tip != start);
    }
    return NULL;
}

bool pt_clip_ears(pt_arena *scratch, double (*corners)[3], uint32_t count, pt_ears *ears) {
    outline flat = {pt_arena_take(scratch, count, sizeof(corner)),
                    (corner **)pt_arena_take(scratch, count, sizeof(corner *)), count, 0};
    *ears = (pt_ears){0};
    if (flat.corners == NULL || flat.by_x == NULL ||
        (ears->corners = pt_arena_take(scratch, count, sizeof *ears->corners)) == NULL)
        return false;
    flatten(corners, &flat);
    for (corner *start = flat.corners; ears->count + 2 < count; ears->count++) {
        corner *tip = next_to_clip(&flat, start);
        if (tip == NULL)
            return false;
        corner *const ear[3] = {tip->before, tip, tip->after};
        for (int k = 0; k < 3; k++) {
            ears->corners[ears->count][k] = (uint32_t)(ear[k] - flat.corners);
            ear[k]->is_blocked = false;
        }
        ear[0]->after = ear[2];
        ear[2]->before = ear[0];
        tip->before = tip->after = NULL;
        start = ear[2]->after; /* skipping a corner keeps the triangles small */
    }
    return true;
}
