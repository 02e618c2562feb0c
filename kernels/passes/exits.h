/* The particles that sinks take, for their logs. A step only notes them. They stay in the arrays until the
 * next rebuild, so a pass after the batch can fetch the rest. */
#ifndef PT_EXITS_H
#define PT_EXITS_H

#include "kernels/passes/arrays.h"

typedef struct pt_exit_note {
    alignas(16) uint32_t particle;
    uint32_t sink, age;
    float radius;
} pt_exit_note;

typedef struct pt_exit_record {
    pt_exit_note note;
    pt_particle_state state;
    pt_identity identity;
    double birth_time, temperature;
    uint32_t group;
} pt_exit_record;

typedef struct pt_exit_args {
    pt_arrays now;
    const pt_exit_note *notes;
    pt_exit_record *records;
} pt_exit_args;

/* The step that takes a particle is the last to warm it, however long the batch goes on. */
PT_SHARED void pt_fetch_exit(const pt_exit_args *args, uint32_t k) {
    const uint32_t i = args->notes[k].particle;
    const pt_exit_record record = {args->notes[k],
                                   pt_load_state(args->now.states, i),
                                   args->now.identity[i],
                                   pt_birth_time_at(&args->now.fields, i),
                                   pt_temperature_at(&args->now.fields, i),
                                   pt_group_at(&args->now.fields, i)};
    args->records[k] = record;
}

#endif
