/* Particles and statistics as CSV. */
#include "sim/io/cells.h"

#include <inttypes.h>

/* A name and a suffix as one cell. An apostrophe stops a spreadsheet from running it as a formula. */
static void write_name_cell(const char *name, const char *suffix, FILE *stream) {
    const bool quoted = strpbrk(name, ",;\" ") != NULL;
    fputs(quoted ? ",\"" : ",", stream);
    if (strspn(name + strspn(name, " "), "=+-@'") > 0)
        fputc('\'', stream);
    for (; *name != '\0'; name++) {
        if (*name == '"')
            putc_unlocked('"', stream);
        putc_unlocked(*name, stream);
    }
    fputs(suffix, stream);
    if (quoted)
        fputc('"', stream);
}

void pt_write_csv(const pt_scene *scene, const pt_particle_table *table, FILE *stream) {
    for (const pt_column_def *def = pt_columns; def < pt_columns + pt_column_count; def++)
        for (size_t part = 0; part < def->column.width; part++)
            fprintf(stream, def > pt_columns ? ",%s" : "%s", pt_heading(def, part).text);
    pt_last_cells last = {0};
    for (size_t row = 0; row < table->count; row++) {
        fprintf(stream, "\n%u", table->particles[row].id);
        for (size_t k = PT_ID_COLUMN + 1; k < pt_column_count; k++) {
            const pt_column_def *def = &pt_columns[k];
            if (def->name_of == NULL) {
                pt_write_number_cells(table, k, row, ',', &last, stream);
                continue;
            }
            uint32_t number = 0;
            def->get(def, table, row, 1, &number);
            const char *name = def->name_of(scene, number);
            write_name_cell(name != NULL ? name : "", "", stream);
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
#define OF_PROBE(member) offsetof(pt_probe_reading, member)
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

/* The columns of each of `count` things. With no readings, their headings. */
static void write_statistics(const statistic *columns, const char *const *names, size_t count,
                             const void *readings, size_t size, FILE *stream) {
    for (size_t k = 0; k < count; k++) {
        for (const statistic *column = columns; column->name != NULL; column++) {
            const char *comma = column == totals ? "" : ",";
            const void *value = readings != NULL ? (const char *)readings + k * size + column->offset : NULL;
            if (value == NULL && names == NULL)
                fprintf(stream, "%s%s", comma, column->name);
            else if (value == NULL)
                write_name_cell(names[k], column->name, stream);
            else if (column->digits == 0)
                fprintf(stream, "%s%" PRIu64, comma, *(const uint64_t *)value);
            else
                fprintf(stream, "%s%.*g", comma, column->digits, *(const double *)value);
        }
    }
}

void pt_write_stats_line(const pt_scene *scene, const pt_stats *stats, FILE *stream) {
    const pt_scene_info *info = &scene->info;
    const pt_stats parts = stats != NULL ? *stats : (pt_stats){0};
    write_statistics(totals, NULL, 1, stats, sizeof *stats, stream);
    write_statistics(of_wall, info->wall_names, info->wall_count, parts.wall_loads, sizeof(pt_wall_load),
                     stream);
    write_statistics(of_sink, info->sink_names, info->sink_count, parts.sink_masses, sizeof(double), stream);
    write_statistics(of_probe, info->probe_names, info->probe_count, parts.probes, sizeof(pt_probe_reading),
                     stream);
    write_statistics(of_emitter, info->emitter_names, info->emitter_count, parts.emitters, sizeof(pt_emitted),
                     stream);
    fputc('\n', stream);
}
