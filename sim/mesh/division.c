#include "sim/mesh/division.h"

#include "sim/base/pages.h"

#include <stdlib.h>

void *pt_extend(pt_division *division, pt_list *list, size_t count, size_t item_size) {
    if (division->has_failed || division->only_counts)
        return NULL;
    char *items = list->count + count <= UINT32_MAX
                      ? pt_with_capacity(list->items, &list->capacity, list->count + count, item_size)
                      : NULL;
    division->has_failed = items == NULL;
    if (items == NULL)
        return NULL;
    list->items = items;
    list->count += count;
    return items + (list->count - count) * item_size;
}

void pt_free_list(pt_list *list) {
    free(list->items);
    *list = (pt_list){0};
}

void pt_free_division(pt_division *division) {
    pt_list *lists[] = {&division->nodes,   &division->centres, &division->areas,        &division->polygons,
                        &division->corners, &division->pieces,  &division->piece_corners};
    for (size_t k = 0; k < sizeof lists / sizeof(pt_list *); k++)
        pt_free_list(lists[k]);
}

void pt_wrap_chart(pt_division *division, const double direction[3], double period) {
    division->chart.wraps[division->chart.wrap_count++] =
        (pt_chart_wrap){{direction[0], direction[1], direction[2]}, period};
}

void pt_keep_one_period(pt_division *division, int axis, double period) {
    pt_wrap_chart(division, (const double[3]){axis == 0, axis == 1, axis == 2}, period);
    division->window.min[axis] = -period / 2;
    division->window.max[axis] = period / 2;
}

pt_interval pt_interval_along(const pt_bounds *bounds, const double direction[3]) {
    pt_interval range = {0, 0};
    for (int axis = 0; axis < 3; axis++) {
        if (direction[axis] == 0) /* the bounds may be infinite */
            continue;
        range.low += direction[axis] * (direction[axis] > 0 ? bounds->min : bounds->max)[axis];
        range.high += direction[axis] * (direction[axis] > 0 ? bounds->max : bounds->min)[axis];
    }
    return range;
}

pt_slab pt_slab_facing(const double normal[3], const double along[3]) {
    pt_slab slab = {0};
    pt_normalise(normal, slab.axes[2]);
    pt_cross3(slab.axes[2], along, slab.axes[1]);
    pt_normalise(slab.axes[1], slab.axes[1]);
    pt_cross3(slab.axes[1], slab.axes[2], slab.axes[0]);
    return slab;
}

void pt_leave_slab(const pt_slab *slab, const double own[3], double point[3]) {
    const double given[3] = {own[0], own[1], own[2]};
    for (int axis = 0; axis < 3; axis++)
        point[axis] =
            given[0] * slab->axes[0][axis] + given[1] * slab->axes[1][axis] + given[2] * slab->axes[2][axis];
}

uint32_t pt_add_nodes(pt_division *division, size_t count) {
    const uint32_t first = (uint32_t)division->nodes.count;
    pt_chart_node *nodes = pt_extend(division, &division->nodes, count, sizeof *nodes);
    if (nodes != NULL)
        memset(nodes, 0, count * sizeof *nodes);
    return first;
}

static void add_point(pt_division *division, pt_list *list, const double point[3]) {
    double *added = pt_extend(division, list, 1, sizeof(double[3]));
    if (added != NULL)
        pt_scale_add3(point, 1, division->chart.middle, added);
}

void pt_add_cell(pt_division *division, const double centre[3], double area) {
    double *added = pt_extend(division, &division->areas, 1, sizeof *added);
    if (added != NULL)
        *added = area * division->copies;
    add_point(division, &division->centres, centre);
}

void pt_add_polygon(pt_division *division, const pt_piece *polygon) {
    pt_map_polygon *added = pt_extend(division, &division->polygons, 1, sizeof *added);
    if (added != NULL)
        *added = (pt_map_polygon){(uint32_t)division->areas.count - 1, (uint32_t)division->corners.count,
                                  polygon->count};
    for (uint32_t k = 0; k < polygon->count; k++)
        add_point(division, &division->corners, polygon->corners[k]);
}

static pt_chart_node slicing(const double direction[3], pt_interval range, uint32_t count, size_t first) {
    const double scale = count > 1 ? count / (range.high - range.low) : 0;
    const double gradient[3] = {direction[0] * scale, direction[1] * scale, direction[2] * scale};
    return (pt_chart_node){pt_narrow(gradient), (float)(-range.low * scale), (uint32_t)first,
                           (count - 1) & INT32_MAX, false};
}

static void set_node(pt_division *division, uint32_t index, pt_chart_node node) {
    if (!division->has_failed && !division->only_counts)
        ((pt_chart_node *)division->nodes.items)[index] = node;
}

uint32_t pt_slice_into_nodes(pt_division *division, uint32_t node, const double direction[3],
                             pt_interval range, uint32_t count) {
    pt_chart_node sliced = slicing(direction, range, count, pt_add_nodes(division, count));
    sliced.has_nodes = true;
    set_node(division, node, sliced);
    return sliced.first;
}

void pt_slice_into_cells(pt_division *division, uint32_t node, const double direction[3], pt_interval range,
                         uint32_t count) {
    set_node(division, node, slicing(direction, range, count, division->areas.count));
}
