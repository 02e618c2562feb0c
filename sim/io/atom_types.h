/* The material of each atom in a LAMMPS data file, and whether it is frozen. */
#ifndef PT_ATOM_TYPES_H
#define PT_ATOM_TYPES_H

#include "sim/io/candidates.h"

/* What an export says of its types, in its title and in comments that LAMMPS passes over. */
#define PT_FROZEN_TYPES_NOTE "; types above %u are frozen"
#define PT_TYPE_NOTE "type %u is \"%s\""

typedef struct pt_atom_types {
    pt_scene *scene;
    const pt_group *group;
    const char *names[2 * PT_MAX_MATERIALS + 1]; /* by type, as the comments give them */
    double last_mobile;                          /* as the title gives it */
    double first_mobile;                         /* that was seen, or -1 */
    double *frozen;                              /* the group's frozen types, sorted */
    bool *frozen_seen;
    bool warned_of_material, warned_of_density, warned_of_thaw;
} pt_atom_types;

bool pt_open_atom_types(pt_scene *scene, const pt_group *group, const char *text, pt_atom_types *types,
                        pt_error *error);

/* For a comment of the header, which is cut in place and must outlive `types`. */
void pt_note_atom_type(pt_atom_types *types, char *comment);

bool pt_apply_atom_type(pt_atom_types *types, double type, double density, pt_candidate *candidate,
                        pt_error *error);
void pt_warn_of_absent_types(const pt_atom_types *types);

#endif
