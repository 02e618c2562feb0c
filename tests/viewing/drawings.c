/* Pictures that are drawn with no graphics library. */
#include "tests/support/trial.h"
#include "tests/viewing/subjects.h"

/* From -y, with x to the right and z up. At y = 0, a pixel is a millimetre. */
#define WIDTH 120
#define HEIGHT 100
#define BYTES ((size_t)3 * WIDTH * HEIGHT)
#define FRONT_VIEW "view={target: [0, 0, 0], azimuth: -90, elevation: 0, distance: 0.5, fov: 11.421186}"
#define BOULDER "particles.a={radius: 0.01, positions: [[0.02, 0, 0.03]]}"

static const uint8_t *draw_view(trial run, pt_view view) {
    uint8_t *pixels = take(BYTES, 1);
    MUST(pt_sim_draw, run.sim, &view, (pt_size){WIDTH, HEIGHT}, pixels);
    return pixels;
}

static const uint8_t *draw(trial run) {
    return draw_view(run, pt_scene_view(run.scene));
}

static const uint8_t *draw_lab(const char *const *overrides) {
    const trial run = start_lab(overrides);
    const uint8_t *pixels = draw(run);
    stop(run);
    return pixels;
}

/* The one whose bottom left corner is so many millimetres from the middle. */
static const uint8_t *pixel_at(const uint8_t *pixels, int x, int z) {
    return pixels + (ptrdiff_t)3 * ((HEIGHT / 2 - 1 - z) * WIDTH + WIDTH / 2 + x);
}

/* Over that of the dark background. */
static int light_at(const uint8_t *pixels, int x, int z) {
    const uint8_t *pixel = pixel_at(pixels, x, z);
    return pixel[0] + pixel[1] + pixel[2] - (19 + 22 + 28);
}

static int lit_count(const uint8_t *pixels) {
    int count = 0;
    for (int z = -HEIGHT / 2; z < HEIGHT / 2; z++)
        for (int x = -WIDTH / 2; x < WIDTH / 2; x++)
            count += light_at(pixels, x, z) != 0;
    return count;
}

TEST(an_empty_scene_is_its_background) {
    assert_int_equal(lit_count(draw_lab(NULL)), 0);
    const uint8_t *pixels = draw_lab(SET("view.background=light"));
    for (size_t k = 0; k < BYTES; k++)
        assert_int_equal(pixels[k], 255);
}

TEST(a_grain_is_where_the_view_puts_it_and_is_lit_from_above) {
    const uint8_t *pixels = draw_lab(SET(FRONT_VIEW, BOULDER));
    assert_in_range(lit_count(pixels), 314, 314 + 32); /* its area, and half of its rim */
    assert_true(light_at(pixels, 11, 30) > 0 && light_at(pixels, 28, 30) > 0);
    assert_true(light_at(pixels, 20, 37) > light_at(pixels, 20, 22) + 50);
}

/* Without light, the shades would be those of the palette. Light keeps the ratios of their parts. */
TEST(a_grain_has_the_colour_of_its_place_on_the_bar) {
    for (int shade = 0; shade < PT_SHADES; shade += 85) {
        const uint8_t *pixels = draw_lab(
            SET(FRONT_VIEW, BOULDER, text("particles.a.velocity=[%d, 0, 0]", shade), "view.range=[0, 255]"));
        const uint8_t *seen = pixel_at(pixels, 23, 24); /* far from the highlight */
        const pt_colour own = pt_to_display(pt_colour_of_shade(PT_FIELD_SPEED, shade));
        assert_near(seen[0], seen[1] * own.r / own.g, 2);
        assert_near(seen[2], seen[1] * own.b / own.g, 2);
    }
}

/* Its edge is all but straight, and halves a column of pixels. */
TEST(edges_are_smooth) {
    const uint8_t *pixels =
        draw_lab(SET(FRONT_VIEW, "particles.a={radius: 0.04, positions: [[0.0405, 0, 0]]}"));
    assert_int_equal(light_at(pixels, -1, 0), 0);
    assert_relative(light_at(pixels, 0, 0), light_at(pixels, 1, 0) / 2.0, 0.15);
}

TEST(a_neighbour_shades_a_grain_unless_occlusion_is_off) {
    const char *above = "particles.b={radius: 0.01, positions: [[0.02, -0.004, 0.05]]}";
    const int alone = light_at(draw_lab(SET(FRONT_VIEW, BOULDER)), 20, 37);
    assert_true(light_at(draw_lab(SET(FRONT_VIEW, BOULDER, above)), 20, 37) < alone - 20);
    assert_int_equal(light_at(draw_lab(SET(FRONT_VIEW, BOULDER, above, "view.occlusion=false")), 20, 37),
                     alone);
}

TEST(the_clip_plane_leaves_out_grains) {
    assert_memory_equal(
        draw_lab(SET(FRONT_VIEW, BOULDER, "particles.b={radius: 0.01, positions: [[-0.02, 0, 0]]}",
                     "view.clip={point: [0, 0, 0], normal: [-1, 0, 0]}")),
        draw_lab(SET(FRONT_VIEW, BOULDER)), BYTES);
}

/* Each is 40 mm wide, and has no rim or crease across its middle. */
static const char *const walls[] = {
    "box: {min: [-0.02, -0.001, -0.02], max: [0.02, 0.001, 0.02]}",
    "sphere: {center: [0, 0, 0], radius: 0.02}",
    "disk: {center: [0, 0, 0], normal: [0, 1, 0], radius: 0.02}",
    "cylinder: {from: [0, 0, -0.02], to: [0, 0, 0.02], radius: 0.02}",
};

TEST(a_wall_is_glass_or_an_outline_or_hidden) {
    for (size_t k = 0; k < PT_COUNT_OF(walls); k++) {
        const char *wall = text("walls.w={%s}", walls[k]);
        const uint8_t *glass = draw_lab(SET(FRONT_VIEW, wall));
        const uint8_t *outline = draw_lab(SET(FRONT_VIEW, wall, "view.walls=outline"));
        assert_in_range(light_at(glass, 0, 0), 5, 100);
        assert_int_equal(light_at(glass, 22, 0), 0);
        assert_int_equal(light_at(outline, 0, 0), 0);
        assert_true(light_at(outline, 19, 0) > 100 && light_at(outline, -20, 0) > 100);
        assert_int_equal(lit_count(draw_lab(SET(FRONT_VIEW, wall, "view.walls=hidden"))), 0);
    }
}

TEST(a_grain_hides_the_walls_behind_it_and_not_those_in_front) {
    for (size_t k = 0; k < PT_COUNT_OF(walls); k++)
        for (int side = -1; side <= 1; side += 2) {
            const char *grain = text("particles.a={radius: 0.01, positions: [[0.02, %g, 0]]}", 0.04 * side);
            const uint8_t *bare = draw_lab(SET(FRONT_VIEW, grain));
            const uint8_t *walled = draw_lab(SET(FRONT_VIEW, grain, text("walls.w={%s}", walls[k])));
            for (int x = 16; x < 20; x += 3) /* glass, and the outline */
                assert_int_equal(light_at(walled, x, 0) == light_at(bare, x, 0), side < 0);
        }
}

/* Its diagonal passes through the middles of samples, and the glass is all but even. */
TEST(the_triangles_of_a_mesh_leave_no_seams) {
    write_text(scratch_path("square.obj"), "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nf 1 2 3\nf 1 4 3\n");
    const uint8_t *pixels = draw_lab(
        SET(FRONT_VIEW, text("walls.w={mesh: {file: %s, scale: 0.02}}", scratch_path("square.obj"))));
    assert_true(light_at(pixels, 0, 0) > 20);
    for (int z = -18; z < 18; z++)
        for (int x = -18; x < 18; x++)
            assert_int_equal(light_at(pixels, x, z), light_at(pixels, 0, 0));
}

/* The far edge is 0.11 m away and 2.2 mm down, which is 10 pixels. */
TEST(a_floor_may_reach_behind_the_eye) {
    const uint8_t *pixels = draw_lab(SET(FRONT_VIEW, "view.distance=0.01",
                                         "walls.w={plane: {point: [0, 0, -0.0022], normal: [0, 0, 1]}}"));
    assert_int_equal(light_at(pixels, 0, -9), 0);
    for (int x = -WIDTH / 2; x < WIDTH / 2; x++)
        for (int z = -HEIGHT / 2; z < -11; z++)
            assert_int_equal(light_at(pixels, x, z), 64 + 69 + 79 - (19 + 22 + 28));
}

TEST(walls_are_drawn_where_and_while_they_are) {
    for (size_t k = 0; k < PT_COUNT_OF(walls); k++) {
        const trial run = start_lab(
            SET(FRONT_VIEW, "dt=1e-3",
                text("walls.w={%s, motion: {translate: {velocity: [3, 0, 0]}}, until: 0.015}", walls[k])));
        advance(run, 10);
        const uint8_t *pixels = draw(run);
        assert_int_equal(light_at(pixels, 0, 0), 0);
        assert_true(light_at(pixels, 30, 0) > 0);
        advance(run, 10);
        assert_int_equal(lit_count(draw(run)), 0);
        stop(run);
    }
}

static trial start_builtin(const char *name, pt_sim_def def) {
    const pt_scene_def scene_def = {.source = name, .count = 200, .count_is_optional = true};
    pt_scene *scene = NULL;
    MUST(pt_scene_load, &scene_def, &scene);
    return start_with(scene, def);
}

/* Meshes, clumps, bonds and driven walls. */
TEST(every_back_end_draws_the_same_bytes_and_drawing_changes_nothing) {
    static const char *const names[] = {"mixer", "tablets", "crush", "wheel"};
    static const pt_field fields[] = {PT_FIELD_LOAD, PT_FIELD_LAYER, PT_FIELD_FRAGMENT};
    pt_sim_def on_cpu = pt_default_sim_def();
    on_cpu.backend = PT_BACKEND_CPU;
    on_cpu.threads = 2;
    on_cpu.block_size = 32;
    for (size_t k = 0; k < PT_COUNT_OF(names); k++) {
        const trial run = start_builtin(names[k], tested_def());
        const trial twin = start_builtin(names[k], on_cpu);
        pt_view view = pt_scene_view(run.scene);
        for (size_t field = 0; field < PT_COUNT_OF(fields); field++) {
            advance(run, 5);
            view.color = fields[field];
            assert_true(lit_count(draw_view(run, view)) > 500);
        }
        advance(twin, 5 * PT_COUNT_OF(fields));
        assert_true(same_bytes(read_bytes(save(run, "drawn.snap")), read_bytes(save(twin, "twin.snap"))));
        assert_memory_equal(draw(run), draw(twin), BYTES);
        stop(run);
        stop(twin);
    }
}

TEST(the_least_and_longest_sizes_fill_just_their_bytes) {
    static const pt_size sizes[] = {{1, 1}, {PT_MAX_PICTURE_SIZE, 1}, {1, PT_MAX_PICTURE_SIZE}, {7, 3}};
    const trial run = start_builtin("hopper", tested_def());
    const pt_view view = pt_scene_view(run.scene);
    for (size_t k = 0; k < PT_COUNT_OF(sizes); k++) {
        const size_t bytes = 3 * (size_t)sizes[k].width * (size_t)sizes[k].height;
        uint8_t *pixels = take(bytes + 1, 1);
        MUST(pt_sim_draw, run.sim, &view, sizes[k], pixels);
        assert_true(pixels[2] > 0 && pixels[bytes - 1] > 0 && pixels[bytes] == 0);
    }
    stop(run);
}

TEST(bad_sizes_and_views_are_refused) {
    static const pt_size sizes[] = {{0, 9}, {9, -1}, {PT_MAX_PICTURE_SIZE + 1, 9}, {9, INT32_MAX}};
    const trial run = start_lab(SET(FRONT_VIEW, BOULDER));
    const pt_view view = pt_scene_view(run.scene);
    for (size_t k = 0; k < PT_COUNT_OF(sizes); k++)
        MUST_REFUSE("1 to 4096 pixels", pt_sim_draw, run.sim, &view, sizes[k], NULL);
    pt_view bad;
    const struct {
        const char *cause;
        double *member, value;
    } faults[] = {{"fov", &bad.fov, 0},
                  {"fov", &bad.fov, NAN},
                  {"azimuth", &bad.azimuth, NAN},
                  {"target", &bad.target[1], INFINITY},
                  {"distance", &bad.distance, -1}};
    for (size_t k = 0; k < PT_COUNT_OF(faults); k++) {
        bad = view;
        *faults[k].member = faults[k].value;
        MUST_REFUSE(faults[k].cause, pt_sim_draw, run.sim, &bad, (pt_size){9, 9}, NULL);
    }
    bad = view;
    bad.color = PT_MAX_FIELDS;
    MUST_REFUSE("field", pt_sim_draw, run.sim, &bad, (pt_size){9, 9}, NULL);
    assert_true(lit_count(draw(run)) > 0);
    stop(run);
}

int test_drawings(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_empty_scene_is_its_background),
        cmocka_unit_test(a_grain_is_where_the_view_puts_it_and_is_lit_from_above),
        cmocka_unit_test(a_grain_has_the_colour_of_its_place_on_the_bar),
        cmocka_unit_test(edges_are_smooth),
        cmocka_unit_test(a_neighbour_shades_a_grain_unless_occlusion_is_off),
        cmocka_unit_test(the_clip_plane_leaves_out_grains),
        cmocka_unit_test(a_wall_is_glass_or_an_outline_or_hidden),
        cmocka_unit_test(a_grain_hides_the_walls_behind_it_and_not_those_in_front),
        cmocka_unit_test(the_triangles_of_a_mesh_leave_no_seams),
        cmocka_unit_test(a_floor_may_reach_behind_the_eye),
        cmocka_unit_test(walls_are_drawn_where_and_while_they_are),
        cmocka_unit_test(every_back_end_draws_the_same_bytes_and_drawing_changes_nothing),
        cmocka_unit_test(the_least_and_longest_sizes_fill_just_their_bytes),
        cmocka_unit_test(bad_sizes_and_views_are_refused),
    };
    return cmocka_run_group_tests_name("drawings", tests, NULL, NULL);
}
