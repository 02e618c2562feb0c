#include "tests/physics/brick.h"

#include "kernels/physics/placement.h"

const char *body(const char *shape, const char *keys) {
    return text("walls.body={%s, body: {%s}}", shape, keys);
}

const char *flap(const char *keys) {
    return body(BRICK,
                text("mass: 0.3, inertia: [1e-4, 1e-4, 2e-4], pivot: [0, 0, 0.05], free: [ry], %s", keys));
}

double angle_about(pt_wall_state state, int axis) {
    return 2 * atan2(state.turn[1 + axis], state.turn[0]);
}

void angular_momentum(const pt_body_info *info, pt_wall_state state, double momentum[3]) {
    double own[3];
    pt_turn_back(state.turn, state.spin, own);
    for (int axis = 0; axis < 3; axis++)
        momentum[axis] = pt_dot3(info->inertia[axis], own);
    pt_turn_vector(state.turn, momentum, momentum);
}
