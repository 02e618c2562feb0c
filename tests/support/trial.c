#include "tests/support/trial.h"

#include "sim/base/column.h"

#define MOST_CORNERS 10000

void assert_ok(pt_status status, const pt_error *error) {
    if (status != PT_OK)
        give_up("%s", error->message);
}

static pt_scene_def scene_def(const char *path, const char *yaml, const char *const *overrides) {
    pt_scene_def def = pt_default_scene_def();
    def.source = path;
    def.yaml = yaml;
    def.overrides = overrides;
    while (overrides != NULL && overrides[def.override_count] != NULL)
        def.override_count++;
    return def;
}

static pt_scene *load(pt_scene_def def) {
    pt_scene *scene = NULL;
    pt_error error;
    assert_ok(pt_scene_load(&def, &scene, &error), &error);
    return scene;
}

pt_scene *load_text(const char *yaml, const char *const *overrides) {
    return load(scene_def(NULL, yaml, overrides));
}

pt_scene *load_file(const char *path, const char *const *overrides) {
    return load(scene_def(path, NULL, overrides));
}

const char *scene_path(const char *name) {
    return data_path(text("scenes/%s.yaml", name));
}

const char *refusal_of(const char *path, const char *const *overrides) {
    const pt_scene_def def = scene_def(path, NULL, overrides);
    pt_scene *scene = NULL;
    pt_error error;
    assert_int_equal(pt_scene_load(&def, &scene, &error), PT_BAD_INPUT);
    assert_null(scene);
    return text("%s", error.message);
}

pt_sim_def tested_def(void) {
    pt_sim_def def = pt_default_sim_def();
    def.backend = tested_backend();
    def.threads = 1;
    return def;
}

trial start_with(pt_scene *scene, pt_sim_def def) {
    trial run = {.scene = scene};
    pt_error error;
    assert_ok(pt_sim_create(scene, &def, &run.sim, &error), &error);
    assert_int_equal(pt_sim_describe(run.sim).backend, def.backend);
    return run;
}

trial start(pt_scene *scene) {
    return start_with(scene, tested_def());
}

trial start_lab(const char *const *overrides) {
    return start(load_file(scene_path("lab"), overrides));
}

void stop(trial run) {
    pt_sim_free(run.sim);
    pt_scene_free(run.scene);
}

void advance(trial run, uint64_t steps) {
    pt_error error;
    assert_ok(pt_sim_advance(run.sim, steps, &error), &error);
}

pt_stats stats_of(trial run) {
    pt_stats stats;
    pt_error error;
    assert_ok(pt_sim_stats(run.sim, &stats, &error), &error);
    return stats;
}

pt_frame frame_of(trial run) {
    pt_frame frame;
    pt_error error;
    assert_ok(pt_sim_frame(run.sim, &frame, &error), &error);
    return frame;
}

pt_particle particle_of(trial run, size_t index) {
    const pt_frame frame = frame_of(run);
    if (index >= frame.count)
        give_up("expected more than %zu particles, but there are %zu", index, frame.count);
    return frame.particles[index];
}

pt_column copy_of_column(trial run, const char *name) {
    pt_column column;
    MUST(pt_sim_describe_column, run.sim, name, &column);
    void *data = take(column.count + 1, pt_row_size(&column));
    MUST(pt_sim_copy_column, run.sim, name, data, column.count * pt_row_size(&column));
    column.data = data;
    return column;
}

void set_rows(trial run, const char *name, const void *rows) {
    pt_column column;
    MUST(pt_sim_describe_column, run.sim, name, &column);
    column.data = rows;
    MUST(pt_sim_set_column, run.sim, &column);
}

void set_values(trial run, const char *const *overrides) {
    size_t count = 0;
    while (overrides[count] != NULL)
        count++;
    MUST(pt_sim_set, run.sim, overrides, count);
}

const char *save(trial run, const char *name) {
    const char *path = scratch_path(name);
    pt_error error;
    assert_ok(pt_sim_save(run.sim, path, &error), &error);
    return path;
}

const char *export_as(trial run, const char *name) {
    const char *path = scratch_path(name);
    pt_error error;
    assert_ok(pt_sim_export(run.sim, path, &error), &error);
    return path;
}

typedef struct corner_list {
    size_t count;
    double at[MOST_CORNERS][3];
} corner_list;

static void list_corners(const pt_patch *patch, void *context) {
    corner_list *list = context;
    for (size_t k = 0; k == 0 || k < patch->corner_count; k++) {
        assert_true(list->count < MOST_CORNERS);
        memcpy(list->at[list->count++], patch->corner_count > 0 ? patch->corners[k] : patch->centre,
               sizeof patch->centre);
    }
}

void assert_same_walls(const pt_scene *a, uint64_t step_of_a, const pt_scene *b, uint64_t step_of_b,
                       double tolerance) {
    corner_list *lists = take(2, sizeof *lists);
    pt_scene_walls(a, step_of_a, &(pt_wall_visitor){.patch = list_corners, .context = &lists[0]});
    pt_scene_walls(b, step_of_b, &(pt_wall_visitor){.patch = list_corners, .context = &lists[1]});
    assert_true(lists[0].count > 0);
    assert_int_equal(lists[0].count, lists[1].count);
    for (size_t k = 0; k < lists[0].count; k++)
        assert_near(distance_between(lists[0].at[k], lists[1].at[k]), 0, tolerance);
}

double mass_of(const pt_particle *particle, double density) {
    return density * 4 / 3 * M_PI * pow(particle->radius, 3);
}

double distance_between(const double a[3], const double b[3]) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

const char *points_on_sphere(size_t count, double radius) {
    const double golden_angle = M_PI * (3 - sqrt(5));
    const size_t room = 80 * count;
    char *points = take(room, 1);
    size_t used = 0;
    for (size_t k = 0; k < count; k++) {
        const double height = 1 - (2 * (double)k + 1) / (double)count;
        const double ring = radius * sqrt(1 - height * height);
        const double turn = golden_angle * (double)k;
        used += (size_t)snprintf(points + used, room - used, "%s[%.12g, %.12g, %.12g]", k > 0 ? ", " : "",
                                 ring * cos(turn), ring * sin(turn), radius * height);
    }
    return text("[%s]", points);
}

void check_push(trial run, double force, const double direction[3]) {
    const pt_wall_load load = stats_of(run).wall_loads[0];
    advance(run, 1);
    const pt_particle grain = particle_of(run, 0);
    for (int axis = 0; axis < 3; axis++) {
        const double felt =
            mass_of(&grain, GRAIN_DENSITY) * grain.velocity[axis] / pt_sim_describe(run.sim).time;
        assert_near(felt / force, direction[axis], 0.001);
        assert_near(load.force[axis] / force, -direction[axis], 0.001);
    }
    stop(run);
}
