/* The passes of a cast, which finds the nearest particle at every sample of a picture.
 *
 * A sample is one 64-bit word with its depth on top, so that an atomic minimum keeps the nearest, in whatever
 * order they come. Particles are taken in slabs from near to far. After each slab, every tile of samples
 * records how deep it still is, and a particle behind all of its tiles costs nothing more: a deep bed draws
 * as its surface. */
#ifndef PT_CAST_H
#define PT_CAST_H

#include "kernels/raycast/lens.h"
#include "kernels/raycast/shade.h"

/* What the projection finds the least and greatest of. Places are from the eye, along the world's axes. */
enum {
    PT_SEEN_X,
    PT_SEEN_Y,
    PT_SEEN_Z,
    PT_SEEN_VALUE,
    PT_SEEN_DEPTH,
    PT_SEEN_COLUMN,
    PT_SEEN_ROW,
    PT_SEEN_KINDS
};

/* The extremes as threads merge them, in several copies so that threads seldom wait for one another. All bits
 * set means nothing yet. */
#define PT_SURVEYS 64U
typedef struct pt_survey {
    uint64_t least[PT_SEEN_KINDS], least_negated[PT_SEEN_KINDS]; /* as pt_rank gives them */
    uint64_t area, padding;                                      /* of all windows, less one */
} pt_survey;

#define PT_TILE 8U
#define PT_SMALL_CREW_X 8U /* a warp */
#define PT_SMALL_CREW_Y 4U
#define PT_LARGE_CREW_X 128U
#define PT_LARGE_CREW_Y 64U
#define PT_CREW_THREADS (32U * PT_LARGE_CREW_X * PT_LARGE_CREW_Y)
#define PT_LARGE_AREA 16384U

/* The low word of a sample, as assets/shaders read it: the hit's miss in x and y, ten bits each; then these.
 */
#define PT_SAMPLE_SHADE_SHIFT 20 /* eight bits */
#define PT_SAMPLE_MARK_SHIFT 28  /* three bits */
#define PT_SAMPLE_CHOSEN 0x80000000U

/* What a picture shows. */
typedef struct pt_subject {
    pt_lens lens;
    pt_colouring colouring;
    double clip_point[3], clip_normal[3]; /* particles on the normal's side are left out; zero for none */
    float full_spin;                      /* that gives the longest mark */
    float smallest_marked;                /* radius, in samples */
    uint32_t chosen_id;
} pt_subject;

typedef struct pt_cast_args {
    pt_force_args forces;
    pt_subject subject;
    pt_start_heights starts;

    pt_sphere *spheres;
    uint32_t *paints; /* the bits that all of a particle's samples share */
    pt_survey *surveys;
    uint64_t *samples;

    uint32_t slab_start, slab_end; /* the bits of depths, which order as the depths do */
    uint32_t *tile_depths;         /* bits too; NULL for the first slab */
    pt_window tiles;               /* that are covered */
    uint32_t largest_alone;        /* the area up to which a particle's own thread draws it */
    uint32_t *queue;               /* for small crews from the start, and large ones from the end */
    uint32_t *queued;              /* [2] */

    pt_vec3 picking_ray;
    uint64_t *found;
} pt_cast_args;

/* An integer that orders as the number does. */
PT_SHARED uint32_t pt_rank(float value) {
    const uint32_t bits = pt_float_bits(value);
    return bits >> 31 != 0 ? ~bits : bits | 0x80000000U;
}

PT_SHARED float pt_unrank(uint32_t rank) {
    return pt_bits_float(rank >> 31 != 0 ? rank & 0x7FFFFFFFU : ~rank);
}

/* False for a particle that is removed or clipped away. */
PT_SHARED bool pt_sight_particle(const pt_cast_args *args, uint32_t i, double centre[3], pt_vec3 *from_eye,
                                 pt_sphere *sphere) {
    const pt_subject *subject = &args->subject;
    const pt_place place = args->forces.now.states.place[i];
    pt_centre(&args->forces.space, place, args->forces.now.identity[i], centre);
    double offset[3];
    double beyond = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = centre[axis] - subject->lens.eye[axis];
        beyond += (centre[axis] - subject->clip_point[axis]) * subject->clip_normal[axis];
    }
    *from_eye = pt_narrow(offset);
    sphere->centre = pt_to_eye_space(&subject->lens, *from_eye);
    sphere->radius = place.radius;
    return !pt_is_removed(place) && beyond <= 0.0;
}

/* The bits of a depth that no point of the sphere is nearer than, whatever the rounding. */
PT_SHARED uint32_t pt_front_of(pt_sphere sphere) {
    const float front = sphere.centre.z - 1.01F * sphere.radius - 1e-5F * fabsf(sphere.centre.z);
    return front > 0.0F ? pt_float_bits(front) : 0;
}

typedef struct pt_extremes {
    float low[PT_SEEN_KINDS], high[PT_SEEN_KINDS];
} pt_extremes;

PT_SHARED pt_extremes pt_nothing_seen(void) {
    pt_extremes seen;
    for (int kind = 0; kind < PT_SEEN_KINDS; kind++) {
        seen.low[kind] = INFINITY;
        seen.high[kind] = -INFINITY;
    }
    return seen;
}

PT_SHARED pt_window pt_covered_window(const pt_extremes *seen) {
    const pt_window none = {0, 0, 0, 0};
    if (seen->low[PT_SEEN_ROW] > seen->high[PT_SEEN_ROW])
        return none;
    const pt_window covered = {(uint32_t)seen->low[PT_SEEN_COLUMN], (uint32_t)seen->low[PT_SEEN_ROW],
                               (uint32_t)seen->high[PT_SEEN_COLUMN], (uint32_t)seen->high[PT_SEEN_ROW]};
    return covered;
}

PT_SHARED void pt_widen(pt_extremes *seen, int kind, float low, float high) {
    seen->low[kind] = low < seen->low[kind] ? low : seen->low[kind];
    seen->high[kind] = high > seen->high[kind] ? high : seen->high[kind];
}

/* Returns the area of its window. */
PT_SHARED uint32_t pt_project_particle(const pt_cast_args *args, uint32_t i, pt_extremes *seen) {
    double centre[3];
    pt_vec3 from_eye;
    pt_sphere sphere;
    uint32_t area = 0;
    if (pt_sight_particle(args, i, centre, &from_eye, &sphere)) {
        const float value = pt_shown_value(&args->forces, &args->subject.colouring, args->starts, i, centre);
        const bool chosen = pt_id_of(&args->forces.now, i) == args->subject.chosen_id;
        args->paints[i] = pt_shade_of(&args->subject.colouring, value) << PT_SAMPLE_SHADE_SHIFT |
                          (chosen ? PT_SAMPLE_CHOSEN : 0);
        pt_widen(seen, PT_SEEN_X, from_eye.x - sphere.radius, from_eye.x + sphere.radius);
        pt_widen(seen, PT_SEEN_Y, from_eye.y - sphere.radius, from_eye.y + sphere.radius);
        pt_widen(seen, PT_SEEN_Z, from_eye.z - sphere.radius, from_eye.z + sphere.radius);
        pt_widen(seen, PT_SEEN_VALUE, value, value);

        const pt_window window = pt_window_of(&args->subject.lens, sphere);
        area = sphere.centre.z + sphere.radius > 0.0F ? pt_window_area(window) : 0;
        if (area > 0) {
            const float depth = sphere.centre.z > sphere.radius ? sphere.centre.z : sphere.radius;
            pt_widen(seen, PT_SEEN_DEPTH, depth, depth);
            pt_widen(seen, PT_SEEN_COLUMN, (float)window.left, (float)window.right);
            pt_widen(seen, PT_SEEN_ROW, (float)window.bottom, (float)window.top);
        }
    }
    sphere.radius = area > 0 ? sphere.radius : 0.0F;
    args->spheres[i] = sphere;
    return area;
}

PT_SHARED void pt_project_particles(const pt_cast_args *args, uint32_t first, uint32_t end, uint32_t every) {
    pt_extremes seen = pt_nothing_seen();
    uint64_t area = 0;
    for (uint32_t i = first; i < end; i += every)
        area += pt_project_particle(args, i, &seen);
    pt_survey *survey = &args->surveys[first / PT_SLICE % PT_SURVEYS];
    for (int kind = 0; kind < PT_SEEN_KINDS; kind++) {
        pt_atomic_min(&survey->least[kind], pt_rank(seen.low[kind]));
        pt_atomic_min(&survey->least_negated[kind], pt_rank(-seen.high[kind]));
    }
    pt_atomic_add(&survey->area, area);
}

typedef struct pt_mark {
    pt_vec3 axis, to_eye;
    float reach, blur;
    float strength; /* 0 for none. It fades in with the particle's size on screen and with its spin. */
} pt_mark;

PT_SHARED pt_mark pt_mark_of(const pt_cast_args *args, uint32_t i, pt_sphere sphere) {
    const pt_subject *subject = &args->subject;
    const float distance = pt_length(sphere.centre);
    const float size = subject->lens.focal * sphere.radius / distance;
    pt_mark mark = {pt_zero(), pt_zero(), 0.0F, 1.0F / size, 0.0F};
    if (size <= subject->smallest_marked)
        return mark;
    const pt_vec3 spin = pt_to_eye_space(
        &subject->lens, args->forces.now.states.rotation[pt_whole_of(&args->forces.now, i)].spin);
    const float rate = pt_length(spin);
    const float share = pt_clamp(rate / subject->full_spin, 0.0F, 1.0F);
    if (share <= 0.01F)
        return mark;
    mark.axis = pt_scale(spin, -1.0F / rate); /* eye space is left-handed */
    mark.to_eye = pt_scale(sphere.centre, -1.0F / distance);
    mark.reach = 0.2F + 0.45F * sqrtf(share);
    mark.strength = pt_clamp(2.0F * (size / subject->smallest_marked - 1.0F), 0.0F, 1.0F) *
                    pt_clamp(50.0F * (share - 0.01F), 0.0F, 1.0F);
    return mark;
}

PT_SHARED uint32_t pt_ten_bits(float value) {
    return (uint32_t)pt_clamp(fmaf(value, 511.5F, 512.0F), 0.0F, 1023.0F);
}

/* A crew is a group of GPU threads that draws one particle. This is one thread's share, in a crew that is
 * `across` by `down` samples large. */
PT_SHARED void pt_draw_particle(const pt_cast_args *args, uint32_t i, uint32_t member, uint32_t across,
                                uint32_t down) {
    const pt_lens *lens = &args->subject.lens;
    const pt_sphere sphere = args->spheres[i];
    const pt_window window = pt_window_of(lens, sphere);
    const pt_mark mark = pt_mark_of(args, i, sphere);
    const uint32_t front = pt_front_of(sphere);
    const uint32_t paint = args->paints[i];
    for (uint32_t y = window.bottom + member / across; y < window.top; y += down) {
        for (uint32_t x = window.left + member % across; x < window.right; x += across) {
            uint64_t *sample = &args->samples[(size_t)y * lens->width + x];
            const uint32_t nearest = (uint32_t)(pt_atomic_load(sample) >> 32);
            if (nearest < front)
                continue;
            const pt_vec3 ray = pt_ray_through(lens, (float)x + 0.5F, (float)y + 0.5F);
            const pt_hit hit = pt_intersect(sphere, ray);
            if (!(hit.depth > 0.0F) || nearest < pt_float_bits(hit.depth))
                continue;
            uint32_t surface = paint | pt_ten_bits(hit.miss.y) << 10 | pt_ten_bits(hit.miss.x);
            if (mark.strength > 0.0F) {
                const pt_vec3 normal = pt_scale_add(ray, -hit.inset, hit.miss);
                const float ink = pt_spin_mark(normal, mark.axis, mark.to_eye, mark.reach, mark.blur);
                surface |= (uint32_t)pt_round(7.0F * ink * mark.strength) << PT_SAMPLE_MARK_SHIFT;
            }
            pt_atomic_min(sample, (uint64_t)pt_float_bits(hit.depth) << 32 | surface);
        }
    }
}

PT_SHARED uint32_t pt_tiles_along(uint32_t samples) {
    return (samples + PT_TILE - 1) / PT_TILE;
}

PT_SHARED bool pt_is_hidden(const pt_cast_args *args, pt_window window, uint32_t front) {
    const uint32_t row_length = pt_tiles_along(args->subject.lens.width);
    for (uint32_t y = window.bottom / PT_TILE; y < pt_tiles_along(window.top); y++)
        for (uint32_t x = window.left / PT_TILE; x < pt_tiles_along(window.right); x++)
            if (args->tile_depths[y * row_length + x] >= front)
                return false;
    return true;
}

PT_SHARED void pt_take_if_in_slab(const pt_cast_args *args, uint32_t i) {
    const pt_sphere sphere = args->spheres[i];
    const uint32_t depth = sphere.centre.z > 0.0F ? pt_float_bits(sphere.centre.z) : 0;
    if (sphere.radius == 0.0F || depth < args->slab_start || depth >= args->slab_end)
        return;
    const pt_window window = pt_window_of(&args->subject.lens, sphere);
    const uint32_t area = pt_window_area(window);
    if (args->tile_depths != NULL && area <= 4 * PT_LARGE_AREA &&
        pt_is_hidden(args, window, pt_front_of(sphere)))
        return;
    if (area <= args->largest_alone)
        pt_draw_particle(args, i, 0, 1, 1);
    else if (area <= PT_LARGE_AREA)
        args->queue[pt_atomic_increment(&args->queued[0])] = i;
    else
        args->queue[args->forces.now.count - 1 - pt_atomic_increment(&args->queued[1])] = i;
}

PT_SHARED void pt_work_in_crews(const pt_cast_args *args, uint32_t thread) {
    const uint32_t small = PT_SMALL_CREW_X * PT_SMALL_CREW_Y;
    const uint32_t large = PT_LARGE_CREW_X * PT_LARGE_CREW_Y;
    for (uint32_t k = thread / small; k < args->queued[0]; k += PT_CREW_THREADS / small)
        pt_draw_particle(args, args->queue[k], thread % small, PT_SMALL_CREW_X, PT_SMALL_CREW_Y);
    for (uint32_t k = thread / large; k < args->queued[1]; k += PT_CREW_THREADS / large)
        pt_draw_particle(args, args->queue[args->forces.now.count - 1 - k], thread % large, PT_LARGE_CREW_X,
                         PT_LARGE_CREW_Y);
}

PT_SHARED void pt_measure_tile(const pt_cast_args *args, uint32_t index) {
    const pt_lens *lens = &args->subject.lens;
    const uint32_t column = args->tiles.left + index % (args->tiles.right - args->tiles.left);
    const uint32_t row = args->tiles.bottom + index / (args->tiles.right - args->tiles.left);
    uint32_t deepest = 0;
    for (uint32_t y = row * PT_TILE; y < pt_least((row + 1) * PT_TILE, lens->height) && deepest != PT_NONE;
         y++) {
        for (uint32_t x = column * PT_TILE; x < pt_least((column + 1) * PT_TILE, lens->width); x++) {
            const uint32_t depth = (uint32_t)(args->samples[(size_t)y * lens->width + x] >> 32);
            deepest = depth > deepest ? depth : deepest;
        }
    }
    args->tile_depths[row * pt_tiles_along(lens->width) + column] = deepest;
}

PT_SHARED void pt_pick_particle(const pt_cast_args *args, uint32_t i) {
    double centre[3];
    pt_vec3 from_eye;
    pt_sphere sphere;
    if (!pt_sight_particle(args, i, centre, &from_eye, &sphere))
        return;
    const float depth = pt_intersect(sphere, args->picking_ray).depth;
    if (depth > 0.0F)
        pt_atomic_min(args->found, (uint64_t)pt_float_bits(depth) << 32 | pt_id_of(&args->forces.now, i));
}

PT_SHARED void pt_match_id(const pt_cast_args *args, uint32_t i) {
    const pt_arrays *now = &args->forces.now;
    if (now->identity[i].id == args->subject.chosen_id && pt_whole_of(now, i) == i &&
        !pt_is_removed(now->states.place[i]))
        *args->found = i;
}

#endif
