/* From the engine's records of contacts to the library's. */
#include "sim/run/sim.h"

#include <stdlib.h>

static int by_owner_and_rank(const void *first, const void *second) {
    const pt_contact_record *a = first;
    const pt_contact_record *b = second;
    if (a->owner != b->owner)
        return a->owner < b->owner ? -1 : 1;
    return a->member != b->member ? a->member - b->member : (a->rank > b->rank) - (a->rank < b->rank);
}

static pt_contact_force contact_of(const pt_contact_record *record) {
    const bool with_wall = (record->partner & PT_WALL_PARTNER) != 0;
    const int32_t partner = (int32_t)(record->partner & ~PT_WALL_PARTNER);
    const double *centre = record->centre;
    const pt_vec3 normal = pt_unsigned_zeros(record->normal_force);
    const pt_vec3 tangential = pt_unsigned_zeros(record->tangential_force);
    const pt_vec3 to_point = record->to_point;
    const pt_vec3 to_partner = record->to_partner;
    return (pt_contact_force){
        .ends = {{centre[0], centre[1], centre[2]},
                 {centre[0] + to_partner.x, centre[1] + to_partner.y, centre[2] + to_partner.z}},
        .point = {centre[0] + to_point.x, centre[1] + to_point.y, centre[2] + to_point.z},
        .normal_force = {normal.x, normal.y, normal.z},
        .tangential_force = {tangential.x, tangential.y, tangential.z},
        .force = record->pulls ? -pt_length(normal) : pt_length(normal),
        .overlap = record->overlap,
        .id = record->owner,
        .partner = with_wall ? -1 : partner,
        .wall = with_wall ? partner : -1,
        .bond = record->bond};
}

pt_contact_force *pt_order_contacts(pt_contact_record *records, uint32_t count) {
    qsort(records, count, sizeof *records, by_owner_and_rank);
    pt_contact_force *contacts = calloc((size_t)count + 1, sizeof *contacts);
    for (uint32_t k = 0; contacts != NULL && k < count; k++)
        contacts[k] = contact_of(&records[k]);
    return contacts;
}
