#ifndef PT_RENDER_PNG_H
#define PT_RENDER_PNG_H

#include "sim/particles.h"

/* `pixels` are red, green and blue bytes, row by row from the bottom. */
bool pt_write_png(const unsigned char *pixels, pt_size size, const char *path, pt_error *error);

#endif
