/* In place of interop.cu, in a build without CUDA. */
#include "render/interop.h"

#define REFUSAL "this build has no CUDA support"

const char *pt_register_buffer(pt_interop *interop, int gpu, unsigned buffer) {
    (void)buffer;
    *interop = (pt_interop){.gpu = gpu};
    return REFUSAL;
}

void pt_unregister_buffer(pt_interop *interop) {
    (void)interop;
}

const char *pt_map_buffer(pt_interop *interop, void **data) {
    (void)data;
    return pt_unmap_buffer(interop);
}

const char *pt_unmap_buffer(pt_interop *interop) {
    (void)interop;
    return REFUSAL;
}
