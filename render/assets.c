#include "render/assets.h"

#include <stdlib.h>
#include <string.h>

/* Ended by an entry with no name. */
extern const pt_asset pt_assets[];

pt_asset pt_asset_named(const char *name) {
    for (const pt_asset *asset = pt_assets; asset->name != NULL; asset++)
        if (strcmp(asset->name, name) == 0)
            return *asset;
    abort();
}
