/* With nothing to push against, grains keep their momentum, but for rounding. */
#include "sim/run/sim.h"
#include "tests/random/scenes.h"
#include "tests/random/subjects.h"

#include <float.h>

#define SEEDS 30
#define SEEDS_WITH_SHAPES 12
#define STEPS 1000

/* Each step rounds a velocity or spin by up to a unit in its last place, and the errors add as a random walk.
 */
#define ROUNDING (sqrt(STEPS) * FLT_EPSILON)

typedef struct momenta {
    double linear[3], angular[3];
    double linear_size, angular_size; /* the sums of the sizes of their terms */
} momenta;

static double length_of(const double vector[3]) {
    return sqrt(pt_dot3(vector, vector));
}

/* About its own centre, over its mass and its radius squared. */
static pt_vec3 momentum_of(trial run, const pt_state *state, size_t i, const float spin[3]) {
    return pt_momentum_of(&run.scene->model.clumps.shapes[pt_shape_at(&state->fields, i)],
                          pt_orientation_of(&state->fields, i), pt_vec(spin[0], spin[1], spin[2]));
}

static momenta momenta_of(trial run) {
    const pt_scene_info *info = pt_scene_describe(run.scene);
    pt_state state;
    assert_true(pt_download_state(&run.sim->engine, &state));
    const pt_frame frame = frame_of(run);
    momenta sum = {0};
    assert_int_equal(frame.count, info->particles);
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++) {
        const double mass =
            mass_of(grain, pt_scene_coefficient(run.scene, info->materials[grain->material].name, "density"));
        const double inertia = mass * grain->radius * grain->radius;
        const double velocity[3] = {grain->velocity[0], grain->velocity[1], grain->velocity[2]};
        const pt_vec3 own = momentum_of(run, &state, (size_t)(grain - frame.particles), grain->spin);
        const double turning[3] = {own.x, own.y, own.z};
        double orbit[3];
        pt_cross3(grain->position, velocity, orbit);
        pt_scale_add3(velocity, mass, sum.linear, sum.linear);
        pt_scale_add3(orbit, mass, sum.angular, sum.angular);
        pt_scale_add3(turning, inertia, sum.angular, sum.angular);
        sum.linear_size += mass * length_of(velocity);
        sum.angular_size +=
            mass * length_of(grain->position) * length_of(velocity) + inertia * length_of(turning);
    }
    pt_free_state(&state);
    return sum;
}

/* The linear law's friction acts at each grain's full radius, so its two levers are longer than their
 * distance. */
static bool has_true_levers(const pt_scene *scene) {
    return strcmp(pt_scene_describe(scene)->model, "linear") != 0 ||
           pt_scene_coefficient(scene, "m0", "friction") == 0;
}

static bool check_scene(dice *luck, surroundings kind, makeup grains, laws added) {
    const trial run = start(load_drawn(draw_scene_with(luck, kind, grains, added)));
    const momenta before = momenta_of(run);
    advance(run, STEPS);
    const momenta after = momenta_of(run);
    assert_near(distance_between(after.linear, before.linear), 0, ROUNDING * before.linear_size);
    if (kind == OPEN_SPACE && has_true_levers(run.scene))
        assert_near(distance_between(after.angular, before.angular), 0,
                    ROUNDING * fmax(before.angular_size, after.angular_size));
    stop(run);
    return after.linear_size != before.linear_size;
}

static bool check_open_space(dice *luck) {
    return check_scene(luck, OPEN_SPACE, SPHERES, 0);
}

static bool check_periodic_gas(dice *luck) {
    return check_scene(luck, PERIODIC_GAS, SPHERES, 0);
}

static bool check_shapes(dice *luck) {
    const surroundings kind = happens(luck, 0.7) ? OPEN_SPACE : PERIODIC_GAS;
    return check_scene(luck, kind, happens(luck, 0.3) ? CLUMPS : BONDED, 0);
}

static bool check_plastic(dice *luck) {
    return check_scene(luck, OPEN_SPACE, SPHERES, happens(luck, 0.5) ? PLASTIC : PLASTIC | WET);
}

TEST(a_cloud_keeps_its_linear_and_angular_momentum) {
    for_each_seed(SEEDS, check_open_space);
}

TEST(a_periodic_gas_keeps_its_linear_momentum) {
    for_each_seed(SEEDS, check_periodic_gas);
}

TEST(so_do_clumps_and_bonds) {
    for_each_seed(SEEDS_WITH_SHAPES, check_shapes);
}

TEST(so_do_wet_and_plastic_grains) {
    for_each_seed(SEEDS_WITH_SHAPES, check_plastic);
}

int test_momentum(void) {
    const struct CMUnitTest tests[] = {
        RANDOM_TEST(a_cloud_keeps_its_linear_and_angular_momentum),
        RANDOM_TEST(a_periodic_gas_keeps_its_linear_momentum),
        RANDOM_TEST(so_do_clumps_and_bonds),
        RANDOM_TEST(so_do_wet_and_plastic_grains),
    };
    return cmocka_run_group_tests_name("momentum", tests, NULL, NULL);
}
