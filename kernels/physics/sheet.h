/* A sheet is a wall with no thickness, which a particle may touch at several points.
 *
 * Contact is with the surface and not with its parts, so points with nearly one normal share one contact's
 * load. Each is modelled as a spring that also pushes back the surface around it. With e the root of the
 * energy that a point would store alone, and K the coupling of two normals, the loads l >= 0 solve K l = e
 * wherever they are above 0. A point then gives the share l / e of its force. The forces are thereby the
 * gradient of one energy, l . e, and continuous across creases. */
#ifndef PT_SHEET_H
#define PT_SHEET_H

#include "kernels/physics/contact.h"
#include "kernels/physics/shapes.h"

#define PT_MOST_SHEET_CONTACTS 16U
#define PT_UNCOUPLED_CHORD 0.76536686F /* between unit normals 45 degrees apart */
#define PT_LEAST_EXCESS 1e-5F          /* of a point's energy root; less is rounding */

typedef struct pt_sheet_contact {
    pt_contact_geometry geometry;
    float energy_root;
} pt_sheet_contact;

/* The search for one particle's contacts. */
typedef struct pt_sheet_search {
    const double *repeat;
    const pt_pose *pose;
    uint32_t seams;
    double arm[3];
    double travel[3]; /* of the centre in the last half step */
    double radius, reach;
    pt_contact_model model;

    /* For a mesh. */
    const uint32_t *listed;
    uint32_t first, end; /* this lane's part of `listed` */
    uint32_t in_reach; /* a bit for every 32nd of this lane's triangles; clear once none of them is of use */
    float adhesion;

    /* The contacts so far, some with a share of 0. The array lies apart, so that the rest can stay in
     * registers. */
    uint32_t count;
    pt_sheet_contact *contacts;
} pt_sheet_search;

/* Wendland's function, which is positive definite, so the loads are unique. */
PT_SHARED float pt_coupling(pt_vec3 a, pt_vec3 b) {
    const float apart = pt_length(pt_sub(a, b)) * (1.0F / PT_UNCOUPLED_CHORD);
    const float left = apart < 1.0F ? 1.0F - apart : 0.0F;
    return (left * left) * (left * left) * fmaf(4.0F, apart, 1.0F);
}

/* Whether a point lies in or behind the tangent plane of a contact. `way` leads from it to the centre. */
PT_SHARED bool pt_is_behind_contact(const pt_sheet_search *search, const double way[3]) {
    for (uint32_t k = 0; k < search->count; k++) {
        const pt_contact_geometry *contact = &search->contacts[k].geometry;
        const double normal[3] = {contact->normal.x, contact->normal.y, contact->normal.z};
        if (pt_dot3(way, normal) >= (1.0 - 1e-6) * search->radius - (double)contact->overlap)
            return true;
    }
    return false;
}

PT_SHARED float pt_energy_root_at(const pt_sheet_search *search, double distance) {
    return pt_energy_root(search->model, (float)(search->reach - distance));
}

/* Above 0 for a point that the contacts so far leave pressed, and that must so become one. */
PT_SHARED float pt_excess(const pt_sheet_search *search, pt_gap gap) {
    float excess = (1.0F - PT_LEAST_EXCESS) * pt_energy_root_at(search, gap.distance);
    for (const pt_sheet_contact *at = search->contacts; at < search->contacts + search->count; at++)
        excess -= pt_coupling(gap.normal, at->geometry.normal) * at->geometry.share * at->energy_root;
    return excess;
}

/* Solves K l = e for the contacts that `loaded` has a bit for, by Gauss's elimination. The rest get 0. */
PT_SHARED void pt_solve_loads(const pt_sheet_contact *contacts, uint32_t count, uint32_t loaded,
                              double loads[PT_MOST_SHEET_CONTACTS]) {
    double lower[PT_MOST_SHEET_CONTACTS * (PT_MOST_SHEET_CONTACTS + 1) / 2]; /* of K, row by row */
#define PT_ENTRY(row, column) lower[(row) * ((row) + 1) / 2 + (column)]
    for (uint32_t i = 0; i < count; i++) {
        loads[i] = (loaded >> i & 1U) != 0 ? (double)contacts[i].energy_root : 0.0;
        for (uint32_t j = 0; j < i; j++)
            PT_ENTRY(i, j) =
                (loaded >> i & loaded >> j & 1U) != 0
                    ? (double)pt_coupling(contacts[i].geometry.normal, contacts[j].geometry.normal)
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
PT_SHARED void pt_share_loads(pt_sheet_contact *contacts, uint32_t count) {
    double loads[PT_MOST_SHEET_CONTACTS];
    for (uint32_t loaded = (1U << count) - 1;;) {
        pt_solve_loads(contacts, count, loaded, loads);
        uint32_t least = 0;
        for (uint32_t k = 1; k < count; k++)
            least = loads[k] < loads[least] ? k : least;
        if (!(loads[least] < 0.0))
            break;
        loaded &= ~(1U << least);
    }
    for (uint32_t k = 0; k < count; k++)
        contacts[k].geometry.share = (float)loads[k] / contacts[k].energy_root;
}

/* `earlier` is the point's normal half a step ago. */
PT_SHARED void pt_add_sheet_contact(pt_sheet_search *search, pt_gap gap, pt_vec3 earlier) {
    const pt_sheet_contact contact = {pt_geometry_of(gap, search->radius, earlier),
                                      pt_energy_root_at(search, gap.distance)};
    search->contacts[search->count++] = contact;
    if (search->count > 1)
        pt_share_loads(search->contacts, search->count);
}

#endif
