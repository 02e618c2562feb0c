#include "tests/exactness/outcome.h"

/* The least figures show that a scene still does what it is there for. */
static const struct {
    const char *name;
    uint64_t least_contacts, least_lost;
    size_t shell;
} samples[SAMPLE_COUNT] = {
    {.name = "hertz-mixture", .least_contacts = 100},
    {.name = "linear-chute", .least_contacts = 100},
    {.name = "short-periods", .least_contacts = 20},
    {.name = "far-apart", .least_contacts = 10},
    {.name = "spill", .least_contacts = 20, .least_lost = 50},
    {.name = "boulder", .least_contacts = 300, .shell = 500},
    {.name = "globes", .least_contacts = 50},
};

const char *sample_name(size_t sample) {
    return samples[sample].name;
}

pt_scene *load_sample(size_t sample) {
    const char *path = scene_path(samples[sample].name);
    if (samples[sample].shell == 0)
        return load_file(path, NULL);
    return load_file(path, SET(text("particles.shell={radius: 5e-4, random_velocity: 0.15, positions: %s}",
                                    points_on_sphere(samples[sample].shell, 10.42e-3))));
}

outcome outcome_of(trial run) {
    outcome end = {.snapshot = read_bytes(save(run, "outcome.snap"))};
    end.stats = stats_of(run);
    const size_t size = pt_scene_describe(pt_sim_scene(run.sim))->wall_count * sizeof(pt_wall_load);
    end.wall_loads = (pt_bytes){memcpy(take(size, 1), end.stats.wall_loads, size), size};
    end.stats.wall_loads = NULL;
    return end;
}

outcome finish(trial run) {
    advance(run, SAMPLE_STEPS - pt_sim_describe(run.sim).step);
    const outcome end = outcome_of(run);
    stop(run);
    return end;
}

pt_sim_def plain_def(void) {
    pt_sim_def def = tested_def();
    def.backend = PT_BACKEND_CPU;
    return def;
}

outcome plain_outcome(size_t sample) {
    const outcome end = finish(start_with(load_sample(sample), plain_def()));
    if (end.stats.contacts < samples[sample].least_contacts || end.stats.lost < samples[sample].least_lost)
        give_up("%s is too quiet to show anything: %llu contacts, %llu lost", sample_name(sample),
                (unsigned long long)end.stats.contacts, (unsigned long long)end.stats.lost);
    return end;
}

static pt_scene *load_snapshot(pt_bytes snapshot) {
    const char *path = scratch_path("differing.snap");
    write_bytes(path, snapshot);
    return load_file(path, NULL);
}

static bool same_stats(const pt_stats *a, const pt_stats *b) {
    return a->step == b->step && a->count == b->count && a->contacts == b->contacts &&
           a->emitted == b->emitted && a->removed == b->removed && a->lost == b->lost && a->time == b->time &&
           a->mass == b->mass && a->kinetic_energy == b->kinetic_energy &&
           a->rotational_energy == b->rotational_energy && a->max_overlap == b->max_overlap &&
           a->max_speed == b->max_speed;
}

void assert_same_outcome(outcome actual, outcome expected, const char *what) {
    if (!same_bytes(actual.snapshot, expected.snapshot)) {
        pt_comparison comparison;
        pt_error error;
        assert_ok(pt_compare(load_snapshot(actual.snapshot), load_snapshot(expected.snapshot), -1,
                             &comparison, &error),
                  &error);
        give_up("%s: the snapshots differ; %s", what, comparison.report);
    }
    if (!same_stats(&actual.stats, &expected.stats))
        give_up("%s: the statistics differ", what);
    if (!same_bytes(actual.wall_loads, expected.wall_loads))
        give_up("%s: the wall loads differ", what);
}
