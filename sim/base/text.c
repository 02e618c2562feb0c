#include "sim/base/text.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Whole numbers of this many digits, and powers of ten up to this one, are exact in 64 binary digits. */
#define MOST_EXACT_DIGITS 19
#define HIGHEST_EXACT_POWER 27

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

static const char *take_digits(const char *text, uint64_t *number) {
    uint64_t sum = *number;
    for (; *text >= '0' && *text <= '9'; text++)
        sum = 10 * sum + (uint64_t)(*text - '0');
    *number = sum;
    return text;
}

static const char *skip_zeros(const char *text) {
    while (*text == '0')
        text++;
    return text;
}

/* The double nearest to digits * 10^power, or false if one wider operation cannot tell which that is. */
static bool scale_exactly(uint64_t digits, ptrdiff_t power, double *value) {
    static const long double tens[HIGHEST_EXACT_POWER + 1] = {
        1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L,
        1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L, 1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    if (LDBL_MANT_DIG != 64 || power < -HIGHEST_EXACT_POWER || power > HIGHEST_EXACT_POWER)
        return false;
    const long double wide = power < 0 ? digits / tens[-power] : digits * tens[power];
    *value = (double)wide;
    /* Rounding twice can go wrong only from half way between two doubles. */
    const long double mirrored = 2 * wide - *value;
    return mirrored != (double)mirrored || wide == *value;
}

/* Takes the usual forms several times as fast as strtod, with the same bits. False leaves it to strtod. */
static bool parse_plain_number(const char *text, double *value) {
    const bool negative = *text == '-';
    const char *whole = text + negative;
    const char *first = skip_zeros(whole);
    uint64_t digits = 0;
    const char *end = take_digits(first, &digits);
    ptrdiff_t count = end - first;
    ptrdiff_t power = 0;
    if (end == whole)
        return false;
    if (*end == '.') {
        const char *fraction = end + 1;
        first = count == 0 ? skip_zeros(fraction) : fraction;
        end = take_digits(first, &digits);
        count += end - first;
        power = fraction - end;
    }
    if (*end == 'e' || *end == 'E') {
        const char sign = end[1];
        uint64_t exponent = 0;
        first = end + 1 + (sign == '-' || sign == '+');
        end = take_digits(first, &exponent);
        if (end == first || end - first > 3)
            return false;
        power += sign == '-' ? -(ptrdiff_t)exponent : (ptrdiff_t)exponent;
    }
    if (*end != '\0' || count > MOST_EXACT_DIGITS || !scale_exactly(digits, power, value))
        return false;
    *value = copysign(*value, 0.5 - negative);
    return true;
}

bool pt_parse_number(const char *text, double *value) {
    if (parse_plain_number(text, value))
        return true;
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
    pt_short_text number;
    snprintf(number.text, sizeof number.text, "%.*s%s%s", mantissa, digits, needs_point ? ".0" : "",
             digits + mantissa);
    return number;
}

bool pt_in_range(pt_range range, double value) {
    return (range.low_is_excluded ? value > range.low : value >= range.low) && value <= range.high &&
           (!range.is_whole || value == floor(value));
}

pt_short_text pt_format_range(pt_range range) {
    pt_short_text words;
    if (range.is_whole)
        snprintf(words.text, sizeof words.text, "a whole number from %.0f to %.0f", range.low, range.high);
    else if (range.low_is_excluded)
        snprintf(words.text, sizeof words.text, "a number above %g and at most %g", range.low, range.high);
    else
        snprintf(words.text, sizeof words.text, "a number from %g to %g", range.low, range.high);
    return words;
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
    *cursor = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    return line;
}
