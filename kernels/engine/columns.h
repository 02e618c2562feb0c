/* Reading and setting columns on the device. Their rows are in the order of the ids, of which none is above
 * `highest_id`, and their sources are as in pt_column_args. */
#ifndef PT_ENGINE_COLUMNS_H
#define PT_ENGINE_COLUMNS_H

#include "kernels/engine/engine.h"

/* Rows in main memory, or in the device's. */
typedef struct pt_rows {
    void *data;
    size_t bytes;
    bool is_on_device;
} pt_rows;

/* Whether pt_observe_engine must come first. */
static inline bool pt_is_observed_source(uint32_t source) {
    return source == PT_VELOCITY_COLUMN || source == PT_SPIN_COLUMN ||
           (source >= PT_FIELD_SOURCE(PT_SAVED_FIELD_COUNT) && source != PT_MASS_SOURCE);
}

/* Rows on the device are complete only once that has been waited for. */
bool pt_read_column(pt_engine *engine, uint32_t highest_id, uint32_t source, pt_rows to);

/* For velocities, spins, and external forces and torques. With a flaw, as in pt_vector_args, nothing has
 * changed. */
bool pt_set_vectors(pt_engine *engine, uint32_t highest_id, uint32_t source, pt_rows from, uint64_t *flaw);

/* Gives the mobile particles these at the instant of their positions. Both are in main memory. */
bool pt_set_motion(pt_engine *engine, uint32_t highest_id, const pt_vec3 *velocities, const pt_vec3 *spins);

/* In a scene with heat. `flaw` is as in pt_temperature_args, and nothing is set if there is one. */
bool pt_set_temperatures(pt_engine *engine, uint32_t highest_id, pt_rows from, uint64_t *flaw);

#endif
