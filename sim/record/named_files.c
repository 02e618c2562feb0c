#include "sim/record/named_files.h"

#include "sim/io/cell_tables.h"

#include <stdlib.h>
#include <strings.h>

#define LISTED "# The run also writes "

/* Letters that some file system forbids, and the one that marks a changed name. */
#define UNFIT_LETTERS "/\\:*?\"<>|~"

const pt_kind_of_file pt_file_kinds[PT_FILE_KINDS] = {[PT_MAP_CSV] = {"maps/", ".csv", PT_MAP_HEADER},
                                                      [PT_MAP_VTP] = {"maps/", ".vtp", PT_VTP_START},
                                                      [PT_FIELD_CSV] = {"fields/", ".csv", PT_FIELD_HEADER},
                                                      [PT_FIELD_VTI] = {"fields/", ".vti", PT_VTI_START},
                                                      [PT_SINK_LOG] = {"sinks/", ".csv", PT_LOG_HEADER}};

static size_t count_entries(const pt_scene *scene, pt_file_kind kind) {
    return kind <= PT_MAP_VTP     ? scene->info.map_count
           : kind <= PT_FIELD_VTI ? scene->info.mean_field_count
                                  : scene->sink_count;
}

/* NULL for an entry with no such file. */
static const char *name_of(const pt_scene *scene, pt_file_kind kind, size_t index) {
    return kind <= PT_MAP_VTP              ? scene->info.maps[index].name
           : kind <= PT_FIELD_VTI          ? scene->info.mean_fields[index].name
           : scene->sinks[index].is_logged ? scene->sinks[index].name
                                           : NULL;
}

/* Some disks ignore letter case. */
static bool is_taken(const pt_scene *scene, pt_file_kind kind, size_t index) {
    const char *name = name_of(scene, kind, index);
    for (size_t k = 0; k < index; k++)
        if (name_of(scene, kind, k) != NULL && strcasecmp(name_of(scene, kind, k), name) == 0)
            return true;
    return false;
}

static bool is_unfit(const char *name, size_t at) {
    return strchr(UNFIT_LETTERS, name[at]) != NULL || (at == 0 && name[at] == '.');
}

/* A name that will not do has underscores for its unfit letters, and ends in a tilde and its number. */
static const char *path_of(const pt_scene *scene, pt_file_kind kind, size_t index, pt_arena *arena) {
    const pt_kind_of_file *file = &pt_file_kinds[kind];
    const char *name = name_of(scene, kind, index);
    bool is_fit = !is_taken(scene, kind, index);
    for (size_t k = 0; name[k] != '\0'; k++)
        is_fit &= !is_unfit(name, k);
    char *path = pt_arena_print(arena, "%s%s%s%s", file->folder, name,
                                is_fit ? "" : pt_print("~%zu", index + 1).text, file->extension);
    for (size_t k = 0; path != NULL && name[k] != '\0'; k++)
        if (is_unfit(name, k))
            path[strlen(file->folder) + k] = '_';
    return path;
}

/* The list doubles each time that its count reaches a power of two. */
static bool add(pt_named_files *files, pt_named_file file, pt_arena *arena) {
    if ((files->count & (files->count - 1)) == 0) {
        pt_named_file *longer = pt_arena_take(arena, 2 * files->count + 1, sizeof file);
        if (longer == NULL)
            return false;
        files->at = files->count > 0 ? memcpy(longer, files->at, files->count * sizeof file) : longer;
    }
    files->at[files->count++] = file;
    return file.path != NULL;
}

bool pt_name_files(const pt_scene *scene, pt_arena *arena, pt_named_files *files) {
    *files = (pt_named_files){0};
    for (pt_file_kind kind = 0; kind < PT_FILE_KINDS; kind++)
        for (size_t k = 0; k < count_entries(scene, kind); k++)
            if (name_of(scene, kind, k) != NULL &&
                !add(files, (pt_named_file){kind, k, path_of(scene, kind, k, arena)}, arena))
                return false;
    return true;
}

void pt_list_named_files(const pt_named_files *files, FILE *stream) {
    for (size_t k = 0; k < files->count; k++)
        fprintf(stream, LISTED "%s\n", files->at[k].path);
}

/* A list may have been edited, so a path counts only if it stays in its kind's folder. */
static bool is_of_kind(const char *path, const pt_kind_of_file *kind) {
    const char *extension = strrchr(path, '.');
    return strncmp(path, kind->folder, strlen(kind->folder)) == 0 &&
           strchr(path + strlen(kind->folder), '/') == NULL && extension != NULL &&
           strcmp(extension, kind->extension) == 0;
}

bool pt_read_named_files(const char *path, pt_arena *arena, pt_named_files *files) {
    *files = (pt_named_files){0};
    FILE *stream = fopen(path, "rbe");
    if (stream == NULL)
        return true;
    char line[1024];
    bool done = true;
    while (done && fgets(line, sizeof line, stream) != NULL && line[0] == '#') {
        const char *listed = strncmp(line, LISTED, strlen(LISTED)) == 0 ? pt_trim(line + strlen(LISTED)) : "";
        for (pt_file_kind kind = 0; kind < PT_FILE_KINDS; kind++)
            if (is_of_kind(listed, &pt_file_kinds[kind]))
                done = add(files, (pt_named_file){kind, .path = pt_arena_print(arena, "%s", listed)}, arena);
    }
    fclose(stream);
    return done;
}
