/* A mesh in its own frame: triangles, the nearest point of one, and a tree that finds those near a point.
 * Nothing here knows which triangles are neighbours, so cracks, T-junctions and winding do not matter. */
#ifndef PT_MESH_H
#define PT_MESH_H

#include "kernels/physics/vec3.h"

typedef struct pt_triangle {
    double corner[3][3];
    double normal[3]; /* unit; the corners run anticlockwise about it */
} pt_triangle;

/* An oriented bounding box of some triangles. Nodes lie in depth-first order, so a walk needs no stack. */
typedef struct pt_mesh_node {
    alignas(16) pt_vec3 centre;
    uint32_t after; /* the first node that is not below this one */
    pt_vec3 half_size;
    uint32_t first;        /* in the mesh's `order`. A node's own triangles end at the next node's `first` */
    pt_vec3 along, across; /* the first two of the box's axes */
} pt_mesh_node;

/* The tree only narrows a search, so its shape changes no result. */
typedef struct pt_mesh {
    const pt_triangle *triangles;
    const pt_mesh_node *nodes; /* [node_count + 1]; the last only ends the triangles of the one before */
    const uint32_t *order;     /* [triangle_count]: triangles, leaf by leaf */
    uint32_t triangle_count, node_count;
} pt_mesh;

/* The squared distance from a triangle to a point, and the vector `way` from its nearest point to that one.
 * Infinite, with `way` unset, if the triangle's plane is `reach` away or more. */
PT_SHARED double pt_triangle_distance_squared(const pt_triangle *triangle, const double point[3],
                                              double reach, double way[3]) {
    double offset[3];
    pt_sub3(point, triangle->corner[0], offset);
    const double height = pt_dot3(offset, triangle->normal);
    if (fabs(height) >= reach)
        return INFINITY;
    for (int axis = 0; axis < 3; axis++)
        way[axis] = height * triangle->normal[axis];
    double nearest = INFINITY;
    for (int k = 0; k < 3; k++) {
        double edge[3];
        double inward[3];
        pt_sub3(triangle->corner[(k + 1) % 3], triangle->corner[k], edge);
        pt_sub3(point, triangle->corner[k], offset);
        pt_cross3(triangle->normal, edge, inward);
        if (pt_dot3(offset, inward) > 0.0)
            continue;
        const double share = pt_clamp_to_unit(pt_dot3(offset, edge) / pt_dot3(edge, edge));
        for (int axis = 0; axis < 3; axis++)
            offset[axis] -= share * edge[axis];
        if (pt_dot3(offset, offset) < nearest) {
            nearest = pt_dot3(offset, offset);
            for (int axis = 0; axis < 3; axis++)
                way[axis] = offset[axis];
        }
    }
    return nearest < INFINITY ? nearest : height * height;
}

/* Whether a straight path meets a triangle. A path along an edge meets both triangles that share it. */
PT_SHARED bool pt_pierces_triangle(const pt_triangle *triangle, const double from[3],
                                   const double displacement[3]) {
    double offset[3];
    pt_sub3(from, triangle->corner[0], offset);
    const double height = pt_dot3(offset, triangle->normal);
    const double rise = pt_dot3(displacement, triangle->normal);
    if (rise == 0.0 || height * (height + rise) > 0.0)
        return false;
    double met[3];
    for (int axis = 0; axis < 3; axis++)
        met[axis] = from[axis] - height / rise * displacement[axis];
    return pt_triangle_distance_squared(triangle, met, INFINITY, offset) <=
           1e-12 * pt_dot3(displacement, displacement);
}

PT_SHARED bool pt_node_is_near(const pt_mesh_node *node, pt_vec3 point, float reach) {
    const pt_vec3 offset = pt_sub(point, node->centre);
    const pt_vec3 beyond =
        pt_sub(pt_vec(fabsf(pt_dot(offset, node->along)), fabsf(pt_dot(offset, node->across)),
                      fabsf(pt_dot(offset, pt_cross(node->along, node->across)))),
               node->half_size);
    const pt_vec3 gap = pt_vec(beyond.x > 0.0F ? beyond.x : 0.0F, beyond.y > 0.0F ? beyond.y : 0.0F,
                               beyond.z > 0.0F ? beyond.z : 0.0F);
    return pt_dot(gap, gap) <= 1.0001F * reach * reach;
}

/* Start one with zeros. */
typedef struct pt_mesh_walk {
    uint32_t node, next, end;
} pt_mesh_walk;

/* Gives each triangle that is nearer to a point than `reach`, once. */
PT_SHARED bool pt_next_triangle(const pt_mesh *mesh, pt_mesh_walk *walk, const double point[3], double reach,
                                uint32_t *triangle) {
    for (;;) {
        while (walk->next < walk->end) {
            double way[3];
            *triangle = mesh->order[walk->next++];
            if (pt_triangle_distance_squared(&mesh->triangles[*triangle], point, reach, way) < reach * reach)
                return true;
        }
        /* A loop of its own, so that a warp's lanes come to their triangles together. */
        while (walk->next >= walk->end && walk->node < mesh->node_count) {
            const pt_mesh_node *node = &mesh->nodes[walk->node];
            const bool near = pt_node_is_near(node, pt_narrow(point), (float)reach);
            walk->next = node->first;
            walk->end = near ? node[1].first : 0;
            walk->node = near ? walk->node + 1 : node->after;
        }
        if (walk->next >= walk->end)
            return false;
    }
}

#endif
