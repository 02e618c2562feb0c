/* The entries of `bonds`. */
#ifndef PT_SCENE_BONDS_H
#define PT_SCENE_BONDS_H

#include "kernels/engine/cement.h"
#include "sim/scene/scene.h"

#define PT_MAX_BOND_LAWS 256U

struct pt_bond_def {
    const pt_node *node;
    const char *name;
    double young, poisson, tensile_strength, shear_strength, radius, damping;
    double gap; /* the widest that it bridges, in diameters of the smaller sphere */

    bool cements; /* a packing, and does not only hold shapes together */
    pt_kind between[2];
    double at;
};

/* Whether a bond of this entry reaches between two spheres. */
static inline bool pt_bond_reaches(const pt_bond_def *bond, double distance, double radius, double other) {
    return pt_is_within_gap(bond->gap, distance, radius, other);
}

/* read_bonds.c. The second needs the shapes and groups, which need the first. */
pt_entry_reader pt_read_bond;
bool pt_resolve_bonds(pt_scene *scene, pt_error *error);
bool pt_read_bond_name(const pt_scene *scene, const pt_node *node, uint32_t *bond,
                       pt_error *error);                        /* if given */
uint32_t pt_find_bond(const pt_scene *scene, const char *name); /* PT_NONE if there is none */
bool pt_holds_a_shape(const pt_scene *scene, uint32_t bond);
bool pt_asks_to_cement(const pt_bond_def *bond); /* by giving 'between' or 'at' */
void pt_write_bonds(const pt_scene *scene, FILE *stream);

/* cementing.c */
bool pt_is_cemented_by(const pt_bond_def *bond, uint32_t material, uint32_t group); /* on either side */
bool pt_is_yet_to_cement(const pt_scene *scene, const pt_bond_def *bond);           /* in the first state */
uint64_t pt_cementing_step(const pt_scene *scene, const pt_bond_def *bond);         /* or PT_NEVER */
pt_cement pt_cement_of(const pt_scene *scene, uint32_t index);

/* Forms the bonds that are due, but for those that a snapshot's `stored` scene has formed. Needs the laws. */
bool pt_cement_first_state(pt_scene *scene, const pt_scene *stored, pt_error *error);

/* Each time is infinite if there are no bonds, and none to come. */
typedef struct pt_bond_needs {
    double stable_dt; /* that no bond is unstable at */
    double limit;     /* above which one is */
    uint32_t law;     /* that sets the first */
} pt_bond_needs;

/* bond_step.c. False if there is no memory. */
bool pt_needs_of_bonds(const pt_scene *scene, pt_bond_needs *needs);

#endif
