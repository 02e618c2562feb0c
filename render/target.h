/* Textures, and framebuffers that draw into one. Making either binds it to the active texture unit. */
#ifndef PT_TARGET_H
#define PT_TARGET_H

#include "render/program.h"

typedef struct pt_target {
    GLuint framebuffer, texture;
} pt_target;

/* `colours` may be NULL. */
void pt_define_texture(GLuint texture, GLint format, pt_size size, const pt_colour *colours);
void pt_bind_texture(int unit, GLuint texture);

void pt_remake_target(pt_target *made, GLint format, pt_size size);
void pt_free_target(pt_target *old);

/* Binds it and clears it. */
void pt_begin_target(pt_target onto, pt_colour clear);

#endif
