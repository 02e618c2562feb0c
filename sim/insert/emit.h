/* Emitters. Each gives a fixed sequence of particles, in batches at steps that the scene alone decides. */
#ifndef PT_EMIT_H
#define PT_EMIT_H

#include "kernels/engine/engine.h"
#include "sim/insert/insert.h"

/* One emitter's batch at the engine's step. False once the engine has failed or has a fault. */
bool pt_emit(const pt_scene *scene, uint32_t index, pt_engine *engine, pt_ledger *ledger);

#endif
