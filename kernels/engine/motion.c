#include "kernels/engine/motion.h"

void pt_sine_and_cosine(double turns, double *sine, double *cosine) {
    const double quarters = rint(4 * turns);
    const double angle = 2 * PT_PI * (turns - quarters / 4);
    double odd = 1;
    double even = 1;
    for (int power = 18; power >= 2; power -= 2) {
        odd = 1 - odd * angle * angle / (power * (power + 1));
        even = 1 - even * angle * angle / (power * (power - 1));
    }
    const double around[5] = {odd * angle, even, 0 - odd * angle, -even, odd * angle};
    const int quadrant = (int)(quarters - 4 * floor(quarters / 4));
    *sine = around[quadrant];
    *cosine = around[quadrant + 1];
}

static void turn_vector(const double turn[4], const double vector[3], double turned[3]) {
    double once[3];
    double twice[3];
    pt_cross3(turn + 1, vector, once);
    pt_cross3(turn + 1, once, twice);
    for (int axis = 0; axis < 3; axis++)
        turned[axis] = vector[axis] + 2 * (turn[0] * once[axis] + twice[axis]);
}

void pt_place_point(const pt_placement *placement, const double point[3], double placed[3]) {
    turn_vector(placement->turn, point, placed);
    pt_scale_add3(placed, 1, placement->shift, placed);
}

bool pt_is_same_placement(const pt_placement *a, const pt_placement *b) {
    bool same = a->turn[0] == b->turn[0];
    for (int axis = 0; axis < 3; axis++)
        same = same && a->turn[1 + axis] == b->turn[1 + axis] && a->shift[axis] == b->shift[axis];
    return same;
}

pt_placement pt_turn_about(const double point[3], const double axis[3], double turns) {
    pt_placement placement = PT_UNMOVED;
    double sine = 0;
    pt_sine_and_cosine(turns / 2, &sine, &placement.turn[0]);
    pt_scale_add3(axis, sine / sqrt(pt_dot3(axis, axis)), placement.turn + 1, placement.turn + 1);
    turn_vector(placement.turn, point, placement.shift);
    pt_sub3(point, placement.shift, placement.shift);
    return placement;
}

pt_placement pt_placed_after(pt_placement later, pt_placement earlier) {
    pt_placement both;
    both.turn[0] = later.turn[0] * earlier.turn[0] - pt_dot3(later.turn + 1, earlier.turn + 1);
    pt_cross3(later.turn + 1, earlier.turn + 1, both.turn + 1);
    for (int k = 1; k < 4; k++)
        both.turn[k] += later.turn[0] * earlier.turn[k] + earlier.turn[0] * later.turn[k];
    pt_place_point(&later, earlier.shift, both.shift);
    return both;
}

double pt_cycle_of(const pt_move *move) {
    return move->rate == 0 ? 0 : (move->kind == PT_ROTATE ? 60 : 1) / fabs(move->rate);
}

static double seconds_moved(const pt_move *move, double time) {
    return fmax(0, fmin(time, move->until) - fmax(move->from, move->origin_time));
}

pt_placement pt_placement_at(const pt_move *move, double time) {
    const double seconds = seconds_moved(move, time);
    if (move->kind == PT_ROTATE)
        return pt_placed_after(pt_turn_about(move->point, move->vector, move->rate / 60 * seconds),
                               move->origin);
    double multiple = move->kind == PT_TRANSLATE ? seconds : 0;
    double cosine = 0;
    if (move->kind == PT_OSCILLATE)
        pt_sine_and_cosine(move->rate * seconds, &multiple, &cosine);
    pt_placement placement = move->origin;
    pt_scale_add3(move->vector, multiple, placement.shift, placement.shift);
    return placement;
}

/* A point of a wall, as the moves so far have left it. */
typedef struct carried {
    double point[3], velocity[3], spin[3], belt[3];
} carried;

static void add_own_speed(const pt_move *move, double time, carried *wall) {
    if (move->kind == PT_ROTATE) {
        double spin[3] = {0, 0, 0};
        double arm[3];
        double velocity[3];
        const double length = sqrt(pt_dot3(move->vector, move->vector));
        pt_scale_add3(move->vector, PT_PI / 30 * move->rate / length, spin, spin);
        pt_sub3(wall->point, move->point, arm);
        pt_cross3(spin, arm, velocity);
        pt_scale_add3(spin, 1, wall->spin, wall->spin);
        pt_scale_add3(velocity, 1, wall->velocity, wall->velocity);
    } else if (move->kind == PT_OSCILLATE) {
        double sine = 0;
        double cosine = 0;
        pt_sine_and_cosine(move->rate * seconds_moved(move, time), &sine, &cosine);
        pt_scale_add3(move->vector, 2 * PT_PI * move->rate * cosine, wall->velocity, wall->velocity);
    } else {
        double *velocity = move->kind == PT_CONVEY ? wall->belt : wall->velocity;
        pt_scale_add3(move->vector, 1, velocity, velocity);
    }
}

pt_pose pt_pose_at(const pt_track *track, const pt_wall *wall, double time, double event_time) {
    pt_pose pose = {0};
    carried now = {0};
    pt_placement all = PT_UNMOVED;
    bool carries_pivot = false;
    memcpy(now.point, wall->point, sizeof now.point);
    memcpy(pose.torque_about, wall->torque_about, sizeof pose.torque_about);
    for (const pt_move *move = track->moves; move < track->moves + track->move_count; move++) {
        const pt_placement placement = pt_placement_at(move, time);
        all = pt_placed_after(placement, all);
        pt_place_point(&placement, now.point, now.point);
        turn_vector(placement.turn, now.velocity, now.velocity);
        turn_vector(placement.turn, now.spin, now.spin);
        turn_vector(placement.turn, now.belt, now.belt);
        if (pt_is_during(event_time, move->from, move->until))
            add_own_speed(move, time, &now);
        if (carries_pivot)
            pt_place_point(&placement, pose.torque_about, pose.torque_about);
        carries_pivot |= track->pivot_is_carried && move->kind == PT_ROTATE;
    }
    for (int column = 0; column < 3; column++) {
        double axis[3] = {column == 0, column == 1, column == 2};
        turn_vector(all.turn, axis, axis);
        for (int row = 0; row < 3; row++)
            pose.rotation[row][column] = axis[row];
    }
    memcpy(pose.point, now.point, sizeof pose.point);
    pose.velocity = pt_narrow(now.velocity);
    pose.spin = pt_narrow(now.spin);
    pose.belt = pt_narrow(now.belt);
    return pose;
}

void pt_to_world(const pt_pose *pose, const double own[3], double world[3]) {
    const double given[3] = {own[0], own[1], own[2]};
    for (int axis = 0; axis < 3; axis++)
        world[axis] = pose->point[axis] + pt_dot3(pose->rotation[axis], given);
}

void pt_wall_corner(const pt_space *space, const pt_wall *wall, const pt_pose *pose, int corner,
                    double at[3]) {
    int64_t of_domain[3];
    double own[3];
    for (int axis = 0; axis < 3; axis++) {
        const bool upper = (corner >> axis & 1) != 0;
        of_domain[axis] = upper ? space->highest[axis] : space->lowest[axis];
        own[axis] = upper ? wall->half_size[axis] : -wall->half_size[axis];
    }
    if (pt_is_unbounded(wall->shape))
        pt_to_metres(space, of_domain, at);
    else
        pt_to_world(pose, own, at);
}

static double height_above(const pt_wall *wall, const pt_pose *pose, const double point[3]) {
    double offset[3];
    pt_wall_offset(wall, pose, point, offset);
    return pt_dot3(offset, wall->axis);
}

double pt_wall_travel(const pt_space *space, const pt_wall *wall, const pt_pose *from, const pt_pose *to) {
    double squared = 0;
    for (int corner = 0; corner < 8; corner++) {
        double before[3];
        double way[3] = {0, 0, 0};
        pt_wall_corner(space, wall, from, corner, before);
        if (pt_is_unbounded(wall->shape)) {
            way[0] = height_above(wall, to, before) - height_above(wall, from, before);
        } else {
            pt_wall_corner(space, wall, to, corner, way);
            pt_sub3(way, before, way);
        }
        squared = fmax(squared, pt_dot3(way, way));
    }
    return sqrt(squared);
}
