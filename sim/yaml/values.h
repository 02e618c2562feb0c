/* Checked values out of a tree. Given a NULL node, a reader leaves the default where it is. */
#ifndef PT_VALUES_H
#define PT_VALUES_H

#include "kernels/physics/vec3.h"
#include "sim/base/text.h"
#include "sim/yaml/tree.h"

/* Wide enough for any real scene, and narrow enough for single precision. */
#define PT_ANY_VALUE ((pt_range){.low = -1e12, .high = 1e12})
#define PT_LENGTHS ((pt_range){0, 1e12, .low_is_excluded = true})
#define PT_NOT_NEGATIVE ((pt_range){.low = 0, .high = 1e12})
#define PT_RADII ((pt_range){.low = 1e-8, .high = 1e5})

/* Refuses all but a map with the required keys and perhaps the optional ones. Spaces separate keys. */
bool pt_check_keys(const pt_node *map, const char *required, const char *optional, pt_error *error);

/* Which one of these keys the map has. None, or two, is an error. An enum in the keys' order serves as
 * `index`. */
bool pt_one_key_of(const pt_node *map, const char *keys, unsigned *index, const pt_node **node,
                   pt_error *error);

/* An empty or missing node counts as an empty list. */
bool pt_check_list(const pt_node *node, pt_error *error);

/* The word, if there is one, may stand in for the number, and leaves the default. */
bool pt_read_number_or(const pt_node *node, const char *word, pt_range range, double *value, pt_error *error);

bool pt_read_number(const pt_node *node, pt_range range, double *value, pt_error *error);
bool pt_read_numbers(const pt_node *node, size_t count, pt_range range, double *values, pt_error *error);
bool pt_read_flag(const pt_node *node, bool *value, pt_error *error);
bool pt_read_choice(const pt_node *node, const char *choices, unsigned *index, pt_error *error);
bool pt_check_name(const pt_node *node, const char *name, pt_error *error);

bool pt_read_vector(const pt_node *map, const char *key, double vector[3], pt_error *error);

/* `from` and `until` of a map, in seconds; 0 and infinity where they are not given. */
bool pt_read_times(const pt_node *map, double *from, double *until, pt_error *error);

bool pt_is_word(const pt_node *node, const char *word);

#endif
