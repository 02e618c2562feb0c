/* A wall of triangles. A particle has a contact for each local nearest point, however many triangles share
 * that point. Ties go to the lower triangle. */
#ifndef PT_SHAPES_MESH_H
#define PT_SHAPES_MESH_H

#include "kernels/physics/cohesion.h"
#include "kernels/physics/mesh.h"
#include "kernels/physics/sheet.h"

typedef pt_mesh pt_mesh_shape;

#define PT_CRACK_IN_RADII 1e-3 /* points nearer than this are one */

/* On the GPU, a team of lanes shares a particle's triangles. All of them then reach the same result. */
#define PT_MESH_TEAM 2U
#ifdef __CUDA_ARCH__
#define PT_MESH_LANES PT_MESH_TEAM
#else
#define PT_MESH_LANES 1U
#endif

/* A foot is the point of a triangle that is nearest to the particle's centre. */
typedef struct pt_foot {
    double distance_squared; /* infinite for none */
    uint32_t triangle, image;
} pt_foot;

PT_SHARED bool pt_comes_before(pt_foot a, pt_foot b) {
    if (a.distance_squared != b.distance_squared)
        return a.distance_squared < b.distance_squared;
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
        const pt_foot other = {__shfl_xor_sync(pt_team_mask(), foot.distance_squared, apart),
                               __shfl_xor_sync(pt_team_mask(), foot.triangle, apart),
                               __shfl_xor_sync(pt_team_mask(), foot.image, apart)};
        foot = pt_comes_before(other, foot) ? other : foot;
    }
#endif
    return foot;
}

PT_SHARED bool pt_any_in_team(bool found) {
#ifdef __CUDA_ARCH__
    return __any_sync(pt_team_mask(), found) != 0;
#else
    return found;
#endif
}

PT_SHARED bool pt_covers_triangle(const pt_sheet_search *search, const pt_triangle *triangle,
                                  const double way[3], double distance) {
    return pt_is_covered(search, fabs(pt_dot3(way, triangle->normal)) > (1.0 - 1e-6) * distance, way,
                         distance);
}

/* The first foot after `last` that is in reach and not covered. */
PT_SHARED pt_foot pt_next_foot(const pt_mesh *mesh, pt_sheet_search *search, pt_foot last) {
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
            const pt_triangle *triangle = &mesh->triangles[search->listed[k]];
            const pt_foot foot = {pt_triangle_distance_squared(triangle, offset, search->reach, way),
                                  search->listed[k], image};
            if (foot.distance_squared >= search->reach * search->reach || !pt_comes_before(last, foot) ||
                (search->count > 0 && pt_covers_triangle(search, triangle, way, sqrt(foot.distance_squared))))
                continue;
            in_reach |= bit;
            best = pt_comes_before(foot, best) ? foot : best;
        }
    }
    search->in_reach = in_reach;
    return pt_first_in_team(best);
}

/* Whether the surface leads on from a foot to somewhere nearer: then that is no local nearest point. */
PT_SHARED bool pt_leads_nearer(const pt_mesh *mesh, const pt_sheet_search *search, const double way[3],
                               double distance) {
    const double crack = PT_CRACK_IN_RADII * search->radius;
    const double nearer = distance * distance - crack * crack;
    bool found = false;
    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, search->seams)) {
        double offset[3];
        double foot[3];
        double unused[3];
        pt_image_offset(search->repeat, search->pose, search->arm, image, offset);
        pt_sub3(offset, way, foot);
        for (uint32_t k = search->first; k < search->end && !found; k += PT_MESH_LANES) {
            const pt_triangle *triangle = &mesh->triangles[search->listed[k]];
            found = pt_triangle_distance_squared(triangle, foot, crack, unused) < crack * crack &&
                    pt_triangle_distance_squared(triangle, offset, distance, unused) < nearer;
        }
    }
    return pt_any_in_team(found);
}

PT_SHARED void pt_mesh_find_contacts(const pt_mesh *mesh, pt_sheet_search *search) {
    pt_foot foot = {-1.0, 0, 0};
    while (search->count < PT_MOST_SHEET_CONTACTS) {
        foot = pt_next_foot(mesh, search, foot);
        if (foot.distance_squared == INFINITY)
            return;
        const pt_triangle *triangle = &mesh->triangles[foot.triangle];
        const double distance = sqrt(foot.distance_squared);
        const float overlap = (float)(search->radius - distance);
        if (overlap <= 0.0F && !pt_jkr_holds(search->adhesion, (float)search->radius, overlap))
            return;
        double offset[3];
        double way[3] = {0.0, 0.0, 0.0};
        pt_image_offset(search->repeat, search->pose, search->arm, foot.image, offset);
        pt_triangle_distance_squared(triangle, offset, search->reach, way);
        if (search->count > 0 && pt_leads_nearer(mesh, search, way, distance))
            continue;
        const double per_metre = distance > 0.0 ? 1.0 / distance : 0.0;
        const pt_gap gap = {
            distance,
            pt_vec((float)(way[0] * per_metre), (float)(way[1] * per_metre), (float)(way[2] * per_metre)),
            0.0F, foot.image};
        search->gaps[search->count++] = gap;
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

#endif
