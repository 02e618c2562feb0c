/* Where walls are. A pose is a function of the time alone, so it gathers no rounding from step to step. */
#ifndef PT_MOTION_H
#define PT_MOTION_H

#include "kernels/physics/space.h"
#include "kernels/physics/wall.h"

/* A rotation about the world's origin, and then a translation. */
typedef struct pt_placement {
    double turn[4]; /* a unit quaternion, with its real part first */
    double shift[3];
} pt_placement;

#define PT_UNMOVED ((pt_placement){.turn = {1, 0, 0, 0}})

typedef enum pt_move_kind { PT_ROTATE, PT_TRANSLATE, PT_OSCILLATE, PT_CONVEY, PT_REST } pt_move_kind;

/* One entry of a wall's `motion`. It starts from `origin` at `origin_time`, which a restart that changes it
 * moves on. */
typedef struct pt_move {
    pt_move_kind kind;
    double vector[3]; /* an axis of any length, a velocity or an amplitude */
    double point[3];  /* on the axis */
    double rate;      /* revolutions a minute, or oscillations a second */
    double from, until;
    double origin_time;
    pt_placement origin;
} pt_move;

/* The moves of one wall, applied in order. */
typedef struct pt_track {
    uint32_t wall, move_count;
    const pt_move *moves;
    bool pivot_is_carried; /* torque is about the first rotation's point, wherever later moves take that */
} pt_track;

/* Of an angle in whole turns, from exact operations alone. */
void pt_sine_and_cosine(double turns, double *sine, double *cosine);

bool pt_is_same_placement(const pt_placement *a, const pt_placement *b);
pt_placement pt_turn_about(const double point[3], const double axis[3], double turns);
pt_placement pt_placed_after(pt_placement later, pt_placement earlier);
void pt_place_point(const pt_placement *placement, const double point[3], double placed[3]);
pt_placement pt_placement_at(const pt_move *move, double time);
double pt_cycle_of(const pt_move *move); /* its period in seconds; 0 if it has none */

/* `event_time` decides which moves are under way. The displacement is left at 0. */
pt_pose pt_pose_at(const pt_track *track, const pt_wall *wall, double time, double event_time);

/* From a wall's own frame. The two points may be the same array. */
void pt_to_world(const pt_pose *pose, const double own[3], double world[3]);

/* A corner of a wall's bounds or, if it has none, of the domain. */
void pt_wall_corner(const pt_space *space, const pt_wall *wall, const pt_pose *pose, int corner,
                    double at[3]);

/* The most that the wall comes nearer to any point between two poses. */
double pt_wall_travel(const pt_space *space, const pt_wall *wall, const pt_pose *from, const pt_pose *to);

#endif
