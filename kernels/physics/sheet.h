/* A sheet is a wall with no thickness, which a particle may touch at several points. Contact is with the
 * surface and not with its parts, so a point gives a contact only if those found so far leave it pressed. */
#ifndef PT_SHEET_H
#define PT_SHEET_H

#include "kernels/physics/load_sharing.h"

/* The search for one particle's contacts. The nearest point is one even if it is just out of touch, since a
 * flush wall may have to give way to it. */
typedef struct pt_sheet_search {
    const double *repeat;
    const pt_pose *pose;
    uint32_t seams;
    double arm[3];
    double travel[3]; /* of the centre in the last half step */
    double radius, reach;
    pt_sharing found;
    float rupture_gap;  /* 0 on a dry wall */
    bool seeks_bridges; /* the contacts are settled, and only points out of touch are added */

    /* For a mesh. */
    const uint32_t *listed;
    uint32_t first, end; /* this lane's part of `listed` */
    uint32_t in_reach; /* a bit for every 32nd of this lane's triangles; clear once none of them is of use */
    float adhesion;
} pt_sheet_search;

/* Whether a point lies in or behind the tangent plane of a contact. `way` leads from it to the centre. */
PT_SHARED bool pt_is_behind_contact(const pt_sheet_search *search, const double way[3]) {
    for (uint32_t k = 0; k < search->found.count; k++) {
        const pt_contact_geometry *contact = &search->found.contacts[k].geometry;
        const double normal[3] = {contact->normal.x, contact->normal.y, contact->normal.z};
        if (pt_dot3(way, normal) >= (1.0 - 1e-6) * search->radius - (double)contact->overlap)
            return true;
    }
    return false;
}

PT_SHARED float pt_excess_at(const pt_sheet_search *search, pt_gap gap) {
    return pt_excess(&search->found, gap.normal, (float)(search->radius - gap.distance));
}

/* Whether a point that no contact hides could hold a bridge of its own. */
PT_SHARED bool pt_may_bridge(const pt_sheet_search *search, pt_gap gap) {
    bool may = gap.distance >= search->radius && gap.distance < search->radius + (double)search->rupture_gap;
    for (uint32_t k = 0; k < search->found.count; k++)
        may &=
            pt_chord_squared(gap.normal, search->found.contacts[k].geometry.normal) >= PT_LEAST_REACH_SQUARED;
    return may;
}

/* `earlier` is the point's normal half a step ago. */
PT_SHARED void pt_add_sheet_contact(pt_sheet_search *search, pt_gap gap, pt_vec3 earlier) {
    const pt_sheet_contact point = {pt_geometry_of(gap, search->radius, earlier), 0.0F};
    if (search->seeks_bridges)
        search->found.contacts[search->found.count++] = point;
    else
        pt_add_shared_contact(&search->found, point.geometry);
}

#endif
