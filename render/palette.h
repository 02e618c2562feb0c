/* The colours of a picture. */
#ifndef PT_PALETTE_H
#define PT_PALETTE_H

#include "sim/particles.h"

#define PT_SHADES 256

typedef struct pt_colour {
    float r, g, b;
} pt_colour;

/* In linear light. */
pt_colour pt_colour_of_shade(pt_field field, int shade);

pt_colour pt_colour_of_map_shade(const pt_view *view, int shade);

/* From linear light to what a screen is sent. */
pt_colour pt_to_display(pt_colour light);

/* As sent to a screen. */
typedef struct pt_theme {
    pt_colour background, floor, glass, text;
} pt_theme;

pt_theme pt_theme_of(const pt_view *view);

#endif
