/* Choosing the side of each closed wall on which a fill or an emitter places its particles. */
#include "sim/scene/bodies.h"
#include "sim/scene/shapes.h"

#define DIVIDES (PT_ALL_SIDES + 1) /* beside the barred sides: some of the region is on them */

/* Samples measure a share to about 0.001, and two thirds exactly must pass. */
#define TWO_THIRDS 0.665
#define SAMPLES 65536U
#define FEW_SAMPLES 1024U
#define LEAST_OPEN_SHARE 0.02

static bool is_closed(const pt_wall_def *wall) {
    return pt_is_closed(wall->shape) || wall->closed_parts != NULL || wall->sealed_tube != NULL;
}

/* A fill or an emitter. */
typedef struct source {
    const pt_node *node, *region_node;
    const pt_region *region;
    const char *inside;
    uint32_t group;
    double from, until;
    pt_scene *unpushed; /* for an emitter: a copy of the scene, with drives of its own */
} source;

/* A source's region and a wall, at the first time that both are there. */
typedef struct division {
    const pt_scene *scene;
    pt_extent extent;
    uint32_t wall;
    pt_pose pose, inside_pose;
} division;

/* Where the particles have pushed a wall changes with each restart, so an emitter takes it as it starts. */
static void unpush(pt_scene *scene, uint32_t wall, double time) {
    const uint32_t driver = wall != PT_NONE ? scene->model.walls[wall].driver : PT_NO_DRIVER;
    if (driver != PT_NO_DRIVER)
        scene->drives[driver] = pt_first_drive_state(scene, &scene->model.drivers[driver], time);
}

static division division_of(const pt_scene *scene, const source *entry, uint32_t wall, double time) {
    if (entry->unpushed != NULL) {
        unpush(entry->unpushed, wall, time);
        unpush(entry->unpushed, entry->inside != NULL ? pt_find_wall(scene, entry->inside) : PT_NONE, time);
        scene = entry->unpushed;
    }
    division split = {scene, pt_extent_to_fill(scene, entry->region, entry->group, entry->inside, time), wall,
                      .pose = pt_wall_pose(scene, wall, time, time)};
    if (split.extent.inside != PT_NONE)
        split.inside_pose = pt_wall_pose(scene, split.extent.inside, time, time);
    return split;
}

/* Steps of a generalised golden ratio spread points evenly through a box. */
static void sample_of(const double min[3], const double max[3], uint32_t k, double point[3]) {
    static const uint32_t steps[3] = {0xD1B54A33U, 0xABC98389U, 0x8CB92BA7U};
    for (int axis = 0; axis < 3; axis++)
        point[axis] = min[axis] + (max[axis] - min[axis]) * 0x1p-32 * (0x80000000U + k * steps[axis]);
}

static pt_side side_at(const pt_scene *scene, uint32_t wall, const pt_pose *pose, const double point[3]) {
    return pt_side_of_wall(&scene->walls[wall], &scene->model.walls[wall], pose, point);
}

/* Another wall divides only the part of a region that its `inside` leaves. */
static bool is_kept_inside(const division *split, const double point[3]) {
    const uint32_t inside = split->extent.inside;
    return inside == PT_NONE || inside == split->wall ||
           (pt_barred_sides(&split->scene->walls[inside], split->extent.group) &
            side_at(split->scene, inside, &split->inside_pose, point)) == 0;
}

/* Of the samples in the region, by side. */
typedef struct tally {
    double on[PT_IN_CAVITY + 1], all;
} tally;

static double share_on(const tally *counts, unsigned sides) {
    double sum = 0;
    for (unsigned side = 1; side <= PT_IN_CAVITY; side *= 2)
        sum += (sides & side) != 0 ? counts->on[side] : 0;
    return sum / fmax(1, counts->all);
}

/* A few samples settle it where nearly all are on one side. */
static tally tally_of(const division *split) {
    const pt_extent *extent = &split->extent;
    tally counts = {{0}, 0};
    for (int axis = 0; axis < 3; axis++)
        if (!(extent->min[axis] < extent->max[axis]))
            return counts;
    for (uint32_t k = 0; k < SAMPLES; k++) {
        double point[3];
        sample_of(extent->min, extent->max, k, point);
        if (!pt_extent_holds(extent, point, 0) || !is_kept_inside(split, point))
            continue;
        counts.on[side_at(split->scene, split->wall, &split->pose, point)]++;
        const bool is_outside = split->wall != extent->inside && share_on(&counts, PT_OUTSIDE) > 0.9;
        if (++counts.all == FEW_SAMPLES && (is_outside || share_on(&counts, PT_IN_ONE_PART) > 0.9))
            break;
    }
    return counts;
}

/* Samples of the region would miss a small body, so these are spread over the body. */
static bool reaches_into_region(const division *split) {
    const pt_solid *solid = split->scene->walls[split->wall].closed_parts;
    const double *half = split->scene->model.walls[split->wall].half_size;
    const pt_bounds own = solid != NULL
                              ? pt_solid_bounds(solid)
                              : (pt_bounds){{-half[0], -half[1], -half[2]}, {half[0], half[1], half[2]}};
    const pt_region region = pt_repeated(split->scene, *split->extent.region);
    for (uint32_t k = 0; k < FEW_SAMPLES; k++) {
        double point[3];
        sample_of(own.min, own.max, k, point);
        pt_to_world(&split->pose, point, point);
        if (pt_region_holds(&region, point, 0) && is_kept_inside(split, point) &&
            (side_at(split->scene, split->wall, &split->pose, point) & PT_IN_MATERIAL) != 0)
            return true;
    }
    return false;
}

/* 0 if none holds two thirds. A cavity is left empty only if the outside holds that much by itself. */
static unsigned side_by_default(const tally *counts) {
    static const unsigned choices[] = {PT_OUTSIDE, PT_IN_ONE_PART, PT_IN_OVERLAP, PT_IN_CAVITY,
                                       PT_OUTSIDE | PT_IN_CAVITY};
    for (size_t k = 0; k < PT_COUNT_OF(choices); k++)
        if (share_on(counts, choices[k]) >= TWO_THIRDS)
            return choices[k];
    return counts->all == 0 ? PT_OUTSIDE : 0;
}

/* A vessel may be drawn as one skin or as two, and a single skin may have an obstacle in it. */
static unsigned side_within(const pt_wall_def *wall, const tally *counts) {
    const pt_side skin =
        counts->on[PT_IN_OVERLAP] > counts->on[PT_IN_ONE_PART] ? PT_IN_OVERLAP : PT_IN_ONE_PART;
    return wall->solid == PT_SOLID || counts->on[PT_IN_CAVITY] > counts->on[skin] ? PT_IN_CAVITY : skin;
}

/* All that an open vessel with thick walls encloses is those walls. */
static void warn_of_thick_walls(pt_scene *scene, const source *entry, const pt_wall_def *wall,
                                const tally *counts) {
    if (wall->closed_parts != NULL && share_on(counts, PT_OUTSIDE) > TWO_THIRDS &&
        pt_side_of_solid(wall->closed_parts, (double[3]){0}) == PT_OUTSIDE)
        pt_warn(scene, pt_child(entry->node, "inside"),
                "the middle of '%s' is not within it. If it is an open vessel with thick walls, this fills "
                "the walls; give it 'solid: true' instead, and a region that fits in it",
                wall->name);
}

/* A run that has begun must be able to go on, so what a snapshot stored is only warned of. */
static bool refuse_doubt(pt_scene *scene, const source *entry, const pt_wall_def *wall, const tally *counts,
                         pt_error *error) {
    pt_set_node_error(
        error, entry->region_node,
        "has %.0f %% of its volume inside the closed wall '%s', so the side to fill is in doubt. Give "
        "the wall 'solid: true' to fill around it, or this entry 'inside: %s' to fill within it; "
        "'solid: false' fills both sides",
        100 * share_on(counts, PT_IN_ONE_PART), wall->name, wall->name);
    const bool is_stored =
        pt_is_all_from(entry->node, scene->snapshot) && pt_is_all_from(wall->node, scene->snapshot);
    if (is_stored)
        pt_keep_warning(scene, error);
    return is_stored;
}

/* Multiplies `open_share` by the share of the region that the wall leaves. */
static bool choose_side(pt_scene *scene, const source *entry, uint32_t index, double time, double *open_share,
                        pt_error *error) {
    pt_wall_def *wall = &scene->walls[index];
    const division split = division_of(scene, entry, index, time);
    const tally counts = tally_of(&split);
    const bool is_named = index == split.extent.inside;
    const unsigned open = is_named                  ? side_within(wall, &counts)
                          : wall->solid == PT_SOLID ? PT_OUTSIDE | PT_IN_CAVITY
                                                    : side_by_default(&counts);
    if (open == 0)
        return refuse_doubt(scene, entry, wall, &counts, error);
    if (is_named && share_on(&counts, open) == 0 && pt_is_still(wall) &&
        !pt_is_all_from(entry->node, scene->snapshot))
        return PT_REFUSE(
            error, pt_child(entry->node, "inside"), "no part of the region is within '%s'%s", wall->name,
            share_on(&counts, PT_IN_MATERIAL) > 0 ? ", but for its material, which is 'solid'" : "");
    if (is_named && open != PT_IN_CAVITY)
        warn_of_thick_walls(scene, entry, wall, &counts);
    const bool divides = is_named || share_on(&counts, ~open) > 0 ||
                         ((open & PT_IN_MATERIAL) == 0 && reaches_into_region(&split));
    wall->barred[entry->group] = (uint8_t)((PT_ALL_SIDES & ~open) | (divides ? DIVIDES : 0));
    scene->info.side_count += divides;
    *open_share = fmax(LEAST_OPEN_SHARE, *open_share * share_on(&counts, open));
    return true;
}

/* An emitter's sides depend on nothing that a restart changes, so they are chosen alike each time. */
static bool choose_sides(pt_scene *scene, const source *entry, double *open_share, pt_error *error) {
    const uint32_t inside = entry->inside != NULL ? pt_find_wall(scene, entry->inside) : PT_NONE;
    *open_share = 1;
    bool done = inside == PT_NONE || choose_side(scene, entry, inside, entry->from, open_share, error);
    for (uint32_t k = 0; done && k < scene->wall_count; k++) {
        const pt_wall_def *wall = &scene->walls[k];
        const double time = fmax(entry->from, wall->from);
        if (k != inside && is_closed(wall) && wall->solid != PT_NOT_SOLID && time <= entry->until &&
            wall->until > fmax(time, scene->first_walls.time))
            done = choose_side(scene, entry, k, time, open_share, error);
    }
    return done;
}

static bool check_closed(const pt_wall_def *wall, const pt_node *key, pt_error *error) {
    return is_closed(wall) ||
           PT_REFUSE(error, key, "wall '%s' is not closed%s", wall->name,
                     pt_has_triangles(wall->shape) ? ": no part of its mesh encloses a volume; fill its holes"
                                                   : "; only a box, a sphere, a mesh, or a cylinder that "
                                                     "other walls seal at both ends can be");
}

static bool check_inside(const pt_scene *scene, const source *entry, pt_error *error) {
    return entry->inside == NULL || check_closed(&scene->walls[pt_find_wall(scene, entry->inside)],
                                                 pt_child(entry->node, "inside"), error);
}

static bool prepare_walls(pt_scene *scene, pt_error *error) {
    bool has_sources = scene->emitter_count > 0;
    for (uint32_t g = 0; g < scene->group_count; g++)
        has_sources |= scene->groups[g].source == PT_FROM_FILL;
    for (pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++) {
        if (((has_sources || wall->solid == PT_SOLID) && !pt_find_solid_of(&scene->arena, wall)) ||
            !pt_find_sealed_tube(scene, (uint32_t)(wall - scene->walls)))
            return PT_NO_MEMORY(error);
        if (wall->solid == PT_SOLID && !check_closed(wall, pt_child(wall->node, "solid"), error))
            return false;
        if (!is_closed(wall))
            continue;
        wall->barred = pt_arena_take(&scene->arena, scene->group_name_count, sizeof *wall->barred);
        if (wall->barred == NULL)
            return PT_NO_MEMORY(error);
    }
    return true;
}

static const char *name_of_open_side(unsigned barred) {
    return (barred & PT_OUTSIDE) == 0     ? "outside"
           : (barred & PT_IN_CAVITY) == 0 ? "in the cavity of"
                                          : "inside";
}

static bool describe_sides(pt_scene *scene, pt_error *error) {
    pt_side_info *next = pt_arena_take(&scene->arena, scene->info.side_count, sizeof *next);
    if (next == NULL)
        return PT_NO_MEMORY(error);
    scene->info.sides = next;
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++)
        for (uint32_t group = 0; wall->barred != NULL && group < scene->group_name_count; group++)
            if ((wall->barred[group] & DIVIDES) != 0)
                *next++ = (pt_side_info){scene->group_names[group], name_of_open_side(wall->barred[group]),
                                         wall->name};
    return true;
}

bool pt_resolve_sides(pt_scene *scene, pt_error *error) {
    const double now = scene->first_walls.time;
    bool done = prepare_walls(scene, error);
    for (pt_group *group = scene->groups; done && group < scene->groups + scene->group_count; group++) {
        const source entry = {group->node,
                              pt_child(group->node, "fill"),
                              &group->region,
                              group->inside,
                              group->number,
                              now,
                              now,
                              NULL};
        done = group->source != PT_FROM_FILL ||
               (check_inside(scene, &entry, error) && choose_sides(scene, &entry, &group->open_share, error));
    }
    pt_scene unpushed = *scene;
    unpushed.drives = pt_arena_take(&scene->arena, scene->model.driver_count, sizeof *unpushed.drives);
    done = done && (unpushed.drives != NULL || PT_NO_MEMORY(error));
    for (uint32_t k = 0; done && k < scene->emitter_count; k++) {
        const pt_emitter *emitter = &scene->emitters[k];
        const source entry = {emitter->node,
                              pt_child(emitter->node, "region"),
                              &emitter->region,
                              emitter->inside,
                              emitter->group,
                              fmax(emitter->from, scene->ledger.feeds[k].origin_time),
                              nextafter(emitter->until, 0),
                              &unpushed};
        double unused = 0;
        done = check_inside(scene, &entry, error) &&
               (emitter->until <= now || choose_sides(scene, &entry, &unused, error));
    }
    return done && describe_sides(scene, error);
}
