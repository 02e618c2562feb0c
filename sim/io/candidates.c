#include "sim/io/candidates.h"

#include "sim/base/numbers.h"
#include "sim/base/pages.h"

#include <stdlib.h>

pt_candidate pt_blank_candidate(const pt_scene *scene, uint32_t group, size_t line) {
    return (pt_candidate){.id = PT_NONE,
                          .material = scene->groups[group].material,
                          .group = (uint16_t)group,
                          .shape = (uint16_t)scene->groups[group].shape,
                          .group_number = (uint16_t)scene->groups[group].number,
                          .line = (uint32_t)line,
                          .frozen = scene->groups[group].frozen};
}

pt_where pt_candidate_where(const pt_scene *scene, const pt_candidate *candidate) {
    const pt_group *group = &scene->groups[candidate->group];
    const pt_node *positions = pt_child(group->node, "positions");
    const pt_node *node = positions != NULL ? positions : group->node;
    const char *file = group->frame_name != NULL ? group->frame_name : group->path;
    return (pt_where){group->source == PT_FROM_FILE ? file : node->where.source, candidate->line};
}

void pt_round_into_domain(const pt_scene *scene, pt_candidate *candidate) {
    for (int axis = 0; axis < 3; axis++) {
        const double at = candidate->position[axis];
        const double low = scene->domain_min[axis];
        const double high = scene->domain_max[axis];
        const double within = at < low ? low : at > high ? high : at;
        /* A unit is at most 2^-28 of the largest diameter. */
        if (!scene->periodic[axis] && fabs(at - within) <= 0x1p-28 * (high - low + 2 * candidate->radius))
            candidate->position[axis] = within;
    }
}

size_t pt_candidates_allowed(const pt_scene *scene, const pt_candidates *candidates) {
    return (size_t)(PT_MAX_PARTICLES / pt_tile_count(scene)) - candidates->count;
}

bool pt_refuse_too_many(const pt_scene *scene, pt_where where, pt_error *error) {
    return PT_REFUSE_AT(error, where, "%sthe scene has more than the limit of %u particles",
                        pt_tile_count(scene) > 1 ? "with its replicas, " : "", PT_MAX_PARTICLES);
}

bool pt_reserve_candidates(pt_candidates *candidates, size_t more, pt_error *error) {
    pt_candidate *grown =
        pt_with_capacity(candidates->at, &candidates->capacity, candidates->count + more, sizeof *grown);
    if (grown == NULL)
        return PT_NO_MEMORY(error);
    candidates->at = grown;
    return true;
}

bool pt_add_candidate(const pt_scene *scene, pt_candidates *candidates, pt_candidate candidate,
                      pt_error *error) {
    if (pt_candidates_allowed(scene, candidates) == 0)
        return pt_refuse_too_many(scene, pt_candidate_where(scene, &candidate), error);
    if (!pt_reserve_candidates(candidates, 1, error))
        return false;
    if (candidates->oriented > candidates->count) /* the list has been cut back */
        candidates->oriented = candidates->count;
    if (candidates->warmed > candidates->count)
        candidates->warmed = candidates->count;
    candidates->at[candidates->count++] = candidate;
    return true;
}

bool pt_orient_candidate(pt_candidates *candidates, size_t index, pt_orientation orientation,
                         pt_error *error) {
    if (index >= candidates->oriented && !pt_is_oriented(orientation))
        return true;
    pt_orientation *grown = pt_with_capacity(candidates->orientations, &candidates->orientation_capacity,
                                             index + 1, sizeof *grown);
    if (grown == NULL)
        return PT_NO_MEMORY(error);
    candidates->orientations = grown;
    while (candidates->oriented <= index)
        grown[candidates->oriented++] = (pt_orientation){0};
    grown[index] = orientation;
    return true;
}

bool pt_warm_last_candidate(pt_candidates *candidates, double temperature, pt_error *error) {
    if (isnan(temperature))
        return true;
    double *grown = pt_with_capacity(candidates->temperatures, &candidates->temperature_capacity,
                                     candidates->count, sizeof *grown);
    if (grown == NULL)
        return PT_NO_MEMORY(error);
    candidates->temperatures = grown;
    while (candidates->warmed < candidates->count)
        grown[candidates->warmed++] = NAN;
    grown[candidates->count - 1] = temperature;
    return true;
}

void pt_free_candidates(pt_candidates *candidates) {
    free(candidates->temperatures);
    free(candidates->at);
    free(candidates->orientations);
}

uint64_t pt_stream_key(const pt_scene *scene, pt_stream stream, uint64_t group) {
    return pt_subkey(pt_subkey(pt_subkey(0, (uint64_t)scene->seed), stream), group);
}

void pt_launch_particle(const pt_launch *launch, const pt_candidate *candidate, uint64_t key,
                        pt_particle_record *particle) {
    double velocity[3];
    double spin[3];
    for (int axis = 0; axis < 3; axis++) {
        velocity[axis] = candidate->velocity[axis] + launch->velocity[axis];
        spin[axis] = candidate->spin[axis] + launch->spin[axis];
        if (launch->random_velocity > 0)
            velocity[axis] += launch->random_velocity * pt_gaussian(pt_subkey(key, (uint64_t)axis));
    }
    particle->velocity = pt_narrow(velocity);
    particle->spin = pt_narrow(spin);
}

bool pt_order_by_id(const pt_scene *scene, const pt_candidates *candidates, size_t first, uint64_t **keys,
                    pt_error *error) {
    const size_t count = candidates->count - first;
    *keys = calloc(count + 1, sizeof **keys);
    for (size_t k = 0; *keys != NULL && k < count; k++)
        (*keys)[k] = (uint64_t)candidates->at[first + k].id << 32 | (first + k);
    if (*keys == NULL || !pt_sort_by_high_word(*keys, count))
        return PT_NO_MEMORY(error);
    for (size_t k = 1; k < count; k++) {
        const pt_candidate *earlier = &candidates->at[(uint32_t)(*keys)[k - 1]];
        const pt_candidate *later = &candidates->at[(uint32_t)(*keys)[k]];
        if (earlier->id == later->id)
            return PT_REFUSE_AT(error, pt_candidate_where(scene, later), "id %u is already used at %s:%u",
                                later->id, pt_candidate_where(scene, earlier).source, earlier->line);
    }
    return true;
}

static int by_id(const void *a, const void *b) {
    const uint64_t left = *(const uint64_t *)a >> 32;
    const uint64_t right = *(const uint64_t *)b >> 32;
    return (left > right) - (left < right);
}

/* Ids mostly have no gaps, so that no search is needed. */
const uint64_t *pt_find_key(const uint64_t *keys, size_t count, uint64_t id) {
    const uint64_t guess = id - (keys[0] >> 32);
    const uint64_t wanted = id << 32;
    return guess < count && keys[guess] >> 32 == id ? &keys[guess]
                                                    : bsearch(&wanted, keys, count, sizeof wanted, by_id);
}

void pt_warn_of_unused_column(pt_scene *scene, const pt_group *group, const char *heading) {
    if (scene->warning_count < PT_MAX_WARNINGS / 2) /* others matter more */
        pt_warn(scene, pt_child(group->node, "file"), "the column '%s' is not used",
                pt_excerpt(heading).text);
}
