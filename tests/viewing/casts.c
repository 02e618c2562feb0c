/* What a cast and a pick find, from awkward places. */
#include "tests/viewing/plain_rays.h"
#include "tests/viewing/subjects.h"

/* Half of its volume is grains, and it is forty deep along y. */
#define DEEP_BED                                                                                             \
    "particles.bed={count: 1440, radius: {uniform: [0.9e-3, 0.98e-3]}, pattern: lattice, spin: [30, -50, "   \
    "20], random_velocity: 1, fill: {box: {min: [0, 0, 0], max: [0.012, 0.08, 0.012]}}}"

/* Against the plain rays, and bit for bit against the CPU, whose threads do not share out a grain. */
static picture check_cast(trial run, pt_cast_def def) {
    def.smallest_marked = 3;
    const picture seen = cast_picture(run, def);
    check_against_plain_rays(run, seen);

    pt_sim_def on_cpu = pt_default_sim_def();
    on_cpu.backend = PT_BACKEND_CPU;
    on_cpu.threads = 2;
    on_cpu.block_size = 32;
    trial twin = {0};
    MUST(pt_sim_create, run.scene, &on_cpu, &twin.sim);
    advance(twin, pt_sim_describe(run.sim).step);
    assert_same_picture(seen, cast_picture(twin, def), "against the CPU");
    stop(twin);
    return seen;
}

static size_t check_hits(trial run, pt_camera camera) {
    return hit_count(check_cast(run, cast_def_of(run, camera)));
}

/* Along the lattice, rays pass between the grains to every depth. Askew, the first layers hide the rest. */
TEST(a_deep_bed_shows_the_nearest_grain_at_every_sample) {
    const trial run = start_lab(SET(DEEP_BED));
    const double middle[3] = {0.006, 0.04, 0.006};
    assert_true(check_hits(run, camera_at(XYZ(0.006, -0.2, 0.006), middle, 1400, 91, 77)) > 4000);
    assert_true(check_hits(run, camera_at(XYZ(0.03, -0.2, 0.02), middle, 2000, 101, 67)) > 4000);
    assert_true(check_hits(run, camera_at(XYZ(0.008, 0.1, 0.007), middle, 200, 83, 59)) > 4000);
    stop(run);
}

/* The sheet has no holes and is drawn first. The boulder's centre is in a later slab, and only a hundredth of
 * a millimetre of it stands proud. Its window has under 65,536 samples, and then more. */
TEST(a_grain_that_is_all_but_hidden_still_shows) {
    const double radii[] = {2e-3, 5e-3};
    const char *sheet = "";
    for (int x = -8; x <= 8; x++)
        for (int z = -7; z <= 7; z++)
            sheet = text("%s[%g, 1e-3, %g],", sheet, 5e-4 * x, 5e-4 * z);
    for (size_t k = 0; k < PT_COUNT_OF(radii); k++) {
        const trial run =
            start_lab(SET(text("particles.a={radius: %g, frozen: true, positions: [[0, %g, 0]]}", radii[k],
                               radii[k] - 1e-5),
                          text("particles.sheet={radius: 1e-3, frozen: true, positions: [%s]}", sheet)));
        pt_cast_def def = cast_def_of(run, camera_at(XYZ(0, -0.1, 0), XYZ(0, 0, 0), 4000, 275, 243));
        def.chosen_id = 1;
        assert_true(is_chosen(sample_at(check_cast(run, def), XYZ(0, 0, 0))));
        stop(run);
    }
}

TEST(the_eye_may_be_between_grains_or_inside_one) {
    const trial run = start_lab(SET(DEEP_BED));
    const pt_particle host = particle_of(run, 700);
    assert_true(check_hits(run, camera_at(XYZ(0.006, 0.04, 0.006), XYZ(0.01, 0.08, 0), 25, 85, 63)) > 4000);
    pt_cast_def def = cast_def_of(run, camera_at(host.position, XYZ(0, 0, 0), 40, 61, 45));
    def.chosen_id = host.id;
    assert_true(hit_count(check_cast(run, def)) > 2000);
    stop(run);
}

/* One sphere at a time, all round the eye: behind it, across its plane, and over each edge and corner. */
TEST(a_sphere_may_cross_the_plane_of_the_eye_or_the_edge_of_the_picture) {
    const trial run = start_lab(SET("particles.a={radius: 0.01, positions: [[0, 0, 0]], spin: [1, 2, 3]}"));
    const double distances[] = {0.0101, 0.014, 0.03};
    size_t partly_seen = 0;
    for (int k = 0; k < 90; k++) {
        const double height = 1 - (2 * k + 1) / 90.0;
        const double ring = sqrt(1 - height * height);
        const double away = distances[k % 3];
        const double eye[3] = {away * ring * cos(2.4 * k), away * ring * sin(2.4 * k), away * height};
        const pt_camera camera = camera_at(eye, XYZ(eye[0] + 0.1, eye[1] + 1, eye[2] + 0.2), 9, 37, 29);
        const picture seen = cast_picture(run, cast_def_of(run, camera));
        check_against_plain_rays(run, seen);
        partly_seen += hit_count(seen) > 0 && hit_count(seen) < (size_t)37 * 29;
    }
    assert_true(partly_seen > 40);
    stop(run);
}

/* They are 20,000 radii from the eye, where the usual quadratic has no digits left in single precision. */
TEST(tiny_far_spheres_far_from_the_origin_keep_their_shape) {
    const trial run = start_lab(SET("domain={min: [-1000, -1000, -1000], max: [1000, 1000, 1000]}",
                                    "particles.a={count: 60, radius: 1e-4, fill: {sphere: {center: [700, "
                                    "-800, 900], radius: 1e-3}}}"));
    const double eye[3] = {701.2, -801.28, 900.96};
    assert_true(check_hits(run, camera_at(eye, XYZ(700, -800, 900), 8e4, 93, 85)) > 1500);
    assert_in_range(check_hits(run, camera_at(eye, XYZ(700, -800, 900), 6e3, 13, 11)), 1, 40);
    stop(run);
}

TEST(a_sphere_may_fill_the_picture) {
    const trial run = start_lab(SET("particles.a={radius: 0.02, positions: [[0, 0, 0]], spin: [0, 0, 9]}"));
    assert_int_equal(check_hits(run, camera_at(XYZ(0, -0.025, 0.001), XYZ(0, 0, 0), 400, 301, 259)),
                     301 * 259);
    stop(run);
}

/* The GPU draws a window of up to 16 samples with one thread, up to 16,384 with a warp, and more with a large
 * crew; over 65,536, it does not ask whether it is hidden. These are about 3, 20, 110, 180 and 300 across. */
TEST(windows_of_every_size_are_drawn_in_one_picture) {
    const char *front = "fill: {box: {min: [-0.03, -0.02, -0.025], max: [0.03, 0, 0.025]}}";
    const trial run = start_lab(SET(
        "domain={min: [-1, -1, -1], max: [1, 1, 1]}",
        "particles.a={radius: 0.04, positions: [[-0.02, 0.15, 0.01], [0.025, 0.16, -0.01]], frozen: true}",
        "particles.b={radius: 0.018, positions: [[-0.035, 0.06, 0.02], [0.04, 0.06, 0]], spin: [0, 0, 50]}",
        "particles.c={radius: 0.009, positions: [[0.02, 0.02, 0.02], [-0.02, 0.02, 0]], spin: [40, 0, 0]}",
        text("particles.d={count: 40, radius: 1.3e-3, spin: [0, 30, 0], %s}", front),
        text("particles.e={count: 80, radius: 1.7e-4, %s}", front)));
    assert_true(check_hits(run, camera_at(XYZ(0, -0.2, 0), XYZ(0, 0, 0), 1350, 413, 331)) > 100000);
    stop(run);
}

TEST(any_size_of_picture_will_do) {
    const uint32_t sizes[][2] = {{1, 1}, {1, 70}, {70, 1}, {7, 9}, {8, 8}, {65, 15}, {9, 7}};
    const trial run = start_lab(SET(DEEP_BED));
    for (size_t k = 0; k < PT_COUNT_OF(sizes); k++)
        assert_true(check_hits(run, camera_at(XYZ(0.02, -0.1, 0.015), XYZ(0.006, 0.02, 0.006), 300,
                                              sizes[k][0], sizes[k][1])) > 0);
    stop(run);
}

static void clip(pt_cast_def *def, const double point[3], const double normal[3]) {
    def->view.clipped = true;
    memcpy(def->view.clip_point, point, sizeof def->view.clip_point);
    memcpy(def->view.clip_normal, normal, sizeof def->view.clip_normal);
}

TEST(the_clip_plane_leaves_out_whole_grains) {
    const trial run = start_lab(SET(DEEP_BED));
    pt_cast_def def = cast_def_of(run, camera_at(XYZ(0.05, -0.03, 0.04), XYZ(0, 0.04, 0), 150, 77, 53));
    const size_t whole = hit_count(cast_picture(run, def));
    clip(&def, XYZ(0.006, 0.03, 0.006), XYZ(1, -2, 3));
    assert_in_range(hit_count(check_cast(run, def)), 100, whole - 100);
    clip(&def, XYZ(0, 0, -1), XYZ(0, 0, 1));
    assert_int_equal(hit_count(check_cast(run, def)), 0);
    stop(run);
}

TEST(the_chosen_grain_is_flagged) {
    const trial run = start_lab(SET("particles.a={radius: 1e-3, positions: [[0, 0, 0], [1e-3, 3e-3, 0]]}"));
    pt_cast_def def = cast_def_of(run, camera_at(XYZ(0, -0.02, 0), XYZ(0, 0, 0), 200, 45, 27));
    def.chosen_id = 2;
    assert_true(is_chosen(sample_at(check_cast(run, def), XYZ(1.5e-3, 3e-3, 0))));
    stop(run);
}

/* The sphere of a clump's volume would fill the gap between the arms of this corner. */
TEST(a_clump_is_drawn_as_its_spheres_and_picked_as_one) {
    const trial run =
        start_lab(SET("shapes.corner={spheres: [[0, 0, 0, 1e-3], [2e-3, 0, 0, 1e-3], [0, 0, 2e-3, 1e-3]]}",
                      "particles.a={radius: 1e-3, positions: [[-5e-3, 0, 0]]}",
                      "particles.b={shape: corner, positions: [[0, 0, 0], [6e-3, 0, 0]]}"));
    pt_cast_def def = cast_def_of(run, camera_at(XYZ(0, -0.1, 0), XYZ(0, 0, 0), 1000, 200, 80));
    def.chosen_id = 3;
    const picture seen = cast_picture(run, def);
    const double offsets[][2] = {{-2e-3 / 3, -2e-3 / 3}, {4e-3 / 3, -2e-3 / 3}, {-2e-3 / 3, 4e-3 / 3}};
    for (uint32_t clump = 2; clump <= 3; clump++) {
        const double centre = particle_of(run, clump - 1).position[0];
        for (size_t k = 0; k < PT_COUNT_OF(offsets); k++) {
            const double x = centre + offsets[k][0];
            const uint64_t sample = sample_at(seen, XYZ(x, 0, offsets[k][1]));
            uint32_t id = 0;
            MUST(pt_sim_pick, run.sim, &def, 100 + 1e4 * x, 40 + 1e4 * offsets[k][1], &id);
            assert_int_equal(id, clump);
            assert_near(depth_of(sample), 0.099, 2e-5);
            assert_int_equal(is_chosen(sample), clump == def.chosen_id);
        }
        assert_true(sample_at(seen, XYZ(centre + 6e-4, 0, 6e-4)) == NO_HIT);
    }
    stop(run);
}

/* A wide skin keeps the lost grain in the arrays, as there is no rebuild to drop it. */
TEST(a_grain_that_has_left_the_domain_is_not_seen) {
    pt_sim_def wide = tested_def();
    wide.skin = 2;
    const trial run = start_with(
        load_file(scene_path("lab"),
                  SET("dt=1e-6", "particles.a={radius: 1e-3, positions: [[0, 0.004, 0.099]]}",
                      "particles.b={radius: 1e-3, positions: [[0, 0, 0.0999]], velocity: [0, 0, 1]}")),
        wide);
    const pt_cast_def def = cast_def_of(run, camera_at(XYZ(0, -0.02, 0.1), XYZ(0, 0, 0.1), 200, 35, 43));
    assert_true(sample_at(check_cast(run, def), XYZ(0, 0, 0.1005)) != NO_HIT);
    advance(run, 150);
    assert_true(sample_at(check_cast(run, def), XYZ(0, 0, 0.1005)) == NO_HIT);
    assert_int_equal(pt_sim_describe(run.sim).rebuilds, 1);
    stop(run);
}

TEST(a_scene_with_no_grains_is_blank_in_every_field) {
    const trial run = start_lab(SET(FLOOR));
    pt_cast_def def = cast_def_of(run, camera_at(XYZ(0, -0.1, 0.1), XYZ(0, 0, 0), 20, 19, 10));
    for (def.view.color = 0; def.view.color < PT_FIELD_COUNT; def.view.color++) {
        const picture seen = check_cast(run, def);
        assert_int_equal(hit_count(seen), 0);
        assert_true(seen.cast.range[0] > seen.cast.range[1]);
    }
    stop(run);
}

TEST(a_camera_that_cannot_see_is_refused) {
    const trial run = start_lab(NULL);
    const pt_cast_def sound = cast_def_of(run, camera_at(XYZ(0, -0.1, 0), XYZ(0, 0, 0), 20, 8, 8));
    pt_cast_def defs[] = {sound, sound, sound, sound};
    defs[0].camera.width = 0;
    defs[1].camera.height = 32769;
    defs[2].camera.focal = NAN;
    defs[3].view.color = PT_MAX_FIELDS;
    for (size_t k = 0; k < PT_COUNT_OF(defs); k++) {
        pt_cast cast;
        uint32_t id = 0;
        MUST_REFUSE("a cast needs", pt_sim_cast, run.sim, &defs[k], &cast);
        MUST_REFUSE("a cast needs", pt_sim_pick, run.sim, &defs[k], 1, 1, &id);
    }
    stop(run);
}

int test_casts(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_deep_bed_shows_the_nearest_grain_at_every_sample),
        cmocka_unit_test(a_grain_that_is_all_but_hidden_still_shows),
        cmocka_unit_test(the_eye_may_be_between_grains_or_inside_one),
        cmocka_unit_test(a_sphere_may_cross_the_plane_of_the_eye_or_the_edge_of_the_picture),
        cmocka_unit_test(tiny_far_spheres_far_from_the_origin_keep_their_shape),
        cmocka_unit_test(a_sphere_may_fill_the_picture),
        cmocka_unit_test(windows_of_every_size_are_drawn_in_one_picture),
        cmocka_unit_test(any_size_of_picture_will_do),
        cmocka_unit_test(the_clip_plane_leaves_out_whole_grains),
        cmocka_unit_test(the_chosen_grain_is_flagged),
        cmocka_unit_test(a_clump_is_drawn_as_its_spheres_and_picked_as_one),
        cmocka_unit_test(a_grain_that_has_left_the_domain_is_not_seen),
        cmocka_unit_test(a_scene_with_no_grains_is_blank_in_every_field),
        cmocka_unit_test(a_camera_that_cannot_see_is_refused),
    };
    return cmocka_run_group_tests_name("casts", tests, NULL, NULL);
}
