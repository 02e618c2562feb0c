/* From the sums of a map or field to its values. */
#include "sim/run/sim.h"
#include "sim/scene/map_cells.h"

#include <stdlib.h>

/* The sums of one measure, and the simulation's memory for its cells. */
typedef struct reading {
    double *sums;
    size_t count;
    double seconds, steps; /* the second of the time step that it began with */
} reading;

static bool begin_reading(pt_sim *sim, size_t measure, size_t sums_each, size_t cell_size, reading *read,
                          pt_error *error) {
    pt_engine *engine = &sim->engine;
    const bool has_overflowed = engine->fault.happened && engine->fault.kind == PT_FAULT_OVERFLOW;
    read->sums = has_overflowed ? NULL : pt_download_sums(engine, (uint32_t)measure);
    if (read->sums == NULL) {
        pt_sim_failure(sim, error);
        return false;
    }
    const pt_measure_state *measured = &engine->measured[measure];
    read->count = measured->sum_count / sums_each;
    read->seconds = (double)measured->ticks * measured->tick;
    read->steps = (double)measured->ticks / PT_TICKS_PER_STEP;
    free(sim->cells);
    sim->cells = calloc(read->count + 1, cell_size);
    if (sim->cells != NULL)
        return true;
    free(read->sums);
    pt_sim_lacks(sim, read->count * cell_size, error);
    return false;
}

static bool check_index(size_t index, size_t count, const char *kind, pt_error *error) {
    return index < count ||
           PT_FAIL(error, PT_BAD_INPUT, "there is no %s %zu; the scene has %zu", kind, index, count);
}

static double ratio(double sum, double amount) {
    return amount > 0 ? sum / amount : 0;
}

static void read_map_cell(const double *sums, double seconds, double wear, pt_map_cell *cell) {
    const double *shear = sums + PT_SUM_OF_SHEAR_IMPULSE;
    cell->value[PT_MAP_PRESSURE] = ratio(sums[PT_SUM_OF_NORMAL_IMPULSE], cell->area * seconds);
    cell->value[PT_MAP_SHEAR] = ratio(sqrt(pt_dot3(shear, shear)), cell->area * seconds);
    cell->value[PT_MAP_SLIDING_WORK] = ratio(sums[PT_SUM_OF_SLIDING_WORK], cell->area);
    cell->value[PT_MAP_IMPACT_ENERGY] = ratio(sums[PT_SUM_OF_IMPACT_ENERGY], cell->area);
    cell->value[PT_MAP_WEAR_DEPTH] = wear * cell->value[PT_MAP_SLIDING_WORK];
    for (int axis = 0; axis < 3; axis++)
        cell->traction[axis] = ratio(sums[PT_SUM_OF_IMPULSE + axis], cell->area * seconds);
}

pt_status pt_sim_wall_map(pt_sim *sim, size_t index, pt_wall_map *map, pt_error *error) {
    const pt_scene *scene = sim->scene;
    reading read;
    if (!check_index(index, scene->map_count, "map", error) ||
        !begin_reading(sim, index, PT_MAP_SUMS, sizeof(pt_map_cell), &read, error))
        return error->status;
    const pt_map_cells *given = &scene->map_cells[index];
    const pt_wall_def *wall = &scene->walls[pt_find_wall(scene, given->info.name)];
    const pt_coefficients *material = &scene->materials[wall->material].given;
    const double wear = pt_has(material, PT_WEAR) ? material->value[PT_WEAR] : 0;
    pt_map_cell *cells = sim->cells;
    for (size_t k = 0; k < read.count; k++) {
        pt_scale_add3(given->centres[k], 1, given->info.origin, cells[k].position);
        cells[k].area = given->areas[k];
        read_map_cell(read.sums + k * PT_MAP_SUMS, read.seconds, wear, &cells[k]);
    }
    free(read.sums);
    *map = (pt_wall_map){read.seconds, read.count, cells};
    return PT_OK;
}

/* `volume` is the cell's, times the weight of all samples. */
static void read_field_cell(const double *sums, double volume, pt_mean_field_cell *cell) {
    static const int axes[PT_STRESS_PARTS][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    const double *momentum = sums + PT_SUM_OF_MOMENTUM;
    const double mass = sums[PT_SUM_OF_MASS];
    cell->packing = ratio(sums[PT_SUM_OF_VOLUME] / PT_LITRES, volume);
    for (int axis = 0; axis < 3; axis++)
        cell->velocity[axis] = ratio(momentum[axis], mass);
    cell->granular_temperature =
        ratio(pt_positive_part(sums[PT_SUM_OF_SPEED_SQUARED] - pt_dot3(momentum, cell->velocity)), 3 * mass);
    for (int k = 0; k < PT_STRESS_PARTS; k++)
        cell->stress[k] =
            ratio(sums[PT_SUM_OF_STRESS + k] - momentum[axes[k][0]] * cell->velocity[axes[k][1]], volume);
}

pt_status pt_sim_mean_field(pt_sim *sim, size_t index, pt_mean_field *field, pt_error *error) {
    const pt_scene *scene = sim->scene;
    reading read;
    if (!check_index(index, scene->field_count, "field", error) ||
        !begin_reading(sim, scene->map_count + index, PT_FIELD_SUMS, sizeof(pt_mean_field_cell), &read,
                       error))
        return error->status;
    const pt_mean_field_info *grid = &scene->info.mean_fields[index];
    const double volume = grid->cell_size[0] * grid->cell_size[1] * grid->cell_size[2] * pt_tile_count(scene);
    pt_mean_field_cell *cells = sim->cells;
    for (size_t k = 0; k < read.count; k++) {
        for (size_t axis = 0, rest = k; axis < 3; rest /= grid->cells[axis++])
            cells[k].position[axis] =
                grid->min[axis] + ((double)(rest % grid->cells[axis]) + 0.5) * grid->cell_size[axis];
        read_field_cell(read.sums + k * PT_FIELD_SUMS, volume * read.steps, &cells[k]);
    }
    free(read.sums);
    *field = (pt_mean_field){read.seconds, read.count, cells};
    return PT_OK;
}
