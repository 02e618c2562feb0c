#include "sim/scene/flow_file.h"

#include "sim/base/pages.h"
#include "sim/scene/flow_grid.h"
#include "sim/scene/number_table.h"

#include <stdlib.h>

#define MOST_BYTES ((size_t)256 * PT_MOST_FLOW_POINTS)

/* Adding zero drops the sign of a zero, which would make the bits depend on the order of the rows. */
static bool take_sample(void *context, const double *values, pt_where where, pt_error *error) {
    pt_flow_samples *samples = context;
    pt_flow_sample *grown =
        pt_with_capacity(samples->at, &samples->capacity, samples->count + 1, sizeof *grown);
    if (grown == NULL)
        return PT_NO_MEMORY(error);
    samples->at = grown;
    grown[samples->count++] = (pt_flow_sample){
        .position = {values[0] + 0.0, values[1] + 0.0, values[2] + 0.0},
        .velocity = {(float)values[3] + 0.0F, (float)values[4] + 0.0F, (float)values[5] + 0.0F},
        .line = where.line};
    return true;
}

static size_t size_limit(pt_bytes start) {
    (void)start;
    return MOST_BYTES;
}

/* Besides ours, those of ParaView, OpenFOAM and Fluent. */
#define POSITION_NAMES(axis, index) axis, "Points:" index, "Points_" index, axis "-coordinate"
#define VELOCITY_NAMES(axis, index, letter)                                                                  \
    "v" axis, letter, "u" axis, "v_" axis, "u_" axis, "U:" index, "U_" index, "Velocity:" index,             \
        "Velocity_" index, "velocity_" axis, axis "-velocity"

bool pt_read_flow_file(pt_scene *scene, const pt_node *file, pt_flow_grid *grid, pt_error *error) {
    const pt_number_column columns[] = {{PT_LENGTH, PT_ANY_VALUE, .names = {POSITION_NAMES("x", "0")}},
                                        {PT_LENGTH, PT_ANY_VALUE, .names = {POSITION_NAMES("y", "1")}},
                                        {PT_LENGTH, PT_ANY_VALUE, .names = {POSITION_NAMES("z", "2")}},
                                        {PT_SPEED, PT_ANY_VALUE, .names = {VELOCITY_NAMES("x", "0", "u")}},
                                        {PT_SPEED, PT_ANY_VALUE, .names = {VELOCITY_NAMES("y", "1", "v")}},
                                        {PT_SPEED, PT_ANY_VALUE, .names = {VELOCITY_NAMES("z", "2", "w")}}};
    pt_flow_samples samples = {0};
    const pt_number_table table = {.columns = columns,
                                   .column_count = PT_COUNT_OF(columns),
                                   .scale = NAN,
                                   .most_rows = PT_MOST_FLOW_POINTS,
                                   .size_limit = size_limit,
                                   .headings = "x, y, z, vx, vy and vz",
                                   .noun = "point",
                                   .unit_advice = "",
                                   .take_row = take_sample,
                                   .context = &samples};
    const locale_t before = pt_enter_c_locale();
    const bool done = pt_read_number_table(scene, file, &table, &samples.path, error) &&
                      pt_find_flow_grid(&samples, &scene->arena, grid, error);
    pt_leave_c_locale(before);
    free(samples.at);
    return done;
}

void pt_write_flow_file(const pt_flow_grid *grid, FILE *stream) {
    const locale_t before = pt_enter_c_locale();
    fputs(PT_FLOW_HEADER, stream);
    for (size_t k = 0; k < pt_flow_point_count(grid); k++) {
        double position[3];
        pt_place_flow_point(grid, k, position);
        const pt_vec3 velocity = grid->at[k].velocity;
        fprintf(stream, "%.17g,%.17g,%.17g,%.9g,%.9g,%.9g\n", position[0], position[1], position[2],
                (double)velocity.x, (double)velocity.y, (double)velocity.z);
    }
    pt_leave_c_locale(before);
}
