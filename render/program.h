/* Shader programs, and what all of them are told about a picture. */
#ifndef PT_PROGRAM_H
#define PT_PROGRAM_H

#include "render/errors.h"

#include <GL/glew.h>

enum {
    PT_UNIT_SAMPLES,
    PT_UNIT_NEARNESS,
    PT_UNIT_OCCLUSION,
    PT_UNIT_PALETTE,
    PT_UNIT_MAP_VALUES,
    PT_UNIT_MAP_PALETTE,
    PT_UNIT_MAP_LAYER,
    PT_UNIT_MAP_NEARNESS
};

typedef struct pt_setting {
    pt_camera camera; /* in pixels */
    int detail;       /* samples along each side of a pixel */
    float particle_radius;
    float nearest; /* the depth at which walls are cut off */
    bool occluding;
    uint64_t step; /* at which walls are shown */
} pt_setting;

/* False if a call has failed since the last check. */
bool pt_check_graphics(const char *doing, pt_error *error);

/* From two files in assets/shaders. */
bool pt_build_program(const char *vertex, const char *fragment, GLuint *program, pt_error *error);

/* Likewise, with a geometry shader between them unless that is NULL. */
bool pt_build_program_with(const char *vertex, const char *geometry, const char *fragment, GLuint *program,
                           pt_error *error);

void pt_use_program(GLuint program, const pt_setting *setting);

/* The same, with the colours and the line width of walls. */
void pt_use_wall_program(GLuint program, const pt_view *view, const pt_setting *setting);
float pt_half_line_width(const pt_camera *camera); /* in pixels */

void pt_fill_buffer(GLenum target, GLuint buffer, size_t size, const void *data);

/* Runs the program in use for the pixels from (left, bottom) up to (right, top). */
void pt_fill_rectangle(uint32_t left, uint32_t bottom, uint32_t right, uint32_t top);

#endif
