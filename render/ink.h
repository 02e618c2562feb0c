/* Text and flat shapes over a picture. Places are in pixels from the top left. */
#ifndef PT_INK_H
#define PT_INK_H

#include "sim/particles.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pt_ink pt_ink;

typedef struct pt_point {
    float x, y;
} pt_point;

/* NULL if it cannot start. */
pt_ink *pt_ink_create(void);
void pt_ink_free(pt_ink *ink);

/* The others go between these two, which draw into the bound framebuffer. Text gets a rim of `halo`. */
void pt_begin_ink(pt_ink *ink, pt_size size, float font_pixels, pt_colour halo);
void pt_finish_ink(pt_ink *ink);

/* `anchor` is the part of the text that lies at the place: (0, 0) its top left and (1, 1) its bottom right.
 */
void pt_ink_text(const pt_ink *ink, pt_point place, pt_point anchor, pt_colour colour, const char *text);
void pt_ink_line(pt_point from, pt_point to, float width, pt_colour colour);
void pt_ink_box(pt_point top_left, pt_point bottom_right, pt_colour colour);

#ifdef __cplusplus
}
#endif

#endif
