/* Units, as a CSV writes them. */
#ifndef PT_CSV_UNITS_H
#define PT_CSV_UNITS_H

#include "sim/base/text.h"

/* For angles, the degree stands in for the SI unit, as it does in a scene. */
typedef enum pt_quantity {
    PT_LENGTH,
    PT_SPEED,
    PT_SPIN_RATE,
    PT_DURATION,
    PT_ANGLE,
    PT_WARMTH,
    PT_NO_QUANTITY
} pt_quantity;

/* For a message. */
extern const char *const pt_usual_units[PT_NO_QUANTITY + 1];

typedef struct pt_unit_text {
    char text[24];
} pt_unit_text;

bool pt_is_bracketed(const char *text, size_t size);

/* Without its brackets and blanks, and with mm/s for mm_s. */
pt_unit_text pt_unit_in(const char *text);

/* Whatever is in brackets is a unit. Without them it must be a known one, as in x_mm, x/mm or x in mm. */
typedef struct pt_heading_parts {
    pt_short_text name;
    pt_unit_text unit;
    bool is_sure; /* there is no unit, or it is in brackets */
} pt_heading_parts;

pt_heading_parts pt_split_heading(const char *heading);

/* 1000 for a length in mm, and 0 for a unit that cannot be used. */
double pt_per_si_unit(pt_quantity quantity, const char *unit);

/* The SI value of a unit's zero: 273.15 for degrees Celsius. */
double pt_zero_of_unit(const char *unit);

/* Whether it can be used or not. Those of times and angles do not count, since rad may be a radius. */
bool pt_is_unit(const char *unit);

/* The first unit other than SI's in which a line says that a quantity is given, or NULL. `is_asked` has a
 * flag for each quantity. */
const char *pt_find_stated_unit(const char *line, const bool is_asked[PT_NO_QUANTITY]);

/* It stands for no unit. */
bool pt_is_dash(const char *cell);

/* For a word that was not recognised: what to add to the message, if its encoding may be why. */
const char *pt_encoding_hint(const char *word);

#endif
