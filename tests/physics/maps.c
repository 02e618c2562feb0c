/* The maps of walls: their sums, and where those land. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define MAP "walls.floor.map={cell: 0.01}"
#define STEEL "materials.steel={young: rigid, restitution: 1, friction: 0.1, wear: 1e-9}"
#define BALL_MASS (125 * GRAIN_MASS) /* 5 mm in radius */

static pt_wall_map map_of(trial run, size_t index) {
    pt_wall_map map;
    MUST(pt_sim_wall_map, run.sim, index, &map);
    return map;
}

static double total_of(pt_wall_map map, pt_map_quantity quantity) {
    double total = 0;
    for (size_t k = 0; k < map.count; k++)
        total += map.cells[k].value[quantity] * map.cells[k].area;
    return total;
}

static pt_map_cell most_pressed(pt_wall_map map) {
    const pt_map_cell *most = map.cells;
    for (const pt_map_cell *cell = map.cells; cell < map.cells + map.count; cell++)
        most = cell->value[PT_MAP_PRESSURE] > most->value[PT_MAP_PRESSURE] ? cell : most;
    return *most;
}

static const char *ball(double height, double vx, double vz) {
    return text(
        "particles.ball={material: grain, radius: 0.005, positions: [[-0.09, 0, %.12g]], velocity: %s}",
        height, yaml_vector(XYZ(vx, 0, vz)));
}

/* Archard's sums are from a separate integration of the same law. */
TEST(an_oblique_impact_wears_as_archard_says) {
    static const double cases[][2] = {{15, 5.322e-3}, {45, 7.539e-3}};
    for (size_t k = 0; k < 2 * PT_COUNT_OF(cases); k++) {
        const double normal = 3 * sin(cases[k / 2][0] * M_PI / 180);
        const trial run = start_lab(SET(FLOOR, MAP, STEEL, k % 2 == 0 ? "dt=1e-7" : "dt=auto",
                                        "walls.floor.material=steel", "materials.grain.friction=0.1",
                                        ball(5.1e-3, 3 * cos(cases[k / 2][0] * M_PI / 180), -normal)));
        advance_to(run, 1.5e-3);
        const pt_wall_map map = map_of(run, 0);
        assert_relative(total_of(map, PT_MAP_SLIDING_WORK), cases[k / 2][1], 0.01);
        assert_relative(total_of(map, PT_MAP_WEAR_DEPTH), 1e-9 * cases[k / 2][1], 0.01);
        assert_relative(total_of(map, PT_MAP_IMPACT_ENERGY), BALL_MASS * normal * normal / 2, 1e-3);
        stop(run);
    }
}

TEST(sliding_wears_until_it_turns_to_rolling) {
    static const char *const laws[][2] = {
        {"contact.model=hertz", "materials.grain.restitution=0.5"},
        {"contact.model=linear",
         "materials.grain={density: 2500, stiffness: 7011, restitution: 0.5, tangential_damping_rate: 500}"}};
    for (size_t k = 0; k < PT_COUNT_OF(laws); k++) {
        const trial run = start_lab(SET(FLOOR, MAP, GRAVITY, laws[k][0], laws[k][1], "dt=1e-5",
                                        "materials.grain.friction=0.3", ball(5e-3 - 1.831626e-6, 1, 0)));
        advance_to(run, 0.11);
        const double work = total_of(map_of(run, 0), PT_MAP_SLIDING_WORK);
        assert_relative(work, BALL_MASS / (7 * 0.3), 0.01);
        advance_to(run, 0.2);
        assert_relative(total_of(map_of(run, 0), PT_MAP_SLIDING_WORK), work, 1e-4);
        assert_near(total_of(map_of(run, 0), PT_MAP_IMPACT_ENERGY), 0, 1e-9 * BALL_MASS);
        stop(run);
    }
}

TEST(an_impacts_energy_is_whole_at_the_automatic_step) {
    const trial run = start_lab(SET(FLOOR, MAP, DAMPED, "dt=auto", ball(5.1e-3, 0, -2)));
    advance_to(run, 2e-3);
    assert_relative(total_of(map_of(run, 0), PT_MAP_IMPACT_ENERGY), BALL_MASS * 2 * 2 / 2, 1e-4);
    stop(run);
}

/* Four spheres that just touch, as a square that lands flat or a column that lands on its end. */
TEST(an_impacts_energy_is_whole_on_several_spheres) {
    static const char *const shapes[][2] = {
        {"spheres: [[0, 0, 0, 0.005], [0.01, 0, 0, 0.005], [0, 0.01, 0, 0.005], [0.01, 0.01, 0, 0.005]]",
         "0.0051"},
        {"spheres: [[0, 0, 0, 0.005], [0, 0, 0.01, 0.005], [0, 0, 0.02, 0.005], [0, 0, 0.03, 0.005]], bonds: "
         "glue",
         "0.0201"}};
    for (size_t k = 0; k < PT_COUNT_OF(shapes); k++) {
        const trial run = start_lab(SET(FLOOR, MAP, DAMPED, "dt=auto",
                                        k > 0 ? "bonds.glue={young: 1e10, gap: 0.01}" : "seed=1",
                                        text("shapes.four={%s}", shapes[k][0]),
                                        text("particles.four={material: grain, shape: four, positions: [[0, "
                                             "0, %s]], velocity: [0, 0, -1]}",
                                             shapes[k][1])));
        advance_to(run, 4e-3);
        assert_relative(total_of(map_of(run, 0), PT_MAP_IMPACT_ENERGY), 4 * BALL_MASS / 2, 1e-3);
        stop(run);
    }
}

static pt_facets two_triangles(void) {
    pt_facets mesh = {0};
    add_quad(&mesh, XYZ(-50, -50, 0), XYZ(50, -50, 0), XYZ(50, 50, 0), XYZ(-50, 50, 0));
    return mesh;
}

/* Each wall is given 30 mm back along y, and brought up to the point (0.012, 0.007, 0) before the grain
 * comes. */
TEST(on_every_shape_a_blow_lands_in_the_cell_that_has_moved_under_it) {
    const char *const shapes[] = {
        "plane: {point: [0, 0, -0.02], normal: [0, 0, 1]}",
        "box: {min: [-0.03, -0.04, -0.04], max: [0.03, 0.02, -0.02]}",
        "box: {min: [-0.03, -0.04, -0.02], max: [0.03, 0.02, 0.03]}",
        "sphere: {center: [0.012, -0.023, -0.05], radius: 0.03}",
        "cylinder: {from: [-0.03, -0.023, 0.03], to: [0.03, -0.023, 0.03], radius: 0.05}",
        "disk: {center: [0, 0, -0.02], normal: [0, 0, 1], radius: 0.04}",
        NULL};
    for (size_t k = 0; k < PT_COUNT_OF(shapes); k++) {
        const trial run = start_lab(SET(
            "dt=1e-6", shapes[k] != NULL ? text("walls.floor={%s}", shapes[k]) : mesh_wall(two_triangles()),
            shapes[k] != NULL ? "seed=1" : "walls.floor.mesh.translate=[0, 0, -0.02]",
            "walls.floor.map={cell: 0.004}",
            "walls.floor.motion={translate: {velocity: [0, 3, 2]}, until: 0.01}",
            grain_flying(XYZ(0.012, 0.007, 0.0075), XYZ(0, 0, -0.5))));
        advance_to(run, 0.015);
        const pt_map_cell cell = most_pressed(map_of(run, 0));
        assert_near(distance_between(cell.position, XYZ(0.012, -0.023, -0.02)), 0, 0.0035);
        assert_relative(cell.area, 0.004 * 0.004, 0.3);
        assert_relative(total_of(map_of(run, 0), PT_MAP_PRESSURE) * 0.015, 2 * GRAIN_MASS * 0.5, 2e-3);
        stop(run);
    }
}

TEST(the_cells_add_up_to_the_mean_load) {
    const trial run = start(
        load_file(scene_path("flush-belt"), SET("particles.group1.count=150", "walls.trough.map={cell: 0.01}",
                                                "walls.belt.map={cell: 0.02}")));
    advance_to(run, 0.15);
    for (size_t wall = 0; wall < 2; wall++) {
        const pt_mean_load mean = stats_of(run).mean_loads[wall];
        const pt_wall_map map = map_of(run, wall);
        const double size = total_of(map, PT_MAP_PRESSURE);
        assert_true(size > 0);
        assert_relative(map.seconds, pt_sim_describe(run.sim).time, 1e-12);
        for (int axis = 0; axis < 3; axis++) {
            double total = 0;
            for (size_t k = 0; k < map.count; k++)
                total += map.cells[k].traction[axis] * map.cells[k].area;
            assert_near(total, mean.force[axis], 1e-6 * size);
        }
    }
    assert_relative(total_of(map_of(run, 1), PT_MAP_PRESSURE), -stats_of(run).mean_loads[1].force[2], 1e-6);
    stop(run);
}

TEST(a_map_covers_only_its_time_in_every_tile_and_through_another_time_step) {
    trial run = start_lab(SET(FLOOR, "gravity=[1, 0, -9.81]", DAMPED, "dt=2e-6", "domain.periodic=[x]",
                              "replicate=[3, 1, 1]", "materials.grain.rolling_friction=0.5",
                              "walls.floor.map={cell: 0.05, from: 0.02, until: 0.04}",
                              grain_at(XYZ(0.01, 0.01, resting_height(GRAIN_WEIGHT)))));
    advance_to(run, 0.02);
    assert_near(map_of(run, 0).seconds + total_of(map_of(run, 0), PT_MAP_PRESSURE), 0, 0);
    advance_to(run, 0.03);
    const char *path = save(run, "half.snap");
    stop(run);
    run = start(load_file(path, SET("dt=5e-7")));
    advance(run, 30000);
    assert_relative(map_of(run, 0).seconds, 0.02, 1e-9);
    assert_relative(total_of(map_of(run, 0), PT_MAP_PRESSURE), 3 * GRAIN_WEIGHT, 1e-3);
    assert_relative(total_of(map_of(run, 0), PT_MAP_SHEAR), 3 * GRAIN_MASS, 1e-2);
    stop(run);

    run = start(load_file(path, SET("walls.floor.map.cell=0.02")));
    assert_contains(pt_scene_warning(run.scene, 0), "starts anew");
    assert_near(map_of(run, 0).seconds, 0, 0);
    stop(run);
}

TEST(a_map_that_is_too_fine_is_refused_with_its_size) {
    const char *message = refusal_of(scene_path("lab"), SET(FLOOR, "walls.floor.map={cell: 1e-7}"));
    assert_contains(message, "4e+12 cells");
    assert_contains(message, " GB of memory");
}

TEST(a_wall_with_no_part_in_its_period_cannot_have_a_map) {
    pt_facets mesh = {0};
    add_quad(&mesh, XYZ(-130, -50, 0), XYZ(-101, -50, 0), XYZ(-101, 50, 0), XYZ(-130, 50, 0));
    add_quad(&mesh, XYZ(101, -50, 0), XYZ(130, -50, 0), XYZ(130, 50, 0), XYZ(101, 50, 0));
    assert_contains(refusal_of(scene_path("lab"), SET("domain.periodic=[x]", mesh_wall(mesh), MAP)),
                    "cannot have a map");
}

TEST(the_rim_of_a_thin_plate_has_no_cells_of_its_own) {
    const trial run = start_lab(SET("walls.floor={box: {min: [0, 0, 0], max: [0.04, 0.03, 0.001]}}", MAP,
                                    "dt=1e-6", grain_flying(XYZ(0.0411, 0.015, 0.0008), XYZ(-1, 0, 0))));
    advance_to(run, 1e-3);
    const pt_wall_map map = map_of(run, 0);
    double area = 0;
    for (size_t k = 0; k < map.count; k++)
        area += map.cells[k].area;
    assert_int_equal(map.count, 2 * 4 * 3);
    assert_relative(area, 2 * (0.04 * 0.03 + 0.07 * 0.001), 1e-12);
    assert_near(distance_between(most_pressed(map).position, XYZ(0.035, 0.015, 0.001)), 0, 1e-9);
    stop(run);
}

int test_maps(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_oblique_impact_wears_as_archard_says),
        cmocka_unit_test(sliding_wears_until_it_turns_to_rolling),
        cmocka_unit_test(an_impacts_energy_is_whole_at_the_automatic_step),
        cmocka_unit_test(an_impacts_energy_is_whole_on_several_spheres),
        cmocka_unit_test(on_every_shape_a_blow_lands_in_the_cell_that_has_moved_under_it),
        cmocka_unit_test(the_cells_add_up_to_the_mean_load),
        cmocka_unit_test(a_map_covers_only_its_time_in_every_tile_and_through_another_time_step),
        cmocka_unit_test(a_map_that_is_too_fine_is_refused_with_its_size),
        cmocka_unit_test(the_rim_of_a_thin_plate_has_no_cells_of_its_own),
        cmocka_unit_test(a_wall_with_no_part_in_its_period_cannot_have_a_map),
    };
    return cmocka_run_group_tests_name("maps", tests, NULL, NULL);
}
