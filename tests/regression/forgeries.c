/* Snapshots that are whole, but hold what no run could have written. The layout is in docs/output.md. */
#include "sim/snapshot/format.h"
#include "tests/regression/subjects.h"
#include "tests/support/trial.h"

#include <xxhash.h>

enum { STEP = 16, LOST = 24, HIGHEST_ID = 32, ORIGIN_STEP = 40, ORIGIN_TIME = 48, LAST_DT = 56, UNIT = 64 };
enum { SCENE_BYTES = 88, EMITTED = 112, REMOVED = 120, HEADER = 160 };

#define FORMAT1 "format1.snap" /* periodic along x; its second and third histories are with flat walls */
#define FORMAT2 "format2.snap" /* four particles, four histories, an emitter, a sink and a mesh */
#define FORMAT3 "format3.snap" /* three particles, four groups and two meshes, at 0.02 s */
#define SHAPES "format3-shapes.snap" /* as format.c describes it */

/* With `size` bytes replaced, and its checksum mended. */
static const char *forged(const char *name, size_t offset, const void *value, size_t size) {
    const pt_bytes file = read_bytes(data_path(name));
    const char *path = scratch_path("forged.snap");
    memcpy(file.data + offset, value, size);
    const uint64_t checksum = XXH3_64bits(file.data, file.size - sizeof checksum);
    memcpy(file.data + file.size - sizeof checksum, &checksum, sizeof checksum);
    remove(path);
    write_bytes(path, file);
    return path;
}

static void check_forgery(const char *name, size_t offset, const void *value, size_t size, const char *part) {
    const char *path = forged(name, offset, value, size);
    assert_contains(refusal_of(path, NULL), text("%s: the snapshot is damaged: %s", path, part));
}

#define FORGE(name, offset, type, value, part) check_forgery(name, offset, &(type){value}, sizeof(type), part)

static size_t first_particle(const char *name) {
    uint64_t scene_bytes = 0;
    memcpy(&scene_bytes, read_bytes(data_path(name)).data + SCENE_BYTES, sizeof scene_bytes);
    return (strcmp(name, FORMAT1) == 0 ? EMITTED : HEADER) + scene_bytes;
}

static size_t first_history(const char *name) {
    return first_particle(name) + 4 * sizeof(pt_particle_record);
}

TEST(an_impossible_header_is_refused) {
    FORGE(FORMAT2, STEP, uint64_t, UINT64_MAX, "its clock");
    FORGE(FORMAT2, ORIGIN_STEP, uint64_t, 2251, "its clock");
    FORGE(FORMAT2, ORIGIN_TIME, double, NAN, "its clock");
    FORGE(FORMAT2, ORIGIN_TIME, double, 1e300, "its clock");
    FORGE(FORMAT2, LAST_DT, double, INFINITY, "its clock");
    FORGE(FORMAT2, HIGHEST_ID, uint64_t, UINT64_MAX, "a count");
    FORGE(FORMAT2, HIGHEST_ID, uint64_t, 4, "a particle"); /* its emitter would give an id twice */
    FORGE(FORMAT2, LOST, uint64_t, UINT64_MAX, "a count");
    FORGE(FORMAT2, EMITTED, uint64_t, UINT64_MAX, "a count");
    FORGE(FORMAT2, REMOVED, uint64_t, UINT64_MAX, "a count");
    FORGE(FORMAT2, UNIT, double, INFINITY, "a unit");
    FORGE(FORMAT2, UNIT, double, 0x1p-42, "a unit");
    FORGE(FORMAT1, UNIT, double, 0.021 * 0x1p-32, "a unit"); /* the period is 0.02 */
}

TEST(an_impossible_particle_is_refused) {
    const size_t particle = first_particle(FORMAT2);
    FORGE(FORMAT2, particle + offsetof(pt_particle_record, velocity), float, INFINITY, "a particle");
    FORGE(FORMAT2, particle + offsetof(pt_particle_record, velocity), float, 1e30F, "a particle");
    FORGE(FORMAT2, particle + offsetof(pt_particle_record, spin), float, NAN, "a particle");
    FORGE(FORMAT2, particle + offsetof(pt_particle_record, radius), float, 1e-30F, "a particle");
    FORGE(FORMAT2, particle + offsetof(pt_particle_record, radius), float, 1, "a unit");
    FORGE(FORMAT2, particle + offsetof(pt_particle_record, id), uint32_t, 2, "a particle");
    FORGE(FORMAT2, particle + offsetof(pt_particle_record, material), uint32_t, 1, "a particle");
    FORGE(FORMAT2, particle + offsetof(pt_particle_record, frozen), uint32_t, 2, "a particle");
    FORGE(FORMAT2, particle, int64_t, INT64_MIN, "a position");
    FORGE(FORMAT1, first_particle(FORMAT1), int64_t, PT_SPAN, "a position");
}

/* As format 2 has it. */
typedef struct old_history {
    uint32_t owner, partner;
    pt_vec3 shear, roll, normal;
} old_history;

TEST(an_impossible_contact_is_refused) {
    const size_t history = first_history(FORMAT2);
    FORGE(FORMAT2, history + offsetof(old_history, owner), uint32_t, 4, "a contact");
    FORGE(FORMAT2, history + offsetof(old_history, partner), uint32_t, 1, "a contact");
    FORGE(FORMAT2, history + offsetof(old_history, partner), uint32_t, 4, "a contact");
    FORGE(FORMAT2, history + offsetof(old_history, partner), uint32_t, UINT32_MAX, "a contact");
    FORGE(FORMAT2, history + offsetof(old_history, shear), float, NAN, "a contact");
    FORGE(FORMAT2, history + offsetof(old_history, normal), float, INFINITY, "a contact");

    /* A flat face has at most one history. */
    const uint32_t again[] = {3, PT_WALL_PARTNER};
    check_forgery(FORMAT1, first_history(FORMAT1) + 2 * offsetof(old_history, roll), again, sizeof again,
                  "a contact");
}

TEST(impossible_equipment_is_refused) {
    const size_t feed = first_history(FORMAT2) + 4 * sizeof(old_history);
    const size_t sink = feed + sizeof(pt_feed);
    FORGE(FORMAT2, feed + offsetof(pt_feed, given.count), uint64_t, UINT64_MAX, "an emitter");
    FORGE(FORMAT2, feed + offsetof(pt_feed, given.mass), double, NAN, "an emitter");
    FORGE(FORMAT2, feed + offsetof(pt_feed, given.shortfall), double, INFINITY, "an emitter");
    FORGE(FORMAT2, feed + offsetof(pt_feed, origin_time), double, -1e300, "an emitter");
    FORGE(FORMAT2, feed + offsetof(pt_feed, origin_amount), double, 1e300, "an emitter");
    FORGE(FORMAT2, sink + 30 * sizeof(int64_t), int64_t, -1, "an emitter or a sink");
    FORGE(FORMAT2, sink + sizeof(pt_exact_sum) + sizeof(uint32_t), float, NAN, "a mesh");
}

/* Where the directory of format 3 has this column. */
static size_t entry_at(const char *snapshot, const char *name) {
    const pt_bytes file = read_bytes(data_path(snapshot));
    size_t at = sizeof(header);
    while (strcmp(file.data + at, name) != 0)
        at += sizeof(entry);
    return at;
}

static entry entry_named(const char *snapshot, const char *name) {
    entry line;
    memcpy(&line, read_bytes(data_path(snapshot)).data + entry_at(snapshot, name), sizeof line);
    return line;
}

#define FORGE_VALUE(name, type, value, part)                                                                 \
    FORGE(FORMAT3, entry_named(FORMAT3, name).offset, type, value, part)
#define FORGE_ENTRY(name, member, type, value)                                                               \
    FORGE(FORMAT3, entry_at(FORMAT3, name) + offsetof(entry, member), type, value, "its column '" name "'")

TEST(impossible_values_in_columns_are_refused) {
    FORGE_VALUE("group", uint32_t, 4, "a field");
    FORGE_VALUE("birth_time", double, 0.0201, "a field");
    FORGE_VALUE("birth_time", double, NAN, "a field");
    FORGE_VALUE("birth_time", double, -INFINITY, "a field");
    FORGE_VALUE("clock.origin_step", uint64_t, 2251, "its clock");
    FORGE_VALUE("ledger.lost", uint64_t, UINT64_MAX, "a count");
    FORGE_VALUE("material", uint32_t, 2, "a particle");
    FORGE_VALUE("history.roll", float, 1e30F, "a contact");
    FORGE_VALUE("emitter.mass", double, -1, "an emitter");
    FORGE_VALUE("triangle.corners", float, NAN, "a mesh");
    FORGE_VALUE("mesh.triangles", uint32_t, 1, "a mesh");
    FORGE_VALUE("mesh.triangles", uint32_t, UINT32_MAX, "a mesh");
}

/* The k-th number of a column. */
#define FORGE_TIE(name, k, type, value, part)                                                                \
    FORGE(SHAPES, entry_named(SHAPES, name).offset + (k) * sizeof(type), type, value, part)

TEST(an_impossible_clump_is_refused) {
    FORGE_TIE("shape", 0, uint32_t, 3, "a clump");
    FORGE_TIE("shape", 0, uint32_t, 2, "a clump"); /* a pellet is loose spheres */
    FORGE_TIE("shape", 2, uint32_t, 0, "a clump"); /* a sphere has no momentum but its spin */
    FORGE_TIE("orientation", 0, float, 0.5F, "a clump");
    FORGE_TIE("orientation", 1, float, NAN, "a field");
    FORGE_TIE("momentum", 0, float, INFINITY, "a field");
    FORGE_TIE("momentum", 0, float, 1e30F, "a clump");
    FORGE_TIE("history.members", 0, uint32_t, 0, "a contact");
    FORGE_TIE("history.members", 0, uint32_t, 2, "a contact"); /* out of order */
    FORGE_TIE("history.members", 1, uint32_t, 3, "a contact");
    FORGE_TIE("history.members", 3, uint32_t, 1, "a contact"); /* of a wall */
}

TEST(an_impossible_bond_is_refused) {
    FORGE_TIE("bond.pair", 1, uint32_t, 3, "a bond");
    FORGE_TIE("bond.pair", 2, uint32_t, 1, "a bond");
    FORGE_TIE("bond.pair", 4, uint32_t, 6, "a bond"); /* the higher first */
    FORGE_TIE("bond.pair", 6, uint32_t, 8, "a bond");
    FORGE_TIE("bond.law", 0, uint32_t, 3, "a bond");
    FORGE_TIE("bond.rest", 0, int32_t, 0, "a bond");
    FORGE_TIE("bond.turn", 0, float, NAN, "a bond");
    FORGE_TIE("bond.turn", 0, float, 2, "a bond");
    FORGE_TIE("bond_law.broken", 0, uint64_t, UINT64_MAX, "a bond");
    FORGE_TIE("rows.bond", 0, uint64_t, 3, "its column 'bond.pair'");
    FORGE_TIE("rows.crack", 0, uint64_t, (uint64_t)1 << 56, "a count of rows");
}

TEST(an_impossible_crack_is_refused) {
    FORGE_TIE("crack.pair", 0, uint32_t, 2, "a bond"); /* a frozen owner */
    FORGE_TIE("crack.pair", 2, uint32_t, 6, "a bond");
    FORGE_TIE("crack.pair", 2, uint32_t, 5, "a bond"); /* which only one of the two would feel */
    FORGE_TIE("crack.size", 0, float, 0, "a bond");
    FORGE_TIE("crack.size", 0, float, 1.5F, "a bond");
    FORGE_TIE("crack.size", 0, float, 0.5F, "a bond"); /* and 1 on its other side */
    FORGE_TIE("crack.shear", 0, float, NAN, "a bond");
    const uint32_t cracked[] = {6, 0, 7, 0};
    check_forgery(SHAPES, entry_named(SHAPES, "bond.pair").offset + sizeof cracked, cracked, sizeof cracked,
                  "a bond");
}

TEST(a_column_of_the_wrong_shape_is_refused) {
    FORGE_ENTRY("radius", type, uint32_t, PT_UINT32);
    FORGE_ENTRY("radius", unit, char, 'k');
    FORGE_ENTRY("spin", width, uint64_t, 1);
    FORGE_ENTRY("group", count, uint64_t, 2);
    FORGE_ENTRY("clock.step", count, uint64_t, 0);
    FORGE_ENTRY("position", offset, uint64_t, UINT64_MAX);
    FORGE_ENTRY("position", offset, uint64_t, read_bytes(data_path(FORMAT3)).size - 79);
    FORGE_VALUE("rows.history", uint64_t, 2, "its column 'history.owner'");
    FORGE_VALUE("rows.sink", uint64_t, (uint64_t)1 << 56, "a count of rows");
    FORGE(FORMAT3, offsetof(header, column_count), uint64_t, UINT64_MAX, "it is cut off");
    check_forgery(FORMAT3, entry_at(FORMAT3, "frozen"), "material", sizeof "material",
                  "its column 'material'");
}

TEST(an_unknown_column_is_skipped_unless_it_is_required) {
    entry line = entry_named(FORMAT3, "birth_time");
    strcpy(line.name, "charge");
    line.type = 99;
    assert_contains(refusal_of(forged(FORMAT3, entry_at(FORMAT3, "birth_time"), &line, sizeof line), NULL),
                    "needs a newer version of particles, for its column 'charge'");
    line.required = false;
    pt_scene *scene = load_file(forged(FORMAT3, entry_at(FORMAT3, "birth_time"), &line, sizeof line), NULL);
    assert_near(pt_birth_time_at(&scene->state.fields, 2), 0, 0);
    assert_int_equal(pt_group_at(&scene->state.fields, 2), 3);
    pt_scene_free(scene);
}

static pt_comparison compare_with_forged(const char *snapshot, const char *column, size_t at,
                                         const void *value, size_t size) {
    pt_scene *sound = load_file(data_path(snapshot), NULL);
    pt_scene *changed =
        load_file(forged(snapshot, entry_named(snapshot, column).offset + at, value, size), NULL);
    pt_comparison comparison;
    MUST(pt_compare, sound, changed, -1, &comparison);
    pt_scene_free(sound);
    pt_scene_free(changed);
    return comparison;
}

TEST(a_change_in_a_field_or_a_history_is_a_difference) {
    assert_contains(compare_with_forged(FORMAT3, "group", 0, &(uint32_t){2}, 4).report,
                    "particle 1 differs in its group");
    assert_contains(compare_with_forged(FORMAT3, "birth_time", 16, &(double){0}, 8).report,
                    "particle 5 differs in its birth_time");
    assert_false(compare_with_forged(FORMAT3, "birth_time", 0, &(double){-1}, 8).same);
    assert_false(compare_with_forged(FORMAT3, "history.roll", 8, &(float){0x1p-149F}, 4).same);
    assert_true(compare_with_forged(FORMAT3, "history.roll", 8, &(float){-0.0F}, 4).same);
}

TEST(a_change_in_a_bond_or_a_member_is_a_difference) {
    assert_false(compare_with_forged(SHAPES, "bond.rest", 4, &(int32_t){1}, 4).same);
    assert_contains(compare_with_forged(SHAPES, "bond.turn", 20, &(float){1e-30F}, 4).report,
                    "the bond of particles 4 and 5 differs");
    assert_contains(compare_with_forged(SHAPES, "bond.law", 0, &(uint32_t){0}, 4).report,
                    "the bond 'weld' of particles 1 and 2 is only in the first");
    assert_contains(compare_with_forged(SHAPES, "crack.shear", 8, &(float){1.611079e-9F}, 4).report,
                    "particle 6 differs in the contact that a broken bond has left");
    assert_contains(compare_with_forged(SHAPES, "bond_law.broken", 8, &(uint64_t){2}, 8).report,
                    "the counts of broken bonds 'crust' differ");
    assert_false(compare_with_forged(SHAPES, "history.members", 4, &(uint32_t){2}, 4).same);
}

int test_forgeries(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impossible_header_is_refused),
        cmocka_unit_test(an_impossible_particle_is_refused),
        cmocka_unit_test(an_impossible_contact_is_refused),
        cmocka_unit_test(impossible_equipment_is_refused),
        cmocka_unit_test(impossible_values_in_columns_are_refused),
        cmocka_unit_test(an_impossible_clump_is_refused),
        cmocka_unit_test(an_impossible_bond_is_refused),
        cmocka_unit_test(an_impossible_crack_is_refused),
        cmocka_unit_test(a_column_of_the_wrong_shape_is_refused),
        cmocka_unit_test(an_unknown_column_is_skipped_unless_it_is_required),
        cmocka_unit_test(a_change_in_a_field_or_a_history_is_a_difference),
        cmocka_unit_test(a_change_in_a_bond_or_a_member_is_a_difference),
    };
    return cmocka_run_group_tests_name("forgeries", tests, NULL, NULL);
}
