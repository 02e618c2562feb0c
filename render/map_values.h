/* One quantity of all the walls' maps, read from a simulation. Reading needs no OpenGL. */
#ifndef PT_MAP_VALUES_H
#define PT_MAP_VALUES_H

#include "sim/particles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pt_map_values {
    pt_map_quantity quantity;
    uint64_t step;
    size_t count;
    float *values; /* for each cell, map after map */
    double highest;
} pt_map_values;

/* `read` starts as zeros or holds an earlier reading. A failure leaves it as it was. */
pt_status pt_read_map_values(pt_sim *sim, pt_map_quantity quantity, pt_map_values *read, pt_error *error);
void pt_free_map_values(pt_map_values *read);

#ifdef __cplusplus
}
#endif

#endif
