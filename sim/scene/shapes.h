/* The host's side of the wall shapes. The table is in kernels/physics/shape_table.h. */
#ifndef PT_SCENE_SHAPES_H
#define PT_SCENE_SHAPES_H

#include "sim/mesh/division.h"
#include "sim/scene/scene.h"

#define PT_GIVEN(member) .offset = offsetof(pt_wall_def, member)

/* One periodic copy of a wall, on its way to be drawn. */
typedef struct pt_wall_copy {
    const pt_scene *scene;
    uint32_t index;
    const pt_wall *wall;
    pt_pose pose;
    const pt_wall_visitor *visitor;
} pt_wall_copy;

/* The walls that are weighed as one body. */
typedef struct pt_weighing {
    const pt_scene *scene;
    const uint32_t *walls;
    uint32_t count;
    pt_arena scratch;
} pt_weighing;

/* What one of them encloses, from its point. */
typedef struct pt_lump {
    const pt_wall_def *given;
    const pt_wall *wall;
    pt_moments moments;    /* 0 if it is open */
    bool is_unsure;        /* they may count some of it twice or not at all, as its crossings tell */
    pt_interval stretch;   /* of a cylinder's axis */
    const pt_solid *solid; /* of a mesh */
    double *facings;       /* of its triangles */
    const struct pt_lump *next;
} pt_lump;

/* These have no defaults. Fill them in order and not by name, so that the compiler finds a missing one. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
typedef struct pt_shape_traits {
    const pt_key *keys; /* a map for each way in which a scene can give it */

    /* Reads and checks what the keys cannot; NULL if they do it all. */
    bool (*finish)(pt_scene *scene, const pt_node *map, pt_wall_def *wall, pt_error *error);
    void (*resolve)(const pt_wall_def *given, pt_wall *wall); /* its geometry and bounds, given `repeat` */
    bool (*check)(pt_scene *scene, uint32_t index, pt_error *error); /* once the particles are known */

    /* A sheet is drawn as triangles in its own frame, and any other wall as patches. The unused are NULL. */
    void (*patches)(const pt_wall_copy *copy);
    pt_sheet (*sheet)(const pt_wall_def *given, const pt_wall *wall);
    void (*triangle)(const pt_wall *wall, size_t index, double corners[3][3]);

    void (*divide)(const pt_scene *scene, uint32_t index,
                   pt_division *division); /* into the cells of a map */

    double (*largest_contact_radius)(const pt_wall_def *given, double radius); /* R*; NULL if at most 2 r */

    /* The last two are NULL if it never encloses anything. `weigh` is false if there is no memory. */
    double (*area)(const pt_scene *scene, const pt_wall *wall);
    bool (*weigh)(pt_weighing *work, pt_lump *lump);
    void (*pierce)(const pt_lump *lump, const pt_line *line, pt_crossings *found);

    bool fills_bounds; /* its inside is the box from `min` to `max` */
} pt_shape_traits;

#define PT_DECLARE_SHAPE(value, name) extern const pt_shape_traits pt_##name##_traits;
PT_WALL_SHAPES(PT_DECLARE_SHAPE)

static inline void pt_resolve_bounds(const pt_wall_def *given, pt_wall *wall) {
    for (int axis = 0; axis < 3; axis++) {
        wall->point[axis] = (given->min[axis] + given->max[axis]) / 2;
        wall->half_size[axis] = (given->max[axis] - given->min[axis]) / 2;
    }
}

/* check_walls.c. `reach` is how far the wall extends from its point, in any direction or along `axis`. */
double pt_largest_on_side(const pt_scene *scene, uint32_t index, bool outside);
bool pt_check_slot(const pt_scene *scene, uint32_t index, int axis, const char *advice, pt_error *error);
bool pt_check_turns(const pt_scene *scene, uint32_t index, double reach, pt_error *error);
void pt_warn_of_overhang(pt_scene *scene, uint32_t index, int axis, double reach);

/* map_cells.c */
pt_bounds pt_domain_from(const pt_scene *scene, const double origin[3], double margin); /* all tiles */

bool pt_overhangs_period(const pt_scene *scene, uint32_t index, int axis); /* and keeps that axis */

/* turns.c. `own` is a further axis that is allowed, or zero. */
bool pt_is_fixed(const pt_wall_def *given); /* it stays put, though its surface may run as a belt */
bool pt_keeps_axis(const pt_wall_def *given, int axis); /* its own axis is always the world's */
bool pt_turns_only_about(const pt_wall_def *given, int axis, const double own[3]);
double pt_widest_tilt(const pt_scene *scene, const pt_wall_def *given, int axis); /* of that, in radians */

/* tubes.c. The first takes any wall, sets its `sealed_tube`, and is false if there is no memory. `offset` is
 * as pt_wall_offset gives it. */
bool pt_find_sealed_tube(pt_scene *scene, uint32_t index);
bool pt_is_joined(const pt_tube *tube); /* from several cylinders */
bool pt_is_in_tube(const pt_tube *tube, const pt_wall *wall, const double offset[3]);
pt_interval pt_capped_stretch(const pt_weighing *body, const pt_wall *wall); /* empty if it is open */

/* wall_outline.c */
pt_pose pt_wall_pose(const pt_scene *scene, uint32_t index, double time, double event_time);
pt_bounds pt_wall_bounds(const pt_scene *scene, uint32_t index, const pt_pose *pose);
pt_patch pt_rectangle(const double middle[3], const double u[3], const double v[3]); /* from half its sides */
void pt_visit_patch(const pt_wall_copy *copy, pt_patch *patch); /* from the wall's frame to the world */

#endif
