/* The commands, and what they share. */
#ifndef APP_APP_H
#define APP_APP_H

#include "app/options.h"

#include <inttypes.h>
#include <stdio.h>

enum { EXIT_DIFFERENT = 1, EXIT_BAD_INPUT = 2, EXIT_RUN_FAILED = 3 };

/* Each gets the operands that follow its name, and returns the exit status. */
int run_command(const options *given);
int watch_command(const options *given); /* a run with no length or folder */
int sweep_command(const options *given);
int view_command(const options *given);
int compare_command(const options *given);
int export_command(const options *given);
int info_command(const options *given);
int scenes_command(const options *given);
int bench_command(const options *given);

/* Prints, to stderr, a command that runs the same scene. */
void suggest_headless_run(const options *given);

/* bench --render */
pt_status bench_pictures(const options *given, pt_sim *sim, pt_error *error);

/* To stderr, after the program's name. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error unless the status is PT_OK, and returns the exit status for it. */
int exit_status(pt_status status, const pt_error *error);

/* The first operand's scene, or the default one. Prints its warnings. */
pt_status load_scene(const options *given, pt_scene **scene, pt_error *error);

/* Whether the first operand is a scene, or a run's folder, that a window could show. If not, says why. */
bool check_shown(const options *given, bool is_replay);

/* Says which back end it took, and why. */
pt_status start_sim(const options *given, const pt_scene *scene, pt_sim **sim, pt_error *error);
void print_backend(const options *given, pt_backend backend, const char *device, const char *why_no_gpu);

const char *backend_name(pt_backend backend);
double wall_seconds(void);
void print_losses(uint64_t lost); /* as a further sentence of a closing line, if there are any */
void print_json_text(const char *text);

#endif
