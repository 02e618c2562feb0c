#include "sim/scene/wall_path.h"

#include "sim/scene/pose_file.h"
#include "sim/scene/shapes.h"

#define POSE_NUMBERS 8

/* One that has length 1 already keeps its bits, so that a path reads back the same. */
static bool normalise_turn(const pt_node *node, double turn[4], pt_error *error) {
    const double length = sqrt(turn[0] * turn[0] + pt_dot3(turn + 1, turn + 1));
    for (int k = 0; k < 4 && fabs(length - 1) > 1e-12; k++)
        turn[k] /= length;
    return fabs(length - 1) < 0.01 ||
           PT_REFUSE(error, node, "its last four numbers must be a quaternion of length 1");
}

static bool read_list(pt_scene *scene, const pt_node *list, pt_given_pose **poses, pt_error *error) {
    if (list->kind != PT_NODE_LIST || list->count == 0 || list->count > PT_MOST_POSES)
        return PT_REFUSE(error, list,
                         "expected 1 to %d rows of [time, x, y, z] or [time, x, y, z, qw, qx, qy, qz]",
                         PT_MOST_POSES);
    pt_given_pose *pose = *poses = pt_arena_take(&scene->arena, list->count, sizeof **poses);
    if (pose == NULL)
        return PT_NO_MEMORY(error);
    for (const pt_node *item = list->first; item != NULL; item = item->next, pose++) {
        double row[POSE_NUMBERS] = {[4] = 1};
        if (!pt_read_numbers(item, item->count <= 4 ? 4 : POSE_NUMBERS, PT_ANY_VALUE, row, error))
            return false;
        *pose = (pt_given_pose){row[0], {row[1], row[2], row[3]}, {row[4], row[5], row[6], row[7]}};
        if (pose > *poses && pose->time <= pose[-1].time)
            return PT_REFUSE(error, item, "the times must rise, but go from %g s to %g s", pose[-1].time,
                             pose->time);
        if (!normalise_turn(item, pose->turn, error))
            return false;
    }
    return true;
}

/* At a steady velocity and spin. */
static void aim_at_next(pt_path_row *row) {
    const double seconds = row[1].time - row->time;
    double turn[4];
    pt_invert_turn(row->at.turn, turn);
    pt_join_turns(row[1].at.turn, turn, turn);
    pt_rotation_vector(turn, row->spin);
    for (int axis = 0; axis < 3; axis++) {
        row->spin[axis] /= seconds;
        row->velocity[axis] = (row[1].at.shift[axis] - row->at.shift[axis]) / seconds;
    }
}

bool pt_read_wall_path(pt_scene *scene, const pt_node *map, const pt_wall_def *wall, pt_move *move,
                       pt_error *error) {
    if (!pt_check_keys(map, "", "file poses point", error))
        return false;
    pt_wall shape = {0};
    wall->traits->resolve(wall, &shape);
    memcpy(move->point, shape.point, sizeof move->point);
    /* An override's file takes the place of a snapshot's list. */
    const pt_node *source = pt_child(map, "file");
    unsigned is_list = 0;
    const bool overrides = source != NULL && source->where.source != map->where.source;
    if (!pt_read_vector(map, "point", move->point, error) ||
        (!overrides && !pt_one_key_of(map, "file poses", &is_list, &source, error)))
        return false;
    pt_given_pose *poses = NULL;
    move->row_count = source->count;
    if (!(is_list ? read_list(scene, source, &poses, error)
                  : pt_read_pose_file(scene, source, &poses, &move->row_count, error)))
        return false;
    pt_path_row *rows = pt_arena_take(&scene->arena, move->row_count, sizeof *rows);
    if (rows == NULL)
        return PT_NO_MEMORY(error);
    for (size_t k = move->row_count; k-- > 0;) {
        rows[k].time = poses[k].time;
        memcpy(rows[k].at.turn, poses[k].turn, sizeof poses[k].turn);
        memcpy(rows[k].at.shift, poses[k].shift, sizeof poses[k].shift);
        if (k + 1 < move->row_count)
            aim_at_next(&rows[k]);
    }
    move->rows = rows;
    return true;
}

void pt_put_wall_path(FILE *stream, const pt_move *move) {
    pt_put_numbers(stream, "path: {point: ", move->point, 3);
    for (const pt_path_row *row = move->rows; row < move->rows + move->row_count; row++) {
        double numbers[POSE_NUMBERS] = {row->time};
        memcpy(numbers + 1, row->at.shift, sizeof row->at.shift);
        memcpy(numbers + 4, row->at.turn, sizeof row->at.turn);
        pt_put_numbers(
            stream, row == move->rows ? ", poses: [\n        " : ",\n        ", numbers,
            row->at.turn[0] == 1 && pt_dot3(row->at.turn + 1, row->at.turn + 1) == 0 ? 4 : POSE_NUMBERS);
    }
    fputs("]}", stream);
}
