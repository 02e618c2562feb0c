/* Finds the cell of a wall's map that a contact is in.
 *
 * The wall's shape turns the point into a part and three coordinates. Each part is the root of a tree, whose
 * nodes cut their share of the surface into slices. A grid takes two nodes from root to cell. The outer
 * slices have no end, so rounding can only move a point to the next cell. */
#ifndef PT_CHART_H
#define PT_CHART_H

#include "kernels/physics/wall.h"

/* A point is in the slice floor(gradient . coordinates + offset). A node of zeros leads to cell 0. */
typedef struct pt_chart_node {
    alignas(8) pt_vec3 gradient;
    float offset;
    uint32_t first; /* the node or cell of slice 0, which the others follow */
    uint32_t last_slice : 31, has_nodes : 1;
} pt_chart_node;

/* The cells recur along a unit direction. */
typedef struct pt_chart_wrap {
    double direction[3], period;
} pt_chart_wrap;

typedef struct pt_chart {
    const void *data; /* the nodes, starting with the root of each part */
    size_t bytes;
    double middle[3]; /* in the wall's frame. Zero but on a plane, and along an axis in which a wall is
                         endless */
    pt_chart_wrap wraps[3];
    uint32_t wrap_count;
    bool is_flat; /* one part, whose coordinates are the point itself, whatever the shape */
} pt_chart;

PT_SHARED pt_chart_point pt_chart_point_of(const pt_wall *wall, uint32_t face,
                                           const pt_contact_geometry *geometry, const double point[3]) {
#define PT_CHART_POINT(value, name) PT_CALL_SHAPE(value, name, chart_point, face, geometry, point)
    PT_WALL_SHAPES(PT_CHART_POINT)
    __builtin_unreachable();
}

/* NaN is in slice 0. */
PT_SHARED uint32_t pt_slice_at(const pt_chart_node *node, pt_vec3 at) {
    const float slice = pt_dot(node->gradient, at) + node->offset;
    return slice >= 1.0F ? pt_least(slice < 2e9F ? (uint32_t)slice : 0xFFFFFFFFU, node->last_slice) : 0U;
}

/* `point` is on the surface, in the wall's own frame. Any other point still gives one of the cells. */
PT_SHARED uint32_t pt_cell_at(const pt_chart *chart, const pt_wall *wall, uint32_t face,
                              const pt_contact_geometry *geometry, const double point[3]) {
    double offset[3];
    pt_sub3(point, chart->middle, offset);
    for (uint32_t k = 0; k < chart->wrap_count; k++) {
        const pt_chart_wrap *wrap = &chart->wraps[k];
        pt_scale_add3(wrap->direction, -pt_whole_periods(pt_dot3(offset, wrap->direction), wrap->period),
                      offset, offset);
    }
    const pt_chart_point flat = {0, pt_narrow(offset)};
    const pt_chart_point found = chart->is_flat ? flat : pt_chart_point_of(wall, face, geometry, offset);
    for (uint32_t index = found.part;;) {
        const pt_chart_node node = ((const pt_chart_node *)chart->data)[index];
        index = node.first + pt_slice_at(&node, found.at);
        if (!node.has_nodes)
            return index;
    }
}

#endif
