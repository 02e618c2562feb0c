#include "kernels/device.h"

#include <stdarg.h>
#include <stdio.h>

void pt_device_fail(pt_device *device, const char *format, ...) {
    if (pt_device_failed(device))
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(device->failure, sizeof device->failure, format, values);
    va_end(values);
}

void pt_release(pt_device *device, pt_buffer *buffer) {
    if (buffer->data != NULL)
        device->calls->release(device, buffer->data);
    device->bytes -= buffer->bytes;
    *buffer = (pt_buffer){0};
}

void pt_reserve(pt_device *device, pt_buffer *buffer, size_t bytes) {
    if (pt_device_failed(device) || (buffer->data != NULL && bytes < buffer->bytes))
        return;
    /* A buffer that has grown once is likely to grow again. */
    const size_t margin = buffer->data == NULL ? 0 : bytes / 16;
    const size_t size = (bytes + margin) / 256 * 256 + 256;
    pt_release(device, buffer);
    buffer->data = device->calls->allocate(device, size);
    if (buffer->data == NULL) {
        pt_device_fail(device, "out of %s memory: %.0f MB more were needed, with %.0f MB in use",
                       device->is_gpu ? "GPU" : "main", (double)size / 1e6, (double)device->bytes / 1e6);
        return;
    }
    buffer->bytes = size;
    device->bytes += size;
    if (device->bytes > device->peak_bytes)
        device->peak_bytes = device->bytes;
}

void pt_grow(pt_device *device, pt_buffer *buffer, size_t kept, size_t bytes) {
    if (bytes <= buffer->bytes)
        return;
    pt_buffer grown = {0};
    pt_reserve(device, &grown, bytes + bytes / 8);
    device->calls->copy(device, grown.data, buffer->data, kept);
    pt_release(device, buffer);
    *buffer = grown;
}

#ifndef PT_HAVE_CUDA
pt_device *pt_open_cuda(int index, uint32_t block_size, char why_not[PT_DEVICE_TEXT]) {
    (void)index;
    (void)block_size;
    snprintf(why_not, PT_DEVICE_TEXT, "this build has no CUDA support");
    return NULL;
}
#endif
