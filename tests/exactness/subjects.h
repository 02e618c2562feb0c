#ifndef TESTS_EXACTNESS_SUBJECTS_H
#define TESTS_EXACTNESS_SUBJECTS_H

int test_settings(void);
int test_skin(void);
int test_all_pairs(void);
int test_edits(void);
int test_changes(void);
int test_looks(void);
int test_columns(void);
int test_measures(void);
int test_recording(void);
int test_instruction_sets(void);
int test_long_runs(void);

#endif
