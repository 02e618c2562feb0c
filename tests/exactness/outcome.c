#include "tests/exactness/outcome.h"

#define MOST_OVERRIDES 32

/* The least figures show that a scene still does what it is there for. */
static const struct {
    const char *name;
    uint64_t least_contacts, least_lost, least_emitted, least_removed;
    bool is_blocked;
    size_t shell;
} samples[SAMPLE_COUNT] = {
    {.name = "hertz-mixture", .least_contacts = 100},
    {.name = "linear-chute", .least_contacts = 100},
    {.name = "short-periods", .least_contacts = 20},
    {.name = "far-apart", .least_contacts = 10},
    {.name = "spill", .least_contacts = 20, .least_lost = 50},
    {.name = "boulder", .least_contacts = 300, .shell = 500},
    {.name = "globes", .least_contacts = 50},
    {.name = "funnel", .least_contacts = 50, .least_emitted = 150, .least_removed = 5},
    {.name = "mixer", .least_contacts = 60, .least_emitted = 8, .least_removed = 2, .is_blocked = true},
    {.name = "belts", .least_contacts = 30, .least_emitted = 100, .least_removed = 5},
    {.name = "damp-press", .least_contacts = 100},
    {.name = "wet-wind", .least_contacts = 60, .least_emitted = 10},
    {.name = "hot-press", .least_contacts = 100},
    {.name = "wedges", .least_contacts = 30},
    {.name = "seams", .least_contacts = 5},
    {.name = "hail", .least_contacts = 1},
    {.name = "dying-away", .least_contacts = 4},
    {.name = "driven", .least_contacts = 100},
    {.name = "shapes", .least_contacts = 15, .least_lost = 2, .least_emitted = 10, .least_removed = 3},
};

const char *sample_name(size_t sample) {
    return samples[sample].name;
}

pt_scene *load_sample_with(size_t sample, const char *const *overrides) {
    const char *all[MOST_OVERRIDES] = {NULL};
    size_t count = 0;
    if (samples[sample].shell > 0)
        all[count++] = text("particles.shell={radius: 5e-4, random_velocity: 0.15, positions: %s}",
                            points_on_sphere(samples[sample].shell, 10.42e-3));
    for (; *overrides != NULL; overrides++) {
        assert_true(count + 1 < MOST_OVERRIDES);
        all[count++] = *overrides;
    }
    return load_file(scene_path(samples[sample].name), all);
}

pt_scene *load_changed_sample(size_t sample, const char *override) {
    return load_sample_with(sample, SET(override));
}

pt_scene *load_sample(size_t sample) {
    return load_changed_sample(sample, NULL);
}

pt_contact_forces contacts_of(trial run) {
    pt_contact_forces forces;
    MUST(pt_sim_contacts, run.sim, &forces);
    return forces;
}

static pt_bytes copy_of(const void *items, size_t count, size_t size) {
    return (pt_bytes){memcpy(take(count + 1, size), items, count * size), count * size};
}

/* Without the padding, which may hold anything. */
static pt_bytes copy_of_contacts(pt_contact_forces forces) {
    const size_t size = offsetof(pt_contact_force, bond) + sizeof forces.contacts->bond;
    const pt_bytes copy = {take(forces.count + 1, size), forces.count * size};
    for (size_t k = 0; k < forces.count; k++)
        memcpy(copy.data + k * size, &forces.contacts[k], size);
    return copy;
}

outcome outcome_of(trial run) {
    const pt_scene_info *info = pt_scene_describe(pt_sim_scene(run.sim));
    outcome end = {.snapshot = read_bytes(save(run, "outcome.snap"))};
    end.contacts = copy_of_contacts(contacts_of(run));
    end.stats = stats_of(run);
    end.wall_loads = copy_of(end.stats.wall_loads, info->wall_count, sizeof(pt_wall_load));
    end.wall_states = copy_of(end.stats.wall_states, info->wall_count, sizeof(pt_wall_state));
    end.sink_masses = copy_of(end.stats.sink_masses, info->sink_count, sizeof(double));
    end.probes = copy_of(end.stats.probes, info->probe_count, sizeof(pt_probe_reading));
    end.emitters = copy_of(end.stats.emitters, info->emitter_count, sizeof(pt_emitted));
    end.bonds = copy_of(end.stats.bonds, info->bond_count, sizeof(pt_bond_counts));
    end.stats.bonds = (const void *)end.bonds.data;
    end.stats.wall_loads = (const void *)end.wall_loads.data;
    end.stats.sink_masses = (const void *)end.sink_masses.data;
    end.stats.probes = (const void *)end.probes.data;
    end.stats.emitters = (const void *)end.emitters.data;
    return end;
}

pt_bytes exits_of(trial run) {
    pt_exit *exits = NULL;
    const size_t count = pt_take_exits(&run.sim->engine, &exits);
    const char *lines = "";
    assert_int_equal(count, stats_of(run).removed);
    for (const pt_exit *one = exits; one != NULL && one < exits + count; one++)
        lines = text("%s%llu %u %u %a %u %a %lld %a\n", lines, (unsigned long long)one->step, one->sink,
                     one->group, one->birth_time, one->particle.id, one->particle.radius,
                     (long long)one->particle.position[2], one->particle.velocity.z);
    free(exits);
    return (pt_bytes){(char *)lines, strlen(lines)};
}

outcome end_after(trial run, uint64_t steps) {
    advance(run, steps);
    const outcome end = outcome_of(run);
    stop(run);
    return end;
}

trial restart(trial run, pt_sim_def def) {
    const char *path = save(run, "restart.snap");
    stop(run);
    return start_with(load_file(path, NULL), def);
}

outcome finish(trial run) {
    return end_after(run, SAMPLE_STEPS - pt_sim_describe(run.sim).step);
}

pt_sim_def plain_def(void) {
    pt_sim_def def = tested_def();
    def.backend = PT_BACKEND_CPU;
    return def;
}

outcome plain_outcome(size_t sample) {
    const outcome end = finish(start_with(load_sample(sample), plain_def()));
    const pt_stats *stats = &end.stats;
    if (stats->contacts < samples[sample].least_contacts || stats->lost < samples[sample].least_lost ||
        stats->emitted < samples[sample].least_emitted || stats->removed < samples[sample].least_removed)
        give_up("%s is too quiet to show anything: %llu contacts, %llu lost, %llu emitted, %llu removed",
                sample_name(sample), (unsigned long long)stats->contacts, (unsigned long long)stats->lost,
                (unsigned long long)stats->emitted, (unsigned long long)stats->removed);
    assert_true(!samples[sample].is_blocked || stats->emitters[0].shortfall > 0);
    for (size_t k = 0; k < end.probes.size / sizeof(pt_probe_reading); k++)
        assert_true(stats->probes[k].count > 0);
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
           a->max_speed == b->max_speed && a->fragments == b->fragments &&
           a->largest_fragment == b->largest_fragment;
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
    if (!same_bytes(actual.wall_states, expected.wall_states))
        give_up("%s: the poses or speeds of the walls differ", what);
    if (!same_bytes(actual.sink_masses, expected.sink_masses))
        give_up("%s: the masses in the sinks differ", what);
    if (!same_bytes(actual.probes, expected.probes))
        give_up("%s: the probes' readings differ", what);
    if (!same_bytes(actual.emitters, expected.emitters))
        give_up("%s: the emitters' figures differ", what);
    if (!same_bytes(actual.bonds, expected.bonds))
        give_up("%s: the counts of bonds differ", what);
    if (!same_bytes(actual.contacts, expected.contacts))
        give_up("%s: the contact forces differ", what);
}
