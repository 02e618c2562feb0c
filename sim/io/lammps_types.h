/* What the atom types of a LAMMPS file stand for: a material, and whether a particle is frozen. */
#ifndef PT_LAMMPS_TYPES_H
#define PT_LAMMPS_TYPES_H

#include "sim/io/candidates.h"

#define PT_MOST_NAMED_TYPES (2 * PT_MAX_MATERIALS)

typedef struct pt_atom_types {
    pt_scene *scene;
    const pt_group *group;
    const char *names[PT_MOST_NAMED_TYPES + 1]; /* as comments give them */
    double last_mobile;                         /* as an export's title gives it, or NaN */
    bool is_own_dump;                           /* whose types count the materials of its scene */
    double density_tolerance;                   /* relative */

    bool has_list;    /* whether the group has `frozen_types` */
    uint64_t *listed; /* as sorted keys */
    bool *is_listed_seen;
    double first_mobile; /* that was seen, or -1 */
    bool warned_of_material, warned_of_density, warned_of_thaw;
} pt_atom_types;

/* What a file says of one atom. */
typedef struct pt_atom_kind {
    double type;
    double density;   /* or NaN */
    const char *name; /* of its material, or NULL */
    bool is_frozen;
} pt_atom_kind;

bool pt_open_types(pt_atom_types *types, pt_scene *scene, const pt_group *group, pt_error *error);

/* These take the notes of an export, and pass over other text. A name stays in `comment`. */
void pt_read_frozen_note(pt_atom_types *types, const char *title);
void pt_read_type_note(pt_atom_types *types, char *comment);

/* Gives an atom its material, and freezes it if its type says so. */
bool pt_apply_type(pt_atom_types *types, pt_atom_kind kind, pt_where where, pt_candidate *candidate,
                   pt_error *error);

/* After the last atom. */
void pt_warn_of_unseen_types(const pt_atom_types *types);

#endif
