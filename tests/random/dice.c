#include "tests/random/dice.h"

#include "sim/base/numbers.h"

#define SEEDS_VARIABLE "PARTICLES_TEST_SEEDS"

static unsigned long long seed;
static const char *scene_under_test;

double between(dice *luck, double low, double high) {
    return low + (high - low) * pt_uniform(luck->key, luck->throws++);
}

double spread_between(dice *luck, double low, double high) {
    return pt_exp(between(luck, pt_log(low), pt_log(high)));
}

int one_of(dice *luck, int choices) {
    return (int)between(luck, 0, choices);
}

bool happens(dice *luck, double chance) {
    return between(luck, 0, 1) < chance;
}

bool are_seeds_given(void) {
    return getenv(SEEDS_VARIABLE) != NULL;
}

void for_each_seed(uint64_t count, bool (*check)(dice *luck)) {
    char *given = getenv(SEEDS_VARIABLE);
    const uint64_t first = given != NULL ? strtoull(given, &given, 10) : 1;
    const uint64_t last = given == NULL ? count : given[0] == '-' ? strtoull(given + 1, NULL, 10) : first;
    unsigned long long lively = 0;
    for (seed = first; seed <= last; seed++)
        lively += check(&(dice){.key = pt_subkey(0, seed)});
    scene_under_test = NULL;
    print_message("%llu of %llu scenes were lively\n", lively, seed - first);
    assert_true(given != NULL || 2 * lively > count);
}

pt_scene *load_drawn(const char *yaml) {
    scene_under_test = yaml;
    return load_text(yaml, NULL);
}

int print_failed_scene(void **fixture) {
    (void)fixture;
    if (scene_under_test != NULL)
        fprintf(stderr, "With " SEEDS_VARIABLE "=%llu, the scene is:\n%s", seed, scene_under_test);
    scene_under_test = NULL;
    return 0;
}
