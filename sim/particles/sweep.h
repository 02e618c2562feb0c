/* Sweeps: the cases of a study, run as an ensemble into one folder. That gets sweep.csv, with a row for each
 * case, and case_0001 and so on, each with the bytes that its run would give alone. */
#ifndef PARTICLES_SWEEP_H
#define PARTICLES_SWEEP_H

#include "record.h"

enum { PT_MOST_CASES = 100000 };

/* How a case differs from its sweep. What is left zero is the sweep's. */
typedef struct pt_case_def {
    pt_scene_def scene; /* its overrides follow the sweep's, and may set "seed" */
    pt_duration length;
    const char *until;
} pt_case_def;

/* Of the cases that have not ended, some may have a checkpoint. */
typedef struct pt_sweep_info {
    size_t count, checked;
    size_t ended, failed;  /* the first includes the second, and the third */
    size_t ended_before;   /* in the sweep that this one resumes */
    bool has_begun;        /* all cases are checked, and the folder is ready */
    double share;          /* of the work that was left when it began, 0 to 1 */
    double particle_steps; /* that this call has taken */

    /* Once it has begun; as in pt_sim_info. */
    pt_backend backend;
    const char *device, *why_no_gpu;
} pt_sweep_info;

/* The cases are every combination of: a row of `cases_file`, one of `cases`, a value of each of `vary`, and a
 * seed. Any of these may be missing. The last changes fastest. */
typedef struct pt_sweep_def {
    pt_scene_def scene;
    const char *cases_file; /* a CSV with paths as its header */
    const pt_case_def *cases;
    size_t case_count;
    const char *const *vary; /* "PATH=[VALUE, VALUE]", in YAML */
    size_t vary_count;
    uint64_t seeds; /* so many, from 1 or from an override of "seed" in `scene`; 0 keeps each case's own */

    /* For every case, but `output.folder` is the sweep's, and its callbacks are not used. */
    pt_run_def run;
    pt_sim_def sim;
    double memory_bytes; /* as in pt_ensemble_def */

    /* These are called on the caller's thread, and may be NULL. `watch` comes about ten times a second. Once
     * it has returned false, the cases that are running write a checkpoint, and the sweep returns. */
    void *context;
    bool (*watch)(void *context, const pt_sweep_info *info);
    void (*warn)(void *context, const char *text);           /* once for all cases that it applies to */
    void (*report_failure)(void *context, const char *text); /* of one case, which it names */
} pt_sweep_def;

typedef struct pt_sweep pt_sweep;

/* It writes no frames. */
pt_sweep_def pt_default_sweep_def(void);

/* Checks every case before it changes any file. Neither a case that fails nor a stop fails the call. `*sweep`
 * is NULL after a failure, and otherwise has the outcome, which needs nothing of `def`. */
pt_status pt_run_sweep(const pt_sweep_def *def, pt_sweep **sweep, pt_error *error);
void pt_sweep_free(pt_sweep *sweep);

pt_sweep_info pt_sweep_describe(const pt_sweep *sweep);

/* The paths in which cases differ, but for "seed". NULL past the last. */
const char *pt_sweep_path(const pt_sweep *sweep, size_t index);

/* What a case has for one of those paths, as YAML. NULL if it keeps the scene's. Both count from 0. */
const char *pt_sweep_value(const pt_sweep *sweep, size_t index, size_t path);

/* All of it lives as long as the sweep. */
typedef struct pt_case_info {
    const char *folder;
    uint64_t seed;
    const char *status; /* "ok", "failed" or "unfinished" */
    pt_status failure;
    const char *message; /* of the failure, or NULL */
    bool has_met_until;
    pt_stats_row stats;  /* its last row; empty if it is unfinished, or failed before the first */
    size_t result_count; /* 0 unless it is "ok" */
    const pt_result *results;
} pt_case_info;

/* `index` is below the count of cases. */
pt_case_info pt_sweep_case(const pt_sweep *sweep, size_t index);

#endif
