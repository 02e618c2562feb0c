#include "app/app.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static const char usage[] =
    "particles: simulates granular matter, with the same bits on a GPU and a CPU\n"
    "\n"
    "  particles [SCENE]                        open the viewer; ? lists its keys\n"
    "  particles [SCENE] --steps N --out DIR    run headless (or --time SECONDS in place of --steps)\n"
    "  particles sweep SCENE --vary 'PATH=[A, B]' --steps N --out DIR\n"
    "                                           run many cases at once, with no frames unless --format asks\n"
    "  particles view DIR                       replay a run, or follow one that is still going\n"
    "  particles compare A B [--tolerance T]    compare two snapshots, bit for bit by default\n"
    "  particles export SNAPSHOT FILE           write .csv, .vtp, .data, .dump or .png, by extension\n"
    "  particles info SCENE [--json]            check and describe a scene; takes no step\n"
    "  particles scenes [NAME]                  list the built-in scenes, or print one\n"
    "  particles bench [SCENE] [--steps N] [--warm-up N] [--render] [--json]\n"
    "\n"
    "SCENE is a built-in name, a YAML file, or a snapshot to go on from.\n"
    "\n";

static const char exit_statuses[] =
    "\n"
    "Exit status: 0 done, 1 the snapshots differ, 2 bad usage or input, 3 the run failed,\n"
    "128 + the signal after one such as SIGINT, SIGTERM or SIGUSR1, with a checkpoint written.\n";

typedef struct command {
    const char *name, *operands;
    size_t fewest, most;
    unsigned option_groups;
    int (*run)(const options *given);
} command;

/* The first has no name on the command line. */
static const command commands[] = {
    {"a run", "one scene at most", 0, 1,
     OPTIONS_SCENE | OPTIONS_BACKEND | OPTIONS_LENGTH | OPTIONS_OUTPUT | OPTIONS_FORCE | OPTIONS_PICTURE |
         OPTIONS_WINDOW,
     run_command},
    {"sweep", "one scene at most", 0, 1,
     OPTIONS_SCENE | OPTIONS_SWEEP | OPTIONS_BACKEND | OPTIONS_LENGTH | OPTIONS_OUTPUT | OPTIONS_FORCE,
     sweep_command},
    {"view", "the output folder of a run", 1, 1, OPTIONS_BACKEND | OPTIONS_PICTURE, view_command},
    {"compare", "two snapshots", 2, 2, OPTIONS_TOLERANCE, compare_command},
    {"export", "a snapshot and the file to write", 2, 2,
     OPTIONS_SCENE | OPTIONS_BACKEND | OPTIONS_FORCE | OPTIONS_PICTURE | OPTIONS_SHAPE, export_command},
    {"info", "one scene at most", 0, 1, OPTIONS_SCENE | OPTIONS_BACKEND | OPTIONS_JSON, info_command},
    {"scenes", "one name at most", 0, 1, 0, scenes_command},
    {"bench", "one scene at most", 0, 1,
     OPTIONS_SCENE | OPTIONS_BACKEND | OPTIONS_LENGTH | OPTIONS_JSON | OPTIONS_BENCH | OPTIONS_PICTURE,
     bench_command},
};

#define COMMAND_COUNT (sizeof commands / sizeof *commands)

/* A bare word that names no scene is a slip, where anything with a dot or a slash is a missing file. */
static bool is_unknown_word(const char *word) {
    return strpbrk(word, "./") == NULL && pt_builtin_named(word) == NULL && access(word, F_OK) != 0;
}

static const char *nearest_command(const char *word) {
    const char *nearest = commands[1].name;
    for (size_t k = 2; k < COMMAND_COUNT; k++)
        nearest = pt_nearer(word, nearest, commands[k].name);
    return nearest;
}

static void refuse_word(const char *word, bool may_be_command) {
    char file[NAME_MAX + 1];
    snprintf(file, sizeof file, "%s.yaml", word);
    const char *nearest = may_be_command ? nearest_command(word) : pt_builtin_at(0)->name;
    for (size_t k = 0; pt_builtin_at(k) != NULL; k++)
        nearest = pt_nearer(word, nearest, pt_builtin_at(k)->name);
    complain("there is no such scene%s as '%s'; the nearest is '%s'. Try 'particles scenes'%s",
             may_be_command ? " or command" : "", word, access(file, F_OK) == 0 ? file : nearest,
             may_be_command ? " or 'particles --help'" : "");
}

static int dispatch(options given) {
    if (given.help) {
        fputs(usage, stdout);
        print_options();
        fputs(exit_statuses, stdout);
        return 0;
    }
    if (given.version) {
        printf("particles %s\n", pt_version());
        return 0;
    }
    const command *chosen = &commands[0];
    for (size_t k = 1; k < COMMAND_COUNT && given.operand_count > 0; k++)
        chosen = strcmp(given.operands[0], commands[k].name) == 0 ? &commands[k] : chosen;
    if (chosen != &commands[0]) {
        given.operands++;
        given.operand_count--;
    }
    const char *stray = option_outside(&given, chosen->option_groups);
    if (chosen == &commands[0] && given.operand_count > chosen->most)
        complain("'%s' is not a command (the nearest is '%s'), and a run takes one scene at most; try "
                 "'particles --help'",
                 given.operands[0], nearest_command(given.operands[0]));
    else if ((chosen->option_groups & OPTIONS_SCENE) != 0 && given.operand_count > 0 &&
             is_unknown_word(given.operands[0]))
        refuse_word(given.operands[0], chosen == &commands[0]);
    else if (given.operand_count < chosen->fewest || given.operand_count > chosen->most)
        complain("%s takes %s; try 'particles --help'", chosen->name, chosen->operands);
    else if (stray != NULL)
        complain("--%s does not apply to %s; try 'particles --help'", stray, chosen->name);
    else
        return chosen->run(&given);
    return EXIT_BAD_INPUT;
}

static bool has_finished;

/* OpenMP exits with 1 if it cannot start a thread, and Xlib if it loses the display. 1 is compare's own. */
static void catch_exit(void) {
    if (has_finished)
        return;
    complain(
        "a system library ended the run. If it could not start a thread, raise ulimit -u or -v, or lower "
        "OMP_NUM_THREADS or OMP_STACKSIZE");
    _Exit(EXIT_RUN_FAILED);
}

/* Each thread's own heap reserves 64 MB, which ulimit -v counts as used. */
static void spare_address_space(void) {
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
}

int main(int argc, char **argv) {
    atexit(catch_exit);
    spare_address_space();
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is reported like a full disk */
    options given;
    const int status = parse_options(argc, argv, &given) ? dispatch(given) : EXIT_BAD_INPUT;
    free_options(&given);
    has_finished = true;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("cannot write to standard output: %s", strerror(errno));
    return EXIT_RUN_FAILED;
}
