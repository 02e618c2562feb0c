/* Holding a run against the plain loop. */
#include "sim/run/sim.h"
#include "sim/scene/bonds.h"
#include "tests/exactness/plain_loop.h"

#define MOST_ARRIVALS 1000

static grain grain_at(const pt_state *state, size_t i) {
    const pt_fields *fields = &state->fields;
    const pt_vec3 *momenta = fields->at[PT_MOMENTUM];
    return (grain){state->particles[i],
                   pt_group_at(fields, i),
                   pt_shape_at(fields, i),
                   pt_orientation_of(fields, i),
                   {pt_remainder_at(fields, 2 * i), pt_remainder_at(fields, 2 * i + 1)},
                   momenta != NULL ? momenta[i] : pt_zero(),
                   state->step,
                   pt_temperature_at(fields, i),
                   0};
}

static void note_arrivals(trial run, arrivals *seen) {
    const uint32_t known = seen->count > 0 ? seen->grains[seen->count - 1].record.id : 0;
    pt_state state = {0};
    if (run.sim->ledger.highest_id > known)
        assert_true(pt_download_state(&run.sim->engine, &state));
    for (size_t i = 0; i < state.particle_count && seen->count < MOST_ARRIVALS; i++)
        if (state.particles[i].id > known)
            seen->grains[seen->count++] = grain_at(&state, i);
    for (size_t k = 0; k < state.bond_count && seen->bond_count < MOST_ARRIVALS; k++)
        if (state.bonds[k].pair[0].id > known && !run.scene->bonds[state.bonds[k].law].cements)
            seen->bonds[seen->bond_count++] = state.bonds[k];
    pt_free_state(&state);
    assert_true(seen->count < MOST_ARRIVALS && seen->bond_count < MOST_ARRIVALS);
}

/* Takes the steps. */
static arrivals watch_arrivals(trial run, uint64_t steps) {
    const uint64_t piece = run.scene->emitter_count > 0 ? 1 : steps;
    arrivals seen = {.grains = take(MOST_ARRIVALS, sizeof(grain)),
                     .bonds = take(MOST_ARRIVALS, sizeof(pt_stored_bond))};
    note_arrivals(run, &seen);
    for (uint64_t step = 0; step < steps; step += piece) {
        advance(run, piece);
        note_arrivals(run, &seen);
    }
    return seen;
}

static bool same_rows(const void *a, size_t in_a, const void *b, size_t in_b, size_t size) {
    return in_a == in_b && (in_a == 0 || memcmp(a, b, in_a * size) == 0);
}

#define SAME_ROWS(rows, count) same_rows(a->rows, a->count, b->rows, b->count, sizeof *a->rows)

static bool same_turns(const pt_state *a, const pt_state *b) {
    bool same = true;
    for (size_t i = 0; i < a->particle_count; i++) {
        const grain x = grain_at(a, i);
        const grain y = grain_at(b, i);
        same &= same_rows(&x.orientation, 1, &y.orientation, 1, sizeof x.orientation) &&
                same_rows(x.remainder, 1, y.remainder, 1, sizeof x.remainder) &&
                same_rows(&x.momentum, 1, &y.momentum, 1, sizeof x.momentum);
    }
    return same;
}

static bool same_members(const pt_state *a, const pt_state *b) {
    bool same = true;
    for (size_t k = 0; k < 2 * a->history_count; k++)
        same &=
            pt_history_side(a, k / 2, (int)(k % 2)).member == pt_history_side(b, k / 2, (int)(k % 2)).member;
    return same;
}

/* NULL if there is none. */
static const char *difference(const pt_model *model, const pt_state *a, const pt_state *b) {
    if (a->lost != b->lost || a->removed != b->removed || !SAME_ROWS(particles, particle_count))
        return "particles";
    if (!same_turns(a, b))
        return "orientations or momenta";
    for (size_t i = 0; i < a->particle_count; i++)
        if (grain_at(a, i).temperature != grain_at(b, i).temperature)
            return "temperatures";
    if (!SAME_ROWS(histories, history_count) || !same_members(a, b))
        return "histories";
    if (!SAME_ROWS(bonds, bond_count) || !SAME_ROWS(broken, bond_law_count))
        return "bonds";
    if (!SAME_ROWS(cracks, crack_count))
        return "cracks";
    return same_rows(a->sunk_mass, model->sink_count, b->sunk_mass, model->sink_count, sizeof(pt_exact_sum))
               ? NULL
               : "masses in the sinks";
}

plain_result check_against_plain_loop(trial run, uint64_t steps, const char *what) {
    const plain_result plain = run_plain_loop(run.scene, watch_arrivals(run, steps), steps);
    pt_scene *saved = load_file(save(run, "all-pairs.snap"), NULL);
    const char *differing = difference(&saved->model, &saved->state, &plain.state);
    if (differing != NULL)
        give_up("the %s differ from the plain loop's in %s", differing, what);
    pt_scene_free(saved);
    stop(run);
    return plain;
}

void add_events(plain_result *total, const plain_result *more) {
#define ADD(name) total->name += more->name;
    PLAIN_EVENTS(ADD)
    PLAIN_LAW_EVENTS(ADD)
}

static void assert_none_lacking(const char *lacking) {
    if (lacking[0] != '\0')
        give_up("too quiet to show anything, with no:%s", lacking);
}

#define NOTE_IF_LACKING(name) lacking = result->name > 0 ? lacking : text("%s " #name, lacking);

void assert_all_happened(const plain_result *result) {
    const char *lacking = "";
    PLAIN_EVENTS(NOTE_IF_LACKING)
    assert_none_lacking(lacking);
}

void assert_all_laws_acted(const plain_result *result) {
    const char *lacking = "";
    PLAIN_LAW_EVENTS(NOTE_IF_LACKING)
    assert_none_lacking(lacking);
}
