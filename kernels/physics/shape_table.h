/* The shapes of walls. A row X(value, NAME) has its geometry in kernels/physics/shapes/NAME.h, as the struct
 * pt_NAME_shape and the functions that its list asks for, and the rest in sim/scene/shapes/NAME.c.
 *
 * A face is a part of a wall that keeps its own contact history. Every shape has pt_NAME_chart_point, for
 * maps. */
#ifndef PT_SHAPE_TABLE_H
#define PT_SHAPE_TABLE_H

#include "kernels/physics/shapes/box.h"
#include "kernels/physics/shapes/cone.h"
#include "kernels/physics/shapes/mesh.h"
#include "kernels/physics/shapes/plane.h"
#include "kernels/physics/shapes/sphere.h"

/* One face, with the wall's material behind it: pt_NAME_gap. */
#define PT_UNBOUNDED_SHAPES(X) X(PT_PLANE, plane)

/* Convex, with PT_OUTSIDE_FACE outside and the faces below that inside, each giving at most one contact:
 * pt_NAME_gap, _faces_within, _is_entered and _contact_radius. */
#define PT_CLOSED_SHAPES(X)                                                                                  \
    X(PT_BOX, box)                                                                                           \
    X(PT_SPHERE_WALL, sphere)

/* One face, which may give several contacts: pt_NAME_find_contacts, _most_contacts and _is_crossed. A rebuild
 * lists the nearby triangles of a meshed one, which also has pt_NAME_find_unloaded. */
#define PT_SMOOTH_SHEETS(X) X(PT_CONE, cone)
#define PT_MESHED_SHEETS(X) X(PT_MESH, mesh)

#define PT_SHEETS(X) PT_SMOOTH_SHEETS(X) PT_MESHED_SHEETS(X)
#define PT_WALL_SHAPES(X) PT_UNBOUNDED_SHAPES(X) PT_CLOSED_SHAPES(X) PT_SHEETS(X)

#endif
