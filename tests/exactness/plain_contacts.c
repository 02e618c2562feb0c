/* The plain loop's contacts, with spheres and with walls. */
#include "kernels/passes/wall_search.h"
#include "tests/exactness/plain_world.h"

/* Along each axis. What passes this is near enough for the low words of its positions. */
bool are_within(const world *all, const sphere *own, const sphere *other, double summed_radii) {
    const pt_space *space = &all->model->space;
    const double reach = summed_radii * (own->state.place.radius + other->state.place.radius);
    for (int axis = 0; axis < 3; axis++) {
        int64_t apart = llabs(own->position[axis] - other->position[axis]);
        if (2 * apart > space->period[axis])
            apart = llabs(apart - space->period[axis]);
        if ((double)apart * space->unit[axis] > reach)
            return false;
    }
    return true;
}

static float give_of(const sphere *one, pt_vec3 normal) {
    return pt_give_along(one->member->give, one->whole->orientation, one->state.motion, normal);
}

static pt_law law_against(const world *all, const sphere *own, uint32_t material) {
    return all->model->laws[own->whole->record.material * all->model->material_count + material];
}

/* Both spheres count as `size` times as large. */
pt_contact contact_between(const world *all, const sphere *own, const sphere *other, float size,
                           pt_history history) {
    pt_particle_state states[2] = {own->state, other->state};
    states[0].place.radius *= size;
    states[1].place.radius *= size;
    pt_kinematics at =
        pt_pair_kinematics(states[0], states[1], pt_narrow(all->model->space.unit), all->elapsed);
    at.inverse_mass += give_of(own, at.normal) + give_of(other, at.normal);
    return (pt_contact){at, law_against(all, own, other->whole->record.material), .history = history};
}

static bool nears_sphere(const world *all, size_t i, size_t j, pt_contact *met) {
    const sphere *own = &all->spheres[i];
    const sphere *other = &all->spheres[j];
    /* A tenth more covers any cohesive contact, and six tenths any bridge. */
    const double reach = pt_uses(all->model->features, PT_WET) ? 1.6 : 1.1;
    if (!other->is_present || own->whole == other->whole || !are_within(all, own, other, reach) ||
        (all->ties != NULL && (tie_of(all, i, j)->state == INTACT || tie_of(all, i, j)->state == CRACKED)))
        return false;
    *met = contact_between(all, own, other, 1, all->history[i * all->count + j]);
    return pt_acts_across_gaps(all->model->features) ||
           pt_touching(own->state.place, other->state.place, pt_narrow(all->model->space.unit));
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

static bool nears_wall(const world *all, size_t i, size_t partner, pt_contact *met) {
    const sphere *own = &all->spheres[i];
    const pt_wall *wall = wall_of(all, partner);
    const pt_pose *pose = pt_pose_of(all->walls.poses, wall);
    const pt_wall_slot *slot = slot_of(all, i, partner);
    if (slot->spare > 0 || slot->is_unloaded)
        return false;
    double centre[3];
    double arm[3];
    pt_to_metres(&all->model->space, own->position, centre);
    pt_wall_arm(wall, pose, centre, arm);
    pt_image_offset(wall->repeat, NULL, arm, slot->geometry.image, arm);
    pt_kinematics at = pt_wall_kinematics(own->state, wall, pose, true, arm, slot->geometry, all->elapsed);
    at.inverse_mass += give_of(own, at.normal);
    *met = (pt_contact){at, law_against(all, own, wall->material), .history = slot->history};
    return pt_acts_across_gaps(all->model->features) || at.overlap > 0;
}

static bool meets(const world *all, size_t i, size_t partner, pt_contact *met) {
    return (partner < all->count ? nears_sphere(all, i, partner, met) : nears_wall(all, i, partner, met)) &&
           (!pt_acts_across_gaps(all->model->features) ||
            pt_is_in_contact(all->model->features, met->law, met->kinematics, met->history));
}

/* Fills the slots of a wall, from `partner` on. */
static void locate(const world *all, size_t i, size_t partner) {
    const pt_model *model = all->model;
    const sphere *own = &all->spheres[i];
    const pt_wall *wall = wall_of(all, partner);
    pt_wall_slot *slots = slot_of(all, i, partner);
    const pt_wall_candidate candidate = {.wall = (uint32_t)(wall - all->walls.at),
                                         .end_triangle = wall->mesh.triangle_count,
                                         .end_slot = SLOTS_PER_WALL};
    const pt_force_args forces = {.now.walls.slots = slots,
                                  .features = model->features,
                                  .laws = model->laws,
                                  .material_count = model->material_count,
                                  .pull_off_distance = model->pull_off_distance,
                                  .reach = model->reach,
                                  .walls = all->walls,
                                  .elapsed = all->elapsed};
    double centre[3];
    double offset[3];
    pt_to_metres(&model->space, own->position, centre);
    const pt_wall_approach approach =
        pt_approach_of(&forces, model->features, candidate.wall, own->state, centre);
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
        pt_show_to_other_walls(&approach, &slots[k]);
    }
}

void locate_walls(const world *all, size_t i) {
    for (size_t partner = all->count; partner < all->partners; partner += SLOTS_PER_WALL)
        locate(all, i, partner);
}

static pt_near_walls walls_near(const world *all, size_t i) {
    return (pt_near_walls){.list.slots = slot_of(all, i, all->count),
                           .end = (uint32_t)(all->partners - all->count),
                           .radius = all->spheres[i].state.place.radius,
                           .pull_off_distance = all->model->pull_off_distance,
                           .loading = all->model->features.loading};
}

/* Also adds its load to the wall. */
static pt_exchange shared(const world *all, size_t i, size_t partner, const pt_contact *met,
                          pt_response response) {
    const pt_near_walls near = walls_near(all, i);
    const pt_wall_slot *slot = slot_of(all, i, partner);
    const pt_wall *wall = wall_of(all, partner);
    const pt_wrench wrench = pt_scale_wrench(response.wrench, slot->geometry.share);
    const float share = pt_wall_share(&near, (uint32_t)(partner - all->count));
    if (wall->driver != PT_NO_DRIVER && !pt_is_idle(wrench)) {
        double centre[3];
        pt_to_metres(&all->model->space, all->spheres[i].position, centre);
        const pt_load load = pt_load_on_wall(&(pt_force_args){.walls = all->walls}, true, all->walls.poses,
                                             slot, centre, near.radius, wrench);
        pt_sum_load(&all->loads, 0, slot->face / PT_FACES_PER_WALL, load, share);
        pt_sum_load(&all->loads, 0, pt_gauge_row(&all->walls, wall->driver),
                    pt_gauge_of(all->model->features.loading, met, response.model), slot->geometry.share);
    }
    const float temperature = (float)all->spheres[i].whole->temperature;
    const float heat =
        pt_heat_flow(response.conductance * slot->geometry.share, temperature, wall->temperature) * share;
    all->result->bridges_to_walls += met->kinematics.overlap < 0 && pt_is_wet(met->law);
    all->result->bridges_given_up += slot->spans_gap && share == 0;
    all->result->heat_from_walls += heat != 0;
    return (pt_exchange){pt_scale_wrench(wrench, share), heat};
}

static void count_contact(const world *all, size_t i, size_t partner, const pt_contact *met) {
    plain_result *result = all->result;
    const sphere *own = &all->spheres[i];
    result->necks += met->kinematics.overlap < 0;
    result->yields += met->history.plastic > 0;
    result->bridges += met->kinematics.overlap < 0 && pt_is_wet(met->law);
    result->rolls += !pt_is_blank(met->history.roll);
    if (met->kinematics.is_wall) {
        result->wall_contacts++;
        result->clumps_on_driven_walls += is_member(own) && wall_of(all, partner)->driver != PT_NO_DRIVER;
        return;
    }
    const sphere *other = &all->spheres[partner];
    result->pair_contacts++;
    result->contacts_of_two_clumps += is_member(own) && is_member(other);
    result->contacts_with_frozen_clumps += is_member(other) && !moves(other);
    result->contacts_after_parting += all->ties != NULL && tie_of(all, i, partner)->state == PARTED;
}

pt_wrench sum_contacts(const world *all, size_t i) {
    sphere *own = &all->spheres[i];
    pt_wrench total = pt_no_wrench();
    float heat[2] = {0, 0}; /* from spheres, and from walls */
    for (size_t k = 0; k < all->partners; k++) {
        const size_t partner = all->sum_order[k];
        pt_history *history = partner < all->count ? &all->history[i * all->count + partner]
                                                   : &slot_of(all, i, partner)->history;
        pt_contact met;
        if (!meets(all, i, partner, &met)) {
            *history = pt_no_history();
            continue;
        }
        const pt_response response =
            pt_contact_response(all->model->features, met.law, met.kinematics, all->elapsed, &met.history);
        const pt_exchange got =
            met.kinematics.is_wall
                ? shared(all, i, partner, &met, response)
                : (pt_exchange){response.wrench,
                                pt_heat_flow(response.conductance, (float)own->whole->temperature,
                                             (float)all->spheres[partner].whole->temperature)};
        total = pt_add_wrench(total, got.wrench);
        heat[met.kinematics.is_wall] += got.heat;
        *history = met.history = pt_canonical_history(met.law, met.history);
        count_contact(all, i, partner, &met);
    }
    pt_pass_on_dents(walls_near(all, i));
    own->whole->heat += heat[0] + heat[1];
    all->result->heat_from_grains += heat[0] != 0;
    return total;
}

void keep_histories(const world *all, size_t i) {
    pt_state *state = &all->result->state;
    const pt_sphere_id own = id_of(&all->spheres[i]);
    for (size_t k = 0; k < all->partners; k++) {
        const size_t partner = all->sum_order[k];
        pt_contact met;
        if (!meets(all, i, partner, &met) || !pt_has_history(met.history))
            continue;
        uint32_t *members = state->history_members[state->history_count];
        pt_stored_history *history = &state->histories[state->history_count++];
        *history = (pt_stored_history){.owner = own.id, .values = met.history};
        members[0] = own.member;
        if (partner < all->count) {
            history->partner = id_of(&all->spheres[partner]).id;
            members[1] = id_of(&all->spheres[partner]).member;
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
