/* Points of one surface with nearly one normal share one contact's load.
 *
 * Each is a spring that also pushes back the surface around it. With e the root of the energy that a point
 * would store alone, and K the coupling of two normals, the loads l >= 0 solve K l = e wherever they are
 * above 0. A point then gives the share l / e of its force. The forces are thereby the gradient of one
 * energy, l . e, and continuous across creases. */
#ifndef PT_LOAD_SHARING_H
#define PT_LOAD_SHARING_H

#include "kernels/physics/contact.h"
#include "kernels/physics/shapes.h"

#define PT_MOST_SHEET_CONTACTS 16U
#define PT_LEAST_EXCESS 1e-5F /* of a point's energy root; less is rounding */

/* The coupling reaches to a chord between unit normals whose square is the first of these, for 45 degrees,
 * plus the second times the energy root. Any less, and a deep contact would leave its own rim pressed. */
#define PT_LEAST_REACH_SQUARED 0.58578644F
#define PT_REACH_GROWTH 32.0F

typedef struct pt_sheet_contact {
    pt_contact_geometry geometry;
    float energy_root;
} pt_sheet_contact;

/* One particle's contacts with one sheet, some with a share of 0. */
typedef struct pt_sharing {
    pt_sheet_contact *contacts; /* the array lies apart, so that the rest can stay in registers */
    uint32_t count;
    pt_loading loading;
    float radius, pull_off_distance;
    float reach_squared; /* of the coupling */
} pt_sharing;

/* It is 1 for an overlap of one radius. */
PT_SHARED float pt_energy_root(const pt_sharing *sharing, float overlap) {
    const float depth = (overlap + sharing->pull_off_distance) / sharing->radius;
    return depth > 0.0F ? depth * sqrtf(pt_stiffening(sharing->loading, 1.0F, depth)) : 0.0F;
}

/* The chord between two normals over the coupling's reach, and at most 1. */
PT_SHARED float pt_apartness(const pt_sharing *sharing, pt_vec3 a, pt_vec3 b) {
    const float squared = pt_chord_squared(a, b);
    return squared < sharing->reach_squared ? sqrtf(squared / sharing->reach_squared) : 1.0F;
}

/* Wendland's function, which is positive definite, so the loads are unique. */
PT_SHARED float pt_coupling(const pt_sharing *sharing, pt_vec3 a, pt_vec3 b) {
    const float apart = pt_apartness(sharing, a, b);
    const float left = 1.0F - apart;
    return (left * left) * (left * left) * fmaf(4.0F, apart, 1.0F);
}

PT_SHARED float pt_load_of(const pt_sheet_contact *contact) {
    return contact->geometry.share * contact->energy_root;
}

/* Above 0 for a point that the contacts so far leave pressed, and that must so become one. */
PT_SHARED float pt_excess(const pt_sharing *sharing, pt_vec3 normal, float overlap) {
    float excess = (1.0F - PT_LEAST_EXCESS) * pt_energy_root(sharing, overlap);
    for (const pt_sheet_contact *at = sharing->contacts; at < sharing->contacts + sharing->count; at++)
        excess -= pt_coupling(sharing, normal, at->geometry.normal) * pt_load_of(at);
    return excess;
}

/* Solves K l = e for the contacts that `loaded` has a bit for, by Gauss's elimination. The rest get 0. */
PT_SHARED void pt_solve_loads(const pt_sharing *sharing, uint32_t loaded,
                              double loads[PT_MOST_SHEET_CONTACTS]) {
    const pt_sheet_contact *contacts = sharing->contacts;
    const uint32_t count = sharing->count;
    double lower[PT_MOST_SHEET_CONTACTS * (PT_MOST_SHEET_CONTACTS + 1) / 2]; /* of K, row by row */
#define PT_ENTRY(row, column) lower[(row) * ((row) + 1) / 2 + (column)]
    for (uint32_t i = 0; i < count; i++) {
        loads[i] = (loaded >> i & 1U) != 0 ? (double)contacts[i].energy_root : 0.0;
        for (uint32_t j = 0; j < i; j++)
            PT_ENTRY(i, j) =
                (loaded >> i & loaded >> j & 1U) != 0
                    ? (double)pt_coupling(sharing, contacts[i].geometry.normal, contacts[j].geometry.normal)
                    : 0.0;
        PT_ENTRY(i, i) = 1.0 + (double)PT_LEAST_EXCESS; /* keeps the rounded K positive definite */
    }
    for (uint32_t k = 0; k < count; k++)
        for (uint32_t i = k + 1; i < count; i++) {
            const double factor = PT_ENTRY(i, k) / PT_ENTRY(k, k);
            for (uint32_t j = k + 1; j <= i; j++)
                PT_ENTRY(i, j) -= factor * PT_ENTRY(j, k);
            loads[i] -= factor * loads[k];
        }
    for (uint32_t k = count; k-- > 0;) {
        for (uint32_t i = k + 1; i < count; i++)
            loads[k] -= PT_ENTRY(i, k) * loads[i];
        loads[k] /= PT_ENTRY(k, k);
    }
}

/* Unloads the contact that would pull hardest, until none would. */
PT_SELDOM void pt_share_loads(pt_sharing sharing) {
    double loads[PT_MOST_SHEET_CONTACTS] = {0.0};
    for (uint32_t loaded = (1U << sharing.count) - 1;;) {
        pt_solve_loads(&sharing, loaded, loads);
        uint32_t least = 0;
        for (uint32_t k = 1; k < sharing.count; k++)
            least = loads[k] < loads[least] ? k : least;
        if (!(loads[least] < 0.0))
            break;
        loaded &= ~(1U << least);
    }
    for (uint32_t k = 0; k < sharing.count; k++)
        sharing.contacts[k].geometry.share =
            loads[k] > 0.0 ? (float)loads[k] / sharing.contacts[k].energy_root : 0.0F;
}

/* Whether any two are within the coupling's reach, unlike those in a corner. */
PT_SHARED bool pt_are_coupled(const pt_sharing *sharing) {
    for (uint32_t i = 1; i < sharing->count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (pt_chord_squared(sharing->contacts[i].geometry.normal, sharing->contacts[j].geometry.normal) <
                sharing->reach_squared)
                return true;
    return false;
}

PT_SHARED void pt_fit_reach(pt_sharing *sharing, float energy_root) {
    sharing->reach_squared = fmaf(PT_REACH_GROWTH, energy_root, PT_LEAST_REACH_SQUARED);
}

PT_SHARED void pt_add_shared_contact(pt_sharing *sharing, pt_contact_geometry geometry) {
    const pt_sheet_contact contact = {geometry, pt_energy_root(sharing, geometry.overlap)};
    sharing->contacts[sharing->count++] = contact;
    if (sharing->count == 1)
        pt_fit_reach(sharing, contact.energy_root);
    else if (pt_are_coupled(sharing))
        pt_share_loads(*sharing);
}

PT_SHARED void pt_drop_unloaded(pt_sharing *sharing) {
    uint32_t kept = 0;
    for (uint32_t k = 0; k < sharing->count; k++)
        if (sharing->contacts[k].geometry.share > 0.0F)
            sharing->contacts[kept++] = sharing->contacts[k];
    sharing->count = kept;
}

PT_SHARED float pt_shared_energy(const pt_sharing *sharing) {
    float energy = 0.0F;
    for (const pt_sheet_contact *at = sharing->contacts; at < sharing->contacts + sharing->count; at++)
        energy += pt_load_of(at) * at->energy_root;
    return energy;
}

/* The coupling widens with the energy, which takes this much off the energy's gradient. */
PT_SHARED float pt_widening_factor(const pt_sharing *sharing) {
    const pt_sheet_contact *contacts = sharing->contacts;
    float sum = 0.0F;
    for (uint32_t i = 1; i < sharing->count; i++)
        for (uint32_t j = 0; j < i; j++) {
            const float apart =
                pt_apartness(sharing, contacts[i].geometry.normal, contacts[j].geometry.normal);
            const float left = 1.0F - apart;
            sum +=
                pt_load_of(&contacts[i]) * pt_load_of(&contacts[j]) * (apart * apart) * (left * left * left);
        }
    const float grown = 1.0F - PT_LEAST_REACH_SQUARED / sharing->reach_squared;
    return sum > 0.0F ? 1.0F / fmaf(10.0F * grown, sum / pt_shared_energy(sharing), 1.0F) : 1.0F;
}

/* Passing a load from one point to another is as viscous as the contact itself, or a particle would rock in a
 * crease for minutes. So the loads are those of a centre that has moved on sideways by `lead`. */
PT_SHARED void pt_lead_sideways(pt_sharing *sharing, pt_vec3 lead) {
    pt_sheet_contact *end = sharing->contacts + sharing->count;
    float mean = 0.0F;
    float total = 0.0F;
    for (const pt_sheet_contact *at = sharing->contacts; at < end; at++) {
        mean += pt_load_of(at) * pt_dot(lead, at->geometry.normal);
        total += pt_load_of(at);
    }
    for (pt_sheet_contact *at = sharing->contacts; at < end; at++) {
        const float overlap = at->geometry.overlap;
        const float deeper = mean / total - pt_dot(lead, at->geometry.normal);
        at->energy_root = pt_energy_root(
            sharing, overlap + pt_within(deeper, 0.5F * (overlap + sharing->pull_off_distance)));
    }
}

/* For several contacts, once all are found. It fits the coupling to their joint energy, and returns how many
 * are left. */
PT_SELDOM uint32_t pt_settle_shares(pt_sharing sharing, pt_vec3 lead) {
    enum { FITTING_ROUNDS = 2 };
    for (int round = 0;; round++) {
        pt_drop_unloaded(&sharing);
        pt_fit_reach(&sharing, sqrtf(pt_shared_energy(&sharing)));
        if (!pt_are_coupled(&sharing))
            return sharing.count;
        if (round == FITTING_ROUNDS)
            break;
        pt_share_loads(sharing);
    }
    const float factor = pt_widening_factor(&sharing);
    pt_lead_sideways(&sharing, lead);
    pt_share_loads(sharing);
    for (uint32_t k = 0; k < sharing.count; k++)
        sharing.contacts[k].geometry.share *= factor;
    return sharing.count;
}

#endif
