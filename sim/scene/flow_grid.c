#include "sim/scene/flow_grid.h"

#include "sim/base/text.h"

#include <math.h>
#include <stdlib.h>

#define TOLERANCE 0.05 /* of the spacing, for coordinates that were printed with few digits */

/* A solver's coordinates of one plane differ in their last digits. */
#define NOISE_OF_VALUE 1e-5
#define NOISE_OF_GAP 0.01

/* An axis has one plane if it is thinner than this share of the longest, or than this length. */
#define FLAT_SHARE 1e-6
#define FLAT_LENGTH 1e-12

static double spacing_of(const pt_flow_grid *grid, int axis) {
    return (grid->max[axis] - grid->min[axis]) / (grid->points[axis] - 1);
}

static double coordinate_of(const pt_flow_grid *grid, int axis, size_t plane) {
    return plane + 1 == grid->points[axis] ? grid->max[axis]
                                           : grid->min[axis] + (double)plane * spacing_of(grid, axis);
}

void pt_place_flow_point(const pt_flow_grid *grid, size_t index, double position[3]) {
    for (int axis = 0; axis < 3; axis++) {
        position[axis] = coordinate_of(grid, axis, index % grid->points[axis]);
        index /= grid->points[axis];
    }
}

/* ---- Axes ---- */

/* The samples' coordinates along one axis. */
typedef struct coordinates {
    int axis;
    size_t count;
    double *sorted;
    double noise; /* the widest gap within a plane */
} coordinates;

static int compare_numbers(const void *a, const void *b) {
    const double one = *(const double *)a;
    const double other = *(const double *)b;
    return (one > other) - (one < other);
}

static double noise_in(const double *sorted, size_t count) {
    double widest = 0;
    for (size_t k = 1; k < count; k++)
        widest = fmax(widest, sorted[k] - sorted[k - 1]);
    return fmin(NOISE_OF_GAP * widest, NOISE_OF_VALUE * fmax(fabs(sorted[0]), fabs(sorted[count - 1])));
}

static size_t end_of_plane(const coordinates *along, size_t first) {
    size_t end = first + 1;
    while (end < along->count && along->sorted[end] - along->sorted[end - 1] <= along->noise)
        end++;
    return end;
}

static bool is_even(const coordinates *along, const pt_flow_grid *grid) {
    const double tolerance = TOLERANCE * spacing_of(grid, along->axis);
    for (size_t first = 0, plane = 0; first < along->count; plane++) {
        const size_t end = end_of_plane(along, first);
        const double expected = coordinate_of(grid, along->axis, plane);
        if (expected - along->sorted[first] > tolerance || along->sorted[end - 1] - expected > tolerance)
            return false;
        first = end;
    }
    return true;
}

/* Names the oddest gap, and a line at its end that has fewer rows, since a slip makes a plane of its own. */
static bool refuse_uneven(const pt_flow_samples *samples, const coordinates *along, const pt_flow_grid *grid,
                          pt_error *error) {
    const int axis = along->axis;
    const double *sorted = along->sorted;
    const double spacing = spacing_of(grid, axis);
    double worst = -1;
    size_t odd = 1;
    size_t blamed = 1;
    for (size_t before = 0, first = end_of_plane(along, 0); first < along->count;) {
        const size_t end = end_of_plane(along, first);
        const double miss = fabs(sorted[first] - sorted[first - 1] - spacing);
        if (miss > worst) {
            worst = miss;
            odd = first;
            blamed = first - before < end - first ? first - 1 : first;
        }
        before = first;
        first = end;
    }
    const pt_flow_sample *sample = samples->at;
    while (sample->position[axis] != sorted[blamed])
        sample++;
    return PT_REFUSE_AT(
        error, ((pt_where){samples->path, sample->line}),
        "the grid is uneven: %c steps from %.9g to %.9g m, but its %u values from %.9g to %.9g m "
        "should be %g m apart; resample the flow on a regular grid, or save more digits",
        "xyz"[axis], sorted[odd - 1], sorted[odd], grid -> points[axis], grid -> min[axis], grid -> max[axis],
        spacing);
}

static bool find_axis(const pt_flow_samples *samples, coordinates *along, double flat, pt_flow_grid *grid,
                      pt_error *error) {
    const int axis = along->axis;
    for (size_t k = 0; k < along->count; k++)
        along->sorted[k] = samples->at[k].position[axis];
    qsort(along->sorted, along->count, sizeof *along->sorted, compare_numbers);
    grid->min[axis] = along->sorted[0];
    grid->max[axis] = along->sorted[along->count - 1];
    if (grid->max[axis] - grid->min[axis] <= flat) {
        grid->min[axis] = grid->max[axis] = along->sorted[along->count / 2];
        grid->points[axis] = 1;
        return true;
    }
    along->noise = noise_in(along->sorted, along->count);
    grid->points[axis] = 0;
    for (size_t first = 0; first < along->count; first = end_of_plane(along, first))
        grid->points[axis]++;
    return is_even(along, grid) || refuse_uneven(samples, along, grid, error);
}

static double longest_extent(const pt_flow_samples *samples) {
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (size_t k = 0; k < samples->count; k++) {
            low = fmin(low, samples->at[k].position[axis]);
            high = fmax(high, samples->at[k].position[axis]);
        }
        longest = fmax(longest, high - low);
    }
    return longest;
}

static bool find_axes(const pt_flow_samples *samples, pt_flow_grid *grid, pt_error *error) {
    const double flat = fmax(FLAT_SHARE * longest_extent(samples), FLAT_LENGTH);
    coordinates along = {.count = samples->count, .sorted = calloc(samples->count, sizeof(double))};
    bool done = along.sorted != NULL || PT_NO_MEMORY(error);
    for (; done && along.axis < 3; along.axis++)
        done = find_axis(samples, &along, flat, grid, error);
    free(along.sorted);
    return done;
}

/* ---- Points ---- */

/* A double, since scattered samples can span more points than an integer counts. */
static double index_of(const pt_flow_grid *grid, const double position[3]) {
    double index = 0;
    for (int axis = 3; axis-- > 0;)
        if (grid->points[axis] > 1)
            index = index * grid->points[axis] +
                    round((position[axis] - grid->min[axis]) / spacing_of(grid, axis));
    return index;
}

static pt_short_text format_point(const double position[3]) {
    return pt_print("x = %.9g, y = %.9g, z = %.9g m", position[0], position[1], position[2]);
}

/* Finds a sample for each of the first `count` points. */
static bool match_samples(const pt_flow_samples *samples, const pt_flow_grid *grid,
                          const pt_flow_sample **matches, size_t count, pt_error *error) {
    for (const pt_flow_sample *at = samples->at; at < samples->at + samples->count; at++) {
        const double index = index_of(grid, at->position);
        if (index >= (double)count)
            continue;
        const pt_flow_sample *other = matches[(size_t)index];
        if (other != NULL && (at->velocity.x != other->velocity.x || at->velocity.y != other->velocity.y ||
                              at->velocity.z != other->velocity.z))
            return PT_REFUSE_AT(
                error, ((pt_where){samples->path, at->line}),
                "the point at %s has another velocity on line %zu; keep one, and only one time step",
                format_point(at->position).text, other->line);
        matches[(size_t)index] = at;
    }
    for (size_t k = 0; k < count; k++) {
        if (matches[k] != NULL)
            continue;
        double position[3];
        pt_place_flow_point(grid, k, position);
        return PT_REFUSE_AT(
            error, ((pt_where){samples->path, 0}),
            "the grid of %u by %u by %u points has no row for %s; give every point, also those "
            "inside solids",
            grid->points[0], grid->points[1], grid->points[2], format_point(position).text);
    }
    return true;
}

static bool take_velocities(const pt_flow_sample *const *matches, size_t count, pt_arena *arena,
                            pt_flow_grid *grid, pt_error *error) {
    pt_flow_point *points = pt_arena_take(arena, count, sizeof *points);
    if (points == NULL)
        return PT_NO_MEMORY(error);
    for (size_t k = 0; k < count; k++)
        points[k].velocity = matches[k]->velocity;
    grid->at = points;
    return true;
}

bool pt_find_flow_grid(const pt_flow_samples *samples, pt_arena *arena, pt_flow_grid *grid, pt_error *error) {
    *grid = (pt_flow_grid){0};
    if (!find_axes(samples, grid, error))
        return false;
    /* If the points outnumber the samples, one of the first is sure to be missing. */
    const size_t count =
        (size_t)fmin((double)grid->points[0] * grid->points[1] * grid->points[2], (double)samples->count + 1);
    const pt_flow_sample **matches = calloc(count, sizeof(const pt_flow_sample *));
    const bool done = (matches != NULL || PT_NO_MEMORY(error)) &&
                      match_samples(samples, grid, matches, count, error) &&
                      take_velocities(matches, count, arena, grid, error);
    free(matches);
    return done;
}
