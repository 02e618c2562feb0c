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
    OPTIONS_BENCH = 1 << 7,
    OPTIONS_PICTURE = 1 << 8,
    OPTIONS_WINDOW = 1 << 9,
    OPTIONS_SHAPE = 1 << 10,
    OPTIONS_SWEEP = 1 << 11
};

typedef struct options {
    pt_scene_def scene;
    pt_sim_def sim;
    pt_recorder_def output;
    pt_duration length, frame_every, stats_every, checkpoint_every, warm_up, pause_at;
    pt_size size;      /* 0 by 0 unless given */
    int color;         /* a pt_field, or negative unless given */
    int map;           /* a pt_map_quantity, with PT_MAP_QUANTITIES for none; or negative unless given */
    double tolerance;  /* negative for an exact comparison */
    const char *shape; /* or NULL */
    const char *cases_file;
    const char **vary;
    size_t vary_count;
    uint64_t seeds;
    bool has_formats, quiet, json, help, version, render, host_copy;
    bool *used; /* for each option, whether it was given */

    const char **overrides; /* what `scene` points to */
    char seed_override[64];
    const char **operands;
    size_t operand_count;
} options;

/* Prints what is wrong and returns false. Free the options either way. */
bool parse_options(int argc, char **argv, options *parsed);
void free_options(options *parsed);

/* The options' part of the help. */
void print_options(void);

/* The first option given that is not in one of these groups, or NULL. */
const char *option_outside(const options *given, unsigned groups);

/* Complains, and returns true, if an option of these groups was given. `rule` ends the sentence. */
bool refuse_options(const options *given, unsigned groups, const char *rule);

/* The word of --map for a value of `map`. NULL past the last. */
const char *map_word(int map);

/* What the options say of a headless run, with no callbacks. */
pt_run_def run_def_of(const options *given);

#endif
