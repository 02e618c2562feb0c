/* What a contact adds to its wall's map in one step. docs/measuring.md has the formulas. */
#ifndef PT_WALL_MAPS_H
#define PT_WALL_MAPS_H

#include "kernels/passes/fixed_sums.h"
#include "kernels/physics/chart.h"

/* Vectors are in the wall's own axes. */
enum {
    PT_SUM_OF_NORMAL_IMPULSE,
    PT_SUM_OF_IMPULSE,
    PT_SUM_OF_SHEAR_IMPULSE = PT_SUM_OF_IMPULSE + 3,
    PT_SUM_OF_SLIDING_WORK = PT_SUM_OF_SHEAR_IMPULSE + 3,
    PT_SUM_OF_IMPACT_ENERGY,
    PT_MAP_SUMS
};

typedef struct pt_map {
    pt_chart chart;
    pt_fixed_sums sums;
    double from, until; /* s */
} pt_map;

/* What a map needs of a contact besides its slot. */
typedef struct pt_rubbing {
    float sliding_work, approach_speed;
} pt_rubbing;

typedef struct pt_maps {
    const pt_map *at;    /* NULL if there are none */
    pt_rubbing *rubbing; /* for each slot */
    double dt;
} pt_maps;

/* NULL unless the wall has a map that is being summed. */
PT_SHARED const pt_map *pt_map_of(const pt_maps *maps, const pt_walls *walls, const pt_wall_slot *slot) {
    const uint32_t number = maps->at != NULL ? walls->at[slot->face / PT_FACES_PER_WALL].map : 0;
    const pt_map *map = number > 0 ? &maps->at[number - 1] : NULL;
    return map != NULL && pt_is_during(walls->time, map->from, map->until) ? map : NULL;
}

/* Before the contact's history is advanced. */
PT_SHARED pt_rubbing pt_rubbing_of(const pt_force_args *forces, pt_contact contact) {
    const pt_model_force force = pt_force_of_model(forces->features, contact.law, contact.kinematics,
                                                   forces->elapsed, &contact.history);
    const pt_rubbing rubbing = {contact.share * force.load * pt_length(force.slid),
                                -contact.kinematics.normal_speed};
    return rubbing;
}

/* The kinetic energy of approach that an impulse takes. Over an impact this adds up to m v^2 / 2, and a
 * steady load adds nothing. */
PT_SHARED double pt_impact_energy(double speed, double impulse, double inverse_mass) {
    const double lost = fmin(speed, impulse * inverse_mass);
    return lost > 0.0 ? lost * (speed - 0.5 * lost) / inverse_mass : 0.0;
}

/* Adds a share of the contact in one of particle i's slots or, with a `sign` of -1, takes it back. */
PT_SELDOM void pt_map_contact(const pt_force_args *forces, const pt_maps *maps, const pt_map *map, uint32_t i,
                              uint32_t k, float share, float sign) {
    const pt_wall_slot *slot = &forces->now.walls.slots[k];
    const pt_contact_geometry *geometry = &slot->geometry;
    const pt_wall *wall = &forces->walls.at[slot->face / PT_FACES_PER_WALL];
    const pt_pose *pose = pt_pose_of(forces->walls.poses, wall);
    const pt_place place = forces->now.states.place[i];
    const double normal[3] = {geometry->normal.x, geometry->normal.y, geometry->normal.z};
    double point[3];
    double arm[3];
    pt_centre(&forces->space, place, forces->now.identity[i], point);
    pt_wall_arm(wall, pose, point, arm);
    pt_image_offset(wall->repeat, pose, arm, geometry->image, point);
    pt_scale_add3(normal, (double)geometry->overlap - (double)place.radius, point, point);

    const pt_vec3 force = pt_scale(slot->wrench.force, share);
    const double given[3] = {-force.x * maps->dt, -force.y * maps->dt, -force.z * maps->dt};
    double terms[PT_MAP_SUMS];
    pt_to_wall_axes(pose, given, &terms[PT_SUM_OF_IMPULSE]);
    const double pressing = -pt_dot3(&terms[PT_SUM_OF_IMPULSE], normal);
    terms[PT_SUM_OF_NORMAL_IMPULSE] = pressing;
    pt_scale_add3(normal, pressing, &terms[PT_SUM_OF_IMPULSE], &terms[PT_SUM_OF_SHEAR_IMPULSE]);
    terms[PT_SUM_OF_SLIDING_WORK] = (double)(share * maps->rubbing[k].sliding_work);
    terms[PT_SUM_OF_IMPACT_ENERGY] = pt_impact_energy((double)maps->rubbing[k].approach_speed, pressing,
                                                      (double)forces->now.states.motion[i].inverse_mass);
    const uint32_t cell = pt_cell_at(&map->chart, wall, slot->face % PT_FACES_PER_WALL, geometry, point);
    pt_add_to_sums(forces, map->sums, (size_t)cell * PT_MAP_SUMS, terms, PT_MAP_SUMS, (double)sign);
}

#endif
