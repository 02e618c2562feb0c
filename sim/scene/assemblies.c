/* Walls that are `with` others. A part makes its own moves, and then those of its parent. */
#include "sim/scene/bodies.h"

#define MOST_JOINED_MOVES 1024U

static bool has_servo(const pt_wall_def *wall) {
    bool found = false;
    for (uint32_t k = 0; k < wall->own_moves.count; k++)
        found |= wall->own_moves.at[k].kind == PT_SERVO;
    return found;
}

static bool find_parents(pt_scene *scene, pt_error *error) {
    for (pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        wall->parent = PT_NONE;
        if (!pt_read_wall_name(scene, pt_child(wall->node, "with"), &wall->parent, error))
            return false;
        if (wall->parent != PT_NONE)
            scene->walls[wall->parent].has_parts = true;
    }
    return true;
}

static bool refuse_cycle(const pt_scene *scene, uint32_t first, pt_error *error) {
    const pt_wall_def *start = &scene->walls[first];
    pt_set_node_error(error, pt_child(start->node, "with"), "makes a cycle, so that no wall leads: '%s'",
                      start->name);
    const pt_wall_def *wall = start;
    do {
        wall = &scene->walls[wall->parent];
        pt_append(error->message, sizeof error->message, " with '%s'", wall->name);
    } while (wall != start);
    return false;
}

/* Goes up from a wall through its parents. */
static bool follow_parents(pt_scene *scene, uint32_t index, uint32_t ball, pt_error *error) {
    pt_wall_def *wall = &scene->walls[index];
    wall->leader = PT_NONE;
    wall->from = wall->own_from;
    wall->until = wall->own_until;
    wall->move_count = 0;
    uint32_t depth = 0;
    for (uint32_t at = index; at != PT_NONE; at = scene->walls[at].parent) {
        const pt_wall_def *above = &scene->walls[at];
        if (++depth > scene->wall_count)
            return refuse_cycle(scene, at, error);
        wall->from = fmax(wall->from, above->own_from);
        wall->until = fmin(wall->until, above->own_until);
        wall->move_count += above->own_moves.count;
    }
    for (uint32_t at = index; at != PT_NONE; at = scene->walls[at].parent) {
        const pt_wall_def *above = &scene->walls[at];
        if (above->body == NULL && !has_servo(above) && at != ball)
            continue;
        if (wall->leader != PT_NONE)
            return PT_REFUSE(error, pt_child(scene->walls[wall->leader].node, "with"),
                             "a wall with a 'body' or a 'servo' cannot be a part of '%s', which has one too; "
                             "give them all to one wall",
                             above->name);
        wall->leader = at;
    }
    const pt_body_def *body = wall->leader != PT_NONE ? scene->walls[wall->leader].body : NULL;
    wall->free = body != NULL ? body->free : 0;
    return wall->parent == PT_NONE || wall->move_count <= MOST_JOINED_MOVES ||
           PT_REFUSE(error, pt_child(wall->node, "with"), "gives it more than %u entries of motion",
                     MOST_JOINED_MOVES);
}

static bool join_moves(pt_scene *scene, pt_wall_def *wall, pt_error *error) {
    wall->moves = wall->own_moves.at;
    if (wall->parent == PT_NONE)
        return true;
    pt_move *next = wall->moves = pt_arena_take(&scene->arena, wall->move_count, sizeof *next);
    if (next == NULL)
        return PT_NO_MEMORY(error);
    for (uint32_t at = (uint32_t)(wall - scene->walls); at != PT_NONE; at = scene->walls[at].parent)
        for (uint32_t k = 0; k < scene->walls[at].own_moves.count; k++)
            *next++ = scene->walls[at].own_moves.at[k];
    return true;
}

bool pt_assemble_walls(pt_scene *scene, pt_error *error) {
    bool done = find_parents(scene, error);
    const uint32_t ball = pt_ball_of(scene);
    for (uint32_t k = 0; done && k < scene->wall_count; k++)
        done = follow_parents(scene, k, ball, error) && join_moves(scene, &scene->walls[k], error);
    return done;
}
