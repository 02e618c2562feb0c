/* Fits a plane, a cone or a ridge to the flank of a free surface, by Gauss and Newton's method with Tukey's
 * weights. Every weight fades to 0, so the result does not jump when a point comes or goes. */
#include "sim/run/slope.h"

#include <stdlib.h>

#define PARAMETERS 4
#define ROUNDS 20
#define FEWEST_POINTS 6
#define EXTREMES 0.02 /* the share of the surface that lies below its foot, and above its top */
#define LEAST_RISE 3  /* layers. All of a flatter surface is flank */
#define ROUGHNESS 0.3 /* layers: the least scatter that is allowed for */
#define THIN_SLAB 6   /* layers between its outer columns */
#define OUTLIER 3.5   /* times the scatter */

/* The height at a point, and its derivatives by the parameters. The first parameter adds to it. */
typedef double shape_function(const double p[PARAMETERS], double x, double y, double by[PARAMETERS]);

static double plane(const double p[PARAMETERS], double x, double y, double by[PARAMETERS]) {
    memcpy(by, (double[]){1, x, y, 0}, PARAMETERS * sizeof *by);
    return p[0] + p[1] * x + p[2] * y;
}

static double ridge(const double p[PARAMETERS], double x, double y, double by[PARAMETERS]) {
    const double rise = p[1] * x + p[2] * y + p[3];
    const double side = rise < 0 ? 1 : -1;
    memcpy(by, (double[]){1, side * x, side * y, side}, PARAMETERS * sizeof *by);
    return p[0] + side * rise;
}

/* p[1] is its slope, and its axis is at (p[2], p[3]). */
static double cone(const double p[PARAMETERS], double x, double y, double by[PARAMETERS]) {
    const double out[2] = {x - p[2], y - p[3]};
    const double distance = sqrt(out[0] * out[0] + out[1] * out[1]);
    const double rate = distance > 0 ? p[1] / distance : 0;
    memcpy(by, (double[]){1, -distance, rate * out[0], rate * out[1]}, PARAMETERS * sizeof *by);
    return p[0] - p[1] * distance;
}

typedef struct flank {
    pt_surface surface;
    double foot, top;
} flank;

static int by_height(const void *a, const void *b) {
    const pt_surface_point *first = a;
    const pt_surface_point *second = b;
    if (first->height != second->height)
        return first->height < second->height ? -1 : 1;
    return (first->column > second->column) - (first->column < second->column);
}

/* For sorted points. */
static double height_at_share(pt_surface surface, double share) {
    double rest = 0;
    for (size_t k = 0; k < surface.count; k++)
        rest += share * surface.points[k].weight;
    size_t k = 0;
    for (; k + 1 < surface.count && rest > surface.points[k].weight; k++)
        rest -= surface.points[k].weight;
    return surface.points[k].height;
}

static flank flank_of(pt_surface surface) {
    qsort(surface.points, surface.count, sizeof *surface.points, by_height);
    const double foot = height_at_share(surface, EXTREMES);
    const double top = height_at_share(surface, 1 - EXTREMES);
    const double lack = pt_positive_part(LEAST_RISE - (top - foot));
    return (flank){surface, foot - lack / 2, top + lack / 2};
}

/* A point's weight if it were at this height. The toe and the crest are rounded, and have none. */
static double weight_at(const flank *side, const pt_surface_point *point, double height) {
    const double part = pt_ramp(height, side->foot, side->top);
    return point->weight * pt_ramp(fmin(part, 1 - part), 0.1, 0.3);
}

/* What the points' own gradients suggest, as a first guess. */
typedef struct guess {
    double gradient[2];
    double across[2]; /* likewise, with the two sides of a ridge counted alike */
    double slope;
    double crest[2];
} guess;

static guess guess_from(const flank *side) {
    guess sum = {0};
    const pt_surface_point *points = side->surface.points;
    double weights = 0;
    double crest_weights = 0;
    double squares[2] = {0, 0};
    double product = 0;
    for (const pt_surface_point *point = points; point < points + side->surface.count; point++) {
        const double *gradient = point->gradient;
        const double weight = weight_at(side, point, point->height);
        const double part = pt_ramp(point->height, side->foot, side->top);
        const double crest_weight = point->weight * pt_ramp(part, 0.4, 1) * pt_ramp(part, 0.4, 1);
        for (int axis = 0; axis < 2; axis++) {
            sum.gradient[axis] += weight * gradient[axis];
            sum.crest[axis] += crest_weight * (axis == 0 ? point->x : point->y);
            squares[axis] += weight * gradient[axis] * gradient[axis];
        }
        product += weight * gradient[0] * gradient[1];
        weights += weight;
        crest_weights += crest_weight;
    }
    sum.slope = sqrt((squares[0] + squares[1]) / weights);
    for (int axis = 0; axis < 2; axis++) {
        sum.gradient[axis] /= weights;
        sum.crest[axis] /= crest_weights;
        sum.across[axis] = sqrt(squares[axis] / weights) * (axis == 1 && product < 0 ? -1 : 1);
    }
    return sum;
}

typedef struct fit {
    shape_function *shape;
    double p[PARAMETERS];
    double scatter;
} fit;

static double excess_at(const fit *fitted, const pt_surface_point *point, double by[PARAMETERS]) {
    return point->height - fitted->shape(fitted->p, point->x, point->y, by);
}

/* Raises a first guess to the points. */
static void set_level(const flank *side, fit *fitted) {
    const pt_surface_point *points = side->surface.points;
    double sums[3] = {0, 0, 0};
    for (const pt_surface_point *point = points; point < points + side->surface.count; point++) {
        double by[PARAMETERS];
        const double excess = excess_at(fitted, point, by);
        pt_scale_add3((double[]){1, excess, excess * excess}, weight_at(side, point, point->height), sums,
                      sums);
    }
    const double mean = sums[1] / sums[0];
    fitted->p[0] += mean;
    fitted->scatter = sqrt(pt_positive_part(sums[2] / sums[0] - mean * mean));
}

/* Gauss and Jordan's elimination, which leaves the solution in the last column. A parameter that the points
 * leave open, as the tilt across a single row of them, stays as it is. */
static void solve(double rows[PARAMETERS][PARAMETERS + 1]) {
    const double damping = 1e-4 * rows[0][0];
    for (int k = 0; k < PARAMETERS; k++) {
        const double pivot = rows[k][k] + damping;
        for (int column = 0; column <= PARAMETERS; column++)
            rows[k][column] /= pivot;
        for (int row = 0; row < PARAMETERS; row++)
            for (int column = k + 1; row != k && column <= PARAMETERS; column++)
                rows[row][column] -= rows[row][k] * rows[k][column];
    }
}

/* The flank is chosen by the fitted heights, as the points' own would favour a flatter fit. */
static void improve(const flank *side, fit *fitted) {
    const pt_surface_point *points = side->surface.points;
    const double limit = OUTLIER * fmax(fitted->scatter, ROUGHNESS);
    double rows[PARAMETERS][PARAMETERS + 1] = {{0}};
    double squares = 0;
    for (const pt_surface_point *point = points; point < points + side->surface.count; point++) {
        double terms[PARAMETERS + 1];
        const double excess = excess_at(fitted, point, terms);
        const double nearness = pt_positive_part(1 - excess * excess / (limit * limit));
        const double weight = weight_at(side, point, point->height - excess) * nearness * nearness;
        terms[PARAMETERS] = excess;
        for (int row = 0; row < PARAMETERS; row++)
            for (int column = 0; column <= PARAMETERS; column++)
                rows[row][column] += weight * terms[row] * terms[column];
        squares += weight * excess * excess;
    }
    fitted->scatter = sqrt(squares / rows[0][0]);
    solve(rows);
    for (int k = 0; k < PARAMETERS; k++)
        fitted->p[k] += rows[k][PARAMETERS];
}

/* Its parameters are NaN if no point had any weight. */
static fit refine(const flank *side, fit fitted) {
    set_level(side, &fitted);
    for (int round = 0; round < ROUNDS; round++)
        improve(side, &fitted);
    return fitted;
}

/* By one measure for all shapes. */
static double misfit(const flank *side, const fit *fitted) {
    const pt_surface_point *points = side->surface.points;
    double sum = 0;
    for (const pt_surface_point *point = points; point < points + side->surface.count; point++) {
        double by[PARAMETERS];
        sum += weight_at(side, point, point->height) * fabs(excess_at(fitted, point, by));
    }
    return isnan(sum) ? INFINITY : sum;
}

static fit fit_heap(const flank *side, const guess *first) {
    const double *across = first->across;
    const double *crest = first->crest;
    const fit round = refine(side, (fit){.shape = cone, .p = {0, first->slope, crest[0], crest[1]}});
    const fit straight =
        refine(side, (fit){.shape = ridge,
                           .p = {0, across[0], across[1], -across[0] * crest[0] - across[1] * crest[1]}});
    return misfit(side, &round) < misfit(side, &straight) ? round : straight;
}

/* The tilt across a thin slab is only the roughness of its few rows. */
static void level_if_thin(pt_surface surface, double gradient[2]) {
    pt_interval x = {INFINITY, -INFINITY};
    pt_interval y = x;
    for (const pt_surface_point *point = surface.points; point < surface.points + surface.count; point++) {
        x = (pt_interval){fmin(x.low, point->x), fmax(x.high, point->x)};
        y = (pt_interval){fmin(y.low, point->y), fmax(y.high, point->y)};
    }
    const double widths[2] = {x.high - x.low, y.high - y.low};
    for (int axis = 0; axis < 2; axis++)
        if (widths[axis] <= THIN_SLAB && 3 * widths[axis] < widths[!axis])
            gradient[axis] = 0;
}

bool pt_fit_surface(pt_surface surface, pt_slope_kind kind, double gradient[2]) {
    if (surface.count < FEWEST_POINTS)
        return false;
    const flank side = flank_of(surface);
    const guess first = guess_from(&side);
    const fit best =
        kind == PT_HEAP_SLOPE
            ? fit_heap(&side, &first)
            : refine(&side, (fit){.shape = plane, .p = {0, first.gradient[0], first.gradient[1]}});
    gradient[0] = best.p[1];
    gradient[1] = best.shape == cone ? 0 : best.p[2];
    if (best.shape != cone)
        level_if_thin(surface, gradient);
    return isfinite(gradient[0] + gradient[1]);
}
