/* Giving out a simulation's columns, which the device puts in order. */
#include "sim/run/sim.h"

#include <stdlib.h>

/* No frame has these. */
static const uint32_t extra_sources[] = {PT_MASS_SOURCE, PT_FIELD_SOURCE(PT_EXTERNAL_FORCE),
                                         PT_FIELD_SOURCE(PT_EXTERNAL_TORQUE)};

static pt_column extra_column(size_t k) {
    if (extra_sources[k] == PT_MASS_SOURCE)
        return (pt_column){"mass", "kg", PT_FLOAT32, 1, 0, NULL};
    return pt_field_column(&(pt_fields){0}, (pt_particle_field)(extra_sources[k] - PT_FIELD_SOURCE(0)), 0)
        .column;
}

/* Loads are listed once they have been set. */
const char *pt_sim_column_name(const pt_sim *sim, size_t index) {
    const pt_column_list columns = pt_columns_of(sim->scene);
    if (index < columns.count)
        return pt_columns[columns.at[index]].column.name;
    index -= columns.count;
    const size_t extras = sim->engine.has_field[PT_EXTERNAL_FORCE] ? PT_COUNT_OF(extra_sources) : 1;
    return index < extras ? extra_column(index).name : NULL;
}

static bool refuse_column(const pt_sim *sim, const char *name, pt_error *error) {
    const pt_column_def *def = pt_find_column(name);
    const pt_column_list columns = pt_columns_of(sim->scene);
    pt_set_error(error, PT_BAD_INPUT, "there is no column '%s'%s; the columns are", pt_excerpt(name).text,
                 def != NULL ? pt_print(" in a scene with no %s", def->needs).text : "");
    for (size_t k = 0; k < columns.count + PT_COUNT_OF(extra_sources); k++)
        pt_append(error->message, sizeof error->message, k > 0 ? ", %s" : " %s",
                  k < columns.count ? pt_sim_column_name(sim, k) : extra_column(k - columns.count).name);
    return false;
}

bool pt_find_sim_column(const pt_sim *sim, const char *name, pt_found_column *found, pt_error *error) {
    name = name != NULL ? name : "";
    const pt_column_def *def = pt_find_column(name);
    *found = (pt_found_column){0};
    if (def != NULL && pt_scene_has_column(sim->scene, def)) {
        const uint32_t index = (uint32_t)(def - pt_columns);
        *found =
            (pt_found_column){def->column, index < PT_MEMBER_COLUMNS ? index : PT_FIELD_SOURCE(def->source)};
    }
    for (size_t k = 0; k < PT_COUNT_OF(extra_sources); k++)
        if (strcmp(extra_column(k).name, name) == 0)
            *found = (pt_found_column){extra_column(k), extra_sources[k]};
    found->column.count = pt_living(&sim->engine);
    return found->column.name != NULL || refuse_column(sim, name, error);
}

pt_status pt_sim_describe_column(const pt_sim *sim, const char *name, pt_column *column, pt_error *error) {
    pt_found_column found;
    if (!pt_find_sim_column(sim, name, &found, error))
        return error->status;
    *column = found.column;
    return PT_OK;
}

static size_t bytes_of(const pt_column *column) {
    return column->count * pt_row_size(column);
}

static pt_status read_column(pt_sim *sim, uint32_t source, pt_rows to, pt_error *error) {
    return (!pt_is_observed_source(source) || pt_observe_sim(sim)) &&
                   pt_read_column(&sim->engine, (uint32_t)sim->ledger.highest_id, source, to)
               ? PT_OK
               : pt_sim_failure(sim, error);
}

pt_status pt_sim_copy_column(pt_sim *sim, const char *name, void *to, size_t bytes, pt_error *error) {
    pt_found_column found;
    if (!pt_find_sim_column(sim, name, &found, error))
        return error->status;
    if (bytes != bytes_of(&found.column))
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "the column '%s' takes %zu bytes, not %zu", name,
                                    bytes_of(&found.column), bytes),
                            error);
    return read_column(sim, found.source, (pt_rows){to, bytes, false}, error);
}

pt_status pt_sim_column(pt_sim *sim, const char *name, pt_column *column, pt_error *error) {
    pt_found_column found;
    if (!pt_find_sim_column(sim, name, &found, error))
        return error->status;
    if (sim->columns[found.source] == NULL) {
        const size_t bytes = bytes_of(&found.column);
        void *data = malloc(bytes + 1);
        if (data == NULL)
            return pt_sim_lacks(sim, bytes, error);
        pt_advise_huge_pages(data, bytes);
        if (read_column(sim, found.source, (pt_rows){data, bytes, false}, error) != PT_OK) {
            free(data);
            return error->status;
        }
        sim->columns[found.source] = data;
    }
    *column = found.column;
    column->data = sim->columns[found.source];
    return PT_OK;
}

typedef struct kept_column {
    pt_device_column given;
    void (*release)(void *data);
} kept_column;

pt_status pt_sim_device_column(pt_sim *sim, const char *name, pt_device_column **column, pt_error *error) {
    pt_device *device = sim->engine.device;
    pt_found_column found;
    *column = NULL;
    if (!pt_find_sim_column(sim, name, &found, error))
        return error->status;
    if (pt_device_failed(device))
        return pt_sim_failure(sim, error);
    const size_t bytes = bytes_of(&found.column);
    kept_column *kept = malloc(sizeof *kept);
    void *data = kept != NULL ? device->calls->allocate_kept(device, bytes + 1) : NULL;
    if (data == NULL) {
        free(kept);
        return pt_status_of(PT_FAIL(error, PT_FAILED,
                                    "out of %s memory: a copy of the column '%s' takes %.0f MB",
                                    device->is_gpu ? "GPU" : "main", name, ceil((double)bytes / 1e6)),
                            error);
    }
    *kept =
        (kept_column){{found.column, pt_sim_describe(sim).backend, device->gpu}, device->calls->release_kept};
    kept->given.column.data = data;
    const pt_status status = read_column(sim, found.source, (pt_rows){data, bytes, true}, error);
    device->calls->wait(device);
    if (status != PT_OK || pt_device_failed(device)) {
        pt_device_column_free(&kept->given);
        return pt_sim_failure(sim, error);
    }
    *column = &kept->given;
    return PT_OK;
}

void pt_device_column_free(pt_device_column *column) {
    if (column == NULL)
        return;
    ((kept_column *)column)->release((void *)column->column.data);
    free(column);
}
