/* The shaders and the font, which the build compiles in. */
#ifndef PT_ASSETS_H
#define PT_ASSETS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pt_asset {
    const char *name, *bytes;
    size_t size;
} pt_asset;

/* Aborts if the build has none of that name. */
pt_asset pt_asset_named(const char *name);

/* Makes the font Dear ImGui's own, in the current context. Its size is part of the style, so set that first.
 */
void pt_use_font(float pixels, float pixels_for_each_unit);

#ifdef __cplusplus
}
#endif

#endif
