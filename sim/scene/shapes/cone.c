/* A `cylinder`, whose ends may differ in radius, or a `disk`. */
#include "sim/scene/shapes.h"

#include <xxhash.h>

/* The chords stray from the circle by a 2,000th of its radius. */
#define SECTORS ((size_t)96)

enum { FROM = 0, TO = 3, RADII = 6 }; /* where a cylinder's values start in `own` */

static const pt_key cylinder[] = {{"from", PT_KEY_VECTOR, PT_GIVEN(own[FROM])},
                                  {"to", PT_KEY_END, PT_GIVEN(own[TO])},
                                  {"radius", PT_KEY_RADII, PT_GIVEN(own[RADII])},
                                  {0}};
static const pt_key disk[] = {{"center", PT_KEY_VECTOR, PT_GIVEN(point)},
                              {"radius", PT_KEY_LENGTH, PT_GIVEN(radius)},
                              {"normal", PT_KEY_DIRECTION, PT_GIVEN(normal)},
                              {"hole", PT_KEY_NOT_NEGATIVE, PT_GIVEN(hole), .is_optional = true},
                              {0}};
static const pt_key keys[] = {
    {"cylinder", PT_KEY_MAP, .keys = cylinder}, {"disk", PT_KEY_MAP, .keys = disk}, {0}};

static bool finish(pt_scene *scene, const pt_node *map, pt_wall_def *wall, pt_error *error) {
    (void)scene;

    return wall->key->keys != disk || wall->hole < wall->radius ||
           PT_REFUSE(error, pt_child(map, "hole"), "is a radius, and must be below the disk's, %g m",
                     wall->radius);
}

static void resolve(const pt_wall_def *given, pt_wall *wall) {
    pt_cone_shape *cone = &wall->cone;
    const bool is_disk = given->key->keys == disk;
    double along[3];
    pt_sub3(&given->own[TO], &given->own[FROM], along);
    pt_normalise(is_disk ? given->normal : along, cone->axis);
    cone->half_length = sqrt(pt_dot3(along, along)) / 2;
    cone->radius[0] = is_disk ? given->hole : given->own[RADII];
    cone->radius[1] = is_disk ? given->radius : given->own[RADII + 1];
    const double aside[3] = {fabs(cone->axis[0]) < 0.5, fabs(cone->axis[0]) >= 0.5, 0};
    pt_cross3(cone->axis, aside, cone->across);
    pt_normalise(cone->across, cone->across);
    for (int axis = 0; axis < 3; axis++) {
        const double share = wall->axis[axis] = cone->axis[axis];
        wall->point[axis] = is_disk ? given->point[axis] : given->own[FROM + axis] + along[axis] / 2;
        wall->half_size[axis] = fabs(share) * cone->half_length +
                                sqrt(fmax(0, 1 - share * share)) * fmax(cone->radius[0], cone->radius[1]);
        wall->is_endless[axis] = wall->repeat[axis] > 0 && fabs(share) == 1 &&
                                 cone->radius[0] == cone->radius[1] &&
                                 2 * cone->half_length >= wall->repeat[axis];
    }
}

/* An overhang does no harm along an axis of mirror symmetry, where the periodic image covers it. */
static bool check(pt_scene *scene, uint32_t index, pt_error *error) {
    const pt_wall *wall = &scene->model.walls[index];
    const double *radius = wall->cone.radius;
    for (int axis = 0; axis < 3; axis++) {
        const double along = fabs(wall->axis[axis]);
        const bool is_mirrored = along <= PT_ROUNDING || (along >= 1 - PT_ROUNDING && radius[0] == radius[1]);
        if (!is_mirrored)
            pt_warn_of_overhang(scene, index, axis, wall->half_size[axis]);
    }
    return pt_check_turns(scene, index, hypot(wall->cone.half_length, fmax(radius[0], radius[1])), error);
}

/* One period is shown and weighed of a tube that has no ends. */
static pt_cone_shape shown_cone(const pt_wall *wall) {
    pt_cone_shape cone = wall->cone;
    for (int axis = 0; axis < 3; axis++)
        cone.half_length = wall->is_endless[axis] ? wall->repeat[axis] / 2 : cone.half_length;
    return cone;
}

static void rim_point(const pt_cone_shape *cone, size_t end, size_t sector, double point[3]) {
    double sine = 0;
    double cosine = 0;
    double aside[3];
    pt_sine_and_cosine((double)(sector % SECTORS) / SECTORS, &sine, &cosine);
    pt_cross3(cone->axis, cone->across, aside);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = (end == 0 ? -1 : 1) * cone->half_length * cone->axis[axis] +
                      cone->radius[end] * (cosine * cone->across[axis] + sine * aside[axis]);
}

/* Each triangle has an edge on one rim. A rim of radius 0 has no triangles. */
static void triangle(const pt_wall *wall, size_t index, double corners[3][3]) {
    const pt_cone_shape cone = shown_cone(wall);
    const size_t end = cone.radius[0] > 0 ? index / SECTORS : 1;
    const size_t sector = index % SECTORS;
    rim_point(&cone, end, sector + end, corners[0]);
    rim_point(&cone, end, sector + 1 - end, corners[1]);
    rim_point(&cone, 1 - end, sector + 1 - end, corners[2]);
}

static pt_sheet sheet_of(const pt_wall_def *given, const pt_wall *wall) {
    const pt_cone_shape cone = shown_cone(wall);
    pt_sheet sheet = {.triangle_count = cone.radius[0] > 0 && cone.radius[1] > 0 ? 2 * SECTORS : SECTORS};
    const bool turns =
        pt_first_turn(given->moves, given->move_count) != NULL || (given->free & PT_ANGLE_BITS) != 0;
    sheet.mark_count = turns ? PT_COUNT_OF(sheet.marks) : 0;
    for (size_t k = 0; k < 2 * sheet.mark_count; k++)
        rim_point(&cone, k % 2, k / 2 * SECTORS / sheet.mark_count, sheet.marks[k / 2][k % 2]);
    sheet.key = XXH3_64bits_withSeed(&cone, sizeof cone, sheet.mark_count);
    return sheet;
}

static double slant_of(const pt_cone_shape *cone) {
    const double flare = cone->radius[1] - cone->radius[0];
    return sqrt(4 * cone->half_length * cone->half_length + flare * flare);
}

static pt_rim rim_at(const void *shape, double share) {
    const pt_cone_shape *cone = shape;
    const double radius = cone->radius[0] + share * (cone->radius[1] - cone->radius[0]);
    return (pt_rim){(2 * share - 1) * cone->half_length, radius,
                    PT_PI * (cone->radius[0] + radius) * share * slant_of(cone)};
}

static void divide_in_rings(const pt_cone_shape *cone, pt_division *division) {
    pt_profile line = {rim_at, cone, .last = 1, .length = slant_of(cone)};
    memcpy(line.axis, cone->axis, sizeof line.axis);
    memcpy(line.across, cone->across, sizeof line.across);
    if (cone->half_length > 0) {
        const pt_interval along = pt_interval_along(&division->window, cone->axis);
        line.first = fmax(0, 0.5 + along.low / (2 * cone->half_length));
        line.last = fmin(1, 0.5 + along.high / (2 * cone->half_length));
    }
    if (line.first < line.last)
        pt_divide_rings(division, pt_add_nodes(division, 1), &line);
}

/* As flat sectors of the right area, since rings do not suit a disk that has straight sides. */
static void divide_cut_disk(pt_cone_shape cone, pt_division *division) {
    double sine = 0;
    double cosine = 0;
    pt_sine_and_cosine(1.0 / SECTORS, &sine, &cosine);
    for (int end = 0; end < 2; end++)
        cone.radius[end] *= sqrt(2 * PT_PI / SECTORS / sine);
    for (size_t sector = 0; sector < SECTORS; sector++) {
        pt_piece piece = {.count = cone.radius[0] > 0 ? 4 : 3};
        for (size_t k = 0; k < piece.count; k++)
            rim_point(&cone, k == 1 || k == 2, sector + k / 2, piece.corners[k]);
        pt_add_piece(division, &piece);
    }
    division->chart.is_flat = true;
    pt_divide_pieces(division, pt_add_nodes(division, 1));
}

static void divide(const pt_scene *scene, uint32_t index, pt_division *division) {
    const pt_wall *wall = &scene->model.walls[index];
    bool is_cut_disk = false;
    for (int axis = 0; wall->cone.half_length == 0 && axis < 3; axis++) {
        if (fabs(wall->axis[axis]) <= PT_ROUNDING && pt_overhangs_period(scene, index, axis))
            pt_keep_one_period(division, axis, wall->repeat[axis]);
        is_cut_disk |= wall->half_size[axis] > fmin(-division->window.min[axis], division->window.max[axis]);
    }
    if (is_cut_disk)
        divide_cut_disk(wall->cone, division);
    else
        divide_in_rings(&wall->cone, division);
}

static double area(const pt_scene *scene, const pt_wall *wall) {
    (void)scene;
    const pt_cone_shape cone = shown_cone(wall);
    return PT_PI * (cone.radius[0] + cone.radius[1]) * slant_of(&cone);
}

static double radius_along(const pt_cone_shape *cone, double along) {
    return rim_at(cone, 0.5 + along / (2 * cone->half_length)).radius;
}

/* As three slices. Gauss's rule is exact for them, since no moment is above the fourth degree. */
static bool weigh(pt_weighing *work, pt_lump *lump) {
    const pt_cone_shape cone = shown_cone(lump->wall);
    const bool *is_endless = lump->wall->is_endless;
    lump->stretch = (pt_interval){-cone.half_length, cone.half_length};
    if (cone.half_length > 0 && !is_endless[0] && !is_endless[1] && !is_endless[2])
        lump->stretch = pt_capped_stretch(work, lump->wall);
    const double half = (lump->stretch.high - lump->stretch.low) / 2;
    double aside[3];
    pt_cross3(cone.axis, cone.across, aside);
    for (int k = -1; half > 0 && k <= 1; k++) {
        const double along = lump->stretch.low + half * (1 + k * sqrt(0.6));
        const double radius = radius_along(&cone, along);
        const double volume = PT_PI * radius * radius * half * (k == 0 ? 8 : 5) / 9;
        const double middle[3] = {along * cone.axis[0], along * cone.axis[1], along * cone.axis[2]};
        pt_add_moments(&lump->moments, volume, middle, 1);
        pt_add_moments(&lump->moments, volume * radius * radius / 4, cone.across, 0);
        pt_add_moments(&lump->moments, volume * radius * radius / 4, aside, 0);
    }
    return true;
}

/* The line is within the endless double cone where a t² + 2 b t + c < 0. */
static void pierce(const pt_lump *lump, const pt_line *line, pt_crossings *found) {
    const pt_cone_shape *cone = &lump->wall->cone;
    const double along = pt_dot3(line->point, cone->axis);
    const double rise = pt_dot3(line->way, cone->axis);
    const double radius = radius_along(cone, along);
    const double widening = rise * (cone->radius[1] - cone->radius[0]) / (2 * cone->half_length);
    const double a = 1 - rise * rise - widening * widening;
    const double b = pt_dot3(line->point, line->way) - along * rise - radius * widening;
    const double c = pt_dot3(line->point, line->point) - along * along - radius * radius;
    const double q = -b - copysign(sqrt(fmax(0, b * b - a * c)), b);
    const double ends[2] = {(lump->stretch.low - along) / rise, (lump->stretch.high - along) / rise};
    const double first = fmin(ends[0], ends[1]);
    const double last = fmax(ends[0], ends[1]);
    const double cuts[4] = {first, fmin(q / a, c / q), fmax(q / a, c / q), last};
    for (int k = 0; k < 3; k++) {
        const double from = fmax(first, cuts[k]);
        const double to = fmin(last, cuts[k + 1]);
        const double middle = (from + to) / 2;
        if ((a * middle + 2 * b) * middle + c < 0)
            pt_add_chord(found, from, to);
    }
}

const pt_shape_traits pt_cone_traits = {keys,   finish, resolve, check, NULL,   sheet_of, triangle,
                                        divide, NULL,   area,    weigh, pierce, false};
