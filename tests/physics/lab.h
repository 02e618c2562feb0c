/* The standard grain in scenes/lab.yaml: placing it, its closed forms, and reading its contacts. */
#ifndef TESTS_LAB_H
#define TESTS_LAB_H

#include "tests/support/trial.h"

#define TWIN "particles.twin={radius: 1e-3, positions: [[0, 0, -1e-3]]}"
#define GRAVITY "gravity=[0, 0, -9.81]"
#define GRAIN_MASS (GRAIN_DENSITY * 4 / 3 * M_PI * GRAIN_RADIUS * GRAIN_RADIUS * GRAIN_RADIUS)
#define GRAIN_WEIGHT (GRAIN_MASS * 9.81)

/* A standard grain, 10 micrometres into a flat wall of its own material. */
#define DEPTH 1e-5
#define PRESSED (GRAIN_RADIUS - DEPTH)
#define PRESSING_FORCE 0.07326

/* Impacts die away, along the surface too. */
#define DAMPED "materials.grain.restitution=0.3", "materials.grain.tangential_damping=1"

enum { XX, YY, ZZ, XY, XZ, YZ }; /* the parts of a stress */

const char *yaml_vector(const double vector[3]);

/* Overrides for one standard grain, in the group `probe`. */
const char *grain_at(const double at[3]);
const char *grain_flying(const double at[3], const double velocity[3]);

/* At DEPTH, for another R*. */
double pressing_force(double effective_radius);

/* Of the centre above a flat wall that bears this load. */
double resting_height(double load);

/* To the step nearest to a time. */
void advance_to(trial run, double time);

/* Of a clump or a bonded sphere. */
void orientation_of(trial run, size_t index, double turn[4]);

pt_wall_state state_of_wall(trial run, size_t wall);
pt_contact_forces contacts_of(trial run);

/* Of the mobile grains whose centres are higher. */
double weight_above(trial run, double height);

/* The run must turn unstable within so many steps. Ends it, and returns the message. */
const char *fault_of(trial run, uint64_t steps);

/* Grains that start at rest must get no contact, and stay so. Ends the run. */
void check_untouched(trial run);

#endif
