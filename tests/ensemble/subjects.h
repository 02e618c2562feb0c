#ifndef TESTS_ENSEMBLE_SUBJECTS_H
#define TESTS_ENSEMBLE_SUBJECTS_H

int test_members(void);
int test_turns(void);
int test_launches(void);

#endif
