/* The passes for a probe's stress, mixing and slope. Each serves one probe, and changes no state. */
#ifndef PT_PROBING_H
#define PT_PROBING_H

#include "kernels/passes/branches.h"
#include "kernels/passes/cell_table.h"
#include "kernels/passes/exact_sum.h"
#include "kernels/physics/line_share.h"

typedef struct pt_probing {
    pt_force_args forces;
    const pt_probe *probe;
} pt_probing;

/* Whether the probe counts particle i. If so, this gives its centre. */
PT_SHARED bool pt_is_probed(const pt_probing *probing, uint32_t i, double centre[3]) {
    const pt_arrays *now = &probing->forces.now;
    const pt_probe *probe = probing->probe;
    if (pt_is_removed(now->states.place[i]) || pt_is_member(now->states.rotation[i].tag) ||
        !pt_is_counted(now, i, probe->material, probe->group))
        return false;
    pt_centre(&probing->forces.space, now->states.place[i], now->identity[i], centre);
    return pt_region_holds(&probe->region, centre, 0.0);
}

/* ---- Stress ---- */

typedef struct pt_stress_args {
    pt_probing probing;
    pt_particle_states seen; /* as the observing pass left them */
    pt_vec3 mean_velocity;
    float longest_branch;  /* beyond a sphere's surface */
    pt_exact_sum *moments; /* [PT_STRESS_PARTS] */
} pt_stress_args;

PT_SHARED void pt_add_tensor(pt_tensor *total, pt_tensor term, float factor) {
    for (int k = 0; k < PT_STRESS_PARTS; k++)
        total->part[k] += factor * term.part[k];
}

PT_SHARED void pt_add_contact_moments(const pt_probing *probing, uint32_t i, pt_tensor *total) {
    const pt_force_args *forces = &probing->forces;
    const pt_probe *probe = probing->probe;
    const bool is_counted = pt_is_counted(&forces->now, i, probe->material, probe->group);
    pt_contact_walk walk = pt_contacts_of(forces, i);
    for (pt_contact contact; pt_next_contact(forces, &walk, &contact);) {
        pt_branch branch;
        if (!pt_find_branch(forces, &walk, contact.kinematics, is_counted, probe->material, probe->group,
                            &branch))
            continue;
        const float share = (float)pt_line_share(&probe->space, walk.centre, branch.from, branch.to);
        if (share > 0.0F)
            pt_add_tensor(
                total,
                pt_symmetric_product(pt_wrench_of(forces, &contact).force, pt_sub(branch.from, branch.to)),
                share);
    }
}

PT_SHARED void pt_add_stress(const pt_stress_args *args, uint32_t i) {
    const pt_force_args *forces = &args->probing.forces;
    const pt_particle_state state = pt_load_state(args->seen, i);
    if (pt_is_removed(state.place))
        return;
    double centre[3];
    pt_centre(&forces->space, state.place, forces->now.identity[i], centre);
    const float longest_branch = state.place.radius + args->longest_branch;
    if (!pt_region_holds(&args->probing.probe->region, centre, 1.01 * (double)longest_branch))
        return;
    pt_tensor total = {{0.0F, 0.0F, 0.0F, 0.0F, 0.0F, 0.0F}};
    if (i < forces->now.spheres && pt_is_mobile(forces->now.states.motion[i]))
        pt_add_contact_moments(&args->probing, i, &total);
    if (pt_is_probed(&args->probing, i, centre)) {
        const pt_vec3 fluctuation = pt_sub(state.motion.velocity, args->mean_velocity);
        pt_add_tensor(&total, pt_symmetric_product(fluctuation, fluctuation),
                      (float)pt_mass_of(forces->densities, state));
    }
    for (int k = 0; k < PT_STRESS_PARTS; k++)
        pt_accumulate(&args->moments[k], total.part[k]);
}

/* ---- Mixing ---- */

/* A cell's sum counts its particles in these, and those of the kind in ones. */
#define PT_ONE_PARTICLE ((uint64_t)1 << 32)

/* Each tile has a copy of the grid. */
typedef struct pt_mixing_grid {
    double corner[3], cell[3];
    double cells[3], tiles[3]; /* how many */
    uint32_t material, group;  /* of the kind */
} pt_mixing_grid;

typedef struct pt_mixing_args {
    pt_probing probing;
    pt_mixing_grid grid;
    pt_cell_table table;
} pt_mixing_args;

PT_SHARED void pt_count_kind(const pt_mixing_args *args, uint32_t i) {
    const pt_mixing_grid *grid = &args->grid;
    double centre[3];
    if (pt_has_overflowed(&args->table) || !pt_is_probed(&args->probing, i, centre))
        return;
    uint64_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double period = args->probing.probe->region.repeat[axis];
        const double offset = centre[axis] - grid->corner[axis];
        const double periods = period > 0.0 ? floor(offset / period) : 0.0;
        const double tile = periods - grid->tiles[axis] * floor(periods / grid->tiles[axis]);
        const pt_interval indices = {0.0, grid->cells[axis] - 1.0};
        const double index = pt_nearest_in(indices, floor((offset - periods * period) / grid->cell[axis]));
        cell = (cell * (uint64_t)grid->tiles[axis] + (uint64_t)tile) * (uint64_t)grid->cells[axis] +
               (uint64_t)index;
    }
    const bool is_of_kind = pt_is_counted(&args->probing.forces.now, i, grid->material, grid->group);
    pt_add_to_cell(&args->table, cell, PT_ONE_PARTICLE + (is_of_kind ? 1 : 0));
}

/* ---- Slope ---- */

#define PT_PARTS_OF_PERIOD 16

/* What it takes to lay a grid over a bed. */
typedef struct pt_bed_survey {
    pt_exact_sum squares, cubes, fourth_powers; /* of the radii */
    uint64_t counts[3][PT_PARTS_OF_PERIOD]; /* along each periodic axis, over the period around `middle` */
} pt_bed_survey;

typedef struct pt_bed_survey_args {
    pt_probing probing;
    double middle[3];
    pt_bed_survey *survey;
} pt_bed_survey_args;

PT_SHARED void pt_survey_bed(const pt_bed_survey_args *args, uint32_t i) {
    double centre[3];
    if (!pt_is_probed(&args->probing, i, centre))
        return;
    const float radius = args->probing.forces.now.states.place[i].radius;
    pt_accumulate(&args->survey->squares, radius * radius);
    pt_accumulate(&args->survey->cubes, radius * radius * radius);
    pt_accumulate(&args->survey->fourth_powers, radius * radius * radius * radius);
    for (int axis = 0; axis < 3; axis++) {
        const double period = args->probing.probe->region.repeat[axis];
        if (period == 0.0)
            continue;
        const double periods = (centre[axis] - args->middle[axis]) / period + 0.5;
        const uint32_t part = (uint32_t)((periods - floor(periods)) * PT_PARTS_OF_PERIOD);
        pt_atomic_add(&args->survey->counts[axis][part % PT_PARTS_OF_PERIOD], 1);
    }
}

#define PT_NODE_BITS 21 /* for each of a node's three indices, the last in the lowest */
#define PT_NODES_ACROSS ((uint64_t)1 << PT_NODE_BITS)
#define PT_FULL_NODE 0x1p30                 /* the sum of a node in a solid */
#define PT_EDGE_IN_RADII 1.6119919540164696 /* of a cube with a sphere's volume */
#define PT_MOST_PIECES 32.0                 /* along an edge */

typedef struct pt_bed_grid {
    double middle[3]; /* of the one period that all tiles are laid into */
    double tiles;
    double axes[3][3]; /* the last is up */
    double spacing[3]; /* along those */
    double first[3];   /* the node with the indices 0, in spacings from the origin */
} pt_bed_grid;

typedef struct pt_bed_args {
    pt_probing probing;
    pt_bed_grid grid;
    pt_cell_table table;
} pt_bed_args;

/* Shares an amount among the eight nodes around a point of the grid, as in the cloud-in-cell method. */
PT_SHARED void pt_add_to_nodes(const pt_cell_table *table, const double at[3], double amount) {
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < 1.0 || at[axis] >= (double)(PT_NODES_ACROSS - 2))
            return;
    for (uint32_t corner = 0; corner < 8; corner++) {
        double share = amount;
        uint64_t node = 0;
        for (int axis = 0; axis < 3; axis++) {
            const uint32_t side = corner >> axis & 1U;
            const double beyond = at[axis] - floor(at[axis]);
            share *= side != 0 ? beyond : 1.0 - beyond;
            node = node << PT_NODE_BITS | ((uint64_t)at[axis] + side);
        }
        pt_add_to_cell(table, node, (uint64_t)share);
    }
}

/* A particle that is much larger than the spacing counts as a cube of its volume, cut into pieces. */
PT_SHARED void pt_spread_volume(const pt_bed_args *args, uint32_t i) {
    const pt_bed_grid *grid = &args->grid;
    double centre[3];
    if (pt_has_overflowed(&args->table) || !pt_is_probed(&args->probing, i, centre))
        return;
    for (int axis = 0; axis < 3; axis++) {
        const double period = args->probing.probe->region.repeat[axis];
        centre[axis] -= period > 0.0 ? pt_whole_periods(centre[axis] - grid->middle[axis], period) : 0.0;
    }
    const double edge = PT_EDGE_IN_RADII * (double)args->probing.forces.now.states.place[i].radius;
    const pt_interval allowed = {1.0, PT_MOST_PIECES};
    const uint32_t across = (uint32_t)pt_nearest_in(allowed, rint(edge / grid->spacing[2]));
    const double piece = edge / across;
    const double amount = PT_FULL_NODE * piece * piece * piece /
                          (grid->spacing[0] * grid->spacing[1] * grid->spacing[2] * grid->tiles);
    for (uint32_t k = 0; k < across * across * across; k++) {
        const uint32_t index[3] = {k % across, k / across % across, k / across / across};
        double at[3];
        for (int axis = 0; axis < 3; axis++) {
            const double along = pt_dot3(centre, grid->axes[axis]) + (index[axis] + 0.5) * piece - 0.5 * edge;
            at[axis] = along / grid->spacing[axis] - grid->first[axis];
        }
        pt_add_to_nodes(&args->table, at, amount);
    }
}

#endif
