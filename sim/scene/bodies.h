/* Walls that answer the particles, and walls that are parts of others. */
#ifndef PT_BODIES_H
#define PT_BODIES_H

#include "sim/scene/scene.h"

extern const char *const pt_coordinate_names[PT_COORDINATES];

/* A wall's `body`. Its angles are in degrees. */
struct pt_body_def {
    double mass, density, inertia[6], center[3], pivot[3]; /* NaN where not given */
    uint32_t free;                                         /* a bit for each coordinate */
    double velocity[3], spin[3];                           /* NaN where not given */
    pt_timed force, torque;
    double spring[PT_COORDINATES], damping[PT_COORDINATES], start[PT_COORDINATES];
    pt_interval limits[PT_COORDINATES];

    pt_body_info found; /* its mass is 0 until the walls are first resolved */
};

/* In the engine's units, for each of the scene's. */
static inline double pt_coordinate_unit(int coordinate) {
    return coordinate < PT_FIRST_ANGLE ? 1 : PT_PI / 180;
}

/* Turns about several axes do not add up, so such angles are the parts of a rotation vector. */
static inline bool pt_has_several_angles(uint32_t free) {
    return pt_count_bits(free & PT_ANGLE_BITS) > 1;
}

/* read_body.c */
bool pt_read_body(pt_scene *scene, pt_wall_def *wall, pt_error *error);
void pt_put_body(FILE *stream, const pt_body_def *body);

/* body_mass.c. Fills `found`, given the geometry of the model's walls. */
bool pt_weigh_body(pt_scene *scene, const pt_driver *driver, pt_error *error);

/* assemblies.c. Gives each wall its parent, its moves and times with those of its parents, and its `leader`.
 */
bool pt_assemble_walls(pt_scene *scene, pt_error *error);

/* drivers.c. Given the model's walls and tracks. */
bool pt_resolve_drivers(pt_scene *scene, pt_error *error);

/* drivers.c. As if it started at that time. */
pt_drive_state pt_first_drive_state(const pt_scene *scene, const pt_driver *driver, double time);

/* servo_speed.c: once the laws are resolved. Gives each servo that has no `max_speed` its speeds, unless all
 * motions are as a snapshot has them. */
void pt_choose_servo_speeds(pt_scene *scene);

/* body_step.c: once the laws are resolved. */
typedef struct pt_body_needs {
    double speed;     /* that its surface may reach */
    double dt;        /* that follows its springs and contacts well */
    double stable_dt; /* for its springs and dampers */
} pt_body_needs;

pt_body_needs pt_needs_of_body(const pt_scene *scene, const pt_driver *driver);

#endif
