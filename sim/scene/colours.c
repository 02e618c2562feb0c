#include "sim/scene/colours.h"

#include "sim/scene/columns.h"

#include <assert.h>

/* In the order of pt_field. */
static const pt_colour_def colours[] = {
    {{"speed", "speed", "m/s", false}, {PT_SHOW_VELOCITY, .part = PT_WHOLE}},
    {{"layer", "starting height", "m", false}, {.quantity = PT_SHOW_START_HEIGHT}},
    {{"radius", "radius", "m", false}, {.quantity = PT_SHOW_RADIUS}},
    {{"material", "material", "", true}, {.quantity = PT_SHOW_MATERIAL}},
    {{"spin", "spin", "rad/s", false}, {PT_SHOW_SPIN, .part = PT_WHOLE}},
    {{"load", "contact load", "N", false}, {.quantity = PT_SHOW_LOAD}},
    {{"group", "group", "", true}, {PT_SHOW_FIELD, .field = PT_GROUP}},
    {{"age", "age", "s", false}, {.quantity = PT_SHOW_AGE}},
    {{"id", "id", "", false}, {.quantity = PT_SHOW_ID}},
    {{"frozen", "frozen", "", true}, {.quantity = PT_SHOW_FROZEN}},
    {{"position", "distance from origin", "m", false}, {PT_SHOW_POSITION, .part = PT_WHOLE}},
    {{"x", "x", "m", false}, {PT_SHOW_POSITION, .part = 0}},
    {{"y", "y", "m", false}, {PT_SHOW_POSITION, .part = 1}},
    {{"z", "z", "m", false}, {PT_SHOW_POSITION, .part = 2}},
    {{"velocity", "velocity", "m/s", false}, {PT_SHOW_VELOCITY, .part = PT_WHOLE}},
    {{"vx", "velocity in x", "m/s", false}, {PT_SHOW_VELOCITY, .part = 0}},
    {{"vy", "velocity in y", "m/s", false}, {PT_SHOW_VELOCITY, .part = 1}},
    {{"vz", "velocity in z", "m/s", false}, {PT_SHOW_VELOCITY, .part = 2}},
    {{"wx", "spin about x", "rad/s", false}, {PT_SHOW_SPIN, .part = 0}},
    {{"wy", "spin about y", "rad/s", false}, {PT_SHOW_SPIN, .part = 1}},
    {{"wz", "spin about z", "rad/s", false}, {PT_SHOW_SPIN, .part = 2}},
    {{"shape", "shape", "", true}, {PT_SHOW_FIELD, .field = PT_SHAPE}},
    {{"fragment", "fragment", "", true}, {PT_SHOW_FIELD, .field = PT_FRAGMENT}},
    {{"fragment_mass", "fragment mass", "kg", false}, {PT_SHOW_FIELD, .field = PT_FRAGMENT_MASS}},
    {{"temperature", "temperature", "K", false}, {PT_SHOW_FIELD, .field = PT_TEMPERATURE}},
};

static_assert(PT_COUNT_OF(colours) == PT_FIELD_COUNT, "each pt_field needs a row");
static_assert(PT_FIELD_COUNT + PT_PARTICLE_FIELD_COUNT <= PT_MAX_FIELDS, "pt_view needs a range for each");

/* The particle fields that have no row here follow those that have. */
pt_colour_def pt_colour_def_of(pt_field field) {
    if ((unsigned)field < PT_FIELD_COUNT)
        return colours[field];
    unsigned next = PT_FIELD_COUNT;
    for (const pt_column_def *def = pt_columns; def < pt_columns + pt_column_count; def++)
        if (def->colour == PT_AUTOMATIC_COLOUR && next++ == (unsigned)field)
            return (pt_colour_def){{def->column.name, def->column.name, def->column.unit, false},
                                   {PT_SHOW_FIELD, .field = (pt_particle_field)def->source}};
    return (pt_colour_def){0};
}

pt_field_info pt_field_describe(pt_field field) {
    return pt_colour_def_of(field).info;
}

const char *pt_field_name(pt_field field) {
    return pt_field_describe(field).name;
}

const char *pt_category_name(const pt_scene *scene, pt_field field, size_t value) {
    if (field == PT_FIELD_FROZEN)
        return value == 0 ? "mobile" : value == 1 ? "frozen" : NULL;
    const pt_field_info info = pt_field_describe(field);
    const pt_column_def *def = info.is_categorical ? pt_find_column(info.name) : NULL;
    return def != NULL && def->name_of != NULL ? def->name_of(scene, value) : NULL;
}

bool pt_is_logarithmic(const pt_view *view) {
    return (view->color == PT_FIELD_LOAD || view->color == PT_FIELD_FRAGMENT_MASS) &&
           view->range[view->color][0] > 0;
}
