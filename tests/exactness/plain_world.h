/* What the files of the plain loop share. */
#ifndef TESTS_PLAIN_WORLD_H
#define TESTS_PLAIN_WORLD_H

#include "kernels/passes/drive.h"
#include "tests/exactness/plain_loop.h"

#define SLOTS_PER_WALL PT_MOST_SHEET_CONTACTS

/* A plain grain, or a member of a clump. */
typedef struct sphere {
    grain *whole;
    const pt_member *member;
    bool is_present;
    int64_t position[3];
    pt_particle_state state;
} sphere;

/* One side of a pair. */
typedef struct tie {
    enum { UNTIED, INTACT, CRACKED, PARTED } state;
    uint32_t law;
    pt_beam beam;
    pt_crack crack;
} tie;

/* A sphere's partners are numbered: first the spheres, by id and member, then the slots of each wall. A slot
 * is a face, or one contact with a sheet. */
typedef struct world {
    const pt_scene *scene;
    const pt_model *model;
    pt_walls walls;
    uint64_t step;
    float elapsed;
    size_t count, partners;
    sphere *spheres;
    size_t *sum_order;   /* of the partners: plain spheres, members, and then walls */
    pt_history *history; /* [count][count] */
    tie *ties;           /* likewise; NULL in a scene without bonds */
    pt_wall_slot *slots; /* [count][partners - count] */
    uint32_t *triangles; /* 0, 1, 2 and so on, enough for any mesh */
    pt_drive_state *drives;
    pt_load_stripes loads; /* one stripe */
    pt_step_load *step_loads;
    plain_result *result;
} world;

static inline bool is_member(const sphere *one) {
    return one->whole->shape != PT_SPHERE;
}

static inline bool moves(const sphere *one) {
    return one->is_present && !one->whole->record.frozen;
}

static inline pt_sphere_id id_of(const sphere *one) {
    return (pt_sphere_id){one->whole->record.id, one->member->number};
}

static inline tie *tie_of(const world *all, size_t i, size_t j) {
    return &all->ties[i * all->count + j];
}

/* plain_contacts.c */
bool are_within(const world *all, const sphere *own, const sphere *other, double summed_radii);
pt_contact contact_between(const world *all, const sphere *own, const sphere *other, float size,
                           pt_history history);
void locate_walls(const world *all, size_t i);
pt_wrench sum_contacts(const world *all, size_t i);
void keep_histories(const world *all, size_t i);

/* plain_bonds.c */
void form_bonds(const world *all, arrivals given);
pt_wrench add_bonds(const world *all, size_t i, pt_wrench total, bool *is_held);
void keep_bonds(const world *all, size_t i);

#endif
