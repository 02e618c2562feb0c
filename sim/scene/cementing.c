/* When the entries of `bonds` cement a packing. */
#include "sim/base/pages.h"
#include "sim/scene/bonds.h"
#include "sim/scene/particle_shapes.h"

#define LATEST_STEP 0x1p62
#define LEAST_PERIOD_IN_BONDS 2.5 /* a bond takes the nearest image, also once it is stretched */

/* It must not depend on the time step, which a restart may change. */
static bool is_due(const pt_bond_def *bond, double time) {
    return bond->cements && bond->at <= time * (1 + 1e-12);
}

bool pt_is_yet_to_cement(const pt_scene *scene, const pt_bond_def *bond) {
    return bond->cements && !is_due(bond, pt_time_at(scene, scene->state.step));
}

uint64_t pt_cementing_step(const pt_scene *scene, const pt_bond_def *bond) {
    const pt_model *model = &scene->model;
    const double steps = (bond->at * (1 - 2e-12) - model->clock.origin_time) / model->dt;
    if (!bond->cements || steps > LATEST_STEP / 2)
        return PT_NEVER;
    uint64_t step = model->clock.origin_step + (uint64_t)fmax(steps, 0);
    while (!is_due(bond, pt_model_time(model, step)))
        step++;
    return step;
}

pt_cement pt_cement_of(const pt_scene *scene, uint32_t index) {
    const pt_bond_def *bond = &scene->bonds[index];
    return (pt_cement){index,
                       bond->gap,
                       {bond->between[0].material, bond->between[1].material},
                       {bond->between[0].group, bond->between[1].group}};
}

bool pt_is_cemented_by(const pt_bond_def *bond, uint32_t material, uint32_t group) {
    bool is = false;
    for (const pt_kind *side = bond->between; side < bond->between + 2; side++)
        is |= (side->material == PT_ANY_MATERIAL || side->material == material) &&
              (side->group == PT_ANY_GROUP || side->group == group);
    return is && bond->cements;
}

/* Of the spheres that it may join. */
static double largest_radius(const pt_scene *scene, const pt_bond_def *bond) {
    const pt_state *state = &scene->state;
    double largest = 0;
    for (size_t i = 0; i < state->particle_count; i++)
        if (pt_is_cemented_by(bond, state->particles[i].material, pt_group_at(&state->fields, i)))
            largest = fmax(largest, state->particles[i].radius *
                                        scene->shapes[pt_shape_at(&state->fields, i)].largest);
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++)
        if (pt_is_cemented_by(bond, emitter->material, emitter->group))
            largest = fmax(largest, emitter->sizes.largest * scene->shapes[emitter->shape].largest);
    return largest;
}

static bool check_periods(const pt_scene *scene, const pt_bond_def *bond, pt_error *error) {
    const double length = 2 * largest_radius(scene, bond) * (1 + bond->gap);
    for (int axis = 0; axis < 3; axis++)
        if (scene->periodic[axis] && pt_domain_length(scene, axis) < LEAST_PERIOD_IN_BONDS * length)
            return PT_REFUSE(
                error, bond->node,
                "may form bonds %g m long, which need a period of %g m or more; that along %c is %g m",
                length, LEAST_PERIOD_IN_BONDS * length, "xyz"[axis], pt_domain_length(scene, axis));
    return true;
}

/* An entry that only held a shape together does not start to cement because that shape is removed. */
static bool has_had_its_turn(const pt_scene *stored, const pt_bond_def *bond, double time) {
    const uint32_t index = stored != NULL ? pt_find_bond(stored, bond->name) : PT_NONE;
    return index != PT_NONE &&
           (stored->bonds[index].cements ? is_due(&stored->bonds[index], time) : !pt_asks_to_cement(bond));
}

bool pt_cement_first_state(pt_scene *scene, const pt_scene *stored, pt_error *error) {
    const double now = pt_time_at(scene, scene->state.step);
    for (uint32_t k = 0; k < scene->bond_count; k++) {
        const pt_bond_def *bond = &scene->bonds[k];
        const size_t before = scene->state.bond_count;
        if (!check_periods(scene, bond, error))
            return false;
        if (!is_due(bond, now) || has_had_its_turn(stored, bond, now))
            continue;
        if (!pt_cement_state(&scene->model, &scene->state, pt_cement_of(scene, k), pt_main_memory()))
            return PT_NO_MEMORY(error);
        if (scene->state.bond_count == before && !pt_holds_a_shape(scene, k))
            pt_warn(scene, bond->node,
                    "forms no bond, as no two of its particles are within its 'gap' at the start; to cement "
                    "them once they have settled, give that time as 'at'");
    }
    return true;
}
