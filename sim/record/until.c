#include "sim/record/until.h"

#include "sim/record/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool find_column(const char *name, pt_where where, char *header, size_t *column, pt_error *error) {
    const char *nearest = NULL;
    return pt_find_heading(name, header, column, &nearest) ||
           PT_REFUSE_AT(error, where, PT_NO_SUCH_HEADING, pt_excerpt(name).text, nearest);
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

bool pt_read_until(const char *text, pt_where where, char *header, pt_until *until, pt_error *error) {
    *until = (pt_until){.is_given = true};
    char *name = strdup(text);
    if (name == NULL)
        return PT_NO_MEMORY(error);
    const bool done = read_comparison(name, until)
                          ? find_column(name, where, header, &until->column, error)
                          : PT_REFUSE_AT(error, where,
                                         "expected a column of stats.csv, one of < <= > >= and a number, "
                                         "in quotes as in 'kinetic_energy<1e-7', but found '%s'",
                                         pt_excerpt(text).text);
    free(name);
    return done;
}

bool pt_holds_in(const pt_until *until, const char *row) {
    const double value = until->is_given ? pt_number_in(row, until->column) : NAN;
    return value == until->limit ? until->may_equal
           : until->is_below     ? value < until->limit
                                 : value > until->limit;
}

void pt_judge_row(pt_until *until, const char *row) {
    if (!until->is_given || isnan(pt_number_in(row, until->column)))
        return;
    const bool holds = pt_holds_in(until, row);
    until->is_met |= holds && until->has_not_held;
    until->has_not_held |= !holds;
}
