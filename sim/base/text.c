#include "sim/base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

locale_t pt_enter_c_locale(void) {
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

void pt_leave_c_locale(locale_t before) {
    freelocale(uselocale(before));
}

void pt_append(char *text, size_t size, const char *format, ...) {
    const size_t used = strlen(text);
    va_list values;
    va_start(values, format);
    vsnprintf(text + used, size - used, format, values);
    va_end(values);
}

pt_short_text pt_print(const char *format, ...) {
    pt_short_text printed;
    va_list values;
    va_start(values, format);
    vsnprintf(printed.text, sizeof printed.text, format, values);
    va_end(values);
    return printed;
}

char *pt_trim(char *text) {
    size_t end = strlen(text);
    while (end > 0 && isspace((unsigned char)text[end - 1]))
        text[--end] = '\0';
    size_t start = 0;
    while (isspace((unsigned char)text[start]))
        start++;
    return start > 0 ? memmove(text, text + start, end - start + 1) : text;
}

pt_short_text pt_excerpt(const char *text) {
    enum { LONGEST = 80 };
    pt_short_text shown = {""};
    for (; *text != '\0' && strlen(shown.text) < LONGEST; text++)
        pt_append(shown.text, sizeof shown.text, iscntrl((unsigned char)*text) ? "\\x%02x" : "%c", *text);
    pt_append(shown.text, sizeof shown.text, "%s", *text != '\0' ? "..." : "");
    return shown;
}

bool pt_parse_number(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end != text && *end == '\0' && isfinite(*value);
}

bool pt_parse_flag(const char *text, bool *value) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t k = 0; k < sizeof words / sizeof *words; k++) {
        if (strcasecmp(text, words[k]) == 0) {
            *value = k % 2 == 1;
            return true;
        }
    }
    double number = 0;
    if (!pt_parse_number(text, &number) || (number != 0 && number != 1))
        return false;
    *value = number == 1;
    return true;
}

pt_short_text pt_format_number(double value) {
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    /* YAML 1.1 reads 1e-05 as a word, and 1.0e-05 as a number. */
    const int mantissa = (int)strcspn(digits, "e");
    const bool needs_point = digits[mantissa] == 'e' && strchr(digits, '.') == NULL;
    return pt_print("%.*s%s%s", mantissa, digits, needs_point ? ".0" : "", digits + mantissa);
}

pt_short_text pt_format_memory(double bytes) {
    return bytes >= 1e10 ? pt_print("%.0f GB", ceil(bytes / 1e9)) : pt_print("%.0f MB", ceil(bytes / 1e6));
}

bool pt_in_range(pt_range range, double value) {
    return (range.low_is_excluded ? value > range.low : value >= range.low) && value <= range.high &&
           (!range.is_whole || value == floor(value));
}

pt_short_text pt_format_range(pt_range range) {
    if (range.is_whole)
        return pt_print("a whole number from %.0f to %.0f", range.low, range.high);
    if (range.low_is_excluded)
        return pt_print("a number above %g and at most %g", range.low, range.high);
    return pt_print("a number from %g to %g", range.low, range.high);
}

size_t pt_edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    const size_t columns = strnlen(b, LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= columns; j++)
        row[j] = j;
    for (size_t i = 0; i < LONGEST && a[i] != '\0'; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < columns; j++) {
            const size_t replaced = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            const size_t added = 1 + (row[j] < row[j + 1] ? row[j] : row[j + 1]);
            diagonal = row[j + 1];
            row[j + 1] = replaced < added ? replaced : added;
        }
    }
    return row[columns];
}

char *pt_take_line(char **cursor) {
    char *line = *cursor;
    if (*line == '\0')
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    *cursor = end + pt_line_end_size(end);
    *end = '\0';
    return line;
}
