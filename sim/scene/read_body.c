/* A wall's `body`, read and written. */
#include "sim/scene/bodies.h"
#include "sim/scene/time_tables.h"

#define COORDINATE_WORDS "x y z rx ry rz"
#define NEEDS_ONE_ANGLE "which needs %s to be the only angle in 'free'"
#define ALL_FREE ((1U << PT_COORDINATES) - 1)
#define MASSES ((pt_range){.low = 1e-30, .high = 1e12})

const char *const pt_coordinate_names[PT_COORDINATES] = {"x", "y", "z", "rx", "ry", "rz"};

#define AT(member) .offset = offsetof(pt_body_def, member)
static const pt_key vectors[] = {{"center", PT_KEY_VECTOR, AT(center)},
                                 {"pivot", PT_KEY_VECTOR, AT(pivot)},
                                 {"velocity", PT_KEY_VECTOR, AT(velocity)},
                                 {"spin", PT_KEY_VECTOR, AT(spin)},
                                 {0}};
static const pt_key loads[] = {
    {"force", PT_KEY_TIMED_VECTOR, AT(force)}, {"torque", PT_KEY_TIMED_VECTOR, AT(torque)}, {0}};
/* Each has a value for any of the coordinates. */
static const pt_key by_coordinate[] = {{"spring", PT_KEY_NOT_NEGATIVE, AT(spring)},
                                       {"damping", PT_KEY_NOT_NEGATIVE, AT(damping)},
                                       {"start", PT_KEY_NUMBER, AT(start)},
                                       {"limits", PT_KEY_INTERVAL, AT(limits)},
                                       {0}};

static pt_key key_of(const pt_key *table, int coordinate) {
    const size_t size = table->type == PT_KEY_INTERVAL ? sizeof(pt_interval) : sizeof(double);
    return (pt_key){pt_coordinate_names[coordinate], table->type,
                    .offset = table->offset + (size_t)coordinate * size};
}

static bool read_free(const pt_node *list, uint32_t *free, pt_error *error) {
    *free = list == NULL ? ALL_FREE : 0;
    if (!pt_check_list(list, error))
        return false;
    for (const pt_node *item = pt_first(list); item != NULL; item = item->next) {
        unsigned coordinate = 0;
        if (!pt_read_choice(item, COORDINATE_WORDS, &coordinate, error))
            return false;
        *free |= 1U << coordinate;
    }
    return true;
}

/* What a snapshot gives a coordinate that an override holds is dropped. */
static bool read_by_coordinate(const pt_scene *scene, const pt_node *map, const pt_key *table,
                               pt_body_def *body, pt_error *error) {
    if (map != NULL && !pt_check_keys(map, "", COORDINATE_WORDS, error))
        return false;
    for (int k = 0; k < PT_COORDINATES; k++) {
        const pt_key key = key_of(table, k);
        const pt_node *node = pt_child(map, key.name);
        if (pt_has_bit(body->free, k) && !pt_read_key(map, &key, body, error))
            return false;
        if (!pt_has_bit(body->free, k) && node != NULL && !pt_is_all_from(node, scene->snapshot))
            return PT_REFUSE(error, node, "has no effect, since %s is not in 'free'", key.name);
    }
    return true;
}

static bool check_start(const pt_node *map, const pt_body_def *body, pt_error *error) {
    for (int k = 0; k < PT_COORDINATES; k++)
        if (body->start[k] < body->limits[k].low || body->start[k] > body->limits[k].high)
            return PT_REFUSE(
                error, pt_child(pt_child(map, "limits"), pt_coordinate_names[k]),
                "must include %g, where the body starts; limits count from where the scene puts it",
                body->start[k]);
    return true;
}

static double widest_angle(const pt_body_def *body, int k) {
    return pt_has_bit(body->free, k) ? fmax(-body->limits[k].low, body->limits[k].high) : 0;
}

/* A rotation vector changes its sign as it passes half a turn. */
static bool check_angles(const pt_node *map, const pt_body_def *body, pt_error *error) {
    const double widest[3] = {widest_angle(body, 3), widest_angle(body, 4), widest_angle(body, 5)};
    for (int axis = 0; axis < 3 && pt_has_several_angles(body->free); axis++) {
        const int k = PT_FIRST_ANGLE + axis;
        const char *name = pt_coordinate_names[k];
        const pt_node *limits = pt_child(pt_child(map, "limits"), name);
        if (isfinite(widest[axis]) && widest[axis] >= 180)
            return PT_REFUSE(error, limits, "reach 180 degrees or more, " NEEDS_ONE_ANGLE, name);
        if (body->limits[k].low != -body->limits[k].high && pt_dot3(widest, widest) >= 180 * 180)
            return PT_REFUSE(error, limits,
                             "differ either way, " NEEDS_ONE_ANGLE
                             ", or limits on the others that keep the whole turn under 180 degrees",
                             name);
        if (isinf(widest[axis]) && body->spring[k] > 0 && body->torque.row_count == 0 &&
            fabs(body->torque.value[axis]) >= PT_PI * body->spring[k])
            return PT_REFUSE(error, pt_child(pt_child(map, "spring"), name),
                             "the 'torque' would wind it by 180 degrees or more, " NEEDS_ONE_ANGLE, name);
    }
    return true;
}

static bool read_mass(const pt_node *map, pt_body_def *body, pt_error *error) {
    const pt_node *inertia = pt_child(map, "inertia");
    if (pt_child(map, "mass") != NULL && pt_child(map, "density") != NULL)
        return PT_REFUSE(error, pt_child(map, "density"), "give either 'mass' or 'density', not both");
    if (inertia != NULL && (inertia->kind != PT_NODE_LIST || (inertia->count != 3 && inertia->count != 6)))
        return PT_REFUSE(error, inertia, "expected [xx, yy, zz], or [xx, yy, zz, xy, xz, yz], in kg m^2");
    return pt_read_number(pt_child(map, "mass"), MASSES, &body->mass, error) &&
           pt_read_number(pt_child(map, "density"), MASSES, &body->density, error) &&
           pt_read_numbers(inertia, pt_length_of(inertia), PT_ANY_VALUE, body->inertia, error);
}

/* A hinge that has been turned lies along none of the world's axes. */
static void warn_of_held_launch(pt_scene *scene, const pt_node *map, const pt_body_def *body) {
    const bool may_be_turned = (body->free & PT_ANGLE_BITS) != 0 &&
                               (pt_child(map, "start") != NULL || pt_child(map->parent, "motion") != NULL ||
                                pt_child(map->parent, "with") != NULL);
    for (int k = 0; k < (may_be_turned ? PT_FIRST_ANGLE : PT_COORDINATES); k++) {
        const pt_node *node = pt_child(map, k < PT_FIRST_ANGLE ? "velocity" : "spin");
        if (node != NULL && !pt_has_bit(body->free, k) &&
            (k < PT_FIRST_ANGLE ? body->velocity : body->spin)[k % 3] != 0 &&
            !pt_is_all_from(node, scene->snapshot))
            pt_warn(scene, node, "%s is not in 'free', so it follows the wall's 'motion' and not this",
                    pt_coordinate_names[k]);
    }
}

bool pt_read_body(pt_scene *scene, pt_wall_def *wall, pt_error *error) {
    const pt_node *map = pt_child(wall->node, "body");
    if (map == NULL)
        return true;
    pt_body_def *body = wall->body = pt_arena_take(&scene->arena, 1, sizeof *body);
    if (body == NULL)
        return PT_NO_MEMORY(error);
    body->mass = body->density = body->inertia[0] = body->center[0] = body->pivot[0] = NAN;
    body->velocity[0] = body->spin[0] = NAN;
    for (int k = 0; k < PT_COORDINATES; k++)
        body->limits[k] = (pt_interval){-INFINITY, INFINITY};
    if (!pt_check_keys(
            map, "",
            "mass density inertia center pivot free velocity spin force torque spring damping start limits",
            error))
        return false;
    const pt_node *first = pt_first(pt_child(map, "velocity"));
    if (first != NULL && first->kind == PT_NODE_LIST)
        return PT_REFUSE(error, first->parent,
                         "is only the velocity that it starts with; to drive a coordinate, leave it out of "
                         "'free', and give this table to a 'translate' in the wall's 'motion'");
    bool done = read_mass(map, body, error) && pt_read_keys(map, vectors, body, error) &&
                read_free(pt_child(map, "free"), &body->free, error) &&
                pt_read_keys(map, loads, body, error) &&
                pt_read_timed_keys(&scene->arena, map, loads, body, error);
    for (const pt_key *table = by_coordinate; done && table->name != NULL; table++)
        done = read_by_coordinate(scene, pt_child(map, table->name), table, body, error);
    warn_of_held_launch(scene, map, body);
    return done && check_start(map, body, error) && check_angles(map, body, error);
}

static void put_by_coordinate(FILE *stream, const pt_key *table, const pt_body_def *body) {
    pt_short_text before = pt_print("\n      %s: {", table->name);
    for (int k = 0; k < PT_COORDINATES; k++) {
        const pt_key key = key_of(table, k);
        const double value = *(const double *)((const char *)body + key.offset);
        if (key.type == PT_KEY_INTERVAL ? isfinite(value) : value != 0) {
            pt_put_key(stream, before.text, &key, body);
            before = pt_print(", ");
        }
    }
    fputs(before.text[0] == ',' ? "}" : "", stream);
}

void pt_put_body(FILE *stream, const pt_body_def *body) {
    fputs("\n    body:\n      free: [", stream);
    for (int k = 0, written = 0; k < PT_COORDINATES; k++)
        if (pt_has_bit(body->free, k))
            fprintf(stream, "%s%s", written++ > 0 ? ", " : "", pt_coordinate_names[k]);
    fputc(']', stream);
    if (!isnan(body->mass))
        pt_put_number(stream, "\n      mass: ", body->mass);
    if (!isnan(body->density))
        pt_put_number(stream, "\n      density: ", body->density);
    if (!isnan(body->inertia[0]))
        pt_put_numbers(stream, "\n      inertia: ", body->inertia, PT_COUNT_OF(body->inertia));
    for (const pt_key *key = vectors; key->name != NULL; key++)
        if (!isnan(*(const double *)((const char *)body + key->offset)))
            pt_put_key(stream, "\n      ", key, body);
    for (const pt_key *key = loads; key->name != NULL; key++)
        pt_put_key(stream, "\n      ", key, body);
    for (const pt_key *table = by_coordinate; table->name != NULL; table++)
        put_by_coordinate(stream, table, body);
}
