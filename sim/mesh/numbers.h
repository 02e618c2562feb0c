/* The numbers of a text mesh. Assimp reads as far as it can, and would take 1.5D-03 for 1.5. */
#ifndef PT_SIM_MESH_NUMBERS_H
#define PT_SIM_MESH_NUMBERS_H

#include <stdbool.h>

/* The decimal marks that a file has used so far. */
typedef struct pt_marks {
    bool point, comma;
} pt_marks;

/* Rewrites the word at `*at` as Assimp needs it, and moves to its end. Returns why it is refused, or NULL. */
const char *pt_tidy_number(char **at, pt_marks *marks);

#endif
