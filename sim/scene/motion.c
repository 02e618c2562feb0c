/* A wall's `motion`, read and written. */
#include "sim/scene/scene.h"

#define MOST_MOVES 256U

#define AT(member) .offset = offsetof(pt_move, member)
static const pt_key rotate[] = {{"point", PT_KEY_VECTOR, AT(point)},
                                {"axis", PT_KEY_DIRECTION, AT(vector)},
                                {"rpm", PT_KEY_NUMBER, AT(rate)},
                                {0}};
static const pt_key oscillate[] = {
    {"amplitude", PT_KEY_VECTOR, AT(vector)}, {"frequency", PT_KEY_NOT_NEGATIVE, AT(rate)}, {0}};
static const pt_key velocity[] = {{"velocity", PT_KEY_VECTOR, AT(vector)}, {0}};
static const pt_key kinds[] = {[PT_ROTATE] = {"rotate", PT_KEY_MAP, .keys = rotate},
                               [PT_TRANSLATE] = {"translate", PT_KEY_MAP, .keys = velocity},
                               [PT_OSCILLATE] = {"oscillate", PT_KEY_MAP, .keys = oscillate},
                               [PT_CONVEY] = {"conveyor", PT_KEY_MAP, .keys = velocity},
                               [PT_REST] = {0}};
static const pt_key origin_keys[] = {{"time", PT_KEY_NOT_NEGATIVE, AT(origin_time)},
                                     {"turn", PT_KEY_QUATERNION, AT(origin.turn)},
                                     {"shift", PT_KEY_VECTOR, AT(origin.shift)},
                                     {0}};
static const pt_key origin = {"origin", PT_KEY_MAP, .keys = origin_keys};

static bool read_move(const pt_node *entry, pt_move *move, pt_error *error) {
    pt_short_text names = pt_key_names(kinds, false);
    pt_append(names.text, sizeof names.text, " from until origin");
    *move = (pt_move){.kind = PT_REST, .origin = PT_UNMOVED};
    if (!pt_check_keys(entry, "", names.text, error) ||
        !pt_read_times(entry, &move->from, &move->until, error) || !pt_read_key(entry, &origin, move, error))
        return false;
    const size_t times =
        (pt_child(entry, "from") != NULL ? 1U : 0U) + (pt_child(entry, "until") != NULL ? 1U : 0U);
    const bool rests = pt_child(entry, "origin") != NULL && entry->count == 1 + times;
    return rests || pt_read_one_key(entry, kinds, move, &move->kind, error);
}

bool pt_read_motion(pt_scene *scene, pt_wall_def *wall, pt_error *error) {
    const pt_node *motion = pt_child(wall->node, "motion");
    const bool is_list = motion == NULL || motion->kind == PT_NODE_LIST || motion->kind == PT_NODE_EMPTY;
    const size_t count = is_list ? pt_length_of(motion) : 1;
    /* A restart may add an entry that holds the wall's pose, so a snapshot can be over the limit. */
    if (count > MOST_MOVES && !pt_is_all_from(motion, scene->snapshot))
        return PT_REFUSE(error, motion, "has more than %u entries", MOST_MOVES);
    /* With space for that entry. */
    wall->moves = pt_arena_take(&scene->arena, count + 1, sizeof *wall->moves);
    bool done = wall->moves != NULL || PT_NO_MEMORY(error);
    for (const pt_node *entry = is_list ? pt_first(motion) : motion; done && wall->move_count < count;
         entry = entry->next)
        done = read_move(entry, &wall->moves[wall->move_count++], error);
    return done;
}

/* A single entry is written as a map, so that --set can reach its keys. */
void pt_put_motion(FILE *stream, const pt_wall_def *wall) {
    for (const pt_move *move = wall->moves; move < wall->moves + wall->move_count; move++) {
        fputs(move == wall->moves ? "\n    motion:" : "", stream);
        fputs(wall->move_count > 1 ? "\n      - {" : " {", stream);
        if (move->kind != PT_REST)
            pt_put_key(stream, "", &kinds[move->kind], move);
        if (move->kind == PT_REST || move->origin_time > 0 ||
            !pt_is_same_placement(&move->origin, &PT_UNMOVED))
            pt_put_key(stream, move->kind != PT_REST ? ", " : "", &origin, move);
        pt_put_times(stream, ", ", move->from, move->until);
        fputc('}', stream);
    }
}
