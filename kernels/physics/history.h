/* A contact's history, and the arrays that hold many. Only the laws know what its columns mean. */
#ifndef PT_PHYSICS_HISTORY_H
#define PT_PHYSICS_HISTORY_H

#include "kernels/physics/law.h"

#define PT_HISTORY_MEMBER(type, name, ...) type name;
typedef struct pt_history {
    PT_HISTORY_VALUES(PT_HISTORY_MEMBER)
} pt_history;

/* The start of a history. */
typedef struct pt_springs {
    PT_SPRING_VALUES(PT_HISTORY_MEMBER)
} pt_springs;

#define PT_HISTORY_CELL(name, floats, ...)                                                                   \
    typedef struct pt_##name##_cell {                                                                        \
        alignas((floats) == 4 ? 16 : 4) float at[floats];                                                    \
    } pt_##name##_cell;
PT_HISTORY_COLUMNS(PT_HISTORY_CELL)

#define PT_HISTORY_NUMBER(name, ...) PT_HISTORY_##name,
enum { PT_HISTORY_COLUMNS(PT_HISTORY_NUMBER) PT_HISTORY_COUNT };

typedef struct pt_history_arrays {
    void *column[PT_HISTORY_COUNT];
    uint32_t used; /* a bit for each column that has an array */
} pt_history_arrays;

PT_SHARED uint32_t pt_history_used(pt_features features) {
#define PT_USED(name, floats, condition) | ((condition) ? 1U << PT_HISTORY_##name : 0U)
    return 0U PT_HISTORY_COLUMNS(PT_USED);
}

PT_SHARED bool pt_has_column(uint32_t used, int column) {
    return (used >> column & 1U) != 0;
}

/* Unrolled, so that where `used` is a constant no test of it remains. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `column` is declared here */
#define PT_FOR_USED_COLUMNS(column, used)                                                                    \
    PT_FOR_UNROLLED (column, PT_HISTORY_COUNT)                                                               \
        if (pt_has_column(used, column))
/* NOLINTEND(bugprone-macro-parentheses) */

PT_SHARED size_t pt_history_size(int column) {
#define PT_SIZE_IF(name, ...) column == PT_HISTORY_##name ? sizeof(pt_##name##_cell):
    return PT_HISTORY_COLUMNS(PT_SIZE_IF) 0;
}

/* Where a column's floats lie in a history. */
#define PT_CELL_IN(history, name) ((float *)&(history) + offsetof(pt_history, name) / sizeof(float))

PT_SHARED void *pt_history_cell(pt_history_arrays arrays, int column, uint32_t k) {
    return (char *)arrays.column[column] + pt_history_size(column) * k;
}

PT_SHARED pt_history pt_no_history(void) {
    pt_history none;
    memset(&none, 0, sizeof none);
    return none;
}

PT_SHARED pt_springs pt_springs_of(pt_history history) {
    pt_springs springs;
    memcpy(&springs, &history, sizeof springs);
    return springs;
}

PT_SHARED pt_history pt_history_of(pt_springs springs) {
    pt_history history = pt_no_history();
    memcpy(&history, &springs, sizeof springs);
    return history;
}

/* A neck or a bridge that has formed never has a shear of all zero bits, and so needs no column of its own to
 * say so. */
PT_SHARED void pt_mark_formed(pt_history *history) {
    if (pt_is_blank(history->shear))
        history->shear.x = -0.0F;
}

PT_SHARED bool pt_has_formed(pt_history history) {
    return !pt_is_blank(history.shear);
}

/* By its bits, so that that mark counts. For a pt_canonical_history. */
PT_SHARED bool pt_has_history(pt_history history) {
    uint32_t words[sizeof history / sizeof(uint32_t)];
    uint32_t bits = 0;
    memcpy(words, &history, sizeof words);
    for (size_t k = 0; k < sizeof words / sizeof *words; k++)
        bits |= words[k];
    return bits != 0;
}

PT_SHARED pt_history pt_load_history(pt_history_arrays from, uint32_t k) {
    pt_history history = pt_no_history();
#define PT_LOAD(name, ...)                                                                                   \
    if (pt_has_column(from.used, PT_HISTORY_##name)) {                                                       \
        const pt_##name##_cell cell = ((const pt_##name##_cell *)from.column[PT_HISTORY_##name])[k];         \
        memcpy(PT_CELL_IN(history, name), &cell, sizeof cell);                                               \
    }
    PT_HISTORY_COLUMNS(PT_LOAD)
    return history;
}

PT_SHARED void pt_store_history(pt_history_arrays to, uint32_t k, pt_history history) {
#define PT_STORE(name, ...)                                                                                  \
    if (pt_has_column(to.used, PT_HISTORY_##name)) {                                                         \
        pt_##name##_cell cell;                                                                               \
        memcpy(&cell, PT_CELL_IN(history, name), sizeof cell);                                               \
        ((pt_##name##_cell *)to.column[PT_HISTORY_##name])[k] = cell;                                        \
    }
    PT_HISTORY_COLUMNS(PT_STORE)
}

#endif
