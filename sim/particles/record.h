/* The output folder of a run, and the figures that come from it. */
#ifndef PARTICLES_RECORD_H
#define PARTICLES_RECORD_H

#include "sim.h"

enum { PT_FORMAT_VTP = 1, PT_FORMAT_CSV = 2, PT_FORMAT_DUMP = 4, PT_FORMAT_PNG = 8, PT_FORMAT_CONTACTS = 16 };

/* Of one flag, as in "vtp". NULL if there is none such. */
const char *pt_format_name(unsigned flag);

/* Writes the output folder of one run. */
typedef struct pt_recorder pt_recorder;

typedef struct pt_recorder_def {
    const char *folder;
    unsigned formats; /* PT_FORMAT_ flags */
    bool replace;     /* an earlier run's files; otherwise a folder that has any is refused */

    /* The library has no graphics, so PT_FORMAT_PNG needs this to write a picture of the simulation. */
    pt_status (*draw)(void *context, pt_sim *sim, const char *path, pt_error *error);
    void *draw_context;

    /* pt_record_frame and pt_record_stats return once they have a copy, and other threads write it. A failure
     * to write then fails a later call, and every one after it. Pictures, and the frames of a simulation that
     * was edited, are still waited for. */
    bool background;

    /* A run that states these can be resumed. It records its first and last steps, and between them the
     * multiples of each interval. */
    uint64_t last_step, frame_every, stats_every;
    const char *draw_settings; /* one line that tells its pictures from others, or NULL */

    /* If the folder has a checkpoint of this run, opening puts the simulation in that state, and takes back
     * what was recorded from that step on. The simulation must be as it was when the run began. */
    bool resume;
    bool keep_checkpoint; /* otherwise the final snapshot takes its place */

    /* NULL, or a condition on a column of stats.csv, as in "kinetic_energy<1e-7". The run has met it at the
     * first row in which it holds, after one in which it did not. */
    const char *until;
} pt_recorder_def;

pt_recorder_def pt_default_recorder_def(void);

/* The first multiple of an interval after a step. */
uint64_t pt_next_recorded_step(uint64_t step, uint64_t every);

/* The folder is refused to other recorders until this one is closed, or its process ends. Close it before
 * freeing the simulation. */
pt_status pt_recorder_open(pt_sim *sim, const pt_recorder_def *def, pt_recorder **recorder, pt_error *error);
pt_status pt_record_frame(pt_recorder *recorder, pt_error *error);
pt_status pt_record_stats(pt_recorder *recorder, pt_error *error);
pt_status pt_record_final(pt_recorder *recorder, pt_error *error);

/* It replaces the last one once it is on the disk, with all that was recorded before it. */
pt_status pt_record_checkpoint(pt_recorder *recorder, pt_error *error);

/* For a run that has turned unstable, and was not edited. The first puts the simulation back to the folder's
 * checkpoint, or to its start if there is none before `unstable_step`. Advance it to the step before that
 * one, and the second saves it as failed.snap. */
pt_status pt_recorder_step_back(pt_recorder *recorder, pt_error *error);
pt_status pt_record_failed(pt_recorder *recorder, pt_error *error);

typedef struct pt_recorder_info {
    bool resumed;
    bool finished;           /* it resumed a run that had ended, so nothing is left to record */
    uint64_t missing_frames; /* that were gone when it resumed, and are no longer listed */
    bool has_checkpoint;
    bool has_met_until;
} pt_recorder_info;

pt_recorder_info pt_recorder_describe(const pt_recorder *recorder);

/* Gives the first failure in the background, if there has been one yet. */
pt_status pt_recorder_check(pt_recorder *recorder, pt_error *error);

/* Returns once all that was recorded is written, or with the first failure in the background. */
pt_status pt_recorder_wait(pt_recorder *recorder, pt_error *error);

/* Waits likewise, completes the index of frames and frees the recorder. Call it after a failure too. */
pt_status pt_recorder_close(pt_recorder *recorder, pt_error *error);

/* A length of simulation, in steps or in seconds. */
typedef struct pt_duration {
    bool given, in_seconds;
    double amount;
} pt_duration;

/* The nearest whole number, but at least 1 for any length above 0. */
uint64_t pt_steps_in(pt_duration length, double dt);

/* What a run has to say. */
typedef enum pt_notice {
    PT_NOTICE_PROGRESS,
    PT_NOTICE_UNSAVED, /* why there is no failed.snap */
    PT_WARNING_CUT,    /* this and the rest are warnings */
    PT_WARNING_LOSS,
    PT_WARNING_BLOCKED,
    PT_WARNING_SHORTFALL,
    PT_WARNING_EMPTY_MEAN,
    PT_WARNING_MISSING_FRAMES,
    PT_WARNING_UNMET,
    PT_NOTICES
} pt_notice;

/* Whether a simulation has had a cut, a loss or a blocked emitter. If so, writes that in words. */
bool pt_sim_warning(const pt_sim_info *info, pt_notice kind, char *text, size_t size);

typedef struct pt_run_info {
    uint64_t begun_at, step, last; /* `last` is the cap, until a row meets the condition */
    uint64_t particles, lost;
    double time;
    double particle_steps; /* that this call has taken */
    bool is_retracing;     /* it has failed, and goes from `begun_at` to `last` again for failed.snap */
    bool has_checkpoint, has_met_until; /* set at the end */
} pt_run_info;

/* A whole run into a folder, as the program makes it. */
typedef struct pt_run_def {
    pt_recorder_def
        output; /* its last step, intervals and `keep_checkpoint` follow from the next two lines */
    pt_duration length;
    pt_duration frame_every, stats_every, checkpoint_every; /* unless given, the program's defaults */
    bool quiet; /* no PT_NOTICE_PROGRESS, and the warning of a loss waits for the total */

    /* These may be NULL. `watch` comes once the folder is open, and then about ten times a second or more.
     * Once it has returned false, the run writes a checkpoint and returns. */
    void *context;
    bool (*watch)(void *context, const pt_run_info *info);
    void (*say)(void *context, pt_notice kind, const char *text);
} pt_run_def;

pt_run_def pt_default_run_def(void);

/* The simulation must be at its scene's first step, and not edited. A run that was stopped gives PT_OK, with
 * `step` below `last`. `info` is filled after a failure too. */
pt_status pt_run(pt_sim *sim, const pt_run_def *def, pt_run_info *info, pt_error *error);

/* A row of stats.csv, with the digits that the file has. */
typedef struct pt_stats_row {
    size_t count;
    const char *const *names;
    const double *values;
    const bool *are_counts; /* whole numbers, such as "step" */
} pt_stats_row;

/* Of the present step. It does not restart the mean loads. */
pt_status pt_sim_stats_row(pt_sim *sim, pt_stats_row **row, pt_error *error);
void pt_stats_row_free(pt_stats_row *row);

/* The figure of one of the scene's `results`. Its texts live as long as the scene. */
typedef struct pt_result {
    const char *name, *unit; /* the second may be empty */
    double value;            /* NaN if the rows give none */
    const char *why_void;    /* its `reason` if `unless` or `once` voids it, and otherwise NULL */
    bool is_too_early;       /* the rows end before its `from` */
    double seconds_needed;   /* from the first row to its `from` */
} pt_result;

/* From the rows that stats.csv has in the folder of a run of this scene. `index` is below `result_count`. */
pt_status pt_scene_result(const pt_scene *scene, size_t index, const char *folder, pt_result *result,
                          pt_error *error);

#endif
