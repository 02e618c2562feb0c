/* The plain loop's bonds: forming, breaking, and the cracks that they leave. */
#include "sim/scene/bonds.h"
#include "tests/exactness/plain_world.h"

static pt_bonded_sphere bonded(const sphere *one) {
    return (pt_bonded_sphere){one->state, one->whole->orientation};
}

static float distance_of(const world *all, const sphere *own, const sphere *other) {
    return pt_length(pt_separation(own->state.place, other->state.place, pt_narrow(all->model->space.unit)));
}

/* A frozen sphere never updates its own. */
static const tie *live_side(const world *all, size_t i, size_t j) {
    return moves(&all->spheres[i]) ? tie_of(all, i, j) : tie_of(all, j, i);
}

static void join(const world *all, size_t i, size_t j, uint32_t law, pt_beam beam) {
    const sphere *own = &all->spheres[i];
    const sphere *other = &all->spheres[j];
    *tie_of(all, i, j) = *tie_of(all, j, i) = (tie){INTACT, law, .beam = beam};
    all->result->bonds_at_the_start += all->step == 0;
    all->result->bonds_of_two_clumps += is_member(own) && is_member(other);
    all->result->bonds_to_the_frozen += !moves(own) || !moves(other);
}

/* Of a plain sphere. */
static size_t index_of(const world *all, pt_sphere_id id) {
    size_t i = 0;
    while (id_of(&all->spheres[i]).id != id.id)
        i++;
    return i;
}

static bool is_of_kind(const sphere *one, pt_kind kind) {
    return (kind.material == PT_ANY_MATERIAL || kind.material == one->whole->record.material) &&
           (kind.group == PT_ANY_GROUP || kind.group == one->whole->group);
}

static bool may_cement(const world *all, const pt_bond_def *bond, size_t i, size_t j) {
    const sphere *own = &all->spheres[i];
    const sphere *other = &all->spheres[j];
    const tie *side = live_side(all, i, j);
    return own->is_present && other->is_present && (moves(own) || moves(other)) &&
           own->whole != other->whole && (side->state == UNTIED || side->state == PARTED) &&
           ((is_of_kind(own, bond->between[0]) && is_of_kind(other, bond->between[1])) ||
            (is_of_kind(own, bond->between[1]) && is_of_kind(other, bond->between[0]))) &&
           are_within(all, own, other, 1.01 + bond->gap) &&
           pt_bond_reaches(bond, distance_of(all, own, other), own->state.place.radius,
                           other->state.place.radius);
}

static void cement(const world *all, uint32_t law) {
    for (size_t i = 0; i < all->count; i++) {
        for (size_t j = i + 1; j < all->count; j++) {
            if (!may_cement(all, &all->scene->bonds[law], i, j))
                continue;
            join(all, i, j, law,
                 pt_beam_between(bonded(&all->spheres[i]), bonded(&all->spheres[j]), all->model->space.unit));
            all->result->bonds_cemented_later += all->step > 0;
            all->result->last_cementing = all->step;
        }
    }
}

static bool has_come(const world *all, double time, uint64_t step) {
    return time <= pt_model_time(all->model, step) * (1 + 1e-12);
}

void form_bonds(const world *all, arrivals given) {
    for (const pt_stored_bond *bond = given.bonds; bond < given.bonds + given.bond_count; bond++) {
        const size_t first = index_of(all, bond->pair[0]);
        if (all->spheres[first].whole->step != all->step)
            continue;
        join(all, first, index_of(all, bond->pair[1]), bond->law, bond->beam);
        all->result->bonds_emitted += all->step > 0;
    }
    for (uint32_t law = 0; law < all->scene->bond_count; law++) {
        const pt_bond_def *bond = &all->scene->bonds[law];
        if (bond->cements && has_come(all, bond->at, all->step) &&
            (all->step == 0 || !has_come(all, bond->at, all->step - 1)))
            cement(all, law);
    }
}

static float size_to_touch(const world *all, const sphere *own, const sphere *other) {
    return pt_size_to_touch(own->state.place, other->state.place, pt_narrow(all->model->space.unit));
}

static pt_wrench strain_bond(const world *all, const sphere *own, const sphere *other, tie *side) {
    const bool is_first = own < other;
    const pt_bond_response response =
        pt_bond_response_of(all->model->bond_laws[side->law], side->beam, bonded(is_first ? own : other),
                            bonded(is_first ? other : own), is_first, all->model->space.unit, all->elapsed);
    if (response.breaks) {
        all->result->state.broken[side->law] += is_first || !moves(other);
        all->result->breaks++;
        all->result->last_break = all->step;
        *side = (tie){CRACKED, .crack = {.size = size_to_touch(all, own, other)}};
    }
    return response.wrench;
}

/* It ends once the gap is wider than the smaller sphere. */
static pt_wrench press_crack(const world *all, const sphere *own, const sphere *other, tie *side) {
    pt_crack *crack = &side->crack;
    const float size = size_to_touch(all, own, other);
    const bool is_opening = crack->size < 1 && size >= crack->size;
    crack->size = fmaxf(crack->size, size);
    pt_contact met = contact_between(all, own, other, crack->size, pt_history_of(crack->springs));
    if (!is_opening && pt_is_in_contact(all->model->features, met.law, met.kinematics, met.history)) {
        const pt_wrench wrench =
            pt_contact_response(all->model->features, met.law, met.kinematics, all->elapsed, &met.history)
                .wrench;
        crack->springs = pt_springs_of(pt_canonical_history(met.law, met.history));
        all->result->crack_contacts++;
        return wrench;
    }
    const float radii[2] = {own->state.place.radius, other->state.place.radius};
    crack->springs = pt_springs_of(pt_no_history());
    if (distance_of(all, own, other) > radii[0] + radii[1] + 2 * fminf(radii[0], radii[1])) {
        side->state = PARTED;
        all->result->partings++;
        all->result->last_parting = all->step;
    }
    return pt_no_wrench();
}

pt_wrench add_bonds(const world *all, size_t i, pt_wrench total, bool *is_held) {
    const sphere *own = &all->spheres[i];
    for (size_t j = 0; all->ties != NULL && j < all->count; j++) {
        const sphere *other = &all->spheres[j];
        tie *side = tie_of(all, i, j);
        if (side->state != UNTIED && !other->is_present) {
            all->result->bonds_to_the_gone += side->state == INTACT;
            side->state = UNTIED;
        } else if (side->state == INTACT) {
            total = pt_add_wrench(total, strain_bond(all, own, other, side));
            *is_held |= side->state == INTACT;
        } else if (side->state == CRACKED) {
            total = pt_add_wrench(total, press_crack(all, own, other, side));
        }
    }
    return total;
}

void keep_bonds(const world *all, size_t i) {
    pt_state *state = &all->result->state;
    const sphere *own = &all->spheres[i];
    for (size_t j = 0; all->ties != NULL && own->is_present && j < all->count; j++) {
        const sphere *other = &all->spheres[j];
        const tie *side = live_side(all, i, j);
        if (other->is_present && side->state == INTACT && i < j)
            state->bonds[state->bond_count++] =
                (pt_stored_bond){{id_of(own), id_of(other)}, side->law, side->beam};
        if (other->is_present && side->state == CRACKED && moves(own))
            state->cracks[state->crack_count++] = (pt_stored_crack){{id_of(own), id_of(other)}, side->crack};
    }
}
