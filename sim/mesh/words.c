/* The words and numbers of a mesh file. */
#include "sim/mesh/reader.h"

#include <stdlib.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define END_OF_FILE_MARK '\x1A'
#define KEPT_DIGITS 40         /* far more than a double holds */
#define LEAST_PRINTED_DIGITS 6 /* as %g gives; a number with fewer may have been typed, and so be exact */

pt_where pt_place_in_mesh(const pt_mesh_reader *reader) {
    size_t line = 1;
    for (const char *at = reader->start; at < reader->at; at++)
        line += at[0] == '\n' || (at[0] == '\r' && at[1] != '\n');
    return (pt_where){reader->path, reader->is_text ? line : 0};
}

bool pt_begin_text(pt_mesh_reader *reader) {
    reader->is_text = true;
    return reader->start + strlen(reader->start) == reader->end || PT_REFUSE_FILE(reader, PT_NOT_TEXT);
}

static bool is_space(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\f' || letter == '\v' || letter == END_OF_FILE_MARK;
}

static bool ends_line(char letter) {
    return letter == '\n' || letter == '\r' || letter == '\0';
}

static bool ends_word(char letter) {
    return is_space(letter) || ends_line(letter);
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_obj_mark(const pt_mesh_reader *reader, const char *at) {
    return reader->is_obj && (*at == '#' || (*at == '\\' && ends_line(at[1 + strspn(at + 1, " \t")])));
}

bool pt_find_word_in_line(pt_mesh_reader *reader) {
    for (;;) {
        while (is_space(*reader->at))
            reader->at++;
        if (!is_obj_mark(reader, reader->at))
            return !ends_line(*reader->at);
        const bool is_continued = *reader->at == '\\';
        pt_skip_to_line_end(reader);
        reader->at += is_continued ? pt_line_end_size(reader->at) : 0;
    }
}

/* Files that were joined have a byte-order mark in the middle. */
bool pt_find_word(pt_mesh_reader *reader) {
    for (;;) {
        if (!pt_find_word_in_line(reader) && *reader->at != '\0')
            reader->at++;
        else if (*reader->at == BYTE_ORDER_MARK[0] && strncmp(reader->at, BYTE_ORDER_MARK, 3) == 0)
            reader->at += 3;
        else
            return *reader->at != '\0';
    }
}

void pt_skip_to_line_end(pt_mesh_reader *reader) {
    reader->at += strcspn(reader->at, "\r\n");
}

pt_word pt_take_word(pt_mesh_reader *reader) {
    pt_find_word_in_line(reader);
    pt_word word = {reader->at, 0};
    while (!ends_word(word.text[word.length]) && !is_obj_mark(reader, word.text + word.length))
        word.length++;
    reader->at += word.length;
    return word;
}

/* Not strncasecmp, since in a Turkish locale I is not the capital of i. */
bool pt_word_starts(pt_word word, const char *keyword) {
    for (const char *letter = word.text; *keyword != '\0'; letter++, keyword++)
        if (*keyword != (*letter >= 'A' && *letter <= 'Z' ? *letter - 'A' + 'a' : *letter))
            return false;
    return true;
}

bool pt_word_is(pt_word word, const char *keyword) {
    return pt_word_starts(word, keyword) && word.length == strlen(keyword);
}

/* ---- Numbers ---- */

/* Its digits, as a whole number, times a power of ten. */
typedef struct decimal {
    char digits[KEPT_DIGITS + 16]; /* with room for an exponent */
    int count;
    long power;
} decimal;

static const char *take_digits(const char *at, bool is_fraction, decimal *number) {
    for (; is_digit(*at); at++) {
        number->power += (number->count == KEPT_DIGITS) - is_fraction;
        if (number->count < KEPT_DIGITS && (number->count > 0 || *at != '0'))
            number->digits[number->count++] = *at;
    }
    return at;
}

/* Stays where it is if there is none. Fortran writes D for E. */
static const char *take_exponent(const char *at, decimal *number) {
    if (*at != 'e' && *at != 'E' && *at != 'd' && *at != 'D')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(*digit))
        return at;
    long exponent = 0;
    for (; is_digit(*digit); digit++)
        exponent = exponent < INT_MAX ? 10 * exponent + (*digit - '0') : exponent;
    number->power += at[1] == '-' ? -exponent : exponent;
    return digit;
}

/* Where both the digits and the power are exact as doubles, one operation rounds as strtod does, in a fifth
 * of its time. */
static double nearest_double(decimal *number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (number->count > 15 || labs(number->power) >= (long)PT_COUNT_OF(powers)) {
        snprintf(number->digits + number->count, sizeof number->digits - KEPT_DIGITS, "e%ld", number->power);
        return strtod(number->digits, NULL);
    }
    int64_t whole = 0;
    for (int k = 0; k < number->count; k++)
        whole = 10 * whole + (number->digits[k] - '0');
    return number->power < 0 ? (double)whole / powers[-number->power] : (double)whole * powers[number->power];
}

/* A comment may follow at once, but 1.#INF is how Windows prints infinity. */
static bool ends_number(const pt_mesh_reader *reader, const char *at) {
    return ends_word(*at) || (is_obj_mark(reader, at) && strncmp(at - 1, ".#", 2) != 0);
}

static bool refuse_number(pt_mesh_reader *reader) {
    const pt_word word = pt_take_word(reader);
    if (reader->at == reader->end)
        return PT_REFUSE_FILE(reader, PT_CUT_OFF);
    return PT_REFUSE_LINE(
        reader, "expected a number such as -1.5e-3, not '%s'; correct it, or export the file again",
        pt_excerpt(pt_print("%.*s", (int)fmin(40, (double)word.length), word.text).text).text);
}

bool pt_take_number(pt_mesh_reader *reader, double *value) {
    const bool is_negative = *reader->at == '-';
    const char *first = reader->at + (is_negative || *reader->at == '+');
    decimal number = {.count = 0};
    const char *at = take_digits(first, false, &number);
    const bool has_mark = *at == '.' || (*at == ',' && !ends_word(at[1]));
    if (has_mark) {
        *(*at == '.' ? &reader->has_point : &reader->has_comma) = true;
        at = take_digits(at + 1, true, &number);
    }
    const char *end = take_exponent(at, &number);
    if (end > at && number.count >= LEAST_PRINTED_DIGITS && number.power > reader->last_place)
        reader->last_place = (int)fmin(INT_MAX, (double)number.power);
    reader->most_digits = number.count > reader->most_digits ? number.count : reader->most_digits;
    end += *end == ','; /* as in a list */
    if (at == first + has_mark || !ends_number(reader, end))
        return refuse_number(reader);
    if (reader->has_point && reader->has_comma)
        return PT_REFUSE_LINE(reader, "numbers have both points and commas, so a comma may mark thousands; "
                                      "export with points only");
    reader->at = end;
    *value = is_negative ? -nearest_double(&number) : nearest_double(&number);
    return true;
}

bool pt_is_padding(const char *rest, const char *end) {
    while (rest < end && ((*rest >= ' ' && *rest <= '~') || (ends_word(*rest) && *rest != '\0')))
        rest++;
    return rest == end || memcmp(rest, rest + 1, (size_t)(end - rest - 1)) == 0;
}
