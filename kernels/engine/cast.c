/* The host's side of a cast: buffers, and the slabs. */
#include "kernels/engine/cast.h"

#include "kernels/engine/internal.h"

#include <stdlib.h>

#define MOST_SLABS 16U
#define LAYERS_IN_A_SLAB 6.0
#define LARGEST_FOR_ONE_GPU_THREAD 16U

static void upload_starts(pt_engine *engine, pt_start start) {
    pt_start_height *starts = pt_host_memory(engine->device, start.state->particle_count, sizeof *starts);
    if (starts == NULL)
        return;
    for (size_t i = 0; i < start.state->particle_count; i++) {
        double centre[3];
        pt_to_metres(start.space, start.state->particles[i].position, centre);
        starts[i] = (pt_start_height){start.state->particles[i].id, (float)centre[2]};
    }
    pt_upload_to(engine->device, &engine->start_heights, starts,
                 start.state->particle_count * sizeof *starts);
    free(starts);
}

/* Returns the area of all particles' windows together. */
static double project(pt_engine *engine, pt_cast_args *args, pt_extremes *seen) {
    pt_device *device = engine->device;
    pt_survey surveys[PT_SURVEYS] = {0};
    args->spheres = pt_reserve(device, &engine->projected, engine->count * sizeof(pt_sphere));
    args->paints = pt_reserve(device, &engine->paints, engine->count * sizeof(uint32_t));
    args->surveys = pt_reserve_filled(device, &engine->surveys, 0xFF, sizeof surveys);
    pt_run_pass(engine, PT_PASS_PROJECT, engine->spheres, args);
    device->calls->download(device, surveys, args->surveys, sizeof surveys);

    double area = 0;
    *seen = pt_nothing_seen();
    for (const pt_survey *survey = surveys; survey < surveys + PT_SURVEYS; survey++) {
        if (survey->least[0] == UINT64_MAX)
            continue;
        area += (double)(survey->area + 1);
        for (int kind = 0; kind < PT_SEEN_KINDS; kind++)
            pt_widen(seen, kind, pt_unrank((uint32_t)survey->least[kind]),
                     -pt_unrank((uint32_t)survey->least_negated[kind]));
    }
    return area;
}

static void draw_slabs(pt_engine *engine, pt_cast_args *args, const pt_extremes *seen, double area) {
    pt_device *device = engine->device;
    const pt_lens *lens = &args->subject.lens;
    const pt_window covered = pt_covered_window(seen);
    const uint32_t slabs = (uint32_t)fmin(1 + area / pt_window_area(covered) / LAYERS_IN_A_SLAB, MOST_SLABS);
    args->tiles = (pt_window){covered.left / PT_TILE, covered.bottom / PT_TILE, pt_tiles_along(covered.right),
                              pt_tiles_along(covered.top)};
    args->largest_alone = device->is_gpu ? LARGEST_FOR_ONE_GPU_THREAD : UINT32_MAX;
    pt_reserve(device, &engine->tiles,
               sizeof(uint32_t) * pt_tiles_along(lens->width) * pt_tiles_along(lens->height));
    if (device->is_gpu) {
        args->queued = pt_reserve(device, &engine->queue, (2 + (size_t)engine->count) * sizeof(uint32_t));
        args->queue = args->queued + 2;
    }
    /* Even steps in a float's bits are nearly even ratios, so slabs are thin where particles look large. */
    const uint64_t nearest = pt_float_bits(seen->low[PT_SEEN_DEPTH]);
    const uint64_t spread = pt_float_bits(seen->high[PT_SEEN_DEPTH]) - nearest;
    for (uint32_t slab = 1; slab <= slabs; slab++) {
        args->slab_start = args->slab_end;
        args->slab_end = slab < slabs ? (uint32_t)(nearest + spread * slab / slabs) : UINT32_MAX;
        if (device->is_gpu)
            device->calls->fill(device, args->queued, 0, 2 * sizeof(uint32_t));
        pt_run_pass(engine, PT_PASS_SLAB, engine->spheres, args);
        pt_run_pass(engine, PT_PASS_CREWS, device->is_gpu ? PT_CREW_THREADS : 0, args);
        args->tile_depths = engine->tiles.data;
        pt_run_pass(engine, PT_PASS_TILES, slab < slabs ? pt_window_area(args->tiles) : 0, args);
    }
}

bool pt_cast_engine(pt_engine *engine, const pt_subject *subject, pt_start start, pt_canvas canvas,
                    pt_extremes *seen) {
    pt_device *device = engine->device;
    if (subject->colouring.shown.quantity == PT_SHOW_LOAD)
        pt_refresh_contacts(engine);
    if (subject->colouring.shown.quantity == PT_SHOW_FIELD && subject->colouring.shown.field >= PT_FRAGMENT)
        pt_find_fragments(engine, NULL, NULL, NULL);
    if (subject->colouring.shown.quantity == PT_SHOW_START_HEIGHT && engine->start_heights.data == NULL)
        upload_starts(engine, start);
    const size_t bytes = sizeof(uint64_t) * subject->lens.width * subject->lens.height;
    const bool copied = device->is_gpu && !canvas.on_device;
    pt_cast_args args = {.forces = pt_engine_forces(engine, 0),
                         .subject = *subject,
                         .starts = {engine->start_heights.data, (uint32_t)start.state->particle_count},
                         .samples = copied ? pt_reserve(device, &engine->samples, bytes) : canvas.samples};
    device->calls->fill(device, args.samples, 0xFF, bytes);
    const double area = project(engine, &args, seen);
    if (area > 0 && !pt_device_failed(device))
        draw_slabs(engine, &args, seen, area);

    /* Either download waits for the passes. */
    pt_control control;
    if (copied)
        device->calls->download(device, canvas.samples, args.samples, bytes);
    else
        device->calls->download(device, &control, engine->control.data, sizeof control);
    return !pt_device_failed(device);
}

/* The low word of what a pass finds, or PT_NONE. */
static uint32_t search(pt_engine *engine, pt_pass pass, pt_cast_args args) {
    uint64_t found = UINT64_MAX;
    pt_upload_to(engine->device, &engine->surveys, &found, sizeof found);
    args.forces = pt_engine_forces(engine, 0);
    args.found = engine->surveys.data;
    pt_run_pass(engine, pass, pass == PT_PASS_PICK ? engine->spheres : engine->count, &args);
    engine->device->calls->download(engine->device, &found, args.found, sizeof found);
    return (uint32_t)found;
}

bool pt_pick_engine(pt_engine *engine, const pt_subject *subject, float x, float y, uint32_t *id) {
    *id = search(engine, PT_PASS_PICK,
                 (pt_cast_args){.subject = *subject, .picking_ray = pt_ray_through(&subject->lens, x, y)});
    return !pt_device_failed(engine->device);
}

bool pt_look_up_particle(pt_engine *engine, uint32_t id, bool observed, pt_particle_record *particle) {
    const uint32_t index = search(engine, PT_PASS_LOOK_UP, (pt_cast_args){.subject.chosen_id = id});
    pt_observed one = {0};
    *particle = (pt_particle_record){.id = PT_NONE};
    if (index != PT_NONE && pt_download_particles(engine, engine->side ^ observed, index, 1, &one))
        *particle = pt_pack_particle(&one.space, &one.arrays, 0);
    pt_free_observed(&one);
    return !pt_device_failed(engine->device);
}
