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
    pt_turn_vector(placement.turn, point, placement.shift);
    pt_sub3(point, placement.shift, placement.shift);
    return placement;
}

pt_placement pt_turn_by(const double point[3], const double rotation_vector[3]) {
    const double angle = sqrt(pt_dot3(rotation_vector, rotation_vector));
    return angle > 0 ? pt_turn_about(point, rotation_vector, angle / (2 * PT_PI)) : PT_UNMOVED;
}

bool pt_move_turns(const pt_move *move) {
    return move->kind == PT_ROTATE || move->kind == PT_SWING || move->kind == PT_PATH;
}

double pt_cycle_of(const pt_move *move) {
    const double rate = move->kind == PT_ROTATE ? move->rate.value[0] : move->frequency;
    return rate == 0 ? 0 : (move->kind == PT_ROTATE ? 60 : 1) / fabs(rate);
}

static double start_of(const pt_move *move) {
    return fmax(move->from, move->origin_time);
}

static double seconds_moved(const pt_move *move, double time) {
    return fmax(0, fmin(time, move->until) - start_of(move));
}

static void wave_at(const pt_move *move, double time, double *sine, double *cosine) {
    pt_sine_and_cosine(move->frequency * seconds_moved(move, time) + move->phase / 360, sine, cosine);
}

static const pt_path_row *row_at(const pt_move *move, double time) {
    return &move->rows[pt_row_at(move->rows, move->row_count, sizeof *move->rows, time)];
}

/* Of the path's point, and about that. */
static pt_placement along_path(const pt_move *move, double time) {
    const double origin[3] = {0, 0, 0};
    const pt_path_row *row = row_at(move, start_of(move) + seconds_moved(move, time));
    const double seconds = fmax(0, start_of(move) + seconds_moved(move, time) - row->time);
    double angles[3];
    pt_scale_add3(row->spin, seconds, origin, angles);
    pt_placement at = pt_turn_by(origin, angles);
    pt_join_turns(at.turn, row->at.turn, at.turn);
    pt_scale_add3(row->velocity, seconds, row->at.shift, at.shift);
    return at;
}

static pt_placement path_placement(const pt_move *move, double time) {
    pt_placement at = along_path(move, time);
    double turned[3];
    pt_turn_vector(at.turn, move->point, turned);
    pt_sub3(move->point, turned, turned);
    pt_scale_add3(turned, 1, at.shift, at.shift);
    return at;
}

pt_placement pt_placement_at(const pt_move *move, double time) {
    const double seconds = seconds_moved(move, time);
    pt_placement placement = move->origin;
    double rate[3];
    double sine = 0;
    double cosine = 0;
    pt_timed_mean(&move->rate, start_of(move), start_of(move) + seconds, rate);
    if (move->kind == PT_OSCILLATE || move->kind == PT_SWING)
        wave_at(move, time, &sine, &cosine);
    if (move->kind == PT_PATH)
        return pt_placed_after(path_placement(move, time), placement);
    if (pt_move_turns(move)) {
        const double turns = move->kind == PT_ROTATE ? rate[0] / 60 * seconds : move->degrees / 360 * sine;
        return pt_placed_after(pt_turn_about(move->point, move->vector, turns), placement);
    }
    if (move->kind == PT_TRANSLATE)
        pt_scale_add3(rate, seconds, placement.shift, placement.shift);
    else
        pt_scale_add3(move->vector, sine, placement.shift, placement.shift);
    return placement;
}

pt_placement pt_placement_of(const pt_move *moves, uint32_t count, double time) {
    pt_placement all = PT_UNMOVED;
    for (uint32_t k = 0; k < count; k++)
        all = pt_placed_after(pt_placement_at(&moves[k], time), all);
    return all;
}

/* A phase, or a path's first pose, is a displacement from the start on. */
void pt_restart_move(pt_move *move, pt_placement reached, double time) {
    move->origin = PT_UNMOVED;
    move->origin_time = time;
    const pt_placement first = pt_placement_at(move, time);
    move->origin =
        pt_is_same_placement(&first, &PT_UNMOVED) ? reached : pt_placed_after(pt_undone(first), reached);
}

/* A point of a wall, as the moves so far have left it. */
typedef struct carried {
    pt_carriage at;
    double belt[3], belt_axis[3];
} carried;

static void add_spin(const double point[3], const double axis[3], double rate, pt_carriage *at) {
    double spin[3] = {0, 0, 0};
    double arm[3];
    double velocity[3];
    pt_scale_add3(axis, rate, spin, spin);
    pt_sub3(at->point, point, arm);
    pt_cross3(spin, arm, velocity);
    pt_scale_add3(spin, 1, at->spin, at->spin);
    pt_scale_add3(velocity, 1, at->velocity, at->velocity);
}

static void add_path_speed(const pt_move *move, double time, double event_time, pt_carriage *at) {
    const pt_path_row *row = row_at(move, event_time);
    if (event_time < row->time)
        return;
    double point[3];
    pt_scale_add3(along_path(move, time).shift, 1, move->point, point);
    add_spin(point, row->spin, 1, at);
    pt_scale_add3(row->velocity, 1, at->velocity, at->velocity);
}

static void add_own_speed(const pt_move *move, double time, double event_time, carried *wall) {
    const double length = sqrt(pt_dot3(move->vector, move->vector));
    double rate[3];
    double sine = 0;
    double cosine = 0;
    pt_timed_at(&move->rate, event_time, rate);
    if (move->kind == PT_OSCILLATE || move->kind == PT_SWING)
        wave_at(move, time, &sine, &cosine);
    const double wave = 2 * PT_PI * move->frequency * cosine;
    if (move->kind == PT_ROTATE)
        add_spin(move->point, move->vector, PT_PI / 30 * rate[0] / length, &wall->at);
    else if (move->kind == PT_SWING)
        add_spin(move->point, move->vector, PT_PI / 180 * move->degrees * wave / length, &wall->at);
    else if (move->kind == PT_PATH)
        add_path_speed(move, time, event_time, &wall->at);
    else if (move->kind == PT_OSCILLATE)
        pt_scale_add3(move->vector, wave, wall->at.velocity, wall->at.velocity);
    else if (move->kind == PT_TRANSLATE)
        pt_scale_add3(rate, 1, wall->at.velocity, wall->at.velocity);
    else if (pt_is_belt_with_axis(move))
        pt_scale_add3(move->vector, rate[0] / length, wall->belt_axis, wall->belt_axis);
    else if (move->kind == PT_CONVEY)
        pt_scale_add3(rate, 1, wall->belt, wall->belt);
}

/* Unless `pivot` is NULL, the moves after the first that turns carry it too. */
static carried carry(const pt_move *moves, uint32_t count, const double point[3], double time,
                     double event_time, double *pivot) {
    carried now = {{.turn = {1, 0, 0, 0}, .point = {point[0], point[1], point[2]}}, {0}, {0}};
    double *const vectors[] = {now.at.velocity, now.at.spin, now.belt, now.belt_axis};
    bool carries_pivot = false;
    for (const pt_move *move = moves; move < moves + count; move++) {
        const pt_placement placement = pt_placement_at(move, time);
        pt_join_turns(placement.turn, now.at.turn, now.at.turn);
        pt_place_point(&placement, now.at.point, now.at.point);
        for (size_t k = 0; move > moves && k < sizeof vectors / sizeof *vectors; k++)
            pt_turn_vector(placement.turn, vectors[k], vectors[k]);
        if (pt_is_during(event_time, move->from, move->until))
            add_own_speed(move, time, event_time, &now);
        if (carries_pivot || (pivot != NULL && move->kind == PT_PATH))
            pt_place_point(&placement, pivot, pivot);
        carries_pivot |= pivot != NULL && pt_move_turns(move);
    }
    return now;
}

pt_carriage pt_carriage_at(const pt_move *moves, uint32_t count, const double point[3], double time,
                           double event_time) {
    return carry(moves, count, point, time, event_time, NULL).at;
}

pt_pose pt_pose_at(const pt_track *track, const pt_wall *wall, double time, double event_time) {
    pt_pose pose = {0};
    memcpy(pose.torque_about, wall->torque_about, sizeof pose.torque_about);
    const carried now = carry(track->moves, track->move_count, wall->point, time, event_time,
                              wall->torque_point == PT_CARRIED_POINT ? pose.torque_about : NULL);
    for (int column = 0; column < 3; column++) {
        double axis[3] = {column == 0, column == 1, column == 2};
        pt_turn_vector(now.at.turn, axis, axis);
        for (int row = 0; row < 3; row++)
            pose.rotation[row][column] = axis[row];
    }
    memcpy(pose.point, now.at.point, sizeof pose.point);
    pose.velocity = pt_narrow(now.at.velocity);
    pose.spin = pt_narrow(now.at.spin);
    pose.belt = pt_narrow(now.belt);
    pose.belt_axis = pt_narrow(now.belt_axis);
    pose.has_belt_axis = pt_dot(pose.belt_axis, pose.belt_axis) > 0;
    return pose;
}
