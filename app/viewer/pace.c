#include "app/viewer/pace.h"

#include <math.h>

#define SHORTEST_FRAME (1.0 / 60)
#define STEPPING_FOR_EACH_DRAWING 1.3 /* above 1, so that drawing has less than half of the time */
#define OUTLIER_RATIO 2
#define WAIT_FOR_EACH_MEASURING 20
#define SLOWEST_SMOOTH_PICTURE 0.03
#define ROUGH_PICTURES_IN_A_SMOOTH_ONE 4
#define SECONDS_FOR_A_RATE 0.5

/* Time that the steps could not use is not made up later, or a run would rush after a slow stretch. */
uint64_t steps_allowed(pace *timing, double now, double dt) {
    const double elapsed = timing->credited_at > 0 ? now - timing->credited_at : 0;
    timing->credited_at = now;
    if (isinf(timing->limit))
        return UINT64_MAX;
    timing->credit =
        fmin(fmax(timing->credit, 0), fmax(dt, SHORTEST_FRAME * timing->limit)) + elapsed * timing->limit;
    return (uint64_t)fmin(timing->credit / dt, 1e18);
}

double seconds_for_steps(const pace *timing) {
    return fmax(SHORTEST_FRAME - timing->drawing, STEPPING_FOR_EACH_DRAWING * timing->drawing);
}

/* One slow picture may only be the first, which compiles the shaders. */
bool is_too_slow_for_smooth(const pace *timing) {
    return timing->slow_frames >= 2;
}

static void count_slow_frames(pace *timing, const frame_cost *cost) {
    const double as_smooth = cost->picture * (cost->rough ? ROUGH_PICTURES_IN_A_SMOOTH_ONE : 1);
    if (as_smooth <= SLOWEST_SMOOTH_PICTURE)
        timing->slow_frames = 0;
    else if (!is_too_slow_for_smooth(timing))
        timing->slow_frames++;
}

static void add(tally *sum, const tally *part) {
    *sum = (tally){sum->seconds + part->seconds, sum->drawing + part->drawing, sum->steps + part->steps,
                   sum->frames + part->frames};
}

void book_frame(pace *timing, const frame_cost *cost) {
    /* A single slow picture, as the first is, must not be followed by a leap. */
    const double showing = cost->picture + cost->presenting;
    timing->drawing = cost->measuring + fmin(showing, OUTLIER_RATIO * timing->last_showing);
    timing->last_showing = showing;
    timing->credit -= cost->simulated;
    count_slow_frames(timing, cost);
    if (cost->measured)
        timing->next_measure = cost->ended + WAIT_FOR_EACH_MEASURING * cost->measuring;

    /* Where the limit cut the steps short, the time that they leave stays free. */
    const double rest =
        cost->running && cost->held_back ? STEPPING_FOR_EACH_DRAWING * timing->drawing - cost->stepping : 0;
    timing->next_turn = fmax(cost->started + SHORTEST_FRAME, cost->ended + rest);
    if (!cost->running) {
        timing->recent = timing->shown = (tally){0};
        return;
    }
    const tally frame = {fmax(timing->next_turn, cost->ended) - cost->started, cost->measuring + showing,
                         (double)cost->steps, 1};
    add(&timing->total, &frame);
    add(&timing->recent, &frame);
    if (timing->recent.seconds >= SECONDS_FOR_A_RATE) {
        timing->shown = timing->recent;
        timing->recent = (tally){0};
    }
}
