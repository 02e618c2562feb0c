/* Meshes: a grain meets the surface, however that is cut into triangles. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define PERIODIC_TILE "domain={min: [-0.004, -0.004, -0.01], max: [0.004, 0.004, 0.01], periodic: [x, y]}"

static void check_bounce(const char *name, const char *wall, double x, double y) {
    const double interval = 5e-7;
    const trial run = start_lab(SET(wall, grain_flying(XYZ(x, y, GRAIN_RADIUS), XYZ(0, 0, -1))));
    double deepest = 0;
    double overlap = 0;
    double time = 0;
    while (overlap >= 0 && time < 1e-3) {
        time += interval;
        advance_to(run, time);
        overlap = GRAIN_RADIUS - particle_of(run, 0).position[2];
        deepest = fmax(deepest, overlap);
    }
    time += overlap / particle_of(run, 0).velocity[2];
    print_message("%s: %.2f um for %.2f us\n", name, 1e6 * deepest, 1e6 * time);
    assert_relative(deepest, 31.68e-6, 0.01);
    assert_relative(time, 93.25e-6, 0.01);
    stop(run);
}

TEST(a_mesh_bounces_like_a_plane) {
    const char *grid = mesh_wall(flat_grid(2, 8));
    check_bounce("plane", FLOOR, 0, 0);
    check_bounce("middle of a triangle", grid, 0.0055, 0.0025);
    check_bounce("shared edge", grid, 0.004, 0);
    check_bounce("vertex of six", grid, 0, 0);
}

/* At 0.1 m/s, looked at every 10 micrometres: an edge is within its reach for three times that. */
static void check_rolling(const char *const *scene, double heading, int samples) {
    const double way[2] = {cos(heading), sin(heading)};
    const trial run = start_lab(
        SET(scene[0], scene[1], GRAVITY, "dt=5e-6", "materials.grain.restitution=0.9",
            grain_flying(XYZ(-0.003, 0, resting_height(GRAIN_WEIGHT)), XYZ(0.1 * way[0], 0.1 * way[1], 0)),
            text("particles.probe.spin=%s", yaml_vector(XYZ(-100 * way[1], 100 * way[0], 0)))));
    double worst_load = 0;
    double worst_speed = 0;
    for (int sample = 0; sample < samples; sample++) {
        advance(run, 20);
        const pt_stats stats = stats_of(run);
        worst_load = fmax(worst_load, fabs(stats.wall_loads[0].force[2] / 1.0273e-4 + 1));
        worst_speed = fmax(worst_speed, fabs(stats.max_speed / 0.1 - 1));
    }
    print_message("load within %.2g, speed within %.2g\n", worst_load, worst_speed);
    assert_near(worst_load, 0, 0.01);
    assert_near(worst_speed, 0, 0.001);
    stop(run);
}

TEST(a_rolling_grain_feels_no_edges) {
    const char *const *scene = SET(mesh_wall(flat_grid(25, 2)), "domain.periodic=[]");
    check_rolling(scene, 0, 5000); /* along edges, and over vertices */
    check_rolling(scene, 0.4, 5000);
}

TEST(a_rolling_grain_feels_no_periodic_seam) {
    check_rolling(SET(mesh_wall(flat_grid(2, 2)), PERIODIC_TILE), atan2(4, 7), 1000); /* over the corner */
    check_rolling(SET(mesh_wall(flat_grid(5, 2)), PERIODIC_TILE), 2, 1000);           /* the copies overlap */
}

static void check_pressed(trial run, size_t count, const double direction[3]) {
    const pt_contact_forces found = contacts_of(run);
    assert_int_equal(found.count, count);
    for (size_t k = 0; k < count; k++)
        assert_relative(found.contacts[k].force, PRESSING_FORCE, 0.001);
    check_push(run, PRESSING_FORCE, direction);
}

TEST(a_groove_gives_two_contacts_and_a_corner_three) {
    pt_facets mesh = {0};
    add_quad(&mesh, XYZ(0, 0, 0), XYZ(9, 0, 0), XYZ(9, 9, 0), XYZ(0, 9, 0));
    add_quad(&mesh, XYZ(0, 0, 0), XYZ(0, 9, 0), XYZ(0, 9, 9), XYZ(0, 0, 9));
    add_quad(&mesh, XYZ(0, 0, 0), XYZ(9, 0, 0), XYZ(9, 0, 9), XYZ(0, 0, 9));
    const char *wall = mesh_wall(mesh);
    check_pressed(start_lab(SET(wall, grain_at(XYZ(PRESSED, 0.005, PRESSED)))), 2, XYZ(1, 0, 1));
    check_pressed(start_lab(SET(wall, grain_at(XYZ(PRESSED, PRESSED, PRESSED)))), 3, XYZ(1, 1, 1));

    /* From outside, each is one. */
    check_pressed(start_lab(SET(wall, grain_at(XYZ(-0.6 * PRESSED, 0.005, -0.8 * PRESSED)))), 1,
                  XYZ(-0.6, 0, -0.8));
    check_pressed(start_lab(SET(wall, grain_at(XYZ(-PRESSED / 3, -PRESSED * 2 / 3, -PRESSED * 2 / 3)))), 1,
                  XYZ(-1.0 / 3, -2.0 / 3, -2.0 / 3));
}

TEST(a_tip_is_one_contact_however_many_facets_meet_there) {
    const int sides[] = {10, 50, 200};
    for (size_t k = 0; k < PT_COUNT_OF(sides); k++) {
        const char *cone = faceted_cone(sides[k], -5);
        check_pressed(start_lab(SET(cone, grain_at(XYZ(0, 0, PRESSED)))), 1, XYZ(0, 0, 1));
        check_pressed(start_lab(SET(cone, grain_at(XYZ(0.28 * PRESSED, 0, 0.96 * PRESSED)))), 1,
                      XYZ(0.28, 0, 0.96));
    }
}

/* Under gravity, from a little above `at`. */
static void check_comes_to_rest(const char *wall, const double at[3]) {
    const trial run = start_lab(
        SET(wall, GRAVITY, DAMPED, "dt=auto", grain_at(XYZ(at[0] + 1e-5, at[1] + 2e-6, at[2] + 5e-5))));
    advance_to(run, 0.06);
    assert_near(particle_of(run, 0).position[2], at[2], 1e-6);
    assert_near(stats_of(run).max_speed, 0, 1e-4);
    assert_relative(stats_of(run).wall_loads[0].force[2], -GRAIN_WEIGHT, 0.01);
    stop(run);
}

TEST(a_grain_comes_to_rest_in_a_faceted_funnel) {
    const int sides[] = {4, 10, 50};
    for (size_t k = 0; k < PT_COUNT_OF(sides); k++)
        check_comes_to_rest(faceted_cone(sides[k], 5),
                            XYZ(0, 0, GRAIN_RADIUS / sin(atan(cos(M_PI / sides[k])))));
}

/* Over the crease at the bottom of a drum of 20 mm, equally deep in the facets on both sides. */
static trial start_in_crease(int sides) {
    return start_lab(SET(mesh_wall(faceted_drum(sides, 20, 10)),
                         grain_at(XYZ(0, 0.001, PRESSED / cos(M_PI / sides) - 0.02))));
}

TEST(a_shallow_crease_does_not_double_the_force) {
    const int sides[] = {25, 48, 360, 2000};
    const double most[] = {1.3, 1.1, 1.003, 1.001}; /* of one facet's force, as in docs/physics.md */
    for (size_t k = 0; k < PT_COUNT_OF(sides); k++) {
        const trial run = start_in_crease(sides[k]);
        const double force = -stats_of(run).wall_loads[0].force[2] / (PRESSING_FORCE * cos(M_PI / sides[k]));
        assert_true(force > 0.999 && force < most[k]);
        stop(run);
    }
    check_pressed(start_in_crease(6), 2, XYZ(0, 0, 2 * cos(M_PI / 6)));
}

TEST(a_deep_contact_with_fine_facets_is_one) {
    const trial run = start_lab(
        SET(mesh_wall(faceted_drum(1440, 20, 10)), grain_at(XYZ(0, 0.001, 0.82 * GRAIN_RADIUS - 0.02))));
    assert_relative(-stats_of(run).wall_loads[0].force[2], PRESSING_FORCE * pow(18, 1.5), 0.001);
    stop(run);
}

/* Flung round at 1 m/s without friction, it presses with m v^2 / r on average and never gains speed. */
TEST(a_finely_faceted_drum_is_round) {
    const double arm = 0.02 - GRAIN_RADIUS;
    const trial run = start_lab(SET(mesh_wall(faceted_drum(720, 20, 10)), "materials.grain.friction=0",
                                    DAMPED, "dt=2e-6", grain_flying(XYZ(0, 0, -arm), XYZ(1, 0, 0))));
    double ratio = 0;
    for (int sample = 0; sample < 2000; sample++) {
        advance(run, 13);
        const pt_stats stats = stats_of(run);
        assert_true(stats.max_speed < 1.0001);
        ratio += hypot(stats.wall_loads[0].force[0], stats.wall_loads[0].force[2]) /
                 (2 * stats.kinetic_energy / arm) / 2000;
    }
    assert_near(ratio, 1, 0.02);
    stop(run);
}

TEST(a_bed_comes_to_rest_on_shallow_creases) {
    const char *domain = "domain={min: [-0.02, -0.004, -0.02], max: [0.02, 0.004, 0.02], periodic: [y]}";
    const char *bed = "particles.a={radius: 1e-3, count: 60, fill: {box: {min: [-0.006, -0.004, -0.008], "
                      "max: [0.006, 0.004, 0.004]}}}";
    const trial run = start_lab(SET(mesh_wall(faceted_drum(48, 10, 8)), domain, GRAVITY, DAMPED, "dt=auto",
                                    "materials.grain.rolling_friction=0.1", bed));
    advance_to(run, 0.3);
    assert_int_equal(stats_of(run).count, 60);
    assert_near(stats_of(run).max_speed, 0, 1e-3);
    assert_relative(stats_of(run).wall_loads[0].force[2], -60 * GRAIN_WEIGHT, 0.005);
    stop(run);
}

TEST(a_mesh_is_felt_across_a_periodic_face) {
    const char *tile = mesh_wall(flat_grid(2, 2));
    check_pressed(start_lab(SET(tile, PERIODIC_TILE, grain_at(XYZ(-0.004, -0.004, PRESSED)))), 1,
                  XYZ(0, 0, 1));

    pt_facets mesh = {0};
    add_quad(&mesh, XYZ(-3.5, -2, -2), XYZ(-3.5, 2, -2), XYZ(-3.5, 2, 2), XYZ(-3.5, -2, 2));
    const char *beyond = grain_at(XYZ(0.0045 - PRESSED, 0, 0));
    check_pressed(start_lab(SET(mesh_wall(mesh), PERIODIC_TILE, beyond)), 1, XYZ(-1, 0, 0));

    /* With a second fin, the mesh's two ends meet the grain from either side of the seam. */
    const double x = 4.5 - 2e3 * PRESSED;
    add_quad(&mesh, XYZ(x, -2, -2), XYZ(x, 2, -2), XYZ(x, 2, 2), XYZ(x, -2, 2));
    check_pressed(start_lab(SET(mesh_wall(mesh), PERIODIC_TILE, beyond)), 2, XYZ(0, 0, 0));
}

TEST(every_tile_has_its_copy_of_a_mesh) {
    const trial run = start_lab(
        SET(mesh_wall(flat_grid(1, 1)), PERIODIC_TILE, "replicate=[3, 2, 1]", grain_at(XYZ(0, 0, PRESSED))));
    assert_int_equal(contacts_of(run).count, 6);
    assert_relative(stats_of(run).wall_loads[0].force[2], -6 * PRESSING_FORCE, 0.001);
    stop(run);
}

/* The turn takes x to y, y to z and z to x. Any other order, or hand, puts the triangle elsewhere. */
TEST(a_mesh_is_scaled_then_turned_then_shifted) {
    pt_facets mesh = {0};
    add_triangle(&mesh, XYZ(9, 4, 3), XYZ(11, 4, 3), XYZ(10, 6, 3));
    check_pressed(start_lab(SET(mesh_wall(mesh), "walls.floor.mesh.scale=0.002",
                                "walls.floor.mesh.rotate={axis: [1, 1, 1], degrees: 120}",
                                "walls.floor.mesh.translate=[0.01, -0.05, 0.03]",
                                grain_at(XYZ(0.006 + 0.01 + PRESSED, 0.02 - 0.05, 0.01 + 0.03)))),
                  1, XYZ(1, 0, 0));
}

int test_meshes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_bounces_like_a_plane),
        cmocka_unit_test(a_rolling_grain_feels_no_edges),
        cmocka_unit_test(a_rolling_grain_feels_no_periodic_seam),
        cmocka_unit_test(a_groove_gives_two_contacts_and_a_corner_three),
        cmocka_unit_test(a_tip_is_one_contact_however_many_facets_meet_there),
        cmocka_unit_test(a_grain_comes_to_rest_in_a_faceted_funnel),
        cmocka_unit_test(a_shallow_crease_does_not_double_the_force),
        cmocka_unit_test(a_deep_contact_with_fine_facets_is_one),
        cmocka_unit_test(a_finely_faceted_drum_is_round),
        cmocka_unit_test(a_bed_comes_to_rest_on_shallow_creases),
        cmocka_unit_test(a_mesh_is_felt_across_a_periodic_face),
        cmocka_unit_test(every_tile_has_its_copy_of_a_mesh),
        cmocka_unit_test(a_mesh_is_scaled_then_turned_then_shifted),
    };
    return cmocka_run_group_tests_name("meshes", tests, NULL, NULL);
}
