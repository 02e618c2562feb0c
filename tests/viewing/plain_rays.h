/* Every ray against every sphere, in double precision: what a cast must agree with. */
#ifndef TESTS_PLAIN_RAYS_H
#define TESTS_PLAIN_RAYS_H

#include "tests/support/picture.h"

/* Checks every sample, the bounds, and picks spread over the picture. */
void check_against_plain_rays(trial run, picture seen);

#endif
