/* Drivers on the host: what the time asks of them, and where their states put their walls. */
#ifndef PT_DRIVERS_H
#define PT_DRIVERS_H

#include "kernels/engine/state.h"

/* With the velocities of half a step earlier or, if not `lags`, of the instant. */
pt_drive_command pt_command_at(const pt_model *model, const pt_driver *driver, uint64_t step, bool lags);

/* A body as it stands at a step, with the carriage that its servos have moved. */
typedef struct pt_stance {
    pt_carriage carriage;
    pt_attitude attitude;
    double coordinates[PT_COORDINATES];
    double velocity[3]; /* of the pivot */
} pt_stance;

pt_stance pt_stance_of(const pt_model *model, const pt_driver *driver, const pt_drive_state *state,
                       uint64_t step);

/* A state for each driver: the one for its wall that `state` has, or else its first. */
void pt_take_drive_states(const pt_model *model, const pt_state *state, pt_drive_state *states);

/* All of a state but its wall is a row of numbers. */
#define PT_DRIVE_NUMBERS ((sizeof(pt_drive_state) - offsetof(pt_drive_state, departure)) / sizeof(double))
void pt_drive_numbers(const pt_drive_state *state, double numbers[PT_DRIVE_NUMBERS]);
pt_drive_state pt_without_signed_zeros(pt_drive_state state); /* see pt_unsigned_zero */
bool pt_is_same_drive(const pt_drive_state *a, const pt_drive_state *b);

/* Completes the poses that pt_walls_at has given. */
void pt_depart_walls(const pt_model *model, uint64_t step, const pt_drive_state *states, pt_pose *poses);

#endif
