#include "sim/mesh/moments.h"

#include "sim/base/pages.h"

#include <stdlib.h>

void pt_add_moments(pt_moments *sum, double weight, const double vector[3], double last) {
    const double p[4] = {vector[0], vector[1], vector[2], last};
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            sum->of[row][column] += weight * (p[row] * p[column]);
}

void pt_add_crossing(pt_crossings *found, pt_crossing crossing) {
    pt_crossing *grown = pt_with_capacity(found->list, &found->capacity, found->count + 1, sizeof *grown);
    found->lacks_memory |= grown == NULL;
    if (grown != NULL) {
        found->list = grown;
        found->list[found->count++] = crossing;
    }
}

void pt_add_chord(pt_crossings *found, double from, double to) {
    if (from < to) {
        pt_add_crossing(found, (pt_crossing){from, 1, 1, 0});
        pt_add_crossing(found, (pt_crossing){to, -1, -1, 0});
    }
}

static int by_place(const void *first, const void *second) {
    const pt_crossing *a = first;
    const pt_crossing *b = second;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void pt_sort_crossings(pt_crossings *found, size_t first) {
    if (found->count > first)
        qsort(found->list + first, found->count - first, sizeof *found->list, by_place);
}
