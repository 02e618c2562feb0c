/* Times whole steps, rebuilds included, after a warm-up. */
#include "app/app.h"

#include <inttypes.h>
#include <math.h>

#define LONGEST_DEFAULT_WARM_UP 2000U

/* A few seconds' work, and the same on every machine with that back end. */
static uint64_t default_steps(const pt_sim_info *info) {
    const double particle_steps = info->backend == PT_BACKEND_CUDA ? 2e10 : 1e8;
    return (uint64_t)fmin(fmax(particle_steps / fmax(1, (double)info->particles), 200), 20000);
}

static void report(const pt_sim_info *before, const pt_sim_info *after, double seconds, bool json) {
    const uint64_t steps = after->step - before->step;
    const uint64_t rebuilds = after->rebuilds - before->rebuilds;
    const double mean_count = (double)(before->particles + after->particles) / 2;
    const double rate = mean_count * (double)steps / seconds;
    const double bytes = (double)after->peak_bytes / fmax(1, (double)before->particles);
    if (!json) {
        printf("%.3g particle-steps/s on %s\n%" PRIu64 " particles, %" PRIu64 " steps and %" PRIu64
               " rebuilds in %.3g s; %.0f bytes a particle\n",
               rate, after->device, before->particles, steps, rebuilds, seconds, bytes);
        return;
    }
    printf("{\"particles\": %" PRIu64 ", \"steps\": %" PRIu64
           ", \"seconds\": %.9g, \"particle_steps_per_second\": %.9g, "
           "\"rebuilds\": %" PRIu64 ", \"bytes_per_particle\": %.1f, \"backend\": \"%s\", \"device\": ",
           before->particles, steps, seconds, rate, rebuilds, bytes, backend_name(after->backend));
    print_json_text(after->device);
    puts("}");
}

static pt_status measure(const options *given, double dt, pt_sim *sim, pt_error *error) {
    const pt_sim_info start = pt_sim_describe(sim);
    const uint64_t steps = given->length.given ? pt_steps_in(given->length, dt) : default_steps(&start);
    const uint64_t default_warm_up =
        steps / 2 < LONGEST_DEFAULT_WARM_UP ? steps / 2 + 1 : LONGEST_DEFAULT_WARM_UP;
    pt_status status =
        pt_sim_advance(sim, given->warm_up.given ? pt_steps_in(given->warm_up, dt) : default_warm_up, error);
    if (status != PT_OK)
        return status;

    const pt_sim_info before = pt_sim_describe(sim);
    const double started = wall_seconds();
    status = pt_sim_advance(sim, steps, error);
    const double seconds = wall_seconds() - started;
    const pt_sim_info after = pt_sim_describe(sim);
    if (status == PT_OK)
        report(&before, &after, seconds, given->json);
    return status;
}

/* Steps are taken only if asked for, to bring the scene to the state that is drawn. */
static pt_status measure_pictures(const options *given, double dt, pt_sim *sim, pt_error *error) {
    const pt_status status =
        pt_sim_advance(sim, given->warm_up.given ? pt_steps_in(given->warm_up, dt) : 0, error);
    return status == PT_OK ? bench_pictures(given, sim, error) : status;
}

int bench_command(const options *given) {
    if (given->render
            ? refuse_options(given, OPTIONS_LENGTH, "does not apply to --render, but --warm-up does")
            : refuse_options(given, OPTIONS_PICTURE, "applies to bench only with --render"))
        return EXIT_BAD_INPUT;
    if (given->length.given && given->length.amount == 0) {
        complain("bench needs at least one step to time");
        return EXIT_BAD_INPUT;
    }
    const char *own_bed[] = {"bed"};
    options chosen = *given;
    if (chosen.operand_count == 0) {
        chosen.operands = own_bed;
        chosen.operand_count = 1;
    }
    pt_error error;
    pt_scene *scene = NULL;
    pt_sim *sim = NULL;
    pt_status status = load_scene(&chosen, &scene, &error);
    if (status == PT_OK)
        status = start_sim(&chosen, scene, &sim, &error);
    if (status == PT_OK)
        status =
            (given->render ? measure_pictures : measure)(&chosen, pt_scene_describe(scene)->dt, sim, &error);
    pt_sim_free(sim);
    pt_scene_free(scene);
    return exit_status(status, &error);
}
