/* A scene as YAML that reads back to the same bits, with its defaults filled in. */
#include "sim/scene/scene.h"

#include <stdlib.h>

/* Always quoted, so that a name such as `null` or `a: b` stays a name. */
static void write_text(FILE *stream, const char *before, const char *text) {
    fprintf(stream, "%s\"", before);
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++)
        fprintf(stream, *at < ' ' ? "\\x%02x" : *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    fputc('"', stream);
}

static void write_number(FILE *stream, const char *before, double value) {
    fprintf(stream, "%s%s", before, pt_format_number(value).text);
}

static void write_numbers(FILE *stream, const char *before, const double *values, size_t count) {
    fprintf(stream, "%s[", before);
    for (size_t k = 0; k < count; k++)
        write_number(stream, k > 0 ? ", " : "", values[k]);
    fputc(']', stream);
}

static void write_settings(const pt_scene *scene, FILE *stream) {
    write_numbers(stream, "domain: {min: ", scene->domain_min, 3);
    write_numbers(stream, ", max: ", scene->domain_max, 3);
    fputs(", periodic: [", stream);
    for (int axis = 0, written = 0; axis < 3; axis++)
        if (scene->periodic[axis])
            fprintf(stream, "%s%c", written++ > 0 ? ", " : "", "xyz"[axis]);
    write_numbers(stream, "]}\nreplicate: ", scene->replicate, 3);
    write_numbers(stream, "\ngravity: ", scene->gravity, 3);
    write_number(stream, "\ndt: ", scene->model.dt);
    fprintf(stream, "\nseed: %.0f\ncontact: {model: %s, clamp: %s}\n", scene->seed,
            pt_model_name(scene->contact_model), scene->clamp ? "true" : "false");
}

static void write_coefficients(FILE *stream, const char *before, const pt_coefficients *given,
                               bool for_snapshot) {
    for (pt_coefficient k = 0; k < PT_COEFFICIENTS; k++) {
        /* Left out of a snapshot, so that it still follows `stiffness` when that is overridden. */
        const bool follows = k == PT_TANGENTIAL_STIFFNESS &&
                             given->value[k] == pt_default_tangential_stiffness(given->value[PT_STIFFNESS]);
        if (!pt_has(given, k) || (for_snapshot && follows))
            continue;
        fprintf(stream, "%s%s: %s", before, pt_coefficient_key(k),
                isinf(given->value[k]) ? "rigid" : pt_format_number(given->value[k]).text);
        before = ", ";
    }
    fputs("}\n", stream);
}

static void write_materials(const pt_scene *scene, bool for_snapshot, FILE *stream) {
    fputs(scene->material_count > 0 ? "materials:\n" : "materials: {}\n", stream);
    for (uint32_t k = 0; k < scene->material_count; k++) {
        write_text(stream, "  ", scene->materials[k].name);
        fputs(": {", stream);
        write_coefficients(stream, "", &scene->materials[k].given, for_snapshot);
    }
    fputs(scene->pair_count > 0 ? "pairs:\n" : "pairs: []\n", stream);
    for (uint32_t k = 0; k < scene->pair_count; k++) {
        write_text(stream, "  - {between: [", scene->materials[scene->pairs[k].between[0]].name);
        write_text(stream, ", ", scene->materials[scene->pairs[k].between[1]].name);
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

static void write_wall(const pt_scene *scene, const pt_wall_def *wall, FILE *stream) {
    write_text(stream, "  - name: ", wall->name);
    write_text(stream, "\n    material: ", scene->materials[wall->material].name);
    if (wall->shape == PT_PLANE) {
        write_numbers(stream, "\n    plane: {point: ", wall->point, 3);
        write_numbers(stream, ", normal: ", wall->normal, 3);
    } else if (wall->shape == PT_BOX) {
        write_numbers(stream, "\n    box: {min: ", wall->min, 3);
        write_numbers(stream, ", max: ", wall->max, 3);
    } else {
        write_numbers(stream, "\n    sphere: {center: ", wall->point, 3);
        write_number(stream, ", radius: ", wall->radius);
    }
    write_numbers(stream, "}\n    torque_about: ", wall->torque_about, 3);
    fputc('\n', stream);
}

static void write_fill(const pt_group *group, FILE *stream) {
    const pt_region *region = &group->region;
    const bool by_count = !isnan(group->count);
    write_number(stream, by_count ? "\n    count: " : "\n    mass: ", by_count ? group->count : group->mass);
    fprintf(stream, "\n    pattern: %s\n    fill: ", group->lattice ? "lattice" : "random");
    if (region->shape == PT_REGION_BOX) {
        write_numbers(stream, "{box: {min: ", region->from, 3);
        write_numbers(stream, ", max: ", region->to, 3);
    } else if (region->shape == PT_REGION_CYLINDER) {
        write_numbers(stream, "{cylinder: {from: ", region->from, 3);
        write_numbers(stream, ", to: ", region->to, 3);
        write_numbers(stream, ", radius: ", region->radius, 2);
    } else {
        write_numbers(stream, "{sphere: {center: ", region->from, 3);
        write_number(stream, ", radius: ", region->radius[0]);
    }
    fputs("}}", stream);
}

static void write_source(const pt_group *group, FILE *stream) {
    if (group->source == PT_FROM_FILE) {
        char *absolute = realpath(group->path, NULL);
        write_text(stream, "\n    file: ", absolute != NULL ? absolute : group->path);
        free(absolute);
        if (group->frozen_type_count > 0)
            write_numbers(stream, "\n    frozen_types: ", group->frozen_types, group->frozen_type_count);
        return;
    }
    if (group->radius[0] == group->radius[1]) {
        write_number(stream, "\n    radius: ", group->radius[0]);
    } else {
        write_numbers(stream, "\n    radius: {uniform: ", group->radius, 2);
        fputc('}', stream);
    }
    if (group->source == PT_FROM_FILL) {
        write_fill(group, stream);
        return;
    }
    fputs("\n    positions:", stream);
    for (size_t k = 0; k < group->position_count; k++)
        write_numbers(stream, "\n      - ", group->positions[k], 3);
}

static void write_group(const pt_scene *scene, const pt_group *group, FILE *stream) {
    write_text(stream, "  - name: ", group->name);
    if (group->material != PT_NONE)
        write_text(stream, "\n    material: ", scene->materials[group->material].name);
    write_source(group, stream);
    write_numbers(stream, "\n    velocity: ", group->velocity, 3);
    write_numbers(stream, "\n    spin: ", group->spin, 3);
    write_number(stream, "\n    random_velocity: ", group->random_velocity);
    fprintf(stream, "\n    frozen: %s\n", group->frozen ? "true" : "false");
}

void pt_write_view(const pt_view *view, FILE *stream) {
    static const char *const wall_styles[] = {"glass", "outline", "hidden"};
    fputs("view:", stream);
    if (!isnan(view->target[0]))
        write_numbers(stream, "\n  target: ", view->target, 3);
    write_number(stream, "\n  azimuth: ", view->azimuth);
    write_number(stream, "\n  elevation: ", view->elevation);
    if (view->distance > 0)
        write_number(stream, "\n  distance: ", view->distance);
    write_number(stream, "\n  fov: ", view->fov);
    fprintf(stream, "\n  color: %s", pt_field_name(view->color));
    if (view->color != PT_FIELD_MATERIAL && !isnan(view->range[view->color][0]))
        write_numbers(stream, "\n  range: ", view->range[view->color], 2);
    if (view->clipped) {
        write_numbers(stream, "\n  clip: {point: ", view->clip_point, 3);
        write_numbers(stream, ", normal: ", view->clip_normal, 3);
        fputc('}', stream);
    }
    fprintf(stream, "\n  walls: %s\n  occlusion: %s\n  legend: %s\n  background: %s\n",
            wall_styles[view->walls], view->occlusion ? "true" : "false", view->legend ? "true" : "false",
            view->light ? "light" : "dark");
}

void pt_write_scene(const pt_scene *scene, bool for_snapshot, FILE *stream) {
    write_settings(scene, stream);
    write_materials(scene, for_snapshot, stream);
    fputs(scene->wall_count > 0 ? "walls:\n" : "walls: []\n", stream);
    for (uint32_t k = 0; k < scene->wall_count; k++)
        write_wall(scene, &scene->walls[k], stream);
    if (scene->has_view)
        pt_write_view(&scene->view, stream);
    if (for_snapshot)
        return;
    if (scene->snapshot != NULL) {
        fprintf(stream, "# The %zu particles came from a snapshot at step %llu", scene->state.grain_count,
                (unsigned long long)scene->state.step);
        write_text(stream, ": ", scene->snapshot);
        fputc('\n', stream);
        return;
    }
    fputs(scene->group_count > 0 ? "particles:\n" : "particles: []\n", stream);
    for (uint32_t k = 0; k < scene->group_count; k++)
        write_group(scene, &scene->groups[k], stream);
}
