/* Maps and fields, which are both measures: sums over time in cells. */
#ifndef PT_SCENE_MEASURES_H
#define PT_SCENE_MEASURES_H

#include "sim/scene/zones.h"

/* measures.c. Once the time step is known. A measure of the state goes on if the scene still has it, with
 * the same cells and start. */
bool pt_resolve_measures(pt_scene *scene, pt_error *error);
void pt_drop_measures(pt_scene *scene); /* for one that is only looked at */
const char *pt_measure_name(const pt_scene *scene, uint32_t measure);

/* maps.c and mean_fields.c */
bool pt_read_map(pt_scene *scene, pt_wall_def *wall, pt_error *error);
void pt_put_map(FILE *stream, const char *before, const pt_map_def *map);
void pt_put_field(FILE *stream, const char *before, const pt_scene *scene, const pt_zone *field);

typedef struct pt_measure_size {
    double cells, bytes; /* of main memory, besides the sums */
} pt_measure_size;

pt_measure_size pt_size_of_map(const pt_scene *scene, uint32_t wall);
pt_measure_size pt_size_of_field(const pt_scene *scene, const pt_zone *field);

/* Each fills the measure but for its first sum, and gives a checksum of its cells. */
bool pt_resolve_map(pt_scene *scene, uint32_t wall, pt_measure *measure, uint64_t *key, pt_error *error);
pt_mean_field_info pt_resolve_field(const pt_scene *scene, pt_zone *field, pt_measure *measure,
                                    uint64_t *key);

#endif
