/* Editing a copy of the scene, changing parameters, and rewinding. */
#include "sim/run/sim.h"
#include "sim/scene/laws.h"

bool pt_draft_scene(const pt_scene *from, pt_scene *draft, pt_error *error) {
    *draft = *from;
    draft->arena = (pt_arena){0};
    draft->materials = pt_copy_table(draft, from->materials, from->material_count, sizeof(pt_material));
    draft->pairs = pt_copy_table(draft, from->pairs, from->pair_count, sizeof(pt_pair));
    draft->walls = pt_copy_table(draft, from->walls, from->wall_count, sizeof(pt_wall_def));
    if (draft->materials != NULL && draft->pairs != NULL && draft->walls != NULL)
        return true;
    pt_arena_free(&draft->arena);
    return PT_NO_MEMORY(error);
}

void pt_note_drives(pt_sim *sim) {
    for (uint32_t k = 0; sim->engine.driving.states != NULL && k < sim->scene->model.driver_count; k++)
        sim->edited.drives[k] = sim->engine.driving.states[k];
}

bool pt_adopt_draft(pt_sim *sim, pt_scene *draft, pt_error *error) {
    if (!pt_resolve_equipment(draft, error) || !pt_resolve_laws(draft, error)) {
        pt_arena_free(&draft->arena);
        return false;
    }
    draft->warning_count = pt_base_scene(sim)->warning_count; /* any new ones repeat these */
    const bool has_same_drivers = draft->model.driver_count == sim->scene->model.driver_count;
    pt_arena_free(&sim->edited.arena);
    sim->edited = *draft;
    sim->scene = &sim->edited;
    sim->engine.model = &sim->edited.model;
    sim->is_edited = true;
    if (has_same_drivers)
        pt_note_drives(sim);
    pt_forget_observed(sim);
    return true;
}

const pt_scene *pt_sim_scene(const pt_sim *sim) {
    return sim->scene;
}

bool pt_check_vector(const char *what, const double vector[3], pt_error *error) {
    for (int axis = 0; axis < 3; axis++)
        if (!pt_in_range(PT_ANY_VALUE, vector[axis]))
            return PT_FAIL(error, PT_BAD_INPUT, "%s has %c = %g; expected %s", what, "xyz"[axis],
                           vector[axis], pt_format_range(PT_ANY_VALUE).text);
    return true;
}

pt_status pt_sim_set_gravity(pt_sim *sim, const double gravity[3], pt_error *error) {
    pt_scene draft;
    if (!pt_check_vector("gravity", gravity, error) || !pt_draft_scene(sim->scene, &draft, error))
        return error->status;
    memcpy(draft.gravity, gravity, sizeof draft.gravity);
    return pt_status_of(pt_adopt_draft(sim, &draft, error), error);
}

static void set_coefficient(pt_coefficients *given, pt_coefficient coefficient, double value) {
    given->value[coefficient] = value;
    if (coefficient == PT_RESTITUTION)
        given->value[PT_DAMPING_RATE] = NAN;
}

/* The others would move the limit of the time step. */
static bool check_coefficient(const char *key, double value, pt_coefficient *coefficient, pt_error *error) {
    *coefficient = pt_coefficient_named(key);
    if (*coefficient != PT_FRICTION && *coefficient != PT_RESTITUTION)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "only friction and restitution can change during a run, not '%.80s'", key);
    const pt_range range = pt_coefficient_table[*coefficient].range;
    return pt_in_range(range, value) ||
           PT_FAIL(error, PT_BAD_INPUT, "%s is %g; expected %s", key, value, pt_format_range(range).text);
}

pt_status pt_sim_set_coefficient(pt_sim *sim, const char *material, const char *key, double value,
                                 pt_error *error) {
    const uint32_t only = material != NULL ? pt_find_material(sim->scene, material) : PT_NONE;
    pt_coefficient coefficient;
    pt_scene draft;
    if (material != NULL && only == PT_NONE)
        return pt_status_of(PT_FAIL(error, PT_BAD_INPUT, "there is no material '%.80s'", material), error);
    if (!check_coefficient(key, value, &coefficient, error) || !pt_draft_scene(sim->scene, &draft, error))
        return error->status;
    for (uint32_t k = 0; k < draft.material_count; k++)
        if (only == PT_NONE || k == only)
            set_coefficient(&draft.materials[k].given, coefficient, value);
    for (uint32_t k = 0; only == PT_NONE && k < draft.pair_count; k++)
        set_coefficient(&draft.pairs[k].given, coefficient, value);
    if (!pt_adopt_draft(sim, &draft, error))
        return error->status;
    pt_update_laws(&sim->engine);
    return PT_OK;
}

bool pt_draft_start(const pt_sim *sim, pt_scene *draft, pt_error *error) {
    pt_scene start = *sim->scene;
    start.walls = pt_base_scene(sim)->walls;
    start.wall_count = pt_base_scene(sim)->wall_count;
    start.info.group_count = start.group_name_count = pt_base_scene(sim)->group_name_count;
    return pt_draft_scene(&start, draft, error);
}

pt_status pt_restore(pt_sim *sim, const pt_state *state, const pt_ledger *ledger, pt_error *error) {
    pt_set_ledger(sim, ledger);
    pt_forget_observed(sim);
    sim->first_blocked_step = 0;
    sim->engine.first_lost_step = 0;
    sim->engine.first_lost_id = 0;
    sim->engine.exits.count = 0;
    const bool done = pt_restart_engine(&sim->engine, state);
    pt_note_drives(sim);
    return done ? PT_OK : pt_sim_failure(sim, error);
}

pt_status pt_sim_rewind(pt_sim *sim, pt_error *error) {
    pt_scene draft;
    if (sim->reloaded != NULL) {
        if (!pt_take_scene(sim, NULL, error))
            return error->status;
        sim->engine.model = &sim->origin->model;
        sim->rearrangements++;
    } else if (!pt_draft_start(sim, &draft, error) || !pt_adopt_draft(sim, &draft, error)) {
        return error->status;
    }
    return pt_restore(sim, &sim->origin->state, &sim->origin->ledger, error);
}
