/* Which compiled variant of the step a scene takes. */
#ifndef PT_PASSES_VARIANTS_H
#define PT_PASSES_VARIANTS_H

#include "kernels/physics/law.h"

#define PT_VARIANT_NUMBER(name, ...) PT_STEP_##name,
typedef enum pt_step_variant { PT_STEP_VARIANTS(PT_VARIANT_NUMBER) PT_GENERAL_STEP } pt_step_variant;

/* The CPU's vector code leaves walls to scalar code anyway, and GCC vectorises rolling only with a table of
 * laws. So it compiles only these, and they serve the other scenes too. */
#define PT_IS_CPU_VARIANT(flags)                                                                             \
    (((flags)&PT_EQUIPMENT) != 0 && ((flags) & (PT_ROLLING | PT_MANY_LAWS)) != PT_ROLLING)

/* Support for equipment or several materials changes no result where there are none. An added law would need
 * its history. */
static inline pt_step_variant pt_variant_for(pt_features used, bool on_gpu) {
#define PT_VARIANT_FEATURES(name, model, flags) {model, flags},
    static const pt_features variants[] = {PT_STEP_VARIANTS(PT_VARIANT_FEATURES)};
    for (int k = 0; k < PT_GENERAL_STEP; k++) {
        const uint32_t flags = variants[k].flags;
        if (variants[k].model == used.model &&
            (used.flags | (flags & (PT_EQUIPMENT | PT_MANY_LAWS))) == flags &&
            (on_gpu || PT_IS_CPU_VARIANT(flags)))
            return (pt_step_variant)k;
    }
    return PT_GENERAL_STEP;
}

#endif
