/* Comparing two states, particle by particle. */
#include "kernels/engine/drivers.h"
#include "sim/base/column.h"
#include "sim/scene/bonds.h"
#include "sim/scene/measures.h"
#include "sim/scene/particle_shapes.h"
#include "sim/snapshot/snapshot.h"

typedef enum quantity { POSITION, VELOCITY, SPIN, ORIENTATION, TEMPERATURE, QUANTITIES } quantity;

/* The largest difference in each quantity: in diameters for position and orientation, in m/s for velocity and
 * rim speed, and as a share of the higher temperature. */
typedef struct differences {
    double largest[QUANTITIES];
    uint32_t id[QUANTITIES];
    double speeds_squared, rim_speeds_squared;
    size_t mobile;
} differences;

#define DIFFER(result, ...) (snprintf((result)->report, sizeof(result)->report, __VA_ARGS__), false)

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static const pt_particle_shape *shape_of(const pt_scene *scene, size_t i) {
    return &scene->shapes[pt_shape_at(&scene->state.fields, i)];
}

static bool same_shape(const pt_particle_shape *x, const pt_particle_shape *y) {
    return strcmp(x->name, y->name) == 0 && same_bits(&x->mass, &y->mass, sizeof x->mass);
}

/* In what no step changes. NULL if there is none. */
static const char *difference_in_kind(const pt_scene *a, const pt_scene *b, size_t i) {
    const pt_particle_record *x = &a->state.particles[i];
    const pt_particle_record *y = &b->state.particles[i];
    const char *material_x = a->materials[x->material].name;
    const char *material_y = b->materials[y->material].name;
    return x->radius != y->radius                                           ? "radius"
           : !same_shape(shape_of(a, i), shape_of(b, i))                    ? "shape"
           : x->frozen != y->frozen                                         ? "being frozen"
           : strcmp(material_x, material_y) != 0                            ? "material"
           : pt_density_of(a, x->material) != pt_density_of(b, y->material) ? "mass"
                                                                            : NULL;
}

static bool same_particles(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    const size_t in_a = a->state.particle_count;
    const size_t in_b = b->state.particle_count;
    for (size_t i = 0; i < in_a || i < in_b; i++) {
        const uint32_t id_a = i < in_a ? a->state.particles[i].id : PT_NONE;
        const uint32_t id_b = i < in_b ? b->state.particles[i].id : PT_NONE;
        if (id_a != id_b)
            return DIFFER(result, "particle %u is only in the %s (%zu and %zu particles)",
                          pt_least(id_a, id_b), id_a < id_b ? "first" : "second", in_a, in_b);
        const char *what = difference_in_kind(a, b, i);
        if (what != NULL)
            return DIFFER(result, "particle %u differs in %s", id_a, what);
    }
    return true;
}

static const char *law_name(const pt_scene *scene, size_t bond) {
    return scene->bonds[scene->state.bonds[bond].law].name;
}

/* A bond that only one has is a difference that no tolerance covers. */
static bool same_bonded_pairs(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    const size_t in_a = a->state.bond_count;
    const size_t in_b = b->state.bond_count;
    for (size_t k = 0; k < in_a || k < in_b; k++) {
        const int order = k == in_a   ? 1
                          : k == in_b ? -1
                                      : pt_compare_pairs(a->state.bonds[k].pair, b->state.bonds[k].pair);
        const pt_scene *owner = order <= 0 ? a : b;
        const pt_sphere_id *pair = owner->state.bonds[k].pair;
        if (order != 0 || strcmp(law_name(a, k), law_name(b, k)) != 0)
            return DIFFER(
                result, "the bond '%s' of particles %u and %u is only in the %s (%zu and %zu bonds)",
                law_name(owner, k), pair[0].id, pair[1].id, order <= 0 ? "first" : "second", in_a, in_b);
    }
    return true;
}

/* In diameters: the most by which the turn between the two can move a point of a clump. That is twice its
 * reach times the sine of half the angle. */
static double turn_between(const pt_scene *a, const pt_scene *b, size_t i) {
    const pt_orientation x = pt_orientation_of(&a->state.fields, i);
    const pt_orientation y = pt_orientation_of(&b->state.fields, i);
    if (pt_shape_at(&a->state.fields, i) == PT_SPHERE || same_bits(&x, &y, sizeof x))
        return 0;
    return shape_of(a, i)->reach * pt_length(pt_product(x, pt_conjugate(y)).v);
}

/* 0 unless both have heat, so that the motion of a scene can be compared with and without it. */
static double warmth_between(const pt_scene *a, const pt_scene *b, size_t i) {
    const double x = pt_temperature_at(&a->state.fields, i);
    const double y = pt_temperature_at(&b->state.fields, i);
    return x != y && pt_has_heat(a) && pt_has_heat(b) ? (x - y) / fmax(x, y) : 0;
}

static void measure(const pt_scene *scene, const pt_particle *x, const pt_particle *y, double turn,
                    double warmth, differences *found) {
    double squared[QUANTITIES] = {[ORIENTATION] = turn * turn, [TEMPERATURE] = warmth * warmth};
    const double radius = x->radius;
    for (int axis = 0; axis < 3; axis++) {
        double apart = x->position[axis] - y->position[axis];
        if (scene->periodic[axis])
            apart = remainder(apart, pt_domain_length(scene, axis));
        squared[POSITION] += pow(apart / (2 * radius), 2);
        squared[VELOCITY] += pow((double)x->velocity[axis] - y->velocity[axis], 2);
        squared[SPIN] += pow(radius * ((double)x->spin[axis] - y->spin[axis]), 2);
        found->speeds_squared += (pow(x->velocity[axis], 2) + pow(y->velocity[axis], 2)) / 2;
        found->rim_speeds_squared += (pow(radius * x->spin[axis], 2) + pow(radius * y->spin[axis], 2)) / 2;
    }
    found->mobile += !x->frozen;
    for (quantity k = 0; k < QUANTITIES; k++) {
        if (sqrt(squared[k]) > found->largest[k]) {
            found->largest[k] = sqrt(squared[k]);
            found->id[k] = x->id;
        }
    }
}

/* Velocities are taken at the time of the positions, so that runs with different time steps compare. */
static pt_status measure_all(const pt_scene *a, const pt_scene *b, differences *found, pt_error *error) {
    pt_sim_def def = pt_default_sim_def();
    def.backend = PT_BACKEND_CPU;
    def.skin = 0;
    pt_sim *sims[2] = {NULL, NULL};
    pt_frame frames[2] = {{0}, {0}};
    pt_status status = PT_OK;
    for (int k = 0; k < 2 && status == PT_OK; k++) {
        status = pt_sim_create(k == 0 ? a : b, &def, &sims[k], error);
        status = status == PT_OK ? pt_sim_frame(sims[k], &frames[k], error) : status;
    }
    for (size_t i = 0; status == PT_OK && i < frames[0].count; i++)
        measure(a, &frames[0].particles[i], &frames[1].particles[i], turn_between(a, b, i),
                warmth_between(a, b, i), found);
    pt_sim_free(sims[0]);
    pt_sim_free(sims[1]);
    return status;
}

/* Describes the worst difference, and returns its size. */
static double report_worst(const differences *found, pt_comparison *result) {
    static const char *const names[QUANTITIES] = {"position", "velocity", "spin", "orientation",
                                                  "temperature"};
    static const char *const units[QUANTITIES] = {"diameters", "of the rms speed",
                                                  "of the rms speed, at its rim",
                                                  "diameters, at its furthest point", "of the higher one"};
    const double count = (double)found->mobile;
    const double scales[QUANTITIES] = {1, sqrt(found->speeds_squared / count),
                                       sqrt(fmax(found->speeds_squared, found->rim_speeds_squared) / count),
                                       1, 1};
    double worst = 0;
    for (quantity k = 0; k < QUANTITIES; k++) {
        if (found->largest[k] > 0 && found->largest[k] / scales[k] > worst) {
            worst = found->largest[k] / scales[k];
            snprintf(result->report, sizeof result->report,
                     "the worst is particle %u, whose %s differs by %.3g %s", found->id[k], names[k], worst,
                     units[k]);
        }
    }
    return worst;
}

static bool same_motion(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    for (size_t i = 0; i < a->state.particle_count; i++) {
        const pt_particle_record *x = &a->state.particles[i];
        const pt_particle_record *y = &b->state.particles[i];
        double at_x[3];
        double at_y[3];
        pt_to_metres(&a->model.space, x->position, at_x);
        pt_to_metres(&b->model.space, y->position, at_y);
        const char *what = at_x[0] != at_y[0] || at_x[1] != at_y[1] || at_x[2] != at_y[2] ? "position"
                           : !same_bits(&x->velocity, &y->velocity, sizeof(pt_vec3))      ? "velocity"
                           : !same_bits(&x->spin, &y->spin, sizeof(pt_vec3))              ? "spin"
                                                                                          : NULL;
        if (what != NULL)
            return DIFFER(result, "particle %u differs in the last bits of its %s", x->id, what);
    }
    return true;
}

/* NULL for the default. */
static const void *field_value(const pt_scene *scene, pt_particle_field field, size_t i) {
    const char *values = scene->state.fields.at[field];
    const char *value = values != NULL ? values + i * pt_field_size(field) : NULL;
    return value != NULL && !pt_is_default(field, value) ? value : NULL;
}

static const char *group_name(const pt_scene *scene, size_t i) {
    return scene->group_names[pt_group_at(&scene->state.fields, i)];
}

/* Groups go by name. A value that an old snapshot could not store matches any. */
static bool same_field(const pt_scene *a, const pt_scene *b, pt_particle_field field, size_t i) {
    const void *x = field_value(a, field, i);
    const void *y = field_value(b, field, i);
    const bool same = field == PT_GROUP        ? strcmp(group_name(a, i), group_name(b, i)) == 0
                      : x == NULL || y == NULL ? x == y
                                               : same_bits(x, y, pt_field_size(field));
    return same || (x == NULL && pt_predates_fields(a, i)) || (y == NULL && pt_predates_fields(b, i));
}

/* Shapes go by name, and are known to agree. */
static bool same_fields(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    for (pt_particle_field field = 0; field < PT_SAVED_FIELD_COUNT; field++)
        for (size_t i = 0; field != PT_SHAPE && i < a->state.particle_count; i++)
            if (!same_field(a, b, field, i))
                return DIFFER(result, "the motion and contacts agree, but particle %u differs in its %s",
                              a->state.particles[i].id,
                              pt_field_column(&a->state.fields, field, 0).column.name);
    return true;
}

static pt_law law_of(const pt_scene *scene, const pt_stored_history *history) {
    const pt_state *state = &scene->state;
    const uint32_t own = state->particles[pt_find_particle(state, history->owner)].material;
    const uint32_t other =
        (history->partner & PT_WALL_PARTNER) != 0
            ? scene->model.walls[(history->partner & ~PT_WALL_PARTNER) / PT_FACES_PER_WALL].material
            : state->particles[pt_find_particle(state, history->partner)].material;
    return scene->model.laws[pt_law_index(scene->model.material_count, own, other)];
}

typedef struct contact {
    pt_stored_history history;
    uint32_t members[2];
} contact;

/* As a snapshot would now store it, since formats 1 and 2 kept the signs of zeros. After the last, its owner
 * is PT_NONE. */
static contact next_contact(const pt_scene *scene, size_t *next) {
    const pt_state *state = &scene->state;
    while (*next < state->history_count) {
        const size_t k = (*next)++;
        contact found = {.history = state->histories[k]};
        found.history.values = pt_canonical_history(law_of(scene, &found.history), found.history.values);
        found.history.normal = pt_unsigned_zeros(found.history.normal);
        if (state->history_members != NULL)
            memcpy(found.members, state->history_members[k], sizeof found.members);
        if (pt_has_history(found.history.values))
            return found;
    }
    return (contact){.history.owner = PT_NONE};
}

static bool same_histories(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    for (size_t in_a = 0, in_b = 0; in_a < a->state.history_count || in_b < b->state.history_count;) {
        const contact x = next_contact(a, &in_a);
        const contact y = next_contact(b, &in_b);
        if (!same_bits(&x, &y, sizeof x))
            return DIFFER(result, "particle %u differs in its contact history",
                          pt_least(x.history.owner, y.history.owner));
    }
    return true;
}

static bool same_bond_states(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    for (size_t k = 0; k < a->state.bond_count; k++) {
        const pt_stored_bond *bond = &a->state.bonds[k];
        if (!same_bits(&bond->beam, &b->state.bonds[k].beam, sizeof bond->beam))
            return DIFFER(result, "the bond of particles %u and %u differs in how it lies at rest",
                          bond->pair[0].id, bond->pair[1].id);
    }
    for (size_t k = 0; k < a->state.crack_count || k < b->state.crack_count; k++) {
        const pt_stored_crack none = {.pair[0].id = PT_NONE};
        const pt_stored_crack *x = k < a->state.crack_count ? &a->state.cracks[k] : &none;
        const pt_stored_crack *y = k < b->state.crack_count ? &b->state.cracks[k] : &none;
        if (!same_bits(x, y, sizeof *x))
            return DIFFER(result, "particle %u differs in the contact that a broken bond has left",
                          pt_least(x->pair[0].id, y->pair[0].id));
    }
    return true;
}

static uint64_t broken_count(const pt_scene *scene, uint32_t law) {
    return scene->state.broken != NULL ? scene->state.broken[law] : 0;
}

/* Of the entries of `bonds` that both have. */
static bool same_broken_counts(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    for (uint32_t k = 0; k < a->bond_count; k++) {
        const uint32_t other = pt_find_bond(b, a->bonds[k].name);
        if (other != PT_NONE && broken_count(a, k) != broken_count(b, other))
            return DIFFER(result, "the particles agree, but the counts of broken bonds '%s' differ",
                          a->bonds[k].name);
    }
    return true;
}

static bool same_clock(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    if (a->info.step != b->info.step || a->info.time != b->info.time || a->state.last_dt != b->state.last_dt)
        return DIFFER(result, "the particles agree, but the clocks differ");
    return (a->state.lost == b->state.lost && a->state.removed == b->state.removed &&
            a->ledger.emitted == b->ledger.emitted) ||
           DIFFER(result, "the particles agree, but the counts of emitted, removed or lost ones differ");
}

static double sunk_mass(const pt_scene *scene, uint32_t sink) {
    return scene->state.sunk_mass != NULL ? pt_sum_value(&scene->state.sunk_mass[sink]) : 0;
}

/* Of the emitters and sinks that both have at the same place in their lists. */
static bool same_equipment(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    for (uint32_t k = 0; k < a->emitter_count && k < b->emitter_count; k++) {
        const pt_emitted *x = &a->ledger.feeds[k].given;
        const pt_emitted *y = &b->ledger.feeds[k].given;
        if (x->count != y->count || x->mass != y->mass || x->shortfall != y->shortfall)
            return DIFFER(result, "the particles agree, but emitter '%s' differs", a->emitters[k].name);
    }
    for (uint32_t k = 0; k < a->sink_count && k < b->sink_count; k++)
        if (sunk_mass(a, k) != sunk_mass(b, k))
            return DIFFER(result, "the particles agree, but sink '%s' differs", a->sinks[k].name);
    return true;
}

/* Of the driven walls that both have. */
static bool same_drives(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    for (const pt_drive_state *x = a->drives; x < a->drives + a->model.driver_count; x++)
        for (const pt_drive_state *y = b->drives; y < b->drives + b->model.driver_count; y++)
            if (strcmp(a->walls[x->wall].name, b->walls[y->wall].name) == 0 && !pt_is_same_drive(x, y))
                return DIFFER(result, "the particles agree, but wall '%s' differs in its pose or speed",
                              a->walls[x->wall].name);
    return true;
}

/* In diameters: the furthest apart that the corners of a driven wall of both are. */
static double wall_difference(const pt_scene *a, const pt_scene *b, const char **name) {
    double most = 0;
    for (uint32_t k = 0; k < a->wall_count && a->info.max_radius > 0; k++) {
        const pt_wall *wall = &a->model.walls[k];
        const uint32_t other = wall->driver != PT_NO_DRIVER ? pt_find_wall(b, a->walls[k].name) : PT_NONE;
        if (other == PT_NONE || b->model.walls[other].driver == PT_NO_DRIVER)
            continue;
        const double apart = pt_wall_travel(&a->model.space, wall, &a->first_walls.poses[wall->pose],
                                            &b->first_walls.poses[b->model.walls[other].pose]);
        *name = apart > most ? a->walls[k].name : *name;
        most = fmax(most, apart);
    }
    return most > 0 ? most / (2 * a->info.max_radius) : 0;
}

static uint64_t word_at(const pt_measurements *measured, const uint64_t *words, size_t k) {
    return measured->sum_count > 0 ? words[k] : 0;
}

static bool same_sums(const pt_measurements *a, size_t first_a, const pt_measurements *b, size_t first_b,
                      size_t count) {
    bool same = true;
    for (size_t k = 0; same && k < count; k++)
        same = word_at(a, a->low, first_a + k) == word_at(b, b->low, first_b + k) &&
               word_at(a, a->high, first_a + k) == word_at(b, b->high, first_b + k);
    return same;
}

/* Of the maps and fields that both have, over the same time. */
static bool same_measures(const pt_scene *a, const pt_scene *b, pt_comparison *result) {
    const pt_measurements *x = &a->state.measured;
    const pt_measurements *y = &b->state.measured;
    for (uint32_t k = 0; k < x->count; k++)
        for (uint32_t other = 0; other < y->count; other++)
            if (x->at[k].name == y->at[other].name && x->at[k].key == y->at[other].key &&
                x->at[k].began == y->at[other].began &&
                a->model.measures[k].until == b->model.measures[other].until &&
                a->model.measures[k].every == b->model.measures[other].every &&
                !(same_bits(&x->at[k], &y->at[other], sizeof *x->at) &&
                  same_sums(x, a->model.measures[k].first_sum, y, b->model.measures[other].first_sum,
                            x->at[k].sum_count)))
                return DIFFER(result, "the particles agree, but the map or field '%s' differs",
                              pt_measure_name(a, k));
    return true;
}

static pt_status compare(const pt_scene *a, const pt_scene *b, double tolerance, pt_comparison *result,
                         pt_error *error) {
    if (!same_particles(a, b, result) || !same_bonded_pairs(a, b, result))
        return PT_OK;
    const bool exact = tolerance < 0;
    result->same = exact && same_motion(a, b, result) && same_histories(a, b, result) &&
                   same_bond_states(a, b, result) && same_broken_counts(a, b, result) &&
                   same_clock(a, b, result) && same_equipment(a, b, result) && same_fields(a, b, result) &&
                   same_measures(a, b, result) && same_drives(a, b, result);
    if (result->same) {
        snprintf(result->report, sizeof result->report,
                 "every bit of %zu particles and their contacts agrees", a->state.particle_count);
        return PT_OK;
    }
    if (!exact)
        snprintf(result->report, sizeof result->report, "positions, velocities and spins are equal");
    differences found = {0};
    const pt_status status = measure_all(a, b, &found, error);
    const char *wall = NULL;
    const double worst = report_worst(&found, result);
    const double apart = wall_difference(a, b, &wall);
    if (apart > worst)
        snprintf(result->report, sizeof result->report,
                 "the worst is wall '%s', whose place differs by %.3g diameters", wall, apart);
    result->same = fmax(worst, apart) <= tolerance;
    return status;
}

pt_status pt_compare(const pt_scene *a, const pt_scene *b, double tolerance, pt_comparison *result,
                     pt_error *error) {
    *result = (pt_comparison){0};
    const pt_status status = compare(a, b, tolerance, result, error);
    if (a->info.step != b->info.step || a->info.time != b->info.time)
        pt_append(result->report, sizeof result->report,
                  "; they are at step %llu (%.9g s) and step %llu (%.9g s)", (unsigned long long)a->info.step,
                  a->info.time, (unsigned long long)b->info.step, b->info.time);
    return status;
}
