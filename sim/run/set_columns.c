/* Setting a column. Motions, loads and temperatures are set on the device, and the rest in a state that is
 * reloaded. */
#include "kernels/engine/clumps.h"
#include "kernels/engine/pruning.h"
#include "sim/insert/insert.h"
#include "sim/run/sim.h"

#include <stdlib.h>

#define REFUSE_ROW(error, column, index, format, ...)                                                        \
    PT_FAIL(error, PT_BAD_INPUT, "%s: row %zu " format, (column)->name, index, __VA_ARGS__)

typedef struct row {
    size_t index;
    bool is_moved; /* the particle may now be in the way of others */
} row;

typedef bool row_setter(pt_scene *scene, const pt_column *column, row *at, pt_error *error);

/* An axis that is given as it was read keeps its bits, even far from the origin. */
static bool set_position(pt_scene *scene, const pt_column *column, row *at, pt_error *error) {
    const size_t i = at->index;
    pt_particle_record *particle = &scene->state.particles[i];
    pt_particle_record placed;
    const double *given = (const double *)column->data + 3 * i;
    double was[3];
    double wanted[3];
    pt_to_metres(&scene->model.space, particle->position, was);
    if (pt_equal3(given, was))
        return true;
    for (int axis = 0; axis < 3; axis++)
        wanted[axis] = given[axis] != was[axis] ? given[axis] : scene->domain_min[axis];
    if (!pt_place_given(scene, wanted, column->name, i, &placed, error))
        return false;
    for (int axis = 0; axis < 3; axis++)
        particle->position[axis] =
            given[axis] != was[axis] ? placed.position[axis] : particle->position[axis];
    return at->is_moved = true;
}

static bool set_radius(pt_scene *scene, const pt_column *column, row *at, pt_error *error) {
    const size_t i = at->index;
    const float radius = ((const float *)column->data)[i];
    if (radius == scene->state.particles[i].radius)
        return true;
    if (!pt_in_range(PT_RADII, radius))
        return REFUSE_ROW(error, column, i, "is %g; expected %s", radius, pt_format_range(PT_RADII).text);
    scene->state.particles[i].radius = radius;
    at->is_moved = true;
    return pt_check_shape_size(scene, pt_shape_at(&scene->state.fields, i), radius,
                               (pt_where){column->name, 0}, error);
}

static bool set_material(pt_scene *scene, const pt_column *column, row *at, pt_error *error) {
    const size_t i = at->index;
    const int32_t material = ((const int32_t *)column->data)[i];
    if ((uint32_t)material >= scene->material_count)
        return REFUSE_ROW(error, column, i, "is %d; expected 0 to %u", material, scene->material_count - 1);
    scene->state.particles[i].material = (uint32_t)material;
    return pt_check_particle_material(scene, (uint32_t)material, error);
}

static bool set_group(pt_scene *scene, const pt_column *column, row *at, pt_error *error) {
    const size_t i = at->index;
    const uint32_t group = ((const uint32_t *)column->data)[i];
    if (group >= scene->group_name_count)
        return REFUSE_ROW(error, column, i, "is %u; expected 0 to %u", group, scene->group_name_count - 1);
    return pt_set_field(&scene->state.fields, column->count, PT_GROUP, i, &group) || PT_NO_MEMORY(error);
}

static bool set_frozen(pt_scene *scene, const pt_column *column, row *at, pt_error *error) {
    const size_t i = at->index;
    pt_particle_record *particle = &scene->state.particles[i];
    const uint8_t frozen = ((const uint8_t *)column->data)[i];
    if (frozen > 1)
        return REFUSE_ROW(error, column, i, "is %u; expected 0 or 1", frozen);
    if (frozen == particle->frozen)
        return true;
    particle->frozen = frozen;
    particle->velocity = particle->spin = pt_zero();
    at->is_moved = true;
    return pt_set_field(&scene->state.fields, column->count, PT_MOMENTUM, i, &particle->spin) ||
           PT_NO_MEMORY(error);
}

static bool refuse_temperature(uint32_t id, pt_error *error) {
    return PT_FAIL(error, PT_BAD_INPUT, "temperature: for particle %u, expected %s, in kelvin", id,
                   pt_format_range(PT_TEMPERATURES).text);
}

static bool set_temperature(pt_scene *scene, const pt_column *column, row *at, pt_error *error) {
    const pt_particle_record *particle = &scene->state.particles[at->index];
    const double given = ((const double *)column->data)[at->index] + 0.0;
    if (!pt_in_range(pt_temperatures_of(particle->frozen), given))
        return refuse_temperature(particle->id, error);
    return pt_set_field(&scene->state.fields, column->count, PT_TEMPERATURE, at->index, &given) ||
           PT_NO_MEMORY(error);
}

static bool set_orientation(pt_scene *scene, const pt_column *column, row *at, pt_error *error) {
    const size_t i = at->index;
    pt_state *state = &scene->state;
    const float *given = (const float *)column->data + 4 * i;
    const pt_orientation was = pt_orientation_of(&state->fields, i);
    pt_orientation turn;
    if (given[0] == was.w && given[1] == was.v.x && given[2] == was.v.y && given[3] == was.v.z)
        return true;
    if (!pt_orient_given((const double[]){given[0], given[1], given[2], given[3]}, column->name, i, &turn,
                         error))
        return false;
    const uint32_t shape = pt_shape_at(&state->fields, i);
    at->is_moved = shape != PT_SPHERE;
    return (pt_set_field(&state->fields, column->count, PT_ORIENTATION, i, &turn) &&
            pt_set_field(&state->fields, column->count, PT_REMAINDER, i, (const uint32_t[2]){0}) &&
            (shape == PT_SPHERE || pt_make_clump(&scene->model, state, column->count, i, shape, turn))) ||
           PT_NO_MEMORY(error);
}

/* What follows once all rows are set. */
typedef bool column_finisher(pt_scene *scene, const pt_column *column, bool *is_moved, pt_error *error);

static bool check_unbonded(const pt_state *state, const pt_column *column, const bool *is_changed,
                           pt_error *error) {
    bool *is_bonded = calloc(column->count + 1, sizeof *is_bonded);
    if (is_bonded == NULL)
        return PT_NO_MEMORY(error);
    pt_mark_bonded(state, is_bonded);
    size_t i = 0;
    while (i < column->count && !(is_bonded[i] && is_changed[i]))
        i++;
    free(is_bonded);
    return i == column->count ||
           REFUSE_ROW(error, column, i,
                      "cannot change, since particle %u has a bond or has not yet parted from one",
                      state->particles[i].id);
}

static bool finish_radii(pt_scene *scene, const pt_column *column, bool *is_moved, pt_error *error) {
    double largest = 0;
    for (size_t i = 0; i < column->count; i++)
        largest = fmax(largest, is_moved[i] ? scene->state.particles[i].radius : 0);
    return check_unbonded(&scene->state, column, is_moved, error) &&
           pt_fit_units(scene, 2 * largest, false, error);
}

/* Only a mobile particle holds histories, and the two sides of a contact must have the same. */
static bool finish_frozen(pt_scene *scene, const pt_column *column, bool *is_moved, pt_error *error) {
    if (!check_unbonded(&scene->state, column, is_moved, error))
        return false;
    pt_drop_histories(&scene->state, is_moved, NULL);
    for (size_t i = 0; i < column->count; i++)
        is_moved[i] &= !scene->state.particles[i].frozen;
    pt_drop_histories(&scene->state, NULL, is_moved);
    return true;
}

static const struct setter {
    uint32_t source;
    row_setter *set_row; /* NULL for a column that is set on the device */
    column_finisher *finish;
} setters[] = {{PT_POSITION_COLUMN, set_position, NULL},
               {PT_RADIUS_COLUMN, set_radius, finish_radii},
               {PT_VELOCITY_COLUMN, NULL, NULL},
               {PT_SPIN_COLUMN, NULL, NULL},
               {PT_MATERIAL_COLUMN, set_material, NULL},
               {PT_FROZEN_COLUMN, set_frozen, finish_frozen},
               {PT_FIELD_SOURCE(PT_GROUP), set_group, NULL},
               {PT_FIELD_SOURCE(PT_ORIENTATION), set_orientation, NULL},
               {PT_FIELD_SOURCE(PT_EXTERNAL_FORCE), NULL, NULL},
               {PT_FIELD_SOURCE(PT_EXTERNAL_TORQUE), NULL, NULL},
               {PT_FIELD_SOURCE(PT_TEMPERATURE), set_temperature, NULL}};

typedef struct setting {
    const struct setter *setter;
    pt_column column;
} setting;

static bool set_in_state(pt_scene *scene, const void *context, pt_error *error) {
    const struct setter *setter = ((const setting *)context)->setter;
    const pt_column *column = &((const setting *)context)->column;
    bool *is_moved = calloc(column->count + 1, sizeof *is_moved);
    bool done = is_moved != NULL || PT_NO_MEMORY(error);
    for (size_t i = 0; done && i < column->count; i++) {
        row at = {i, false};
        done = setter->set_row(scene, column, &at, error);
        is_moved[i] = at.is_moved;
    }
    done = done && (setter->finish == NULL || setter->finish(scene, column, is_moved, error)) &&
           pt_admit_moved(scene, is_moved, column->name, error);
    free(is_moved);
    return done;
}

static pt_status set_on_host(pt_sim *sim, setting given, bool is_on_device, pt_error *error) {
    pt_device *device = sim->engine.device;
    const size_t size = pt_row_size(&given.column);
    void *copy = is_on_device ? pt_host_memory(device, given.column.count, size) : NULL;
    if (is_on_device) {
        device->calls->download(device, copy, given.column.data, given.column.count * size);
        given.column.data = copy;
    }
    const pt_status status = pt_device_failed(device)
                                 ? pt_sim_failure(sim, error)
                                 : pt_change_particles(sim, (pt_change){set_in_state, &given}, error);
    free(copy);
    return status;
}

static pt_status set_on_device(pt_sim *sim, setting given, bool is_on_device, pt_error *error) {
    static const char *const flaws[] = {
        [PT_OUT_OF_RANGE] = "is given a value that is not finite, or is above 1e12",
        [PT_MOVES_FROZEN] = "is frozen, and frozen particles never move; give it 0",
        [PT_OUTRUNS_STEP] = "would move further than its radius in one step"};
    const uint32_t source = given.setter->source;
    const pt_rows rows = {(void *)given.column.data, given.column.count * sizeof(pt_vec3), is_on_device};
    uint64_t flaw = PT_NEVER;
    const bool done = (!pt_is_observed_source(source) || pt_observe_sim(sim)) &&
                      pt_set_vectors(&sim->engine, (uint32_t)sim->ledger.highest_id, source, rows, &flaw);
    if (done && flaw != PT_NEVER)
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "%s: particle %u %s", given.column.name,
                                    (uint32_t)(flaw >> 32), flaws[(uint32_t)flaw]),
                            error);
    pt_forget_observed(sim);
    return done ? PT_OK : pt_sim_failure(sim, error);
}

static pt_status set_temperatures(pt_sim *sim, setting given, bool is_on_device, pt_error *error) {
    const pt_rows rows = {(void *)given.column.data, given.column.count * sizeof(double), is_on_device};
    uint64_t flaw = PT_NEVER;
    const bool done = pt_set_temperatures(&sim->engine, (uint32_t)sim->ledger.highest_id, rows, &flaw);
    if (done && flaw != PT_NEVER)
        return pt_status_of(refuse_temperature((uint32_t)flaw, error), error);
    pt_forget_observed(sim);
    return done ? PT_OK : pt_sim_failure(sim, error);
}

/* Frozen grains need no conductivity until they get a temperature, which only a reload notices. */
static bool can_all_conduct(const pt_scene *scene) {
    for (uint32_t k = 0; k < scene->material_count; k++)
        if (pt_scene_has_grains_of(scene, k) && !pt_has(&scene->materials[k].given, PT_CONDUCTIVITY))
            return false;
    return true;
}

static bool check_layout(const pt_column *given, const pt_column *wanted, pt_error *error) {
    static const char *const types[] = {"uint8", "int32", "uint32", "int64", "uint64", "float32", "float64"};
    if (given->count != wanted->count || given->width != wanted->width)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "%s: expected %zu rows of %zu, one for each particle, but found %zu of %zu",
                       wanted->name, wanted->count, wanted->width, given->count, given->width);
    return (given->type == wanted->type && (given->data != NULL || given->count == 0)) ||
           PT_FAIL(error, PT_BAD_INPUT, "%s: expected data of the type %s", wanted->name,
                   types[wanted->type]);
}

static pt_status set_column(pt_sim *sim, const pt_column *column, bool is_on_device, pt_error *error) {
    pt_found_column found;
    if (!pt_find_sim_column(sim, column->name, &found, error))
        return error->status;
    const struct setter *setter = setters;
    while (setter < setters + PT_COUNT_OF(setters) && setter->source != found.source)
        setter++;
    if (setter == setters + PT_COUNT_OF(setters))
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "the column '%s' can only be read", column->name),
                            error);
    if (!check_layout(column, &found.column, error))
        return error->status;
    found.column.data = column->data;
    const setting given = {setter, found.column};
    if (setter->set_row == set_temperature && can_all_conduct(sim->scene))
        return set_temperatures(sim, given, is_on_device, error);
    return (setter->set_row != NULL ? set_on_host : set_on_device)(sim, given, is_on_device, error);
}

pt_status pt_sim_set_column(pt_sim *sim, const pt_column *column, pt_error *error) {
    return set_column(sim, column, false, error);
}

pt_status pt_sim_set_device_column(pt_sim *sim, const pt_column *column, pt_error *error) {
    sim->engine.device->calls->wait(sim->engine.device);
    return set_column(sim, column, true, error);
}
