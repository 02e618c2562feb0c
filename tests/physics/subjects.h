#ifndef TESTS_PHYSICS_SUBJECTS_H
#define TESTS_PHYSICS_SUBJECTS_H

int test_impacts(void);
int test_contacts(void);
int test_walls(void);
int test_spheres(void);
int test_ball(void);
int test_room(void);
int test_motion(void);
int test_guards(void);
int test_fills(void);
int test_bulk(void);

#endif
