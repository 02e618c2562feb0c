#include "sim/scene/columns.h"

#include "sim/scene/particle_shapes.h"

#include <assert.h>
#include <stdlib.h>

void pt_free_particle_table(pt_particle_table *table) {
    free(table->particles);
    free(table->drives);
    pt_free_fields(&table->fields);
    *table = (pt_particle_table){0};
}

pt_particle pt_particle_of(const pt_space *space, const pt_particle_record *record) {
    pt_particle particle = {.velocity = {record->velocity.x, record->velocity.y, record->velocity.z},
                            .spin = {record->spin.x, record->spin.y, record->spin.z},
                            .radius = record->radius,
                            .id = record->id,
                            .material = record->material,
                            .frozen = record->frozen != 0};
    pt_to_metres(space, record->position, particle.position);
    return particle;
}

static pt_strided member_of(const pt_column_def *def, const pt_particle_table *table) {
    pt_strided member = {def->column, sizeof(pt_particle)};
    member.column.data = (const char *)table->particles + def->source;
    return member;
}

static void get_member(const pt_column_def *def, const pt_particle_table *table, size_t first, size_t count,
                       void *to) {
    const pt_strided member = member_of(def, table);
    pt_pack_rows(&member, first, count, to);
}

static bool set_member(const pt_column_def *def, pt_particle_table *table, const void *from) {
    const pt_strided member = member_of(def, table);
    pt_unpack_rows(from, 0, table->count, &member);
    return true;
}

static void get_field(const pt_column_def *def, const pt_particle_table *table, size_t first, size_t count,
                      void *to) {
    const pt_strided field = pt_field_column(&table->fields, def->source, table->count);
    if (field.column.data != NULL)
        pt_pack_rows(&field, first, count, to);
    else
        pt_fill_with_default(def->source, to, count);
}

static bool set_field(const pt_column_def *def, pt_particle_table *table, const void *from) {
    const size_t bytes = table->count * pt_field_size(def->source);
    void *values = table->fields.at[def->source] = malloc(bytes + 1);
    if (values != NULL)
        memcpy(values, from, bytes);
    return values != NULL;
}

static void get_age(const pt_column_def *def, const pt_particle_table *table, size_t first, size_t count,
                    void *to) {
    (void)def;
    for (size_t k = 0; k < count; k++)
        ((double *)to)[k] = pt_age_at(&table->fields, first + k, table->time);
}

/* The birth time is the time less the age, just as the age is the time less the birth time. */
static bool set_age(const pt_column_def *def, pt_particle_table *table, const void *from) {
    if (!set_field(def, table, from))
        return false;
    get_age(def, table, 0, table->count, table->fields.at[PT_BIRTH_TIME]);
    return true;
}

static const char *material_name(const pt_scene *scene, size_t number) {
    return number < scene->material_count ? scene->materials[number].name : NULL;
}

static const char *group_name(const pt_scene *scene, size_t number) {
    return number < scene->group_name_count ? scene->group_names[number] : NULL;
}

static const char *shape_name(const pt_scene *scene, size_t number) {
    return number < scene->shape_count ? scene->shapes[number].name : NULL;
}

bool pt_has_rigid_shapes(const pt_scene *scene) {
    for (uint32_t shape = 0; shape < scene->shape_count; shape++)
        if (pt_is_clump(scene, shape))
            return true;
    return false;
}

static bool has_bonds(const pt_scene *scene) {
    return scene->bond_count > 0;
}

static bool has_orientations(const pt_scene *scene) {
    return pt_has_rigid_shapes(scene) || has_bonds(scene);
}

#define MEMBER(name, unit, type, width, colour)                                                              \
    {#name, unit, type, width, 0, NULL}, colour, get_member, set_member, .source = offsetof(pt_particle, name)

/* A field's row, by how kernels/passes/fields.h says that frames show it. */
#define FIELD_ROW(value, name, type, width, unit, fallback, shown) ROW_##shown(value, name, type, width, unit)
#define ROW_false(...)
#define FIELD(colour, value, name, type, width, unit)                                                        \
    {#name, unit, PT_TYPE_OF(type), width, 0, NULL}, colour, get_field, set_field, .source = (value)
#define ROW_true(...) {FIELD(PT_AUTOMATIC_COLOUR, __VA_ARGS__)},
#define ROW_as_group(...) {FIELD(PT_FIELD_GROUP, __VA_ARGS__), .name_of = group_name},
#define ROW_as_shape(...)                                                                                    \
    {FIELD(PT_FIELD_SHAPE, __VA_ARGS__), .name_of = shape_name, .is_in = pt_has_rigid_shapes,                \
     .needs = "rigid shapes"},
#define ROW_as_quaternion(...)                                                                               \
    {FIELD(PT_NO_COLOUR, __VA_ARGS__), .prefix = "q", .is_in = has_orientations,                             \
     .needs = "rigid shapes or bonds"},
#define ROW_with_bonds(value, ...)                                                                           \
    {FIELD((value) == PT_FRAGMENT ? PT_FIELD_FRAGMENT : PT_FIELD_FRAGMENT_MASS, value, __VA_ARGS__),         \
     .is_in = has_bonds, .needs = "bonds"},
#define ROW_with_heat(...) {FIELD(PT_FIELD_TEMPERATURE, __VA_ARGS__), .is_in = pt_has_heat, .needs = "heat"},
#define ROW_as_age(value, ...)                                                                               \
    {{"age", "s", PT_FLOAT64, 1, 0, NULL}, PT_FIELD_AGE, get_age, set_age, .source = (value)},

/* In the order of a CSV. A new column goes last, since scripts may count them. */
const pt_column_def pt_columns[] = {
    [PT_ID_COLUMN] = {MEMBER(id, "", PT_INT32, 1, PT_FIELD_ID)},
    [PT_POSITION_COLUMN] = {MEMBER(position, "m", PT_FLOAT64, 3, PT_FIELD_POSITION), .prefix = ""},
    [PT_RADIUS_COLUMN] = {MEMBER(radius, "m", PT_FLOAT32, 1, PT_FIELD_RADIUS)},
    [PT_VELOCITY_COLUMN] = {MEMBER(velocity, "m/s", PT_FLOAT32, 3, PT_FIELD_VELOCITY), .prefix = "v"},
    [PT_SPIN_COLUMN] = {MEMBER(spin, "rad/s", PT_FLOAT32, 3, PT_FIELD_SPIN), .prefix = "w"},
    [PT_MATERIAL_COLUMN] = {MEMBER(material, "", PT_INT32, 1, PT_FIELD_MATERIAL), .name_of = material_name},
    [PT_FROZEN_COLUMN] = {MEMBER(frozen, "", PT_UINT8, 1, PT_FIELD_FROZEN)},
    PT_PARTICLE_FIELDS(FIELD_ROW)};

const size_t pt_column_count = PT_COUNT_OF(pt_columns);

#define CHECK_WIDTH(value, name, type, width, ...) &&(width) <= PT_MAX_COLUMN_WIDTH
static_assert(PT_COUNT_OF(pt_columns) <= PT_MAX_COLUMNS PT_PARTICLE_FIELDS(CHECK_WIDTH), "raise the limits");

pt_column_list pt_columns_of(const pt_scene *scene) {
    pt_column_list list = {0};
    for (size_t k = 0; k < pt_column_count; k++)
        if (pt_scene_has_column(scene, &pt_columns[k]))
            list.at[list.count++] = k;
    return list;
}

const pt_column_def *pt_find_column(const char *name) {
    for (const pt_column_def *def = pt_columns; def < pt_columns + pt_column_count; def++)
        if (strcmp(def->column.name, name) == 0)
            return def;
    return NULL;
}

pt_short_text pt_heading(const pt_column_def *def, size_t part) {
    if (def->prefix != NULL)
        return pt_print("%s%c", def->prefix, (def->column.width == 4 ? "wxyz" : "xyz")[part]);
    return pt_print(def->column.width > 1 ? "%s_%zu" : "%s", def->column.name, part);
}

uint32_t pt_add_group_name(pt_scene *scene, pt_arena *arena, const char *name) {
    if (pt_find_group(scene, name) != PT_NONE)
        return pt_find_group(scene, name);
    const char **names = pt_arena_take(arena, scene->group_name_count + 1, sizeof *names);
    if (names == NULL)
        return PT_NONE;
    memcpy(names, scene->group_names, scene->group_name_count * sizeof *names);
    scene->info.group_names = scene->group_names = names;
    scene->info.group_count = scene->group_name_count + 1;
    return pt_number_group(scene, name);
}
