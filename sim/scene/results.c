#include "sim/scene/results.h"

#define AREAS ((pt_range){.low = 1e-24, .high = 1e12})
#define INTERVALS ((pt_range){.low = 1e-15, .high = 1e9})
#define KINDS "last mean peak"
static const char *const kind_keys[] = {"last", "mean", "peak"};

/* A result heads no column, so it may share its name with a wall or a probe. */
static bool read_name(const pt_scene *scene, const pt_node *node, const char **name, pt_error *error) {
    if (!pt_check_name(node, node->text, error))
        return false;
    *name = node->text;
    for (uint32_t k = 0; k < scene->result_count; k++)
        if (strcmp(scene->results[k].name, *name) == 0)
            return PT_REFUSE(error, node, "'%s' already names the result %s", *name,
                             pt_format_place(scene->results[k].column->parent).text);
    return true;
}

static bool check_line(const pt_node *node, const char *expected, pt_error *error) {
    return node == NULL || (node->kind == PT_NODE_TEXT && pt_is_yaml_line(node->text)) ||
           PT_REFUSE(error, node, "expected %s, as one line of text", expected);
}

bool pt_read_result(pt_scene *scene, const pt_node *entry, pt_error *error) {
    pt_result_def *result = &scene->results[scene->result_count];
    if (!pt_check_keys(entry, "name", KINDS " over factor area from every unit unless once reason", error))
        return false;
    const pt_node *unit = pt_child(entry, "unit");
    const pt_node *unless = pt_child(entry, "unless");
    const pt_node *once = pt_child(entry, "once");
    const pt_node *reason = pt_child(entry, "reason") != NULL ? pt_child(entry, "reason") : unless;
    if (once != NULL && reason == unless)
        return PT_REFUSE(error, once, "needs a 'reason', to print if it never holds");
    *result = (pt_result_def){.unit = unit != NULL ? unit->text : "",
                              .over = pt_child(entry, "over"),
                              .unless = unless,
                              .once = once,
                              .reason = reason != NULL ? reason->text : NULL,
                              .factor = 1};
    return read_name(scene, pt_child(entry, "name"), &result->name, error) &&
           pt_one_key_of(entry, KINDS, &result->kind, &result->column, error) &&
           check_line(result->column, "a column of stats.csv", error) &&
           check_line(result->over, "a column of stats.csv", error) && check_line(unit, "a unit", error) &&
           check_line(unless, "a condition", error) && check_line(once, "a condition", error) &&
           check_line(reason, "a reason", error) &&
           pt_read_number(pt_child(entry, "area"), AREAS, &result->area, error) &&
           pt_read_number(pt_child(entry, "factor"), PT_ANY_VALUE, &result->factor, error) &&
           pt_read_number(pt_child(entry, "from"), PT_NOT_NEGATIVE, &result->from, error) &&
           pt_read_number(pt_child(entry, "every"), INTERVALS, &result->every, error);
}

double pt_result_interval(const pt_scene *scene) {
    double shortest = INFINITY;
    for (uint32_t k = 0; k < scene->result_count; k++)
        shortest = scene->results[k].every > 0 ? fmin(shortest, scene->results[k].every) : shortest;
    return shortest;
}

void pt_write_results(const pt_scene *scene, FILE *stream) {
    fputs(scene->result_count > 0 ? "\nresults:" : "", stream);
    for (uint32_t k = 0; k < scene->result_count; k++) {
        const pt_result_def *result = &scene->results[k];
        pt_put_text(stream, "\n  - name: ", result->name);
        fprintf(stream, "\n    %s", kind_keys[result->kind]);
        pt_put_text(stream, ": ", result->column->text);
        if (result->over != NULL)
            pt_put_text(stream, "\n    over: ", result->over->text);
        pt_put_number(stream, "\n    factor: ", result->factor);
        if (result->area > 0)
            pt_put_number(stream, "\n    area: ", result->area);
        if (result->every > 0)
            pt_put_number(stream, "\n    every: ", result->every);
        if (result->unless != NULL)
            pt_put_text(stream, "\n    unless: ", result->unless->text);
        if (result->once != NULL)
            pt_put_text(stream, "\n    once: ", result->once->text);
        if (result->unless != NULL || result->once != NULL)
            pt_put_text(stream, "\n    reason: ", result->reason);
        pt_put_times(stream, "\n    ", result->from, INFINITY);
        if (result->unit[0] != '\0')
            pt_put_text(stream, "\n    unit: ", result->unit);
    }
}
