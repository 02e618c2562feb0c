/* The axes that a wall turns about, and whether it stays put. */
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
