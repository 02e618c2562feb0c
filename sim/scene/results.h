/* The entries of `results`: figures that a run takes from its rows of statistics. */
#ifndef PT_SCENE_RESULTS_H
#define PT_SCENE_RESULTS_H

#include "sim/scene/scene.h"

typedef enum pt_result_kind { PT_RESULT_LAST, PT_RESULT_MEAN, PT_RESULT_PEAK } pt_result_kind;

typedef struct pt_result_def {
    const char *name, *unit;
    pt_result_kind kind;
    const pt_node *column, *over; /* headings in stats.csv; the second may be NULL */
    const pt_node *unless;        /* a condition, as --until takes; or NULL */
    const pt_node *once;          /* likewise, but it voids the figure until it has held */
    const char *reason;           /* to give when either voids it */
    double factor, from;
    double area, every; /* 0 if none is given */
} pt_result_def;

pt_entry_reader pt_read_result;
double pt_result_interval(const pt_scene *scene);
void pt_write_results(const pt_scene *scene, FILE *stream);

#endif
