/* The cases of a sweep, and what each is made of. */
#include "sim/sweep/sweep.h"
#include "sim/yaml/values.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEED "seed"

/* NULL if the override is of another path. */
static const char *value_in(const char *override, const char *path) {
    const size_t length = strlen(path);
    return strncmp(override, path, length) == 0 && override[length] == '=' ? override + length + 1 : NULL;
}

/* `text` is a path, or an override of one. */
static bool is_of_seed(const char *text) {
    return strcspn(text, "=") == strlen(SEED) && strncasecmp(text, SEED, strlen(SEED)) == 0;
}

static const pt_level *level_of(const pt_factor *factor, size_t index) {
    return &factor->levels[index / factor->period % factor->count];
}

/* ---- Factors ---- */

static bool refuse_count(double count, pt_error *error) {
    return PT_FAIL(error, PT_BAD_INPUT, "the sweep has %.15g cases or more; the limit is %d", count,
                   PT_MOST_CASES);
}

static bool make_levels(uint64_t count, pt_arena *arena, pt_factor *factor, pt_error *error) {
    if (count > PT_MOST_CASES)
        return refuse_count((double)count, error);
    *factor = (pt_factor){.count = count, .levels = pt_arena_take(arena, count, sizeof(pt_level))};
    return factor->levels != NULL || PT_NO_MEMORY(error);
}

/* The overrides outlast the call, as the cases' values. */
static bool copy_cases(const pt_sweep_def *def, pt_arena *arena, pt_factor *factor, pt_error *error) {
    if (!make_levels(def->case_count, arena, factor, error))
        return false;
    for (size_t k = 0; k < def->case_count; k++) {
        const pt_scene_def *given = &def->cases[k].scene;
        const char **overrides = pt_arena_take(arena, given->override_count, sizeof *overrides);
        if (overrides == NULL)
            return PT_NO_MEMORY(error);
        for (size_t j = 0; j < given->override_count; j++)
            if ((overrides[j] = pt_arena_print(arena, "%s", given->overrides[j])) == NULL)
                return PT_NO_MEMORY(error);
        factor->levels[k].def = def->cases[k];
        factor->levels[k].def.scene.overrides = overrides;
    }
    return true;
}

static bool read_first_seed(const pt_scene_def *scene, pt_arena *arena, double *first, pt_error *error) {
    pt_node *root = pt_add_node(arena, NULL, NULL, PT_NODE_MAP, (pt_where){"", 0});
    bool done = root != NULL || PT_NO_MEMORY(error);
    for (size_t k = 0; done && k < scene->override_count; k++)
        done = !is_of_seed(scene->overrides[k]) || pt_override(arena, root, scene->overrides[k], error);
    return done &&
           pt_read_number(pt_child(root, SEED), (pt_range){0, 0x1p53 - 1, .is_whole = true}, first, error);
}

static bool count_seeds(const pt_sweep_def *def, pt_arena *arena, pt_factor *factor, pt_error *error) {
    double first = 1;
    if (!read_first_seed(&def->scene, arena, &first, error) || !make_levels(def->seeds, arena, factor, error))
        return false;
    const char **overrides = pt_arena_take(arena, factor->count, sizeof *overrides);
    for (size_t k = 0; k < factor->count; k++) {
        if (overrides == NULL ||
            (overrides[k] = pt_arena_print(arena, SEED "=%" PRIu64, (uint64_t)first + k)) == NULL)
            return PT_NO_MEMORY(error);
        factor->levels[k].def.scene = (pt_scene_def){.overrides = &overrides[k], .override_count = 1};
    }
    return true;
}

static bool make_factors(pt_sweep *sweep, pt_error *error) {
    const pt_sweep_def *def = sweep->def;
    pt_arena *arena = &sweep->arena;
    pt_factor *next = sweep->factors = pt_arena_take(arena, def->vary_count + 3, sizeof *next);
    bool done = (next != NULL || PT_NO_MEMORY(error)) &&
                (def->cases_file == NULL || pt_read_case_file(def->cases_file, arena, next++, error)) &&
                (def->case_count == 0 || copy_cases(def, arena, next++, error));
    for (size_t k = 0; done && k < def->vary_count; k++)
        done = pt_read_vary(def->vary[k], arena, next++, error);
    done = done && (def->seeds == 0 || count_seeds(def, arena, next++, error));
    sweep->factor_count = (size_t)(next - sweep->factors);
    return done;
}

static bool count_cases(pt_sweep *sweep, pt_error *error) {
    size_t count = 1;
    for (size_t k = sweep->factor_count; k-- > 0;) {
        sweep->factors[k].period = count;
        count *= sweep->factors[k].count;
        if (count > PT_MOST_CASES)
            return refuse_count((double)count, error);
    }
    sweep->cases = pt_arena_take(&sweep->arena, count, sizeof *sweep->cases);
    if (sweep->cases == NULL)
        return PT_NO_MEMORY(error);
    sweep->info.count = count;
    const char *folder = sweep->def->run.output.folder;
    const int length = (int)strlen(folder) - (folder[strlen(folder) - 1] == '/');
    for (size_t k = 0; k < count; k++)
        if ((sweep->cases[k].folder = pt_arena_print(&sweep->arena, "%.*s/" PT_CASE_PREFIX "%04zu", length,
                                                     folder, k + 1)) == NULL)
            return PT_NO_MEMORY(error);
    return true;
}

/* ---- Paths ---- */

/* For a path that `factor` lists later. A caller's own cases each have their own order and spelling. */
static bool is_set_after(const pt_factor *factor, const pt_varied_path *earlier) {
    return factor != earlier->factor || factor->paths != NULL;
}

static bool refuse_twice(const char *path, pt_error *error) {
    return PT_FAIL(error, PT_BAD_INPUT, "'%s' is varied twice, and the second would undo the first; keep one",
                   pt_excerpt(path).text);
}

/* `text` is a path, or an override of one. */
static bool add_path(pt_sweep *sweep, const pt_factor *factor, const char *text, pt_error *error) {
    if (is_of_seed(text)) {
        const bool is_first = sweep->of_seeds == NULL || sweep->of_seeds == factor;
        sweep->of_seeds = factor;
        return is_first || refuse_twice(SEED, error);
    }
    const size_t length = strcspn(text, "=");
    const pt_varied_path *end = sweep->paths + sweep->path_count;
    for (const pt_varied_path *path = sweep->paths; path < end; path++)
        if (path->factor == factor && strncmp(path->name, text, length) == 0 && path->name[length] == '\0')
            return true;
    const char *name = pt_arena_print(&sweep->arena, "%.*s", (int)length, text);
    const char *canonical = name != NULL ? pt_canonical_path(&sweep->arena, name) : NULL;
    if (canonical == NULL)
        return PT_NO_MEMORY(error);
    for (const pt_varied_path *path = sweep->paths; path < end; path++)
        if (is_set_after(factor, path) && strcmp(path->canonical, canonical) == 0)
            return refuse_twice(path->name, error);
    if (sweep->path_count == PT_MOST_PATHS)
        return PT_FAIL(error, PT_BAD_INPUT, "the sweep varies more than %u paths", PT_MOST_PATHS);
    sweep->paths[sweep->path_count++] = (pt_varied_path){name, canonical, factor};
    return true;
}

static bool add_paths_of(pt_sweep *sweep, const pt_factor *factor, pt_error *error) {
    bool done = true;
    for (size_t k = 0; done && k < factor->path_count; k++)
        done = add_path(sweep, factor, factor->paths[k], error);
    for (size_t k = 0; factor->paths == NULL && k < factor->count; k++) {
        const pt_scene_def *scene = &factor->levels[k].def.scene;
        for (size_t j = 0; done && j < scene->override_count; j++)
            done = add_path(sweep, factor, scene->overrides[j], error);
    }
    return done;
}

static bool find_paths(pt_sweep *sweep, pt_error *error) {
    bool done = true;
    for (size_t k = 0; done && k < sweep->factor_count; k++)
        done = add_paths_of(sweep, &sweep->factors[k], error);
    return done;
}

/* Such as a material as a whole, after its friction. */
static bool check_order(const pt_sweep *sweep, pt_error *error) {
    const pt_varied_path *end = sweep->paths + sweep->path_count;
    for (const pt_varied_path *part = sweep->paths; part < end; part++) {
        for (const pt_varied_path *whole = part + 1; whole < end; whole++) {
            const size_t length = strlen(whole->canonical);
            if (is_set_after(whole->factor, part) &&
                strncmp(part->canonical, whole->canonical, length) == 0 && part->canonical[length] == '.')
                return PT_FAIL(error, PT_BAD_INPUT, "'%s' would undo '%s', which is part of it; put it first",
                               pt_excerpt(whole->name).text, pt_excerpt(part->name).text);
        }
    }
    return true;
}

bool pt_list_cases(pt_sweep *sweep, pt_error *error) {
    return make_factors(sweep, error) && count_cases(sweep, error) && find_paths(sweep, error) &&
           check_order(sweep, error);
}

const char *pt_sweep_path(const pt_sweep *sweep, size_t index) {
    return index < sweep->path_count ? sweep->paths[index].name : NULL;
}

const char *pt_sweep_value(const pt_sweep *sweep, size_t index, size_t path) {
    if (index >= sweep->info.count || path >= sweep->path_count)
        return NULL;
    const pt_scene_def *scene = &level_of(sweep->paths[path].factor, index)->def.scene;
    const char *value = NULL;
    for (size_t k = scene->override_count; k-- > 0 && value == NULL;)
        value = value_in(scene->overrides[k], sweep->paths[path].name);
    return value;
}

/* ---- One case ---- */

static void add_level(pt_scene_def *def, const char **overrides, const pt_scene_def *own) {
    if (own->source != NULL || own->yaml != NULL) {
        def->source = own->source;
        def->yaml = own->yaml;
    }
    if (own->count > 0) {
        def->count = own->count;
        def->count_is_optional = own->count_is_optional;
    }
    for (size_t k = 0; k < own->override_count; k++)
        overrides[def->override_count++] = own->overrides[k];
}

bool pt_load_case(const pt_sweep *sweep, size_t index, pt_scene **scene, pt_error *error) {
    size_t count = sweep->def->scene.override_count;
    for (size_t k = 0; k < sweep->factor_count; k++)
        count += level_of(&sweep->factors[k], index)->def.scene.override_count;
    const char **overrides = calloc(count + 1, sizeof *overrides);
    if (overrides == NULL)
        return PT_NO_MEMORY(error);
    pt_scene_def def = sweep->def->scene;
    def.overrides = overrides;
    def.override_count = 0;
    add_level(&def, overrides, &sweep->def->scene);
    for (size_t k = 0; k < sweep->factor_count; k++)
        add_level(&def, overrides, &level_of(&sweep->factors[k], index)->def.scene);
    const pt_status status = pt_scene_load(&def, scene, error);
    free(overrides);
    return status == PT_OK;
}

/* It always resumes, since a sweep clears what it replaces, and a member may have to begin again. */
pt_run_def pt_run_def_of_case(const pt_sweep *sweep, size_t index) {
    pt_run_def def = sweep->def->run;
    def.output.folder = sweep->cases[index].folder;
    def.output.resume = true;
    def.output.replace = def.output.background = false;
    def.quiet = true;
    for (size_t k = 0; k < sweep->factor_count; k++) {
        const pt_case_def *own = &level_of(&sweep->factors[k], index)->def;
        def.length = own->length.given ? own->length : def.length;
        def.output.until = own->until != NULL ? own->until : def.output.until;
    }
    return def;
}

void pt_name_case(const pt_sweep *sweep, size_t index, pt_error *error) {
    char values[512] = "";
    pt_where where = {0};
    for (size_t k = 0; k < sweep->factor_count; k++) {
        const pt_level *level = level_of(&sweep->factors[k], index);
        const pt_scene_def *own = &level->def.scene;
        where = level->where.source != NULL ? level->where : where;
        if (own->source != NULL)
            pt_append(values, sizeof values, ", %s", pt_excerpt(own->source).text);
        for (size_t j = 0; j < own->override_count; j++)
            pt_append(values, sizeof values, ", %s", pt_excerpt(own->overrides[j]).text);
    }
    const pt_error cause = *error;
    error->message[0] = '\0';
    if (where.source != NULL)
        pt_append(error->message, sizeof error->message, "%s:%zu: ", where.source, where.line);
    pt_append(error->message, sizeof error->message, "case %zu", index + 1);
    if (values[0] != '\0')
        pt_append(error->message, sizeof error->message, " (%s)", values + 2);
    pt_append(error->message, sizeof error->message, ": %s", cause.message);
}
