/* The command line. */
#ifndef APP_OPTIONS_H
#define APP_OPTIONS_H

#include "sim/particles.h"

/* Which options a command takes. */
enum {
    OPTIONS_SCENE = 1 << 0,
    OPTIONS_BACKEND = 1 << 1,
    OPTIONS_LENGTH = 1 << 2,
    OPTIONS_OUTPUT = 1 << 3,
    OPTIONS_FORCE = 1 << 4,
    OPTIONS_JSON = 1 << 5,
    OPTIONS_TOLERANCE = 1 << 6,
    OPTIONS_WARM_UP = 1 << 7
};

/* A length of simulation, in steps or in seconds. */
typedef struct duration {
    bool given, in_seconds;
    double amount;
} duration;

typedef struct options {
    pt_scene_def scene;
    pt_sim_def sim;
    pt_recorder_def output;
    duration length, frame_every, stats_every, warm_up;
    double tolerance; /* negative for an exact comparison */
    bool quiet, json, help, version;

    const char **overrides; /* what `scene` points to */
    char seed_override[64];
    const char **operands;
    size_t operand_count;
} options;

/* Prints what is wrong and returns false. Free the options either way. */
bool parse_options(int argc, char **argv, options *parsed, unsigned *used_options);
void free_options(options *parsed);

/* The first option given that is not in one of these groups, or NULL. */
const char *option_outside(unsigned used_options, unsigned groups);

uint64_t steps_in(duration length, double dt);

#endif
