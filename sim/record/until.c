#include "sim/record/until.h"

#include "sim/record/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Cuts the next heading from a line, as it would be typed: with no quotes, and no apostrophe against
 * spreadsheets. NULL after the last. */
static char *take_heading(char **cursor) {
    char *heading = *cursor;
    char *from = heading;
    char *to = heading;
    if (*from == '\0')
        return NULL;
    for (bool is_quoted = false; *from != '\0' && (is_quoted || *from != ','); from++) {
        is_quoted ^= *from == '"';
        if (*from != '"' || (!is_quoted && from[1] == '"'))
            *to++ = *from;
    }
    *cursor = from + (*from == ',');
    *to = '\0';
    return pt_trim(heading + (heading[0] == '\''));
}

/* Letter case decides only between columns that differ in nothing else. */
static bool find_column(const char *name, char *header, size_t *column, pt_error *error) {
    const char *nearest = "step";
    bool is_found = false;
    size_t index = 0;
    for (const char *heading; (heading = take_heading(&header)) != NULL; index++) {
        if (strcmp(heading, name) == 0 || (!is_found && strcasecmp(heading, name) == 0)) {
            *column = index;
            is_found = true;
        }
        nearest = pt_nearer(name, nearest, heading);
    }
    return is_found ||
           PT_FAIL(error, PT_BAD_INPUT, "--until: stats.csv has no column '%s'; the nearest is '%s'",
                   pt_excerpt(name).text, nearest);
}

/* Leaves the column's name in `text`. That may hold any letter, so the sign is the last one. */
static bool read_comparison(char *text, pt_until *until) {
    char *sign = NULL;
    for (char *found = strpbrk(text, "<>"); found != NULL; found = strpbrk(found + 1, "<>"))
        sign = found;
    if (sign == NULL)
        return false;
    until->is_below = *sign == '<';
    *sign = '\0';
    char *rest = pt_trim(sign + 1);
    until->may_equal = *rest == '=';
    locale_t before = pt_enter_c_locale();
    const bool is_number = pt_parse_number(rest + until->may_equal, &until->limit);
    pt_leave_c_locale(before);
    return is_number && pt_trim(text)[0] != '\0';
}

bool pt_read_until(const char *text, char *header, pt_until *until, pt_error *error) {
    *until = (pt_until){.is_given = true};
    char *name = strdup(text);
    if (name == NULL)
        return PT_NO_MEMORY(error);
    const bool done = read_comparison(name, until)
                          ? find_column(name, header, &until->column, error)
                          : PT_FAIL(error, PT_BAD_INPUT,
                                    "--until: expected a column of stats.csv, one of < <= > >= and a number, "
                                    "in quotes as in 'kinetic_energy<1e-7', but found '%s'",
                                    pt_excerpt(text).text);
    free(name);
    return done;
}

static double value_in(const char *row, size_t column) {
    const char *cell = pt_cell_in(row, column);
    char *end = NULL;
    locale_t before = pt_enter_c_locale();
    const double value = strtod(cell, &end);
    pt_leave_c_locale(before);
    return end != cell ? value : NAN;
}

void pt_judge_row(pt_until *until, const char *row) {
    const double value = until->is_given ? value_in(row, until->column) : NAN;
    if (isnan(value))
        return;
    const bool holds = value == until->limit ? until->may_equal : (value < until->limit) == until->is_below;
    until->is_met |= holds && until->has_not_held;
    until->has_not_held |= !holds;
}
