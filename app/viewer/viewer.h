/* The viewer's state. It belongs to the window's thread. */
#ifndef APP_VIEWER_VIEWER_H
#define APP_VIEWER_VIEWER_H

#include "render/painter.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "app/viewer/pace.h"
#include "app/viewer/worker.h"

#define PANEL_WIDTH 300 /* in pixels at a scale of 1 */
#define MOST_PLOTTED 512
#define MOST_WAITING 64
#define KEY_OF_FIRST_SCENE (GLFW_KEY_LAST + 1) /* and so on, since there may be more scenes than digits */

typedef enum drag { DRAG_NONE, DRAG_CLICK, DRAG_ORBIT, DRAG_PAN, DRAG_BALL } drag;

typedef struct click {
    bool down;
    double cursor[2];
} click;

typedef struct viewer {
    GLFWwindow *window;
    pt_painter *painter;
    world shown;
    worker helper;
    turn work;
    frame_cost cost;
    pace timing;
    bool busy, noted_host_copy, noted_loss, noted_blockage, noted_cut;
    char title[256];

    /* As of the last turn. */
    const pt_scene_info *scene; /* as loaded; NULL while a turn may replace it */
    char name[128], device[128];
    facts now;
    pt_cast cast;
    pt_error halt, message;
    double message_until;
    size_t plotted;
    double energies[MOST_PLOTTED][2]; /* time and kinetic energy */
    double energy_pitch;              /* s, the least between two of them */

    /* What the user wants. */
    orders asked, sent; /* those that wait, and those of the last turn begun */
    pt_view view, home;
    bool running;
    uint64_t pause_step;
    size_t frame, shown_frame; /* of a replay */
    double next_frame_at, next_refresh_at;
    bool has_panel, has_help;
    float panel_scale; /* that its font was made for */

    /* The window as it was sized for --size. The scale is 0 if it will not be sized again. */
    pt_size opened_units;
    float opened_scale;

    bool stale;       /* the picture is out of date */
    double refine_at; /* when a rough picture is drawn again smoothly; 0 for never */
    int repaints;     /* that the panel needs to settle after some input */
    double painted_at;

    /* Input that came faster than turns or paints, in order. */
    size_t key_count, click_count;
    int keys[MOST_WAITING];
    click clicks[MOST_WAITING]; /* on the panel */
    bool panel_is_pressed;
    bool key_went_by_place; /* so its text is ignored */

    drag dragging;
    double cursor[2]; /* in pixels of the framebuffer, from its top left */
    double ball_depth;
} viewer;

typedef enum mode { LIVE = 1, REPLAY = 2, ALWAYS = LIVE | REPLAY } mode;

typedef struct shortcut {
    const char *keys, *does;
    mode applies;
} shortcut;

/* actions.c: what keys and buttons do. Each is named by its key, which is a letter in upper case or one of
 * GLFW's. */
extern const shortcut shortcuts[]; /* ended by an entry with no keys */
void act(viewer *state, int key);
void act_on_waiting_keys(viewer *state);
bool has_order(const orders *asked); /* from a key */
void go_to_frame(viewer *state, size_t frame);
void show_map(viewer *state, pt_map_quantity quantity);
void zoom(viewer *state, double notches);
void say(viewer *state, const pt_error *message);

/* input.c */
void listen_for_input(viewer *state);

/* layout.c */
float content_scale(const viewer *state);
double pixels_for_each_unit(const viewer *state); /* of the window's own coordinates */
int panel_width(const viewer *state);
pt_size window_size(const viewer *state);
pt_size picture_size(const viewer *state);
void size_new_window(viewer *state);
void resize_for_true_scale(viewer *state);

/* panel.cpp */
bool open_panel(viewer *state);
void draw_panel(viewer *state);
void close_panel(void);
bool panel_takes_keys(void);
bool panel_has_popup(void);

/* loop.c: until the window is closed. */
pt_status run_viewer(viewer *state, pt_error *error);

#ifdef __cplusplus
}
#endif

#endif
