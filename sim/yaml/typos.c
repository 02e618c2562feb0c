#include "sim/yaml/typos.h"

#include "sim/base/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define CURLY_QUOTES "; it has curly quotes, so type straight ones, or none"
#define LONG_DASH "; it has a typographic dash, so type a plain '-'"
#define ODD_SPACE "; it has a no-break or other special space, so type a plain one"
#define UNSEEN "; it has an invisible character, so type it again"
#define FULL_WIDTH "; it has full-width characters, so type plain ones"

const char *pt_typo_in_text(const char *text) {
    static const char *const typos[][2] = {
        {"\u2018", CURLY_QUOTES}, {"\u2019", CURLY_QUOTES}, {"\u201C", CURLY_QUOTES},
        {"\u201D", CURLY_QUOTES}, {"\u2212", LONG_DASH},    {"\u2013", LONG_DASH},
        {"\u2014", LONG_DASH},    {"\u00A0", ODD_SPACE},    {"\u202F", ODD_SPACE},
        {"\u2009", ODD_SPACE},    {"\u3000", ODD_SPACE},    {"\u200B", UNSEEN},
        {"\uFEFF", UNSEEN},       {"\xEF\xBC", FULL_WIDTH}, {"\xEF\xBD", FULL_WIDTH}};
    for (size_t k = 0; text != NULL && k < PT_COUNT_OF(typos); k++)
        if (strstr(text, typos[k][0]) != NULL)
            return typos[k][1];
    return "";
}

const char *pt_typo_in_number(const char *text) {
    if (strchr(text, ',') != NULL)
        return "; write a decimal point, and no commas";
    char *rest = NULL;
    strtod(text, &rest);
    if (!isdigit((unsigned char)text[strspn(text, "+-.")]) || *rest == '\0')
        return "";
    return "; write one plain number, such as 2500 or 1.5e-3, in SI units and with no unit after it";
}

static const char *typo_in_line(const char *line) {
    const char *quote = strchr(line, '"');
    if (memchr(line, '\t', strspn(line, " \t-")) != NULL)
        return "; indent with spaces, not tabs";
    if (strncmp(line, "```", 3) == 0)
        return "; remove the lines of ```, which belong to Markdown";
    if (quote != NULL && strchr(quote, '\\') != NULL)
        return "; a backslash in double quotes starts an escape, so write a path with '/'";
    return pt_typo_in_text(line);
}

const char *pt_typo_in_lines(const char *text, size_t size, size_t first, size_t last) {
    const char *typo = "";
    for (size_t at = 0, number = 0; at < size && number <= last && *typo == '\0'; number++) {
        const char *end = memchr(text + at, '\n', size - at);
        const size_t length = end != NULL ? (size_t)(end - text) - at : size - at;
        /* The lines between the two may be a whole block, and sound. */
        if (number == first || number + 1 >= last) {
            char line[512] = "";
            memcpy(line, text + at, length < sizeof line ? length : sizeof line - 1);
            line[strcspn(line, "#")] = '\0';
            typo = typo_in_line(line);
        }
        at += length + 1;
    }
    return typo;
}
