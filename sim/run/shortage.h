/* The main memory that loading a scene needs, for when there is too little. */
#ifndef PT_SHORTAGE_H
#define PT_SHORTAGE_H

#include "sim/base/file.h"
#include "sim/scene/scene.h"

/* False if the machine, or a cluster's job, has less. A job would be killed, with no allocation failing. */
bool pt_could_hold(double bytes);
bool pt_could_hold_source(const char *path); /* a snapshot, and its copy */

typedef struct pt_demand {
    double particles;
    double kept;    /* bytes that the loaded scene holds */
    double passing; /* the most that loading takes besides */
} pt_demand;

/* Of a scene that is loaded in part, from this YAML or snapshot. `count` is as in pt_scene_def. */
pt_demand pt_demand_of(const pt_scene *scene, pt_bytes source, uint64_t count);

/* Of one whose file could not even be held. */
pt_demand pt_demand_of_unread(const char *path);

/* The address space in use, which is what `ulimit -v` counts, and the stacks of the threads to come. */
double pt_program_bytes(void);

/* `program_bytes` is that from before loading, since freed memory is not all given back. */
void pt_report_shortage(const char *source, double program_bytes, pt_demand demand, pt_error *error);

#endif
