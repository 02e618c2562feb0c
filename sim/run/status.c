/* How far a simulation has come, and why it has stopped. */
#include "kernels/engine/cast.h"
#include "sim/run/sim.h"
#include "sim/scene/laws.h"
#include "sim/scene/measures.h"

#include <inttypes.h>

static void append_symptom(const pt_scene *scene, pt_fault fault, pt_error *error) {
    char *text = error->message;
    const size_t size = sizeof error->message;
    if (fault.kind == PT_FAULT_OVERLAP)
        pt_append(text, size, "overlaps particle %u by more than the smaller radius", fault.partner);
    else if (fault.kind == PT_FAULT_THROUGH_WALL)
        pt_append(text, size, "has passed through wall '%s'", scene->walls[fault.partner].name);
    else if (fault.kind == PT_FAULT_TOO_FAST)
        pt_append(text, size, "would move further than its radius in one step");
    else
        pt_append(text, size, "has a velocity or spin that is not finite");
}

static void append_crushing(const pt_scene *scene, const uint32_t jaws[2], pt_error *error) {
    char *text = error->message;
    const size_t size = sizeof error->message;
    pt_append(text, size, "it is crushed between wall '%s' and ", scene->walls[jaws[0]].name);
    if (jaws[1] < scene->wall_count)
        pt_append(text, size, "wall '%s'", scene->walls[jaws[1]].name);
    else
        pt_append(text, size, "frozen particles");
    pt_append(text, size,
              scene->walls[jaws[0]].leader != PT_NONE ||
                      (jaws[1] < scene->wall_count && scene->walls[jaws[1]].leader != PT_NONE)
                  ? ". The force or the speed of the body or servo is more than the grains in its way can "
                    "bear: lower it, give the body 'limits', or make the grains stiffer"
                  : ". A wall keeps to its motion under any load, so check the direction and the reach of "
                    "that motion, "
                    "and make any gap between the two far narrower than a grain, or several grains wide");
}

static void append_other_cause(const pt_scene *scene, pt_fault fault, pt_error *error) {
    char *text = error->message;
    const size_t size = sizeof error->message;
    const double share = scene->model.dt / scene->info.dt_limit;
    if ((fault.kind == PT_FAULT_OVERLAP || fault.kind == PT_FAULT_THROUGH_WALL) && share <= 0.3)
        pt_append(text, size, "the material is too soft for this speed or load; raise '%s'",
                  pt_stiffness_key(scene));
    else
        pt_append(text, size, "dt is too long for this speed, stiffness or damping; shorten it");
    pt_append(text, size, " (dt is %.*g %% of its limit)", share < 0.995 ? 2 : 3, 100 * share);
}

static void explain_runaway(const pt_scene *scene, pt_fault fault, const char *when, pt_error *error) {
    const char *name = scene->walls[fault.partner].name;
    if (fault.kind == PT_FAULT_BODY_LEFT)
        pt_set_error(error, PT_UNSTABLE,
                     "%s, the body '%s' has left the domain. Bodies do not collide with other walls, so stop "
                     "it with 'limits', as in 'limits: {z: [-0.1, 0.1]}', or end it with 'until'",
                     when, name);
    else
        pt_set_error(error, PT_UNSTABLE,
                     "unstable %s: wall '%s' would move more than half the smallest radius in one step. "
                     "Shorten dt, or give its body more 'mass', 'damping' or 'limits'",
                     when, name);
}

static void explain_fault(pt_sim *sim, pt_error *error) {
    const pt_scene *scene = sim->scene;
    const pt_fault fault = sim->engine.fault;
    const pt_short_text when =
        pt_print("at step %" PRIu64 " (%g s)", fault.step, pt_time_at(scene, fault.step));
    if (fault.kind == PT_FAULT_BODY_LEFT || fault.kind == PT_FAULT_WALL_TOO_FAST) {
        explain_runaway(scene, fault, when.text, error);
        return;
    }
    if (fault.kind == PT_FAULT_OVERFLOW) {
        pt_set_error(
            error, PT_UNSTABLE,
            "%s, a sum of the %s '%s' would overflow. Go on from a snapshot with a later 'from' for it, "
            "which starts it anew",
            when.text, fault.partner < scene->map_count ? "map of wall" : "field",
            pt_measure_name(scene, fault.partner));
        return;
    }
    pt_particle_record particle;
    double place[3];
    pt_look_up_particle(&sim->engine, fault.id, false, &particle);
    pt_to_metres(&scene->model.space, particle.position, place);
    const pt_short_text where = pt_print("at (%.7g, %.7g, %.7g)", place[0], place[1], place[2]);
    if (fault.kind == PT_FAULT_BURIED) {
        pt_set_error(
            error, PT_UNSTABLE,
            "%s, wall '%s' appears with particle %u behind it, %s; a plane is solid there, so use a disk "
            "or a mesh, or a later 'from'",
            when.text, scene->walls[fault.partner].name, fault.id, where.text);
        return;
    }
    pt_set_error(error, PT_UNSTABLE, "unstable %s: particle %u ", when.text, fault.id);
    append_symptom(scene, fault, error);
    pt_append(error->message, sizeof error->message, ", %s. Likely cause: ", where.text);
    uint32_t jaws[2];
    if (pt_find_pinch(sim, place, jaws))
        append_crushing(scene, jaws, error);
    else
        append_other_cause(scene, fault, error);
}

pt_status pt_sim_failure(pt_sim *sim, pt_error *error) {
    if (!pt_device_failed(sim->engine.device))
        explain_fault(sim, error); /* which uses the device, and so may fail it */
    if (sim->engine.device->shortage.happened)
        pt_explain_shortage(sim, sim->engine.device->shortage, error);
    else if (pt_device_failed(sim->engine.device))
        pt_set_error(error, PT_FAILED, "%s", sim->engine.device->failure);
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
        .first_cut_id = engine->first_cut.id,
        .lost = engine->lost,
        .unstable_step = engine->fault.step};
}
