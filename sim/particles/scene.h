/* Scenes: loading one, and what it holds. */
#ifndef PARTICLES_SCENE_H
#define PARTICLES_SCENE_H

#include "base.h"

typedef struct pt_builtin {
    const char *name;
    const char *yaml; /* its first line is a comment that describes it */
} pt_builtin;

/* NULL past the last. The first is the default scene. */
const pt_builtin *pt_builtin_at(size_t index);
const pt_builtin *pt_builtin_named(const char *name);

/* The name that is more like what was typed, or the first if they tie. */
const char *pt_nearer(const char *typed, const char *first, const char *second);

typedef struct pt_scene pt_scene;

typedef struct pt_scene_def {
    const char *source;           /* a built-in name, a YAML file or a snapshot; NULL for the default scene */
    const char *yaml;             /* if set, the scene's text, and `source` only names it in messages */
    const char *const *overrides; /* "PATH=VALUE", applied in order */
    size_t override_count;
    uint64_t count; /* resize the particles of the fills to give about this many particles; 0 leaves them */
    bool count_is_optional; /* a scene with nothing to resize then passes over it, and is not refused */
} pt_scene_def;

pt_scene_def pt_default_scene_def(void);
pt_status pt_scene_load(const pt_scene_def *def, pt_scene **scene, pt_error *error);
void pt_scene_free(pt_scene *scene);

/* A new scene that shows one of the scene's `shapes`: its spheres as frozen particles, and the mesh that they
 * were fitted to as a wall beside them. */
pt_status pt_scene_of_shape(const pt_scene *scene, const char *name, pt_scene **shown, pt_error *error);

/* Whether this is the scene's own file or one of its particle files, by whatever path. */
bool pt_scene_has_input(const pt_scene *scene, const char *path);

/* Things that are allowed but probably not meant. NULL past the last. */
const char *pt_scene_warning(const pt_scene *scene, size_t index);

typedef struct pt_material_info {
    const char *name;
    uint64_t particles;
    double mass;
} pt_material_info;

/* Two materials that can meet, with the coefficients that their contacts use. */
typedef struct pt_pair_info {
    const char *between[2];
    size_t count;
    const char *keys[32];
    double values[32];
} pt_pair_info;

/* The side that a group or emitter fills, where a closed wall divides its region. */
typedef struct pt_side_info {
    const char *group, *side, *wall; /* `side` is "outside", "inside" or "in the cavity of" */
} pt_side_info;

/* A flat convex part of one of a map's cells. Most cells have one. */
typedef struct pt_map_polygon {
    uint32_t cell, first_corner, corner_count;
} pt_map_polygon;

/* How a wall's `map` divides it into cells. */
typedef struct pt_map_info {
    const char *name; /* the wall's */
    size_t cell_count, polygon_count, corner_count;
    const pt_map_polygon *polygons;
    const double (*corners)[3]; /* in the wall's frame */
    double origin[3];           /* of that frame, which has the world's axes until the wall moves */
} pt_map_info;

/* The grid of one of the scene's `fields`. Its cells are in rows along x, then y, then z. */
typedef struct pt_mean_field_info {
    const char *name;
    size_t cells[3];
    double min[3], cell_size[3];
} pt_mean_field_info;

/* A wall's `body`, with what its shape has given it. All is as before any motion. */
typedef struct pt_body_info {
    const char *name; /* the wall's */
    double mass, center[3], pivot[3];
    double inertia[3][3]; /* about the centre; 0 for an open shape that cannot turn */
} pt_body_info;

/* One of the scene's `shapes`, as typed or fitted, and for a density of 1. */
typedef struct pt_shape_info {
    const char *name;
    const char *bonds; /* the entry that holds it together; NULL for a rigid clump */
    size_t sphere_count;
    const double (*spheres)[4]; /* the centre and radius of each */
    double volume, center[3];
    double inertia[3][3]; /* about the centre */
    double radius;        /* of a sphere of its volume */

    /* Of a fit, as shares of the mesh's volume and of its largest moment; otherwise NaN. */
    double volume_error, inertia_error;
} pt_shape_info;

/* A scene's `fluid`. */
typedef struct pt_fluid_info {
    double density, viscosity, top_speed;
    double velocity[3];    /* 0 with a grid */
    size_t points[3];      /* of its grid; 0 with none */
    double min[3], max[3]; /* the grid's corners */
} pt_fluid_info;

typedef struct pt_scene_info {
    const char *model; /* "hertz", "linear" or "plastic" */
    uint64_t step, particles, frozen;
    double time, mass, min_radius, max_radius;
    double dt, dt_limit;     /* the limit is infinite with no mobile particle */
    double expected_speed;   /* of the fastest particle, thrown by its overlaps and after the longest fall */
    double expected_overlap; /* in diameters, in a head-on impact at that speed */
    double memory_bytes;     /* an estimate for a settled bed, on the device that runs it */
    size_t material_count, pair_count, wall_count;
    const pt_material_info *materials;
    const pt_pair_info *pairs;
    const char *const *wall_names;
    double gravity[3];
    size_t emitter_count, sink_count, probe_count;
    const char *const *emitter_names, *const *sink_names, *const *probe_names;
    const bool *emitters_by_mass; /* whether each one's rate is in kg/s */
    uint64_t triangles;           /* of all meshes */
    size_t group_count;
    const char *const *group_names; /* what the column `group` counts in: groups, and then emitters */
    size_t side_count;
    const pt_side_info *sides;
    size_t map_count, mean_field_count;
    const pt_map_info *maps;
    const pt_mean_field_info *mean_fields;
    size_t result_count;
    size_t body_count;
    const pt_body_info *bodies;
    size_t shape_count, bond_count;
    const pt_shape_info *shapes; /* what the column `shape` counts in, from 1; 0 is a plain sphere */
    const char *const *bond_names;
    bool has_spheres;       /* any particle that is no clump, at the first step or from an emitter */
    double result_interval; /* the most seconds that its results allow between rows; or infinite */
    bool has_fluid;
    pt_fluid_info fluid;
} pt_scene_info;

/* Lives as long as the scene. */
const pt_scene_info *pt_scene_describe(const pt_scene *scene);

/* The key's value in a material, as in ("sand", "friction"). NaN if the scene gives none. */
double pt_scene_coefficient(const pt_scene *scene, const char *material, const char *key);

#endif
