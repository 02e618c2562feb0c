#include "sim/scene/posed_shapes.h"

#include "sim/base/numbers.h"

#define MOST_ORIENTATIONS 4096U
#define ROUNDING_OF_REACH 1e-6 /* a single layer fits, however its radius and orientation were rounded */

pt_posed_shape pt_pose_particle(const pt_scene *scene, const pt_state *state, size_t i) {
    double centre[3];
    pt_to_metres(&scene->model.space, state->particles[i].position, centre);
    return pt_pose_shape(scene, pt_shape_at(&state->fields, i), centre, state->particles[i].radius,
                         pt_orientation_of(&state->fields, i));
}

void pt_include_posed(pt_bounds *bounds, const pt_posed_shape *posed) {
    for (uint32_t k = 0; k < posed->count; k++) {
        const pt_shape_sphere sphere = pt_posed_sphere(posed, k);
        pt_include(bounds, sphere.centre, sphere.radius);
    }
}

/* Returns its squared distance from the middle, which is not 0. */
static double draw_in_disc(uint64_t key, double point[2]) {
    for (uint64_t draw = 0;; draw += 2) {
        point[0] = 2 * pt_uniform(key, draw) - 1;
        point[1] = 2 * pt_uniform(key, draw + 1) - 1;
        const double squared = point[0] * point[0] + point[1] * point[1];
        if (squared > 0 && squared < 1)
            return squared;
    }
}

/* By Marsaglia's method (1972), which needs no trigonometry. */
static void draw_turn(uint64_t key, double turn[4]) {
    const double first = draw_in_disc(pt_subkey(key, 0), turn);
    const double stretch = sqrt((1 - first) / draw_in_disc(pt_subkey(key, 1), turn + 2));
    turn[2] *= stretch;
    turn[3] *= stretch;
}

pt_orientation pt_draw_orientation(const pt_orientation_def *given, uint64_t key) {
    double turn[4];
    memcpy(turn, given->turn, sizeof turn);
    if (given->is_random)
        draw_turn(key, turn);
    const double length = sqrt(turn[0] * turn[0] + pt_dot3(turn + 1, turn + 1));
    return (pt_orientation){
        (float)(turn[0] / length),
        {(float)(turn[1] / length), (float)(turn[2] / length), (float)(turn[3] / length)}};
}

bool pt_orient_to_fit(const pt_scene *scene, uint32_t shape, double radius, const pt_orientation_def *given,
                      const pt_extent *extent, uint64_t key, pt_orientation *found, pt_bounds *bounds) {
    const double rounding = ROUNDING_OF_REACH * radius * scene->shapes[shape].reach;
    for (uint32_t draw = 0; draw < (given->is_random ? MOST_ORIENTATIONS : 1); draw++) {
        *found = pt_draw_orientation(given, pt_subkey(key, draw));
        const pt_posed_shape posed = pt_pose_shape(scene, shape, (const double[3]){0}, radius, *found);
        *bounds = pt_posed_bounds(&posed);
        bool fits = true;
        for (int axis = 0; axis < 3; axis++)
            fits &= extent->wraps[axis] ||
                    bounds->max[axis] - bounds->min[axis] - rounding <= extent->max[axis] - extent->min[axis];
        if (fits)
            return true;
    }
    return false;
}

bool pt_check_shape_fits(const pt_scene *scene, uint32_t shape, double radius,
                         const pt_orientation_def *given, const pt_extent *extent, const pt_node *node,
                         pt_error *error) {
    pt_orientation found;
    pt_bounds bounds;
    if (pt_orient_to_fit(scene, shape, radius, given, extent, 0, &found, &bounds))
        return true;
    double sides[3];
    double needed[3];
    pt_sub3(extent->max, extent->min, sides);
    pt_sub3(bounds.max, bounds.min, needed);
    const pt_short_text need =
        given->is_random
            ? pt_print("reaches %g m from its centre, and fits at few orientations or none",
                       radius * scene->shapes[shape].reach)
            : pt_print("needs %g by %g by %g m as it is turned", needed[0], needed[1], needed[2]);
    return PT_REFUSE(
        error, node,
        "has %g by %g by %g m inside the domain, too little for the shape '%s', which %s; make it "
        "larger, or give an 'orientation' that fits",
        fmax(0, sides[0]), fmax(0, sides[1]), fmax(0, sides[2]), scene->shapes[shape].name, need.text);
}
