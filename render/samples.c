#include "render/samples.h"

#include "render/program.h"

#include <stdio.h>
#include <stdlib.h>

static bool is_shared(const pt_samples *samples) {
    return samples->why_host_copy[0] == '\0';
}

bool pt_no_memory_for_picture(size_t bytes, pt_error *error) {
    return PT_FAIL(error, PT_FAILED, "out of main memory: a picture needs %zu MB more; use a smaller --size",
                   bytes / 1000000 + 1);
}

static bool grow(pt_samples *samples, const pt_sim_info *info, pt_error *error) {
    pt_free_samples(samples);
    glGenBuffers(1, &samples->buffer);
    glGenTextures(1, &samples->texture);
    glBindBuffer(GL_TEXTURE_BUFFER, samples->buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)samples->bytes, NULL,
                 is_shared(samples) ? GL_DYNAMIC_COPY : GL_STREAM_DRAW);
    if (!pt_check_graphics("making room for a picture", error))
        return false;
    const char *refusal =
        is_shared(samples) ? pt_register_buffer(&samples->interop, info->gpu, samples->buffer) : NULL;
    if (refusal != NULL)
        snprintf(samples->why_host_copy, sizeof samples->why_host_copy,
                 "CUDA cannot share a buffer with OpenGL on %s (%s)", (const char *)glGetString(GL_RENDERER),
                 refusal);
    if (!is_shared(samples) && (samples->on_host = malloc(samples->bytes)) == NULL)
        return pt_no_memory_for_picture(samples->bytes, error);
    samples->capacity = samples->bytes;
    return true;
}

bool pt_lend_samples(pt_samples *samples, const pt_sim_info *info, pt_cast_def *def, pt_error *error) {
    if (is_shared(samples) && info->backend != PT_BACKEND_CUDA) {
        snprintf(samples->why_host_copy, sizeof samples->why_host_copy, "the back end is the CPU");
        samples->capacity = 0;
    }
    samples->bytes = sizeof(uint64_t) * def->camera.width * def->camera.height;
    const bool on_other_gpu = is_shared(samples) && samples->interop.gpu != info->gpu;
    if ((samples->bytes > samples->capacity || on_other_gpu) && !grow(samples, info, error))
        return false;
    void *data = samples->on_host;
    const char *failure = is_shared(samples) ? pt_map_buffer(&samples->interop, &data) : NULL;
    def->samples = data;
    def->samples_on_gpu = is_shared(samples);
    return failure == NULL ||
           PT_FAIL(error, PT_FAILED, "the GPU failed while mapping a picture: %s", failure);
}

bool pt_return_samples(pt_samples *samples, pt_error *error) {
    const char *failure = is_shared(samples) ? pt_unmap_buffer(&samples->interop) : NULL;
    if (!is_shared(samples)) {
        glBindBuffer(GL_TEXTURE_BUFFER, samples->buffer);
        glBufferSubData(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)samples->bytes, samples->on_host);
    }
    glBindTexture(GL_TEXTURE_BUFFER, samples->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RG32UI, samples->buffer);
    return failure == NULL ||
           PT_FAIL(error, PT_FAILED, "the GPU failed while unmapping a picture: %s", failure);
}

void pt_free_samples(pt_samples *samples) {
    pt_unregister_buffer(&samples->interop);
    glDeleteTextures(1, &samples->texture);
    glDeleteBuffers(1, &samples->buffer);
    free(samples->on_host);
    samples->on_host = NULL;
    samples->texture = samples->buffer = 0;
    samples->capacity = 0;
}
