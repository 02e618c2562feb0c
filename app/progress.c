#include "app/progress.h"

#include "app/app.h"

#include <math.h>
#include <unistd.h>

#define BAR_WIDTH 20
#define LINE_WIDTH 79 /* one that wraps could not be written over */
#define SECONDS_BETWEEN_BARS 0.1
#define SECONDS_BETWEEN_LINES 10.0

progress start_progress(bool quiet) {
    const double now = wall_seconds();
    return (progress){quiet, isatty(STDERR_FILENO) == 1, false, now, now};
}

void show_progress(progress *meter, double share, const char *rate) {
    const double now = wall_seconds();
    if (meter->quiet || share <= 0 ||
        now - meter->last_shown < (meter->on_terminal ? SECONDS_BETWEEN_BARS : SECONDS_BETWEEN_LINES))
        return;
    meter->last_shown = now;
    const double seconds = now - meter->started;
    const unsigned long long left =
        (unsigned long long)fmin(seconds * fmax(1 - share, 0) / share + 0.5, 1e18);
    char text[256];
    const int length = snprintf(text, sizeof text, "%3.0f %%  %s  %llu:%02llu:%02llu left", 100 * share, rate,
                                left / 3600, left / 60 % 60, left % 60);
    if (meter->on_terminal) {
        const double width = fmin(BAR_WIDTH, LINE_WIDTH - length - 3);
        fputs("\r[", stderr);
        for (int k = 0; k < width; k++)
            fputc(k < share * width ? '#' : '.', stderr);
        fputs("] ", stderr);
        meter->bar_is_up = true;
    }
    fprintf(stderr, "%s%s", text, meter->on_terminal ? "\033[K" : "\n");
}

void clear_progress(progress *meter) {
    if (meter->bar_is_up)
        fputs("\r\033[K", stderr);
    meter->bar_is_up = false;
}
