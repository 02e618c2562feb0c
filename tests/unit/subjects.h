#ifndef TESTS_UNIT_SUBJECTS_H
#define TESTS_UNIT_SUBJECTS_H

int test_numbers(void);
int test_locale(void);
int test_sizes(void);
int test_mesh_files(void);
int test_flow_files(void);
int test_mesh_index(void);
int test_map_cells(void);
int test_mass(void);
int test_queue(void);

#endif
