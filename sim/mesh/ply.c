/* PLY, as text or binary of either byte order: the vertices' x, y and z, and the faces. */
#include "sim/mesh/reader.h"

#include <stdlib.h>

#define MOST_ELEMENTS 64
#define MOST_PROPERTIES 1024

typedef struct type {
    const char *name, *other_name;
    size_t size;
    enum { SIGNED, UNSIGNED, REAL } kind;
} type;

static const type types[] = {{"char", "int8", 1, SIGNED},   {"uchar", "uint8", 1, UNSIGNED},
                             {"short", "int16", 2, SIGNED}, {"ushort", "uint16", 2, UNSIGNED},
                             {"int", "int32", 4, SIGNED},   {"uint", "uint32", 4, UNSIGNED},
                             {"long", "int64", 8, SIGNED},  {"ulong", "uint64", 8, UNSIGNED},
                             {"float", "float32", 4, REAL}, {"double", "float64", 8, REAL}};

typedef enum role { X, Y, Z, CORNERS, UNUSED } role;

typedef struct property {
    const type *length; /* NULL unless it is a list */
    const type *value;
    role role;
} property;

typedef struct element {
    pt_word name;
    size_t rows;
    property *first, *end;
    unsigned roles; /* a bit for each that its properties have */
} element;

typedef struct header {
    enum { UNKNOWN, TEXT, LITTLE_END_FIRST, BIG_END_FIRST } format;
    size_t element_count, property_count;
    element elements[MOST_ELEMENTS];
    property properties[MOST_PROPERTIES];
    const char *end;
} header;

#define ALL_AXES (1U << X | 1U << Y | 1U << Z)

/* ---- The header ---- */

static const type *type_named(pt_word name) {
    for (const type *known = types; known < types + PT_COUNT_OF(types); known++)
        if (pt_word_is(name, known->name) || pt_word_is(name, known->other_name))
            return known;
    return NULL;
}

static role role_of(const element *owner, pt_word name, bool is_list) {
    static const char *const axes[] = {"x", "y", "z"};
    for (role axis = X; axis <= Z; axis++)
        if (!is_list && pt_word_is(owner->name, "vertex") && pt_word_is(name, axes[axis]))
            return axis;
    return is_list && pt_word_is(owner->name, "face") && pt_word_starts(name, "vertex_ind") ? CORNERS
                                                                                            : UNUSED;
}

/* Each of these three is false if it does not understand its line. */
static bool read_format(pt_mesh_reader *reader, header *head) {
    const pt_word name = pt_take_word(reader);
    head->format = pt_word_is(name, "ascii")                  ? TEXT
                   : pt_word_is(name, "binary_little_endian") ? LITTLE_END_FIRST
                   : pt_word_is(name, "binary_big_endian")    ? BIG_END_FIRST
                                                              : UNKNOWN;
    return head->format != UNKNOWN;
}

static bool read_element(pt_mesh_reader *reader, header *head) {
    const pt_word name = pt_take_word(reader);
    const pt_word rows = pt_take_word(reader);
    if (head->element_count == MOST_ELEMENTS || rows.length == 0 ||
        strspn(rows.text, "0123456789") < rows.length)
        return false;
    property *first = &head->properties[head->property_count];
    head->elements[head->element_count++] = (element){name, strtoull(rows.text, NULL, 10), first, first, 0};
    return true;
}

static bool read_property(pt_mesh_reader *reader, header *head) {
    if (head->element_count == 0 || head->property_count == MOST_PROPERTIES)
        return false;
    element *owner = &head->elements[head->element_count - 1];
    property *added = owner->end++;
    head->property_count++;
    const pt_word word = pt_take_word(reader);
    const bool is_list = pt_word_is(word, "list");
    added->length = is_list ? type_named(pt_take_word(reader)) : NULL;
    added->value = type_named(is_list ? pt_take_word(reader) : word);
    added->role = role_of(owner, pt_take_word(reader), is_list);
    owner->roles |= 1U << added->role;
    return added->value != NULL && (!is_list || added->length != NULL);
}

/* Some writers leave out the word comment. But to skip a misspelt property would shift the columns. */
static bool is_comment(pt_mesh_reader *reader, pt_word first) {
    const pt_word second = pt_take_word(reader);
    return pt_word_is(first, "comment") || pt_word_is(first, "obj_info") ||
           !(pt_word_starts(first, "property") || pt_word_is(second, "list") || type_named(second) != NULL);
}

static bool read_header_line(pt_mesh_reader *reader, pt_word first, header *head) {
    if (pt_word_is(first, "format"))
        return read_format(reader, head);
    if (pt_word_is(first, "element"))
        return read_element(reader, head);
    if (pt_word_is(first, "property"))
        return read_property(reader, head);
    return pt_word_is(first, "end_header") ? head->format != UNKNOWN : is_comment(reader, first);
}

/* Binary data starts after exactly one line end, and its first bytes may look like another. */
static bool read_header(pt_mesh_reader *reader, header *head) {
    reader->is_text = true;
    if (!pt_find_word(reader) || !pt_word_is(pt_take_word(reader), "ply"))
        return pt_begin_text(reader) && PT_REFUSE_FILE(reader, PT_CUT_OFF);
    pt_skip_to_line_end(reader);
    const bool has_bare_returns = reader->at[0] == '\r' && reader->at[1] != '\n';
    while (pt_find_word(reader)) {
        const pt_word word = pt_take_word(reader);
        const bool is_understood = read_header_line(reader, word, head);
        pt_skip_to_line_end(reader);
        if (*reader->at == '\0')
            break;
        if (!is_understood)
            return PT_REFUSE_LINE(reader,
                                  "the header is not valid here; correct it, or export the file again");
        if (pt_word_is(word, "end_header")) {
            head->end = reader->at + (has_bare_returns ? 1 : pt_line_end_size(reader->at));
            reader->is_text = head->format == TEXT;
            return !reader->is_text || pt_begin_text(reader);
        }
    }
    return PT_REFUSE_FILE(reader, PT_CUT_OFF);
}

static bool check_element(pt_mesh_reader *reader, const element *rows) {
    if (rows->rows == 0)
        return true;
    if (pt_word_is(rows->name, "tristrips"))
        return PT_REFUSE_FILE(reader, "has triangle strips, which are not read; export it with plain faces");
    if (pt_word_is(rows->name, "vertex") && (rows->roles & ALL_AXES) != ALL_AXES)
        return PT_REFUSE_FILE(reader, "its vertices lack x, y or z; export the file again");
    return !pt_word_is(rows->name, "face") || (rows->roles & 1U << CORNERS) != 0 ||
           PT_REFUSE_FILE(reader, "its faces lack a list of vertex_indices; export the file again");
}

/* ---- The rows ---- */

static double decode(const char *bytes, const type *kind, bool big_end_first) {
    const bool is_negative =
        kind->kind == SIGNED && (signed char)bytes[big_end_first ? 0 : kind->size - 1] < 0;
    uint64_t bits = is_negative ? UINT64_MAX : 0;
    for (size_t k = 0; k < kind->size; k++)
        bits = bits << 8 | (unsigned char)bytes[big_end_first ? k : kind->size - 1 - k];
    if (kind->kind != REAL)
        return (double)(int64_t)bits;
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return kind->size == sizeof real ? real : pt_bits_float((uint32_t)bits);
}

/* `value` is NULL for one that is skipped, which as text may then be any word. */
static bool take_value(pt_mesh_reader *reader, const header *head, const type *kind, double *value) {
    if (reader->is_text && pt_find_word_in_line(reader))
        return value != NULL ? pt_take_number(reader, value) : pt_take_word(reader).length > 0;
    if (reader->is_text && reader->at != reader->end)
        return PT_REFUSE_LINE(reader, "the row has fewer values than the header says; export the file again");
    if (kind->size > (size_t)(reader->end - reader->at))
        return PT_REFUSE_FILE(reader, PT_CUT_OFF);
    if (value != NULL)
        *value = decode(reader->at, kind, head->format == BIG_END_FIRST);
    reader->at += kind->size;
    return true;
}

static bool read_list(pt_mesh_reader *reader, const header *head, const property *list, bool is_face) {
    double length = 0;
    if (!take_value(reader, head, list->length, &length))
        return false;
    if (!(length >= is_face && length <= UINT32_MAX) || length != (uint32_t)length)
        return PT_REFUSE_LINE(reader,
                              "a face has no corners, or a list no valid length; export the file again");
    for (uint32_t k = 0; k < (uint32_t)length; k++) {
        double vertex = 0;
        if (!take_value(reader, head, list->value, is_face ? &vertex : NULL) ||
            (is_face && !pt_add_corner_at(reader, vertex)))
            return false;
    }
    return !is_face || pt_end_face(reader);
}

/* Keeps the properties whose role has a bit in `wanted`. */
static bool read_row(pt_mesh_reader *reader, const header *head, const element *rows, unsigned wanted) {
    double point[3] = {0, 0, 0};
    for (const property *next = rows->first; next < rows->end; next++) {
        const bool is_wanted = (wanted & 1U << next->role) != 0;
        const bool done = next->length != NULL
                              ? read_list(reader, head, next, is_wanted)
                              : take_value(reader, head, next->value, is_wanted ? &point[next->role] : NULL);
        if (!done)
            return false;
        reader->is_single |= !reader->is_text && next->role <= Z && next->value->kind == REAL &&
                             next->value->size == sizeof(float);
    }
    return (rows->roles & wanted & ALL_AXES) == 0 || pt_add_vertex(reader, point);
}

/* Rows of text may have values that the header leaves out, if all have as many. */
static bool read_rows(pt_mesh_reader *reader, const header *head, const element *rows, unsigned wanted) {
    size_t first_spare = 0;
    for (size_t row = 0; row < rows->rows && rows->first < rows->end; row++) {
        if (reader->is_text)
            pt_find_word(reader);
        if (!read_row(reader, head, rows, wanted))
            return false;
        size_t spare = 0;
        for (; reader->is_text && pt_find_word_in_line(reader) && *reader->at != '#'; spare++)
            pt_take_word(reader);
        first_spare = row == 0 ? spare : first_spare;
        if (spare != first_spare)
            return PT_REFUSE_LINE(reader,
                                  "the row has other values than the header says; export the file again");
        if (reader->is_text)
            pt_skip_to_line_end(reader);
    }
    return true;
}

static bool read_body(pt_mesh_reader *reader, const header *head, unsigned wanted) {
    reader->at = head->end;
    for (const element *rows = head->elements; rows < head->elements + head->element_count; rows++)
        if (!check_element(reader, rows) || !read_rows(reader, head, rows, wanted))
            return false;
    const bool has_ended = reader->is_text ? !pt_find_word(reader) : pt_is_padding(reader->at, reader->end);
    return has_ended || PT_REFUSE_LINE(reader, "has more rows than its header says; export the file again");
}

/* Vertices are read first, since the faces may come before them. */
bool pt_read_ply(pt_mesh_reader *reader) {
    header head = {0};
    return read_header(reader, &head) && read_body(reader, &head, ALL_AXES) &&
           read_body(reader, &head, 1U << CORNERS);
}
