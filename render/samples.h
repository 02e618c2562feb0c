/* The buffer that a cast fills and the shaders read, and the way between them. */
#ifndef PT_SAMPLES_H
#define PT_SAMPLES_H

#include "render/errors.h"
#include "render/interop.h"

#include <GL/glew.h>

typedef struct pt_samples {
    GLuint buffer, texture;
    size_t capacity, bytes;
    pt_interop interop;
    uint64_t *on_host;
    char why_host_copy[256]; /* once set, interop is not tried again */
} pt_samples;

/* Sets where the cast is to write. */
bool pt_lend_samples(pt_samples *samples, const pt_sim_info *info, pt_cast_def *def, pt_error *error);

/* Hands them to OpenGL, and leaves their texture bound. */
bool pt_return_samples(pt_samples *samples, pt_error *error);

void pt_free_samples(pt_samples *samples);

/* Returns false. */
bool pt_no_memory_for_picture(size_t bytes, pt_error *error);

#endif
