/* A random scene while it is written. A call makes at most one draw among its arguments, whose order is the
 * compiler's choice. */
#ifndef TESTS_RANDOM_DRAFT_H
#define TESTS_RANDOM_DRAFT_H

#include "tests/random/scenes.h"

/* All else is drawn in proportion to these, so that sand and boulders are alike stable. */
typedef struct draft {
    dice *luck;
    FILE *yaml;
    double radius; /* the largest */
    double side;   /* of the cube at the origin in which things happen */
    double speed, density;
    bool hertz, periodic[3];
    bool slides, rolls, sticks, is_damped;
    int materials;
    makeup grains;
    laws added;
    bool is_curved, has_contents; /* the plastic law's exponent is 1.5; bridges follow a liquid_content */
    double stiffness, force;      /* of a typical contact, and of a typical impact */
    bool is_discrete;             /* the last sizes */
} draft;

double grain_mass(const draft *scene);
double while_of(const draft *scene); /* about as long as a scene runs */

/* Each puts a key and a value between the bounds. Places and lengths are in sides. */
void put_number(draft *scene, const char *key, double low, double high);
void put_vector(draft *scene, const char *key, double low, double high);
void put_place(draft *scene, const char *key, double low, double high);
void put_length(draft *scene, const char *key, double low, double high);

void put_end(draft *scene); /* of an inner map */
void end_entry(draft *scene);

/* shapes.c */
void put_shapes(draft *scene);
bool put_any_shape(draft *scene); /* of a group or emitter; false if it stays a sphere */
void put_bonds(draft *scene);
void put_group_load(draft *scene);

/* laws.c. None draws anything in a scene that lacks its law. */
void put_added_coefficients(draft *scene);
void put_temperature(draft *scene);
void put_fluid(draft *scene);

#endif
