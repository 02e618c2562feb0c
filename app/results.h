/* The last lines of a run: the figures of its scene's `results`. */
#ifndef APP_RESULTS_H
#define APP_RESULTS_H

#include "app/app.h"

/* Of the run in that folder. Returns the exit status. */
int print_results(const pt_scene *scene, const char *folder);

#endif
