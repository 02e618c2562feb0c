/* Capillary bridges. */
#include "sim/run/sim.h"
#include "tests/physics/facets.h"
#include "tests/physics/lab.h"
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"

#define WET "materials.grain.surface_tension=0.072", "materials.grain.bridge_volume=1e-11"
#define HEAVY "materials.grain.density=1e12", "materials.grain.friction=0" /* it keeps its velocity */
#define PULL_ON_A_WALL (4 * M_PI * GRAIN_RADIUS * 0.072)
#define RUPTURE_GAP 2.15443e-4
#define STEPS_PER_GAP 1000

static const char *material_of(const table_row *row, double density) {
    return text("materials.grain={density: %g, young: %g, poisson: %g, restitution: %g, friction: 0, "
                "surface_tension: %g, contact_angle: %g, bridge_volume: %g, viscosity: %g}",
                density, number(row, "E_Pa"), number(row, "nu"), number(row, "e"), number(row, "tension_N_m"),
                number(row, "theta_deg"), number(row, "V_m3"), number(row, "eta_Pa_s"));
}

static const char *partner_of(const table_row *row) {
    if (cell_is(row, "R2_m", "plane"))
        return FLOOR;
    const double radius = (float)number(row, "R2_m");
    return text("particles.twin={radius: %.17g, positions: [[0, 0, %.17g]]}", radius, -radius);
}

/* The lists have no skin, and must keep the bridge by themselves. */
static trial start_unskinned(const char *const *overrides) {
    pt_sim_def def = tested_def();
    def.skin = 0;
    return start_with(load_file(scene_path("lab"), overrides), def);
}

static void check_pull(const table_row *row, const char *partner) {
    const double gap = number(row, "Sc_m");
    const double stride = gap / STEPS_PER_GAP;
    const trial run = start_unskinned(
        SET(material_of(row, 1e12), "materials.grain.viscosity=0", "materials.grain.restitution=1",
            grain_flying(XYZ(0, 0, GRAIN_RADIUS - 1e-9), XYZ(0, 0, stride / 1e-7)), partner));
    double pulls[STEPS_PER_GAP + 3] = {0};
    double work = 0;
    int step = 0;
    for (; step < STEPS_PER_GAP + 3 && contacts_of(run).count == 1; step++, advance(run, 1)) {
        pulls[step] = -contacts_of(run).contacts[0].force;
        work += step > 0 ? (pulls[step - 1] + pulls[step]) / 2 * stride : 0;
    }
    assert_int_equal(step, STEPS_PER_GAP + 1);
    assert_relative(pulls[0], number(row, "F0_N"), 0.001);
    assert_relative(pulls[STEPS_PER_GAP / 10], number(row, "F_at_tenth_Sc_N"), 0.001);
    assert_relative(pulls[STEPS_PER_GAP / 2], number(row, "F_at_half_Sc_N"), 0.001);
    assert_relative(pulls[STEPS_PER_GAP], number(row, "F_at_Sc_N"), 0.001);
    assert_relative(work, number(row, "work_J"), 0.001);
    stop(run);
}

TEST(m5_forces) {
    const table reference = read_table("m5_capillary");
    assert_int_equal(reference.count, 5);
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        check_pull(row, partner_of(row));
        if (cell_is(row, "R2_m", "plane"))
            check_pull(row, mesh_wall(flat_grid(2, 2)));
    }
}

/* The speed at which they part once the bridge has broken, or 0 if they turn back. */
static double parting_speed(const table_row *row, double speed, const char *dt) {
    const trial run =
        start_lab(SET(material_of(row, number(row, "rho_kg_m3")), dt,
                      grain_flying(XYZ(0, 0, GRAIN_RADIUS + 1e-8), XYZ(0, 0, -speed)), partner_of(row)));
    double parting = 1;
    advance_to(run, 3e-4);
    do {
        advance(run, 200);
        parting =
            particle_of(run, 0).velocity[2] - (frame_of(run).count > 1 ? particle_of(run, 1).velocity[2] : 0);
    } while (parting > 0 && contacts_of(run).count > 0);
    stop(run);
    return fmax(parting, 0);
}

TEST(m5_impacts) {
    const table reference = read_table("m5_capillary");
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        assert_relative(parting_speed(row, number(row, "v_in"), "dt=2e-7"), number(row, "v_out"), 0.01);
        assert_true(parting_speed(row, 0.99 * number(row, "stick_speed"), "dt=2e-7") == 0);
        assert_true(parting_speed(row, 1.01 * number(row, "stick_speed"), "dt=2e-7") > 0);
    }
}

TEST(no_bridge_forms_before_they_touch) {
    const char *const partners[] = {TWIN, FLOOR, mesh_wall(flat_grid(2, 2))};
    for (size_t k = 0; k < PT_COUNT_OF(partners); k++)
        check_untouched(start_lab(SET(WET, grain_at(XYZ(0, 0, GRAIN_RADIUS + 1e-6)), partners[k])));
}

/* The content gives a bridge a third of the smaller grain's liquid. */
TEST(a_liquid_content_sets_the_rupture_gap) {
    const double gap = cbrt(0.03 * GRAIN_MASS / GRAIN_DENSITY / 3);
    const char *const partners[] = {"particles.twin={radius: 3e-3, positions: [[0, 0, -3e-3]]}", FLOOR};
    for (size_t k = 0; k < PT_COUNT_OF(partners); k++) {
        const trial run = start_unskinned(
            SET(HEAVY, "materials.grain.surface_tension=0.072", "materials.grain.liquid_content=0.03",
                grain_flying(XYZ(0, 0, GRAIN_RADIUS - 1e-9), XYZ(0, 0, gap / STEPS_PER_GAP / 1e-7)),
                partners[k]));
        advance(run, STEPS_PER_GAP - 1);
        assert_int_equal(contacts_of(run).count, 1);
        advance(run, 2);
        assert_int_equal(contacts_of(run).count, 0);
        stop(run);
    }
}

/* On the grain, once it has touched the walls and has been drawn half a rupture gap along `way`. */
static void pull_of_walls(const double start[3], const double way[3], const char *first, const char *second,
                          double pull[3]) {
    const double speed = RUPTURE_GAP / STEPS_PER_GAP / 1e-7;
    const trial run = start_lab(SET(
        WET, HEAVY, grain_flying(start, XYZ(speed * way[0], speed * way[1], speed * way[2])), first, second));
    advance(run, STEPS_PER_GAP / 2);
    const pt_stats stats = stats_of(run);
    for (int axis = 0; axis < 3; axis++)
        pull[axis] =
            -stats.wall_loads[0].force[axis] - (second != NULL ? stats.wall_loads[1].force[axis] : 0);
    stop(run);
}

static double pull_at_half_the_gap(void) {
    const double x = RUPTURE_GAP / 2 * sqrt(2 * GRAIN_RADIUS / 1e-11);
    return PULL_ON_A_WALL / (1 + 1.05 * x + 2.5 * x * x);
}

TEST(walls_that_coincide_or_lie_flush_hold_one_bridge) {
    const char *const seconds[] = {"walls.again={plane: {point: [0, 0, 0], normal: [0, 0, 1]}}",
                                   mesh_wall(flat_grid(2, 2)),
                                   "walls.block={box: {min: [1e-6, -0.01, -0.01], max: [0.01, 0.01, 0]}}"};
    for (size_t k = 0; k < PT_COUNT_OF(seconds); k++) {
        double pull[3];
        pull_of_walls(XYZ(0, 0, GRAIN_RADIUS - 1e-8), XYZ(-1, 0, 1), FLOOR, seconds[k], pull);
        assert_relative(pull[2], -pull_at_half_the_gap(), 0.001);
        assert_near(pull[0], 0, 1e-9);
    }
}

TEST(each_side_of_a_corner_holds_a_bridge) {
    const char *path = scratch_path("corner.obj");
    write_text(path, "v 0 -1 0\nv 0 1 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\n");
    const char *const walls[][2] = {{FLOOR, "walls.side={plane: {point: [0, 0, 0], normal: [1, 0, 0]}}"},
                                    {"walls.tank={box: {min: [0, -0.05, 0], max: [0.05, 0.05, 0.05]}}", NULL},
                                    {text("walls.corner={mesh: {file: \"%s\", scale: 0.05}}", path), NULL}};
    for (size_t k = 0; k < PT_COUNT_OF(walls); k++) {
        double pull[3];
        pull_of_walls(XYZ(GRAIN_RADIUS - 1e-8, 0, GRAIN_RADIUS - 1e-8), XYZ(1, 0, 1), walls[k][0],
                      walls[k][1], pull);
        assert_relative(pull[0], -pull_at_half_the_gap(), 0.001);
        assert_relative(pull[2], -pull_at_half_the_gap(), 0.001);
    }
}

/* The reach of bridges must not make walls share their elastic loads. */
TEST(a_wall_that_stands_proud_bears_a_wet_grain_alone) {
    const trial run = start_lab(SET(WET, grain_at(XYZ(0, 0, PRESSED)), FLOOR,
                                    "walls.under={plane: {point: [0, 0, -3e-5], normal: [0, 0, 1]}}"));
    check_push(run, PRESSING_FORCE - PULL_ON_A_WALL, XYZ(0, 0, 1));
}

/* The pull presses the solids together, and friction follows that load. */
TEST(a_wet_grain_has_friction_with_no_weight) {
    const trial run = start_lab(SET(WET, "materials.grain.restitution=0.3", FLOOR, "dt=1e-6",
                                    grain_flying(XYZ(0, 0, GRAIN_RADIUS - 1e-7), XYZ(1, 0, 0))));
    advance_to(run, 0.004);
    assert_relative(stats_of(run).wall_loads[0].force[0], 0.5 * PULL_ON_A_WALL, 0.001);
    stop(run);
}

TEST(a_wall_is_wet_unless_it_gives_zero) {
    const char *steel = "materials.steel={young: rigid, restitution: 0.3, friction: 0.5}";
    const char *const contents[] = {NULL, "materials.steel.bridge_volume=0",
                                    "materials.steel.liquid_content=0"};
    for (size_t k = 0; k < PT_COUNT_OF(contents); k++) {
        const trial run =
            start_lab(SET(WET, steel, grain_flying(XYZ(0, 0, GRAIN_RADIUS + 1e-8), XYZ(0, 0, -0.01)), FLOOR,
                          "walls.floor.material=steel", contents[k]));
        advance(run, 20000);
        assert_int_equal(contacts_of(run).count, k == 0);
        stop(run);
    }
}

/* It is a thousand times as viscous as water, and far stiffer than the grains' own springs. */
TEST(the_automatic_step_allows_for_viscosity) {
    const trial run = start_lab(SET(WET, "materials.grain.viscosity=50", "dt=auto",
                                    grain_flying(XYZ(0, 0, GRAIN_RADIUS + 1e-9), XYZ(0, 0, -0.1)), FLOOR));
    advance(run, 2000);
    const double damping = 6 * M_PI * 50 * GRAIN_RADIUS / 0.01;
    assert_relative(particle_of(run, 0).velocity[2], -PULL_ON_A_WALL / damping, 0.02);
    stop(run);
}

TEST(a_viscous_grain_is_stable_in_a_tight_hollow) {
    const trial run =
        start_lab(SET(WET, GRAVITY, "materials.grain.viscosity=0.1", "dt=auto", grain_at(XYZ(0, 0, -1e-4)),
                      "walls.cup={sphere: {center: [0, 0, 0], radius: 0.0011}}"));
    advance(run, 5000);
    assert_true(stats_of(run).max_speed < 0.001);
    stop(run);
}

static double automatic_step(const char *wall) {
    pt_scene *scene = load_file(
        scene_path("lab"), SET(WET, "materials.grain.viscosity=1", "dt=auto", grain_at(XYZ(0, 0, 0)), wall));
    const double dt = pt_scene_describe(scene)->dt;
    pt_scene_free(scene);
    return dt;
}

TEST(an_empty_ball_of_the_grains_size_leaves_the_step_as_it_is) {
    assert_near(automatic_step("walls.ball={sphere: {center: [0, 0, 0.01], radius: 0.001001}}"),
                automatic_step(NULL), 0);
}

static uint32_t pairs_listed(const char *lump) {
    const trial run = start_unskinned(SET(
        "materials.grain.surface_tension=0.072", "materials.grain.liquid_content=0.05",
        "particles.bed={radius: 1e-3, count: 500, fill: {box: {min: [0, 0, 0], max: [0.02, 0.02, 0.02]}}}",
        lump));
    const uint32_t pairs = run.sim->engine.report.pairs;
    stop(run);
    return pairs;
}

TEST(a_lump_does_not_lengthen_the_lists_of_the_fines) {
    assert_near(pairs_listed("particles.lump={radius: 0.018, positions: [[0, 0, -0.05]]}"),
                pairs_listed(NULL), 10);
}

TEST(wet_grains_that_have_not_touched_are_not_listed) {
    const trial run = start_unskinned(SET(WET, grain_at(XYZ(0, 0, GRAIN_RADIUS + RUPTURE_GAP / 2)), TWIN));
    assert_int_equal(run.sim->engine.report.pairs, 0);
    stop(run);
}

/* On a GPU a warp makes the lump's list, and there are more bridges than it has lanes. */
TEST(a_lump_keeps_its_bridges_until_they_break) {
    enum { ACROSS = 7 };
    const double apart = 0.018 + GRAIN_RADIUS - 1e-8;
    const char *places = "";
    for (int k = 0; k < ACROSS * ACROSS; k++) {
        const int column = k % ACROSS - ACROSS / 2;
        const int row = k / ACROSS - ACROSS / 2;
        const double x = 2.1e-3 * column;
        const double y = 2.1e-3 * row;
        places = text("%s%s,", places, yaml_vector(XYZ(x, y, sqrt(apart * apart - x * x - y * y))));
    }
    const trial run = start_unskinned(
        SET(WET, HEAVY, text("particles.fines={radius: 1e-3, positions: [%s]}", places),
            text("particles.lump={radius: 0.018, positions: [[0, 0, 0]], velocity: [0, 0, %g]}",
                 -RUPTURE_GAP / STEPS_PER_GAP / 1e-7)));
    advance(run, STEPS_PER_GAP - 10);
    assert_int_equal(contacts_of(run).count, ACROSS * ACROSS);
    assert_true(run.sim->engine.report.long_lists > 0);
    assert_int_equal(run.sim->engine.report.pairs, 2 * ACROSS * ACROSS);
    advance(run, STEPS_PER_GAP / 5);
    assert_int_equal(contacts_of(run).count, 0);
    stop(run);
}

TEST(a_period_must_hold_a_stretched_bridge_twice) {
    assert_contains(
        refusal_of(scene_path("lab"), SET(WET, grain_at(XYZ(0, 0, 0)),
                                          "domain={min: [0, -1, -1], max: [0.0044, 1, 1], periodic: [x]}")),
        "need a period of at least 0.00443 m");
}

int test_bridges(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(m5_forces),
        cmocka_unit_test(m5_impacts),
        cmocka_unit_test(no_bridge_forms_before_they_touch),
        cmocka_unit_test(a_liquid_content_sets_the_rupture_gap),
        cmocka_unit_test(walls_that_coincide_or_lie_flush_hold_one_bridge),
        cmocka_unit_test(each_side_of_a_corner_holds_a_bridge),
        cmocka_unit_test(a_wall_that_stands_proud_bears_a_wet_grain_alone),
        cmocka_unit_test(a_wet_grain_has_friction_with_no_weight),
        cmocka_unit_test(a_wall_is_wet_unless_it_gives_zero),
        cmocka_unit_test(the_automatic_step_allows_for_viscosity),
        cmocka_unit_test(a_viscous_grain_is_stable_in_a_tight_hollow),
        cmocka_unit_test(a_lump_does_not_lengthen_the_lists_of_the_fines),
        cmocka_unit_test(wet_grains_that_have_not_touched_are_not_listed),
        cmocka_unit_test(a_lump_keeps_its_bridges_until_they_break),
        cmocka_unit_test(a_period_must_hold_a_stretched_bridge_twice),
        cmocka_unit_test(an_empty_ball_of_the_grains_size_leaves_the_step_as_it_is),
    };
    return cmocka_run_group_tests_name("bridges", tests, NULL, NULL);
}
