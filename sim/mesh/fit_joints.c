/* Grows a minimum spanning tree (Prim), and closes each of its gaps by moving the branch beyond it. */
#include "sim/mesh/fit.h"

typedef struct joint {
    uint32_t sphere, parent;
    double stretch; /* the square of their distance over the sum of their radii */
} joint;

/* Parents come before their children. */
static void span(const pt_cluster *cluster, joint *tree) {
    for (uint32_t k = 0; k < cluster->count; k++)
        tree[k] = (joint){k, 0, INFINITY};
    for (uint32_t next = 1; next < cluster->count; next++) {
        const uint32_t last = tree[next - 1].sphere;
        const pt_shape_sphere *parent = &cluster->spheres[last];
        uint32_t nearest = next;
        for (uint32_t k = next; k < cluster->count; k++) {
            const pt_shape_sphere *sphere = &cluster->spheres[tree[k].sphere];
            const double touching = sphere->radius + parent->radius;
            const double stretch =
                pt_distance_squared(sphere->centre, parent->centre) / (touching * touching);
            if (stretch < tree[k].stretch)
                tree[k] = (joint){tree[k].sphere, last, stretch};
            nearest = tree[k].stretch < tree[nearest].stretch ? k : nearest;
        }
        const joint chosen = tree[nearest];
        tree[nearest] = tree[next];
        tree[next] = chosen;
    }
}

void pt_join_cluster(pt_cluster *cluster, double reach) {
    joint tree[PT_MAX_SHAPE_SPHERES];
    double shifts[PT_MAX_SHAPE_SPHERES][3] = {{0}};
    double mean[3] = {0};
    span(cluster, tree);
    for (const joint *at = tree + 1; at < tree + cluster->count; at++) {
        double way[3];
        pt_sub3(cluster->spheres[at->parent].centre, cluster->spheres[at->sphere].centre, way);
        const double share = at->stretch > reach * reach ? 1 - reach / sqrt(at->stretch) : 0;
        pt_scale_add3(way, share, shifts[at->parent], shifts[at->sphere]);
        pt_scale_add3(shifts[at->sphere], 1.0 / cluster->count, mean, mean);
    }
    for (uint32_t k = 0; k < cluster->count; k++)
        for (int axis = 0; axis < 3; axis++)
            cluster->spheres[k].centre[axis] += shifts[k][axis] - mean[axis];
}
