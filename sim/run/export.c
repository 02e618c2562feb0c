/* Files of particles, in each format. */
#include "sim/base/output.h"
#include "sim/io/members.h"
#include "sim/run/sim.h"
#include "sim/scene/bonds.h"
#include "sim/scene/particle_shapes.h"

#include <strings.h>

const pt_format pt_formats[] = {{"vtp", PT_FORMAT_VTP, ".vtp", pt_write_vtp},
                                {"csv", PT_FORMAT_CSV, ".csv", pt_write_csv},
                                {"dump", PT_FORMAT_DUMP, ".dump", pt_write_dump},
                                {"data", 0, ".data", pt_write_lammps_data},
                                {"png", .flag = PT_FORMAT_PNG},
                                {"contacts", .flag = PT_FORMAT_CONTACTS}};

const char *pt_format_name(unsigned flag) {
    for (size_t k = 0; flag != 0 && k < PT_COUNT_OF(pt_formats); k++)
        if (pt_formats[k].flag == flag)
            return pt_formats[k].name;
    return NULL;
}

bool pt_scene_has_input(const pt_scene *scene, const char *path) {
    for (const pt_group *group = scene->groups; group < scene->groups + scene->group_count; group++)
        if (pt_is_same_file(path, group->path))
            return true;
    for (const pt_particle_shape *shape = scene->shapes; shape < scene->shapes + scene->shape_count; shape++)
        if (pt_is_same_file(path, shape->path))
            return true;
    return pt_is_same_file(path, scene->root->where.source);
}

/* LAMMPS would take a clump's mass and inertia from its overlapping spheres, and has other bonds. */
static bool check_lammps_data(const pt_scene *scene, const pt_particle_table *table, const char *path,
                              pt_error *error) {
    if (table->count > 0 && table->particles[0].id == 0)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "%s: a particle has the id 0, which LAMMPS refuses; number them from 1", path);
    for (size_t i = 0; i < table->count; i++)
        if (pt_shape_at(&table->fields, i) != PT_SPHERE)
            return PT_FAIL(error, PT_BAD_INPUT,
                           "%s: a LAMMPS data file cannot hold clumps, and particle %u has the shape '%s'; a "
                           ".dump has their spheres, with a molecule for each clump",
                           path, table->particles[i].id, scene->shapes[pt_shape_at(&table->fields, i)].name);
    return scene->bond_count == 0 || PT_FAIL(error, PT_BAD_INPUT,
                                             "%s: a LAMMPS data file cannot hold the bonds '%s'; a .dump has "
                                             "the spheres and their fragments",
                                             path, scene->bonds[0].name);
}

static bool write_file(const pt_format *format, const pt_scene *scene, const pt_particle_table *table,
                       const char *path, pt_error *error) {
    pt_output output;
    if (!pt_begin_output(&output, path, error))
        return false;
    format->write(scene, table, output.stream);
    return pt_finish_output(&output, false, error);
}

bool pt_write_particles(const pt_format *format, const pt_scene *scene, const pt_particle_table *table,
                        const char *path, pt_error *error) {
    if (format->write == pt_write_lammps_data && !check_lammps_data(scene, table, path, error))
        return false;
    if (format->write == pt_write_csv || table->fields.at[PT_SHAPE] == NULL)
        return write_file(format, scene, table, path, error);
    pt_particle_table spheres;
    const bool done =
        pt_split_clumps(scene, table, &spheres)
            ? write_file(format, scene, &spheres, path, error)
            : PT_FAIL(error, PT_FAILED, "%s: out of main memory for the spheres of its clumps", path);
    pt_free_particle_table(&spheres);
    return done;
}

pt_status pt_sim_export(pt_sim *sim, const char *path, pt_error *error) {
    const char *extension = strrchr(path, '.');
    for (size_t k = 0; extension != NULL && k < PT_FORMAT_COUNT; k++)
        if (strcasecmp(extension, pt_formats[k].extension) == 0)
            return pt_status_of(pt_fetch_particles(sim, error) &&
                                    pt_write_particles(&pt_formats[k], sim->scene, &sim->table, path, error),
                                error);
    pt_set_error(error, PT_BAD_INPUT,
                 "%s: the extension chooses the format; expected .csv, .vtp, .data or .dump (the program "
                 "also draws .png)",
                 path);
    return PT_BAD_INPUT;
}

pt_status pt_save_bytes(const void *data, size_t size, const char *path, pt_error *error) {
    pt_output output;
    if (!pt_begin_output(&output, path, error))
        return error->status;
    fwrite(data, 1, size, output.stream);
    return pt_status_of(pt_finish_output(&output, false, error), error);
}
