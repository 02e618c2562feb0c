/* The CSV that a wall's path follows, as users save and type it. */
#include "sim/scene/pose_file.h"
#include "tests/regression/subjects.h"
#include "tests/support/trial.h"

typedef struct reading {
    bool is_read;
    pt_given_pose rows[2]; /* the first ones */
    size_t count;
    pt_error error;
} reading;

static reading read_file(pt_bytes content) {
    pt_scene scene = {.folder = ""};
    const pt_node file = {.kind = PT_NODE_TEXT, .text = scratch_path("poses.csv")};
    reading got = {0};
    pt_given_pose *rows = NULL;
    write_bytes(file.text, content);
    got.is_read = pt_read_pose_file(&scene, &file, &rows, &got.count, &got.error);
    for (size_t k = 0; got.is_read && k < got.count && k < PT_COUNT_OF(got.rows); k++)
        got.rows[k] = rows[k];
    pt_arena_free(&scene.arena);
    return got;
}

static reading read_text(const char *content) {
    return read_file((pt_bytes){(char *)content, strlen(content)});
}

static void check_second(reading got, pt_given_pose expected) {
    if (!got.is_read)
        give_up("%s", got.error.message);
    assert_int_equal(got.count, 2);
    assert_near(got.rows[1].time, expected.time, 1e-15);
    for (int k = 0; k < 3; k++)
        assert_near(got.rows[1].shift[k], expected.shift[k], 1e-15);
    for (int k = 0; k < 4; k++)
        assert_near(got.rows[1].turn[k], expected.turn[k], 1e-15);
}

TEST(every_spelling_gives_the_same_poses) {
    static const char *const files[] = {
        "time,x,y,z\n0,0,0,0\n1.5,0.25,0,-2\n",
        "Z,T,X\n0,0,0\n-2,1.5,0.25",
        "\uFEFFtime;x;z;\r\n0;0;0;\r\n;;;\r\n\r\n1,5;0,25;-2;\r\n",
        "\"time\",\"x\",\"z\"\r\"0\",\"0\",\"0\"\r\"1,5\", \"0,25\" ,-2\r",
        "Gate: x and z over time\n\ntime\tx\tz\n0\t0\t0\n# it opens\n1.5\t0.25\t-2\n",
        "# t [ms]  x [mm]  z [cm]\n0 0 0\n  1500\t250  -200\n",
        "time (ms),x_mm,z in cm\n0,0,0\n1500,250,-200\n",
        "time,x,z\nms,[mm],m\n0,0,0\n1500,250,-2\n",
        "min,mm,m\ntime,x,z\n0,0,0\n0.025,250,-2\n",
        ",frame,time,x,z,stage\n0,1,0,0,0,shut\n1,2,1.5,0.25,-2\n",
        "time,x,z\n0,0,0\n0,0,0\n1.5,0.25,-2\n1.5,0.25,-2\n",
        "0,0,0,0\n1.5,0.25,0,-2\n",
        "The gate\n0,0;0,0;0,0;0,0\n1,5;0,25;0;-2\n",
        "0 0 0 0 1 0 0 0\n1.5 0.25 0 -2 1 0 0 0\n"};
    for (size_t k = 0; k < PT_COUNT_OF(files); k++)
        check_second(read_text(files[k]), (pt_given_pose){1.5, {0.25, 0, -2}, {1, 0, 0, 0}});
}

TEST(utf16_needs_its_byte_order_mark) {
    static const uint16_t wide[] = u"\uFEFFt\trz [\u00B0]\r\n0\t90\r\n1\t180\r\n";
    check_second(read_file((pt_bytes){(char *)wide, sizeof wide - 2}),
                 (pt_given_pose){1, .turn = {0, 0, 0, 1}});
    assert_contains(read_file((pt_bytes){(char *)(wide + 1), sizeof wide - 4}).error.message, "not UTF-8");
}

TEST(angles_turn_about_the_fixed_x_then_y_then_z) {
    check_second(read_text("t,ry,rx\n0,0,0\n1,90,90\n"), (pt_given_pose){1, .turn = {0.5, 0.5, 0.5, -0.5}});
    check_second(read_text("t,ry,rz\n0,0,0\n1,90,90\n"), (pt_given_pose){1, .turn = {0.5, -0.5, 0.5, 0.5}});
    check_second(read_text("t,rz [rad]\n0,0\n1,1\n"), (pt_given_pose){1, .turn = {cos(0.5), 0, 0, sin(0.5)}});
}

TEST(a_quaternion_is_normalised) {
    check_second(read_text("t,qx,qy,qz,qw\n0,0,0,0,1\n1,0.603,0,0,0.804\n"),
                 (pt_given_pose){1, .turn = {0.8, 0.6, 0, 0}});
}

TEST(a_refusal_names_the_line_and_the_cause) {
    static const char *const cases[][2] = {
        {"", "1: expected a header with time"},
        {"x,y,z\n0,0,0\n", "1: expected a header with time"},
        {"0,0,0\n", "1: expected a header with time"},
        {"\nZeit,a,b,c\n0,0,0,0\n", "2: expected a header with time"},
        {"0,O,0,0\n1,0,0,0\n", "1: expected a header with time"},
        {"t,x\n", "1: there is no pose"},
        {"t,angle\n0,0\n", "1: the header has no column of a pose; the columns are time and"},
        {"t,x,roll\n0,0,0\n", "1: 'roll' is no known column"},
        {"t,y,pos_x [mm]\n0,0,0\n", "1: 'pos_x [mm]' is no known column"},
        {"t,x,X\n0,0,0\n", "1: there are two columns for 'x'"},
        {"t,qx,qy,qz\n0,0,0,0\n", "1: a quaternion needs all"},
        {"t,qw,qx,qy,qz,rx\n0,1,0,0,0,0\n", "1: the turn is given both"},
        {"t,qw,qx,qy,qz\n0,1.02,0,0,0\n", "2: the quaternion qw, qx, qy, qz has the length 1.02"},
        {"t,rz\n0,350\n1,0\n", "3: rz goes from 350 to 0 degrees"},
        {"t,rx (rad)\n0,0\n1,3.141592653589793\n", "3: rx goes from 0 to 180 degrees"},
        {"t,x\n1,0\n1,2\n", "3: times must rise"},
        {"t,x\n0,nan\n", "2: x: expected a number"},
        {"t,x\n0,2e12\n", "2: x: expected a number"},
        {"t,x,y\n0,,1\n", "2: x: expected a number"},
        {"t,x\n0,5,1,5\n", "2: this row has 4 cells, but line 1 has 2; are there decimal commas"},
        {"t;x\n0;1,200\n", "2: '1,200' may have a decimal mark or a thousands separator"},
        {"t;x\n0;0,5\n1;1.200\n", "3: numbers have a decimal point"},
        {"0,1\nt,x\n1,2\n", "1: this row is above the header"},
        {"t,a,x,b\n0,,1\nt,a,x,b\n1,,2\n", "2: this row is above the header"},
        {"t,x [ft]\n0,0\n", "1: x: expected the unit m,"},
        {"t,x\nh,m\n0,0\n", "2: time: expected the unit s,"},
        {"t,x [m]\ns,mm\n0,0\n", "2: this row gives x in 'mm'"},
        {"t,x [mm],y\n0,0,0\n", "1: x has a unit, but y has none"},
        {"Angles in radians\nt,rz\n0,0\n", "1: this row mentions the unit 'radians'"},
        {"t,x\n0,0\n# times in ms\n", "3: this row mentions the unit 'ms'"},
        {"t,x,all in mm\n0,0\n", "1: this row mentions the unit 'mm'"},
        {"t,x,unit\n0,0,mm\n", "2: this row mentions the unit 'mm'"}};
    for (size_t k = 0; k < PT_COUNT_OF(cases); k++) {
        const reading got = read_text(cases[k][0]);
        assert_contains(got.error.message, text("poses.csv:%s", cases[k][1]));
        assert_false(got.is_read);
    }
}

TEST(the_rows_have_a_limit) {
    enum { ROW = sizeof "000000,0\n" - 1 };
    pt_bytes file = {take(PT_MOST_POSES + 2, ROW), 0};
    file.size = (size_t)sprintf(file.data, "t,x\n");
    for (int k = 0; k <= PT_MOST_POSES; k++)
        file.size += (size_t)sprintf(file.data + file.size, "%06d,0\n", k);
    assert_contains(read_file(file).error.message, "poses.csv:200002: there are more than 200000 poses");
    file.size -= ROW;
    assert_int_equal(read_file(file).count, PT_MOST_POSES);
}

int test_pose_files(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_poses),
        cmocka_unit_test(utf16_needs_its_byte_order_mark),
        cmocka_unit_test(angles_turn_about_the_fixed_x_then_y_then_z),
        cmocka_unit_test(a_quaternion_is_normalised),
        cmocka_unit_test(a_refusal_names_the_line_and_the_cause),
        cmocka_unit_test(the_rows_have_a_limit),
    };
    return cmocka_run_group_tests_name("pose_files", tests, NULL, NULL);
}
