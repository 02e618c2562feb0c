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
    uint32_t wraps; /* a bit for each axis along which it is as long as the period */
    uint32_t material, group;
    double longest_branch; /* beyond a particle's surface */
} pt_field_grid;

typedef struct pt_sample_args {
    pt_force_args forces;
    pt_field_grid grid;
    pt_fixed_sums sums;
    double weight;
} pt_sample_args;

PT_SHARED bool pt_wraps_along(const pt_field_grid *grid, int axis) {
    return (grid->wraps >> axis & 1U) != 0;
}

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
    return (int32_t)floor(pt_wraps_along(grid, axis) ? at : fmin(fmax(at, 0.0), grid->cells[axis] - 1.0));
}

PT_SHARED pt_layer pt_layer_of(int32_t index, double centre, double radii_per_cell) {
    const pt_layer layer = {pt_within((float)((index - centre) * radii_per_cell), 1.0F),
                            pt_within((float)((index + 1 - centre) * radii_per_cell), 1.0F)};
    return layer;
}

/* A member has its share of its clump's volume, and the velocity of that one's centre. */
PT_SHARED void pt_spread_particle(const pt_sample_args *args, uint32_t i, const double at[3]) {
    const pt_arrays *now = &args->forces.now;
    const pt_particle_state state = {now->states.place[i], now->states.motion[pt_whole_of(now, i)],
                                     now->states.rotation[i]};
    const double weight = args->weight * pt_solid_share(&args->forces, state.rotation.tag);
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
                    pt_add_to_sums(&args->forces, &args->sums, pt_first_sum_of(grid, index), terms,
                                   PT_FIELD_SUMS, weight * (double)(above - below) * (0.75 / PT_PI));
                below = above;
            }
        }
}

#define PT_CELLS_OF_A_BLOCK 8

/* In cells. A lattice's branches may lie along faces, and must then all count on the same side. */
#define PT_BRANCH_NUDGE 1e-5

/* Two cells each way, which hold all of a particle's branches unless cells are smaller than it. Their stress
 * is summed here first. */
typedef struct pt_stress_block {
    int32_t first[3];
    uint32_t used; /* a bit for each */
    pt_tensor stress[PT_CELLS_OF_A_BLOCK];
} pt_stress_block;

PT_SHARED void pt_add_stress_to_cell(const pt_sample_args *args, const int32_t index[3], pt_tensor stress,
                                     float share) {
    double terms[PT_STRESS_PARTS];
    PT_FOR_UNROLLED (k, PT_STRESS_PARTS)
        terms[k] = (double)stress.part[k];
    pt_add_to_sums(&args->forces, &args->sums, pt_first_sum_of(&args->grid, index) + PT_SUM_OF_STRESS, terms,
                   PT_STRESS_PARTS, args->weight * (double)share);
}

/* `index` counts from the block's first cell. */
PT_SHARED void pt_add_to_block(const pt_sample_args *args, pt_stress_block *block, const int32_t index[3],
                               pt_tensor stress, float share) {
    if (((index[0] | index[1] | index[2]) & ~1) != 0) {
        const int32_t in_grid[3] = {block->first[0] + index[0], block->first[1] + index[1],
                                    block->first[2] + index[2]};
        pt_add_stress_to_cell(args, in_grid, stress, share);
        return;
    }
    const int32_t cell = index[0] + 2 * index[1] + 4 * index[2];
    const bool is_used = (block->used >> cell & 1U) != 0;
    float *sum = block->stress[cell].part;
    PT_FOR_UNROLLED (k, PT_STRESS_PARTS)
        sum[k] = fmaf(stress.part[k], share, is_used ? sum[k] : 0.0F);
    block->used |= 1U << cell;
}

/* A line along one axis, in cells from the block's first. */
typedef struct pt_line_axis {
    float from, along, per_cell; /* the last is 1 / along, or 0 */
    float low, high;             /* the ends of the grid */
} pt_line_axis;

PT_SHARED pt_line_axis pt_line_along(const pt_field_grid *grid, int axis, int32_t first, float from,
                                     float along) {
    const bool wraps = pt_wraps_along(grid, axis);
    const pt_line_axis line = {from, along, fabsf(along) > 1e-30F ? 1.0F / along : 0.0F,
                               wraps ? -INFINITY : (float)-first,
                               wraps ? INFINITY : (float)(grid->cells[axis] - first)};
    return line;
}

/* Narrows the fractions of a line between which it is in the grid. */
PT_SHARED void pt_clip_to_grid(pt_line_axis line, float *enters, float *leaves) {
    const float to = line.from + line.along;
    if (fminf(line.from, to) >= line.low && fmaxf(line.from, to) < line.high)
        return;
    const float a = (line.low - line.from) * line.per_cell;
    const float b = (line.high - line.from) * line.per_cell;
    *enters = fmaxf(*enters, fminf(a, b));
    *leaves = fminf(*leaves, fmaxf(a, b));
}

PT_SHARED int32_t pt_cell_on_line(pt_line_axis line, float fraction) {
    return (int32_t)floorf(fminf(fmaxf(fmaf(line.along, fraction, line.from), line.low), line.high - 1.0F));
}

/* Follows a line from cell to cell. */
PT_SHARED void pt_spread_line(const pt_sample_args *args, const pt_line_axis line[3], pt_tensor stress,
                              pt_stress_block *block) {
    float entered = 0.0F;
    float end = 1.0F;
    int32_t index[3];
    int32_t last[3];
    PT_FOR_UNROLLED (axis, 3)
        pt_clip_to_grid(line[axis], &entered, &end);
    if (!(entered < end))
        return;
    PT_FOR_UNROLLED (axis, 3) {
        index[axis] = pt_cell_on_line(line[axis], entered);
        last[axis] = pt_cell_on_line(line[axis], end);
    }
    while (entered < end) {
        float leaves[3];
        PT_FOR_UNROLLED (axis, 3) {
            const int32_t face = index[axis] + (index[axis] < last[axis] ? 1 : 0);
            leaves[axis] =
                index[axis] != last[axis] ? ((float)face - line[axis].from) * line[axis].per_cell : INFINITY;
        }
        const float left = fmaxf(entered, fminf(fminf(leaves[0], leaves[1]), fminf(leaves[2], end)));
        pt_add_to_block(args, block, index, stress, left - entered);
        PT_FOR_UNROLLED (axis, 3)
            index[axis] += leaves[axis] > left ? 0 : index[axis] < last[axis] ? 1 : -1;
        entered = left;
    }
}

PT_SHARED void pt_spread_contacts(const pt_sample_args *args, uint32_t i, const double at[3]) {
    const pt_force_args *forces = &args->forces;
    const pt_field_grid *grid = &args->grid;
    const bool is_counted = pt_is_counted(&forces->now, i, grid->material, grid->group);
    pt_contact_walk walk = pt_contacts_of(forces, i);
    pt_stress_block block;
    float centre[3];
    float per_metre[3];
    block.used = 0;
    PT_FOR_UNROLLED (axis, 3) {
        block.first[axis] = pt_field_index(grid, axis, at[axis] - 0.5);
        centre[axis] = (float)(at[axis] - block.first[axis] + PT_BRANCH_NUDGE);
        per_metre[axis] = 1.0F / (float)grid->cell_size[axis];
    }
    for (pt_contact contact; pt_next_contact(forces, &walk, &contact);) {
        pt_branch branch;
        if (!pt_find_branch(forces, &walk, contact.kinematics, is_counted, grid->material, grid->group,
                            &branch))
            continue;
        const pt_vec3 back = pt_sub(branch.from, branch.to);
        const float from[3] = {branch.from.x, branch.from.y, branch.from.z};
        const float along[3] = {-back.x, -back.y, -back.z};
        pt_line_axis line[3];
        PT_FOR_UNROLLED (axis, 3)
            line[axis] =
                pt_line_along(grid, axis, block.first[axis], fmaf(from[axis], per_metre[axis], centre[axis]),
                              along[axis] * per_metre[axis]);
        pt_spread_line(args, line, pt_symmetric_product(pt_wrench_of(forces, &contact).force, back), &block);
    }
    for (uint32_t used = block.used; used != 0; used &= used - 1) {
        const int32_t cell = (int32_t)pt_lowest_bit(used);
        const int32_t index[3] = {block.first[0] + cell % 2, block.first[1] + cell / 2 % 2,
                                  block.first[2] + cell / 4};
        pt_add_stress_to_cell(args, index, block.stress[cell], 1.0F);
    }
}

/* The images of a centre that are near the grid. */
typedef struct pt_grid_images {
    double arm[3], reach;
    uint32_t seams, next;
} pt_grid_images;

/* None for a particle that is gone, or in a step that is cancelled. */
PT_SHARED pt_grid_images pt_images_of(const pt_sample_args *args, uint32_t i, double beyond_surface) {
    const pt_force_args *forces = &args->forces;
    const pt_field_grid *grid = &args->grid;
    const pt_place place = forces->now.states.place[i];
    pt_grid_images images;
    images.reach = (double)place.radius + beyond_surface;
    images.next = forces->age >= forces->control->stop_age || pt_is_removed(place) ? PT_NO_IMAGE : 0;
    pt_centre(&forces->space, place, forces->now.identity[i], images.arm);
    for (int axis = 0; axis < 3; axis++) {
        images.arm[axis] -= grid->middle[axis];
        images.arm[axis] -=
            grid->repeat[axis] > 0.0 ? pt_whole_periods(images.arm[axis], grid->repeat[axis]) : 0.0;
    }
    images.seams = pt_seams_near(grid->repeat, images.arm, images.reach) & ~grid->wraps;
    return images;
}

/* `at` counts in cells, from the grid's lower corner. */
PT_SHARED bool pt_next_in_grid(const pt_field_grid *grid, pt_grid_images *images, double at[3]) {
    while (images->next != PT_NO_IMAGE) {
        pt_image_offset(grid->repeat, NULL, images->arm, images->next, at);
        images->next = pt_next_image(images->next, images->seams);
        bool is_near = true;
        for (int axis = 0; axis < 3; axis++) {
            const double half = 0.5 * grid->cells[axis];
            is_near = is_near && fabs(at[axis]) < half * grid->cell_size[axis] + images->reach;
            at[axis] = at[axis] / grid->cell_size[axis] + half;
        }
        if (is_near)
            return true;
    }
    return false;
}

PT_SHARED void pt_sample_particle(const pt_sample_args *args, uint32_t i) {
    if (!pt_is_counted(&args->forces.now, i, args->grid.material, args->grid.group))
        return;
    pt_grid_images images = pt_images_of(args, i, 0.0);
    for (double at[3]; pt_next_in_grid(&args->grid, &images, at);)
        pt_spread_particle(args, i, at);
}

PT_SHARED void pt_sample_contacts(const pt_sample_args *args, uint32_t i) {
    pt_grid_images images = pt_images_of(args, i, args->grid.longest_branch);
    for (double at[3]; pt_next_in_grid(&args->grid, &images, at);)
        pt_spread_contacts(args, i, at);
}

#endif
