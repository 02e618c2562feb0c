#ifndef PT_EXPORT_H
#define PT_EXPORT_H

#include "sim/io/formats.h"

typedef struct pt_format {
    const char *name;
    unsigned flag; /* 0 for a format that only an export writes */
    const char *extension;
    pt_frame_writer *write;
} pt_format;

/* The first so many are tables of particles. The rest have only a name and a flag. */
#define PT_FORMAT_COUNT 4
extern const pt_format pt_formats[];

bool pt_write_particles(const pt_format *format, const pt_scene *scene, const pt_particle_table *table,
                        const char *path, pt_error *error);

#endif
