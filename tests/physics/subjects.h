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
int test_rings(void);
int test_meshes(void);
int test_dirty_meshes(void);
int test_leaks(void);
int test_poses(void);
int test_moving_walls(void);
int test_gates(void);
int test_rolling(void);
int test_friction(void);
int test_seams(void);
int test_mean_loads(void);
int test_maps(void);
int test_mean_fields(void);
int test_cohesion(void);
int test_emitters(void);
int test_births(void);
int test_zones(void);
int test_contact_list(void);
int test_auto_step(void);
int test_packing(void);
int test_recoil(void);
int test_failures(void);
int test_bulk(void);

#endif
