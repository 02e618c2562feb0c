/* A right checksum shows that a snapshot is as it was written, but not that a run wrote it. So it may hold
 * only values that a run could have. */
#include "kernels/engine/drivers.h"
#include "sim/scene/flow_file.h"
#include "sim/snapshot/format.h"

#define LAST_STEP ((uint64_t)1 << 62)
#define LONGEST_DT 1e6
#define WIDEST_SPAN 1e14 /* m: eight times the longest domain */

static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool has_valid_clock(const pt_snapshot *snapshot, const pt_scene *stored) {
    const pt_clock *clock = &snapshot->clock;
    const pt_state *state = &snapshot->state;
    return stored->model.dt > 0 && state->step <= LAST_STEP && clock->origin_step <= state->step &&
           is_within(clock->origin_time, 0, 2 * LONGEST_DT * (double)clock->origin_step) &&
           is_within(state->last_dt, 0, LONGEST_DT);
}

static bool has_valid_counts(const pt_snapshot *snapshot) {
    const uint64_t ids = (uint64_t)PT_MAX_ID + 1;
    return snapshot->ledger.highest_id < ids && snapshot->ledger.emitted <= ids &&
           snapshot->state.lost <= ids && snapshot->state.removed <= ids;
}

static bool has_valid_particles(const pt_snapshot *snapshot, const pt_scene *stored) {
    for (size_t i = 0; i < snapshot->state.particle_count; i++) {
        const pt_particle_record *particle = &snapshot->state.particles[i];
        if (!pt_is_valid_particle(stored, particle) || particle->id > snapshot->ledger.highest_id ||
            (i > 0 && particle->id <= particle[-1].id))
            return false;
    }
    return true;
}

static bool is_finite(pt_column column) {
    bool finite = true;
    for (size_t k = 0; column.data != NULL && k < column.count * column.width; k++)
        finite &= column.type == PT_FLOAT32
                      ? isfinite(((const float *)column.data)[k]) != 0
                      : column.type != PT_FLOAT64 || isfinite(((const double *)column.data)[k]);
    return finite;
}

/* A particle file can give ages, so a birth may lie before time 0. */
static bool has_valid_fields(const pt_state *state, const pt_scene *stored) {
    const double now = pt_time_at(stored, state->step);
    bool valid = true;
    for (pt_particle_field field = 0; field < PT_SAVED_FIELD_COUNT; field++)
        valid &= is_finite(pt_field_column(&state->fields, field, state->particle_count).column);
    for (size_t i = 0; i < state->particle_count; i++)
        valid &= pt_group_at(&state->fields, i) < stored->group_name_count &&
                 pt_birth_time_at(&state->fields, i) <= now &&
                 is_within(pt_temperature_at(&state->fields, i), 0, 2 * PT_HOTTEST);
    return valid;
}

/* As kernels/physics/space.h needs them. The allowance is for radii rounded to single precision. */
static bool has_valid_units(const pt_snapshot *snapshot, const pt_scene *stored) {
    double diameter = 0;
    for (size_t i = 0; i < snapshot->state.particle_count; i++)
        diameter = fmax(diameter, 2.0 * snapshot->state.particles[i].radius * (1 - 1e-6));
    bool valid = true;
    for (int axis = 0; axis < 3; axis++) {
        const double span = snapshot->unit[axis] * (double)PT_SPAN;
        const double spans = pt_domain_length(stored, axis) / span;
        const bool is_wide_enough = span >= 8 * diameter;
        valid = valid && is_within(snapshot->largest_ever, 0, PT_RADII.high) && span > 0 &&
                span <= WIDEST_SPAN &&
                (stored->periodic[axis] ? fabs(spans - rint(spans)) <= PT_ROUNDING * spans &&
                                              (is_wide_enough || (rint(spans) == 1 && span >= 2 * diameter))
                                        : is_wide_enough);
    }
    return valid;
}

static bool has_valid_positions(const pt_snapshot *snapshot, const pt_scene *stored) {
    bool valid = true;
    for (int axis = 0; axis < 3; axis++) {
        const double unit = snapshot->unit[axis];
        const bool is_periodic = stored->periodic[axis];
        const double period = rint(pt_domain_length(stored, axis) / unit / (double)PT_SPAN) * (double)PT_SPAN;
        const double low = is_periodic ? 0 : stored->domain_min[axis] / unit - 1;
        const double high = is_periodic ? period - 1 : pt_domain_end(stored, axis) / unit + 1;
        for (size_t i = 0; i < snapshot->state.particle_count; i++)
            valid &= is_within((double)snapshot->state.particles[i].position[axis], low, high);
    }
    return valid;
}

/* How many contacts a sphere can have with its partner. */
static uint32_t most_contacts(const pt_state *state, const pt_scene *stored, uint32_t owner,
                              pt_sphere_id partner) {
    if ((partner.id & PT_WALL_PARTNER) == 0) {
        const uint32_t i = pt_find_particle(state, partner.id);
        return partner.id != owner && i != PT_NONE && pt_is_member_of(state, stored, i, partner.member);
    }
    const uint32_t wall = (partner.id & ~PT_WALL_PARTNER) / PT_FACES_PER_WALL;
    if (wall >= stored->wall_count || partner.member != 0)
        return 0;
    const pt_wall_shape shape = stored->walls[wall].shape;
    return pt_is_sheet(shape) ? PT_MOST_SHEET_CONTACTS : 1;
}

/* Plain partners come first, then members, and then walls. */
static int compare_histories(const pt_sphere_id a[2], const pt_sphere_id b[2]) {
    const int a_kind = a[1].id >= PT_WALL_PARTNER ? 2 : a[1].member > 0;
    const int b_kind = b[1].id >= PT_WALL_PARTNER ? 2 : b[1].member > 0;
    const bool have_one_owner = a[0].id == b[0].id && a[0].member == b[0].member;
    return have_one_owner && a_kind != b_kind ? a_kind - b_kind : pt_compare_pairs(a, b);
}

static bool has_valid_histories(const pt_state *state, const pt_scene *stored) {
    size_t owner = 0; /* both are in the order of ids, so it only moves on */
    pt_sphere_id last[2] = {{0}};
    uint32_t contacts = 0;
    for (size_t k = 0; k < state->history_count; k++) {
        const pt_stored_history *history = &state->histories[k];
        const pt_sphere_id pair[2] = {pt_history_side(state, k, 0), pt_history_side(state, k, 1)};
        const int order = compare_histories(last, pair);
        while (owner < state->particle_count && state->particles[owner].id < history->owner)
            owner++;
        contacts = order == 0 ? contacts + 1 : 1;
        if (owner == state->particle_count || state->particles[owner].id != history->owner ||
            !pt_is_member_of(state, stored, owner, pair[0].member) || order > 0 ||
            contacts > most_contacts(state, stored, history->owner, pair[1]) ||
            !pt_is_finite_history(history->values, history->normal))
            return false;
        memcpy(last, pair, sizeof last);
    }
    return true;
}

static bool has_valid_flow(const pt_snapshot *snapshot, const pt_scene *stored) {
    bool valid = snapshot->feed_count == stored->emitter_count && snapshot->sink_count == stored->sink_count;
    for (uint32_t k = 0; valid && k < stored->emitter_count; k++) {
        const pt_feed *feed = &snapshot->ledger.feeds[k];
        const pt_emitted *given = &feed->given;
        valid = given->count <= snapshot->ledger.emitted && isfinite(given->mass) && given->mass >= 0 &&
                isfinite(given->shortfall) && isfinite(feed->origin_time) && feed->origin_time >= 0 &&
                is_within(feed->origin_amount, 0, fmax(given->mass, (double)given->count));
    }
    for (uint32_t k = 0; valid && k < stored->sink_count; k++)
        valid = pt_sum_value(&snapshot->state.sunk_mass[k]) >= 0;
    return valid;
}

static bool has_valid_loads(const pt_state *state, const pt_scene *stored) {
    const pt_load_totals *loads = &state->loads;
    return loads->steps <= state->step &&
           (loads->row_count == 0 ||
            loads->row_count == pt_load_rows(stored->model.features, stored->wall_count));
}

static bool has_valid_measures(const pt_measurements *measured, const pt_scene *stored) {
    bool valid = measured->count == stored->map_count + stored->field_count;
    size_t sums = 0;
    for (size_t k = 0; valid && k < measured->count; k++) {
        const pt_measure_state *one = &measured->at[k];
        valid = !__builtin_add_overflow(sums, one->sum_count, &sums) &&
                is_within(one->quantum, 1e-100, 1e100) && is_within(one->tick, 1e-100, LONGEST_DT) &&
                is_within(one->began, 0, 1e100);
    }
    for (size_t k = 0; k < measured->sum_count; k++)
        valid &= pt_is_sound_word(measured->high[k]);
    return valid && (measured->sum_count == 0 || measured->sum_count == sums);
}

static bool has_valid_drives(const pt_state *state, const pt_scene *stored) {
    for (const pt_drive_state *drive = state->drives; drive < state->drives + state->drive_count; drive++) {
        double numbers[PT_DRIVE_NUMBERS];
        pt_drive_numbers(drive, numbers);
        bool valid = drive->wall < stored->wall_count && stored->walls[drive->wall].leader == drive->wall &&
                     (drive == state->drives || drive->wall > drive[-1].wall) &&
                     pt_is_turn(drive->departure.turn) &&
                     (stored->walls[drive->wall].body == NULL || pt_is_turn(drive->body.turn));
        for (size_t k = 0; k < PT_DRIVE_NUMBERS; k++)
            valid &= is_within(numbers[k], -WIDEST_SPAN, WIDEST_SPAN);
        if (!valid)
            return false;
    }
    return true;
}

static bool is_valid_grid(const pt_flow_grid *grid) {
    const double points = (double)grid->points[0] * grid->points[1] * grid->points[2];
    bool valid = points <= PT_MOST_FLOW_POINTS;
    for (int axis = 0; axis < 3; axis++)
        valid &= is_within(grid->min[axis], -WIDEST_SPAN, WIDEST_SPAN) &&
                 is_within(grid->max[axis], grid->min[axis], WIDEST_SPAN) &&
                 (grid->points[axis] > 1) == (grid->max[axis] > grid->min[axis]);
    for (size_t k = 0; valid && k < pt_flow_point_count(grid); k++)
        valid = isfinite(pt_dot(grid->at[k].velocity, grid->at[k].velocity));
    return valid;
}

static bool insist(bool is_valid, const char *part, const char *path, pt_error *error) {
    return is_valid || REFUSE_DAMAGED(error, path, "%s is not valid", part);
}

bool pt_check_snapshot(const pt_snapshot *snapshot, const pt_scene *stored, const char *path,
                       pt_error *error) {
    const pt_column corners = {"", "", PT_FLOAT32, 9, snapshot->triangle_count, snapshot->corners};
    const pt_column remainders = {"", "", PT_FLOAT64, 9, snapshot->triangle_count, snapshot->remainders};
    return insist(has_valid_clock(snapshot, stored), "its clock", path, error) &&
           insist(has_valid_counts(snapshot), "a count in its ledger", path, error) &&
           insist(has_valid_particles(snapshot, stored), "a particle", path, error) &&
           insist(has_valid_fields(&snapshot->state, stored), "a field of a particle", path, error) &&
           insist(pt_has_valid_shapes(&snapshot->state, stored), "a clump", path, error) &&
           insist(pt_has_valid_bonds(&snapshot->state, stored), "a bond", path, error) &&
           insist(has_valid_units(snapshot, stored), "a unit of its positions", path, error) &&
           insist(has_valid_positions(snapshot, stored), "a position", path, error) &&
           insist(has_valid_histories(&snapshot->state, stored), "a contact", path, error) &&
           insist(has_valid_flow(snapshot, stored), "an emitter or a sink", path, error) &&
           insist(has_valid_loads(&snapshot->state, stored), "a mean load", path, error) &&
           insist(has_valid_drives(&snapshot->state, stored), "a driven wall", path, error) &&
           insist(has_valid_measures(&snapshot->state.measured, stored), "a map or a field", path, error) &&
           insist(is_valid_grid(&snapshot->flow), "the flow of its fluid", path, error) &&
           insist(is_finite(corners) && is_finite(remainders), "a mesh", path, error);
}
