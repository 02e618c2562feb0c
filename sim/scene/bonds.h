/* The entries of `bonds`. */
#ifndef PT_SCENE_BONDS_H
#define PT_SCENE_BONDS_H

#include "sim/scene/scene.h"

struct pt_bond_def {
    const pt_node *node;
    const char *name;
    double young, poisson, tensile_strength, shear_strength, radius, damping;
    double gap; /* the widest that it bridges, in diameters of the smaller sphere */

    bool cements; /* a packing, and does not only hold shapes together */
    pt_kind between[2];
    double at;
};

/* Whether a bond of this entry reaches between two spheres. Rounding must not part those that just touch. */
static inline bool pt_bond_reaches(const pt_bond_def *bond, double distance, double radius, double other) {
    return distance <= (radius + other + 2 * bond->gap * fmin(radius, other)) * (1 + 1e-6);
}

/* read_bonds.c. The second needs the shapes and groups, which need the first. */
pt_entry_reader pt_read_bond;
bool pt_resolve_bonds(pt_scene *scene, pt_error *error);
bool pt_read_bond_name(const pt_scene *scene, const pt_node *node, uint32_t *bond,
                       pt_error *error); /* if given */
void pt_write_bonds(const pt_scene *scene, FILE *stream);

#endif
