/* Stands in for the back end in a build without CUDA. */
#include "kernels/device/device.h"

#ifndef PT_HAVE_CUDA
pt_device *pt_open_cuda(int index, uint32_t block_size, pt_no_gpu *refusal) {
    (void)index;
    (void)block_size;
    *refusal = (pt_no_gpu){.why = "this build has no CUDA support"};
    return NULL;
}

pt_shared_gpu *pt_open_shared_gpu(int index, uint32_t block_size, size_t *free_bytes, pt_no_gpu *refusal) {
    *free_bytes = 0;
    pt_open_cuda(index, block_size, refusal);
    return NULL;
}

pt_device *pt_share_gpu(pt_shared_gpu *gpu) {
    (void)gpu;
    return NULL;
}

void pt_close_shared_gpu(pt_shared_gpu *gpu) {
    (void)gpu;
}
#endif
