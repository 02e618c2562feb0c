/* Stands in for the back end in a build without CUDA. */
#include "kernels/device/device.h"

#ifndef PT_HAVE_CUDA
pt_device *pt_open_cuda(int index, uint32_t block_size, pt_no_gpu *refusal) {
    (void)index;
    (void)block_size;
    *refusal = (pt_no_gpu){.why = "this build has no CUDA support"};
    return NULL;
}
#endif
