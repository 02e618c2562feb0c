/* The CSV of times and poses that a wall's `path` follows. */
#ifndef PT_POSE_FILE_H
#define PT_POSE_FILE_H

#include "sim/scene/scene.h"

#define PT_MOST_POSES 200000

typedef struct pt_given_pose {
    double time, shift[3];
    double turn[4]; /* a unit quaternion, with its real part first and of either sign */
} pt_given_pose;

/* `file` is the scene's node that names it. The rows are in the scene's arena. There is at least one, and
 * their times rise. */
bool pt_read_pose_file(pt_scene *scene, const pt_node *file, pt_given_pose **rows, size_t *count,
                       pt_error *error);

#endif
