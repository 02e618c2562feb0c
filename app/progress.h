/* A bar on a terminal, and an occasional line anywhere else. */
#ifndef APP_PROGRESS_H
#define APP_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    bool quiet, on_terminal, bar_is_up;
    uint64_t total_steps;
    double started, last_shown;
} progress;

progress start_progress(uint64_t total_steps, bool quiet);
void show_progress(progress *meter, uint64_t steps_done, uint64_t particles);

/* Call before any other message. */
void clear_progress(progress *meter);

#endif
