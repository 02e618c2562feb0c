/* Random scenes of a few dozen grains, which fall or fly into one another within a few diameters. */
#ifndef TESTS_RANDOM_SCENES_H
#define TESTS_RANDOM_SCENES_H

#include "tests/random/dice.h"

typedef enum surroundings {
    OPEN_SPACE,   /* no gravity, walls or frozen grains, and no edge within reach */
    PERIODIC_GAS, /* the same, but periodic along some axes */
    STILL_ROOM,   /* flat walls that keep the grains in, and nothing that moves or feeds them */
    PLANT         /* any equipment */
} surroundings;

typedef enum makeup {
    SPHERES,
    CLUMPS, /* of several shapes, among spheres */
    BONDED  /* those, with pellets and cement */
} makeup;

/* YAML, with no `dt`. */
const char *draw_scene(dice *luck, surroundings kind, makeup grains);

typedef enum laws { WET = 1, PLASTIC = 2, HOT = 4, IN_A_FLUID = 8 } laws;

/* Likewise, with these laws. The plastic and the hot have no bonds. */
const char *draw_scene_with(dice *luck, surroundings kind, makeup grains, laws added);

/* With a `dt` that is this share of its limit. */
const char *with_dt(const char *yaml, double share);

#endif
