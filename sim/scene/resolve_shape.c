/* What follows from a shape's spheres: its links, whether it holds together, and its mass. */
#include "sim/mesh/edges.h"
#include "sim/scene/bonds.h"
#include "sim/scene/particle_shapes.h"

#define TYPED_ROUNDING 1e-3 /* of the distance between two spheres that are meant to touch */
#define NARROWEST_HOLE 0.5  /* its radius, in that of the smallest sphere; a packing's pores are narrower */
#define MOST_STEPS_ON_A_SPOKE 64

static double distance_between(const pt_shape_sphere *a, const pt_shape_sphere *b) {
    return sqrt(pt_distance_squared(a->centre, b->centre));
}

static bool are_joined(const pt_scene *scene, const pt_particle_shape *shape, uint32_t first,
                       uint32_t second) {
    const pt_shape_sphere *a = &shape->spheres[first];
    const pt_shape_sphere *b = &shape->spheres[second];
    if (shape->bonds != PT_NONE)
        return pt_bond_reaches(&scene->bonds[shape->bonds], distance_between(a, b), a->radius, b->radius);
    return distance_between(a, b) <= (a->radius + b->radius) * (1 + TYPED_ROUNDING);
}

/* Names the narrowest gap between the first sphere's piece and the rest. */
static bool refuse_gap(const pt_scene *scene, const pt_particle_shape *shape, uint32_t *pieces,
                       const pt_where *places, pt_error *error) {
    uint32_t pair[2] = {0, 0};
    double gap = INFINITY;
    for (uint32_t loose = 0; loose < shape->count; loose++) {
        for (uint32_t k = 0; pt_set_of(pieces, loose) != 0 && k < shape->count; k++) {
            const pt_shape_sphere *a = &shape->spheres[loose];
            const pt_shape_sphere *b = &shape->spheres[k];
            const double here = distance_between(a, b) - a->radius - b->radius;
            if (here < gap && pt_set_of(pieces, k) == 0) {
                gap = here;
                pair[0] = loose;
                pair[1] = k;
            }
        }
    }
    const double diameter = 2 * fmin(shape->spheres[pair[0]].radius, shape->spheres[pair[1]].radius);
    const pt_short_text advice = shape->bonds == PT_NONE
                                     ? pt_print("the spheres of a clump must overlap or touch")
                                     : pt_print("that is %.3g diameters, and the 'gap' of its bonds is %g",
                                                gap / diameter, scene->bonds[shape->bonds].gap);
    return PT_REFUSE_AT(
        error, places[pair[0]],
        "the spheres of shape '%s' do not connect: sphere %u is %.3g m clear of sphere %u; %s", shape->name,
        pair[0] + 1, gap, pair[1] + 1, advice.text);
}

static bool check_joints(const pt_scene *scene, pt_particle_shape *shape, const pt_where *places,
                         pt_error *error) {
    uint32_t pieces[PT_MAX_SHAPE_SPHERES];
    for (uint32_t k = 0; k < shape->count; k++) {
        pieces[k] = k;
        for (uint32_t other = 0; other < k; other++) {
            if (!are_joined(scene, shape, other, k))
                continue;
            pt_join_sets(pieces, other, k);
            if (shape->bonds == PT_NONE)
                continue;
            shape->link_count++;
            if (distance_between(&shape->spheres[k], &shape->spheres[other]) <
                TYPED_ROUNDING * shape->spheres[k].radius)
                return PT_REFUSE_AT(error, places[k],
                                    "spheres %u and %u of shape '%s' have the same centre, so no bond can "
                                    "join them; remove one",
                                    other + 1, k + 1, shape->name);
        }
    }
    for (uint32_t k = 0; k < shape->count; k++)
        if (pt_set_of(pieces, k) != 0)
            return refuse_gap(scene, shape, pieces, places, error);
    return true;
}

static bool list_links(pt_scene *scene, pt_particle_shape *shape) {
    uint32_t(*link)[2] = shape->links = pt_arena_take(&scene->arena, shape->link_count, sizeof *link);
    for (uint32_t k = 0; link != NULL && k < shape->count; k++)
        for (uint32_t other = k + 1; other < shape->count; other++)
            if (are_joined(scene, shape, k, other))
                memcpy(link++, (uint32_t[2]){k, other}, sizeof *link);
    return link != NULL;
}

/* Sums are taken from the first sphere, since the origin may be far away. */
static bool weigh(pt_particle_shape *shape) {
    const double *origin = shape->spheres[0].centre;
    const uint32_t together = shape->bonds == PT_NONE ? shape->count : 1;
    pt_moments sum = {0};
    for (uint32_t k = 0; k < shape->count; k += together)
        if (!pt_weigh_union(&shape->spheres[k], together, origin, &sum))
            return false;
    shape->mass = pt_mass_from_moments(sum, origin);
    return true;
}

static void measure(pt_particle_shape *shape) {
    shape->radius = shape->count == 1 ? shape->spheres[0].radius : pt_radius_of_volume(shape->mass.volume);
    shape->smallest = INFINITY;
    for (const pt_shape_sphere *sphere = shape->spheres; sphere < shape->spheres + shape->count; sphere++) {
        const double arm = sqrt(pt_distance_squared(sphere->centre, shape->mass.center));
        shape->reach = fmax(shape->reach, (arm + sphere->radius) / shape->radius);
        shape->smallest = fmin(shape->smallest, sphere->radius / shape->radius);
        shape->largest = fmax(shape->largest, sphere->radius / shape->radius);
    }
}

/* From the last, since a web's newest spheres are the likeliest. */
static bool is_near_any(const pt_shape_sphere *spheres, uint32_t count, const double point[3],
                        double margin) {
    for (uint32_t k = count; k-- > 0;) {
        const double reach = spheres[k].radius + margin;
        if (pt_distance_squared(spheres[k].centre, point) < reach * reach)
            return true;
    }
    return false;
}

/* Adds spheres wherever the way from the rim to the hub is open. */
static void add_spoke(const pt_particle_shape *shape, const pt_shape_sphere *rim, const pt_shape_sphere *hub,
                      pt_cluster *web) {
    const double steps = fmin(MOST_STEPS_ON_A_SPOKE, ceil(2 * distance_between(rim, hub) / hub->radius));
    double way[3];
    pt_sub3(hub->centre, rim->centre, way);
    for (int step = 1; step <= (int)steps && web->count < PT_MAX_SHAPE_SPHERES; step++) {
        pt_shape_sphere sphere = {.radius = rim->radius + (hub->radius - rim->radius) * step / steps};
        pt_scale_add3(way, step / steps, rim->centre, sphere.centre);
        if (!is_near_any(web->spheres, web->count, sphere.centre, 0) &&
            !is_near_any(shape->spheres, shape->count, sphere.centre, 0))
            web->spheres[web->count++] = sphere;
    }
}

/* Rings that are placed only so as not to overlap would often be linked, for good. So a hole around the
 * centre of mass gets a web of spheres, which must be clear too. */
static bool span_hole(pt_scene *scene, pt_particle_shape *shape) {
    pt_shape_sphere hub = {.radius = shape->smallest * shape->radius};
    pt_copy3(shape->mass.center, hub.centre);
    if (is_near_any(shape->spheres, shape->count, hub.centre, NARROWEST_HOLE * hub.radius))
        return true;
    pt_cluster web = {0};
    for (uint32_t k = 0; k < shape->count; k++)
        add_spoke(shape, &shape->spheres[k], &hub, &web);
    pt_shape_sphere *all = pt_arena_take(&scene->arena, shape->count + web.count, sizeof *all);
    if (all == NULL)
        return false;
    memcpy(all, shape->spheres, shape->count * sizeof *all);
    memcpy(all + shape->count, web.spheres, web.count * sizeof *all);
    shape->spheres = all;
    shape->web_count = web.count;
    return true;
}

bool pt_resolve_shape(pt_scene *scene, pt_particle_shape *shape, const pt_given_spheres *given,
                      pt_error *error) {
    shape->count = given->cluster.count;
    shape->spheres = pt_arena_take(&scene->arena, shape->count, sizeof *shape->spheres);
    if (shape->spheres == NULL)
        return PT_NO_MEMORY(error);
    memcpy(shape->spheres, given->cluster.spheres, shape->count * sizeof *shape->spheres);
    if (!check_joints(scene, shape, given->places, error))
        return false;
    if (shape->bonds == PT_NONE)
        shape->count = pt_drop_hidden_spheres(shape->spheres, shape->count);
    if ((shape->bonds != PT_NONE && !list_links(scene, shape)) || !weigh(shape))
        return PT_NO_MEMORY(error);
    measure(shape);
    return span_hole(scene, shape) || PT_NO_MEMORY(error);
}
