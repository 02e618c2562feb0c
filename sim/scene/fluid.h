/* The fluid around the particles. */
#ifndef PT_SCENE_FLUID_H
#define PT_SCENE_FLUID_H

#include "sim/scene/scene.h"

/* Also gives it to the model. */
bool pt_read_fluid(pt_scene *scene, pt_error *error);

pt_fluid_info pt_describe_fluid(const pt_scene *scene);

/* `file_name` is the scene file's, or NULL for a snapshot. */
void pt_write_fluid(const pt_scene *scene, const char *file_name, FILE *stream);

/* A bound on that of its grains in still fluid; infinite in a scene with none. */
double pt_terminal_speed(const pt_scene *scene, const pt_material *material);

/* The most that drag and buoyancy can give a particle, or let it gain in an endless fall. */
double pt_speed_from_fluid(const pt_scene *scene);

/* At which drag changes a grain's velocity, at most, in 1/s. Given the expected speed. */
double pt_drag_rate(const pt_scene *scene, const pt_material *material);

#endif
