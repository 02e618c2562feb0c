/* Tells the format of a particle file by its content, and has it read. */
#include "sim/io/readers.h"
#include "sim/scene/paths.h"

#include <stdlib.h>

#define START_BYTES 4096U

static bool read_text(pt_scene *scene, uint32_t g, pt_bytes file, pt_candidates *candidates,
                      pt_error *error) {
    const pt_where where = {scene->groups[g].path, 0};
    char *text = pt_after_byte_order_mark(file.data);
    if (file.size == 0)
        return PT_REFUSE_AT(error, where, "is empty");
    if (strncmp(text, "\x1F\x8B", 2) == 0)
        return PT_REFUSE_AT(error, where, "is compressed; unpack it with gunzip");
    if (strlen(file.data) != file.size)
        return PT_REFUSE_AT(error, where, "is not UTF-8 text; save it with that encoding");
    if (!pt_is_dump(text))
        return (pt_is_lammps_data(text) ? pt_read_lammps_data : pt_read_particle_csv)(scene, g, text,
                                                                                      candidates, error);
    FILE *stream = fmemopen(file.data, file.size, "rb"); /* it came through a pipe */
    if (stream == NULL)
        return PT_NO_MEMORY(error);
    const bool done = pt_read_dump(scene, g, text, stream, candidates, error);
    fclose(stream);
    return done;
}

static bool read_whole(pt_scene *scene, uint32_t g, pt_candidates *candidates, pt_error *error) {
    const pt_group *group = &scene->groups[g];
    pt_bytes file;
    if (!pt_read_named_file(pt_child(group->node, "file"), group->path, pt_any_file_limit, &file, error))
        return false;
    const bool done = read_text(scene, g, file, candidates, error);
    free(file.data);
    return done;
}

/* A dump may be far larger than memory, and only its last frame is wanted. */
bool pt_read_particle_file(pt_scene *scene, uint32_t g, pt_candidates *candidates, pt_error *error) {
    const pt_group *group = &scene->groups[g];
    const size_t before = candidates->count;
    char start[START_BYTES + 1] = "";
    FILE *stream = pt_file_size(group->path) > 0 ? fopen(group->path, "rb") : NULL;
    const char *text =
        stream != NULL && fread(start, 1, START_BYTES, stream) > 0 ? pt_after_byte_order_mark(start) : "";
    const bool done = pt_is_dump(text) ? pt_read_dump(scene, g, text, stream, candidates, error)
                                       : read_whole(scene, g, candidates, error);
    if (stream != NULL)
        fclose(stream);
    if (done && candidates->count == before)
        pt_warn(scene, pt_child(group->node, "file"), "%s holds no particles", group->path);
    return done;
}
