/* From a mesh file to the triangles that matter, and how finely the file gives them. */
#include "sim/mesh/polygon.h"
#include "sim/mesh/reader.h"

#include <float.h>
#include <stdlib.h>
#include <strings.h>

/* Below this share of its coordinates, a triangle's height is lost when the mesh is turned and moved. */
#define THINNEST 1e-14

#define FAR_IN_SIZES 100            /* from the origin; only there is text judged by its digits */
#define MOST_SINGLE_DIGITS 9        /* a program that prints more works in double precision */
#define COARSEST_TELLING_STEP 0.125 /* in coarser steps, rounding may leave whole numbers by chance */
#define BYTES_PER_TRIANGLE 200      /* while it is read or indexed */

/* ---- Triangles that do not matter ---- */

static bool has_area(double corners[3][3]) {
    double area[3];
    pt_area_vector(corners[0], corners[1], corners[2], area);
    double longest = 0;
    double farthest = 0;
    for (int k = 0; k < 3; k++) {
        double edge[3];
        pt_sub3(corners[(k + 1) % 3], corners[k], edge);
        longest = fmax(longest, pt_dot3(edge, edge));
        farthest = fmax(farthest, pt_dot3(corners[k], corners[k]));
    }
    return pt_dot3(area, area) > THINNEST * THINNEST * longest * farthest;
}

/* For triangles with area, whose own corners differ. */
static bool same_corners(double a[3][3], double b[3][3]) {
    int shared = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            shared += pt_equal3(a[i], b[j]);
    return shared == 3;
}

static bool keep_needed(pt_arena *arena, const pt_points *given, pt_facets *facets, pt_error *error) {
    const size_t slots = given->count;
    facets->corners = pt_arena_take(arena, given->count / 3, sizeof *facets->corners);
    uint32_t *seen = calloc(slots, sizeof *seen); /* a hash table of the triangles kept, counted from 1 */
    const bool has_memory = seen != NULL && facets->corners != NULL;
    for (double(*next)[3] = given->at; has_memory && next < given->at + given->count; next += 3) {
        size_t slot = (pt_hash_point(next[0]) + pt_hash_point(next[1]) + pt_hash_point(next[2])) % slots;
        while (seen[slot] != 0 && !same_corners(next, facets->corners[seen[slot] - 1]))
            slot = (slot + 1) % slots;
        if (seen[slot] == 0 && has_area(next)) {
            memcpy(facets->corners[facets->count], next, sizeof *facets->corners);
            seen[slot] = ++facets->count;
        }
    }
    free(seen);
    return has_memory || PT_NO_MEMORY(error);
}

/* ---- Rounding ---- */

/* Whether the large coordinates are floats printed in full, like 512345.718750. Round ones show nothing. */
static bool were_floats(const pt_points *corners, double farthest) {
    bool has_odd_one = false;
    for (size_t k = 0; k < 3 * corners->count; k++) {
        const double value = fabs(corners->at[k / 3][k % 3]);
        if (value < farthest / 16)
            continue;
        if (fabs(value - (float)value) > 1e-9 * value)
            return false;
        has_odd_one |= 8 * value != floor(8 * value);
    }
    return has_odd_one;
}

/* Whether a far smaller coordinate has six digits too, as when %g prints 12345.7 beside 250.123. */
static bool were_cut_to_six_digits(const pt_points *corners, double sixth_place) {
    for (size_t k = 0; k < 3 * corners->count; k++) {
        const double value = fabs(corners->at[k / 3][k % 3]);
        const double five_digits = value / pow(10, floor(log10(value)) - 4);
        if (value > 0 && value < 1e4 * sixth_place && fabs(five_digits - round(five_digits)) > 0.05)
            return true;
    }
    return false;
}

/* Text with few digits may well be exact, so it counts as rounded only where it shows that it was. A part
 * that is drawn in whole millimetres is exact in any format that has digits to spare. */
static double rounding_of(const pt_mesh_reader *reader) {
    const pt_points *corners = &reader->corners;
    double farthest = DBL_MIN;
    double size = 0;
    bool is_whole = true;
    for (size_t k = 0; k < corners->count; k++)
        for (int axis = 0; axis < 3; axis++) {
            const double from_origin = fabs(corners->at[k][axis]);
            const double from_first = fabs(corners->at[k][axis] - corners->at[0][axis]);
            is_whole &= from_origin == floor(from_origin);
            farthest = from_origin > farthest ? from_origin : farthest;
            size = from_first > size ? from_first : size;
        }
    const bool is_far = !reader->is_copy && farthest > FAR_IN_SIZES * size;
    double step = 0;
    if (reader->is_single || (is_far && were_floats(corners, farthest)))
        step = ldexp(FLT_EPSILON, ilogb(farthest));
    if (is_far && reader->most_digits <= MOST_SINGLE_DIGITS)
        step = fmax(step, pow(10, reader->last_place));
    const double sixth_place = pow(10, floor(log10(farthest)) - 5);
    if (is_far && reader->most_digits == 6 && were_cut_to_six_digits(corners, sixth_place))
        step = fmax(step, sixth_place);
    return is_whole && step <= COARSEST_TELLING_STEP ? 0 : step / farthest;
}

/* ---- Formats ---- */

typedef struct format {
    const char *extension;
    bool (*read)(pt_mesh_reader *reader);
    double bytes_per_triangle; /* in a file that is written tightly */
} format;

/* NULL if the path's extension is none of these. */
static const format *format_of(const char *path) {
    static const format formats[] = {
        {"stl", pt_read_stl, 50}, {"obj", pt_read_obj, 25}, {"ply", pt_read_ply, 19}};
    const char *dot = strrchr(path, '.');
    for (size_t k = 0; dot != NULL && k < PT_COUNT_OF(formats); k++)
        if (strcasecmp(dot + 1, formats[k].extension) == 0)
            return &formats[k];
    return NULL;
}

pt_mesh_cost pt_cost_of_mesh(const char *path, size_t size) {
    const format *kind = format_of(path);
    const double triangles = kind != NULL ? (double)size / kind->bytes_per_triangle : 0;
    return (pt_mesh_cost){triangles, triangles * BYTES_PER_TRIANGLE};
}

size_t pt_mesh_size_limit(pt_bytes start) {
    const bool is_copy =
        start.size > 0 && strncmp(start.data, PT_TEXT_STL_MARK, strlen(PT_TEXT_STL_MARK)) == 0;
    return is_copy ? PT_MAX_FILE_BYTES : PT_MAX_MESH_BYTES;
}

static bool make_facets(pt_arena *arena, const pt_mesh_reader *reader, pt_facets *facets) {
    if (reader->corners.count == 0)
        return PT_REFUSE_FILE(
            reader, "has no triangles, so the mesh is empty; export a meshed surface, not points or curves");
    *facets = (pt_facets){.rounding = rounding_of(reader)};
    if (!keep_needed(arena, &reader->corners, facets, reader->error))
        return false;
    return facets->count > 0 ||
           PT_REFUSE_FILE(reader, "has no triangles with any area; %s",
                          facets->rounding > 0
                              ? "if it lies far from the origin, rounding closed them: " PT_ROUNDING_ADVICE
                              : "export a meshed surface, not points or curves");
}

bool pt_read_facets(pt_arena *arena, const char *path, pt_bytes file, pt_facets *facets, pt_error *error) {
    pt_mesh_reader reader = {
        path, error, file.data, file.data, file.data + file.size, .last_place = -INFINITY};
    const format *kind = format_of(path);
    if (kind == NULL)
        return PT_REFUSE_FILE(&reader,
                              "a mesh's name must end in .stl, .obj or .ply; export it as one of these");
    if (file.size == 0)
        return PT_REFUSE_FILE(&reader, "the file is empty; copy or export it again");
    if (file.size > pt_mesh_size_limit(file))
        return PT_REFUSE_FILE(&reader, PT_TOO_MANY_TRIANGLES);
    const locale_t before = pt_enter_c_locale();
    const bool done = kind->read(&reader) && make_facets(arena, &reader, facets);
    pt_leave_c_locale(before);
    free(reader.vertices.at);
    free(reader.face.at);
    free(reader.corners.at);
    return done;
}
