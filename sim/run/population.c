/* Adding particles to a simulation, and removing them. */
#include "kernels/engine/pruning.h"
#include "sim/insert/insert.h"
#include "sim/run/sim.h"

#include <inttypes.h>
#include <stdlib.h>

#define NEW "new particles"

pt_particles_def pt_default_particles_def(void) {
    return (pt_particles_def){.group = PT_ADDED_GROUP};
}

/* What all the new particles share. */
typedef struct kind {
    uint32_t material, shape, group;
} kind;

typedef struct addition {
    const pt_particles_def *def;
    const char *material; /* the one that was given, or the only one that particles are made of; or NULL */
} addition;

static const char *only_material(const pt_scene *scene) {
    const char *name = NULL;
    uint32_t count = 0;
    for (uint32_t k = 0; k < scene->material_count; k++) {
        if (pt_scene_has_grains_of(scene, k)) {
            name = scene->materials[k].name;
            count++;
        }
    }
    return count == 1 ? name : NULL;
}

/* The names are read as those of a scene's group are. */
static bool read_kind(pt_scene *scene, const addition *given, kind *found, pt_error *error) {
    const pt_particles_def *def = given->def;
    pt_node *entry = pt_add_node(&scene->arena, NULL, NULL, PT_NODE_MAP, (pt_where){NEW, 0});
    if (entry == NULL ||
        (given->material != NULL && !pt_add_text(&scene->arena, entry, "material", given->material)) ||
        (def->shape != NULL && !pt_add_text(&scene->arena, entry, "shape", def->shape)) ||
        !pt_add_text(&scene->arena, entry, "group", def->group != NULL ? def->group : PT_ADDED_GROUP))
        return PT_NO_MEMORY(error);
    const pt_node *group = pt_child(entry, "group");
    *found = (kind){.shape = PT_SPHERE};
    if (!pt_read_material_of(scene, entry, &found->material, error) ||
        !pt_check_particle_material(scene, found->material, error) ||
        !pt_read_shape_name(scene, pt_child(entry, "shape"), &found->shape, error) ||
        !pt_check_name(group, group->text, error))
        return false;
    if (found->shape == PT_SPHERE && (def->radii == NULL || def->orientations != NULL))
        return PT_REFUSE(error, entry, "with no shape, they need radii and take no orientations");
    if (def->temperatures != NULL && !pt_has_heat(scene))
        return PT_REFUSE(error, entry, "a temperature " PT_NEEDS_HEAT);
    found->group = pt_add_group_name(scene, &scene->arena, group->text);
    if (found->group == PT_NONE)
        return PT_NO_MEMORY(error);
    return scene->group_name_count <= PT_MOST_GROUP_NAMES ||
           PT_REFUSE(error, group, "there would be more than %u groups", PT_MOST_GROUP_NAMES);
}

static double radius_of(const pt_scene *scene, const pt_particles_def *def, uint32_t shape, size_t row) {
    return def->radii != NULL ? def->radii[row] : scene->shapes[shape].radius;
}

static bool check_count(const pt_scene *scene, size_t count, uint32_t shape, pt_error *error) {
    double slots = (double)count * pt_slots_of(scene, shape);
    for (size_t i = 0; i < scene->state.particle_count; i++)
        slots += pt_slots_of(scene, pt_shape_at(&scene->state.fields, i));
    return (slots <= PT_MAX_PARTICLES &&
            scene->ledger.highest_id + count * pt_particles_in(scene, shape) <= PT_MAX_ID) ||
           PT_FAIL(error, PT_BAD_INPUT, "%zu more particles would pass the limit on their number or ids",
                   count);
}

static bool fit_sizes(pt_scene *scene, const pt_particles_def *def, uint32_t shape, pt_error *error) {
    double largest = 0;
    for (size_t row = 0; row < def->count; row++) {
        const double radius = radius_of(scene, def, shape, row);
        if (!pt_in_range(PT_RADII, radius))
            return PT_FAIL(error, PT_BAD_INPUT, NEW ": row %zu has a radius of %g; expected %s", row, radius,
                           pt_format_range(PT_RADII).text);
        if (!pt_check_shape_size(scene, shape, radius, (pt_where){NEW, 0}, error))
            return false;
        largest = fmax(largest, pt_largest_in(scene, shape, (float)radius));
    }
    return pt_fit_units(scene, 2 * largest, scene->state.particle_count == 0, error);
}

static bool read_motion(const pt_particles_def *def, const double (*rows)[3], const char *name, size_t row,
                        pt_vec3 *motion, pt_error *error) {
    if (rows == NULL)
        return true;
    if (!pt_check_vector(pt_print(NEW ": the %s in row %zu", name, row).text, rows[row], error))
        return false;
    *motion = pt_unsigned_zeros(pt_narrow(rows[row]));
    return !def->frozen || pt_is_blank(*motion) ||
           PT_FAIL(error, PT_BAD_INPUT, NEW ": frozen particles never move, so they take no %s", name);
}

static bool append_row(const pt_scene *scene, const pt_particles_def *def, kind shared, size_t row,
                       pt_state *added, pt_error *error) {
    pt_orientation turn = pt_unturned();
    pt_particle_record particle = {.radius = (float)radius_of(scene, def, shared.shape, row),
                                   .id = (uint32_t)(scene->ledger.highest_id + added->particle_count + 1),
                                   .material = shared.material,
                                   .frozen = def->frozen};
    if (!pt_place_given(scene, def->positions[row], NEW, row, &particle, error) ||
        !read_motion(def, def->velocities, "velocity", row, &particle.velocity, error) ||
        !read_motion(def, def->spins, "spin", row, &particle.spin, error) ||
        (def->orientations != NULL && !pt_orient_given(def->orientations[row], NEW, row, &turn, error)))
        return false;
    if (pt_length(particle.velocity) * scene->model.dt > particle.radius)
        return PT_FAIL(error, PT_BAD_INPUT, NEW ": row %zu would move further than its radius in one step",
                       row);
    const pt_origin origin = {shared.group, pt_time_at(scene, scene->state.step),
                              def->temperatures != NULL ? def->temperatures[row] : 0};
    const pt_range temperatures = pt_temperatures_of(def->frozen);
    if (def->temperatures != NULL && !pt_in_range(temperatures, origin.temperature))
        return PT_FAIL(error, PT_BAD_INPUT, NEW ": row %zu has a temperature of %g; expected %s, in kelvin",
                       row, origin.temperature, pt_format_range(temperatures).text);
    const size_t first = added->particle_count;
    const size_t capacity = def->count * pt_particles_in(scene, shared.shape);
    return (pt_append_particle(scene, added, capacity, particle, shared.shape, turn) &&
            pt_set_origin(added, first, capacity, origin)) ||
           PT_NO_MEMORY(error);
}

static bool join(pt_scene *scene, const pt_particles_def *def, kind shared, pt_error *error) {
    const size_t count = def->count * pt_particles_in(scene, shared.shape);
    pt_state added = {.particles = calloc(count + 1, sizeof *added.particles)};
    bool done = added.particles != NULL || PT_NO_MEMORY(error);
    for (size_t row = 0; done && row < def->count; row++)
        done = append_row(scene, def, shared, row, &added, error);
    done = done && (pt_join_particles(&scene->state, &added) || PT_NO_MEMORY(error));
    scene->ledger.highest_id += count;
    scene->ledger.emitted += count;
    pt_free_state(&added);
    return done;
}

static bool add_to_state(pt_scene *scene, const void *context, pt_error *error) {
    const pt_particles_def *def = ((const addition *)context)->def;
    const size_t before = scene->state.particle_count;
    kind shared;
    if (!read_kind(scene, context, &shared, error) || !check_count(scene, def->count, shared.shape, error) ||
        !fit_sizes(scene, def, shared.shape, error) || !join(scene, def, shared, error))
        return false;
    bool *is_new = calloc(scene->state.particle_count, sizeof *is_new);
    if (is_new == NULL)
        return PT_NO_MEMORY(error);
    memset(is_new + before, true, scene->state.particle_count - before);
    const bool done = pt_admit_moved(scene, is_new, NEW, error);
    free(is_new);
    return done;
}

pt_status pt_sim_add_particles(pt_sim *sim, const pt_particles_def *def, pt_id_range *ids, pt_error *error) {
    const uint32_t highest = (uint32_t)sim->ledger.highest_id;
    const addition given = {def, def->material != NULL ? def->material : only_material(sim->scene)};
    if (def->count > 0 && def->positions == NULL)
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, NEW ": they need positions"), error);
    const pt_status status =
        def->count > 0 ? pt_change_particles(sim, (pt_change){add_to_state, &given}, error) : PT_OK;
    if (ids != NULL)
        *ids = (pt_id_range){highest + 1, (uint32_t)sim->ledger.highest_id - highest};
    return status;
}

typedef struct removal {
    const int64_t *ids;
    size_t count;
} removal;

static bool mark_removed(const pt_state *state, const removal *given, bool *is_gone, pt_error *error) {
    for (const int64_t *id = given->ids; id < given->ids + given->count; id++) {
        const uint32_t i = *id >= 0 && *id <= PT_MAX_ID ? pt_find_particle(state, (uint32_t)*id) : PT_NONE;
        if (i == PT_NONE)
            return PT_FAIL(error, PT_BAD_INPUT, "there is no particle %" PRId64 " to remove", *id);
        is_gone[i] = true;
    }
    return true;
}

static bool remove_from_state(pt_scene *scene, const void *context, pt_error *error) {
    pt_state *state = &scene->state;
    const size_t before = state->particle_count;
    bool *is_gone = calloc(before + 1, sizeof *is_gone);
    const bool done = is_gone != NULL ? mark_removed(state, context, is_gone, error) : PT_NO_MEMORY(error);
    if (done)
        pt_drop_particles(state, is_gone);
    state->removed += before - state->particle_count;
    free(is_gone);
    return done;
}

pt_status pt_sim_remove_particles(pt_sim *sim, const int64_t *ids, size_t count, pt_error *error) {
    const pt_change change = {remove_from_state, &(removal){ids, count}};
    return count > 0 ? pt_reload(sim, &(pt_scene_def){0}, &change, error) : PT_OK;
}
