/* What is read off a simulation at one step: statistics, particles and contacts. */
#include "sim/run/sim.h"

#include <stdlib.h>

#define PLACES_AHEAD 16U

void pt_forget_observed(pt_sim *sim) {
    sim->observed = false;
    free(sim->particles);
    sim->particles = NULL;
    free(sim->contacts);
    sim->contacts = NULL;
}

bool pt_observe_sim(pt_sim *sim) {
    const pt_readings readings = {(double(*)[6])sim->wall_loads, sim->sink_masses, sim->probe_tallies};
    sim->observed = sim->observed || pt_observe_engine(&sim->engine, &sim->totals, readings);
    return sim->observed;
}

static double mean(double sum, double weight) {
    return weight > 0 ? sum / weight : NAN;
}

static pt_probe_reading read_probe(const pt_scene *scene, const pt_probe *probe,
                                   const pt_probe_tally *tally) {
    const double volume = pt_tile_count(scene) * pt_region_volume(scene, &probe->region);
    pt_probe_reading reading = {.count = tally->count,
                                .mass = pt_sum_value(&tally->mass),
                                .packing = mean(pt_sum_value(&tally->volume), volume),
                                .coordination = mean((double)tally->contacts, (double)tally->mobile)};
    for (int axis = 0; axis < 3; axis++) {
        reading.position[axis] = probe->middle[axis] + mean(pt_sum_value(&tally->moment[axis]), reading.mass);
        reading.velocity[axis] = mean(pt_sum_value(&tally->moment[3 + axis]), reading.mass);
    }
    return reading;
}

pt_status pt_sim_stats(pt_sim *sim, pt_stats *stats, pt_error *error) {
    if (!pt_observe_sim(sim))
        return pt_sim_failure(sim, error);
    const pt_sim_info info = pt_sim_describe(sim);
    const pt_scene *scene = sim->scene;
    for (uint32_t k = 0; k < scene->probe_count; k++)
        sim->probes[k] = read_probe(scene, &scene->model.probes[k], &sim->probe_tallies[k]);
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        sim->emitted[k] = sim->ledger.feeds[k].given;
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
                        .emitters = sim->emitted};
    return PT_OK;
}

pt_particle pt_particle_of(const pt_space *space, const pt_particle_record *record) {
    pt_particle particle = {.velocity = {record->velocity.x, record->velocity.y, record->velocity.z},
                            .spin = {record->spin.x, record->spin.y, record->spin.z},
                            .radius = record->radius,
                            .id = record->id,
                            .material = record->material,
                            .frozen = record->frozen != 0};
    pt_to_metres(space, record->position, particle.position);
    return particle;
}

/* Reading in the device's order and writing each particle to its rank misses the cache once for each, where
 * reading in the order of the ids would miss it four times. */
bool pt_order_particles(const pt_observed *seen, pt_ordering spare, pt_particle *particles) {
    const pt_arrays *arrays = &seen->arrays;
    uint32_t living = 0;
    for (uint32_t i = 0; i < arrays->count; i++)
        living += !pt_is_removed(arrays->states.place[i]);
    if (!pt_order_living(arrays, spare.keys))
        return false;
    for (uint32_t k = 0; k < living; k++)
        spare.ranks[(uint32_t)spare.keys[k]] = k;
    for (uint32_t i = 0; i < arrays->count; i++) {
        if (i + PLACES_AHEAD < arrays->count)
            __builtin_prefetch(&particles[spare.ranks[i + PLACES_AHEAD]], 1);
        if (pt_is_removed(arrays->states.place[i]))
            continue;
        const pt_particle_record record = pt_pack_particle(&seen->space, arrays, i);
        particles[spare.ranks[i]] = pt_particle_of(&seen->space, &record);
    }
    return true;
}

static pt_particle *particles_of(const pt_observed *seen) {
    const pt_ordering spare = {calloc(seen->capacity, sizeof *spare.keys),
                               calloc(seen->capacity, sizeof *spare.ranks)};
    pt_particle *particles = calloc(seen->capacity, sizeof *particles);
    if (spare.keys == NULL || spare.ranks == NULL || particles == NULL ||
        !pt_order_particles(seen, spare, particles)) {
        free(particles);
        particles = NULL;
    }
    free(spare.keys);
    free(spare.ranks);
    return particles;
}

pt_status pt_sim_frame(pt_sim *sim, pt_frame *frame, pt_error *error) {
    if (sim->particles == NULL) {
        pt_observed seen = {0};
        const bool copied = pt_observe_sim(sim) && pt_download_observed(&sim->engine, &seen);
        sim->particles = copied ? particles_of(&seen) : NULL;
        pt_free_observed(&seen);
        if (!copied)
            return pt_sim_failure(sim, error);
    }
    const pt_sim_info info = pt_sim_describe(sim);
    *frame = (pt_frame){info.step, info.time, info.particles, sim->particles};
    return sim->particles != NULL ? PT_OK : pt_sim_lacks(sim, info.particles * sizeof(pt_particle), error);
}

static int by_owner_and_rank(const void *first, const void *second) {
    const pt_contact_record *a = first;
    const pt_contact_record *b = second;
    return a->owner != b->owner ? (a->owner < b->owner ? -1 : 1) : (a->rank > b->rank) - (a->rank < b->rank);
}

static pt_contact_force contact_of(const pt_contact_record *record) {
    const bool with_wall = (record->partner & PT_WALL_PARTNER) != 0;
    const int32_t partner = (int32_t)(record->partner & ~PT_WALL_PARTNER);
    const double *centre = record->centre;
    const pt_vec3 normal = record->normal_force;
    const pt_vec3 tangential = record->tangential_force;
    const pt_vec3 to_point = record->to_point;
    const pt_vec3 to_partner = record->to_partner;
    return (pt_contact_force){
        .ends = {{centre[0], centre[1], centre[2]},
                 {centre[0] + to_partner.x, centre[1] + to_partner.y, centre[2] + to_partner.z}},
        .point = {centre[0] + to_point.x, centre[1] + to_point.y, centre[2] + to_point.z},
        .normal_force = {normal.x, normal.y, normal.z},
        .tangential_force = {tangential.x, tangential.y, tangential.z},
        .force = pt_dot(normal, to_partner) > 0 ? -pt_length(normal) : pt_length(normal),
        .overlap = record->overlap,
        .id = record->owner,
        .partner = with_wall ? -1 : partner,
        .wall = with_wall ? partner : -1};
}

pt_contact_force *pt_order_contacts(pt_contact_record *records, uint32_t count) {
    qsort(records, count, sizeof *records, by_owner_and_rank);
    pt_contact_force *contacts = calloc((size_t)count + 1, sizeof *contacts);
    for (uint32_t k = 0; contacts != NULL && k < count; k++)
        contacts[k] = contact_of(&records[k]);
    return contacts;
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
