#ifndef TESTS_RANDOM_SUBJECTS_H
#define TESTS_RANDOM_SUBJECTS_H

int test_exactness(void);
int test_momentum(void);
int test_energy(void);

#endif
