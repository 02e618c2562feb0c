/* The back-end interface: memory, a scan, and the passes. All else about a run is the same code on each.
 *
 * Calls are queued in order, and only a download waits. The first failure is kept in `failure` and turns
 * every later call into nothing, so a caller need only look before it trusts what it has downloaded. */
#ifndef PT_DEVICE_H
#define PT_DEVICE_H

#include "kernels/device/passes.h"

#ifdef __cplusplus
extern "C" {
#endif

#define PT_DEVICE_TEXT 320

typedef struct pt_device pt_device;

typedef struct pt_device_calls {
    void *(*allocate)(pt_device *device, size_t bytes); /* NULL if out of memory */
    void (*release)(pt_device *device, void *data);
    void (*upload)(pt_device *device, void *to, const void *from, size_t bytes);
    void (*download)(pt_device *device, void *to, const void *from, size_t bytes);
    void (*copy)(pt_device *device, void *to, const void *from, size_t bytes); /* within the device */
    void (*fill)(pt_device *device, void *data, int byte, size_t bytes);
    /* Turns counts into starts, in place, with the total in values[count]. Sums stick at PT_NONE. */
    void (*scan)(pt_device *device, uint32_t *values, uint32_t count);
    /* Over `count` items. `args` has the type in the pass's row. */
    void (*run)(pt_device *device, pt_pass pass, uint32_t count, const void *args);
    void (*close)(pt_device *device);
    /* Main memory that downloads reach at full speed, or NULL. It may outlive the device. */
    void *(*allocate_host)(pt_device *device, size_t bytes);
    void (*release_host)(void *data);
    /* Likewise, the device's own memory for a user to keep. Any thread may release it. */
    void *(*allocate_kept)(pt_device *device, size_t bytes);
    void (*release_kept)(void *data);
    void (*wait)(pt_device *device); /* for all that is queued, by a user on CUDA's default stream too */
} pt_device_calls;

/* Why a device has failed, if that was for want of memory. */
typedef struct pt_shortage {
    bool happened, on_gpu;
    size_t wanted, held;    /* the first is 0 where it is not known */
    size_t free, gpu_total; /* likewise the second */
} pt_shortage;

/* The first member of each back end's own struct. */
struct pt_device {
    const pt_device_calls *calls;
    bool is_gpu;
    bool is_shared;   /* its launches are merged with those of an ensemble's other members */
    int gpu;          /* which */
    uint32_t threads; /* on the CPU */
    char name[PT_DEVICE_TEXT];
    char failure[PT_DEVICE_TEXT];
    pt_shortage shortage;
    size_t bytes, peak_bytes;
    size_t main_memory; /* the most that the process can fill before the system kills it, or 0 */
};

typedef struct pt_no_gpu {
    char why[PT_DEVICE_TEXT];
    bool has_failed; /* there is one, but it is full, busy or broken */
} pt_no_gpu;

/* `block_size` is the number of particles handed out at once, a multiple of PT_SLICE. 0 picks a default, for
 * `threads` too. Each returns NULL if it cannot start. */
pt_device *pt_open_cpu(uint32_t threads, uint32_t block_size);
pt_device *pt_open_cuda(int index, uint32_t block_size, pt_no_gpu *refusal);

/* A GPU that an ensemble shares. Each member has a device on it, and closes that first. */
#define PT_MOST_SHARERS 256U /* at once */
typedef struct pt_shared_gpu pt_shared_gpu;
pt_shared_gpu *pt_open_shared_gpu(int index, uint32_t block_size, size_t *free_bytes, pt_no_gpu *refusal);
pt_device *pt_share_gpu(pt_shared_gpu *gpu);
void pt_close_shared_gpu(pt_shared_gpu *gpu);

/* For a job on the side, with the threads that so many particles are worth. */
pt_device *pt_open_cpu_for(size_t particles, size_t main_memory);

/* OpenMP ends the process if it cannot start a thread. This tries `wanted` more first, and gives that number
 * or a safe lower one. */
uint32_t pt_startable_threads(uint32_t wanted);

static inline bool pt_device_failed(const pt_device *device) {
    return device->failure[0] != '\0';
}

void pt_device_fail(pt_device *device, const char *format, ...) __attribute__((format(printf, 2, 3)));
void pt_device_lacks(pt_device *device, bool on_gpu, size_t wanted);

/* In bytes. `filled` leaves out the pages of files, which the system can take back. */
typedef struct pt_memory_use {
    size_t mapped, filled;
} pt_memory_use;

pt_memory_use pt_process_memory(void);

/* Linux grants memory that it does not have, and kills the process that then fills it. */
bool pt_can_fill(const pt_device *device, size_t bytes);

/* Zeroed main memory. NULL, with the device's failure set, if there is too little. */
void *pt_host_memory(pt_device *device, size_t count, size_t size);

typedef struct pt_buffer {
    void *data;
    size_t bytes;
} pt_buffer;

#define PT_READ_AHEAD 12U /* a vector that starts at the last word reads so far past it */

/* Returns memory for `bytes`, and PT_READ_AHEAD more. Growing discards the contents. */
void *pt_reserve(pt_device *device, pt_buffer *buffer, size_t bytes);
/* Likewise, but keeps the first `kept` bytes. */
void pt_grow(pt_device *device, pt_buffer *buffer, size_t kept, size_t bytes);
void pt_release(pt_device *device, pt_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
