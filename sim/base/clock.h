/* Time on the wall, for pacing. No result depends on it. */
#ifndef PT_CLOCK_H
#define PT_CLOCK_H

#define PT_SECONDS_BETWEEN_WATCHES 0.1

double pt_wall_seconds(void); /* of CLOCK_MONOTONIC */

#endif
