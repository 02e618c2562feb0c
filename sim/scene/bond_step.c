/* What bonds ask of the time step. A sum over each particle's bonds bounds the fastest vibration from above,
 * and gives the automatic step. Power iteration bounds it from below, and gives the limit. */
#include "kernels/engine/clumps.h"
#include "sim/base/numbers.h"
#include "sim/scene/bonds.h"
#include "sim/scene/particle_shapes.h"

#include <stdlib.h>

#define BONDS_ITERATED 2000U
#define ITERATIONS 400
#define BONDS_IN_A_PACKING 12.0 /* for each sphere, with no gap */

/* How readily a particle yields to a load on one of its spheres, at most. */
typedef struct mobility {
    double radius, inverse_mass, inverse_moment;
} mobility;

static double trace(pt_symmetric tensor) {
    return (double)tensor.diagonal.x + tensor.diagonal.y + tensor.diagonal.z;
}

static mobility mobility_of(const pt_scene *scene, uint32_t material, double radius, uint32_t shape,
                            uint32_t k) {
    const double inverse_mass = 1 / pt_sphere_mass(pt_density_of(scene, material), radius);
    const pt_clump_shape *clump = &scene->model.clumps.shapes[shape];
    const pt_member *member = &scene->model.clumps.members[clump->first + k];
    const double turning = shape == PT_SPHERE ? 2.5 : trace(clump->inverse_inertia);
    return (mobility){radius * member->radius, inverse_mass * (1 + trace(member->give)),
                      turning * inverse_mass / (radius * radius)};
}

/* Bounds on a particle's squared frequency, and on the rate at which dashpots brake it. */
typedef struct rates {
    double springs, dashpots;
} rates;

static void add_end(rates *sum, pt_bond_law law, pt_beam_section section, mobility end, double count) {
    const double sheared = end.inverse_mass + 0.25 * section.length * section.length * end.inverse_moment;
    const double squared =
        2 * fmax(fmax(section.stretch * end.inverse_mass, section.twist * end.inverse_moment),
                 section.shear * sheared + section.bend * end.inverse_moment);
    sum->springs += count * squared;
    sum->dashpots += count * 2 * law.damping * sqrt(squared);
}

static double longest_step(rates sum) {
    return 4 / (sum.dashpots + sqrt(sum.dashpots * sum.dashpots + 4 * sum.springs));
}

/* For a vibration that is sure to be there, whose dashpots are to its springs as those of `like`. */
static void lower_limit(pt_bond_needs *needs, double squared_frequency, rates like) {
    if (squared_frequency > 0)
        needs->limit =
            fmin(needs->limit,
                 longest_step((rates){squared_frequency, squared_frequency * like.dashpots / like.springs}));
}

/* Returns whether they are the fastest so far. */
static bool apply(pt_bond_needs *needs, rates sum, uint32_t law) {
    const double stable = longest_step(sum);
    if (!(stable < needs->stable_dt))
        return false;
    needs->stable_dt = stable;
    needs->law = law;
    return true;
}

/* A bond of the first state. */
typedef struct beam {
    uint32_t particles[2];
    mobility ends[2];
    pt_beam_section section;
    pt_vec3 axis;
} beam;

static beam beam_of(const pt_scene *scene, const pt_stored_bond *bond) {
    const pt_state *state = &scene->state;
    beam found;
    for (int k = 0; k < 2; k++) {
        const uint32_t i = found.particles[k] = pt_find_particle(state, bond->pair[k].id);
        const pt_particle_record *particle = &state->particles[i];
        found.ends[k] =
            mobility_of(scene, particle->material, particle->radius, pt_shape_at(&state->fields, i),
                        bond->pair[k].member - (bond->pair[k].member > 0));
        if (particle->frozen)
            found.ends[k].inverse_mass = found.ends[k].inverse_moment = 0;
    }
    const pt_vec3 rest =
        pt_vec((float)bond->beam.rest[0], (float)bond->beam.rest[1], (float)bond->beam.rest[2]);
    const double length = pt_length(rest) * PT_BEAM_QUANTUM * (found.ends[0].radius + found.ends[1].radius);
    found.section = pt_section_of(scene->model.bond_laws[bond->law],
                                  (float)fmin(found.ends[0].radius, found.ends[1].radius), (float)length);
    found.axis =
        pt_rotate(pt_orientation_of(&state->fields, found.particles[0]), pt_scale(rest, 1 / pt_length(rest)));
    return found;
}

/* A particle's part in a vibration. */
typedef struct mode {
    pt_vec3 shift, turn;
    pt_wrench load;
    mobility yielding;
} mode;

/* Returns twice its energy. */
static double load_ends(const beam *bond, mode *first, mode *second) {
    const pt_beam_section *section = &bond->section;
    const pt_vec3 half = pt_scale(bond->axis, 0.5F * section->length);
    const pt_vec3 shift =
        pt_sub(pt_sub(second->shift, first->shift), pt_cross(pt_add(first->turn, second->turn), half));
    const pt_vec3 turn = pt_sub(second->turn, first->turn);
    const pt_vec3 force = pt_scale_about(shift, bond->axis, section->stretch, section->shear);
    const pt_vec3 moment = pt_scale_about(turn, bond->axis, section->twist, section->bend);
    first->load = pt_add_wrench(first->load, (pt_wrench){force, pt_add(pt_cross(half, force), moment)});
    second->load =
        pt_add_wrench(second->load, (pt_wrench){pt_scale(force, -1), pt_sub(pt_cross(half, force), moment)});
    return (double)pt_dot(force, shift) + pt_dot(moment, turn);
}

/* Moves each along its load, so that the mass times the squared shift adds up to 1. */
static void follow_loads(mode *modes, size_t count) {
    double squared = 0;
    for (const mode *one = modes; one < modes + count; one++) {
        const double force = pt_length(one->load.force);
        const double torque = pt_length(one->load.torque);
        squared +=
            force * force * one->yielding.inverse_mass + torque * torque * one->yielding.inverse_moment;
    }
    for (mode *one = modes; one < modes + count && squared > 0; one++)
        *one = (mode){pt_scale(one->load.force, (float)(one->yielding.inverse_mass / sqrt(squared))),
                      pt_scale(one->load.torque, (float)(one->yielding.inverse_moment / sqrt(squared))),
                      .yielding = one->yielding};
}

static uint32_t place_among(uint32_t *particles, size_t *count, uint32_t particle) {
    uint32_t k = 0;
    for (particles[*count] = particle; particles[k] != particle;)
        k++;
    *count += k == *count;
    return k;
}

/* Of the bonds between plain spheres from `first` on, which is no more than that of all. */
static double squared_frequency(const pt_scene *scene, size_t first, pt_arena *arena) {
    beam *beams = pt_arena_take(arena, BONDS_ITERATED, sizeof *beams);
    mode *modes = pt_arena_take(arena, (size_t)2 * BONDS_ITERATED, sizeof *modes);
    uint32_t *particles = pt_arena_take(arena, (size_t)2 * BONDS_ITERATED, sizeof *particles);
    if (beams == NULL || modes == NULL || particles == NULL)
        return NAN;
    size_t beam_count = 0;
    size_t mode_count = 0;
    for (size_t at = first; at < scene->state.bond_count && at < first + BONDS_ITERATED; at++) {
        const pt_stored_bond *bond = &scene->state.bonds[at];
        if (bond->pair[0].member + bond->pair[1].member > 0)
            continue;
        beam *one = &beams[beam_count++];
        *one = beam_of(scene, bond);
        for (int k = 0; k < 2; k++) {
            one->particles[k] = place_among(particles, &mode_count, one->particles[k]);
            float seed[6];
            for (size_t part = 0; part < 6; part++)
                seed[part] = (float)(pt_uniform(one->particles[k], part) - 0.5);
            const pt_vec3 torque = pt_scale(pt_vec(seed[3], seed[4], seed[5]), (float)one->ends[k].radius);
            modes[one->particles[k]] =
                (mode){.load = {pt_vec(seed[0], seed[1], seed[2]), torque}, one->ends[k]};
        }
    }
    double energy = 0;
    for (int round = 0; round < ITERATIONS; round++) {
        follow_loads(modes, mode_count);
        energy = 0;
        for (const beam *one = beams; one < beams + beam_count; one++)
            energy += load_ends(one, &modes[one->particles[0]], &modes[one->particles[1]]);
    }
    return energy;
}

static bool apply_present(const pt_scene *scene, pt_bond_needs *needs, pt_arena *arena) {
    const pt_state *state = &scene->state;
    rates *sums = pt_arena_take(arena, state->particle_count, sizeof *sums);
    size_t stiffest = 0;
    rates fastest = {0};
    for (size_t at = 0; sums != NULL && at < state->bond_count; at++) {
        const uint32_t law = state->bonds[at].law;
        const beam one = beam_of(scene, &state->bonds[at]);
        for (int k = 0; k < 2; k++) {
            add_end(&sums[one.particles[k]], scene->model.bond_laws[law], one.section, one.ends[k], 1);
            if (apply(needs, sums[one.particles[k]], law)) {
                stiffest = at;
                fastest = sums[one.particles[k]];
            }
        }
    }
    const double squared =
        squared_frequency(scene, stiffest > BONDS_ITERATED / 2 ? stiffest - BONDS_ITERATED / 2 : 0, arena);
    lower_limit(needs, squared, fastest);
    return sums != NULL && !isnan(squared);
}

/* It is taken to be in a dense packing of its like, and to meet each neighbour with its largest face. */
static void apply_cemented(const pt_scene *scene, uint32_t index, uint32_t material, double radius,
                           uint32_t shape, pt_bond_needs *needs) {
    const pt_bond_law law = scene->model.bond_laws[index];
    const double reach = 1 + scene->bonds[index].gap;
    const double share = fmin(1, scene->shapes[shape].face_contacts / scene->shapes[shape].count);
    rates sum = {0};
    for (uint32_t k = 0; k < scene->shapes[shape].count; k++) {
        const mobility end = mobility_of(scene, material, radius, shape, k);
        const pt_beam_section section = pt_section_of(law, (float)end.radius, (float)(2 * end.radius));
        add_end(&sum, law, section, end, share * BONDS_IN_A_PACKING * reach * reach * reach);
        if (shape == PT_SPHERE)
            lower_limit(needs, 2 * section.stretch * end.inverse_mass, sum);
    }
    apply(needs, sum, index);
}

static void apply_to_come(const pt_scene *scene, uint32_t index, pt_bond_needs *needs) {
    const pt_bond_def *bond = &scene->bonds[index];
    const pt_state *state = &scene->state;
    for (size_t i = 0; i < state->particle_count; i++) {
        const pt_particle_record *particle = &state->particles[i];
        if (!particle->frozen && pt_is_cemented_by(bond, particle->material, pt_group_at(&state->fields, i)))
            apply_cemented(scene, index, particle->material, particle->radius, pt_shape_at(&state->fields, i),
                           needs);
    }
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        const bool is_clump = pt_is_clump(scene, emitter->shape);
        if (pt_is_cemented_by(bond, emitter->material, emitter->group))
            apply_cemented(scene, index, emitter->material,
                           emitter->sizes.smallest * (is_clump ? 1 : scene->shapes[emitter->shape].smallest),
                           is_clump ? emitter->shape : PT_SPHERE, needs);
    }
}

/* For the smallest that an emitter gives of a bonded shape. */
static bool apply_emitted(const pt_scene *scene, const pt_emitter *emitter, pt_bond_needs *needs,
                          pt_arena *arena) {
    const pt_particle_shape *shape = &scene->shapes[emitter->shape];
    const pt_bond_law law = scene->model.bond_laws[shape->bonds];
    const double scale = emitter->sizes.smallest / shape->radius;
    rates *sums = pt_arena_take(arena, shape->count, sizeof *sums);
    for (size_t at = 0; sums != NULL && at < shape->link_count; at++) {
        const pt_shape_sphere *pair[2] = {&shape->spheres[shape->links[at][0]],
                                          &shape->spheres[shape->links[at][1]]};
        double span[3];
        pt_sub3(pair[0]->centre, pair[1]->centre, span);
        const pt_beam_section section =
            pt_section_of(law, (float)(scale * fmin(pair[0]->radius, pair[1]->radius)),
                          (float)(scale * sqrt(pt_dot3(span, span))));
        for (int k = 0; k < 2; k++) {
            const mobility end = mobility_of(scene, emitter->material, scale * pair[k]->radius, PT_SPHERE, 0);
            add_end(&sums[shape->links[at][k]], law, section, end, 1);
            apply(needs, sums[shape->links[at][k]], shape->bonds);
            lower_limit(needs, section.stretch * end.inverse_mass, sums[shape->links[at][k]]);
        }
    }
    return sums != NULL;
}

bool pt_needs_of_bonds(const pt_scene *scene, pt_bond_needs *needs) {
    pt_arena arena = {0};
    *needs = (pt_bond_needs){INFINITY, INFINITY, PT_NONE};
    bool done = scene->state.bond_count == 0 || apply_present(scene, needs, &arena);
    for (uint32_t k = 0; k < scene->bond_count; k++)
        if (pt_is_yet_to_cement(scene, &scene->bonds[k]))
            apply_to_come(scene, k, needs);
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++)
        if (done && scene->shapes[emitter->shape].bonds != PT_NONE)
            done = apply_emitted(scene, emitter, needs, &arena);
    pt_arena_free(&arena);
    return done;
}
