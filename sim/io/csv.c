/* Particles and statistics as CSV. 17 digits keep every bit of a double, and 9 of a float. */
#include "sim/io/formats.h"

#include <inttypes.h>

/* An apostrophe stops a spreadsheet from running a name as a formula. */
static void write_name(const char *name, const char *suffix, FILE *stream) {
    const bool quoted = strpbrk(name, ",;\" ") != NULL;
    fputs(quoted ? ",\"" : ",", stream);
    if (strspn(name + strspn(name, " "), "=+-@'") > 0)
        fputc('\'', stream);
    for (const char *quote = NULL; (quote = strchr(name, '"')) != NULL; name = quote + 1)
        fprintf(stream, "%.*s\"\"", (int)(quote - name), name);
    fputs(name, stream);
    fputs(suffix, stream);
    if (quoted)
        fputc('"', stream);
}

void pt_write_csv(const pt_scene *scene, const pt_frame *frame, FILE *stream) {
    fputs(PT_CSV_HEADER, stream);
    for (const pt_particle *p = frame->particles; p < frame->particles + frame->count; p++) {
        fprintf(stream, "%u,%.17g,%.17g,%.17g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g", p->id, p->position[0],
                p->position[1], p->position[2], p->radius, p->velocity[0], p->velocity[1], p->velocity[2],
                p->spin[0], p->spin[1], p->spin[2]);
        write_name(scene->materials[p->material].name, "", stream);
        fputs(p->frozen ? ",1\n" : ",0\n", stream);
    }
}

/* Spaces part the suffixes. */
static void write_columns(const char *const *names, size_t count, const char *suffixes, FILE *stream) {
    for (size_t k = 0; k < count; k++) {
        char words[128];
        snprintf(words, sizeof words, "%s", suffixes);
        for (char *rest = words; rest != NULL;)
            write_name(names[k], strsep(&rest, " "), stream);
    }
}

void pt_write_stats_header(const pt_scene *scene, FILE *stream) {
    const pt_scene_info *info = &scene->info;
    fputs(PT_STATS_COLUMNS, stream);
    write_columns(info->wall_names, info->wall_count, "_fx _fy _fz _tx _ty _tz", stream);
    write_columns(info->sink_names, info->sink_count, "_mass", stream);
    write_columns(info->probe_names, info->probe_count,
                  "_count _mass _packing _coordination _x _y _z _vx _vy _vz", stream);
    write_columns(info->emitter_names, info->emitter_count, "_count _mass _shortfall", stream);
    fputc('\n', stream);
}

void pt_write_stats_row(const pt_scene *scene, const pt_stats *stats, FILE *stream) {
    fprintf(stream,
            "%" PRIu64 ",%.15g,%" PRIu64 ",%.10g,%.10g,%.10g,%" PRIu64 ",%.9g,%.9g,%" PRIu64 ",%" PRIu64
            ",%" PRIu64,
            stats->step, stats->time, stats->count, stats->mass, stats->kinetic_energy,
            stats->rotational_energy, stats->contacts, stats->max_overlap, stats->max_speed, stats->emitted,
            stats->removed, stats->lost);
    for (const pt_wall_load *load = stats->wall_loads; load < stats->wall_loads + scene->wall_count; load++)
        fprintf(stream, ",%.9g,%.9g,%.9g,%.9g,%.9g,%.9g", load->force[0], load->force[1], load->force[2],
                load->torque[0], load->torque[1], load->torque[2]);
    for (uint32_t k = 0; k < scene->sink_count; k++)
        fprintf(stream, ",%.10g", stats->sink_masses[k]);
    for (const pt_probe_reading *probe = stats->probes; probe < stats->probes + scene->probe_count; probe++)
        fprintf(stream, ",%" PRIu64 ",%.10g,%.9g,%.9g,%.12g,%.12g,%.12g,%.9g,%.9g,%.9g", probe->count,
                probe->mass, probe->packing, probe->coordination, probe->position[0], probe->position[1],
                probe->position[2], probe->velocity[0], probe->velocity[1], probe->velocity[2]);
    for (const pt_emitted *given = stats->emitters; given < stats->emitters + scene->emitter_count; given++)
        fprintf(stream, ",%" PRIu64 ",%.10g,%.10g", given->count, given->mass, given->shortfall);
    fputc('\n', stream);
}
