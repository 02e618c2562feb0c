/* Distributions of grain size: what is read, drawn, written and refused. */
#include "sim/scene/sizes.h"
#include "sim/base/numbers.h"
#include "tests/support/harness.h"
#include "tests/unit/subjects.h"

#define KEY 7
#define DRAWS 20000

#define SIEVE "diameter: {sieve: [[0.001, 0], [0.002, 0.333], [0.003, 0.333], [0.004, 0.7], [0.008, 1]]}"
#define DISCRETE "radius: {discrete: [[0.001, 0.2], [0.002, 0.333], [0.005, 0.467]]}"

static pt_arena arena;

static bool try_reading(const char *yaml, pt_sizes *sizes, pt_error *error) {
    pt_node *root = NULL;
    return pt_parse_yaml(&arena, yaml, strlen(yaml), (pt_where){"sizes.yaml", 1}, &root, error) &&
           pt_read_sizes(&arena, root, sizes, error);
}

static pt_sizes sizes_of(const char *yaml) {
    pt_sizes sizes;
    pt_error error;
    if (!try_reading(yaml, &sizes, &error))
        give_up("%s: %s", yaml, error.message);
    return sizes;
}

static const char *written(pt_sizes sizes) {
    char *yaml = take(1000, 1);
    FILE *stream = fmemopen(yaml, 1000, "w");
    pt_write_sizes(&sizes, stream);
    fclose(stream);
    return yaml;
}

static void assert_same_draws(pt_sizes a, pt_sizes b) {
    assert_near(a.smallest, b.smallest, 0);
    assert_near(a.largest, b.largest, 0);
    assert_near(pt_mean_cube(&a), pt_mean_cube(&b), 0);
    for (uint64_t index = 0; index < 2000; index++)
        assert_near(pt_draw_radius(&a, KEY, index), pt_draw_radius(&b, KEY, index), 0);
}

static double count_up_to(pt_sizes sizes, uint64_t key, uint64_t draws, double radius) {
    double count = 0;
    for (uint64_t index = 0; index < draws; index++)
        count += pt_draw_radius(&sizes, key, index) <= (float)radius;
    return count;
}

TEST(a_uniform_range_is_even_by_number) {
    const pt_sizes sizes = sizes_of("diameter: {uniform: [0.002, 0.006]}");
    for (uint64_t index = 0; index < 100; index++)
        assert_near(pt_draw_radius(&sizes, KEY, index),
                    (float)(0.001 + (0.003 - 0.001) * pt_uniform(pt_subkey(KEY, index), 0)), 0);
    assert_relative(pt_mean_cube(&sizes), 1e-8, 1e-14);
    assert_string_equal(written(sizes), "radius: {uniform: [0.001, 0.003]}");
    assert_string_equal(written(sizes_of("diameter: 0.002")), "radius: 0.001");
}

/* The chance that a standard normal number lies between two others. */
static double chance(double low, double high) {
    return low + high < 0 ? chance(-high, -low) : (erfc(low * M_SQRT1_2) - erfc(high * M_SQRT1_2)) / 2;
}

TEST(a_lognormal_is_truncated_wherever_its_window_lies) {
    const double sigma = 0.3;
    const double windows[][2] = {{-3, 3}, {-0.5, 1}, {-30, 30}, {8, 12}, {-20, -9}, {1, 1.001}};
    for (size_t k = 0; k < PT_COUNT_OF(windows); k++) {
        const double low = windows[k][0];
        const double high = windows[k][1];
        const pt_sizes sizes =
            sizes_of(text("radius: {lognormal: {median: 1, sigma: %g, min: %.17g, max: %.17g}}", sigma,
                          exp(sigma * low), exp(sigma * high)));
        double mean_place = 0;
        double mean_square = 0;
        for (uint64_t index = 0; index < DRAWS; index++) {
            const float radius = pt_draw_radius(&sizes, KEY, index);
            assert_true(radius >= (float)sizes.smallest && radius <= (float)sizes.largest);
            const double place = chance(low, log((double)radius) / sigma) / chance(low, high);
            mean_place += place / DRAWS;
            mean_square += (place - 0.5) * (place - 0.5) / DRAWS;
        }
        assert_near(mean_place, 0.5, 0.008);
        assert_near(mean_square, 1.0 / 12, 0.002);
        assert_relative(
            pt_mean_cube(&sizes),
            exp(4.5 * sigma * sigma) * chance(low - 3 * sigma, high - 3 * sigma) / chance(low, high), 1e-7);
    }
}

TEST(a_lognormal_spans_three_sigma_unless_told) {
    const pt_sizes sizes = sizes_of("diameter: {lognormal: {median: 0.002, sigma: 0.2}}");
    assert_relative(sizes.smallest, 0.001 * exp(-0.6), 1e-14);
    assert_relative(sizes.largest, 0.001 * exp(0.6), 1e-14);
    assert_same_draws(sizes_of("radius: {lognormal: {median: 2, sigma: 0, min: 1, max: 3}}"),
                      sizes_of("radius: 2"));
}

TEST(every_prefix_has_each_discrete_class_to_a_grain) {
    const pt_sizes sizes = sizes_of(DISCRETE);
    const double number[] = {0.2, 0.333 / 8, 0.467 / 125};
    const double total = number[0] + number[1] + number[2];
    assert_relative(pt_mean_cube(&sizes), 1e-9 / total, 1e-14);
    for (uint64_t key = 0; key < 10; key++) {
        double counts[3] = {0};
        for (uint64_t index = 0; index < 3000; index++) {
            const float radius = pt_draw_radius(&sizes, key, index);
            counts[(radius > 0.001F) + (radius > 0.002F)]++;
            for (int k = 0; k < 3; k++)
                assert_near(counts[k], (double)(index + 1) * number[k] / total, k == 0 ? 2 : 1.2);
        }
    }
}

TEST(the_least_count_gives_each_class_a_grain) {
    const pt_sizes two = sizes_of("radius: {discrete: [[1, 0.5], [10, 0.5]]}");
    assert_relative(pt_least_count(&two), 1001, 1e-12);
    for (uint64_t key = 0; key < 10; key++)
        assert_near(count_up_to(two, key, 1001, 1), 1000, 0);
    /* A thin tail does not ask for a count of its own. */
    const pt_sizes tail = sizes_of("diameter: {sieve: [[1, 0], [2, 0.999], [100, 1]]}");
    assert_near(pt_least_count(&tail), 1, 0);
}

TEST(grains_pass_a_sieve_as_its_curve_says) {
    const pt_sizes sizes = sizes_of(SIEVE);
    const double curve[][2] = {{0.001, 0},   {0.001 * M_SQRT2, 0.1665}, {0.002, 0.333}, {0.003, 0.333},
                               {0.004, 0.7}, {0.004 * M_SQRT2, 0.85},   {0.008, 1}};
    for (uint64_t draws = 3000; draws < DRAWS; draws *= 2)
        for (size_t k = 0; k < PT_COUNT_OF(curve); k++) {
            double passing = 0;
            for (uint64_t index = 0; index < draws; index++) {
                const double radius = pt_draw_radius(&sizes, KEY, index);
                passing += 2 * radius <= curve[k][0] ? pow(radius, 3) : 0;
            }
            assert_near(passing, curve[k][1] * (double)draws * pt_mean_cube(&sizes),
                        3 * pow(curve[k][0] / 2, 3));
        }
    assert_near(count_up_to(sizes, KEY, DRAWS, 0.001), count_up_to(sizes, KEY, DRAWS, 0.00149999), 0);
}

TEST(tables_may_be_percentages_in_any_order_with_empty_rows) {
    assert_same_draws(sizes_of(SIEVE),
                      sizes_of("diameter: {sieve: [[0.016, 100], [0.008, 100], [0.004, 70], [0.003, 33.3], "
                               "[0.002, 33.3], [0.001, 0], [0.0005, 0], [0, 0]]}"));
    assert_same_draws(sizes_of(DISCRETE),
                      sizes_of("diameter: {discrete: [[0.01, 46.7], [0.1, 0], [0.002, 20], [0.004, 33.3]]}"));
    const pt_sizes thirds = sizes_of("radius: {discrete: [[1, 0.33], [2, 0.33], [4, 0.33]]}");
    assert_relative(pt_mean_cube(&thirds), 3 / (1 + 1.0 / 8 + 1.0 / 64), 1e-14);
}

TEST(what_is_written_draws_the_same_bits) {
    const char *const forms[] = {"radius: 0.001",
                                 "diameter: {uniform: [0.001, 0.003]}",
                                 "diameter: {lognormal: {median: 0.002, sigma: 0.4, min: 0.001}}",
                                 "radius: {discrete: [[0.003, 1]]}",
                                 DISCRETE,
                                 SIEVE};
    for (size_t k = 0; k < PT_COUNT_OF(forms); k++) {
        pt_sizes sizes = sizes_of(forms[k]);
        assert_same_draws(sizes, sizes_of(written(sizes)));
        const double mean_cube = pt_mean_cube(&sizes);
        pt_scale_sizes(&sizes, cbrt(0.1));
        assert_relative(pt_mean_cube(&sizes), 0.1 * mean_cube, 1e-12);
        assert_same_draws(sizes, sizes_of(written(sizes)));
    }
}

TEST(doubtful_sizes_are_refused_with_the_way_out) {
    const char *const cases[][2] = {
        {"radius: {uniform: [2, 1]}", "the smaller size comes first"},
        {"radius: {lognormel: {median: 1, sigma: 1}}", "did you mean 'lognormal'"},
        {"radius: {lognormal: {median: 1}}", "'sigma' is missing"},
        {"radius: {lognormal: {median: 1, sigma: 0.1, min: 2}}", "give a min and a larger max"},
        {"radius: {lognormal: {median: 0.0001, sigma: 4}}", "give a min and a larger max"},
        {"radius: {lognormal: {median: 2, sigma: 0.3, min: 0.001, max: 0.003}}", "all three in metres"},
        {"radius: {discrete: []}", "[[size, mass_fraction], ...]"},
        {"radius: {discrete: [1, 1]}", "[[size, mass_fraction], ...]"},
        {"radius: {discrete: [[1, 0.5], [2, 0.4]]}", "add up to 0.9"},
        {"radius: {discrete: [[1, -0.5], [2, 1.5]]}", "from 0 to 100"},
        {"radius: {discrete: [[0, 0.5], [2, 0.5]]}", "from 1e-08"},
        {"radius: {sieve: [[1, 0], [2, 1]]}", "write 'diameter'"},
        {"diameter: {sieve: [[1, 100], [2, 40], [4, 0]]}", "not what is retained"},
        {"diameter: {sieve: [[1, 0], [2, 95]]}", "an aperture that everything passes"},
        {"diameter: {sieve: [[1, 0.1], [2, 1]]}", "that nothing passes"},
        {"diameter: {sieve: [[0, 0], [2, 1]]}", "above 0"},
        {"diameter: {sieve: [[2, 1]]}", "that nothing passes"},
        {"diameter: {sieve: [[1, 0], [2, 0.5], [2, 1]]}", "2 is listed twice"},
    };
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++) {
        pt_sizes sizes;
        pt_error error;
        assert_false(try_reading(cases[k][0], &sizes, &error));
        assert_contains(error.message, "sizes.yaml:1: ");
        assert_contains(error.message, cases[k][1]);
    }
}

int test_sizes(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_uniform_range_is_even_by_number),
        cmocka_unit_test(a_lognormal_is_truncated_wherever_its_window_lies),
        cmocka_unit_test(a_lognormal_spans_three_sigma_unless_told),
        cmocka_unit_test(every_prefix_has_each_discrete_class_to_a_grain),
        cmocka_unit_test(the_least_count_gives_each_class_a_grain),
        cmocka_unit_test(grains_pass_a_sieve_as_its_curve_says),
        cmocka_unit_test(tables_may_be_percentages_in_any_order_with_empty_rows),
        cmocka_unit_test(what_is_written_draws_the_same_bits),
        cmocka_unit_test(doubtful_sizes_are_refused_with_the_way_out),
    };
    const int failures = cmocka_run_group_tests_name("sizes", tests, NULL, NULL);
    pt_arena_free(&arena);
    return failures;
}
