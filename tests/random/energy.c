/* Where nothing moves or feeds the grains, their energy never grows. */
#include "sim/scene/scene.h"
#include "tests/random/scenes.h"
#include "tests/random/subjects.h"

#define SEEDS 30
#define SEEDS_WITH_SHAPES 8
#define LOOKS 400
#define STEPS_A_LOOK 20
#define DT_SHARE 0.02

/* At the limit of dt, the fastest spring turns by at most 2 radians a step. Velocity Verlet misstates the
 * energy of a spring by up to a quarter of the square of that angle, and may keep as much each time that a
 * contact begins or ends. Those errors have either sign, so four times as much, of all the energy of motion,
 * covers them. */
#define VERLET_ERROR ((2 * DT_SHARE) * (2 * DT_SHARE))

typedef struct budget {
    double total; /* of motion, height and the normal springs */
    double motion, fastest;
    double pull; /* the strongest that cohesion could give at any contact */
    size_t contacts;
    bool has_hidden;        /* in springs that cannot be read, which only add to the total */
    bool may_be_overstated; /* by a cohesive one of those */
} budget;

static const pt_particle *with_id(pt_frame frame, uint32_t id) {
    assert_int_equal(frame.particles[id - 1].id, id);
    return &frame.particles[id - 1];
}

/* Of a JKR contact of radius a, from an arbitrary zero. */
static double neck_energy(double modulus, double radius, double surface_energy, double a) {
    const double gap = 2 * sqrt(M_PI * surface_energy * a / modulus);
    return modulus * a *
           (8.0 / 15 * pow(a, 4) / (radius * radius) - 4.0 / 3 * a * a * gap / radius + gap * gap / 2);
}

/* The work done against the force of docs/physics.md since the overlap was zero, where such a contact forms.
 */
static double cohesive_energy(double modulus, double radius, double surface_energy, double overlap) {
    const double touching = cbrt(4 * M_PI * surface_energy * radius * radius / modulus);
    double a = touching + sqrt(radius * fmax(overlap, 0));
    for (int round = 0; round < 20; round++) {
        const double gap = 2 * sqrt(M_PI * surface_energy * a / modulus);
        a -= (a * a / radius - gap - overlap) / (2 * a / radius - gap / (2 * a));
    }
    return neck_energy(modulus, radius, surface_energy, a) -
           neck_energy(modulus, radius, surface_energy, touching);
}

static void add_contact(const pt_scene *scene, pt_frame frame, const pt_contact_force *contact, bool is_known,
                        budget *sum) {
    const pt_particle *own = with_id(frame, contact->id);
    const pt_particle *other = contact->partner >= 0 ? with_id(frame, (uint32_t)contact->partner) : NULL;
    const uint32_t material = other != NULL ? other->material : scene->walls[contact->wall].material;
    const pt_law law = scene->model.laws[own->material * scene->material_count + material];
    const double radius = other != NULL ? 1 / (1.0 / own->radius + 1.0 / other->radius) : own->radius;
    const double overlap = contact->overlap;
    const double modulus = 0.75 * law.normal_stiffness;
    const double surface_energy = law.adhesion * modulus / M_PI;
    const double stored = scene->model.features.model == PT_LINEAR
                              ? law.normal_stiffness * overlap * overlap / 2
                          : law.adhesion > 0 ? cohesive_energy(modulus, radius, surface_energy, overlap)
                                             : 0.4 * law.normal_stiffness * sqrt(radius) * pow(overlap, 2.5);
    sum->total += is_known ? stored : 0;
    sum->may_be_overstated |= !is_known && law.adhesion > 0;
    sum->pull = fmax(sum->pull, 3 * M_PI * surface_energy * radius);
    sum->has_hidden |= !is_known || law.friction > 0 || law.rolling_friction > 0;
}

/* A contact's record has neither the curvature of a wall nor a share of the load, so the energy of a contact
 * is known only if it is a particle's one contact with walls, on a plane or box. Cohesion can make it
 * negative. */
static bool is_plain(const pt_scene *scene, pt_contact_forces forces, size_t k) {
    const pt_contact_force *contact = &forces.contacts[k];
    if (contact->wall < 0)
        return true;
    const pt_wall_shape shape = scene->walls[contact->wall].shape;
    bool plain = shape == PT_PLANE || shape == PT_BOX;
    for (size_t other = k > 0 ? k - 1 : 1; other < forces.count && other <= k + 1; other += 2)
        plain = plain && (forces.contacts[other].wall < 0 || forces.contacts[other].id != contact->id);
    return plain;
}

/* Nor has it the radius of a member or of a crack, which only the linear law can do without, or the strain of
 * a bond. */
static bool is_readable(const pt_scene *scene, pt_contact_forces forces, size_t k) {
    return is_plain(scene, forces, k) && forces.contacts[k].bond < 0 &&
           (scene->info.shape_count == 0 || scene->model.features.model == PT_LINEAR);
}

static budget budget_of(trial run) {
    const pt_stats stats = stats_of(run);
    budget sum = {.motion = stats.kinetic_energy + stats.rotational_energy, .fastest = stats.max_speed};
    sum.total = sum.motion;
    pt_frame frame = frame_of(run);
    assert_int_equal(frame.count, run.scene->info.particles);
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++)
        sum.total -= mass_of(grain, pt_density_of(run.scene, grain->material)) *
                     pt_dot3(run.scene->gravity, grain->position);
    const size_t bytes = frame.count * sizeof *frame.particles;
    frame.particles = memcpy(take(bytes, 1), frame.particles, bytes);
    pt_contact_forces forces;
    MUST(pt_sim_contacts, run.sim, &forces);
    for (; sum.contacts < forces.count; sum.contacts++)
        add_contact(run.scene, frame, &forces.contacts[sum.contacts],
                    is_readable(run.scene, forces, sum.contacts), &sum);
    return sum;
}

static bool check_scene(dice *luck, makeup grains) {
    const trial run = start(load_drawn(with_dt(draw_scene(luck, STILL_ROOM, grains), DT_SHARE)));
    budget last = budget_of(run);
    double ceiling = last.total;
    double most_motion = last.motion;
    size_t changes = 0;
    for (int look = 1; look <= LOOKS; look++) {
        advance(run, STEPS_A_LOOK);
        const budget now = budget_of(run);
        const double changed = fabs((double)now.contacts - (double)last.contacts);
        changes += (size_t)changed;
        most_motion = fmax(most_motion, now.motion);
        /* The pull of cohesion starts and stops at once, and may be felt for half a step too long. */
        ceiling += changed * fmax(now.pull, last.pull) * now.fastest * run.scene->model.dt;
        if (!now.may_be_overstated && !(now.total <= ceiling + VERLET_ERROR * most_motion))
            give_up("by step %d the energy has grown by %.3g %% of that of motion; expected at most %.3g %%",
                    look * STEPS_A_LOOK, 100 * (now.total - ceiling) / most_motion, 100 * VERLET_ERROR);
        ceiling = now.has_hidden ? ceiling : fmin(ceiling, now.total);
        last = now;
    }
    stop(run);
    return changes >= 20;
}

static bool check_spheres(dice *luck) {
    return check_scene(luck, SPHERES);
}

static bool check_shapes(dice *luck) {
    return check_scene(luck, happens(luck, 0.3) ? CLUMPS : BONDED);
}

TEST(energy_never_grows_without_a_source) {
    for_each_seed(SEEDS, check_spheres);
}

TEST(nor_does_that_of_clumps_and_bonds) {
    for_each_seed(SEEDS_WITH_SHAPES, check_shapes);
}

int test_energy(void) {
    const struct CMUnitTest tests[] = {
        RANDOM_TEST(energy_never_grows_without_a_source),
        RANDOM_TEST(nor_does_that_of_clumps_and_bonds),
    };
    return cmocka_run_group_tests_name("energy", tests, NULL, NULL);
}
