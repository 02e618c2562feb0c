/* Single contacts against the reference tables. data/reference/README.md has the set-ups and tolerances. */
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"
#include "tests/support/trial.h"

#define COARSENING 20

/* About 200 samples in a contact find its peaks to 1e-4, at a tenth of the cost of looking at every step. */
#define FINE_STEPS_PER_SAMPLE 10

typedef enum partner { FREE_SPHERE, FROZEN_SPHERE, RIGID_PLANE, LIKE_PLANE } partner;

/* Each tolerance is for the table's own step, then for one COARSENING times as long. 0 makes no claim. */
typedef struct impact_table {
    const char *name;
    size_t rows;
    partner partner; /* unless a row names its own */
    double speed_tolerance[2];
    double course_tolerance[2]; /* contact time, peak overlap and peak force */
} impact_table;

typedef struct course {
    double contact_time, peak_overlap, peak_force;
} course;

typedef struct verdict {
    double worst_speed, worst_course;
    size_t checks;
} verdict;

/* Columns are named like E_Pa when the spheres are alike, and like E1_Pa and E2_Pa when they differ. */
static double property(const table_row *row, const char *symbol, int body, const char *unit) {
    const char *own = text("%s%d%s", symbol, body, unit);
    return number(row, has_column(row, own) ? own : text("%s%s", symbol, unit));
}

/* As the engine holds it, so that the spheres start exactly touching. */
static double radius_of(const table_row *row, int body) {
    return (float)property(row, "R", body, "_m");
}

static const char *vector_of(const table_row *row, char symbol, int body) {
    double value[3];
    for (int axis = 0; axis < 3; axis++)
        value[axis] = number_or_zero(row, text("%c%c%d", symbol, "xyz"[axis], body));
    return text("[%.17g, %.17g, %.17g]", value[0], value[1], value[2]);
}

static bool is_linear(const table_row *row) {
    return has_column(row, "kn_N_m");
}

/* Those of rolling resistance and cohesion, where the row has any. */
static const char *extra_keys(const table_row *row) {
    if (number_or_zero(row, "mu_r") > 0)
        return text(", rolling_friction: %.17g, rolling_stiffness: %.17g, rolling_damping: %.17g, "
                    "twisting_friction: 0",
                    number(row, "mu_r"), number(row, "k_r_N_m"), number(row, "c_r_Ns_m"));
    return has_column(row, "gamma_J_m2") ? text(", surface_energy: %.17g", number(row, "gamma_J_m2")) : "";
}

static const char *material_of(const table_row *row, int body, bool rigid) {
    const char *law = is_linear(row)
                          ? text("stiffness: %.17g, tangential_stiffness: %.17g, damping_rate: %.17g, "
                                 "tangential_damping_rate: %.17g",
                                 number(row, "kn_N_m"), number(row, "kt_N_m"), number(row, "gamma_n_per_s"),
                                 number(row, "gamma_t_per_s"))
                          : text("young: %s, poisson: %.17g, restitution: %.17g, tangential_damping: %.17g",
                                 rigid ? "rigid" : text("%.17g", property(row, "E", body, "_Pa")),
                                 property(row, "nu", body, ""), has_column(row, "e") ? number(row, "e") : 1,
                                 number_or_zero(row, "x_t"));
    return text("{density: %.17g, friction: %.17g, %s%s}", property(row, "rho", body, "_kg_m3"),
                number(row, "mu"), law, extra_keys(row));
}

static const char *sphere_of(const table_row *row, int body, double height, bool frozen) {
    return text("  - {material: body%d, radius: %.17g, positions: [[0, 0, %.17g]], velocity: %s, spin: %s, "
                "frozen: %d}\n",
                body, radius_of(row, body), height, vector_of(row, 'v', body), vector_of(row, 'w', body),
                frozen);
}

static const char *scene_of(const table_row *row, partner other, double dt) {
    const char *second = other == RIGID_PLANE || other == LIKE_PLANE
                             ? "walls: [{material: body2, plane: {point: [0, 0, 0], normal: [0, 0, 1]}}]"
                             : sphere_of(row, 2, -radius_of(row, 2), other == FROZEN_SPHERE);
    return text("domain: {min: [-2, -2, -2], max: [2, 2, 2]}\n"
                "gravity: [0, 0, 0]\n"
                "dt: %.17g\n"
                "contact: {model: %s, clamp: %g}\n"
                "materials: {body1: %s, body2: %s}\n"
                "particles:\n%s%s",
                dt, is_linear(row) ? "linear" : "hertz", number_or_zero(row, "clamp"),
                material_of(row, 1, false), material_of(row, 2, other == RIGID_PLANE),
                sphere_of(row, 1, radius_of(row, 1) - number_or_zero(row, "overlap0_m"), false), second);
}

static double overlap_in(pt_frame frame) {
    const pt_particle *first = &frame.particles[0];
    if (frame.count == 1)
        return first->radius - first->position[2];
    const pt_particle *second = &frame.particles[1];
    const double across =
        hypot(first->position[0] - second->position[0], first->position[1] - second->position[1]);
    return (double)first->radius + second->radius - hypot(across, first->position[2] - second->position[2]);
}

/* Steps until the bodies part. The force is what changed the first sphere's momentum between samples. */
static course follow_contact(trial run, const table_row *row, uint64_t steps_per_sample) {
    const double interval = pt_scene_describe(run.scene)->dt * (double)steps_per_sample;
    pt_particle before = particle_of(run, 0);
    const double mass = mass_of(&before, property(row, "rho", 1, "_kg_m3"));
    course seen = {0};
    double last_overlap = 0;
    for (int sample = 0; sample < 1000; sample++) {
        advance(run, steps_per_sample);
        const pt_frame frame = frame_of(run);
        const double overlap = overlap_in(frame);
        if (overlap <= 0) {
            seen.contact_time = frame.time + interval * overlap / (last_overlap - overlap);
            return seen;
        }
        seen.peak_overlap = fmax(seen.peak_overlap, overlap);
        seen.peak_force =
            fmax(seen.peak_force, mass * (frame.particles[0].velocity[2] - before.velocity[2]) / interval);
        before = frame.particles[0];
        last_overlap = overlap;
    }
    give_up("%s: the bodies never part", row->where);
}

/* Compares with a column, if the table has it, and returns the error as a fraction of `scale`. */
static double judge(const table_row *row, const char *column, double actual, double scale, double tolerance,
                    verdict *found) {
    if (tolerance == 0 || !has_column(row, column))
        return 0;
    const double error = fabs(actual - number(row, column)) / scale;
    if (!(error <= tolerance))
        give_up("%s: %s is %.8g, not %.8g; the error is %.3g where %.3g is allowed", row->where, column,
                actual, number(row, column), error, tolerance);
    found->checks++;
    return error;
}

static void judge_relative(const table_row *row, const char *column, double actual, double tolerance,
                           verdict *found) {
    found->worst_course =
        fmax(found->worst_course, judge(row, column, actual, number_or_zero(row, column), tolerance, found));
}

static void judge_speed(const table_row *row, const char *column, double actual, double scale,
                        double tolerance, verdict *found) {
    found->worst_speed = fmax(found->worst_speed, judge(row, column, actual, scale, tolerance, found));
}

static void judge_rebound(const table_row *row, pt_frame frame, double tolerance, verdict *found) {
    const double approach = number_or_zero(row, "vz2") - number(row, "vz1");
    const bool cannot_slip = has_column(row, "wy2") && number(row, "wy2") == -number(row, "wy1");
    const double slip_tolerance = cannot_slip ? 1e-6 : tolerance;
    double parting = 0;
    for (size_t k = 0; k < frame.count; k++) {
        const pt_particle *sphere = &frame.particles[k];
        parting += k == 0 ? sphere->velocity[2] : -sphere->velocity[2];
        for (int axis = 0; axis < 3; axis++) {
            judge_speed(row, text("v%c%zu_out", "xyz"[axis], k + 1), sphere->velocity[axis], approach,
                        axis == 2 ? tolerance : slip_tolerance, found);
            judge_speed(row, text("w%c%zu_out", "xyz"[axis], k + 1), sphere->spin[axis],
                        approach / sphere->radius, slip_tolerance, found);
        }
    }
    if (!cell_is(row, "sticks", "1"))
        judge_speed(row, "e_out", parting / approach, 1, tolerance, found);
}

static void check_row(const impact_table *spec, const table_row *row, bool coarse, verdict *found) {
    const partner other = cell_is(row, "body2", "wall")     ? LIKE_PLANE
                          : cell_is(row, "body2", "frozen") ? FROZEN_SPHERE
                                                            : spec->partner;
    const double coarsening = coarse ? COARSENING : 1;
    const size_t checks_before = found->checks;
    const trial run = start(load_text(scene_of(row, other, number(row, "dt_s") * coarsening), NULL));
    const double tolerance = spec->course_tolerance[coarse];
    if (tolerance > 0) {
        const course seen = follow_contact(run, row, coarse ? 1 : FINE_STEPS_PER_SAMPLE);
        judge_relative(row, "contact_time_s", seen.contact_time, tolerance, found);
        judge_relative(row, "peak_overlap_m", seen.peak_overlap, tolerance, found);
        judge_relative(row, "peak_force_N", seen.peak_force, tolerance, found);
    }
    const uint64_t steps = (uint64_t)(number(row, "steps") / coarsening);
    const uint64_t taken = pt_sim_describe(run.sim).step;
    assert_true(taken <= steps);
    advance(run, steps - taken);
    judge_rebound(row, frame_of(run), spec->speed_tolerance[coarse], found);
    if (has_column(row, "sticks"))
        assert_int_equal(stats_of(run).contacts, number(row, "sticks"));
    assert_true(found->checks > checks_before);
    stop(run);
}

static bool uses_our_laws(const table_row *row) {
    return !cell_is(row, "damping", "tsuji") && number_or_zero(row, "eta_per_m_s") == 0 &&
           number_or_zero(row, "x_t") == 0;
}

static void check_table(void **fixture) {
    const impact_table *spec = *fixture;
    const table reference = read_table(spec->name);
    for (int coarse = 0; coarse < 2 && spec->speed_tolerance[coarse] > 0; coarse++) {
        verdict found = {0};
        size_t rows = 0;
        for (size_t k = 0; k < reference.count; k++) {
            if (!uses_our_laws(&reference.rows[k]))
                continue;
            check_row(spec, &reference.rows[k], coarse, &found);
            rows++;
        }
        assert_int_equal(rows, spec->rows);
        print_message("%s step: %zu values; worst error %.2g in speed\n", coarse ? "long" : "short",
                      found.checks, found.worst_speed);
        if (spec->course_tolerance[coarse] > 0)
            print_message("  and %.2g in time, overlap or force\n", found.worst_course);
    }
}

static void check_rolling(const table_row *row, verdict *found) {
    const uint64_t steps = (uint64_t)number(row, "steps");
    const trial run =
        start(load_text(scene_of(row, LIKE_PLANE, number(row, "dt_s")), SET("gravity=[0, 0, -9.81]")));
    pt_particle sphere = particle_of(run, 0);
    uint64_t step = 0;
    for (; step < steps && sphere.velocity[0] > sphere.radius * sphere.spin[1];
         step += FINE_STEPS_PER_SAMPLE) {
        advance(run, FINE_STEPS_PER_SAMPLE);
        sphere = particle_of(run, 0);
    }
    judge_relative(row, "roll_time_s", pt_sim_describe(run.sim).time, 0.005, found);
    judge_relative(row, "roll_x_m", sphere.position[0], 0.005, found);
    advance(run, steps - step);
    sphere = particle_of(run, 0);
    judge_speed(row, "vx1_out", sphere.velocity[0], number(row, "vx1_out"), 0.001, found);
    judge_speed(row, "wy1_out", sphere.spin[1], number(row, "wy1_out"), 0.001, found);
    stop(run);
}

TEST(x1_slide_to_roll) {
    const table reference = read_table("x1_slide_to_roll");
    verdict found = {0};
    for (size_t k = 0; k < reference.count; k++)
        check_rolling(&reference.rows[k], &found);
    assert_int_equal(reference.count, 3);
    assert_int_equal(found.checks, 4 * reference.count);
    print_message("worst errors %.2g in speed, %.2g in time or distance\n", found.worst_speed,
                  found.worst_course);
}

static void check_stopping(const table_row *row, verdict *found) {
    const uint64_t steps = (uint64_t)number(row, "steps");
    const trial run =
        start(load_text(scene_of(row, LIKE_PLANE, number(row, "dt_s")), SET("gravity=[0, 0, -9.81]")));
    uint64_t step = 0;
    for (; step < steps && particle_of(run, 0).velocity[0] > 0; step += FINE_STEPS_PER_SAMPLE)
        advance(run, FINE_STEPS_PER_SAMPLE);
    judge_relative(row, "stop_time_s", pt_sim_describe(run.sim).time, 0.005, found);
    advance(run, steps - step);
    judge_relative(row, "stop_x_m", particle_of(run, 0).position[0], 0.005, found);
    stop(run);
}

TEST(x2_rolling_stop) {
    const table reference = read_table("x2_rolling_stop");
    verdict found = {0};
    for (size_t k = 0; k < reference.count; k++)
        check_stopping(&reference.rows[k], &found);
    assert_int_equal(reference.count, 3);
    assert_int_equal(found.checks, 2 * reference.count);
    print_message("worst error %.2g in time or distance\n", found.worst_course);
}

static const table_row *aluminium_spinning_at(const char *spin, bool clamped) {
    const table reference = read_table("co6_spinning_on_plane");
    for (size_t k = 0; k < reference.count; k++) {
        const table_row *row = &reference.rows[k];
        if (cell_is(row, "material", "al_alloy") && cell_is(row, "clamp", clamped ? "1" : "0") &&
            cell_is(row, "wy1", spin))
            return row;
    }
    give_up("co6 has no row with a spin of %s", spin);
}

/* The sideways speed that a spinning sphere gains with the tangential dashpot on, over its approach speed. */
static double gain_with_dashpot(const table_row *row, double coarsening) {
    const trial run = start(load_text(scene_of(row, RIGID_PLANE, number(row, "dt_s") * coarsening),
                                      SET("pairs=[{between: [body1, body2], tangential_damping: 1}]")));
    advance(run, (uint64_t)(number(row, "steps") / coarsening));
    const double gain = particle_of(run, 0).velocity[0] / -number(row, "vz1");
    stop(run);
    return gain;
}

static double gain_without_dashpot(const table_row *row) {
    return number(row, "vx1_out") / -number(row, "vz1");
}

/* Sliding throughout, a sphere gains friction times the integral of |normal force|. The pull at the end of
 * the contact counts twice in that, and its impulse is what a clamp adds to the rebound. Without the dashpot
 * the gain is a little less, because the spring takes a moment to load. */
TEST(with_a_dashpot_a_sliding_impact_gains_the_coulomb_impulse) {
    const char *const spins[] = {"6", "12", "21"};
    for (size_t k = 0; k < PT_COUNT_OF(spins); k++) {
        const table_row *row = aluminium_spinning_at(spins[k], false);
        const double approach = -number(row, "vz1");
        const double rebound = number(row, "vz1_out") / approach;
        const double pull = number(aluminium_spinning_at(spins[k], true), "vz1_out") / approach - rebound;
        const double gain = gain_with_dashpot(row, 1);
        assert_near(gain, number(row, "mu") * (1 + rebound + 2 * pull), 0.001);
        assert_true(gain > gain_without_dashpot(row));
    }
}

static double spread(const table_row *row, double coarsening) {
    return fabs(gain_with_dashpot(row, coarsening) - gain_with_dashpot(row, coarsening / COARSENING));
}

TEST(an_impact_with_a_dashpot_converges) {
    const table_row *sticking = aluminium_spinning_at("1", false);
    const table_row *sliding = aluminium_spinning_at("6", false);
    assert_near(spread(sticking, COARSENING), 0, 0.01);
    assert_near(spread(sticking, 1), 0, spread(sticking, COARSENING) / 5);

    /* A slide is already as exact as rounding allows, so its error has nowhere to fall. */
    assert_near(spread(sliding, COARSENING), 0, 0.001);
    assert_near(spread(sliding, 1), 0, 0.001);
}

TEST(a_dashpot_acts_on_a_contact_that_sticks) {
    const table_row *row = aluminium_spinning_at("1", false);
    assert_true(gain_with_dashpot(row, 1) < gain_without_dashpot(row) - 0.002);
}

#define TABLE_TEST(file, ...)                                                                                \
    {                                                                                                        \
        .name = (file), .test_func = check_table, .initial_state = &(impact_table) {                         \
            file, __VA_ARGS__                                                                                \
        }                                                                                                    \
    }

int test_impacts(void) {
    const struct CMUnitTest tests[] = {
        TABLE_TEST("co1_normal_sphere_sphere", 2, FREE_SPHERE, {0.001, 0.005}, {0.001, 0.01}),
        TABLE_TEST("co2_normal_sphere_plane", 2, RIGID_PLANE, {0.001, 0.005}, {0.001, 0.01}),
        TABLE_TEST("co3_restitution", 21, RIGID_PLANE, {0.001, 0.005}, {0.003, 0}),
        TABLE_TEST("co4_oblique_angle", 22, RIGID_PLANE, {0.001, 0.002}, {0, 0}),
        TABLE_TEST("co5_oblique_speed", 22, RIGID_PLANE, {0.001, 0.005}, {0, 0}),
        TABLE_TEST("co6_spinning_on_plane", 27, RIGID_PLANE, {0.002, 0.01}, {0, 0}),
        TABLE_TEST("co7_two_spinning_spheres", 16, FREE_SPHERE, {0.002, 0.01}, {0, 0}),
        TABLE_TEST("co8_unequal_spheres", 18, FREE_SPHERE, {0.002, 0.01}, {0, 0}),
        TABLE_TEST("m1_oblique_energy", 5, RIGID_PLANE, {0.001, 0}, {0, 0}),
        TABLE_TEST("x3_hooke_history", 12, FREE_SPHERE, {0.002, 0.01}, {0.002, 0}),
        TABLE_TEST("x6_general_3d", 4, FREE_SPHERE, {0.002, 0.03}, {0, 0}),
        TABLE_TEST("x5_jkr_impact", 6, FREE_SPHERE, {0.005, 0.04}, {0, 0}),
        cmocka_unit_test(x1_slide_to_roll),
        cmocka_unit_test(x2_rolling_stop),
        cmocka_unit_test(with_a_dashpot_a_sliding_impact_gains_the_coulomb_impulse),
        cmocka_unit_test(an_impact_with_a_dashpot_converges),
        cmocka_unit_test(a_dashpot_acts_on_a_contact_that_sticks),
    };
    return cmocka_run_group_tests_name("impacts", tests, NULL, NULL);
}
