/* A warning is said once, with the cases that have it. */
#include "sim/sweep/sweep.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define MOST_KINDS 64U
#define MOST_LISTED 8U

/* Warnings that differ only in their numbers. */
typedef struct kind {
    const char *text; /* of the first */
    size_t count, last;
    size_t cases[MOST_LISTED];
    bool has_other_numbers;
} kind;

/* With no memory it is lost, and the case fails soon enough. */
void pt_note_warning(pt_case *one, const char *text) {
    pt_warning **end = &one->warnings;
    for (; *end != NULL; end = &(*end)->next)
        if (strcmp((*end)->text, text) == 0)
            return;
    pt_warning *added = pt_arena_take(&one->arena, 1, sizeof *added);
    if (added != NULL && (added->text = pt_arena_print(&one->arena, "%s", text)) != NULL)
        *end = added;
}

/* Digits that end a name, as in wall2, are none. */
static const char *past_number(const char *at, const char *start) {
    const bool is_in_name = at > start && (isalnum((unsigned char)at[-1]) || at[-1] == '_');
    return !is_in_name && isdigit((unsigned char)at[*at == '-']) ? at + strspn(at, "0123456789.eE+-") : at;
}

static bool are_alike(const char *one, const char *other) {
    for (const char *a = one, *b = other;; a++, b++) {
        a = past_number(a, one);
        b = past_number(b, other);
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

/* False if there are too many kinds. */
static bool tally(kind *kinds, size_t *count, const char *text, size_t index) {
    kind *found = kinds;
    while (found < kinds + *count && (found->last == index || !are_alike(found->text, text)))
        found++;
    if (found == kinds + MOST_KINDS)
        return false;
    if (found == kinds + *count)
        kinds[(*count)++] = (kind){.text = text};
    found->has_other_numbers |= strcmp(found->text, text) != 0;
    found->last = index;
    if (found->count < MOST_LISTED)
        found->cases[found->count] = index;
    found->count++;
    return true;
}

static void say(const pt_sweep *sweep, const kind *said) {
    char text[4096] = "";
    const bool is_of_all = said->count == sweep->info.count;
    if (!is_of_all || said->has_other_numbers)
        snprintf(text, sizeof text, "case %zu: ", said->cases[0] + 1);
    pt_append(text, sizeof text, "%s", said->text);
    if (is_of_all && said->has_other_numbers)
        pt_append(text, sizeof text, ". Likewise in every case");
    for (size_t k = 1; !is_of_all && k < said->count && k < MOST_LISTED; k++)
        pt_append(text, sizeof text, "%s%zu",
                  k > 1             ? ", "
                  : said->count > 2 ? ". Likewise in cases "
                                    : ". Likewise in case ",
                  said->cases[k] + 1);
    if (!is_of_all && said->count > MOST_LISTED)
        pt_append(text, sizeof text, " and %zu more", said->count - MOST_LISTED);
    sweep->def->warn(sweep->def->context, text);
}

void pt_say_warnings(pt_sweep *sweep) {
    if (sweep->def->warn == NULL)
        return;
    kind kinds[MOST_KINDS];
    size_t count = 0;
    size_t unsaid = 0;
    for (size_t k = 0; k < sweep->info.count; k++) {
        for (const pt_warning *warning = sweep->cases[k].warnings; warning != NULL; warning = warning->next)
            unsaid += !tally(kinds, &count, warning->text, k);
        sweep->cases[k].warnings = NULL;
    }
    for (size_t k = 0; k < count; k++)
        say(sweep, &kinds[k]);
    if (unsaid > 0)
        sweep->def->warn(sweep->def->context, pt_print("there are %zu more warnings", unsaid).text);
}
