#ifndef TESTS_VIEWING_SUBJECTS_H
#define TESTS_VIEWING_SUBJECTS_H

int test_casts(void);
int test_drawings(void);
int test_shades(void);
int test_replay(void);
int test_saved_scenes(void);
int test_stages(void);

#endif
