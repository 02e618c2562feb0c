#include "tests/support/harness.h"

#include "sim/base/numbers.h"

#include <errno.h>
#include <fts.h>
#include <unistd.h>

static pt_backend backend;
static pt_arena memory;
static char scratch_folder[PATH_MAX];

pt_backend tested_backend(void) {
    return backend;
}

void skip_if_sanitized(void) {
    const char *sanitized = getenv("PARTICLES_SANITIZED");
    if (sanitized != NULL && strcmp(sanitized, "1") == 0)
        skip();
}

void give_up(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vprint_error(format, values);
    va_end(values);
    print_error("\n");
    fail();
    abort();
}

void *take(size_t count, size_t size) {
    void *data = pt_arena_take(&memory, count + 1, size);
    if (data == NULL)
        give_up("out of memory");
    return data;
}

const char *text(const char *format, ...) {
    va_list values;
    va_start(values, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *result = take(size, 1);
    va_start(values, format);
    vsnprintf(result, size, format, values);
    va_end(values);
    return result;
}

pt_bytes read_bytes(const char *path) {
    pt_bytes file;
    if (!pt_read_file_within(path, pt_any_file_limit, &file))
        give_up("cannot read %s: %s", path, strerror(errno));
    const pt_bytes kept = {memcpy(take(file.size + 1, 1), file.data, file.size), file.size};
    free(file.data);
    return kept;
}

void write_bytes(const char *path, pt_bytes bytes) {
    FILE *stream = fopen(path, "wb");
    if (stream == NULL)
        give_up("cannot write %s: %s", path, strerror(errno));
    const size_t written = fwrite(bytes.data, 1, bytes.size, stream);
    assert_int_equal(fclose(stream), 0);
    assert_int_equal(written, bytes.size);
}

void write_text(const char *path, const char *content) {
    write_bytes(path, (pt_bytes){(char *)content, strlen(content)});
}

bool same_bytes(pt_bytes a, pt_bytes b) {
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

const char *data_path(const char *name) {
    const char *chosen = getenv("PARTICLES_TEST_DATA");
    if (chosen != NULL)
        return text("%s/%s", chosen, name);
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        give_up("cannot find this program's folder: %s", strerror(errno));
    return text("%.*s/test-data/%s", (int)(strrchr(program, '/') - program), program, name);
}

const char *scratch_path(const char *name) {
    return text("%s/%s", scratch_folder, name);
}

void shuffle(void *items, size_t count, size_t size, uint64_t seed) {
    char *bytes = items;
    char *spare = take(1, size);
    for (size_t left = count; left > 1; left--) {
        char *last = bytes + (left - 1) * size;
        char *picked = bytes + pt_subkey(seed, left) % left * size;
        memcpy(spare, last, size);
        memmove(last, picked, size);
        memcpy(picked, spare, size);
    }
}

void check_near(double actual, double expected, double tolerance, const char *what, const char *file,
                int line) {
    if (!(fabs(actual - expected) <= tolerance))
        give_up("%s:%d: %s is %.10g; expected %.10g within %.3g", file, line, what, actual, expected,
                tolerance);
}

void assert_contains(const char *message, const char *part) {
    if (strstr(message, part) == NULL)
        give_up("expected \"%s\" in: %s", part, message);
}

static bool make_scratch_folder(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(scratch_folder, sizeof scratch_folder, "%s/particles-test-XXXXXX",
             parent != NULL ? parent : "/tmp");
    return mkdtemp(scratch_folder) != NULL;
}

static void remove_scratch_folder(void) {
    char *roots[] = {scratch_folder, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (tree == NULL)
        return;
    for (const FTSENT *entry = fts_read(tree); entry != NULL; entry = fts_read(tree))
        if (entry->fts_info != FTS_D)
            remove(entry->fts_path);
    fts_close(tree);
}

/* 0 if the GPU works. Only a missing GPU is a skip: one that is there and fails is a failure. */
static int try_gpu(void) {
    const pt_scene_def empty = {.yaml = "domain: {min: [0, 0, 0], max: [1, 1, 1]}"};
    pt_sim_def def = pt_default_sim_def();
    def.backend = PT_BACKEND_CUDA;
    pt_scene *scene = NULL;
    pt_sim *sim = NULL;
    pt_error error;
    const bool loaded = pt_scene_load(&empty, &scene, &error) == PT_OK;
    const bool works = loaded && pt_sim_create(scene, &def, &sim, &error) == PT_OK;
    pt_sim_free(sim);
    pt_scene_free(scene);
    if (works)
        return 0;
    const char *required = getenv("PARTICLES_REQUIRE_GPU");
    const bool skips =
        loaded && error.status == PT_BAD_INPUT && (required == NULL || strcmp(required, "1") != 0);
    fprintf(stderr, "%s: %s\n", skips ? "Skipped" : "Failed", error.message);
    return skips ? SKIPPED : EXIT_FAILURE;
}

static int run_chosen(const char *name, const subject *subjects, size_t count) {
    size_t passed = 0;
    size_t skipped = 0;
    size_t chosen = 0;
    for (size_t k = 0; k < count; k++) {
        if (name != NULL ? strcmp(name, subjects[k].name) != 0 : subjects[k].only_when_named)
            continue;
        const int result = subjects[k].run();
        pt_arena_free(&memory);
        memory = (pt_arena){0};
        chosen++;
        passed += result == 0;
        skipped += result == SKIPPED;
    }
    if (chosen == 0)
        fprintf(stderr, "there is no such subject\n");
    if (chosen == 0 || passed + skipped < chosen)
        return EXIT_FAILURE;
    return passed > 0 ? EXIT_SUCCESS : SKIPPED;
}

int run_subjects(int argc, char **argv, const subject *subjects, size_t count) {
    if (argc < 2 || argc > 3 || (strcmp(argv[1], "cpu") != 0 && strcmp(argv[1], "cuda") != 0)) {
        fprintf(stderr, "usage: %s cpu|cuda [SUBJECT]\n", argv[0]);
        for (size_t k = 0; k < count; k++)
            fprintf(stderr, "  %s%s\n", subjects[k].name,
                    subjects[k].only_when_named ? " (only when named)" : "");
        return 2;
    }
    backend = strcmp(argv[1], "cuda") == 0 ? PT_BACKEND_CUDA : PT_BACKEND_CPU;
    const int gpu = backend == PT_BACKEND_CUDA ? try_gpu() : 0;
    if (gpu != 0)
        return gpu;
    if (!make_scratch_folder()) {
        perror(scratch_folder);
        return EXIT_FAILURE;
    }
    const int status = run_chosen(argc == 3 ? argv[2] : NULL, subjects, count);
    remove_scratch_folder();
    return status;
}
