#ifndef TESTS_FUZZ_EXERCISE_H
#define TESTS_FUZZ_EXERCISE_H

#include "sim/scene/scene.h"

#define MOST_GRAINS 400

_Noreturn void report_broken(const char *promise, const char *detail);

/* False for a refusal, which must give a reason. Any other failure is reported. */
bool is_taken(pt_status status, const pt_error *error);

/* Does with a scene what a run and the viewer would, as far as that is quick, and frees it. If a path is
 * given, the state is saved there and must load again. */
void exercise(pt_scene *scene, const char *snapshot);

#endif
