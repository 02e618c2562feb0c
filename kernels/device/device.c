#include "kernels/device/device.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define BYTES_WORTH_CHECKING (1U << 20)

void pt_device_fail(pt_device *device, const char *format, ...) {
    if (pt_device_failed(device))
        return;
    va_list values;
    va_start(values, format);
    vsnprintf(device->failure, sizeof device->failure, format, values);
    va_end(values);
}

void pt_device_lacks(pt_device *device, bool on_gpu, size_t wanted) {
    if (pt_device_failed(device))
        return;
    device->shortage.happened = true;
    device->shortage.on_gpu = on_gpu;
    device->shortage.wanted = wanted;
    device->shortage.held = device->bytes;
    pt_device_fail(device, "out of %s memory", on_gpu ? "GPU" : "main");
}

pt_memory_use pt_process_memory(void) {
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file != NULL) {
        (void)!fgets(text, sizeof text, file);
        fclose(file);
    }
    char *next = text;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t mapped = strtoull(next, &next, 10);
    const size_t resident = strtoull(next, &next, 10);
    return (pt_memory_use){mapped * page, (resident - strtoull(next, NULL, 10)) * page};
}

bool pt_can_fill(const pt_device *device, size_t bytes) {
    return device->main_memory == 0 || bytes < BYTES_WORTH_CHECKING ||
           pt_process_memory().filled + bytes <= device->main_memory;
}

void *pt_host_memory(pt_device *device, size_t count, size_t size) {
    void *data = pt_can_fill(device, count * size) ? calloc(count + 1, size) : NULL;
    if (data == NULL)
        pt_device_lacks(device, false, (count + 1) * size);
    return data;
}

static void *wait_at(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

uint32_t pt_startable_threads(uint32_t wanted) {
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_t *threads = calloc((size_t)wanted + 1, sizeof *threads);
    uint32_t started = 0;
    pthread_mutex_lock(&gate);
    while (threads != NULL && started < wanted &&
           pthread_create(&threads[started], NULL, wait_at, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (uint32_t k = 0; k < started; k++)
        pthread_join(threads[k], NULL);
    free(threads);
    /* Their stacks may have taken all the address space, and the particles need most of it. */
    return started == wanted ? wanted : started / 4;
}

void pt_release(pt_device *device, pt_buffer *buffer) {
    if (buffer->data != NULL)
        device->calls->release(device, buffer->data);
    device->bytes -= buffer->bytes;
    *buffer = (pt_buffer){0};
}

void *pt_reserve(pt_device *device, pt_buffer *buffer, size_t bytes) {
    if (pt_device_failed(device) || (buffer->data != NULL && bytes + PT_READ_AHEAD <= buffer->bytes))
        return buffer->data;
    /* A buffer that has grown once is likely to grow again. On a shared GPU, what it leaves is not used
     * again. */
    const size_t margin = buffer->data == NULL ? 0 : bytes / (device->is_shared ? 2 : 16);
    const size_t size = (bytes + margin + PT_READ_AHEAD + 255) / 256 * 256;
    pt_release(device, buffer);
    buffer->data = device->calls->allocate(device, size);
    if (buffer->data == NULL) {
        pt_device_lacks(device, device->is_gpu, size);
        return NULL;
    }
    buffer->bytes = size;
    device->bytes += size;
    if (device->bytes > device->peak_bytes)
        device->peak_bytes = device->bytes;
    return buffer->data;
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
