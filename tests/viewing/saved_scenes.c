/* A scene that is saved from a simulation reads back with its view and its edits. */
#include "tests/support/trial.h"
#include "tests/viewing/subjects.h"

static pt_scene *save_and_load(trial run, const pt_view *view) {
    const char *path = scratch_path("saved.yaml");
    MUST(pt_sim_save_scene, run.sim, view, path);
    return load_file(path, NULL);
}

static void check_view(trial run, const pt_view *view) {
    pt_scene *scene = save_and_load(run, view);
    const pt_view read = pt_scene_view(scene);
    assert_memory_equal(read.target, view->target, sizeof read.target);
    assert_true(read.azimuth == view->azimuth && read.elevation == view->elevation);
    assert_true(read.distance == view->distance && read.fov == view->fov);
    assert_int_equal(read.color, view->color);
    assert_memory_equal(read.range[read.color], view->range[read.color], sizeof read.range[0]);
    assert_int_equal(read.clipped, view->clipped);
    assert_memory_equal(read.clip_point, view->clip_point, sizeof read.clip_point);
    assert_memory_equal(read.clip_normal, view->clip_normal, sizeof read.clip_normal);
    assert_int_equal(read.walls, view->walls);
    assert_true(read.occlusion == view->occlusion && read.legend == view->legend &&
                read.light == view->light);
    pt_scene_free(scene);
}

TEST(the_chosen_view_reads_back_in_every_field) {
    const trial run = start(load_file(scene_path("hertz-mixture"), NULL));
    pt_view view = pt_scene_view(run.scene);
    for (view.color = 0; view.color < PT_FIELD_COUNT; view.color++)
        check_view(run, &view);
    stop(run);
}

TEST(a_changed_view_reads_back) {
    const trial run = start(load_file(scene_path("hertz-mixture"), NULL));
    const pt_view view = {.target = {0.1 / 3, -0.002, 1e-7},
                          .azimuth = 100.0 / 7,
                          .elevation = -33.3,
                          .distance = 0.123,
                          .fov = 55,
                          .color = PT_FIELD_LOAD,
                          .range[PT_FIELD_LOAD] = {1e-5, 1.0 / 3},
                          .clipped = true,
                          .clip_point = {0.007, 0.001, 0.002},
                          .clip_normal = {0.6, 0, -0.8},
                          .walls = PT_WALLS_OUTLINE,
                          .light = true};
    check_view(run, &view);
    stop(run);
}

TEST(the_saved_scene_has_the_edited_parameters_and_the_first_state) {
    const trial run = start(load_file(scene_path("globes"), NULL));
    const pt_view view = pt_scene_view(run.scene);
    advance(run, 50);
    MUST(pt_sim_set_gravity, run.sim, XYZ(1.0 / 3, 0, -20));
    MUST(pt_sim_set_coefficient, run.sim, "sand", "friction", 0.7 / 3);
    MUST(pt_sim_set_coefficient, run.sim, NULL, "restitution", 0.85);
    MUST(pt_sim_add_ball, run.sim, XYZ(0.01, 0.009, 0.03), 0.002);
    MUST(pt_sim_add_clump, run.sim, XYZ(0.01, 0.009, 0.03), 5);

    const trial saved = start(save_and_load(run, &view));
    assert_memory_equal(pt_scene_describe(saved.scene)->gravity, XYZ(1.0 / 3, 0, -20), sizeof(double[3]));
    assert_true(pt_scene_coefficient(saved.scene, "sand", "friction") == 0.7 / 3);
    assert_true(pt_scene_coefficient(saved.scene, "steel", "friction") == 0.3);
    assert_true(pt_scene_coefficient(saved.scene, "steel", "restitution") == 0.85);
    assert_true(isnan(pt_scene_coefficient(saved.scene, "steel", "density")));
    assert_int_equal(pt_scene_describe(saved.scene)->wall_count, 3);

    MUST(pt_sim_rewind, run.sim);
    advance(run, 300);
    advance(saved, 300);
    assert_true(same_bytes(read_bytes(export_as(saved, "saved.csv")), read_bytes(export_as(run, "run.csv"))));
    stop(run);
    stop(saved);
}

/* With no grains, nothing but the walls' own state decides where they go. */
TEST(a_scene_from_a_snapshot_takes_up_its_driven_walls) {
    const trial first = start(load_file(
        scene_path("driven"),
        SET("particles.grains={material: sand, radius: 0.001, frozen: true}",
            "particles.grains.positions=[[0.004, -0.007, 0.029]]", "walls.belt.body.velocity=[0.1, 0, 0]",
            "walls.back.motion={servo: {direction: [0, -1, 0], force: 1, max_speed: 0.3}}",
            "walls.flap.motion={path: {poses: [[0, 0, 0, 0], [0.008, 0.003, 0, 0]]}}")));
    advance(first, 300);
    const trial run = start(load_file(save(first, "driven.snap"), NULL));
    const pt_view view = pt_scene_view(run.scene);
    const trial saved = start(save_and_load(run, &view));
    assert_same_walls(saved.scene, 0, run.scene, 300, 1e-12);
    advance(run, 300);
    advance(saved, 300);
    assert_same_walls(pt_sim_scene(saved.sim), 300, pt_sim_scene(run.sim), 600, 1e-5);
    stop(saved);
    stop(run);
    stop(first);
}

TEST(a_view_that_could_not_be_read_back_is_refused) {
    const trial run = start(load_file(scene_path("globes"), NULL));
    pt_view view = pt_scene_view(run.scene);
    pt_error error;
    view.elevation = 100;
    assert_int_equal(pt_sim_save_scene(run.sim, &view, scratch_path("bad.yaml"), &error), PT_BAD_INPUT);
    assert_contains(error.message, "view.elevation");
    assert_null(fopen(scratch_path("bad.yaml"), "r"));
    stop(run);
}

int test_saved_scenes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_chosen_view_reads_back_in_every_field),
        cmocka_unit_test(a_changed_view_reads_back),
        cmocka_unit_test(the_saved_scene_has_the_edited_parameters_and_the_first_state),
        cmocka_unit_test(a_scene_from_a_snapshot_takes_up_its_driven_walls),
        cmocka_unit_test(a_view_that_could_not_be_read_back_is_refused),
    };
    return cmocka_run_group_tests_name("saved_scenes", tests, NULL, NULL);
}
