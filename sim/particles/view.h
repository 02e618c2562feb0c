/* Views: what a scene's `view:` says, and the walls to draw. */
#ifndef PARTICLES_VIEW_H
#define PARTICLES_VIEW_H

#include "scene.h"

/* What a picture is coloured by. A vector is shown by its length. */
typedef enum pt_field {
    PT_FIELD_SPEED,
    PT_FIELD_LAYER, /* the height at the scene's first step */
    PT_FIELD_RADIUS,
    PT_FIELD_MATERIAL,
    PT_FIELD_SPIN,
    PT_FIELD_LOAD, /* the sum of the normal forces on a particle */
    PT_FIELD_GROUP,
    PT_FIELD_AGE,
    PT_FIELD_ID,
    PT_FIELD_FROZEN,
    PT_FIELD_POSITION,
    PT_FIELD_X,
    PT_FIELD_Y,
    PT_FIELD_Z,
    PT_FIELD_VELOCITY,
    PT_FIELD_VX,
    PT_FIELD_VY,
    PT_FIELD_VZ,
    PT_FIELD_WX,
    PT_FIELD_WY,
    PT_FIELD_WZ,
    PT_FIELD_SHAPE,
    PT_FIELD_FRAGMENT,
    PT_FIELD_FRAGMENT_MASS,
    PT_FIELD_TEMPERATURE,
    PT_FIELD_COUNT, /* of those with a constant; any other columns follow them */
    PT_MAX_FIELDS = 63
} pt_field;

/* NULL past the last. */
const char *pt_field_name(pt_field field);

typedef struct pt_field_info {
    const char *name, *title, *unit; /* all NULL past the last field */
    bool is_categorical;             /* each value has a colour, and there is no range */
} pt_field_info;

pt_field_info pt_field_describe(pt_field field);

/* The name of a value of a categorical field. NULL past the last, and for fragments, which have none. */
const char *pt_category_name(const pt_scene *scene, pt_field field, size_t value);

/* What a wall's map holds for each cell. */
typedef enum pt_map_quantity {
    PT_MAP_PRESSURE,
    PT_MAP_SHEAR,
    PT_MAP_SLIDING_WORK,
    PT_MAP_IMPACT_ENERGY,
    PT_MAP_WEAR_DEPTH,
    PT_MAP_QUANTITIES
} pt_map_quantity;

pt_field_info pt_map_quantity_describe(pt_map_quantity quantity);

typedef enum pt_wall_style { PT_WALLS_GLASS, PT_WALLS_OUTLINE, PT_WALLS_HIDDEN } pt_wall_style;

typedef struct pt_bounds {
    double min[3], max[3];
} pt_bounds;

typedef struct pt_view {
    double target[3];
    double azimuth, elevation; /* of the eye from the target, in degrees from +x towards +y and +z */
    double distance;           /* 0 for as near as shows all of `stage` */
    double fov;                /* from bottom to top, in degrees */
    pt_bounds stage;           /* where the particles are, and can be expected to go */

    pt_field color;
    double range[PT_MAX_FIELDS][2]; /* the values at the ends of the colour bar */

    bool clipped; /* leaves out the particles whose centres are on the side that the normal points to */
    double clip_point[3], clip_normal[3];
    pt_wall_style walls;
    bool occlusion, legend, light;

    bool has_maps;       /* whether any wall of the scene has one */
    pt_map_quantity map; /* that walls with a map are coloured by; PT_MAP_QUANTITIES for none */
    double map_range[2]; /* NaN to follow the values */

    bool lacks[PT_MAX_FIELDS]; /* the fields that need clumps, bonds or heat, in a scene with none */
} pt_view;

/* What the scene leaves open is chosen from its first state, which takes a pass over the particles. */
pt_view pt_scene_view(const pt_scene *scene);

/* Up to a number that reads well at the end of a colour bar; 1 for a value that is not above 0. */
double pt_round_for_bar(double value);

/* True for a load or a fragment's mass whose range starts above 0. */
bool pt_is_logarithmic(const pt_view *view);

/* Aims at the middle of the bounds, from as near as shows them all. Empty bounds leave the view as it is. */
void pt_fit_view(pt_view *view, const pt_bounds *bounds);

#define PT_SHADES 256 /* along a colour bar, or one for each category */

typedef struct pt_colour {
    float r, g, b;
} pt_colour;

/* In linear light. */
pt_colour pt_colour_of_shade(pt_field field, int shade);
pt_colour pt_colour_of_map_shade(const pt_view *view, int shade);

/* From linear light to what a screen is sent, from 0 to 1. */
pt_colour pt_to_display(pt_colour light);

/* As sent to a screen. */
typedef struct pt_theme {
    pt_colour background, floor, glass, text;
} pt_theme;

pt_theme pt_theme_of(const pt_view *view);

/* Whether any particle is of a material, at the first step or from an emitter. */
bool pt_scene_has_grains_of(const pt_scene *scene, size_t material);

/* A part of a wall, to draw: a flat convex polygon, or a sphere. */
typedef struct pt_patch {
    size_t corner_count; /* 0 for a sphere */
    double corners[6][3];
    double centre[3], radius;
    bool is_ball;
    bool is_lid; /* the top of a box, which particles are more often under than on */
    size_t wall; /* an index into the scene's walls */
} pt_patch;

/* Of the walls that are present at the scene's first step. */
void pt_scene_patches(const pt_scene *scene, void (*visit)(const pt_patch *patch, void *context),
                      void *context);

/* One copy of a cylinder, cone, disk or mesh: triangles that keep their places in a frame which moves. */
typedef struct pt_sheet {
    size_t wall, triangle_count;
    uint64_t key;          /* differs for other triangles, so those made ready to draw can be kept */
    double axes[3][3];     /* the frame's x, y and z, in the world */
    double origin[3];      /* likewise */
    size_t mark_count;     /* lines on a round wall that turns, which would otherwise look still */
    double marks[8][2][3]; /* their ends, in the frame */
} pt_sheet;

/* In the sheet's frame, and wound either way. */
void pt_sheet_triangle(const pt_scene *scene, const pt_sheet *sheet, size_t index, double corners[3][3]);

/* A flat sheet from this height up is drawn as a lid, and not as a floor. */
double pt_lowest_lid(const pt_view *view);

/* Laid out as OpenGL's lines with adjacency. One that is always drawn has its own ends beside it. */
typedef struct pt_edge {
    uint32_t beside, from, to, other_beside; /* the first and last are the far corners of its two triangles */
} pt_edge;

/* A sheet's triangles with their corners shared. Its edges are borders, creases and marks; and gentle bends,
 * which show where the surface turns away. */
typedef struct pt_tracing {
    size_t point_count, triangle_count, edge_count;
    float (*points)[3];
    uint32_t (*triangles)[3];
    pt_edge *edges;
    float normal[3]; /* zero unless all of it lies in one plane */
} pt_tracing;

/* False if there is no memory. Free it either way. */
bool pt_trace_sheet(const pt_scene *scene, const pt_sheet *sheet, pt_tracing *tracing);
void pt_free_tracing(pt_tracing *tracing);

typedef struct pt_wall_visitor {
    void (*patch)(const pt_patch *patch, void *context); /* may be NULL */
    void (*sheet)(const pt_sheet *sheet, void *context); /* if NULL, each triangle comes as a patch */
    void *context;
} pt_wall_visitor;

/* The walls that are present at a step, where they are then. What a body, a servo or steering adds to that is
 * as at the scene's first step or, in the scene that pt_sim_scene gives, as it is now. */
void pt_scene_walls(const pt_scene *scene, uint64_t step, const pt_wall_visitor *visitor);

/* Where one copy of a wall with a map is. */
typedef struct pt_placed_map {
    size_t wall, map;             /* indices into the scene's walls and maps */
    double axes[3][3], origin[3]; /* as in pt_sheet */
    pt_bounds shown;              /* of the world; the rest of this copy is not to be drawn */
} pt_placed_map;

/* Likewise. */
void pt_scene_maps(const pt_scene *scene, uint64_t step,
                   void (*visit)(const pt_placed_map *map, void *context), void *context);

#endif
