/* The snapshot file itself. The samples stand for the files that users have kept, so they are never renewed.
 */
#include "sim/snapshot/snapshot.h"
#include "tests/regression/subjects.h"
#include "tests/support/trial.h"

#define FORMAT1 "format1.snap"
#define FORMAT2 "format2.snap"
#define FORMAT3 "format3.snap"

TEST(format_1_keeps_its_scene) {
    pt_scene *scene = load_file(data_path(FORMAT1), NULL);
    const pt_scene_info *info = pt_scene_describe(scene);
    assert_null(pt_scene_warning(scene, 0));
    assert_string_equal(info->model, "hertz");
    assert_int_equal(info->step, 500);
    assert_near(info->dt, 1e-5, 0);
    assert_relative(info->time, 0.005, 1e-15);
    assert_int_equal(info->particles, 4);
    assert_int_equal(info->frozen, 1);
    assert_relative(info->mass, 1.097463e-4, 1e-6);
    assert_int_equal(info->material_count, 2);
    assert_string_equal(info->materials[0].name, "sand");
    assert_string_equal(info->materials[1].name, "bead");
    assert_int_equal(info->wall_count, 2);
    assert_string_equal(info->wall_names[0], "floor");
    assert_string_equal(info->wall_names[1], "block");

    const pt_model *model = &scene->model;
    assert_memory_equal(model->gravity, ((const double[]){1, 0, -9.81}), sizeof model->gravity);
    assert_true(scene->periodic[0] && !scene->periodic[1] && !scene->periodic[2]);
    assert_true(model->laws[0].friction == 0.5F && model->laws[1].friction == 0.4F &&
                model->laws[3].friction == 0.2F);
    assert_near(model->laws[3].tangential_damping, 1, 0);
    assert_true(model->walls[0].shape == PT_PLANE && model->walls[1].shape == PT_BOX);
    assert_int_equal(model->walls[1].material, 1);
    assert_near(model->walls[1].torque_about[0], 0.014, 0);
    pt_scene_free(scene);
}

TEST(format_1_keeps_its_state) {
    static const pt_particle_record particles[] = {
        {{1073741824, 0, 68719477}, {0, 0, 0}, {0, 0, 0}, 0.002F, 1, 0, 1},
        {{1075666888, 296, 274771508},
         {0.00365690375F, 2.53843041e-06F, -2.57492356e-05F},
         {0.00629747938F, 3.46499443F, 2.99998999F},
         0.001F,
         2,
         1,
         0},
        {{1934660422, 277405087, 68532797},
         {0.00351531105F, 0.00762188714F, 4.67514146e-05F},
         {-5.94528437F, 3.69922209F, 0},
         0.001F,
         3,
         0,
         0},
        {{3008407767, 2559979, 206008601},
         {0.00366233662F, 0.0079070786F, 2.8055767e-05F},
         {-5.23230553F, 3.33166075F, 0},
         0.001F,
         4,
         0,
         0},
    };
    static const pt_stored_history histories[] = {
        {2, 1, .values.shear = {-2.58254378e-08F, -8.20773935e-11F, 7.68937761e-11F}},
        {3, PT_WALL_PARTNER, .values.shear = {-4.30232134e-08F, -8.66270113e-07F, 0}},
        {4, PT_WALL_PARTNER | (PT_FACES_PER_WALL + PT_OUTSIDE_FACE),
         .values.shear = {1.03937248e-09F, 7.31769916e-08F, 0}},
    };
    const double units[3] = {0.02 * 0x1p-32, 0x1p-36, 0x1p-36};
    pt_scene *scene = load_file(data_path(FORMAT1), NULL);
    assert_int_equal(scene->state.lost, 1);
    assert_int_equal(scene->ledger.highest_id, 5);
    assert_near(scene->state.last_dt, 1e-5, 0);
    assert_memory_equal(scene->model.space.unit, units, sizeof units);
    assert_int_equal(scene->state.particle_count, PT_COUNT_OF(particles));
    assert_memory_equal(scene->state.particles, particles, sizeof particles);
    assert_int_equal(scene->state.history_count, PT_COUNT_OF(histories));
    assert_memory_equal(scene->state.histories, histories, sizeof histories);
    pt_scene_free(scene);
}

/* Particle 3 rolls on the floor, where gravity's 1 m/s2 along x speeds it up by 5/7 of that. */
TEST(format_1_can_be_stepped) {
    const trial run = start(load_file(data_path(FORMAT1), NULL));
    assert_int_equal(stats_of(run).contacts, 1);
    assert_relative(stats_of(run).wall_loads[0].force[2], -1.02777e-4, 1e-4);
    assert_relative(stats_of(run).wall_loads[1].force[2], -1.01497e-4, 1e-4);
    advance(run, 2500);
    const pt_stats stats = stats_of(run);
    assert_int_equal(stats.step, 3000);
    assert_int_equal(stats.count, 4);
    assert_int_equal(stats.lost, 1);
    assert_relative(particle_of(run, 2).velocity[0], 5.0 / 7 * stats.time, 0.01);
    stop(run);
}

TEST(format_2_keeps_its_scene) {
    static const double corners[2][3][3] = {{{-6, -4, 0}, {6, -4, 0}, {6, 4, 0}},
                                            {{-6, -4, 0}, {6, 4, 0}, {-6, 4, 0}}};
    pt_scene *scene = load_file(data_path(FORMAT2), NULL);
    const pt_scene_info *info = pt_scene_describe(scene);
    assert_null(pt_scene_warning(scene, 0));
    assert_int_equal(info->step, 2250);
    assert_near(info->dt, 8e-6, 0);
    assert_relative(info->time, 0.02, 1e-15);
    assert_true(info->wall_count == 2 && info->emitter_count == 1 && info->sink_count == 1 &&
                info->probe_count == 1);
    assert_string_equal(info->emitter_names[0], "feed");
    assert_string_equal(info->sink_names[0], "bin");
    assert_string_equal(info->probe_names[0], "middle");
    assert_true(scene->emitters[0].rate.value[0] == 80 && scene->emitters[0].count == 3 &&
                !scene->emitters[0].by_mass);
    assert_true(scene->model.laws[0].rolling_friction == 0.1F);
    assert_near(pt_scene_coefficient(scene, "sand", "surface_energy"), 0.02, 0);

    const pt_wall_def *tray = &scene->walls[0];
    const pt_wall_def *shelf = &scene->walls[1];
    assert_true(strcmp(shelf->key->name, "disk") == 0 && shelf->hole == 0.001 && shelf->until == 1);
    assert_int_equal(tray->mesh.facets.count, 2);
    assert_memory_equal(tray->mesh.facets.corners, corners, sizeof corners);
    assert_relative(tray->max[0], 0.006, 1e-15);

    /* It turned at 30 rpm for 0.01 s, and has turned back at 60 for as long. */
    assert_true(tray->move_count == 1 && tray->moves[0].rate.value[0] == -60);
    assert_near(tray->moves[0].origin_time, 0.01, 0);
    assert_relative(scene->first_walls.poses[0].rotation[1][0], sin(-0.01 * M_PI), 1e-12);
    pt_scene_free(scene);
}

TEST(format_2_keeps_its_state) {
    static const pt_particle_record particles[] = {
        {{412352294, -3983239, 137259643},
         {-0.000118604585F, -0.0179099124F, 7.2029834e-05F},
         {-0.649667382F, 0.00150362914F, -0.0533238463F},
         0.00100000005F,
         1,
         0,
         0},
        {{412115326, 23082692, 410659491},
         {-0.000139526615F, 0.0016530432F, -0.00182248815F},
         {-14.8195953F, -0.0342485197F, 0.0366962217F},
         0.00100000005F,
         2,
         0,
         0},
        {{1924163205, 0, 137296329},
         {0.000436044182F, 0, 2.06246686e-09F},
         {0, -1.02389348F, 0},
         0.00100000005F,
         3,
         0,
         0},
        {{-1088342541, 25377867, 1606128811}, {0, 0, -0.522719979F}, {0, 0, 0}, 0.00079999998F, 5, 0, 0},
    };
    static const pt_stored_history histories[] = {
        {1,
         2,
         {{2.68103051e-09F, 1.86957919e-07F, -1.84912139e-08F},
          {-3.40639378e-10F, 9.44700815e-08F, -9.34510336e-09F},
          0,
          0},
         {0, 0, 0}},
        {1,
         PT_WALL_PARTNER,
         {{1.01008568e-09F, 1.57416054e-07F, 0}, {2.97214009e-09F, 1.20011762e-07F, 0}, 0, 0},
         {0, 0, 1}},
        {2,
         1,
         {{-2.68103051e-09F, -1.86957919e-07F, 1.84912139e-08F},
          {-3.40639378e-10F, 9.44700815e-08F, -9.34510336e-09F},
          0,
          0},
         {0, 0, 0}},
        {3,
         PT_WALL_PARTNER | PT_FACES_PER_WALL,
         {{-4.22073256e-08F, 0, 0}, {7.9840029e-10F, 0, 0}, 0, 0},
         {0, 0, 1}},
    };
    const double emitted_mass = pt_sphere_mass(2500, 0.0008);
    pt_scene *scene = load_file(data_path(FORMAT2), NULL);
    assert_true(scene->ledger.emitted == 2 && scene->state.removed == 1 && scene->state.lost == 0);
    assert_int_equal(scene->ledger.highest_id, 5);
    assert_near(scene->state.last_dt, 8e-6, 0);
    assert_int_equal(scene->state.particle_count, PT_COUNT_OF(particles));
    assert_memory_equal(scene->state.particles, particles, sizeof particles);
    assert_int_equal(scene->state.history_count, PT_COUNT_OF(histories));
    assert_memory_equal(scene->state.histories, histories, sizeof histories);
    assert_relative(pt_sum_value(&scene->state.sunk_mass[0]), emitted_mass, 1e-6);

    const pt_feed *feed = &scene->ledger.feeds[0];
    assert_true(feed->given.count == 2 && feed->given.shortfall == 0);
    assert_relative(feed->given.mass, 2 * emitted_mass, 1e-6);
    assert_true(feed->origin_time == 0.01 && feed->origin_amount == 1);
    pt_scene_free(scene);
}

/* The walls carry their particles, and the emitter's last two particles fall into the sink. */
TEST(format_2_can_be_stepped) {
    const double weight = 9.81 * pt_sphere_mass(2500, 0.001);
    const trial run = start(load_file(data_path(FORMAT2), NULL));
    assert_int_equal(stats_of(run).contacts, 1);
    assert_relative(stats_of(run).wall_loads[0].force[2], -2 * weight, 0.05);
    advance(run, 3750);
    const pt_stats stats = stats_of(run);
    assert_relative(stats.time, 0.05, 1e-15);
    assert_true(stats.count == 3 && stats.emitted == 3 && stats.removed == 3 && stats.lost == 0);
    assert_relative(stats.sink_masses[0], 3 * pt_sphere_mass(2500, 0.0008), 1e-6);
    assert_relative(stats.wall_loads[1].force[2], -weight, 0.01);
    assert_int_equal(stats.probes[0].count, 2);
    stop(run);
}

/* Some of its histories have negative zeros, and some nothing else. */
TEST(format_2_is_identical_to_its_copy_in_the_new_format) {
    const char *path = data_path("format2-signed-zeros.snap");
    const trial run = start(load_file(path, NULL));
    pt_scene *copy = load_file(save(run, "copy.snap"), NULL);
    pt_scene *old = load_file(path, NULL);
    pt_comparison comparison;
    MUST(pt_compare, old, copy, -1, &comparison);
    assert_true(comparison.same);
    assert_true(copy->state.history_count < old->state.history_count);
    pt_scene_free(old);
    pt_scene_free(copy);
    stop(run);
}

/* It spells out the default point, which is not to be taken as given. */
TEST(format_1_takes_torques_about_a_rotation_that_is_added) {
    const char *turn = "walls.floor.motion={rotate: {point: [0, 0.004, 0], axis: [0, 0, 1], rpm: 1}}";
    pt_scene *scene = load_file(data_path(FORMAT1), SET(turn));
    assert_near(scene->model.walls[0].torque_about[1], 0.004, 0);
    pt_scene_free(scene);
    scene = load_file(data_path(FORMAT1), SET(turn, "walls.floor.torque_about=[0, 0, 0]"));
    assert_near(scene->model.walls[0].torque_about[1], 0, 0);
    pt_scene_free(scene);
}

static const char *group_of(const pt_scene *scene, size_t i) {
    return scene->group_names[pt_group_at(&scene->state.fields, i)];
}

/* Format 2 cannot tell the emitter's particle, the last, from the three that the scene began with. */
TEST(old_particles_are_ungrouped_and_born_at_time_0) {
    for (int format = 1; format <= 2; format++) {
        pt_scene *scene = load_file(data_path(format == 1 ? FORMAT1 : FORMAT2), NULL);
        assert_string_equal(group_of(scene, 0), "ungrouped");
        assert_string_equal(group_of(scene, 3), "ungrouped");
        assert_near(pt_birth_time_at(&scene->state.fields, 3), 0, 0);
        pt_scene_free(scene);
    }
}

TEST(old_particles_that_all_came_from_one_emitter_are_its_group) {
    pt_scene *scene = load_file(data_path("format2-poured.snap"), SET("emitters=null"));
    assert_int_equal(scene->state.particle_count, 1);
    assert_int_equal(scene->group_name_count, 1);
    assert_string_equal(group_of(scene, 0), "feed");
    pt_scene_free(scene);
}

TEST(format_3_keeps_its_particles) {
    static const pt_particle_record particles[] = {
        {{411783976, 21223073, 137359039},
         {-0.000480382732F, 0.0093411468F, -1.71907111e-08F},
         {-0.310368896F, -0.0311023798F, 0},
         0.001F,
         1,
         0,
         0},
        {{1649267442, 0, 137438953}, {0, 0, 0}, {0, 0, 0}, 0.001F, 2, 1, 1},
        {{-1080409398, 10621493, 1531763086}, {0, 0, -0.538102031F}, {0, 0, 0}, 0.0008F, 5, 0, 0},
    };
    static const pt_stored_history history = {
        1,
        PT_WALL_PARTNER,
        {.shear = {1.47958923e-09F, -2.41115199e-08F, 0}, .roll = {3.22274429e-10F, 3.28767804e-08F, 0}},
        {0, 0, 1}};
    pt_scene *scene = load_file(data_path(FORMAT3), NULL);
    assert_memory_equal(scene->model.space.unit, XYZ(0x1p-37, 0x1p-37, 0x1p-37), sizeof(double[3]));
    assert_int_equal(scene->state.particle_count, PT_COUNT_OF(particles));
    assert_memory_equal(scene->state.particles, particles, sizeof particles);
    assert_int_equal(scene->state.history_count, 1);
    assert_memory_equal(scene->state.histories, &history, sizeof history);
    assert_string_equal(group_of(scene, 0), "rider");
    assert_string_equal(group_of(scene, 1), "post");
    assert_string_equal(group_of(scene, 2), "feed");
    assert_near(pt_birth_time_at(&scene->state.fields, 1), 0, 0);
    assert_near(pt_birth_time_at(&scene->state.fields, 2), 0.016112, 0);
    pt_scene_free(scene);
}

TEST(format_3_keeps_its_clock_and_equipment) {
    static const double chip[3][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const double emitted_mass = pt_sphere_mass(2500, 0.0008);
    pt_scene *scene = load_file(data_path(FORMAT3), NULL);
    assert_int_equal(scene->info.step, 2250);
    assert_relative(scene->info.time, 0.02, 1e-15);
    assert_near(scene->state.last_dt, 8e-6, 0);
    assert_true(scene->ledger.emitted == 2 && scene->state.removed == 1 && scene->state.lost == 1);
    assert_int_equal(scene->ledger.highest_id, 5);
    assert_relative(pt_sum_value(&scene->state.sunk_mass[0]), emitted_mass, 1e-6);

    const pt_feed *feed = &scene->ledger.feeds[0];
    assert_true(feed->given.count == 2 && feed->given.shortfall == 0);
    assert_relative(feed->given.mass, 2 * emitted_mass, 1e-6);
    assert_true(feed->origin_time == 0.01 && feed->origin_amount == 1);
    assert_true(scene->walls[0].mesh.facets.count == 2 && scene->walls[1].mesh.facets.count == 1);
    assert_memory_equal(scene->walls[1].mesh.facets.corners, chip, sizeof chip);
    pt_scene_free(scene);
}

static pt_bytes snapshot_of(const pt_scene *scene) {
    const char *path = scratch_path("written.snap");
    pt_error error;
    assert_true(pt_write_snapshot(scene, &scene->state, &scene->ledger, path, &error));
    return read_bytes(path);
}

/* Enough particles for several blocks, so that a value in the last one must be found. */
TEST(a_field_is_stored_only_if_it_differs_from_its_default) {
    pt_scene *scene = load_file(scene_path("settled-bed"), NULL);
    pt_state *state = &scene->state;
    const size_t last = state->particle_count - 1;
    const pt_bytes without = snapshot_of(scene);
    assert_null(state->fields.at[PT_BIRTH_TIME]);
    assert_true(pt_set_field(&state->fields, last + 1, PT_BIRTH_TIME, last, &(double){-2}));
    assert_int_equal(snapshot_of(scene).size, without.size + 96 + 3000 * sizeof(double));
    pt_scene *read = load_file(scratch_path("written.snap"), NULL);
    assert_near(pt_birth_time_at(&read->state.fields, last), -2, 0);
    assert_true(pt_set_field(&state->fields, last + 1, PT_BIRTH_TIME, last, &(double){0}));
    assert_true(same_bytes(snapshot_of(scene), without));
    pt_scene_free(read);
    pt_scene_free(scene);
}

static void assert_refused(pt_bytes damaged) {
    const char *path = scratch_path("damaged.snap");
    remove(path); /* some file systems wait for the disk when a file is overwritten */
    write_bytes(path, damaged);
    const char *message = refusal_of(path, NULL);
    assert_contains(message, path);
    assert_contains(message, "snapshot");
}

static void check_other_lengths(pt_bytes whole) {
    for (size_t size = 0; size <= whole.size + 1; size++)
        if (size != whole.size)
            assert_refused((pt_bytes){whole.data, size});
}

TEST(a_snapshot_of_any_other_length_is_refused) {
    check_other_lengths(read_bytes(data_path(FORMAT1)));
    check_other_lengths(read_bytes(data_path(FORMAT2)));
    check_other_lengths(read_bytes(data_path(FORMAT3)));
}

static void check_flipped_bits(pt_bytes file) {
    unsigned char *bytes = (unsigned char *)file.data;
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        const unsigned char mask = (unsigned char)(1U << bit % 8);
        bytes[bit / 8] ^= mask;
        assert_refused(file);
        bytes[bit / 8] ^= mask;
    }
}

TEST(a_snapshot_with_any_bit_flipped_is_refused) {
    check_flipped_bits(read_bytes(data_path(FORMAT1)));
    check_flipped_bits(read_bytes(data_path(FORMAT2)));
    check_flipped_bits(read_bytes(data_path(FORMAT3)));
}

/* Sums are tied to the order of their cells, so a change to how walls are divided needs a migration. Each of
 * five grains has rested for the whole time on a wall of another shape. */
TEST(format_3_keeps_its_maps_and_its_field) {
    const trial run = start(load_file(data_path("format3-measured.snap"), NULL));
    const double weight = GRAIN_DENSITY * 4 / 3 * M_PI * pow(GRAIN_RADIUS, 3) * 9.81;
    assert_null(pt_scene_warning(run.scene, 0));
    for (size_t wall = 0; wall < 5; wall++) {
        pt_wall_map map;
        MUST(pt_sim_wall_map, run.sim, wall, &map);
        const pt_map_cell *pressed = map.cells;
        while (pressed + 1 < map.cells + map.count && pressed->value[PT_MAP_PRESSURE] == 0)
            pressed++;
        assert_relative(map.seconds, 0.02, 1e-9);
        assert_relative(pressed->value[PT_MAP_PRESSURE] * pressed->area, weight, 0.01);
        assert_near(distance_between(pressed->position, particle_of(run, wall).position), 0, 0.005);
    }
    pt_mean_field field;
    MUST(pt_sim_mean_field, run.sim, 0, &field);
    assert_relative(field.cells[0].packing * 0.008 * GRAIN_DENSITY * 9.81, 5 * weight, 1e-6);
    stop(run);
}

/* A dimer is welded to a frozen peg and carries another. A pellet of two spheres rolls on the floor, and of
 * the last two spheres one slides on the other, since their bond has broken. */
TEST(format_3_keeps_its_clumps_bonds_and_cracks) {
    const trial run = start(load_file(data_path("format3-shapes.snap"), NULL));
    const pt_state *state = &run.scene->state;
    assert_null(pt_scene_warning(run.scene, 0));
    assert_int_equal(state->particle_count, 7);
    assert_string_equal(run.scene->info.shapes[pt_shape_at(&state->fields, 2) - 1].name, "dimer");
    assert_relative(pt_orientation_of(&state->fields, 3).v.x, -7.593232e-3, 1e-6);
    assert_relative(pt_momentum_at(&state->fields, 1), -0.1297731, 1e-6);
    assert_int_equal(state->history_count, 9);
    assert_memory_equal(state->history_members[2], ((const uint32_t[]){2, 2}),
                        sizeof *state->history_members);
    assert_int_equal(state->bond_count, 2);
    assert_memory_equal(state->bonds,
                        (&(pt_stored_bond){{{1, 2}, {2, 0}}, 2, {{563714506, 0, 0}, {1, 0, 0, 0}}}),
                        sizeof *state->bonds);
    assert_int_equal(state->crack_count, 2);
    assert_relative(state->cracks[1].crack.springs.shear.x, 1.646122e-7, 1e-6);
    assert_int_equal(run.scene->model.group_load_count, 1);

    advance(run, 100);
    const pt_stats stats = stats_of(run);
    assert_memory_equal(stats.bonds, ((const pt_bond_counts[]){{1, 0}, {0, 1}, {1, 0}}),
                        3 * sizeof *stats.bonds);
    assert_int_equal(stats.fragments, 5);
    assert_true(stats.max_speed < 0.01);
    stop(run);
}

/* In a wind, a wet grain has dented itself on a hot floor, and another hangs by a bridge from a frozen peg
 * that insulates. */
TEST(format_3_keeps_its_temperatures_dents_bridges_and_flow) {
    const trial run = start(load_file(data_path("format3-laws.snap"), NULL));
    const pt_state *state = &run.scene->state;
    assert_null(pt_scene_warning(run.scene, 0));
    assert_string_equal(run.scene->info.model, "plastic");
    assert_int_equal(state->particle_count, 3);
    assert_memory_equal(state->fields.at[PT_TEMPERATURE], ((const double[]){300.5858872036736, 350, 0}),
                        sizeof(double[3]));
    assert_int_equal(state->history_count, 2);
    assert_relative(state->histories[0].values.plastic, 1.458115e-8, 1e-6);
    assert_true(state->histories[1].partner == 3 && signbit(state->histories[1].values.shear.x));
    const pt_flow_grid *flow = &run.scene->fluid.grid;
    assert_int_equal(pt_flow_point_count(flow), 2);
    assert_true(flow->max[2] == 0.01 && flow->at[0].velocity.x == 0.1F && flow->at[1].velocity.x == 0.3F);

    const pt_particle hanging = particle_of(run, 1);
    advance(run, 10);
    assert_true(stats_of(run).mean_loads[0].heat > 0);
    assert_true(particle_of(run, 1).velocity[0] > hanging.velocity[0]);
    assert_true(particle_of(run, 1).velocity[2] > hanging.velocity[2]); /* against its weight */
    stop(run);
}

int test_format(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_keeps_its_scene),
        cmocka_unit_test(format_1_keeps_its_state),
        cmocka_unit_test(format_1_can_be_stepped),
        cmocka_unit_test(format_2_keeps_its_scene),
        cmocka_unit_test(format_2_keeps_its_state),
        cmocka_unit_test(format_2_can_be_stepped),
        cmocka_unit_test(format_2_is_identical_to_its_copy_in_the_new_format),
        cmocka_unit_test(format_1_takes_torques_about_a_rotation_that_is_added),
        cmocka_unit_test(old_particles_are_ungrouped_and_born_at_time_0),
        cmocka_unit_test(old_particles_that_all_came_from_one_emitter_are_its_group),
        cmocka_unit_test(format_3_keeps_its_particles),
        cmocka_unit_test(format_3_keeps_its_clock_and_equipment),
        cmocka_unit_test(a_field_is_stored_only_if_it_differs_from_its_default),
        cmocka_unit_test(a_snapshot_of_any_other_length_is_refused),
        cmocka_unit_test(a_snapshot_with_any_bit_flipped_is_refused),
        cmocka_unit_test(format_3_keeps_its_maps_and_its_field),
        cmocka_unit_test(format_3_keeps_its_clumps_bonds_and_cracks),
        cmocka_unit_test(format_3_keeps_its_temperatures_dents_bridges_and_flow),
    };
    return cmocka_run_group_tests_name("format", tests, NULL, NULL);
}
