/* A wall's `motion`, read and written. */
#include "sim/scene/time_tables.h"
#include "sim/scene/wall_path.h"

#define MOST_MOVES 256U
#define MOVES_ADDED_BY_A_RESTART 2 /* they hold the wall's pose */

#define AT(member) .offset = offsetof(pt_move, member)
static const pt_key rotate[] = {{"point", PT_KEY_VECTOR, AT(point)},
                                {"axis", PT_KEY_DIRECTION, AT(vector)},
                                {"rpm", PT_KEY_TIMED_NUMBER, AT(rate)},
                                {0}};
static const pt_key oscillate[] = {{"amplitude", PT_KEY_VECTOR, AT(vector)},
                                   {"frequency", PT_KEY_NOT_NEGATIVE, AT(frequency)},
                                   {"phase", PT_KEY_NUMBER, AT(phase), .is_optional = true},
                                   {0}};
static const pt_key swing[] = {{"point", PT_KEY_VECTOR, AT(point)},
                               {"axis", PT_KEY_DIRECTION, AT(vector)},
                               {"degrees", PT_KEY_NUMBER, AT(degrees)},
                               {"frequency", PT_KEY_NOT_NEGATIVE, AT(frequency)},
                               {"phase", PT_KEY_NUMBER, AT(phase), .is_optional = true},
                               {0}};
static const pt_key servo[] = {{"direction", PT_KEY_DIRECTION, AT(vector)},
                               {"force", PT_KEY_TIMED_AMOUNT, AT(rate)},
                               {"max_speed", PT_KEY_LENGTH, AT(max_speed), .is_optional = true},
                               {"auto_approach", PT_KEY_LENGTH, AT(approach_speed), .is_optional = true},
                               {"auto_follow", PT_KEY_LENGTH, AT(follow_speed), .is_optional = true},
                               {0}};
static const pt_key velocity[] = {{"velocity", PT_KEY_TIMED_VECTOR, AT(rate)}, {0}};
static const pt_key kinds[] = {[PT_ROTATE] = {"rotate", PT_KEY_MAP, .keys = rotate},
                               [PT_TRANSLATE] = {"translate", PT_KEY_MAP, .keys = velocity},
                               [PT_OSCILLATE] = {"oscillate", PT_KEY_MAP, .keys = oscillate},
                               [PT_CONVEY] = {"conveyor", PT_KEY_MAP, .keys = velocity},
                               [PT_SWING] = {"swing", PT_KEY_MAP, .keys = swing},
                               [PT_PATH] = {"path", PT_KEY_MAP},
                               [PT_SERVO] = {"servo", PT_KEY_MAP, .keys = servo},
                               [PT_REST] = {0}};
static const pt_key speed[] = {
    {"speed", PT_KEY_TIMED_NUMBER, AT(rate)}, {"axis", PT_KEY_DIRECTION, AT(vector)}, {0}};
static const pt_key belt = {"conveyor", PT_KEY_MAP, .keys = speed};
static const pt_key origin_keys[] = {{"time", PT_KEY_NOT_NEGATIVE, AT(origin_time)},
                                     {"turn", PT_KEY_QUATERNION, AT(origin.turn)},
                                     {"shift", PT_KEY_VECTOR, AT(origin.shift)},
                                     {0}};
static const pt_key origin = {"origin", PT_KEY_MAP, .keys = origin_keys};

static bool read_kind(pt_scene *scene, const pt_node *entry, const pt_wall_def *wall, pt_move *move,
                      pt_error *error) {
    const pt_node *map = NULL;
    const pt_node *rate = NULL;
    unsigned has_axis = 0;
    if (!pt_one_key_of(entry, pt_key_names(kinds, false).text, &move->kind, &map, error)) {
        if (map != NULL)
            pt_append(error->message, sizeof error->message,
                      "; to combine them, make the motion a list with an entry for each");
        return false;
    }
    if (move->kind == PT_CONVEY && !(pt_check_keys(map, "", "velocity speed axis", error) &&
                                     pt_one_key_of(map, "velocity speed", &has_axis, &rate, error)))
        return false;
    const pt_key *key = has_axis ? &belt : &kinds[move->kind];
    return move->kind == PT_PATH ? pt_read_wall_path(scene, map, wall, move, error)
                                 : pt_read_key(entry, key, move, error) &&
                                       pt_read_timed_keys(&scene->arena, map, key->keys, move, error);
}

static bool read_move(pt_scene *scene, const pt_node *entry, const pt_wall_def *wall, pt_move *move,
                      pt_error *error) {
    pt_short_text names = pt_key_names(kinds, false);
    pt_append(names.text, sizeof names.text, " from until origin");
    *move = (pt_move){.kind = PT_REST, .origin = PT_UNMOVED};
    if (!pt_check_keys(entry, "", names.text, error) ||
        !pt_read_times(entry, &move->from, &move->until, error) || !pt_read_key(entry, &origin, move, error))
        return false;
    const size_t times =
        (pt_child(entry, "from") != NULL ? 1U : 0U) + (pt_child(entry, "until") != NULL ? 1U : 0U);
    const bool rests = pt_child(entry, "origin") != NULL && entry->count == 1 + times;
    return rests || read_kind(scene, entry, wall, move, error);
}

/* A wall's servos share one frame, and those that act at one time must not fight. */
static bool check_servo(const pt_node *entry, const pt_move *first, const pt_move *move, pt_error *error) {
    bool turns_between = false;
    for (const pt_move *earlier = move; move->kind == PT_SERVO && earlier-- > first;) {
        turns_between |= pt_move_turns(earlier);
        if (earlier->kind != PT_SERVO)
            continue;
        if (turns_between)
            return PT_REFUSE(error, entry, "an entry that turns the wall cannot stand between two servos");
        const double product = pt_dot3(move->vector, earlier->vector);
        if (fmax(move->from, earlier->from) < fmin(move->until, earlier->until) &&
            product * product >
                1e-6 * pt_dot3(move->vector, move->vector) * pt_dot3(earlier->vector, earlier->vector))
            return PT_REFUSE(error, entry,
                             "two servos that act at one time must be at right angles; end the first with "
                             "'until', or give one a table of forces");
    }
    return true;
}

bool pt_read_motion(pt_scene *scene, pt_wall_def *wall, pt_error *error) {
    const pt_node *motion = pt_child(wall->node, "motion");
    const bool is_list = motion == NULL || motion->kind == PT_NODE_LIST || motion->kind == PT_NODE_EMPTY;
    const size_t count = is_list ? pt_length_of(motion) : 1;
    if (count > MOST_MOVES && !pt_is_all_from(motion, scene->snapshot))
        return PT_REFUSE(error, motion, "has more than %u entries", MOST_MOVES);
    pt_moves *own = &wall->own_moves;
    own->at = pt_arena_take(&scene->arena, count + MOVES_ADDED_BY_A_RESTART, sizeof *own->at);
    bool done = own->at != NULL || PT_NO_MEMORY(error);
    for (const pt_node *entry = is_list ? pt_first(motion) : motion; done && own->count < count;
         entry = entry->next) {
        pt_move *move = &own->at[own->count++];
        done = read_move(scene, entry, wall, move, error) && check_servo(entry, own->at, move, error);
    }
    return done;
}

/* A single entry is written as a map, so that --set can reach its keys. */
void pt_put_motion(FILE *stream, const pt_wall_def *wall) {
    const pt_moves own = wall->own_moves;
    for (const pt_move *move = own.at; move < own.at + own.count; move++) {
        const bool is_belt = pt_is_belt_with_axis(move);
        fputs(move == own.at ? "\n    motion:" : "", stream);
        fputs(own.count > 1 ? "\n      - {" : " {", stream);
        if (move->kind == PT_PATH)
            pt_put_wall_path(stream, move);
        else if (move->kind != PT_REST)
            pt_put_key(stream, "", is_belt ? &belt : &kinds[move->kind], move);
        if (move->kind == PT_REST || move->origin_time > 0 ||
            !pt_is_same_placement(&move->origin, &PT_UNMOVED))
            pt_put_key(stream, move->kind != PT_REST ? ", " : "", &origin, move);
        pt_put_times(stream, ", ", move->from, move->until);
        fputc('}', stream);
    }
}
