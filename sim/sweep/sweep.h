/* The state of a sweep, which its files share. */
#ifndef PT_SWEEP_H
#define PT_SWEEP_H

#include "sim/base/arena.h"
#include "sim/base/text.h"

#include <stdatomic.h>

#define PT_MOST_PATHS 256U
#define PT_TABLE_FILE "sweep.csv"
#define PT_CASE_PREFIX "case_"

/* One of the alternatives that a factor offers: a row of a file, a value or a seed. */
typedef struct pt_level {
    pt_case_def def;
    pt_where where; /* of a row; otherwise with no source */
} pt_level;

/* The cases are every combination of a level from each factor. */
typedef struct pt_factor {
    size_t count;
    pt_level *levels;
    size_t period; /* the cases in a row that have the same level */

    /* Those of a file's header, in its order, whether or not a row sets them. */
    size_t path_count;
    const char **paths;
} pt_factor;

typedef struct pt_varied_path {
    const char *name, *canonical;
    const pt_factor *factor;
} pt_varied_path;

/* The figures that a case gives. Cases with the same share one. */
typedef struct pt_layout {
    const char *key;
    pt_stats_row stats; /* with no values */
    size_t result_count;
    const char **result_names;
    size_t *columns; /* of the table, for the statistics and then the results */
} pt_layout;

/* What must be the same for a case to be resumed, but that its last step may be later. */
typedef struct pt_case_plan {
    uint64_t claim, until; /* hashes */
    uint64_t formats, frame_every, stats_every, last_step;
} pt_case_plan;

typedef struct pt_warning {
    const char *text;
    struct pt_warning *next;
} pt_warning;

/* A thread that checks or runs it has it to itself, but for the atomics. */
typedef struct pt_case {
    const char *folder;
    uint64_t seed;
    pt_layout *layout;
    pt_case_plan plan;
    uint64_t unseeded; /* a hash of all but the seed, if only the first state could depend on that; or 0 */
    double work;       /* in particle-steps */
    pt_scene *scene;   /* if it was kept from the check */
    _Atomic double share_done, particle_steps;

    pt_arena arena; /* of what follows */
    pt_warning *warnings;
    const char *last_row;
    pt_stats_row stats;
    const pt_result *results;
    bool is_checked, has_met_until, is_complete;

    /* Only the caller's thread uses these. */
    bool has_ended;
    pt_status failure;
    const char *message;
} pt_case;

struct pt_sweep {
    const pt_sweep_def *def; /* while it runs */
    pt_arena arena;
    pt_sweep_info info;
    size_t factor_count, path_count;
    pt_factor *factors;
    const pt_factor *of_seeds; /* or NULL */
    pt_varied_path paths[PT_MOST_PATHS];
    pt_case *cases;
    size_t heading_count; /* of the table, after "status" */
    const char **headings;

    int lock_file; /* -1 until the folder is taken */
    bool is_resumed;
    atomic_bool is_stopped;
    double watched_at;
};

static inline const char *pt_status_of_case(const pt_case *one) {
    return !one->has_ended ? "unfinished" : one->failure == PT_OK ? "ok" : "failed";
}

/* Asks the caller whether to go on. */
static inline bool pt_watch_sweep(pt_sweep *sweep) {
    const pt_sweep_def *def = sweep->def;
    if (def->watch != NULL && !def->watch(def->context, &sweep->info))
        sweep->is_stopped = true;
    return !sweep->is_stopped;
}

/* vary.c. From "PATH=[VALUE, VALUE]". */
bool pt_read_vary(const char *text, pt_arena *arena, pt_factor *factor, pt_error *error);

/* case_file.c */
bool pt_read_case_file(const char *path, pt_arena *arena, pt_factor *factor, pt_error *error);

/* cases.c. Makes the factors, the paths and the cases. */
bool pt_list_cases(pt_sweep *sweep, pt_error *error);
bool pt_load_case(const pt_sweep *sweep, size_t index, pt_scene **scene, pt_error *error);
pt_run_def pt_run_def_of_case(const pt_sweep *sweep, size_t index);

/* Puts the case's number, values and line before a message. */
void pt_name_case(const pt_sweep *sweep, size_t index, pt_error *error);

/* check.c. The first also ends the cases that were complete before. It is true after a stop. */
bool pt_check_cases(pt_sweep *sweep, pt_error *error);
bool pt_check_unchanged(const pt_sweep *sweep, size_t index, const pt_scene *scene, pt_error *error);

/* outcome.c. From the case's folder. The first also judges the condition, which may be NULL. */
bool pt_read_last_row(pt_case *one, const pt_scene *scene, const char *until, pt_error *error);
bool pt_read_results(pt_case *one, const pt_scene *scene, pt_error *error);

/* warnings.c. The second says those of all cases, and forgets them. */
void pt_note_warning(pt_case *one, const char *text);
void pt_say_warnings(pt_sweep *sweep);

/* sweep_folder.c. The first locks it and refuses what it can yet; neither it nor the second changes a file.
 */
bool pt_take_sweep_folder(pt_sweep *sweep, pt_error *error);
bool pt_check_inputs_stay(const pt_sweep *sweep, const pt_scene *scene, pt_error *error);
bool pt_begin_sweep_folder(pt_sweep *sweep, pt_error *error);

/* table.c. The first is for cases that are checked. */
bool pt_choose_columns(pt_sweep *sweep, pt_error *error);
bool pt_write_table(const pt_sweep *sweep, pt_error *error);

#endif
