/* Soft spheres push each other apart and off the surface, and swell until they are jammed. */
#include "sim/mesh/fit.h"

#define STEPS 600
#define FIRST_SOLID_FRACTION 0.5
#define OVERLAP 0.08 /* for each sphere, in diameters: it has about three contacts to its name */
#define STIFFNESS 0.15
#define MOMENTUM 0.85
#define SWELLING 0.05

typedef struct packing {
    pt_cluster *cluster;
    double radius;
    uint32_t order[PT_MAX_SHAPE_SPHERES]; /* along x, which is the solid's longest axis */
    double moves[PT_MAX_SHAPE_SPHERES][3];
} packing;

/* By insertion, since a step changes the order little. */
static void sort(packing *work) {
    const pt_shape_sphere *spheres = work->cluster->spheres;
    for (uint32_t k = 1; k < work->cluster->count; k++) {
        const uint32_t moved = work->order[k];
        uint32_t place = k;
        for (; place > 0 && spheres[work->order[place - 1]].centre[0] > spheres[moved].centre[0]; place--)
            work->order[place] = work->order[place - 1];
        work->order[place] = moved;
    }
}

/* Returns the sum of the overlaps, in diameters. */
static double push_apart(packing *work) {
    const pt_shape_sphere *spheres = work->cluster->spheres;
    const uint32_t *end = work->order + work->cluster->count;
    const double diameter = 2 * work->radius;
    double overlaps = 0;
    for (const uint32_t *a = work->order; a < end; a++) {
        for (const uint32_t *b = a + 1; b < end && spheres[*b].centre[0] - spheres[*a].centre[0] < diameter;
             b++) {
            double way[3];
            pt_sub3(spheres[*b].centre, spheres[*a].centre, way);
            const double squared = pt_dot3(way, way);
            if (squared >= diameter * diameter || squared == 0)
                continue;
            const double push = STIFFNESS * (diameter / sqrt(squared) - 1);
            pt_scale_add3(way, -push, work->moves[*a], work->moves[*a]);
            pt_scale_add3(way, push, work->moves[*b], work->moves[*b]);
            overlaps += 1 - sqrt(squared) / diameter;
        }
    }
    return overlaps;
}

static void move(const pt_distance_grid *grid, double radius, double centre[3], double by[3]) {
    const double overlap = pt_signed_distance(grid, centre) + radius;
    if (overlap > 0) {
        double outward[3];
        pt_distance_gradient(grid, centre, outward);
        pt_scale_add3(outward, -2 * STIFFNESS * fmin(overlap, radius), by, by);
    }
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] += by[axis];
        by[axis] *= MOMENTUM;
    }
}

void pt_fit_packing(const pt_fit_target *target, uint32_t count, pt_cluster *cluster) {
    const double largest = pt_radius_of_volume(target->volume / count);
    packing work = {cluster, .radius = largest * pt_cube_root(FIRST_SOLID_FRACTION)};
    cluster->count = count;
    for (uint32_t k = 0; k < count; k++) {
        const size_t point =
            k * target->point_count / count + pt_subkey(0, k) % (target->point_count / count);
        pt_copy3(target->points[point], cluster->spheres[k].centre);
        work.order[k] = k;
    }
    for (int step = 0; step < STEPS; step++) {
        sort(&work);
        /* Few spheres have few contacts. */
        const double spare = OVERLAP * (count - 1) / (count + 8) - push_apart(&work) / count;
        for (uint32_t k = 0; k < count; k++)
            move(&target->grid, work.radius, cluster->spheres[k].centre, work.moves[k]);
        work.radius = fmin(largest, work.radius * (1 + SWELLING * fmax(spare, -OVERLAP)));
    }
    for (uint32_t k = 0; k < count; k++)
        cluster->spheres[k].radius = count > 1 ? work.radius : largest;
    pt_join_cluster(cluster, 0.999);
}
