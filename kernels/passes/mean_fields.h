/* One sample of a field. A cell gets the share of each particle's volume that lies in it, and the share of
 * each branch's length. So nothing is smoothed through a wall, and cells may be smaller than particles. */
#ifndef PT_MEAN_FIELDS_H
#define PT_MEAN_FIELDS_H

#include "kernels/passes/branches.h"
#include "kernels/passes/fixed_sums.h"
#include "kernels/physics/sphere_parts.h"

enum {
    PT_SUM_OF_VOLUME, /* in litres, which are about as large as kilograms */
    PT_SUM_OF_MASS,
    PT_SUM_OF_MOMENTUM,
    PT_SUM_OF_SPEED_SQUARED = PT_SUM_OF_MOMENTUM + 3, /* times the mass */
    PT_SUM_OF_STRESS,                                 /* times the volume, with m v v about no mean */
    PT_FIELD_SUMS = PT_SUM_OF_STRESS + PT_STRESS_PARTS
};

#define PT_LITRES 1000.0 /* in a cubic metre */

typedef struct pt_field_grid {
    double middle[3], cell_size[3];
    double repeat[3]; /* as in pt_region */
    int32_t cells[3];
    bool wraps[3]; /* it is as long as the period */
    uint32_t material, group;
    double longest_branch; /* beyond a particle's surface */
} pt_field_grid;

typedef struct pt_sample_args {
    pt_force_args forces;
    pt_field_grid grid;
    pt_fixed_sums sums;
    double weight;
} pt_sample_args;

/* An index may lie beyond the ends of an axis that wraps. */
PT_SHARED size_t pt_first_sum_of(const pt_field_grid *grid, const int32_t index[3]) {
    size_t cell = 0;
    for (int axis = 2; axis >= 0; axis--) {
        const int32_t count = grid->cells[axis];
        const bool is_within = index[axis] >= 0 && index[axis] < count;
        cell =
            cell * (size_t)count + (size_t)(is_within ? index[axis] : (index[axis] % count + count) % count);
    }
    return cell * PT_FIELD_SUMS;
}

/* The cell that holds a coordinate, which counts in cells; or else the nearest. */
PT_SHARED int32_t pt_field_index(const pt_field_grid *grid, int axis, double at) {
    return (int32_t)floor(grid->wraps[axis] ? at : fmin(fmax(at, 0.0), grid->cells[axis] - 1.0));
}

PT_SHARED pt_layer pt_layer_of(int32_t index, double centre, double radii_per_cell) {
    const pt_layer layer = {pt_within((float)((index - centre) * radii_per_cell), 1.0F),
                            pt_within((float)((index + 1 - centre) * radii_per_cell), 1.0F)};
    return layer;
}

PT_SHARED void pt_spread_particle(const pt_sample_args *args, pt_particle_state state, const double at[3]) {
    const pt_field_grid *grid = &args->grid;
    const double radius = (double)state.place.radius;
    const double mass = pt_mass_of(args->forces.densities, state);
    const double v[3] = {state.motion.velocity.x, state.motion.velocity.y, state.motion.velocity.z};
    const double p[3] = {mass * v[0], mass * v[1], mass * v[2]};
    const double terms[PT_FIELD_SUMS] = {pt_sphere_mass(PT_LITRES, radius),
                                         mass,
                                         p[0],
                                         p[1],
                                         p[2],
                                         pt_dot3(p, v),
                                         p[0] * v[0],
                                         p[1] * v[1],
                                         p[2] * v[2],
                                         p[0] * v[1],
                                         p[0] * v[2],
                                         p[1] * v[2]};
    double radii[3];
    int32_t first[3];
    int32_t last[3];
    for (int axis = 0; axis < 3; axis++) {
        radii[axis] = grid->cell_size[axis] / radius;
        first[axis] = pt_field_index(grid, axis, at[axis] - 1.0 / radii[axis]);
        last[axis] = pt_field_index(grid, axis, at[axis] + 1.0 / radii[axis]);
    }
    int32_t index[3];
    for (index[0] = first[0]; index[0] <= last[0]; index[0]++)
        for (index[1] = first[1]; index[1] <= last[1]; index[1]++) {
            const pt_layer x = pt_layer_of(index[0], at[0], radii[0]);
            const pt_layer y = pt_layer_of(index[1], at[1], radii[1]);
            const float aside = pt_layer_distance_squared(x) + pt_layer_distance_squared(y);
            float below = pt_volume_in_column(x, y, pt_layer_of(first[2], at[2], radii[2]).low);
            for (index[2] = first[2]; index[2] <= last[2] && aside < 1.0F; index[2]++) {
                const pt_layer z = pt_layer_of(index[2], at[2], radii[2]);
                const float above = pt_volume_in_column(x, y, z.high);
                if (above > below && aside + pt_layer_distance_squared(z) < 1.0F)
                    pt_add_to_sums(&args->forces, args->sums, pt_first_sum_of(grid, index), terms,
                                   PT_FIELD_SUMS, args->weight * (double)(above - below) * (0.75 / PT_PI));
                below = above;
            }
        }
}

/* Most of a particle's branches lie in the cell of its centre, so that one's stress is summed here first. */
typedef struct pt_home_cell {
    int32_t index[3];
    double stress[PT_STRESS_PARTS];
} pt_home_cell;

PT_SHARED void pt_add_stress_to_cell(const pt_sample_args *args, const int32_t index[3], const double *stress,
                                     double share) {
    pt_add_to_sums(&args->forces, args->sums, pt_first_sum_of(&args->grid, index) + PT_SUM_OF_STRESS, stress,
                   PT_STRESS_PARTS, args->weight * share);
}

/* The fractions of a line between which it is in the grid. */
PT_SHARED pt_interval pt_part_in_grid(const pt_field_grid *grid, const double from[3],
                                      const double along[3]) {
    pt_interval part = {0.0, 1.0};
    for (int axis = 0; axis < 3; axis++) {
        const double end = grid->cells[axis];
        const double to = from[axis] + along[axis];
        if (grid->wraps[axis] || (fmin(from[axis], to) >= 0.0 && fmax(from[axis], to) < end))
            continue;
        const double a = along[axis] != 0.0 ? -from[axis] / along[axis] : 0.0;
        const double b = along[axis] != 0.0 ? (end - from[axis]) / along[axis] : 0.0;
        const pt_interval between = {fmin(a, b), fmax(a, b)};
        part = pt_common_part(part, between);
    }
    return part;
}

/* Follows a line from cell to cell. */
PT_SHARED void pt_spread_line(const pt_sample_args *args, const double from[3], const double along[3],
                              const double stress[PT_STRESS_PARTS], pt_home_cell *home) {
    const pt_field_grid *grid = &args->grid;
    const pt_interval part = pt_part_in_grid(grid, from, along);
    if (!(part.low < part.high))
        return;
    int32_t index[3];
    int32_t last[3];
    for (int axis = 0; axis < 3; axis++) {
        index[axis] = pt_field_index(grid, axis, from[axis] + part.low * along[axis]);
        last[axis] = pt_field_index(grid, axis, from[axis] + part.high * along[axis]);
    }
    for (double entered = part.low; entered < part.high;) {
        double leaves[3];
        for (int axis = 0; axis < 3; axis++)
            leaves[axis] = index[axis] == last[axis]
                               ? INFINITY
                               : (index[axis] + (along[axis] > 0.0 ? 1 : 0) - from[axis]) / along[axis];
        const double left = fmax(entered, fmin(fmin(leaves[0], leaves[1]), fmin(leaves[2], part.high)));
        if (index[0] == home->index[0] && index[1] == home->index[1] && index[2] == home->index[2])
            for (int k = 0; k < PT_STRESS_PARTS; k++)
                home->stress[k] += stress[k] * (left - entered);
        else
            pt_add_stress_to_cell(args, index, stress, left - entered);
        for (int axis = 0; axis < 3; axis++)
            index[axis] += leaves[axis] > left ? 0 : along[axis] > 0.0 ? 1 : -1;
        entered = left;
    }
}

PT_SHARED void pt_spread_contacts(const pt_sample_args *args, pt_contact_walk walk, bool is_counted,
                                  const double at[3]) {
    const pt_field_grid *grid = &args->grid;
    const double per_metre[3] = {1.0 / grid->cell_size[0], 1.0 / grid->cell_size[1],
                                 1.0 / grid->cell_size[2]};
    pt_home_cell home = {
        {pt_field_index(grid, 0, at[0]), pt_field_index(grid, 1, at[1]), pt_field_index(grid, 2, at[2])},
        {0.0}};
    for (pt_contact contact; pt_next_contact(&args->forces, &walk, &contact);) {
        pt_branch branch;
        if (!pt_find_branch(&args->forces, &walk, contact.kinematics, is_counted, grid->material, grid->group,
                            &branch))
            continue;
        const pt_vec3 back = pt_sub(branch.from, branch.to);
        const pt_tensor moment = pt_symmetric_product(pt_wrench_of(&args->forces, &contact).force, back);
        const double from[3] = {at[0] + branch.from.x * per_metre[0], at[1] + branch.from.y * per_metre[1],
                                at[2] + branch.from.z * per_metre[2]};
        const double along[3] = {-back.x * per_metre[0], -back.y * per_metre[1], -back.z * per_metre[2]};
        double stress[PT_STRESS_PARTS];
        for (int k = 0; k < PT_STRESS_PARTS; k++)
            stress[k] = (double)moment.part[k];
        pt_spread_line(args, from, along, stress, &home);
    }
    pt_add_stress_to_cell(args, home.index, home.stress, 1.0);
}

PT_SHARED void pt_sample_particle(const pt_sample_args *args, uint32_t i) {
    const pt_force_args *forces = &args->forces;
    const pt_field_grid *grid = &args->grid;
    if (forces->age >= forces->control->stop_age || pt_is_removed(forces->now.states.place[i]))
        return;
    const pt_contact_walk walk = pt_contacts_of(forces, i);
    const bool is_counted = pt_is_counted(&forces->now, i, grid->material, grid->group);
    const double reach = (double)walk.own.place.radius + grid->longest_branch;
    double arm[3];
    pt_sub3(walk.centre, grid->middle, arm);
    for (int axis = 0; axis < 3; axis++)
        arm[axis] -= grid->repeat[axis] > 0.0 ? pt_whole_periods(arm[axis], grid->repeat[axis]) : 0.0;
    uint32_t seams = pt_seams_near(grid->repeat, arm, reach);
    for (int axis = 0; axis < 3; axis++)
        seams &= grid->wraps[axis] ? ~(1U << axis) : ~0U;

    for (uint32_t image = 0; image != PT_NO_IMAGE; image = pt_next_image(image, seams)) {
        double at[3];
        bool is_near = true;
        pt_image_offset(grid->repeat, NULL, arm, image, at);
        for (int axis = 0; axis < 3; axis++) {
            const double half = 0.5 * grid->cells[axis];
            is_near = is_near && fabs(at[axis]) < half * grid->cell_size[axis] + reach;
            at[axis] = at[axis] / grid->cell_size[axis] + half;
        }
        if (is_near && is_counted)
            pt_spread_particle(args, walk.own, at);
        if (is_near && pt_is_mobile(walk.own.motion))
            pt_spread_contacts(args, walk, is_counted, at);
    }
}

#endif
