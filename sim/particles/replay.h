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

#endif
