/* The columns of a snapshot. Writing and reading both follow this list. */
#include "sim/snapshot/format.h"

#include "sim/base/pages.h"

#include <stdlib.h>

typedef enum table {
    SCALARS,
    YAML,
    PARTICLES,
    HISTORIES,
    HISTORY_MEMBERS,
    BONDS,
    CRACKS,
    BOND_LAWS,
    FEEDS,
    SINKS,
    DRIVES,
    LOADS,
    MEASURES,
    LOW_WORDS,
    HIGH_WORDS,
    MESHES,
    TRIANGLES,
    REMAINDERS,
    FLOW,
    TABLES
} table;

#define MEMBER(record, member) offsetof(record, member), sizeof((record *)NULL)->member
#define SCALAR(member) SCALARS, MEMBER(pt_snapshot, member)
#define PARTICLE(member) PARTICLES, MEMBER(pt_particle_record, member)
#define HISTORY(member) HISTORIES, MEMBER(pt_stored_history, member)
#define BOND(member) BONDS, MEMBER(pt_stored_bond, member)
#define CRACK(member) CRACKS, MEMBER(pt_stored_crack, member)
#define FEED(member) FEEDS, MEMBER(pt_feed, member)
#define DRIVE(member) DRIVES, MEMBER(pt_drive_state, member)
#define MEASURE(member) MEASURES, MEMBER(pt_measure_state, member)
#define LAW_HISTORY(type, name, unit) {"history." #name, unit, PT_FLOAT32, HISTORY(values.name)},
#define CRACK_HISTORY(type, name, unit) {"crack." #name, unit, PT_FLOAT32, CRACK(crack.springs.name)},

static const struct member {
    const char *name, *unit;
    pt_type type;
    table table;
    size_t offset, size; /* in a row of its table */
} members[] = {{"clock.step", "", PT_UINT64, SCALAR(state.step)},
               {"clock.origin_step", "", PT_UINT64, SCALAR(clock.origin_step)},
               {"clock.origin_time", "s", PT_FLOAT64, SCALAR(clock.origin_time)},
               {"clock.last_dt", "s", PT_FLOAT64, SCALAR(state.last_dt)},
               {"ledger.highest_id", "", PT_UINT64, SCALAR(ledger.highest_id)},
               {"ledger.emitted", "", PT_UINT64, SCALAR(ledger.emitted)},
               {"ledger.removed", "", PT_UINT64, SCALAR(state.removed)},
               {"ledger.lost", "", PT_UINT64, SCALAR(state.lost)},
               {"space.unit", "m", PT_FLOAT64, SCALAR(unit)},
               {"cohesion.radius", "m", PT_FLOAT64, SCALAR(largest_ever)},
               {"rows.scene", "", PT_UINT64, SCALAR(yaml.size)},
               {"rows.particle", "", PT_UINT64, SCALAR(state.particle_count)},
               {"rows.history", "", PT_UINT64, SCALAR(state.history_count)},
               {"rows.emitter", "", PT_UINT64, SCALAR(feed_count)},
               {"rows.sink", "", PT_UINT64, SCALAR(sink_count)},
               {"rows.mesh", "", PT_UINT64, SCALAR(mesh_count)},
               {"rows.triangle", "", PT_UINT64, SCALAR(triangle_count)},
               {"rows.load", "", PT_UINT64, SCALAR(state.loads.row_count)},
               {"rows.drive", "", PT_UINT64, SCALAR(state.drive_count)},
               {"rows.measure", "", PT_UINT64, SCALAR(state.measured.count)},
               {"rows.sum", "", PT_UINT64, SCALAR(state.measured.sum_count)},
               {"rows.bond", "", PT_UINT64, SCALAR(state.bond_count)},
               {"rows.crack", "", PT_UINT64, SCALAR(state.crack_count)},
               {"rows.bond_law", "", PT_UINT64, SCALAR(state.bond_law_count)},
               {"load.steps", "", PT_UINT64, SCALAR(state.loads.steps)},
               {"flow.min", "m", PT_FLOAT64, SCALAR(flow.min)},
               {"flow.max", "m", PT_FLOAT64, SCALAR(flow.max)},
               {"flow.points", "", PT_UINT32, SCALAR(flow.points)},
               {"scene.yaml", "", PT_UINT8, YAML, 0, 1},
               {"id", "", PT_UINT32, PARTICLE(id)},
               {"position", "space.unit", PT_INT64, PARTICLE(position)},
               {"velocity", "m/s", PT_FLOAT32, PARTICLE(velocity)},
               {"spin", "rad/s", PT_FLOAT32, PARTICLE(spin)},
               {"radius", "m", PT_FLOAT32, PARTICLE(radius)},
               {"material", "", PT_UINT32, PARTICLE(material)},
               {"frozen", "", PT_UINT32, PARTICLE(frozen)},
               {"emitter.count", "", PT_UINT64, FEED(given.count)},
               {"emitter.mass", "kg", PT_FLOAT64, FEED(given.mass)},
               {"emitter.shortfall", "", PT_FLOAT64, FEED(given.shortfall)},
               {"emitter.origin_time", "s", PT_FLOAT64, FEED(origin_time)},
               {"emitter.origin_amount", "", PT_FLOAT64, FEED(origin_amount)},
               {"sink.mass", "kg", PT_INT64, SINKS, MEMBER(pt_exact_sum, bin)},
               {"load.sums", "", PT_INT64, LOADS, 0, sizeof(pt_exact_sum[PT_LOAD_PARTS])},
               {"drive.wall", "", PT_UINT64, DRIVE(wall)},
               {"drive.turn", "", PT_FLOAT64, DRIVE(departure.turn)},
               {"drive.shift", "m", PT_FLOAT64, DRIVE(departure.shift)},
               {"stroke.shift", "m", PT_FLOAT64, DRIVE(stroke.shift)},
               {"stroke.velocity", "m/s", PT_FLOAT64, DRIVE(stroke.velocity)},
               {"servo.memory", "", PT_FLOAT64, DRIVE(memory)},
               {"body.centre", "m", PT_FLOAT64, DRIVE(body.centre)},
               {"body.velocity", "m/s", PT_FLOAT64, DRIVE(body.velocity)},
               {"body.turn", "", PT_FLOAT64, DRIVE(body.turn)},
               {"body.angles", "rad", PT_FLOAT64, DRIVE(body.angles)},
               {"body.spin", "rad/s", PT_FLOAT64, DRIVE(body.spin)},
               {"body.momentum", "m2/s", PT_FLOAT64, DRIVE(body.momentum)},
               {"measure.name", "", PT_UINT64, MEASURE(name)},
               {"measure.key", "", PT_UINT64, MEASURE(key)},
               {"measure.sums", "", PT_UINT64, MEASURE(sum_count)},
               {"measure.quantum", "", PT_FLOAT64, MEASURE(quantum)},
               {"measure.began", "s", PT_FLOAT64, MEASURE(began)},
               {"measure.tick", "s", PT_FLOAT64, MEASURE(tick)},
               {"measure.ticks", "measure.tick", PT_UINT64, MEASURE(ticks)},
               {"sum.low", "measure.quantum", PT_INT64, LOW_WORDS, 0, sizeof(uint64_t)},
               {"sum.high", "", PT_INT64, HIGH_WORDS, 0, sizeof(uint64_t)},
               {"mesh.triangles", "", PT_UINT32, MESHES, MEMBER(pt_facets, count)},
               {"triangle.corners", "", PT_FLOAT32, TRIANGLES, 0, sizeof(float[3][3])},
               {"triangle.remainders", "", PT_FLOAT64, REMAINDERS, 0, sizeof(double[3][3])},
               {"flow.velocity", "m/s", PT_FLOAT32, FLOW, MEMBER(pt_flow_point, velocity)},
               {"history.owner", "", PT_UINT32, HISTORY(owner)},
               {"history.partner", "", PT_UINT32, HISTORY(partner)},
               {"history.normal", "", PT_FLOAT32, HISTORY(normal)},
               {"history.members", "", PT_UINT32, HISTORY_MEMBERS, 0, sizeof(uint32_t[2])},
               {"bond_law.broken", "", PT_UINT64, BOND_LAWS, 0, sizeof(uint64_t)},
               {"bond.pair", "", PT_UINT32, BOND(pair)},
               {"bond.law", "", PT_UINT32, BOND(law)},
               {"bond.rest", "", PT_INT32, BOND(beam.rest)},
               {"bond.turn", "", PT_FLOAT32, BOND(beam.turn)},
               {"crack.pair", "", PT_UINT32, CRACK(pair)},
               {"crack.size", "", PT_FLOAT32, CRACK(crack.size)},
               PT_HISTORY_VALUES(LAW_HISTORY) PT_SPRING_VALUES(CRACK_HISTORY)};

static_assert(PT_SAVED_FIELD_COUNT + PT_COUNT_OF(members) <= MOST_COLUMNS, "raise MOST_COLUMNS");

size_t pt_list_columns(const pt_snapshot *snapshot, pt_strided columns[MOST_COLUMNS]) {
    const pt_state *state = &snapshot->state;
    const pt_measurements *measured = &state->measured;
    const struct rows {
        const void *data;
        size_t count, stride;
    } tables[TABLES] = {
        [SCALARS] = {snapshot, 1, 0},
        [YAML] = {snapshot->yaml.data, snapshot->yaml.size, 1},
        [PARTICLES] = {state->particles, state->particle_count, sizeof *state->particles},
        [HISTORIES] = {state->histories, state->history_count, sizeof *state->histories},
        [HISTORY_MEMBERS] = {state->history_members, state->history_count, sizeof *state->history_members},
        [BONDS] = {state->bonds, state->bond_count, sizeof *state->bonds},
        [CRACKS] = {state->cracks, state->crack_count, sizeof *state->cracks},
        [BOND_LAWS] = {state->broken, state->bond_law_count, sizeof *state->broken},
        [FEEDS] = {snapshot->ledger.feeds, snapshot->feed_count, sizeof(pt_feed)},
        [SINKS] = {state->sunk_mass, snapshot->sink_count, sizeof *state->sunk_mass},
        [LOADS] = {state->loads.sums, state->loads.row_count, sizeof *state->loads.sums},
        [DRIVES] = {state->drives, state->drive_count, sizeof *state->drives},
        [MEASURES] = {measured->at, measured->count, sizeof *measured->at},
        [LOW_WORDS] = {measured->low, measured->sum_count, sizeof *measured->low},
        [HIGH_WORDS] = {measured->high, measured->sum_count, sizeof *measured->high},
        [MESHES] = {snapshot->meshes, snapshot->mesh_count, sizeof *snapshot->meshes},
        [TRIANGLES] = {snapshot->corners, snapshot->triangle_count, sizeof *snapshot->corners},
        [REMAINDERS] = {snapshot->remainders, snapshot->triangle_count, sizeof *snapshot->remainders},
        [FLOW] = {snapshot->flow.at, pt_flow_point_count(&snapshot->flow), sizeof *snapshot->flow.at}};
    size_t count = 0;
    for (pt_particle_field field = 0; field < PT_SAVED_FIELD_COUNT; field++)
        columns[count++] = pt_field_column(&state->fields, field, state->particle_count);
    for (const struct member *member = members; member < members + PT_COUNT_OF(members); member++) {
        const struct rows rows = tables[member->table];
        const size_t width = member->size / pt_type_size(member->type);
        const char *data = rows.data != NULL ? (const char *)rows.data + member->offset : NULL;
        columns[count++] =
            (pt_strided){{member->name, member->unit, member->type, width, rows.count, data}, rows.stride};
    }
    return count;
}

/* Every column is marked as required, since one is written only if it differs from its default. */
entry pt_entry_of(const pt_column *column, uint64_t offset) {
    entry line = {"", "", column->type, true, column->width, column->count, offset};
    snprintf(line.name, sizeof line.name, "%s", column->name);
    snprintf(line.unit, sizeof line.unit, "%s", column->unit);
    return line;
}

static void *large_array(size_t count, size_t size) {
    void *array = calloc(count + 1, size);
    pt_advise_huge_pages(array, count * size);
    return array;
}

static bool allocate_sums(pt_state *state) {
    pt_measurements *measured = &state->measured;
    measured->at = calloc(measured->count + 1, sizeof *measured->at);
    measured->low = large_array(measured->sum_count, sizeof *measured->low);
    measured->high = large_array(measured->sum_count, sizeof *measured->high);
    if (state->loads.row_count > 0)
        state->loads.sums = calloc(state->loads.row_count, sizeof *state->loads.sums);
    return measured->at != NULL && measured->low != NULL && measured->high != NULL &&
           (state->loads.sums != NULL || state->loads.row_count == 0);
}

static bool allocate_bonds(pt_state *state) {
    state->bonds = large_array(state->bond_count, sizeof *state->bonds);
    state->cracks = large_array(state->crack_count, sizeof *state->cracks);
    state->broken = calloc(state->bond_law_count + 1, sizeof *state->broken);
    return state->bonds != NULL && state->cracks != NULL && state->broken != NULL;
}

bool pt_allocate_snapshot(pt_snapshot *snapshot, pt_arena *arena, pt_error *error) {
    pt_state *state = &snapshot->state;
    state->particles = large_array(state->particle_count, sizeof *state->particles);
    state->histories = large_array(state->history_count, sizeof *state->histories);
    state->sunk_mass = calloc(snapshot->sink_count + 1, sizeof *state->sunk_mass);
    state->drives = calloc(state->drive_count + 1, sizeof *state->drives);
    snapshot->yaml.data = pt_arena_take(arena, snapshot->yaml.size + 1, 1);
    snapshot->ledger.feeds = pt_arena_take(arena, snapshot->feed_count, sizeof(pt_feed));
    snapshot->meshes = pt_arena_take(arena, snapshot->mesh_count, sizeof *snapshot->meshes);
    snapshot->corners = pt_arena_take(arena, snapshot->triangle_count, sizeof *snapshot->corners);
    snapshot->remainders = pt_arena_take(arena, snapshot->triangle_count, sizeof *snapshot->remainders);
    const size_t points = pt_flow_point_count(&snapshot->flow);
    snapshot->flow.at = points > 0 ? pt_arena_take(arena, points, sizeof *snapshot->flow.at) : NULL;
    return ((points == 0 || snapshot->flow.at != NULL) && state->particles != NULL &&
            state->histories != NULL && state->sunk_mass != NULL && state->drives != NULL &&
            snapshot->yaml.data != NULL && snapshot->ledger.feeds != NULL && snapshot->meshes != NULL &&
            snapshot->corners != NULL && snapshot->remainders != NULL && allocate_sums(state) &&
            allocate_bonds(state)) ||
           PT_NO_MEMORY(error);
}
