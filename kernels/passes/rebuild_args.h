/* What the passes of a rebuild work on. */
#ifndef PT_REBUILD_ARGS_H
#define PT_REBUILD_ARGS_H

#include "kernels/passes/displacement.h"
#include "kernels/passes/forces.h"
#include "kernels/passes/grid.h"
#include "kernels/physics/region.h"

#define PT_SPEED_BINS 256U

/* Both count on past their capacity, so that the host can grow the buffers and run the pass again. */
typedef struct pt_wall_totals {
    uint64_t triangles, candidates;
} pt_wall_totals;

/* All that the host needs to read back. */
typedef struct pt_rebuild_report {
    uint64_t fastest;    /* the bits of a squared speed, among those above the usual speed class */
    uint32_t fast_count; /* may exceed `fast_capacity` */
    uint32_t long_lists;
    uint32_t pairs, faces, bond_ends;
    pt_wall_totals walls;
    uint32_t speeds[PT_SPEED_BINS]; /* of a sample, by the exponent of the squared speed */
} pt_rebuild_report;

/* A history, while the lists are being replaced. Every scene has `shear`, so one store moves it with its
 * entry. */
typedef struct pt_saved_history {
    alignas(16) pt_vec3 shear;
    uint32_t entry; /* as the new list would have it */
} pt_saved_history;

typedef struct pt_rebuild_args {
    pt_arrays old, fresh; /* their lists of pairs share memory */
    pt_space space;
    pt_vec3 unit;                 /* of the space, rounded */
    float skin[PT_SPEED_CLASSES]; /* m. A pair has the mean of its two */
    pt_reach reach;
    pt_grids grids[PT_SPEED_CLASSES];
    uint32_t *cell_start; /* by key */
    pt_displacement_limit limit[PT_SPEED_CLASSES];
    float lead_time, longest_lead[PT_SPEED_CLASSES]; /* s and m: see pt_lead_of */
    float fast_speed_squared; /* the first `fast_capacity` particles above this are fast */
    uint32_t fast_capacity;
    uint32_t sampled_every;
    float wide_radius;      /* a team searches for a particle this large, since it reaches many cells */
    uint32_t listed_before; /* particles from this old index on are new, and have no old lists */
    uint32_t sink_count;
    const pt_sink *sinks;
    pt_rebuild_report *report;
    uint32_t *key;       /* by old index */
    uint32_t *new_index; /* by old index; until the move, the rank within the cell */
    uint32_t *old_index;
    uint32_t *reference;
    pt_place *ahead;       /* the reference positions in full, in the memory of the old places */
    uint32_t *saved_start; /* [count + 1], in the new order */
    pt_saved_history *saved;
    pt_history_arrays saved_rest; /* the columns other than `shear` */
    uint32_t *long_lists;         /* the particles whose lists a team makes */
    uint32_t buffered_each; /* the candidate buffer's capacity for one particle; most then search only once */

    pt_walls walls;
    double wall_displacement; /* m: no wall moves further in a step while the lists hold */
    double appeared_after;    /* a wall whose `from` is later is new at this step */
    bool is_first;            /* of a run */
    uint32_t *triangles;
    pt_wall_candidate *candidates;
    pt_wall_totals capacity;
    pt_control *control;

    bool has_ties; /* clumps or bonds */
    pt_clump_tables clumps;
    pt_group_loads group_loads;
} pt_rebuild_args;

/* The lead: a reference position lies ahead of its particle, which then travels further before the lists go
 * stale. */
PT_SHARED pt_vec3 pt_lead_of(const pt_rebuild_args *args, pt_motion motion, uint32_t speed_class) {
    const pt_vec3 way = pt_scale(motion.velocity, pt_is_mobile(motion) ? args->lead_time : 0.0F);
    return pt_no_longer_than(way, args->longest_lead[speed_class]);
}

#endif
