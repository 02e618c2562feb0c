/* A right checksum shows that a snapshot is as it was written, but not that a run wrote it. So it may hold
 * only values that a run could have. */
#include "kernels/passes/sheet_search.h"
#include "sim/snapshot/snapshot.h"

#define LAST_STEP ((uint64_t)1 << 62)
#define LONGEST_DT 1e6
#define WIDEST_SPAN 1e14 /* m: eight domains */

static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool has_valid_clock(const pt_scene *scene, const pt_scene *stored) {
    const pt_clock *clock = &scene->model.clock;
    const bool has_dt = stored->dt > 0 || stored->model.dt > 0;
    return has_dt && scene->state.step <= LAST_STEP && clock->origin_step <= scene->state.step &&
           is_within(clock->origin_time, 0, 2 * LONGEST_DT * (double)clock->origin_step) &&
           is_within(scene->state.last_dt, 0, LONGEST_DT);
}

static bool has_valid_counts(const pt_scene *scene) {
    const uint64_t ids = (uint64_t)PT_MAX_ID + 1;
    return scene->ledger.highest_id < ids && scene->ledger.emitted <= ids && scene->state.lost <= ids &&
           scene->state.removed <= ids;
}

static bool has_valid_particles(const pt_scene *scene, const pt_scene *stored) {
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        const pt_particle_record *particle = &scene->state.particles[i];
        if (!pt_is_valid_particle(stored, particle) || particle->id > scene->ledger.highest_id ||
            (i > 0 && particle->id <= particle[-1].id))
            return false;
    }
    return true;
}

/* As kernels/physics/space.h needs them. The allowance is for radii rounded to single precision. */
static bool has_valid_units(const pt_scene *scene, const pt_scene *stored) {
    double diameter = 0;
    for (size_t i = 0; i < scene->state.particle_count; i++)
        diameter = fmax(diameter, 2.0 * scene->state.particles[i].radius * (1 - 1e-6));
    bool valid = true;
    for (int axis = 0; axis < 3; axis++) {
        const double span = scene->model.space.unit[axis] * (double)PT_SPAN;
        const double spans = pt_domain_length(stored, axis) / span;
        const bool is_wide_enough = span >= 8 * diameter;
        valid = valid && span > 0 && span <= WIDEST_SPAN &&
                (stored->periodic[axis] ? fabs(spans - rint(spans)) <= PT_ROUNDING * spans &&
                                              (is_wide_enough || (rint(spans) == 1 && span >= 2 * diameter))
                                        : is_wide_enough);
    }
    return valid;
}

static bool has_valid_positions(const pt_scene *scene, const pt_scene *stored) {
    bool valid = true;
    for (int axis = 0; axis < 3; axis++) {
        const double unit = scene->model.space.unit[axis];
        const bool is_periodic = stored->periodic[axis];
        const double period = rint(pt_domain_length(stored, axis) / unit / (double)PT_SPAN) * (double)PT_SPAN;
        const double low = is_periodic ? 0 : stored->domain_min[axis] / unit - 1;
        const double high = is_periodic ? period - 1 : pt_domain_end(stored, axis) / unit + 1;
        for (size_t i = 0; i < scene->state.particle_count; i++)
            valid &= is_within((double)scene->state.particles[i].position[axis], low, high);
    }
    return valid;
}

/* How many contacts a particle can have with its partner. */
static uint32_t most_contacts(const pt_state *state, const pt_scene *stored,
                              const pt_stored_history *history) {
    if ((history->partner & PT_WALL_PARTNER) == 0)
        return history->partner != history->owner && pt_find_particle(state, history->partner) != PT_NONE;
    const uint32_t wall = (history->partner & ~PT_WALL_PARTNER) / PT_FACES_PER_WALL;
    if (wall >= stored->wall_count)
        return 0;
    const pt_wall_shape shape = stored->walls[wall].shape;
    return shape == PT_MESH || shape == PT_CONE ? PT_MOST_SHEET_CONTACTS : 1;
}

static bool has_valid_histories(const pt_state *state, const pt_scene *stored) {
    size_t owner = 0; /* both are in the order of ids, so it only moves on */
    uint64_t last_pair = 0;
    uint32_t contacts = 0;
    for (size_t k = 0; k < state->history_count; k++) {
        const pt_stored_history *history = &state->histories[k];
        const uint64_t pair = (uint64_t)history->owner << 32 | history->partner;
        while (owner < state->particle_count && state->particles[owner].id < history->owner)
            owner++;
        contacts = pair == last_pair ? contacts + 1 : 1;
        if (owner == state->particle_count || state->particles[owner].id != history->owner ||
            pair < last_pair || contacts > most_contacts(state, stored, history) ||
            !isfinite(pt_dot(history->values.shear, history->values.shear) +
                      pt_dot(history->values.roll, history->values.roll) +
                      pt_dot(history->normal, history->normal)))
            return false;
        last_pair = pair;
    }
    return true;
}

static bool has_valid_flow(const pt_scene *scene, const pt_scene *stored, const pt_stored *parts) {
    bool valid = parts->feed_count == stored->emitter_count && parts->sink_count == stored->sink_count;
    for (uint32_t k = 0; valid && k < stored->emitter_count; k++) {
        const pt_feed *feed = &parts->feeds[k];
        const pt_emitted *given = &feed->given;
        valid = given->count <= scene->ledger.emitted && isfinite(given->mass) && given->mass >= 0 &&
                isfinite(given->shortfall) && isfinite(feed->origin_time) && feed->origin_time >= 0 &&
                is_within(feed->origin_amount, 0, fmax(given->mass, (double)given->count));
    }
    for (uint32_t k = 0; valid && k < stored->sink_count; k++)
        valid = pt_sum_value(&scene->state.sunk_mass[k]) >= 0;
    return valid;
}

static bool has_valid_meshes(const pt_scene *scene) {
    bool valid = true;
    for (uint32_t k = 0; k < scene->stored_mesh_count; k++)
        for (uint32_t t = 0; t < scene->stored_meshes[k].count; t++)
            for (int number = 0; number < 9; number++)
                valid = valid && isfinite(scene->stored_meshes[k].corners[t][number / 3][number % 3]);
    return valid;
}

static bool insist(bool is_valid, const char *part, const pt_scene *scene, pt_error *error) {
    return is_valid || PT_REFUSE_AT(error, ((pt_where){scene->snapshot, 0}),
                                    "the snapshot is damaged: %s is not valid", part);
}

bool pt_check_snapshot(const pt_scene *scene, const pt_scene *stored, const pt_stored *parts,
                       pt_error *error) {
    return insist(has_valid_clock(scene, stored), "its clock", scene, error) &&
           insist(has_valid_counts(scene), "a count in its header", scene, error) &&
           insist(has_valid_particles(scene, stored), "a particle", scene, error) &&
           insist(has_valid_units(scene, stored), "a unit of its positions", scene, error) &&
           insist(has_valid_positions(scene, stored), "a position", scene, error) &&
           insist(has_valid_histories(&scene->state, stored), "a contact", scene, error) &&
           insist(has_valid_flow(scene, stored, parts), "an emitter or a sink", scene, error) &&
           insist(has_valid_meshes(scene), "a mesh", scene, error);
}
