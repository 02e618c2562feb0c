/* What word processors, web pages and other countries' habits do to a typed scene. Each function returns
 * words to add to a refusal, or "". */
#ifndef PT_TYPOS_H
#define PT_TYPOS_H

#include <stddef.h>

/* A character that only looks like one of YAML's. `text` may be NULL. */
const char *pt_typo_in_text(const char *text);

/* For a text that is not a number. */
const char *pt_typo_in_number(const char *text);

/* For a syntax error, in these lines of the file, counted from 0. */
const char *pt_typo_in_lines(const char *text, size_t size, size_t first, size_t last);

#endif
