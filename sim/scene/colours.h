/* What a picture can be coloured by: a row for each pt_field. */
#ifndef PT_SCENE_COLOURS_H
#define PT_SCENE_COLOURS_H

#include "kernels/raycast/shade.h"
#include "sim/scene/scene.h"

typedef struct pt_colour_def {
    pt_field_info info;
    pt_shown shown;
} pt_colour_def;

/* Its name is NULL past the last. */
pt_colour_def pt_colour_def_of(pt_field field);

#endif
