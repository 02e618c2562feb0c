#include "render/interop.h"

#include <cuda_gl_interop.h>

/* The error is taken off the thread, or the simulation's next launch would report it. */
static const char *outcome(cudaError_t code) {
    (void)cudaGetLastError();
    return code == cudaSuccess ? NULL : cudaGetErrorString(code);
}

const char *pt_register_buffer(pt_interop *interop, int gpu, unsigned buffer) {
    cudaGraphicsResource *resource = NULL;
    cudaError_t code = cudaSetDevice(gpu);
    if (code == cudaSuccess) /* not write-only, since a cast compares depths */
        code = cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone);
    interop->resource = code == cudaSuccess ? resource : NULL;
    interop->gpu = gpu;
    return outcome(code);
}

void pt_unregister_buffer(pt_interop *interop) {
    /* It can fail only once the GPU has, which the simulation reports. */
    if (interop->resource != NULL && outcome(cudaSetDevice(interop->gpu)) == NULL)
        outcome(cudaGraphicsUnregisterResource(interop->resource));
    interop->resource = NULL;
}

const char *pt_map_buffer(pt_interop *interop, void **data) {
    size_t bytes = 0;
    cudaError_t code = cudaSetDevice(interop->gpu);
    if (code == cudaSuccess)
        code = cudaGraphicsMapResources(1, &interop->resource, NULL);
    if (code == cudaSuccess)
        code = cudaGraphicsResourceGetMappedPointer(data, &bytes, interop->resource);
    return outcome(code == cudaSuccess ? cudaStreamSynchronize(NULL) : code);
}

const char *pt_unmap_buffer(pt_interop *interop) {
    const cudaError_t code = cudaSetDevice(interop->gpu);
    return outcome(code == cudaSuccess ? cudaGraphicsUnmapResources(1, &interop->resource, NULL) : code);
}
