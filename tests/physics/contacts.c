/* Forces and rebounds against closed forms. */
#include "tests/physics/subjects.h"
#include "tests/support/trial.h"

#define FALLING_GRAIN                                                                                        \
    "particles.falling={material: grain, radius: 1e-3, positions: [[0, 0, 1e-3]], velocity: [0, 0, -1]}"
#define TWIN_BELOW "particles.below={material: grain, radius: 1e-3, positions: [[0, 0, -1e-3]]}"
#define BOULDER_BELOW "particles.below={material: grain, radius: 1e-2, positions: [[0, 0, -1e-2]]}"
#define PERIODIC_CUBE "domain={min: [0, 0, 0], max: [0.02, 0.02, 0.02], periodic: [x, y, z]}"

/* Two standard grains, 0.1 mm into each other. */
#define DEEP_PAIR_FORCE 1.638

/* Of FALLING_GRAIN and whatever is below it. Ends the run. */
static double parting_speed(trial run) {
    advance(run, 3000);
    const pt_frame frame = frame_of(run);
    const double speed =
        frame.particles[0].velocity[2] - (frame.count > 1 ? frame.particles[1].velocity[2] : 0.0);
    stop(run);
    return speed;
}

/* The mean force on a grain since it started from rest. */
static double force_on(trial run, size_t index, const double direction[3]) {
    const pt_particle grain = particle_of(run, index);
    double speed = 0;
    for (int axis = 0; axis < 3; axis++)
        speed += grain.velocity[axis] * direction[axis];
    return mass_of(&grain, GRAIN_DENSITY) * speed / pt_sim_describe(run.sim).time;
}

TEST(restitution_is_the_same_for_every_partner) {
    const char *const partners[] = {TWIN_BELOW, FLOOR, BOULDER_BELOW};
    const double hertz_restitutions[] = {0.1, 0.3, 0.9};
    for (size_t k = 0; k < PT_COUNT_OF(partners); k++) {
        const char *linear =
            "materials.grain={density: 2500, stiffness: 1e4, restitution: 0.5, friction: 0.5}";
        assert_near(parting_speed(start_lab(SET(FALLING_GRAIN, partners[k], "contact.model=linear", linear))),
                    0.5, 0.005);
        for (size_t e = 0; e < PT_COUNT_OF(hertz_restitutions); e++) {
            const char *hertz = text("materials.grain.restitution=%g", hertz_restitutions[e]);
            assert_near(parting_speed(start_lab(SET(FALLING_GRAIN, partners[k], hertz))),
                        hertz_restitutions[e], 0.005);
        }
    }
}

TEST(walls_and_pairs_mix_materials_alike) {
    const char *soft =
        "materials.grain={density: 2500, young: 4e8, poisson: 0.2, restitution: 1, friction: 0}";
    const char *hard =
        "materials.hard={density: 2500, young: 6e8, poisson: 0.2, restitution: 1, friction: 0}";
    const char *pressed = "particles.pressed={material: grain, radius: 1e-3, positions: [[0, 0, 0.999e-3]]}";
    const double up[3] = {0, 0, 1};

    const trial wall = start_lab(SET(soft, hard, pressed, FLOOR, "walls.floor.material=hard"));
    assert_relative(stats_of(wall).wall_loads[0].force[2], -1.0541e-2, 0.001);
    advance(wall, 1);
    assert_relative(force_on(wall, 0, up), 1.0541e-2, 0.001);
    stop(wall);

    const trial pair = start_lab(SET(soft, hard, pressed, TWIN_BELOW, "particles.below.material=hard"));
    advance(pair, 1);
    assert_relative(force_on(pair, 0, up), 7.454e-3, 0.001);
    assert_relative(force_on(pair, 1, up), -7.454e-3, 0.001);
    stop(pair);
}

/* A grain that slides throughout loses friction * (1 + e) * approach speed along the floor. */
static void check_skid(const char *pairs, double restitution, double friction) {
    const trial run = start_lab(
        SET(FALLING_GRAIN, "particles.falling.velocity=[5, 0, -1]", FLOOR, "walls.floor.material=felt",
            "materials.felt={young: rigid, restitution: 0.81, friction: 0.08}", pairs));
    advance(run, 3000);
    assert_near(particle_of(run, 0).velocity[2], restitution, 0.005);
    assert_relative(5 - particle_of(run, 0).velocity[0], friction * (1 + restitution), 0.01);
    stop(run);
}

TEST(unlike_materials_take_geometric_means) {
    check_skid("pairs=[]", 0.9, 0.2);
}

TEST(a_pair_overrides_only_what_it_names) {
    check_skid("pairs=[{between: [felt, grain], friction: 0.4}]", 0.9, 0.4);
    check_skid("pairs=[{between: [grain, felt], restitution: 0.85}]", 0.85, 0.2);
    check_skid("pairs=[{between: [grain, grain], restitution: 0.3, friction: 0.9}]", 0.9, 0.2);
}

static double strongest_pull(const char *model, const char *clamp) {
    const trial run = start_lab(SET(FALLING_GRAIN, FLOOR, "materials.grain.restitution=0.2",
                                    "materials.grain.stiffness=1e4", model, clamp));
    double pull = 0;
    for (int sample = 0; sample < 80; sample++) {
        advance(run, 25);
        pull = fmax(pull, stats_of(run).wall_loads[0].force[2]);
    }
    assert_true(particle_of(run, 0).position[2] > GRAIN_RADIUS);
    stop(run);
    return pull;
}

TEST(a_clamped_contact_never_pulls) {
    const char *const models[] = {"contact.model=hertz", "contact.model=linear"};
    for (size_t k = 0; k < PT_COUNT_OF(models); k++) {
        assert_true(strongest_pull(models[k], "contact.clamp=false") > 0);
        assert_near(strongest_pull(models[k], "contact.clamp=true"), 0, 0);
    }
}

static double energy_per_mass(const pt_particle *grain) {
    double energy = 0;
    for (int axis = 0; axis < 3; axis++)
        energy +=
            0.5 * pow(grain->velocity[axis], 2) + 0.2 * pow((double)grain->radius * grain->spin[axis], 2);
    return energy;
}

TEST(a_grazing_hit_makes_no_energy) {
    enum { ANGLES = 90 };
    const char *grains = "";
    for (int degrees = 0; degrees < ANGLES; degrees++)
        grains = text("%s{radius: 1e-3, positions: [[0, %g, 1e-3]], velocity: [%.9f, 0, %.9f]},", grains,
                      0.003 * degrees, sin(degrees * M_PI / 180), -cos(degrees * M_PI / 180));
    const trial run = start_lab(SET(text("particles=[%s]", grains), FLOOR, "materials.grain.restitution=0.9",
                                    "domain.max=[1, 1, 1]"));
    double initial[ANGLES];
    for (size_t k = 0; k < ANGLES; k++)
        initial[k] = energy_per_mass(&frame_of(run).particles[k]);
    for (int sample = 0; sample < 150; sample++) {
        advance(run, 20);
        for (size_t k = 0; k < ANGLES; k++)
            if (energy_per_mass(&frame_of(run).particles[k]) > initial[k])
                give_up("the grain that came in at %zu degrees has gained energy", k);
    }
    for (size_t k = 0; k < ANGLES; k++)
        assert_true(particle_of(run, k).position[2] > GRAIN_RADIUS && particle_of(run, k).velocity[2] > 0);
    stop(run);
}

/* The first grain is at `low` along the axis, and is pushed down it. */
static void check_deep_pair(const char *domain, int axis, double across, double low, double high) {
    double at[2][3] = {{across, across, across}, {across, across, across}};
    double direction[3] = {0, 0, 0};
    at[0][axis] = low;
    at[1][axis] = high;
    direction[axis] = 1;
    const trial run = start_lab(
        SET(domain, text("particles.pair={radius: 1e-3, positions: [[%.9f, %.9f, %.9f], [%.9f, %.9f, %.9f]]}",
                         at[0][0], at[0][1], at[0][2], at[1][0], at[1][1], at[1][2])));
    assert_int_equal(stats_of(run).contacts, 1);
    assert_relative(stats_of(run).max_overlap, 0.05, 1e-4);
    advance(run, 1);
    assert_relative(force_on(run, 0, direction), -DEEP_PAIR_FORCE, 0.01);
    assert_relative(force_on(run, 1, direction), DEEP_PAIR_FORCE, 0.01);
    stop(run);
}

TEST(neighbours_meet_at_negative_coordinates) {
    for (int axis = 0; axis < 3; axis++)
        for (int shift = 0; shift >= -1; shift--)
            check_deep_pair("domain.min=[-2, -2, -2]", axis, shift, shift - 0.95e-3, shift + 0.95e-3);
}

TEST(neighbours_meet_across_a_periodic_face) {
    for (int axis = 0; axis < 3; axis++)
        check_deep_pair(PERIODIC_CUBE, axis, 0.01, 19.05e-3, 0.95e-3);
}

static trial oblique_hit_at(double centre) {
    const char *grain = "particles.%s={radius: 1e-3, positions: [[%.9f, %.9f, %.9f]], velocity: %s}";
    const trial run =
        start_lab(SET(PERIODIC_CUBE, "materials.grain.restitution=0.7",
                      text(grain, "a", centre - 1e-3, centre - 2e-4, centre - 1e-4, "[1, 0.5, 0]"),
                      text(grain, "b", centre + 1e-3, centre + 2e-4, centre + 1e-4, "[-1, 0, 0.3]")));
    advance(run, 3000);
    return run;
}

TEST(a_hit_across_periodic_faces_equals_one_in_the_middle) {
    const trial corner = oblique_hit_at(0);
    const trial middle = oblique_hit_at(0.01);
    assert_true(particle_of(middle, 0).velocity[0] < 0 && stats_of(middle).rotational_energy > 0);
    for (size_t k = 0; k < 2; k++) {
        for (int axis = 0; axis < 3; axis++) {
            assert_near(particle_of(corner, k).velocity[axis], particle_of(middle, k).velocity[axis], 1e-6);
            assert_near(particle_of(corner, k).spin[axis], particle_of(middle, k).spin[axis],
                        1e-6 / GRAIN_RADIUS);
        }
    }
    stop(corner);
    stop(middle);
}

TEST(a_large_sphere_keeps_all_its_contacts) {
    const size_t count = 600;
    const double distance = 10.499e-3;
    const trial run = start_lab(
        SET(text("particles.shell={radius: 0.5e-3, positions: %s}", points_on_sphere(count, distance)),
            "particles.core={radius: 10e-3, positions: [[0, 0, 0]]}"));
    assert_int_equal(stats_of(run).contacts, count);
    advance(run, 1);
    for (size_t k = 0; k < count; k++) {
        const pt_particle grain = particle_of(run, k);
        const double outward[3] = {grain.position[0] / distance, grain.position[1] / distance,
                                   grain.position[2] / distance};
        assert_relative(force_on(run, k, outward), 1.599e-3, 0.01);
    }
    stop(run);
}

TEST(a_frozen_grain_gives_a_full_rebound_and_never_moves) {
    const trial run = start_lab(SET(FALLING_GRAIN, TWIN_BELOW, "particles.below.frozen=true",
                                    "materials.grain.restitution=0.5", "gravity=[0, 0, -1]"));
    const pt_particle before = particle_of(run, 1);
    advance(run, 500);
    assert_int_equal(stats_of(run).contacts, 1);
    const pt_particle after = particle_of(run, 1);
    assert_true(after.frozen);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(after.position[axis], before.position[axis], 0);
        assert_true(after.velocity[axis] == 0 && after.spin[axis] == 0);
    }
    assert_near(parting_speed(run), 0.5, 0.005);
}

TEST(frozen_grains_ignore_each_other_and_walls) {
    const trial run = start_lab(SET(
        FLOOR, "particles.fused={radius: 1e-3, frozen: true, positions: [[0, 0, 5e-4], [3e-4, 0, 5e-4]]}"));
    advance(run, 10);
    const pt_stats stats = stats_of(run);
    assert_int_equal(stats.count, 2);
    assert_int_equal(stats.contacts, 0);
    assert_near(stats.kinetic_energy, 0, 0);
    assert_near(stats.wall_loads[0].force[2], 0, 0);
    stop(run);
}

int test_contacts(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restitution_is_the_same_for_every_partner),
        cmocka_unit_test(walls_and_pairs_mix_materials_alike),
        cmocka_unit_test(unlike_materials_take_geometric_means),
        cmocka_unit_test(a_pair_overrides_only_what_it_names),
        cmocka_unit_test(a_clamped_contact_never_pulls),
        cmocka_unit_test(a_grazing_hit_makes_no_energy),
        cmocka_unit_test(neighbours_meet_at_negative_coordinates),
        cmocka_unit_test(neighbours_meet_across_a_periodic_face),
        cmocka_unit_test(a_hit_across_periodic_faces_equals_one_in_the_middle),
        cmocka_unit_test(a_large_sphere_keeps_all_its_contacts),
        cmocka_unit_test(a_frozen_grain_gives_a_full_rebound_and_never_moves),
        cmocka_unit_test(frozen_grains_ignore_each_other_and_walls),
    };
    return cmocka_run_group_tests_name("contacts", tests, NULL, NULL);
}
