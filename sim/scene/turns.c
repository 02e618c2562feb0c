/* The axes that a wall turns about, and whether it stays put. */
#include "sim/scene/bodies.h"
#include "sim/scene/shapes.h"

static bool is_along(const double vector[3], const double *direction) {
    double product[3];
    pt_cross3(vector, direction, product);
    return pt_dot3(product, product) <= PT_ROUNDING * PT_ROUNDING * pt_dot3(vector, vector);
}

/* `own` is zero for none. */
static bool is_allowed(const double vector[3], int axis, const double own[3]) {
    return is_along(vector, (const double[3]){axis == 0, axis == 1, axis == 2}) ||
           (pt_dot3(own, own) > 0 && is_along(vector, own));
}

bool pt_turns_only_about(const pt_wall_def *given, int axis, const double own[3]) {
    bool only = true;
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++) {
        only &= !pt_move_turns(move) || is_allowed(move->vector, axis, own);
        for (size_t k = 0; k < move->row_count; k++)
            only &= is_allowed(move->rows[k].at.turn + 1, axis, own);
    }
    for (int k = 0; k < 3; k++)
        only &= !pt_has_bit(given->free, PT_FIRST_ANGLE + k) ||
                is_allowed((const double[3]){k == 0, k == 1, k == 2}, axis, own);
    return only;
}

/* No less than the turn's angle, or 0 if it is about the axis. */
static double tilt_by(const double turn[4], int axis) {
    return is_allowed(turn + 1, axis, (const double[3]){0}) ? 0 : PT_PI * sqrt(pt_dot3(turn + 1, turn + 1));
}

double pt_widest_tilt(const pt_scene *scene, const pt_wall_def *given, int axis) {
    double sum = 0;
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++) {
        double most = 0;
        if (pt_move_turns(move) && !is_allowed(move->vector, axis, (const double[3]){0}))
            most = move->kind == PT_SWING ? PT_PI / 180 * fabs(move->degrees) : INFINITY;
        for (size_t k = 0; k < move->row_count; k++)
            most = fmax(most, tilt_by(move->rows[k].at.turn, axis));
        sum += most + tilt_by(move->origin.turn, axis);
    }
    for (int k = PT_FIRST_ANGLE; k < PT_COORDINATES; k++) {
        if (!pt_has_bit(given->free, k) || k == PT_FIRST_ANGLE + axis)
            continue;
        const pt_interval limits = scene->walls[given->leader].body->limits[k];
        sum += pt_coordinate_unit(k) * fmax(-limits.low, limits.high);
    }
    return sum;
}

bool pt_keeps_axis(const pt_wall_def *given, int axis) {
    const double none[3] = {0, 0, 0};
    bool keeps = pt_turns_only_about(given, axis, none);
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++)
        keeps &= is_allowed(move->origin.turn + 1, axis, none);
    return keeps;
}

bool pt_is_fixed(const pt_wall_def *given) {
    bool is_fixed = given->leader == PT_NONE;
    for (const pt_move *move = given->moves; move < given->moves + given->move_count; move++)
        is_fixed &= (move->kind == PT_CONVEY || move->kind == PT_REST) &&
                    pt_is_same_placement(&move->origin, &PT_UNMOVED);
    return is_fixed;
}
