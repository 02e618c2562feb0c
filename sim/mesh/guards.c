#include "sim/mesh/guards.h"

#include "sim/mesh/mesh.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define CUT_OFF "the file is cut off, or is not what its name says; copy or export it again"
#define NOT_TEXT "the file is cut off or damaged, or is text in UTF-16; copy it again, or export it as ASCII"
#define MOST_WHOLE_DIGITS 19 /* Assimp gathers them in 64 bits */
#define NOT_A_NUMBER "expected a number such as -1.5e-3; correct it, or export the file again"
#define SPACES " \t\n\f"
#define LEADERS " \t\xEF\xBB\xBF"

/* Assimp skips or misreads lines that are blank, indented or led by a byte-order mark. False if not text. */
static bool tidy_lines(pt_bytes *file) {
    if (strlen(file->data) < file->size)
        return false;
    file->data[file->size] = '\n'; /* so that what is written never overtakes what is read */
    file->size = 0;
    for (char *cursor = file->data, *line = NULL; (line = pt_take_line(&cursor)) != NULL;) {
        line += strspn(line, LEADERS);
        const size_t length = strlen(line);
        memmove(file->data + file->size, line, length);
        file->size += length;
        if (length > 0)
            file->data[file->size++] = '\n';
    }
    file->data[file->size] = '\0';
    return true;
}

size_t pt_line_in_mesh(pt_bytes given, const char *guarded, const char *at) {
    size_t rows_before = 0;
    for (; guarded < at; guarded++)
        rows_before += *guarded == '\n';
    size_t line = 1;
    bool is_blank = true;
    for (size_t k = 0; k < given.size; k++) {
        const char letter = given.data[k];
        if (letter == '\r' || letter == '\n') {
            line += letter == '\r' || k == 0 || given.data[k - 1] != '\r';
            is_blank = true;
        } else if (is_blank && strchr(LEADERS, letter) == NULL) {
            if (rows_before-- == 0)
                break;
            is_blank = false;
        }
    }
    return line;
}

static size_t count_of(const char *word, const char *text) {
    size_t count = 0;
    for (; (text = strstr(text, word)) != NULL; text++)
        count++;
    return count;
}

static size_t words_in(const char *line) {
    size_t words = 0;
    for (; *line != '\n' && *line != '\0'; line++)
        words += !isspace((unsigned char)line[0]) && isspace((unsigned char)line[1]);
    return words;
}

/* Those that a file has used so far. */
typedef struct decimal_marks {
    bool point, comma;
} decimal_marks;

static size_t skip_digits(char **at) {
    const char *start = *at;
    while (**at >= '0' && **at <= '9')
        ++*at;
    return (size_t)(*at - start);
}

static bool ends_word(char letter) {
    return letter == '\0' || isspace((unsigned char)letter);
}

/* Assimp reads as far as it can, and would take 1.5D-03 for 1.5. This rewrites the word at `*at` as Assimp
 * needs it, and moves to its end. Returns why it is refused, or NULL. */
static const char *tidy_number(char **at, decimal_marks *marks) {
    *at += **at == '-' || **at == '+';
    if (**at > '9' && (strncasecmp(*at, "nan", 3) == 0 || strncasecmp(*at, "inf", 3) == 0)) {
        *at += strcspn(*at, " \t\n"); /* refused later, if it is a coordinate */
        return NULL;
    }
    size_t digits = skip_digits(at);
    if (digits > MOST_WHOLE_DIGITS)
        return NOT_A_NUMBER;
    if (**at == '.' || (**at == ',' && !ends_word((*at)[1]))) {
        *(**at == '.' ? &marks->point : &marks->comma) = true;
        *(*at)++ = '.';
        digits += skip_digits(at);
    }
    if (**at != '\0' && strchr("eEdD", **at) != NULL) { /* Fortran writes D */
        *(*at)++ = 'e';
        *at += **at == '-' || **at == '+';
        const size_t exponent = skip_digits(at);
        digits = exponent > 0 && exponent <= MOST_WHOLE_DIGITS ? digits : 0;
    }
    if (**at == ',' && ends_word((*at)[1]))
        **at = ' ';
    if (digits == 0 || !ends_word(**at))
        return NOT_A_NUMBER;
    return marks->point && marks->comma
               ? "numbers have both points and commas, so a comma may mark thousands; export with points only"
               : NULL;
}

/* Normals are not used, and Assimp refuses the -1.#IND or -nan(ind) that Windows prints for a triangle with
 * no area. */
static void clear_broken_normals(char *text) {
    for (char *at = text; (at = strstr(at, "normal")) != NULL;) {
        at += strlen("normal");
        const size_t length = strspn(at, " \t+-.#()0123456789adefinq");
        if (memchr(at, '#', length) != NULL || memchr(at, '(', length) != NULL)
            for (size_t k = 0; k < length; k++)
                at[k] = k % 2 == 1 && k < 6 ? '0' : ' ';
    }
}

static const char *check_facets(char *text, char **at) {
    decimal_marks marks = {0};
    size_t vertices = 0;
    for (*at = text; *(*at += strspn(*at, SPACES)) != '\0';) {
        const char *word = *at;
        *at += strcspn(word, SPACES);
        const bool ends_facet = strncmp(word, "endfacet", strlen("endfacet")) == 0;
        if ((ends_facet && vertices != 3) ||
            (strncmp(word, "endsolid", strlen("endsolid")) == 0 && vertices != 0))
            return "a facet does not have three vertices; export the mesh with triangles only";
        vertices = ends_facet ? 0 : vertices;
        if (strncmp(word, "vertex", strlen("vertex")) != 0)
            continue;
        vertices++;
        for (int axis = 0; axis < 3; axis++) {
            *at += strspn(*at, SPACES);
            const char *fault = tidy_number(at, &marks);
            if (fault != NULL)
                return fault;
        }
        if (strspn(*at + strspn(*at, " \t"), "+-.0123456789") > 0)
            return "a vertex has more than three numbers; export the file again";
    }
    *at = NULL;
    return NULL;
}

const char *pt_guard_stl(pt_bytes *file, char **at) {
    uint32_t count = 0;
    if (file->size >= 84)
        memcpy(&count, file->data + 80, sizeof count);
    const size_t size = 84 + 50 * (size_t)count;
    if (file->size >= size &&
        file->size < size + 50) { /* some writers end the last triangle with a line end */
        file->size = size;
        return NULL;
    }
    if (file->size >= 4 && strlen(file->data) < 4 && (file->data[0] & 0xFE) == 0xFE) /* a mark of UTF-16 */
        return NOT_TEXT;
    if (!tidy_lines(file))
        return count > PT_MAX_TRIANGLES
                   ? "its header counts more triangles than the limit, so " NOT_TEXT
                   : "its size does not fit the triangles that its header counts, so " NOT_TEXT;
    for (size_t k = 0; k < file->size; k++)
        file->data[k] = (char)tolower((unsigned char)file->data[k]);
    /* Assimp takes the words of a solid's name for keywords. */
    for (char *name = file->data; (name = strstr(name, "solid")) != NULL;) {
        name += strlen("solid");
        memset(name, ' ', strcspn(name, "\n"));
    }
    clear_broken_normals(file->data);
    const size_t ends = count_of("endsolid", file->data);
    if (ends == 0 || count_of("solid", file->data) != 2 * ends)
        return CUT_OFF;
    /* Assimp stops at the first text outside a solid. */
    for (*at = file->data; strstr(*at, "solid") != NULL; *at = strchr(strstr(*at, "endsolid"), '\n') + 1)
        if (strncmp(*at, "solid", strlen("solid")) != 0 || strstr(*at, "endsolid") == NULL)
            return "has text where the word solid is expected; remove it, or export the file again";
    return check_facets(file->data, at);
}

/* Assimp drops a vertex unless it has 3, 4 or 6 numbers, each led by a digit or a sign. */
static const char *check_obj_vertex(char **at, decimal_marks *marks) {
    char *third_end = NULL;
    size_t count = 0;
    for (++*at; *(*at += strspn(*at, " \t")) != '\n' && **at != '\0';) {
        if (**at == '\\') { /* the line is continued on the next */
            *at += strcspn(*at, "\n") + 1;
            continue;
        }
        if (**at == '.' || **at == ',')
            return "a number starts with its decimal point; write 0.5 for .5, or export it as STL";
        const char *fault = tidy_number(at, marks);
        if (fault != NULL)
            return fault;
        third_end = ++count == 3 ? *at : third_end;
    }
    if (count < 3)
        return "a vertex has fewer than three coordinates; export the file again";
    if (count == 5 || count > 6) /* the rest is a colour */
        memset(third_end, ' ', strcspn(third_end, "\\\n"));
    return NULL;
}

/* The format has no mark at its end, so a cut that leaves only whole faces cannot be seen. */
const char *pt_guard_obj(pt_bytes *file, char **at) {
    if (!tidy_lines(file))
        return NOT_TEXT;
    decimal_marks marks = {0};
    for (char *line = file->data, *end = NULL; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        /* Assimp would open the file that mtllib names, and takes quadratic time over o, g and usemtl. */
        if (strchr("mogu", *line) != NULL)
            *line = '#';
        char *comment = line + strcspn(line, "#\n");
        if (comment > line)
            memset(comment, ' ', (size_t)(end - comment));
        const bool has_one_letter = isspace((unsigned char)line[1]);
        if ((*line == 'f' || *line == 'v') && has_one_letter && end[1] == '\0' && words_in(line) < 4)
            return CUT_OFF;
        *at = line;
        if (strncmp(line, "surf ", strlen("surf ")) == 0)
            return "has a free-form surface, which would be left out; export it with polygons only";
        const char *fault = *line == 'v' && has_one_letter ? check_obj_vertex(at, &marks) : NULL;
        if (fault != NULL)
            return fault;
        *at = NULL;
    }
    return NULL;
}

static size_t ply_width(const char *type) {
    if (strstr(type, "char") != NULL || strstr(type, "8") != NULL)
        return 1;
    if (strstr(type, "short") != NULL || strstr(type, "16") != NULL)
        return 2;
    return strstr(type, "double") != NULL || strstr(type, "64") != NULL ? 8 : 4;
}

/* Where the binary rows of the header's `element` end, if they start at `at`. */
static size_t skip_ply_rows(pt_bytes file, const char *element, size_t rows, size_t at, bool big_endian) {
    size_t widths[256][2] = {0}; /* of each property: its length if it is a list, and one value */
    size_t count = 0;
    for (const char *line = strchr(element, '\n'); line[1] != 'e' && count < PT_COUNT_OF(widths);
         line = strchr(line + 1, '\n')) {
        char words[3][16] = {0};
        if (sscanf(line, "\nproperty %15s %15s %15s", words[0], words[1], words[2]) < 1)
            continue;
        const bool is_list = strcmp(words[0], "list") == 0;
        widths[count][0] = is_list ? ply_width(words[1]) : 0;
        widths[count++][1] = ply_width(words[is_list ? 2 : 0]);
    }
    for (size_t k = 0; k < rows * count && at <= file.size; k++) {
        const size_t *width = widths[k % count];
        size_t length = width[0] == 0;
        for (size_t byte = 0; byte < width[0] && at + width[0] <= file.size; byte++)
            length = length << 8 | (unsigned char)file.data[at + (big_endian ? byte : width[0] - 1 - byte)];
        at += width[0] + length * width[1];
    }
    return at;
}

/* Likewise for rows of text. Past the file's end if one is short. */
static size_t skip_ply_lines(pt_bytes file, const char *element, size_t rows, size_t at) {
    const char *first = strstr(element, "\nproperty");
    const bool starts_with_list =
        first != NULL && strncmp(first + 9 + strspn(first + 9, " \t"), "list", 4) == 0;
    const size_t first_words = at < file.size ? words_in(file.data + at) : 0;
    for (; rows > 0 && at <= file.size; rows--) {
        const char *row = file.data + at;
        if (starts_with_list ? words_in(row) <= strtoull(row, NULL, 10) : words_in(row) < first_words)
            return file.size + 1;
        at += strcspn(row, "\n") + 1;
    }
    return at;
}

static const char *check_ply_numbers(char *start, const char *end, char **at) {
    decimal_marks marks = {0};
    for (*at = start; (*at += strspn(*at, SPACES)) < end;) {
        const char *fault = tidy_number(at, &marks);
        if (fault != NULL)
            return fault;
    }
    *at = NULL;
    return NULL;
}

const char *pt_guard_ply(pt_bytes *file, char **place) {
    const bool is_text = strstr(file->data, "format ascii") != NULL;
    const bool big_endian = strstr(file->data, "format binary_big_endian") != NULL;
    if (is_text && !tidy_lines(file))
        return NOT_TEXT;
    char *line_end = strstr(file->data, "\nend_header");
    if (line_end == NULL)
        return CUT_OFF;
    line_end += strlen("\nend_header");
    line_end += strspn(line_end, " \t\r");
    if (*line_end != '\n')
        return CUT_OFF;
    size_t at = (size_t)(line_end + 1 - file->data);
    for (char *line = file->data; line < line_end; line = strchr(line + 1, '\n')) {
        if (strncmp(line, "\nelement", 8) != 0)
            continue;
        const char *name = line + 8 + strspn(line + 8, " \t");
        size_t rows = strtoull(name + strcspn(name, " \t\n"), NULL, 10);
        if (rows > file->size)
            return CUT_OFF;
        if (strncmp(name, "tristrips", strlen("tristrips")) == 0 && rows > 0)
            return "has triangle strips, which would be read in part; export it with plain faces";
        at = is_text ? skip_ply_lines(*file, name, rows, at)
                     : skip_ply_rows(*file, name, rows, at, big_endian);
    }
    if (at > file->size)
        return CUT_OFF;
    if (file->size - at > 2) /* a line end or an end-of-file mark is no row */
        return "has more rows than its header says; export the file again";
    /* Unless the header ends in CRLF, Assimp skips a first byte of data that looks like LF. */
    if (!is_text && line_end[-1] != '\r') {
        memmove(line_end + 1, line_end, file->size++ - (size_t)(line_end - file->data));
        *line_end = '\r';
    }
    return is_text ? check_ply_numbers(line_end, file->data + at, place) : NULL;
}
