/* How fast a body may go, and what it asks of the time step. */
#include "kernels/engine/drivers.h"
#include "sim/scene/bodies.h"
#include "sim/scene/laws.h"
#include "sim/scene/mass.h"

#define AUTO_RADIANS_A_STEP 0.05 /* of a swing on its springs, or the like for its dampers */
#define AUTO_TURN_A_STEP 0.01    /* radians */
#define AREA_OF_A_CONTACT 3.5    /* in squared radii, in a close layer */
#define INVERSE_MASS_AT_RIM 3.5  /* of a sphere, along its surface */
#define CONTACTS_OF_A_PARTICLE 4 /* that its own time step allows for */
#define LONGEST_RUN_UP 100       /* turns to a damper's top speed; a weaker one is only a bearing */

/* How easily a body is moved, at most. */
typedef struct yielding {
    double sliding, turning; /* 1/kg and 1/(kg m^2) */
    double reach, arm;       /* from the pivot, of its furthest corner and its centre */
    double area;
} yielding;

static double length_of(const double vector[3]) {
    return sqrt(pt_dot3(vector, vector));
}

static yielding yielding_of(const pt_scene *scene, const pt_driver *driver) {
    const pt_model *model = &scene->model;
    const pt_pose *poses = scene->first_walls.poses;
    const pt_mobility *mobility = &poses[model->walls[driver->wall].pose].mobility;
    yielding found = {.sliding = (driver->body.free & ~PT_ANGLE_BITS) != 0 ? 1 / driver->body.mass : 0,
                      .arm = length_of(driver->body.arm)};
    for (const pt_vec3 *row = mobility->turning; row < mobility->turning + 3; row++)
        found.turning = fmax(found.turning, fabsf(row->x) + fabsf(row->y) + fabsf(row->z));
    for (uint32_t k = 0; k < driver->part_count; k++) {
        const uint32_t part = model->driven_walls[driver->first_part + k];
        const pt_wall *wall = &model->walls[part];
        found.area += pt_area_of_wall(scene, part);
        for (int corner = 0; corner < 8; corner++) {
            double at[3];
            pt_wall_corner(&model->space, wall, &poses[wall->pose], corner, at);
            pt_sub3(at, mobility->pivot, at);
            found.reach = fmax(found.reach, length_of(at));
        }
    }
    return found;
}

/* The most that a steady load and a spring can add to the square of a coordinate's rate, over the way that is
 * open. A way that `repeats` is a turn or a period, and a damper's top speed may take many of those. */
static double gain_along(const pt_body *body, int k, double coordinate, double load, double way, bool repeats,
                         double inverse_mass) {
    if (!pt_has_bit(body->free, k))
        return 0;
    const double to_limit = load < 0 ? coordinate - body->limits[k].low : body->limits[k].high - coordinate;
    const double pull = fabs(load - body->spring[k] * coordinate);
    const double top = body->damping[k] > 0 ? pull / body->damping[k] : INFINITY;
    const double per_length = 2 * pull * inverse_mass;
    if (body->spring[k] > 0)
        return fmin(top * top, per_length * fmin(pull / (2 * body->spring[k]), way + fabs(coordinate)));
    const double run_up = fmax(0, fmin(to_limit, repeats ? LONGEST_RUN_UP * way : way));
    return top * top < per_length * run_up ? top * top : per_length * fmin(run_up, way);
}

static double way_open(const pt_scene *scene, int axis, double from, double load) {
    return scene->periodic[axis] ? pt_tile_length(scene, axis)
           : load < 0            ? from - scene->domain_min[axis]
                                 : scene->domain_max[axis] - from;
}

/* The speed along the free axes, and the spin. Grains are taken to stop what no damper does, in one turn. */
static void expect_speeds(const pt_scene *scene, const pt_driver *driver, yielding yields, double speeds[2]) {
    const pt_body *body = &driver->body;
    const pt_body_def *given = scene->walls[driver->wall].body;
    const pt_drive_state *state = &scene->drives[driver - scene->model.drivers];
    const pt_stance stance = pt_stance_of(&scene->model, driver, state, scene->state.step);
    double rates[PT_COORDINATES];
    double weight[3];
    double force[3];
    pt_body_rates(&state->body, &stance.attitude, &stance.carriage, rates);
    pt_scale_add3(scene->gravity, body->mass, (const double[3]){0}, weight);
    pt_scale_add3(given->force.value, 1, weight, force);
    double sliding = pt_dot3(rates, rates);
    double turning = pt_dot3(rates + PT_FIRST_ANGLE, rates + PT_FIRST_ANGLE) +
                     4 * yields.arm * fmax(length_of(force), length_of(weight)) * yields.turning;
    for (int axis = 0; axis < 3; axis++) {
        const double loads[2] = {weight[axis], force[axis]};
        double most = 0;
        for (const double *load = loads; load < loads + 2; load++)
            most = fmax(most, gain_along(body, axis, stance.coordinates[axis], *load,
                                         way_open(scene, axis, state->body.centre[axis], *load),
                                         scene->periodic[axis], yields.sliding));
        sliding += most;
        turning += gain_along(body, PT_FIRST_ANGLE + axis, stance.coordinates[PT_FIRST_ANGLE + axis],
                              given->torque.value[axis], 2 * PT_PI, true, yields.turning);
    }
    speeds[0] = sqrt(sliding);
    speeds[1] = sqrt(turning);
}

/* In 1/s. */
static double rate_of_restraints(const pt_body *body, yielding yields) {
    double squared = 0;
    double decay = 0;
    for (int k = 0; k < PT_COORDINATES; k++) {
        const double inverse_mass =
            k < PT_FIRST_ANGLE ? yields.sliding + yields.turning * yields.arm * yields.arm : yields.turning;
        squared += body->spring[k] * inverse_mass;
        decay += body->damping[k] * inverse_mass;
    }
    return fmax(sqrt(squared), decay);
}

/* With its surface covered by the smallest particles, a light body rings faster than they do. */
static double step_for_contacts(const pt_scene *scene, yielding yields, uint32_t mobile, uint32_t other) {
    const pt_material *material = &scene->materials[mobile];
    const pt_step_limits limits = pt_limits_of_pair(scene, mobile, other);
    const double radius = material->used.smallest;
    const double lightness =
        pt_lightest_mass(material) * (yields.sliding + yields.turning * yields.reach * yields.reach / 3);
    const double contacts = yields.area / (AREA_OF_A_CONTACT * radius * radius);
    const double ratio = lightness / INVERSE_MASS_AT_RIM * fmax(1, contacts / CONTACTS_OF_A_PARTICLE);
    return pt_model_of(scene)->automatic_fraction /
           fmax(limits.spring * sqrt(ratio), limits.dashpot * ratio / sqrt(1 + lightness));
}

pt_body_needs pt_needs_of_body(const pt_scene *scene, const pt_driver *driver) {
    const yielding yields = yielding_of(scene, driver);
    const double rate = rate_of_restraints(&driver->body, yields);
    double speeds[2];
    expect_speeds(scene, driver, yields, speeds);
    pt_body_needs needs = {speeds[0] + speeds[1] * yields.reach,
                           fmin(AUTO_RADIANS_A_STEP / rate, AUTO_TURN_A_STEP / speeds[1]), 1 / rate};
    for (uint32_t k = 0; k < driver->part_count; k++) {
        const uint32_t material = scene->walls[scene->model.driven_walls[driver->first_part + k]].material;
        for (uint32_t mobile = 0; mobile < scene->material_count; mobile++)
            if (pt_can_meet(scene, mobile, material))
                needs.dt = fmin(needs.dt, step_for_contacts(scene, yields, mobile, material));
    }
    return needs;
}
