/* The wall `body` that the tests of rigid bodies share, and reading its turn. */
#ifndef TESTS_BRICK_H
#define TESTS_BRICK_H

#include "tests/support/trial.h"

#define BRICK "box: {min: [-0.01, -0.02, -0.005], max: [0.01, 0.02, 0.005]}"
#define FLAP_INERTIA (1e-4 + 0.3 * 0.05 * 0.05) /* about its hinge */

/* Overrides that make the wall, with these keys of its `body`. The flap is a brick, hinged 50 mm above. */
const char *body(const char *shape, const char *keys);
const char *flap(const char *keys);

double angle_about(pt_wall_state state, int axis);
void angular_momentum(const pt_body_info *info, pt_wall_state state, double momentum[3]);

#endif
