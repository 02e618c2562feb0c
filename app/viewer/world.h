/* What the viewer shows, and the turns that it takes. A turn carries out orders, steps, and casts a picture.
 * It runs on a thread of its own, so the window answers however long that takes. */
#ifndef APP_VIEWER_WORLD_H
#define APP_VIEWER_WORLD_H

#include "app/options.h"
#include "render/map_values.h"

#include <limits.h>

typedef struct world {
    const options *given;
    char name[128];    /* what saved files are called after */
    pt_replay *replay; /* NULL for a live run */
    pt_scene *scene;
    pt_sim *sim;
    double steps_a_second; /* as last measured */
    pt_map_values maps;    /* as last read */
} world;

typedef struct orders {
    const char *built_in; /* to load, which is all that such a turn does */
    uint64_t count;
    bool go_to_frame;
    size_t frame;
    uint64_t steps; /* single ones, while paused */
    bool rewind, pick;
    double pick_at[2]; /* as shares of the picture, from its bottom left */

    bool set_gravity, set_friction, set_restitution;
    double gravity[3], friction, restitution;
    const char *material; /* NULL for all */
    bool toggle_ball, steer_ball, drop_batch;
    double ball_to[3], ball_seconds;

    bool save_snapshot, save_scene, screenshot;
} orders;

/* What the panel may read while a turn is under way. */
typedef struct facts {
    pt_sim_info info;
    double dt, gravity[3], friction, restitution;
    bool has_ball;
    double ball[3], ball_radius;
    pt_particle chosen; /* its id is PT_NO_PARTICLE for none */
} facts;

typedef struct turn {
    orders asked;
    pt_view view;
    pt_bounds stage;
    uint64_t most_steps;
    double seconds_for_steps;
    bool measure, draw;
    pt_cast_def def;

    pt_error halt;    /* why the run cannot go on, unless its status is PT_OK */
    pt_error message; /* what was saved, or why an order was refused */
    facts now;        /* set the chosen id before the turn */
    double kinetic_energy;
    bool measured, read_maps, drawn;
    pt_cast cast;
    uint64_t steps;
    double seconds_stepping, seconds_measuring, seconds_casting;
} turn;

/* These print warnings and notices. Close the world even if they fail. */
pt_status open_live_world(world *shown, const options *given, pt_error *error);
pt_status open_replay_world(world *shown, const options *given, pt_error *error);
void close_world(world *shown);

pt_status load_built_in(world *shown, const char *name, uint64_t count, pt_error *error);
pt_status load_frame(world *shown, size_t frame, pt_error *error);

typedef struct path_text {
    char text[PATH_MAX];
} path_text;

/* In the working folder, and not the name of any file there. */
path_text fresh_path(const world *shown, const char *extension);

void take_turn(world *shown, turn *work);

#endif
