/* Particles that have been moved, resized or added between steps, in any tile. They are refused as those of a
 * scene would be. */
#include "sim/insert/insertion_grid.h"

bool pt_place_given(const pt_scene *scene, const double centre[3], const char *what, size_t row,
                    pt_particle_record *particle, pt_error *error) {
    double wrapped[3];
    for (int axis = 0; axis < 3; axis++) {
        const pt_range range = scene->periodic[axis] ? PT_ANY_VALUE
                                                     : (pt_range){.low = scene->domain_min[axis],
                                                                  .high = scene->domain_max[axis]};
        wrapped[axis] = centre[axis];
        if (!pt_in_range(range, centre[axis]))
            return PT_FAIL(error, PT_BAD_INPUT, "%s: row %zu has %c = %g, outside the domain; expected %s",
                           what, row, "xyz"[axis], centre[axis], pt_format_range(range).text);
    }
    pt_wrap_position(scene, true, wrapped);
    pt_place_particle(&scene->model.space, wrapped, particle);
    return true;
}

bool pt_orient_given(const double turn[4], const char *what, size_t row, pt_orientation *orientation,
                     pt_error *error) {
    const double length = sqrt(turn[0] * turn[0] + pt_dot3(turn + 1, turn + 1));
    if (!(length > 1e-12 && length <= PT_ANY_VALUE.high))
        return PT_FAIL(error, PT_BAD_INPUT, "%s: row %zu has a quaternion of length %g, which is no turn",
                       what, row, length);
    const pt_orientation unit =
        pt_draw_orientation(&(pt_orientation_def){false, {turn[0], turn[1], turn[2], turn[3]}}, 0);
    *orientation = (pt_orientation){pt_unsigned_zero(unit.w), pt_unsigned_zeros(unit.v)};
    return true;
}

static pt_short_text name_of(const pt_candidate *candidate) {
    return pt_print("particle %u, at (%g, %g, %g),", candidate->id, candidate->position[0],
                    candidate->position[1], candidate->position[2]);
}

static bool check_walls(const pt_scene *scene, const pt_candidates *all, size_t i, const char *what,
                        pt_error *error) {
    const pt_posed_shape posed = pt_pose_candidate(scene, all, i);
    if (pt_near_edge(&scene->model.space, scene->state.particles[i].position, 0))
        return PT_FAIL(error, PT_BAD_INPUT, "%s: %s would be outside the domain", what,
                       name_of(&all->at[i]).text);
    for (uint32_t k = 0; !all->at[i].frozen && k < posed.count; k++) {
        pt_shape_sphere sphere = pt_posed_sphere(&posed, k);
        pt_wrap_position(scene, false, sphere.centre);
        const uint32_t solid = pt_solid_around(scene, sphere.centre, false);
        const uint32_t wall = solid != PT_NONE ? solid : pt_wall_behind(scene, sphere.centre);
        if (wall != PT_NONE)
            return PT_FAIL(error, PT_BAD_INPUT, "%s: %s would be %s wall '%s'", what,
                           name_of(&all->at[i]).text, solid != PT_NONE ? "inside the solid" : "on or behind",
                           scene->walls[wall].name);
    }
    return true;
}

static bool list_particles(const pt_scene *scene, pt_candidates *all, pt_error *error) {
    const pt_state *state = &scene->state;
    bool done = pt_reserve_candidates(all, state->particle_count, error);
    for (size_t i = 0; done && i < state->particle_count; i++) {
        const pt_particle_record *particle = &state->particles[i];
        pt_candidate *candidate = &all->at[all->count++];
        *candidate = (pt_candidate){.radius = particle->radius,
                                    .id = particle->id,
                                    .group = PT_NO_ENTRY,
                                    .shape = (uint16_t)pt_shape_at(&state->fields, i),
                                    .frozen = particle->frozen};
        pt_to_metres(&scene->model.space, particle->position, candidate->position);
        done = candidate->shape == PT_SPHERE ||
               pt_orient_candidate(all, i, pt_orientation_of(&state->fields, i), error);
    }
    return done;
}

static bool admit_all(pt_scene *scene, pt_insertion_grid *grid, const bool *is_moved, const char *what,
                      pt_error *error) {
    const pt_candidates *all = grid->candidates;
    for (uint32_t i = 0; i < all->count; i++)
        if (!is_moved[i])
            pt_add_to_grid(grid, i);
    for (uint32_t i = 0; i < all->count; i++) {
        if (!is_moved[i])
            continue;
        if (!check_walls(scene, all, i, what, error))
            return false;
        const pt_candidate *other = pt_find_too_deep(grid, i);
        if (other != NULL)
            return PT_FAIL(error, PT_BAD_INPUT, "%s: %s would overlap particle %u by more than a radius",
                           what, name_of(&all->at[i]).text, other->id);
        scene->has_new_forces = scene->has_new_forces || pt_is_taken(grid, i);
        pt_add_to_grid(grid, i);
    }
    return true;
}

typedef struct spacing {
    double distance, radii, smaller; /* the second is their sum */
} spacing;

static spacing spacing_of(const pt_scene *scene, const pt_sphere_id pair[2]) {
    pt_shape_sphere spheres[2];
    for (int k = 0; k < 2; k++) {
        const pt_posed_shape posed =
            pt_pose_particle(scene, &scene->state, pt_find_particle(&scene->state, pair[k].id));
        spheres[k] = pt_posed_sphere(&posed, pair[k].member - (pair[k].member > 0));
    }
    double apart[3];
    pt_sub3(spheres[0].centre, spheres[1].centre, apart);
    for (int axis = 0; axis < 3; axis++)
        apart[axis] -=
            scene->periodic[axis] ? pt_whole_periods(apart[axis], pt_domain_length(scene, axis)) : 0;
    return (spacing){sqrt(pt_dot3(apart, apart)), spheres[0].radius + spheres[1].radius,
                     fmin(spheres[0].radius, spheres[1].radius)};
}

static bool is_torn(const pt_scene *scene, const pt_stored_bond *bond) {
    const spacing now = spacing_of(scene, bond->pair);
    const double rest[3] = {bond->beam.rest[0], bond->beam.rest[1], bond->beam.rest[2]};
    return fabs(now.distance - sqrt(pt_dot3(rest, rest)) * PT_BEAM_QUANTUM * now.radii) > now.smaller;
}

static bool has_parted(const pt_scene *scene, const pt_stored_crack *crack) {
    const spacing now = spacing_of(scene, crack->pair);
    return now.distance > now.radii + PT_PARTED_IN_RADII * now.smaller;
}

static bool has_moved(const pt_state *state, const bool *is_moved, const pt_sphere_id pair[2]) {
    return is_moved[pt_find_particle(state, pair[0].id)] || is_moved[pt_find_particle(state, pair[1].id)];
}

/* A step can tell the separation only of spheres that are near each other. */
static bool check_ties(pt_scene *scene, const bool *is_moved, const char *what, pt_error *error) {
    pt_state *state = &scene->state;
    for (const pt_stored_bond *bond = state->bonds; bond < state->bonds + state->bond_count; bond++)
        if (has_moved(state, is_moved, bond->pair) && is_torn(scene, bond))
            return PT_FAIL(error, PT_BAD_INPUT,
                           "%s: particles %u and %u are bonded, and their distance would change by more than "
                           "a radius; move them together",
                           what, bond->pair[0].id, bond->pair[1].id);
    size_t kept = 0;
    for (const pt_stored_crack *crack = state->cracks; crack < state->cracks + state->crack_count; crack++)
        if (!has_moved(state, is_moved, crack->pair) || !has_parted(scene, crack))
            state->cracks[kept++] = *crack;
    state->crack_count = kept;
    return true;
}

bool pt_admit_moved(pt_scene *scene, const bool *is_moved, const char *what, pt_error *error) {
    pt_candidates all = {0};
    pt_insertion_grid grid;
    if (memchr(is_moved, true, scene->state.particle_count) == NULL)
        return true;
    bool done = check_ties(scene, is_moved, what, error) && list_particles(scene, &all, error) &&
                pt_open_grid(&grid, scene, true, &all, error);
    if (done) {
        grid.tied = &scene->state;
        done = admit_all(scene, &grid, is_moved, what, error);
        pt_close_grid(&grid);
    }
    pt_free_candidates(&all);
    return done;
}
