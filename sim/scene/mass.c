/* Each closed wall gives its exact moments. Where walls may overlap, parallel lines then measure what those
 * got wrong, which is nothing unless they do. */
#include "sim/scene/mass.h"

#include "sim/scene/shapes.h"

#include <stdlib.h>

#define LINES 65536U /* shared among the walls */
#define FEWEST_LINES 4096U
#define GOLDEN 0.6180339887498949

static const double way[3] = {0.48, 0.6, 0.64};

static bool may_overlap(const pt_wall *a, const pt_wall *b) {
    bool may = true;
    for (int axis = 0; axis < 3; axis++)
        may &= fabs(a->point[axis] - b->point[axis]) < a->half_size[axis] + b->half_size[axis];
    return may;
}

/* The line stands for a rod of this section. What lies in one of the `others` is left to that one. */
static void correct_along(pt_lump *lump, const pt_lump *others, const pt_line *line, double section,
                          pt_crossings *found) {
    found->count = 0;
    lump->given->traits->pierce(lump, line, found);
    const size_t own = found->count;
    for (const pt_lump *other = others; own > 0 && other != NULL; other = other->next) {
        pt_line moved = *line;
        pt_sub3(lump->wall->point, other->wall->point, moved.point);
        pt_scale_add3(line->point, 1, moved.point, moved.point);
        other->given->traits->pierce(other, &moved, found);
    }
    for (size_t k = 0; k < found->count; k++) {
        pt_crossing *at = &found->list[k];
        *at = k < own ? *at : (pt_crossing){.at = at->at, .material = -at->material};
        at->number = (uint32_t)k;
    }
    pt_sort_crossings(found, 0);
    int material = 0;
    double counted = 0;
    for (size_t k = 0; k + 1 < found->count; k++) {
        material += found->list[k].material;
        counted += found->list[k].counted;
        const double length = found->list[k + 1].at - found->list[k].at;
        const double missed = ((material > 0) - counted) * length * section;
        if (missed == 0)
            continue;
        double middle[3];
        pt_scale_add3(way, found->list[k].at + length / 2, line->point, middle);
        pt_add_moments(&lump->moments, missed, middle, 1);
        pt_add_moments(&lump->moments, missed * length * length / 12, way, 0);
    }
}

/* The lines enter its bounds through three faces, each in a golden lattice. */
static bool correct(pt_lump *lump, const pt_lump *others, uint32_t lines) {
    const double *half = lump->wall->half_size;
    const double faces[3] = {4 * half[1] * half[2], 4 * half[2] * half[0], 4 * half[0] * half[1]};
    pt_crossings found = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double shadow = faces[axis] * way[axis];
        const uint32_t count = 1 + (uint32_t)(lines * shadow / pt_dot3(faces, way));
        for (uint32_t k = 0; k < count; k++) {
            const double turns = (k + 0.5) * GOLDEN;
            const double shares[3] = {0, (k + 0.5) / count, turns - floor(turns)};
            pt_line line = {.way = {way[0], way[1], way[2]}};
            for (int i = 0; i < 3; i++)
                line.point[(axis + i) % 3] = (2 * shares[i] - 1) * half[(axis + i) % 3];
            correct_along(lump, others, &line, shadow / count, &found);
        }
    }
    free(found.list);
    return !found.lacks_memory;
}

static bool correct_all(pt_lump *lumps, uint32_t count) {
    bool done = true;
    for (pt_lump *lump = lumps; done && lump < lumps + count; lump++) {
        const pt_lump *others = NULL;
        for (pt_lump *other = lumps; other < lump; other++) {
            other->next = others;
            others = may_overlap(lump->wall, other->wall) ? other : others;
        }
        if (lump->is_unsure || others != NULL)
            done = correct(lump, others, lump->is_unsure ? LINES : FEWEST_LINES + LINES / count);
    }
    return done;
}

static void add_shifted(pt_moments *sum, const pt_moments *moments, const double shift[3]) {
    const double by[4] = {shift[0], shift[1], shift[2], 0};
    const double(*of)[4] = moments->of;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            sum->of[i][k] += of[i][k] + (by[i] * of[3][k] + by[k] * of[3][i]) + by[i] * by[k] * of[3][3];
}

pt_mass_properties pt_mass_from_moments(pt_moments moments, const double origin[3]) {
    pt_mass_properties found = {.volume = moments.of[3][3]};
    pt_add_moments(&moments, -1 / found.volume, moments.of[3], 0);
    for (int i = 0; i < 3; i++) {
        found.center[i] = origin[i] + moments.of[3][i] / found.volume;
        for (int k = 0; k < 3; k++)
            found.inertia[i][k] = -moments.of[i][k];
        found.inertia[i][i] = moments.of[(i + 1) % 3][(i + 1) % 3] + moments.of[(i + 2) % 3][(i + 2) % 3];
    }
    return found;
}

/* Sums are taken from the first wall, since the world's origin may be far away. */
static pt_mass_properties add_up(const pt_lump *lumps, uint32_t count) {
    pt_moments sum = {0};
    for (uint32_t k = 0; k < count; k++) {
        double shift[3];
        pt_sub3(lumps[k].wall->point, lumps[0].wall->point, shift);
        add_shifted(&sum, &lumps[k].moments, shift);
    }
    return count > 0 && sum.of[3][3] > 0 ? pt_mass_from_moments(sum, lumps[0].wall->point)
                                         : (pt_mass_properties){0};
}

bool pt_mass_of_walls(pt_scene *scene, const uint32_t *walls, uint32_t count, pt_mass_properties *found,
                      bool *is_closed) {
    pt_weighing work = {.scene = scene, .walls = walls, .count = count};
    pt_lump *lumps = pt_arena_take(&work.scratch, count, sizeof *lumps);
    uint32_t closed = 0;
    bool done = lumps != NULL;
    for (uint32_t k = 0; done && k < count; k++) {
        pt_lump *lump = &lumps[closed];
        *lump = (pt_lump){.given = &scene->walls[walls[k]], .wall = &scene->model.walls[walls[k]]};
        done = lump->given->traits->weigh == NULL || lump->given->traits->weigh(&work, lump);
        is_closed[k] = lump->is_unsure || lump->moments.of[3][3] > 0;
        closed += is_closed[k];
    }
    done = done && correct_all(lumps, closed);
    *found = add_up(lumps, done ? closed : 0);
    pt_arena_free(&work.scratch);
    return done;
}

double pt_area_of_wall(const pt_scene *scene, uint32_t wall) {
    return scene->walls[wall].traits->area(scene, &scene->model.walls[wall]);
}
