/* Settles sand behind a gate once, then lets that one column collapse at several frictions. */
#include <particles.h>
#include <stdio.h>
#include <stdlib.h>

static pt_error error;

static void check(pt_status status) {
    if (status != PT_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* Runs for 0.4 s with two overrides, and saves the end. A count of 0 keeps the grains as they are. */
static void run(const char *source, uint64_t count, const char *const overrides[2], const char *snapshot) {
    pt_scene_def def = pt_default_scene_def();
    def.source = source, def.count = count, def.overrides = overrides, def.override_count = 2;
    const pt_sim_def sim_def = pt_default_sim_def();
    pt_scene *scene = NULL;
    pt_sim *sim = NULL;
    pt_stats stats;
    check(pt_scene_load(&def, &scene, &error));
    check(pt_sim_create(scene, &sim_def, &sim, &error));
    check(pt_sim_advance(sim, (uint64_t)(0.4 / pt_scene_describe(scene)->dt), &error));
    check(pt_sim_stats(sim, &stats, &error));
    printf("%s: friction %.1f, centre of mass at x = %.1f mm\n", snapshot,
           pt_scene_coefficient(scene, "sand", "friction"), 1000 * stats.probes[0].position[0]);
    check(pt_sim_save(sim, snapshot, &error));
    pt_sim_free(sim);
    pt_scene_free(scene);
}

int main(void) {
    const char *gate = "walls.gate={material: glass, plane: {point: [0.1, 0, 0], normal: [-1, 0, 0]}}";
    run("dam-break", 1000, (const char *[]){gate, "probes.all={}"}, "settled.snap");
    for (int tenths = 1; tenths <= 8; tenths *= 2) {
        char friction[64];
        snprintf(friction, sizeof friction, "materials.sand.friction=%g", tenths / 10.0);
        run("settled.snap", 0, (const char *[]){"walls.gate=null", friction}, "collapsed.snap");
    }
}
