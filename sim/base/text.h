/* Numbers and words in text. */
#ifndef PT_TEXT_H
#define PT_TEXT_H

#include "sim/base/error.h"

#include <locale.h>
#include <stdbool.h>
#include <stddef.h>

/* Files have decimal points whatever locale the host program has set. Affects this thread only. */
locale_t pt_enter_c_locale(void);
void pt_leave_c_locale(locale_t before);

/* Adds to the text in a buffer of `size` bytes, as far as it fits. */
void pt_append(char *text, size_t size, const char *format, ...) PT_PRINTF(3);

/* Removes the white space at both ends, in place. Returns `text`. */
char *pt_trim(char *text);

/* True if all of the text is one finite number. */
bool pt_parse_number(const char *text, double *value);

/* true, yes or on; false, no or off; in any letter case. Or the numbers 1 and 0, however written. */
bool pt_parse_flag(const char *text, bool *value);

typedef struct pt_short_text {
    char text[128];
} pt_short_text;

/* As much of it as fits. */
pt_short_text pt_print(const char *format, ...) PT_PRINTF(1);

/* The start of a user's text, for a message, with control characters spelt out. */
pt_short_text pt_excerpt(const char *text);

/* Few digits, but enough to read back the same double. Any YAML reader takes it for a number. */
pt_short_text pt_format_number(double value);

/* In whole MB or GB, rounded up, so that a job which asks for that much gets through. */
pt_short_text pt_format_memory(double bytes);

typedef struct pt_range {
    double low, high;
    bool low_is_excluded;
    bool is_whole;
} pt_range;

bool pt_in_range(pt_range range, double value);

/* As in "a number from 0 to 1". */
pt_short_text pt_format_range(pt_range range);

/* The edits that turn one word into the other, ignoring letter case. */
size_t pt_edit_distance(const char *a, const char *b);

/* Of the LF, CRLF or CR at `end`; 0 at the end of the text. */
static inline size_t pt_line_end_size(const char *end) {
    return end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0';
}

/* Replaces the LF, CRLF or CR of the line at `*cursor` with a NUL, and moves on. NULL after the last. */
char *pt_take_line(char **cursor);

#endif
