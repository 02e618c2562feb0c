/* What the shapes of walls share. A shape takes offsets in its own frame, in double precision, because a wall
 * may be far larger than a particle. */
#ifndef PT_SHAPES_H
#define PT_SHAPES_H

#include "kernels/physics/pose.h"

#define PT_FACES_PER_WALL 8U
#define PT_OUTSIDE_FACE 6U
#define PT_FLUSH_IN_RADII 0.005 /* the most by which walls that coincide may differ, as in a rounded mesh */
#define PT_NO_IMAGE 0xFFFFFFFFU /* follows the last */

/* From the nearest point of a face to a particle's centre, in the wall's own axes. */
typedef struct pt_gap {
    double distance; /* not above 0 once the centre has crossed, except on a sheet */
    pt_vec3 normal;
    float curvature;   /* in 1/m; positive where the face is convex */
    uint32_t image;    /* the copy of a sheet; see pt_seams_near */
    uint32_t triangle; /* of a mesh */
} pt_gap;

/* Where a particle meets a wall, in the wall's own axes. */
typedef struct pt_contact_geometry {
    pt_vec3 normal;
    pt_vec3 turn; /* the change of the normal in the last half step */
    float overlap, curvature;
    float share; /* of a lone contact's force; see load_sharing.h */
    uint32_t image : 3, triangle : 29;
} pt_contact_geometry;

/* Where a point of a wall is on its chart: in which part, and at what coordinates there. See chart.h. */
typedef struct pt_chart_point {
    uint32_t part;
    pt_vec3 at;
} pt_chart_point;

/* `earlier` is the normal of half a step ago. */
PT_SHARED pt_contact_geometry pt_geometry_of(pt_gap gap, double radius, pt_vec3 earlier) {
    const pt_contact_geometry geometry = {
        gap.normal,     pt_sub(gap.normal, earlier), (float)(radius - gap.distance), gap.curvature, 1.0F,
        gap.image & 7U, gap.triangle & 0x1FFFFFFFU};
    return geometry;
}

/* A wall recurs along periodic axes, and a seam lies halfway between two copies. A point within `reach` of
 * one has an image beside the other copy. An image has a bit for each seam that it crosses; image 0 is the
 * point itself. */
PT_SHARED uint32_t pt_seams_near(const double repeat[3], const double arm[3], double reach) {
    uint32_t seams = 0;
    for (int axis = 0; axis < 3; axis++)
        seams |= repeat[axis] > 0.0 && fabs(arm[axis]) > 0.5 * repeat[axis] - reach ? 1U << axis : 0U;
    return seams;
}

PT_SHARED uint32_t pt_next_image(uint32_t image, uint32_t seams) {
    return image == seams ? PT_NO_IMAGE : (image - seams) & seams;
}

PT_SHARED void pt_image_offset(const double repeat[3], const pt_pose *pose, const double arm[3],
                               uint32_t image, double offset[3]) {
    double shifted[3];
    for (int axis = 0; axis < 3; axis++)
        shifted[axis] = (image >> axis & 1U) == 0 ? arm[axis]
                        : arm[axis] > 0.0         ? arm[axis] - repeat[axis]
                                                  : arm[axis] + repeat[axis];
    pt_to_wall_axes(pose, shifted, offset);
}

/* The fraction of a displacement after which it is nearest to the origin. */
PT_SHARED double pt_closest_share(const double offset[3], const double displacement[3]) {
    const double length_squared = pt_dot3(displacement, displacement);
    return length_squared > 0.0 ? pt_clamp_to_unit(-pt_dot3(offset, displacement) / length_squared) : 0.0;
}

/* R* from a face's mean curvature. It is capped, since the curvature has no bound in the tip of a cone. */
PT_SHARED float pt_curved_contact_radius(float curvature, float radius) {
    const float ratio = radius * curvature;
    return radius / (1.0F + (ratio < -0.5F ? -0.5F : ratio));
}

#endif
