/* The main memory that loading a scene needs, for when there is too little. */
#ifndef PT_SHORTAGE_H
#define PT_SHORTAGE_H

#include "sim/base/file.h"
#include "sim/base/pages.h"
#include "sim/scene/scene.h"

/* Given the engine's bytes. Frames and snapshots are written from copies, which take half as much again. */
static inline double pt_main_memory_of_run(double engine_bytes, bool on_gpu) {
    return engine_bytes * (on_gpu ? 1.5 : 2.5);
}

/* As pt_could_hold, for a snapshot and its copy. */
bool pt_could_hold_source(const char *path);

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
