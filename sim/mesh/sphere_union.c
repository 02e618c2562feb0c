/* The union is the sum of each sphere's part within its power cell. For a unit sphere, w = (x² - 1) / 2 is 0
 * on the surface, so by the divergence theorem that part's moments need only integrals over the cell's flat
 * faces:
 *
 *     ∫ x dV = Σ n ∫ w dA        ∫ x xᵀ dV = Σ n ∫ w xᵀ dA - I ∫ w dV        5 ∫ w dV = Σ (n·x) ∫ w dA - V
 *
 * The volume V is that of the cones from the centre to the faces, cut off at the surface. */
#include "sim/mesh/sphere_union.h"

#define HALF_TURN 3.141592653589793

/* As atan2, from exact operations: the angle is halved until its series is short. */
static double angle_of(double y, double x) {
    if (y == 0)
        return x < 0 ? HALF_TURN : 0;
    double run = fabs(x);
    for (int k = 0; k < 4; k++)
        run += sqrt(run * run + y * y);
    const double slope = y / run;
    double series = 0;
    for (int power = 17; power > 0; power -= 2)
        series = 1.0 / power - slope * slope * series;
    return x < 0 ? copysign(HALF_TURN, y) - 16 * slope * series : 16 * slope * series;
}

/* Points count from the middle of the disc in which the face's plane meets the sphere. */
typedef struct face_sums {
    const pt_cell_face *face;
    double disc_squared; /* its radius */
    double volume, w, w_along[3];
} face_sums;

static double twice_area(const face_sums *sums, const double p[3], const double q[3]) {
    double product[3];
    pt_cross3(p, q, product);
    return pt_dot3(product, sums->face->normal);
}

/* For a stretch of an edge within the disc: the triangle that it makes with the middle. */
static void add_triangle(face_sums *sums, const double p[3], const double q[3]) {
    const double area = twice_area(sums, p, q) / 2;
    const double pp = pt_dot3(p, p);
    const double pq = pt_dot3(p, q);
    const double qq = pt_dot3(q, q);
    const double disc = sums->disc_squared;
    sums->volume += sums->face->offset * area / 3;
    sums->w += area * ((pp + pq + qq) / 12 - disc / 2);
    pt_scale_add3(p, area * ((3 * pp + 2 * pq + qq) / 60 - disc / 6), sums->w_along, sums->w_along);
    pt_scale_add3(q, area * ((3 * qq + 2 * pq + pp) / 60 - disc / 6), sums->w_along, sums->w_along);
}

/* For a stretch outside it: a sector of the disc, and the solid angle of the rest of the triangle. */
static void add_sector(face_sums *sums, const double p[3], const double q[3]) {
    const double across = twice_area(sums, p, q);
    if (across == 0)
        return;
    const double height = fabs(sums->face->offset);
    const double disc = sums->disc_squared;
    const double to_p = sqrt(height * height + pt_dot3(p, p));
    const double to_q = sqrt(height * height + pt_dot3(q, q));
    const double angle = angle_of(across, pt_dot3(p, q));
    const double solid_angle = 2 * angle_of(across, (to_p + height) * (to_q + height) + pt_dot3(p, q));
    const double volume = height * angle * disc / 6 + (solid_angle - angle * fmax(0, 1 - height)) / 3;
    sums->volume += sums->face->offset < 0 ? -volume : volume;
    sums->w -= angle * disc * disc / 8;
    double ends[2][3];
    double outward[3];
    pt_normalise(p, ends[0]);
    pt_normalise(q, ends[1]);
    pt_sub3(ends[1], ends[0], ends[1]);
    pt_cross3(ends[1], sums->face->normal, outward);
    pt_scale_add3(outward, -disc * disc * sqrt(disc) / 15, sums->w_along, sums->w_along);
}

static void add_edge(face_sums *sums, const double from[3], const double to[3]) {
    double way[3];
    pt_sub3(to, from, way);
    const double squared = pt_dot3(way, way);
    if (squared == 0)
        return;
    const double nearest = -pt_dot3(from, way) / squared;
    const double across = twice_area(sums, from, way);
    const double half_chord = sqrt(fmax(0, sums->disc_squared * squared - across * across)) / squared;
    double enters[3];
    double leaves[3];
    pt_scale_add3(way, fmin(1, fmax(0, nearest - half_chord)), from, enters);
    pt_scale_add3(way, fmin(1, fmax(0, nearest + half_chord)), from, leaves);
    add_sector(sums, from, enters);
    add_triangle(sums, enters, leaves);
    if (nearest + half_chord < 1)
        add_sector(sums, leaves, to);
}

static pt_moments weigh_cell(const pt_power_cell *cell) {
    pt_moments part = {0};
    double flux = 0;
    for (size_t f = 0; f < cell->face_count; f++) {
        const pt_cell_face *face = &cell->faces[f];
        face_sums sums = {face, .disc_squared = fmax(0, 1 - face->offset * face->offset)};
        for (size_t k = 0; k < face->count; k++) {
            double ends[2][3];
            for (size_t end = 0; end < 2; end++)
                pt_scale_add3(face->normal, -face->offset,
                              cell->corners[face->first + (k + end) % face->count], ends[end]);
            add_edge(&sums, ends[0], ends[1]);
        }
        part.of[3][3] += sums.volume;
        flux += face->offset * sums.w;
        pt_scale_add3(face->normal, sums.w, part.of[3], part.of[3]);
        pt_scale_add3(face->normal, face->offset * sums.w, sums.w_along, sums.w_along);
        for (int axis = 0; axis < 3; axis++)
            pt_scale_add3(sums.w_along, face->normal[axis], part.of[axis], part.of[axis]);
    }
    for (int axis = 0; axis < 3; axis++)
        part.of[axis][axis] -= (flux - part.of[3][3]) / 5;
    return part;
}

/* From the sphere's own frame and unit. */
static void add_part(pt_moments *sum, const pt_moments *part, const pt_shape_sphere *sphere,
                     const double origin[3]) {
    const double radius = sphere->radius;
    double at[4] = {0, 0, 0, 1};
    pt_sub3(sphere->centre, origin, at);
    const double first[4] = {part->of[3][0], part->of[3][1], part->of[3][2], 0};
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 4; k++) {
            const double second = i < 3 && k < 3 ? (part->of[i][k] + part->of[k][i]) / 2 : 0;
            sum->of[i][k] += radius * radius * radius *
                             (at[i] * at[k] * part->of[3][3] +
                              radius * (at[i] * first[k] + at[k] * first[i] + radius * second));
        }
    }
}

bool pt_weigh_union(const pt_shape_sphere *spheres, uint32_t count, const double origin[3], pt_moments *sum) {
    const double volume = PT_UNIT_SPHERE_VOLUME;
    const pt_moments whole = {{{volume / 5}, {0, volume / 5}, {0, 0, volume / 5}, {0, 0, 0, volume}}};
    pt_power_cell cell = {0};
    for (uint32_t k = 0; k < count && !cell.lacks_memory; k++) {
        if (count > 1)
            pt_find_power_cell(spheres, count, k, &cell);
        const pt_moments part = count > 1 ? weigh_cell(&cell) : whole;
        add_part(sum, &part, &spheres[k], origin);
    }
    pt_free_power_cell(&cell);
    return !cell.lacks_memory;
}

static bool holds(const pt_shape_sphere *outer, const pt_shape_sphere *inner) {
    const double room = outer->radius - inner->radius;
    return room >= 0 && pt_distance_squared(outer->centre, inner->centre) <= room * room;
}

uint32_t pt_drop_hidden_spheres(pt_shape_sphere *spheres, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t k = 0; k < count; k++) {
        bool is_hidden = false;
        for (uint32_t other = 0; other < kept && !is_hidden; other++)
            is_hidden = holds(&spheres[other], &spheres[k]);
        for (uint32_t other = k + 1; other < count && !is_hidden; other++)
            is_hidden = spheres[other].radius > spheres[k].radius && holds(&spheres[other], &spheres[k]);
        if (!is_hidden)
            spheres[kept++] = spheres[k];
    }
    return kept;
}
