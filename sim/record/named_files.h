/* The files that are named after entries of the scene: maps, fields and the logs of sinks. */
#ifndef PT_NAMED_FILES_H
#define PT_NAMED_FILES_H

#include "sim/scene/scene.h"

#include <stdio.h>

typedef enum pt_file_kind {
    PT_MAP_CSV,
    PT_MAP_VTP,
    PT_FIELD_CSV,
    PT_FIELD_VTI,
    PT_SINK_LOG,
    PT_FILE_KINDS
} pt_file_kind;

typedef struct pt_kind_of_file {
    const char *folder, *extension;
    const char *mark; /* that it starts with */
} pt_kind_of_file;

extern const pt_kind_of_file pt_file_kinds[PT_FILE_KINDS];

typedef struct pt_named_file {
    pt_file_kind kind;
    size_t index;     /* among the scene's maps, fields or sinks */
    const char *path; /* within the output folder */
} pt_named_file;

typedef struct pt_named_files {
    size_t count;
    pt_named_file *at;
} pt_named_files;

/* Those that a run of the scene writes, by kind and then index. False if there is no memory. */
bool pt_name_files(const pt_scene *scene, pt_arena *arena, pt_named_files *files);

/* As comments for the top of scene.yaml, by which a later run tells them from a user's copies. */
void pt_list_named_files(const pt_named_files *files, FILE *stream);

/* Those that a scene.yaml lists, with no indices; none if it is missing. False if there is no memory. */
bool pt_read_named_files(const char *path, pt_arena *arena, pt_named_files *files);

#endif
