/* What a contact adds to its wall's map in one step. docs/measuring.md has the formulas. */
#ifndef PT_WALL_MAPS_H
#define PT_WALL_MAPS_H

#include "kernels/passes/fixed_sums.h"
#include "kernels/passes/wall_search.h"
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

/* What a contact gives to a cell in one step, if no other wall takes a share. */
typedef struct pt_map_entry {
    uint32_t cell;
    pt_vec3 impulse, normal;
    float sliding_work, approach_speed, inverse_mass;
} pt_map_entry;

/* NULL unless the wall has a map that is being summed. */
PT_SHARED const pt_map *pt_map_of(const pt_map *maps, const pt_walls *walls, const pt_wall *wall) {
    const pt_map *map = maps != NULL && wall->map > 0 ? &maps[wall->map - 1] : NULL;
    return map != NULL && pt_is_during(walls->time, map->from, map->until) ? map : NULL;
}

PT_SHARED uint32_t pt_cell_of_contact(const pt_map *map, const pt_wall_approach *approach,
                                      const pt_wall_slot *slot) {
    const pt_contact_geometry *geometry = &slot->geometry;
    const double normal[3] = {geometry->normal.x, geometry->normal.y, geometry->normal.z};
    double point[3];
    pt_image_offset(approach->wall->repeat, approach->pose, approach->arm, geometry->image, point);
    pt_scale_add3(normal, (double)geometry->overlap - (double)approach->radius, point, point);
    return pt_cell_at(&map->chart, approach->wall, slot->face % PT_FACES_PER_WALL, geometry, point);
}

/* `force` is on the particle, in the world's axes. */
PT_SHARED pt_vec3 pt_impulse_on_wall(const pt_pose *pose, pt_vec3 force, float dt) {
    const double world[3] = {force.x, force.y, force.z};
    double own[3];
    pt_to_wall_axes(pose, world, own);
    return pt_scale(pt_narrow(own), -dt);
}

/* The kinetic energy of approach that an impulse takes. Over an impact this adds up to m v^2 / 2, and a
 * steady load adds nothing. */
PT_SHARED float pt_impact_energy(float speed, float impulse, float inverse_mass) {
    const float lost = fminf(speed, impulse * inverse_mass);
    return lost > 0.0F ? lost * (speed - 0.5F * lost) / inverse_mass : 0.0F;
}

/* Adds a share of it or, with a `sign` of -1, takes that back. */
PT_SHARED void pt_sum_map_entry(const pt_force_args *forces, const pt_map *map, pt_map_entry entry,
                                float share, float sign) {
    const pt_vec3 impulse = pt_scale(entry.impulse, share);
    const pt_vec3 shear = pt_in_plane(impulse, entry.normal);
    const float pressing = -pt_dot(impulse, entry.normal);
    const double terms[PT_MAP_SUMS] = {pressing,
                                       impulse.x,
                                       impulse.y,
                                       impulse.z,
                                       shear.x,
                                       shear.y,
                                       shear.z,
                                       share * entry.sliding_work,
                                       pt_impact_energy(entry.approach_speed, pressing, entry.inverse_mass)};
    pt_add_to_sums(forces, &map->sums, (size_t)entry.cell * PT_MAP_SUMS, terms, PT_MAP_SUMS, (double)sign);
}

#endif
