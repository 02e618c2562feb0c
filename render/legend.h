/* The clock, the colour bars, the axes and the scale bar. */
#ifndef PT_LEGEND_H
#define PT_LEGEND_H

#include "render/ink.h"

void pt_draw_legend(pt_ink *ink, const pt_scene *scene, double time, const pt_view *view, pt_size size);

#endif
