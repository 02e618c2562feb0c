/* Relaxing moves each sphere so that its exposed surface lies, by least squares, on a level of the signed
 * distance. That minimises the mismatch with the solid, weighted by its distance from the surface. The level
 * is the Lagrange multiplier that keeps the volume.
 *
 * It finds only a local minimum, so there are two starts: large spheres that are added where most is missing,
 * which suit a lump, and a packing, which suits a rod or a plate. */
#include "sim/mesh/fit.h"

#define SMALLEST 0.7     /* radius, in those of equal spheres that share the volume */
#define LOOSEST 0.9      /* joint, in sums of radii */
#define TOLERANCE 0.004  /* of a gap that is worth a sphere, in radii of the solid's volume */
#define CANDIDATES 24    /* for each new sphere */
#define MOST_MISSED 4096 /* points that judge them */
#define STEPS_IN_A_ROUND 4
#define GOLDEN_COSINE (-0.7373688780783197)
#define GOLDEN_SINE 0.6754902942615238

typedef struct fitter {
    const pt_fit_target *target;
    pt_cluster *cluster;
    double smallest, level;
    size_t missed_count;
    uint32_t *missed; /* the target's points that no sphere holds */
    pt_cluster near;  /* the spheres that a point is tested against */
    pt_cluster rival;
    bool lacks_memory;
} fitter;

static bool holds(const pt_shape_sphere *sphere, const double point[3]) {
    return pt_distance_squared(sphere->centre, point) < sphere->radius * sphere->radius;
}

/* The one that holds it moves to the front, since it may well hold the next. */
static bool any_holds(pt_cluster *near, const double point[3]) {
    for (uint32_t k = 0; k < near->count; k++) {
        const pt_shape_sphere sphere = near->spheres[k];
        if (!holds(&sphere, point))
            continue;
        near->spheres[k] = near->spheres[k / 2];
        near->spheres[k / 2] = near->spheres[0];
        near->spheres[0] = sphere;
        return true;
    }
    return false;
}

/* ---- Relaxing ---- */

static void find_neighbours(fitter *work, const pt_shape_sphere *own) {
    const pt_cluster *cluster = work->cluster;
    work->near.count = 0;
    for (const pt_shape_sphere *other = cluster->spheres; other < cluster->spheres + cluster->count;
         other++) {
        const double touching = own->radius + other->radius;
        if (pt_distance_squared(own->centre, other->centre) < touching * touching && other != own)
            work->near.spheres[work->near.count++] = *other;
    }
}

/* Damped, by Gauss-Seidel. */
static void solve(const pt_moments *matrix, const double wanted[4], double change[4]) {
    const double damping = 1 + 0.03 * matrix->of[3][3];
    for (int k = 0; k < 32; k++) {
        const int row = 3 - k % 4;
        const double *of = matrix->of[row];
        change[row] += (wanted[row] - pt_dot3(of, change) - of[3] * change[3] - damping * change[row]) /
                       (of[row] + damping);
    }
}

/* Samples it in a Fibonacci lattice, and returns its exposed area. */
static double relax_sphere(fitter *work, pt_shape_sphere *sphere, uint32_t samples) {
    pt_moments matrix = {0};
    double wanted[4] = {0};
    double turn[2] = {1, 0};
    find_neighbours(work, sphere);
    for (uint32_t k = 0; k < samples; k++) {
        const double height = (2.0 * k + 1) / samples - 1;
        const double width = sqrt(1 - height * height);
        const double normal[3] = {height, width * turn[0], width * turn[1]};
        const double cosine = turn[0] * GOLDEN_COSINE - turn[1] * GOLDEN_SINE;
        turn[1] = turn[0] * GOLDEN_SINE + turn[1] * GOLDEN_COSINE;
        turn[0] = cosine;
        double point[3];
        pt_scale_add3(normal, sphere->radius, sphere->centre, point);
        if (any_holds(&work->near, point))
            continue;
        const double short_by = work->level - pt_signed_distance(&work->target->grid, point);
        pt_add_moments(&matrix, 1, normal, 1);
        pt_scale_add3(normal, short_by, wanted, wanted);
        wanted[3] += short_by;
    }
    double change[4] = {0};
    solve(&matrix, wanted, change);
    if (sphere->radius + change[3] < work->smallest && matrix.of[3][3] > 0) { /* it draws back instead */
        const double excess = work->smallest - sphere->radius - change[3];
        pt_scale_add3(matrix.of[3], -excess / matrix.of[3][3], change, change);
    }
    pt_scale_add3(change, 1, sphere->centre, sphere->centre);
    sphere->radius = fmax(work->smallest, sphere->radius + change[3]);
    return 3 * PT_UNIT_SPHERE_VOLUME * sphere->radius * sphere->radius * matrix.of[3][3] / samples;
}

static double volume_of(fitter *work) {
    pt_cluster *cluster = work->cluster;
    pt_moments sum = {0};
    cluster->count = pt_drop_hidden_spheres(cluster->spheres, cluster->count);
    work->lacks_memory |= !pt_weigh_union(cluster->spheres, cluster->count, cluster->spheres->centre, &sum);
    return sum.of[3][3];
}

static void relax(fitter *work, uint32_t rounds, bool is_whole) {
    pt_cluster *cluster = work->cluster;
    const uint32_t samples = 160 + 8192 / (cluster->count + 8);
    for (uint32_t round = 0; round < rounds; round++) {
        double area = 1;
        for (int step = 0; step < STEPS_IN_A_ROUND; step++)
            for (uint32_t k = 0; k < cluster->count; k++)
                area += relax_sphere(work, &cluster->spheres[k], samples) / STEPS_IN_A_ROUND;
        if (is_whole) {
            pt_join_cluster(cluster, LOOSEST);
            work->level += 0.4 * (work->target->volume - volume_of(work)) / area;
        }
    }
}

/* ---- Adding spheres ---- */

static void find_missed(fitter *work, double scale, double margin) {
    work->near.count = work->cluster->count;
    for (uint32_t k = 0; k < work->near.count; k++) {
        work->near.spheres[k] = work->cluster->spheres[k];
        work->near.spheres[k].radius = scale * work->near.spheres[k].radius + margin;
    }
    work->missed_count = 0;
    for (uint32_t k = 0; k < work->target->point_count; k++)
        if (!any_holds(&work->near, work->target->points[k]))
            work->missed[work->missed_count++] = k;
}

/* About the largest in the solid that holds the point: its centre sinks for as long as it gains depth. */
static pt_shape_sphere sphere_around(const fitter *work, const double point[3]) {
    const pt_distance_grid *grid = &work->target->grid;
    double outward[3];
    pt_distance_gradient(grid, point, outward);
    pt_shape_sphere sphere = {{point[0], point[1], point[2]}, -pt_signed_distance(grid, point)};
    for (;;) {
        pt_shape_sphere next;
        pt_scale_add3(outward, -0.5, sphere.centre, next.centre);
        next.radius = -pt_signed_distance(grid, next.centre);
        if (next.radius < sphere.radius + 0.25)
            break;
        sphere = next;
    }
    sphere.radius = fmax(sphere.radius, work->smallest);
    return sphere;
}

static void add_sphere(fitter *work) {
    double(*points)[3] = work->target->points;
    pt_shape_sphere *added = &work->cluster->spheres[work->cluster->count++];
    size_t best = 0;
    for (uint32_t draw = 0; draw < CANDIDATES; draw++) {
        const uint32_t seed = work->missed[pt_subkey(work->cluster->count, draw) % work->missed_count];
        const pt_shape_sphere candidate = sphere_around(work, points[seed]);
        size_t gain = 1;
        for (size_t k = 0; k < work->missed_count; k += 1 + work->missed_count / MOST_MISSED)
            gain += holds(&candidate, points[work->missed[k]]);
        if (gain > best) {
            best = gain;
            *added = candidate;
        }
    }
    const size_t before = work->missed_count;
    work->missed_count = 0;
    for (size_t k = 0; k < before; k++)
        if (!holds(added, points[work->missed[k]]))
            work->missed[work->missed_count++] = work->missed[k];
}

/* Stops early if next to nothing is missing. */
static void grow(fitter *work, uint32_t most) {
    pt_cluster *cluster = work->cluster;
    cluster->count = 0;
    for (uint32_t goal = 1; cluster->count < most; goal += 1 + goal / 4) {
        find_missed(work, 1, TOLERANCE * pt_radius_of_volume(work->target->volume));
        if (work->missed_count <= work->target->point_count / 2000)
            return;
        while (cluster->count < goal && cluster->count < most && work->missed_count > 0)
            add_sphere(work);
        relax(work, 1 + 40 / (cluster->count + 10), false);
    }
}

/* Returns how many points it misses with the right volume, which is half of the mismatch. */
static size_t finish(fitter *work) {
    relax(work, 6 + 3000 / (work->cluster->count + 60), true);
    find_missed(work, pt_cube_root(work->target->volume / volume_of(work)), 0);
    work->level = 0;
    return work->missed_count;
}

bool pt_fit_clump(pt_arena *arena, const pt_fit_target *target, uint32_t most, pt_cluster *cluster) {
    fitter *work = pt_arena_take(arena, 1, sizeof *work);
    uint32_t *missed = pt_arena_take(arena, target->point_count, sizeof *missed);
    if (work == NULL || missed == NULL)
        return false;
    work->target = target;
    work->missed = missed;
    work->smallest = SMALLEST * pt_radius_of_volume(target->volume / most);
    work->cluster = cluster;
    grow(work, most);
    const size_t mismatch = finish(work);
    if (cluster->count < most / 2) /* it needed no more */
        return !work->lacks_memory;
    work->cluster = &work->rival;
    pt_fit_packing(target, most, &work->rival);
    if (finish(work) < mismatch)
        *cluster = work->rival;
    return !work->lacks_memory;
}
