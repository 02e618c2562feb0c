/* STL, binary and text: reading and writing. */
#include "sim/mesh/reader.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "an STL's numbers are copied as they lie");

#define COUNT_AT 80
#define HEADER_BYTES 84
#define CORNERS_AT 12 /* in a record, after the normal */
#define RECORD_BYTES 50

static bool read_binary(pt_mesh_reader *reader, uint32_t count) {
    reader->is_copy = strncmp(reader->start, PT_STL_MARK, strlen(PT_STL_MARK)) == 0;
    reader->is_single = !reader->is_copy;
    bool done = true;
    for (size_t k = 0; done && k < 3 * (size_t)count; k++) {
        float corner[3];
        memcpy(corner,
               reader->start + HEADER_BYTES + k / 3 * RECORD_BYTES + CORNERS_AT + k % 3 * sizeof corner,
               sizeof corner);
        done = pt_add_corner(reader, (double[]){corner[0], corner[1], corner[2]}) &&
               (k % 3 < 2 || pt_end_face(reader));
    }
    return done;
}

static bool read_vertex(pt_mesh_reader *reader) {
    double point[3];
    for (int axis = 0; axis < 3; axis++) {
        pt_find_word(reader);
        if (!pt_take_number(reader, &point[axis]))
            return false;
    }
    if (pt_find_word_in_line(reader) && strchr("+-.0123456789", *reader->at) != NULL)
        return PT_REFUSE_LINE(reader, "a vertex has more than three numbers; export the file again");
    return pt_add_corner(reader, point);
}

/* From after a solid's name to its end. Normals are not used, so any word will do for one. */
static bool read_solid(pt_mesh_reader *reader) {
    bool done = true;
    while (done && pt_find_word(reader)) {
        const pt_word word = pt_take_word(reader);
        const bool ends_facet = pt_word_is(word, "endfacet");
        const bool ends_solid = pt_word_starts(word, "endsolid");
        if ((ends_facet && reader->face.count != 3) || (ends_solid && reader->face.count != 0))
            return PT_REFUSE_LINE(
                reader, "a facet does not have three vertices; export the mesh with triangles only");
        if (ends_solid)
            return true;
        if (pt_word_is(word, "solid"))
            break;
        done = ends_facet ? pt_end_face(reader) : !pt_word_is(word, "vertex") || read_vertex(reader);
    }
    return done && PT_REFUSE_FILE(reader, PT_CUT_OFF);
}

/* Text between solids is skipped. */
static bool read_text(pt_mesh_reader *reader) {
    bool has_solid = false;
    for (; pt_find_word(reader); pt_skip_to_line_end(reader)) {
        const pt_word word = pt_take_word(reader);
        if (pt_word_is(word, "facet") || pt_word_is(word, "vertex"))
            return PT_REFUSE_LINE(reader,
                                  "has a facet where the word solid is expected; export the file again");
        if (!pt_word_starts(word, "solid"))
            continue;
        pt_skip_to_line_end(reader);
        if (!read_solid(reader))
            return false;
        has_solid = true;
    }
    return has_solid || PT_REFUSE_FILE(reader, PT_CUT_OFF);
}

/* A binary file may start with "solid" too. But text, read as a count, gives more than the limit. */
bool pt_read_stl(pt_mesh_reader *reader) {
    const size_t size = (size_t)(reader->end - reader->start);
    uint32_t count = 0;
    if (size >= HEADER_BYTES)
        memcpy(&count, reader->start + COUNT_AT, sizeof count);
    const size_t used = HEADER_BYTES + RECORD_BYTES * (size_t)count;
    if (count <= PT_MAX_TRIANGLES && size >= used &&
        (size < used + RECORD_BYTES || pt_is_padding(reader->start + used, reader->end)))
        return read_binary(reader, count);
    if (pt_begin_text(reader))
        return read_text(reader);
    const bool is_utf16 = (reader->start[0] & 0xFE) == 0xFE;
    if (!is_utf16 && count > PT_MAX_TRIANGLES)
        return PT_REFUSE_FILE(reader, "its header counts more triangles than the limit, so " PT_NOT_TEXT);
    return !is_utf16 &&
           PT_REFUSE_FILE(reader,
                          "its size does not fit the triangles that its header counts, so " PT_NOT_TEXT);
}

/* ---- Writing. Normals are left zero, which asks a reader to take them from the corners. ---- */

static void write_binary(pt_facets facets, FILE *stream) {
    const char header[COUNT_AT] = PT_STL_MARK;
    fwrite(header, sizeof header, 1, stream);
    fwrite(&facets.count, sizeof facets.count, 1, stream);
    for (uint32_t t = 0; t < facets.count; t++) {
        char record[RECORD_BYTES] = {0};
        for (size_t k = 0; k < 9; k++)
            memcpy(record + CORNERS_AT + k * sizeof(float), &(float){(float)facets.corners[t][k / 3][k % 3]},
                   sizeof(float));
        fwrite(record, sizeof record, 1, stream);
    }
}

/* Printing is slow, and neighbouring triangles share their corners, so recent lines are kept. */
static void write_text(pt_facets facets, FILE *stream) {
    struct line {
        const double *corner;
        char text[88];
    } recent[1024] = {0};
    fputs(PT_TEXT_STL_MARK "\n", stream);
    for (uint32_t t = 0; t < facets.count; t++) {
        fputs("facet normal 0 0 0\nouter loop\n", stream);
        for (int k = 0; k < 3; k++) {
            const double *corner = facets.corners[t][k];
            struct line *line = &recent[pt_hash_point(corner) % PT_COUNT_OF(recent)];
            if (line->corner == NULL || !pt_equal3(line->corner, corner))
                snprintf(line->text, sizeof line->text, "vertex %.17g %.17g %.17g\n", corner[0], corner[1],
                         corner[2]);
            line->corner = corner;
            fputs(line->text, stream);
        }
        fputs("endloop\nendfacet\n", stream);
    }
    fputs("endsolid\n", stream);
}

void pt_write_stl(pt_facets facets, FILE *stream) {
    bool is_single = true;
    for (size_t k = 0; is_single && k < 9 * (size_t)facets.count; k++) {
        const double value = facets.corners[k / 9][k / 3 % 3][k % 3];
        is_single = value == (float)value;
    }
    locale_t before = pt_enter_c_locale();
    (is_single ? write_binary : write_text)(facets, stream);
    pt_leave_c_locale(before);
}
