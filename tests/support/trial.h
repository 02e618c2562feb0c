/* Loading and running scenes in a test. Any error from the library fails the test. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "tests/support/harness.h"

/* A list of PATH=VALUE overrides. Where there are none, pass NULL. */
#define SET(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The standard grain: 1 mm in radius, of the material `grain` in scenes/lab.yaml. */
#define GRAIN_RADIUS 1e-3
#define GRAIN_DENSITY 2500.0
#define FLOOR "walls.floor={material: grain, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}"

typedef struct trial {
    pt_scene *scene;
    pt_sim *sim;
} trial;

void assert_ok(pt_status status, const pt_error *error);

/* Calls a function of the library with these arguments and a pt_error. */
#define MUST(function, ...)                                                                                  \
    do {                                                                                                     \
        pt_error failure;                                                                                    \
        assert_ok(function(__VA_ARGS__, &failure), &failure);                                                \
    } while (0)

/* The same, for a call that must be refused with a message that holds `part`. */
#define MUST_REFUSE(part, function, ...)                                                                     \
    do {                                                                                                     \
        pt_error failure;                                                                                    \
        assert_int_equal(function(__VA_ARGS__, &failure), PT_BAD_INPUT);                                     \
        assert_contains(failure.message, part);                                                              \
    } while (0)

#define XYZ(x, y, z) ((const double[]){x, y, z})

pt_scene *load_text(const char *yaml, const char *const *overrides);
pt_scene *load_file(const char *path, const char *const *overrides);
const char *scene_path(const char *name); /* of a scene in the test data */

/* The message with which a file is refused as bad input. */
const char *refusal_of(const char *path, const char *const *overrides);

/* One thread on the back end under test. */
pt_sim_def tested_def(void);

/* These take the scene, and `stop` frees it. */
trial start(pt_scene *scene);
trial start_with(pt_scene *scene, pt_sim_def def);
trial start_lab(const char *const *overrides);
void stop(trial run);

void advance(trial run, uint64_t steps);
pt_stats stats_of(trial run);
pt_frame frame_of(trial run);
pt_particle particle_of(trial run, size_t index);

/* A copy of a column, which the test may change and then set. It lasts until the subject ends. */
pt_column copy_of_column(trial run, const char *name);
void set_rows(trial run, const char *name, const void *rows);
void set_values(trial run, const char *const *overrides);

/* These write a scratch file and return its path. */
const char *save(trial run, const char *name);
const char *export_as(trial run, const char *name);

/* The first grain must feel `force` times `direction` from the first wall, and the wall the opposite. Ends
 * the run. */
void check_push(trial run, double force, const double direction[3]);

/* Two scenes, each at its own step, must draw their walls at the same places. */
void assert_same_walls(const pt_scene *a, uint64_t step_of_a, const pt_scene *b, uint64_t step_of_b,
                       double tolerance);

double mass_of(const pt_particle *particle, double density);
double distance_between(const double a[3], const double b[3]);

/* YAML for `count` points spread evenly over a sphere about the origin. */
const char *points_on_sphere(size_t count, double radius);

#endif
