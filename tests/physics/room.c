/* Where a clump or the ball appears. */
#include "sim/scene/scene.h"
#include "tests/physics/subjects.h"
#include "tests/support/trial.h"

typedef struct builtin {
    const char *name;
    double near[3];   /* among the grains */
    double period[3]; /* or 0 */
    pt_bounds walls;
    uint64_t settling; /* steps until a fill that takes all the room has left some */
    bool fits_ball;    /* with the two diameters that it keeps from every wall */
} builtin;

static const builtin builtins[] = {
    {"dam-break", {0.05, 0.04, 0.02}, {0, 0, 0}, {{0, 0, 0}, {0.4, 0.08, 0.3}}, 0, true},
    {"bed",
     {0.001, 0.001, 0.01},
     {0.04, 0.02, 0},
     {{-INFINITY, -INFINITY, 0}, {INFINITY, INFINITY, 0.06}},
     0,
     true},
    {"gas",
     {0.001, 0.09, 0.174},
     {0.175, 0.175, 0.175},
     {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}},
     0,
     true},
    {"hopper", {0, 0, 0.1}, {0, 0, 0}, {{-0.07, -0.07, -0.07}, {0.07, 0.07, 0.22}}, 0, true},
    {"drum", {0, 0.02, 0}, {0, 0.04, 0}, {{-0.1, -INFINITY, -0.1}, {0.1, INFINITY, 0.1}}, 2500, true},
    {"mixer", {0.03, 0, 0.05}, {0, 0, 0}, {{-0.07, -0.07, 0}, {0.07, 0.07, 0.16}}, 2500, true},
    {"heap", {0, 0, 0.1}, {0, 0, 0}, {{-0.19, -0.19, 0}, {0.19, 0.19, 0.25}}, 0, true},
    {"conveyor", {0.05, 0, 0.06}, {0, 0, 0}, {{-0.02, -0.08, -0.12}, {0.56, 0.08, 0.12}}, 0, true},
    {"shaker", {0, 0, 0.05}, {0, 0, 0}, {{-0.04, -0.02, 0}, {0.04, 0.02, 0.205}}, 0, false},
    {"cohesive", {0.03, 0.02, 0.1}, {0, 0, 0}, {{0, 0, 0}, {0.25, 0.04, 0.2}}, 4000, true},
    {"chute", {-0.2, 0, 0.05}, {0, 0, 0}, {{-0.45, -0.1, -0.27}, {0.15, 0.1, 0.12}}, 0, true},
    {"screw", {0.1, 0, 0.05}, {0, 0, 0}, {{-0.02, -0.07, -0.08}, {0.32, 0.07, 0.1}}, 0, true},
    {"repose", {0, 0, 0.1}, {0, 0, 0}, {{-0.21, -0.21, 0}, {0.21, 0.21, 0.26}}, 0, true},
    {"wheel",
     {0.2, 0, 0},
     {0.32, 0.08, 0},
     {{-INFINITY, -INFINITY, -0.11}, {INFINITY, INFINITY, 0.14}},
     0,
     true},
    {"wet-sand", {0, 0, 0.05}, {0, 0, 0}, {{-0.12, -0.12, 0}, {0.12, 0.12, 0.1}}, 0, true},
    {"kiln", {0, 0.02, 0}, {0, 0.04, 0}, {{-0.08, -INFINITY, -0.08}, {0.08, INFINITY, 0.08}}, 2500, true},
    {"winnower", {0.15, 0, 0.15}, {0, 0, 0}, {{-0.05, -0.03, 0}, {0.33, 0.03, 0.32}}, 0, true},
};

/* Their walls close on a sample that takes all the room. */
static const char *const full_builtins[] = {"shear-cell", "triaxial", "compaction"};

/* Their particles are not spheres, which check_free takes them for. Shapes have tests of their own below. */
static const char *const shaped_builtins[] = {"tablets", "gravel", "crush"};

static void check_free(const builtin *scene, const double centre[3], double radius, const pt_particle *others,
                       size_t count) {
    for (int axis = 0; axis < 3; axis++)
        assert_true(centre[axis] - radius > scene->walls.min[axis] &&
                    centre[axis] + radius < scene->walls.max[axis]);
    for (size_t k = 0; k < count; k++) {
        double squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double apart = fabs(centre[axis] - others[k].position[axis]);
            const double nearest = fmin(apart, fabs(scene->period[axis] - apart));
            squared += nearest * nearest;
        }
        if (sqrt(squared) < radius + others[k].radius)
            give_up("in %s, particle %u is overlapped", scene->name, others[k].id);
    }
}

static void check_clump(trial run, const builtin *scene, uint32_t wanted) {
    const pt_scene_info *info = pt_scene_describe(run.scene);
    const size_t before = frame_of(run).count;
    const uint32_t highest = before > 0 ? particle_of(run, before - 1).id : 0;
    MUST(pt_sim_add_clump, run.sim, scene->near, wanted);
    const pt_frame frame = frame_of(run);
    assert_in_range(frame.count, before + 1, before + wanted);
    pt_particle ball = {0};
    double radius = 0;
    const bool has_ball = pt_sim_ball(run.sim, ball.position, &radius);
    ball.radius = (float)radius;
    for (size_t k = before; k < frame.count; k++) {
        const pt_particle *grain = &frame.particles[k];
        assert_int_equal(grain->id, highest + 1 + (k - before));
        assert_true(grain->radius >= info->min_radius && grain->radius <= info->max_radius && !grain->frozen);
        check_free(scene, grain->position, grain->radius, frame.particles, k);
        check_free(scene, grain->position, grain->radius, &ball, has_ball);
    }
}

static void check_ball(trial run, const builtin *scene) {
    const double asked = 8 * pt_scene_describe(run.scene)->max_radius;
    pt_error error;
    assert_int_equal(pt_sim_add_ball(run.sim, scene->near, asked, &error),
                     scene->fits_ball ? PT_OK : PT_BAD_INPUT);
    double centre[3];
    double radius = 0;
    assert_int_equal(pt_sim_ball(run.sim, centre, &radius), scene->fits_ball);
    if (!scene->fits_ball)
        return;
    assert_true(radius > 0 && radius <= asked);
    const pt_frame frame = frame_of(run);
    check_free(scene, centre, radius, frame.particles, frame.count);
}

TEST(a_clump_and_the_ball_find_free_room_in_every_built_in_scene) {
    assert_null(
        pt_builtin_at(PT_COUNT_OF(builtins) + PT_COUNT_OF(full_builtins) + PT_COUNT_OF(shaped_builtins)));
    for (const builtin *scene = builtins; scene < builtins + PT_COUNT_OF(builtins); scene++) {
        const trial run = start(load_file(scene->name, NULL));
        advance(run, scene->settling + 5);
        check_clump(run, scene, 100);

        check_ball(run, scene);
        check_clump(run, scene, 100);
        advance(run, 5);
        stop(run);
    }
}

TEST(a_full_cell_has_no_room_for_a_clump_or_the_ball) {
    for (size_t k = 0; k < PT_COUNT_OF(full_builtins); k++) {
        const trial run = start(load_file(full_builtins[k], NULL));
        const double near[3] = {0.02, 0.02, 0.02};
        pt_error error;
        assert_int_equal(pt_sim_add_clump(run.sim, near, 100, &error), PT_BAD_INPUT);
        assert_int_equal(pt_sim_add_ball(run.sim, near, 0.02, &error), PT_BAD_INPUT);
        advance(run, 5);
        stop(run);
    }
}

#define TANK "walls.tank={box: {min: [-0.05, -0.05, -0.05], max: [0.05, 0.05, 0.05]}}"

TEST(in_open_room_a_clump_is_at_rest_where_it_was_asked_for) {
    const double near[3] = {0.02, -0.01, 0.02};
    const uint32_t counts[] = {1, 2, 4, 30, 100, 500};
    for (size_t c = 0; c < PT_COUNT_OF(counts); c++) {
        const trial run =
            start_lab(SET(TANK, "particles.a={radius: 1e-3, positions: [[0, 0, 0]], velocity: [0, 0, 1]}",
                          "particles.b={radius: 2e-3, positions: [[0, 0, -0.01]], frozen: true}"));
        MUST(pt_sim_add_clump, run.sim, near, counts[c]);
        const pt_frame frame = frame_of(run);
        assert_int_equal(frame.count, 2 + counts[c]);
        for (const pt_particle *grain = frame.particles + 2; grain < frame.particles + frame.count; grain++) {
            assert_true(distance_between(grain->position, near) < 2 * GRAIN_RADIUS * cbrt(counts[c]));
            assert_true(grain->radius == (float)GRAIN_RADIUS && !grain->frozen);
            assert_true(grain->velocity[0] == 0 && grain->velocity[1] == 0 && grain->velocity[2] == 0);
        }
        stop(run);
    }
}

TEST(the_id_of_a_lost_grain_is_not_given_out_again) {
    const trial run =
        start_lab(SET("dt=1e-6", "particles.a={radius: 1e-3, positions: [[0, 0, 0]]}",
                      "particles.b={radius: 1e-3, positions: [[0, 0, 0.0999]], velocity: [0, 0, 1]}"));
    advance(run, 200);
    MUST(pt_sim_add_clump, run.sim, XYZ(0, 0, 0.05), 1);
    assert_int_equal(stats_of(run).lost, 1);
    assert_int_equal(particle_of(run, 1).id, 3);
    stop(run);
}

TEST(the_inside_of_an_obstacle_is_no_room) {
    const trial run = start_lab(SET(TANK, "walls.rock={sphere: {center: [0, 0, 0], radius: 0.02}}",
                                    "particles.a={radius: 1e-3, positions: [[0, 0, 0.04]]}"));
    MUST(pt_sim_add_clump, run.sim, XYZ(0, 0, 0), 1);
    assert_true(distance_between(particle_of(run, 1).position, XYZ(0, 0, 0)) > 0.02 + GRAIN_RADIUS);
    stop(run);
}

TEST(the_inside_of_a_closed_mesh_is_no_room) {
    const char *const sources[] = {"particles.a={radius: 1e-3, positions: [[0.04, 0, 0]]}",
                                   "emitters.a={radius: 1e-3, count_rate: 1, count: 1, region: {sphere: "
                                   "{center: [0.04, 0, 0], radius: 0.005}}}"};
    for (size_t k = 0; k < PT_COUNT_OF(sources); k++) {
        const trial run = start_lab(
            SET(TANK, "walls.shaft={mesh: {file: builtin:blade.stl, scale: 0.005, translate: [0, 0, -0.3]}}",
                sources[k]));
        MUST(pt_sim_add_clump, run.sim, XYZ(0, 0, 0), 1);
        const pt_particle added = particle_of(run, frame_of(run).count - 1);
        assert_true(hypot(added.position[0], added.position[1]) > 0.0139 + GRAIN_RADIUS);
        stop(run);
    }
}

static const char rod[] = "shapes.rod={spheres: [[-4e-3, 0, 0, 1e-3], [-2e-3, 0, 0, 1e-3], [0, 0, 0, 1e-3], "
                          "[2e-3, 0, 0, 1e-3], [4e-3, 0, 0, 1e-3]]}";

TEST(a_batch_has_the_shapes_of_the_scene) {
    const trial run = start_lab(SET(TANK, rod, "particles.a={shape: rod, positions: [[0, 0, 0]]}"));
    MUST(pt_sim_add_clump, run.sim, XYZ(0, 0, 0), 30);
    assert_int_equal(stats_of(run).count, 31);
    assert_int_equal(stats_of(run).contacts, 0);
    assert_true(particle_of(run, 30).radius == particle_of(run, 0).radius);
    stop(run);
}

TEST(a_batch_has_whole_pellets) {
    const trial run =
        start_lab(SET(TANK, rod, "bonds=[{name: glue, young: 1e7, poisson: 0.3}]", "shapes.rod.bonds=glue",
                      "particles.a={shape: rod, positions: [[0, 0, 0]]}"));
    MUST(pt_sim_add_clump, run.sim, XYZ(0, 0, 0), 30);
    assert_int_equal(particle_of(run, 31 * 5 - 1).id, 31 * 5);
    pt_scene *saved = load_file(save(run, "pellets.snap"), NULL);
    assert_int_equal(saved->state.bond_count, 31 * 4);
    const trial restarted = start(saved);
    const pt_view view = pt_scene_view(saved);
    MUST_REFUSE("'glue'", pt_sim_save_scene, restarted.sim, &view, scratch_path("pellets.yaml"));
    stop(restarted);
    stop(run);
}

TEST(the_ball_keeps_clear_of_the_spheres_of_a_clump) {
    const trial run = start_lab(SET(TANK, rod, "particles.a={shape: rod, positions: [[0, 0, 0]]}"));
    double centre[3];
    double radius = 0;
    MUST(pt_sim_add_ball, run.sim, XYZ(0.007, 0, 0), 0.003);
    assert_true(pt_sim_ball(run.sim, centre, &radius));
    assert_true(distance_between(centre, XYZ(0.004, 0, 0)) >= radius + GRAIN_RADIUS);
    stop(run);
}

static void note_patch(const pt_patch *patch, void *context) {
    double *found = context; /* the balls, the other spheres, and the greatest x of those */
    found[patch->is_ball ? 0 : 1] += patch->radius > 0;
    found[2] = patch->is_ball ? found[2] : fmax(found[2], patch->centre[0]);
}

TEST(a_replicated_scene_has_one_ball_and_its_other_walls_in_every_tile) {
    const trial run = start_lab(SET("domain={min: [0, 0, 0], max: [0.02, 0.05, 0.05], periodic: [x]}",
                                    "replicate=[4, 1, 1]",
                                    "walls.rock={sphere: {center: [0.05, 0.025, 0.005], radius: 0.002}}",
                                    "particles.a={radius: 1e-3, positions: [[0.01, 0.025, 0.025]]}"));
    MUST(pt_sim_add_ball, run.sim, XYZ(0.04, 0.025, 0.025), 0.005);
    MUST(pt_sim_steer_ball, run.sim, XYZ(0.046, 0.025, 0.025), 0);
    advance(run, (uint64_t)(0.005 / pt_scene_describe(run.scene)->dt));
    for (size_t k = 0; k < 4; k++)
        assert_int_equal(particle_of(run, k).velocity[0] > 0, k == 2);
    double found[3] = {0};
    pt_scene_patches(pt_sim_scene(run.sim), note_patch, found);
    assert_true(found[0] == 1 && found[1] == 4);
    assert_near(found[2], 0.07, 1e-12);
    stop(run);
}

int test_room(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clump_and_the_ball_find_free_room_in_every_built_in_scene),
        cmocka_unit_test(a_full_cell_has_no_room_for_a_clump_or_the_ball),
        cmocka_unit_test(in_open_room_a_clump_is_at_rest_where_it_was_asked_for),
        cmocka_unit_test(the_id_of_a_lost_grain_is_not_given_out_again),
        cmocka_unit_test(the_inside_of_an_obstacle_is_no_room),
        cmocka_unit_test(the_inside_of_a_closed_mesh_is_no_room),
        cmocka_unit_test(a_batch_has_the_shapes_of_the_scene),
        cmocka_unit_test(a_batch_has_whole_pellets),
        cmocka_unit_test(the_ball_keeps_clear_of_the_spheres_of_a_clump),
        cmocka_unit_test(a_replicated_scene_has_one_ball_and_its_other_walls_in_every_tile),
    };
    return cmocka_run_group_tests_name("room", tests, NULL, NULL);
}
