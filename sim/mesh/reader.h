/* What the readers of STL, OBJ and PLY share. They run in the C locale. No library is used: Assimp rounds to
 * single precision, and both it and tinyobjloader read a number such as 1.5D-03 in part, with no error. */
#ifndef PT_SIM_MESH_READER_H
#define PT_SIM_MESH_READER_H

#include "sim/base/numbers.h"
#include "sim/mesh/mesh.h"

#include <string.h>

#define PT_MAX_FACE_CORNERS 32767

#define PT_CUT_OFF "the file is cut off, or is not what its name says; copy or export it again"
#define PT_NOT_TEXT                                                                                          \
    "the file is cut off or damaged, or is text in UTF-16; copy it again, or export it as ASCII"
#define PT_TOO_MANY_TRIANGLES                                                                                \
    "has more than the limit of 67108864 triangles; export it with a coarser tolerance"
_Static_assert(PT_MAX_TRIANGLES == 67108864, "as in the message");

/* Points that lie in a block of the heap, which grows. */
typedef struct pt_points {
    double (*at)[3];
    size_t count, capacity;
} pt_points;

static inline uint64_t pt_hash_point(const double point[3]) {
    uint64_t bits[3];
    memcpy(bits, point, sizeof bits);
    return pt_subkey(pt_subkey(pt_subkey(0, bits[0]), bits[1]), bits[2]);
}

typedef struct pt_mesh_reader {
    const char *path;
    pt_error *error;
    const char *start, *at, *end; /* of the file, which is followed by a NUL */
    bool is_text;
    bool is_obj; /* where # starts a comment, and a backslash at the end of a line continues it */

    /* How the numbers were written. */
    bool is_copy; /* by pt_write_stl, and so exact */
    bool has_point, has_comma, is_single;
    int most_digits;
    double last_place; /* the highest power of ten at which a number like 4.123457e+06 ends */

    pt_points vertices;
    pt_points face;    /* the corners of the one that is being read */
    pt_points corners; /* of the triangles */
} pt_mesh_reader;

/* stl.c, obj.c and ply.c */
bool pt_read_stl(pt_mesh_reader *reader);
bool pt_read_obj(pt_mesh_reader *reader);
bool pt_read_ply(pt_mesh_reader *reader);

/* ---- words.c ---- */

typedef struct pt_word {
    const char *text;
    size_t length;
} pt_word;

/* The file, and the reader's line if it is text. */
pt_where pt_place_in_mesh(const pt_mesh_reader *reader);
#define PT_REFUSE_LINE(reader, ...) PT_REFUSE_AT((reader)->error, pt_place_in_mesh(reader), __VA_ARGS__)
#define PT_REFUSE_FILE(reader, ...)                                                                          \
    PT_REFUSE_AT((reader)->error, ((pt_where){(reader)->path, 0}), __VA_ARGS__)

/* Refuses a file that is not text. */
bool pt_begin_text(pt_mesh_reader *reader);

/* Each moves to the next word, and is false if there is none: in this line, or in the whole file. */
bool pt_find_word_in_line(pt_mesh_reader *reader);
bool pt_find_word(pt_mesh_reader *reader);

void pt_skip_to_line_end(pt_mesh_reader *reader);

/* Empty at the end of a line. */
pt_word pt_take_word(pt_mesh_reader *reader);

/* In any letter case. */
bool pt_word_starts(pt_word word, const char *keyword);
bool pt_word_is(pt_word word, const char *keyword);

/* The whole of the word at the reader, as the nearest double. It may be NaN or infinite. */
bool pt_take_number(pt_mesh_reader *reader, double *value);

/* Whether the rest of a binary file is a note or a run of one byte, and so holds no geometry. */
bool pt_is_padding(const char *rest, const char *end);

/* ---- faces.c ---- */

bool pt_add_vertex(pt_mesh_reader *reader, const double point[3]);

/* Each adds a corner to the face: a point, or a vertex, counted from 0. */
bool pt_add_corner(pt_mesh_reader *reader, const double point[3]);
bool pt_add_corner_at(pt_mesh_reader *reader, double vertex);

/* Adds the face's triangles to the mesh, and empties it. A point or a line has none. */
bool pt_end_face(pt_mesh_reader *reader);

#endif
