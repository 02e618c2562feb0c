/* The arrays that live on the device, and how to find a contact's history in them. */
#ifndef PT_ARRAYS_H
#define PT_ARRAYS_H

#include "kernels/passes/fields.h"
#include "kernels/physics/bond.h"
#include "kernels/physics/clump.h"

#define PT_NONE 0xFFFFFFFFU

typedef struct pt_particle_states {
    pt_place *place;
    pt_motion *motion;
    pt_rotation *rotation;
} pt_particle_states;

PT_SHARED pt_particle_state pt_load_state(pt_particle_states states, uint32_t i) {
    pt_particle_state state = {states.place[i], states.motion[i], states.rotation[i]};
    return state;
}

PT_SHARED void pt_store_state(pt_particle_states states, uint32_t i, pt_particle_state state) {
    states.place[i] = state.place;
    states.motion[i] = state.motion;
    states.rotation[i] = state.rotation;
}

/* A slice is 32 particles in a row, which a step handles together: on the GPU, one warp. */
#define PT_SLICE 32U
#define PT_PARTNER_BITS 27
#define PT_MAX_PARTICLES (1U << PT_PARTNER_BITS)

/* A slice's part of the neighbour list, and of the history arrays, which have a cell for each entry.
 *
 * Most listed pairs do not touch, so histories are packed, in the order of their entries. The slice's cells
 * are a ring buffer: a step writes the new histories after the old, and so overwrites only those that it has
 * read. */
typedef struct pt_slice {
    alignas(16) uint32_t first_entry;
    uint32_t entries;
    uint32_t head, histories; /* steps change these */
} pt_slice;

/* k modulo the capacity, for k under twice that. */
PT_SHARED uint32_t pt_wrap(uint32_t k, uint32_t capacity) {
    return pt_least(k, k - capacity);
}

PT_SHARED uint32_t pt_history_at(pt_slice slice, uint32_t k) {
    return slice.first_entry + pt_wrap(slice.head + k, slice.entries);
}

/* The write cursor: an empty run of histories that starts where the old ones end. */
PT_SHARED pt_slice pt_write_cursor(pt_slice slice) {
    slice.head = pt_wrap(slice.head + slice.histories, slice.entries);
    slice.histories = 0;
    return slice;
}

/* The neighbour list: each mobile particle's partners in order of id, one particle after another, with no cap
 * and no gaps. */
typedef struct pt_pair_list {
    pt_slice *slices;
    uint32_t *start;       /* [count + 1] */
    uint32_t *entry;       /* the owner's lane in its slice, above the partner's index */
    uint32_t *has_history; /* a bit for each entry; see pt_first_history_word */
    pt_history_arrays history;
} pt_pair_list;

PT_SHARED uint32_t pt_make_entry(uint32_t owner, uint32_t partner) {
    return (owner % PT_SLICE) << PT_PARTNER_BITS | partner;
}

PT_SHARED uint32_t pt_entry_lane(uint32_t entry) {
    return entry >> PT_PARTNER_BITS;
}

PT_SHARED uint32_t pt_entry_partner(uint32_t entry) {
    return entry & (PT_MAX_PARTICLES - 1);
}

PT_SHARED uint32_t pt_slice_count(uint32_t particles) {
    return (particles + PT_SLICE - 1) / PT_SLICE;
}

/* A spare word for each slice keeps the slices' bits apart, with no table of offsets. */
PT_SHARED uint32_t pt_first_history_word(uint32_t slice, uint32_t first_entry) {
    return first_entry / 32 + slice;
}

PT_SHARED uint32_t *pt_history_bits(pt_pair_list list, uint32_t slice_index, pt_slice slice) {
    return list.has_history + pt_first_history_word(slice_index, slice.first_entry);
}

PT_SHARED uint32_t pt_bits_between(const uint32_t *bits, uint32_t from, uint32_t end) {
    if (from == end)
        return 0;
    uint32_t count = 0;
    uint32_t word = bits[from / 32] >> from % 32 << from % 32;
    for (uint32_t next = from / 32 + 1; next <= (end - 1) / 32; word = bits[next++])
        count += pt_count_bits(word);
    return count + pt_count_bits(word << (31 - (end - 1) % 32));
}

/* Walks one particle's entries, for the passes that do not work a slice at a time. */
typedef struct pt_pair_cursor {
    const uint32_t *bits;
    pt_slice slice;
    uint32_t next, end, next_history; /* all within the slice */
} pt_pair_cursor;

PT_SHARED pt_pair_cursor pt_pairs_of(pt_pair_list list, uint32_t i) {
    pt_pair_cursor cursor;
    cursor.slice = list.slices[i / PT_SLICE];
    cursor.bits = pt_history_bits(list, i / PT_SLICE, cursor.slice);
    cursor.next = list.start[i] - cursor.slice.first_entry;
    cursor.end = list.start[i + 1] - cursor.slice.first_entry;
    cursor.next_history = pt_bits_between(cursor.bits, 0, cursor.next);
    return cursor;
}

PT_SHARED bool pt_next_pair(pt_pair_list list, pt_pair_cursor *cursor, uint32_t *partner,
                            pt_history *history) {
    if (cursor->next == cursor->end)
        return false;
    const uint32_t bit = cursor->next++;
    *partner = pt_entry_partner(list.entry[cursor->slice.first_entry + bit]);
    *history = (cursor->bits[bit / 32] >> (bit % 32) & 1U) != 0
                   ? pt_load_history(list.history, pt_history_at(cursor->slice, cursor->next_history++))
                   : pt_no_history();
    return true;
}

/* A slot for one contact with a face of a wall, which steps update in place. A sheet has several in a row:
 * first those in use, then the spare ones. */
typedef struct pt_wall_slot {
    alignas(16) pt_history history; /* zero while not touching */
    uint16_t face;                  /* the wall's index times PT_FACES_PER_WALL, plus its face */
    uint8_t spare;                  /* 0 for a slot in use; otherwise the spare slots from here on */
    bool moves : 1;                 /* the wall has a motion */
    bool is_on_mesh : 1;
    bool is_one_of_several : 1; /* on its sheet */
    bool is_unloaded : 1;       /* no contact, but a point of a mesh that other walls may coincide with */
    uint8_t flush_halvings : 4;
    bool spans_gap;    /* only a bridge joins them. Like `stiffness`, set only if other walls are near */
    uint8_t unused[7]; /* for padding, which nothing would write before it is copied to the host */
    float conductance;
    pt_contact_geometry geometry; /* at the current step, like the rest */
    pt_vec3 world_normal;
    float stiffness; /* like the normal, set only if other walls are near */
    pt_wrench wrench;
} pt_wall_slot;

/* The faces near each mobile particle, in scene order. Unused in a scene without walls. */
typedef struct pt_wall_list {
    uint32_t *start; /* [count + 1] */
    pt_wall_slot *slots;
} pt_wall_list;

/* One particle near one wall. */
typedef struct pt_wall_candidate {
    uint32_t particle, wall;
    uint32_t first_triangle, end_triangle; /* among those listed; none unless the wall is a mesh */
    uint32_t first_slot, end_slot;
} pt_wall_candidate;

/* Moves `*slot` on to the next that is in use. False if there is none before `end`. */
PT_SHARED bool pt_reach_used_slot(pt_wall_list list, uint32_t *slot, uint32_t end) {
    while (*slot < end && list.slots[*slot].spare != 0)
        *slot += list.slots[*slot].spare;
    return *slot < end;
}

/* Each clump's members, in the order of its shape. */
typedef struct pt_member_list {
    uint32_t *start; /* [clumps + 1] */
    uint32_t *members;
} pt_member_list;

/* Marks the id of a member. The other bits count on by clump and member, so that lists have an order. */
#define PT_MEMBER_ID 0x80000000U

enum { PT_INTACT, PT_CRACKED, PT_PARTED };

/* One end of a bond. The two ends are alike until it breaks. */
typedef struct pt_bond_end {
    alignas(8) uint32_t partner;
    uint16_t law;
    uint8_t state;
    bool is_first;
    union {
        pt_beam beam;
        pt_crack crack;
    };
} pt_bond_end;

/* Each mobile sphere's bonds, by the id and member of the partner. A bonded pair is in no neighbour list. */
typedef struct pt_bond_list {
    uint32_t *start; /* [count + 1]; NULL without PT_LOADS */
    pt_bond_end *ends;
} pt_bond_list;

/* The state at one step, in the memory order of the last rebuild. The spheres come first, plain ones and the
 * members of clumps alike, and only they have lists of pairs and walls. The centres of the clumps follow. */
typedef struct pt_arrays {
    uint32_t count, spheres;
    pt_particle_states states;
    pt_identity *identity;
    pt_fields fields;
    pt_pair_list pairs;
    pt_wall_list walls;
    pt_member_list clumps;
    pt_bond_list bonds;
} pt_arrays;

/* Steps write only a member's place, which saves most of their traffic. Its velocity and spin follow from its
 * clump's, so its rotation is a link instead: the index of the centre, the clump's radius, and its own tag.
 * Its motion has the clump's mass, and the velocity that it had at the last rebuild. */
#define PT_LINK_BASE 0x3F800000U /* keeps the index an ordinary float, for vector code */

PT_SHARED pt_rotation pt_link_to(uint32_t centre, float radius, uint32_t tag) {
    const pt_rotation link = {{pt_bits_float(PT_LINK_BASE + centre), radius, 0.0F}, tag};
    return link;
}

PT_SHARED float pt_linked_radius(pt_rotation link) {
    return link.spin.y;
}

/* The particle that i, with this rotation, is or is part of. */
PT_SHARED uint32_t pt_follow_link(pt_rotation link, uint32_t i) {
    return pt_is_member(link.tag) ? pt_float_bits(link.spin.x) - PT_LINK_BASE : i;
}

PT_SHARED uint32_t pt_whole_of(const pt_arrays *now, uint32_t i) {
    return pt_follow_link(now->states.rotation[i], i);
}

PT_SHARED uint32_t pt_id_of(const pt_arrays *now, uint32_t i) {
    return now->identity[pt_whole_of(now, i)].id;
}

PT_SHARED uint32_t *pt_members_of(const pt_arrays *now, uint32_t centre) {
    return now->clumps.members + now->clumps.start[centre - now->spheres];
}

/* A particle's spheres: a clump's members, or else itself. */
PT_SHARED uint32_t pt_count_spheres(const pt_arrays *now, uint32_t i) {
    return i < now->spheres ? 1 : (uint32_t)(pt_members_of(now, i + 1) - pt_members_of(now, i));
}

PT_SHARED uint32_t pt_sphere_of(const pt_arrays *now, uint32_t i, uint32_t k) {
    return i < now->spheres ? i : pt_members_of(now, i)[k];
}

PT_SHARED void pt_set_orientation(const pt_arrays *now, uint32_t i, pt_orientation orientation) {
    ((pt_orientation *)now->fields.at[PT_ORIENTATION])[i] = orientation;
}

/* Whether the next rebuild would keep this end of sphere i. */
PT_SHARED bool pt_is_in_force(const pt_arrays *now, uint32_t i, const pt_bond_end *end) {
    return end->state != PT_PARTED && !pt_is_removed(now->states.place[i]) &&
           !pt_is_removed(now->states.place[end->partner]);
}

/* Of a bond's ends, the one that counts it. A frozen sphere has none. */
PT_SHARED bool pt_stands_for_bond(const pt_arrays *now, const pt_bond_end *end) {
    return end->is_first || !pt_is_mobile(now->states.motion[end->partner]);
}

/* Whether two spheres are of one clump, or have a bond. */
PT_SHARED bool pt_are_tied(const pt_arrays *now, uint32_t i, uint32_t j) {
    bool are_tied = pt_whole_of(now, i) == pt_whole_of(now, j);
    if (now->bonds.start != NULL)
        for (uint32_t k = now->bonds.start[i]; k < now->bonds.start[i + 1]; k++)
            are_tied |= now->bonds.ends[k].partner == j;
    return are_tied;
}

#endif
