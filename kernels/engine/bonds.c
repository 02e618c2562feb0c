/* Bonds between the host's tables and the device's lists, and the fragments that they make. */
#include "kernels/engine/clumps.h"
#include "kernels/engine/layout.h"

#include <stdlib.h>

/* Counts it at `start[sphere + 1]`, or with `ends` puts it in its place, which that word then is. */
static void add_end(uint32_t *start, pt_bond_end *ends, uint32_t sphere, pt_bond_end end) {
    const uint32_t at = start[sphere + 1]++;
    if (ends != NULL)
        ends[at] = end;
}

static bool is_mobile(const pt_state *state, pt_sphere_id sphere) {
    return !state->particles[pt_find_particle(state, sphere.id)].frozen;
}

static void add_all_ends(const pt_layout *layout, uint32_t *start, pt_bond_end *ends) {
    const pt_state *state = layout->state;
    for (const pt_stored_bond *bond = state->bonds; bond < state->bonds + state->bond_count; bond++) {
        const uint32_t pair[2] = {pt_index_of(layout, bond->pair[0]), pt_index_of(layout, bond->pair[1])};
        for (int k = 0; k < 2; k++)
            if (is_mobile(state, bond->pair[k]))
                add_end(start, ends, pair[k],
                        (pt_bond_end){layout->first + pair[!k], (uint16_t)bond->law, PT_INTACT, k == 0,
                                      .beam = bond->beam});
    }
    for (const pt_stored_crack *crack = state->cracks; crack < state->cracks + state->crack_count; crack++)
        add_end(start, ends, pt_index_of(layout, crack->pair[0]),
                (pt_bond_end){layout->first + pt_index_of(layout, crack->pair[1]), .state = PT_CRACKED,
                              .crack = crack->crack});
}

static int by_partner(const void *a, const void *b) {
    return (int)((const pt_bond_end *)a)->partner - (int)((const pt_bond_end *)b)->partner;
}

static void append_to(pt_device *device, pt_buffer *buffer, size_t kept_bytes, const void *values,
                      size_t bytes) {
    const size_t room = buffer->bytes;
    pt_grow(device, buffer, kept_bytes, kept_bytes + bytes);
    if (pt_device_failed(device))
        return;
    char *next = (char *)buffer->data + kept_bytes;
    if (buffer->bytes > room) /* a later scan reads one word past its counts */
        device->calls->fill(device, next, 0, buffer->bytes - kept_bytes);
    device->calls->upload(device, next, values, bytes);
}

void pt_append_bonds(pt_engine *engine, const pt_layout *layout) {
    pt_device *device = engine->device;
    const uint32_t count = layout->spheres + layout->clumps;
    const uint32_t before = engine->report.bond_ends;
    if (before + 2 * layout->state->bond_count + layout->state->crack_count >= PT_NONE)
        pt_device_fail(device, "there are billions of bonds; use a smaller 'gap' or fewer particles");
    uint32_t *start = pt_host_memory(device, (size_t)count + 2, sizeof *start);
    if (!pt_device_failed(device)) {
        add_all_ends(layout, start + 1, NULL);
        for (uint32_t i = 1; i <= count; i++)
            start[i + 1] += start[i];
    }
    pt_bond_end *ends =
        pt_device_failed(device) ? NULL : pt_host_memory(device, start[count + 1], sizeof *ends);
    if (ends != NULL) {
        add_all_ends(layout, start, ends);
        for (uint32_t i = 0; layout->state->crack_count > 0 && i < count; i++)
            qsort(ends + start[i], start[i + 1] - start[i], sizeof *ends, by_partner);
        append_to(device, &engine->bond_ends[engine->list_side], before * sizeof *ends, ends,
                  start[count] * sizeof *ends);
        for (uint32_t i = 0; i <= count; i++)
            start[i] += before;
        append_to(device, &engine->bond_starts[engine->list_side], layout->first * sizeof *start, start,
                  ((size_t)count + 1) * sizeof *start);
        engine->report.bond_ends = start[count];
    }
    free(ends);
    free(start);
}

uint32_t *pt_invert_ranks(const pt_engine *engine, const uint32_t *ranks) {
    uint32_t *by_id = pt_host_memory(engine->device, pt_living(engine), sizeof *by_id);
    for (uint32_t i = 0; by_id != NULL && i < engine->count; i++)
        if (ranks[i] != PT_NONE)
            by_id[ranks[i]] = i;
    return by_id;
}

/* With no arrays in the state, this only counts. */
static void pack_ends(const pt_force_args *host, pt_bond_list list, uint32_t i, pt_state *state) {
    const pt_arrays *now = &host->now;
    const pt_sphere_id own = pt_sphere_id_of(host, i);
    for (const pt_bond_end *end = list.ends + list.start[i]; end < list.ends + list.start[i + 1]; end++) {
        if (!pt_is_in_force(now, i, end) || (end->state == PT_INTACT && !pt_stands_for_bond(now, end)))
            continue;
        const pt_sphere_id other = pt_sphere_id_of(host, end->partner);
        const size_t at = end->state == PT_INTACT ? state->bond_count++ : state->crack_count++;
        if (end->state == PT_INTACT && state->bonds != NULL)
            state->bonds[at] = (pt_stored_bond){
                {end->is_first ? own : other, end->is_first ? other : own}, end->law, end->beam};
        if (end->state == PT_CRACKED && state->cracks != NULL)
            state->cracks[at] = (pt_stored_crack){{own, other}, end->crack};
    }
}

void pt_download_bonds(const pt_engine *engine, const pt_force_args *host, const uint32_t *ranks,
                       pt_state *state) {
    pt_device *device = engine->device;
    const pt_bond_list from = pt_engine_arrays(engine, engine->side, engine->list_side).bonds;
    const pt_bond_list list = {
        pt_copy_to_host(device, from.start, (size_t)engine->count + 1, sizeof *list.start),
        pt_copy_to_host(device, from.ends, engine->report.bond_ends, sizeof *list.ends)};
    uint32_t *by_id = pt_invert_ranks(engine, ranks);
    state->bond_law_count = engine->model->bond_law_count;
    state->broken =
        pt_copy_to_host(device, engine->broken.data, state->bond_law_count, sizeof *state->broken);
    for (uint32_t i = 0; i < engine->count && !pt_device_failed(device); i++)
        pack_ends(host, list, i, state);
    state->bonds = pt_host_memory(device, state->bond_count, sizeof *state->bonds);
    state->cracks = pt_host_memory(device, state->crack_count, sizeof *state->cracks);
    state->bond_count = state->crack_count = 0;
    for (size_t rank = 0; rank < state->particle_count && !pt_device_failed(device); rank++)
        for (uint32_t k = 0; k < pt_count_spheres(&host->now, by_id[rank]); k++)
            pack_ends(host, list, pt_sphere_of(&host->now, by_id[rank], k), state);
    pt_order_bonds(state, 0);
    free(by_id);
    free(list.ends);
    free(list.start);
}

void pt_find_fragments(pt_engine *engine, pt_totals *totals, uint64_t *intact, uint64_t *broken) {
    pt_device *device = engine->device;
    const uint32_t laws = engine->model->bond_law_count;
    if (laws == 0 || engine->has_given_fragments)
        return;
    const size_t bytes = sizeof(pt_fragment_tally) + laws * sizeof(uint64_t[PT_STRIPES]);
    pt_fragment_tally *tally = pt_reserve_filled(device, &engine->counter, 0, bytes);
    const pt_fragment_args args = {
        pt_engine_forces(engine, 0),
        pt_reserve(device, &engine->records, engine->count * sizeof(pt_fragment_node)), tally,
        (uint64_t(*)[PT_STRIPES])(tally + 1)};
    for (pt_pass pass = PT_PASS_START_FRAGMENTS; pass <= PT_PASS_LABEL_FRAGMENTS; pass++)
        pt_run_pass(engine, pass, engine->count, &args);
    if (totals == NULL)
        return;
    pt_fragment_tally *found = pt_copy_to_host(device, tally, bytes, 1);
    device->calls->download(device, broken, engine->broken.data, laws * sizeof *broken);
    if (!pt_device_failed(device)) {
        const uint64_t *stripes = (const uint64_t *)(found + 1);
        totals->fragments = found->count;
        totals->largest_fragment = pt_bits_float((uint32_t)found->largest);
        memset(intact, 0, laws * sizeof *intact);
        for (uint32_t k = 0; k < laws * PT_STRIPES; k++)
            intact[k / PT_STRIPES] += stripes[k];
    }
    free(found);
}
