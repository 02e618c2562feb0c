/* A bar on a terminal, and an occasional line anywhere else. */
#ifndef APP_PROGRESS_H
#define APP_PROGRESS_H

#include <stdbool.h>

typedef struct progress {
    bool quiet, on_terminal, bar_is_up;
    double started, last_shown;
} progress;

progress start_progress(bool quiet);

/* `share` is of the work since the start. `rate` stands between that and the time left. */
void show_progress(progress *meter, double share, const char *rate);

/* Call before any other message. */
void clear_progress(progress *meter);

#endif
