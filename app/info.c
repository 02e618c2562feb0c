#include "app/app.h"

#include <inttypes.h>
#include <math.h>

static void print_names(const char *kind, const char *const *names, size_t count) {
    for (size_t k = 0; k < count; k++)
        printf("%-18s%s\n", kind, names[k]);
}

static size_t cells_of(const pt_mean_field_info *field) {
    return field->cells[0] * field->cells[1] * field->cells[2];
}

static void print_shape_table(const pt_scene_info *info) {
    if (info->shape_count > 0)
        printf("%-18s%-16s %7s %12s %12s %13s %14s  %s\n", "shapes", "name", "spheres", "volume, m^3",
               "radius, m", "volume error", "inertia error", "bonds");
    for (size_t k = 0; k < info->shape_count; k++) {
        const pt_shape_info *shape = &info->shapes[k];
        printf("%-18s%-16s %7zu %12.5g %12.5g", "", shape->name, shape->sphere_count, shape->volume,
               shape->radius);
        if (isnan(shape->volume_error))
            printf(" %13s %14s", "-", "-");
        else
            printf(" %11.2f %% %12.2f %%", round(1e4 * shape->volume_error) / 100 + 0.0,
                   100 * shape->inertia_error);
        printf("  %s\n", shape->bonds != NULL ? shape->bonds : "-");
    }
}

static void print_fluid_line(const pt_fluid_info *fluid) {
    printf("fluid             %g kg/m^3, %g Pa s, ", fluid->density, fluid->viscosity);
    if (fluid->points[0] > 0)
        printf("at up to %.3g m/s on %zu x %zu x %zu points from (%g, %g, %g) to (%g, %g, %g)\n",
               fluid->top_speed, fluid->points[0], fluid->points[1], fluid->points[2], fluid->min[0],
               fluid->min[1], fluid->min[2], fluid->max[0], fluid->max[1], fluid->max[2]);
    else if (fluid->top_speed > 0)
        printf("at (%g, %g, %g) m/s\n", fluid->velocity[0], fluid->velocity[1], fluid->velocity[2]);
    else
        puts("still");
}

static void print_text(const pt_scene_info *info) {
    printf("particles         %" PRIu64 ", of which %" PRIu64 " frozen\n", info->particles, info->frozen);
    printf("radius            %g to %g m\n", info->min_radius, info->max_radius);
    printf("mass              %g kg\n", info->mass);
    printf("clock             step %" PRIu64 ", %g s\n", info->step, info->time);
    printf("time step         %g s", info->dt);
    if (isfinite(info->dt_limit))
        printf(", %.2g %% of the limit of %.4g s", 100 * info->dt / info->dt_limit, info->dt_limit);
    printf("\nexpected overlap  %.3g %% of a diameter, in an impact at %.3g m/s\n",
           100 * info->expected_overlap, info->expected_speed);
    printf("memory            about %.1f MB\n", info->memory_bytes / 1e6);
    printf("contact model     %s\n", info->model);
    for (const pt_material_info *material = info->materials;
         material < info->materials + info->material_count; material++)
        printf("material          %s: %" PRIu64 " particles, %g kg\n", material->name, material->particles,
               material->mass);
    for (const pt_pair_info *pair = info->pairs; pair < info->pairs + info->pair_count; pair++) {
        printf("pair              %s on %s", pair->between[0], pair->between[1]);
        for (size_t k = 0; k < pair->count; k++)
            printf("%s %s %g", k == 0 ? ":" : ",", pair->keys[k], pair->values[k]);
        putchar('\n');
    }
    if (info->has_fluid)
        print_fluid_line(&info->fluid);
    print_shape_table(info);
    print_names("bonds", info->bond_names, info->bond_count);
    print_names("group", info->group_names, info->group_count);
    for (size_t k = 0; k < info->side_count; k++)
        printf("fill              %s: only %s %s\n", info->sides[k].group, info->sides[k].side,
               info->sides[k].wall);
    print_names("wall", info->wall_names, info->wall_count);
    for (const pt_body_info *body = info->bodies; body < info->bodies + info->body_count; body++)
        printf(
            "body              %s: %.6g kg, centre (%.6g, %.6g, %.6g), inertia (%.6g, %.6g, %.6g) kg m^2\n",
            body->name, body->mass, body->center[0] + 0.0, body->center[1] + 0.0, body->center[2] + 0.0,
            body->inertia[0][0], body->inertia[1][1], body->inertia[2][2]);
    if (info->triangles > 0)
        printf("triangles         %" PRIu64 "\n", info->triangles);
    print_names("emitter", info->emitter_names, info->emitter_count);
    print_names("sink", info->sink_names, info->sink_count);
    print_names("probe", info->probe_names, info->probe_count);
    for (size_t k = 0; k < info->map_count; k++)
        printf("map               %s: %zu cells\n", info->maps[k].name, info->maps[k].cell_count);
    for (size_t k = 0; k < info->mean_field_count; k++) {
        const pt_mean_field_info *field = &info->mean_fields[k];
        printf("field             %s: %zu cells, %zu x %zu x %zu\n", field->name, cells_of(field),
               field->cells[0], field->cells[1], field->cells[2]);
    }
}

static void print_number(const char *key, double value) {
    printf(isfinite(value) ? ", \"%s\": %.15g" : ", \"%s\": null", key, value);
}

static void print_item(size_t index, const char *before, const char *text) {
    printf("%s%s", index > 0 ? ", " : "", before);
    print_json_text(text);
}

/* Closes the list before it, and leaves its own open. */
static void print_next_list(const char *key, const char *const *names, size_t count) {
    printf("], \"%s\": [", key);
    for (size_t k = 0; k < count; k++)
        print_item(k, "", names[k]);
}

/* Likewise. */
static void print_maps_and_fields(const pt_scene_info *info) {
    fputs("], \"maps\": [", stdout);
    for (size_t k = 0; k < info->map_count; k++) {
        print_item(k, "{\"name\": ", info->maps[k].name);
        printf(", \"cells\": %zu}", info->maps[k].cell_count);
    }
    fputs("], \"fields\": [", stdout);
    for (size_t k = 0; k < info->mean_field_count; k++) {
        const pt_mean_field_info *field = &info->mean_fields[k];
        print_item(k, "{\"name\": ", field->name);
        printf(", \"cells\": %zu, \"grid\": [%zu, %zu, %zu]}", cells_of(field), field->cells[0],
               field->cells[1], field->cells[2]);
    }
}

static void print_vector(const char *before, const double vector[3]) {
    printf("%s[%.15g, %.15g, %.15g]", before, vector[0] + 0.0, vector[1] + 0.0, vector[2] + 0.0);
}

static void print_inertia(const double inertia[3][3]) {
    for (int row = 0; row < 3; row++)
        print_vector(row == 0 ? ", \"inertia\": [" : ", ", inertia[row]);
    putchar(']');
}

static void print_fluid(const pt_fluid_info *fluid) {
    printf(", \"fluid\": {\"density\": %.15g", fluid->density);
    print_number("viscosity", fluid->viscosity);
    print_number("top_speed", fluid->top_speed);
    if (fluid->points[0] > 0) {
        printf(", \"points\": [%zu, %zu, %zu]", fluid->points[0], fluid->points[1], fluid->points[2]);
        print_vector(", \"min\": ", fluid->min);
        print_vector(", \"max\": ", fluid->max);
    } else {
        print_vector(", \"velocity\": ", fluid->velocity);
    }
    putchar('}');
}

static void print_shapes(const pt_scene_info *info) {
    fputs(", \"shapes\": {", stdout);
    for (size_t k = 0; k < info->shape_count; k++) {
        const pt_shape_info *shape = &info->shapes[k];
        print_item(k, "", shape->name);
        fputs(": {\"bonds\": ", stdout);
        if (shape->bonds != NULL)
            print_json_text(shape->bonds);
        else
            fputs("null", stdout);
        print_number("volume", shape->volume);
        print_vector(", \"center\": ", shape->center);
        print_inertia(shape->inertia);
        print_number("radius", shape->radius);
        print_number("volume_error", shape->volume_error);
        print_number("inertia_error", shape->inertia_error);
        fputs(", \"spheres\": [", stdout);
        for (size_t sphere = 0; sphere < shape->sphere_count; sphere++) {
            const double *at = shape->spheres[sphere];
            printf("%s[%.15g, %.15g, %.15g, %.15g]", sphere > 0 ? ", " : "", at[0], at[1], at[2], at[3]);
        }
        fputs("]}", stdout);
    }
    putchar('}');
}

/* Closes the list before it, and leaves its own open. */
static void print_bodies(const pt_scene_info *info) {
    fputs("], \"bodies\": [", stdout);
    for (size_t k = 0; k < info->body_count; k++) {
        const pt_body_info *body = &info->bodies[k];
        print_item(k, "{\"name\": ", body->name);
        print_number("mass", body->mass);
        print_vector(", \"center\": ", body->center);
        print_vector(", \"pivot\": ", body->pivot);
        print_inertia(body->inertia);
        putchar('}');
    }
}

static void print_json(const pt_scene *scene, const pt_scene_info *info) {
    printf("{\"particles\": %" PRIu64 ", \"frozen\": %" PRIu64 ", \"step\": %" PRIu64, info->particles,
           info->frozen, info->step);
    print_number("time", info->time);
    print_number("mass", info->mass);
    print_number("min_radius", info->min_radius);
    print_number("max_radius", info->max_radius);
    print_number("dt", info->dt);
    print_number("dt_limit", info->dt_limit);
    print_number("expected_speed", info->expected_speed);
    print_number("expected_overlap", info->expected_overlap);
    print_number("memory_bytes", round(info->memory_bytes));
    print_number("triangles", (double)info->triangles);
    print_shapes(info);
    if (info->has_fluid)
        print_fluid(&info->fluid);
    else
        fputs(", \"fluid\": null", stdout);
    printf(", \"model\": \"%s\", \"materials\": [", info->model);
    for (size_t k = 0; k < info->material_count; k++) {
        print_item(k, "{\"name\": ", info->materials[k].name);
        print_number("particles", (double)info->materials[k].particles);
        print_number("mass", info->materials[k].mass);
        putchar('}');
    }
    fputs("], \"pairs\": [", stdout);
    for (size_t k = 0; k < info->pair_count; k++) {
        print_item(k, "{\"between\": [", info->pairs[k].between[0]);
        print_item(1, "", info->pairs[k].between[1]);
        putchar(']');
        for (size_t c = 0; c < info->pairs[k].count; c++)
            print_number(info->pairs[k].keys[c], info->pairs[k].values[c]);
        putchar('}');
    }
    print_next_list("groups", info->group_names, info->group_count);
    print_next_list("bonds", info->bond_names, info->bond_count);
    print_next_list("walls", info->wall_names, info->wall_count);
    print_next_list("emitters", info->emitter_names, info->emitter_count);
    print_next_list("sinks", info->sink_names, info->sink_count);
    print_next_list("probes", info->probe_names, info->probe_count);
    print_maps_and_fields(info);
    print_bodies(info);
    fputs("], \"sides\": [", stdout);
    for (size_t k = 0; k < info->side_count; k++) {
        print_item(k, "{\"group\": ", info->sides[k].group);
        print_item(1, "\"side\": ", info->sides[k].side);
        print_item(1, "\"wall\": ", info->sides[k].wall);
        putchar('}');
    }
    fputs("], \"warnings\": [", stdout);
    for (size_t k = 0; pt_scene_warning(scene, k) != NULL; k++)
        print_item(k, "", pt_scene_warning(scene, k));
    puts("]}");
}

int info_command(const options *given) {
    pt_error error;
    pt_scene *scene = NULL;
    const pt_status status = load_scene(given, &scene, &error);
    if (status == PT_OK && given->json)
        print_json(scene, pt_scene_describe(scene));
    else if (status == PT_OK)
        print_text(pt_scene_describe(scene));
    pt_scene_free(scene);
    return exit_status(status, &error);
}
