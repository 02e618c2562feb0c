/* Pictures of a simulation, in the OpenGL 3.3 context that is current on the calling thread.
 *
 * The simulation's back end casts the particles into a buffer of samples. OpenGL then shades them, and adds
 * the walls and the legend. On a GPU that buffer is OpenGL's own, mapped for CUDA; where that cannot be, it
 * is copied through the host, to the same pixels. */
#ifndef PT_PAINTER_H
#define PT_PAINTER_H

#include "render/map_values.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pt_painter pt_painter;

typedef struct pt_shot {
    pt_view view;
    pt_size size;
    bool rough;         /* a quarter of the samples, so edges are not smooth */
    uint32_t chosen_id; /* or PT_NO_PARTICLE */
} pt_shot;

/* With `host_copy`, interop is not tried. */
pt_status pt_painter_create(bool host_copy, pt_painter **painter, pt_error *error);
void pt_painter_free(pt_painter *painter);

/* Pass the definition that the first fills to pt_sim_cast, on any thread, and the result to the second.
 * Without a result, the second leaves the last picture as it is. In between, that can still be shown. */
pt_status pt_begin_picture(pt_painter *painter, const pt_sim_info *info, const pt_shot *shot,
                           pt_cast_def *def, pt_error *error);
pt_status pt_finish_picture(pt_painter *painter, const pt_sim *sim, const pt_cast *cast, pt_error *error);

/* A picture shows its view's map only if the values set last are of that quantity. */
pt_status pt_set_map_values(pt_painter *painter, const pt_map_values *values, pt_error *error);

/* The maps' cells are kept from one picture to the next, so call this before drawing another scene. */
void pt_forget_maps(pt_painter *painter);

/* The view's own, or else the one that follows those values. */
void pt_shown_map_range(const pt_painter *painter, const pt_view *view, double range[2]);

/* The whole of a picture: the maps' values, and then all three steps. */
pt_status pt_paint(pt_painter *painter, pt_sim *sim, const pt_shot *shot, pt_error *error);

/* Why the last picture's samples came through the host, or NULL if they did not. */
const char *pt_why_host_copy(const pt_painter *painter);

/* What OpenGL runs on, in words. */
const char *pt_renderer_name(void);

/* Clears the window, and copies the last picture into its lower right corner. */
void pt_show_picture(const pt_painter *painter, pt_size window);

/* Returns once all that was asked of OpenGL is done. */
void pt_wait_for_drawing(void);

pt_status pt_save_picture(const pt_painter *painter, const char *path, pt_error *error);

/* A context with no display, on that CUDA device if there is one, made current. */
typedef struct pt_offscreen {
    void *display, *context;
} pt_offscreen;

pt_status pt_open_offscreen(const pt_sim_info *info, pt_offscreen *offscreen, pt_error *error);
void pt_close_offscreen(pt_offscreen *offscreen);

#ifdef __cplusplus
}
#endif

#endif
