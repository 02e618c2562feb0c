/* Energy that is stored at the start, in overlaps or in height. */
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"

#define LEAD "will throw grains at up to about "
#define LINEAR                                                                                               \
    "contact={model: linear}",                                                                               \
        "materials.grain={density: 2500, stiffness: 1e4, restitution: 1, friction: 0.5}"

static const char bed[] =
    "domain: {min: [0, 0, -0.01], max: [0.025, 0.025, 0.2], periodic: [x, y]}\n"
    "materials: {sand: {density: 2500, young: 5e6, poisson: 0.3, restitution: 0.3, friction: 0.5}}\n"
    "walls: [{plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]\n"
    "particles: [{count: 150, diameter: 0.005, fill: {box: {min: [0, 0, 0], max: [0.025, 0.025, 0.07]}}}]\n";

/* The warning and `info` must give the highest speed of the first steps, to within a factor. Takes the scene.
 */
static void check_thrown(pt_scene *scene, int steps, double factor) {
    const char *warning = pt_scene_warning(scene, 0);
    assert_non_null(warning);
    assert_contains(warning, LEAD);
    const double warned = strtod(strstr(warning, LEAD) + strlen(LEAD), NULL);
    const pt_scene_info *info = pt_scene_describe(scene);
    assert_true(info->expected_speed > 0.99 * warned && info->dt * warned < 0.101 * info->min_radius);
    const trial run = start(scene);
    double fastest = 0;
    for (int step = 0; step < steps; step += 5, advance(run, 5))
        fastest = fmax(fastest, stats_of(run).max_speed);
    print_message("warned of %.3g m/s, and saw %.3g\n", warned, fastest);
    assert_true(warned < factor * fastest && fastest < factor * warned);
    stop(run);
}

static pt_scene *load_lab(const char *const *overrides) {
    return load_file(scene_path("lab"), overrides);
}

TEST(one_overlap_gives_its_energy) {
    const char *pair = "particles.a={radius: 1e-3, positions: [[0, 0, 0], [0, 1.8e-3, 0]]}";
    const char *large = "particles.b={radius: 3e-3, positions: [[0, 0, -3.8e-3]]}";
    const char *frozen = "particles.b={radius: 1e-3, positions: [[0, 0, -1.8e-3]], frozen: true}";
    const char *across = "particles.a={radius: 1e-3, positions: [[0, 0.0991, 0], [0, -0.0991, 0]]}";
    check_thrown(load_lab(SET(pair)), 400, 1.02);
    check_thrown(load_lab(SET(pair, LINEAR)), 400, 1.02);
    check_thrown(load_lab(SET(grain_at(XYZ(0, 0, 0)), large)), 400, 1.02);
    check_thrown(load_lab(SET(grain_at(XYZ(0, 0, 0)), frozen)), 400, 1.02);
    check_thrown(load_lab(SET(grain_at(XYZ(0, 0, 9e-4)), FLOOR)), 400, 1.02);
    check_thrown(load_lab(SET(grain_at(XYZ(0, 0, 9e-4)), mesh_wall(flat_grid(2, 10)))), 400, 1.02);
    check_thrown(load_lab(SET(across, "domain.periodic=[y]", "replicate=[1, 3, 1]")), 400, 1.02);
}

TEST(a_block_that_is_placed_too_close_flies_apart) {
    const char *rows = "x,y,z,radius\n";
    for (int k = 0; k < 125; k++)
        rows = text("%s%de-4,%de-4,%de-4,1e-3\n", rows, k % 5 * 16, k / 5 % 5 * 16, k / 25 * 16);
    write_text(scratch_path("block.csv"), rows);
    pt_scene *scene = load_lab(SET("dt=auto", "materials.grain.restitution=0.5",
                                   text("particles.a={file: %s}", scratch_path("block.csv"))));
    assert_true(pt_scene_describe(scene)->expected_overlap > 0.199);
    check_thrown(scene, 100, 1.4);
}

static void check_ordinary(pt_scene *scene, double dt) {
    assert_null(pt_scene_warning(scene, 0));
    assert_near(pt_scene_describe(scene)->dt, dt, 0);
    pt_scene_free(scene);
}

TEST(a_bed_explodes_only_if_it_is_made_stiffer) {
    const trial run = start(load_text(bed, NULL));
    const char *snapshot = NULL;
    const char *from_file = NULL;
    for (int look = 1; look <= 8; look++) { /* as it falls, lands and comes to rest */
        advance_to(run, 0.05 * look);
        snapshot = save(run, "bed.snap");
        from_file = text("particles=[{file: %s}]", export_as(run, "bed.csv"));
        const double dt = pt_scene_describe(run.scene)->dt;
        check_ordinary(load_file(snapshot, SET("dt=auto", "materials.sand.friction=0.3")), dt);
        check_ordinary(load_text(bed, SET(from_file)), dt);
    }
    stop(run);
    check_thrown(load_file(snapshot, SET("materials.sand.young=7e10", "dt=auto")), 1000, 1.6);
    check_thrown(load_text(bed, SET("materials.sand.young=7e10", from_file)), 1000, 1.6);
    const char *fast =
        "particles.fast={radius: 2.5e-3, positions: [[0.01, 0.01, 0.19]], velocity: [4, 0, 0]}";
    check_thrown(load_text(bed, SET("materials.sand.young=7e10", from_file, fast)), 1000, 1.6);
}

TEST(a_row_that_walls_hold_is_not_thrown) {
    const char *row = "particles.a={radius: 1e-3, positions: [[0, 0, 0.98e-3], [0, 0, 2.9548e-3]]}";
    check_ordinary(
        load_lab(SET(row, FLOOR, "walls.lid={plane: {point: [0, 0, 3.9348e-3], normal: [0, 0, -1]}}")), 1e-7);
    check_thrown(load_lab(SET(row, FLOOR)), 1500, 1.4);
}

TEST(a_pressed_bed_is_thrown_only_when_its_lid_goes) {
    const trial run =
        start(load_text(bed, SET("walls.lid={plane: {point: [0, 0, 0.07], normal: [0, 0, -1]}, "
                                 "motion: {translate: {velocity: [0, 0, -0.2]}, until: 0.25}}")));
    advance_to(run, 0.4);
    assert_true(stats_of(run).max_speed < 1e-3);
    const char *snapshot = save(run, "pressed.snap");
    const double dt = pt_scene_describe(run.scene)->dt;
    stop(run);
    check_ordinary(load_file(snapshot, SET("materials.sand.friction=0.6")), dt);
    check_ordinary(load_file(snapshot, SET("materials.sand.young=5.1e6")), dt);
    check_thrown(load_file(snapshot, SET("walls.lid=null", "dt=auto")), 100, 1.6);
}

TEST(a_slope_is_no_floor_to_end_a_fall) {
    pt_scene *scene = load_lab(SET(GRAVITY, "walls.slope={plane: {point: [0, 0, 0], normal: [0.5, 0, 1]}}",
                                   grain_at(XYZ(-0.08, 0, 0.042))));
    assert_true(pt_scene_describe(scene)->expected_speed > sqrt(2 * 9.81 * 0.09));
    pt_scene_free(scene);
}

int test_recoil(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_overlap_gives_its_energy),
        cmocka_unit_test(a_block_that_is_placed_too_close_flies_apart),
        cmocka_unit_test(a_bed_explodes_only_if_it_is_made_stiffer),
        cmocka_unit_test(a_row_that_walls_hold_is_not_thrown),
        cmocka_unit_test(a_pressed_bed_is_thrown_only_when_its_lid_goes),
        cmocka_unit_test(a_slope_is_no_floor_to_end_a_fall),
    };
    return cmocka_run_group_tests_name("recoil", tests, NULL, NULL);
}
