/* Casting pictures in a test, and reading their samples as the public header lays them out. */
#ifndef TESTS_PICTURE_H
#define TESTS_PICTURE_H

#include "tests/support/trial.h"

#define NO_HIT UINT64_MAX

typedef struct picture {
    pt_cast_def def;
    pt_cast cast;
} picture;

/* An upright, right-handed camera: right x up = -forward. */
pt_camera camera_at(const double eye[3], const double target[3], double focal, uint32_t width,
                    uint32_t height);

/* With the scene's own view, and no spin marks. */
pt_cast_def cast_def_of(trial run, pt_camera camera);

picture cast_picture(trial run, pt_cast_def def);
size_t hit_count(picture seen);
void assert_same_picture(picture actual, picture expected, const char *what);

/* The sample in which a point of the world appears. */
uint64_t sample_at(picture seen, const double point[3]);

/* In the world's axes, through a point of the picture. Its length along `forward` is 1. */
void ray_through(const pt_camera *camera, double x, double y, double ray[3]);

double depth_of(uint64_t sample);        /* infinite with no hit */
double miss_of(uint64_t sample, int up); /* in radii: to the right, or upwards */
unsigned shade_of(uint64_t sample);
unsigned mark_of(uint64_t sample);
bool is_chosen(uint64_t sample);

#endif
