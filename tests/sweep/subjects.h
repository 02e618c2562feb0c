#ifndef TESTS_SWEEP_SUBJECTS_H
#define TESTS_SWEEP_SUBJECTS_H

int test_calls(void);

#endif
