/* Reading a value of a simulation's scene, as its snapshot would hold it. */
#include "sim/base/text_stream.h"
#include "sim/run/sim.h"

#include <stdlib.h>

static bool read_tree(const pt_scene *scene, pt_arena *arena, pt_node **root, pt_error *error) {
    pt_text_stream yaml;
    if (!pt_open_text_stream(&yaml, error))
        return false;
    pt_write_stored_scene(scene, yaml.stream);
    const bool done =
        pt_close_text_stream(&yaml, error) &&
        pt_parse_yaml(arena, yaml.text.data, yaml.text.size, (pt_where){"the scene", 0}, root, error);
    free(yaml.text.data);
    return done;
}

static bool keep_as_json(pt_sim *sim, const pt_node *node, pt_error *error) {
    pt_text_stream json;
    if (!pt_open_text_stream(&json, error))
        return false;
    pt_write_json(node, json.stream);
    const bool done = pt_close_text_stream(&json, error);
    free(sim->json);
    sim->json = json.text.data;
    return done;
}

pt_status pt_sim_get(pt_sim *sim, const char *path, const char **json, pt_error *error) {
    pt_arena arena = {0};
    pt_node *root = NULL;
    const pt_node *found = NULL;
    const bool done = read_tree(sim->scene, &arena, &root, error) &&
                      pt_follow_path(&arena, root, path != NULL ? path : "", &found, error) &&
                      keep_as_json(sim, found, error);
    pt_arena_free(&arena);
    *json = done ? sim->json : NULL;
    return pt_status_of(done, error);
}
