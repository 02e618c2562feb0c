/* Reading and writing the CSV of a flow. */
#include "sim/base/numbers.h"
#include "sim/scene/flow_file.h"
#include "tests/support/harness.h"
#include "tests/unit/subjects.h"

#define ROWS "0,2,5,1,2,3\n0.5,2,5,4,5,6\n0,3,5,7,8,9\n0.5,3,5,-1.5,0,0.25\n"

static pt_scene scene = {.folder = ""};
static pt_error error;

static bool try_bytes(pt_bytes content, pt_flow_grid *grid) {
    const pt_node file = {.kind = PT_NODE_TEXT, .text = scratch_path("flow.csv"), .where = {"scene", 1}};
    write_bytes(file.text, content);
    return pt_read_flow_file(&scene, &file, grid, &error);
}

static pt_bytes bytes_of(const char *content) {
    return (pt_bytes){(char *)content, strlen(content)};
}

static pt_flow_grid grid_in(pt_bytes content) {
    pt_flow_grid grid;
    if (!try_bytes(content, &grid))
        fail_msg("%s", error.message);
    return grid;
}

static pt_flow_grid grid_of(const char *content) {
    return grid_in(bytes_of(content));
}

static void assert_refused(pt_bytes content, const char *message) {
    pt_flow_grid grid;
    assert_false(try_bytes(content, &grid));
    assert_int_equal(error.status, PT_BAD_INPUT);
    assert_contains(error.message, text("flow.csv%s", message));
}

static void assert_same_grid(pt_flow_grid a, pt_flow_grid b) {
    assert_memory_equal(a.points, b.points, sizeof a.points);
    assert_memory_equal(a.min, b.min, sizeof a.min);
    assert_memory_equal(a.max, b.max, sizeof a.max);
    for (size_t k = 0; k < pt_flow_point_count(&a); k++)
        assert_memory_equal(&a.at[k].velocity, &b.at[k].velocity, sizeof(pt_vec3));
}

static const pt_flow_point points_of_rows[] = {{{1, 2, 3}}, {{4, 5, 6}}, {{7, 8, 9}}, {{-1.5F, 0, 0.25F}}};
static const pt_flow_grid grid_of_rows = {{0, 2, 5}, {0.5, 3, 5}, {2, 2, 1}, points_of_rows};

TEST(the_usual_headings_are_known) {
    static const char *const headers[] = {
        "",
        PT_FLOW_HEADER,
        "X,Y,Z,U,V,W\n",
        "x,y,z,Ux,Uy,Uz\n",
        "\"Points:0\",\"Points:1\",\"Points:2\",\"U:0\",\"U:1\",\"U:2\"\n",
        "Points_0,Points_1,Points_2,U_0,U_1,U_2\n",
        " x-coordinate, y-coordinate, z-coordinate, x-velocity, y-velocity, z-velocity\n",
        "x (m),y_m,z [m],u (m/s),v_m_s,U_z in m/s\n",
        "# x,y,z,u,v,w\n"};
    for (size_t k = 0; k < PT_COUNT_OF(headers); k++)
        assert_same_grid(grid_of(text("%s" ROWS, headers[k])), grid_of_rows);
}

TEST(a_file_may_be_saved_in_other_ways) {
    static const char *const files[] = {
        "\uFEFFRun "
        "7\r\n\r\nx;y;z;vx;vy;vz\r\n0;2;5;1;2;3\r\n;;;;;\r\n0,5;2;5;4;5;6\r\n0;3;5;7;8;9\r\n0,5;3;5;-1,5;0;0,"
        "25",
        "w p v zone u z y x\n0.25 nan -0 a -1.5 5 3 0.5\n3 1 2 a 1 5 2 -0\n9\t1  8 b 7 5 3 0\n6 1 5 b 4 5 2 "
        "0.5\n",
        "x\ty\tz\tu\tv\tw\nmm\tcm\tm\tmm/s\tcm/s\tm/s\n0\t200\t5\t1000\t200\t3\n500\t200\t5\t4000\t500\t6\n"
        "0\t300\t5\t7000\t800\t9\n500\t300\t5\t-1500\t0\t0.25\n",
        ROWS ROWS};
    for (size_t k = 0; k < PT_COUNT_OF(files); k++)
        assert_same_grid(grid_of(files[k]), grid_of_rows);

    char wide[2 * sizeof ROWS] = "\xFF\xFE";
    for (size_t k = 0; k < strlen(ROWS); k++)
        wide[2 + 2 * k] = ROWS[k];
    assert_same_grid(grid_in((pt_bytes){wide, sizeof wide}), grid_of_rows);
}

TEST(one_row_is_a_grid) {
    assert_same_grid(grid_of("7,8,9,1,2,3\n"),
                     (pt_flow_grid){{7, 8, 9}, {7, 8, 9}, {1, 1, 1}, points_of_rows});
}

enum { NX = 31, NY = 4, NZ = 3, POINTS = NX * NY * NZ };

/* The velocity of a point is its three indices. x and y have three decimals, and z has noise. */
static pt_flow_grid rounded_grid(uint64_t seed) {
    const char *rows[POINTS];
    for (uint32_t k = 0; k < POINTS; k++) {
        const uint32_t at[3] = {k % NX, k / NX % NY, k / (NX * NY)};
        rows[k] = text("%.3f,%.3f,%.17g,%u,%u,%u\n", at[0] / 30.0, at[1] / 3.0,
                       at[2] - 1.0 + 1e-7 * pt_uniform(1, k), at[0], at[1], at[2]);
    }
    shuffle(rows, POINTS, sizeof *rows, seed);
    const size_t size = (size_t)64 * POINTS;
    char *content = take(size, 1);
    for (size_t k = 0; k < POINTS; k++)
        pt_append(content, size, "%s", rows[k]);
    return grid_of(content);
}

TEST(rounded_coordinates_in_any_order_give_one_grid) {
    const pt_flow_grid grid = rounded_grid(1);
    assert_memory_equal(grid.points, ((uint32_t[]){NX, NY, NZ}), sizeof grid.points);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(grid.min[axis], axis == 2 ? -1 : 0, 1e-7);
        assert_near(grid.max[axis], 1, 1e-7);
    }
    for (size_t k = 0; k < POINTS; k++) {
        const pt_vec3 at = grid.at[k].velocity;
        assert_int_equal((size_t)(at.x + NX * (at.y + NY * at.z)), k);
    }
    for (uint64_t seed = 2; seed < 6; seed++)
        assert_same_grid(rounded_grid(seed), grid);
}

TEST(noise_does_not_make_a_plane_thick) {
    assert_same_grid(grid_of("0,0,1e-19,1,2,3\n1,0,-2e-19,4,5,6\n2,0,0,7,8,9\n"),
                     (pt_flow_grid){{0, 0, 0}, {2, 0, 0}, {3, 1, 1}, points_of_rows});
}

TEST(a_written_grid_reads_back_to_the_same_bits) {
    pt_flow_point *points = take(POINTS, sizeof *points);
    for (uint64_t k = 0; k < POINTS; k++)
        points[k].velocity = (pt_vec3){(float)pt_gaussian(k), (float)(1e-40 * pt_uniform(2, k)),
                                       (float)(1e9 * pt_uniform(3, k))};
    const pt_flow_grid grids[] = {{{-0.1, 1 / 3.0, 5e6}, {0.7, M_PI, 5e6 + 0.1}, {NX, NY, NZ}, points},
                                  {{0.1, -1e-5, 0}, {0.1, 3e-5, 0}, {1, POINTS, 1}, points}};
    for (size_t k = 0; k < PT_COUNT_OF(grids); k++) {
        FILE *stream = fopen(scratch_path("written.csv"), "wb");
        assert_non_null(stream);
        pt_write_flow_file(&grids[k], stream);
        assert_int_equal(fclose(stream), 0);
        const pt_bytes written = read_bytes(scratch_path("written.csv"));
        assert_memory_equal(written.data, PT_FLOW_HEADER, strlen(PT_FLOW_HEADER));
        assert_same_grid(grid_in(written), grids[k]);
    }
}

TEST(a_bad_file_is_refused_with_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"", ":1: has no point"},
        {PT_FLOW_HEADER, ":1: has no point"},
        {"x,y,u,v\n0,0,1,1\n", ":1: expected a header with x, y, z, vx, vy and vz"},
        {"x,y,z,U,Ux,Uy,Uz\n0,0,0,1,1,0,0\n", ":1: there are two columns for vx: 'u' and 'ux'"},
        {"x,y,z,u (ft/s),v,w\n" ROWS, ":1: u: expected the unit m/s"},
        {"x_mm,y_mm,z_mm,u,v,w\n" ROWS, ":1: x has a unit, but u has none"},
        {"# speeds in cm/s\n" ROWS, ":1: this row mentions the unit 'cm/s'"},
        {"0,0,0,1,2,3,4\n", ":1: this row has 7 cells"},
        {ROWS "1,2,5,nan,0,0\n", ":5: vx: expected a number, but found 'nan'"},
        {ROWS "1,2,inf,0,0,0\n", ":5: z: expected a number, but found 'inf'"},
        {ROWS "1,2,5,0,0\n", ":5: vz: expected a number"},
        {ROWS "1,2,5,0,1e300,0\n", ":5: vy must be a number from"},
        {"0;0;0;1,250;0;0\n", ":1: '1,250' may have a decimal mark or a thousands separator"},
        {ROWS "1.8,2,5,0,0,0\n1,2,5,0,0,0\n", ":5: the grid is uneven: x steps from 1 to 1.8 m"},
        {ROWS "0,2.9,5,0,0,0\n0,4,5,0,0,0\n", ":5: the grid is uneven: y steps from 2.9 to 3 m"},
        {ROWS "500,2,5,0,0,0\n1,2,5,0,0,0\n", ":5: the grid is uneven: x steps from 1 to 500 m"},
        {ROWS "1,2,5,0,0,0\n", ": the grid of 3 by 2 by 1 points has no row for x = 1, y = 3, z = 5 m"},
        {ROWS "1,2,5,0,0,0\n1,2,5,0,0,0\n", ": the grid of 3 by 2 by 1 points has no row for x = 1, y = 3"},
        {"0,0,0,0,0,0\n1,1,1,0,0,0\n2,2,2,0,0,0\n",
         ": the grid of 3 by 3 by 3 points has no row for x = 1, y = 0"},
        {ROWS "0.5,2,5,4,5,7\n", ":5: the point at x = 0.5, y = 2, z = 5 m has another velocity on line 2"}};
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++)
        assert_refused(bytes_of(cases[k][0]), cases[k][1]);
}

/* No row would parse. */
TEST(too_many_rows_are_refused_before_any_is_read) {
    const size_t size = strlen(PT_FLOW_HEADER) + 2 * ((size_t)PT_MOST_FLOW_POINTS + 1);
    char *content = take(size + 1, 1);
    pt_append(content, size, PT_FLOW_HEADER);
    for (size_t k = strlen(PT_FLOW_HEADER); k < size; k += 2) {
        content[k] = '0';
        content[k + 1] = '\n';
    }
    assert_refused((pt_bytes){content, size}, ":16777218: there are more than the limit of 16777216 points");
}

int test_flow_files(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_headings_are_known),
        cmocka_unit_test(a_file_may_be_saved_in_other_ways),
        cmocka_unit_test(one_row_is_a_grid),
        cmocka_unit_test(rounded_coordinates_in_any_order_give_one_grid),
        cmocka_unit_test(noise_does_not_make_a_plane_thick),
        cmocka_unit_test(a_written_grid_reads_back_to_the_same_bits),
        cmocka_unit_test(a_bad_file_is_refused_with_its_line_and_cause),
        cmocka_unit_test(too_many_rows_are_refused_before_any_is_read),
    };
    const int failures = cmocka_run_group_tests_name("flow_files", tests, NULL, NULL);
    pt_arena_free(&scene.arena);
    return failures;
}
