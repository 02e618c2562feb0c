#include "app/app.h"

#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

void complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    fputs("particles: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
}

int exit_status(pt_status status, const pt_error *error) {
    if (status == PT_OK)
        return 0;
    complain("%s", error->message);
    return status == PT_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_RUN_FAILED;
}

pt_status load_scene(const options *given, pt_scene **scene, pt_error *error) {
    pt_scene_def def = given->scene;
    def.source = given->operand_count > 0 ? given->operands[0] : NULL;
    const pt_status status = pt_scene_load(&def, scene, error);
    for (size_t k = 0; status == PT_OK && pt_scene_warning(*scene, k) != NULL; k++)
        complain("warning: %s", pt_scene_warning(*scene, k));
    return status;
}

bool check_shown(const options *given, bool is_replay) {
    pt_error error;
    pt_scene *scene = NULL;
    pt_replay *replay = NULL;
    const pt_status status =
        is_replay ? pt_replay_open(given->operands[0], &replay, &error) : load_scene(given, &scene, &error);
    pt_replay_close(replay);
    pt_scene_free(scene);
    return exit_status(status, &error) == 0;
}

pt_status start_sim(const options *given, const pt_scene *scene, pt_sim **sim, pt_error *error) {
    const pt_status status = pt_sim_create(scene, &given->sim, sim, error);
    if (status != PT_OK || given->quiet)
        return status;
    const pt_sim_info info = pt_sim_describe(*sim);
    print_backend(given, info.backend, info.device, info.why_no_gpu);
    return status;
}

void print_backend(const options *given, pt_backend backend, const char *device, const char *why_no_gpu) {
    const bool is_auto = given->sim.backend == PT_BACKEND_AUTO;
    const char *why = !is_auto ? "as asked" : why_no_gpu != NULL ? why_no_gpu : "a GPU works";
    complain("back end %s (%s), %s%s", backend_name(backend), device, is_auto ? "because " : "", why);
}

const char *backend_name(pt_backend backend) {
    return backend == PT_BACKEND_AUTO ? "auto" : backend == PT_BACKEND_CUDA ? "cuda" : "cpu";
}

double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void print_losses(uint64_t lost) {
    if (lost > 0)
        printf(". %" PRIu64 " particle%s left the domain", lost, lost > 1 ? "s" : "");
}

/* JSON must be UTF-8, but a warning may quote a path or a cell in any encoding. */
void print_json_text(const char *text) {
    setlocale(LC_CTYPE, "C.UTF-8");
    putchar('"');
    while (*text != '\0') {
        wchar_t letter = 0;
        const int size = mbtowc(&letter, text, MB_CUR_MAX);
        if (size < 0 || letter > 0x10FFFF)
            fputs("\\ufffd", stdout);
        else if (letter < ' ' || letter == '"' || letter == '\\')
            printf("\\u%04x", (unsigned)letter);
        else
            printf("%.*s", size, text);
        text += size < 0 ? 1 : size;
    }
    putchar('"');
}
