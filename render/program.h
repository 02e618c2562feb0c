/* Shader programs, and what all of them are told about a picture. */
#ifndef PT_PROGRAM_H
#define PT_PROGRAM_H

#include "render/camera.h"
#include "sim/base/error.h"

#include <GL/glew.h>

enum { PT_UNIT_SAMPLES, PT_UNIT_NEARNESS, PT_UNIT_OCCLUSION, PT_UNIT_PALETTE };

typedef struct pt_setting {
    pt_camera camera; /* in pixels */
    int detail;       /* samples along each side of a pixel */
    float grain_radius;
    float nearest; /* the depth at which walls are cut off */
    bool occluding;
} pt_setting;

/* From two files in assets/shaders. */
bool pt_build_program(const char *vertex, const char *fragment, GLuint *program, pt_error *error);

void pt_use_program(GLuint program, const pt_setting *setting);

/* Runs the program in use for the pixels from (left, bottom) up to (right, top). */
void pt_fill_rectangle(uint32_t left, uint32_t bottom, uint32_t right, uint32_t top);

#endif
