/* Rays tell which parts enclose a point. A part that lies wholly in another's material is a cavity. */
#include "sim/mesh/solid.h"

#include "sim/base/bounds.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define TOUCHING 2e-6        /* in sizes of the mesh: what single precision leaves between flush faces */
#define TRIED_FOR_VOLUME 64U /* triangles of a part */
#define TRIED_FOR_TOUCH 16384U
#define MOST_ENCLOSING 256U

/* Grids of 8, 32 and 128 cells along the longest side remember the side of each cell that no triangle cuts.
 */
#define GRIDS 3
#define CELLS_ALONG(grid) (8U << 2 * (grid))
enum { UNSEEN = 0, CUT = PT_ALL_SIDES + 1 };

/* Unit vectors along no axis or diagonal, where edges line up. */
static const double rays[][3] = {{0.21132487, 0.39073113, 0.89591812},
                                 {-0.87134529, 0.45171893, -0.19160189},
                                 {0.33190247, -0.91273361, -0.23823957},
                                 {0.77312906, 0.28714453, -0.56552586},
                                 {-0.49017738, -0.58362291, 0.64738739}};

/* A ray may pass through a crack, so in a mended mesh this many must agree. Each is cast both ways. */
#define VOTES 4U

typedef struct part {
    pt_bounds bounds;
    double size;
    uint32_t number;
    bool is_cavity;
    uint32_t host_count, *hosts; /* the parts that it lies wholly in */
} part;

struct pt_solid {
    pt_mesh mesh;
    double size; /* of the mesh */
    pt_parts closed;
    part *parts;
    pt_bounds bounds;
    double cell[GRIDS];
    size_t cells[GRIDS][3];
    _Atomic uint8_t *sides[GRIDS];
};

/* ---- Segments and rays ---- */

typedef struct segment {
    double from[3], way[3];
    pt_mesh_walk walk;
} segment;

/* By separating axes: the box's own, and their cross products with the segment. */
static bool meets_box(const segment *line, const pt_mesh_node *node) {
    const double extent[3] = {node->half_size.x, node->half_size.y, node->half_size.z};
    double axes[3][3] = {{node->along.x, node->along.y, node->along.z},
                         {node->across.x, node->across.y, node->across.z}};
    double offset[3] = {node->centre.x, node->centre.y, node->centre.z};
    double middle[3];
    double half[3];
    pt_cross3(axes[0], axes[1], axes[2]);
    pt_sub3(line->from, offset, offset);
    for (int k = 0; k < 3; k++) {
        half[k] = pt_dot3(line->way, axes[k]) / 2;
        middle[k] = pt_dot3(offset, axes[k]) + half[k];
    }
    bool meets = true;
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        meets &= fabs(middle[k]) <= extent[k] + fabs(half[k]);
        meets &= fabs(middle[k] * half[next] - middle[next] * half[k]) <=
                 extent[k] * fabs(half[next]) + extent[next] * fabs(half[k]);
    }
    return meets;
}

/* Two triangles get exactly opposite volumes for the edge that they share, so no line slips between them. */
static bool meets_triangle(const segment *line, const pt_triangle *triangle) {
    double corners[3][3];
    for (int k = 0; k < 3; k++)
        pt_sub3(triangle->corner[k], line->from, corners[k]);
    const double height = pt_dot3(corners[0], triangle->normal);
    const double rise = pt_dot3(line->way, triangle->normal);
    bool meets = (height > 0) != (height > rise);
    for (int k = 0; meets && k < 3; k++) {
        double across[3];
        pt_cross3(corners[k], corners[(k + 1) % 3], across);
        meets = pt_dot3(across, line->way) * rise >= 0;
    }
    return meets;
}

/* Gives each closed triangle that the segment meets. */
static bool next_crossing(const pt_solid *solid, segment *line, uint32_t *triangle) {
    const pt_mesh *mesh = &solid->mesh;
    pt_mesh_walk *walk = &line->walk;
    while (walk->next < walk->end || walk->node < mesh->node_count) {
        if (walk->next < walk->end) {
            *triangle = mesh->order[walk->next++];
            if (meets_triangle(line, &mesh->triangles[*triangle]) && solid->closed.signatures[*triangle] != 0)
                return true;
        } else {
            const pt_mesh_node *node = &mesh->nodes[walk->node];
            const bool is_met = meets_box(line, node);
            *walk = (pt_mesh_walk){is_met ? walk->node + 1 : node->after, node->first,
                                   is_met ? node[1].first : 0};
        }
    }
    return false;
}

typedef struct enclosure {
    uint32_t count, parts[MOST_ENCLOSING + 1];
    uint64_t signatures[MOST_ENCLOSING + 1];
} enclosure;

/* `count` if it is not there. */
static uint32_t place_among(const uint32_t *parts, uint32_t count, uint32_t sought) {
    uint32_t k = 0;
    while (k < count && parts[k] != sought)
        k++;
    return k;
}

static void drop(enclosure *around, uint32_t k) {
    around->count--;
    around->parts[k] = around->parts[around->count];
    around->signatures[k] = around->signatures[around->count];
}

static void pass_through(const pt_solid *solid, uint32_t triangle, enclosure *around) {
    const uint32_t number = solid->closed.part_of[triangle];
    const uint32_t k = place_among(around->parts, around->count, number);
    if (k == around->count) {
        around->parts[k] = number;
        around->signatures[k] = 0;
        around->count += k < MOST_ENCLOSING;
    }
    around->signatures[k] ^= solid->closed.signatures[triangle];
    if (around->signatures[k] == 0 && k < around->count)
        drop(around, k);
}

/* The parts that enclose a point, as one ray sees it. */
static void cast(const pt_solid *solid, const double point[3], const double ray[3], double sign,
                 enclosure *around) {
    segment line = {0};
    for (int axis = 0; axis < 3; axis++) {
        line.from[axis] = point[axis];
        line.way[axis] = 2 * sign * solid->size * ray[axis];
    }
    around->count = 0;
    for (uint32_t triangle = 0; next_crossing(solid, &line, &triangle);)
        pass_through(solid, triangle, around);
}

/* ---- The side of a point ---- */

static pt_side side_within(const pt_solid *solid, const enclosure *around) {
    uint32_t layers = 0;
    for (uint32_t k = 0; k < around->count; k++) {
        bool is_hollow = solid->parts[around->parts[k]].is_cavity;
        for (uint32_t other = 0; other < around->count; other++) {
            const part *inner = &solid->parts[around->parts[other]];
            is_hollow |= inner->is_cavity &&
                         place_among(inner->hosts, inner->host_count, around->parts[k]) < inner->host_count;
        }
        layers += !is_hollow;
    }
    if (layers > 0)
        return layers == 1 ? PT_IN_ONE_PART : PT_IN_OVERLAP;
    return around->count > 0 ? PT_IN_CAVITY : PT_OUTSIDE;
}

static pt_side side_by_rays(const pt_solid *solid, const double point[3]) {
    unsigned votes[PT_IN_CAVITY + 1] = {0};
    for (size_t k = 0;; k++) {
        enclosure around;
        cast(solid, point, rays[k % PT_COUNT_OF(rays)], k / PT_COUNT_OF(rays) % 2 == 0 ? 1 : -1, &around);
        const pt_side side = side_within(solid, &around);
        if (!solid->closed.is_mended || ++votes[side] == VOTES)
            return side;
    }
}

/* A cell gets the same value whichever thread or point comes to it first. */
static uint8_t side_of_cell(const pt_solid *solid, int grid, const double point[3]) {
    const double cell = solid->cell[grid];
    double middle[3];
    size_t index = 0;
    for (int axis = 0; axis < 3; axis++) {
        const size_t along = (size_t)((point[axis] - solid->bounds.min[axis]) / cell);
        middle[axis] = solid->bounds.min[axis] + ((double)along + 0.5) * cell;
        index = index * solid->cells[grid][axis] + along;
    }
    uint8_t side = atomic_load_explicit(&solid->sides[grid][index], memory_order_relaxed);
    if (side == UNSEEN) {
        uint32_t triangle = 0;
        const bool is_cut =
            pt_next_triangle(&solid->mesh, &(pt_mesh_walk){0}, middle, 0.87 * cell, &triangle);
        side = is_cut ? CUT : (uint8_t)side_by_rays(solid, middle);
        atomic_store_explicit(&solid->sides[grid][index], side, memory_order_relaxed);
    }
    return side;
}

pt_side pt_side_of_solid(const pt_solid *solid, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (!(point[axis] > solid->bounds.min[axis] && point[axis] < solid->bounds.max[axis]))
            return PT_OUTSIDE;
    for (int grid = 0; grid < GRIDS; grid++) {
        const uint8_t side = side_of_cell(solid, grid, point);
        if (side != CUT)
            return (pt_side)side;
    }
    return side_by_rays(solid, point);
}

pt_bounds pt_solid_bounds(const pt_solid *solid) {
    return solid->bounds;
}

const pt_parts *pt_parts_of(const pt_solid *solid) {
    return &solid->closed;
}

/* ---- The sides of triangles, and along lines ---- */

static double distance_to(const pt_triangle *triangle, const double from[3], const double way[3]) {
    double offset[3];
    pt_sub3(triangle->corner[0], from, offset);
    return pt_dot3(offset, triangle->normal) / pt_dot3(way, triangle->normal);
}

/* By one ray along its normal, from just behind a point that lines up with no edge. */
double pt_facing_of(const pt_solid *solid, uint32_t triangle) {
    const pt_triangle *own = &solid->mesh.triangles[triangle];
    const uint32_t number = solid->closed.part_of[triangle];
    const double gap = TOUCHING * solid->size;
    segment line = {0};
    for (int axis = 0; axis < 3; axis++) {
        line.from[axis] = 0.31830989 * own->corner[0][axis] + 0.36787944 * own->corner[1][axis] +
                          0.31381067 * own->corner[2][axis] - gap * own->normal[axis];
        line.way[axis] = 2 * solid->size * own->normal[axis];
    }
    uint64_t behind = 0;
    uint64_t before = 0;
    uint32_t layers = 0;
    for (uint32_t met = 0; next_crossing(solid, &line, &met);) {
        if (solid->closed.part_of[met] != number)
            continue;
        const bool is_flush = distance_to(&solid->mesh.triangles[met], line.from, own->normal) < 2 * gap;
        behind ^= solid->closed.signatures[met];
        before ^= is_flush ? 0 : solid->closed.signatures[met];
        layers += is_flush;
    }
    const double outward = (behind != 0) - (before != 0);
    return layers == 0 ? 0 : (solid->parts[number].is_cavity ? -outward : outward) / layers;
}

void pt_pierce_solid(const pt_solid *solid, const double *facings, const pt_line *line, pt_crossings *found) {
    const size_t first = found->count;
    segment whole = {0};
    pt_scale_add3(line->way, -pt_dot3(line->point, line->way) - solid->size, line->point, whole.from);
    pt_scale_add3(line->way, 2 * solid->size, whole.way, whole.way);
    for (uint32_t met = 0; next_crossing(solid, &whole, &met);) {
        const pt_triangle *triangle = &solid->mesh.triangles[met];
        const double counted = pt_dot3(line->way, triangle->normal) < 0 ? facings[met] : -facings[met];
        pt_add_crossing(found, (pt_crossing){distance_to(triangle, line->point, line->way), counted, 0, met});
    }
    pt_sort_crossings(found, first);
    enclosure around;
    around.count = 0;
    int material = 0;
    for (size_t k = first; k < found->count; k++) {
        pass_through(solid, found->list[k].number, &around);
        found->list[k].material = ((side_within(solid, &around) & PT_IN_MATERIAL) != 0) - material;
        material += found->list[k].material;
    }
    if (around.count > 0)
        found->count = first;
}

/* ---- Parts and cavities ---- */

/* Of at most `most` triangles, spread over the part. NULL after the last. */
static const pt_triangle *sample_of(const pt_solid *solid, uint32_t number, uint32_t k, uint32_t most) {
    const uint32_t first = solid->closed.starts[number];
    const uint32_t count = solid->closed.starts[number + 1] - first;
    const uint64_t at = count > most ? (uint64_t)k * count / most : k;
    return at < count ? &solid->mesh.triangles[solid->closed.members[first + at]] : NULL;
}

static bool encloses(const pt_solid *solid, uint32_t number, const double point[3], double sign) {
    enclosure around;
    cast(solid, point, rays[0], sign, &around);
    return place_among(around.parts, around.count, number) < around.count;
}

/* A sheet that is meshed twice is closed too, and so is a sliver whose edges were mended together. */
static bool has_volume(const pt_solid *solid, uint32_t number) {
    const pt_triangle *triangle = NULL;
    for (uint32_t k = 0; (triangle = sample_of(solid, number, k / 2, TRIED_FOR_VOLUME)) != NULL; k++) {
        const double(*corner)[3] = triangle->corner;
        double beside[3];
        for (int axis = 0; axis < 3; axis++)
            beside[axis] = 0.31 * corner[0][axis] + 0.33 * corner[1][axis] + 0.36 * corner[2][axis] +
                           (k % 2 == 0 ? 1 : -1) * TOUCHING * solid->size * triangle->normal[axis];
        if (encloses(solid, number, beside, 1) && encloses(solid, number, beside, -1))
            return true;
    }
    return false;
}

/* A part with no volume becomes an open sheet, and has no size. */
static part measure(const pt_solid *solid, uint32_t number) {
    const pt_parts *closed = &solid->closed;
    const bool is_flat = !has_volume(solid, number);
    part measured = {PT_NO_BOUNDS, .number = number};
    for (uint32_t k = closed->starts[number]; k < closed->starts[number + 1]; k++) {
        if (is_flat)
            closed->signatures[closed->members[k]] = 0;
        for (int corner = 0; corner < 3; corner++)
            pt_include(&measured.bounds, solid->mesh.triangles[closed->members[k]].corner[corner], 0);
    }
    measured.size = is_flat ? 0 : pt_longest_side(measured.bounds.min, measured.bounds.max);
    return measured;
}

static bool is_within(const pt_bounds *inner, const pt_bounds *outer) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &= inner->min[axis] > outer->min[axis] && inner->max[axis] < outer->max[axis];
    return within;
}

/* Drops the parts that an edge of this one crosses or ends on. Returns whether a cavity is among them. */
static bool drop_touched(const pt_solid *solid, uint32_t number, enclosure *hosts) {
    bool touches_cavity = false;
    const pt_triangle *own = NULL;
    for (uint32_t k = 0; hosts->count > 0 && (own = sample_of(solid, number, k / 3, TRIED_FOR_TOUCH)) != NULL;
         k++) {
        double edge[3];
        pt_sub3(own->corner[(k + 1) % 3], own->corner[k % 3], edge);
        const double beyond = TOUCHING * solid->size / sqrt(pt_dot3(edge, edge));
        segment line = {0};
        pt_scale_add3(edge, -beyond, own->corner[k % 3], line.from);
        pt_scale_add3(edge, 2 * beyond, edge, line.way);
        for (uint32_t triangle = 0; next_crossing(solid, &line, &triangle);) {
            const uint32_t other = solid->closed.part_of[triangle];
            const uint32_t at = place_among(hosts->parts, hosts->count, other);
            touches_cavity |= solid->parts[other].is_cavity;
            if (at < hosts->count)
                drop(hosts, at);
        }
    }
    return touches_cavity;
}

/* The larger parts are known by now. One that reaches into a cavity, as a baffle does, is material. */
static bool find_hosts(pt_arena *arena, const pt_solid *solid, part *inner) {
    enclosure hosts = {0};
    const uint32_t first = solid->closed.members[solid->closed.starts[inner->number]];
    cast(solid, solid->mesh.triangles[first].corner[0], rays[0], 1, &hosts);
    for (uint32_t k = hosts.count; k-- > 0;)
        if (!is_within(&inner->bounds, &solid->parts[hosts.parts[k]].bounds))
            drop(&hosts, k);
    if (drop_touched(solid, inner->number, &hosts) || hosts.count == 0)
        return true;
    const part *nearest = &solid->parts[hosts.parts[0]];
    for (uint32_t k = 1; k < hosts.count; k++)
        nearest = solid->parts[hosts.parts[k]].size < nearest->size ? &solid->parts[hosts.parts[k]] : nearest;
    inner->is_cavity = !nearest->is_cavity;
    inner->host_count = hosts.count;
    inner->hosts = pt_arena_take(arena, hosts.count, sizeof *inner->hosts);
    if (inner->hosts != NULL)
        memcpy(inner->hosts, hosts.parts, hosts.count * sizeof *inner->hosts);
    return inner->hosts != NULL;
}

static int largest_first(const void *first, const void *second) {
    const part *a = first;
    const part *b = second;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static bool find_cavities(pt_arena *arena, pt_solid *solid) {
    const uint32_t count = solid->closed.count;
    part *sorted = malloc(count * sizeof *sorted);
    bool done = sorted != NULL;
    for (uint32_t k = 0; done && k < count; k++)
        sorted[k] = solid->parts[k] = measure(solid, k);
    if (done)
        qsort(sorted, count, sizeof *sorted, largest_first);
    for (uint32_t k = 0; done && k < count && sorted[k].size > 0; k++) {
        pt_include(&solid->bounds, sorted[k].bounds.min, 0);
        pt_include(&solid->bounds, sorted[k].bounds.max, 0);
        done = find_hosts(arena, solid, &solid->parts[sorted[k].number]);
    }
    free(sorted);
    return done;
}

static bool lay_out_grids(pt_arena *arena, pt_solid *solid) {
    bool done = true;
    for (int grid = 0; grid < GRIDS; grid++) {
        size_t *cells = solid->cells[grid];
        solid->cell[grid] = pt_longest_side(solid->bounds.min, solid->bounds.max) / CELLS_ALONG(grid);
        for (int axis = 0; axis < 3; axis++)
            cells[axis] =
                (size_t)((solid->bounds.max[axis] - solid->bounds.min[axis]) / solid->cell[grid]) + 1;
        solid->sides[grid] = pt_arena_take(arena, cells[0] * cells[1] * cells[2], sizeof *solid->sides[grid]);
        done &= solid->sides[grid] != NULL;
    }
    return done;
}

bool pt_find_solid(pt_arena *arena, const pt_mesh *mesh, double size, const pt_solid **solid) {
    pt_solid *found = pt_arena_take(arena, 1, sizeof *found);
    *solid = NULL;
    if (found == NULL)
        return false;
    *found = (pt_solid){*mesh, size, .bounds = PT_NO_BOUNDS};
    if (!pt_find_parts(arena, mesh, size, &found->closed))
        return false;
    if (found->closed.count == 0)
        return true;
    found->parts = pt_arena_take(arena, found->closed.count, sizeof *found->parts);
    if (found->parts == NULL || !find_cavities(arena, found))
        return false;
    if (!(pt_longest_side(found->bounds.min, found->bounds.max) > 0))
        return true;
    *solid = found;
    return lay_out_grids(arena, found);
}
