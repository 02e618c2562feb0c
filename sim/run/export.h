#ifndef PT_EXPORT_H
#define PT_EXPORT_H

#include "sim/io/formats.h"

typedef struct pt_format {
    const char *extension;
    unsigned flag; /* 0 for a format that only an export writes */
    pt_frame_writer write;
} pt_format;

#define PT_FORMAT_COUNT 4
extern const pt_format pt_formats[PT_FORMAT_COUNT];

/* Whether the scene was loaded from this file, by whatever path. `source` is as in pt_scene_def. */
bool pt_is_input_of(const pt_scene *scene, const char *source, const char *path);

#endif
