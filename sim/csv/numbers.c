#include "sim/csv/numbers.h"

#include <string.h>

bool pt_parse_csv_number(char *text, double *value) {
    char *comma = strchr(text, ',');
    if (comma != NULL)
        *comma = '.';
    const bool is_number = pt_parse_number(text, value);
    if (comma != NULL)
        *comma = ',';
    return is_number;
}

/* If the text starts as 1,200 or -12 345 do: the mark after its first digits. Otherwise NULL. */
static const char *thousands_mark(const char *text) {
    text += *text == '-' || *text == '+';
    const size_t leading = strspn(text, PT_DIGITS);
    const char *mark = text + leading;
    const size_t mark_size = strspn(mark, ".,' \u00A0\u202F\u2019");
    const bool groups =
        leading >= 1 && leading <= 3 && *text != '0' && strspn(mark + mark_size, PT_DIGITS) == 3;
    return groups ? mark : NULL;
}

bool pt_note_csv_mark(pt_csv_marks *seen, const char *text, char separator, bool is_small, pt_where where,
                      pt_error *error) {
    const char *mark = strpbrk(text, ".,");
    if (mark == NULL)
        return true;
    size_t *line = *mark == '.' ? &seen->point_line : &seen->comma_line;
    *line = *line == 0 ? where.line : *line;
    if (!seen->is_decimal) {
        /* Where points separate thousands, commas and spaces never separate cells. */
        const bool is_usual = *mark == '.' && strchr(", ", separator) != NULL;
        seen->is_decimal = is_usual || is_small || thousands_mark(text) == NULL || strlen(mark) != 4;
        if (seen->doubtful_line == 0) {
            seen->doubtful_line = where.line;
            pt_append(seen->doubtful, sizeof seen->doubtful, "%s", text);
        }
    }
    return seen->point_line == 0 || seen->comma_line == 0 ||
           PT_REFUSE_AT(
               error, where,
               "numbers have a decimal point on line %zu and a decimal comma on line %zu; use one of "
               "them, and no thousands separators",
               seen->point_line, seen->comma_line);
}

bool pt_check_csv_marks(const pt_csv_marks *seen, const char *path, pt_error *error) {
    return seen->doubtful_line == 0 || seen->is_decimal ||
           PT_REFUSE_AT(error, ((pt_where){path, seen->doubtful_line}),
                        "'%s' may have a decimal mark or a thousands separator, and no other number shows "
                        "which; write '%s0' for the first, or save the file without thousands separators",
                        seen->doubtful, seen->doubtful);
}

const char *pt_csv_number_hint(const char *text) {
    const char *mark = thousands_mark(text);
    const char *rest = mark != NULL ? mark + strcspn(mark, PT_DIGITS) + 3 : "";
    if (mark != NULL && (strchr(".,", *mark) == NULL || strspn(rest, ".,") > 0))
        return "; save it without thousands separators";
    if (strstr(text, "\u2212") != NULL)
        return "; its minus sign is not the keyboard's";
    return "";
}
