#include "sim/record/until.h"

#include "sim/record/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

bool pt_read_until(const char *text, pt_where where, const char *header, pt_until *until, pt_error *error) {
    *until = (pt_until){.is_given = true};
    char *name = strdup(text);
    if (name == NULL)
        return PT_NO_MEMORY(error);
    const bool done =
        read_comparison(name, until)
            ? pt_find_stats_column(&(pt_node){.text = name, .where = where}, header, &until->column, error)
            : PT_REFUSE_AT(error, where,
                           "expected a column of stats.csv, one of < <= > >= and a number, "
                           "in quotes as in 'kinetic_energy<1e-7', but found '%s'",
                           pt_excerpt(text).text);
    free(name);
    return done;
}

static double value_in(const pt_until *until, const char *row) {
    return until->is_given ? pt_number_in(row, until->column) : NAN;
}

static bool holds_for(const pt_until *until, double value) {
    return value == until->limit ? until->may_equal
           : until->is_below     ? value < until->limit
                                 : value > until->limit;
}

bool pt_holds_in(const pt_until *until, const char *row) {
    return holds_for(until, value_in(until, row));
}

void pt_judge_row(pt_until *until, const char *row) {
    const double value = value_in(until, row);
    if (isnan(value))
        return;
    const bool holds = holds_for(until, value);
    until->is_met |= holds && until->has_not_held;
    until->has_not_held |= !holds;
}
