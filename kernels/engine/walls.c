/* Walls on the device: their meshes, their poses, and how long their lists hold. */
#include "kernels/engine/drivers.h"
#include "kernels/engine/internal.h"

#include <stdlib.h>

#define LEAST_DRIVEN_DISPLACEMENT 0.005 /* in mean diameters */
#define DRIVEN_DISPLACEMENT_KEPT 0.95   /* from one list to the next */

static pt_mesh lay_out_mesh(pt_device *device, char *memory, size_t *used, pt_mesh mesh) {
    if (mesh.triangle_count == 0)
        return mesh;
    mesh.triangles =
        pt_lay_out(device, memory, used, mesh.triangles, mesh.triangle_count * sizeof(pt_triangle));
    mesh.nodes = pt_lay_out(device, memory, used, mesh.nodes, (mesh.node_count + 1) * sizeof(pt_mesh_node));
    mesh.order = pt_lay_out(device, memory, used, mesh.order, mesh.triangle_count * sizeof(uint32_t));
    return mesh;
}

static pt_pose *poses_ahead(const pt_engine *engine, uint32_t ahead) {
    return engine->watch.poses + (size_t)ahead * engine->model->track_count;
}

double pt_wall_displacement(const pt_engine *engine, uint32_t ahead) {
    double displacement = 0;
    for (uint32_t k = 0; k < engine->model->track_count; k++)
        displacement = fmax(displacement, poses_ahead(engine, ahead)[k].displacement);
    return displacement;
}

/* Particles keep within half the skin, and leave the other half to the walls. Drivers watch their own. */
static bool lists_hold(const pt_engine *engine, uint32_t ahead) {
    const pt_model *model = engine->model;
    const pt_wall_watch *watch = &engine->watch;
    const double time = pt_event_time(model, engine->step + ahead);
    double travel = 0;
    for (const pt_wall *wall = model->walls; wall < model->walls + model->wall_count; wall++) {
        if (pt_is_during(time, wall->from, wall->until) !=
            pt_is_during(watch->listed_time, wall->from, wall->until))
            return false;
        if (wall->pose != PT_STILL && wall->driver == PT_NO_DRIVER &&
            pt_is_during(time, wall->from, wall->until))
            travel = fmax(travel, pt_wall_travel(&model->space, wall, &watch->listed[wall->pose],
                                                 &poses_ahead(engine, ahead)[wall->pose]));
    }
    return engine->count == 0 || (travel * travel <= engine->limit[PT_USUAL].length_squared &&
                                  pt_wall_displacement(engine, ahead) <= watch->allowed_displacement);
}

static void upload_wall_table(pt_engine *engine) {
    const pt_model *model = engine->model;
    pt_wall *walls = pt_host_memory(engine->device, model->wall_count, sizeof *walls);
    if (walls == NULL)
        return;
    size_t used = 0;

    for (uint32_t k = 0; k < model->wall_count; k++) {
        walls[k] = model->walls[k];
        walls[k].mesh = lay_out_mesh(NULL, engine->meshes.data, &used, walls[k].mesh);
    }
    pt_upload_to(engine->device, &engine->walls, walls, model->wall_count * sizeof *walls);
    free(walls);
}

/* Computes the next step's poses, and from them how far each wall moves in this step. */
static void look_ahead(const pt_engine *engine, uint32_t ahead) {
    const pt_model *model = engine->model;
    pt_pose *now = poses_ahead(engine, ahead);
    const pt_walls next = pt_walls_at(model, engine->step + ahead + 1, poses_ahead(engine, ahead + 1));
    for (uint32_t k = 0; k < model->track_count; k++) {
        const pt_wall *wall = &model->walls[model->tracks[k].wall];
        if (wall->driver == PT_NO_DRIVER &&
            pt_is_during(pt_event_time(model, engine->step + ahead), wall->from, wall->until))
            now[k].displacement = pt_wall_travel(&model->space, wall, &now[k], &next.poses[k]);
    }
}

static void upload_poses(pt_engine *engine, uint32_t steps) {
    engine->device->calls->upload(engine->device, engine->poses.data, engine->watch.poses,
                                  sizeof(pt_pose) * steps * engine->model->track_count);
}

void pt_pose_walls(pt_engine *engine) {
    pt_walls_at(engine->model, engine->step, engine->watch.poses);
    pt_depart_walls(engine->model, engine->step, engine->driving.states, engine->watch.poses);
    look_ahead(engine, 0);
    upload_poses(engine, 1);
    engine->stale |= !lists_hold(engine, 0);
}

uint32_t pt_pose_batch(pt_engine *engine, uint32_t length) {
    uint32_t held = 1;
    for (; held < length; held++) {
        look_ahead(engine, held);
        if (!lists_hold(engine, held))
            break;
    }
    upload_poses(engine, held + 1);
    return held;
}

void pt_note_walls_listed(pt_engine *engine) {
    pt_wall_watch *watch = &engine->watch;
    memcpy(watch->listed, watch->poses, engine->model->track_count * sizeof(pt_pose));
    watch->listed_time = pt_event_time(engine->model, engine->step);
    if (engine->model->driver_count > 0) {
        watch->driven_displacement =
            fmax(fmax(2 * watch->overrun, DRIVEN_DISPLACEMENT_KEPT * watch->driven_displacement),
                 LEAST_DRIVEN_DISPLACEMENT * engine->tuning.mean_diameter);
        pt_upload_to(engine->device, &engine->listed_poses, watch->listed,
                     engine->model->track_count * sizeof(pt_pose));
    }
    watch->allowed_displacement = fmax(2 * pt_wall_displacement(engine, 0), watch->driven_displacement);
}

static bool has_drives(const pt_model *model) {
    bool found = model->driver_count > 0;
    for (const pt_track *track = model->tracks; track < model->tracks + model->track_count; track++)
        for (const pt_move *move = track->moves; move < track->moves + track->move_count; move++)
            found |= pt_is_belt_with_axis(move);
    return found;
}

void pt_upload_walls(pt_engine *engine) {
    const pt_model *model = engine->model;
    pt_device *device = engine->device;
    size_t bytes = 0;
    for (uint32_t k = 0; k < model->wall_count; k++)
        lay_out_mesh(NULL, NULL, &bytes, model->walls[k].mesh);
    pt_reserve(device, &engine->meshes, bytes);
    size_t used = 0;
    for (uint32_t k = 0; k < model->wall_count; k++)
        lay_out_mesh(device, engine->meshes.data, &used, model->walls[k].mesh);

    const size_t poses = (size_t)(PT_LONGEST_BATCH + 1) * model->track_count;
    pt_reserve(device, &engine->poses, poses * sizeof(pt_pose));
    free(engine->watch.poses);
    engine->watch =
        (pt_wall_watch){.poses = pt_host_memory(device, poses + model->track_count, sizeof(pt_pose)),
                        .has_drives = has_drives(model)};
    if (pt_device_failed(device))
        return;
    engine->watch.listed = engine->watch.poses + poses;
    pt_pose_walls(engine);
    upload_wall_table(engine);
}

pt_walls pt_engine_walls(const pt_engine *engine) {
    const pt_model *model = engine->model;
    return (pt_walls){model->walls, engine->watch.poses, model->wall_count,
                      pt_event_time(model, engine->step)};
}

static void run_on_candidates(const pt_engine *engine, pt_wall_args args) {
    const pt_wall_totals listed = engine->report.walls;
    args.has_drives = engine->watch.has_drives || engine->clumps > 0;
    args.candidates = engine->candidates.data;
    args.triangles = listed.triangles > 0 ? engine->triangles.data : NULL;
    if (listed.candidates > 0)
        pt_run_pass(engine, PT_PASS_WALL_FORCES, (uint32_t)listed.candidates, &args);
}

void pt_run_wall_pass(const pt_engine *engine, const pt_step_args *step) {
    run_on_candidates(engine, (pt_wall_args){step->forces, .sums = step->sums, .next_poses = step->next_poses,
                                             .dt = step->dt});
}

void pt_run_impact_pass(const pt_engine *engine, const pt_step_args *step) {
    const uint32_t candidates = (uint32_t)engine->report.walls.candidates;
    if (step->sums.corrects_impacts && candidates > 0)
        pt_run_pass(engine, PT_PASS_IMPACTS, candidates, &(pt_impact_args){*step, engine->candidates.data});
}

void pt_locate_wall_contacts(const pt_engine *engine, const pt_force_args *forces) {
    run_on_candidates(engine, (pt_wall_args){*forces, .only_locates = true});
}
