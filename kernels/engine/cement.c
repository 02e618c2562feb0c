/* An engine on the CPU finds the pairs: they are its neighbour lists, once each sphere is widened by the gap.
 */
#include "kernels/engine/cement.h"

#include "kernels/engine/clumps.h"
#include "kernels/engine/internal.h"

#include <stdlib.h>

typedef struct search {
    const pt_model *model;
    const pt_state *state;
    pt_cement cement;
    float widening;
    pt_force_args forces;
    uint32_t *ranks;
    pt_stored_bond *found; /* NULL while they are only counted */
    size_t count;
} search;

static bool is_of_side(const search *work, uint32_t i, int side) {
    return pt_is_counted(&work->forces.now, i, work->cement.material[side], work->cement.group[side]);
}

static bool is_cemented(const search *work, uint32_t i, uint32_t j) {
    const pt_place *places = work->forces.now.states.place;
    return ((is_of_side(work, i, 0) && is_of_side(work, j, 1)) ||
            (is_of_side(work, i, 1) && is_of_side(work, j, 0))) &&
           pt_is_within_gap(work->cement.gap,
                            pt_length(pt_separation(places[i], places[j], work->forces.unit)),
                            places[i].radius / work->widening, places[j].radius / work->widening);
}

static pt_sphere_at sphere_at(const search *work, uint32_t i) {
    return (pt_sphere_at){work->ranks[pt_whole_of(&work->forces.now, i)],
                          pt_sphere_id_of(&work->forces, i).member};
}

static void find_bonds_of(search *work, uint32_t i) {
    const pt_arrays *now = &work->forces.now;
    for (uint32_t k = now->pairs.start[i]; k < now->pairs.start[i + 1]; k++) {
        const uint32_t j = pt_entry_partner(now->pairs.entry[k]);
        if (!pt_owns_pair(now, i, j) || !is_cemented(work, i, j))
            continue;
        const bool is_first = pt_id_of(now, i) < pt_id_of(now, j);
        if (work->found != NULL)
            work->found[work->count] =
                pt_bond_between(work->model, work->state, sphere_at(work, is_first ? i : j),
                                sphere_at(work, is_first ? j : i), work->cement.law);
        work->count++;
    }
}

static bool add_bonds(const pt_engine *engine, search *work, pt_state *state) {
    work->forces = pt_engine_forces(engine, 0);
    const pt_arrays *now = &work->forces.now;
    work->ranks = pt_host_memory(engine->device, now->count, sizeof *work->ranks);
    uint32_t *by_id =
        work->ranks != NULL && pt_rank_by_id(now, work->ranks) ? pt_invert_ranks(engine, work->ranks) : NULL;
    for (uint32_t i = 0; by_id != NULL && i < now->spheres; i++)
        find_bonds_of(work, i);
    work->found = by_id != NULL ? pt_host_memory(engine->device, work->count, sizeof *work->found) : NULL;
    work->count = 0;
    for (size_t rank = 0; work->found != NULL && rank < state->particle_count; rank++)
        for (uint32_t k = 0; k < pt_count_spheres(now, by_id[rank]); k++)
            find_bonds_of(work, pt_sphere_of(now, by_id[rank], k));
    const bool done = work->found != NULL && pt_add_bonds(state, work->found, work->count);
    free(work->found);
    free(work->ranks);
    free(by_id);
    return done;
}

static bool search_widened(pt_device *device, search *work, pt_state *state) {
    const pt_model *given = work->model;
    pt_member *members = pt_copy_to_host(device, given->clumps.members, given->member_count, sizeof *members);
    pt_particle_record *particles =
        pt_copy_to_host(device, state->particles, state->particle_count, sizeof *particles);
    const pt_model model = {given->space,
                            given->features,
                            .material_count = given->material_count,
                            .laws = given->laws,
                            .densities = given->densities,
                            .shape_count = given->shape_count,
                            .member_count = given->member_count,
                            .bond_law_count = given->bond_law_count,
                            .clumps = {given->clumps.shapes, members},
                            .bond_laws = given->bond_laws};
    const pt_state widened = {.particle_count = state->particle_count,
                              .particles = particles,
                              .fields = state->fields,
                              .bond_count = state->bond_count,
                              .crack_count = state->crack_count,
                              .bonds = state->bonds,
                              .cracks = state->cracks};
    pt_engine engine = {.device = device};
    if (!pt_device_failed(device)) {
        for (uint32_t k = 0; k < model.member_count; k++)
            members[k].radius *= work->widening;
        for (size_t i = 0; i < state->particle_count; i++)
            particles[i].radius *= pt_shape_at(&state->fields, i) == PT_SPHERE ? work->widening : 1;
        pt_start_engine(&engine, device, &model, &widened, 0);
    }
    const bool done = !pt_device_failed(device) && add_bonds(&engine, work, state);
    pt_stop_engine(&engine);
    free(particles);
    free(members);
    return done;
}

bool pt_cement_state(const pt_model *model, pt_state *state, pt_cement cement, size_t main_memory) {
    if (state->particle_count == 0)
        return true;
    search work = {model, state, cement, .widening = (float)((1 + cement.gap) * (1 + 1e-5))};
    pt_device *device = pt_open_cpu_for(state->particle_count, main_memory);
    return device != NULL && search_widened(device, &work, state);
}

bool pt_cement_engine(pt_engine *engine, pt_cement cement) {
    const pt_cut first_cut = engine->first_cut;
    const pt_steering steering = engine->driving.steering;
    pt_state state;
    if (pt_download_state(engine, &state) && pt_download_loads(engine, &state.loads)) {
        if (pt_cement_state(engine->model, &state, cement, engine->device->main_memory))
            pt_restart_engine(engine, &state);
        else
            pt_device_lacks(engine->device, false, 0);
    }
    pt_free_state(&state);
    engine->first_cut = first_cut;
    engine->driving.steering = steering;
    return pt_is_well(engine);
}
