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

/* A contact whose force is known, as if no other wall were near. */
typedef struct pt_wall_contact {
    pt_wall_slot slot;
    pt_rubbing rubbing;
    double centre[3], arm[3]; /* the second as pt_wall_arm gives it */
    float radius, inverse_mass;
} pt_wall_contact;

typedef struct pt_maps {
    const pt_map *at;    /* NULL if there are none */
    pt_rubbing *rubbing; /* for the slots that other walls may contest */
    double dt;
} pt_maps;

/* NULL unless the wall has a map that is being summed. */
PT_SHARED const pt_map *pt_map_of(const pt_maps *maps, const pt_walls *walls, const pt_wall *wall) {
    const pt_map *map = maps->at != NULL && wall->map > 0 ? &maps->at[wall->map - 1] : NULL;
    return map != NULL && pt_is_during(walls->time, map->from, map->until) ? map : NULL;
}

/* The kinetic energy of approach that an impulse takes. Over an impact this adds up to m v^2 / 2, and a
 * steady load adds nothing. */
PT_SHARED float pt_impact_energy(float speed, float impulse, float inverse_mass) {
    const float lost = fminf(speed, impulse * inverse_mass);
    return lost > 0.0F ? lost * (speed - 0.5F * lost) / inverse_mass : 0.0F;
}

/* Adds a share of a contact or, with a `sign` of -1, takes it back. */
PT_SHARED void pt_map_contact(const pt_force_args *forces, const pt_map *map, double dt,
                              const pt_wall_contact *contact, float share, float sign) {
    const pt_contact_geometry *geometry = &contact->slot.geometry;
    const pt_wall *wall = &forces->walls.at[contact->slot.face / PT_FACES_PER_WALL];
    const pt_pose *pose = pt_pose_of(forces->walls.poses, wall);
    const double normal[3] = {geometry->normal.x, geometry->normal.y, geometry->normal.z};
    double point[3];
    pt_image_offset(wall->repeat, pose, contact->arm, geometry->image, point);
    pt_scale_add3(normal, (double)geometry->overlap - (double)contact->radius, point, point);
    const uint32_t cell =
        pt_cell_at(&map->chart, wall, contact->slot.face % PT_FACES_PER_WALL, geometry, point);

    const pt_vec3 force = pt_scale(contact->slot.wrench.force, share);
    const double given[3] = {-force.x * dt, -force.y * dt, -force.z * dt};
    double terms[PT_MAP_SUMS];
    pt_to_wall_axes(pose, given, &terms[PT_SUM_OF_IMPULSE]);
    const double pressing = -pt_dot3(&terms[PT_SUM_OF_IMPULSE], normal);
    terms[PT_SUM_OF_NORMAL_IMPULSE] = pressing;
    pt_scale_add3(normal, pressing, &terms[PT_SUM_OF_IMPULSE], &terms[PT_SUM_OF_SHEAR_IMPULSE]);
    terms[PT_SUM_OF_SLIDING_WORK] = (double)(share * contact->rubbing.sliding_work);
    terms[PT_SUM_OF_IMPACT_ENERGY] =
        (double)pt_impact_energy(contact->rubbing.approach_speed, (float)pressing, contact->inverse_mass);
    pt_add_to_sums(forces, &map->sums, (size_t)cell * PT_MAP_SUMS, terms, PT_MAP_SUMS, (double)sign);
}

#endif
