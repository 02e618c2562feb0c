/* Free places for candidates: in their region, and clear of the walls and of all that is in the grid. */
#ifndef PT_INSERT_PLACES_H
#define PT_INSERT_PLACES_H

#include "sim/insert/insertion_grid.h"

/* Random insertion of spheres jams at 38 % solid. These bound a search, so an overfull fill is refused soon.
 */
#define PT_TRIES_PER_PARTICLE 80U
#define PT_MOST_TRIES_FOR_ONE 2000000U

/* How a fill or an emitter may place its particles. */
typedef struct pt_placing {
    pt_extent extent;
    const pt_orientation_def *orientation;
} pt_placing;

static inline pt_placing pt_placing_of(const pt_scene *scene, const pt_group *group) {
    return (pt_placing){pt_extent_to_fill(scene, &group->region, group->number, group->inside,
                                          pt_time_at(scene, scene->state.step)),
                        &group->orientation};
}

/* In the region and clear of the walls. Both of these are for spheres within the extent's bounds. */
bool pt_is_open(const pt_scene *scene, const pt_walls *walls, const pt_extent *extent,
                const pt_posed_shape *posed);
bool pt_is_free(const pt_insertion_grid *grid, const pt_extent *extent, uint32_t index);

/* One candidate's way through its own sequence of random places and orientations. */
typedef struct pt_place_search {
    const pt_placing *placing;
    uint32_t index;
    uint64_t key, try;
    pt_spot spot;
} pt_place_search;

/* Moves the candidate to its first free try, from the present one on. False if there is none before `end`. */
bool pt_find_free_try(const pt_insertion_grid *grid, pt_place_search *search, uint64_t end);

#define PT_SEARCHES_TOGETHER 128U
#define PT_TRIES_AHEAD 2000U

/* Takes each to its first free try, or to PT_TRIES_AHEAD. */
void pt_search_ahead(const pt_insertion_grid *grid, pt_place_search *searches, size_t count);

/* lattice.c: for the candidates of one fill, from `first` on. Returns how many found a site. */
size_t pt_place_on_lattice(const pt_insertion_grid *grid, const pt_group *group, const pt_extent *extent,
                           uint64_t key, uint32_t first, size_t count);

#endif
