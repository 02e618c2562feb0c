/* A second engine that is too simple to be wrong: every sphere against every other and every wall, with
 * whole positions and full tables of histories and bonds. It shares only the physics headers with the real
 * one, and the choice of a mesh's contacts, to which it offers every triangle. */
#ifndef TESTS_PLAIN_LOOP_H
#define TESTS_PLAIN_LOOP_H

#include "sim/scene/scene.h"
#include "tests/support/trial.h"

/* How often things happened, summed over the steps and over both sides of a pair. */
#define PLAIN_EVENTS(X)                                                                                      \
    X(pair_contacts)                                                                                         \
    X(wall_contacts)                                                                                         \
    X(necks)                                                                                                 \
    X(rolls)                                                                                                 \
    X(contacts_of_two_clumps)                                                                                \
    X(contacts_with_frozen_clumps)                                                                           \
    X(clumps_on_driven_walls)                                                                                \
    X(members_outside) /* the domain */                                                                      \
    X(clumps_gone)                                                                                           \
    X(group_loads)                                                                                           \
    X(bonds_at_the_start)                                                                                    \
    X(bonds_cemented_later)                                                                                  \
    X(bonds_emitted)                                                                                         \
    X(bonds_of_two_clumps)                                                                                   \
    X(bonds_to_the_frozen)                                                                                   \
    X(bonds_to_the_gone)                                                                                     \
    X(breaks)                                                                                                \
    X(crack_contacts)                                                                                        \
    X(partings)                                                                                              \
    X(contacts_after_parting)

/* Those of wet, plastic and hot grains, and of the fluid. */
#define PLAIN_LAW_EVENTS(X)                                                                                  \
    X(bridges)                                                                                               \
    X(bridges_to_walls)                                                                                      \
    X(bridges_given_up) X(yields) X(heat_from_grains) X(heat_from_walls) X(in_the_flow) X(beyond_the_flow)

#define PLAIN_EVENT_COUNTER(name) uint64_t name;
typedef struct plain_result {
    pt_state state;
    PLAIN_EVENTS(PLAIN_EVENT_COUNTER)
    PLAIN_LAW_EVENTS(PLAIN_EVENT_COUNTER)
    uint64_t last_break, last_cementing, last_parting; /* steps, or 0 */
} plain_result;

typedef struct grain {
    pt_particle_record record;
    uint32_t group, shape;
    pt_orientation orientation;
    uint32_t remainder[2];
    pt_vec3 momentum;
    uint64_t step; /* at which it is first there */
    double temperature;
    float heat; /* that it gets in this step */
} grain;

/* Where a fill or an emitter puts its grains is not the plain loop's business, so it is told. */
typedef struct arrivals {
    size_t count, bond_count;
    grain *grains;         /* in the order of their ids */
    pt_stored_bond *bonds; /* that hold their shapes together */
} arrivals;

/* From step 0. The result's memory is the harness's. */
plain_result run_plain_loop(const pt_scene *scene, arrivals given, uint64_t steps);

/* plain_check.c. Takes the steps from 0, requires the plain loop's bits, and stops the run. */
plain_result check_against_plain_loop(trial run, uint64_t steps, const char *what);
void add_events(plain_result *total, const plain_result *more);
void assert_all_happened(const plain_result *result);
void assert_all_laws_acted(const plain_result *result);

#endif
