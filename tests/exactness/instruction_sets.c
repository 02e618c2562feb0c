/* The CPU passes are compiled for each instruction set, and all the copies must give the same bits. */
#include "kernels/cpu/passes.h"
#include "tests/exactness/outcome.h"
#include "tests/exactness/subjects.h"

#ifdef __x86_64__

/* The linker's --wrap hands the library these tables in place of the true ones. */
pt_cpu_passes offered_as_avx2 __asm__("__wrap_pt_avx2_passes");
pt_cpu_passes offered_as_avx512 __asm__("__wrap_pt_avx512_passes");
extern const pt_cpu_passes true_avx2_passes __asm__("__real_pt_avx2_passes");
extern const pt_cpu_passes true_avx512_passes __asm__("__real_pt_avx512_passes");

__attribute__((constructor)) static void offer_true_passes(void) {
    offered_as_avx2 = true_avx2_passes;
    offered_as_avx512 = true_avx512_passes;
}

static const pt_cpu_passes *forced;
static uint64_t forced_steps;

static void counted_step(const void *args, uint32_t begin, uint32_t end) {
    forced_steps++;
    forced->run[PT_PASS_STEP](args, begin, end);
}

static void assert_same_bits_from(const pt_cpu_passes *passes) {
    for (size_t sample = 0; sample < SAMPLE_COUNT; sample++) {
        const outcome tested = finish(start(load_sample(sample)));
        forced = passes;
        forced_steps = 0;
        offered_as_avx2 = *passes;
        offered_as_avx2.run[PT_PASS_STEP] = counted_step;
        offered_as_avx512 = offered_as_avx2;
        const outcome other = plain_outcome(sample);
        offer_true_passes();
        assert_int_equal(forced_steps, SAMPLE_STEPS);
        assert_same_outcome(tested, other, sample_name(sample));
    }
}

TEST(the_baseline_passes_give_the_same_bits) {
    assert_same_bits_from(&pt_baseline_passes);
}

TEST(the_avx2_passes_give_the_same_bits) {
    assert_same_bits_from(&true_avx2_passes);
}

#endif

int test_instruction_sets(void) {
#ifdef __x86_64__
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_baseline_passes_give_the_same_bits),
                                       cmocka_unit_test(the_avx2_passes_give_the_same_bits)};
    if (pt_has_avx2())
        return cmocka_run_group_tests_name("instruction_sets", tests, NULL, NULL);
#endif
    print_message("Skipped: this processor runs only the baseline passes\n");
    return SKIPPED;
}
