/* Thousands of grains against the reference runs. They are chaotic, so means over three seeds are compared.
 */
#include "tests/physics/subjects.h"
#include "tests/physics/table.h"
#include "tests/support/trial.h"

#define SEEDS 3

#define BED_WIDTH 0.06
#define SLAB_BOTTOM 0.015
#define SLAB_TOP 0.065

typedef struct bed {
    double packing, coordination, centre_height;
} bed;

static double volume_below(const pt_particle *grain, double level) {
    const double radius = grain->radius;
    const double cap = fmin(fmax(level - grain->position[2] + radius, 0), 2 * radius);
    return M_PI * cap * cap * (radius - cap / 3);
}

static size_t count_touching(pt_frame frame, const pt_particle *grain) {
    size_t count = 0;
    for (const pt_particle *other = frame.particles; other < frame.particles + frame.count; other++) {
        const double reach = (double)grain->radius + other->radius;
        const double rise = grain->position[2] - other->position[2];
        if (other == grain || fabs(rise) >= reach)
            continue;
        const double across = hypot(remainder(grain->position[0] - other->position[0], BED_WIDTH),
                                    remainder(grain->position[1] - other->position[1], BED_WIDTH));
        count += hypot(across, rise) < reach;
    }
    return count;
}

static bed settle(double friction, int seed) {
    const trial run =
        start(load_file(scene_path("settled-bed"),
                        SET(text("seed=%d", seed), text("materials.grain.friction=%g", friction))));
    advance(run, 37500);
    const double total_mass = stats_of(run).mass;
    const pt_frame frame = frame_of(run);
    assert_int_equal(frame.count, 3000);
    bed found = {0};
    double in_slab = 0;
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++) {
        found.packing += volume_below(grain, SLAB_TOP) - volume_below(grain, SLAB_BOTTOM);
        found.centre_height += mass_of(grain, GRAIN_DENSITY) * grain->position[2] / total_mass;
        if (grain->position[2] >= SLAB_BOTTOM && grain->position[2] < SLAB_TOP) {
            found.coordination += (double)count_touching(frame, grain);
            in_slab++;
        }
    }
    found.packing /= BED_WIDTH * BED_WIDTH * (SLAB_TOP - SLAB_BOTTOM);
    found.coordination /= in_slab;
    stop(run);
    return found;
}

static void add_to_mean(bed *mean, bed sample) {
    mean->packing += sample.packing / SEEDS;
    mean->coordination += sample.coordination / SEEDS;
    mean->centre_height += sample.centre_height / SEEDS;
}

static void check_bed(double friction) {
    const table reference = read_table("bulk1_settled_bed");
    bed expected = {0};
    bed found = {0};
    int seeds = 0;
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        if (number(row, "mu") != friction || number(row, "x_t") != 0)
            continue;
        add_to_mean(&expected, (bed){number(row, "packing_fraction"), number(row, "coordination"),
                                     number(row, "centre_of_mass_z_m")});
        add_to_mean(&found, settle(friction, ++seeds));
    }
    assert_int_equal(seeds, SEEDS);
    print_message("packing %.4f (%.4f), coordination %.3f (%.3f), centre of mass %.5f m (%.5f)\n",
                  found.packing, expected.packing, found.coordination, expected.coordination,
                  found.centre_height, expected.centre_height);
    assert_near(found.packing, expected.packing, 0.005);
    assert_near(found.coordination, expected.coordination, 0.10);
    assert_relative(found.centre_height, expected.centre_height, 0.015);
}

TEST(a_smooth_bed_settles_as_the_reference_does) {
    check_bed(0);
}

TEST(a_rough_bed_settles_as_the_reference_does) {
    check_bed(0.5);
}

#define COOLING_SAMPLES 40
#define FITTED_SAMPLES 20
#define SAMPLE_SECONDS 0.05

/* Writes the grains with no mean velocity, and exactly 0.5 m/s rms in each component. */
static void write_tempered(pt_frame frame, const char *path) {
    double mean[3] = {0, 0, 0};
    double variance = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (size_t k = 0; k < frame.count; k++)
            mean[axis] += frame.particles[k].velocity[axis] / (double)frame.count;
        for (size_t k = 0; k < frame.count; k++)
            variance += pow(frame.particles[k].velocity[axis] - mean[axis], 2) / (3 * (double)frame.count);
    }
    FILE *stream = fopen(path, "w");
    if (stream == NULL)
        give_up("cannot write %s", path);
    fputs("x,vx,y,vy,z,vz,radius\n", stream);
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++) {
        for (int axis = 0; axis < 3; axis++)
            fprintf(stream, "%.17g,%.9g,", grain->position[axis],
                    (grain->velocity[axis] - mean[axis]) * 0.5 / sqrt(variance));
        fprintf(stream, "%.9g\n", grain->radius);
    }
    assert_int_equal(fclose(stream), 0);
}

/* Adds the run's share to the mean energy ratios, and returns the time constant of Haff's law. */
static double cool(int seed, double mean_ratios[COOLING_SAMPLES + 1]) {
    const char *path = scratch_path("gas.csv");
    const trial drawn = start(load_file(scene_path("cooling-gas"), SET(text("seed=%d", seed))));
    write_tempered(frame_of(drawn), path);
    stop(drawn);

    const trial run =
        start(load_file(scene_path("cooling-gas"), SET(text("particles=[{file: '%s'}]", path))));
    const double initial = stats_of(run).kinetic_energy;
    double time_squared = 0;
    double time_by_slowing = 0;
    for (int sample = 1; sample <= COOLING_SAMPLES; sample++) {
        advance(run, 5000);
        const pt_stats stats = stats_of(run);
        mean_ratios[sample] += stats.kinetic_energy / initial / SEEDS;
        if (sample <= FITTED_SAMPLES) {
            time_squared += stats.time * stats.time;
            time_by_slowing += stats.time * (sqrt(initial / stats.kinetic_energy) - 1);
        }
    }
    stop(run);
    return time_squared / time_by_slowing;
}

TEST(a_gas_cools_as_the_reference_does) {
    double ratios[COOLING_SAMPLES + 1] = {1};
    double time_constant = 0;
    for (int seed = 1; seed <= SEEDS; seed++)
        time_constant += cool(seed, ratios) / SEEDS;
    print_message("time constant %.4f s; energy ratio %.4f at 1 s and %.4f at 2 s\n", time_constant,
                  ratios[FITTED_SAMPLES], ratios[COOLING_SAMPLES]);
    assert_relative(time_constant, 0.430, 0.03);

    const table reference = read_table("bulk4_free_cooling");
    assert_int_equal(reference.count, 11);
    for (const table_row *row = reference.rows; row < reference.rows + reference.count; row++) {
        double expected = 0;
        for (int seed = 1; seed <= SEEDS; seed++)
            expected += number(row, text("ke_ratio_seed%d", seed)) / SEEDS;
        assert_relative(ratios[lrint(number(row, "t_s") / SAMPLE_SECONDS)], expected, 0.05);
    }
}

int test_bulk(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smooth_bed_settles_as_the_reference_does),
        cmocka_unit_test(a_rough_bed_settles_as_the_reference_does),
        cmocka_unit_test(a_gas_cools_as_the_reference_does),
    };
    return cmocka_run_group_tests_name("bulk", tests, NULL, NULL);
}
