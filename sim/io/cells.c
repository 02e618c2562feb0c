#include "sim/io/cells.h"

#include <inttypes.h>

typedef union number {
    uint64_t uint64;
    int64_t int64;
    int32_t int32;
    float float32;
    double float64;
} number;

/* The text of "%.9g", several times as quickly. In this range a float times a power of ten is an exact
 * double, so it rounds as printf does. */
static int format_float(double value, char *text, size_t size) {
    if (!(fabs(value) >= 1e-4 && fabs(value) < 1e8))
        return snprintf(text, size, "%.9g", value);
    double scaled = fabs(value);
    int decimals = 0;
    for (; scaled < 1e8; decimals++)
        scaled *= 10;
    uint32_t digits = (uint32_t)lrint(scaled);
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    char *start = text + size;
    for (int place = 0; digits > 0 || place <= decimals; place++, digits /= 10) {
        if (place == decimals && place > 0)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    if (value < 0)
        *--start = '-';
    memmove(text, start, (size_t)(text + size - start));
    return (int)(text + size - start);
}

/* 17 digits keep every bit of a double, and 9 of a float. */
static int format_number(pt_type type, number value, char *text, size_t size) {
    switch (type) {
    case PT_UINT8:
    case PT_UINT32:
    case PT_UINT64:
        return snprintf(text, size, "%" PRIu64, value.uint64);
    case PT_INT32:
    case PT_INT64:
        return snprintf(text, size, "%" PRId64, type == PT_INT32 ? value.int32 : value.int64);
    case PT_FLOAT32:
        return format_float(value.float32, text, size);
    case PT_FLOAT64:
        return snprintf(text, size, "%.17g", value.float64);
    }
    return 0;
}

void pt_write_number_cells(const pt_particle_table *table, size_t column, size_t row, char separator,
                           pt_last_cells *last, FILE *stream) {
    const pt_column_def *def = &pt_columns[column];
    const size_t size = pt_type_size(def->column.type);
    double parts[PT_MAX_COLUMN_WIDTH];
    def->get(def, table, row, 1, parts);
    for (size_t part = 0; part < def->column.width; part++) {
        struct pt_last_cell *cell = &last->at[column][part];
        number value = {0};
        memcpy(&value, (const char *)parts + part * size, size);
        if (cell->size == 0 || cell->bits != value.uint64)
            cell->size = (size_t)format_number(def->column.type, value, cell->text, sizeof cell->text);
        cell->bits = value.uint64;
        putc_unlocked(separator, stream);
        fwrite_unlocked(cell->text, 1, cell->size, stream);
    }
}

void pt_write_name_cell(const char *name, const char *suffix, FILE *stream) {
    const bool quoted = strpbrk(name, ",;\" \t\r\n") != NULL;
    fputs(quoted ? ",\"" : ",", stream);
    if (strspn(name + strspn(name, " \t\r\n"), "=+-@'") > 0)
        fputc('\'', stream);
    for (; *name != '\0'; name++) {
        if (*name == '"')
            putc_unlocked('"', stream);
        putc_unlocked(*name, stream);
    }
    fputs(suffix, stream);
    if (quoted)
        fputc('"', stream);
}
