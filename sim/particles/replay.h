/* Reading an output folder. */
#ifndef PARTICLES_REPLAY_H
#define PARTICLES_REPLAY_H

#include "scene.h"

/* Reads the .vtp frames of an output folder, which a run may still be writing. */
typedef struct pt_replay pt_replay;

typedef struct pt_replay_frame {
    uint64_t step;
    double time;
} pt_replay_frame;

typedef struct pt_replay_info {
    const pt_scene *scene; /* at the first frame; NULL while there is none */
    size_t frame_count;
    const pt_replay_frame *frames;
    size_t row_count;            /* of stats.csv */
    const double (*energies)[2]; /* a row's time and kinetic energy */
    bool finished;
} pt_replay_info;

pt_status pt_replay_open(const char *folder, pt_replay **replay, pt_error *error);
void pt_replay_close(pt_replay *replay);

/* Looks at the folder again. If another run has taken it over, that is refused: open it anew. */
pt_status pt_replay_refresh(pt_replay *replay, pt_error *error);

/* Valid until the next refresh. */
pt_replay_info pt_replay_describe(const pt_replay *replay);

/* The scene with a frame's particles and clock, to make a simulation of and look at. Its layers are those of
 * the first frame. Free it before the replay is closed. */
pt_status pt_replay_load(const pt_replay *replay, size_t index, pt_scene **scene, pt_error *error);

typedef struct pt_table_column {
    pt_column column; /* with no unit */

    /* What its numbers stand for, as a frame's materials do; or NULL. */
    size_t name_count;
    const char *const *names;
    bool is_text; /* the file has the names themselves, and no numbers */
} pt_table_column;

typedef struct pt_table {
    size_t column_count;
    const pt_table_column *columns;
    double time; /* of a frame in VTP; otherwise NaN */
} pt_table;

/* The columns of a .csv that a run or a sweep wrote, or the arrays of a .vtp. In a CSV, counts and ids
 * are PT_INT64, "frozen" is PT_UINT8, and other numbers are PT_FLOAT64. So is any column of numbers with an
 * empty cell, which is NaN. */
pt_status pt_table_read(const char *path, pt_table **table, pt_error *error);
void pt_table_free(pt_table *table);

#endif
