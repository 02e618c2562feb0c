#include "sim/io/csv_headings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define LONGEST_NAME 48
#define JOINERS BLANKS "_.:-[]"

const char *const pt_column_names[PT_COLUMNS] = {
    "x",     "y",      "z",        "vx",          "vy", "vz",       "wx",     "wy",
    "wz",    "radius", "diameter", "temperature", "id", "material", "frozen", "unit",
    "group", "age",    "shape",    "qw",          "qx", "qy",       "qz"};

/* Other names, without letter case and JOINERS. Any may follow "particle", and a vector's needs an axis.
 * Each has a space on both sides, and the position's first is empty. */
static const char *const other_names[PT_COLUMNS] = {
    [PT_COLUMN_X] =
        "  p pos position points coord coords coordinate coordinates center centre centroid location ",
    [PT_COLUMN_VX] =
        " v vel velocity velocities linvel linearvelocity translationalvelocity velocitytranslational ",
    [PT_COLUMN_WX] =
        " w omega \u03C9 spin angvel angularvel angularvelocity rotationalvelocity velocityrotational ",
    [PT_COLUMN_RADIUS] = " r rad radii radius ",
    [PT_COLUMN_DIAMETER] = " d dia diam dp diameter particlesize ",
    [PT_COLUMN_TEMPERATURE] = " temp temperature ",
    [PT_COLUMN_ID] = " id ids identifier ",
    [PT_COLUMN_MATERIAL] = " material materialname ",
    [PT_COLUMN_FROZEN] = " frozen ",
    [PT_COLUMN_UNIT] = " units ",
    [PT_COLUMN_SHAPE] = " shape shapename ",
    [PT_COLUMN_QW] = " qw quatw quaternionw orientationw ",
    [PT_COLUMN_QW + 1] = " qx quatx quati quaternionx orientationx ",
    [PT_COLUMN_QW + 2] = " qy quaty quatj quaterniony orientationy ",
    [PT_COLUMN_QW + 3] = " qz quatz quatk quaternionz orientationz "};

pt_quantity pt_quantity_of(pt_csv_column column) {
    return column >= PT_COLUMN_ID                                ? PT_NO_QUANTITY
           : column == PT_COLUMN_TEMPERATURE                     ? PT_WARMTH
           : column < PT_COLUMN_VX || column >= PT_COLUMN_RADIUS ? PT_LENGTH
           : column < PT_COLUMN_WX                               ? PT_SPEED
                                                                 : PT_SPIN_RATE;
}

static bool is_called(pt_csv_column column, const char *name, size_t size) {
    char word[sizeof(pt_short_text) + 2] = " ";
    memcpy(word + 1, name, size);
    word[size + 1] = ' ';
    return other_names[column] != NULL && strstr(other_names[column], word) != NULL;
}

/* A vector's axis is a letter at either end, or a number at the end. `is_parted` if a joiner precedes that.
 */
static void find_other_name(const char *name, bool is_parted, pt_csv_heading *head) {
    const size_t size = strlen(name);
    for (pt_csv_column column = PT_COLUMN_RADIUS; size > 0 && column < PT_COLUMNS; column++)
        head->column = is_called(column, name, size) ? column : head->column;
    for (pt_csv_column vector = PT_COLUMN_X; size > 0 && vector < PT_COLUMN_RADIUS; vector += 3) {
        const char last = name[size - 1];
        const bool may_lead = size > 2 || vector == PT_COLUMN_X; /* x_w is hardly a spin */
        if (may_lead && strchr("xyz", name[0]) != NULL && is_called(vector, name + 1, size - 1)) {
            head->column = vector + (unsigned)(name[0] - 'x');
        } else if (strchr("xyz", last) != NULL && is_called(vector, name, size - 1)) {
            head->column = vector + (unsigned)(last - 'x');
        } else if (strchr("0123", last) != NULL && size > (is_parted ? 1 : 2) &&
                   is_called(vector, name, size - 1)) {
            head->column = vector;
            head->part = last - '0';
        }
    }
}

/* From the first `size` bytes of its text. */
static void find_name(pt_csv_heading *head, size_t size) {
    const char *text = head->text.text;
    *head = (pt_csv_heading){.text = head->text, .part = -1};
    while (head->column < PT_COLUMNS && (strlen(pt_column_names[head->column]) != size ||
                                         strncasecmp(text, pt_column_names[head->column], size) != 0))
        head->column++;
    head->is_own_name = head->column < PT_COLUMNS;
    pt_short_text name = {""};
    bool is_parted = false;
    for (size_t k = 0, kept = 0; k < size; k++) {
        if (strchr(JOINERS, text[k]) != NULL)
            continue;
        name.text[kept++] = (char)tolower((unsigned char)text[k]);
        is_parted = k > 0 && strchr(JOINERS, text[k - 1]) != NULL;
    }
    if (head->column == PT_COLUMNS)
        find_other_name(name.text, is_parted, head);
    if (head->column == PT_COLUMNS && strncmp(name.text, "particle", strlen("particle")) == 0)
        find_other_name(name.text + strlen("particle"), is_parted, head);
}

/* Whatever is in brackets is a unit. Without them it must be a known one, as in x_mm, x/mm or x in mm. */
static bool read_unit(pt_csv_heading *head, const char *after_name) {
    const char *unit = after_name + strspn(after_name, BLANKS "_/,");
    const pt_quantity quantity = pt_quantity_of(head->column);
    unit += strncasecmp(unit, "in ", 3) == 0 ? 3 : 0;
    head->unit = pt_unit_in(unit);
    return quantity != PT_NO_QUANTITY && head->unit.text[0] != '\0' &&
           (pt_is_bracketed(unit, strlen(unit)) || pt_per_si_unit(quantity, head->unit.text) > 0);
}

static void recognise(pt_csv_heading *head, unsigned ignored) {
    const size_t length = strlen(head->text.text);
    const bool is_word = isalpha((unsigned char)head->text.text[0]) || !isascii(head->text.text[0]);
    for (size_t size = 1; is_word && size <= length && size <= LONGEST_NAME; size++) {
        if (strchr(BLANKS "_/,([", head->text.text[size]) == NULL)
            continue;
        find_name(head, size);
        if (head->column < PT_COLUMNS && (ignored >> head->column & 1) == 0 &&
            (size == length || read_unit(head, head->text.text + size)))
            return;
    }
    *head = (pt_csv_heading){.text = head->text, .column = PT_COLUMNS, .part = -1};
}

static bool has_heading(const pt_csv_heading *headings, size_t count, const char *text) {
    for (size_t k = 0; k < count; k++)
        if (strcasecmp(headings[k].text.text, text) == 0)
            return true;
    return false;
}

/* ParaView counts the parts of a vector from 0, and MATLAB from 1. */
static void number_parts(pt_csv_heading *headings, size_t count) {
    unsigned parts[PT_COLUMN_RADIUS] = {0};
    for (const pt_csv_heading *head = headings; head < headings + count; head++)
        if (head->part >= 0)
            parts[head->column] |= 1U << head->part;
    for (pt_csv_heading *head = headings; head < headings + count; head++) {
        if (head->part < 0)
            continue;
        const unsigned seen = parts[head->column];
        head->column =
            seen == 0x7 || seen == 0xE ? head->column + (unsigned)head->part - (seen == 0xE) : PT_COLUMNS;
    }
}

void pt_recognise_headings(pt_csv_heading *headings, size_t count, unsigned ignored) {
    const bool r_is_red = has_heading(headings, count, "g") && has_heading(headings, count, "b");
    for (pt_csv_heading *head = headings; head < headings + count; head++) {
        recognise(head, ignored);
        if (r_is_red && strcasecmp(head->text.text, "r") == 0)
            head->column = PT_COLUMNS;
    }
    number_parts(headings, count);
}
