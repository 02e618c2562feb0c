/* A wall's `map`, as given and as the engine takes it. */
#include "sim/scene/map_cells.h"
#include "sim/scene/measures.h"

#include <xxhash.h>

bool pt_read_map(pt_scene *scene, pt_wall_def *wall, pt_error *error) {
    const pt_node *node = pt_child(wall->node, "map");
    if (node == NULL)
        return true;
    wall->map.number = scene->map_count++;
    return pt_check_keys(node, "cell", "from until", error) &&
           pt_read_number(pt_child(node, "cell"), PT_LENGTHS, &wall->map.cell, error) &&
           pt_read_times(node, &wall->map.from, &wall->map.until, error);
}

void pt_put_map(FILE *stream, const char *before, const pt_map_def *map) {
    if (map->cell == 0)
        return;
    fputs(before, stream);
    pt_put_number(stream, "map: {cell: ", map->cell);
    pt_put_times(stream, ", ", map->from, map->until);
    fputc('}', stream);
}

pt_measure_size pt_size_of_map(const pt_scene *scene, uint32_t wall) {
    const double cell = scene->walls[wall].map.cell;
    const double cells = pt_estimate_cells(scene, wall, cell);
    return (pt_measure_size){cells, pt_estimate_map_bytes(scene, wall, cell) + cells * sizeof(pt_map_cell)};
}

bool pt_resolve_map(pt_scene *scene, uint32_t wall, pt_measure *measure, uint64_t *key, pt_error *error) {
    const pt_map_def *given = &scene->walls[wall].map;
    pt_map_cells *cells = &scene->map_cells[given->number];
    if (!pt_divide_wall(scene, wall, given->cell, cells, error))
        return false;
    const size_t count = cells->info.cell_count;
    cells->info.name = scene->walls[wall].name;
    *measure =
        (pt_measure){given->from, given->until, 1, .sum_count = count * PT_MAP_SUMS, .chart = cells->chart};
    *key = XXH3_64bits_withSeed(cells->centres, count * sizeof *cells->centres,
                                XXH3_64bits(cells->areas, count * sizeof *cells->areas));
    return true;
}
