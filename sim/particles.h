/* libparticles: the discrete element method on a GPU or a CPU, with the same bits from both.
 *
 *   pt_scene   what to simulate, and its particles at the first step. Read-only once loaded.
 *   pt_sim     a scene in motion. It borrows its scene, and shares nothing with other simulations.
 *
 * Units are SI. The library never prints or exits: a call that can fail returns a status and fills the
 * caller's pt_error. Start a definition from its pt_default_ function, so that fields added later are set. */
#ifndef PARTICLES_H
#define PARTICLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "particles/base.h"
#include "particles/edit.h"
#include "particles/ensemble.h"
#include "particles/files.h"
#include "particles/look.h"
#include "particles/record.h"
#include "particles/replay.h"
#include "particles/scene.h"
#include "particles/sim.h"
#include "particles/sweep.h"
#include "particles/view.h"

#ifdef __cplusplus
}
#endif

#endif
