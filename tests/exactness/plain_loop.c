/* The plain loop's steps. */
#include "kernels/engine/drivers.h"
#include "tests/exactness/plain_world.h"

#define MOST_DRIVERS 8

static const pt_clump_shape *shape_of(const pt_model *model, const grain *whole) {
    return &model->clumps.shapes[whole->shape];
}

static double mass_of_record(const pt_model *model, const pt_particle_record *record) {
    return pt_sphere_mass(model->densities[record->material], record->radius);
}

static pt_particle_state state_of(const pt_model *model, const pt_particle_record *record) {
    return (pt_particle_state){
        pt_place_of(record),
        {record->velocity, record->frozen ? 0.0F : (float)(1 / mass_of_record(model, record))},
        {record->spin, record->material}};
}

static pt_vec3 arm_of(const sphere *one) {
    return pt_arm_of(one->member, one->whole->orientation, one->whole->record.radius);
}

/* Across any periodic face. False if that is outside the domain. */
static bool shift(const pt_space *space, int64_t position[3], const int64_t by[3]) {
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        int64_t *at = &position[axis];
        *at += by[axis];
        if (space->period[axis] > 0)
            *at = (*at + space->period[axis]) % space->period[axis];
        inside = inside && *at >= space->lowest[axis] && *at <= space->highest[axis];
    }
    return inside;
}

static void place(const world *all, sphere *one) {
    one->state = state_of(all->model, &one->whole->record);
    memcpy(one->position, one->whole->record.position, sizeof one->position);
    if (!is_member(one))
        return;
    const pt_vec3 arm = arm_of(one);
    const pt_vec3 per_metre = pt_units_per_metre(&all->model->space);
    const int64_t units[3] = {pt_whole_units(arm.x, per_metre.x), pt_whole_units(arm.y, per_metre.y),
                              pt_whole_units(arm.z, per_metre.z)};
    one->state = pt_member_state(one->state, arm, one->member->radius, per_metre, all->elapsed);
    all->result->members_outside += !shift(&all->model->space, one->position, units);
}

static void begin_step(world *all, arrivals given, uint64_t step, pt_pose *poses) {
    all->step = step;
    all->walls = pt_walls_at(all->model, step, poses);
    pt_depart_walls(all->model, step, all->drives, poses);
    all->elapsed = step == 0 ? 0.0F : (float)all->model->dt;
    for (size_t i = 0; i < all->count; i++) {
        sphere *one = &all->spheres[i];
        one->is_present |= one->whole->step == step;
        if (one->is_present)
            place(all, one);
        if (moves(one))
            locate_walls(all, i);
    }
    form_bonds(all, given);
}

static pt_wrench group_load_on(const world *all, const grain *whole) {
    for (uint32_t k = 0; k < all->model->group_load_count; k++) {
        const pt_group_load *load = &all->model->group_loads[k];
        if (load->group != whole->group)
            continue;
        double force[3];
        double torque[3];
        pt_timed_at(&load->force, pt_event_time(all->model, all->step), force);
        pt_timed_at(&load->torque, pt_event_time(all->model, all->step), torque);
        all->result->group_loads++;
        return (pt_wrench){pt_narrow(force), pt_narrow(torque)};
    }
    return pt_no_wrench();
}

typedef struct grain_load {
    pt_wrench wrench; /* about the centre of mass */
    bool is_held;     /* by a bond; only then does a plain sphere's orientation follow its spin */
} grain_load;

/* On the grain whose first sphere this is. */
static grain_load load_on(const world *all, size_t first) {
    const grain *whole = all->spheres[first].whole;
    grain_load sum = {group_load_on(all, whole), false};
    if (whole->shape == PT_SPHERE) {
        const pt_wrench contacts = sum_contacts(all, first);
        sum.wrench = pt_add_wrench(contacts, add_bonds(all, first, sum.wrench, &sum.is_held));
        return sum;
    }
    for (size_t i = first; i < first + shape_of(all->model, whole)->count; i++) {
        const pt_wrench contacts = sum_contacts(all, i);
        pt_wrench own = pt_add_wrench(contacts, add_bonds(all, i, pt_no_wrench(), &sum.is_held));
        own.torque = pt_add(pt_cross(arm_of(&all->spheres[i]), own.force), own.torque);
        sum.wrench = pt_add_wrench(sum.wrench, own);
    }
    return sum;
}

/* False if the grain has left the domain. */
static bool move(const pt_model *model, grain *whole, grain_load load, uint64_t step) {
    const pt_space *space = &model->space;
    const double units_per_speed[3] = {model->dt / space->unit[0], model->dt / space->unit[1],
                                       model->dt / space->unit[2]};
    const float kick = (float)(step == 0 ? model->dt / 2 : model->dt);
    const float dither = pt_dither(step);
    pt_clump body = {state_of(model, &whole->record),
                     whole->orientation,
                     {whole->remainder[0], whole->remainder[1]},
                     whole->momentum};
    if (whole->shape != PT_SPHERE) {
        pt_kick_clump(&body, load.wrench, pt_narrow(model->gravity), kick, dither);
        pt_turn_clump(&body, shape_of(model, whole), (float)model->dt);
    } else {
        pt_kick(&body.centre, load.wrench, pt_narrow(model->gravity), kick, dither);
        if (load.is_held)
            body.orientation = pt_spun(body.orientation, body.centre.rotation.spin, (float)model->dt, dither);
    }
    whole->record.velocity = body.centre.motion.velocity;
    whole->record.spin = body.centre.rotation.spin;
    whole->orientation = body.orientation;
    whole->momentum = body.momentum;
    memcpy(whole->remainder, body.remainder, sizeof body.remainder);
    body.centre.place = (pt_place){0};
    pt_drift(&body.centre, pt_narrow(units_per_speed), dither);
    const uint32_t *moved = body.centre.place.low;
    return shift(space, whole->record.position,
                 (const int64_t[]){(int32_t)moved[0], (int32_t)moved[1], (int32_t)moved[2]});
}

static bool sink(const pt_model *model, const pt_particle_record *particle, uint64_t step,
                 pt_exact_sum *masses) {
    double centre[3];
    pt_to_metres(&model->space, particle->position, centre);
    for (uint32_t k = 0; k < model->sink_count; k++) {
        const pt_sink *one = &model->sinks[k];
        if (pt_is_during(pt_event_time(model, step), one->from, one->until) &&
            pt_region_holds(&one->region, centre, 0)) {
            pt_accumulate(&masses[k], (float)mass_of_record(model, particle));
            return true;
        }
    }
    return false;
}

static pt_vec3 force_of_fluid(const world *all, const pt_particle_record *record) {
    const pt_fluid *fluid = &all->model->fluid;
    pt_vec3 flow = fluid->velocity;
    if (fluid->flow.at != NULL) {
        pt_identity identity = {{0}, 0};
        for (int axis = 0; axis < 3; axis++)
            identity.coarse[axis] = (int32_t)(record->position[axis] >> PT_COARSE_SHIFT);
        const pt_flow_cell cell =
            pt_find_flow_cell(&fluid->flow, &all->model->space, pt_place_of(record), identity);
        ++*(cell.weight > 0 ? &all->result->in_the_flow : &all->result->beyond_the_flow);
        flow = pt_flow_at(&fluid->flow, cell);
    }
    return pt_fluid_force(fluid, flow, record->velocity, record->radius, pt_narrow(all->model->gravity));
}

static void warm(const pt_model *model, grain *whole) {
    whole->temperature =
        pt_warmed(whole->temperature, whole->heat, state_of(model, &whole->record).motion.inverse_mass,
                  model->heat_capacities[whole->record.material], model->dt);
    whole->heat = 0;
}

static void move_or_remove(const world *all, size_t first, grain_load load) {
    pt_state *state = &all->result->state;
    grain *whole = all->spheres[first].whole;
    if (pt_uses(all->model->features, PT_FLUID))
        load.wrench.force = pt_add(load.wrench.force, force_of_fluid(all, &whole->record));
    if (pt_has_heat(all->scene))
        warm(all->model, whole);
    const bool inside = move(all->model, whole, load, all->step);
    const bool sunk = sink(all->model, &whole->record, all->step + 1, state->sunk_mass);
    for (size_t i = first; i < first + shape_of(all->model, whole)->count; i++)
        all->spheres[i].is_present = inside && !sunk;
    state->removed += sunk;
    state->lost += !inside && !sunk;
    all->result->clumps_gone += whole->shape != PT_SPHERE && (sunk || !inside);
}

static void drive(const world *all) {
    const pt_model *model = all->model;
    for (uint32_t index = 0; all->walls.at != NULL && index < model->driver_count; index++) {
        pt_drive_command commands[2][MOST_DRIVERS];
        for (uint64_t k = 0; k < 2; k++)
            commands[k][index] = pt_command_at(model, &model->drivers[index], all->step + k, true);
        const pt_drive_args args = {.forces = {.walls = all->walls, .space = model->space},
                                    .drivers = model->drivers,
                                    .parts = model->driven_walls,
                                    .commands = commands[0],
                                    .next_commands = commands[1],
                                    .states = all->drives,
                                    .next_states = all->drives,
                                    .stripes = all->loads,
                                    .loads = all->step_loads,
                                    .kick = all->step == 0 ? model->dt / 2 : model->dt,
                                    .dt = model->dt,
                                    .per_tile = 1 / model->tile_count};
        pt_note_gains(&args, index);
        pt_value_gains(&args, index, 0, 1);
        pt_step_driver(&args, index);
    }
}

static void list_spheres(world *all, arrivals given) {
    const pt_model *model = all->model;
    for (size_t k = 0; k < given.count; k++)
        all->count += shape_of(model, &given.grains[k])->count;
    all->partners = all->count + (size_t)model->wall_count * SLOTS_PER_WALL;
    sphere *next = all->spheres = take(all->count, sizeof *all->spheres);
    for (grain *whole = given.grains; whole < given.grains + given.count; whole++)
        for (uint32_t k = 0; k < shape_of(model, whole)->count; k++)
            *next++ = (sphere){whole, .member = &model->clumps.members[shape_of(model, whole)->first + k]};
    size_t *order = all->sum_order = take(all->partners, sizeof *order);
    for (int kind = 0; kind < 3; kind++)
        for (size_t partner = 0; partner < all->partners; partner++)
            if ((partner < all->count ? is_member(&all->spheres[partner]) : 2) == kind)
                *order++ = partner;
}

static world make_world(const pt_scene *scene, arrivals given, plain_result *result) {
    const pt_model *model = &scene->model;
    uint32_t triangles = 0;
    for (uint32_t k = 0; k < model->wall_count; k++)
        triangles += model->walls[k].mesh.triangle_count;
    const size_t rows = model->wall_count + model->driver_count;
    assert_true(model->driver_count <= MOST_DRIVERS);
    world all = {scene,
                 model,
                 .drives = take(model->driver_count, sizeof(pt_drive_state)),
                 .loads = {take(rows * PT_BINS_PER_WALL, sizeof(uint64_t)), 1, 0, 0, 1},
                 .step_loads = take(rows, sizeof(pt_step_load)),
                 .triangles = take(triangles, sizeof(uint32_t)),
                 .result = result};
    list_spheres(&all, given);
    all.history = take(all.count * all.count, sizeof *all.history);
    all.ties = model->bond_law_count > 0 ? take(all.count * all.count, sizeof *all.ties) : NULL;
    all.slots = take(all.count * (all.partners - all.count), sizeof *all.slots);
    for (uint32_t k = 0; k < triangles; k++)
        all.triangles[k] = k;
    pt_take_drive_states(model, &(pt_state){0}, all.drives);
    return all;
}

static pt_state empty_state(const world *all) {
    const size_t ties = all->ties != NULL ? all->count * all->count : 0;
    return (pt_state){.particles = take(all->count, sizeof(pt_particle_record)),
                      .fields.at = {[PT_ORIENTATION] = take(all->count, sizeof(pt_orientation)),
                                    [PT_REMAINDER] = take(all->count, sizeof(uint32_t[2])),
                                    [PT_MOMENTUM] = take(all->count, sizeof(pt_vec3)),
                                    [PT_TEMPERATURE] = take(all->count, sizeof(double))},
                      .histories = take(all->count * all->partners, sizeof(pt_stored_history)),
                      .history_members = take(all->count * all->partners, sizeof(uint32_t[2])),
                      .bonds = take(ties, sizeof(pt_stored_bond)),
                      .cracks = take(ties, sizeof(pt_stored_crack)),
                      .bond_law_count = all->model->bond_law_count,
                      .broken = take(all->model->bond_law_count, sizeof(uint64_t)),
                      .sunk_mass = take(all->model->sink_count, sizeof(pt_exact_sum))};
}

/* Of the spheres of its grain. */
static bool is_first(const sphere *one) {
    return one->member->number <= 1;
}

static void keep_state(const world *all) {
    pt_state *state = &all->result->state;
    state->step = all->step;
    state->drives = all->drives;
    for (; state->drive_count < all->model->driver_count; state->drive_count++)
        all->drives[state->drive_count] = pt_without_signed_zeros(all->drives[state->drive_count]);
    for (size_t i = 0; i < all->count; i++) {
        const sphere *one = &all->spheres[i];
        if (one->is_present && is_first(one)) {
            ((pt_orientation *)state->fields.at[PT_ORIENTATION])[state->particle_count] =
                one->whole->orientation;
            ((pt_vec3 *)state->fields.at[PT_MOMENTUM])[state->particle_count] = one->whole->momentum;
            memcpy((uint32_t(*)[2])state->fields.at[PT_REMAINDER] + state->particle_count,
                   one->whole->remainder, sizeof one->whole->remainder);
            ((double *)state->fields.at[PT_TEMPERATURE])[state->particle_count] = one->whole->temperature;
            state->particles[state->particle_count++] = one->whole->record;
        }
        if (moves(one))
            keep_histories(all, i);
        keep_bonds(all, i);
    }
}

plain_result run_plain_loop(const pt_scene *scene, arrivals given, uint64_t steps) {
    plain_result result = {0};
    world all = make_world(scene, given, &result);
    pt_pose *poses = take(all.model->track_count, sizeof *poses);
    grain_load *loads = take(all.count, sizeof *loads);
    result.state = empty_state(&all);
    for (uint64_t step = 0; step < steps; step++) {
        begin_step(&all, given, step, poses);
        for (size_t i = 0; i < all.count; i++)
            if (moves(&all.spheres[i]) && is_first(&all.spheres[i]))
                loads[i] = load_on(&all, i);
        drive(&all);
        for (size_t i = 0; i < all.count; i++)
            if (moves(&all.spheres[i]) && is_first(&all.spheres[i]))
                move_or_remove(&all, i, loads[i]);
    }
    begin_step(&all, given, steps, poses);
    keep_state(&all);
    return result;
}
