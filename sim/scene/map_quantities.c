/* What the values of a wall's map are called, in files, options and legends. */
#include "sim/particles.h"

static const pt_field_info quantities[PT_MAP_QUANTITIES] = {
    [PT_MAP_PRESSURE] = {"pressure", "pressure", "Pa", false},
    [PT_MAP_SHEAR] = {"shear", "shear", "Pa", false},
    [PT_MAP_SLIDING_WORK] = {"sliding_work", "sliding work", "J/m²", false},
    [PT_MAP_IMPACT_ENERGY] = {"impact_energy", "impact energy", "J/m²", false},
    [PT_MAP_WEAR_DEPTH] = {"wear_depth", "wear depth", "m", false},
};

pt_field_info pt_map_quantity_describe(pt_map_quantity quantity) {
    return (unsigned)quantity < PT_MAP_QUANTITIES ? quantities[quantity] : (pt_field_info){0};
}
