/* sweep.csv. Its cases may differ in their columns, and it has those of all. */
#include "sim/base/pages.h"
#include "sim/io/cells.h"
#include "sim/record/folder.h"
#include "sim/record/rows.h"
#include "sim/sweep/sweep.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

/* ---- Columns ---- */

typedef struct column {
    const char *name;
    bool is_result;
    size_t index;
} column;

typedef struct chooser {
    pt_sweep *sweep;
    void *columns;   /* for tsearch */
    size_t capacity; /* of the headings */
} chooser;

static int compare_columns(const void *a, const void *b) {
    const column *one = a;
    const column *other = b;
    return one->is_result != other->is_result ? one->is_result - other->is_result
                                              : strcmp(one->name, other->name);
}

static bool is_taken(chooser *job, const char *name) {
    static const char *const fixed[] = {"case", "seed", "status", "message"};
    bool found = tfind(&(column){.name = name}, &job->columns, compare_columns) != NULL;
    for (size_t k = 0; k < PT_COUNT_OF(fixed); k++)
        found |= strcmp(name, fixed[k]) == 0;
    for (size_t k = 0; k < job->sweep->path_count; k++)
        found |= strcmp(name, job->sweep->paths[k].name) == 0;
    return found;
}

static bool find_column(chooser *job, const char *name, bool is_result, size_t *index) {
    pt_sweep *sweep = job->sweep;
    const column sought = {name, is_result, sweep->heading_count};
    column **found = tfind(&sought, &job->columns, compare_columns);
    *index = found != NULL ? (*found)->index : sought.index;
    if (found != NULL)
        return true;
    const char *heading =
        is_result && is_taken(job, name) ? pt_arena_print(&sweep->arena, "%s (result)", name) : name;
    column *added = pt_arena_take(&sweep->arena, 1, sizeof *added);
    const char **headings =
        pt_with_capacity(sweep->headings, &job->capacity, sweep->heading_count + 1, sizeof *headings);
    sweep->headings = headings != NULL ? headings : sweep->headings;
    if (heading == NULL || added == NULL || headings == NULL)
        return false;
    headings[sweep->heading_count++] = heading;
    *added = sought;
    return tsearch(added, &job->columns, compare_columns) != NULL;
}

static bool place_stats(chooser *job, pt_layout *layout) {
    if (layout->columns != NULL)
        return true;
    layout->columns =
        pt_arena_take(&job->sweep->arena, layout->stats.count + layout->result_count, sizeof(size_t));
    bool done = layout->columns != NULL;
    for (size_t k = 0; done && k < layout->stats.count; k++)
        done = find_column(job, layout->stats.names[k], false, &layout->columns[k]);
    return done;
}

static bool place_results(chooser *job, const pt_layout *layout) {
    bool done = true;
    for (size_t k = 0; done && k < layout->result_count; k++)
        done = find_column(job, layout->result_names[k], true, &layout->columns[layout->stats.count + k]);
    return done;
}

bool pt_choose_columns(pt_sweep *sweep, pt_error *error) {
    chooser job = {.sweep = sweep};
    bool done = true;
    for (size_t k = 0; done && k < sweep->info.count; k++)
        done = place_stats(&job, sweep->cases[k].layout);
    for (size_t k = 0; done && k < sweep->info.count; k++)
        done = place_results(&job, sweep->cases[k].layout);
    while (job.columns != NULL)
        tdelete(*(column **)job.columns, &job.columns, compare_columns);
    return done || PT_NO_MEMORY(error);
}

/* ---- Rows ---- */

/* A text has no YAML quotes, and a negative number no apostrophe. */
static void write_value(const char *yaml, FILE *stream) {
    pt_arena scratch = {0};
    pt_node *node = NULL;
    pt_error unused;
    const bool is_quoted = strspn(yaml, "'\"") > 0 &&
                           pt_parse_yaml(&scratch, yaml, strlen(yaml), (pt_where){"", 0}, &node, &unused) &&
                           node->kind == PT_NODE_TEXT;
    const char *text = is_quoted ? node->text : yaml;
    double number = 0;
    if (text[strspn(text, "0123456789+-.eE")] == '\0' && pt_parse_number(text, &number))
        fprintf(stream, ",%s", text);
    else
        pt_write_name_cell(text, "", stream);
    pt_arena_free(&scratch);
}

/* Of one column, the start of a cell of stats.csv or a result; or neither. */
typedef struct figure {
    const char *text;
    const pt_result *result;
} figure;

static void write_figures(const pt_sweep *sweep, const pt_case *one, figure *figures, FILE *stream) {
    const pt_layout *layout = one->layout;
    memset(figures, 0, sweep->heading_count * sizeof *figures);
    const char *cell = one->has_ended ? one->last_row : NULL;
    for (size_t k = 0; cell != NULL && k < layout->stats.count; k++, cell = pt_cell_in(cell, 1))
        figures[layout->columns[k]].text = cell;
    for (size_t k = 0; one->has_ended && one->failure == PT_OK && k < layout->result_count; k++)
        figures[layout->columns[layout->stats.count + k]].result = &one->results[k];
    for (const figure *at = figures; at < figures + sweep->heading_count; at++) {
        fputc(',', stream);
        if (at->text != NULL)
            fwrite(at->text, 1, strcspn(at->text, ",\r\n"), stream);
        else if (at->result != NULL)
            fprintf(stream, "%.9g", at->result->value);
    }
}

/* It names files from the sweep's folder on, so that the table is the same wherever that is. */
static void write_message(const pt_case *one, FILE *stream) {
    pt_error shown;
    snprintf(shown.message, sizeof shown.message, "%s", one->message != NULL ? one->message : "");
    char *path = strstr(shown.message, one->folder);
    if (path != NULL) {
        const char *name = path + (strrchr(one->folder, '/') + 1 - one->folder);
        memmove(path, name, strlen(name) + 1);
    }
    pt_write_name_cell(shown.message, "", stream);
}

static void write_row(const pt_sweep *sweep, size_t index, figure *figures, FILE *stream) {
    const pt_case *one = &sweep->cases[index];
    fprintf(stream, "%zu", index + 1);
    for (size_t k = 0; k < sweep->path_count; k++) {
        const char *value = pt_sweep_value(sweep, index, k);
        write_value(value != NULL ? value : "", stream);
    }
    fprintf(stream, ",%" PRIu64 ",%s", one->seed, pt_status_of_case(one));
    write_figures(sweep, one, figures, stream);
    if (sweep->info.failed > 0)
        write_message(one, stream);
    fputc('\n', stream);
}

static void write_header(const pt_sweep *sweep, FILE *stream) {
    fputs("case", stream);
    for (size_t k = 0; k < sweep->path_count; k++)
        pt_write_name_cell(sweep->paths[k].name, "", stream);
    fputs(",seed,status", stream);
    for (size_t k = 0; k < sweep->heading_count; k++)
        pt_write_name_cell(sweep->headings[k], "", stream);
    fputs(sweep->info.failed > 0 ? ",message\n" : "\n", stream);
}

/* It is not waited for, since --resume makes it again from the cases. */
bool pt_write_table(const pt_sweep *sweep, pt_error *error) {
    const pt_path path = pt_path_in(sweep->def->run.output.folder, PT_TABLE_FILE);
    figure *figures = calloc(sweep->heading_count, sizeof *figures);
    pt_output output;
    bool done = (figures != NULL || PT_NO_MEMORY(error)) && pt_begin_output(&output, path.text, error);
    if (done) {
        write_header(sweep, output.stream);
        for (size_t k = 0; k < sweep->info.count; k++)
            write_row(sweep, k, figures, output.stream);
        done = pt_finish_output(&output, false, error);
    }
    free(figures);
    return done;
}
