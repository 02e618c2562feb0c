#include "tests/exactness/plain_loop.h"

#include "kernels/engine/drivers.h"
#include "kernels/passes/drive.h"
#include "kernels/passes/wall_search.h"
#include "tests/support/harness.h"

#define SLOTS_PER_WALL PT_MOST_SHEET_CONTACTS
#define MOST_DRIVERS 8

/* A particle's partners are numbered: first the particles, by id, then the slots of each wall. A slot is a
 * face, or one contact with a sheet. */
typedef struct world {
    const pt_model *model;
    pt_features features;
    pt_walls walls;
    float elapsed;
    size_t count, partners;
    pt_particle_record *particles;
    bool *is_present;
    pt_history *history; /* [count][count] */
    pt_wall_slot *slots; /* [count][partners - count] */
    uint32_t *triangles; /* 0, 1, 2 and so on, enough for any mesh */
    pt_drive_state *drives;
    pt_load_stripes loads; /* one stripe */
    pt_step_load *step_loads;
} world;

/* At the origin: only separations and displacements are ever put in its low words. */
static pt_particle_state state_of(const pt_model *model, const pt_particle_record *particle) {
    const double mass = pt_sphere_mass(model->densities[particle->material], particle->radius);
    return (pt_particle_state){.place.radius = particle->radius,
                               .motion = {particle->velocity, particle->frozen ? 0.0F : (float)(1 / mass)},
                               .rotation = {particle->spin, particle->material}};
}

static bool nears_particle(const world *all, const pt_particle_record *own, const pt_particle_record *other,
                           pt_kinematics *kinematics) {
    const pt_model *model = all->model;
    pt_place offset = {.radius = own->radius};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t period = model->space.period[axis];
        int64_t apart = own->position[axis] - other->position[axis];
        if (2 * llabs(apart) > period)
            apart += apart > 0 ? -period : period;
        /* Clearly apart, even for a cohesive contact. What passes this fits in a low word. */
        if ((double)llabs(apart) * model->space.unit[axis] > 1.1 * (own->radius + other->radius))
            return false;
        offset.low[axis] = (uint32_t)apart;
    }
    const pt_vec3 unit = pt_narrow(model->space.unit);
    if (!pt_uses(model->features, PT_COHESION) &&
        !pt_touching(offset, (pt_place){.radius = other->radius}, unit))
        return false;
    pt_particle_state state = state_of(model, own);
    state.place = offset;
    *kinematics = pt_pair_kinematics(state, state_of(model, other), unit, all->elapsed);
    return true;
}

static const pt_wall *wall_of(const world *all, size_t partner) {
    return &all->walls.at[(partner - all->count) / SLOTS_PER_WALL];
}

static pt_wall_slot *slot_of(const world *all, size_t i, size_t partner) {
    return &all->slots[i * (all->partners - all->count) + partner - all->count];
}

static bool is_exposed(const pt_wall *wall, uint32_t face, const double offset[3]) {
    if (pt_is_closed(wall->shape) && pt_face_gap(wall, PT_OUTSIDE_FACE, offset).distance > 0)
        return face == PT_OUTSIDE_FACE;
    return wall->shape == PT_BOX ? face < PT_OUTSIDE_FACE : face == 0;
}

static bool nears_wall(const world *all, size_t i, size_t partner, pt_kinematics *kinematics) {
    const pt_particle_record *own = &all->particles[i];
    const pt_wall *wall = wall_of(all, partner);
    const pt_pose *pose = pt_pose_of(all->walls.poses, wall);
    const pt_wall_slot *slot = slot_of(all, i, partner);
    if (slot->spare > 0)
        return false;
    double centre[3];
    double arm[3];
    pt_to_metres(&all->model->space, own->position, centre);
    pt_wall_arm(wall, pose, centre, arm);
    pt_image_offset(wall->repeat, NULL, arm, slot->geometry.image, arm);
    *kinematics =
        pt_wall_kinematics(state_of(all->model, own), wall, pose, true, arm, slot->geometry, all->elapsed);
    return pt_uses(all->model->features, PT_COHESION) || kinematics->overlap > 0;
}

static bool meets(const world *all, size_t i, size_t partner, pt_contact *met) {
    const pt_model *model = all->model;
    const pt_particle_record *own = &all->particles[i];
    const bool is_wall = partner >= all->count;
    if (is_wall ? !nears_wall(all, i, partner, &met->kinematics)
                : partner == i || !all->is_present[partner] ||
                      !nears_particle(all, own, &all->particles[partner], &met->kinematics))
        return false;
    const uint32_t material = is_wall ? wall_of(all, partner)->material : all->particles[partner].material;
    met->law = model->laws[own->material * model->material_count + material];
    met->history = is_wall ? slot_of(all, i, partner)->history : all->history[i * all->count + partner];
    return !pt_uses(model->features, PT_COHESION) ||
           pt_is_in_contact(met->law, met->kinematics, met->history);
}

/* Fills the slots of a wall, from `partner` on. */
static void locate(const world *all, size_t i, size_t partner) {
    const pt_model *model = all->model;
    const pt_particle_record *particle = &all->particles[i];
    const pt_wall *wall = wall_of(all, partner);
    pt_wall_slot *slots = slot_of(all, i, partner);
    const pt_wall_candidate candidate = {.wall = (uint32_t)(wall - all->walls.at),
                                         .end_triangle = wall->mesh.triangle_count,
                                         .end_slot = SLOTS_PER_WALL};
    const pt_force_args forces = {.now.walls.slots = slots,
                                  .features = all->features,
                                  .laws = model->laws,
                                  .material_count = model->material_count,
                                  .pull_off_distance = model->pull_off_distance,
                                  .walls = all->walls,
                                  .elapsed = all->elapsed};
    double centre[3];
    double offset[3];
    pt_to_metres(&model->space, particle->position, centre);
    const pt_wall_approach approach =
        pt_approach_of(&forces, candidate.wall, state_of(model, particle), centre);
    pt_to_wall_axes(approach.pose, approach.arm, offset);
    const bool is_present = pt_is_during(all->walls.time, wall->from, wall->until);
    if (pt_is_sheet(wall->shape))
        pt_locate_on_sheet(&forces, &approach, pt_has_triangles(wall->shape), false, candidate,
                           all->triangles, 0);
    for (uint32_t k = 0; k < SLOTS_PER_WALL; k++) {
        slots[k].face = (uint16_t)(candidate.wall * PT_FACES_PER_WALL);
        if (pt_is_sheet(wall->shape))
            slots[k].spare = !is_present || slots[k].spare > 0 || (k > 0 && slots[k - 1].spare > 0);
        else
            slots[k].spare = !is_present || !is_exposed(wall, k, offset);
        if (!pt_is_sheet(wall->shape) && slots[k].spare == 0)
            slots[k].geometry = pt_locate_face(&approach, k);
        pt_show_to_other_walls(all->features.model, &approach, &slots[k]);
    }
}

/* Also adds its load to the wall. */
static pt_wrench shared(const world *all, size_t i, size_t partner, const pt_contact *met,
                        pt_response response) {
    const pt_near_walls near = {.list.slots = slot_of(all, i, all->count),
                                .end = (uint32_t)(all->partners - all->count),
                                .radius = all->particles[i].radius,
                                .pull_off_distance = all->model->pull_off_distance,
                                .model = all->features.model};
    const pt_wall_slot *slot = slot_of(all, i, partner);
    const pt_wall *wall = wall_of(all, partner);
    const pt_wrench wrench = pt_scale_wrench(response.wrench, slot->geometry.share);
    const float share = pt_wall_share(&near, (uint32_t)(partner - all->count));
    if (wall->driver != PT_NO_DRIVER && !pt_is_idle(wrench)) {
        double centre[3];
        pt_to_metres(&all->model->space, all->particles[i].position, centre);
        const pt_load load = pt_load_on_wall(&(pt_force_args){.walls = all->walls}, true, NULL, slot, centre,
                                             near.radius, wrench);
        pt_sum_load(&all->loads, 0, slot->face / PT_FACES_PER_WALL, load, share);
        pt_sum_load(&all->loads, 0, pt_gauge_row(&all->walls, wall->driver),
                    pt_gauge_of(all->features.model, met, response.model), slot->geometry.share);
    }
    return pt_scale_wrench(wrench, share);
}

static bool moves(const world *all, size_t i) {
    return all->is_present[i] && !all->particles[i].frozen;
}

static void begin_step(world *all, const arrival *arrivals, uint64_t step, pt_pose *poses) {
    all->walls = pt_walls_at(all->model, step, poses);
    pt_depart_walls(all->model, step, all->drives, poses);
    all->elapsed = step == 0 ? 0.0F : (float)all->model->dt;
    for (size_t i = 0; i < all->count; i++) {
        all->is_present[i] |= arrivals[i].step == step;
        for (size_t partner = all->count; moves(all, i) && partner < all->partners; partner += SLOTS_PER_WALL)
            locate(all, i, partner);
    }
}

static pt_wrench sum_contacts(const world *all, size_t i, plain_result *result) {
    pt_wrench total = pt_no_wrench();
    for (size_t partner = 0; partner < all->partners; partner++) {
        pt_contact met;
        if (meets(all, i, partner, &met)) {
            const pt_response response =
                pt_contact_response(all->features, met.law, met.kinematics, all->elapsed, &met.history);
            total = pt_add_wrench(total, met.kinematics.is_wall ? shared(all, i, partner, &met, response)
                                                                : response.wrench);
            result->wall_contacts += met.kinematics.is_wall;
            result->pair_contacts += !met.kinematics.is_wall;
            result->necks += met.kinematics.overlap < 0;
            met.history = pt_canonical_history(met.law, met.history);
            result->rolls += !pt_is_blank(met.history.roll);
        } else {
            met.history = pt_no_history();
        }
        if (partner < all->count) {
            all->history[i * all->count + partner] = met.history;
        } else {
            slot_of(all, i, partner)->history = met.history;
        }
    }
    return total;
}

/* False if the particle has left the domain. */
static bool move(const pt_model *model, pt_particle_record *particle, pt_wrench wrench, uint64_t step) {
    const pt_space *space = &model->space;
    const double units_per_speed[3] = {model->dt / space->unit[0], model->dt / space->unit[1],
                                       model->dt / space->unit[2]};
    pt_particle_state state = state_of(model, particle);
    pt_kick(&state, wrench, pt_narrow(model->gravity), (float)(step == 0 ? model->dt / 2 : model->dt),
            pt_dither(step));
    pt_drift(&state, pt_narrow(units_per_speed), pt_dither(step));
    particle->velocity = state.motion.velocity;
    particle->spin = state.rotation.spin;
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        int64_t *at = &particle->position[axis];
        *at += (int32_t)state.place.low[axis];
        if (space->period[axis] > 0)
            *at = (*at + space->period[axis]) % space->period[axis];
        inside = inside && *at >= space->lowest[axis] && *at <= space->highest[axis];
    }
    return inside;
}

static bool sink(const pt_model *model, const pt_particle_record *particle, uint64_t step,
                 pt_exact_sum *masses) {
    double centre[3];
    pt_to_metres(&model->space, particle->position, centre);
    for (uint32_t k = 0; k < model->sink_count; k++) {
        const pt_sink *one = &model->sinks[k];
        if (pt_is_during(pt_event_time(model, step), one->from, one->until) &&
            pt_region_holds(&one->region, centre, 0)) {
            pt_accumulate(&masses[k],
                          (float)pt_sphere_mass(model->densities[particle->material], particle->radius));
            return true;
        }
    }
    return false;
}

static void keep_histories(const world *all, size_t i, pt_state *state) {
    for (size_t partner = 0; partner < all->partners; partner++) {
        pt_contact met;
        if (!meets(all, i, partner, &met) || !pt_has_history(met.history))
            continue;
        pt_stored_history *history = &state->histories[state->history_count++];
        *history = (pt_stored_history){.owner = all->particles[i].id, .values = met.history};
        if (partner < all->count) {
            history->partner = all->particles[partner].id;
            continue;
        }
        const pt_wall *wall = wall_of(all, partner);
        const uint32_t face =
            pt_is_sheet(wall->shape) ? 0 : (uint32_t)(partner - all->count) % SLOTS_PER_WALL;
        history->partner = PT_WALL_PARTNER | ((uint32_t)(wall - all->walls.at) * PT_FACES_PER_WALL + face);
        history->normal = pt_is_sheet(wall->shape)
                              ? pt_unsigned_zeros(slot_of(all, i, partner)->geometry.normal)
                              : pt_zero();
    }
}

static void drive(const world *all, uint64_t step) {
    const pt_model *model = all->model;
    for (uint32_t index = 0; all->walls.at != NULL && index < model->driver_count; index++) {
        pt_drive_command commands[2][MOST_DRIVERS];
        for (uint64_t k = 0; k < 2; k++)
            commands[k][index] = pt_command_at(model, &model->drivers[index], step + k, true);
        const pt_drive_args args = {.forces = {.walls = all->walls, .space = model->space},
                                    .drivers = model->drivers,
                                    .parts = model->driven_walls,
                                    .commands = commands[0],
                                    .next_commands = commands[1],
                                    .states = all->drives,
                                    .next_states = all->drives,
                                    .stripes = all->loads,
                                    .loads = all->step_loads,
                                    .kick = step == 0 ? model->dt / 2 : model->dt,
                                    .dt = model->dt,
                                    .per_tile = 1 / model->tile_count};
        pt_note_gains(&args, index);
        pt_value_gains(&args, index, 0, 1);
        pt_step_driver(&args, index);
    }
}

static world make_world(const pt_model *model, const arrival *arrivals, size_t count) {
    const size_t slots = (size_t)model->wall_count * SLOTS_PER_WALL;
    uint32_t triangles = 0;
    for (uint32_t k = 0; k < model->wall_count; k++)
        triangles += model->walls[k].mesh.triangle_count;
    const size_t rows = model->wall_count + model->driver_count;
    assert_true(model->driver_count <= MOST_DRIVERS);
    const world all = {.model = model,
                       .drives = take(model->driver_count, sizeof(pt_drive_state)),
                       .loads = {take(rows * PT_BINS_PER_WALL, sizeof(uint64_t)), 1, 0, 0, 1},
                       .step_loads = take(rows, sizeof(pt_step_load)),
                       .features = model->features,
                       .count = count,
                       .partners = count + slots,
                       .particles = take(count, sizeof(pt_particle_record)),
                       .is_present = take(count, sizeof(bool)),
                       .history = take(count * count, sizeof(pt_history)),
                       .slots = take(count * slots, sizeof(pt_wall_slot)),
                       .triangles = take(triangles, sizeof(uint32_t))};
    for (size_t i = 0; i < count; i++)
        all.particles[i] = arrivals[i].grain;
    for (uint32_t k = 0; k < triangles; k++)
        all.triangles[k] = k;
    pt_take_drive_states(model, &(pt_state){0}, all.drives);
    return all;
}

plain_result run_plain_loop(const pt_model *model, const arrival *arrivals, size_t count, uint64_t steps) {
    world all = make_world(model, arrivals, count);
    pt_pose *poses = take(model->track_count, sizeof *poses);
    pt_wrench *wrenches = take(count, sizeof *wrenches);
    plain_result result = {.state = {.step = steps,
                                     .particles = take(count, sizeof(pt_particle_record)),
                                     .histories = take(count * all.partners, sizeof(pt_stored_history)),
                                     .sunk_mass = take(model->sink_count, sizeof(pt_exact_sum))}};
    pt_state *state = &result.state;
    for (uint64_t step = 0; step < steps; step++) {
        begin_step(&all, arrivals, step, poses);
        for (size_t i = 0; i < count; i++)
            if (moves(&all, i))
                wrenches[i] = sum_contacts(&all, i, &result);
        drive(&all, step);
        for (size_t i = 0; i < count; i++) {
            if (!moves(&all, i))
                continue;
            const bool inside = move(model, &all.particles[i], wrenches[i], step);
            const bool sunk = sink(model, &all.particles[i], step + 1, state->sunk_mass);
            all.is_present[i] = inside && !sunk;
            state->removed += sunk;
            state->lost += !inside && !sunk;
        }
    }
    begin_step(&all, arrivals, steps, poses);
    state->drives = all.drives;
    for (; state->drive_count < model->driver_count; state->drive_count++)
        all.drives[state->drive_count] = pt_without_signed_zeros(all.drives[state->drive_count]);
    for (size_t i = 0; i < count; i++) {
        if (all.is_present[i])
            state->particles[state->particle_count++] = all.particles[i];
        if (moves(&all, i))
            keep_histories(&all, i, state);
    }
    return result;
}
