/* Snapshots that are whole, but hold what no run could have written. The layout is in docs/output.md. */
#include "sim/scene/scene.h"
#include "tests/regression/subjects.h"
#include "tests/support/trial.h"

#include <xxhash.h>

enum { STEP = 16, LOST = 24, HIGHEST_ID = 32, ORIGIN_STEP = 40, ORIGIN_TIME = 48, LAST_DT = 56, UNIT = 64 };
enum { SCENE_BYTES = 88, EMITTED = 112, REMOVED = 120, HEADER = 160 };

#define FORMAT1 "format1.snap" /* periodic along x; its second and third histories are with flat walls */
#define FORMAT2 "format2.snap" /* four grains, four histories, an emitter, a sink and a mesh */

/* With `size` bytes replaced, and its checksum mended. */
static void check_forgery(const char *name, size_t offset, const void *value, size_t size, const char *part) {
    const pt_bytes file = read_bytes(data_path(name));
    const char *path = scratch_path("forged.snap");
    memcpy(file.data + offset, value, size);
    const uint64_t checksum = XXH3_64bits(file.data, file.size - sizeof checksum);
    memcpy(file.data + file.size - sizeof checksum, &checksum, sizeof checksum);
    remove(path);
    write_bytes(path, file);
    assert_contains(refusal_of(path, NULL), text("%s: the snapshot is damaged: %s", path, part));
}

#define FORGE(name, offset, type, value, part) check_forgery(name, offset, &(type){value}, sizeof(type), part)

static size_t first_grain(const char *name) {
    uint64_t scene_bytes = 0;
    memcpy(&scene_bytes, read_bytes(data_path(name)).data + SCENE_BYTES, sizeof scene_bytes);
    return (strcmp(name, FORMAT1) == 0 ? EMITTED : HEADER) + scene_bytes;
}

static size_t first_history(const char *name) {
    return first_grain(name) + 4 * sizeof(pt_particle_record);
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
    const size_t grain = first_grain(FORMAT2);
    FORGE(FORMAT2, grain + offsetof(pt_particle_record, velocity), float, INFINITY, "a particle");
    FORGE(FORMAT2, grain + offsetof(pt_particle_record, velocity), float, 1e30F, "a particle");
    FORGE(FORMAT2, grain + offsetof(pt_particle_record, spin), float, NAN, "a particle");
    FORGE(FORMAT2, grain + offsetof(pt_particle_record, radius), float, 1e-30F, "a particle");
    FORGE(FORMAT2, grain + offsetof(pt_particle_record, radius), float, 1, "a unit");
    FORGE(FORMAT2, grain + offsetof(pt_particle_record, id), uint32_t, 2, "a particle");
    FORGE(FORMAT2, grain + offsetof(pt_particle_record, material), uint32_t, 1, "a particle");
    FORGE(FORMAT2, grain + offsetof(pt_particle_record, frozen), uint32_t, 2, "a particle");
    FORGE(FORMAT2, grain, int64_t, INT64_MIN, "a position");
    FORGE(FORMAT1, first_grain(FORMAT1), int64_t, PT_SPAN, "a position");
}

TEST(an_impossible_contact_is_refused) {
    const size_t history = first_history(FORMAT2);
    FORGE(FORMAT2, history + offsetof(pt_stored_history, owner), uint32_t, 4, "a contact");
    FORGE(FORMAT2, history + offsetof(pt_stored_history, partner), uint32_t, 1, "a contact");
    FORGE(FORMAT2, history + offsetof(pt_stored_history, partner), uint32_t, 4, "a contact");
    FORGE(FORMAT2, history + offsetof(pt_stored_history, partner), uint32_t, UINT32_MAX, "a contact");
    FORGE(FORMAT2, history + offsetof(pt_stored_history, values.shear), float, NAN, "a contact");
    FORGE(FORMAT2, history + offsetof(pt_stored_history, normal), float, INFINITY, "a contact");

    /* A flat face has room for one history. */
    const uint32_t again[] = {3, PT_WALL_PARTNER};
    check_forgery(FORMAT1, first_history(FORMAT1) + 2 * offsetof(pt_stored_history, values.roll), again,
                  sizeof again, "a contact");
}

TEST(impossible_equipment_is_refused) {
    const size_t feed = first_history(FORMAT2) + 4 * sizeof(pt_stored_history);
    const size_t sink = feed + sizeof(pt_feed);
    FORGE(FORMAT2, feed + offsetof(pt_feed, given.count), uint64_t, UINT64_MAX, "an emitter");
    FORGE(FORMAT2, feed + offsetof(pt_feed, given.mass), double, NAN, "an emitter");
    FORGE(FORMAT2, feed + offsetof(pt_feed, given.shortfall), double, INFINITY, "an emitter");
    FORGE(FORMAT2, feed + offsetof(pt_feed, origin_time), double, -1e300, "an emitter");
    FORGE(FORMAT2, feed + offsetof(pt_feed, origin_amount), double, 1e300, "an emitter");
    FORGE(FORMAT2, sink + 30 * sizeof(int64_t), int64_t, -1, "an emitter or a sink");
    FORGE(FORMAT2, sink + sizeof(pt_exact_sum) + sizeof(uint32_t), float, NAN, "a mesh");
}

int test_forgeries(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impossible_header_is_refused),
        cmocka_unit_test(an_impossible_particle_is_refused),
        cmocka_unit_test(an_impossible_contact_is_refused),
        cmocka_unit_test(impossible_equipment_is_refused),
    };
    return cmocka_run_group_tests_name("forgeries", tests, NULL, NULL);
}
