#ifndef PT_ENGINE_INTERNAL_H
#define PT_ENGINE_INTERNAL_H

#include "kernels/engine/engine.h"

pt_arrays pt_engine_arrays(const pt_engine *engine, int side, int list_side);

/* For the step that comes `ahead` steps after the engine's own. */
pt_force_args pt_engine_forces(const pt_engine *engine, uint32_t ahead);
bool pt_refresh_lists(pt_engine *engine);

/* Fixes the skin, the grids and the leash. */
void pt_plan_search(pt_engine *engine, const pt_state *state);
void pt_rebuild(pt_engine *engine);

/* Leaves lists that hold only the stored contacts, for the first rebuild to carry over. */
void pt_upload_state(pt_engine *engine, const pt_state *state);

pt_grain pt_download_grain(pt_engine *engine, bool observed, uint32_t index);

static inline size_t pt_history_bits_bytes(uint32_t particles, uint32_t entries) {
    return ((size_t)pt_first_history_word(pt_slice_count(particles), entries) + 1) * sizeof(uint32_t);
}

static inline void pt_upload_to(pt_device *device, pt_buffer *buffer, const void *from, size_t bytes) {
    pt_reserve(device, buffer, bytes);
    device->calls->upload(device, buffer->data, from, bytes);
}

static inline void pt_reserve_filled(pt_device *device, pt_buffer *buffer, int byte, size_t bytes) {
    pt_reserve(device, buffer, bytes);
    device->calls->fill(device, buffer->data, byte, bytes);
}

#endif
