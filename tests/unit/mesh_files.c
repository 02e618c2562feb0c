/* Reading and writing mesh files. */
#include "sim/base/numbers.h"
#include "sim/mesh/mesh.h"
#include "sim/mesh/polygon.h"
#include "tests/support/harness.h"
#include "tests/unit/subjects.h"

#include <ctype.h>
#include <sys/inotify.h>
#include <unistd.h>

static pt_arena arena;

static const int cube_sides[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                     {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};

/* The first byte of the first is a line feed, and the others are hard to round from text. */
static float cube_coordinate(int corner, int axis) {
    static const float ends[3][2] = {{0x1.000014p0F, 11.0000105F}, {-3.33333e-5F, 9.87654F}, {0, 1.00001e1F}};
    return ends[axis][corner >> axis & 1];
}

static int cube_corner(uint32_t triangle, int k) {
    return cube_sides[triangle / 2][k == 0 ? 0 : k + (int)(triangle % 2)];
}

static pt_facets cube(void) {
    const pt_facets facets = {.count = 12, .corners = take(12, sizeof *facets.corners)};
    for (uint32_t t = 0; t < facets.count; t++)
        for (int k = 0; k < 3; k++)
            for (int axis = 0; axis < 3; axis++)
                facets.corners[t][k][axis] = cube_coordinate(cube_corner(t, k), axis);
    return facets;
}

static FILE *begin_file(void) {
    FILE *stream = fopen(scratch_path("mesh"), "wb");
    assert_non_null(stream);
    return stream;
}

static pt_bytes end_file(FILE *stream) {
    assert_int_equal(fclose(stream), 0);
    return read_bytes(scratch_path("mesh"));
}

static pt_bytes bytes_of(const char *content) {
    return (pt_bytes){(char *)text("%s", content), strlen(content)};
}

static pt_bytes written_stl(pt_facets facets) {
    FILE *stream = begin_file();
    pt_write_stl(facets, stream);
    return end_file(stream);
}

/* In two solids. */
static pt_bytes text_stl(pt_facets facets, const char *line_end) {
    FILE *stream = begin_file();
    fprintf(stream, "solid my facet vertex 1%s", line_end);
    for (uint32_t t = 0; t < facets.count; t++) {
        if (t == facets.count / 2)
            fprintf(stream, "endsolid my facet vertex 1%ssolid%s", line_end, line_end);
        fprintf(stream, " facet normal 0 0 0%s\touter loop%s", line_end, line_end);
        for (int k = 0; k < 3; k++)
            fprintf(stream, "  vertex %.8e %.8E %+.8e%s", facets.corners[t][k][0], facets.corners[t][k][1],
                    facets.corners[t][k][2], line_end);
        fprintf(stream, " endloop%s endfacet%s", line_end, line_end);
    }
    fputs("endsolid", stream);
    return end_file(stream);
}

static void put_ply_value(FILE *stream, const char *format, const void *bytes, size_t size, double value) {
    if (strcmp(format, "ascii") == 0)
        fprintf(stream, " %.9g", value);
    else
        for (size_t k = 0; k < size; k++)
            fputc(((const char *)bytes)[strstr(format, "big") != NULL ? size - 1 - k : k], stream);
}

static pt_bytes ply_cube(const char *format, const char *line_end) {
    const char *const header[] = {"ply",
                                  text("format %s 1.0", format),
                                  "comment element of a cube",
                                  "element vertex 8",
                                  "property float x",
                                  "comment between properties",
                                  "property short heat",
                                  "property double y",
                                  "property float32 z",
                                  "element face 12",
                                  "property list uchar int vertex_indices",
                                  "end_header"};
    const char *row_end = strcmp(format, "ascii") == 0 ? line_end : "";
    FILE *stream = begin_file();
    for (size_t k = 0; k < PT_COUNT_OF(header); k++)
        fprintf(stream, "%s%s", header[k], line_end);
    for (int corner = 0; corner < 8; corner++) {
        const float x = cube_coordinate(corner, 0);
        const double y = cube_coordinate(corner, 1);
        const float z = cube_coordinate(corner, 2);
        put_ply_value(stream, format, &x, sizeof x, x);
        put_ply_value(stream, format, &(int16_t){-5}, 2, -5);
        put_ply_value(stream, format, &y, sizeof y, y);
        put_ply_value(stream, format, &z, sizeof z, z);
        fputs(row_end, stream);
    }
    for (uint32_t t = 0; t < 12; t++) {
        put_ply_value(stream, format, "\3", 1, 3);
        for (int k = 0; k < 3; k++)
            put_ply_value(stream, format, &(int32_t){cube_corner(t, k)}, 4, cube_corner(t, k));
        fputs(row_end, stream);
    }
    return end_file(stream);
}

static pt_facets facets_of(const char *name, pt_bytes file) {
    pt_facets facets;
    pt_error error;
    if (!pt_read_facets(&arena, name, file, &facets, &error))
        give_up("%s", error.message);
    return facets;
}

static void assert_reads_as(const char *name, pt_bytes file, pt_facets expected) {
    const pt_facets facets = facets_of(name, file);
    assert_int_equal(facets.count, expected.count);
    assert_memory_equal(facets.corners, expected.corners, expected.count * sizeof *expected.corners);
}

/* For text that has nine digits. */
static void assert_reads_near(const char *name, pt_bytes file, pt_facets expected) {
    const pt_facets facets = facets_of(name, file);
    assert_int_equal(facets.count, expected.count);
    for (uint32_t t = 0; t < facets.count; t++)
        for (int k = 0; k < 9; k++)
            assert_relative(facets.corners[t][k / 3][k % 3], expected.corners[t][k / 3][k % 3], 5e-9);
}

static void assert_refused(const char *name, pt_bytes file, const char *cause) {
    pt_facets facets;
    pt_error error;
    assert_false(pt_read_facets(&arena, name, file, &facets, &error));
    assert_int_equal(error.status, PT_BAD_INPUT);
    assert_contains(error.message, name);
    assert_contains(error.message, cause);
    assert_contains(error.message, "export");
}

TEST(every_kind_of_stl_gives_the_same_triangles) {
    const pt_bytes binary = written_stl(cube());
    assert_memory_equal(binary.data, PT_STL_MARK, strlen(PT_STL_MARK));
    assert_reads_as("cube.stl", binary, cube());
    memset(binary.data, ' ', 80);
    memcpy(binary.data, "solid cube", sizeof "solid cube" - 1);
    assert_reads_as("cube.STL", binary, cube());
    assert_reads_near("cube.stl", text_stl(cube(), "\n"), cube());
    assert_reads_near("cube.stl", text_stl(cube(), "\r"), cube());
    const pt_bytes loud = text_stl(cube(), "\r\n");
    for (size_t k = 0; k < loud.size; k++)
        loud.data[k] = (char)toupper(loud.data[k]);
    assert_reads_near("cube.stl", loud, cube());
    assert_reads_near("cube.stl", bytes_of(text("\xEF\xBB\xBF%s\r\n\r\n", loud.data)), cube());
}

TEST(the_habits_of_old_stl_writers_do_no_harm) {
    FILE *stream = begin_file();
    pt_write_stl(cube(), stream);
    fputs("\r\n", stream);
    assert_reads_as("cube.stl", end_file(stream), cube());
    double triangle[1][3][3] = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
    assert_reads_as(
        "a.stl",
        bytes_of("solid\nfacet normal -1.#IND00e+000 1.#QNAN0 -nan(ind)\nouter loop\nvertex 0 0 0\n"
                 "vertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n"),
        (pt_facets){.count = 1, .corners = triangle});
}

static pt_bytes stl_with_vertex(const char *numbers) {
    return bytes_of(
        text("solid\r\n\r\n facet normal 0 0 1\r\n outer loop\r\n  vertex 0 0 0\r\n  vertex 1 0 0\r\n"
             "  vertex %s\r\n endloop\r\n endfacet\r\nendsolid\r\n",
             numbers));
}

static pt_bytes obj_with_vertex(const char *numbers) {
    return bytes_of(text("# part\n\n\nv 0 0 0\n\nv 1 0 0\nv %s\nv 9 9 9\nf 1 2 3\n", numbers));
}

static pt_bytes ply_with_vertex(const char *numbers) {
    return bytes_of(text("ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                         "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
                         "end_header\n0 0 0\n1 0 0\n%s\n3 0 1 2\n",
                         numbers));
}

TEST(decimal_commas_and_fortran_exponents_are_read) {
    double triangle[1][3][3] = {{{0, 0, 0}, {1, 0, 0}, {0.5, -2.25, 150}}};
    const pt_facets expected = {.count = 1, .corners = triangle};
    const char *const spellings[] = {"0,5 -2,25 1,5E+02", "0.5D0 -0.225d+01 1.5D+02", "0.5, -2.25, 150."};
    for (size_t k = 0; k < PT_COUNT_OF(spellings); k++) {
        assert_reads_as("a.stl", stl_with_vertex(spellings[k]), expected);
        assert_reads_as("a.obj", obj_with_vertex(spellings[k]), expected);
        assert_reads_as("a.ply", ply_with_vertex(spellings[k]), expected);
    }
    assert_reads_as("a.obj", obj_with_vertex("0.5 -2.25 150 0.1 0.2 0.3 1"), expected);
    assert_reads_as("a.obj", obj_with_vertex("0.5 -2.25 \\\n 150"), expected);
}

TEST(text_gives_the_nearest_double) {
    const char *const formats[] = {"%.3f", "%.6e", "%.15g", "%.16g", "%.17g", "%.60f"};
    for (uint64_t k = 0; k < 1200; k++) {
        const char *number = text(formats[k % 6], ldexp(pt_uniform(k, 0) - 0.5, (int)(k / 6 % 80) - 70));
        const char *vertex = text("%s 1 0", number);
        const double nearest = strtod(number, NULL);
        assert_true(facets_of("a.stl", stl_with_vertex(vertex)).corners[0][2][0] == nearest);
        assert_true(facets_of("a.obj", obj_with_vertex(vertex)).corners[0][2][0] == nearest);
        assert_true(facets_of("a.ply", ply_with_vertex(vertex)).corners[0][2][0] == nearest);
    }
}

TEST(our_own_copy_keeps_every_bit_of_doubles) {
    const pt_facets facets = {.count = 3000, .corners = take(3000, sizeof *facets.corners)};
    for (uint32_t t = 0; t < facets.count; t++)
        for (uint64_t k = 0; k < 9; k++)
            facets.corners[t][k / 3][k % 3] = 4e6 + pt_uniform(t + k / 3, k % 3);
    assert_reads_as("a.stl", written_stl(facets), facets);
}

static double rounding_step(const char *format, double x, double y) {
    const char *vertex = text("v %s %s 0\n", format, format);
    const char *file =
        text("%s%s%sf 1 2 3\n", text(vertex, x, y), text(vertex, x + 30, y), text(vertex, x, y + 30));
    return facets_of("a.obj", bytes_of(file)).rounding * (y + 30);
}

TEST(text_counts_as_rounded_only_where_it_shows_that) {
    assert_relative(rounding_step("%e", 512345.678, 4123456.789), 1, 1e-5);
    assert_relative(rounding_step("%g", 512345.678, 4123456.789), 10, 1e-5);
    assert_relative(rounding_step("%f", 512345.678F, 4123456.789F), 0.25, 1e-5);
    assert_relative(rounding_step("%.9g", 512345.678F, 4123456.789F), 0.25, 1e-5);
    assert_relative(rounding_step("%g", 250.1234, 12345.678), 0.1, 1e-5);
    assert_true(rounding_step("%g", 250.1, 12345.5) == 0);
    assert_true(rounding_step("%g", 500.125, 5000.25) == 0);
    const char *const exact[] = {"%.0f", "%.2f", "%f", "%.9e", "%.17g"};
    for (size_t k = 0; k < PT_COUNT_OF(exact); k++) {
        assert_true(rounding_step(exact[k], 512345.678, 4123456.789) == 0);
        assert_true(rounding_step(exact[k], 512345.5, 4123456.25) == 0);
    }
    assert_true(rounding_step("%e", 10, 20) == 0);
    assert_true(rounding_step("%e", 51234, 412345) == 0);
}

TEST(an_obj_may_be_typed_loosely) {
    double triangle[1][3][3] = {{{0, 0, 0}, {1, 0, 0}, {0.5, -0.25, 2}}};
    const pt_facets expected = {.count = 1, .corners = triangle};
    const char *const spellings[] = {
        ".5 -.25 +2.",    ",5 -,25 2",    ".5 -.25 2 255 128 0 255", ".5 -.25 2 0.5",
        ".5 -.25 2# top", ".5 -.25\\\n2", ".5 -.25 2 nan nan nan",   ".5 -.25 2\nv nan -inf -nan(ind)"};
    for (size_t k = 0; k < PT_COUNT_OF(spellings); k++)
        assert_reads_as("a.obj", obj_with_vertex(spellings[k]), expected);
    assert_reads_as("a.obj",
                    bytes_of("# C:\\parts\\\nF 1//1 2//1\\\n3//1#lid\nV 0 0 0\nv 1 0 0\nv .5 -.25 2\n\x1A"),
                    expected);
}

TEST(a_binary_file_may_be_padded) {
    const char fillers[] = {0, ' ', '\x1A', '\xFF'};
    for (size_t k = 0; k < 4 * sizeof fillers; k++) {
        const pt_bytes whole = k % 2 == 0 ? written_stl(cube()) : ply_cube("binary_big_endian", "\n");
        FILE *stream = begin_file();
        fwrite(whole.data, 1, whole.size, stream);
        fputs(k % 4 < 2 ? "" : "End of part\r\n", stream);
        while (ftell(stream) % 4096 != 0)
            fputc(fillers[k / 4], stream);
        assert_reads_as(k % 2 == 0 ? "a.stl" : "a.ply", end_file(stream), cube());
    }
}

TEST(binary_ply_data_may_start_like_a_line_end) {
    const char *const line_ends[] = {"\n", "\r\n", "\r"};
    const uint32_t starts[] = {0x0A, 0x0D, 0x0A0D, 0x0A0A, 0x20};
    for (size_t k = 0; k < 3 * PT_COUNT_OF(starts); k++) {
        const pt_bytes file = ply_cube("binary_little_endian", line_ends[k % 3]);
        const float x = pt_bits_float(0x3F800000U | starts[k / 3]);
        memcpy(strstr(file.data, "end_header") + strlen("end_header") + strlen(line_ends[k % 3]), &x,
               sizeof x);
        assert_true(facets_of("a.ply", file).corners[0][0][0] == x);
    }
}

TEST(binary_ply_coordinates_may_be_whole_numbers) {
    static const char file[] =
        "ply\nformat binary_big_endian 1.0\nelement vertex 3\nproperty char x\nproperty short y\n"
        "property uchar z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n"
        "\xFF\0\0\0"
        "\0\xFE\xD4\0"
        "\0\0\x80\xC8"
        "\3\0\1\2";
    double triangle[1][3][3] = {{{-1, 0, 0}, {0, -300, 0}, {0, 128, 200}}};
    assert_reads_as("a.ply", (pt_bytes){(char *)file, sizeof file - 1},
                    (pt_facets){.count = 1, .corners = triangle});
}

TEST(a_ply_may_order_its_elements_and_properties_freely) {
    double triangle[1][3][3] = {{{0, 0, 0}, {1, 0, 0}, {0, 2, 3}}};
    assert_reads_as(
        "a.ply",
        bytes_of(
            "ply\nformat ascii 1.0\nelement face 1\nproperty uchar red\nproperty list uchar float texcoord\n"
            "property list uchar uint vertex_index\nelement vertex 3\nproperty float nx\nproperty float "
            "z\nproperty float x\nproperty float y\n"
            "element edge 1\nproperty int vertex1\nend_header\n255 2 .5 .5 3 0 1 2\n-1.#IND 0 0 0\nnan 0 1 "
            "0\n1 3 0 2\n0\n"),
        (pt_facets){.count = 1, .corners = triangle});
}

static pt_bytes long_obj(const char *ending) {
    FILE *stream = begin_file();
    for (int k = 0; k < 400; k++)
        fprintf(stream, "v %d %d 0\n", k / 2, k % 2);
    for (int k = 1; k < 399; k++)
        fprintf(stream, "f %d %d %d\n", k, k + 1, k + 2);
    fputs(ending, stream);
    return end_file(stream);
}

TEST(a_whole_obj_needs_no_last_line_end) {
    const char *const endings[] = {"v 0 0 9\n# End of file", "v 0 0 9\n  ", "v 0 0 9\nl 1 -1",
                                   "v 0 0 9\n\x1A"};
    for (size_t k = 0; k < PT_COUNT_OF(endings); k++)
        assert_int_equal(facets_of("a.obj", long_obj(endings[k])).count, 398);
}

TEST(a_long_obj_that_is_cut_within_a_line_is_refused) {
    assert_refused("cut.obj", long_obj("o next\nv 0 0 9"), "cut off");
    pt_bytes file = long_obj("");
    file.data[--file.size] = '\0';
    assert_int_equal(facets_of("a.obj", file).count, 398);
    while (file.size > 4096) {
        file.data[--file.size] = '\0';
        if (file.data[file.size - 1] != '\n')
            assert_refused("cut.obj", file, "cut off");
    }
}

TEST(a_number_is_never_read_in_part) {
    const char *const spellings[] = {"0 1 1.5-103", "0 1 2mm", "0 1 1,234.5", "0 1 1.2.3",
                                     "0 1 \u22122", "0 1 1e",  "0.5 1 1,234", "0 1 0x10",
                                     "0 1 1.#INF",  "0 1 .",   "0 1 -"};
    for (size_t k = 0; k < PT_COUNT_OF(spellings); k++) {
        assert_refused("a.stl", stl_with_vertex(spellings[k]), "a.stl:7: ");
        assert_refused("a.obj", obj_with_vertex(spellings[k]), "a.obj:7: ");
        assert_refused("a.ply", ply_with_vertex(spellings[k]), "a.ply:12: ");
    }
    assert_refused("a.stl", stl_with_vertex("0 1 1 500"), "a.stl:7: a vertex has more than three");
}

TEST(binary_keeps_every_bit_of_a_large_mesh_and_text_nearly) {
    const pt_facets facets = {.count = 30000, .corners = take(30000, sizeof *facets.corners)};
    for (uint32_t t = 0; t < facets.count; t++)
        for (uint64_t k = 0; k < 9; k++)
            facets.corners[t][k / 3][k % 3] = (float)ldexp(pt_uniform(t, k) - 0.5, (int)(t % 40) - 20);
    assert_reads_as("a.stl", written_stl(facets), facets);
    assert_reads_near("a.stl", text_stl(facets, "\n"), facets);
}

TEST(every_kind_of_ply_gives_the_same_triangles) {
    assert_reads_near("cube.ply", ply_cube("ascii", "\n"), cube());
    assert_reads_near("cube.PLY", ply_cube("ascii", "\r\n\r\n"), cube());
    const char *const formats[] = {"binary_little_endian", "binary_big_endian"};
    for (size_t k = 0; k < PT_COUNT_OF(formats); k++) {
        assert_reads_as("cube.ply", ply_cube(formats[k], "\n"), cube());
        assert_reads_as("cube.Ply", ply_cube(formats[k], "\r\n"), cube());
    }
}

TEST(an_obj_gives_the_faces_of_all_its_objects_and_nothing_else) {
    double expected[2][3][3] = {{{0.5, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 0}, {1, 0, 0}, {0, 0, 2}}};
    assert_reads_as(
        "parts.obj",
        bytes_of("\xEF\xBB\xBFv 0.5 0 0\nmtllib missing.mtl\no first\n  v 1 0 0 1\nv 0 1 0 0.2 0.2 0.2\n"
                 "vn 0 0 1\nvt 0 0\nusemtl steel\nf 1/1/1 2/1/1 \\\r\n 3/1/1\nl 1 2 3\np 1\n"
                 "f 1 2\no second\nv 0 0 2\n\tf -2 -3 -1\n# end"),
        (pt_facets){.count = 2, .corners = expected});
}

TEST(an_obj_of_quads_gives_the_same_triangles) {
    FILE *stream = begin_file();
    for (int corner = 0; corner < 8; corner++)
        fprintf(stream, "v %.9g %.9g %.9g\n", cube_coordinate(corner, 0), cube_coordinate(corner, 1),
                cube_coordinate(corner, 2));
    for (int side = 0; side < 6; side++)
        fprintf(stream, "f %d %d %d %d\n", cube_sides[side][0] + 1, cube_sides[side][1] + 1,
                cube_sides[side][2] + 1, cube_sides[side][3] + 1);
    assert_reads_near("cube.OBJ", end_file(stream), cube());
}

TEST(the_materials_of_an_obj_are_not_opened) {
    const char *materials = scratch_path("steel.mtl");
    write_text(materials, "newmtl steel\n");
    const int watcher = inotify_init1(IN_NONBLOCK);
    assert_true(inotify_add_watch(watcher, materials, IN_OPEN) >= 0);
    facets_of("a.obj", bytes_of(text("mtllib %s\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", materials)));
    struct inotify_event event;
    assert_int_equal(read(watcher, &event, sizeof event), -1);
    close(watcher);
}

static double area_of(pt_facets facets) {
    double sum = 0;
    for (uint32_t t = 0; t < facets.count; t++) {
        double area[3];
        pt_area_vector(facets.corners[t][0], facets.corners[t][1], facets.corners[t][2], area);
        sum += sqrt(pt_dot3(area, area));
    }
    return sum / 2;
}

TEST(polygons_are_covered_once) {
    const char *dart = "v 0 0 0\nv 2 1 0\nv 4 0 0\nv 2 3 0\n";
    assert_near(area_of(facets_of("a.obj", bytes_of(text("%sf 1 2 3 4\n", dart)))), 4, 1e-6);
    assert_near(area_of(facets_of("a.obj", bytes_of(text("%sf 1 4 3 2\n", dart)))), 4, 1e-6);
    const char *bracket = "v 0 0 0\nv 0 3 0\nv 0 3 1\nv 0 1 1\nv 0 1 4\nv 0 0 4\nf 1 2 3 4 5 6\n";
    assert_near(area_of(facets_of("a.obj", bytes_of(bracket))), 6, 1e-6);
}

/* Columns of random heights, with corners in the middle of straight edges. The outline starts anywhere. */
static pt_bytes skyline(uint64_t key, double *area) {
    const int columns = 1 + (int)(key % 6);
    FILE *stream = begin_file();
    *area = 0;
    for (int x = 0; x <= columns; x++)
        fprintf(stream, "v %d 0 0\n", x);
    for (int x = columns; x > 0; x--) {
        const int height = 1 + (int)(3 * pt_uniform(key, (uint64_t)x));
        fprintf(stream, "v %d %d 0\nv %d %d 0\n", x, height, x - 1, height);
        *area += height;
    }
    const int corners = 3 * columns + 1;
    fputc('f', stream);
    for (int k = 0; k < corners; k++)
        fprintf(stream, " %d", 1 + (k + (int)(corners * pt_uniform(key, 0))) % corners);
    fputc('\n', stream);
    return end_file(stream);
}

TEST(every_concave_polygon_is_covered_once) {
    for (uint64_t key = 0; key < 300; key++) {
        double area = 0;
        const pt_facets facets = facets_of("a.obj", skyline(key, &area));
        assert_near(area_of(facets), area, 1e-12);
    }
}

/* A face with these points of a slanted plane, in survey coordinates. */
static pt_facets slanted_face(double (*points)[2], int count) {
    FILE *stream = begin_file();
    for (int k = 0; k < count; k++)
        fprintf(stream, "v %.17g %.17g %.17g\n", 5e5 + 0.6 * points[k][0], 4e6 + points[k][1],
                0.8 * points[k][0]);
    fputc('f', stream);
    for (int k = 0; k < count; k++)
        fprintf(stream, " %d", k + 1);
    fputc('\n', stream);
    return facets_of("a.obj", end_file(stream));
}

TEST(a_face_may_have_a_seam_to_a_hole) {
    const double frame[][2] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0},
                               {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    for (int first = 0; first < 20; first++) {
        double points[10][2];
        for (int k = 0; k < 10; k++)
            memcpy(points[first < 10 ? k : 9 - k], frame[(first + k) % 10], sizeof *points);
        assert_near(area_of(slanted_face(points, 10)), 12, 1e-8);
    }
}

TEST(a_ragged_star_uses_all_its_corners) {
    for (int count = 5; count < 20000; count += 1 + count / 3) {
        double(*points)[2] = take((size_t)count, sizeof *points);
        double area = 0;
        for (int k = 0; k < count; k++) {
            const double radius = 1 + 9 * pt_uniform((uint64_t)count, (uint64_t)k);
            points[k][0] = radius * cos(2 * M_PI * k / count);
            points[k][1] = radius * sin(2 * M_PI * k / count);
        }
        for (int k = 0; k < count; k++)
            area +=
                (points[k][0] * points[(k + 1) % count][1] - points[k][1] * points[(k + 1) % count][0]) / 2;
        const pt_facets facets = slanted_face(points, count);
        assert_int_equal(facets.count, count - 2);
        assert_relative(area_of(facets), area, 1e-8);
    }
}

/* Other triangles would give other bits. */
TEST(a_polygon_always_gives_these_triangles) {
    const char *points = "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n";
    const char *const faces[][2] = {{"f 1 2 3 5 6", "f 1 2 3\nf 1 3 5\nf 1 5 6"},
                                    {"f 3 4 5 6 1 2", "f 2 3 4\nf 4 5 6\nf 1 2 4\nf 4 6 1"},
                                    {"f 2 4 6 1", "f 4 6 1\nf 4 1 2"}};
    for (size_t k = 0; k < PT_COUNT_OF(faces); k++)
        assert_reads_as("a.obj", bytes_of(text("%s%s\n", points, faces[k][0])),
                        facets_of("a.obj", bytes_of(text("%s%s\n", points, faces[k][1]))));
}

TEST(repeats_and_triangles_with_no_area_are_dropped_and_slivers_kept) {
    double given[][3][3] = {
        {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},         {{1, 0, 0}, {0, 1, 0}, {-0.0, 0, 0}},
        {{0, 0, 0}, {1, 1, 1}, {3, 3, 3}},         {{0, 0, 0}, {1, 0, 0}, {0.5, 0x1p-30, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, 0}},         {{2, 0, 0}, {2, 0, 0}, {0, 1, 0}},
        {{0, 0, 0}, {1, 0, 0}, {0.5, 0x1p-66, 0}}, {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}};
    double kept[3][3][3];
    memcpy(kept[0], given[0], sizeof kept[0]);
    memcpy(kept[1], given[3], sizeof kept[1]);
    memcpy(kept[2], given[7], sizeof kept[2]);
    assert_reads_as("a.stl", written_stl((pt_facets){.count = PT_COUNT_OF(given), .corners = given}),
                    (pt_facets){.count = 3, .corners = kept});
    assert_refused("flat.stl", written_stl((pt_facets){.count = 1, .corners = &given[2]}),
                   "no triangles with any area");
}

static void assert_every_cut_refused(const char *name, pt_bytes file, size_t from) {
    for (size_t size = file.size - 1; size > from; size--) {
        file.data[size] = '\0';
        assert_refused(name, (pt_bytes){file.data, size}, "cut off");
    }
}

TEST(a_file_cut_off_anywhere_is_refused) {
    assert_every_cut_refused("cut.stl", written_stl(cube()), 0);
    const pt_bytes disguised = written_stl(cube());
    memcpy(disguised.data, "solid ", sizeof "solid ");
    assert_every_cut_refused("cut.stl", disguised, 0);
    assert_every_cut_refused("cut.stl", text_stl((pt_facets){0}, "\n"), 0);
    const pt_bytes two_solids = text_stl(cube(), "\n");
    assert_every_cut_refused("cut.stl", two_solids,
                             (size_t)(strstr(two_solids.data, "\nsolid") - two_solids.data) +
                                 strlen("\nsoli"));
    pt_bytes unended = ply_cube("ascii", "\n");
    unended.data[--unended.size] = '\0';
    assert_reads_near("typed.ply", unended, facets_of("saved.ply", ply_cube("ascii", "\n")));
    assert_every_cut_refused("cut.ply", unended, 0);
    assert_int_equal(facets_of("typed.obj", bytes_of("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3 # lid")).count, 1);
    assert_every_cut_refused("cut.ply", ply_cube("binary_little_endian", "\n"), 0);
    assert_every_cut_refused("cut.ply", ply_cube("binary_big_endian", "\r\n"), 0);
    assert_refused("cut.obj", bytes_of("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 2"), "cut off");
    assert_refused("cut.obj", bytes_of("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nv 1 2"), "cut off");
}

TEST(bad_files_are_refused_by_name_and_cause) {
    const char *stl = "solid\nfacet normal 0 0 1\nvertex 0 0 0\nvertex 1 0 0\n";
    const char *ply = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                      "property float z\nelement face 1\nproperty list uchar int vertex_indices\n"
                      "end_header\n0 0 0\n1 0 0\n";
    const char *const cases[][3] = {
        {"part.step", "ISO-10303-21;", ".stl, .obj or .ply"},
        {"part", "solid", ".stl, .obj or .ply"},
        {"a.stl", "", "empty"},
        {"a.stl", "solid a\nendsolid a\n", "no triangles"},
        {"a.stl", " \n", "cut off"},
        {"a.stl", "solid\nendsolid\nfacet normal 0 0 1\n", "solid is expected"},
        {"a.stl", text("%svertex 0 one 0\nendfacet\nendsolid\n", stl), "a.stl:5: expected a number"},
        {"a.stl", text("%sendfacet\nendsolid\n", stl), "three vertices"},
        {"a.stl", text("%svertex 1 1 0\nvertex 0 1 0\nendfacet\nendsolid\n", stl), "three vertices"},
        {"a.stl", text("%svertex 0 1e39 0\nendfacet\nendsolid\n", stl), "infinite"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles"},
        {"a.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "a.obj:4: a corner's coordinate is NaN"},
        {"a.obj", "v 0 0 0\nv 1.#INF 0 0\n", "a.obj:2: expected a number such as -1.5e-3, not '1.#INF'"},
        {"a.obj", "v 0 0 0\nv1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n", "a.obj:2: expected a space"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3x\n", "a.obj:4: expected the numbers"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 0 1 2\n", "a.obj:4: a face uses a vertex"},
        {"a.obj", "v 0 0 0\nv 4 0 0\nv 0 3 0\nv 2 4 0\nv 4 3 0\nf 1 2 3 4 5\n",
         "a.obj:6: a face crosses itself"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n", "does not have"},
        {"a.obj", "v 0 0 0\nv 5 5\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 4\n", "fewer than three"},
        {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nsurf 0 1 0 1 1 2 3 1\n", "free-form"},
        {"a.ply", text("%s0 1 0\n3 0 1 2\n3 0 2 1\n", ply), "more rows"},
        {"a.ply",
         "ply\nformat ascii 1.0\nelement tristrips 1\nproperty list int int vertex_indices\nend_header\n4 0 "
         "1 2 3\n",
         "strips"},
        {"a.ply", "solid a\n", "not what its name says"},
        {"a.ply", "ply\nformat ascii 1.0\nelement edge 99999999999999\nproperty int a\nend_header\n",
         "cut off"},
        {"a.ply", text("%s0 nan 0\n3 0 1 2\n", ply), "a.ply:13: a corner's coordinate is NaN"},
        {"a.ply", text("%s0 1\n3 0 1 2\n", ply), "a.ply:12: the row has fewer"},
        {"a.ply", text("%s0 1 0 5\n3 0 1 2\n", ply), "a.ply:12: the row has other"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty flat x\nend_header\n0\n",
         "a.ply:4: the header"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n0\n",
         "lack x, y or z"},
        {"a.ply", "ply\nformat ascii 1.0\nelement vertex 1\nproprety float w\nend_header\n0\n",
         "a.ply:4: the header"},
        {"a.ply", text("%s0 1 0\n3 0 1 3\n", ply), "does not have"},
        {"a.ply", text("%s0 1 0\n0\n", ply), "no corners"},
    };
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++)
        assert_refused(cases[k][0], bytes_of(cases[k][1]), cases[k][2]);
    const pt_facets facets = cube();
    const pt_bytes miscounted = written_stl(facets);
    miscounted.data[80] = 3;
    assert_refused("a.stl", miscounted, "damaged");
    miscounted.data[80] = 11;
    assert_refused("a.stl", miscounted, "damaged");
    facets.corners[5][1][2] = INFINITY;
    assert_refused("a.stl", written_stl(facets), "finite");
}

TEST(too_many_triangles_are_refused) {
    const uint32_t count = PT_MAX_TRIANGLES + 1;
    const size_t size = 84 + 50 * (size_t)count;
    char *file = calloc(size + 1, 1); /* only its first page is ever touched */
    if (file == NULL)
        skip();
    else
        memcpy(file + 80, &count, sizeof count);
    assert_refused("huge.stl", (pt_bytes){file, size}, "coarser tolerance");
    free(file);
}

int test_mesh_files(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_stl_gives_the_same_triangles),
        cmocka_unit_test(the_habits_of_old_stl_writers_do_no_harm),
        cmocka_unit_test(decimal_commas_and_fortran_exponents_are_read),
        cmocka_unit_test(text_gives_the_nearest_double),
        cmocka_unit_test(our_own_copy_keeps_every_bit_of_doubles),
        cmocka_unit_test(text_counts_as_rounded_only_where_it_shows_that),
        cmocka_unit_test(an_obj_may_be_typed_loosely),
        cmocka_unit_test(a_binary_file_may_be_padded),
        cmocka_unit_test(binary_ply_data_may_start_like_a_line_end),
        cmocka_unit_test(binary_ply_coordinates_may_be_whole_numbers),
        cmocka_unit_test(a_ply_may_order_its_elements_and_properties_freely),
        cmocka_unit_test(a_whole_obj_needs_no_last_line_end),
        cmocka_unit_test(a_long_obj_that_is_cut_within_a_line_is_refused),
        cmocka_unit_test(a_number_is_never_read_in_part),
        cmocka_unit_test(binary_keeps_every_bit_of_a_large_mesh_and_text_nearly),
        cmocka_unit_test(every_kind_of_ply_gives_the_same_triangles),
        cmocka_unit_test(an_obj_gives_the_faces_of_all_its_objects_and_nothing_else),
        cmocka_unit_test(an_obj_of_quads_gives_the_same_triangles),
        cmocka_unit_test(the_materials_of_an_obj_are_not_opened),
        cmocka_unit_test(polygons_are_covered_once),
        cmocka_unit_test(every_concave_polygon_is_covered_once),
        cmocka_unit_test(a_face_may_have_a_seam_to_a_hole),
        cmocka_unit_test(a_ragged_star_uses_all_its_corners),
        cmocka_unit_test(a_polygon_always_gives_these_triangles),
        cmocka_unit_test(repeats_and_triangles_with_no_area_are_dropped_and_slivers_kept),
        cmocka_unit_test(a_file_cut_off_anywhere_is_refused),
        cmocka_unit_test(bad_files_are_refused_by_name_and_cause),
        cmocka_unit_test(too_many_triangles_are_refused),
    };
    const int failures = cmocka_run_group_tests_name("mesh_files", tests, NULL, NULL);
    pt_arena_free(&arena);
    return failures;
}
