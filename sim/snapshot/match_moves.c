/* A wall's moves, matched with those of a snapshot so that an override never makes it jump. */
#include "sim/snapshot/restart.h"

static bool is_same_move(const pt_move *a, const pt_move *b) {
    bool is_same = a->kind == b->kind && pt_is_same_timed(&a->rate, &b->rate) &&
                   pt_equal3(a->vector, b->vector) && pt_equal3(a->point, b->point) &&
                   a->frequency == b->frequency && a->phase == b->phase && a->degrees == b->degrees &&
                   a->row_count == b->row_count;
    for (size_t k = 0; is_same && k < a->row_count; k++)
        is_same = a->rows[k].time == b->rows[k].time && pt_is_same_placement(&a->rows[k].at, &b->rows[k].at);
    return is_same;
}

/* A move keeps its origin if it would have come to the same place. Otherwise it starts anew from there. */
static void continue_move(pt_move *move, const pt_move *was, pt_placement reached, double now) {
    if (was != NULL && is_same_move(move, was)) {
        move->origin = was->origin;
        move->origin_time = was->origin_time;
        const pt_placement kept = pt_placement_at(move, now);
        if (pt_is_same_placement(&kept, &reached))
            return;
    }
    pt_restart_move(move, reached, now);
}

typedef enum likeness { OF_ONE_KIND, ON_ONE_AXIS, EQUAL } likeness;

/* A turn about another axis is another move. */
static bool is_alike(const pt_move *a, const pt_move *b, likeness how) {
    const bool same_axis = pt_equal3(a->vector, b->vector) && pt_equal3(a->point, b->point);
    return how == EQUAL ? is_same_move(a, b)
                        : a->kind == b->kind && (same_axis || (how == OF_ONE_KIND && !pt_move_turns(a)));
}

/* The first stored move that matches any from `moves` to `last` this closely, or `end`. */
static uint32_t first_alike(const pt_move *moves, const pt_move *last, const pt_move *stored, uint32_t first,
                            uint32_t end, likeness how) {
    for (uint32_t k = first; k < end; k++)
        for (const pt_move *move = moves; move <= last; move++)
            if (is_alike(move, &stored[k], how))
                return k;
    return end;
}

/* The stored move that `move` continues, or PT_NONE. Those that match a later move better are left to it. */
static uint32_t predecessor_of(const pt_move *move, const pt_move *last, const pt_move *stored,
                               uint32_t first, uint32_t end) {
    for (int how = EQUAL; how >= OF_ONE_KIND; how--) {
        const uint32_t found = first_alike(move, move, stored, first, end, (likeness)how);
        if (found < end)
            return found;
        end = first_alike(move + 1, last, stored, first, end, (likeness)how);
    }
    return PT_NONE;
}

void pt_hold_wall(pt_moves *moves, uint32_t place, pt_placement placement, double now) {
    memmove(moves->at + place + 1, moves->at + place, (moves->count++ - place) * sizeof *moves->at);
    moves->at[place] = (pt_move){.kind = PT_REST, .until = INFINITY, .origin_time = now, .origin = placement};
}

/* The displacement of stored moves that are gone passes to the next move, or to the last. If that is a
 * rotation, whose axis must not shift, a resting move is added to hold it. */
void pt_match_moves(pt_moves *moves, const pt_move *stored, uint32_t count, double now) {
    uint32_t taken = 0;
    for (uint32_t k = 0; k < moves->count; k++) {
        pt_move *move = &moves->at[k];
        const pt_move *last = &moves->at[moves->count - 1];
        const uint32_t was = predecessor_of(move, last, stored, taken, count);
        const bool takes_rest = move == last && !pt_move_turns(move);
        const uint32_t end = was == PT_NONE || takes_rest
                                 ? first_alike(move + 1, last, stored, taken, count, OF_ONE_KIND)
                                 : was + 1;
        continue_move(move, was != PT_NONE ? &stored[was] : NULL,
                      pt_placement_of(stored + taken, end - taken, now), now);
        taken = end;
    }
    if (taken < count)
        pt_hold_wall(moves, moves->count, pt_placement_of(stored + taken, count - taken, now), now);
}
