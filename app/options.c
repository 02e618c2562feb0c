#include "app/options.h"

#include "app/app.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MOST_STEPS 1e15
#define CHOICES_BYTES 512

/* A row of the table, and the text that was given for it. */
typedef struct option_row option_row;
typedef struct argument {
    const option_row *row;
    const char *text;
    options *parsed;
    void *value; /* the member of `parsed` that the row names */
} argument;

struct option_row {
    const char *name;
    const char *operand; /* its name in the help; NULL for a switch */
    unsigned group;      /* 0 for every command */
    bool (*read)(argument given);
    size_t member;
    const char *help; /* NULL if the lines of usage show it */
    double low, high;
    const char *heading;              /* that it is the first under */
    const char *(*choice)(int index); /* the words that it takes, then NULL */
};

/* As in "auto, cuda or cpu". */
static const char *list_choices(const option_row *row, const char *conjunction, char *text, size_t size) {
    text[0] = '\0';
    for (int k = 0; row->choice != NULL && row->choice(k) != NULL; k++) {
        const char *before = k == 0 ? "" : row->choice(k + 1) != NULL ? ", " : conjunction;
        snprintf(text + strlen(text), size - strlen(text), "%s%s", before, row->choice(k));
    }
    return text;
}

static bool refuse(argument given, const char *expected) {
    complain("--%s: expected %s, but found '%s'", given.row->name, expected, given.text);
    return false;
}

static bool is_number(const char *text, const char *suffix, double low, double high, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && strcasecmp(end, suffix) == 0 && *value >= low && *value <= high;
}

static bool is_in_range(argument given, const char *suffix, double *value) {
    return is_number(given.text, suffix, given.row->low, given.row->high, value);
}

static bool read_whole(argument given, double *value) {
    char expected[96];
    snprintf(expected, sizeof expected, "a whole number from %.0f to %.0f", given.row->low, given.row->high);
    const bool valid = (is_in_range(given, "", value) && *value == floor(*value)) || refuse(given, expected);
    *value = valid ? *value : 0;
    return valid;
}

static bool read_switch(argument given) {
    *(bool *)given.value = true;
    return true;
}

static bool read_text(argument given) {
    *(const char **)given.value = given.text;
    return true;
}

static bool read_int(argument given) {
    double number = 0;
    const bool valid = read_whole(given, &number);
    *(int *)given.value = (int)number;
    return valid;
}

static bool read_count(argument given) {
    double number = 0;
    const bool valid = read_whole(given, &number);
    *(uint64_t *)given.value = (uint64_t)number;
    return valid;
}

static bool read_override(argument given) {
    given.parsed->overrides[given.parsed->scene.override_count++] = given.text;
    return true;
}

static bool read_vary(argument given) {
    given.parsed->vary[given.parsed->vary_count++] = given.text;
    return true;
}

static bool read_cases(argument given) {
    if (given.parsed->cases_file != NULL)
        complain("--cases is given twice; put all cases in one file");
    return given.parsed->cases_file == NULL && read_text(given);
}

static bool read_seed(argument given) {
    double number = 0;
    const bool valid = read_whole(given, &number);
    snprintf(given.value, sizeof given.parsed->seed_override, "seed=%.0f", number);
    given.text = given.value;
    return valid && read_override(given);
}

static bool read_skin(argument given) {
    *(double *)given.value = -1;
    return strcasecmp(given.text, "auto") == 0 || is_in_range(given, "", given.value) ||
           refuse(given, "0 to 2 diameters, or auto");
}

static bool read_tolerance(argument given) {
    return is_in_range(given, "", given.value) || refuse(given, "a number, 0 or more");
}

static bool read_interval(argument given) {
    pt_duration *interval = given.value;
    interval->given = true;
    interval->in_seconds =
        is_number(given.text, "s", given.row->low > 0 ? 1e-300 : 0, MOST_STEPS, &interval->amount);
    return interval->in_seconds ||
           (is_in_range(given, "", &interval->amount) && interval->amount == floor(interval->amount)) ||
           refuse(given, "a number of steps, or seconds as in 0.01s");
}

static bool begin_length(pt_duration *length, bool in_seconds) {
    const bool has_other = length->given && length->in_seconds != in_seconds;
    if (has_other)
        complain("give either --steps or --time, not both");
    *length = (pt_duration){.given = true, .in_seconds = in_seconds};
    return !has_other;
}

static bool read_steps(argument given) {
    pt_duration *length = given.value;
    return begin_length(length, false) && read_whole(given, &length->amount);
}

static bool read_time(argument given) {
    pt_duration *length = given.value;
    return begin_length(length, true) &&
           (is_in_range(given, "", &length->amount) || is_in_range(given, "s", &length->amount) ||
            refuse(given, "seconds, 0 or more"));
}

/* -1 if there is none. */
static int find_choice(const option_row *row, const char *word, size_t length) {
    for (int k = 0; row->choice(k) != NULL; k++)
        if (strlen(row->choice(k)) == length && strncasecmp(word, row->choice(k), length) == 0)
            return k;
    return -1;
}

/* Into an int, or an enum of that size. */
static bool read_choice(argument given) {
    char choices[CHOICES_BYTES];
    const int index = find_choice(given.row, given.text, strlen(given.text));
    memcpy(given.value, &index, sizeof index);
    return index >= 0 || refuse(given, list_choices(given.row, " or ", choices, sizeof choices));
}

static bool read_formats(argument given) {
    char choices[CHOICES_BYTES];
    char expected[2 * CHOICES_BYTES];
    snprintf(expected, sizeof expected, "any of %s with commas between, or none",
             list_choices(given.row, " and ", choices, sizeof choices));
    unsigned *formats = given.value;
    *formats = 0;
    given.parsed->has_formats = true;
    if (strcasecmp(given.text, "none") == 0)
        return true;
    const char *word = given.text;
    do {
        const size_t length = strcspn(word, ", ");
        const int index = find_choice(given.row, word, length);
        if (index < 0)
            return refuse(given, expected);
        *formats |= 1U << index;
        word += length + strspn(word + length, ", ");
    } while (*word != '\0');
    return true;
}

static bool read_size(argument given) {
    char *end = NULL;
    const long width = strtol(given.text, &end, 10);
    const long height = *end == 'x' || *end == 'X' ? strtol(end + 1, &end, 10) : 0;
    *(pt_size *)given.value = (pt_size){(int)width, (int)height};
    return (*end == '\0' && width >= 16 && width <= 16384 && height >= 16 && height <= 16384) ||
           refuse(given, "a width and height of 16 to 16384 pixels, as in 1920x1080");
}

static const char *backend_at(int index) {
    return index <= PT_BACKEND_CPU ? backend_name((pt_backend)index) : NULL;
}

static const char *format_at(int index) {
    return pt_format_name(1U << index);
}

static const char *color_at(int index) {
    return pt_field_name((pt_field)index);
}

const char *map_word(int map) {
    return map == PT_MAP_QUANTITIES ? "none" : pt_map_quantity_describe((pt_map_quantity)map).name;
}

#define INTO(name) offsetof(options, name)

/* In the order of the help. An option with choices and an empty help lists them there. */
static const option_row table[] = {
    {"steps", "N", OPTIONS_LENGTH, read_steps, INTO(length), .high = MOST_STEPS},
    {"time", "SECONDS", OPTIONS_LENGTH, read_time, INTO(length), .high = MOST_STEPS},
    {"out", "DIR", OPTIONS_OUTPUT, read_text, .member = INTO(output.folder)},
    {"tolerance", "T", OPTIONS_TOLERANCE, read_tolerance, INTO(tolerance), .high = 1e300},
    {"warm-up", "N", OPTIONS_BENCH, read_interval, INTO(warm_up), .high = MOST_STEPS},
    {"render", NULL, OPTIONS_BENCH, read_switch, .member = INTO(render)},
    {"json", NULL, OPTIONS_JSON, read_switch, .member = INTO(json)},
    {"help", NULL, 0, read_switch, .member = INTO(help)},
    {"version", NULL, 0, read_switch, .member = INTO(version)},

    {"set", "PATH=VALUE", OPTIONS_SCENE, read_override, INTO(overrides),
     "override a value, as in materials.sand.friction=0.3", .heading = "Scene"},
    {"count", "N", OPTIONS_SCENE, read_count, INTO(scene.count),
     "about N particles: the same fills with smaller or larger grains", .low = 1, .high = 1e12},
    {"seed", "S", OPTIONS_SCENE, read_seed, INTO(seed_override), "another random filling",
     .high = 0x1p53 - 1},

    {"vary", "PATH=[A, B]", OPTIONS_SWEEP, read_vary, INTO(vary),
     "a case for each value; several give every combination", .heading = "Sweep"},
    {"cases", "FILE", OPTIONS_SWEEP, read_cases, INTO(cases_file),
     .help = "a case for each row of a CSV, whose header has paths"},
    {"seeds", "N", OPTIONS_SWEEP, read_count, INTO(seeds), "each case with N seeds, from 1 or from --seed",
     .low = 1, .high = PT_MOST_CASES},

    {"format", "LIST", OPTIONS_OUTPUT, read_formats, INTO(output.formats),
     "any of vtp (default), csv, dump, png and contacts; or none", .heading = "Output", .choice = format_at},
    {"frame-every", "N", OPTIONS_OUTPUT, read_interval, INTO(frame_every),
     "steps between frames, or seconds as in 0.01s (default: 100 frames)", .low = 1, .high = MOST_STEPS},
    {"stats-every", "N", OPTIONS_OUTPUT, read_interval, INTO(stats_every),
     "the same for rows of stats.csv (default: with the frames)", .low = 1, .high = MOST_STEPS},
    {"checkpoint-every", "N", OPTIONS_OUTPUT, read_interval, INTO(checkpoint_every),
     "the same for checkpoint.snap (default: every 5 minutes)", .low = 1, .high = MOST_STEPS},
    {"until", "CONDITION", OPTIONS_OUTPUT, read_text, INTO(output.until),
     .help = "end at a row of stats.csv, as in 'kinetic_energy<1e-7'"},
    {"resume", NULL, OPTIONS_OUTPUT, read_switch, INTO(output.resume),
     .help = "go on from DIR's checkpoint, or start if there is none"},
    {"force", NULL, OPTIONS_FORCE, read_switch, INTO(output.replace),
     .help = "replace an earlier run's files in DIR, or export's own input"},
    {"shape", "NAME", OPTIONS_SHAPE, read_text, INTO(shape),
     .help = "export the spheres of one shape; a .png has its mesh beside them"},
    {"quiet", NULL, 0, read_switch, INTO(quiet),
     .help = "print only warnings, errors and the scene's results"},

    {"size", "WxH", OPTIONS_PICTURE, read_size, INTO(size), "in pixels (default for files: 1280x720)",
     .heading = "Pictures and the viewer"},
    {"color", "FIELD", OPTIONS_PICTURE, read_choice, INTO(color), "", .choice = color_at},
    {"map", "QUANTITY", OPTIONS_PICTURE, read_choice, INTO(map), "", .choice = map_word},
    {"pause-at", "N", OPTIONS_WINDOW, read_interval, INTO(pause_at),
     "pause the viewer after N steps, or seconds as in 0.5s", .high = MOST_STEPS},
    {"host-copy", NULL, OPTIONS_PICTURE, read_switch, INTO(host_copy),
     .help = "copy pictures through the host, in place of CUDA-GL interop"},

    {"backend", "B", OPTIONS_BACKEND, read_choice, INTO(sim.backend), "auto (default), cuda or cpu",
     .heading = "Speed; these never change a result", .choice = backend_at},
    {"device", "I", OPTIONS_BACKEND, read_int, INTO(sim.device), "which GPU", .high = 1023},
    {"threads", "N", OPTIONS_BACKEND, read_int, INTO(sim.threads), "on the CPU (default: every core)",
     .low = 1, .high = 4096},
    {"skin", "F", OPTIONS_BACKEND, read_skin, INTO(sim.skin), "neighbour margin, in mean diameters",
     .high = 2},
    {"block-size", "N", OPTIONS_BACKEND, read_int, INTO(sim.block_size),
     "particles handed out at once, 32 to 256", .low = 32, .high = 256},
};
#define OPTION_COUNT (sizeof table / sizeof *table)

void print_options(void) {
    for (const option_row *row = table; row < table + OPTION_COUNT; row++) {
        char usage[64];
        char choices[CHOICES_BYTES];
        snprintf(usage, sizeof usage, "--%s %s", row->name, row->operand != NULL ? row->operand : "");
        if (row->heading != NULL)
            printf("%s:\n", row->heading);
        if (row->help != NULL)
            printf("  %-20s %s\n", usage,
                   row->help[0] != '\0' ? row->help : list_choices(row, " or ", choices, sizeof choices));
    }
}

bool parse_options(int argc, char **argv, options *parsed) {
    enum { OPERAND = 1, FIRST_CODE = 256 };
    *parsed = (options){.scene = pt_default_scene_def(),
                        .sim = pt_default_sim_def(),
                        .output = pt_default_recorder_def(),
                        .tolerance = -1,
                        .color = -1,
                        .map = -1,
                        .used = calloc(OPTION_COUNT, sizeof(bool)),
                        .overrides = calloc((size_t)argc, sizeof(char *)),
                        .vary = calloc((size_t)argc, sizeof(char *)),
                        .operands = calloc((size_t)argc, sizeof(char *))};
    parsed->scene.overrides = parsed->overrides;
    if (parsed->used == NULL || parsed->overrides == NULL || parsed->vary == NULL ||
        parsed->operands == NULL) {
        complain("out of memory");
        return false;
    }
    struct option known[OPTION_COUNT + 1] = {{0}};
    for (size_t k = 0; k < OPTION_COUNT; k++)
        known[k] = (struct option){table[k].name, table[k].operand != NULL ? required_argument : no_argument,
                                   NULL, FIRST_CODE + (int)k};

    for (int code = 0; (code = getopt_long(argc, argv, "-h", known, NULL)) != -1;) {
        if (code == '?') { /* getopt has said why */
            fputs("Try 'particles --help'.\n", stderr);
            return false;
        }
        if (code == OPERAND) {
            parsed->operands[parsed->operand_count++] = optarg;
            continue;
        }
        if (code == 'h') {
            parsed->help = true;
            continue;
        }
        const option_row *row = &table[code - FIRST_CODE];
        parsed->used[code - FIRST_CODE] = true;
        if (!row->read((argument){row, optarg, parsed, (char *)parsed + row->member}))
            return false;
    }
    while (optind < argc)
        parsed->operands[parsed->operand_count++] = argv[optind++];
    return true;
}

void free_options(options *parsed) {
    free(parsed->used);
    free(parsed->overrides);
    free(parsed->vary);
    free(parsed->operands);
}

const char *option_outside(const options *given, unsigned groups) {
    for (size_t k = 0; k < OPTION_COUNT; k++)
        if (given->used[k] && (table[k].group & ~groups) != 0)
            return table[k].name;
    return NULL;
}

bool refuse_options(const options *given, unsigned groups, const char *rule) {
    const char *stray = option_outside(given, ~groups);
    if (stray != NULL)
        complain("--%s %s; try 'particles --help'", stray, rule);
    return stray != NULL;
}

pt_run_def run_def_of(const options *given) {
    pt_run_def def = pt_default_run_def();
    def.output = given->output;
    def.length = given->length;
    def.frame_every = given->frame_every;
    def.stats_every = given->stats_every;
    def.checkpoint_every = given->checkpoint_every;
    def.quiet = given->quiet;
    return def;
}
