/* A sphere that is steered from outside. It yields to nothing, so it keeps clear of other walls and stops at
 * a jam. */
#ifndef PT_STEERING_H
#define PT_STEERING_H

#include "kernels/physics/driver.h"
#include "kernels/physics/space.h"

#define PT_JAMMED_OVERLAP 0.36F /* of a particle's radius; a run is unstable at 1 */

typedef struct pt_steering {
    double to[3];
    double stride;    /* its way in a step, or 0 for a wall at rest */
    double clearance; /* that it keeps from other walls */
} pt_steering;

/* Whether a sphere is in the domain, and `clearance` away from all walls but one. */
PT_SELDOM bool pt_is_clear_of_walls(const pt_space *space, const pt_walls *walls, uint32_t apart,
                                    const double centre[3], double radius, double clearance) {
    double low[3];
    double high[3];
    pt_to_metres(space, space->lowest, low);
    pt_to_metres(space, space->highest, high);
    for (int axis = 0; axis < 3; axis++)
        if (!(centre[axis] - radius >= low[axis] && centre[axis] + radius <= high[axis]))
            return false;
    for (uint32_t k = 0; k < walls->count; k++)
        if (k != apart && pt_present_faces(walls, k, centre, radius + clearance) != 0)
            return false;
    return true;
}

/* Axis by axis, so that it slides along a wall that is in its way. `jam` is the force of the particles while
 * any is jammed against it, and otherwise NULL. */
PT_SHARED void pt_steer(const pt_space *space, const pt_walls *walls, uint32_t index,
                        const pt_steering *steering, const double *jam, double dt, pt_stroke *stroke) {
    const pt_wall *wall = &walls->at[index];
    const double radius = wall->half_size[0];
    double centre[3];
    double way[3];
    pt_scale_add3(stroke->shift, 1, wall->point, centre);
    pt_sub3(steering->to, centre, way);
    const double length = sqrt(pt_dot3(way, way));
    const bool moves = steering->stride > 0 && length > 1e-3 * steering->stride;
    const bool was_clear =
        moves && pt_is_clear_of_walls(space, walls, index, centre, radius, steering->clearance);
    for (int axis = 0; axis < 3; axis++) {
        const double was = centre[axis];
        way[axis] *= moves ? fmin(1.0, steering->stride / length) : 0;
        centre[axis] += way[axis];
        if (was_clear && !pt_is_clear_of_walls(space, walls, index, centre, radius, steering->clearance)) {
            centre[axis] = was;
            way[axis] = 0;
        }
    }
    const bool is_held = jam != NULL && pt_dot3(jam, way) < 0;
    for (int axis = 0; axis < 3; axis++) {
        stroke->velocity[axis] = is_held ? 0 : way[axis] / dt;
        stroke->shift[axis] += is_held ? 0 : way[axis];
    }
}

#endif
