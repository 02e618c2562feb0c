/* An OpenGL buffer that CUDA may write. Each call returns NULL, or what went wrong. */
#ifndef PT_INTEROP_H
#define PT_INTEROP_H

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pt_interop {
    struct cudaGraphicsResource *resource; /* NULL while no buffer is registered */
    int gpu;
} pt_interop;

const char *pt_register_buffer(pt_interop *interop, int gpu, unsigned buffer);
void pt_unregister_buffer(pt_interop *interop);

/* Once it returns, OpenGL is done with the buffer and any stream may use it. */
const char *pt_map_buffer(pt_interop *interop, void **data);

/* The work on the buffer must be done. */
const char *pt_unmap_buffer(pt_interop *interop);

#ifdef __cplusplus
}
#endif

#endif
