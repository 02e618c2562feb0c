#include "sim/scene/shapes.h"

/* The cosine of the steepest slope at which a box's upper face is its lid. */
#define LID_SLOPE 0.7

static const pt_key box[] = {{"min", PT_KEY_VECTOR, PT_GIVEN(min)}, {"max", PT_KEY_MAX, PT_GIVEN(max)}, {0}};
static const pt_key keys[] = {{"box", PT_KEY_MAP, .keys = box}, {0}};

/* A box longer than the period has no ends: they go where no particle can reach them. */
static void resolve(const pt_wall_def *given, pt_wall *wall) {
    pt_resolve_bounds(given, wall);
    for (int axis = 0; axis < 3; axis++) {
        const double period = wall->repeat[axis];
        wall->is_endless[axis] = period > 0 && 2 * wall->half_size[axis] > period * (1 + PT_ROUNDING);
        if (wall->is_endless[axis])
            wall->half_size[axis] = period;
        wall->box.half_size[axis] = wall->half_size[axis];
        wall->box.is_periodic[axis] = period > 0;
    }
}

static bool check(pt_scene *scene, uint32_t index, pt_error *error) {
    const pt_wall *wall = &scene->model.walls[index];
    const char *advice = "make it as long as the period, or make the period hold two such boxes";
    bool done = pt_check_turns(scene, index, sqrt(pt_dot3(wall->half_size, wall->half_size)), error);
    for (int axis = 0; done && axis < 3; axis++) {
        const bool is_joined =
            wall->repeat[axis] - 2 * wall->half_size[axis] <= PT_ROUNDING * wall->repeat[axis];
        done = is_joined || pt_check_slot(scene, index, axis, advice, error);
    }
    return done;
}

/* One period is shown and weighed of a box that has no ends. */
static double shown_half(const pt_wall *wall, int axis) {
    return wall->half_size[axis] / (wall->is_endless[axis] ? 2 : 1);
}

static void patches(const pt_wall_copy *copy) {
    for (int face = 0; face < 6; face++) {
        const int across = face / 2;
        const double outward = face % 2 == 0 ? -1 : 1;
        if (copy->wall->is_endless[across])
            continue;
        double middle[3] = {0};
        double sides[2][3] = {{0}};
        middle[across] = outward * copy->wall->half_size[across];
        for (int k = 0; k < 2; k++) {
            const int axis = (across + 1 + k) % 3;
            sides[k][axis] = shown_half(copy->wall, axis);
        }
        pt_patch patch = pt_rectangle(middle, sides[0], sides[1]);
        patch.is_lid = outward * copy->pose.rotation[2][across] > LID_SLOPE;
        pt_visit_patch(copy, &patch);
    }
}

/* False if none of the face is in the window. */
static bool find_side(const double half[3], const pt_bounds *window, uint32_t face, pt_slab *side) {
    const uint32_t across = face / 2;
    const double level = face % 2 == 0 ? -half[across] : half[across];
    *side = (pt_slab){.min[2] = level, .max[2] = level};
    side->axes[2][across] = 1;
    for (uint32_t k = 0; k < 2; k++) {
        const uint32_t axis = (across + 1 + k) % 3;
        side->axes[k][axis] = 1;
        side->min[k] = fmax(-half[axis], window->min[axis]);
        side->max[k] = fmin(half[axis], window->max[axis]);
    }
    return level >= window->min[across] && level <= window->max[across] && side->min[0] < side->max[0] &&
           side->min[1] < side->max[1];
}

/* Each half of a plate's rim counts to the face beside it. In cells of its own, the blows on the plate's
 * edges would be false hot spots. */
static void divide_plate(pt_division *division, const pt_slab sides[2]) {
    const pt_interval thickness = {sides[0].min[2], sides[1].min[2]};
    const uint32_t first = pt_slice_into_nodes(division, 0, sides[0].axes[2], thickness, 2);
    for (uint32_t k = 0; k < 2; k++)
        pt_divide_rectangle(division, first + k, &sides[k], pt_slab_area(&sides[k]), thickness.high);
    division->chart.is_flat = true;
}

static void divide(const pt_scene *scene, uint32_t index, pt_division *division) {
    const double *half = scene->model.walls[index].half_size;
    const uint32_t thinnest = half[0] < fmin(half[1], half[2]) ? 0 : half[1] < half[2] ? 1 : 2;
    pt_slab sides[2];
    pt_add_nodes(division, PT_OUTSIDE_FACE);
    if (2 * half[thinnest] < PT_SMALLEST_CELL * division->cell &&
        find_side(half, &division->window, 2 * thinnest, &sides[0]) &&
        find_side(half, &division->window, 2 * thinnest + 1, &sides[1])) {
        divide_plate(division, sides);
        return;
    }
    for (uint32_t face = 0; face < PT_OUTSIDE_FACE; face++)
        if (find_side(half, &division->window, face, sides))
            pt_divide_rectangle(division, face, sides, pt_slab_area(sides), 0);
}

static double area(const pt_scene *scene, const pt_wall *wall) {
    (void)scene;
    double sum = 0;
    for (int axis = 0; axis < 3; axis++)
        if (!wall->is_endless[axis])
            sum += 8 * shown_half(wall, (axis + 1) % 3) * shown_half(wall, (axis + 2) % 3);
    return sum;
}

static bool weigh(pt_weighing *work, pt_lump *lump) {
    (void)work;
    const double half[3] = {shown_half(lump->wall, 0), shown_half(lump->wall, 1), shown_half(lump->wall, 2)};
    const double volume = lump->moments.of[3][3] = 8 * half[0] * half[1] * half[2];
    for (int axis = 0; axis < 3; axis++)
        lump->moments.of[axis][axis] = volume * half[axis] * half[axis] / 3;
    return true;
}

static void pierce(const pt_lump *lump, const pt_line *line, pt_crossings *found) {
    pt_interval chord = {-INFINITY, INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        const double middle = -line->point[axis] / line->way[axis];
        const double half = shown_half(lump->wall, axis) / fabs(line->way[axis]);
        chord = (pt_interval){fmax(chord.low, middle - half), fmin(chord.high, middle + half)};
    }
    pt_add_chord(found, chord.low, chord.high);
}

const pt_shape_traits pt_box_traits = {keys,   NULL, resolve, check, patches, NULL, NULL,
                                       divide, NULL, area,    weigh, pierce,  true};
