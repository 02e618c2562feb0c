/* A sheet is a wall with no thickness, which a particle may touch at several points.
 *
 * Contact is with the surface and not with its parts. Contacts are taken from the nearest outwards, and each
 * covers the surface around it, which then gives no other. */
#ifndef PT_SHEET_H
#define PT_SHEET_H

#include "kernels/physics/shapes.h"

#define PT_MOST_SHEET_CONTACTS 16U
#define PT_SAME_CONTACT_COSINE 0.9659258 /* 15 degrees */
#define PT_SAME_SURFACE_SINE 0.1305262   /* half of that */

/* The search for one particle's contacts. */
typedef struct pt_sheet_search {
    const double *repeat;
    const pt_pose *pose;
    uint32_t seams;
    double arm[3];
    double radius, reach;

    /* For a mesh. */
    const uint32_t *listed;
    uint32_t first, end; /* this lane's part of `listed` */
    uint32_t in_reach; /* a bit for every 32nd of this lane's triangles; clear once none of them is of use */
    float adhesion;

    /* The contacts so far. The arrays lie apart, so that the rest can stay in registers. */
    uint32_t count;
    pt_gap *gaps;
} pt_sheet_search;

/* A contact covers what has nearly its normal, or lies behind its plane. An edge or corner has no normal of
 * its own, so it is also covered where the surface has risen only gently to it. `way` leads to the centre. */
PT_SHARED bool pt_is_covered(const pt_sheet_search *search, bool on_face, const double way[3],
                             double distance) {
    for (uint32_t k = 0; k < search->count; k++) {
        const pt_gap *gap = &search->gaps[k];
        const double normal[3] = {gap->normal.x, gap->normal.y, gap->normal.z};
        const double below = pt_dot3(way, normal);
        const double rise = gap->distance - below;
        double apart[3];
        pt_scale_add3(normal, -gap->distance, way, apart);
        if (below >= PT_SAME_CONTACT_COSINE * distance || rise <= 0.0 ||
            (!on_face && rise * rise <= PT_SAME_SURFACE_SINE * PT_SAME_SURFACE_SINE * pt_dot3(apart, apart)))
            return true;
    }
    return false;
}

#endif
