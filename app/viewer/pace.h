/* Sharing time between steps and pictures. Times are seconds on the wall clock. */
#ifndef APP_VIEWER_PACE_H
#define APP_VIEWER_PACE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct tally {
    double seconds, drawing, steps, frames;
} tally;

typedef struct pace {
    double limit;       /* simulated seconds for each real one; infinite for no limit */
    double credit;      /* simulated seconds that the limit allows now */
    double credited_at; /* 0 after a pause */
    double drawing;     /* what the last frame took */
    double last_showing;
    double next_turn, next_measure;
    int slow_frames; /* in a row, counted as far as matters */
    tally recent, shown, total;
} pace;

uint64_t steps_allowed(pace *timing, double now, double dt);
double seconds_for_steps(const pace *timing);
bool is_too_slow_for_smooth(const pace *timing);

typedef struct frame_cost {
    double started, ended;
    double stepping, measuring, picture, presenting;
    uint64_t steps;
    double simulated;
    bool running, held_back, rough, measured;
} frame_cost;

void book_frame(pace *timing, const frame_cost *cost);

#endif
