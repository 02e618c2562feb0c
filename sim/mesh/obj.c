/* Wavefront OBJ: the faces of all its objects, and nothing else. */
#include "sim/mesh/reader.h"

#include <stdlib.h>

#define DISK_BLOCK_BYTES 4096 /* a shorter file is written whole or not at all */

/* Numbers after the third are a weight or a colour. */
static bool read_vertex(pt_mesh_reader *reader) {
    double values[4];
    size_t count = 0;
    for (; pt_find_word_in_line(reader); count++)
        if (!pt_take_number(reader, &values[count < 3 ? count : 3]))
            return false;
    if (count < 3)
        return reader->at == reader->end
                   ? PT_REFUSE_FILE(reader, PT_CUT_OFF)
                   : PT_REFUSE_LINE(reader,
                                    "a vertex has fewer than three coordinates; export the file again");
    return pt_add_vertex(reader, values);
}

static bool read_vertices(pt_mesh_reader *reader) {
    for (; pt_find_word(reader); pt_skip_to_line_end(reader)) {
        const pt_word word = pt_take_word(reader);
        if (pt_word_is(word, "v") && !read_vertex(reader))
            return false;
        if (pt_word_is(word, "surf"))
            return PT_REFUSE_LINE(
                reader, "has a free-form surface, which would be left out; export it with polygons only");
        /* Skipping a vertex would shift the numbers of all that follow it. */
        if (strchr("vf", word.text[0]) != NULL && word.length > 1 && (signed char)word.text[1] < 'A')
            return PT_REFUSE_LINE(reader, "expected a space after '%c'; correct it, or export the file again",
                                  word.text[0]);
    }
    return true;
}

typedef struct progress {
    size_t vertices; /* above this line; a negative number counts back from here */
    bool uses_last_vertex;
} progress;

/* A corner is 7, 7/2, 7//3 or 7/2/3, of which only the first number matters. */
static bool read_face(pt_mesh_reader *reader, progress *so_far) {
    while (pt_find_word_in_line(reader)) {
        char *end = NULL;
        const double number = (double)strtoll(reader->at, &end, 10);
        end += *end == ',';
        const pt_word word = pt_take_word(reader);
        if (end == word.text || (end != reader->at && *end != '/'))
            return PT_REFUSE_LINE(
                reader, "expected the numbers of a face's vertices; correct it, or export the file again");
        const double vertex = number < 0 ? (double)so_far->vertices + number : number - 1;
        if (!pt_add_corner_at(reader, vertex))
            return false;
        so_far->uses_last_vertex |= vertex + 1 == (double)reader->vertices.count;
    }
    if (reader->face.count < 3 && reader->at + strspn(reader->at, "\r\n") == reader->end)
        return PT_REFUSE_FILE(reader, PT_CUT_OFF);
    return pt_end_face(reader);
}

/* The format has no mark at its end. A cut shows as a last vertex or face that has no line end, together with
 * vertices whose faces are missing. */
static bool read_faces(pt_mesh_reader *reader) {
    progress so_far = {0};
    bool ends_in_geometry = false;
    for (reader->at = reader->start; pt_find_word(reader);) {
        const pt_word word = pt_take_word(reader);
        so_far.vertices += pt_word_is(word, "v");
        if ((pt_word_is(word, "f") || pt_word_is(word, "fo")) && !read_face(reader, &so_far))
            return false;
        pt_skip_to_line_end(reader);
        ends_in_geometry = reader->at == reader->end && strchr("vVfF", word.text[0]) != NULL;
    }
    return !ends_in_geometry || so_far.uses_last_vertex || reader->end - reader->start < DISK_BLOCK_BYTES ||
           PT_REFUSE_FILE(reader,
                          "the file seems cut off: its last line has no end, and no face uses its last "
                          "vertex. Copy or export it again; if it is whole, end that line");
}

/* Vertices are read first, since a face may use one that is given after it. */
bool pt_read_obj(pt_mesh_reader *reader) {
    reader->is_obj = true;
    return pt_begin_text(reader) && read_vertices(reader) && read_faces(reader);
}
