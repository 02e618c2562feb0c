#include "sim/mesh/power_cell.h"

#include "sim/base/pages.h"

#include <stdlib.h>
#include <string.h>

#define THINNEST_CUT 1e-9 /* so that rounding never decides between planes that coincide */
#define CUBE 1.25         /* half its side */

static double height_over(const pt_cell_face *plane, const double point[3]) {
    return pt_dot3(plane->normal, point) - plane->offset;
}

static void add_corner(pt_power_cell *cell, const double point[3]) {
    const double copy[3] = {point[0], point[1], point[2]}; /* it may lie in the array that moves */
    if (cell->corner_count == cell->corner_capacity) {
        void *grown =
            pt_with_capacity(cell->corners, &cell->corner_capacity, cell->corner_count + 1, sizeof copy);
        cell->lacks_memory |= grown == NULL;
        if (grown == NULL)
            return;
        cell->corners = grown;
    }
    pt_copy3(copy, cell->corners[cell->corner_count++]);
}

/* What is left of the face gets new corners, after all the others. */
static void clip(pt_power_cell *cell, pt_cell_face *face, const pt_cell_face *plane) {
    const size_t first = cell->corner_count;
    for (size_t k = 0; k < face->count; k++) {
        const size_t from = face->first + k;
        const size_t to = k + 1 < face->count ? from + 1 : face->first;
        const double heights[2] = {height_over(plane, cell->corners[from]),
                                   height_over(plane, cell->corners[to])};
        if (heights[0] <= 0)
            add_corner(cell, cell->corners[from]);
        if ((heights[0] <= 0) != (heights[1] <= 0)) {
            double point[3];
            pt_sub3(cell->corners[to], cell->corners[from], point);
            pt_scale_add3(point, heights[0] / (heights[0] - heights[1]), cell->corners[from], point);
            add_corner(cell, point);
        }
    }
    face->first = first;
    face->count = cell->corner_count - first;
}

/* Gives a new face the corners of a square. */
static void add_square(pt_power_cell *cell, pt_cell_face face, double half_side) {
    pt_cell_face *grown =
        pt_with_capacity(cell->faces, &cell->face_capacity, cell->face_count + 1, sizeof *grown);
    cell->lacks_memory |= grown == NULL;
    if (grown == NULL)
        return;
    const double aside[3] = {fabs(face.normal[0]) < 0.5, fabs(face.normal[0]) >= 0.5, 0};
    double axes[2][3];
    pt_cross3(aside, face.normal, axes[0]);
    pt_normalise(axes[0], axes[0]);
    pt_cross3(face.normal, axes[0], axes[1]);
    face.first = cell->corner_count;
    for (int k = 0; k < 4; k++) {
        double corner[3];
        for (int axis = 0; axis < 3; axis++)
            corner[axis] =
                face.offset * face.normal[axis] +
                half_side * ((k % 3 == 0 ? -1 : 1) * axes[0][axis] + (k < 2 ? -1 : 1) * axes[1][axis]);
        add_corner(cell, corner);
    }
    face.count = cell->corner_count - face.first;
    cell->faces = grown;
    cell->faces[cell->face_count++] = face;
}

/* Drops empty faces, and corners that no face has. */
static void compact(pt_power_cell *cell) {
    const size_t faces = cell->face_count;
    cell->face_count = cell->corner_count = 0;
    cell->bounds = PT_NO_BOUNDS;
    for (size_t k = 0; k < faces; k++) {
        pt_cell_face face = cell->faces[k];
        if (face.count == 0)
            continue;
        memmove(cell->corners + cell->corner_count, cell->corners + face.first,
                face.count * sizeof *cell->corners);
        face.first = cell->corner_count;
        cell->corner_count += face.count;
        cell->faces[cell->face_count++] = face;
    }
    for (size_t k = 0; k < cell->corner_count; k++)
        pt_include(&cell->bounds, cell->corners[k], 0);
}

static void cut(pt_power_cell *cell, const pt_cell_face *plane) {
    double farthest[3];
    for (int axis = 0; axis < 3; axis++)
        farthest[axis] = plane->normal[axis] > 0 ? cell->bounds.max[axis] : cell->bounds.min[axis];
    if (height_over(plane, farthest) <= THINNEST_CUT)
        return;
    bool loses = false;
    bool keeps = false;
    for (size_t k = 0; k < cell->corner_count; k++) {
        const double height = height_over(plane, cell->corners[k]);
        loses |= height > THINNEST_CUT;
        keeps |= height < -THINNEST_CUT;
    }
    if (!keeps)
        cell->face_count = 0;
    if (!keeps || !loses)
        return;
    const size_t old = cell->face_count;
    for (size_t k = 0; k < old; k++)
        clip(cell, &cell->faces[k], plane);
    add_square(cell, *plane, 2 * CUBE);
    for (size_t k = 0; k < old && !cell->lacks_memory; k++)
        clip(cell, &cell->faces[old], &cell->faces[k]);
    compact(cell);
}

void pt_find_power_cell(const pt_shape_sphere *spheres, uint32_t count, uint32_t own, pt_power_cell *cell) {
    cell->face_count = cell->corner_count = 0;
    for (int k = 0; k < 6; k++) {
        pt_cell_face side = {.offset = CUBE};
        side.normal[k / 2] = k % 2 == 0 ? 1 : -1;
        add_square(cell, side, CUBE);
    }
    compact(cell);

    /* In a scrambled order few planes cut. Along a row, each would. */
    uint32_t mask = 0;
    while (mask + 1 < count)
        mask = 2 * mask + 1;
    const double radius = spheres[own].radius;
    for (uint32_t k = 0; k <= mask && cell->face_count > 0; k++) {
        const uint32_t index = k * 0x9E3779B1U & mask;
        if (index >= count)
            continue;
        const double other = spheres[index].radius;
        double apart[3];
        pt_sub3(spheres[index].centre, spheres[own].centre, apart);
        const double squared = pt_dot3(apart, apart);
        if (squared == 0 && other > radius)
            cell->face_count = 0;
        if (squared == 0 || squared >= (radius + other) * (radius + other))
            continue;
        const double inverse = 1 / sqrt(squared);
        cut(cell, &(pt_cell_face){{apart[0] * inverse, apart[1] * inverse, apart[2] * inverse},
                                  .offset = (squared + (radius - other) * (radius + other)) * inverse /
                                            (2 * radius)});
    }
}

void pt_free_power_cell(pt_power_cell *cell) {
    free(cell->faces);
    free(cell->corners);
}
