/* Particles and statistics as CSV. */
#include "sim/io/cells.h"
#include "sim/scene/probes.h"

#include <inttypes.h>

void pt_write_csv(const pt_scene *scene, const pt_particle_table *table, FILE *stream) {
    const pt_column_list columns = pt_columns_of(scene);
    for (size_t k = 0; k < columns.count; k++) {
        const pt_column_def *def = &pt_columns[columns.at[k]];
        for (size_t part = 0; part < def->column.width; part++)
            fprintf(stream, k > 0 ? ",%s" : "%s", pt_heading(def, part).text);
    }
    pt_last_cells last = {0};
    for (size_t row = 0; row < table->count; row++) {
        fprintf(stream, "\n%u", table->particles[row].id);
        for (size_t k = PT_ID_COLUMN + 1; k < columns.count; k++) {
            const pt_column_def *def = &pt_columns[columns.at[k]];
            if (def->name_of == NULL) {
                pt_write_number_cells(table, columns.at[k], row, ',', &last, stream);
                continue;
            }
            uint32_t number = 0;
            def->get(def, table, row, 1, &number);
            const char *name = def->name_of(scene, number);
            pt_write_name_cell(name != NULL ? name : "", "", stream);
        }
    }
    fputc('\n', stream);
}

/* A member of a struct of readings. A table of these ends with one that has no name. */
typedef struct statistic {
    const char *name;
    size_t offset;
    int digits; /* of a double; 0 for a uint64_t */
} statistic;

#define TOTAL(member, digits)                                                                                \
    { #member, offsetof(pt_stats, member), digits }
#define OF_WALL(member) offsetof(pt_wall_load, member)
#define OF_STATE(member) offsetof(pt_wall_state, member)
#define OF_MEAN(member) offsetof(pt_mean_load, member)
#define OF_PROBE(member) offsetof(pt_probe_reading, member)
#define OF_BONDS(member) offsetof(pt_bond_counts, member)
#define OF_EMITTER(member) offsetof(pt_emitted, member)

static const statistic totals[] = {TOTAL(step, 0),
                                   TOTAL(time, 15),
                                   TOTAL(count, 0),
                                   TOTAL(mass, 10),
                                   TOTAL(kinetic_energy, 10),
                                   TOTAL(rotational_energy, 10),
                                   TOTAL(contacts, 0),
                                   TOTAL(max_overlap, 9),
                                   TOTAL(max_speed, 9),
                                   TOTAL(emitted, 0),
                                   TOTAL(removed, 0),
                                   TOTAL(lost, 0),
                                   {0}};
static const statistic of_wall[] = {{"_fx", OF_WALL(force[0]), 9},
                                    {"_fy", OF_WALL(force[1]), 9},
                                    {"_fz", OF_WALL(force[2]), 9},
                                    {"_tx", OF_WALL(torque[0]), 9},
                                    {"_ty", OF_WALL(torque[1]), 9},
                                    {"_tz", OF_WALL(torque[2]), 9},
                                    {0}};
static const statistic of_sink[] = {{"_mass", 0, 10}, {0}};
static const statistic of_probe[] = {{"_count", OF_PROBE(count), 0},
                                     {"_mass", OF_PROBE(mass), 10},
                                     {"_packing", OF_PROBE(packing), 9},
                                     {"_coordination", OF_PROBE(coordination), 9},
                                     {"_x", OF_PROBE(position[0]), 12},
                                     {"_y", OF_PROBE(position[1]), 12},
                                     {"_z", OF_PROBE(position[2]), 12},
                                     {"_vx", OF_PROBE(velocity[0]), 9},
                                     {"_vy", OF_PROBE(velocity[1]), 9},
                                     {"_vz", OF_PROBE(velocity[2]), 9},
                                     {0}};
static const statistic of_emitter[] = {{"_count", OF_EMITTER(count), 0},
                                       {"_mass", OF_EMITTER(mass), 10},
                                       {"_shortfall", OF_EMITTER(shortfall), 10},
                                       {0}};

static const statistic means_of_wall[] = {
    {"_mean_fx", OF_MEAN(force[0]), 9},  {"_mean_fy", OF_MEAN(force[1]), 9},
    {"_mean_fz", OF_MEAN(force[2]), 9},  {"_mean_tx", OF_MEAN(torque[0]), 9},
    {"_mean_ty", OF_MEAN(torque[1]), 9}, {"_mean_tz", OF_MEAN(torque[2]), 9},
    {"_power", OF_MEAN(power), 9},       {0}};
/* Only for headings. */
static const statistic renamed_means_of_wall[] = {
    {"_fx_mean", 0, 9}, {"_fy_mean", 0, 9}, {"_fz_mean", 0, 9}, {"_tx_mean", 0, 9},
    {"_ty_mean", 0, 9}, {"_tz_mean", 0, 9}, {"_power", 0, 9},   {0}};
static const statistic stress_of_probe[] = {{"_sxx", OF_PROBE(stress[0]), 9},
                                            {"_syy", OF_PROBE(stress[1]), 9},
                                            {"_szz", OF_PROBE(stress[2]), 9},
                                            {"_sxy", OF_PROBE(stress[3]), 9},
                                            {"_sxz", OF_PROBE(stress[4]), 9},
                                            {"_syz", OF_PROBE(stress[5]), 9},
                                            {0}};
static const statistic state_of_wall[] = {
    {"_x", OF_STATE(shift[0]), 12},     {"_y", OF_STATE(shift[1]), 12},
    {"_z", OF_STATE(shift[2]), 12},     {"_qw", OF_STATE(turn[0]), 12},
    {"_qx", OF_STATE(turn[1]), 12},     {"_qy", OF_STATE(turn[2]), 12},
    {"_qz", OF_STATE(turn[3]), 12},     {"_vx", OF_STATE(velocity[0]), 10},
    {"_vy", OF_STATE(velocity[1]), 10}, {"_vz", OF_STATE(velocity[2]), 10},
    {"_wx", OF_STATE(spin[0]), 10},     {"_wy", OF_STATE(spin[1]), 10},
    {"_wz", OF_STATE(spin[2]), 10},     {0}};
static const statistic mixing_of_probe[] = {{"_lacey", OF_PROBE(lacey), 9}, {0}};
static const statistic slope_of_probe[] = {{"_slope", OF_PROBE(slope), 9}, {0}};
static const statistic heat_of_wall[] = {{"_heat", OF_MEAN(heat), 9}, {0}};
static const statistic heat_of_probe[] = {{"_temperature", OF_PROBE(temperature), 10}, {0}};
static const statistic of_bonds[] = {{"_intact", OF_BONDS(intact), 0}, {"_broken", OF_BONDS(broken), 0}, {0}};
static const statistic of_fragments[] = {TOTAL(fragments, 0), TOTAL(largest_fragment, 10), {0}};

/* The sign of a zero or a NaN depends on the processor, so it is dropped. */
static void write_value(const statistic *column, const void *value, FILE *stream) {
    if (column->digits == 0)
        fprintf(stream, "%" PRIu64, *(const uint64_t *)value);
    else if (isnan(*(const double *)value))
        fputs("nan", stream);
    else
        fprintf(stream, "%.*g", column->digits, *(const double *)value + 0.0);
}

static void write_cell(const statistic *column, const char *name, const char *reading, FILE *stream) {
    if (reading == NULL && name != NULL) {
        pt_write_name_cell(name, column->name, stream);
        return;
    }
    fputs(column == totals ? "" : ",", stream);
    if (reading == NULL)
        fputs(column->name, stream);
    else
        write_value(column, reading + column->offset, stream);
}

/* Either pointer may be NULL. */
typedef struct stats_line {
    FILE *stream;
    bool *are_counts;
    size_t width; /* so far */
} stats_line;

/* The columns of the kth of some readings. With no readings, their headings. */
static void write_columns(const statistic *columns, const char *name, const void *readings, size_t k,
                          size_t size, stats_line *line) {
    for (const statistic *column = columns; column->name != NULL; column++) {
        if (line->are_counts != NULL)
            line->are_counts[line->width] = column->digits == 0;
        line->width++;
        if (line->stream != NULL)
            write_cell(column, name, readings != NULL ? (const char *)readings + k * size : NULL,
                       line->stream);
    }
}

static void write_each(const statistic *columns, const char *const *names, size_t count, const void *readings,
                       size_t size, stats_line *line) {
    for (size_t k = 0; k < count; k++)
        write_columns(columns, names[k], readings, k, size, line);
}

/* A wall named NAME_mean has the heading NAME_mean_fx already. No other two headings can be the same. */
static bool are_mean_headings_taken(const pt_scene_info *info, const char *name) {
    const size_t length = strlen(name);
    for (size_t k = 0; k < info->wall_count; k++)
        if (strncmp(info->wall_names[k], name, length) == 0 &&
            strcmp(info->wall_names[k] + length, "_mean") == 0)
            return true;
    return false;
}

static void write_mean_loads(const pt_scene_info *info, const pt_mean_load *means, stats_line *line) {
    for (size_t k = 0; k < info->wall_count; k++) {
        const char *name = info->wall_names[k];
        const bool is_renamed = means == NULL && are_mean_headings_taken(info, name);
        write_columns(is_renamed ? renamed_means_of_wall : means_of_wall, name, means, k, sizeof *means,
                      line);
    }
}

static void write_optional_readings(const pt_scene *scene, const pt_probe_reading *readings,
                                    stats_line *line) {
    for (size_t k = 0; k < scene->probe_count; k++) {
        const pt_zone *probe = &scene->probes[k];
        if (probe->has_stress)
            write_columns(stress_of_probe, probe->name, readings, k, sizeof *readings, line);
        if (pt_has_mixing(probe))
            write_columns(mixing_of_probe, probe->name, readings, k, sizeof *readings, line);
        if (probe->slope != PT_NO_SLOPE)
            write_columns(slope_of_probe, probe->name, readings, k, sizeof *readings, line);
    }
}

/* Scripts may count columns, so a new kind goes last. */
static void write_line(const pt_scene *scene, const pt_stats *stats, stats_line *line) {
    const pt_scene_info *info = &scene->info;
    const pt_stats parts = stats != NULL ? *stats : (pt_stats){0};
    write_columns(totals, NULL, stats, 0, sizeof *stats, line);
    write_each(of_wall, info->wall_names, info->wall_count, parts.wall_loads, sizeof(pt_wall_load), line);
    write_each(of_sink, info->sink_names, info->sink_count, parts.sink_masses, sizeof(double), line);
    write_each(of_probe, info->probe_names, info->probe_count, parts.probes, sizeof(pt_probe_reading), line);
    write_each(of_emitter, info->emitter_names, info->emitter_count, parts.emitters, sizeof(pt_emitted),
               line);
    write_mean_loads(info, parts.mean_loads, line);
    write_optional_readings(scene, parts.probes, line);
    for (size_t k = 0; k < scene->wall_count; k++)
        if (!pt_is_still(&scene->walls[k]))
            write_columns(state_of_wall, info->wall_names[k], parts.wall_states, k, sizeof(pt_wall_state),
                          line);
    write_each(of_bonds, info->bond_names, info->bond_count, parts.bonds, sizeof(pt_bond_counts), line);
    if (info->bond_count > 0)
        write_columns(of_fragments, NULL, stats, 0, sizeof *stats, line);
    if (!pt_has_heat(scene))
        return;
    write_each(heat_of_wall, info->wall_names, info->wall_count, parts.mean_loads, sizeof(pt_mean_load),
               line);
    write_each(heat_of_probe, info->probe_names, info->probe_count, parts.probes, sizeof(pt_probe_reading),
               line);
}

void pt_write_stats_line(const pt_scene *scene, const pt_stats *stats, FILE *stream) {
    write_line(scene, stats, &(stats_line){.stream = stream});
    fputc('\n', stream);
}

bool pt_may_be_count(const char *heading) {
    const statistic *const tables[] = {totals, of_probe, of_emitter, of_bonds, of_fragments};
    const size_t length = strlen(heading);
    for (size_t k = 0; k < PT_COUNT_OF(tables); k++)
        for (const statistic *column = tables[k]; column->name != NULL; column++)
            if (column->digits == 0 && length >= strlen(column->name) &&
                strcmp(heading + length - strlen(column->name), column->name) == 0)
                return true;
    return false;
}

size_t pt_mark_counts_in_stats(const pt_scene *scene, bool *are_counts) {
    stats_line line = {0};
    line.are_counts = are_counts;
    write_line(scene, NULL, &line);
    return line.width;
}
