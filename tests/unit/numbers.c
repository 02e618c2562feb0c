/* The arithmetic that stands in for libm, and sums that do not depend on order. */
#include "sim/base/numbers.h"
#include "kernels/passes/exact_sum.h"
#include "tests/support/harness.h"
#include "tests/unit/subjects.h"

#include <float.h>

#define DRAWS 100000

/* Spread evenly over the exponents from -range to range. */
static double random_magnitude(uint64_t draw, int range) {
    return ldexp(1 + pt_uniform(1, draw), (int)(pt_subkey(2, draw) % (uint64_t)(2 * range + 1)) - range);
}

TEST(the_logarithm_agrees_with_libm) {
    const double edges[] = {
        1, 2, 0.5, M_SQRT1_2, M_SQRT2, 1 - DBL_EPSILON, 1 + DBL_EPSILON, DBL_TRUE_MIN, DBL_MIN, DBL_MAX};
    for (size_t k = 0; k < PT_COUNT_OF(edges); k++)
        assert_relative(pt_log(edges[k]), log(edges[k]), 4 * DBL_EPSILON);
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        const double x = random_magnitude(draw, draw % 2 == 0 ? 2 : 1000);
        assert_relative(pt_log(x), log(x), 4 * DBL_EPSILON);
    }
}

TEST(the_cube_root_agrees_with_libm) {
    for (int root = 1; root <= 1000; root++)
        assert_relative(pt_cube_root(pow(root, 3)), (double)root, DBL_EPSILON);
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        const double x = random_magnitude(draw, draw % 2 == 0 ? 4 : 1000);
        assert_relative(pt_cube_root(x), cbrt(x), 4 * DBL_EPSILON);
    }
}

TEST(the_exponential_agrees_with_libm) {
    assert_near(pt_exp(0), 1, 0);
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        const double x = (2 * pt_uniform(6, draw) - 1) * (draw % 2 == 0 ? 2 : 700);
        assert_relative(pt_exp(x), exp(x), 4 * DBL_EPSILON);
    }
}

/* Each tolerance is about four standard errors. */
TEST(random_numbers_have_the_right_moments) {
    double uniform_mean = 0;
    double moments[5] = {0};
    for (uint64_t draw = 0; draw < DRAWS; draw++) {
        const double uniform = pt_uniform(3, draw);
        assert_true(uniform >= 0 && uniform < 1);
        uniform_mean += uniform / DRAWS;
        for (int power = 1; power <= 4; power++)
            moments[power] += pow(pt_gaussian(pt_subkey(4, draw)), power) / DRAWS;
    }
    assert_near(uniform_mean, 0.5, 0.004);
    assert_near(moments[1], 0, 0.013);
    assert_near(moments[2], 1, 0.018);
    assert_near(moments[3], 0, 0.05);
    assert_near(moments[4], 3, 0.125);
}

static double exact_sum(const float *terms, size_t count) {
    pt_exact_sum sum = {0};
    for (size_t k = 0; k < count; k++)
        pt_accumulate(&sum, terms[k]);
    return pt_sum_value(&sum);
}

static float *random_terms(size_t count, int range) {
    float *terms = take(count, sizeof *terms);
    for (size_t k = 0; k < count; k++)
        terms[k] = (float)(pt_uniform(5, k) < 0.5 ? -random_magnitude(k, range) : random_magnitude(k, range));
    return terms;
}

TEST(a_sum_of_one_term_is_that_term) {
    const float edges[] = {0.0F, 1.0F, -1.0F, FLT_TRUE_MIN, -FLT_MIN / 2, FLT_MIN, FLT_MAX, -FLT_MAX};
    for (size_t k = 0; k < PT_COUNT_OF(edges); k++)
        assert_near(exact_sum(&edges[k], 1), edges[k], 0);
    const float *terms = random_terms(DRAWS, 126);
    for (size_t k = 0; k < DRAWS; k++)
        assert_near(exact_sum(&terms[k], 1), terms[k], 0);
}

TEST(a_sum_is_the_same_in_any_order) {
    float *terms = random_terms(DRAWS, 40);
    long double wide_sum = 0;
    for (size_t k = 0; k < DRAWS; k++)
        wide_sum += terms[k];
    const double first = exact_sum(terms, DRAWS);
    assert_relative(first, (double)wide_sum, 1e-12);
    for (uint64_t seed = 0; seed < 10; seed++) {
        shuffle(terms, DRAWS, sizeof *terms, seed);
        assert_near(exact_sum(terms, DRAWS), first, 0);
    }
}

TEST(large_terms_that_cancel_leave_a_small_one_whole) {
    const size_t pairs = 1000;
    float *terms = random_terms(2 * pairs + 1, 100);
    for (size_t k = 0; k < pairs; k++)
        terms[pairs + k] = -terms[k];
    terms[2 * pairs] = 1e-20F;
    shuffle(terms, 2 * pairs + 1, sizeof *terms, 1);
    assert_near(exact_sum(terms, 2 * pairs + 1), 1e-20F, 0);
}

int test_numbers(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_logarithm_agrees_with_libm),
        cmocka_unit_test(the_cube_root_agrees_with_libm),
        cmocka_unit_test(the_exponential_agrees_with_libm),
        cmocka_unit_test(random_numbers_have_the_right_moments),
        cmocka_unit_test(a_sum_of_one_term_is_that_term),
        cmocka_unit_test(a_sum_is_the_same_in_any_order),
        cmocka_unit_test(large_terms_that_cancel_leave_a_small_one_whole),
    };
    return cmocka_run_group_tests_name("numbers", tests, NULL, NULL);
}
