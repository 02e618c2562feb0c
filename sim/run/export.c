#include "sim/run/export.h"

#include "sim/base/output.h"
#include "sim/run/sim.h"

#include <strings.h>
#include <sys/stat.h>

const pt_format pt_formats[PT_FORMAT_COUNT] = {{".vtp", PT_FORMAT_VTP, pt_write_vtp},
                                               {".csv", PT_FORMAT_CSV, pt_write_csv},
                                               {".dump", PT_FORMAT_DUMP, pt_write_dump},
                                               {".data", 0, pt_write_lammps_data}};

static bool is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool pt_is_input_of(const pt_scene *scene, const char *source, const char *path) {
    for (const pt_group *group = scene->groups; group < scene->groups + scene->group_count; group++)
        if (group->source == PT_FROM_FILE && is_same_file(group->path, path))
            return true;
    return is_same_file(source, path);
}

static bool can_hold(const pt_format *format, const pt_frame *frame, const char *path, pt_error *error) {
    return format->write != pt_write_lammps_data || frame->count == 0 || frame->particles[0].id > 0 ||
           PT_FAIL(error, PT_BAD_INPUT,
                   "%s: a particle has the id 0, which LAMMPS refuses; number them from 1", path);
}

pt_status pt_sim_export(pt_sim *sim, const char *path, pt_error *error) {
    const char *extension = strrchr(path, '.');
    for (size_t k = 0; extension != NULL && k < PT_FORMAT_COUNT; k++) {
        if (strcasecmp(extension, pt_formats[k].extension) != 0)
            continue;
        pt_frame frame;
        pt_output output;
        if (pt_sim_frame(sim, &frame, error) != PT_OK || !can_hold(&pt_formats[k], &frame, path, error) ||
            !pt_begin_output(&output, path, error))
            return error->status;
        pt_formats[k].write(sim->scene, &frame, output.stream);
        return pt_status_of(pt_finish_output(&output, false, error), error);
    }
    pt_set_error(error, PT_BAD_INPUT,
                 "%s: the extension chooses the format; expected .csv, .vtp, .data or .dump (the program "
                 "also draws .png)",
                 path);
    return PT_BAD_INPUT;
}
