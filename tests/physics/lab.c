#include "sim/run/sim.h"

#include "tests/physics/lab.h"

const char *yaml_vector(const double vector[3]) {
    return text("[%.17g, %.17g, %.17g]", vector[0], vector[1], vector[2]);
}

const char *grain_at(const double at[3]) {
    return grain_flying(at, XYZ(0, 0, 0));
}

const char *grain_flying(const double at[3], const double velocity[3]) {
    return text("particles.probe={material: grain, radius: 1e-3, positions: [%s], velocity: %s}",
                yaml_vector(at), yaml_vector(velocity));
}

double pressing_force(double effective_radius) {
    const double young = 1e8 / (2 * (1 - 0.3 * 0.3));
    return 4.0 / 3 * young * sqrt(effective_radius) * pow(DEPTH, 1.5);
}

double resting_height(double load) {
    return (float)GRAIN_RADIUS - DEPTH * pow(load / pressing_force(GRAIN_RADIUS), 2.0 / 3);
}

void advance_to(trial run, double time) {
    const double left = time - pt_sim_describe(run.sim).time;
    assert_true(left >= 0);
    advance(run, (uint64_t)llround(left / pt_scene_describe(run.scene)->dt));
}

void orientation_of(trial run, size_t index, double turn[4]) {
    frame_of(run);
    const pt_orientation found = pt_orientation_of(&run.sim->table.fields, index);
    memcpy(turn, (double[]){found.w, found.v.x, found.v.y, found.v.z}, sizeof(double[4]));
}

pt_wall_state state_of_wall(trial run, size_t wall) {
    return stats_of(run).wall_states[wall];
}

pt_contact_forces contacts_of(trial run) {
    pt_contact_forces forces;
    MUST(pt_sim_contacts, run.sim, &forces);
    return forces;
}

double weight_above(trial run, double height) {
    const pt_frame frame = frame_of(run);
    double weight = 0;
    for (const pt_particle *grain = frame.particles; grain < frame.particles + frame.count; grain++)
        weight += !grain->frozen && grain->position[2] > height ? 9.81 * mass_of(grain, GRAIN_DENSITY) : 0;
    return weight;
}

const char *fault_of(trial run, uint64_t steps) {
    pt_error error;
    assert_int_equal(pt_sim_advance(run.sim, steps, &error), PT_UNSTABLE);
    stop(run);
    return text("%s", error.message);
}

void check_untouched(trial run) {
    advance(run, 1000);
    assert_int_equal(contacts_of(run).count, 0);
    assert_near(stats_of(run).max_speed, 0, 0);
    stop(run);
}
