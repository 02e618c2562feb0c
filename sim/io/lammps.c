/* LAMMPS's text dump and data file. */
#include "sim/io/cells.h"

/* One type for each material, and then one for the frozen particles of each. */
static uint32_t type_of(const pt_scene *scene, const pt_particle *particle) {
    return particle->material + 1 + (particle->frozen ? scene->material_count : 0);
}

/* The type stands for these two. It counts the materials of one scene, so for any other a row ends with
 * `frozen` and `density`. */
static bool is_in_dump(size_t column) {
    return column != PT_MATERIAL_COLUMN && column != PT_FROZEN_COLUMN;
}

/* The spheres of a clump share its id, so that becomes their molecule's, and the atoms count the rows. */
void pt_write_dump(const pt_scene *scene, const pt_particle_table *frame, FILE *stream) {
    const pt_column_list columns = pt_columns_of(scene);
    const bool has_molecules = pt_has_rigid_shapes(scene);
    fprintf(stream, PT_DUMP_START "%llu\nITEM: NUMBER OF ATOMS\n%zu\nITEM: BOX BOUNDS",
            (unsigned long long)frame->step, frame->count);
    for (int axis = 0; axis < 3; axis++)
        fputs(scene->periodic[axis] ? " pp" : " ff", stream);
    for (int axis = 0; axis < 3; axis++)
        fprintf(stream, "\n%.17g %.17g", scene->domain_min[axis], pt_domain_end(scene, axis));
    fprintf(stream, "\nITEM: ATOMS id%s type", has_molecules ? " mol" : "");
    for (size_t k = PT_ID_COLUMN + 1; k < columns.count; k++) {
        pt_column_def def = pt_columns[columns.at[k]];
        def.prefix = columns.at[k] == PT_SPIN_COLUMN ? "omega" : def.prefix;
        for (size_t part = 0; is_in_dump(columns.at[k]) && part < def.column.width; part++)
            fprintf(stream, " %s", pt_heading(&def, part).text);
    }
    fputs(" frozen density", stream);
    pt_short_text densities[PT_MAX_MATERIALS];
    for (uint32_t k = 0; k < scene->material_count; k++)
        densities[k] = pt_format_number(scene->model.densities[k]);
    pt_last_cells last = {0};
    for (size_t row = 0; row < frame->count; row++) {
        const pt_particle *particle = &frame->particles[row];
        if (has_molecules)
            fprintf(stream, "\n%zu %u %u", row + 1, particle->id, type_of(scene, particle));
        else
            fprintf(stream, "\n%u %u", particle->id, type_of(scene, particle));
        for (size_t k = PT_ID_COLUMN + 1; k < columns.count; k++)
            if (is_in_dump(columns.at[k]))
                pt_write_number_cells(frame, columns.at[k], row, ' ', &last, stream);
        fprintf(stream, " %d %s", particle->frozen, densities[particle->material].text);
    }
    fputc('\n', stream);
}

/* LAMMPS takes no atom on the upper side of a box, or outside it, unless that is periodic. */
static void write_bounds(const pt_scene *scene, const pt_particle_table *frame, int axis, FILE *stream) {
    double low = scene->domain_min[axis];
    double high = pt_domain_end(scene, axis);
    for (size_t k = 0; k < frame->count && !scene->periodic[axis]; k++) {
        const double at = frame->particles[k].position[axis];
        low = at < low ? at : low;
        high = at >= high ? nextafter(at, INFINITY) : high;
    }
    fprintf(stream, "%.17g %.17g %clo %chi\n", low, high, "xyz"[axis], "xyz"[axis]);
}

void pt_write_lammps_data(const pt_scene *scene, const pt_particle_table *frame, FILE *stream) {
    const pt_particle *end = frame->particles + frame->count;
    const uint32_t materials = scene->material_count;
    const uint32_t types = materials * (scene->info.frozen > 0 ? 2 : 1);
    fprintf(stream,
            "LAMMPS data file from particles, at step %llu" PT_FROZEN_TYPES_NOTE
            "\n\n%zu atoms\n%u atom types\n\n",
            (unsigned long long)frame->step, materials, frame->count, types > 0 ? types : 1);
    for (int axis = 0; axis < 3; axis++)
        write_bounds(scene, frame, axis, stream);
    for (uint32_t k = 0; k < types; k++)
        fprintf(stream, "%s# " PT_TYPE_NOTE "\n", k == 0 ? "\n" : "", k + 1,
                scene->materials[k % materials].name);
    if (frame->count == 0)
        return;
    fputs("\nAtoms # sphere\n\n", stream);
    for (const pt_particle *p = frame->particles; p < end; p++)
        fprintf(stream, "%u %u %.9g %.17g %.17g %.17g %.17g\n", p->id, type_of(scene, p), 2.0 * p->radius,
                scene->model.densities[p->material], p->position[0], p->position[1], p->position[2]);
    fputs("\nVelocities\n\n", stream);
    for (const pt_particle *p = frame->particles; p < end; p++)
        fprintf(stream, "%u %.9g %.9g %.9g %.9g %.9g %.9g\n", p->id, p->velocity[0], p->velocity[1],
                p->velocity[2], p->spin[0], p->spin[1], p->spin[2]);
}
