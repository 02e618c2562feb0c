/* The words and numbers of a mesh file. */
#include "sim/mesh/reader.h"

#include <stdlib.h>
#include <strings.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define END_OF_FILE_MARK '\x1A'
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

bool pt_word_starts(pt_word word, const char *keyword) {
    return strncasecmp(word.text, keyword, strlen(keyword)) == 0;
}

bool pt_word_is(pt_word word, const char *keyword) {
    return pt_word_starts(word, keyword) && word.length == strlen(keyword);
}

/* ---- Numbers ---- */

static void note_digits(pt_mesh_reader *reader, const char *number) {
    const char *first = number + strspn(number, "+-0.");
    const char *exponent = first + strcspn(first, "eE");
    const char *point = strchr(number, '.');
    const int digits = (int)(exponent - first) - (point != NULL && point > first);
    reader->most_digits = digits > reader->most_digits ? digits : reader->most_digits;
    if (*exponent != '\0' && digits >= LEAST_PRINTED_DIGITS) {
        const double decimals = point != NULL ? (double)(exponent - point - 1) : 0;
        reader->last_place = fmax(reader->last_place, (double)strtol(exponent + 1, NULL, 10) - decimals);
    }
}

/* A comma is a decimal mark, or follows the number as in a list. Fortran writes D for E. */
bool pt_take_number(pt_mesh_reader *reader, double *value) {
    const pt_word word = pt_take_word(reader);
    const size_t length = word.length - (word.length > 0 && reader->at[-1] == ',');
    pt_short_text number = {""};
    for (size_t k = 0; k < length && k + 1 < sizeof number.text; k++) {
        const char letter = word.text[k];
        reader->has_point |= letter == '.';
        reader->has_comma |= letter == ',';
        number.text[k] = (char)(letter == ',' ? '.' : letter == 'd' || letter == 'D' ? 'e' : letter);
    }
    char *end = NULL;
    *value = strtod(number.text, &end);
    /* Windows prints infinity as 1.#INF, which in an OBJ would pass for a 1 and a comment. */
    if (length == 0 || (size_t)(end - number.text) != length || strpbrk(number.text, "xX") != NULL ||
        strncmp(reader->at - 1, ".#", 2) == 0)
        return reader->at == reader->end
                   ? PT_REFUSE_FILE(reader, PT_CUT_OFF)
                   : PT_REFUSE_LINE(
                         reader,
                         "expected a number such as -1.5e-3, not '%s'; correct it, or export the file again",
                         pt_excerpt(pt_print("%.*s", (int)strcspn(word.text, " \t\r\n"), word.text).text)
                             .text);
    note_digits(reader, number.text);
    return !(reader->has_point && reader->has_comma) ||
           PT_REFUSE_LINE(reader, "numbers have both points and commas, so a comma may mark thousands; "
                                  "export with points only");
}

bool pt_is_padding(const char *rest, const char *end) {
    while (rest < end && ((*rest >= ' ' && *rest <= '~') || (ends_word(*rest) && *rest != '\0')))
        rest++;
    return rest == end || memcmp(rest, rest + 1, (size_t)(end - rest - 1)) == 0;
}
