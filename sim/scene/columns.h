/* The per-particle columns. Frames, exports, replay and pt_sim_column all go by this one table. */
#ifndef PT_SCENE_COLUMNS_H
#define PT_SCENE_COLUMNS_H

#include "sim/base/column.h"
#include "sim/scene/scene.h"

/* The particles of one step, by id. It starts zeroed, and owns its arrays. */
typedef struct pt_particle_table {
    uint64_t step;
    double time;
    size_t count, capacity;
    pt_particle *particles;
    pt_fields fields;
    size_t drive_count;
    pt_drive_state *drives; /* only from a frame that was read, and only their departures and velocities */
} pt_particle_table;

void pt_free_particle_table(pt_particle_table *table);

pt_particle pt_particle_of(const pt_space *space, const pt_particle_record *record);

#define PT_AUTOMATIC_COLOUR PT_FIELD_COUNT /* of a particle field that has no constant in pt_field */
#define PT_NO_COLOUR PT_MAX_FIELDS

typedef struct pt_column_def pt_column_def;
struct pt_column_def {
    pt_column column; /* with no rows */

    /* Give it in order and not by name, so that a column with no colour does not compile. */
    pt_field colour;

    /* Computes or copies some rows, with no gaps. */
    void (*get)(const pt_column_def *def, const pt_particle_table *table, size_t first, size_t count,
                void *to);

    /* The reverse, for all rows. False if there is no memory. NULL for a column that follows from others. */
    bool (*set)(const pt_column_def *def, pt_particle_table *table, const void *from);

    size_t source;      /* an offset in pt_particle, or a pt_particle_field */
    const char *prefix; /* of a vector's or quaternion's headings, before w, x, y and z */

    /* For a column whose numbers stand for names. It gives NULL past the last. */
    const char *(*name_of)(const pt_scene *scene, size_t number);

    bool (*is_in)(const pt_scene *scene); /* NULL for a column that every scene has */
    const char *needs;                    /* what that asks for, in words */
};

#define PT_MAX_COLUMNS 32
#define PT_MAX_COLUMN_WIDTH 9

extern const pt_column_def pt_columns[];
extern const size_t pt_column_count;

const pt_column_def *pt_find_column(const char *name); /* NULL if there is none */

bool pt_has_rigid_shapes(const pt_scene *scene);

static inline bool pt_scene_has_column(const pt_scene *scene, const pt_column_def *def) {
    return def->is_in == NULL || def->is_in(scene);
}

/* Those that one scene has, as indices into pt_columns. */
typedef struct pt_column_list {
    size_t count, at[PT_MAX_COLUMNS];
} pt_column_list;

pt_column_list pt_columns_of(const pt_scene *scene);

/* The name of one part of a column in a text file, as in "vx". */
pt_short_text pt_heading(const pt_column_def *def, size_t part);

/* The group's number. A new name joins a copy of the scene's list, in the arena. PT_NONE without memory. */
uint32_t pt_add_group_name(pt_scene *scene, pt_arena *arena, const char *name);

#define PT_ADDED_GROUP "added" /* of particles from pt_sim_add_clump */

#endif
