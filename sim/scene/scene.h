/* A scene: as its author gave it, and as resolved for the engine. */
#ifndef PT_SCENE_H
#define PT_SCENE_H

#include "kernels/engine/state.h"
#include "sim/scene/fields.h"

#include <stdio.h>

typedef enum pt_coefficient {
    PT_DENSITY,
    PT_YOUNG, /* infinite for `rigid` */
    PT_POISSON,
    PT_STIFFNESS, /* from here on, a pair may give it too */
    PT_TANGENTIAL_STIFFNESS,
    PT_RESTITUTION,
    PT_DAMPING_RATE,
    PT_TANGENTIAL_DAMPING,
    PT_TANGENTIAL_DAMPING_RATE,
    PT_FRICTION,
    PT_COEFFICIENTS
} pt_coefficient;

const char *pt_coefficient_key(pt_coefficient coefficient);
pt_coefficient pt_coefficient_named(const char *key); /* PT_COEFFICIENTS if there is none */
pt_range pt_coefficient_range(pt_coefficient coefficient);

/* Of a material, or of a pair of them. */
typedef struct pt_coefficients {
    const pt_node *node;
    double value[PT_COEFFICIENTS]; /* NaN where not given */
} pt_coefficients;

static inline bool pt_has(const pt_coefficients *given, pt_coefficient coefficient) {
    return !isnan(given->value[coefficient]);
}

static inline double pt_default_tangential_stiffness(double stiffness) {
    return stiffness * 2 / 7;
}

/* What a material is used for. */
typedef struct pt_usage {
    uint64_t mobile, frozen;
    double mass;
    double smallest, largest; /* radii of the mobile particles */
    double smallest_frozen;
    bool by_wall;
} pt_usage;

typedef struct pt_material {
    const char *name;
    pt_coefficients given;
    pt_usage used;
} pt_material;

typedef struct pt_pair {
    uint32_t between[2];
    pt_coefficients given;
} pt_pair;

typedef struct pt_wall_def {
    const pt_node *node;
    const char *name;
    pt_wall_shape shape;
    uint32_t material;
    double point[3];       /* on a plane, or a sphere's centre */
    double normal[3];      /* plane */
    double min[3], max[3]; /* box */
    double radius;         /* sphere */
    double torque_about[3];
} pt_wall_def;

typedef enum pt_region_shape { PT_REGION_BOX, PT_REGION_CYLINDER, PT_REGION_SPHERE } pt_region_shape;

typedef struct pt_region {
    pt_region_shape shape;
    double from[3], to[3]; /* a box's corners, a cylinder's ends, or a sphere's centre twice */
    double radius[2];      /* at each end */
} pt_region;

typedef enum pt_group_source { PT_FROM_FILL, PT_FROM_POSITIONS, PT_FROM_FILE } pt_group_source;

typedef struct pt_group {
    const pt_node *node;
    const char *name;
    pt_group_source source;
    uint32_t material; /* PT_NONE if a file's column is to give it */
    double radius[2];  /* uniform between */
    double velocity[3], spin[3], random_velocity;
    bool frozen;

    pt_region region;
    bool lattice;
    double count, mass; /* one is NaN */

    size_t position_count;
    double (*positions)[3];

    const char *path;
    size_t frozen_type_count;
    double *frozen_types;
} pt_group;

/* Time counts on from the step at which the time step last changed, so that it gathers no rounding. */
typedef struct pt_clock {
    uint64_t origin_step;
    double origin_time;
} pt_clock;

#define PT_MAX_WARNINGS 32
#define PT_BALL_NAME "dragged_ball"

struct pt_scene {
    pt_arena arena;
    const pt_node *root;
    const char *folder;   /* that paths are relative to, with its closing slash */
    const char *snapshot; /* the file that the state came from, if any */
    size_t warning_count;
    const char *warnings[PT_MAX_WARNINGS];

    double domain_min[3], domain_max[3]; /* of one tile */
    bool periodic[3];
    double replicate[3];
    double gravity[3];
    double dt; /* 0 for auto */
    double seed;
    pt_contact_model contact_model;
    bool clamp;
    uint32_t material_count, pair_count, wall_count, group_count;
    pt_material *materials;
    pt_pair *pairs;
    pt_wall_def *walls;
    pt_group *groups;
    bool has_view;
    pt_view view; /* a target or range that is not given is NaN */

    pt_model model;
    pt_state state;
    pt_clock clock;
    uint64_t highest_id; /* ever given out */
    pt_scene_info info;
    const pt_scene *first; /* in a replay, the scene at its first frame */
};

static inline double pt_tile_length(const pt_scene *scene, int axis) {
    return scene->domain_max[axis] - scene->domain_min[axis];
}

static inline double pt_tile_count(const pt_scene *scene) {
    return scene->replicate[0] * scene->replicate[1] * scene->replicate[2];
}

/* Of all tiles together. */
static inline double pt_domain_length(const pt_scene *scene, int axis) {
    return pt_tile_length(scene, axis) * scene->replicate[axis];
}

/* The upper side of the whole domain. */
static inline double pt_domain_end(const pt_scene *scene, int axis) {
    return scene->domain_max[axis] + (scene->replicate[axis] - 1) * pt_tile_length(scene, axis);
}

static inline double pt_time_at(const pt_scene *scene, uint64_t step) {
    return scene->clock.origin_time + (double)(step - scene->clock.origin_step) * scene->model.dt;
}

/* Of a box or sphere. False for a plane. */
static inline bool pt_is_outside(const pt_wall *wall, const double point[3]) {
    return pt_faces_within(wall, point, INFINITY) == 1U << PT_OUTSIDE_FACE;
}

static inline const char *pt_model_name(pt_contact_model model) {
    return model == PT_HERTZ ? "hertz" : "linear";
}

/* warnings.c */
void pt_keep_warning(pt_scene *scene, const pt_error *note);
void pt_warn(pt_scene *scene, const pt_node *node, const char *format, ...) PT_PRINTF(3);

/* load.c: the scene of a YAML file with a frame's particles in place of its own. */
bool pt_load_with_frame(const char *path, const pt_frame *frame, const char *frame_path, pt_scene **scene,
                        pt_error *error);

/* resume.c: renumbers a state's wall contacts from one scene's walls to another's. */
void pt_match_wall_histories(const pt_scene *scene, const pt_scene *before, pt_state *state);

/* read.c, read_materials.c, read_groups.c, read_view.c: from the tree to the given values. */
bool pt_read_scene(pt_scene *scene, const pt_node *root, pt_error *error);
bool pt_read_materials(pt_scene *scene, pt_error *error);
bool pt_read_groups(pt_scene *scene, pt_error *error);
bool pt_read_view(pt_scene *scene, pt_error *error);
bool pt_read_entry_name(const pt_scene *scene, const pt_node *entry, const char **name, pt_error *error);
uint32_t pt_find_material(const pt_scene *scene, const char *name); /* PT_NONE if there is none */
bool pt_read_material_of(const pt_scene *scene, const pt_node *entry, uint32_t *material, pt_error *error);
bool pt_check_grain_material(const pt_scene *scene, uint32_t material, pt_error *error);

/* geometry.c */
uint32_t pt_find_wall(const pt_scene *scene, const char *name); /* PT_NONE if there is none */
uint32_t pt_ball_of(const pt_scene *scene);                     /* likewise */
bool pt_resolve_walls(pt_scene *scene, pt_error *error);
bool pt_check_wall_room(const pt_scene *scene, pt_error *error); /* once the particles are known */
bool pt_choose_units(pt_scene *scene, double largest_diameter, pt_error *error);
bool pt_resolve_space(pt_scene *scene, pt_error *error);                /* given the units */
uint32_t pt_wall_behind(const pt_scene *scene, const double centre[3]); /* that holds it, or PT_NONE */

/* laws.c and timestep.c: once the particles are known. */
bool pt_resolve_laws(pt_scene *scene, pt_error *error);
bool pt_can_meet(const pt_scene *scene, uint32_t mobile, uint32_t other);
bool pt_resolve_timestep(pt_scene *scene, pt_error *error);

/* write.c. A snapshot's copy has no particle groups, and so no paths. */
void pt_write_scene(const pt_scene *scene, bool for_snapshot, FILE *stream);
void pt_write_view(const pt_view *view, FILE *stream);

#endif
