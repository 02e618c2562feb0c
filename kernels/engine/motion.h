/* Where their motions take walls. That is a function of the time alone, so it gathers no rounding from step
 * to step. */
#ifndef PT_MOTION_H
#define PT_MOTION_H

#include "kernels/engine/timed.h"
#include "kernels/physics/placement.h"
#include "kernels/physics/wall_travel.h"

#define PT_UNMOVED ((pt_placement){.turn = {1, 0, 0, 0}})

typedef enum pt_move_kind {
    PT_ROTATE,
    PT_TRANSLATE,
    PT_OSCILLATE,
    PT_CONVEY,
    PT_SWING,
    PT_PATH,
    PT_SERVO,
    PT_REST
} pt_move_kind;

typedef struct pt_path_row {
    double time;
    pt_placement at;             /* but turned about the path's point */
    double velocity[3], spin[3]; /* on the way to the next row */
} pt_path_row;

/* One entry of a wall's `motion`. It starts from `origin` at `origin_time`, which a restart that changes it
 * moves on. */
typedef struct pt_move {
    pt_move_kind kind;
    double vector[3]; /* an axis or a direction, of any length, or an amplitude */
    double point[3];  /* on the axis, or that a path turns about */
    pt_timed rate; /* revolutions a minute, a velocity, a belt's speed round its axis, or a servo's force */
    double frequency, phase, degrees;
    double max_speed; /* of a servo; if 0, it has the next two */
    double approach_speed, follow_speed;
    size_t row_count;
    const pt_path_row *rows;
    double from, until;
    double origin_time;
    pt_placement origin;
} pt_move;

/* The moves of one wall, applied in order. */
typedef struct pt_track {
    uint32_t wall, move_count;
    const pt_move *moves;
    const pt_timed *force, *torque; /* on a body; otherwise NULL */
} pt_track;

/* Of an angle in whole turns, from exact operations alone. */
void pt_sine_and_cosine(double turns, double *sine, double *cosine);

bool pt_is_same_placement(const pt_placement *a, const pt_placement *b);
pt_placement pt_turn_about(const double point[3], const double axis[3], double turns);
pt_placement pt_turn_by(const double point[3], const double rotation_vector[3]);

bool pt_move_turns(const pt_move *move);

static inline bool pt_is_belt_with_axis(const pt_move *move) {
    return move->kind == PT_CONVEY && pt_dot3(move->vector, move->vector) > 0;
}
double pt_cycle_of(const pt_move *move); /* its period in seconds; 0 if it has none */
pt_placement pt_placement_at(const pt_move *move, double time);
pt_placement pt_placement_of(const pt_move *moves, uint32_t count, double time);

/* Makes a move start anew at a time, from where it is to be then. */
void pt_restart_move(pt_move *move, pt_placement reached, double time);

/* `event_time` decides which moves are under way. A pose's displacement is left at 0. */
pt_carriage pt_carriage_at(const pt_move *moves, uint32_t count, const double point[3], double time,
                           double event_time);
pt_pose pt_pose_at(const pt_track *track, const pt_wall *wall, double time, double event_time);

#endif
