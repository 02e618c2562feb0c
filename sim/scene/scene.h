/* A scene: as its author gave it, and as resolved for the engine. */
#ifndef PT_SCENE_H
#define PT_SCENE_H

#include "kernels/engine/state.h"
#include "sim/base/bounds.h"
#include "sim/mesh/mesh.h"
#include "sim/mesh/solid.h"
#include "sim/scene/keys.h"
#include "sim/scene/sizes.h"

typedef enum pt_coefficient {
    PT_COEFFICIENT_TABLE(PT_ENUMERATOR, PT_ENUMERATOR, PT_NOTHING) PT_COEFFICIENTS
} pt_coefficient;

/* Of a material, or of a pair of them. */
typedef struct pt_coefficients {
    const pt_node *node;
    double value[PT_COEFFICIENTS]; /* NaN where not given */
} pt_coefficients;

static inline bool pt_has(const pt_coefficients *given, pt_coefficient coefficient) {
    return !isnan(given->value[coefficient]);
}

/* What a material is used for. */
typedef struct pt_usage {
    uint64_t mobile, frozen;
    double mass;
    double smallest, largest; /* radii of the mobile particles, those yet to be emitted too */
    double smallest_frozen;
    /* The most contacts on one face of a particle, and their dashpots' rate over that of the smallest's one.
     */
    double face_contacts, face_braking;
    bool by_wall, by_emitter;
    bool has_temperature; /* a wall or a frozen particle of it has one */
} pt_usage;

static inline bool pt_has_mobile(const pt_usage *used) {
    return used->mobile > 0 || used->by_emitter;
}

typedef struct pt_material {
    const char *name;
    pt_coefficients given;
    pt_usage used;
} pt_material;

typedef struct pt_pair {
    uint32_t between[2];
    pt_coefficients given;
} pt_pair;

typedef struct pt_mesh_def {
    const char *file; /* set only while it is written */
    pt_facets facets; /* as in the file */
    double scale, axis[3], degrees, translate[3];
    pt_mesh indexed;            /* in metres, from the middle of its bounds */
    const pt_solid *lent_parts; /* its closed parts, if the scene's lender has found them */
} pt_mesh_def;

typedef enum pt_solidity { PT_SOLID_UNSTATED, PT_SOLID, PT_NOT_SOLID } pt_solidity;

typedef struct pt_tube pt_tube;
typedef struct pt_body_def pt_body_def;
typedef struct pt_particle_shape pt_particle_shape;
typedef struct pt_bond_def pt_bond_def;

typedef struct pt_moves {
    uint32_t count;
    pt_move *at;
} pt_moves;

typedef struct pt_map_def {
    double cell; /* 0 for a wall with no map */
    double from, until;
    uint32_t number; /* among the scene's maps */
} pt_map_def;

typedef struct pt_wall_def {
    const pt_node *node;
    const char *name;
    pt_wall_shape shape;
    const struct pt_shape_traits *traits; /* of that shape */
    const pt_key *key;                    /* the one of its keys that the scene gave */

    uint32_t material;

    /* A shape's keys go into any of these. What has no name here goes into `own`, as the shape lays it out.
     */
    double point[3], normal[3], min[3], max[3], radius, hole;
    double own[16];
    pt_mesh_def mesh;

    double temperature; /* 0 if it insulates */
    pt_solidity solid;
    const pt_solid *closed_parts; /* of a mesh, in a scene that places particles; NULL if it has none */
    const pt_tube *sealed_tube;   /* of a cylinder; NULL if it is open */
    uint8_t *barred;              /* of a closed wall: by group number, the sides where that places none */

    bool has_torque_about;
    double torque_about[3];
    double own_from, own_until;
    pt_moves own_moves;
    pt_body_def *body; /* or NULL */
    pt_map_def map;

    /* From pt_assemble_walls, and so with what it takes from the walls that it is `with`. */
    uint32_t parent; /* or PT_NONE */
    uint32_t leader; /* the wall whose body, servo or steering moves it, which may be itself; or PT_NONE */
    uint32_t free;   /* that body's coordinates */
    bool has_parts;
    double from, until;
    uint32_t move_count;
    pt_move *moves;
} pt_wall_def;

static inline bool pt_is_still(const pt_wall_def *wall) {
    return wall->move_count == 0 && wall->leader == PT_NONE;
}

static inline const pt_move *pt_first_turn(const pt_move *moves, uint32_t count) {
    for (uint32_t k = 0; k < count; k++)
        if (pt_move_turns(&moves[k]))
            return &moves[k];
    return NULL;
}

/* How new particles move. */
typedef struct pt_launch {
    double velocity[3], spin[3], random_velocity;
} pt_launch;

/* How new clumps and pellets are turned. */
typedef struct pt_orientation_def {
    bool is_random;
    double turn[4]; /* otherwise; as given, and so of any length but 0 */
} pt_orientation_def;

typedef enum pt_group_source { PT_FROM_FILL, PT_FROM_POSITIONS, PT_FROM_FILE } pt_group_source;

typedef struct pt_group {
    const pt_node *node;
    const char *name;
    uint32_t number; /* among the scene's group names */
    pt_group_source source;
    uint32_t material; /* PT_NONE if a file's column is to give it */
    uint32_t shape;
    pt_orientation_def orientation;
    pt_sizes sizes;
    pt_launch launch;
    double temperature; /* 0 if not given */
    bool frozen;

    pt_region region;
    const char *inside; /* a wall's name, or NULL */
    double open_share;  /* of the region, about, that closed walls leave */
    bool lattice;
    double jitter;
    double count, mass; /* one is NaN */

    size_t position_count;
    double (*positions)[3];

    const char *path;
    const char *frame_name; /* for messages, if their lines count from a dump's frame; or NULL */
    size_t frozen_type_count;
    double *frozen_types;
} pt_group;

/* Its rate and limits are those of one tile. */
typedef struct pt_emitter {
    const pt_node *node;
    const char *name;
    uint32_t group; /* its number among the scene's group names */
    uint32_t material;
    uint32_t shape;
    pt_orientation_def orientation;
    pt_sizes sizes;
    pt_launch launch;
    double temperature; /* 0 if not given */
    pt_region region;
    const char *inside; /* a wall's name, or NULL */
    bool by_mass;
    pt_timed rate;
    pt_timed velocity;  /* the launch has its highest */
    double count, mass; /* at which it stops; infinite if not given */
    double from, until;
} pt_emitter;

typedef enum pt_slope_kind { PT_NO_SLOPE, PT_HEAP_SLOPE, PT_PLANE_SLOPE } pt_slope_kind;

typedef struct pt_kind {
    uint32_t material, group; /* or PT_ANY_MATERIAL and PT_ANY_GROUP */
} pt_kind;

/* A sink, a probe or a field. */
typedef struct pt_zone {
    const pt_node *node;
    const char *name;
    bool has_region;
    pt_region region;
    uint32_t material;  /* that it counts, or PT_ANY_MATERIAL */
    uint32_t group;     /* likewise, or PT_ANY_GROUP */
    double from, until; /* of a sink or a field */
    double cell[3];     /* of a field, or of a probe's `mixing`; otherwise 0 */

    bool is_logged; /* of a sink */

    /* Of a probe. */
    bool has_stress;
    pt_kind mixed;
    pt_slope_kind slope;

    double every; /* the most steps between a field's samples */
} pt_zone;

/* An emitter's progress, as snapshots hold it. Its rate counts from `origin_time`, which a restart that
 * changes the rate moves on. */
typedef struct pt_feed {
    pt_emitted given;
    double origin_time, origin_amount;
} pt_feed;

/* The part of a run's state that the engine does not hold. */
typedef struct pt_ledger {
    uint64_t highest_id; /* ever given out */
    uint64_t emitted;
    pt_feed *feeds; /* for each emitter */
} pt_ledger;

typedef struct pt_fluid_def {
    double density, viscosity, velocity[3];
    pt_flow_grid grid;
    double top_speed;
} pt_fluid_def;

/* At the top of a scene, besides "domain". */
#define PT_OPTIONAL_SCENE_KEYS                                                                               \
    "gravity dt seed contact materials pairs walls particles emitters sinks probes "                         \
    "fields results replicate view group_names shapes bonds group_loads fluid"

#define PT_ROUNDING 1e-9 /* lengths that differ by this share are meant to be equal */
#define PT_MAX_WARNINGS 32
#define PT_MOST_GROUP_NAMES 16384U
#define PT_NEIGHBOURS_IN_A_BED 9
#define PT_BALL_NAME "dragged_ball"

struct pt_scene {
    pt_arena arena;
    const pt_node *root;
    const char *folder;   /* that paths are relative to, with its closing slash */
    const char *snapshot; /* the file that the state came from, if any */

    uint32_t stored_mesh_count;
    pt_facets *stored_meshes;
    pt_flow_grid stored_flow;
    double stored_dt_limit; /* before the overrides, where they keep the snapshot's dt; otherwise 0 */
    double stored_bond_dt;  /* likewise, the step at which its bonds were surely stable */
    bool has_new_forces;    /* overrides may have changed the elastic forces on a snapshot's particles */
    bool skips_meshes;      /* it is read only to be compared with */
    size_t warning_count;
    const char *warnings[PT_MAX_WARNINGS];

    double domain_min[3], domain_max[3]; /* of one tile */
    bool periodic[3];
    double replicate[3];
    double gravity[3];
    double dt; /* 0 for auto */
    double seed;
    pt_fluid_def fluid;

    bool clamp;
    bool gives[PT_COEFFICIENTS]; /* whether any material or pair has it above 0 */
    uint32_t material_count, pair_count, wall_count, group_count, emitter_count, sink_count, probe_count;
    uint32_t map_count, field_count, result_count, name_count, shape_count, bond_count;
    pt_material *materials;
    pt_pair *pairs;
    pt_particle_shape *shapes;
    pt_bond_def *bonds;
    pt_wall_def *walls;
    pt_group *groups;
    pt_emitter *emitters;
    pt_zone *sinks, *probes, *fields;
    struct pt_result_def *results;
    const pt_node **names; /* of the entries read so far, which must all differ */
    /* What a particle's `group` indexes: the key `group_names`, and then the other groups and emitters. */
    const char **group_names;
    uint32_t group_name_count, given_group_names;
    bool has_view;
    pt_view view; /* a target or range that is not given is NaN */

    struct pt_map_cells *map_cells; /* for each map */
    pt_model model;
    pt_state state;
    pt_ledger ledger;
    pt_walls first_walls;   /* at the state's step */
    pt_drive_state *drives; /* for each driver: likewise, but in a simulation's scene at its present step */
    double wall_speed;      /* of the fastest surface */
    double largest_ever; /* radius of a mobile particle. It sets the reach of the laws, which a restart must
                            keep */
    pt_scene_info info;
    const pt_scene *first;  /* in a replay, the scene at its first frame */
    const pt_scene *lender; /* one that outlives this, and whose meshes need not be indexed again; or NULL */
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
    return pt_model_time(&scene->model, step);
}

static inline double pt_density_of(const pt_scene *scene, uint32_t material) {
    return scene->materials[material].given.value[PT_DENSITY];
}

/* Whether a run of the scene could have had this particle, wherever it is. */
static inline bool pt_is_valid_particle(const pt_scene *scene, const pt_particle_record *particle) {
    return particle->id <= PT_MAX_ID && particle->material < scene->material_count && particle->frozen <= 1 &&
           particle->radius >= (float)PT_RADII.low && particle->radius <= PT_RADII.high &&
           isfinite(pt_dot(particle->velocity, particle->velocity) + pt_dot(particle->spin, particle->spin));
}

/* warnings.c */
void pt_keep_warning(pt_scene *scene, const pt_error *warning);
void pt_warn(pt_scene *scene, const pt_node *node, const char *format, ...) PT_PRINTF(3);
void pt_warn_of_decimal_commas(pt_scene *scene, const pt_node *node); /* in it, or below it */

/* YAML cuts 0,5 in two. The item before such a comma, or NULL. */
const pt_node *pt_find_decimal_comma(const pt_node *list);

/* read.c and read_*.c: from the tree to the given values. An entry is read into its list's next place. */
typedef bool pt_entry_reader(pt_scene *scene, const pt_node *entry, pt_error *error);
pt_entry_reader pt_read_material, pt_read_pair, pt_read_wall, pt_read_group_name, pt_read_group;
pt_entry_reader pt_read_emitter, pt_read_sink, pt_read_probe, pt_read_field;
bool pt_read_scene(pt_scene *scene, const pt_node *root, pt_error *error);
uint32_t pt_find_material(const pt_scene *scene, const char *name); /* PT_NONE if there is none */
bool pt_read_material_of(const pt_scene *scene, const pt_node *entry, uint32_t *material, pt_error *error);
bool pt_check_particle_material(const pt_scene *scene, uint32_t material, pt_error *error);

/* entries.c */
extern const pt_key pt_launch_keys[];
bool pt_read_entry_name(pt_scene *scene, const pt_node *entry, const char **name, pt_error *error);
uint32_t pt_find_group(const pt_scene *scene, const char *name); /* PT_NONE if there is none */
uint32_t pt_number_group(pt_scene *scene, const char *name);     /* adds the name if it is new */
bool pt_read_inside(const pt_scene *scene, const pt_node *entry, const char **inside, pt_error *error);
uint32_t pt_find_wall(const pt_scene *scene, const char *name); /* PT_NONE if there is none */
bool pt_read_wall_name(const pt_scene *scene, const pt_node *node, uint32_t *wall,
                       pt_error *error); /* if given */

/* entry_shapes.c. With a shape, the size is optional. */
bool pt_read_shape_of(const pt_scene *scene, const pt_node *entry, uint32_t *shape,
                      pt_orientation_def *orientation, pt_error *error);
bool pt_read_sizes_of(pt_scene *scene, const pt_node *entry, uint32_t shape, pt_sizes *sizes,
                      pt_error *error);

/* idle_keys.c */
void pt_warn_of_idle_keys(pt_scene *scene);

/* temperatures.c */
#define PT_TEMPERATURES ((pt_range){.low = PT_COLDEST, .high = PT_HOTTEST})
#define PT_NEEDS_HEAT "needs the materials' 'conductivity' and 'heat_capacity', and none has them"
pt_range pt_temperatures_of(bool is_frozen); /* that a particle's cell or row may have */
bool pt_read_temperature(const pt_scene *scene, const pt_node *entry, double *temperature, pt_error *error);
void pt_put_temperature(FILE *stream, double temperature);
double pt_starting_temperature(const pt_scene *scene, double given); /* of a mobile particle */
bool pt_resolve_temperatures(pt_scene *scene, pt_error *error);      /* once the particles are known */

static inline bool pt_has_heat(const pt_scene *scene) {
    return pt_uses(scene->model.features, PT_HEAT);
}

/* kinds.c */
bool pt_read_kind(pt_scene *scene, const pt_node *node, pt_kind *kind, pt_error *error);
const char *pt_kind_name(const pt_scene *scene, pt_kind kind);

/* group_loads.c: given the groups and emitters. */
bool pt_read_group_loads(pt_scene *scene, pt_error *error);
void pt_write_group_loads(const pt_scene *scene, FILE *stream);

/* view.c */
bool pt_read_view(pt_scene *scene, pt_error *error);
void pt_write_view(const pt_view *view, FILE *stream);

/* motion.c */
bool pt_read_motion(pt_scene *scene, pt_wall_def *wall, pt_error *error);
void pt_put_motion(FILE *stream, const pt_wall_def *wall);

/* shapes/sphere.c */
pt_wall_def pt_new_ball(uint32_t material); /* the caller gives it a point and a radius */
uint32_t pt_ball_of(const pt_scene *scene); /* PT_NONE if there is none */

/* shapes/mesh.c. The wall that has these very triangles, and no copy; or NULL, as for no scene. */
const pt_wall_def *pt_wall_with_facets(const pt_scene *scene, pt_facets facets);

/* What a mesh's `file` starts with when it is no path. */
#define PT_BUILTIN_MESH "builtin:"
#define PT_STORED_MESH "stored:"

/* space.c */
bool pt_choose_units(pt_scene *scene, double largest_diameter, pt_error *error); /* emitted sizes count too */
bool pt_resolve_space(pt_scene *scene, pt_error *error);                         /* given the units */
void pt_place_particle(const pt_space *space, const double centre[3],
                       pt_particle_record *particle); /* within the domain */

void pt_wrap_position(const pt_scene *scene, bool all_tiles, double centre[3]); /* along periodic axes */

/* Refuses a clump or pellet of this radius that is too long for a period, or has too small a sphere. */
bool pt_check_shape_size(const pt_scene *scene, uint32_t shape, double radius, pt_where where,
                         pt_error *error);

/* Chooses the units again if they are too small for this diameter or for an emitter, or if `anew`, and
 * converts the state's positions. */
bool pt_fit_units(pt_scene *scene, double diameter, bool anew, pt_error *error);

/* equipment.c */
bool pt_resolve_equipment(pt_scene *scene, pt_error *error);            /* given the clock */
uint32_t pt_wall_behind(const pt_scene *scene, const double centre[3]); /* the point is in it; or PT_NONE */

/* equipment.c. The point that a wall turns about, before any motion: its body's or its first turn's. */
const double *pt_pivot_of(const pt_scene *scene, uint32_t index);

/* regions.c */
bool pt_read_region(const pt_node *map, pt_region *region, pt_error *error);
void pt_put_region(FILE *stream, const char *before, const pt_region *region);
pt_region pt_repeated(const pt_scene *scene, pt_region region);          /* in every tile */
double pt_region_volume(const pt_scene *scene, const pt_region *region); /* in one tile */

typedef struct pt_extent {
    const pt_region *region;
    double min[3], max[3]; /* around the region, and within the domain or one period */
    bool wraps[3];         /* it covers a whole period, so particles may cross its sides */
    bool clipped;
    uint32_t group, inside; /* the number of the group that fills it, and its wall; or PT_NONE */
} pt_extent;

pt_extent pt_extent_of(const pt_scene *scene, const pt_region *region);

/* For a sphere that is within the extent's bounds. */
bool pt_extent_holds(const pt_extent *extent, const double centre[3], double radius);

/* choose_sides.c: given the equipment and the emitters' feeds. */
bool pt_resolve_sides(pt_scene *scene, pt_error *error);

/* sides.c */
pt_side pt_side_of_wall(const pt_wall_def *given, const pt_wall *wall, const pt_pose *pose,
                        const double point[3]);

/* Sets a mesh's `closed_parts`. False if there is no memory. */
bool pt_find_solid_of(pt_arena *arena, pt_wall_def *wall);

/* With PT_NONE for the group, those that are barred to all. */
unsigned pt_barred_sides(const pt_wall_def *wall, uint32_t group);

/* No larger than the wall that `inside` names, at that time. */
pt_extent pt_extent_to_fill(const pt_scene *scene, const pt_region *region, uint32_t group,
                            const char *inside, double time);

/* A wall that a new particle would touch or be on a barred side of, or PT_NONE. */
uint32_t pt_wall_barring(const pt_scene *scene, const pt_walls *walls, const pt_extent *extent,
                         const double centre[3], double radius);

/* A `solid` wall whose material holds the point at the first step, or PT_NONE. */
uint32_t pt_solid_around(const pt_scene *scene, const double centre[3], bool only_new);

/* No pour packs a region more densely. */
#define PT_DENSEST_POUR 0.6

/* feed.c */
double pt_mean_mass(const pt_scene *scene, uint32_t material, const pt_sizes *sizes);

/* Refuses an amount that leaves a size class with no particle, and warns of one that gives none at all. `key`
 * is a count or a mass. */
bool pt_check_amount(pt_scene *scene, uint32_t material, const pt_sizes *sizes, double count,
                     const pt_node *key, pt_error *error);
bool pt_check_emitted_amounts(pt_scene *scene, pt_error *error);

double pt_feed_end(const pt_emitter *emitter); /* its `until`, or when its rate falls to 0 for good */

/* The particles that it is expected to give in one tile. Infinite if it never stops. */
double pt_emitter_total(const pt_scene *scene, const pt_emitter *emitter);

/* In all tiles by this time, in the unit of its rate, ignoring its limits on count and mass. */
double pt_amount_due(const pt_scene *scene, const pt_emitter *emitter, const pt_feed *feed, double time);

/* The first step after `step` at which it has a batch, or PT_NEVER. */
uint64_t pt_next_batch(const pt_scene *scene, const pt_emitter *emitter, uint64_t step);

/* Refuses an emitter that can never meet its rate. */
bool pt_check_emitters(pt_scene *scene, pt_error *error);

double pt_launch_speed(const pt_launch *launch); /* that few new particles exceed */

/* check_walls.c: once the particles are known. */
bool pt_check_walls(pt_scene *scene, pt_error *error);

/* overlaps.c: given the laws and the wall speed. If overlaps will throw particles, it warns, and sets the
 * speed and the deepest overlap. */
bool pt_check_overlaps(pt_scene *scene, double *speed, double *overlap, pt_error *error);
bool pt_may_recoil(const pt_scene *scene); /* if so, that check starts an engine on the CPU */
bool pt_changes_elastic_forces(const pt_scene *scene, const pt_scene *stored); /* given the equipment */

/* laws.c and timestep.c: once the particles are known. */
bool pt_resolve_laws(pt_scene *scene, pt_error *error);
bool pt_can_meet(const pt_scene *scene, uint32_t mobile, uint32_t other);
double pt_dt_limit(const pt_scene *scene); /* once the laws are resolved */
bool pt_resolve_timestep(pt_scene *scene, pt_error *error);

pt_usage pt_mobile_sizes(const pt_scene *scene); /* over all materials */

/* wall_speed.c. Sets the scene's wall speed, and returns the longest time step that follows every motion
 * well. */
double pt_resolve_wall_speed(pt_scene *scene);
double pt_given_wall_speed(const pt_scene *scene); /* the highest, but for servos and bodies */
bool pt_check_wall_displacements(const pt_scene *scene, pt_error *error); /* given the time step */

/* write.c. A snapshot's copy has no particle groups, and so no paths. */
void pt_write_stored_scene(const pt_scene *scene, FILE *stream);

/* With each mesh in a file beside it, whose name is the scene's, then PT_MESH_INFIX, a number and ".stl". A
 * flow is saved likewise. */
#define PT_MESH_INFIX ".wall"
#define PT_FLOW_SUFFIX ".flow.csv"
#define PT_FLOW_MARK "# A flow, as particles read it\n"
bool pt_save_scene(const pt_scene *scene, const char *heading, const char *path, pt_error *error);

#endif
