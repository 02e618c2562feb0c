/* A scene as YAML that reads back to the same bits, with its defaults filled in. */
#include "sim/base/output.h"
#include "sim/scene/bodies.h"
#include "sim/scene/bonds.h"
#include "sim/scene/flow_file.h"
#include "sim/scene/fluid.h"
#include "sim/scene/laws.h"
#include "sim/scene/measures.h"
#include "sim/scene/particle_shapes.h"
#include "sim/scene/probes.h"
#include "sim/scene/results.h"

#include <stdlib.h>

#define MESH_FILE "%s" PT_MESH_INFIX "%u.stl"

static void write_settings(const pt_scene *scene, FILE *stream) {
    pt_put_numbers(stream, "domain: {min: ", scene->domain_min, 3);
    pt_put_numbers(stream, ", max: ", scene->domain_max, 3);
    fputs(", periodic: [", stream);
    for (int axis = 0, written = 0; axis < 3; axis++)
        if (scene->periodic[axis])
            fprintf(stream, "%s%c", written++ > 0 ? ", " : "", "xyz"[axis]);
    pt_put_numbers(stream, "]}\nreplicate: ", scene->replicate, 3);
    pt_put_numbers(stream, "\ngravity: ", scene->gravity, 3);
    pt_put_number(stream, "\ndt: ", scene->model.dt);
    fprintf(stream, "\nseed: %.0f\ncontact: {model: %s, clamp: %s}\n", scene->seed,
            pt_model_name(scene->model.features.model), scene->clamp ? "true" : "false");
}

static void write_coefficients(FILE *stream, const char *before, const pt_coefficients *given,
                               bool for_snapshot) {
    for (pt_coefficient k = 0; k < PT_COEFFICIENTS; k++) {
        /* Left out of a snapshot, so that it still follows `stiffness` when that is overridden. */
        const bool follows = k == PT_TANGENTIAL_STIFFNESS &&
                             given->value[k] == pt_default_tangential_stiffness(given->value[PT_STIFFNESS]);
        if (!pt_has(given, k) || (for_snapshot && follows))
            continue;
        fprintf(stream, "%s%s: %s", before, pt_coefficient_table[k].key,
                isinf(given->value[k]) ? pt_word_for_infinite(k) : pt_format_number(given->value[k]).text);
        before = ", ";
    }
    fputs("}\n", stream);
}

static void write_materials(const pt_scene *scene, bool for_snapshot, FILE *stream) {
    fputs(scene->material_count > 0 ? "materials:\n" : "materials: {}\n", stream);
    for (uint32_t k = 0; k < scene->material_count; k++) {
        pt_put_text(stream, "  ", scene->materials[k].name);
        fputs(": {", stream);
        write_coefficients(stream, "", &scene->materials[k].given, for_snapshot);
    }
    fputs(scene->pair_count > 0 ? "pairs:\n" : "pairs: []\n", stream);
    for (uint32_t k = 0; k < scene->pair_count; k++) {
        pt_put_text(stream, "  - {between: [", scene->materials[scene->pairs[k].between[0]].name);
        pt_put_text(stream, ", ", scene->materials[scene->pairs[k].between[1]].name);
        fputc(']', stream);
        write_coefficients(stream, ", ", &scene->pairs[k].given, for_snapshot);
    }
    /* As comments, because entries under `pairs` would hide later edits to the materials. */
    for (size_t k = 0; k < scene->info.pair_count && !for_snapshot; k++) {
        const pt_pair_info *pair = &scene->info.pairs[k];
        fprintf(stream, "# %s on %s", pair->between[0], pair->between[1]);
        for (size_t c = 0; c < pair->count; c++)
            fprintf(stream, "%s %s %g", c == 0 ? ":" : ",", pair->keys[c], pair->values[c]);
        fputc('\n', stream);
    }
}

static void start_entry(const pt_scene *scene, const char *name, uint32_t material, FILE *stream) {
    pt_put_text(stream, "\n  - name: ", name);
    if (material < scene->material_count)
        pt_put_text(stream, "\n    material: ", scene->materials[material].name);
}

/* `file_name` is the scene file's, or NULL for a snapshot. */
static void write_walls(const pt_scene *scene, const char *file_name, FILE *stream) {
    uint32_t meshes = 0;
    fputs(scene->wall_count > 0 ? "walls:" : "walls: []", stream);
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        pt_wall_def wall = scene->walls[k];
        char file[PATH_MAX];
        if (file_name != NULL)
            snprintf(file, sizeof file, MESH_FILE, file_name, k + 1);
        else
            snprintf(file, sizeof file, PT_STORED_MESH "%u", meshes);
        wall.mesh.file = file;
        meshes += pt_has_triangles(wall.shape);
        start_entry(scene, wall.name, wall.material, stream);
        pt_put_key(stream, "\n    ", wall.key, &wall);
        pt_put_motion(stream, &wall);
        if (wall.body != NULL)
            pt_put_body(stream, wall.body);
        if (pt_child(wall.node, "with") != NULL)
            pt_put_text(stream, "\n    with: ", pt_child(wall.node, "with")->text);
        pt_put_times(stream, "\n    ", wall.own_from, wall.own_until);
        if (wall.solid != PT_SOLID_UNSTATED)
            fprintf(stream, "\n    solid: %s", wall.solid == PT_SOLID ? "true" : "false");
        if (wall.has_torque_about) /* the default follows a rotation, even one that is added later */
            pt_put_numbers(stream, "\n    torque_about: ", wall.torque_about, 3);
        pt_put_temperature(stream, wall.temperature);
        pt_put_map(stream, "\n    ", &wall.map);
    }
}

static void write_launch(const pt_key *first, const pt_launch *launch, FILE *stream) {
    for (const pt_key *key = first; key->name != NULL; key++)
        pt_put_key(stream, "\n    ", key, launch);
}

static void write_region(const char *before, const pt_region *region, const char *inside, FILE *stream) {
    pt_put_region(stream, before, region);
    if (inside != NULL)
        pt_put_text(stream, "\n    inside: ", inside);
}

static void write_shape(const pt_scene *scene, uint32_t shape, const pt_orientation_def *orientation,
                        const pt_node *entry, FILE *stream) {
    if (shape != PT_SPHERE)
        pt_put_text(stream, "\n    shape: ", scene->shapes[shape].name);
    else if (pt_child(entry, "orientation") == NULL)
        return;
    if (orientation->is_random)
        fputs("\n    orientation: random", stream);
    else
        pt_put_numbers(stream, "\n    orientation: ", orientation->turn, 4);
}

static void write_emitter(const pt_scene *scene, const pt_emitter *emitter, FILE *stream) {
    start_entry(scene, emitter->name, emitter->material, stream);
    write_shape(scene, emitter->shape, &emitter->orientation, emitter->node, stream);
    fputs("\n    ", stream);
    pt_write_sizes(&emitter->sizes, stream);
    pt_put_timed(stream, emitter->by_mass ? "\n    mass_rate: " : "\n    count_rate: ", &emitter->rate, 1);
    if (isfinite(emitter->count))
        pt_put_number(stream, "\n    count: ", emitter->count);
    if (isfinite(emitter->mass))
        pt_put_number(stream, "\n    mass: ", emitter->mass);
    write_region("\n    region: ", &emitter->region, emitter->inside, stream);
    pt_put_timed(stream, "\n    velocity: ", &emitter->velocity, 3);
    write_launch(pt_launch_keys + 1, &emitter->launch, stream);
    pt_put_temperature(stream, emitter->temperature);
    pt_put_times(stream, "\n    ", emitter->from, emitter->until);
}

typedef void zone_writer(FILE *stream, const char *before, const pt_scene *scene, const pt_zone *zone);

static void put_sink(FILE *stream, const char *before, const pt_scene *scene, const pt_zone *sink) {
    (void)scene;
    if (sink->is_logged)
        fprintf(stream, "%slog: true", before);
}

static void write_zones(const pt_scene *scene, const char *key, const pt_zone *zones, uint32_t count,
                        zone_writer *put_own_keys, FILE *stream) {
    fputs(count > 0 ? key : "", stream);
    for (const pt_zone *zone = zones; zone < zones + count; zone++) {
        start_entry(scene, zone->name, zone->material, stream);
        if (zone->group != PT_ANY_GROUP)
            pt_put_text(stream, "\n    group: ", scene->group_names[zone->group]);
        if (zone->has_region)
            pt_put_region(stream, "\n    region: ", &zone->region);
        pt_put_times(stream, "\n    ", zone->from, zone->until);
        put_own_keys(stream, "\n    ", scene, zone);
    }
}

static void write_fill(const pt_group *group, FILE *stream) {
    const bool by_count = !isnan(group->count);
    pt_put_number(stream, by_count ? "\n    count: " : "\n    mass: ", by_count ? group->count : group->mass);
    fprintf(stream, "\n    pattern: %s", group->lattice ? "lattice" : "random");
    if (group->lattice && !group->frozen)
        pt_put_number(stream, "\n    jitter: ", group->jitter);
    write_region("\n    fill: ", &group->region, group->inside, stream);
}

static void write_source(const pt_group *group, FILE *stream) {
    if (group->source == PT_FROM_FILE) {
        char *absolute = realpath(group->path, NULL);
        pt_put_path(stream, "\n    file: ", absolute != NULL ? absolute : group->path);
        free(absolute);
        if (pt_child(group->node, "frozen_types") != NULL)
            pt_put_numbers(stream, "\n    frozen_types: ", group->frozen_types, group->frozen_type_count);
        return;
    }
    fputs("\n    ", stream);
    pt_write_sizes(&group->sizes, stream);
    if (group->source == PT_FROM_FILL) {
        write_fill(group, stream);
        return;
    }
    fputs("\n    positions:", stream);
    for (size_t k = 0; k < group->position_count; k++)
        pt_put_numbers(stream, "\n      - ", group->positions[k], 3);
}

static void write_group(const pt_scene *scene, const pt_group *group, FILE *stream) {
    start_entry(scene, group->name, group->material, stream);
    write_shape(scene, group->shape, &group->orientation, group->node, stream);
    write_source(group, stream);
    write_launch(pt_launch_keys, &group->launch, stream);
    pt_put_temperature(stream, group->temperature);
    fprintf(stream, "\n    frozen: %s", group->frozen ? "true" : "false");
}

static void write_group_names(const pt_scene *scene, uint32_t count, FILE *stream) {
    for (uint32_t k = 0; k < count; k++)
        pt_put_text(stream, k == 0 ? "group_names: [" : ", ", scene->group_names[k]);
    fputs(count > 0 ? "]\n" : "", stream);
}

static void write_scene(const pt_scene *scene, const char *file_name, FILE *stream) {
    const bool for_snapshot = file_name == NULL;
    write_settings(scene, stream);
    write_materials(scene, for_snapshot, stream);
    pt_write_fluid(scene, file_name, stream);
    pt_write_shapes(scene, stream);
    pt_write_bonds(scene, stream);
    pt_write_group_loads(scene, stream);
    write_walls(scene, file_name, stream);
    fputs(scene->emitter_count > 0 ? "\nemitters:" : "", stream);
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        write_emitter(scene, &scene->emitters[k], stream);
    write_zones(scene, "\nsinks:", scene->sinks, scene->sink_count, put_sink, stream);
    write_zones(scene, "\nprobes:", scene->probes, scene->probe_count, pt_put_probe, stream);
    write_zones(scene, "\nfields:", scene->fields, scene->field_count, pt_put_field, stream);
    pt_write_results(scene, stream);
    fputc('\n', stream);
    /* Where `particles` is not written, its groups must be named here to keep their numbers. */
    write_group_names(
        scene, for_snapshot || scene->snapshot != NULL ? scene->group_name_count : scene->given_group_names,
        stream);
    if (scene->has_view)
        pt_write_view(&scene->view, stream);
    if (for_snapshot)
        return;
    if (scene->snapshot != NULL) {
        fprintf(stream, "# The %zu particles%s came from a snapshot at step %llu",
                scene->state.particle_count, scene->group_count > 0 ? ", but for the groups below," : "",
                (unsigned long long)scene->state.step);
        pt_put_path(stream, ": ", scene->snapshot);
        fputc('\n', stream);
        if (scene->group_count == 0)
            return;
    }
    fputs(scene->group_count > 0 ? "particles:" : "particles: []", stream);
    for (uint32_t k = 0; k < scene->group_count; k++)
        write_group(scene, &scene->groups[k], stream);
    fputc('\n', stream);
}

void pt_write_stored_scene(const pt_scene *scene, FILE *stream) {
    write_scene(scene, NULL, stream);
}

static bool save_mesh(const pt_scene *scene, uint32_t wall, const char *scene_path, pt_error *error) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, MESH_FILE, scene_path, wall + 1);
    pt_output output;
    if (!pt_begin_output(&output, path, error))
        return false;
    pt_write_stl(scene->walls[wall].mesh.facets, output.stream);
    return pt_finish_output(&output, false, error);
}

static bool save_flow(const pt_scene *scene, const char *scene_path, pt_error *error) {
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s" PT_FLOW_SUFFIX, scene_path);
    pt_output output;
    if (!pt_begin_output(&output, path, error))
        return false;
    fputs(PT_FLOW_MARK, output.stream);
    pt_write_flow_file(&scene->fluid.grid, output.stream);
    return pt_finish_output(&output, false, error);
}

bool pt_save_scene(const pt_scene *scene, const char *heading, const char *path, pt_error *error) {
    for (uint32_t k = 0; k < scene->wall_count; k++)
        if (pt_has_triangles(scene->walls[k].shape) && !save_mesh(scene, k, path, error))
            return false;
    if (scene->fluid.grid.at != NULL && !save_flow(scene, path, error))
        return false;
    const char *slash = strrchr(path, '/');
    pt_output output;
    if (!pt_begin_output(&output, path, error))
        return false;
    fputs(heading, output.stream);
    write_scene(scene, slash != NULL ? slash + 1 : path, output.stream);
    return pt_finish_output(&output, false, error);
}
