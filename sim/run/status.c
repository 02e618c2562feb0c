/* How far a simulation has come, and why it has stopped. */
#include "sim/run/sim.h"
#include "sim/scene/laws.h"

static void explain_fault(const pt_scene *scene, pt_fault fault, pt_error *error) {
    char what[512];
    if (fault.kind == PT_FAULT_BURIED) {
        pt_set_error(
            error, PT_UNSTABLE,
            "at step %llu (%g s), wall '%s' appears with particle %u behind it; a plane is solid there, so "
            "use a disk or a mesh, or a later 'from'",
            (unsigned long long)fault.step, pt_time_at(scene, fault.step), scene->walls[fault.partner].name,
            fault.id);
        return;
    }
    if (fault.kind == PT_FAULT_OVERLAP)
        snprintf(what, sizeof what, "overlaps particle %u by more than the smaller radius", fault.partner);
    else if (fault.kind == PT_FAULT_THROUGH_WALL)
        snprintf(what, sizeof what, "has passed through wall '%s'", scene->walls[fault.partner].name);
    else if (fault.kind == PT_FAULT_TOO_FAST)
        snprintf(what, sizeof what, "would move further than its radius in one step");
    else
        snprintf(what, sizeof what, "has a velocity or spin that is not finite");

    const double share = scene->model.dt / scene->info.dt_limit;
    const bool gave_way = fault.kind == PT_FAULT_OVERLAP || fault.kind == PT_FAULT_THROUGH_WALL;
    char cause[128] = "dt is too long for this speed, stiffness or damping; shorten it";
    if (gave_way && share <= 0.3)
        snprintf(cause, sizeof cause, "the material is too soft for this speed or load; raise '%s'",
                 pt_coefficient_table[pt_model_of(scene)->stiffness].key);
    const char *pinch = gave_way && scene->model.track_count > 0
                            ? ". A moving wall may also have crushed it against another"
                            : "";
    pt_set_error(
        error, PT_UNSTABLE,
        "unstable at step %llu (%g s): particle %u %s. Likely cause: %s (dt is %.2g %% of its limit)%s",
        (unsigned long long)fault.step, pt_time_at(scene, fault.step), fault.id, what, cause, 100 * share,
        pinch);
}

pt_status pt_sim_failure(const pt_sim *sim, pt_error *error) {
    if (sim->engine.device->shortage.happened)
        pt_explain_shortage(sim, sim->engine.device->shortage, error);
    else if (pt_device_failed(sim->engine.device))
        pt_set_error(error, PT_FAILED, "%s", sim->engine.device->failure);
    else
        explain_fault(sim->scene, sim->engine.fault, error);
    return error->status;
}

pt_sim_info pt_sim_describe(const pt_sim *sim) {
    const pt_engine *engine = &sim->engine;
    return (pt_sim_info){
        .backend = engine->device->is_gpu ? PT_BACKEND_CUDA : PT_BACKEND_CPU,
        .device = engine->device->name,
        .why_no_gpu = sim->no_gpu.why[0] != '\0' ? sim->no_gpu.why : NULL,
        .step = engine->step,
        .particles = pt_living(engine),
        .rebuilds = engine->rebuilds,
        .peak_bytes = engine->device->peak_bytes,
        .time = pt_time_at(sim->scene, engine->step),
        .first_lost_step = engine->first_lost_step,
        .first_lost_id = engine->first_lost_id,
        .gpu = engine->device->gpu,
        .threads = (int)engine->device->threads,
        .first_blocked_step = sim->first_blocked_step,
        .first_blocked_emitter =
            sim->first_blocked_step > 0 ? sim->scene->emitters[sim->first_blocked].name : NULL,
        .first_cutting_wall =
            engine->first_cut.happened ? sim->scene->walls[engine->first_cut.wall].name : NULL,
        .first_cut_step = engine->first_cut.step,
        .first_cut_id = engine->first_cut.id};
}
