/* Seeded draws, and the loop over the seeds of a test. */
#ifndef TESTS_DICE_H
#define TESTS_DICE_H

#include "tests/support/trial.h"

typedef struct dice {
    uint64_t key, throws;
} dice;

double between(dice *luck, double low, double high);
double spread_between(dice *luck, double low, double high); /* evenly in the logarithm */
int one_of(dice *luck, int choices);                        /* from 0 */
bool happens(dice *luck, double chance);

/* Calls `check` for each of the first `count` seeds, or for those that $PARTICLES_TEST_SEEDS gives as
 * FIRST-LAST. It returns whether its scene was lively enough to show anything, as most must be. */
void for_each_seed(uint64_t count, bool (*check)(dice *luck));
bool are_seeds_given(void);

/* Loads a scene, which is printed with its seed if the test then fails. */
pt_scene *load_drawn(const char *yaml);

#define RANDOM_TEST(name) cmocka_unit_test_teardown(name, print_failed_scene)
int print_failed_scene(void **fixture);

#endif
