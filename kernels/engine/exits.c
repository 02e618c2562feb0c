/* Collecting the particles that logged sinks take. */
#include "kernels/engine/internal.h"

#include <stdlib.h>

pt_exit_note *pt_reserve_exit_notes(pt_engine *engine) {
    bool is_wanted = false;
    for (uint32_t k = 0; engine->logs_exits && !is_wanted && k < engine->model->sink_count; k++)
        is_wanted = engine->model->sinks[k].is_logged;
    return is_wanted ? pt_reserve(engine->device, &engine->exit_notes, engine->count * sizeof(pt_exit_note))
                     : NULL;
}

static bool reserve(pt_engine *engine, size_t more) {
    pt_exit_list *list = &engine->exits;
    if (list->count + more <= list->capacity)
        return true;
    const size_t capacity = 2 * (list->count + more);
    pt_exit *grown = realloc(list->at, capacity * sizeof *grown);
    if (grown == NULL)
        pt_device_lacks(engine->device, false, capacity * sizeof *grown);
    else
        *list = (pt_exit_list){grown, list->count, capacity};
    return grown != NULL;
}

static pt_exit exit_of(const pt_engine *engine, pt_exit_record *record) {
    pt_particle_state *state = &record->state;
    const pt_arrays one = {.states = {&state->place, &state->motion, &state->rotation},
                           .identity = &record->identity};
    pt_exit found = {engine->step - engine->age + record->note.age + 1,
                     record->note.sink,
                     record->group,
                     record->birth_time,
                     record->temperature,
                     pt_pack_particle(&engine->model->space, &one, 0)};
    found.particle.radius = record->note.radius;
    found.particle.frozen = false;
    return found;
}

void pt_collect_exits(pt_engine *engine, const pt_exit_note *notes, uint32_t count) {
    pt_device *device = engine->device;
    const pt_exit_args args = {pt_engine_arrays(engine, engine->side, engine->list_side), notes,
                               pt_reserve(device, &engine->records, count * sizeof(pt_exit_record))};
    pt_run_pass(engine, PT_PASS_EXITS, count, &args);
    pt_exit_record *records = pt_copy_to_host(device, args.records, count, sizeof *records);
    const bool has_all = reserve(engine, count) && !pt_device_failed(device);
    for (uint32_t k = 0; has_all && k < count; k++) {
        const bool is_taken_back = records[k].note.age >= engine->age; /* with a step that had a fault */
        if (engine->model->sinks[records[k].note.sink].is_logged && !is_taken_back)
            engine->exits.at[engine->exits.count++] = exit_of(engine, &records[k]);
    }
    free(records);
}

static int compare_exits(const void *first, const void *second) {
    const pt_exit *a = first;
    const pt_exit *b = second;
    if (a->sink != b->sink)
        return a->sink < b->sink ? -1 : 1;
    return a->step != b->step ? (a->step < b->step ? -1 : 1) : (int)a->particle.id - (int)b->particle.id;
}

size_t pt_take_exits(pt_engine *engine, pt_exit **exits) {
    const pt_exit_list list = engine->exits;
    engine->exits = (pt_exit_list){0};
    if (list.count > 0)
        qsort(list.at, list.count, sizeof *list.at, compare_exits);
    *exits = list.at;
    return list.count;
}
