/* Warnings for coefficients that do nothing without another. */
#include "sim/scene/laws.h"

#include <float.h>

static const struct need {
    pt_coefficient key;
    pt_coefficient one, other; /* either will do */
} needs[] = {{PT_SURFACE_TENSION, PT_LIQUID_CONTENT, PT_BRIDGE_VOLUME},
             {PT_CONTACT_ANGLE, PT_LIQUID_CONTENT, PT_BRIDGE_VOLUME},
             {PT_VISCOSITY, PT_LIQUID_CONTENT, PT_BRIDGE_VOLUME},
             {PT_VISCOUS_GAP, PT_VISCOSITY, PT_VISCOSITY},
             {PT_REAL_YOUNG, PT_CONDUCTIVITY, PT_CONDUCTIVITY},
             {PT_ADHESIVE_STIFFNESS, PT_PLASTICITY, PT_PLASTICITY}};

/* The first material or pair that gives it at least this, or NULL. */
static const pt_node *first_giving(const pt_scene *scene, pt_coefficient coefficient, double least) {
    for (uint32_t k = 0; k < scene->material_count + scene->pair_count; k++) {
        const pt_coefficients *given = pt_coefficients_at(scene, k);
        if (given->value[coefficient] >= least)
            return pt_child(given->node, pt_coefficient_table[coefficient].key);
    }
    return NULL;
}

/* A 0 for what is needed is meant, as in a sweep that starts dry. */
void pt_warn_of_idle_keys(pt_scene *scene) {
    for (const struct need *need = needs; need < needs + PT_COUNT_OF(needs); need++) {
        const pt_node *node = first_giving(scene, need->key, DBL_MIN);
        if (node == NULL || first_giving(scene, need->one, 0) != NULL ||
            first_giving(scene, need->other, 0) != NULL)
            continue;
        const bool has_two = need->other != need->one;
        pt_warn(scene, node, "%s without '%s%s%s'",
                need->key == PT_ADHESIVE_STIFFNESS ? "gives no pull" : "does nothing",
                pt_coefficient_table[need->one].key, has_two ? "' or '" : "",
                has_two ? pt_coefficient_table[need->other].key : "");
    }
}
