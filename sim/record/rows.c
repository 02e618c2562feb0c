#include "sim/record/rows.h"

#include "sim/base/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Rows are not buffered, so that a run can be watched. Part of one would read as wrong numbers, so it is cut
 * off again. */
bool pt_append_rows(int file, const char *path, pt_bytes rows, pt_error *error) {
    const off_t whole_rows = lseek(file, 0, SEEK_END);
    if (pt_write_all(file, rows.data, rows.size))
        return true;
    pt_cannot_store(path, (uint64_t)whole_rows + rows.size, error);
    (void)!ftruncate(file, whole_rows); /* the write's failure is the one to report */
    return false;
}

bool pt_read_row(FILE *stream, pt_bytes *line) {
    const ssize_t size = getline(&line->data, &line->size, stream);
    return size > 0 && line->data[size - 1] == '\n' && strlen(line->data) == (size_t)size;
}

const char *pt_cell_in(const char *row, size_t column) {
    for (size_t k = 0; k < column; k++) {
        row += strcspn(row, ",");
        row += *row == ',';
    }
    return row;
}

double pt_number_in(const char *row, size_t column) {
    const char *cell = pt_cell_in(row, column);
    char *end = NULL;
    locale_t before = pt_enter_c_locale();
    const double value = strtod(cell, &end);
    pt_leave_c_locale(before);
    return end != cell ? value : NAN;
}

char *pt_take_heading(char **cursor) {
    char *heading = *cursor;
    char *from = heading;
    char *to = heading;
    if (*from == '\0')
        return NULL;
    for (bool is_quoted = false; *from != '\0' && (is_quoted || *from != ','); from++) {
        is_quoted ^= *from == '"';
        if (*from != '"' || (!is_quoted && from[1] == '"'))
            *to++ = *from;
    }
    *cursor = from + (*from == ',');
    *to = '\0';
    return pt_trim(heading + (heading[0] == '\''));
}

/* Letter case decides only between columns that differ in nothing else. */
bool pt_find_stats_column(const pt_node *typed, const char *header, size_t *column, pt_error *error) {
    const char *name = typed->text;
    char *headings = strdup(header);
    if (headings == NULL)
        return PT_NO_MEMORY(error);
    const char *nearest = "step";
    bool is_found = false;
    char *cursor = headings;
    size_t index = 0;
    for (const char *heading; (heading = pt_take_heading(&cursor)) != NULL; index++) {
        if (strcmp(heading, name) == 0 || (!is_found && strcasecmp(heading, name) == 0)) {
            *column = index;
            is_found = true;
        }
        nearest = pt_nearer(name, nearest, heading);
    }
    const bool done = is_found || PT_REFUSE(error, typed, "stats.csv has no column '%s'; the nearest is '%s'",
                                            pt_excerpt(name).text, nearest);
    free(headings);
    return done;
}

bool pt_check_header(FILE *stream, const char *path, const char *header, pt_error *error) {
    pt_bytes line = {0};
    const bool is_same = pt_read_row(stream, &line) && strcmp(line.data, header) == 0;
    free(line.data);
    return is_same || pt_refuse_changed(path, 1, "the header has changed", error);
}

bool pt_refuse_changed(const char *path, size_t line, const char *lack, pt_error *error) {
    return PT_REFUSE_AT(
        error, ((pt_where){path, line}),
        "%s, so the run cannot be resumed here. Put the file back as the run left it, or give "
        "the checkpoint as the scene, with another folder",
        lack);
}
