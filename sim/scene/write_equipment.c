/* Walls, emitters, sinks and probes as YAML. */
#include "sim/scene/paths.h"
#include "sim/scene/put.h"

static void write_times(FILE *stream, const char *before, double from, double until) {
    if (from > 0)
        fprintf(stream, "%sfrom: %s", before, pt_format_number(from).text);
    if (isfinite(until))
        fprintf(stream, "%suntil: %s", before, pt_format_number(until).text);
}

static void write_origin(const pt_move *move, FILE *stream) {
    pt_put_number(stream, "origin: {time: ", move->origin_time);
    pt_put_numbers(stream, ", turn: ", move->origin.turn, 4);
    pt_put_numbers(stream, ", shift: ", move->origin.shift, 3);
    fputc('}', stream);
}

static void write_kind(const pt_move *move, FILE *stream) {
    if (move->kind == PT_ROTATE) {
        pt_put_numbers(stream, "rotate: {point: ", move->point, 3);
        pt_put_numbers(stream, ", axis: ", move->vector, 3);
        pt_put_number(stream, ", rpm: ", move->rate);
    } else if (move->kind == PT_OSCILLATE) {
        pt_put_numbers(stream, "oscillate: {amplitude: ", move->vector, 3);
        pt_put_number(stream, ", frequency: ", move->rate);
    } else {
        fputs(move->kind == PT_CONVEY ? "conveyor" : "translate", stream);
        pt_put_numbers(stream, ": {velocity: ", move->vector, 3);
    }
    fputc('}', stream);
}

/* A single entry is no list, so that --set reaches its parts. */
static void write_motion(const pt_wall_def *wall, FILE *stream) {
    for (const pt_move *move = wall->moves; move < wall->moves + wall->move_count; move++) {
        fputs(move == wall->moves ? "\n    motion:" : "", stream);
        fputs(wall->move_count > 1 ? "\n      - {" : " {", stream);
        if (move->kind != PT_REST)
            write_kind(move, stream);
        if (move->kind == PT_REST || move->origin_time > 0 ||
            !pt_is_same_placement(&move->origin, &PT_UNMOVED)) {
            fputs(move->kind != PT_REST ? ", " : "", stream);
            write_origin(move, stream);
        }
        write_times(stream, ", ", move->from, move->until);
        fputc('}', stream);
    }
}

static void write_mesh(const pt_mesh_def *mesh, const char *file, FILE *stream) {
    pt_put_path(stream, "\n    mesh: {file: ", file);
    pt_put_number(stream, ", scale: ", mesh->scale);
    pt_put_numbers(stream, ", rotate: {axis: ", mesh->axis, 3);
    pt_put_number(stream, ", degrees: ", mesh->degrees);
    pt_put_numbers(stream, "}, translate: ", mesh->translate, 3);
    fputc('}', stream);
}

static void write_simple_shape(const pt_wall_def *wall, FILE *stream) {
    if (wall->shape == PT_CONE && !wall->is_disk) {
        pt_region cylinder = wall->cylinder;
        cylinder.shape = PT_REGION_CYLINDER;
        pt_put_shape(stream, "\n    ", &cylinder);
        return;
    }
    if (wall->shape == PT_PLANE) {
        pt_put_numbers(stream, "\n    plane: {point: ", wall->point, 3);
        pt_put_numbers(stream, ", normal: ", wall->normal, 3);
    } else if (wall->shape == PT_BOX) {
        pt_put_numbers(stream, "\n    box: {min: ", wall->min, 3);
        pt_put_numbers(stream, ", max: ", wall->max, 3);
    } else {
        pt_put_numbers(stream,
                       wall->is_disk ? "\n    disk: {center: " : "\n    sphere: {center: ", wall->point, 3);
        pt_put_number(stream, ", radius: ", wall->radius);
    }
    if (wall->is_disk) {
        pt_put_numbers(stream, ", normal: ", wall->normal, 3);
        pt_put_number(stream, ", hole: ", wall->hole);
    }
    fputc('}', stream);
}

static void write_walls(const pt_scene *scene, const char *file_name, FILE *stream) {
    uint32_t meshes = 0;
    fputs(scene->wall_count > 0 ? "walls:" : "walls: []", stream);
    for (uint32_t k = 0; k < scene->wall_count; k++) {
        const pt_wall_def *wall = &scene->walls[k];
        pt_put_text(stream, "\n  - name: ", wall->name);
        pt_put_text(stream, "\n    material: ", scene->materials[wall->material].name);
        if (wall->shape == PT_MESH) {
            char file[PATH_MAX];
            if (file_name != NULL)
                snprintf(file, sizeof file, "%s" PT_MESH_INFIX "%u.stl", file_name, k + 1);
            else
                snprintf(file, sizeof file, PT_STORED_MESH "%u", meshes++);
            write_mesh(&wall->mesh, file, stream);
        } else {
            write_simple_shape(wall, stream);
        }
        write_motion(wall, stream);
        write_times(stream, "\n    ", wall->from, wall->until);
        if (wall->has_torque_about) /* the default follows a rotation, even one that is added later */
            pt_put_numbers(stream, "\n    torque_about: ", wall->torque_about, 3);
    }
}

static void write_region(const pt_region *region, FILE *stream) {
    pt_put_shape(stream, "\n    region: {", region);
    fputc('}', stream);
}

static void write_emitter(const pt_scene *scene, const pt_emitter *emitter, FILE *stream) {
    pt_put_text(stream, "\n  - name: ", emitter->name);
    pt_put_text(stream, "\n    material: ", scene->materials[emitter->material].name);
    fputs("\n    ", stream);
    pt_write_sizes(&emitter->sizes, stream);
    pt_put_number(stream, emitter->by_mass ? "\n    mass_rate: " : "\n    count_rate: ", emitter->rate);
    if (isfinite(emitter->count))
        pt_put_number(stream, "\n    count: ", emitter->count);
    if (isfinite(emitter->mass))
        pt_put_number(stream, "\n    mass: ", emitter->mass);
    write_region(&emitter->region, stream);
    pt_put_launch(stream, &emitter->launch);
    write_times(stream, "\n    ", emitter->from, emitter->until);
}

static void write_zones(const pt_scene *scene, const char *key, const pt_zone *zones, uint32_t count,
                        FILE *stream) {
    fputs(count > 0 ? key : "", stream);
    for (const pt_zone *zone = zones; zone < zones + count; zone++) {
        pt_put_text(stream, "\n  - name: ", zone->name);
        if (zone->material != PT_ANY_MATERIAL)
            pt_put_text(stream, "\n    material: ", scene->materials[zone->material].name);
        if (zone->group != PT_ANY_GROUP)
            pt_put_text(stream, "\n    group: ", scene->group_names[zone->group]);
        if (zone->has_region)
            write_region(&zone->region, stream);
        write_times(stream, "\n    ", zone->from, zone->until);
    }
}

void pt_write_equipment(const pt_scene *scene, const char *file_name, FILE *stream) {
    write_walls(scene, file_name, stream);
    fputs(scene->emitter_count > 0 ? "\nemitters:" : "", stream);
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        write_emitter(scene, &scene->emitters[k], stream);
    write_zones(scene, "\nsinks:", scene->sinks, scene->sink_count, stream);
    write_zones(scene, "\nprobes:", scene->probes, scene->probe_count, stream);
    fputc('\n', stream);
}
