/* frames.pvd, and the files of walls that it lists. */
#ifndef PT_INDEX_H
#define PT_INDEX_H

#include "sim/record/folder.h"

#include <time.h>

#define PT_INDEXED_FORMATS (PT_FORMAT_VTP | PT_FORMAT_CONTACTS)

typedef struct pt_indexed_frame {
    uint64_t step;
    uint64_t walls_step; /* of the file that has its walls */
} pt_indexed_frame;

typedef struct pt_index {
    const char *folder;
    unsigned formats;
    bool has_walls;
    pt_indexed_frame *frames;
    size_t frame_count, written_count;
    time_t written_at;
} pt_index;

/* For a frame whose other files are whole. */
bool pt_add_to_index(pt_index *index, const pt_scene *scene, uint64_t step, pt_error *error);

/* The same for a frame of an earlier process, without writing the index. */
bool pt_relist(pt_index *index, const pt_scene *scene, uint64_t step, pt_error *error);

bool pt_write_index(pt_index *index, const pt_scene *scene, pt_error *error);

/* A long index may lag behind its frames until this is called. */
bool pt_complete_index(pt_index *index, const pt_scene *scene, pt_error *error);

#endif
