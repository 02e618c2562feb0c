/* The folder of a sweep: whose it is, and whether this sweep may resume or replace the one there. */
#include "sim/record/recording.h"
#include "sim/scene/particle_shapes.h"
#include "sim/scene/paths.h"
#include "sim/sweep/sweep.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

/* It is written once the cases of an earlier sweep are gone, and before any other file. */
#define PLAN_FILE "sweep.plan"
#define PLAN_HEADING "# The cases of a sweep by particles, for --resume\n"

static const char *folder_of(const pt_sweep *sweep) {
    return sweep->def->run.output.folder;
}

static bool is_case_name(const char *name, size_t length) {
    const size_t prefix = strlen(PT_CASE_PREFIX);
    return length >= prefix + 4 && strncmp(name, PT_CASE_PREFIX, prefix) == 0 &&
           strspn(name + prefix, "0123456789") == length - prefix;
}

typedef bool case_visitor(const pt_sweep *sweep, const char *folder, pt_error *error);

static bool visit_case_folders(const pt_sweep *sweep, case_visitor *visit, pt_error *error) {
    DIR *list = opendir(folder_of(sweep));
    if (list == NULL)
        return pt_cannot_write(folder_of(sweep), error);
    bool done = true;
    for (const struct dirent *entry = readdir(list); done && entry != NULL; entry = readdir(list))
        if (is_case_name(entry->d_name, strlen(entry->d_name)))
            done = visit(sweep, pt_path_in(folder_of(sweep), "%s", entry->d_name).text, error);
    closedir(list);
    return done;
}

/* ---- Before the cases are checked ---- */

static bool refuse_users(const char *path, pt_error *error) {
    return PT_FAIL(error, PT_BAD_INPUT,
                   "%s was not written by a sweep, and would be replaced; choose another folder", path);
}

static bool check_case_may_go(const pt_sweep *sweep, const char *folder, pt_error *error) {
    const pt_recorder_def *output = &sweep->def->run.output;
    if (output->resume && pt_is_in_folder(folder, PT_SCENE_FILE))
        return PT_FAIL(error, PT_BAD_INPUT,
                       "cannot resume in %s: it has %s, but no " PLAN_FILE " that tells which sweep it is. "
                       "Put that back, or choose another folder",
                       output->folder, folder);
    return pt_check_run_may_go(folder, output->replace, error);
}

bool pt_take_sweep_folder(pt_sweep *sweep, pt_error *error) {
    const pt_recorder_def *output = &sweep->def->run.output;
    const char *folder = output->folder;
    if (!pt_make_folder(folder, "", error) || !pt_lock_folder(folder, &sweep->lock_file, error))
        return false;
    const pt_path plan = pt_path_in(folder, PLAN_FILE);
    const pt_path table = pt_path_in(folder, PT_TABLE_FILE);
    const bool has_sweep = pt_is_in_folder(folder, PLAN_FILE);
    if (pt_is_same_file(table.text, sweep->def->cases_file))
        return PT_FAIL(error, PT_BAD_INPUT,
                       "%s is this sweep's input, and would be replaced; choose another folder", table.text);
    if (has_sweep && !pt_file_starts_with(plan.text, PLAN_HEADING))
        return refuse_users(plan.text, error);
    if (!has_sweep && pt_is_in_folder(folder, PT_TABLE_FILE))
        return PT_FAIL(error, PT_BAD_INPUT,
                       "%s would be replaced, and no " PLAN_FILE
                       " shows that a sweep wrote it; choose another "
                       "folder",
                       table.text);
    if (has_sweep && !output->resume && !output->replace)
        return PT_FAIL(
            error, PT_BAD_INPUT,
            "%s holds an earlier sweep; add --resume to go on with it, choose another folder, or add "
            "--force to replace that sweep",
            folder);
    sweep->is_resumed = has_sweep && output->resume;
    return sweep->is_resumed || visit_case_folders(sweep, check_case_may_go, error);
}

static bool check_input_stays(const char *folder, const char *input, pt_error *error) {
    char path[PATH_MAX];
    const size_t length = strlen(folder);
    if (input == NULL || realpath(input, path) == NULL || strncmp(path, folder, length) != 0 ||
        path[length] != '/')
        return true;
    const char *name = path + length + 1;
    return !is_case_name(name, strcspn(name, "/")) ||
           PT_FAIL(error, PT_BAD_INPUT,
                   "%s is this sweep's input, but lies in the folder of a case; choose another folder",
                   input);
}

/* Of meshes and poses, whose paths a scene does not keep. */
static bool check_files_stay(const char *folder, pt_scene *scratch, const pt_node *node, pt_error *error) {
    if (node->kind == PT_NODE_TEXT && node->key != NULL && strcasecmp(node->key, "file") == 0) {
        const char *path = pt_path_of(scratch, node);
        return path != NULL ? check_input_stays(folder, path, error) : PT_NO_MEMORY(error);
    }
    bool stay = true;
    for (const pt_node *child = node->first; stay && child != NULL; child = child->next)
        stay = check_files_stay(folder, scratch, child, error);
    return stay;
}

bool pt_check_inputs_stay(const pt_sweep *sweep, const pt_scene *scene, pt_error *error) {
    char folder[PATH_MAX];
    if (sweep->lock_file < 0 || realpath(folder_of(sweep), folder) == NULL)
        return true;
    bool stay = check_input_stays(folder, scene->root->where.source, error) &&
                check_input_stays(folder, sweep->def->cases_file, error);
    for (size_t k = 0; stay && k < scene->group_count; k++)
        stay = check_input_stays(folder, scene->groups[k].path, error);
    for (size_t k = 0; stay && k < scene->shape_count; k++)
        stay = check_input_stays(folder, scene->shapes[k].path, error);
    pt_scene scratch = {.folder = scene->folder};
    for (size_t k = 0; stay && k < scene->wall_count; k++)
        stay = check_files_stay(folder, &scratch, scene->walls[k].node, error);
    pt_arena_free(&scratch.arena);
    return stay;
}

/* ---- The plan ---- */

static bool write_plan(const pt_sweep *sweep, pt_error *error) {
    const pt_path path = pt_path_in(folder_of(sweep), PLAN_FILE);
    pt_output output;
    if (!pt_begin_output(&output, path.text, error))
        return false;
    fputs(PLAN_HEADING, output.stream);
    for (size_t k = 0; k < sweep->info.count; k++) {
        const pt_case_plan *plan = &sweep->cases[k].plan;
        fprintf(output.stream, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
                plan->claim, plan->until, plan->formats, plan->frame_every, plan->stats_every,
                plan->last_step);
    }
    return pt_finish_output(&output, true, error);
}

static pt_case_plan parse_plan(char *line) {
    uint64_t numbers[6];
    for (size_t k = 0; k < PT_COUNT_OF(numbers); k++)
        numbers[k] = strtoull(line, &line, 10);
    return (pt_case_plan){numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]};
}

static pt_short_text other_interval(const char *option, uint64_t steps) {
    return pt_print("had '--%s %" PRIu64 "', by default or not, and would have another", option, steps);
}

/* Empty if there is none. */
static pt_short_text find_difference(const pt_case_plan *own, pt_case_plan found) {
    if (found.formats != own->formats)
        return pt_print("had another --format");
    if (found.until != own->until)
        return pt_print("had another --until");
    if (found.frame_every != own->frame_every)
        return other_interval("frame-every", found.frame_every);
    if (found.stats_every != own->stats_every)
        return other_interval("stats-every", found.stats_every);
    if (found.claim != own->claim)
        return pt_print("began with another scene, other values or other particles");
    if (found.last_step > own->last_step)
        return pt_print("was to run to step %" PRIu64 ", and cannot be made shorter", found.last_step);
    return (pt_short_text){""};
}

static bool check_plan(const pt_sweep *sweep, pt_error *error) {
    pt_bytes file;
    if (!pt_read_input(pt_path_in(folder_of(sweep), PLAN_FILE).text, &file, error))
        return false;
    char *cursor = file.data;
    pt_take_line(&cursor);
    pt_short_text difference = {""};
    size_t count = 0;
    size_t differing = 0;
    for (char *line; (line = pt_take_line(&cursor)) != NULL; count++) {
        if (count < sweep->info.count && difference.text[0] == '\0') {
            difference = find_difference(&sweep->cases[count].plan, parse_plan(line));
            differing = count;
        }
    }
    free(file.data);
    const pt_short_text advice = {
        "Repeat its command, with its files as they were; or choose another folder"};
    if (count != sweep->info.count)
        return PT_FAIL(error, PT_BAD_INPUT,
                       "cannot resume in %s: that sweep has %zu cases, and this one %zu. %s",
                       folder_of(sweep), count, sweep->info.count, advice.text);
    return difference.text[0] == '\0' ||
           PT_FAIL(error, PT_BAD_INPUT, "cannot resume in %s: case %zu of that sweep %s. %s",
                   folder_of(sweep), differing + 1, difference.text, advice.text);
}

/* ---- Beginning ---- */

static bool remove_case(const pt_sweep *sweep, const char *folder, pt_error *error) {
    (void)sweep;
    return pt_remove_run(folder, error);
}

/* The table goes first, so that it never lists a case that is gone. */
static bool clear(const pt_sweep *sweep, pt_error *error) {
    const pt_path table = pt_path_in(folder_of(sweep), PT_TABLE_FILE);
    return (unlink(table.text) == 0 || errno == ENOENT || pt_cannot_write(table.text, error)) &&
           visit_case_folders(sweep, remove_case, error);
}

bool pt_begin_sweep_folder(pt_sweep *sweep, pt_error *error) {
    return (sweep->is_resumed ? check_plan(sweep, error) : clear(sweep, error)) && write_plan(sweep, error);
}
