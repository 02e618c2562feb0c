/* Looking. These leave the particles where they are, on the device, and change nothing. */
#ifndef PARTICLES_LOOK_H
#define PARTICLES_LOOK_H

#include "sim.h"

#define PT_NO_PARTICLE UINT32_MAX

/* One particle. Its id is PT_NO_PARTICLE if there is none such. */
pt_status pt_sim_particle(pt_sim *sim, uint32_t id, pt_particle *particle, pt_error *error);

typedef struct pt_size {
    int width, height;
} pt_size;

#define PT_MAX_PICTURE_SIZE 4096 /* pixels, each way */

/* As pt_scene_view of the scene after any edits, but the layers keep the range of the first state. */
pt_view pt_sim_view(const pt_sim *sim);

/* Draws the particles and walls with no graphics library, and with no legend or maps. `pixels` takes red,
 * green and blue bytes, row by row from the top. Start the view from pt_sim_view. */
pt_status pt_sim_draw(pt_sim *sim, const pt_view *view, pt_size size, uint8_t *pixels, pt_error *error);

#define PT_MAX_CAMERA_SIZE 32768U /* samples, each way */

typedef struct pt_camera {
    double eye[3];
    float right[3], up[3], forward[3]; /* unit vectors */
    float focal;                       /* the eye's distance from the picture, in samples */
    uint32_t width, height;            /* in samples */
} pt_camera;

/* With one sample for each pixel. */
pt_camera pt_camera_of(const pt_view *view, pt_size size);

/* The view's own distance, or else the one that fits its stage. */
double pt_view_distance(const pt_view *view, pt_size size);

/* Into eye space: x to the right, y up and z forward. */
void pt_turn_to_eye(const pt_camera *camera, const double direction[3], float turned[3]);
void pt_place_from_eye(const pt_camera *camera, const double point[3], float place[3]);

/* How far in the world a move across the picture goes, at a depth. y is up. */
void pt_pixels_to_world(const pt_camera *camera, double x, double y, double depth, double shift[3]);

/* Whether a plane, given in eye space, is seen from above and is level enough to draw as a floor. */
bool pt_is_floor(const pt_camera *camera, const float place[3], const float normal[3]);

/* A cast sends a ray through the middle of each sample, and records the nearest particle. Every back end
 * gives the same bits. All are set where the ray meets nothing; otherwise:
 *
 * - 0 to 9 and 10 to 19: how far right of the centre and above it the ray passes, from -1 to 1 radius.
 * - 20 to 27: the place on the colour bar, or the category modulo 256.
 * - 28 to 30: how much of the sample the spin mark covers.
 * - 31: set for the chosen particle.
 * - 32 to 63: the depth along `forward`, as a float. */
typedef struct pt_cast_def {
    pt_camera camera;
    pt_view view;          /* for its colouring and clip plane */
    uint32_t chosen_id;    /* or PT_NO_PARTICLE */
    float smallest_marked; /* the radius, in samples, from which a particle shows its spin */
    uint64_t *samples;     /* row by row, from the bottom */
    bool samples_on_gpu;   /* in the memory of the simulation's own GPU */
} pt_cast_def;

/* Of the particles that are not clipped away. With none, each minimum is above its maximum. */
typedef struct pt_cast {
    pt_bounds bounds;
    double range[2];     /* of the field */
    uint32_t covered[4]; /* left, bottom, right and top of a rectangle that holds every hit */
} pt_cast;

pt_cast_def pt_default_cast_def(void);
pt_status pt_sim_cast(pt_sim *sim, const pt_cast_def *def, pt_cast *cast, pt_error *error);

/* The particle seen at a point, given in samples from the bottom left; or PT_NO_PARTICLE. */
pt_status pt_sim_pick(pt_sim *sim, const pt_cast_def *def, double x, double y, uint32_t *id, pt_error *error);

#endif
