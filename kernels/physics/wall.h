/* A wall, and the calls that go to its shape. They are all inlined, so there are no function pointers. */
#ifndef PT_WALL_H
#define PT_WALL_H

#include "kernels/physics/shape_table.h"

#define PT_STILL 0xFFFFFFFFU
#define PT_NO_DRIVER 0xFFFFFFFFU

/* What a wall's torque is about: a fixed point, that of its first turn, or its body's pivot. */
typedef enum pt_torque_point { PT_FIXED_POINT, PT_CARRIED_POINT, PT_AT_PIVOT } pt_torque_point;

typedef enum pt_wall_shape { PT_WALL_SHAPES(PT_ENUMERATOR) } pt_wall_shape;

#define PT_SHAPE_MEMBER(value, name) pt_##name##_shape name;
typedef struct pt_wall {
    pt_wall_shape shape;
    uint32_t material;
    bool is_stored;     /* the first state comes from a run with this very wall */
    bool is_endless[3]; /* it runs unbroken through the period along that axis */
    uint32_t pose;      /* its place among the poses of a step, or PT_STILL */
    uint32_t map;       /* 1 + its number among the maps, or 0 */
    uint32_t driver;    /* or PT_NO_DRIVER */
    bool is_gauged;     /* its driver needs to know how hard its contacts are */
    pt_torque_point torque_point;
    float temperature;              /* K; 0 if it insulates */
    double point[3];                /* the middle of its bounds, or a point on an unbounded wall */
    double repeat[3];               /* the wall recurs at this pitch along a periodic axis; otherwise 0 */
    PT_WALL_SHAPES(PT_SHAPE_MEMBER) /* all zero but that of its own shape */
    double half_size[3];            /* of its bounds */
    double axis[3]; /* unit: an unbounded wall's normal, or an axis of symmetry. Zero for none */
    double torque_about[3];
    double from, until; /* s */
} pt_wall;

/* All walls at one step. */
typedef struct pt_walls {
    const pt_wall *at;
    const pt_pose *poses;
    uint32_t count;
    double time;
} pt_walls;

#define PT_SHAPE_BIT(value, name) | 1U << (value)
#define PT_IS_AMONG(shapes, shape) (((0U shapes(PT_SHAPE_BIT)) >> (shape)&1U) != 0)

PT_SHARED bool pt_is_unbounded(pt_wall_shape shape) {
    return PT_IS_AMONG(PT_UNBOUNDED_SHAPES, shape);
}

PT_SHARED bool pt_is_closed(pt_wall_shape shape) {
    return PT_IS_AMONG(PT_CLOSED_SHAPES, shape);
}

PT_SHARED bool pt_is_sheet(pt_wall_shape shape) {
    return PT_IS_AMONG(PT_SHEETS, shape);
}

PT_SHARED bool pt_has_triangles(pt_wall_shape shape) {
    return PT_IS_AMONG(PT_MESHED_SHEETS, shape);
}

PT_SHARED bool pt_is_during(double time, double from, double until) {
    return time >= from && time < until;
}

/* NULL for a still wall. */
PT_SHARED const pt_pose *pt_pose_of(const pt_pose *poses, const pt_wall *wall) {
    return wall->pose == PT_STILL ? NULL : &poses[wall->pose];
}

/* From the nearest copy of the wall to a point, in the world's axes. */
PT_SHARED void pt_wall_arm(const pt_wall *wall, const pt_pose *pose, const double point[3], double arm[3]) {
    for (int axis = 0; axis < 3; axis++) {
        arm[axis] = point[axis] - (pose != NULL ? pose->point[axis] : wall->point[axis]);
        if (wall->repeat[axis] > 0.0)
            arm[axis] -= pt_whole_periods(arm[axis], wall->repeat[axis]);
    }
}

/* The same arm in the wall's own axes. */
PT_SHARED void pt_wall_offset(const pt_wall *wall, const pt_pose *pose, const double point[3],
                              double offset[3]) {
    double arm[3];
    pt_wall_arm(wall, pose, point, arm);
    pt_to_wall_axes(pose, arm, offset);
}

/* One branch of a dispatch: returns pt_NAME_FUNCTION(its geometry, ...) if the wall has this shape. */
#define PT_CALL_SHAPE(value, name, function, ...)                                                            \
    if (wall->shape == (value))                                                                              \
        return pt_##name##_##function(&wall->name, __VA_ARGS__);

/* Not for a sheet. */
PT_SHARED pt_gap pt_face_gap(const pt_wall *wall, uint32_t face, const double offset[3]) {
#define PT_GAP(value, name) PT_CALL_SHAPE(value, name, gap, face, offset)
    PT_UNBOUNDED_SHAPES(PT_GAP)
    PT_CLOSED_SHAPES(PT_GAP)
    __builtin_unreachable();
}

/* R* for a particle on a face: smaller where the face is convex, and larger in a hollow. */
PT_SHARED float pt_radius_against(const pt_wall *wall, float curvature, float radius) {
    if (curvature == 0.0F)
        return radius;
#define PT_CONTACT_RADIUS(value, name) PT_CALL_SHAPE(value, name, contact_radius, curvature, radius)
    PT_CLOSED_SHAPES(PT_CONTACT_RADIUS)
    return pt_curved_contact_radius(curvature, radius);
}

/* Whether a centre meets a face anywhere along a displacement. Both are in the wall's own axes. */
PT_SHARED bool pt_crosses_face(const pt_wall *wall, uint32_t face, const double offset[3],
                               const double displacement[3]) {
#define PT_IS_CROSSED(value, name) PT_CALL_SHAPE(value, name, is_crossed, offset, displacement)
#define PT_IS_ENTERED(value, name) PT_CALL_SHAPE(value, name, is_entered, offset, displacement)
    PT_SHEETS(PT_IS_CROSSED)
    if (face == PT_OUTSIDE_FACE) {
        PT_CLOSED_SHAPES(PT_IS_ENTERED)
        __builtin_unreachable();
    }
    const double end[3] = {offset[0] + displacement[0], offset[1] + displacement[1],
                           offset[2] + displacement[2]};
    return pt_face_gap(wall, face, end).distance <= 0.0;
}

/* A bound on the contacts that one copy of a sheet has within `reach` of a centre; 0 if none of it is. */
PT_SHARED uint32_t pt_most_contacts(const pt_wall *wall, const double offset[3], double reach) {
#define PT_MOST_CONTACTS(value, name) PT_CALL_SHAPE(value, name, most_contacts, offset, reach)
    PT_SHEETS(PT_MOST_CONTACTS)
    __builtin_unreachable();
}

PT_SHARED bool pt_is_near_sheet(const pt_wall *wall, const pt_pose *pose, const double arm[3], double reach) {
    const uint32_t seams = pt_seams_near(wall->repeat, arm, reach);
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, seams)) {
        double offset[3];
        pt_image_offset(wall->repeat, pose, arm, image, offset);
        if (pt_most_contacts(wall, offset, reach) > 0)
            return true;
    }
    return false;
}

/* One bit for each face nearer to a centre than `reach`. */
PT_SHARED uint32_t pt_faces_within(const pt_wall *wall, const pt_pose *pose, const double centre[3],
                                   double reach) {
    double arm[3];
    double offset[3];
    pt_wall_arm(wall, pose, centre, arm);
    if (pt_is_sheet(wall->shape))
        return pt_is_near_sheet(wall, pose, arm, reach) ? 1U : 0U;
    pt_to_wall_axes(pose, arm, offset);
    if (pt_is_unbounded(wall->shape))
        return pt_face_gap(wall, 0, offset).distance < reach ? 1U : 0U;
#define PT_FACES_WITHIN(value, name) PT_CALL_SHAPE(value, name, faces_within, offset, reach)
    PT_CLOSED_SHAPES(PT_FACES_WITHIN)
    __builtin_unreachable();
}

/* Likewise for one of a step's walls, and none while that is absent. */
PT_SHARED uint32_t pt_present_faces(const pt_walls *walls, uint32_t index, const double centre[3],
                                    double reach) {
    const pt_wall *wall = &walls->at[index];
    return pt_is_during(walls->time, wall->from, wall->until)
               ? pt_faces_within(wall, pt_pose_of(walls->poses, wall), centre, reach)
               : 0U;
}

/* For a closed wall. */
PT_SHARED bool pt_is_outside(const pt_wall *wall, const pt_pose *pose, const double point[3]) {
    return pt_faces_within(wall, pose, point, INFINITY) == 1U << PT_OUTSIDE_FACE;
}

#endif
