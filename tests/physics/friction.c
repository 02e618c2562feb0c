/* Friction holds what it should, and makes no energy. */
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

TEST(a_squeeze_leaves_the_tangential_force_as_it_was) {
    const trial run = start(load_file(scene_path("squeeze"), NULL));
    advance_to(run, 0.03);
    const pt_wall_load before = stats_of(run).wall_loads[0];
    advance_to(run, 0.06);
    assert_near(before.force[0], 6.4e-4, 1e-5);
    assert_relative(stats_of(run).wall_loads[0].force[2], 8 * before.force[2], 0.01);
    assert_relative(stats_of(run).wall_loads[0].force[0], before.force[0], 0.005);
    stop(run);
}

/* It is as slow as the trembling that rounding causes in so stiff a contact. */
TEST(so_does_a_slow_squeeze_of_a_stiff_grain) {
    const char *motion =
        "walls.hi.motion=[{translate: {velocity: [0.002, 0, 0]}, from: 0.001, until: 0.002}, "
        "{translate: {velocity: [0, 0, -0.0002]}, from: 0.003}]";
    const trial run =
        start(load_file(scene_path("squeeze"), SET("materials.s.young=7e10", "dt=2e-7", motion)));
    advance_to(run, 0.003);
    const double before = stats_of(run).wall_loads[0].force[0];
    advance_to(run, 0.103);
    assert_relative(stats_of(run).wall_loads[0].force[0], before, 0.01);
    stop(run);
}

TEST(no_elastic_impact_gains_energy) {
    const double frictions[] = {0.3, 1, 2, 10};
    for (size_t k = 0; k < PT_COUNT_OF(frictions); k++)
        for (int tenths = 1; tenths < 30; tenths += 3) {
            const trial run = start_lab(
                SET(FLOOR, "materials.grain.poisson=0", text("materials.grain.friction=%g", frictions[k]),
                    grain_flying(XYZ(0, 0, GRAIN_RADIUS), XYZ(tenths / 10.0, 0, -1))));
            const double before = stats_of(run).kinetic_energy;
            advance(run, 1500);
            const pt_stats after = stats_of(run);
            assert_true(after.kinetic_energy + after.rotational_energy <= before);
            assert_int_equal(contacts_of(run).count, 0);
            stop(run);
        }
}

static double fine_grain_height(const char *const *overrides) {
    const trial run = start(load_file(scene_path("fine-grain"), overrides));
    advance_to(run, 0.4);
    const double height = stats_of(run).probes[0].position[2];
    stop(run);
    return height;
}

TEST(a_fine_grain_falls_from_the_neck_between_two_large_ones) {
    const char *walls = "walls=[{material: rock, sphere: {center: [-0.004, 0, 0], radius: 0.004}}, "
                        "{material: rock, sphere: {center: [0.004, 0, 0], radius: 0.004}}]";
    assert_relative(fine_grain_height(NULL), -0.40, 0.03);
    assert_relative(fine_grain_height(SET(walls, "particles.group1=null")), -0.40, 0.03);
}

/* A whole number of turns. */
TEST(a_grain_keeps_its_place_on_a_turntable) {
    const trial run = start(load_file(scene_path("turntable"), SET("dt=2e-5")));
    advance_to(run, 3);
    assert_near(distance_between(particle_of(run, 0).position, XYZ(0.04, 0, 0.0019973)), 0, 2e-6);
    stop(run);
}

#define PHASES 32

/* Head-on impacts that begin at moments spread through a step of `dt`. */
static pt_scene *load_impacts(const char *const *model, double restitution, double speed, bool on_wall,
                              double dt) {
    const char *grain =
        "%s{material: grain, radius: 1e-3, positions: [[%g, 0, %.17g]], velocity: [0, 0, %g]}, ";
    const char *grains = "";
    for (int k = 0; k < PHASES; k++) {
        const double x = 0.003 * k - 0.05;
        grains = text(grain, grains, x, GRAIN_RADIUS + speed * dt * (k + 0.5) / PHASES, -speed);
        grains = on_wall ? grains : text(grain, grains, x, -GRAIN_RADIUS, 0.0);
    }
    const char *wall = "walls=[{material: wall, plane: {point: [0, 0, %g], normal: [0, 0, 1]}}]";
    const char *pairs =
        "pairs=[{between: [grain, grain], restitution: %g}, {between: [grain, wall], restitution: %g}]";
    return load_file(scene_path("lab"),
                     SET("dt=auto", model[0], model[1], model[2], text(wall, on_wall ? 0 : -0.09),
                         text("particles=[%s]", grains), text(pairs, restitution, restitution)));
}

static double mean_rebound(const char *const *model, double restitution, double speed, bool on_wall) {
    pt_scene *first = load_impacts(model, restitution, speed, on_wall, 0);
    const trial run = start(load_impacts(model, restitution, speed, on_wall, pt_scene_describe(first)->dt));
    pt_scene_free(first);
    advance(run, 200);
    assert_int_equal(contacts_of(run).count, 0);
    const pt_frame frame = frame_of(run);
    double parting = 0;
    for (size_t k = 0; k < frame.count; k++)
        parting += (on_wall || k % 2 == 0 ? 1.0 : -1.0) * frame.particles[k].velocity[2];
    stop(run);
    return parting / speed / PHASES;
}

TEST(the_mean_rebound_at_the_automatic_step_is_the_restitution) {
    const char *const *models[] = {
        SET("contact.model=hertz", "materials.grain.young=1e8", "materials.wall={young: rigid, friction: 0}"),
        SET("contact.model=linear", "materials.grain={density: 2500, stiffness: 1e4, friction: 0}",
            "materials.wall={stiffness: 1e4, friction: 0}")};
    const double speeds[] = {0.05, 0.5, 3};
    for (size_t model = 0; model < PT_COUNT_OF(models); model++)
        for (int tenths = 1; tenths <= 9; tenths += 2)
            for (size_t k = 0; k < 2 * PT_COUNT_OF(speeds); k++) {
                const double rebound = mean_rebound(models[model], tenths / 10.0, speeds[k / 2], k % 2 == 0);
                assert_near(rebound, tenths / 10.0, 0.01);
            }
}

/* In diameters of 5 mm. Ends the run. */
static double creep(trial run, double from, double until) {
    advance_to(run, from);
    const pt_frame frame = frame_of(run);
    pt_particle *before =
        memcpy(take(frame.count, sizeof *before), frame.particles, frame.count * sizeof *before);
    const pt_stats stats = stats_of(run);
    assert_near(stats.kinetic_energy + stats.rotational_energy, 0, 1e-9);
    advance_to(run, until);
    const pt_frame after = frame_of(run);
    double furthest = 0;
    for (size_t k = 0; k < after.count; k++)
        furthest = fmax(furthest, distance_between(before[k].position, after.particles[k].position) / 0.005);
    print_message("%zu grains crept by at most %.2g diameters\n", after.count, furthest);
    stop(run);
    return furthest;
}

TEST(a_heap_comes_to_rest_and_stays) {
    skip_if_sanitized();
    assert_near(creep(start(load_file("heap", SET("emitters.spout.until=0.1"))), 1.5, 11.5), 0, 3e-5);
}

TEST(a_pile_on_a_slope_stays) {
    skip_if_sanitized();
    const char *const *slope = SET("emitters.spout.until=0.1", "gravity=[1.7, 0, -9.66]"); /* 10 degrees */
    assert_near(creep(start(load_file("heap", slope)), 1.5, 11.5), 0, 3e-5);
}

int test_friction(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_squeeze_leaves_the_tangential_force_as_it_was),
        cmocka_unit_test(so_does_a_slow_squeeze_of_a_stiff_grain),
        cmocka_unit_test(no_elastic_impact_gains_energy),
        cmocka_unit_test(a_fine_grain_falls_from_the_neck_between_two_large_ones),
        cmocka_unit_test(a_grain_keeps_its_place_on_a_turntable),
        cmocka_unit_test(the_mean_rebound_at_the_automatic_step_is_the_restitution),
        cmocka_unit_test(a_heap_comes_to_rest_and_stays),
        cmocka_unit_test(a_pile_on_a_slope_stays),
    };
    return cmocka_run_group_tests_name("friction", tests, NULL, NULL);
}
