/* What is read off a simulation at one step: statistics, particles and contacts. */
#include "sim/run/sim.h"

#include <stdlib.h>

#define PREFETCH_DISTANCE 16U
#define CACHE_LINE 64U /* which one pt_particle fills */

void pt_forget_observed(pt_sim *sim) {
    sim->observed = false;
    pt_free_particle_table(&sim->table);
    for (size_t k = 0; k < PT_COUNT_OF(sim->columns); k++) {
        free(sim->columns[k]);
        sim->columns[k] = NULL;
    }
    free(sim->contacts);
    sim->contacts = NULL;
}

bool pt_observe_sim(pt_sim *sim) {
    const pt_readings readings = {sim->loads,         sim->wall_heat, sim->sink_masses,
                                  sim->probe_tallies, sim->intact,    sim->broken};
    sim->observed = sim->observed || pt_observe_engine(&sim->engine, &sim->totals, readings);
    return sim->observed;
}

pt_status pt_sim_stats(pt_sim *sim, pt_stats *stats, pt_error *error) {
    if (!pt_observe_sim(sim) || !pt_read_wall_loads(sim) || !pt_read_probes(sim))
        return pt_sim_failure(sim, error);
    pt_read_wall_states(sim);
    const pt_sim_info info = pt_sim_describe(sim);
    const pt_scene *scene = sim->scene;
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        sim->emitted[k] = sim->ledger.feeds[k].given;
    for (uint32_t k = 0; k < scene->bond_count; k++)
        sim->bond_counts[k] = (pt_bond_counts){sim->intact[k], sim->broken[k]};
    *stats = (pt_stats){.step = info.step,
                        .count = info.particles,
                        .contacts = sim->totals.contacts,
                        .emitted = sim->ledger.emitted,
                        .removed = sim->engine.removed,
                        .lost = sim->engine.lost,
                        .time = info.time,
                        .mass = sim->totals.mass,
                        .kinetic_energy = sim->totals.kinetic_energy,
                        .rotational_energy = sim->totals.rotational_energy,
                        .max_overlap = sim->totals.max_overlap,
                        .max_speed = sim->totals.max_speed,
                        .wall_loads = sim->wall_loads,
                        .sink_masses = sim->sink_masses,
                        .probes = sim->probes,
                        .emitters = sim->emitted,
                        .mean_loads = sim->mean_loads,
                        .wall_states = sim->wall_states,
                        .bonds = sim->bond_counts,
                        .fragments = sim->totals.fragments,
                        .largest_fragment = sim->totals.largest_fragment};
    return PT_OK;
}

/* The table gets the same fields as the copy. */
static bool reserve(pt_particle_table *table, const pt_observed *seen) {
    if (table->capacity < seen->capacity) {
        free(table->particles);
        table->particles = aligned_alloc(CACHE_LINE, seen->capacity * sizeof *table->particles);
        table->capacity = table->particles != NULL ? seen->capacity : 0;
        pt_advise_huge_pages(table->particles, table->capacity * sizeof *table->particles);
    }
    for (pt_particle_field field = 0; field < PT_PARTICLE_FIELD_COUNT; field++) {
        const bool is_used = seen->arrays.fields.at[field] != NULL;
        void *values =
            is_used ? realloc(table->fields.at[field], seen->capacity * pt_field_size(field)) : NULL;
        if (is_used && values == NULL)
            return false;
        if (!is_used)
            free(table->fields.at[field]);
        table->fields.at[field] = values;
    }
    return table->particles != NULL;
}

/* Reading in the device's order and writing each particle to its rank misses the cache once for each, where
 * reading in the order of the ids would miss it four times. */
bool pt_order_particles(const pt_observed *seen, pt_particle_table *table) {
    const pt_arrays *arrays = &seen->arrays;
    uint32_t *ranks = malloc(seen->capacity * sizeof *ranks);
    const bool done = ranks != NULL && pt_rank_by_id(arrays, ranks) && reserve(table, seen);
    for (uint32_t i = 0; done && i < arrays->count; i++) {
        if (i + PREFETCH_DISTANCE < arrays->count && ranks[i + PREFETCH_DISTANCE] != PT_NONE)
            __builtin_prefetch(&table->particles[ranks[i + PREFETCH_DISTANCE]], 1);
        if (ranks[i] == PT_NONE)
            continue;
        const pt_particle_record record = pt_pack_particle(&seen->space, arrays, i);
        table->particles[ranks[i]] = pt_particle_of(&seen->space, &record);
    }
    /* In a loop of their own, many of these misses overlap. */
    for (uint32_t i = 0; done && i < arrays->count; i++)
        if (ranks[i] != PT_NONE)
            pt_copy_fields(&arrays->fields, i, &table->fields, ranks[i]);
    free(ranks);
    return done;
}

bool pt_fetch_particles(pt_sim *sim, pt_error *error) {
    if (sim->table.particles != NULL)
        return true;
    const pt_sim_info info = pt_sim_describe(sim);
    sim->table = (pt_particle_table){.step = info.step, .time = info.time, .count = info.particles};
    pt_observed seen = {0};
    const bool copied = pt_observe_sim(sim) && pt_download_observed(&sim->engine, &seen);
    const bool done = copied && pt_order_particles(&seen, &sim->table);
    pt_free_observed(&seen);
    if (done)
        return true;
    pt_free_particle_table(&sim->table);
    return (copied ? pt_sim_lacks(sim, info.particles * sizeof(pt_particle), error)
                   : pt_sim_failure(sim, error)) == PT_OK;
}

pt_status pt_sim_frame(pt_sim *sim, pt_frame *frame, pt_error *error) {
    if (!pt_fetch_particles(sim, error))
        return error->status;
    *frame = (pt_frame){sim->table.step, sim->table.time, sim->table.count, sim->table.particles};
    return PT_OK;
}

pt_status pt_sim_contacts(pt_sim *sim, pt_contact_forces *forces, pt_error *error) {
    pt_contact_record *records = NULL;
    uint32_t count = 0;
    if (!pt_observe_sim(sim) || !pt_download_contacts(&sim->engine, &records, &count)) {
        free(records);
        return pt_sim_failure(sim, error);
    }
    free(sim->contacts);
    sim->contacts = pt_order_contacts(records, count);
    free(records);
    *forces = (pt_contact_forces){count, sim->contacts};
    return sim->contacts != NULL ? PT_OK : pt_sim_lacks(sim, count * sizeof(pt_contact_force), error);
}
