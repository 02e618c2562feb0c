/* A frame on its way from the device to its files. */
#include "sim/record/recording.h"

#include <stdlib.h>

#define PARTICLE_FORMATS (PT_FORMAT_VTP | PT_FORMAT_CSV | PT_FORMAT_DUMP)

/* Frames that would take more than this together go fewer at a time. */
#define MOST_BYTES 4e9
#define MOST_OF_MEMORY 0.125    /* since a job that fills its own is killed */
#define CONTACTS_PER_PARTICLE 4 /* in a dense bed */

/* ---- On a writer's thread ---- */

static bool lacks_memory(const pt_frame_slot *slot, size_t bytes, pt_error *error) {
    return PT_FAIL(error, PT_FAILED,
                   "out of main memory: writing the frame of step %llu needs %.0f MB more. Use --format "
                   "none, or more memory",
                   (unsigned long long)slot->frame.step, ceil((double)bytes / 1e6));
}

static bool write_particles(void *context, pt_error *error) {
    pt_frame_slot *slot = context;
    bool done = pt_order_particles(&slot->seen, &slot->frame) || lacks_memory(slot, slot->seen.bytes, error);
    for (const pt_format *format = pt_formats; done && format < pt_formats + PT_FORMAT_COUNT; format++) {
        const pt_path path = pt_path_in(slot->recorder->def.folder, PT_FRAME_FILE,
                                        (unsigned long long)slot->frame.step, format->extension);
        done = (slot->recorder->def.formats & format->flag) == 0 ||
               pt_write_particles(format, slot->scene, &slot->frame, path.text, error);
    }
    return done;
}

static bool write_contacts(void *context, pt_error *error) {
    const pt_frame_slot *slot = context;
    const pt_path path = pt_path_in(slot->recorder->def.folder, PT_PART_FILE, PT_CONTACTS_PREFIX,
                                    (unsigned long long)slot->frame.step);
    pt_contact_force *contacts = pt_order_contacts(slot->records, slot->record_count);
    pt_output output;
    bool done = (contacts != NULL || lacks_memory(slot, slot->record_count * sizeof *contacts, error)) &&
                pt_begin_output(&output, path.text, error);
    if (done) {
        pt_write_contacts_vtp(slot->scene, &(pt_contact_forces){slot->record_count, contacts},
                              slot->frame.time, output.stream);
        done = pt_finish_output(&output, false, error);
    }
    free(contacts);
    return done;
}

static void free_records(void *context) {
    const pt_frame_slot *slot = context;
    free(slot->records);
}

static bool list_frame(void *context, pt_error *error) {
    const pt_frame_slot *slot = context;
    return pt_add_to_index(slot->recorder, slot->scene, slot->frame.step, error);
}

/* ---- On the thread that steps ---- */

static size_t usable_slots(const pt_sim *sim, unsigned formats) {
    /* Two orders, and a rank. The engine counts a clump and each of its spheres, as the tables do. */
    const size_t particle = 2 * pt_observed_bytes(&sim->engine) + sizeof(uint32_t);
    const size_t contacts = CONTACTS_PER_PARTICLE * (sizeof(pt_contact_record) + sizeof(pt_contact_force));
    const double each = (double)(particle + ((formats & PT_FORMAT_CONTACTS) != 0 ? contacts : 0));
    const size_t memory = sim->engine.device->main_memory;
    const double most = memory > 0 ? fmin(MOST_BYTES, MOST_OF_MEMORY * (double)memory) : MOST_BYTES;
    return (size_t)fmax(1, fmin(PT_WRITERS, most / (each * (sim->engine.count + 1))));
}

/* The first that is free, so that a slot gets memory only if those before it do not keep up. */
static pt_frame_slot *take_slot(pt_queue *queue, pt_frame_slot *slots, size_t usable) {
    const uint64_t over = pt_jobs_over(queue);
    pt_frame_slot *chosen = slots;
    for (size_t k = 1; k < usable && chosen->free_after > over; k++)
        chosen = slots[k].free_after < chosen->free_after ? &slots[k] : chosen;
    pt_wait_for_jobs(queue, chosen->free_after);
    return chosen;
}

static bool queue_particles(pt_queue *queue, pt_frame_slot *slot, pt_sim *sim, pt_error *error) {
    slot->seen.is_reused = true;
    if (!pt_observe_sim(sim) || !pt_download_observed(&sim->engine, &slot->seen))
        return pt_sim_failure(sim, error) == PT_OK;
    return pt_add_job(queue, (pt_job){.write = write_particles, .context = slot}, error);
}

static bool queue_contacts(pt_queue *queue, pt_frame_slot *slot, pt_sim *sim, pt_error *error) {
    slot->records = NULL;
    if (!pt_observe_sim(sim) || !pt_download_contacts(&sim->engine, &slot->records, &slot->record_count)) {
        free_records(slot);
        return pt_sim_failure(sim, error) == PT_OK;
    }
    return pt_add_job(queue, (pt_job){.write = write_contacts, .release = free_records, .context = slot},
                      error);
}

/* The caller's graphics context belongs to this thread. */
static bool draw(const pt_recorder_def *def, pt_sim *sim, pt_error *error) {
    const pt_path path = pt_path_in(def->folder, PT_FRAME_FILE, (unsigned long long)sim->engine.step, ".png");
    return def->draw(def->draw_context, sim, path.text, error) == PT_OK;
}

static bool take_scene(pt_frame_slot *slot, const pt_scene *scene, pt_error *error) {
    const size_t bytes = scene->model.driver_count * sizeof *slot->drives;
    slot->scene = scene;
    if (bytes == 0)
        return true;
    free(slot->drives);
    slot->drives = malloc(bytes);
    if (slot->drives == NULL)
        return PT_NO_MEMORY(error);
    slot->posed = *scene;
    slot->posed.drives = memcpy(slot->drives, scene->drives, bytes);
    slot->scene = &slot->posed;
    return true;
}

bool pt_queue_frame(pt_recorder *recorder, pt_error *error) {
    pt_sim *sim = recorder->sim;
    pt_queue *queue = recorder->queue;
    const unsigned formats = recorder->def.formats;
    /* Two jobs must not write one file at once. */
    for (const pt_frame_slot *other = recorder->slots; other < recorder->slots + PT_WRITERS; other++)
        if (other->frame.step == sim->engine.step)
            pt_wait_for_jobs(queue, other->free_after);
    pt_frame_slot *slot = take_slot(queue, recorder->slots, usable_slots(sim, formats));
    slot->recorder = recorder;
    slot->frame.step = sim->engine.step;
    slot->frame.time = pt_time_at(sim->scene, sim->engine.step);
    slot->frame.count = pt_living(&sim->engine);
    const bool done = take_scene(slot, sim->scene, error) &&
                      ((formats & PARTICLE_FORMATS) == 0 || queue_particles(queue, slot, sim, error)) &&
                      ((formats & PT_FORMAT_PNG) == 0 || draw(&recorder->def, sim, error)) &&
                      ((formats & PT_FORMAT_CONTACTS) == 0 || queue_contacts(queue, slot, sim, error)) &&
                      ((formats & PT_INDEXED_FORMATS) == 0 ||
                       pt_add_job(queue, (pt_job){.publish = list_frame, .context = slot}, error));
    slot->free_after = pt_jobs_added(queue);
    return done;
}
