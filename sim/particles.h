/* libparticles: the discrete element method on a GPU or a CPU, with the same bits from both.
 *
 *   pt_scene   what to simulate, and its particles at the first step. Read-only once loaded.
 *   pt_sim     a scene in motion. It borrows its scene, and shares nothing with other simulations.
 *
 * Units are SI. The library never prints or exits: a call that can fail returns a status and fills the
 * caller's pt_error. Start a definition from its pt_default_ function, so that fields added later are set. */
#ifndef PARTICLES_H
#define PARTICLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *pt_version(void);

typedef enum pt_status {
    PT_OK,
    PT_BAD_INPUT, /* a scene, file or option was refused */
    PT_UNSTABLE,  /* the run cannot go on; it can still be looked at, rewound or freed */
    PT_FAILED     /* memory, disk or GPU */
} pt_status;

typedef struct pt_error {
    pt_status status;
    char message[2048];
} pt_error;

typedef enum pt_type { PT_UINT8, PT_INT32, PT_UINT32, PT_INT64, PT_UINT64, PT_FLOAT32, PT_FLOAT64 } pt_type;

/* `count` rows of `width` numbers each, with no gaps. The unit is "" for a number that has none. */
typedef struct pt_column {
    const char *name, *unit;
    pt_type type;
    size_t width, count;
    const void *data;
} pt_column;

/* ---- Scenes ---- */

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
    const char *keys[16];
    double values[16];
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

typedef struct pt_scene_info {
    const char *model; /* "hertz" or "linear" */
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
} pt_scene_info;

/* Lives as long as the scene. */
const pt_scene_info *pt_scene_describe(const pt_scene *scene);

/* The key's value in a material, as in ("sand", "friction"). NaN if the scene gives none. */
double pt_scene_coefficient(const pt_scene *scene, const char *material, const char *key);

/* ---- Views: what a scene's `view:` says ---- */

/* What a picture is coloured by. A vector is shown by its length. */
typedef enum pt_field {
    PT_FIELD_SPEED,
    PT_FIELD_LAYER, /* the height at the scene's first step */
    PT_FIELD_RADIUS,
    PT_FIELD_MATERIAL,
    PT_FIELD_SPIN,
    PT_FIELD_LOAD, /* the sum of the normal forces on a particle */
    PT_FIELD_GROUP,
    PT_FIELD_AGE,
    PT_FIELD_ID,
    PT_FIELD_FROZEN,
    PT_FIELD_POSITION,
    PT_FIELD_X,
    PT_FIELD_Y,
    PT_FIELD_Z,
    PT_FIELD_VELOCITY,
    PT_FIELD_VX,
    PT_FIELD_VY,
    PT_FIELD_VZ,
    PT_FIELD_WX,
    PT_FIELD_WY,
    PT_FIELD_WZ,
    PT_FIELD_SHAPE,
    PT_FIELD_FRAGMENT,
    PT_FIELD_FRAGMENT_MASS,
    PT_FIELD_COUNT, /* of those with a constant; any other columns follow them */
    PT_MAX_FIELDS = 63
} pt_field;

/* NULL past the last. */
const char *pt_field_name(pt_field field);

typedef struct pt_field_info {
    const char *name, *title, *unit; /* all NULL past the last field */
    bool is_categorical;             /* each value has a colour, and there is no range */
} pt_field_info;

pt_field_info pt_field_describe(pt_field field);

/* The name of a value of a categorical field. NULL past the last, and for fragments, which have none. */
const char *pt_category_name(const pt_scene *scene, pt_field field, size_t value);

/* What a wall's map holds for each cell. */
typedef enum pt_map_quantity {
    PT_MAP_PRESSURE,
    PT_MAP_SHEAR,
    PT_MAP_SLIDING_WORK,
    PT_MAP_IMPACT_ENERGY,
    PT_MAP_WEAR_DEPTH,
    PT_MAP_QUANTITIES
} pt_map_quantity;

pt_field_info pt_map_quantity_describe(pt_map_quantity quantity);

typedef enum pt_wall_style { PT_WALLS_GLASS, PT_WALLS_OUTLINE, PT_WALLS_HIDDEN } pt_wall_style;

typedef struct pt_bounds {
    double min[3], max[3];
} pt_bounds;

typedef struct pt_view {
    double target[3];
    double azimuth, elevation; /* of the eye from the target, in degrees from +x towards +y and +z */
    double distance;           /* 0 for as near as shows all of `stage` */
    double fov;                /* from bottom to top, in degrees */
    pt_bounds stage;           /* where the particles are, and can be expected to go */

    pt_field color;
    double range[PT_MAX_FIELDS][2]; /* the values at the ends of the colour bar */

    bool clipped; /* leaves out the particles whose centres are on the side that the normal points to */
    double clip_point[3], clip_normal[3];
    pt_wall_style walls;
    bool occlusion, legend, light;

    bool has_maps;       /* whether any wall of the scene has one */
    pt_map_quantity map; /* that walls with a map are coloured by; PT_MAP_QUANTITIES for none */
    double map_range[2]; /* NaN to follow the values */

    bool lacks[PT_MAX_FIELDS]; /* the fields that need clumps or bonds, in a scene with none */
} pt_view;

/* What the scene leaves open is chosen from its first state, which takes a pass over the particles. */
pt_view pt_scene_view(const pt_scene *scene);

/* Up to a number that reads well at the end of a colour bar; 1 for a value that is not above 0. */
double pt_round_for_bar(double value);

/* True for a load or a fragment's mass whose range starts above 0. */
bool pt_is_logarithmic(const pt_view *view);

/* Whether any particle is of a material, at the first step or from an emitter. */
bool pt_scene_has_grains_of(const pt_scene *scene, size_t material);

/* A part of a wall, to draw: a flat convex polygon, or a sphere. */
typedef struct pt_patch {
    size_t corner_count; /* 0 for a sphere */
    double corners[6][3];
    double centre[3], radius;
    bool is_ball;
    bool is_lid; /* the top of a box, which particles are more often under than on */
    size_t wall; /* an index into the scene's walls */
} pt_patch;

/* Of the walls that are present at the scene's first step. */
void pt_scene_patches(const pt_scene *scene, void (*visit)(const pt_patch *patch, void *context),
                      void *context);

/* One copy of a cylinder, cone, disk or mesh: triangles that keep their places in a frame which moves. */
typedef struct pt_sheet {
    size_t wall, triangle_count;
    uint64_t key;          /* differs for other triangles, so those made ready to draw can be kept */
    double axes[3][3];     /* the frame's x, y and z, in the world */
    double origin[3];      /* likewise */
    size_t mark_count;     /* lines on a round wall that turns, which would otherwise look still */
    double marks[8][2][3]; /* their ends, in the frame */
} pt_sheet;

/* In the sheet's frame, and wound either way. */
void pt_sheet_triangle(const pt_scene *scene, const pt_sheet *sheet, size_t index, double corners[3][3]);

typedef struct pt_wall_visitor {
    void (*patch)(const pt_patch *patch, void *context); /* may be NULL */
    void (*sheet)(const pt_sheet *sheet, void *context); /* if NULL, each triangle comes as a patch */
    void *context;
} pt_wall_visitor;

/* The walls that are present at a step, where they are then. What a body, a servo or steering adds to that is
 * as at the scene's first step or, in the scene that pt_sim_scene gives, as it is now. */
void pt_scene_walls(const pt_scene *scene, uint64_t step, const pt_wall_visitor *visitor);

/* Where one copy of a wall with a map is. */
typedef struct pt_placed_map {
    size_t wall, map;             /* indices into the scene's walls and maps */
    double axes[3][3], origin[3]; /* as in pt_sheet */
    pt_bounds shown;              /* of the world; the rest of this copy is not to be drawn */
} pt_placed_map;

/* Likewise. */
void pt_scene_maps(const pt_scene *scene, uint64_t step,
                   void (*visit)(const pt_placed_map *map, void *context), void *context);

/* ---- Simulations ---- */

typedef enum pt_backend { PT_BACKEND_AUTO, PT_BACKEND_CUDA, PT_BACKEND_CPU } pt_backend;

/* These change the speed of a run, and never its result. */
typedef struct pt_sim_def {
    pt_backend backend;
    int device;     /* which GPU */
    int threads;    /* on the CPU; 0 takes every core */
    int block_size; /* particles handed out at once: 32 to 256 in steps of 32, or 0 for the default */
    double skin;    /* neighbour margin, 0 to 2 mean diameters; negative to follow the flow */
} pt_sim_def;

typedef struct pt_sim pt_sim;

pt_sim_def pt_default_sim_def(void);
pt_status pt_sim_create(const pt_scene *scene, const pt_sim_def *def, pt_sim **sim, pt_error *error);
void pt_sim_free(pt_sim *sim);

/* Returns once the steps are done. */
pt_status pt_sim_advance(pt_sim *sim, uint64_t steps, pt_error *error);

typedef struct pt_sim_info {
    pt_backend backend;     /* never PT_BACKEND_AUTO */
    const char *device;     /* in words */
    const char *why_no_gpu; /* set when PT_BACKEND_AUTO fell back to the CPU */
    uint64_t step, particles, rebuilds, peak_bytes;
    double time;
    uint64_t first_lost_step; /* when a particle first left the domain in this simulation, or 0 */
    uint32_t first_lost_id;
    int gpu, threads;            /* as in pt_sim_def, for the back end in use */
    uint64_t first_blocked_step; /* when an emitter first found no free space in this simulation, or 0 */
    const char *first_blocked_emitter;
    const char *
        first_cutting_wall; /* that started or appeared over a fifth of a radius inside a particle, or NULL */
    uint64_t first_cut_step;
    uint32_t first_cut_id;
    uint64_t lost;          /* particles that have left the domain, as in pt_stats */
    uint64_t unstable_step; /* that the message names, once a call has given PT_UNSTABLE */
} pt_sim_info;

pt_sim_info pt_sim_describe(const pt_sim *sim);

/* The load of the particles on a wall, in world axes. */
typedef struct pt_wall_load {
    double force[3], torque[3];
} pt_wall_load;

/* Of the point that a wall turns about, or of any point if it does not turn. */
typedef struct pt_wall_state {
    double shift[3];             /* from where the scene puts it */
    double turn[4];              /* likewise, as a quaternion with its real part first */
    double velocity[3], spin[3]; /* without that of a belt's surface */
} pt_wall_state;

/* Over every step since pt_sim_restart_means. Before the first of them, the values of the instant. */
typedef struct pt_mean_load {
    double force[3], torque[3];
    double power; /* that the wall gives to the particles */
} pt_mean_load;

/* But for the packing, of the particles whose centres are in a probe. The means are NaN when there are none.
 */
typedef struct pt_probe_reading {
    uint64_t count;
    double mass;
    double packing;                  /* the share of the region that particles fill, those that it cuts too */
    double coordination;             /* the particles that each mobile one touches */
    double position[3], velocity[3]; /* means by mass */

    /* Each is NaN unless the probe asks for it. */
    double stress[6]; /* xx, yy, zz, xy, xz, yz, with compression positive */
    double lacey;
    double slope; /* in degrees */
} pt_probe_reading;

/* What an emitter has given so far. */
typedef struct pt_emitted {
    uint64_t count;
    double mass;
    double shortfall; /* what it owes for want of free space: in kg for a mass_rate, or in particles */
} pt_emitted;

/* The bonds of one entry of the scene's `bonds`. Those of a particle that is gone count as neither. */
typedef struct pt_bond_counts {
    uint64_t intact, broken;
} pt_bond_counts;

typedef struct pt_stats {
    uint64_t step, count, contacts, emitted, removed, lost;
    double time, mass, kinetic_energy, rotational_energy;
    double max_overlap; /* between particles, in diameters of the smaller */
    double max_speed;
    const pt_wall_load
        *wall_loads; /* in scene order; valid until the simulation is next used, as are the rest */
    const double *sink_masses;
    const pt_probe_reading *probes;
    const pt_emitted *emitters;
    const pt_mean_load *mean_loads;
    const pt_wall_state *wall_states;

    /* In a scene with bonds. A fragment is a set of particles that they join, or a loose one. */
    const pt_bond_counts *bonds;
    uint64_t fragments;
    double largest_fragment; /* its mass */
} pt_stats;

pt_status pt_sim_stats(pt_sim *sim, pt_stats *stats, pt_error *error);

/* The mean loads start anew with the next step. A recorder calls this after each row. */
void pt_sim_restart_means(pt_sim *sim);

/* Positions and directions are those of the wall as the scene gives it, before any motion. */
typedef struct pt_map_cell {
    double position[3];
    double area; /* in all tiles */
    double value[PT_MAP_QUANTITIES];
    double traction[3]; /* the mean force over the area: pressure and shear together */
} pt_map_cell;

typedef struct pt_wall_map {
    double seconds; /* that it covers so far; with none, all values are 0 */
    size_t count;
    const pt_map_cell *cells; /* valid until the next map or field is fetched */
} pt_wall_map;

/* `index` is among the scene's maps. */
pt_status pt_sim_wall_map(pt_sim *sim, size_t index, pt_wall_map *map, pt_error *error);

/* Means over time. A cell that no particle has reached has zeros. */
typedef struct pt_mean_field_cell {
    double position[3];
    double packing, velocity[3], granular_temperature;
    double stress[6]; /* as in pt_probe_reading */
} pt_mean_field_cell;

/* Its members are as in pt_wall_map. */
typedef struct pt_mean_field {
    double seconds;
    size_t count;
    const pt_mean_field_cell *cells;
} pt_mean_field;

pt_status pt_sim_mean_field(pt_sim *sim, size_t index, pt_mean_field *field, pt_error *error);

typedef struct pt_particle {
    double position[3];
    float velocity[3], spin[3]; /* at the same instant as the position */
    float radius;               /* of a clump, that of a sphere of its volume */
    uint32_t id;
    uint32_t material; /* an index into the scene's materials */
    bool frozen;
} pt_particle;

typedef struct pt_frame {
    uint64_t step;
    double time;
    size_t count;
    const pt_particle *particles; /* by id; valid until the simulation is next used */
} pt_frame;

pt_status pt_sim_frame(pt_sim *sim, pt_frame *frame, pt_error *error);

/* The per-particle columns of this scene: "id", "position", "group", "age" and so on. NULL past the last. */
const char *pt_sim_column_name(const pt_sim *sim, size_t index);

/* Ordered by id. Every column that is fetched stays valid until the simulation next steps or is edited. */
pt_status pt_sim_column(pt_sim *sim, const char *name, pt_column *column, pt_error *error);

/* One contact, with the forces on the particle `id`. */
typedef struct pt_contact_force {
    double ends[2][3]; /* the two centres; for a wall, the centre and the point */
    double point[3];
    float normal_force[3], tangential_force[3];
    float force; /* the normal force's size; negative where it pulls */
    float overlap;
    uint32_t id;
    int32_t partner; /* an id, or -1 for a wall */
    int32_t wall;    /* an index into the scene's walls, or -1 for a particle */
    int32_t bond;    /* an index into the scene's bonds, or -1 for a contact */
} pt_contact_force;

typedef struct pt_contact_forces {
    size_t count;
    const pt_contact_force *contacts; /* each once, by id; valid until the simulation is next used */
} pt_contact_forces;

pt_status pt_sim_contacts(pt_sim *sim, pt_contact_forces *forces, pt_error *error);

/* ---- Looking. These leave the particles where they are, on the device, and change nothing. ---- */

#define PT_NO_PARTICLE UINT32_MAX

/* One particle. Its id is PT_NO_PARTICLE if there is none such. */
pt_status pt_sim_particle(pt_sim *sim, uint32_t id, pt_particle *particle, pt_error *error);

#define PT_MAX_CAMERA_SIZE 32768U /* samples, each way */

typedef struct pt_camera {
    double eye[3];
    float right[3], up[3], forward[3]; /* unit vectors */
    float focal;                       /* the eye's distance from the picture, in samples */
    uint32_t width, height;            /* in samples */
} pt_camera;

/* A cast sends a ray through the middle of each sample, and records the nearest particle. Every back end
 * gives the same bits. All are set where the ray meets nothing; otherwise:
 *
 * - 0 to 9 and 10 to 19: how far right of the centre and above it the ray passes, from -1 to 1 radius.
 * - 20 to 27: the place on the colour bar, or the category modulo 256.
 * - 28 to 30: how much of the sample the spin mark covers.
 * - 31: set for the chosen particle.
 * - 32 to 63: the depth along `forward`, as a float. */
typedef struct pt_cast_def {
    pt_camera camera;
    pt_view view;          /* for its colouring and clip plane */
    uint32_t chosen_id;    /* or PT_NO_PARTICLE */
    float smallest_marked; /* the radius, in samples, from which a particle shows its spin */
    uint64_t *samples;     /* row by row, from the bottom */
    bool samples_on_gpu;   /* in the memory of the simulation's own GPU */
} pt_cast_def;

/* Of the particles that are not clipped away. With none, each minimum is above its maximum. */
typedef struct pt_cast {
    pt_bounds bounds;
    double range[2];     /* of the field */
    uint32_t covered[4]; /* left, bottom, right and top of a rectangle that holds every hit */
} pt_cast;

pt_cast_def pt_default_cast_def(void);
pt_status pt_sim_cast(pt_sim *sim, const pt_cast_def *def, pt_cast *cast, pt_error *error);

/* The particle seen at a point, given in samples from the bottom left; or PT_NO_PARTICLE. */
pt_status pt_sim_pick(pt_sim *sim, const pt_cast_def *def, double x, double y, uint32_t *id, pt_error *error);

/* ---- Edits, between steps. One that is refused changes nothing, and snapshots hold those made. ---- */

/* The scene with the edits so far. Valid until the next edit. */
const pt_scene *pt_sim_scene(const pt_sim *sim);

/* These two leave the particles on the device. `key` is "friction" or "restitution". With no material named,
 * every material and pair gets the value. */
pt_status pt_sim_set_gravity(pt_sim *sim, const double gravity[3], pt_error *error);
pt_status pt_sim_set_coefficient(pt_sim *sim, const char *material, const char *key, double value,
                                 pt_error *error);

/* Adds up to `count` particles like the scene's own, at rest, in the free space nearest to a point. Their
 * group is "added". */
pt_status pt_sim_add_clump(pt_sim *sim, const double near[3], uint32_t count, pt_error *error);

/* The ball is a spherical wall named "dragged_ball". It appears in the free space nearest to a point, and is
 * smaller than asked if it must be. */
pt_status pt_sim_add_ball(pt_sim *sim, const double near[3], double radius, pt_error *error);
pt_status pt_sim_remove_ball(pt_sim *sim, pt_error *error);

/* False if there is none. */
bool pt_sim_ball(const pt_sim *sim, double centre[3], double *radius);

/* The steps that follow move the ball towards a point, to arrive in so many seconds. It goes no faster than
 * the particles can bear, keeps clear of other walls, and stops at a jam. In a snapshot, it is at rest. */
pt_status pt_sim_steer_ball(pt_sim *sim, const double to[3], double seconds, pt_error *error);

/* Back to the scene's first state and walls. Gravity and coefficients stay as edited. */
pt_status pt_sim_rewind(pt_sim *sim, pt_error *error);

/* ---- Files. Each appears whole, by a rename. ---- */

/* A snapshot, from which pt_scene_load goes on. */
pt_status pt_sim_save(pt_sim *sim, const char *path, pt_error *error);

/* The scene as YAML, with its edited gravity and coefficients, and this view. It starts where the scene did.
 * If that was a snapshot, its particles go to a file of the same name with .csv added, and its times count
 * from there. Meshes go beside it too. */
pt_status pt_sim_save_scene(const pt_sim *sim, const pt_view *view, const char *path, pt_error *error);

/* The particles as .csv, .vtp, .data or .dump, by the extension. */
pt_status pt_sim_export(pt_sim *sim, const char *path, pt_error *error);

/* Any file, such as a picture for a recorder. */
pt_status pt_save_bytes(const void *data, size_t size, const char *path, pt_error *error);

typedef struct pt_comparison {
    bool same;
    char report[1024]; /* names the worst particle and field */
} pt_comparison;

/* With a negative tolerance, every bit of state must agree. Otherwise positions, of every point of a clump
 * too, may differ by that many diameters, and velocities and rim speeds by that fraction of the rms speed. */
pt_status pt_compare(const pt_scene *a, const pt_scene *b, double tolerance, pt_comparison *result,
                     pt_error *error);

enum { PT_FORMAT_VTP = 1, PT_FORMAT_CSV = 2, PT_FORMAT_DUMP = 4, PT_FORMAT_PNG = 8, PT_FORMAT_CONTACTS = 16 };

/* Of one flag, as in "vtp". NULL if there is none such. */
const char *pt_format_name(unsigned flag);

/* Writes the output folder of one run. */
typedef struct pt_recorder pt_recorder;

typedef struct pt_recorder_def {
    const char *folder;
    unsigned formats; /* PT_FORMAT_ flags */
    bool replace;     /* an earlier run's files; otherwise a folder that has any is refused */

    /* The library has no graphics, so PT_FORMAT_PNG needs this to write a picture of the simulation. */
    pt_status (*draw)(void *context, pt_sim *sim, const char *path, pt_error *error);
    void *draw_context;

    /* pt_record_frame and pt_record_stats return once they have a copy, and other threads write it. A failure
     * to write then fails a later call, and every one after it. Pictures, and the frames of a simulation that
     * was edited, are still waited for. */
    bool background;

    /* A run that states these can be resumed. It records its first and last steps, and between them the
     * multiples of each interval. */
    uint64_t last_step, frame_every, stats_every;
    const char *draw_settings; /* one line that tells its pictures from others, or NULL */

    /* If the folder has a checkpoint of this run, opening puts the simulation in that state, and takes back
     * what was recorded from that step on. The simulation must be as it was when the run began. */
    bool resume;
    bool keep_checkpoint; /* otherwise the final snapshot takes its place */

    /* NULL, or a condition on a column of stats.csv, as in "kinetic_energy<1e-7". The run has met it at the
     * first row in which it holds, after one in which it did not. */
    const char *until;
} pt_recorder_def;

pt_recorder_def pt_default_recorder_def(void);

/* The first multiple of an interval after a step. */
uint64_t pt_next_recorded_step(uint64_t step, uint64_t every);

/* The folder is refused to other recorders until this one is closed, or its process ends. Close it before
 * freeing the simulation. */
pt_status pt_recorder_open(pt_sim *sim, const pt_recorder_def *def, pt_recorder **recorder, pt_error *error);
pt_status pt_record_frame(pt_recorder *recorder, pt_error *error);
pt_status pt_record_stats(pt_recorder *recorder, pt_error *error);
pt_status pt_record_final(pt_recorder *recorder, pt_error *error);

/* It replaces the last one once it is on the disk, with all that was recorded before it. */
pt_status pt_record_checkpoint(pt_recorder *recorder, pt_error *error);

/* For a run that has turned unstable, and was not edited. The first puts the simulation back to the folder's
 * checkpoint, or to its start if there is none before `unstable_step`. Advance it to the step before that
 * one, and the second saves it as failed.snap. */
pt_status pt_recorder_step_back(pt_recorder *recorder, pt_error *error);
pt_status pt_record_failed(pt_recorder *recorder, pt_error *error);

typedef struct pt_recorder_info {
    bool resumed;
    bool finished;           /* it resumed a run that had ended, so nothing is left to record */
    uint64_t missing_frames; /* that were gone when it resumed, and are no longer listed */
    bool has_checkpoint;
    bool has_met_until;
} pt_recorder_info;

pt_recorder_info pt_recorder_describe(const pt_recorder *recorder);

/* Gives the first failure in the background, if there has been one yet. */
pt_status pt_recorder_check(pt_recorder *recorder, pt_error *error);

/* Returns once all that was recorded is written, or with the first failure in the background. */
pt_status pt_recorder_wait(pt_recorder *recorder, pt_error *error);

/* Waits likewise, completes the index of frames and frees the recorder. Call it after a failure too. */
pt_status pt_recorder_close(pt_recorder *recorder, pt_error *error);

/* The figure of one of the scene's `results`. Its texts live as long as the scene. */
typedef struct pt_result {
    const char *name, *unit; /* the second may be empty */
    double value;            /* NaN if the rows give none */
    const char *why_void;    /* its `reason` if `unless` or `once` voids it, and otherwise NULL */
    bool is_too_early;       /* the rows end before its `from` */
    double seconds_needed;   /* from the first row to its `from` */
} pt_result;

/* From the rows that stats.csv has in the folder of a run of this scene. `index` is below `result_count`. */
pt_status pt_scene_result(const pt_scene *scene, size_t index, const char *folder, pt_result *result,
                          pt_error *error);

/* Reads the .vtp frames of an output folder, which a run may still be writing. */
typedef struct pt_replay pt_replay;

typedef struct pt_replay_frame {
    uint64_t step;
    double time;
} pt_replay_frame;

typedef struct pt_replay_info {
    const pt_scene *scene; /* at the first frame; NULL while there is none */
    size_t frame_count;
    const pt_replay_frame *frames;
    size_t row_count;            /* of stats.csv */
    const double (*energies)[2]; /* a row's time and kinetic energy */
    bool finished;
} pt_replay_info;

pt_status pt_replay_open(const char *folder, pt_replay **replay, pt_error *error);
void pt_replay_close(pt_replay *replay);

/* Looks at the folder again. If another run has taken it over, that is refused: open it anew. */
pt_status pt_replay_refresh(pt_replay *replay, pt_error *error);

/* Valid until the next refresh. */
pt_replay_info pt_replay_describe(const pt_replay *replay);

/* The scene with a frame's particles and clock, to make a simulation of and look at. Its layers are those of
 * the first frame. Free it before the replay is closed. */
pt_status pt_replay_load(const pt_replay *replay, size_t index, pt_scene **scene, pt_error *error);

#ifdef __cplusplus
}
#endif

#endif
