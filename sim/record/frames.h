/* A frame on its way from the device to its files. */
#ifndef PT_FRAMES_H
#define PT_FRAMES_H

#include "sim/record/index.h"
#include "sim/record/queue.h"
#include "sim/run/sim.h"

/* All that the jobs of one frame read. It starts zeroed, and keeps its large arrays for the next frame. */
typedef struct pt_frame_slot {
    uint64_t free_after; /* so many jobs */
    pt_index *index;
    const pt_scene *scene;
    pt_observed seen;
    pt_particle_table frame;
    pt_contact_record *records;
    uint32_t record_count;
} pt_frame_slot;

typedef struct pt_frame_slots {
    pt_frame_slot at[PT_WRITERS];
} pt_frame_slots;

/* Copies the simulation's frame, and adds the jobs that write and list it. Waits while no slot is free. */
bool pt_queue_frame(pt_queue *queue, pt_frame_slots *slots, pt_sim *sim, const pt_recorder_def *def,
                    pt_index *index, pt_error *error);

/* Once their jobs are over. */
void pt_free_frame_slots(pt_frame_slots *slots);

#endif
