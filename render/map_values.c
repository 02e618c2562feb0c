#include "render/map_values.h"

#include "render/errors.h"

#include <stdlib.h>

void pt_free_map_values(pt_map_values *read) {
    free(read->values);
    *read = (pt_map_values){0};
}

static bool append_map(pt_sim *sim, size_t index, pt_map_values *read, pt_error *error) {
    pt_wall_map map;
    if (pt_sim_wall_map(sim, index, &map, error) != PT_OK)
        return false;
    for (const pt_map_cell *cell = map.cells; cell < map.cells + map.count; cell++) {
        const double value = cell->value[read->quantity];
        read->values[read->count++] = (float)value;
        read->highest = value > read->highest ? value : read->highest;
    }
    return true;
}

pt_status pt_read_map_values(pt_sim *sim, pt_map_quantity quantity, pt_map_values *read, pt_error *error) {
    const pt_scene_info *info = pt_scene_describe(pt_sim_scene(sim));
    size_t cells = 0;
    for (size_t k = 0; k < info->map_count; k++)
        cells += info->maps[k].cell_count;
    pt_map_values fresh = {
        .quantity = quantity, .step = pt_sim_describe(sim).step, .values = calloc(cells + 1, sizeof(float))};
    bool done = fresh.values != NULL || PT_NO_MEMORY(error);
    for (size_t k = 0; done && k < info->map_count; k++)
        done = append_map(sim, k, &fresh, error);
    free(done ? read->values : fresh.values);
    if (done)
        *read = fresh;
    return pt_status_of(done, error);
}
