#include "render/target.h"

void pt_define_texture(GLuint texture, GLint format, pt_size size, const pt_colour *colours) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, size.width, size.height, 0,
                 format == GL_DEPTH_COMPONENT32F ? GL_DEPTH_COMPONENT : GL_RGB, GL_FLOAT, colours);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void pt_bind_texture(int unit, GLuint texture) {
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    glBindTexture(GL_TEXTURE_2D, texture);
}

void pt_free_target(pt_target *old) {
    glDeleteFramebuffers(1, &old->framebuffer);
    glDeleteTextures(1, &old->texture);
    *old = (pt_target){0};
}

void pt_remake_target(pt_target *made, GLint format, pt_size size) {
    pt_free_target(made);
    glGenTextures(1, &made->texture);
    pt_define_texture(made->texture, format, size, NULL);
    glGenFramebuffers(1, &made->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, made->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, made->texture, 0);
}

void pt_begin_target(pt_target onto, pt_colour clear) {
    glBindFramebuffer(GL_FRAMEBUFFER, onto.framebuffer);
    glClearColor(clear.r, clear.g, clear.b, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}
