/* STL, OBJ and PLY, through Assimp. It keeps every bit of binary floats, but may miss the float nearest to a
 * text by an ulp or two. Equal texts give equal floats, so that opens no gaps. */
#include "sim/mesh/mesh.h"

#include "sim/base/numbers.h"
#include "sim/base/pages.h"
#include "sim/mesh/guards.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

/* Below this share of its coordinates, a triangle's height is lost when the mesh is turned and moved. */
#define THINNEST 1e-12

#define ASSIMP_BYTES_PER_TRIANGLE 150
#define ASSIMP_START_BYTES (4U << 20) /* it catches no exception while it sets itself up */

#define NO_TRIANGLES "has no triangles with any area; export a meshed surface, not points or curves"
#define TOO_LARGE "has more than the limit of 67108864 triangles; export it with a coarser tolerance"
_Static_assert(PT_MAX_TRIANGLES == 67108864, "as in the message");

/* Twice the triangle's area, as a vector along its normal. */
static void area_of(float corners[3][3], double area[3]) {
    double edges[2][3];
    for (int k = 0; k < 2; k++)
        for (int axis = 0; axis < 3; axis++)
            edges[k][axis] = (double)corners[k + 1][axis] - corners[0][axis];
    pt_cross3(edges[0], edges[1], area);
}

static bool has_area(float corners[3][3]) {
    double area[3];
    area_of(corners, area);
    double longest = 0;
    double farthest = 0;
    for (int k = 0; k < 3; k++) {
        const float *next = corners[(k + 1) % 3];
        const double point[3] = {corners[k][0], corners[k][1], corners[k][2]};
        const double edge[3] = {next[0] - point[0], next[1] - point[1], next[2] - point[2]};
        longest = fmax(longest, pt_dot3(edge, edge));
        farthest = fmax(farthest, pt_dot3(point, point));
    }
    return pt_dot3(area, area) > THINNEST * THINNEST * longest * farthest;
}

/* The same for the corners in any order. */
static uint64_t hash_of(float corners[3][3]) {
    uint64_t hashes[3] = {0, 0, 0};
    for (int k = 0; k < 9; k++)
        hashes[k / 3] = pt_subkey(hashes[k / 3], pt_float_bits(corners[k / 3][k % 3]));
    return hashes[0] + hashes[1] + hashes[2];
}

/* For triangles with area, whose own corners differ. */
static bool same_corners(float a[3][3], float b[3][3]) {
    int shared = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            shared += a[i][0] == b[j][0] && a[i][1] == b[j][1] && a[i][2] == b[j][2];
    return shared == 3;
}

static bool drop_needless(pt_facets *facets, pt_error *error) {
    const size_t slots = 2 * (size_t)facets->count + 1;
    uint32_t *seen = calloc(slots, sizeof *seen); /* a hash table of the triangles kept, counted from 1 */
    if (seen == NULL)
        return PT_NO_MEMORY(error);
    uint32_t kept = 0;
    for (uint32_t t = 0; t < facets->count; t++) {
        size_t slot = hash_of(facets->corners[t]) % slots;
        while (seen[slot] != 0 && !same_corners(facets->corners[t], facets->corners[seen[slot] - 1]))
            slot = (slot + 1) % slots;
        if (seen[slot] == 0 && has_area(facets->corners[t])) {
            memmove(facets->corners[kept], facets->corners[t], sizeof facets->corners[t]);
            seen[slot] = ++kept;
        }
    }
    facets->count = kept;
    free(seen);
    return true;
}

/* Returns the fault, or NULL. Assimp's triangulation trusts both the coordinates and the indices. */
static const char *count_triangles(const struct aiMesh *mesh, size_t *count) {
    for (const struct aiVector3D *v = mesh->mVertices; v < mesh->mVertices + mesh->mNumVertices; v++)
        if (!isfinite(v->x) || !isfinite(v->y) || !isfinite(v->z))
            return "a coordinate is NaN or infinite; repair the mesh, and export it again";
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices == 0)
            return "a face has no corners; export the file again";
        if (face->mNumIndices > AI_MAX_FACE_INDICES)
            return "a face has more corners than Assimp takes; export the mesh with triangles only";
        for (unsigned k = 0; k < face->mNumIndices; k++)
            if (face->mIndices[k] >= mesh->mNumVertices)
                return "a face uses a vertex that the file does not have; export it again";
        *count += face->mNumIndices > 2 ? face->mNumIndices - 2 : 0;
    }
    return *count > PT_MAX_TRIANGLES ? TOO_LARGE : NULL;
}

/* A mesh before its triangulation. */
typedef struct uncut_faces {
    unsigned count, *corners;
} uncut_faces;

/* False where Assimp covered the hollow of a concave polygon, which shows as triangles that face both ways.
 */
static bool add_triangles(uncut_faces uncut, const struct aiMesh *cut, pt_facets *facets) {
    const struct aiFace *triangle = cut->mFaces;
    for (unsigned face = 0; face < uncut.count; face++) {
        double sum[3] = {0, 0, 0};
        triangle += uncut.corners[face] < 3; /* a point or a line */
        for (unsigned part = 2; part < uncut.corners[face]; part++, triangle++) {
            if (triangle >= cut->mFaces + cut->mNumFaces || triangle->mNumIndices != 3)
                return false;
            float(*corners)[3] = facets->corners[facets->count++];
            for (int k = 0; k < 3; k++) {
                const struct aiVector3D v = cut->mVertices[triangle->mIndices[k]];
                /* No -0, so equal points have equal bits. */
                memcpy(corners[k], (float[]){v.x + 0.0F, v.y + 0.0F, v.z + 0.0F}, sizeof corners[k]);
            }
            double area[3];
            area_of(corners, area);
            if (uncut.corners[face] > 4 && pt_dot3(area, sum) < -1e-6 * pt_dot3(sum, sum))
                return false;
            for (int axis = 0; axis < 3; axis++)
                sum[axis] += area[axis];
        }
    }
    return true;
}

/* NULL when out of memory, where aiCopyScene would end the program. */
static uncut_faces *count_corners(pt_arena *arena, const struct aiScene *scene) {
    uncut_faces *uncut = pt_arena_take(arena, scene->mNumMeshes, sizeof *uncut);
    for (unsigned m = 0; uncut != NULL && m < scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[m];
        uncut[m] = (uncut_faces){mesh->mNumFaces, pt_arena_take(arena, mesh->mNumFaces, sizeof(unsigned))};
        if (uncut[m].corners == NULL)
            return NULL;
        for (unsigned face = 0; face < mesh->mNumFaces; face++)
            uncut[m].corners[face] = mesh->mFaces[face].mNumIndices;
    }
    return uncut;
}

/* Assimp releases the scene, and leaves NULL, if it cannot triangulate it. */
static bool make_facets(pt_arena *arena, pt_where where, const struct aiScene **scene, pt_facets *facets,
                        pt_error *error) {
    size_t count = 0;
    for (unsigned m = 0; m < (*scene)->mNumMeshes; m++) {
        const char *fault = count_triangles((*scene)->mMeshes[m], &count);
        if (fault != NULL)
            return PT_REFUSE_AT(error, where, "%s", fault);
    }
    *facets = (pt_facets){0, pt_arena_take(arena, count, sizeof *facets->corners)};
    pt_arena scratch = {0};
    const unsigned meshes = (*scene)->mNumMeshes;
    const uncut_faces *uncut = facets->corners != NULL ? count_corners(&scratch, *scene) : NULL;
    errno = 0;
    if (uncut != NULL)
        *scene = aiApplyPostProcessing(*scene, aiProcess_Triangulate);
    const bool has_memory = uncut != NULL && (*scene != NULL || errno != ENOMEM);
    bool is_cut = has_memory && *scene != NULL;
    for (unsigned m = 0; is_cut && m < meshes; m++)
        is_cut = add_triangles(uncut[m], (*scene)->mMeshes[m], facets);
    pt_arena_free(&scratch);
    if (!has_memory)
        return PT_NO_MEMORY(error);
    if (!is_cut)
        return PT_REFUSE_AT(error, where, "a polygon cannot be cut up; export the mesh with triangles only");
    return drop_needless(facets, error) && (facets->count > 0 || PT_REFUSE_AT(error, where, NO_TRIANGLES));
}

typedef struct format {
    const char *name;
    pt_mesh_guard *guard;
    double bytes_per_triangle; /* in a file that is written tightly */
} format;

/* NULL if the path's extension is none of these. */
static const format *format_of(const char *path) {
    static const format formats[] = {
        {"stl", pt_guard_stl, 50}, {"obj", pt_guard_obj, 25}, {"ply", pt_guard_ply, 19}};
    const char *dot = strrchr(path, '.');
    for (size_t k = 0; dot != NULL && k < PT_COUNT_OF(formats); k++)
        if (strcasecmp(dot + 1, formats[k].name) == 0)
            return &formats[k];
    return NULL;
}

pt_mesh_cost pt_cost_of_mesh(const char *path, size_t size) {
    const format *kind = format_of(path);
    const double triangles = kind != NULL ? (double)size / kind->bytes_per_triangle : 0;
    return (pt_mesh_cost){triangles, 2.0 * (double)size + triangles * ASSIMP_BYTES_PER_TRIANGLE};
}

/* Assimp has one error text for all threads, and tells no lack of memory from a bad file. */
static bool call_assimp(pt_where where, pt_bytes file, const format *kind, const struct aiScene **scene,
                        pt_error *error) {
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    if (!pt_can_allocate(file.size + ASSIMP_START_BYTES))
        return PT_NO_MEMORY(error);
    pthread_mutex_lock(&turn);
    errno = 0;
    *scene = aiImportFileFromMemory(file.data, (unsigned)file.size, 0, kind->name);
    if (*scene == NULL && errno == ENOMEM)
        (void)PT_NO_MEMORY(error);
    else if (*scene == NULL)
        pt_set_error_at(error, where, "Assimp cannot read it (%.*s); export it again",
                        (int)fmin(100, (double)strcspn(aiGetErrorString(), "\n")), aiGetErrorString());
    pthread_mutex_unlock(&turn);
    return *scene != NULL;
}

static bool import(pt_where where, pt_bytes file, const format *kind, const struct aiScene **scene,
                   pt_error *error) {
    pt_bytes copy = {calloc(file.size + 2, 1), file.size};
    if (copy.data == NULL)
        return PT_NO_MEMORY(error);
    memcpy(copy.data, file.data, file.size);
    locale_t before = pt_enter_c_locale();
    char *at = NULL;
    const char *fault = kind->guard(&copy, &at);
    if (fault != NULL)
        pt_set_error_at(error,
                        (pt_where){where.source, at != NULL ? pt_line_in_mesh(file, copy.data, at) : 0}, "%s",
                        fault);
    const bool done = fault == NULL && call_assimp(where, copy, kind, scene, error);
    pt_leave_c_locale(before);
    free(copy.data);
    return done;
}

bool pt_read_facets(pt_arena *arena, const char *path, pt_bytes file, pt_facets *facets, pt_error *error) {
    const pt_where where = {.source = path};
    const format *kind = format_of(path);
    if (kind == NULL)
        return PT_REFUSE_AT(error, where,
                            "a mesh's name must end in .stl, .obj or .ply; export it as one of these");
    if (file.size == 0)
        return PT_REFUSE_AT(error, where, "the file is empty; copy or export it again");
    if (file.size > PT_MAX_MESH_BYTES)
        return PT_REFUSE_AT(error, where, TOO_LARGE);
    const struct aiScene *scene = NULL;
    const bool done =
        import(where, file, kind, &scene, error) && make_facets(arena, where, &scene, facets, error);
    aiReleaseImport(scene);
    return done;
}
