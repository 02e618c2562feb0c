/* Gathering a file's vertices and faces, as triangles. */
#include "sim/base/pages.h"
#include "sim/mesh/polygon.h"
#include "sim/mesh/reader.h"

#include <float.h>

static bool add_point(pt_mesh_reader *reader, pt_points *points, const double point[3]) {
    void *grown = pt_with_capacity(points->at, &points->capacity, points->count + 1, sizeof *points->at);
    if (grown == NULL)
        return PT_NO_MEMORY(reader->error);
    points->at = grown;
    for (int axis = 0; axis < 3; axis++)
        points->at[points->count][axis] = point[axis] + 0.0; /* no -0, so equal points have equal bits */
    points->count++;
    return true;
}

bool pt_add_vertex(pt_mesh_reader *reader, const double point[3]) {
    return add_point(reader, &reader->vertices, point);
}

/* Only corners must be finite: a scan marks its gaps with vertices that are NaN, and that no face uses. */
bool pt_add_corner(pt_mesh_reader *reader, const double point[3]) {
    if (!(fabs(point[0]) <= FLT_MAX && fabs(point[1]) <= FLT_MAX && fabs(point[2]) <= FLT_MAX))
        return PT_REFUSE_LINE(
            reader, "a corner's coordinate is NaN or infinite; repair the mesh, and export it again");
    if (reader->face.count == PT_MAX_FACE_CORNERS)
        return PT_REFUSE_LINE(reader,
                              "a face has more than the limit of %d corners; export the mesh as triangles",
                              PT_MAX_FACE_CORNERS);
    return add_point(reader, &reader->face, point);
}

bool pt_add_corner_at(pt_mesh_reader *reader, double vertex) {
    if (!(vertex >= 0 && vertex < (double)reader->vertices.count) || vertex != (double)(size_t)vertex)
        return PT_REFUSE_LINE(reader, "a face uses a vertex that the file does not have; export it again");
    return pt_add_corner(reader, reader->vertices.at[(size_t)vertex]);
}

static bool add_triangle(pt_mesh_reader *reader, const uint32_t corners[3]) {
    if (reader->corners.count == 3 * (size_t)PT_MAX_TRIANGLES)
        return PT_REFUSE_FILE(reader, PT_TOO_MANY_TRIANGLES);
    bool done = true;
    for (int k = 0; done && k < 3; k++)
        done = add_point(reader, &reader->corners, reader->face.at[corners[k]]);
    return done;
}

static bool add_ears(pt_mesh_reader *reader, uint32_t count) {
    pt_arena scratch = {0};
    pt_ears ears;
    bool done =
        pt_clip_ears(&scratch, reader->face.at, count, &ears) ||
        (ears.corners == NULL ? PT_NO_MEMORY(reader->error)
                              : PT_REFUSE_LINE(reader, "a face crosses itself, or is far from flat; repair "
                                                       "it, or export the mesh as triangles"));
    for (uint32_t k = 0; done && k < ears.count; k++)
        done = add_triangle(reader, ears.corners[k]);
    pt_arena_free(&scratch);
    return done;
}

bool pt_end_face(pt_mesh_reader *reader) {
    const uint32_t count = (uint32_t)reader->face.count;
    const uint32_t hub = pt_hub_of_fan(reader->face.at, count);
    reader->face.count = 0;
    if (count > 0 && hub == count)
        return add_ears(reader, count);
    bool done = true;
    for (uint32_t k = 2; done && k < count; k++)
        done = add_triangle(reader, (uint32_t[]){hub, hub + k - 1, (hub + k) % count});
    return done;
}
