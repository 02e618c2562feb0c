#include "sim/scene/time_tables.h"

/* A vector may stand in brackets of its own, or beside its time. */
static bool read_row(const pt_node *node, size_t width, pt_range range, pt_timed_row *row, pt_error *error) {
    const bool is_flat = node->count == 1 + width;
    if (node->kind != PT_NODE_LIST || (!is_flat && node->count != 2))
        return PT_REFUSE(error, node, "a row of a table is %s",
                         width == 1 ? "[time, value]" : "[time, [x, y, z]]");
    bool done = pt_read_number(node->first, PT_ANY_VALUE, &row->time, error);
    if (!is_flat)
        return done && pt_read_numbers(node->last, width, range, row->value, error);
    double *value = row->value;
    for (const pt_node *item = node->first->next; done && item != NULL; item = item->next)
        done = pt_read_number(item, range, value++, error);
    return done;
}

bool pt_read_timed(pt_arena *arena, const pt_node *node, size_t width, pt_range range, pt_timed *timed,
                   pt_error *error) {
    if (node == NULL || node->kind != PT_NODE_LIST || node->count == 0 ||
        (width > 1 && node->first->kind != PT_NODE_LIST))
        return width == 1 ? pt_read_number(node, range, timed->value, error)
                          : pt_read_numbers(node, width, range, timed->value, error);
    pt_timed_row *rows = pt_arena_take(arena, node->count, sizeof *rows);
    if (rows == NULL)
        return PT_NO_MEMORY(error);
    pt_timed_row *row = rows;
    for (const pt_node *item = node->first; item != NULL; item = item->next, row++) {
        if (!read_row(item, width, range, row, error))
            return false;
        if (row > rows && row->time < row[-1].time)
            return PT_REFUSE(error, item, "the table's times go back, from %g s to %g s", row[-1].time,
                             row->time);
    }
    *timed = pt_timed_table(rows, node->count);
    return true;
}

bool pt_read_timed_keys(pt_arena *arena, const pt_node *map, const pt_key *keys, void *into,
                        pt_error *error) {
    for (const pt_key *key = keys; key->name != NULL; key++)
        if (pt_timed_width(key) > 0 &&
            !pt_read_timed(arena, pt_child(map, key->name), pt_timed_width(key),
                           key->type == PT_KEY_TIMED_AMOUNT ? PT_NOT_NEGATIVE : PT_ANY_VALUE,
                           (pt_timed *)((char *)into + key->offset), error))
            return false;
    return true;
}

bool pt_rescale_timed(pt_arena *arena, pt_timed *timed, double factor, double seconds) {
    const double none[3] = {0, 0, 0};
    pt_scale_add3(timed->value, factor, none, timed->value);
    if (timed->row_count == 0)
        return true;
    pt_timed_row *rows = pt_arena_take(arena, timed->row_count, sizeof *rows);
    if (rows == NULL)
        return false;
    for (size_t k = 0; k < timed->row_count; k++) {
        rows[k].time = timed->rows[k].time - seconds;
        pt_scale_add3(timed->rows[k].value, factor, none, rows[k].value);
    }
    *timed = pt_timed_table(rows, timed->row_count);
    return true;
}
