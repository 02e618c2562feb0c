/* The limit on the time step, the automatic choice, and how hard the particles can be expected to hit. */
#include "sim/scene/bodies.h"
#include "sim/scene/bonds.h"
#include "sim/scene/fluid.h"
#include "sim/scene/laws.h"
#include "sim/scene/particle_shapes.h"
#include "sim/scene/shapes.h"

#include <stdlib.h>

#define WARNED_FRACTION 0.3
#define WARNED_BODY_STEPS 2.0 /* of the automatic one */
/* For a ball pressed a twentieth of its radius into a rough floor. */
#define CONTACTS_PER_SIZE_RATIO_SQUARED 0.15
#define AUTO_BOND_FRACTION 0.5 /* of the step that is surely stable */
#define AUTO_TRAVEL_IN_RADII 0.1
#define DT_WITH_NOTHING_TO_MOVE 1e-5

/* Whether nothing would slide down a plane, but along a periodic axis. */
static bool is_level(const pt_scene *scene, const double normal[3]) {
    double downhill[3];
    pt_scale_add3(normal, -pt_dot3(scene->gravity, normal), scene->gravity, downhill);
    for (int axis = 0; axis < 3; axis++)
        if (!scene->periodic[axis] &&
            fabs(downhill[axis]) > PT_ROUNDING * sqrt(pt_dot3(scene->gravity, scene->gravity)))
            return false;
    return true;
}

/* The energy per kilogram that a particle gains on its way to a level floor, or to the edge of the domain. */
static double fall_energy(const pt_scene *scene, const double from[3]) {
    const double *gravity = scene->gravity;
    double min[3];
    double max[3];
    for (int axis = 0; axis < 3; axis++) {
        min[axis] = scene->domain_min[axis];
        max[axis] = pt_domain_end(scene, axis);
    }
    double work = INFINITY;
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall *wall = &scene->model.walls[k];
        double offset[3];
        if (wall->pose != PT_STILL || wall->from > scene->first_walls.time || isfinite(wall->until))
            continue;
        pt_wall_offset(wall, NULL, from, offset);
        const double support = -pt_dot3(gravity, wall->axis);
        if (pt_is_unbounded(wall->shape) && support > 0 && is_level(scene, wall->axis))
            work = fmin(work, support * pt_dot3(offset, wall->axis));
        if (scene->walls[k].traits->fills_bounds &&
            pt_face_gap(wall, PT_OUTSIDE_FACE, offset).distance == 0) {
            for (int axis = 0; axis < 3; axis++) {
                min[axis] = fmax(min[axis], scene->walls[k].min[axis]);
                max[axis] = fmin(max[axis], scene->walls[k].max[axis]);
            }
        }
    }
    double to_corner = 0;
    for (int axis = 0; axis < 3; axis++)
        if (!scene->periodic[axis])
            to_corner += gravity[axis] * ((gravity[axis] < 0 ? min[axis] : max[axis]) - from[axis]);
    return fmax(0, fmin(work, to_corner));
}

/* The square of the speed that such a fall gives. */
static double fall_squared(const pt_scene *scene, uint32_t material, const double from[3]) {
    const double terminal = pt_terminal_speed(scene, &scene->materials[material]);
    return fmin(2 * fall_energy(scene, from), terminal * terminal);
}

/* At which a spin carries the centres of a shape's spheres, at most. */
static double swing_speed(const pt_scene *scene, uint32_t shape, double radius, double spin) {
    return spin * radius * (scene->shapes[shape].reach - scene->shapes[shape].smallest);
}

/* `recoil` is the speed that overlaps will give. */
static double expected_speed(const pt_scene *scene, double recoil) {
    double fastest_squared = 0;
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        const pt_particle_record *particle = &scene->state.particles[i];
        double centre[3];
        pt_to_metres(&scene->model.space, particle->position, centre);
        const double speed =
            pt_length(particle->velocity) + swing_speed(scene, pt_shape_at(&scene->state.fields, i),
                                                        particle->radius, pt_length(particle->spin));
        if (!particle->frozen)
            fastest_squared =
                fmax(fastest_squared, speed * speed + fall_squared(scene, particle->material, centre));
    }
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        const pt_extent extent = pt_extent_of(scene, &emitter->region);
        const double speed = pt_launch_speed(&emitter->launch) +
                             swing_speed(scene, emitter->shape, emitter->sizes.largest,
                                         sqrt(pt_dot3(emitter->launch.spin, emitter->launch.spin)));
        double highest[3];
        for (int axis = 0; axis < 3; axis++)
            highest[axis] = scene->gravity[axis] < 0   ? extent.max[axis] - emitter->sizes.smallest
                            : scene->gravity[axis] > 0 ? extent.min[axis] + emitter->sizes.smallest
                                                       : (extent.min[axis] + extent.max[axis]) / 2;
        fastest_squared =
            fmax(fastest_squared, speed * speed + fall_squared(scene, emitter->material, highest));
    }
    const double carried = pt_speed_from_fluid(scene);
    return sqrt(fastest_squared + recoil * recoil + carried * carried) +
           2 * scene->wall_speed; /* a wall throws a particle at twice its own speed */
}

typedef struct limits {
    pt_step_limits tightest;
    const pt_material *set_by;
    double automatic, overlap;
    pt_body_needs body;
} limits;

static void apply_pair(const pt_scene *scene, uint32_t mobile, uint32_t other, limits *found) {
    const pt_material *material = &scene->materials[mobile];
    const pt_material *partner = &scene->materials[other];
    const pt_law law = scene->model.laws[mobile * scene->material_count + other];
    const pt_model_traits *model = pt_model_of(scene);
    pt_step_limits one = pt_limits_of_pair(scene, mobile, other);
    pt_limit_relaxation(&one, pt_drag_rate(scene, material), "set by the drag of the fluid");
    if (one.dt < found->tightest.dt) {
        found->tightest = one;
        found->set_by = material;
    }

    /* A large particle has many contacts with small frozen ones, and each acts on its whole mass. */
    const double radius = material->used.largest;
    const double ratio = partner->used.frozen > 0 ? radius / partner->used.smallest_frozen : 0;
    const double contacts = fmax(1, CONTACTS_PER_SIZE_RATIO_SQUARED * ratio * ratio);
    const double fastest = fmax(fmax(one.spring * sqrt(contacts), one.dashpot * contacts), one.relaxation);
    const double speed = scene->info.expected_speed;
    found->automatic = fmin(found->automatic, model->automatic_fraction / fastest);
    if (speed > 0)
        found->automatic = fmin(found->automatic, AUTO_TRAVEL_IN_RADII * material->used.smallest / speed);
    const double energy = pt_sphere_mass(material->given.value[PT_DENSITY], radius) * speed * speed / 2;
    found->overlap = fmax(found->overlap, pt_impact_overlap(scene, law, radius, energy) / (2 * radius));
}

static void apply_all_pairs(const pt_scene *scene, limits *found) {
    for (uint32_t mobile = 0; mobile < scene->material_count; mobile++)
        for (uint32_t other = 0; other < scene->material_count; other++)
            if (pt_can_meet(scene, mobile, other))
                apply_pair(scene, mobile, other, found);
}

static bool is_needier(pt_body_needs a, pt_body_needs b, double dt) {
    return (dt > a.stable_dt) != (dt > b.stable_dt) ? dt > a.stable_dt : a.dt < b.dt;
}

/* Returns the driver whose body the scene's step suits least, or NULL. */
static const pt_driver *apply_bodies(pt_scene *scene, limits *found) {
    const pt_model *model = &scene->model;
    const double carried = scene->wall_speed;
    const pt_driver *neediest = NULL;
    for (const pt_driver *driver = model->drivers; driver < model->drivers + model->driver_count; driver++) {
        if (!driver->has_body)
            continue;
        const pt_body_needs needs = pt_needs_of_body(scene, driver);
        scene->wall_speed = fmax(scene->wall_speed, carried + needs.speed);
        found->automatic = fmin(found->automatic, needs.dt);
        if (neediest == NULL || is_needier(needs, found->body, scene->dt)) {
            neediest = driver;
            found->body = needs;
        }
    }
    return neediest;
}

static bool check_body(pt_scene *scene, const pt_driver *driver, pt_body_needs needs, double automatic,
                       pt_error *error) {
    if (driver == NULL || scene->dt <= WARNED_BODY_STEPS * needs.dt)
        return true;
    pt_set_node_error(error, pt_child(scene->root, "dt"),
                      "%g s is too long for the body '%s', which %s; use %g s or less, or 'auto'", scene->dt,
                      scene->walls[driver->wall].name,
                      scene->dt > needs.stable_dt ? "is too light for its springs or dampers"
                                                  : "is light for its size or springs, or spins fast",
                      automatic);
    pt_keep_warning(scene, error);
    return scene->dt <= needs.stable_dt;
}

static bool check_bonds(pt_scene *scene, pt_bond_needs needs, double automatic, pt_error *error) {
    if (scene->dt <= fmin(needs.stable_dt, needs.limit))
        return true;
    const bool is_unstable = scene->dt > needs.limit;
    pt_set_node_error(
        error, pt_child(scene->root, "dt"),
        "%g s %s too long for the bonds '%s', which are sure to be stable only up to %.4g s; use %g s "
        "or less, or 'auto'",
        scene->dt, is_unstable ? "is" : "may be", scene->bonds[needs.law].name,
        fmin(needs.stable_dt, needs.limit), automatic);
    pt_keep_warning(scene, error);
    return !is_unstable;
}

/* A snapshot's dt was chosen for the scene before the overrides. */
static bool is_outgrown(const pt_scene *scene, double limit) {
    return limit < (1 - PT_ROUNDING) * scene->stored_dt_limit && scene->dt > WARNED_FRACTION * limit;
}

/* Two digits, so that the times in the output are easy to read. */
static double round_down(double seconds) {
    int exponent = 0;
    for (; seconds < 10; exponent--)
        seconds *= 10;
    char text[64];
    snprintf(text, sizeof text, "%.0fe%d", floor(seconds), exponent);
    return strtod(text, NULL);
}

bool pt_resolve_timestep(pt_scene *scene, pt_error *error) {
    pt_choose_servo_speeds(scene);
    limits found = {.tightest.dt = INFINITY, .automatic = pt_resolve_wall_speed(scene)};
    const pt_driver *body = apply_bodies(scene, &found);
    pt_bond_needs bonds;
    if (!pt_needs_of_bonds(scene, &bonds))
        return PT_NO_MEMORY(error);
    found.automatic = fmin(found.automatic, AUTO_BOND_FRACTION * bonds.stable_dt);
    double recoil = 0;
    if (!pt_check_overlaps(scene, &recoil, &found.overlap, error))
        return false;
    scene->info.expected_speed = expected_speed(scene, recoil);
    apply_all_pairs(scene, &found);
    const double automatic = found.set_by != NULL || found.automatic < DT_WITH_NOTHING_TO_MOVE
                                 ? round_down(found.automatic)
                                 : DT_WITH_NOTHING_TO_MOVE;
    scene->info.expected_overlap = found.overlap;
    scene->info.dt_limit = fmin(found.tightest.dt, bonds.limit);
    const bool has_new_body =
        body != NULL && scene->stored_dt_limit > 0 && !scene->model.walls[body->wall].is_stored;
    const pt_node *fluid = pt_child(scene->root, "fluid");
    const bool has_new_fluid =
        fluid != NULL && scene->stored_dt_limit > 0 && !pt_is_all_from(fluid, scene->snapshot);
    const bool has_stiffer_bonds = scene->stored_dt_limit > 0 && scene->dt > bonds.stable_dt &&
                                   bonds.stable_dt < (1 - PT_ROUNDING) * scene->stored_bond_dt;
    if (is_outgrown(scene, found.tightest.dt) || has_stiffer_bonds ||
        ((has_new_body || has_new_fluid) && scene->dt > WARNED_BODY_STEPS * automatic)) {
        pt_warn(scene, pt_child(scene->root, "dt"), "shortened from %g s to %g s, to suit the overrides",
                scene->dt, automatic);
        scene->dt = automatic;
    }
    scene->model.dt = scene->dt > 0 ? scene->dt : automatic;
    /* Velocities lag by half of the last step. The new forces must not act for that long. */
    if (recoil > 0 || scene->state.last_dt > scene->info.dt_limit)
        scene->state.last_dt = fmin(scene->state.last_dt, scene->model.dt);
    if (!check_body(scene, body, found.body, automatic, error) ||
        !check_bonds(scene, bonds, automatic, error))
        return false;
    if (found.set_by == NULL || scene->dt <= WARNED_FRACTION * found.tightest.dt)
        return true;

    pt_set_node_error(error, pt_child(scene->root, "dt"),
                      "%g s is %.0f %% of the limit of %.4g s, which is %s for %s at radius %g m; use %g s "
                      "or less, or 'auto'",
                      scene->dt, 100 * scene->dt / found.tightest.dt, found.tightest.dt,
                      found.tightest.reason, found.set_by->name, found.set_by->used.smallest, automatic);
    pt_keep_warning(scene, error);
    return scene->dt <= found.tightest.dt;
}
