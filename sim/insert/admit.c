/* Particles that the user placed. They are brought into the period, and refused if step 0 could not take
 * them. */
#include "sim/insert/insertion_grid.h"

#define ADMITTED_AT_ONCE 4096U

static bool check_in_domain(const pt_scene *scene, const pt_candidate *candidate, const double centre[3],
                            const char *owner, pt_error *error) {
    for (int axis = 0; axis < 3; axis++) {
        const double min = scene->domain_min[axis];
        const double max = scene->domain_max[axis];
        if (!scene->periodic[axis] && !(centre[axis] >= min && centre[axis] <= max))
            return PT_REFUSE_AT(error, pt_candidate_where(scene, candidate),
                                "%c = %g%s is outside the domain, which runs from %g to %g", "xyz"[axis],
                                centre[axis], owner, min, max);
    }
    return true;
}

static bool check_sphere(const pt_scene *scene, const pt_candidate *candidate, pt_shape_sphere sphere,
                         pt_error *error) {
    const char *centre = candidate->shape == PT_SPHERE ? "this particle's centre"
                                                       : "the centre of one of this particle's spheres";
    if (scene->shapes[candidate->shape].bonds != PT_NONE &&
        !check_in_domain(scene, candidate, sphere.centre, ", of one of this particle's spheres,", error))
        return false;
    if (candidate->frozen)
        return true;
    pt_wrap_position(scene, false, sphere.centre);
    const uint32_t solid = pt_solid_around(scene, sphere.centre, false);
    if (solid != PT_NONE)
        return PT_REFUSE_AT(error, pt_candidate_where(scene, candidate), "%s is inside the solid wall '%s'",
                            centre, scene->walls[solid].name);
    const uint32_t wall = pt_wall_behind(scene, sphere.centre);
    return wall == PT_NONE || PT_REFUSE_AT(error, pt_candidate_where(scene, candidate),
                                           "%s is on or behind wall '%s'", centre, scene->walls[wall].name);
}

static bool check_placed(const pt_scene *scene, const pt_insertion_grid *grid, uint32_t index,
                         pt_error *error) {
    pt_candidate *candidate = &grid->candidates->at[index];
    if (!check_in_domain(scene, candidate, candidate->position, "", error))
        return false;
    pt_wrap_position(scene, false, candidate->position);
    const pt_posed_shape posed = pt_pose_candidate(scene, grid->candidates, index);
    for (uint32_t k = 0; k < posed.count; k++)
        if (!check_sphere(scene, candidate, pt_posed_sphere(&posed, k), error))
            return false;
    const pt_candidate *other = pt_find_too_deep(grid, index);
    if (other != NULL && other->group == PT_NO_ENTRY)
        return PT_REFUSE_AT(
            error, pt_candidate_where(scene, candidate),
            "the particle at (%g, %g, %g) overlaps particle %u of the snapshot by more than a radius",
            candidate->position[0], candidate->position[1], candidate->position[2], other->id);
    if (other != NULL)
        return PT_REFUSE_AT(
            error, pt_candidate_where(scene, candidate),
            "the particle at (%g, %g, %g) in '%s' overlaps the one from %s:%u by more than a radius",
            candidate->position[0], candidate->position[1], candidate->position[2],
            scene->groups[candidate->group].name, pt_candidate_where(scene, other).source, other->line);
    return true;
}

/* As if one by one. Threads check a batch against the earlier batches, which leaves only the overlaps within
 * this one. */
static bool admit(const pt_scene *scene, pt_insertion_grid *grid, uint32_t first, uint32_t count,
                  bool with_threads, pt_error *error) {
    pt_candidate *candidates = grid->candidates->at + first;
    bool passed[ADMITTED_AT_ONCE];
#pragma omp parallel for schedule(dynamic, 64) if (with_threads)
    for (uint32_t k = 0; k < count; k++) {
        pt_error unused;
        pt_fetch_around(grid, pt_spot_of(grid, &candidates[k]), PT_TOO_DEEP);
        passed[k] = check_placed(scene, grid, first + k, &unused);
    }
    pt_begin_round(grid);
    for (uint32_t k = 0; k < count; k++) {
        if (k + PT_FETCHED_AHEAD < count)
            pt_fetch_own_cell(grid, pt_spot_of(grid, &candidates[k + PT_FETCHED_AHEAD]));
        if ((!passed[k] || pt_clashes_newly(grid, first + k, PT_TOO_DEEP)) &&
            !check_placed(scene, grid, first + k, error))
            return false;
        pt_add_to_grid(grid, first + k);
    }
    return true;
}

bool pt_admit_placed(pt_insertion_grid *grid, size_t count, pt_error *error) {
    bool done = true;
    for (uint32_t first = 0; done && first < count; first += ADMITTED_AT_ONCE)
        done = admit(grid->scene, grid, first, pt_least((uint32_t)count - first, ADMITTED_AT_ONCE),
                     count > PT_MOST_FOR_ONE_THREAD, error);
    return done;
}
