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

/* Makes the font Dear ImGui's own, in the current context. */
void pt_use_font(float pixels);

#ifdef __cplusplus
}
#endif

#endif
