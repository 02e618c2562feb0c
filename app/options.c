#include "app/options.h"

#include "app/app.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MOST_STEPS 1e15

typedef enum option_id {
    STEPS,
    TIME,
    OUT,
    BACKEND,
    DEVICE,
    THREADS,
    BLOCK_SIZE,
    SKIN,
    COUNT,
    SEED,
    SET,
    FRAME_EVERY,
    STATS_EVERY,
    CHECKPOINT_EVERY,
    FORMAT,
    TOLERANCE,
    WARM_UP,
    SIZE,
    COLOR,
    PAUSE_AT,
    FORCE, /* from here on they take no value */
    RESUME,
    RENDER,
    HOST_COPY,
    JSON,
    QUIET,
    HELP,
    VERSION,
    OPTION_COUNT
} option_id;

static const struct {
    const char *name;
    unsigned group; /* 0 for every command */
} known[OPTION_COUNT] = {
    [STEPS] = {"steps", OPTIONS_LENGTH},
    [TIME] = {"time", OPTIONS_LENGTH},
    [OUT] = {"out", OPTIONS_OUTPUT},
    [BACKEND] = {"backend", OPTIONS_BACKEND},
    [DEVICE] = {"device", OPTIONS_BACKEND},
    [THREADS] = {"threads", OPTIONS_BACKEND},
    [BLOCK_SIZE] = {"block-size", OPTIONS_BACKEND},
    [SKIN] = {"skin", OPTIONS_BACKEND},
    [COUNT] = {"count", OPTIONS_SCENE},
    [SEED] = {"seed", OPTIONS_SCENE},
    [SET] = {"set", OPTIONS_SCENE},
    [FRAME_EVERY] = {"frame-every", OPTIONS_OUTPUT},
    [STATS_EVERY] = {"stats-every", OPTIONS_OUTPUT},
    [CHECKPOINT_EVERY] = {"checkpoint-every", OPTIONS_OUTPUT},
    [RESUME] = {"resume", OPTIONS_OUTPUT},
    [FORMAT] = {"format", OPTIONS_OUTPUT},
    [TOLERANCE] = {"tolerance", OPTIONS_TOLERANCE},
    [WARM_UP] = {"warm-up", OPTIONS_BENCH},
    [SIZE] = {"size", OPTIONS_PICTURE},
    [COLOR] = {"color", OPTIONS_PICTURE},
    [PAUSE_AT] = {"pause-at", OPTIONS_WINDOW},
    [RENDER] = {"render", OPTIONS_BENCH},
    [HOST_COPY] = {"host-copy", OPTIONS_PICTURE},
    [FORCE] = {"force", OPTIONS_FORCE},
    [JSON] = {"json", OPTIONS_JSON},
    [QUIET] = {"quiet", 0},
    [HELP] = {"help", 0},
    [VERSION] = {"version", 0},
};

static bool refuse(option_id id, const char *expected, const char *text) {
    complain("--%s: expected %s, but found '%s'", known[id].name, expected, text);
    return false;
}

static bool is_number(const char *text, const char *suffix, double low, double high, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && strcasecmp(end, suffix) == 0 && *value >= low && *value <= high;
}

static bool read_whole(option_id id, const char *text, double low, double high, double *value) {
    char expected[96];
    snprintf(expected, sizeof expected, "a whole number from %.0f to %.0f", low, high);
    return (is_number(text, "", low, high, value) && *value == floor(*value)) || refuse(id, expected, text);
}

static bool read_int(option_id id, const char *text, int low, int high, int *value) {
    double number = 0;
    const bool valid = read_whole(id, text, low, high, &number);
    *value = valid ? (int)number : 0;
    return valid;
}

static bool read_interval(option_id id, const char *text, double fewest_steps, duration *interval) {
    interval->given = true;
    interval->in_seconds = is_number(text, "s", fewest_steps > 0 ? 1e-300 : 0, MOST_STEPS, &interval->amount);
    return interval->in_seconds ||
           (is_number(text, "", fewest_steps, MOST_STEPS, &interval->amount) &&
            interval->amount == floor(interval->amount)) ||
           refuse(id, "a number of steps, or seconds as in 0.01s", text);
}

static bool read_length(option_id id, const char *text, duration *length) {
    if (length->given && length->in_seconds != (id == TIME)) {
        complain("give either --steps or --time, not both");
        return false;
    }
    *length = (duration){.given = true, .in_seconds = id == TIME};
    if (id == STEPS)
        return read_whole(id, text, 0, MOST_STEPS, &length->amount);
    return is_number(text, "", 0, MOST_STEPS, &length->amount) ||
           is_number(text, "s", 0, MOST_STEPS, &length->amount) || refuse(id, "seconds, 0 or more", text);
}

static bool read_backend(const char *text, pt_backend *backend) {
    for (*backend = PT_BACKEND_AUTO; *backend <= PT_BACKEND_CPU; (*backend)++)
        if (strcasecmp(text, backend_name(*backend)) == 0)
            return true;
    return refuse(BACKEND, "auto, cuda or cpu", text);
}

static bool read_formats(const char *text, unsigned *formats) {
    static const struct {
        const char *name;
        unsigned flag;
    } names[] = {{"vtp", PT_FORMAT_VTP},
                 {"csv", PT_FORMAT_CSV},
                 {"dump", PT_FORMAT_DUMP},
                 {"png", PT_FORMAT_PNG},
                 {"contacts", PT_FORMAT_CONTACTS}};
    *formats = 0;
    if (strcasecmp(text, "none") == 0)
        return true;
    const char *word = text;
    do {
        const size_t length = strcspn(word, ", ");
        unsigned flag = 0;
        for (size_t k = 0; k < sizeof names / sizeof *names; k++)
            flag |= strlen(names[k].name) == length && strncasecmp(word, names[k].name, length) == 0
                        ? names[k].flag
                        : 0;
        if (flag == 0)
            return refuse(FORMAT, "any of vtp, csv, dump, png and contacts with commas between, or none",
                          text);
        *formats |= flag;
        word += length + strspn(word + length, ", ");
    } while (*word != '\0');
    return true;
}

static bool read_size(const char *text, pt_size *size) {
    char *end = NULL;
    const long width = strtol(text, &end, 10);
    const long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    *size = (pt_size){(int)width, (int)height};
    return (*end == '\0' && width >= 16 && width <= 16384 && height >= 16 && height <= 16384) ||
           refuse(SIZE, "a width and height of 16 to 16384 pixels, as in 1920x1080", text);
}

static bool read_color(const char *text, pt_field *color) {
    for (*color = 0; *color < PT_FIELD_COUNT; (*color)++)
        if (strcasecmp(text, pt_field_name(*color)) == 0)
            return true;
    return refuse(COLOR, "speed, layer, radius, material, spin or load", text);
}

static bool read_option(option_id id, const char *text, options *parsed) {
    double number = 0;
    bool valid = true;
    switch (id) {
    case STEPS:
    case TIME:
        return read_length(id, text, &parsed->length);
    case OUT:
        parsed->output.folder = text;
        return true;
    case BACKEND:
        return read_backend(text, &parsed->sim.backend);
    case DEVICE:
        return read_int(id, text, 0, 1023, &parsed->sim.device);
    case THREADS:
        return read_int(id, text, 1, 4096, &parsed->sim.threads);
    case BLOCK_SIZE:
        return read_int(id, text, 32, 256, &parsed->sim.block_size);
    case SKIN:
        parsed->sim.skin = -1;
        return strcasecmp(text, "auto") == 0 || is_number(text, "", 0, 2, &parsed->sim.skin) ||
               refuse(id, "0 to 2 diameters, or auto", text);
    case COUNT:
        valid = read_whole(id, text, 1, 1e12, &number);
        parsed->scene.count = valid ? (uint64_t)number : 0;
        return valid;
    case SEED:
        valid = read_whole(id, text, 0, 0x1p53 - 1, &number);
        snprintf(parsed->seed_override, sizeof parsed->seed_override, "seed=%.0f", valid ? number : 0);
        parsed->overrides[parsed->scene.override_count++] = parsed->seed_override;
        return valid;
    case SET:
        parsed->overrides[parsed->scene.override_count++] = text;
        return true;
    case FRAME_EVERY:
        return read_interval(id, text, 1, &parsed->frame_every);
    case STATS_EVERY:
        return read_interval(id, text, 1, &parsed->stats_every);
    case CHECKPOINT_EVERY:
        return read_interval(id, text, 1, &parsed->checkpoint_every);
    case WARM_UP:
        return read_interval(id, text, 0, &parsed->warm_up);
    case PAUSE_AT:
        return read_interval(id, text, 0, &parsed->pause_at);
    case SIZE:
        return read_size(text, &parsed->size);
    case COLOR:
        return read_color(text, &parsed->color);
    case FORMAT:
        return read_formats(text, &parsed->output.formats);
    case TOLERANCE:
        return is_number(text, "", 0, 1e300, &parsed->tolerance) || refuse(id, "a number, 0 or more", text);
    default:
        parsed->output.replace |= id == FORCE;
        parsed->output.resume |= id == RESUME;
        parsed->render |= id == RENDER;
        parsed->host_copy |= id == HOST_COPY;
        parsed->json |= id == JSON;
        parsed->quiet |= id == QUIET;
        parsed->help |= id == HELP;
        parsed->version |= id == VERSION;
        return true;
    }
}

bool parse_options(int argc, char **argv, options *parsed) {
    enum { OPERAND = 1, FIRST_CODE = 256 };
    *parsed = (options){.scene = pt_default_scene_def(),
                        .sim = pt_default_sim_def(),
                        .output = pt_default_recorder_def(),
                        .tolerance = -1,
                        .color = PT_FIELD_COUNT,
                        .overrides = calloc((size_t)argc, sizeof(char *)),
                        .operands = calloc((size_t)argc, sizeof(char *))};
    parsed->scene.overrides = parsed->overrides;
    if (parsed->overrides == NULL || parsed->operands == NULL) {
        complain("out of memory");
        return false;
    }
    struct option table[OPTION_COUNT + 1] = {{0}};
    for (int id = 0; id < OPTION_COUNT; id++)
        table[id] = (struct option){known[id].name, id < FORCE ? required_argument : no_argument, NULL,
                                    FIRST_CODE + id};

    for (int code = 0; (code = getopt_long(argc, argv, "-h", table, NULL)) != -1;) {
        if (code == '?') { /* getopt has said why */
            fputs("Try 'particles --help'.\n", stderr);
            return false;
        }
        if (code == OPERAND) {
            parsed->operands[parsed->operand_count++] = optarg;
            continue;
        }
        const option_id id = code == 'h' ? HELP : (option_id)(code - FIRST_CODE);
        parsed->used |= 1U << id;
        if (!read_option(id, optarg, parsed))
            return false;
    }
    while (optind < argc)
        parsed->operands[parsed->operand_count++] = argv[optind++];
    return true;
}

void free_options(options *parsed) {
    free(parsed->overrides);
    free(parsed->operands);
}

const char *option_outside(const options *given, unsigned groups) {
    for (int id = 0; id < OPTION_COUNT; id++)
        if ((given->used >> id & 1U) != 0 && (known[id].group & ~groups) != 0)
            return known[id].name;
    return NULL;
}

bool refuse_options(const options *given, unsigned groups, const char *rule) {
    const char *stray = option_outside(given, ~groups);
    if (stray != NULL)
        complain("--%s %s; try 'particles --help'", stray, rule);
    return stray != NULL;
}

uint64_t steps_in(duration length, double dt) {
    const double steps = length.in_seconds ? fmin(round(length.amount / dt), MOST_STEPS) : length.amount;
    return steps == 0 && length.amount > 0 ? 1 : (uint64_t)steps;
}
