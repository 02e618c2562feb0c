/* The colours of a picture. */
#include "sim/particles.h"

#include <math.h>

#define LAYERS 8
#define GOLDEN_ANGLE 137.508

static float within_gamut(double value) {
    return (float)fmin(fmax(value, 0), 1);
}

/* Oklab is a colour space in which equal distances look equal. The numbers are its published definition. */
static pt_colour from_oklab(double lightness, double chroma, double hue_degrees) {
    const double a = chroma * cos(hue_degrees * M_PI / 180);
    const double b = chroma * sin(hue_degrees * M_PI / 180);
    const double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return (pt_colour){within_gamut(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                       within_gamut(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                       within_gamut(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s)};
}

/* Values follow a helix from blue through red to yellow, so every step is as long and as much lighter. Layers
 * take a few steps of it, whose borders show mixing better than a gradient does. */
pt_colour pt_colour_of_shade(pt_field field, int shade) {
    if (field == PT_FIELD_FRAGMENT) /* any two may meet, so lightness tells apart those of like hues */
        return from_oklab(0.55 + 0.08 * (shade * 2 % 5), 0.14, 360.0 * shade / PT_SHADES);
    if (pt_field_describe(field).is_categorical)
        return from_oklab(shade % 2 == 0 ? 0.8 : 0.68, 0.12,
                          75 + GOLDEN_ANGLE * shade + (shade > 0 ? 25 : 0));
    const int layer = shade * LAYERS / PT_SHADES;
    const double along = field == PT_FIELD_LAYER ? layer / (LAYERS - 1.0) : shade / (PT_SHADES - 1.0);
    return from_oklab(0.5 + 0.37 * along, 0.15, 258 + 210 * along);
}

/* Maps take the greens, which particles leave free, and stand out more from the background as they rise. A
 * few cells are mostly far above the rest, so the colour changes fastest at the foot of the bar. */
pt_colour pt_colour_of_map_shade(const pt_view *view, int shade) {
    const double along = pow(shade / (PT_SHADES - 1.0), 0.7);
    const double chroma = 0.02 + (view->light ? 0.11 : 0.14) * sin(0.75 * M_PI * along);
    return view->light ? from_oklab(0.95 - 0.62 * along, chroma, 220 - 80 * along)
                       : from_oklab(0.38 + 0.6 * along, chroma, 225 - 100 * along);
}

pt_colour pt_to_display(pt_colour light) {
    const float exponent = 1 / 2.2F;
    return (pt_colour){powf(light.r, exponent), powf(light.g, exponent), powf(light.b, exponent)};
}

pt_theme pt_theme_of(const pt_view *view) {
    if (view->light)
        return (pt_theme){{1, 1, 1}, {0.88F, 0.89F, 0.9F}, {0.2F, 0.25F, 0.32F}, {0.1F, 0.11F, 0.13F}};
    return (pt_theme){
        {0.075F, 0.085F, 0.11F}, {0.27F, 0.29F, 0.33F}, {0.66F, 0.75F, 0.86F}, {0.86F, 0.88F, 0.91F}};
}
