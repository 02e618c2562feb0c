/* One turn, on the worker's thread. */
#include "app/app.h"
#include "app/viewer/world.h"

#include <math.h>
#include <string.h>

#define BATCH_SHARE 0.08
#define SMALLEST_BATCH 30.0
#define BALL_SHARE_OF_STAGE 0.05

/* A refused order leaves the run as it was; anything worse ends it. */
static bool went_well(turn *work, pt_status status, const pt_error *error) {
    if (status != PT_OK)
        *(status == PT_UNSTABLE ? &work->halt : &work->message) = *error;
    return status == PT_OK;
}

/* Against gravity from the middle of the stage, so that what is put there falls through it. */
static void high_point(const turn *work, const double gravity[3], double share, double point[3]) {
    const double strength = sqrt(gravity[0] * gravity[0] + gravity[1] * gravity[1] + gravity[2] * gravity[2]);
    for (int axis = 0; axis < 3; axis++) {
        const double half = (work->stage.max[axis] - work->stage.min[axis]) / 2;
        point[axis] =
            work->stage.min[axis] + half * (1 - (strength > 0 ? share * gravity[axis] / strength : 0));
    }
}

static pt_status toggle_ball(pt_sim *sim, const turn *work, pt_error *error) {
    double near[3];
    double radius = 0;
    if (pt_sim_ball(sim, near, &radius))
        return pt_sim_remove_ball(sim, error);
    for (int axis = 0; axis < 3; axis++)
        radius = fmax(radius, BALL_SHARE_OF_STAGE * (work->stage.max[axis] - work->stage.min[axis]));
    high_point(work, pt_scene_describe(pt_sim_scene(sim))->gravity, 0, near);
    return pt_sim_add_ball(sim, near, radius, error);
}

static pt_status drop_batch(pt_sim *sim, const turn *work, pt_error *error) {
    const double count = fmax(SMALLEST_BATCH, BATCH_SHARE * (double)pt_sim_describe(sim).particles);
    double near[3];
    high_point(work, pt_scene_describe(pt_sim_scene(sim))->gravity, 0.6, near);
    return pt_sim_add_clump(sim, near, (uint32_t)count, error);
}

static void edit(pt_sim *sim, turn *work) {
    const orders *asked = &work->asked;
    pt_error error;
    if (asked->set_gravity)
        went_well(work, pt_sim_set_gravity(sim, asked->gravity, &error), &error);
    if (asked->set_friction)
        went_well(work, pt_sim_set_coefficient(sim, asked->material, "friction", asked->friction, &error),
                  &error);
    if (asked->set_restitution)
        went_well(work,
                  pt_sim_set_coefficient(sim, asked->material, "restitution", asked->restitution, &error),
                  &error);
    if (asked->steer_ball)
        went_well(work, pt_sim_steer_ball(sim, asked->ball_to, asked->ball_seconds, &error), &error);
    if (asked->rewind)
        went_well(work, pt_sim_rewind(sim, &error), &error);
    if (asked->toggle_ball)
        went_well(work, toggle_ball(sim, work, &error), &error);
    if (asked->drop_batch)
        went_well(work, drop_batch(sim, work, &error), &error);
}

static void save(const world *shown, turn *work, bool as_snapshot) {
    const path_text path = fresh_path(shown, as_snapshot ? ".snap" : ".yaml");
    pt_error *outcome = &work->message;
    outcome->status = as_snapshot ? pt_sim_save(shown->sim, path.text, outcome)
                                  : pt_sim_save_scene(shown->sim, &work->view, path.text, outcome);
    if (outcome->status == PT_OK)
        snprintf(outcome->message, sizeof outcome->message, "Saved %.1000s", path.text);
    if (outcome->status == PT_UNSTABLE)
        snprintf(outcome->message, sizeof outcome->message, "an unstable state cannot be saved");
}

/* In a few helpings, each half of what the time left should hold, since the cost of a step changes. */
static void advance(world *shown, turn *work) {
    const double started = wall_seconds();
    const uint64_t first = pt_sim_describe(shown->sim).step;
    while (work->halt.status == PT_OK && work->steps < work->most_steps &&
           (work->steps == 0 || work->seconds_stepping < work->seconds_for_steps)) {
        const double left = work->seconds_for_steps - work->seconds_stepping;
        const double fitting = fmax(0.5 * left, 0.15 * work->seconds_for_steps) * shown->steps_a_second;
        const double steps = fmin(fmax(1, fitting), (double)(work->most_steps - work->steps));
        pt_error error;
        if (pt_sim_advance(shown->sim, (uint64_t)steps, &error) != PT_OK)
            work->halt = error;
        work->steps = pt_sim_describe(shown->sim).step - first;
        work->seconds_stepping = wall_seconds() - started;
        shown->steps_a_second = (double)work->steps / work->seconds_stepping;
    }
}

/* Fine maps are slow to read, so a run's are read only when it is measured, which is paced by its cost. */
static bool are_maps_due(const world *shown, const turn *work) {
    const pt_map_values *last = &shown->maps;
    if (work->view.map == PT_MAP_QUANTITIES || work->halt.status != PT_OK)
        return false;
    return last->values == NULL || last->quantity != work->view.map || work->asked.rewind ||
           (last->step != pt_sim_describe(shown->sim).step && (work->measure || work->asked.screenshot));
}

static void look(world *shown, turn *work) {
    pt_error error;
    pt_stats stats;
    const double started = wall_seconds();
    if (work->measure && work->halt.status == PT_OK) {
        work->measured = went_well(work, pt_sim_stats(shown->sim, &stats, &error), &error);
        work->kinetic_energy = work->measured ? stats.kinetic_energy : 0;
    }
    work->read_maps =
        are_maps_due(shown, work) &&
        went_well(work, pt_read_map_values(shown->sim, work->view.map, &shown->maps, &error), &error);
    if (work->now.chosen.id != PT_NO_PARTICLE)
        went_well(work, pt_sim_particle(shown->sim, work->now.chosen.id, &work->now.chosen, &error), &error);
    work->seconds_measuring = wall_seconds() - started;
    work->def.chosen_id = work->now.chosen.id;
    work->drawn = work->draw && pt_sim_cast(shown->sim, &work->def, &work->cast, &error) == PT_OK;
    if (work->draw && !work->drawn)
        work->halt = error;
    work->seconds_casting = wall_seconds() - started - work->seconds_measuring;
}

/* For all materials, the sliders start from the values of the one with the most particles. */
static void gather_facts(const world *shown, turn *work) {
    const pt_scene *scene = pt_sim_scene(shown->sim);
    const pt_scene_info *info = pt_scene_describe(scene);
    facts *now = &work->now;
    size_t commonest = 0;
    for (size_t k = 0; k < info->material_count; k++)
        if (info->materials[k].particles > info->materials[commonest].particles ||
            (pt_scene_has_grains_of(scene, k) && !pt_scene_has_grains_of(scene, commonest)))
            commonest = k;
    const char *material = work->asked.material != NULL ? work->asked.material
                           : info->material_count > 0   ? info->materials[commonest].name
                                                        : "";
    now->info = pt_sim_describe(shown->sim);
    now->dt = info->dt;
    memcpy(now->gravity, info->gravity, sizeof now->gravity);
    now->friction = pt_scene_coefficient(scene, material, "friction");
    now->restitution = pt_scene_coefficient(scene, material, "restitution");
    now->has_ball = pt_sim_ball(shown->sim, now->ball, &now->ball_radius);
}

void take_turn(world *shown, turn *work) {
    orders *asked = &work->asked;
    pt_error error;
    if (asked->built_in != NULL) {
        if (load_built_in(shown, asked->built_in, asked->count, &error) == PT_OK) {
            asked->material = NULL; /* its name went with the old scene */
        } else {
            work->message = error;
            asked->built_in = NULL;
        }
        gather_facts(shown, work);
        return;
    }
    if (asked->pick) /* before anything moves from where it was seen */
        went_well(work,
                  pt_sim_pick(shown->sim, &work->def, asked->pick_at[0] * work->def.camera.width,
                              asked->pick_at[1] * work->def.camera.height, &work->now.chosen.id, &error),
                  &error);
    if (asked->go_to_frame && load_frame(shown, asked->frame, &error) != PT_OK)
        work->message = error;
    edit(shown->sim, work);
    if (asked->save_snapshot)
        save(shown, work, true);
    if (asked->save_scene)
        save(shown, work, false);
    advance(shown, work);
    look(shown, work);
    gather_facts(shown, work);
}
