/* A wall of triangles. A particle's first contact is the nearest point, and each further one the point that
 * those before leave most pressed. Ties go to the lower triangle. */
#ifndef PT_SHAPES_MESH_H
#define PT_SHAPES_MESH_H

#include "kernels/physics/mesh.h"
#include "kernels/physics/sheet.h"

typedef pt_mesh pt_mesh_shape;

/* On the GPU, a team of lanes shares a particle's triangles. All of them then reach the same result. */
#define PT_MESH_TEAM 2U
#ifdef __CUDA_ARCH__
#define PT_MESH_LANES PT_MESH_TEAM
#else
#define PT_MESH_LANES 1U
#endif

/* A foot is the point of a triangle that is nearest to the particle's centre. */
typedef struct pt_foot {
    double rank; /* the lowest is the next contact; infinite for none */
    uint32_t triangle, image;
} pt_foot;

PT_SHARED bool pt_comes_before(pt_foot a, pt_foot b) {
    if (a.rank != b.rank)
        return a.rank < b.rank;
    return a.triangle != b.triangle ? a.triangle < b.triangle : a.image < b.image;
}

#ifdef __CUDA_ARCH__
PT_SHARED uint32_t pt_team_mask(void) {
    return ((1U << PT_MESH_TEAM) - 1) << (threadIdx.x % 32 / PT_MESH_TEAM * PT_MESH_TEAM);
}
#endif

PT_SHARED pt_foot pt_first_in_team(pt_foot foot) {
#ifdef __CUDA_ARCH__
    for (int apart = 1; apart < (int)PT_MESH_TEAM; apart *= 2) {
        const pt_foot other = {__shfl_xor_sync(pt_team_mask(), foot.rank, apart),
                               __shfl_xor_sync(pt_team_mask(), foot.triangle, apart),
                               __shfl_xor_sync(pt_team_mask(), foot.image, apart)};
        foot = pt_comes_before(other, foot) ? other : foot;
    }
#endif
    return foot;
}

/* `way` leads from a foot to the centre. */
PT_SHARED pt_gap pt_gap_along(const double way[3], double distance_squared, pt_foot foot) {
    const double distance = sqrt(distance_squared);
    const double per_metre = distance > 0.0 ? 1.0 / distance : 0.0;
    const pt_gap gap = {
        distance,
        pt_vec((float)(way[0] * per_metre), (float)(way[1] * per_metre), (float)(way[2] * per_metre)), 0.0F,
        foot.image, foot.triangle};
    return gap;
}

PT_SHARED pt_gap pt_triangle_gap(const pt_triangle *triangle, const double offset[3], pt_foot foot) {
    double way[3] = {0.0, 0.0, 0.0};
    const double distance_squared = pt_triangle_distance_squared(triangle, offset, INFINITY, way);
    return pt_gap_along(way, distance_squared, foot);
}

PT_SHARED bool pt_is_in_reach(const pt_sheet_search *search, double distance_squared) {
    const double near =
        fmax((1.0 + PT_FLUSH_IN_RADII) * search->radius, search->radius + (double)search->rupture_gap);
    return distance_squared < near * near || (distance_squared < search->reach * search->reach &&
                                              pt_jkr_holds(search->adhesion, (float)search->radius,
                                                           (float)(search->radius - sqrt(distance_squared))));
}

/* The squared chord to the nearest normal of the contacts so far. Two bits after the leading one are kept, so
 * that the points of a regular ring tie. */
PT_SHARED float pt_remoteness(const pt_sharing *found, pt_vec3 normal) {
    float least = 4.0F;
    for (uint32_t k = 0; k < found->count; k++)
        least = fminf(least, pt_chord_squared(normal, found->contacts[k].geometry.normal));
    return pt_bits_float(pt_float_bits(least) & 0xFFE00000U);
}

/* Which of the points that no contact hides comes next. */
typedef enum pt_foot_order { PT_NEAREST, PT_MOST_PRESSED, PT_MOST_REMOTE, PT_NEAREST_BRIDGE } pt_foot_order;

/* How much a point deserves to be the next contact; not at all unless this is above 0. */
PT_SHARED float pt_merit(const pt_sheet_search *search, pt_gap gap, pt_foot_order order) {
    if (order == PT_MOST_PRESSED)
        return pt_excess_at(search, gap);
    if (order == PT_NEAREST_BRIDGE)
        return pt_may_bridge(search, gap) ? (float)(search->reach - gap.distance) : 0.0F;
    const bool touches = gap.distance < search->radius + (double)search->found.pull_off_distance;
    return touches ? pt_remoteness(&search->found, gap.normal) : 0.0F;
}

PT_SHARED pt_foot pt_next_foot(const pt_mesh *mesh, pt_sheet_search *search, pt_foot_order order) {
    pt_foot best = {INFINITY, 0, 0};
    uint32_t in_reach = 0;
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, search->seams)) {
        double offset[3];
        pt_image_offset(search->repeat, search->pose, search->arm, image, offset);
        for (uint32_t k = search->first, bit = 1; k < search->end;
             k += PT_MESH_LANES, bit = bit << 1 | bit >> 31) {
            if ((search->in_reach & bit) == 0)
                continue;
            double way[3] = {0.0, 0.0, 0.0};
            const double distance_squared =
                pt_triangle_distance_squared(&mesh->triangles[search->listed[k]], offset, search->reach, way);
            if (!pt_is_in_reach(search, distance_squared) || pt_is_behind_contact(search, way))
                continue;
            in_reach |= bit;
            pt_foot foot = {distance_squared, search->listed[k], image};
            if (order != PT_NEAREST) {
                foot.rank = -(double)pt_merit(search, pt_gap_along(way, distance_squared, foot), order);
                if (foot.rank >= 0.0)
                    continue;
            }
            best = pt_comes_before(foot, best) ? foot : best;
        }
    }
    search->in_reach = in_reach;
    return pt_first_in_team(best);
}

/* A particle that is seated in a fine cone touches more facets than it can have contacts. The search then
 * starts again, and spreads them evenly whatever their depth, or the slightest move would choose others and
 * shake it. */
PT_SHARED void pt_mesh_find_contacts(const pt_mesh *mesh, pt_sheet_search *search) {
    for (bool is_crowded = false;;) {
        if (search->found.count == PT_MOST_SHEET_CONTACTS) {
            if (is_crowded || search->seeks_bridges)
                return;
            is_crowded = true;
            search->found.count = 0;
            search->in_reach = 0xFFFFFFFFU;
        }
        const pt_foot foot = pt_next_foot(mesh, search,
                                          search->seeks_bridges     ? PT_NEAREST_BRIDGE
                                          : is_crowded              ? PT_MOST_REMOTE
                                          : search->found.count > 0 ? PT_MOST_PRESSED
                                                                    : PT_NEAREST);
        if (foot.rank == INFINITY)
            return;
        const pt_triangle *triangle = &mesh->triangles[foot.triangle];
        double offset[3];
        pt_image_offset(search->repeat, search->pose, search->arm, foot.image, offset);
        const pt_gap gap = pt_triangle_gap(triangle, offset, foot);
        /* On a face the normal has not turned, though the foot may have come from another triangle. */
        const bool on_face = fabsf(pt_dot(gap.normal, pt_narrow(triangle->normal))) > 1.0F - 1e-6F;
        pt_sub3(offset, search->travel, offset);
        pt_add_sheet_contact(search, gap,
                             on_face ? gap.normal : pt_triangle_gap(triangle, offset, foot).normal);
    }
}

/* Adds the points in reach whose load the contacts bear, with shares of 0. A wall that coincides with one of
 * them must give no force either. */
PT_SHARED void pt_mesh_find_unloaded(const pt_mesh *mesh, pt_sheet_search *search) {
    while (search->found.count < PT_MOST_SHEET_CONTACTS) {
        const pt_foot foot = pt_next_foot(mesh, search, PT_NEAREST);
        if (foot.rank == INFINITY)
            return;
        double offset[3];
        pt_image_offset(search->repeat, search->pose, search->arm, foot.image, offset);
        const pt_gap gap = pt_triangle_gap(&mesh->triangles[foot.triangle], offset, foot);
        pt_sheet_contact point = {pt_geometry_of(gap, search->radius, gap.normal), 0.0F};
        point.geometry.share = 0.0F;
        search->found.contacts[search->found.count++] = point;
    }
}

PT_SHARED uint32_t pt_mesh_most_contacts(const pt_mesh *mesh, const double offset[3], double reach) {
    pt_mesh_walk walk = {0, 0, 0};
    uint32_t triangle;
    return pt_next_triangle(mesh, &walk, offset, reach, &triangle) ? PT_MOST_SHEET_CONTACTS : 0;
}

PT_SHARED bool pt_mesh_is_crossed(const pt_mesh *mesh, const double offset[3], const double displacement[3]) {
    pt_mesh_walk walk = {0, 0, 0};
    uint32_t triangle;
    while (
        pt_next_triangle(mesh, &walk, offset, 1.001 * sqrt(pt_dot3(displacement, displacement)), &triangle))
        if (pt_pierces_triangle(&mesh->triangles[triangle], offset, displacement))
            return true;
    return false;
}

/* Each triangle is a part. */
PT_SHARED pt_chart_point pt_mesh_chart_point(const pt_mesh *mesh, uint32_t face,
                                             const pt_contact_geometry *geometry, const double point[3]) {
    (void)mesh, (void)face;
    const pt_chart_point found = {geometry->triangle, pt_narrow(point)};
    return found;
}

#endif
