/* The part of a cylinder that other walls seal off: a drum between its ends, or a shaft within its vessel.
 *
 * Cylinders that meet rim to rim are one tube. It is sealed if every line along it meets a wall both ways
 * from one free point. Walls are taken as they are given, before any motion. */
#include "sim/scene/shapes.h"

#include <stdlib.h>

#define FLUSH 1e-3 /* in radii: a wider gap leaves an end open */
#define MOST_RIMS 32U
#define MOST_LIDS 256U
#define MOST_STRIDES 1e6 /* along a line */
#define LINES 96
#define LINES_OFF_SURFACE 80
#define FREE_POINTS_TRIED 32
#define GOLDEN 0.6180339887498949

typedef struct rim {
    double along, radius;
} rim;

/* In the frame of one of its cylinders. */
struct pt_tube {
    double first, last; /* the sealed stretch of its axis */
    uint32_t rim_count;
    rim rims[MOST_RIMS]; /* in order along the axis */
};

static rim end_of(const pt_tube *tube, int end) {
    return tube->rims[end == 0 ? 0 : tube->rim_count - 1];
}

static double radius_at(const pt_tube *tube, double along) {
    const rim *next = &tube->rims[1];
    while (next->along < along && next < &tube->rims[tube->rim_count - 1])
        next++;
    const double share = pt_clamp_to_unit((along - next[-1].along) / (next->along - next[-1].along));
    return next[-1].radius + (next->radius - next[-1].radius) * share;
}

typedef struct survey {
    const pt_scene *scene;
    const pt_wall *own;
    pt_tube tube;
    double tolerance;
    double steepest; /* a bound on the length of a line, over that of the axis */
    double reach[3]; /* of the tube, from the point of `own` */
    const pt_wall *pieces[MOST_RIMS];
    const pt_wall *lids[MOST_LIDS]; /* the other walls that its axis meets */
    uint32_t lid_count;
} survey;

/* By their bounds, which is quick, since a scene may have thousands of pegs. */
static bool is_near(const survey *work, const pt_wall *wall) {
    bool near = true;
    for (int axis = 0; near && axis < 3; axis++)
        near = wall->repeat[axis] > 0 || fabs(wall->point[axis] - work->own->point[axis]) <=
                                             wall->half_size[axis] + work->reach[axis] + work->tolerance;
    return near || pt_is_unbounded(wall->shape);
}

/* Whether another wall may extend the tube or seal it. One that comes late or goes early does neither. */
static bool may_serve(const survey *work, const pt_wall *wall) {
    bool may = is_near(work, wall) && wall->from <= work->own->from && wall->until >= work->own->until;
    for (uint32_t k = 0; may && k + 1 < work->tube.rim_count; k++)
        may = work->pieces[k] != wall;
    return may;
}

/* ---- Joining cylinders ---- */

/* False if it is off the tube's axis. */
static bool locate_rim(const survey *work, const pt_wall *wall, int end, rim *found) {
    double point[3];
    pt_scale_add3(wall->cone.axis, (2 * end - 1) * wall->cone.half_length, wall->point, point);
    pt_sub3(point, work->own->point, point);
    *found = (rim){pt_dot3(point, work->own->cone.axis), wall->cone.radius[end]};
    pt_scale_add3(work->own->cone.axis, -found->along, point, point);
    return pt_dot3(point, point) <= work->tolerance * work->tolerance;
}

static int by_place(const void *a, const void *b) {
    return (((const rim *)a)->along > ((const rim *)b)->along) -
           (((const rim *)a)->along < ((const rim *)b)->along);
}

/* Takes in a cylinder that goes on from either end. */
static bool join(survey *work, const pt_wall *wall) {
    pt_tube *tube = &work->tube;
    rim ends[2];
    if (!may_serve(work, wall) || wall->cone.half_length <= work->tolerance || tube->rim_count == MOST_RIMS ||
        !locate_rim(work, wall, 0, &ends[0]) || !locate_rim(work, wall, 1, &ends[1]))
        return false;
    qsort(ends, 2, sizeof *ends, by_place);
    const int outer = ends[1].along > end_of(tube, 1).along + work->tolerance;
    const rim shared = end_of(tube, outer);
    if (shared.radius == 0 ||
        hypot(ends[1 - outer].along - shared.along, ends[1 - outer].radius - shared.radius) > work->tolerance)
        return false;
    for (int axis = 0; axis < 3; axis++)
        work->reach[axis] =
            fmax(work->reach[axis], fabs(wall->point[axis] - work->own->point[axis]) + wall->half_size[axis]);
    work->pieces[tube->rim_count - 1] = wall;
    tube->rims[tube->rim_count++] = ends[outer];
    qsort(tube->rims, tube->rim_count, sizeof *tube->rims, by_place);
    return true;
}

/* ---- Lines along the tube ---- */

/* At this share of the tube's radius, and this direction from its axis. */
typedef struct line {
    double share, outward[3];
} line;

/* Line 0 is the axis. The others follow a golden spiral out to the surface. */
static line line_at(const survey *work, int k) {
    const pt_cone_shape *cone = &work->own->cone;
    line made = {.share = fmin(1, sqrt((double)k / LINES_OFF_SURFACE))};
    double sine = 0;
    double cosine = 0;
    pt_sine_and_cosine(k * GOLDEN, &sine, &cosine);
    pt_cross3(cone->axis, cone->across, made.outward);
    for (int axis = 0; axis < 3; axis++)
        made.outward[axis] = cosine * cone->across[axis] + sine * made.outward[axis];
    return made;
}

/* Whether a wall may come within the tolerance of a line, between two places along it. */
static bool may_meet(const survey *work, const pt_wall *wall, const line *path, double from, double to) {
    const double along = (from + to) / 2;
    double point[3];
    pt_scale_add3(work->own->cone.axis, along, work->own->point, point);
    pt_scale_add3(path->outward, path->share * radius_at(&work->tube, along), point, point);
    return pt_faces_within(wall, NULL, point, work->tolerance + work->steepest * fabs(to - from) / 2) != 0;
}

/* The place nearest to `from` where a line meets one of the walls, or NaN. Strides grow where it is clear. */
static double first_meeting(const survey *work, const pt_wall *const *walls, uint32_t count, const line *path,
                            double from, double to) {
    for (double stride = to - from; (to - from) * stride > 0;) {
        const double next = fabs(stride) < fabs(to - from) ? from + stride : to;
        bool may = false;
        for (uint32_t k = 0; !may && k < count; k++)
            may = may_meet(work, walls[k], path, from, next);
        if (may && work->steepest * fabs(stride) < work->tolerance)
            return from;
        stride *= may ? 0.5 : 2;
        from = may ? from : next;
    }
    return NAN;
}

/* From one end of the tube. A point seals it. */
static double first_seal(const survey *work, const line *path, int end, double to) {
    const rim start = end_of(&work->tube, end);
    return start.radius == 0 ? start.along
                             : first_meeting(work, work->lids, work->lid_count, path, start.along, to);
}

/* A place on the axis that lies between two seals, and neither on nor behind a lid. NaN if there is none. */
static double free_place(const survey *work, const line *axis) {
    const pt_tube *tube = &work->tube;
    const double first = first_seal(work, axis, 0, end_of(tube, 1).along);
    const double last = first_seal(work, axis, 1, end_of(tube, 0).along);
    for (int k = 0; last - first > 8 * work->tolerance && k < FREE_POINTS_TRIED; k++) {
        const double along = first + (last - first) * fmod(0.5 + k * GOLDEN, 1);
        if (isnan(first_meeting(work, work->lids, work->lid_count, axis, along - work->tolerance,
                                along + work->tolerance)))
            return along;
    }
    return NAN;
}

static bool find_sealed_stretch(survey *work) {
    pt_tube *tube = &work->tube;
    const line axis = line_at(work, 0);
    for (uint32_t k = 0; k < work->scene->wall_count && work->lid_count < MOST_LIDS; k++) {
        const pt_wall *wall = &work->scene->model.walls[k];
        if (may_serve(work, wall) &&
            !isnan(first_meeting(work, &wall, 1, &axis, end_of(tube, 0).along, end_of(tube, 1).along)))
            work->lids[work->lid_count++] = wall;
    }
    const double middle = tube->first = tube->last = free_place(work, &axis);
    bool sealed = !isnan(middle);
    for (int k = 0; sealed && k < LINES; k++) {
        const line path = line_at(work, k);
        const double first = first_seal(work, &path, 0, middle);
        const double last = first_seal(work, &path, 1, middle);
        sealed = !isnan(first + last);
        tube->first = fmin(tube->first, first);
        tube->last = fmax(tube->last, last);
    }
    return sealed;
}

static bool is_sealed(survey *work) {
    const pt_wall *own = work->own;
    pt_tube *tube = &work->tube;
    if (own->is_endless[0] || own->is_endless[1] || own->is_endless[2])
        return true;
    for (uint32_t k = 0; k < work->scene->wall_count;)
        k = join(work, &work->scene->model.walls[k]) ? 0 : k + 1;
    for (const rim *next = &tube->rims[1]; next < tube->rims + tube->rim_count; next++)
        work->steepest =
            fmax(work->steepest, 1 + fabs(next->radius - next[-1].radius) / (next->along - next[-1].along));
    const double length = work->steepest * (end_of(tube, 1).along - end_of(tube, 0).along);
    work->tolerance = fmax(work->tolerance, length / MOST_STRIDES);
    return find_sealed_stretch(work);
}

static survey survey_of(const pt_scene *scene, const pt_wall *wall) {
    const pt_cone_shape *cone = &wall->cone;
    return (survey){.scene = scene,
                    .own = wall,
                    .tube = {-INFINITY,
                             INFINITY,
                             2,
                             {{-cone->half_length, cone->radius[0]}, {cone->half_length, cone->radius[1]}}},
                    .tolerance = FLUSH * fmax(cone->radius[0], cone->radius[1]),
                    .reach = {wall->half_size[0], wall->half_size[1], wall->half_size[2]},
                    .pieces = {wall}};
}

bool pt_find_sealed_tube(pt_scene *scene, uint32_t index) {
    if (scene->model.walls[index].cone.half_length == 0)
        return true;
    survey work = survey_of(scene, &scene->model.walls[index]);
    if (!is_sealed(&work))
        return true;
    pt_tube *kept = pt_arena_take(&scene->arena, 1, sizeof *kept);
    scene->walls[index].sealed_tube = kept != NULL ? memcpy(kept, &work.tube, sizeof *kept) : NULL;
    return kept != NULL;
}

bool pt_is_joined(const pt_tube *tube) {
    return tube != NULL && tube->rim_count > 2;
}

bool pt_is_in_tube(const pt_tube *tube, const pt_wall *wall, const double offset[3]) {
    const double along = pt_dot3(offset, wall->cone.axis);
    const double radius = radius_at(tube, along);
    return along > tube->first && along < tube->last &&
           pt_dot3(offset, offset) - along * along < radius * radius;
}

/* ---- The ends of a body ---- */

/* Where a disk with no hole lies square across all of the tube, or NaN. */
static double place_of_cap(const survey *work, const pt_wall *wall) {
    const pt_cone_shape *disk = &wall->cone;
    double tilt[3];
    double offset[3];
    pt_cross3(disk->axis, work->own->cone.axis, tilt);
    pt_sub3(wall->point, work->own->point, offset);
    const double along = pt_dot3(offset, work->own->cone.axis);
    pt_scale_add3(work->own->cone.axis, -along, offset, offset);
    const double needed = sqrt(pt_dot3(offset, offset)) + radius_at(&work->tube, along);
    const bool is_cap = disk->half_length == 0 && disk->radius[0] == 0 && disk->radius[1] > 0 &&
                        pt_dot3(tilt, tilt) <= FLUSH * FLUSH && disk->radius[1] >= needed - work->tolerance &&
                        along >= end_of(&work->tube, 0).along - work->tolerance &&
                        along <= end_of(&work->tube, 1).along + work->tolerance;
    return is_cap && may_serve(work, wall) ? along : NAN;
}

/* The part of a cylinder between the outermost caps and tips of its tube, from the body's walls alone. */
pt_interval pt_capped_stretch(const pt_weighing *body, const pt_wall *wall) {
    const pt_wall *all = body->scene->model.walls;
    survey work = survey_of(body->scene, wall);
    for (uint32_t k = 0; k < body->count;)
        k = join(&work, &all[body->walls[k]]) ? 0 : k + 1;
    pt_interval capped = {INFINITY, -INFINITY};
    for (uint32_t k = 0; k < body->count + 2; k++) {
        const rim end = end_of(&work.tube, k == body->count);
        const double tip = end.radius == 0 ? end.along : NAN;
        const double along = k < body->count ? place_of_cap(&work, &all[body->walls[k]]) : tip;
        capped = (pt_interval){fmin(capped.low, along), fmax(capped.high, along)};
    }
    if (capped.high - capped.low <= work.tolerance)
        return (pt_interval){0, 0};
    return (pt_interval){fmax(capped.low, -wall->cone.half_length),
                         fmin(capped.high, wall->cone.half_length)};
}
