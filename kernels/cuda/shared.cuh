/* A GPU that an ensemble shares. */
#ifndef PT_CUDA_SHARED_CUH
#define PT_CUDA_SHARED_CUH

#include "kernels/cuda/launch.cuh"
#include "kernels/sharing/dispatch.h"

struct shared_stream {
    cudaStream_t stream;
    cudaEvent_t end; /* of its group */
};

struct pt_shared_gpu {
    cuda_device *first; /* the pattern for the members' devices. Its stream serves the pool */
    cudaMemPool_t pool; /* since cudaFree would stall every member */
    shared_stream streams[PT_STREAMS];
    pt_dispatcher *dispatcher;
    char *rows_on_host, *rows_on_gpu; /* of all queues; the first is page-locked, and kernels reach it too */
    bool is_taken[PT_MOST_SHARERS];   /* for each queue */
};

#endif
