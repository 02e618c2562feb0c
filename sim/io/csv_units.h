/* Units, as a particle CSV writes them. */
#ifndef PT_CSV_UNITS_H
#define PT_CSV_UNITS_H

#include "sim/base/text.h"

typedef enum pt_quantity { PT_LENGTH, PT_SPEED, PT_SPIN_RATE, PT_NO_QUANTITY } pt_quantity;

typedef struct pt_unit_text {
    char text[24];
} pt_unit_text;

bool pt_is_bracketed(const char *text, size_t size);

/* Without its brackets and blanks, and with mm/s for mm_s. */
pt_unit_text pt_unit_in(const char *text);

/* 1000 for a length in mm, and 0 for a unit that cannot be used. */
double pt_per_si_unit(pt_quantity quantity, const char *unit);

/* Of any quantity, whether it can be used or not. */
bool pt_is_unit(const char *unit);

/* The first unit other than SI's in which a line says that a quantity is given, or NULL. `is_asked` has a
 * flag for each quantity. */
const char *pt_find_stated_unit(const char *line, const bool is_asked[PT_NO_QUANTITY]);

#endif
