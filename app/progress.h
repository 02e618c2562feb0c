/* A bar on a terminal, and an occasional line anywhere else. */
#ifndef APP_PROGRESS_H
#define APP_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    bool quiet, on_terminal, bar_is_up;
    double started, last_shown;
} progress;

progress start_progress(bool quiet);

/* `share` and `particle_steps` are since the start. `more` stands before the rate. */
void show_progress(progress *meter, double share, double particle_steps, const char *more);

/* Call before any other message. */
void clear_progress(progress *meter);

#endif
