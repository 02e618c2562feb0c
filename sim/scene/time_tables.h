/* Keys whose value is a constant, or a table of [time, value]. */
#ifndef PT_TIME_TABLES_H
#define PT_TIME_TABLES_H

#include "sim/scene/keys.h"

/* `width` is 1 or 3. A NULL node leaves the default. */
bool pt_read_timed(pt_arena *arena, const pt_node *node, size_t width, pt_range range, pt_timed *timed,
                   pt_error *error);

/* The rows of a table of keys that pt_read_keys leaves. */
bool pt_read_timed_keys(pt_arena *arena, const pt_node *map, const pt_key *keys, void *into, pt_error *error);

/* Multiplies the values, and takes `seconds` off the times, in rows of its own. False if there is no memory.
 */
bool pt_rescale_timed(pt_arena *arena, pt_timed *timed, double factor, double seconds);

#endif
