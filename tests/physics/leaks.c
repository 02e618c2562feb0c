/* A grain and a thin or moving wall meet at speed: it is held, or the run stops and says why. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define DISK "walls.floor={disk: {center: [0, 0, 0], normal: [0, 0, 1], radius: 0.02}}"
#define TUBE "walls.floor={cylinder: {from: [0, -0.01, 0.02], to: [0, 0.01, 0.02], radius: 0.02}}"
#define SHEET_COUNT 4

/* Each passes through the origin, at right angles to z: the meshes with a vertex and with a face. */
static const char *sheet(int index) {
    pt_facets face = {0};
    add_triangle(&face, XYZ(-20, -20, 0), XYZ(20, -20, 0), XYZ(0, 20, 0));
    return index == 0 ? mesh_wall(flat_grid(4, 2)) : index == 1 ? mesh_wall(face) : index == 2 ? DISK : TUBE;
}

/* They start 1 mm apart, and close at the sum of the two speeds. */
static trial start_closing(const char *wall, int side, double grain_speed, double wall_speed,
                           const char *dt) {
    const char *motion = text("walls.floor.motion={translate: {velocity: [0, 0, %g]}}", side * wall_speed);
    return start_lab(SET(wall, dt, wall_speed > 0 ? motion : "walls.floor.motion=[]",
                         grain_flying(XYZ(0, 0, side * 2e-3), XYZ(0, 0, -side * grain_speed))));
}

static double speed_after(const char *wall, int side, double grain_speed, double wall_speed) {
    const trial run = start_closing(wall, side, grain_speed, wall_speed, "dt=1e-7");
    advance(run, 1500);
    const double speed = (double)side * particle_of(run, 0).velocity[2];
    stop(run);
    return speed;
}

TEST(a_sheet_throws_back_a_fast_grain_from_either_side) {
    for (int k = 0; k < SHEET_COUNT; k++)
        for (int side = -1; side <= 1; side += 2)
            assert_relative(speed_after(sheet(k), side, 20, 0), 20, 0.001);
}

TEST(a_fast_sheet_throws_a_grain_at_twice_its_speed) {
    for (int k = 0; k < SHEET_COUNT; k++)
        for (int side = -1; side <= 1; side += 2)
            assert_relative(speed_after(sheet(k), side, 0, 20), 40, 0.001);
}

/* At 100 m/s, a Hertz impact would go 1.26 radii deep. */
TEST(a_grain_too_fast_to_hold_is_reported) {
    const char *const steps[] = {"dt=1e-7", "dt=auto", "dt=4.9e-6"};
    for (int k = 0; k < SHEET_COUNT; k++) {
        for (size_t s = 0; s < PT_COUNT_OF(steps); s++) {
            const int side = s == 1 ? -1 : 1;
            assert_contains(fault_of(start_closing(sheet(k), side, 100, 0, steps[s]), 1000),
                            "particle 1 has passed through wall 'floor'");
            assert_contains(fault_of(start_closing(sheet(k), side, 0, 100, steps[s]), 1000),
                            "particle 1 has passed through wall 'floor'");
        }
    }
}

/* The grain is so soft and heavy that it stays where it is, which makes the step a closed form. */
static void check_swept(const char *wall, const char *motion, const double at[3], double seconds) {
    const double skins[] = {0, 0.15, 2};
    for (size_t k = 0; k < PT_COUNT_OF(skins); k++) {
        pt_sim_def def = tested_def();
        def.skin = skins[k];
        pt_scene *scene =
            load_file(scene_path("lab"),
                      SET("contact.model=linear", "dt=1e-5", wall, text("walls.floor.motion=%s", motion),
                          "materials.grain={density: 1e9, stiffness: 1e-6, restitution: 1, friction: 0}",
                          grain_at(at)));
        const char *message = fault_of(start_with(scene, def), 100000);
        assert_contains(message, text("unstable at step %.0f ", ceil(seconds / 1e-5)));
        assert_contains(message, "particle 1 has passed through wall 'floor'");
    }
}

TEST(a_wall_that_sweeps_through_a_grain_is_reported_at_that_step) {
    const char *const walls[] = {sheet(0),
                                 sheet(1),
                                 DISK,
                                 TUBE,
                                 FLOOR,
                                 "walls.floor={box: {min: [-0.01, -0.01, -1e-7], max: [0.01, 0.01, 0]}}",
                                 "walls.floor={sphere: {center: [0, 0, -1e-5], radius: 1e-5}}"};
    const double above[3] = {0, 0, 0.01005};
    const double turned[3] = {0.03 - 0.03 * cos(0.9), 0, 0.03 * sin(0.9)};
    for (size_t k = 0; k < PT_COUNT_OF(walls); k++) {
        check_swept(walls[k], "{translate: {velocity: [0, 0, 1.1]}}", above, 0.01005 / 1.1);
        check_swept(walls[k], "{translate: {velocity: [0, 0, 45]}, from: 0.001}", above,
                    0.001 + 0.01005 / 45);
        check_swept(walls[k], "{oscillate: {amplitude: [0, 0, 0.0201], frequency: 70}}", above,
                    1.0 / 12 / 70);
        if (k + 1 < PT_COUNT_OF(walls)) /* the speck would have to hit the centre to a micrometre */
            check_swept(walls[k], "{rotate: {point: [0.03, 0, 0], axis: [0, 1, 0], rpm: 1000}}", turned,
                        0.9 / (1000 * M_PI / 30));
    }
}

TEST(a_wall_sweeps_across_a_periodic_face) {
    for (int k = 0; k < 3; k++) {
        const trial run = start_lab(SET(sheet(k), "domain.periodic=[z]", "dt=1e-6",
                                        "walls.floor.motion={translate: {velocity: [0, 0, 5]}}",
                                        grain_at(XYZ(0, 0, -0.09))));
        advance_to(run, 0.0217);
        assert_near(stats_of(run).max_speed, 0, 0);
        advance_to(run, 0.022);
        assert_relative(particle_of(run, 0).velocity[2], 10, 0.001);
        stop(run);
    }
}

TEST(a_grain_crushed_between_walls_is_reported) {
    for (int k = 0; k < SHEET_COUNT; k++) {
        const trial run = start_lab(SET(sheet(k), DAMPED, "dt=auto", grain_at(XYZ(0, 0, 0.002)),
                                        "walls.floor.motion={translate: {velocity: [0, 0, 0.5]}}",
                                        "walls.anvil={plane: {point: [0, 0, 0.004], normal: [0, 0, -1]}}"));
        const char *message = fault_of(run, 100000);
        assert_contains(message, "particle 1 ");
        assert_contains(message, "crushed between wall 'floor' and wall 'anvil'");
    }
}

TEST(a_turning_drum_keeps_all_its_grains) {
    const trial run = start_lab(
        SET(mesh_wall(faceted_drum(9, 10, 6)), GRAVITY, "dt=auto", "materials.grain.restitution=0.8",
            "domain={min: [-0.02, -0.003, -0.02], max: [0.02, 0.003, 0.02], periodic: [y]}",
            "walls.floor.motion={rotate: {point: [0, 0, 0], axis: [0, 1, 0], rpm: 200}}",
            ("particles.a={radius: {uniform: [5e-4, 1e-3]}, count: 80, random_velocity: 1, fill: {cylinder: "
             "{from: [0, -0.003, 0], to: [0, 0.003, 0], radius: 0.009}}}")));
    advance_to(run, 0.06);
    const pt_frame frame = frame_of(run);
    assert_int_equal(frame.count, 80);
    for (size_t k = 0; k < frame.count; k++)
        assert_true(hypot(frame.particles[k].position[0], frame.particles[k].position[2]) < 0.0095);
    stop(run);
}

int test_leaks(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_throws_back_a_fast_grain_from_either_side),
        cmocka_unit_test(a_fast_sheet_throws_a_grain_at_twice_its_speed),
        cmocka_unit_test(a_grain_too_fast_to_hold_is_reported),
        cmocka_unit_test(a_wall_that_sweeps_through_a_grain_is_reported_at_that_step),
        cmocka_unit_test(a_wall_sweeps_across_a_periodic_face),
        cmocka_unit_test(a_grain_crushed_between_walls_is_reported),
        cmocka_unit_test(a_turning_drum_keeps_all_its_grains),
    };
    return cmocka_run_group_tests_name("leaks", tests, NULL, NULL);
}
