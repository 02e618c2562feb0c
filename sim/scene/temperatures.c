/* The temperatures that walls and particles start with. */
#include "sim/scene/scene.h"

#include <stdlib.h>

#define ROOM_TEMPERATURE 293.15

/* A frozen particle's column shows 0 if it insulates. */
pt_range pt_temperatures_of(bool is_frozen) {
    return (pt_range){.low = is_frozen ? 0 : PT_COLDEST, .high = PT_HOTTEST};
}

bool pt_read_temperature(const pt_scene *scene, const pt_node *entry, double *temperature, pt_error *error) {
    const pt_node *node = pt_child(entry, "temperature");
    if (node != NULL && !pt_has_heat(scene))
        return PT_REFUSE(error, node, PT_NEEDS_HEAT);
    if (pt_read_number(node, PT_TEMPERATURES, temperature, error))
        return true;
    pt_append(error->message, sizeof error->message, "; it is in kelvin");
    return false;
}

void pt_put_temperature(FILE *stream, double temperature) {
    if (temperature > 0)
        pt_put_number(stream, "\n    temperature: ", temperature);
}

double pt_starting_temperature(const pt_scene *scene, double given) {
    return given == 0 && pt_has_heat(scene) ? ROOM_TEMPERATURE : given;
}

bool pt_resolve_temperatures(pt_scene *scene, pt_error *error) {
    pt_state *state = &scene->state;
    if (!pt_has_heat(scene)) { /* it may have been turned off in a snapshot */
        free(state->fields.at[PT_TEMPERATURE]);
        state->fields.at[PT_TEMPERATURE] = NULL;
        return true;
    }
    for (const pt_wall_def *wall = scene->walls; wall < scene->walls + scene->wall_count; wall++)
        scene->materials[wall->material].used.has_temperature |= wall->temperature > 0;
    for (size_t i = 0; i < state->particle_count; i++) {
        const double given = pt_temperature_at(&state->fields, i);
        if (state->particles[i].frozen)
            scene->materials[state->particles[i].material].used.has_temperature |= given > 0;
        else if (given == 0 && !pt_set_field(&state->fields, state->particle_count, PT_TEMPERATURE, i,
                                             &(double){ROOM_TEMPERATURE}))
            return PT_NO_MEMORY(error);
    }
    return true;
}
