/* The forces on groups, which the host works out for a batch of steps as it does the walls' poses. */
#include "kernels/engine/internal.h"

#include <stdlib.h>

void pt_upload_loaded_groups(pt_engine *engine) {
    const uint32_t count = engine->model->group_load_count;
    uint32_t *groups = count > 0 ? pt_host_memory(engine->device, count, sizeof *groups) : NULL;
    if (groups == NULL)
        return;
    for (uint32_t k = 0; k < count; k++)
        groups[k] = engine->model->group_loads[k].group;
    pt_upload_to(engine->device, &engine->loaded_groups, groups, count * sizeof *groups);
    pt_reserve(engine->device, &engine->group_wrenches, (size_t)PT_LONGEST_BATCH * count * sizeof(pt_wrench));
    free(groups);
}

static pt_vec3 vector_at(const pt_timed *timed, double time) {
    double value[3];
    pt_timed_at(timed, time, value);
    return pt_narrow(value);
}

void pt_load_groups(pt_engine *engine, uint32_t steps) {
    const pt_model *model = engine->model;
    const size_t count = model->group_load_count;
    pt_wrench *wrenches = count > 0 ? pt_host_memory(engine->device, steps * count, sizeof *wrenches) : NULL;
    if (wrenches == NULL)
        return;
    for (size_t k = 0; k < steps * count; k++) {
        const pt_group_load *load = &model->group_loads[k % count];
        const double time = pt_event_time(model, engine->step + k / count);
        wrenches[k] = (pt_wrench){vector_at(&load->force, time), vector_at(&load->torque, time)};
    }
    pt_upload_to(engine->device, &engine->group_wrenches, wrenches, steps * count * sizeof *wrenches);
    free(wrenches);
}
