#ifndef PT_ENGINE_INTERNAL_H
#define PT_ENGINE_INTERNAL_H

#include "kernels/engine/engine.h"
#include "kernels/engine/grids.h"

#define PT_LONGEST_BATCH 256U

/* How far a reference position may lie ahead of its particle, as a fraction of the displacement limit. It is
 * under 1, so that a particle that rebounds does not force a rebuild at once. */
#define PT_LEAD 0.85F

/* arrays.c */
size_t pt_array_size(const pt_engine *engine, int array); /* for one particle; 0 for a field that is unused */
bool pt_uses_array(const pt_engine *engine, int array);
size_t pt_array_bytes(const pt_engine *engine, int array); /* by the engine's count and last report */
pt_arrays pt_typed_arrays(const pt_engine *engine, void *const arrays[PT_ARRAYS]);
pt_arrays pt_engine_arrays(const pt_engine *engine, int side, int list_side);

/* For the step that comes `ahead` steps after the engine's own. */
pt_force_args pt_engine_forces(const pt_engine *engine, uint32_t ahead);
pt_pose *pt_device_poses(const pt_engine *engine, uint32_t ahead);

static inline int pt_side_of(int array, int side, int list_side) {
    return array < PT_IDENTITIES ? side : array < PT_SLICES ? list_side : 0;
}

static inline void pt_run_pass(const pt_engine *engine, pt_pass pass, uint32_t count, const void *args) {
    engine->device->calls->run(engine->device, pass, count, args);
}

/* batch.c. Brings the lists and the contacts with sheets up to the engine's step, for a pass other than the
 * step. */
bool pt_refresh_contacts(pt_engine *engine);

/* False if the run must stop. A fault is then recorded in the engine. */
bool pt_read_control(pt_engine *engine, pt_control *control);

/* bonds.c. The second fills the fields of fragments, and the rest unless `totals` is NULL. */
void pt_download_bonds(const pt_engine *engine, const pt_force_args *host, const uint32_t *ranks,
                       pt_state *state);
void pt_find_fragments(pt_engine *engine, pt_totals *totals, uint64_t *intact, uint64_t *broken);

/* bonds.c. The particles' indices in the order of their ids, or NULL. The caller frees them. */
uint32_t *pt_invert_ranks(const pt_engine *engine, const uint32_t *ranks);

static inline pt_sphere_id pt_sphere_id_of(const pt_force_args *host, uint32_t i) {
    return (pt_sphere_id){pt_id_of(&host->now, i),
                          pt_member_for(host->clumps, host->now.states.rotation[i].tag)->number};
}

/* group_loads.c. The second is for so many steps from the engine's own. */
void pt_upload_loaded_groups(pt_engine *engine);
void pt_load_groups(pt_engine *engine, uint32_t steps);

/* loads.c. The second makes space for the terms of a batch, and returns how long that may be. */
void pt_upload_loads(pt_engine *engine, const pt_load_totals *totals);
uint32_t pt_prepare_loads(pt_engine *engine, uint32_t length);
pt_wall_sums pt_reserve_wall_sums(pt_engine *engine); /* for the present lists */

/* driving.c */
void pt_upload_drivers(pt_engine *engine, const pt_state *state);
void pt_free_driving(pt_driving *driving);
void pt_command_batch(pt_engine *engine, uint32_t length);
void pt_run_drive_pass(const pt_engine *engine, const pt_step_args *step, uint32_t ahead);
void pt_download_drivers(pt_engine *engine, uint32_t steps); /* that the batch has taken */

/* measures.c */
void pt_upload_measures(pt_engine *engine, const pt_measurements *given);
void pt_download_measures(const pt_engine *engine, pt_measurements *taken);
void pt_sample_fields(const pt_engine *engine, uint32_t ahead); /* those that are due */
void pt_count_measured_time(pt_engine *engine, uint32_t steps); /* that were just taken */

/* exits.c. The first is NULL if none are wanted. */
pt_exit_note *pt_reserve_exit_notes(pt_engine *engine);
void pt_collect_exits(pt_engine *engine, const pt_exit_note *notes, uint32_t count);

/* walls.c */
void pt_run_wall_pass(const pt_engine *engine, const pt_step_args *step);
void pt_run_impact_pass(const pt_engine *engine, const pt_step_args *step);
void pt_locate_wall_contacts(const pt_engine *engine, const pt_force_args *forces);
void pt_upload_walls(pt_engine *engine);
void pt_pose_walls(pt_engine *engine); /* at the engine's step. The lists may then be stale */
void pt_note_walls_listed(pt_engine *engine);

/* Poses the walls for a batch. Returns how many of its steps the lists of walls hold for, at least 1. */
uint32_t pt_pose_batch(pt_engine *engine, uint32_t length);
double pt_wall_displacement(const pt_engine *engine, uint32_t ahead);

/* skin.c. The next two must be followed by a rebuild. */
void pt_plan_search(pt_engine *engine, pt_radii radii);
void pt_tune_skin(pt_engine *engine); /* when the lists have gone stale */
pt_skin_tuning pt_start_skin(double diameters);
bool pt_skin_is_wasteful(const pt_engine *engine); /* a thinner one would be faster */
uint32_t pt_fast_capacity(uint32_t particles);

/* observe.c. Leaves the particles as they are seen in the other copy of their states. */
bool pt_run_observing_passes(pt_engine *engine);

/* rebuild.c */
void pt_rebuild(pt_engine *engine);

/* upload.c. The state's upload leaves lists that hold only the stored contacts, for the first rebuild to
 * carry over. */
void pt_upload_state(pt_engine *engine, const pt_state *state);
void pt_append_particles(pt_engine *engine, const pt_state *added);

/* download.c */
bool pt_download_particles(const pt_engine *engine, int side, uint32_t first, uint32_t count,
                           pt_observed *seen);

static inline bool pt_is_well(const pt_engine *engine) {
    return !engine->fault.happened && !pt_device_failed(engine->device);
}

static inline void pt_upload_to(pt_device *device, pt_buffer *buffer, const void *from, size_t bytes) {
    device->calls->upload(device, pt_reserve(device, buffer, bytes), from, bytes);
}

/* NULL, with the device's failure set, if there is no memory. */
static inline void *pt_copy_to_host(pt_device *device, const void *from, size_t count, size_t size) {
    void *to = pt_host_memory(device, count, size);
    device->calls->download(device, to, from, count * size);
    return to;
}

/* Returns the next place in `memory` for a part of a whole, and uploads it there if `device` is given. */
static inline const void *pt_lay_out(pt_device *device, char *memory, size_t *used, const void *part,
                                     size_t bytes) {
    char *to = memory != NULL ? memory + *used : NULL;
    if (device != NULL)
        device->calls->upload(device, to, part, bytes);
    *used += (bytes + 63) / 64 * 64;
    return to;
}

/* Zeroes a buffer as it grows, for arrays of which more is read than was written: a scan's last word, and
 * downloaded histories. */
static inline void *pt_reserve_defined(pt_device *device, pt_buffer *buffer, size_t bytes) {
    const bool grows = bytes + PT_READ_AHEAD > buffer->bytes;
    pt_reserve(device, buffer, bytes);
    if (grows)
        device->calls->fill(device, buffer->data, 0, buffer->bytes);
    return buffer->data;
}

static inline void *pt_reserve_filled(pt_device *device, pt_buffer *buffer, int byte, size_t bytes) {
    device->calls->fill(device, pt_reserve(device, buffer, bytes), byte, bytes);
    return buffer->data;
}

#endif
