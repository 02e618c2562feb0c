/* A particle may touch each copy of a ring on both sides of its axis. One that is seated in a hole or a cone
 * touches all round, and two opposite contacts hold it still, where a single one would hop about the axis. */
#ifndef PT_CONE_CONTACTS_H
#define PT_CONE_CONTACTS_H

#include "kernels/passes/sheet_search.h"

/* Another copy ends at the seam, so that a wide disk does not cover its neighbour's hole. */
PT_SHARED bool pt_overhangs_seam(const pt_sheet_search *search, pt_gap gap) {
    const pt_vec3 normal = pt_to_world_axes(search->pose, gap.normal);
    const double away[3] = {normal.x, normal.y, normal.z};
    bool overhangs = false;
    for (int axis = 0; axis < 3; axis++)
        overhangs |=
            (gap.image >> axis & 1U) != 0 && fabs(search->arm[axis] - gap.distance * away[axis]) <
                                                 0.5 * search->wall->repeat[axis] - 1e-3 * search->radius;
    return overhangs;
}

PT_SHARED void pt_insert_by_distance(pt_gap *gaps, uint32_t count, pt_gap gap) {
    for (; count > 0 && gap.distance < gaps[count - 1].distance; count--)
        gaps[count] = gaps[count - 1];
    gaps[count] = gap;
}

PT_SHARED void pt_find_cone_contacts(pt_sheet_search *search) {
    uint32_t found = 0;
    uint32_t image = 0;
    do {
        double offset[3];
        pt_image_offset(search->wall, search->pose, search->arm, image, offset);
        for (int side = 0; side < 2; side++) {
            pt_gap gap = pt_cone_gap(&search->wall->cone, offset, side == 1);
            gap.image = image;
            if (gap.distance >= search->reach)
                break;
            if (image == 0 || !pt_overhangs_seam(search, gap))
                pt_insert_by_distance(search->gaps, found++, gap);
        }
        image = pt_next_image(image, search->seams);
    } while (image != 0);
    for (uint32_t k = 0; k < found; k++) {
        const pt_gap gap = search->gaps[k];
        const double way[3] = {gap.distance * gap.normal.x, gap.distance * gap.normal.y,
                               gap.distance * gap.normal.z};
        if (!pt_is_covered(search, gap.curvature != 0.0F, way, gap.distance))
            search->gaps[search->count++] = gap;
    }
}

#endif
