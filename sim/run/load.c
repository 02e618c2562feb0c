/* Loading a scene from a built-in name, YAML or a snapshot, and describing it. */
#include "sim/insert/insert.h"
#include "sim/run/sim.h"
#include "sim/scene/bodies.h"
#include "sim/scene/bonds.h"
#include "sim/scene/builtins.h"
#include "sim/scene/clumps.h"
#include "sim/scene/fluid.h"
#include "sim/scene/laws.h"
#include "sim/scene/measures.h"
#include "sim/scene/probes.h"
#include "sim/scene/results.h"
#include "sim/snapshot/snapshot.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#define MOST_YAML_BYTES ((size_t)256 << 20)

const pt_builtin *pt_builtin_at(size_t index) {
    const pt_builtin *builtin = pt_builtins;
    for (; builtin->name != NULL && index > 0; index--)
        builtin++;
    return builtin->name != NULL ? builtin : NULL;
}

const pt_builtin *pt_builtin_named(const char *name) {
    for (const pt_builtin *builtin = pt_builtins; builtin->name != NULL; builtin++)
        if (strcasecmp(builtin->name, name) == 0)
            return builtin;
    return NULL;
}

pt_scene_def pt_default_scene_def(void) {
    return (pt_scene_def){0};
}

/* `stored` is a snapshot's scene without the overrides, or NULL. */
static bool read_yaml(pt_scene *scene, pt_bytes yaml, pt_where start, const pt_scene_def *def,
                      const pt_scene *stored, pt_error *error) {
    pt_node *root = NULL;
    bool done = pt_parse_yaml(&scene->arena, yaml.data, yaml.size, start, &root, error) &&
                pt_name_entries(&scene->arena, root, error);
    for (size_t k = 0; done && root->kind == PT_NODE_MAP && k < def->override_count; k++)
        done = pt_override(&scene->arena, root, def->overrides[k], error);
    const pt_node *groups = pt_child(root, "particles");
    if (done && scene->snapshot != NULL && stored == NULL && groups != NULL)
        return PT_REFUSE(error, groups, "cannot be in a snapshot's own scene, since it holds them already");
    return done && (stored == NULL || pt_name_new_groups(&scene->arena, stored, root, error)) &&
           pt_read_scene(scene, root, error);
}

static void count_particles(pt_scene *scene) {
    pt_scene_info *info = &scene->info;
    /* What follows from a shape is found only when it changes, so once for plain spheres. */
    uint32_t shape = PT_NONE;
    double stepping_radius = 0;
    const pt_usage *noted = NULL;
    for (size_t i = 0; i < scene->state.particle_count; i++) {
        const pt_particle_record *particle = &scene->state.particles[i];
        pt_usage *used = &scene->materials[particle->material].used;
        used->mass += pt_sphere_mass(pt_density_of(scene, particle->material), particle->radius);
        info->min_radius = i == 0 ? particle->radius : fmin(info->min_radius, particle->radius);
        info->max_radius = fmax(info->max_radius, particle->radius);
        if (shape != pt_shape_at(&scene->state.fields, i)) {
            shape = pt_shape_at(&scene->state.fields, i);
            stepping_radius = pt_stepping_radius(scene, shape);
            noted = NULL;
        }
        const double least = particle->radius * stepping_radius;
        if (particle->frozen) {
            used->smallest_frozen = used->frozen++ == 0 ? least : fmin(used->smallest_frozen, least);
            continue;
        }
        used->smallest = used->mobile++ == 0 ? least : fmin(used->smallest, least);
        used->largest = fmax(used->largest, particle->radius);
        if (used != noted)
            pt_note_faces(scene, shape, used);
        noted = used;
    }
}

static bool count_usage(pt_scene *scene, pt_error *error) {
    count_particles(scene);
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        pt_usage *used = &scene->materials[emitter->material].used;
        used->smallest = fmin(pt_has_mobile(used) ? used->smallest : INFINITY,
                              emitter->sizes.smallest * pt_stepping_radius(scene, emitter->shape));
        used->largest =
            fmax(used->largest,
                 emitter->sizes.largest *
                     (pt_is_clump(scene, emitter->shape) ? 1 : scene->shapes[emitter->shape].largest));
        used->by_emitter = true;
        pt_note_faces(scene, emitter->shape, used);
    }
    /* A misspelt name in an override would otherwise add a material and change nothing. */
    for (uint32_t k = 0; k < scene->material_count; k++) {
        const pt_material *material = &scene->materials[k];
        const bool is_used = pt_scene_has_grains_of(scene, k) || material->used.by_wall;
        const pt_where where = material->given.node->where;
        if (!is_used && where.line == 0 && where.source != scene->root->where.source &&
            scene->state.particle_count > 0)
            return PT_REFUSE(error, material->given.node, "no particle or wall is made of this material");
    }
    return true;
}

static bool resolve_materials(pt_scene *scene, pt_error *error) {
    return count_usage(scene, error) && pt_resolve_temperatures(scene, error) &&
           pt_check_walls(scene, error) && pt_resolve_laws(scene, error);
}

static bool resolve_stepping(pt_scene *scene, pt_error *error) {
    return pt_resolve_timestep(scene, error) && pt_check_wall_displacements(scene, error) &&
           pt_check_emitters(scene, error) && pt_resolve_probes(scene, error);
}

static bool load_yaml(pt_scene *scene, pt_bytes yaml, const char *source, const pt_scene_def *def,
                      pt_error *error) {
    if (!read_yaml(scene, yaml, (pt_where){source, 1}, def, NULL, error) ||
        !pt_resolve_equipment(scene, error) || !pt_resolve_sides(scene, error))
        return false;
    /* The scene.yaml of a restarted run lacks the key. An empty list says that none are meant. */
    if (pt_child(scene->root, "particles") == NULL && scene->emitter_count == 0)
        pt_warn(scene, scene->root, "the scene has no 'particles'");
    const uint64_t count = def->count_is_optional && pt_resizable_count(scene) == 0 ? 0 : def->count;
    return pt_populate(scene, count, error) && pt_check_emitted_amounts(scene, error) &&
           resolve_materials(scene, error) && pt_cement_first_state(scene, NULL, error) &&
           resolve_stepping(scene, error);
}

/* They stay 0 if the scene cannot run without the overrides. */
static void note_stored_limits(pt_scene *scene, pt_scene *stored) {
    pt_error unused;
    pt_bond_needs bonds;
    stored->state = scene->state;
    if (count_usage(stored, &unused) && pt_resolve_laws(stored, &unused) &&
        pt_needs_of_bonds(stored, &bonds)) {
        scene->stored_dt_limit = pt_dt_limit(stored);
        scene->stored_bond_dt = bonds.stable_dt;
    }
    stored->state = (pt_state){0};
}

/* `stored` is the scene without overrides, which the state is checked against and matched by. */
static bool restart(pt_scene *scene, pt_scene *stored, const pt_snapshot *snapshot, const pt_scene_def *def,
                    const pt_change *change, pt_error *error) {
    const pt_where where = {scene->snapshot, 0};
    if (!read_yaml(stored, snapshot->yaml, where, &(pt_scene_def){0}, NULL, error))
        return false;
    stored->model.dt = stored->dt;
    stored->model.clock = scene->model.clock = snapshot->clock;
    scene->largest_ever = snapshot->largest_ever;
    stored->ledger = scene->ledger = snapshot->ledger;
    memcpy(scene->model.space.unit, snapshot->unit, sizeof snapshot->unit);
    if (!pt_check_snapshot(snapshot, stored, scene->snapshot, error) ||
        !read_yaml(scene, snapshot->yaml, where, def, stored, error))
        return false;
    if ((def->override_count > 0 || change != NULL) &&
        pt_is_all_from(pt_child(scene->root, "dt"), scene->snapshot))
        note_stored_limits(scene, stored);
    if (!pt_restart_from_stored(scene, stored, error) ||
        (scene->group_count > 0 && !pt_populate(scene, 0, error)) ||
        (change != NULL && !change->make(scene, change->context, error)) ||
        !pt_check_emitted_amounts(scene, error) || !resolve_materials(scene, error) ||
        !pt_cement_first_state(scene, stored, error) || !resolve_stepping(scene, error))
        return false;
    if (scene->model.dt != stored->dt)
        scene->model.clock = (pt_clock){scene->state.step, pt_time_at(stored, scene->state.step)};
    return true;
}

/* The scene takes the state, even of a snapshot that is not whole. */
static bool take_snapshot(pt_scene *scene, const pt_snapshot *snapshot, bool is_whole,
                          const pt_scene_def *def, const pt_change *change, pt_error *error) {
    pt_scene stored = {.snapshot = scene->snapshot, .folder = "", .skips_meshes = true};
    scene->state = snapshot->state;
    scene->state.loads = (pt_load_totals){0}; /* another run has rows of its own */
    scene->stored_meshes = snapshot->meshes;
    scene->stored_flow = snapshot->flow;
    scene->stored_mesh_count = (uint32_t)snapshot->mesh_count;
    const bool done = is_whole && restart(scene, &stored, snapshot, def, change, error);
    free(snapshot->state.loads.sums);
    pt_arena_free(&stored.arena);
    return done;
}

static bool load_snapshot(pt_scene *scene, pt_bytes file, const char *path, const pt_scene_def *def,
                          pt_error *error) {
    pt_snapshot snapshot;
    if (def->count > 0)
        return PT_REFUSE_AT(error, ((pt_where){"--count", 0}), "cannot resize the particles of a snapshot");
    const bool is_whole = pt_decode_snapshot(file, path, &scene->arena, &snapshot, error);
    scene->snapshot = path;
    return take_snapshot(scene, &snapshot, is_whole, def, NULL, error);
}

static const char *hint_for_unreadable(const char *path, int cause) {
    if (cause == EISDIR)
        return "; name a file in it, such as final.snap";
    return cause == ENOENT && strpbrk(path, "./") == NULL
               ? "; nor is it a built-in scene, which 'particles scenes' lists"
               : "";
}

static size_t scene_limit(pt_bytes start) {
    return pt_is_snapshot(start) ? PT_MAX_FILE_BYTES : MOST_YAML_BYTES;
}

static bool take_folder(pt_scene *scene, const char *path, pt_error *error) {
    const char *slash = strrchr(path, '/');
    scene->folder = pt_arena_print(&scene->arena, "%.*s", slash != NULL ? (int)(slash - path + 1) : 0, path);
    return scene->folder != NULL || PT_NO_MEMORY(error);
}

static bool read_source(const char *path, pt_bytes *file, pt_error *error) {
    if (!pt_could_hold_source(path))
        return PT_NO_MEMORY(error);
    if (pt_read_file_within(path, scene_limit, file))
        return true;
    const int cause = errno;
    return cause == ENOMEM ? PT_NO_MEMORY(error)
                           : PT_REFUSE_AT(error, ((pt_where){path, 0}), "cannot be read: %s%s",
                                          pt_why_unread(cause, *file).text, hint_for_unreadable(path, cause));
}

static bool load_file(pt_scene *scene, pt_bytes file, const char *path, const pt_scene_def *def,
                      pt_error *error) {
    const char *extension = strrchr(path, '.');
    if (pt_is_snapshot(file) || (extension != NULL && strcasecmp(extension, ".snap") == 0))
        return load_snapshot(scene, file, path, def, error);
    return take_folder(scene, path, error) && load_yaml(scene, file, path, def, error);
}

static bool has_spheres(const pt_scene *scene) {
    for (size_t i = 0; i < scene->state.particle_count; i++)
        if (pt_shape_at(&scene->state.fields, i) == PT_SPHERE)
            return true;
    for (uint32_t k = 0; k < scene->emitter_count; k++)
        if (!pt_is_clump(scene, scene->emitters[k].shape))
            return true;
    return false;
}

static bool describe(pt_scene *scene, pt_error *error) {
    pt_scene_info *info = &scene->info;
    pt_material_info *materials = pt_arena_take(&scene->arena, scene->material_count, sizeof *materials);
    if (materials == NULL)
        return PT_NO_MEMORY(error);
    for (uint32_t k = 0; k < scene->material_count; k++) {
        const pt_usage *used = &scene->materials[k].used;
        materials[k] = (pt_material_info){scene->materials[k].name, used->mobile + used->frozen, used->mass};
        info->frozen += used->frozen;
        info->mass += used->mass;
    }
    for (const pt_emitter *emitter = scene->emitters; emitter < scene->emitters + scene->emitter_count;
         emitter++) {
        info->min_radius = fmin(info->max_radius > 0 ? info->min_radius : INFINITY, emitter->sizes.smallest);
        info->max_radius = fmax(info->max_radius, emitter->sizes.largest);
    }
    info->model = pt_model_name(scene->model.features.model);
    info->step = scene->state.step;
    info->time = pt_time_at(scene, scene->state.step);
    info->particles = scene->state.particle_count;
    info->has_spheres = has_spheres(scene);
    info->dt = scene->model.dt;
    info->memory_bytes = pt_expected_bytes(scene);
    info->group_count = scene->group_name_count;
    info->group_names = scene->group_names;
    info->material_count = scene->material_count;
    info->materials = materials;
    info->has_fluid = pt_uses(scene->model.features, PT_FLUID);
    info->fluid = pt_describe_fluid(scene);
    info->result_count = scene->result_count;
    info->result_interval = pt_result_interval(scene);
    return true;
}

static bool load(pt_scene *scene, const pt_scene_def *def, pt_error *error) {
    const double program_bytes = pt_program_bytes(); /* taken now, as freed memory is not all given back */
    const char *unnamed = def->yaml != NULL ? "scene" : pt_builtins[0].name;
    const char *source = pt_arena_print(&scene->arena, "%s", def->source != NULL ? def->source : unnamed);
    if (source == NULL)
        return PT_NO_MEMORY(error);
    const pt_builtin *builtin = pt_builtin_named(source);
    const char *text = def->yaml != NULL ? def->yaml : builtin != NULL ? builtin->yaml : NULL;
    pt_bytes bytes = {(char *)text, text != NULL ? strlen(text) : 0};
    scene->folder = "";
    const bool loaded =
        text != NULL ? load_yaml(scene, bytes, source, def, error)
                     : read_source(source, &bytes, error) && load_file(scene, bytes, source, def, error);
    const bool done = loaded && pt_resolve_measures(scene, error) && describe(scene, error);
    if (!done && error->status == PT_FAILED) /* only memory can fail here */
        pt_explain_failed_load(scene, source, bytes, def->count, program_bytes, error);
    if (text == NULL)
        free(bytes.data);
    return done;
}

static bool load_frame(pt_scene *scene, const char *path, const pt_frame *frame, const char *frame_path,
                       const pt_scene *first, pt_error *error) {
    const pt_where where = {pt_arena_print(&scene->arena, "%s", path), 1};
    pt_bytes file;
    if (where.source == NULL)
        return PT_NO_MEMORY(error);
    if (!take_folder(scene, path, error) || !pt_read_input(path, &file, error))
        return false;
    scene->first = first;
    const bool was_read = read_yaml(scene, file, where, &(pt_scene_def){0}, NULL, error);
    free(file.data);
    scene->group_count = 0;
    pt_drop_measures(scene);
    scene->model.dt = scene->dt;
    return was_read && pt_populate_from_frame(scene, frame, frame_path, error) &&
           pt_pose_frame(scene, error) && resolve_materials(scene, error) && resolve_stepping(scene, error) &&
           describe(scene, error);
}

static bool new_scene(pt_scene **scene, pt_error *error) {
    *scene = calloc(1, sizeof **scene);
    return *scene != NULL || PT_NO_MEMORY(error);
}

static bool finish_loading(pt_scene **scene, bool done, locale_t before) {
    pt_leave_c_locale(before);
    if (!done) {
        pt_scene_free(*scene);
        *scene = NULL;
    }
    return done;
}

pt_status pt_scene_load(const pt_scene_def *def, pt_scene **scene, pt_error *error) {
    locale_t before = pt_enter_c_locale();
    const bool done = new_scene(scene, error) && load(*scene, def, error);
    return pt_status_of(finish_loading(scene, done, before), error);
}

bool pt_load_with_frame(const char *path, const pt_frame *frame, const char *frame_path,
                        const pt_scene *first, pt_scene **scene, pt_error *error) {
    locale_t before = pt_enter_c_locale();
    const bool done = new_scene(scene, error) && load_frame(*scene, path, frame, frame_path, first, error);
    return finish_loading(scene, done, before);
}

static bool load_state(pt_scene *scene, const pt_sim *sim, const pt_state *state, const pt_scene_def *def,
                       const pt_change *change, pt_error *error) {
    pt_snapshot snapshot;
    const bool is_whole =
        pt_snapshot_in_memory(sim->scene, sim->origin, state, &sim->ledger, &scene->arena, &snapshot, error);
    scene->folder = "";
    scene->snapshot = "the simulation";
    scene->lender = sim->origin;
    return take_snapshot(scene, &snapshot, is_whole, def, change, error) &&
           pt_resolve_measures(scene, error) && describe(scene, error);
}

bool pt_load_with_state(const pt_sim *sim, pt_state *state, const pt_scene_def *def, const pt_change *change,
                        pt_scene **scene, pt_error *error) {
    if (!new_scene(scene, error)) {
        pt_free_state(state);
        return false;
    }
    locale_t before = pt_enter_c_locale();
    return finish_loading(scene, load_state(*scene, sim, state, def, change, error), before);
}

void pt_scene_free(pt_scene *scene) {
    if (scene == NULL)
        return;
    pt_free_state(&scene->state);
    pt_arena_free(&scene->arena);
    free(scene);
}

const pt_scene_info *pt_scene_describe(const pt_scene *scene) {
    return &scene->info;
}
