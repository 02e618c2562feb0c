#include "tests/physics/table.h"

static size_t count_of(char mark, const char *content) {
    size_t count = 0;
    for (; *content != '\0'; content++)
        count += *content == mark;
    return count;
}

static const char **split(char *line, size_t width) {
    assert_int_equal(count_of(',', line) + 1, width);
    const char **cells = (const char **)take(width, sizeof *cells);
    for (size_t k = 0; k < width; k++)
        cells[k] = strsep(&line, ",");
    return cells;
}

table read_table(const char *name) {
    char *rest = read_bytes(data_path(text("reference/%s.csv", name))).data;
    table found = {.rows = take(count_of('\n', rest), sizeof(table_row))};
    char *header = pt_take_line(&rest);
    const size_t width = count_of(',', header) + 1;
    const char **columns = split(header, width);
    for (char *line = pt_take_line(&rest); line != NULL && *line != '\0'; line = pt_take_line(&rest)) {
        found.rows[found.count] =
            (table_row){text("%s.csv:%zu", name, found.count + 2), width, columns, split(line, width)};
        found.count++;
    }
    return found;
}

static const char *find_cell(const table_row *row, const char *column) {
    for (size_t k = 0; k < row->width; k++)
        if (strcmp(row->columns[k], column) == 0)
            return row->cells[k];
    return NULL;
}

bool has_column(const table_row *row, const char *column) {
    return find_cell(row, column) != NULL;
}

bool cell_is(const table_row *row, const char *column, const char *word) {
    const char *cell = find_cell(row, column);
    return cell != NULL && strcmp(cell, word) == 0;
}

double number(const table_row *row, const char *column) {
    const char *cell = find_cell(row, column);
    double value = 0;
    if (cell == NULL || !pt_parse_number(cell, &value))
        give_up("%s has no number for %s", row->where, column);
    return value;
}

double number_or_zero(const table_row *row, const char *column) {
    return has_column(row, column) ? number(row, column) : 0;
}
