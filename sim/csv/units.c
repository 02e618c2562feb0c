#include "sim/csv/units.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define UNIT_MARKS " \t\r\n_/,"

/* Those with 0 are known only so that they are not passed over. */
static const struct unit {
    pt_quantity measures;
    double per_si_unit;
    double zero; /* in SI units */
    const char *names[10];
} units[] = {
    {PT_LENGTH, 1, .names = {"m", "metre", "metres", "meter", "meters"}},
    {PT_LENGTH, 1e2, .names = {"cm", "centimetre", "centimetres", "centimeter", "centimeters"}},
    {PT_LENGTH, 1e3, .names = {"mm", "millimetre", "millimetres", "millimeter", "millimeters"}},
    {PT_LENGTH, 1e6,
     .names = {"um", "\u00B5m", "\u03BCm", "micron", "microns", "micrometre", "micrometres", "micrometer",
               "micrometers"}},
    {PT_LENGTH, 1 / 0.0254, .names = {"in", "inch", "inches"}},
    {PT_LENGTH, 0, .names = {"nm", "km", "ft", "feet", "px", "pixel", "pixels", "voxels", "cgs", "\xB5m"}},
    {PT_LENGTH, 0,
     .names = {"millim\u00E8tres", "centim\u00E8tres", "mil\u00EDmetros", "cent\u00EDmetros", "millimetri",
               "centimetri", "millimetern", "zentimeter", "zentimetern"}},
    {PT_SPEED, 1, .names = {"m/s"}},
    {PT_SPEED, 1e2, .names = {"cm/s"}},
    {PT_SPEED, 1e3, .names = {"mm/s"}},
    {PT_SPEED, 0, .names = {"um/s", "\u00B5m/s", "in/s", "ft/s", "km/h", "mm/min", "mm/ms"}},
    {PT_SPIN_RATE, 1, .names = {"rad/s"}},
    {PT_SPIN_RATE, 180 / M_PI, .names = {"deg/s", "\u00B0/s"}},
    {PT_SPIN_RATE, 30 / M_PI, .names = {"rpm"}},
    {PT_SPIN_RATE, 0, .names = {"rev/s", "rev/min"}},
    {PT_DURATION, 1, .names = {"s", "sec", "secs", "second", "seconds"}},
    {PT_DURATION, 1e3, .names = {"ms", "msec", "millisecond", "milliseconds"}},
    {PT_DURATION, 1.0 / 60, .names = {"min", "minute", "minutes"}},
    {PT_DURATION, 0, .names = {"\u00B5s", "\u03BCs", "microseconds", "ns", "hours"}},
    {PT_ANGLE, 1, .names = {"deg", "degree", "degrees", "\u00B0"}},
    {PT_ANGLE, M_PI / 180, .names = {"rad", "radian", "radians"}},
    {PT_ANGLE, 0, .names = {"mrad", "revolutions"}},
    {PT_WARMTH, 1, .names = {"K", "kelvin", "\u00B0K"}},
    {PT_WARMTH, 1, .zero = 273.15,
     .names = {"\u00B0C", "C", "degC", "deg C", "deg/C", "Celsius", "centigrade", "\u2103", "\u00BAC",
               "\260C"}},
    {PT_WARMTH, 1.8, .zero = 459.67 / 1.8,
     .names = {"\u00B0F", "F", "degF", "deg F", "deg/F", "Fahrenheit", "\u2109", "\u00BAF", "\260F"}}};

const char *const pt_usual_units[PT_NO_QUANTITY + 1] = {[PT_LENGTH] = "m, cm, mm, um or in",
                                                        [PT_SPEED] = "m/s, cm/s or mm/s",
                                                        [PT_SPIN_RATE] = "rad/s, deg/s or rpm",
                                                        [PT_DURATION] = "s, ms or min",
                                                        [PT_ANGLE] = "deg or rad",
                                                        [PT_WARMTH] = "K, C or F",
                                                        [PT_NO_QUANTITY] = "1"};

bool pt_is_bracketed(const char *text, size_t size) {
    return size > 2 && strchr("([", text[0]) != NULL && strchr(")]", text[size - 1]) != NULL;
}

pt_unit_text pt_unit_in(const char *text) {
    const bool is_bracketed = pt_is_bracketed(text, strlen(text));
    pt_unit_text unit;
    snprintf(unit.text, sizeof unit.text, "%.*s", (int)strlen(text) - 2 * is_bracketed, text + is_bracketed);
    for (char *mark = strchr(unit.text, '_'); mark != NULL; mark = strchr(mark, '_'))
        *mark = '/';
    pt_trim(unit.text);
    return unit;
}

/* Also gives the table's own spelling. */
static const struct unit *find_unit(const char *text, size_t size, const char **name) {
    for (const struct unit *unit = units; unit < units + PT_COUNT_OF(units); unit++) {
        for (size_t k = 0; k < PT_COUNT_OF(unit->names) && unit->names[k] != NULL; k++) {
            *name = unit->names[k];
            if (strncasecmp(*name, text, size) == 0 && (*name)[size] == '\0')
                return unit;
        }
    }
    return NULL;
}

pt_heading_parts pt_split_heading(const char *heading) {
    const size_t size = strcspn(heading, UNIT_MARKS "([");
    const char *rest = heading + size + strspn(heading + size, UNIT_MARKS);
    rest += strncasecmp(rest, "in ", 3) == 0 ? 3 : 0;
    return (pt_heading_parts){pt_print("%.*s", (int)size, heading), pt_unit_in(rest),
                              *rest == '\0' || pt_is_bracketed(rest, strlen(rest))};
}

double pt_per_si_unit(pt_quantity quantity, const char *unit) {
    const char *name = NULL;
    const struct unit *found = find_unit(unit, strlen(unit), &name);
    return found != NULL && found->measures == quantity ? found->per_si_unit : 0;
}

static bool is_si(const struct unit *unit) {
    return unit->per_si_unit == 1 && unit->zero == 0;
}

double pt_zero_of_unit(const char *unit) {
    const char *name = NULL;
    const struct unit *found = find_unit(unit, strlen(unit), &name);
    return found != NULL ? found->zero : 0;
}

bool pt_is_unit(const char *unit) {
    const char *name = NULL;
    const struct unit *found = find_unit(unit, strlen(unit), &name);
    return found != NULL && found->measures < PT_DURATION;
}

static bool is_letter(char letter) {
    return isalpha((unsigned char)letter) || (unsigned char)letter >= 0x80;
}

/* Takes mm/s, yyyy-mm-dd and hh:mm as one word, but x/mm and units:mm as two. */
static size_t word_size(const char *word) {
    size_t size = 0;
    for (;; size++) {
        const bool joins = (word[size] == '-' && size > 1) || (word[size] == ':' && size == 2) ||
                           (word[size] == '/' && size >= 2 && size <= 3);
        if (!is_letter(word[size]) && !(joins && is_letter(word[size + 1])))
            return size;
    }
}

static bool follows_number(const char *line, const char *word) {
    word -= word > line && strchr(" -", word[-1]) != NULL;
    return word > line && isdigit((unsigned char)word[-1]);
}

static bool says_to_si(const char *text) {
    if (strncasecmp(text, "to ", strlen("to ")) != 0)
        return false;
    const char *word = text + strlen("to ");
    const char *name = NULL;
    const struct unit *unit = find_unit(word, word_size(word), &name);
    return unit != NULL ? is_si(unit) : strncmp(word, "SI", 2) == 0;
}

/* For what follows the word "in". */
static bool means_inches(const char *after) {
    return strchr("]),;\t\r\n", *after) != NULL ||
           (word_size(after) == 2 && strncasecmp(after, "in", 2) == 0);
}

/* "2 mm beads" states no unit, nor does "made in May" or "from mm to m". But "unit: 1 mm" and "x (in)" do. */
const char *pt_find_stated_unit(const char *line, const bool is_asked[PT_NO_QUANTITY]) {
    bool speaks_of_units = false; /* in this clause */
    for (const char *word = line; strchr("\r\n", *word) == NULL;) {
        const size_t size = word_size(word);
        const char *after = word + size + strspn(word + size, " ");
        const char *name = NULL;
        const struct unit *unit = size > 0 ? find_unit(word, size, &name) : NULL;
        speaks_of_units &= strchr(",;", *word) == NULL;
        speaks_of_units |= strncasecmp(word, "unit", 4) == 0 || strncasecmp(word, "scale", 5) == 0;
        if (unit != NULL && !is_si(unit) && is_asked[unit->measures] && !says_to_si(after) &&
            (speaks_of_units || !follows_number(line, word)) &&
            (strcmp(name, "in") != 0 || means_inches(after)))
            return name;
        word += size > 0 ? size : 1;
    }
    return NULL;
}

const char *pt_encoding_hint(const char *word) {
    while (*word != '\0' && (unsigned char)*word < 0x80)
        word++;
    return *word != '\0' ? "; is the file saved as UTF-8?" : "";
}

bool pt_is_dash(const char *cell) {
    return cell[0] == '-' && cell[strspn(cell, "-")] == '\0';
}
