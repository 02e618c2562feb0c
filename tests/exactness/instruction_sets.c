/* The CPU passes are compiled for each instruction set, and all the copies must give the same bits. */
#include "tests/exactness/forced_passes.h"
#include "tests/exactness/outcome.h"
#include "tests/exactness/subjects.h"

static void assert_same_bits_from(pass_set set) {
    for (size_t sample = 0; sample < SAMPLE_COUNT; sample++) {
        const outcome tested = finish(start(load_sample(sample)));
        force_passes(set);
        const outcome other = plain_outcome(sample);
        assert_int_equal(force_passes(WIDEST_PASSES), SAMPLE_STEPS);
        assert_same_outcome(tested, other, sample_name(sample));
    }
}

TEST(the_baseline_passes_give_the_same_bits) {
    assert_same_bits_from(BASELINE_PASSES);
}

TEST(the_avx2_passes_give_the_same_bits) {
    assert_same_bits_from(AVX2_PASSES);
}

int test_instruction_sets(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_baseline_passes_give_the_same_bits),
                                       cmocka_unit_test(the_avx2_passes_give_the_same_bits)};
    if (can_force_passes())
        return cmocka_run_group_tests_name("instruction_sets", tests, NULL, NULL);
    print_message("Skipped: this processor runs only the baseline passes\n");
    return SKIPPED;
}
